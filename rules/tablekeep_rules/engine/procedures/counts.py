"""Keeps the conditions that are a number, such as temporary HP or a countdown."""

from __future__ import annotations

from typing import Final

from tablekeep_rules.documents.state import Effect, Lasts
from tablekeep_rules.engine.creature.creature import Creature

# On a condition whose power is a count.
COUNTED: Final = "counted"
# On a counted condition that damage uses up before it reaches HP.
SHIELDS_HP: Final = "shields-hp"
COUNTDOWN: Final = "countdown"


def count_of(who: Creature, entry: str) -> int:
    return sum(int(e.power) for e in who.effects if e.entry == entry and e.power.isdecimal())


def set_count(who: Creature, entry: str, count: int, lasts: Lasts = "removed") -> None:
    """Changes the count and keeps its expiry. At 0 the condition ends."""
    was = next((each for each in who.effects if each.entry == entry), Effect(lasts=lasts))
    now = Effect(entry, "", was.lasts, was.left, power=str(count))
    who.effects = (*(each for each in who.effects if each.entry != entry), *[now] * (count > 0))
