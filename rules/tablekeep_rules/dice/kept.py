"""Keeps the dice that already lie on the table, when a roll gains or loses some."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tablekeep_rules.dice.die import Die
from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.pool import Calculation, Dice
from tablekeep_rules.dice.typed import Picked, Thrown, plain_sides, sides_to_pick_from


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
    if isinstance(shown, Thrown | Picked):
        return [Lying(Dice.of(1, sides), face) for sides, face in shown.faces]
    return [Lying(Dice(dice.dice), shown)] if isinstance(shown, int) else []


def fitted(dice: Dice, table: Iterable[Lying]) -> tuple[list[Lying], Dice]:
    """Returns those on the table that are among the dice, and the dice that are left to throw."""
    table = list(table)
    if sides_to_pick_from(dice):
        kept, rest = _faces_for(dice, table)
        # The best can be picked only from known faces, and two new dice might be typed as a sum.
        if len(rest.dice) < 2:
            return kept, rest
        for term in (Dice((each,)) for each in dice.dice):
            if sides_to_pick_from(term):
                own, missing = _faces_for(term, table)
                if not missing:
                    table = [each for each in table if not any(each is e for e in own)]
                    table.append(Lying(term, int(together(term, own))))
    return _fitted(dice, table)


def _faces_for(dice: Dice, table: list[Lying]) -> tuple[list[Lying], Dice]:
    """Fits single dice to a roll that drops some, as if it dropped none."""
    faces = list(filter(_is_one_die, table))
    return _fitted(sum((Dice.of(1, each) for each in sides_to_pick_from(dice)), Dice()), faces)


def picks_from(dice: Dice, kept: list[Lying]) -> bool:
    """Returns whether dice that stay may yet be dropped, so that they cannot be added up."""
    return not sum((_singly(each.dice) for each in kept), Counter()) <= _singly(dice)


def _fitted(dice: Dice, table: list[Lying]) -> tuple[list[Lying], Dice]:
    wanted, kept = _singly(dice), []
    for each in table:
        if (own := _singly(each.dice)) <= wanted:
            wanted -= own
            kept.append(each)
    return kept, sum((Dice((term,)) for term in wanted.elements()), Dice())


def together(dice: Dice, table: list[Lying]) -> int:
    """Returns what all the dice of a roll show, with each one's face if all are known."""
    if picks_from(dice, table):
        # Nothing can be picked from dice of which only the sum is known.
        if sums := [each for each in table if not _is_one_die(each)]:
            faces = list(filter(_is_one_die, table))
            return sum(each.shown for each in sums) + together(_fitted(dice, sums)[1], faces)
        return Picked.of(dice, map(_face, table))
    if len(table) < 2 or not all(map(_is_one_die, table)):
        return sum(each.shown for each in table)
    return Thrown.of(map(_face, table))


def _is_one_die(lies: Lying) -> bool:
    return len(plain_sides(lies.dice)) == 1


def _face(lies: Lying) -> tuple[int, int]:
    return plain_sides(lies.dice)[0], lies.shown


def _singly(dice: Dice) -> Counter[Die | Calculation]:
    found: Counter[Die | Calculation] = Counter()
    for term in dice.dice:
        sides = plain_sides(Dice((term,)))
        found.update([Die(1, each) for each in sides] if sides else [term])
    return found
