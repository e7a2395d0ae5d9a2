"""Says what a simulation takes for granted, and what it leaves out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tablekeep_rules.documents.character import attending
from tablekeep_rules.documents.foe import Foe, FoeAttack
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.hit_words import effect_steps, read_attack_note
from tablekeep_rules.engine.creature.problems import is_unfinished
from tablekeep_rules.engine.creature.profile import Feature, Profile
from tablekeep_rules.engine.creature.written_defences import WEAPON_WORDS, regeneration, scales_of
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.packs.describe import automation
from tablekeep_rules.packs.entries import AUTOMATED, Entry, id_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action, Trigger
from tablekeep_rules.simulation.hazards import harms_of
from tablekeep_rules.simulation.pilot import Plan
from tablekeep_rules.simulation.policy.evaluator import UNWEIGHED, changes_attack
from tablekeep_rules.simulation.policy.tactics import Tactic, name_of
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.setup import CROWD, MOST_ROUNDS, Setup
from tablekeep_rules.wording import capitalised, first_few, in_words

_HARM_OR_HELP = re.compile(r"d[0-9].*\b(?:damage|dmg)|\b(?:heal|regain|restore).*d[0-9]", re.I)
_CLAUSE = re.compile(r"(?:\([^)]*\)|[^,;])+")
_LIMIT = re.compile(r"\b(?:once|twice|every|recharges?)\b", re.I)
_SUMMONS = re.compile(r"\b(?:summon|call|conjure|raise)s?\b", re.I)
# An area's size, such as "20' cone".
_SHAPE = re.compile(r"\d+\s*(?:['’]|ft\.?|feet)\s*(?:cone|line|radius|cloud|burst)", re.I)
_RANGE = re.compile(r"\brange:? [\d/'’ ]+(?:ft\.?|feet)?", re.I)
_PLUS_A_NAME = re.compile(r"(?:plus|and) ([a-z]+(?:[ -][a-z]+)*)", re.I)


class Caveats(NamedTuple):
    """Holds the sentences and names that qualify a simulation's result."""

    targets: str
    assumed: list[str]
    not_modelled: list[str]
    # The abilities that the policy is able to choose.
    on_offer: list[str]
    # Who is away or starts down, in words.
    absence: str

    def never_chosen(self, results: Results) -> list[str]:
        return [name for name in self.on_offer if not results.used[name]]


def caveats(setup: Setup, opening: Fight) -> Caveats:
    profiles = list(dict.fromkeys(each.profile for each in opening))
    entries = list({f.entry.name: f.entry for each in profiles for f in each.features}.values())
    # What the GM has put into this encounter comes first, since only the first few are on show.
    hazards = [each.name for each in opening if each.is_hazard and not harms_of(each, opening)]
    written = _in_order(name for profile in profiles for name in _written_only(profile))
    abilities = _in_order(entry.name for entry in entries if _is_left_out(entry))
    lurking = any(each.hidden and not each.is_hazard for each in opening) and not setup.surprised
    unbuilt = in_words(first_few([each.name for each in opening if is_unfinished(each)], 3))
    left_out = dict.fromkeys(
        (
            *[f"The choices not yet made for {unbuilt}"] * bool(unbuilt),
            *hazards,
            *["Surprise by hidden foes"] * lurking,
            *_wide_areas(opening),
            *written,
            *abilities,
        )
    )
    return Caveats(
        _targets(setup),
        list(_assumed(setup, opening, entries)),
        [*left_out, *opening.rulebook.game.attack.left_to_the_table],
        _in_order(
            e.name for e in entries for rule in _chosen(e) if not _is_frame(e) and _plays(e, rule)
        ),
        absence_in_words(setup, opening),
    )


def absence_in_words(setup: Setup, opening: Fight | None = None) -> str:
    """Returns such words as "Without Ann, and with Bo starting down", or "" if all can play."""
    away = [each.shown_name for each in setup.party if each.state.is_absent]
    said = [f"without {in_words(first_few(away, 3))}"] * bool(away)
    if any(each.state.effects for each in attending(setup.party)):
        if opening is None and not setup.obstacle:
            opening = setup.opening()
        party = (c for c in opening or () if c.side == "party" and c.has("character"))
        if down := [each.name for each in party if each.has_dropped]:
            said.append(f"with {in_words(first_few(down, 3))} starting down")
    return capitalised(", and ".join(said))


def plan_in_words(setup: Setup, plan: Plan | None) -> str:
    """Returns a sentence for each encounter in which the pilot found tactics, or else ""."""
    sentences = []
    for encounter, tactics in zip(setup.encounters, plan or (), strict=False):
        if habits := [_habit(each, setup) for each in tactics]:
            who = f"In “{encounter.shown_name}”, the party" if setup.later else "The party"
            sentences.append(f"{who} {in_words(habits)}, which did best in practice fights.")
    return " ".join(sentences)


