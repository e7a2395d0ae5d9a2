"""Keeps the dice that already lie on the table, when a roll gains or loses some."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tablekeep_rules.dice.die import Die
from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.pool import Calculation, Dice
from tablekeep_rules.dice.typed import Thrown, plain_sides


class Lying(NamedTuple):
    """Holds one die and its face, or several dice of which only the sum is known."""

    dice: Dice
    shown: int

    def __str__(self) -> str:
        return f"{self.dice}={self.shown}"

    @staticmethod
    def read(text: str) -> Lying:
        dice, _, shown = text.rpartition("=")
        return Lying(plain_dice(dice), int(shown))


def lying(dice: Dice, shown: object) -> list[Lying]:
    """Returns what a roll has left on the table. A final total leaves nothing."""
    if isinstance(shown, Thrown):
        return [Lying(Dice.of(1, sides), face) for sides, face in shown.faces]
    return [Lying(Dice(dice.dice), shown)] if isinstance(shown, int) else []


def fitted(dice: Dice, table: Iterable[Lying]) -> tuple[list[Lying], Dice]:
    """Returns those on the table that are among the dice, and the dice that are left to throw."""
    wanted, kept = _singly(dice), []
    for each in table:
        if (own := _singly(each.dice)) <= wanted:
            wanted -= own
            kept.append(each)
    return kept, sum((Dice((term,)) for term in wanted.elements()), Dice())


def together(table: list[Lying]) -> int:
    """Returns the sum, with each die's face if all are known."""
    total, sides = sum(each.shown for each in table), [plain_sides(each.dice) for each in table]
    if len(table) < 2 or any(len(each) != 1 for each in sides):
        return total
    return Thrown.of((own[0], each.shown) for own, each in zip(sides, table, strict=True))


def _singly(dice: Dice) -> Counter[Die | Calculation]:
    found: Counter[Die | Calculation] = Counter()
    for term in dice.dice:
        sides = plain_sides(Dice((term,)))
        found.update([Die(1, each) for each in sides] if sides else [term])
    return found
