"""Plays one random party several times over, with one thing changed each time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from tablekeep_rules.building.preview import Build
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Grant, Usable, Weapon
from tablekeep_rules.simulation.caveats import caveats
from tablekeep_rules.simulation.playtest.builds import (
    Builder,
    Opening,
    defines_the_build,
    stock_id,
    topics_of,
)
from tablekeep_rules.simulation.playtest.ladder import (
    MOST_FOES,
    SUBJECT,
    Arena,
    Played,
    Scene,
    suitable_arenas,
)
from tablekeep_rules.simulation.playtest.plan import PlaytestPlan
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.views.sheet import headline_steps

# The keys of the versions that are not options.
UNFILLED, BEFORE, AFTER = "", "/before", "/after"
PARTY_SIZE = 3
_MOST_OPTIONS, _FEWEST_OPTIONS = 10, 3
# How many characters are built in search of one who can take an option: of any class, or of one.
_BUILDS_TRIED, _TRIED_IN_A_CLASS = 21, 8
_FOES_TRIED = 2


class PartyVersion(NamedTuple):
    """Holds the fights of a party with one of the options."""

    scene: Scene
    fights: list[Played]
    # The ids of all that the subject has.
    held: tuple[str, ...]
    # Whether the simulator leaves some of the option out, and whether it is something to use.
    left_out: bool = False
    usable: bool = False

    @property
    def score(self) -> float:
        return fmean(each.score for each in self.fights)


class Trial(NamedTuple):
    """Holds one party's versions by the id of their option, for one of its choices."""

    topic: int
    versions: dict[str, PartyVersion]
    # The ids of all that was on offer, played or not. For a change, the party's classes and races.
    offered: tuple[str, ...] = ()
    # The same party's trials of other choices.
    more: tuple[Trial, ...] = ()
    # The options that are here only for comparison, since an earlier trial of the party had them.
    repeated: frozenset[str] = frozenset()
    # The class of a member to whom each option was offered.
    offered_to: Mapping[str, str] = {}

    @property
    def counted(self) -> list[str]:
        """Returns the options for which this is an independent observation."""
        return [key for key in self.versions if key != UNFILLED and key not in self.repeated]


def rank_options(
    plan: PlaytestPlan, topic: int, turn: int, wanted: tuple[str, ...] = (), class_id: str = ""
) -> Trial:
    """Plays a party with each option that is open to one member, or with the `wanted` and a few.

    Setting a party up is most of the work, so any other of the `wanted` that the member already
    has is tried too, in its own place.
    """
    rulebook, seed = plan.rulebook, f"{plan.seed} {topic} {turn}"
    builder, choice = Builder(rulebook, plan.level), topics_of(rulebook)[topic]
    offered: dict[str, str] = {}
    fixed = next((n for n, each in enumerate(builder.classes) if each.id == class_id), None)
    tries = _BUILDS_TRIED if fixed is None else _TRIED_IN_A_CLASS
    for attempt in range(tries if wanted else max(len(builder.classes), 1)):
        whose = turn + attempt if fixed is None else fixed
        opening = builder.opening(choice, whose, f"{seed} {attempt}", *wanted[:1])
        known = [*(each.id for each in opening.options), *opening.picked] if opening else []
        offered |= dict.fromkeys(known, builder.class_for(whose))
        if opening and (subjects := _subjects(opening, wanted, seed, many=bool(plan.about))):
            break
    else:
        return Trial(topic, {}, tuple(offered), offered_to=offered)
    companions = _companions(builder, seed)
    sample = [*subjects.values()]
    Random(seed).shuffle(sample)
    sample = sample if defines_the_build(choice) else sample[:2]
    arena, count = _matched(builder, rulebook, sample, companions, seed)
    earlier: list[PartyVersion] = []

    def played(subjects: dict[str, Character]) -> dict[str, PartyVersion]:
        versions = {
            key: _version(
                arena, Scene(each, companions, arena.foe, count, seed), plan, key, earlier
            )
            for key, each in subjects.items()
        }
        earlier.extend(versions.values())
        return versions

    first, more, seen = played(subjects), list[Trial](), frozenset(subjects)
    for other in opening.others if wanted[1:] else ():
        left = tuple(each for each in wanted if each not in seen)
        if other.held in left and (
            found := _subjects(other, (other.held, *left), seed, many=False)
        ):
            more.append(Trial(topic, played(found), repeated=seen))
            seen |= found.keys()
    return Trial(topic, first, tuple(offered), tuple(more), offered_to=offered)


def measure_change(plan: PlaytestPlan, turn: int) -> Trial:
    """Plays a party under the rules before and after a change, against the same foes and dice."""
    before, after, seed = plan.before or plan.rulebook, plan.rulebook, f"{plan.seed} change {turn}"
    old, new = Builder(before, plan.level), Builder(after, plan.level)
    was, now = (_as(SUBJECT, each.character(turn, seed)) for each in (old, new))
    companions = _companions(old, seed)
    if plan.about:
        now = _as(SUBJECT, holder_of(plan, new, turn, seed))
        needed = plan.about in _defining(now, after) and plan.about not in before.entries
        was = was if needed else now
    arena, count = _matched(old, before, [was], companions, seed)
    scene = Scene(was, companions, arena.foe, count, seed)
    later = scene._replace(
        subject=now, companions=companions if plan.about else _companions(new, seed)
    )
    versions = {
        BEFORE: _version(arena, scene, plan._replace(rulebook=before)),
        AFTER: _version(Arena(after, later.companions, arena.foe), later, plan),
    }
    members = (now,) if plan.about else (now, *later.companions)
    return Trial(0, versions, tuple({key: None for c in members for key in _defining(c, after)}))


