"""Rows, columns and flows, written as nested calls."""

from __future__ import annotations

from typing import TypeAlias, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QLayoutItem,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from tablekeep.theme import Space, scaled


class _Stretch:
    """Empty space that takes whatever room is left."""


STRETCH = _Stretch()
_MOST_NESTED = 6
# A number is a fixed gap; a pair is something with its share of the spare room.
Part: TypeAlias = QWidget | QLayout | _Stretch | int | tuple[QWidget | QLayout, int]
Box = TypeVar("Box", bound=QBoxLayout)


def row(*parts: Part, gap: int = Space.S, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part, gap: int = Space.S, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def add(layout: QBoxLayout, *parts: Part) -> None:
    for part in parts:
        thing, share = part if isinstance(part, tuple) else (part, 0)
        if isinstance(thing, QWidget):
            layout.addWidget(thing, share)
        elif isinstance(thing, QLayout):
            layout.addLayout(thing, share)
        elif isinstance(thing, int):
            layout.addSpacing(thing)
        else:
            layout.addStretch(1)


def clear(layout: QLayout) -> None:
    """Deletes all that a layout holds. It is safe to call from a signal of one of its widgets."""
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()


def discard(widget: QWidget) -> None:
    """Deletes a widget at once. Unlike `clear`, it must not be called from one of its signals."""
    widget.deleteLater()
    QCoreApplication.sendPostedEvents(widget, QEvent.Type.DeferredDelete)


def lay_out_now() -> None:
    """Lays out every level of what has just been shown, so that it is painted only once.

    The event loop does one level in each pass, and paints after each.
    """
    for _ in range(_MOST_NESTED):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateLater)


def own_viewport(area: QAbstractScrollArea) -> None:
    """Gives a new view a viewport that Python knows.

    To name a widget that Qt made, PySide first loads every kind of widget, which slows the start.
    """
    viewport = QWidget(autoFillBackground=True)
    if not isinstance(area, QScrollArea):
        viewport.setBackgroundRole(QPalette.ColorRole.Base)
    area.setViewport(viewport)


def panel(layout: QLayout) -> QWidget:
    """Returns a bare widget around a layout, for a tab, a splitter or something to hide."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def centred(layout: QLayout, widest: int = 1500) -> QHBoxLayout:
    """Returns a row that centres a layout, and keeps it readable in a very wide window."""
    page = panel(layout)
    page.setMaximumWidth(scaled(widest))
    return row(page)


def divider() -> QFrame:
    line = QFrame()
    line.setObjectName("divider")
    line.setFixedHeight(1)
    return line


def _filled(layout: Box, parts: tuple[Part, ...], gap: int, margin: int) -> Box:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    add(layout, *parts)
    return layout


class FlowLayout(QLayout):
    """Wraps widgets like words or, given `cell_width`, in at most `columns` equal columns."""

    def __init__(
        self, *widgets: QWidget, gap: int = Space.S, cell_width: int = 0, columns: int = 99
    ) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        # Qt asks again and again, at every level of nesting.
        self._known: dict[int, list[tuple[QLayoutItem, QRect]]] = {}
        self._heights: dict[int, int] = {}
        # The size that each item on show would like, which is the same at every width.
        self._hints: list[tuple[QLayoutItem, QSize]] | None = None
        self._cell_width, self._most_columns = cell_width, columns
        self.setSpacing(gap)
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)
        self._known, self._heights, self._hints = {}, {}, None

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        if not 0 <= index < len(self._items):
            return None
        self.invalidate()
        return self._items.pop(index)

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            # In a layout of columns, the last one placed need not be the lowest.
            bottoms = (place.bottom() + 1 for _, place in self._places(width))
            self._heights[width] = max(bottoms, default=0)
        return self._heights[width]

    def invalidate(self) -> None:
        self._known, self._heights, self._hints = {}, {}, None
        super().invalidate()

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.minimumSize())
        return size

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in self._places(area.width()):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        if width not in self._known:
            self._known[width] = self._arranged(width)
        return self._known[width]

    def _arranged(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        gap = self.spacing()
        lines: list[list[tuple[QLayoutItem, QRect]]] = [[]]
        left = 0
        if self._hints is None:
            self._hints = [(item, item.sizeHint()) for item in self._items if not item.isEmpty()]
        for item, hint in self._hints:
            size = self._size_of(item, hint, width)
            if left and left + size.width() > width:
                lines.append([])
                left = 0
            lines[-1].append((item, QRect(QPoint(left, 0), size)))
            left += size.width() + gap
        top = 0
        for line in lines:
            height = max((place.height() for _, place in line), default=0)
            for _, place in line:
                place.setRect(place.left(), top, place.width(), height)
            top += height + gap
        return [placed for line in lines for placed in line]

    def _size_of(self, item: QLayoutItem, hint: QSize, room: int) -> QSize:
        gap = self.spacing()
        width = min(hint.width(), room)
        if self._cell_width:
            columns = max(1, min((room + gap) // (self._cell_width + gap), self._most_columns))
            width = (room + gap) // columns - gap
        height = item.heightForWidth(width) if item.hasHeightForWidth() else hint.height()
        return QSize(width, height)
