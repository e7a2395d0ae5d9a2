"""Says how a creature stands: its HP, its other pools, and the effects on it."""

import re
from typing import NamedTuple

from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.creature.creature import AT_ZERO, HP, Creature
from tablekeep_rules.engine.creature.entry_numbers import worked_line
from tablekeep_rules.engine.creature.generated_entries import CHECKS, DEFENCES, SAVES, has_saves
from tablekeep_rules.engine.creature.profile import Feature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.typed_effects import DICE, usual_length
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.friendly_effects import raised_by_power
from tablekeep_rules.engine.fight.typed_numbers import DIE_STEPS, has_dice_chain
from tablekeep_rules.engine.procedures import effects
from tablekeep_rules.engine.procedures.program import program_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import capitalised, counted, in_words

_ADDED_TO = {"damage": "every attack’s damage", "to_hit": "every roll to hit", SAVES: "every save"}
_LENGTHS = {
    "turns": "until this turn ends",
    "rounds": "until this round ends",
    "turn-start": "until the next turn",
    "combat": "until the fight ends",
    "day": "until a new day",
    "removed": "until removed",
}


class Pool(NamedTuple):
    """HP or another count that changes in play."""

    id: str
    name: str
    current: int
    maximum: int | None
    # True for one that starts low and fills in play, as stress does.
    counts_up: bool = False


class EffectChip(NamedTuple):
    """An effect on a creature, with words for what it is and when it ends."""

    effect: Effect
    name: str
    ends: str
    about: str
    # What a condition comes to for its bearer, such as "−1 Strength".
    worked: str = ""
    # `ends` in a word or two.
    time_left: str = ""
    is_permanent: bool = False


def pools_of(who: Combatant) -> list[Pool]:
    """Returns a combatant's pools, with HP first."""
    scope = Scope(who)
    pools = [Pool(HP, who.rulebook.game.name_of(HP), who.hp, who.max_hp)]
    for key, spec in who.rulebook.game.pools.items():
        if spec.when is None or spec.when.holds(scope):
            most = spec.maximum.number(scope) if spec.maximum else None
            counts_up = most is not None and spec.start.number(scope) < most
            pools.append(Pool(key, spec.name, who.amount_of(key), most, counts_up))
    return pools


def what_it_does(effect: Effect, rulebook: Rulebook) -> str:
    """Says what an effect that is given by hand will do, or that it will do nothing."""
    game, adds = rulebook.game, effect.adds
    if entry := rulebook.entries.get(effect.entry):
        if effect.power == "0":
            return entry.text
        if not (raised := raised_by_power(entry)):
            return f"{entry.text} This time the amount is {effect.power}.".strip()
        adds = tuple((key, f"+{effect.power}") for key in raised)
    elif effect.is_a_reminder:
        said = f"“{effect.label}” is only a label, so nothing is rolled or changed."
        if not re.search(r"\d", effect.label):
            return said
        if loss := _score_lost(effect.label, rulebook):
            return f"{said} To lose the points, type “{loss}” into the HP box."
        if re.search(r"(?i)[-+]\dd\b", effect.label) and has_dice_chain(rulebook):
            return f"{said} A step on the dice chain counts for attacks, as in “-1d attack”."
        if (
            re.search(r"(?i)\b(?:attacks?|hit)\b", effect.label)
            and not program_of(rulebook).rolls_to_hit
        ):
            return f"{said} This game has no roll to hit, but “-1 damage” would count."
        example = "-2 defence" if game.best_roll("target") else "+2 damage"
        return f"{said} These would count: “{example}”, “-1 checks”, “1d4 damage a turn”."
    checks = "every check but saves" if has_saves(rulebook) else "every check"
    names = {**_ADDED_TO, CHECKS: checks, DEFENCES: "every defence roll"}
    names[DIE_STEPS] = "every attack die’s place on the dice chain"
    unused = (key for key in game.stats if not game.values[key].foe)
    names |= {key: f"{game.name_of(key)}, which foes do not have" for key in unused}
    parts = [f"{by.replace('-', '−')} to {names.get(key) or game.name_of(key)}" for key, by in adds]
    if effect.harm:
        less = f", less {game.values[game.soak].brief}," if game.soak else ""
        parts.append(f"takes {effect.harm} damage{less} at the end of each turn")
    return f"{capitalised('; '.join(parts))}."


def _score_lost(label: str, rulebook: Rulebook) -> str:
    """Returns what the HP box takes for words such as "lose 2 agility", or else ""."""
    game, amount = rulebook.game, re.search(rf"(?i)(?<![+\w])(?:{DICE}|\d+)\b", label)
    if amount and re.search(r"(?i)\b(?:los[est]s?|damage|dmg|drain\w*)\b", label):
        for key, spec in game.values.items():
            named = rf"(?i)\b(?:{re.escape(spec.name)}|{re.escape(spec.brief)})\b"
            if (spec.role == "score" or key in game.stats) and re.search(named, label):
                return f"{amount[0]} {spec.name}"
    return ""


def effect_as_read(effect: Effect, count: str, rulebook: Rulebook) -> str:
    """Says what a typed effect is, how long it lasts and what it does. `count` is unrolled."""
    length = _LENGTHS.get(effect.lasts, "")
    if effect.lasts == "combat" and effect.entry:
        length = _LENGTHS[usual_length(effect.entry, rulebook)]
    elif effect.fresh:
        length = "until the next round ends"
    elif effect.left:
        unit = {"turns": "turn", "rounds": "round", "hours": "hour"}[effect.lasts]
        if effect.left > 1:
            unit = "day" if effect.lasts == "hours" else "minute"
        length = f"for {counted(int(count), unit) if count.isdecimal() else f'{count} {unit}s'}"
    name = f"{rulebook.name_of(effect.entry)} {effect.power * (effect.power != '0')}".strip()
    head = f"{name}, {length}" if name else capitalised(length)
    return f"{head}: {what_it_does(effect, rulebook)}".rstrip(": ")


def how_fallen(who: Creature) -> str:
    """Returns what has come of reaching 0 HP, such as "unconscious and stable", or else ""."""
    states = []
    for each in effects.tagged(who, AT_ZERO):
        length = f" for {effects.time_left(who, each)}" * (each.lasts == "hours")
        states.append(effects.name_of(who, each).lower() + length)
    return in_words(states)


def chips_of(fight: Fight, who: Combatant) -> list[EffectChip]:
    return [_chip(fight, who, effect) for effect in who.effects]


def _chip(fight: Fight, who: Combatant, effect: Effect) -> EffectChip:
    name, worked = effects.name_of(who, effect), ""
    about = "" if effect.entry else what_it_does(effect, who.rulebook)
    if entry := who.rulebook.entries.get(effect.entry):
        if effect.mark in fight.combatants and who.rulebook.is_aimed(entry.id):
            name += f": {fight[effect.mark].name}"
        about = entry.text
        scope = Scope(who).within(Feature(entry), effect)
        if entry.kind == "condition" and entry.worked:
            worked = worked_line(entry, scope)
            about += f" ({worked})"
        elif effect.power != "0":
            name += f" {effect.power}"
        if entry.pack and not entry.worked:
            about = f"{about} {worked_line(entry, scope)}".strip()
    ends, left = effects.ending(fight, who, effect), effects.time_left(who, effect)
    left = "" if left == effect.label else left
    is_permanent = bool(entry and "permanent" in entry.tags)
    return EffectChip(effect, name, ends, about, worked, left, is_permanent)
