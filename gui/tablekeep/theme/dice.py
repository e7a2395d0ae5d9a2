"""The shapes of dice, for the screen and the page."""

from math import cos, pi, sin

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

# Each familiar die's outline, as its corners and the turn of the first. Others are octagons.
_OUTLINES = {
    1: (32, 0),
    2: (32, 0),
    4: (3, 0),
    6: (4, 0.5),
    8: (4, 0),
    10: (5, 0.5),
    12: (5, 0),
    20: (6, 0),
}
# These have a corner for each side.
_ODD_DICE = (3, 5, 7, 9, 11)


def die_outline(sides: int, area: QRectF) -> QPolygonF:
    corners, turn = _OUTLINES.get(sides, (sides, 0) if sides in _ODD_DICE else (8, 0.5))
    angles = (2 * pi * (corner + turn) / corners for corner in range(corners))
    radius = area.width() / 2
    return QPolygonF([area.center() + QPointF(sin(at), -cos(at)) * radius for at in angles])
