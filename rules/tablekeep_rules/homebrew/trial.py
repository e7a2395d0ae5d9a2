"""An entry tried out on a sample character, in a small real fight with average dice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tablekeep_rules.building.changes import differences
from tablekeep_rules.character.character import Character, Gear, Level, Spell
from tablekeep_rules.character.explained import Explained, Part
from tablekeep_rules.character.foe import Foe, FoeAttack
from tablekeep_rules.character.loadout import Held
from tablekeep_rules.character.scope import Scope
from tablekeep_rules.character.state import Effect, PlayState
from tablekeep_rules.combat import commands
from tablekeep_rules.combat.fight import Combatant, Fight
from tablekeep_rules.combat.options import rider_options
from tablekeep_rules.combat.plan import weapons_of
from tablekeep_rules.combat.play import Play
from tablekeep_rules.combat.table import Offer, Table
from tablekeep_rules.content import describe
from tablekeep_rules.content.entries import Entry, RollTable, SpellEntry
from tablekeep_rules.content.rulebook import Rulebook
from tablekeep_rules.content.rules import Action, Trigger
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.views.sheet import Sheet

_ROUNDS_WATCHED = 3
_MOST_LINES = 12
_ATTACKS = [
    FoeAttack.model_construct(name=name, damage="2d6+4", to_hit=10, tags=(tag,))
    for name, tag in (("a club", "melee"), ("a sling", "ranged"), ("a spell", "magic"))
]


class Trial(NamedTuple):
    # Such as "Reaction" and "1 AP".
    labels: list[str]
    worked: str
    changes: list[str]
    story: list[str]


class _Obliging(Table):
    """Takes the entry's own offers, and rolls a little above the middle so that blows land."""

    def __init__(self, entry: Entry) -> None:
        super().__init__(lambda: 0.6)
        self._entry = entry

    def offer(self, offer: Offer) -> bool:
        return offer.trigger.entry.id == self._entry.id

    def pick(
        self, who: Combatant, text: str, among: Sequence[Combatant], several: bool
    ) -> list[Combatant]:
        return [among[0]]


def tried(entry: Entry, sample: Character, rulebook: Rulebook) -> Trial:
    """The rulebook has the entry in it."""
    sample = _without(entry, sample.changed(state=PlayState(), homebrew=()))
    given = _given(entry, sample)
    before, after = Sheet.of(sample, rulebook), Sheet.of(given, rulebook)
    feature = next((each for each in after.who.profile.features if each.entry.id == entry.id), None)
    shown = next((each for each in after.abilities if each.entry.id == entry.id), None)
    worked = Scope(after.who).within(feature).fill(entry.worked) if feature else ""
    labels = [describe.use_text(entry), describe.cost_text(entry, rulebook.game)]
    return Trial(
        list(filter(None, labels)) if entry.kind == "ability" else [],
        shown.worked if shown else worked,
        differences(before, after),
        _best_story(entry, given, rulebook)[:_MOST_LINES],
    )


def _without(entry: Entry, sample: Character) -> Character:
    levels = [
        level.changed(picks=tuple(pick for pick in level.picks if pick != entry.id))
        for level in sample.levels
    ]
    if entry.kind == "class":
        # Both then have the average of their hit die.
        levels = [level.changed(hp_roll=None) for level in levels]
    gear = tuple(each for each in sample.gear if each.id != entry.id)
    return sample.changed(levels=tuple(levels), gear=gear)


def _given(entry: Entry, sample: Character) -> Character:
    match entry.kind:
        case "race":
            return sample.changed(race=entry.id)
        case "kit":
            return sample.changed(kit=entry.id, gear=())
        case "item":
            return sample.changed(gear=(Gear(id=entry.id), *sample.gear))
        case "class":
            level = Level.model_construct(class_id=entry.id)
            return sample.changed(levels=(level,) * max(sample.level, 1))
        case "condition":
            return sample.changed(state=PlayState(effects=(Effect(entry.id, "", "turns", 2),)))
    if isinstance(entry, SpellEntry):
        spell = Spell(name=entry.name, level=entry.level, results=entry.results)
        return sample.changed(spells=(spell,))
    first, *later = sample.levels or (Level.model_construct(),)
    return sample.changed(levels=(first.changed(picks=(*first.picks, entry.id)), *later))


