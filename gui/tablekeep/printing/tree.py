"""Draws a tree of entries across a blank sheet, each with a mark to tick."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from tablekeep.printing import motifs
from tablekeep.printing.drawing import BlankSpace, Drawing, Piece, Shape, together
from tablekeep.printing.pen import FAINT, GREY, Pen
from tablekeep.printing.text_layout import set_lines
from tablekeep_rules.views.special_blocks import TreeNode

_LINK, _AIR, _MIDLINE = 6, 3, 7
_MOST_ACROSS = 7


def tree_pieces(pen: Pen, nodes: Sequence[TreeNode], width: float) -> list[Piece]:
    places = {node.entry.id: (node.row, node.depth) for node in nodes}
    linked = all(node.depth < _MOST_ACROSS for node in nodes)
    if not linked:
        # A tree too deep for the page is listed in order.
        places = {key: divmod(n, _MOST_ACROSS) for n, key in enumerate(places)}
    step = (width + _LINK) / max([4, *(depth + 1 for _, depth in places.values())])
    rows = [Drawing() for _ in range(max((row + 1 for row, _ in places.values()), default=0))]
    for node in nodes:
        row, depth = places[node.entry.id]
        rows[row].put(_node(pen, node, step - _LINK), depth * step)
    for node in nodes:
        if linked and node.parent:
            x, start = node.depth * step, places[node.parent][0]
            _link(rows[start : node.row + 1], x - _LINK, x)
    return together(rows, whole=12)


def _node(pen: Pen, node: TreeNode, width: float) -> Drawing:
    box, tick = Drawing(height=2.2), QRectF(4, 3.3, 8, 8)
    for line in set_lines([(node.label, pen.quiet), *pen.named(node.entry)[1:]], width - 16)[:12]:
        box.append(line, x=14)
    outline = motifs.rounded(QRectF(0, 0, width, box.height + 2.2), _MIDLINE)
    stone = motifs.polygon(motifs.cut_stone(tick))
    box.marks += [Shape(outline, FAINT, 0.4), Shape(stone, GREY, 0.5)]
    box.blanks.append(BlankSpace(f"has:{node.entry.id}", node.entry.name, tick, False))
    box.height += 2.2 + _AIR
    return box


def _link(rows: Sequence[Drawing], left: float, right: float) -> None:
    """Draws a line from a parent in the first row to its child in the last."""
    x, last = (left + right) / 2, len(rows) - 1
    for n, row in enumerate(rows):
        path = motifs.segment(x, 0 if n else _MIDLINE, x, _MIDLINE if n == last else row.height)
        if n == 0:
            path.addPath(motifs.segment(left, _MIDLINE, x, _MIDLINE))
        if n == last:
            path.addPath(motifs.segment(x, _MIDLINE, right, _MIDLINE))
        row.marks.append(Shape(path, GREY, 0.6))