def tactics_in_words(setup: Setup, plan: Plan | None, results: Results) -> str:
    """Returns what a verdict rests on: the tactics found, and any attack on several at once."""
    names = [
        name_of(OwnedRule(rule, "", Feature(entry)))
        for entry in setup.rulebook.basics
        for rule in entry.rules
        if isinstance(rule, Action) and rule.use == "situation"
        if any(each.target == "targets" for each in rule.modifiers)
    ]
    sweeps = [
        f"Heroes attack up to {CROWD} foes at once, by “{e}”." for e in names if results.used[e]
    ]
    return " ".join(filter(None, (plan_in_words(setup, plan), *sweeps)))


def _habit(tactic: Tactic, setup: Setup) -> str:
    match tactic.kind:
        case "always":
            detail = f"up to {tactic.amount:g}" if tactic.amount else tactic.option
            return f"uses {tactic.name}{f' ({detail})' if detail else ''} whenever it can"
        case "never":
            return f"never uses {tactic.name}"
        case "mode":
            return f"starts in {setup.rulebook.name_of(tactic.name)}"
        case "ward":
            return f"picks {tactic.option} for “{tactic.name}”"
        case "thrift":
            return "spends freely" if tactic.amount < 1 else "spends sparingly"
    return f"goes for the {tactic.name} foe first"


def _is_frame(entry: Entry) -> bool:
    """Returns whether the entry only holds abilities, and has no results of its own."""
    has_results = any(isinstance(each, tuple) for each in entry.own.values())
    return entry.kind not in ("ability", "item", "condition") and not has_results


def _in_order(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=lambda name: (name.casefold(), name))


def _targets(setup: Setup) -> str:
    party = "The party goes for whichever foe it can silence soonest for the harm that it does."
    if setup.foes_focus:
        return f"{party} Foes do the same, and heed taunts and fear."
    return f"{party} Each foe picks at random among those it can hurt, and heeds taunts and fear."


def _assumed(setup: Setup, opening: Fight, entries: list[Entry]) -> Iterator[str]:
    state = "rested" if setup.rested else "with the wounds, points and effects that it has now"
    yield f"The party starts {state}."
    if setup.tactics is None:
        yield "Where practice fights show that another simple tactic does better, it is taken up."
    yield "Everyone is in range of everyone, and a guard stays beside the frailest ally."
    yield (
        f"Whatever can catch several enemies catches up to {CROWD}, "
        "unless a foe’s attack has another number under Catches."
    )
    yield "Points are spent whenever they help, with none saved for a later fight."
    if opening.rulebook.game.check.spend:
        yield "No one burns over a third of a score, unless a night’s rest would bring it back."
    yield "Each question for the GM gets its usual answer, and each player's the most useful."
    if setup.surprised:
        yield f"The {setup.surprised} {'is' if setup.surprised == 'party' else 'are'} surprised."
    neither = "surrenders" if setup.surprised else "is surprised or surrenders"
    yield f"No one {neither}, and no one attacks those who are down."
    yield f"A fight that is undecided after {MOST_ROUNDS} rounds is a stalemate."
    situations = [
        (rule.label or entry.name, rule.assumed is not None)
        for entry in entries
        for rule in entry.rules
        if isinstance(rule, Action) and rule.use == "situation"
    ]
    for assumed, when in ((True, "declared where they are likely"), (False, "never declared")):
        if names := _in_order(name for name, each in situations if each == assumed):
            yield f"These are {when}: {', '.join(names)}."
    # A rule that the GM would be asked about, such as morale, can decide a fight.
    for entry in entries:
        is_taken = any(isinstance(each, Trigger) and each.assumed for each in entry.rules)
        if is_taken and entry.kind == "basics" and entry.text:
            yield f"{entry.name} is played. {entry.text}"
    if any(each.cue and not each.cue.foe for each in opening):
        yield "A wave that waits for you to bring it in comes once the other foes are down."
    if any(each.is_hazard and harms_of(each, opening) for each in opening):
        yield (
            "A hazard strikes once, on its first turn or as its countdown ends. "
            f"It catches up to {CROWD} of the party at random, and no one avoids or disarms it."
        )
    if any(each.hidden and not each.is_hazard for each in opening):
        yield "Hidden foes are in plain sight."
    rulebook = opening.rulebook
    changed = [
        f"{rule.name} ({rulebook.answer_to(rule)})"
        for key, rule in rulebook.house_rules.items()
        if rulebook.house[key] != rule.default
    ]
    if changed:
        yield f"House rules: {'; '.join(changed)}."