def _best_story(entry: Entry, character: Character, rulebook: Rulebook) -> list[str]:
    """A reaction may answer only one sort of attack, so each is tried until it has its say."""
    triggers = [rule for rule in entry.rules if isinstance(rule, Trigger)]
    names = {entry.name, *filter(None, (rule.label for rule in triggers))}
    stories = []
    for attack in _ATTACKS if triggers else _ATTACKS[:1]:
        stories.append(story := _story(entry, character, rulebook, attack))
        if any(name in line for line in story for name in names):
            return story
    return stories[0]


def _story(entry: Entry, character: Character, rulebook: Rulebook, attack: FoeAttack) -> list[str]:
    def dummy(name: str) -> Foe:
        fields = {"system": rulebook.system, "values": {"max_hp": 50}, "attacks": (attack,)}
        return Foe.model_validate({"name": name, **fields})

    play = Play(Fight(rulebook), _Obliging(entry))
    commands.Add(character, initiative=3).run(play)
    commands.Add(dummy("Dummy"), initiative=2).run(play)
    commands.Add(dummy("Ally"), side="party", initiative=1).run(play)
    me, foe, ally = play.fight
    commands.Begin().run(play)
    play.lines = [line for line in play.lines if entry.name in line]
    if isinstance(entry, RollTable) and entry.rows:
        die = Dice.of(1, max(row.at for row in entry.rows))
        play.roll_aloud(me, "Roll", Explained.of([Part(entry.name, die)]), entry.id)
    # Healing has nothing to show on the unhurt.
    me.wounds = me.max_hp // 4
    own = [held for held in me.loadout.actions.values() if held.entry.id == entry.id]
    triggers = [held for each in me.loadout.triggers.values() for held in each]
    answers = [held.rule for held in triggers if held.entry.id == entry.id]
    if own and entry.kind != "condition":
        _use(play, own[0], me, foe)
    elif answers:
        _provoke(play, answers[0], me, foe, ally)
    if answers or any(each.effects for each in play.fight):
        _watch(play, ticks=any(rule.on.startswith("turn") for rule in answers))
    return play.lines


def _use(play: Play, held: Held[Action], me: Combatant, foe: Combatant) -> None:
    if not held.rule.rides:
        commands.Use(me.id, held.key, x=held.rule.usual).run(play)
        return
    for weapon in weapons_of(me):
        options = rider_options(play.fight, me, weapon.key, foe)
        if any(option.key == held.key and option.applies for option in options):
            rider = commands.Rider(held.key, held.rule.usual)
            commands.Attack(me.id, weapon.key, (foe.id,), (rider,)).run(play)
            return
    play.say(f"{me.name} has no attack that it applies to. Try another character.")


def _provoke(play: Play, rule: Trigger, me: Combatant, foe: Combatant, ally: Combatant) -> None:
    pairs = {"mine": (me, foe), "enemy": (me, foe), "ally": (foe, ally)}
    attacker, target = pairs.get(rule.whose, (foe, me))
    if rule.on in ("would-drop", "dropped"):
        target.wounds = target.max_hp - 1
    elif rule.on not in ("targeted", "incoming", "hit", "resolved", "damaged"):
        return
    for weapon in weapons_of(attacker)[:1]:
        commands.Attack(attacker.id, weapon.key, (target.id,)).run(play)


def _watch(play: Play, *, ticks: bool) -> None:
    """Turns go by while an effect lasts, without the lines that only say whose turn it is."""
    fight = play.fight
    while fight.round <= _ROUNDS_WATCHED and (ticks or any(each.effects for each in fight)):
        commands.NextTurn().run(play)
    passing = {f"{each.name}’s turn." for each in fight} | {
        f"Round {number}." for number in range(fight.round + 1)
    }
    play.lines = [line for line in play.lines if line not in passing]
