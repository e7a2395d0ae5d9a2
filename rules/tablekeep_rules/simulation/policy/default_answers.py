"""Picks the combatants whom a player would, where a rule leaves that open."""

from __future__ import annotations

from collections.abc import Sequence

from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.simulation.setup import CROWD


class Picking(Answers):
    """These answers pick the combatants whom a player would."""

    def pick(
        self, who: Combatant, text: str, among: Sequence[Combatant], several: bool
    ) -> list[Combatant]:
        return picked(who, among, several=several)


def picked(
    me: Combatant,
    among: Sequence[Combatant],
    *,
    several: bool,
    first: Combatant | None = None,
    crowd: int = CROWD,
) -> list[Combatant]:
    """Returns the weakest enemies, after the `first`, or else the friend who is most in need."""
    if enemies := [each for each in among if each.side != me.side]:
        leading = [each for each in enemies if each is first]
        others = sorted([each for each in enemies if each is not first], key=_ease)
        return [*leading, *others[: crowd - 1]][: crowd if several else 1]
    living = [each for each in among if not each.number("cannot_heal")]
    return [min(living, key=_need)] if living and not several else []


def _ease(enemy: Combatant) -> tuple[bool, int]:
    return enemy.number("cannot_act") > 0, enemy.hp


def _need(friend: Combatant) -> tuple[float, int]:
    return -friend.wounds / friend.max_hp, friend.max_hp
