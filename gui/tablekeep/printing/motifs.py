"""Makes the outlines that decorate a game's pages."""

from collections.abc import Callable, Iterable
from functools import partial
from math import cos, pi, sin
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from tablekeep.theme.dice import die_outline
from tablekeep_rules.packs.look import GameLook

Outline = Callable[[QRectF], QPainterPath]


def polygon(corners: Iterable[QPointF]) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF(list(corners)))
    path.closeSubpath()
    return path


def within(area: QRectF, *shares: tuple[float, float]) -> list[QPointF]:
    """Returns the points at these shares of the area's width and height."""
    return [area.topLeft() + QPointF(x * area.width(), y * area.height()) for x, y in shares]


def segment(x1: float, y1: float, x2: float, y2: float) -> QPainterPath:
    path = QPainterPath(QPointF(x1, y1))
    path.lineTo(x2, y2)
    return path


def rounded(area: QRectF, radius: float = 8) -> QPainterPath:
    path = QPainterPath()
    radius = min(radius, area.height() / 2)
    path.addRoundedRect(area, radius, radius)
    return path


def _cut_corners(area: QRectF, scooped: bool = False) -> QPainterPath:
    cut = min(6, area.height() / 4)
    corners = [area.topLeft(), area.topRight(), area.bottomRight(), area.bottomLeft()]
    headings = [QPointF(cut, 0), QPointF(0, cut), QPointF(-cut, 0), QPointF(0, -cut)]
    path = QPainterPath(corners[0] - headings[-1])
    for n, corner in enumerate(corners):
        arriving, leaving = headings[n - 1], headings[n]
        path.lineTo(corner - arriving)
        bend = corner - arriving + leaving if scooped else corner + leaving
        path.quadTo(bend, corner + leaving)
    path.closeSubpath()
    return path


def shield(area: QRectF) -> QPainterPath:
    at = within(area, (0.5, 0), (0.75, 0.11), (1, 0.1), (1.04, 0.78), (0.5, 1), (-0.04, 0.78))
    shoulder, dip = within(area, (0, 0.1), (0.25, 0.11))
    path = QPainterPath(at[0])
    for bend, end in ((at[1], at[2]), (at[3], at[4]), (at[5], shoulder), (dip, at[0])):
        path.quadTo(bend, end)
    path.closeSubpath()
    return path


def cut_stone(area: QRectF) -> list[QPointF]:
    return within(area, (0.22, 0), (0.78, 0), (1, 0.36), (0.5, 1), (0, 0.36))


def facets(outer: list[QPointF], inner: list[QPointF]) -> QPainterPath:
    """Returns the edges of a cut stone or a die, seen from above."""
    path = polygon(inner)
    for start, end in zip(outer, inner, strict=True):
        path.moveTo(start)
        path.lineTo(end)
    return path


def _star(area: QRectF, points: int, waist: float) -> QPainterPath:
    turns = [(pi * n / points, waist if n % 2 else 1) for n in range(2 * points)]
    radius = area.width() / 2
    return polygon(area.center() + QPointF(sin(at), -cos(at)) * radius * r for at, r in turns)


class Motif(NamedTuple):
    """The shapes of a game's frames and emblem, and whether its titles slant."""

    frame: Outline
    emblem: Outline
    slanted: bool


def motif_of(look: GameLook) -> Motif:
    """Returns the outlines that a game's look names."""
    scooped = partial(_cut_corners, scooped=True)
    frames: dict[str, Outline] = {"cut": _cut_corners, "scooped": scooped, "rounded": rounded}
    emblems: dict[str, Outline] = {
        "hexagon": lambda area: polygon(die_outline(20, area).toList()),
        "sparkle": lambda area: _star(area, 4, 0.42),
        "star": lambda area: _star(area, 5, 0.5),
    }
    return Motif(frames[look.frame], emblems[look.emblem], look.slanted)