def _chosen(entry: Entry) -> list[Action | Trigger]:
    """Returns the entry's rules that someone has to decide on."""
    usable = [rule for rule in entry.rules if isinstance(rule, Action | Trigger)]
    return [rule for rule in usable if rule.use not in ("automatic", "situation")]


def _plays(entry: Entry, rule: Action | Trigger) -> bool:
    """Returns whether a simulation can use the rule. An action out of turn needs a GM's cue."""
    on_cue = isinstance(rule, Trigger) or rule.use not in ("reaction", "option")
    steps = rule.steps + (rule.before if isinstance(rule, Action) else ())
    return on_cue and (
        changes_attack(entry, rule)
        or _has_playable_results(entry)
        or not all(isinstance(s, UNWEIGHED) for s in steps)
    )


def _has_playable_results(entry: Entry) -> bool:
    """Returns whether it has a list of results, as a spell does, with rules or dice behind them."""
    results = [text for each in entry.own.values() if isinstance(each, tuple) for text in each]
    return bool(results) and (AUTOMATED in entry.tags or any(map(_HARM_OR_HELP.search, results)))


def _is_left_out(entry: Entry) -> bool:
    if _is_frame(entry) or _has_playable_results(entry):
        return False
    if automation(entry) == "manual":
        return entry.kind != "item"
    return any(not _plays(entry, rule) and not rule.label for rule in _chosen(entry))


def _wide_areas(opening: Fight) -> list[str]:
    """Names the foes' areas where the party is much larger than the few that one is given."""
    if sum(each.side == "party" for each in opening) <= 2 * CROWD:
        return []
    foes = [c.profile.source for c in opening if c.side == "foes"]
    areas = [a for foe in foes if isinstance(foe, Foe) for a in foe.every_attack if a.area]
    return _in_order(
        f"{each.name} catching more than {CROWD}" for each in areas if not each.catches
    )


def _saved_against(attack: FoeAttack, foe: Foe, rulebook: Rulebook) -> list[str]:
    """Returns the name in "plus poison", if the attack has a save that is played in full."""
    save, named = attack.save, _PLUS_A_NAME.fullmatch(attack.note)
    is_played = save and (effect_steps(save.effect, rulebook) if save.effect else save.damage)
    if not (save and named and is_played):
        return []
    # Several words may be several things, unless a trait with this save goes by just that name.
    trait = rf"(?:^|[,;] ){named[1]} \([^)]*\bDC {save.needs}\b"
    is_one = named[1].isalpha() or re.search(trait, foe.details.get("Special", ""), re.I)
    return [id_of(named[1])] if is_one else []


def _is_played(clause: str, foe: Foe, scales: dict[str, float], rulebook: Rulebook) -> bool:
    """Returns whether a clause only gives a summons, a defence, or an attack with its figures."""
    name, bracket, figures = clause.partition("(")
    if "regenerat" in name.casefold():
        return bool(regeneration(foe)[0])
    if kinds := scales_of(foe.changed(details={"Special": clause}, notes="")).keys():
        return kinds <= scales.keys() and WEAPON_WORDS.isdisjoint(kinds)
    for attack in foe.every_attack if bracket else ():
        if id_of(name) in _saved_against(attack, foe, rulebook) and not _LIMIT.search(figures):
            return True
        if attack.name and attack.name.casefold() == name.strip().casefold():
            return bool(attack.uses or attack.recharge) or not _LIMIT.search(figures)
    called = (e.foe if isinstance(e.foe, str) else e.foe.name for e in foe.every_summons)
    return bool(_SUMMONS.search(clause)) and any(id_of(each) in id_of(clause) for each in called)


def _written_only(profile: Profile) -> Iterator[str]:
    """Yields what a file names or describes in words, with no rules behind it."""
    yield from map(profile.rulebook.name_of, profile.missing)
    if isinstance(foe := profile.source, Foe):
        parts = map(str.strip, _CLAUSE.findall(foe.details.get("Special", "")))
        scales, rulebook = scales_of(foe), profile.rulebook
        if special := [e for e in parts if e and not _is_played(e, foe, scales, rulebook)]:
            yield f"{foe.name}: {', '.join(special)}"
        for each in foe.every_attack:
            effect = each.save.effect if each.save else ""
            unread = "" if effect_steps(effect, rulebook) else effect
            _, note = read_attack_note(each, rulebook)
            note = _SHAPE.sub("", note).strip(" ,;") if each.area else note
            note = "" if _saved_against(each, foe, rulebook) else _RANGE.sub("", note).strip(" ,;")
            if words := "; ".join(filter(None, (note, unread))):
                yield f"{foe.name}, {each.name}: {words}"
