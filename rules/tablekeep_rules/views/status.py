"""Says how a creature stands: its HP, its other pools, and the effects on it."""

from __future__ import annotations

import re
from typing import NamedTuple

from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.creature.creature import HP
from tablekeep_rules.engine.creature.entry_numbers import worked_line
from tablekeep_rules.engine.creature.profile import Feature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import effects

ONLY_A_LABEL = "Only a reminder: it is no condition of this game, so nothing is rolled or changed."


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


def label_notice(effect: Effect) -> str:
    """Says that a typed effect does nothing, and where a number in it can be made to count."""
    if effect.entry:
        return ""
    said = f"“{effect.label}” is only a label, so nothing is rolled or changed."
    if re.search(r"\b\d*d\d", effect.label, re.I):
        return f"{said} Type any damage into the HP box when it is due."
    if re.search(r"\d", effect.label):
        return f"{said} For a hero’s bonus or penalty, use Modifier on their sheet."
    return said


def chips_of(fight: Fight, who: Combatant) -> list[EffectChip]:
    return [_chip(fight, who, effect) for effect in who.effects]


def _chip(fight: Fight, who: Combatant, effect: Effect) -> EffectChip:
    name, about, worked = effects.name_of(who, effect), "" if effect.entry else ONLY_A_LABEL, ""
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
