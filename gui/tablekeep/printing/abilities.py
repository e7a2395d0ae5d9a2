"""Abilities and spells in full, and the tree of powers."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from tablekeep.printing import motifs
from tablekeep.printing.drawing import Drawing, Piece, Shape, abreast, together
from tablekeep.printing.lettering import Run, set_lines, set_text, width_of
from tablekeep.printing.pen import FAINT, GREY, Pen
from tablekeep_rules.content.entries import SpellEntry
from tablekeep_rules.views.faces import Power
from tablekeep_rules.views.sheet import Ability, Uses

_PERIODS = {"combat": "per fight", "day": "per day", "supply": "in all"}
_MOST_PIPS = 10


def price(ability: Ability) -> str:
    entry = ability.entry
    return f"Level {entry.level}" if isinstance(entry, SpellEntry) else ability.cost


def manner(ability: Ability) -> str:
    return "" if ability.entry.kind in ("spell", "school") else ability.use


def wording(pen: Pen, ability: Ability) -> list[Run]:
    entry = ability.entry
    runs = [(entry.text, pen.body), (f" {ability.worked}" if ability.worked else "", pen.worked)]
    for nth, result in enumerate(entry.results if isinstance(entry, SpellEntry) else (), 1):
        if result:
            start = "\n" if any(text for text, _ in runs) else ""
            runs += [(f"{start}{nth}. ", pen.worked), (result, pen.body)]
    return runs


def uses_row(pen: Pen, uses: Uses, field: str) -> tuple[Drawing, float]:
    """A pip for each use, or a box where there would be too many; and the width that it takes."""
    words = _PERIODS.get(uses.per, "")
    if uses.allowed > _MOST_PIPS:
        words, room = f"of {uses.allowed} {words}", 26.0
        row = pen.pencil_box(QRectF(0, 0, room - 3, 10), field, str(uses.left))
    else:
        room = pen.pips_width(max(uses.allowed, 1)) + 1
        row = Drawing()
        for pips in pen.pips(uses.allowed, 999, field, uses.allowed - uses.left):
            row.put(pips)
    words += f", {uses.left} left" if uses.left != uses.allowed else ""
    needed = width_of(words, pen.quiet)
    return row.put(set_text(words, pen.quiet, needed), room), room + needed


def ability_pieces(pen: Pen, ability: Ability, width: float, owner: str) -> list[Piece]:
    """`owner` begins the name of its form fields."""
    entry, field = ability.entry, f"{owner} {ability.entry.name}".strip()
    terms = [
        (manner(ability), pen.quiet),
        (f"  {price(ability)}" * bool(price(ability)), pen.worked),
    ]
    room = min(sum(width_of(*run) for run in terms), width / 2)
    name = [*pen.named(entry), (f"  {ability.origin}" * bool(ability.origin), pen.aside)]
    tally, tally_width = Drawing(), 0.0
    if ability.uses:
        tally, tally_width = uses_row(pen, ability.uses, f"{field} used")
    elif entry.kind == "spell":
        tally = pen.pips(1, width, f"{field} lost")[0].put(set_text("lost", pen.quiet, 20), 10)
        tally_width = 24
    text = set_lines(wording(pen, ability), width)
    if pen.snug and entry.text and not tally_width:
        said = ", ".join(
            filter(None, (price(ability), manner(ability) * (ability.use != "Passive")))
        )
        name = [*pen.named(entry), (f" ({said})" * bool(said), pen.worked), ("  ", pen.body)]
        return pen.paragraph([*name, *wording(pen, ability)], width)
    lines = abreast(
        (0, set_lines(name, width - room - 4)), (width - room, set_lines(terms, room, "right"))
    )
    if sum(width_of(*run) for run in name) + tally_width + room + 16 < width:
        lines[0].put(tally, width - room - tally_width - 8, lines[0].height - tally.height - 0.3)
    elif tally_width:
        text.append(tally)
    return together(lines + text, pen.gap)


def power_pieces(pen: Pen, powers: Sequence[Power], width: float) -> list[Piece]:
    """An outline in two columns, with the powers that are taken inked in."""
    half, rows = width / 2, []
    for power in powers:
        # A chain of powers that each lead to one more runs straight down.
        parent = next((each for each in powers if each.entry.id == power.parent), None)
        x = 0 if parent is None else 10 if parent.row == power.row or not parent.parent else 20
        times = f" × {power.times_taken}" if power.times_taken > 1 else ""
        style = pen.strong if power.times_taken else pen.body._replace(colour=GREY)
        name = [
            (text, look if n else style) for n, (text, look) in enumerate(pen.named(power.entry))
        ]
        row = Drawing()
        for line in set_lines([*name, (times, style)], half - x - 14):
            row.append(line, x=x + 11)
        ring = motifs.polygon(motifs.gem(QRectF(x, 2, 8, 7.5)))
        row.marks.append(Shape(ring, pen.accent, 0.6, pen.accent if power.times_taken else ""))
        if parent:
            row.marks.append(Shape(motifs.elbow(x - 6, 0, x - 1.5, 5.5), FAINT, 0.6))
        rows.append(row)
    roots = [n for n, power in enumerate(powers) if not power.parent and 2 * n >= len(rows) - 4]
    middle = min(roots, key=lambda n: abs(2 * n - len(rows)), default=(len(rows) + 1) // 2)
    return together(abreast((0, rows[:middle]), (half, rows[middle:])), 0, whole=20)
