"""Draws stats as cut stones, each over a panel of its checks."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from tablekeep.printing import motifs
from tablekeep.printing.drawing import BlankSpace, Drawing, Piece, one_under_another
from tablekeep.printing.facts import Fact
from tablekeep.printing.pen import Pen
from tablekeep.printing.tables import figures
from tablekeep.printing.text_layout import name_and_figure, set_lines, set_text
from tablekeep.printing.tiles import GAP, cut
from tablekeep_rules.packs.build_steps import Write
from tablekeep_rules.views.special_blocks import StatGroup

_HEAD, _INSET, _ROW = 47, 7, 14.5
_TALLEST_LIST = 11 * _ROW
_BLANK_ROWS = 5


def stat_panels(
    pen: Pen, groups: Sequence[StatGroup], caption: str, width: float, column: float, *, blank: bool
) -> tuple[list[Piece], list[Piece]]:
    """Returns the row of panels, and a section `column` wide for the checks that overflow."""
    each = (width + GAP) / len(groups) - GAP
    lists, overflow = [], list[Fact]()
    for group in groups:
        rows = [_row(pen, line.name, line.figure, each - 2 * _INSET) for line in group.lines]
        while sum(row.height for row in rows) > _TALLEST_LIST:
            rows.pop()
        name = group.stat.spec.name
        overflow += [
            Fact("", f"{name}: {line.name}", line.figure) for line in group.lines[len(rows) :]
        ]
        free = _BLANK_ROWS if blank else max(min(group.free_slots, 5 - len(rows)), not rows)
        rows += [_free_row(pen, group, each - 2 * _INSET) for _ in range(free)]
        lists.append(one_under_another(rows))
    height, panels = _HEAD + max(listed.height for listed in lists) + _INSET, Drawing()
    for n, (group, listed) in enumerate(zip(groups, lists, strict=True)):
        panel = pen.frame(QRectF(0, 0, each, height)).put(_head(pen, group, caption, each, blank))
        while listed.height + _ROW <= height - _HEAD - _INSET + 0.5:
            listed.append(_free_row(pen, group, each - 2 * _INSET))
        panels.put(panel.put(listed, _INSET, _HEAD), n * (each + GAP))
    more = figures(pen, overflow, column)
    return [Piece(panels)], pen.section("More checks", more, column)


def _head(pen: Pen, group: StatGroup, caption: str, width: float, blank: bool) -> Drawing:
    stone = QRectF(6, 6, 45, 39)
    table = stone.adjusted(5, 3.5, -5, -6)
    head = cut(pen, motifs.cut_stone(stone), motifs.cut_stone(table))
    figure = "" if blank else group.stat.text
    key, face = f"value:{group.stat.id}", table.adjusted(5, 0, -5, -7)
    head.put(pen.entered(key, group.stat.spec.name, figure, pen.figure.sized(18), face))
    x = stone.right() + 5
    name = pen.tag.sized(11)
    head.put(set_text(group.stat.spec.name.upper(), name, width - x), x, 9)
    roll = group.own_check.roll.dice.short if group.own_check and not blank else ""
    lines = set_lines(
        [(f"{caption} ".lstrip(), pen.quiet), (roll, pen.strong.sized(8))], width - x - 2
    )
    return head.put(one_under_another(lines), x, 23)


def _free_row(pen: Pen, group: StatGroup, width: float) -> Drawing:
    steps = (step.id for step in pen.game.build if isinstance(step, Write) and step.for_each)
    key = next((f"write:{step}:{group.stat.id}" for step in steps), "ability")
    blank = BlankSpace(key, group.stat.spec.name, QRectF(0, 1, width, _ROW - 1), align="left")
    return _row(pen, "", "", width).with_blank(blank)


def _row(pen: Pen, name: str, figure: str, width: float) -> Drawing:
    row = Drawing(height=2.5)
    for line in name_and_figure((name, pen.body), (figure, pen.worked), width):
        row.append(line)
    row.height = max(row.height, _ROW)
    row.marks.append(pen.rule(width, row.height))
    return row
