"""Draws tables whose cells wrap, and whose rows a page break may part."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, count, zip_longest
from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF

from tablekeep.printing import motifs
from tablekeep.printing.drawing import (
    BlankSpace,
    Drawing,
    Piece,
    Shape,
    side_by_side,
    together,
    unbroken,
)
from tablekeep.printing.facts import Fact
from tablekeep.printing.pen import RULING, Pen
from tablekeep.printing.text_layout import MEDIUM, Align, Run, name_and_figure, set_lines, width_of
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.views.special_blocks import result_table

_SLIM, _APART = 0.75, 13
_WHOLE_ROWS = 12


class TableColumn(NamedTuple):
    """A table's column, whose width is its share of the sum of them all."""

    title: str
    share: float
    align: Align = "left"
    # The key of its field in a spare row, with {} for a number that tells the rows apart.
    key: str = ""


# Its runs of text, and then any drawings, each on a line of its own.
Cell = Sequence[Run | Drawing]


def table(
    pen: Pen,
    columns: Sequence[TableColumn],
    rows: Sequence[Sequence[Cell]],
    width: float,
    *,
    spare: int = 0,
    air: float = 0,
    grid: bool = False,
    pad: float = 3,
    numbers: Iterator[int] | None = None,
) -> list[Piece]:
    """Draws a table with `spare` empty rows, which `numbers` tells apart as fields.

    `air` goes above and below each row.
    """
    whole = sum(column.share for column in columns)
    widths = [width * column.share / whole for column in columns]
    lefts = list(accumulate(widths, initial=0.0))
    air = air or pen.gap * 0.35

    numbers = numbers or count()

    def set_cell(cell: Cell, room: float, align: Align) -> list[Drawing]:
        runs = [each for each in cell if not isinstance(each, Drawing)]
        return set_lines(runs, room, align) + [each for each in cell if isinstance(each, Drawing)]

    def blanks() -> Iterator[BlankSpace]:
        number = next(numbers)
        for left, room, column in zip(lefts, widths, columns, strict=False):
            if column.key:
                area = QRectF(left + 1, 1, room - 2, RULING - 1)
                align: Literal["left", "centre"] = "left" if column.align == "left" else "centre"
                yield BlankSpace(column.key.format(number), column.title, area, align=align)

    def spare_rows(height: float) -> Drawing:
        drawn = Drawing()
        for _ in range(int(height / RULING)):
            row = pen.ruled(width, RULING, key="")
            row.marks += [pen.upright(left, 0, RULING) for left in lefts[1:-1]]
            row.blanks += blanks()
            drawn.append(row)
        return drawn

    def set_row(cells: Sequence[Cell], air: float) -> list[Drawing]:
        placed = [
            (left + pad, set_cell(cell, room - 2 * pad, column.align))
            for cell, left, room, column in zip(cells, lefts, widths, columns, strict=False)
        ]
        lines = side_by_side(*placed) or [Drawing(height=pen.body.size)]
        lines[0] = Drawing().put(lines[0], 0, air)
        lines[-1].height += air
        return lines

    pieces = []
    if any(column.title for column in columns):
        heading = pen.label._replace(tracking=0)
        for line in set_row([[(column.title, heading)] for column in columns], 1):
            band = Shape(motifs.rounded(QRectF(0, 0, width, line.height), 0), "", fill=pen.tint)
            under = band if pen.tint else pen.rule(width, line.height)
            pieces.append(Piece(Drawing(under).put(line), clings=True))
    for cells in rows:
        lines = set_row(cells, air)
        lines[-1].marks.append(pen.rule(width, lines[-1].height))
        for line in lines if grid else ():
            line.marks += [pen.upright(left, 0, line.height) for left in lefts[1:-1]]
        pieces += together(lines)
    pieces += [Piece(spare_rows(RULING)) for _ in range(spare)]
    pieces[-1:] = [piece._replace(filler=spare_rows if grid else None) for piece in pieces[-1:]]
    return unbroken(pieces) if len(rows) + spare <= _WHOLE_ROWS else pieces


def roll_table(pen: Pen, block: SheetBlock, width: float) -> list[Piece]:
    """Draws a roll table, on its side if that saves height."""
    if not (entry := result_table(pen.rulebook, block.shows[0], title=block.title)):
        return []
    plain = pen.quiet._replace(colour=pen.body.colour)
    styles = (plain._replace(weight=MEDIUM), plain)

    def widths(grid: list[tuple[str, ...]]) -> list[float]:
        return [
            max(width_of(cell, styles[bool(n and m)]) for m, cell in enumerate(cells)) + 2 * _SLIM
            for n, cells in enumerate(zip(*grid, strict=True))
        ]

    grid = list(zip(*zip_longest(entry.columns, *entry.rows, fillvalue=""), strict=True))
    turned = list(zip(*grid, strict=True))
    if len(turned) < len(grid) and sum(widths(turned)) <= width:
        grid = turned
    wanted = widths(grid)
    if sum(wanted) > width:
        # Short columns keep their room, and the wordy ones share the rest.
        fair = width / len(wanted)
        rest = width - sum(room for room in wanted if room <= fair)
        wanted = [r if r <= fair else rest / sum(each > fair for each in wanted) for r in wanted]
    else:
        wanted = [room + (width - sum(wanted)) / len(wanted) for room in wanted]
    columns = [
        TableColumn(title, room, "left" if room > width / 3 else "centre")
        for title, room in zip(grid[0], wanted, strict=True)
    ]
    rows = [[[(cell, styles[bool(n)])] for n, cell in enumerate(cells)] for cells in grid[1:]]
    body = table(
        pen,
        columns,
        rows,
        width,
        air=1.2 if pen.density.spare else 0.2,
        pad=_SLIM,
        grid=grid is turned,
    )
    note = together(set_lines([(entry.text, pen.aside)], width), 2)
    body[-1] = body[-1]._replace(clings=bool(note), filler=None)
    return pen.section(entry.name, body + note, width)


def figures(pen: Pen, pairs: Sequence[Fact], width: float) -> list[Piece]:
    """Draws names with their short figures, several to a row. An empty one is a field."""
    if not pairs:
        return []
    widest = max(
        width_of(name, pen.body) + width_of(figure or "00000", pen.strong)
        for _, name, figure in pairs
    )
    across = max(1, min(3, int((width + _APART) / (widest + _APART + 3))))
    cell = (width + _APART) / across - _APART
    pieces = []
    for start in range(0, len(pairs), across):
        cells = [
            (n * (cell + _APART), name_and_figure((name, pen.body), (figure, pen.strong), cell))
            for n, (_, name, figure) in enumerate(pairs[start : start + across])
        ]
        lines = side_by_side(*cells)
        lines[-1].height += pen.gap / 3
        lines[-1].marks += [pen.rule(cell, lines[-1].height, x) for x, _ in cells]
        for (x, _), (key, name, figure) in zip(cells, pairs[start:], strict=False):
            area = QRectF(x, 0, cell, lines[0].height)
            area.setLeft(x + min(width_of(name, pen.body) + 2, cell - 20))
            lines[0].blanks += [] if figure else [BlankSpace(key, name, area)]
        pieces += together(lines, pen.gap / 2)
    return unbroken(pieces)
