"""Plays a hazard by the dice and the save in its note."""

from __future__ import annotations

from collections.abc import Callable

from tablekeep_rules.engine.commands.quoted import RollQuoted
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures.counts import COUNTDOWN
from tablekeep_rules.views.quoted import rolls_in


def harms_of(hazard: Combatant, fight: Fight) -> list[RollQuoted]:
    """Returns the first damage that its note names, and the first save that has a consequence."""
    if not hazard.note:
        return []
    rolls = rolls_in(Remark("quote", "", hazard.id, hazard.note), fight)
    damage = [each for each in rolls if each.kind == "damage"]
    return damage[:1] + [each for each in rolls if each.kind == "save" and each.failure][:1]


def yet_to_strike(fight: Fight) -> dict[str, list[RollQuoted]]:
    """Returns the harms of each hazard that has any, unless it has already had its chance."""
    armed = [c for c in fight if c.is_hazard and (not c.began or c.has(COUNTDOWN))]
    return {each.id: harms for each in armed if (harms := harms_of(each, fight))}


def aimed(
    harms: list[RollQuoted], among: list[Combatant], most: int, random: Callable[[], float]
) -> list[RollQuoted]:
    """Returns the harms with the same victims, who are drawn at random."""
    left = [each.id for each in among]
    victims = tuple([left.pop(int(random() * len(left))) for _ in among[:most]])
    return [each._replace(targets=victims) for each in harms if victims]