def _defining(character: Character, rulebook: Rulebook) -> list[str]:
    """Returns the ids of its class, its race and the like."""
    picked = [key for step in headline_steps(rulebook.game) for key in step.picked(character, 0)]
    return [each.class_id for each in character.levels[:1] if each.class_id] + picked


def holder_of(plan: PlaytestPlan, builder: Builder, turn: int, seed: str) -> Character:
    """Returns a character who has the entry: by choice, by birth, or else as the GM's gift."""
    entry = plan.rulebook.entries[plan.about]
    if entry.id in _held(character := builder.character(turn, seed), plan.rulebook):
        return character
    for attempt in range(max(len(builder.classes), 1) * (entry.kind != "item")):
        for topic in topics_of(plan.rulebook):
            if opening := builder.opening(topic, turn + attempt, f"{seed} {attempt}", entry.id):
                bringing = (each for each in opening.options if _brings(each, entry.id))
                if made := next(filter(None, map(opening.taking, bringing)), None):
                    return made
    if entry.kind not in ("ability", "item"):
        return character
    return character.changed(granted=(entry.id,))


def _brings(option: Entry, entry: str) -> bool:
    return entry in (option.id, *(rule.entry for rule in option.rules if isinstance(rule, Grant)))


def _subjects(
    opening: Opening, wanted: tuple[str, ...], seed: str, *, many: bool
) -> dict[str, Character]:
    """Returns the character with each option to be played, or none if there is no comparison."""
    options = [*opening.options]
    Random(seed).shuffle(options)
    options.sort(key=lambda each: (each.id not in wanted[:1], each.id not in wanted))
    if wanted and not (options and options[0].id == wanted[0]):
        return {}
    found: dict[str, Character] = {}
    for entry in options:
        is_spare = wanted and not many and entry.id not in wanted
        if len(found) >= (_FEWEST_OPTIONS if is_spare else _MOST_OPTIONS):
            break
        if made := opening.taking(entry):
            found[entry.id] = _as(SUBJECT, made)
        elif wanted and not found:
            return {}
    if found and opening.unfilled:
        found[UNFILLED] = _as(SUBJECT, opening.unfilled)
    return found if len(found) > 1 else {}


def _as(role: str, character: Character) -> Character:
    return character.changed(id=role)


def _companions(builder: Builder, seed: str) -> tuple[Character, ...]:
    turns = Random(f"{seed} party").sample(range(max(len(builder.classes), PARTY_SIZE)), PARTY_SIZE)
    made = [builder.character(turn, f"{seed} friend {turn}") for turn in turns[1:]]
    return tuple(
        each.changed(id=f"friend-{n}", name=f"{each.name} (ally {n})")
        for n, each in enumerate(made, 1)
    )


def _matched(
    builder: Builder,
    rulebook: Rulebook,
    subjects: Sequence[Character],
    companions: tuple[Character, ...],
    seed: str,
) -> tuple[Arena, float]:
    """Returns an arena and a count of foes: the game's or, where none suits, a rival character."""
    for arena in islice(suitable_arenas(rulebook, subjects[0], companions, seed), _FOES_TRIED):
        if (count := arena.even_count(subjects, seed)) < MOST_FOES:
            return arena, count
    rival = builder.character(Random(seed).randrange(1000), f"{seed} rival")
    arena = Arena(rulebook, companions, rival.changed(id="rival", name="Rival"))
    return arena, arena.even_count(subjects, seed)


def _held(character: Character, rulebook: Rulebook) -> tuple[str, ...]:
    return tuple(stock_id(e, rulebook) for e in Build(character, rulebook).who.profile.features)


def _version(
    arena: Arena,
    scene: Scene,
    plan: PlaytestPlan,
    option: str = "",
    earlier: Sequence[PartyVersion] = (),
) -> PartyVersion:
    rulebook = plan.rulebook
    fights = next((each.fights for each in earlier if each.scene.subject == scene.subject), None)
    fights = fights or arena.play(scene.subject, scene.foes, scene.seed, plan.fights)
    opening = arena.opening(scene.subject, scene.foes)
    features = opening[SUBJECT].profile.features
    limits = caveats(Setup(Encounter(id="", system=rulebook.system), (), rulebook), opening)
    brought = [
        each.entry
        for each in features
        if option in (stock_id(each, rulebook), stock_id(each.root, rulebook))
    ]
    left_out = any(each.name in limits.not_modelled for each in brought)
    usable = any(isinstance(rule, Weapon | Usable) for each in brought for rule in each.rules)
    return PartyVersion(
        scene, fights, tuple(stock_id(e, rulebook) for e in features), left_out, usable
    )
