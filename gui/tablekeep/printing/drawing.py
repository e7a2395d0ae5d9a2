"""Holds drawings that are placed but not yet painted, so that pages can be measured first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, Protocol

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen


class Paintable(Protocol):
    """Anything that can paint itself on a page."""

    def paint(self, painter: QPainter) -> None: ...


class Shape(NamedTuple):
    """A path with its stroke and fill. An empty colour leaves that part out."""

    path: QPainterPath
    stroke: str
    weight: float = 0.5
    fill: str = ""

    def paint(self, painter: QPainter) -> None:
        pen = QPen(QColor(self.stroke), self.weight)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen if self.stroke else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        painter.drawPath(self.path)


class ClippedImage(NamedTuple):
    """An image that is clipped to an outline."""

    image: QImage
    outline: QPainterPath

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setClipPath(self.outline, Qt.ClipOperation.IntersectClip)
        painter.drawImage(self.outline.boundingRect(), self.image)
        painter.restore()


class BlankSpace(NamedTuple):
    """A place for a pencil, which a fillable PDF turns into a form field."""

    # What it holds, in the words of the code that reads a filled form, such as "pool:hp".
    key: str
    label: str
    area: QRectF
    # A bool makes it a box to tick.
    value: str | bool = ""
    align: Literal["left", "centre", "lines"] = "centre"
    # Whether the page itself shows the value, so that what is typed has to cover it.
    inked: bool = False
    # The game and the id of the character whose sheet it is on.
    owner: tuple[str, ...] = ()


class Drawing:
    """A tree of shapes, text and other drawings, each placed relative to its parent."""

    def __init__(self, *marks: Paintable, height: float = 0) -> None:
        self.marks = list(marks)
        self.height = height
        self.blanks: list[BlankSpace] = []
        # Passed on to every blank space in it.
        self.owner: tuple[str, ...] = ()
        # What it says, so that letters with no font can be named.
        self.text = ""
        self._placed: list[tuple[Drawing, float, float]] = []

    def put(self, other: Drawing, x: float = 0, y: float = 0) -> Drawing:
        self._placed.append((other, x, y))
        self.height = max(self.height, y + other.height)
        return self

    def append(self, other: Drawing, gap: float = 0, x: float = 0) -> Drawing:
        return self.put(other, x, self.height + gap)

    def with_blank(self, blank: BlankSpace) -> Drawing:
        self.blanks.append(blank)
        return self

    def owned_by(self, system: str, character: str) -> Drawing:
        self.owner = system, character
        return self

    def paint(self, painter: QPainter) -> None:
        for mark in self.marks:
            mark.paint(painter)
        for other, x, y in self._placed:
            painter.translate(x, y)
            other.paint(painter)
            painter.translate(-x, -y)

    def every_text(self) -> Iterator[str]:
        yield self.text
        for other, _, _ in self._placed:
            yield from other.every_text()

    def every_blank(self) -> Iterator[BlankSpace]:
        yield from self.blanks
        for other, x, y in self._placed:
            for blank in other.every_blank():
                owner = blank.owner or self.owner
                yield blank._replace(area=blank.area.translated(x, y), owner=owner)


# Makes a drawing of about the height that it is given.
Filler = Callable[[float], Drawing]


class Piece(NamedTuple):
    """The smallest part that a page break leaves whole, such as a line of text."""

    drawing: Drawing
    # Above it, unless it heads a column.
    gap: float = 0
    # Whether it would rather stay with the next piece.
    clings: bool = False
    opens_section: bool = False
    # Carries its list on with room to write, if it ends a column that is short.
    filler: Filler | None = None


def stacked(pieces: Iterable[Piece]) -> Drawing:
    stack = Drawing()
    for piece in pieces:
        stack.append(piece.drawing, piece.gap if stack.height else 0)
    return stack


def one_under_another(lines: Iterable[Drawing]) -> Drawing:
    return stacked(map(Piece, lines))


def together(lines: list[Drawing], gap: float = 0, whole: int = 7) -> list[Piece]:
    """Keeps up to `whole` lines in one column. A longer run may break, but not near its ends."""
    last = len(lines) - 1
    return [
        Piece(line, 0 if n else gap, clings=n < last and (last < whole or n < 2 or n == last - 1))
        for n, line in enumerate(lines)
    ]


def unbroken(pieces: Sequence[Piece]) -> list[Piece]:
    """Keeps the pieces in one column, unless they would fill half of it."""
    return [*(piece._replace(clings=True) for piece in pieces[:-1]), *pieces[-1:]]


def side_by_side(*cells: tuple[float, list[Drawing]]) -> list[Drawing]:
    """Joins runs of lines, each with its x, line by line."""
    rows = [Drawing() for _ in range(max(len(lines) for _, lines in cells))]
    for x, lines in cells:
        for row, line in zip(rows, lines, strict=False):
            row.put(line, x)
    return rows
