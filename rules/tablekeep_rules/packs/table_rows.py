"""Says which totals each row of a roll table covers, and which dice the table takes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.packs.entries import RollTable
from tablekeep_rules.patterns import pattern

_DICE = pattern(r"\b([1-9]\d?)?d([1-9]\d{0,3}\b|%)", re.I)


def range_label(low: int, high: int) -> str:
    """Returns a total or a range, in a form that reads back."""
    between = " to " if low < 0 else "-"
    return f"{low}{between}{high}" if high > low else str(low)


def range_labels(lows: Sequence[int]) -> list[str]:
    """Returns the range from each row's lowest total up to the next row's."""
    highs = {low: above - 1 for low, above in pairwise(sorted(lows))}
    return [range_label(low, highs.get(low, low)) for low in lows]


def labelled_rows(table: RollTable) -> list[tuple[str, ...]]:
    """Returns each row's cells after the totals that it covers."""
    labels = range_labels([row.at for row in table.rows])
    return [
        (row.label or (label if row.to is None else range_label(row.at, row.to)), *row.cells)
        for row, label in zip(table.rows, labels, strict=True)
    ]


def dice_of(table: RollTable) -> Dice | None:
    """Returns the dice that its heading or name gives, or else the die that homebrew rows fill."""
    if not table.rows:
        return None
    if named := _DICE.search(" ".join((*table.columns[:1], table.name))):
        # A d66 is two dice that are read as tens and ones, and not a die of 66 faces.
        sides = int(named[2].replace("%", "100"))
        return None if sides in (66, 666) else Dice.of(int(named[1] or 1), sides)
    first, *_, last = (row[0] for row in labelled_rows(table) * 2)
    top = re.fullmatch(r"(?:\d+-)?([1-9]\d{0,3})", last)
    is_one_die = table.pack and re.fullmatch(r"1(?:-\d+)?", first)
    return Dice.of(1, int(top[1])) if top and is_one_die else None
