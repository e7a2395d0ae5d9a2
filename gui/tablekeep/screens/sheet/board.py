"""Lays a sheet's cards out in one, two or three columns, each card keeping to its lane."""

from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QLayoutItem, QWidget

from tablekeep.theme import Space, scaled
from tablekeep.widgets import FlowLayout

_COLUMN = 240
_THREE_COLUMNS = 1100


class Lane(NamedTuple):
    """The column that a card is in when there are two, and when there are three."""

    of_two: int
    of_three: int


# Across the top, side by side, and across the bottom.
TOP, BOTTOM = Lane(-1, -1), Lane(-2, -2)


class Board(FlowLayout):
    """Places cards by their lanes and ranks, in as many columns as its width allows."""

    def __init__(self) -> None:
        super().__init__(gap=Space.M)
        self._lanes: dict[QWidget | None, Lane] = {}
        self._ranks: dict[QWidget | None, int] = {}

    def place(self, card: QWidget, lane: Lane, rank: int) -> None:
        self._lanes[card], self._ranks[card] = lane, rank
        self.addWidget(card)

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        gap = self.spacing()
        showing = [item for item in self._items if not item.isEmpty()]
        showing.sort(key=lambda item: self._ranks[item.widget()])
        if width < 2 * scaled(_COLUMN) + gap:
            return _stacked(showing, 0, 0, width, gap)

        count = 3 if width >= scaled(_THREE_COLUMNS) else 2

        def in_column(nth: int) -> list[QLayoutItem]:
            return [item for item in showing if self._lanes[item.widget()][count - 2] == nth]

        places = _side_by_side(in_column(TOP.of_two), width, gap)
        top, step = _below(places, gap), (width + gap) // count
        for nth in range(count):
            places += _stacked(in_column(nth), nth * step, top, step - gap, gap)
        return places + _stacked(in_column(BOTTOM.of_two), 0, _below(places, gap), width, gap)


class EvenRows(FlowLayout):
    """Lays equal cells out in one row if each can be `least` wide, or else in two."""

    def __init__(self, *cells: QWidget, least: int, gap: int) -> None:
        super().__init__(*cells, gap=gap)
        self._least = least

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        across, gap = max(self.count(), 1), self.spacing()
        if width + gap < across * (scaled(self._least) + gap):
            across = (across + 1) // 2
        self._cell_width = max((width + gap) // across - gap, 1)
        return super()._places(width)


def _height(item: QLayoutItem, width: int) -> int:
    return item.heightForWidth(width) if item.hasHeightForWidth() else item.sizeHint().height()


def _below(places: list[tuple[QLayoutItem, QRect]], gap: int) -> int:
    return max((place.bottom() + 1 + gap for _, place in places), default=0)


def _stacked(
    items: list[QLayoutItem], left: int, top: int, width: int, gap: int
) -> list[tuple[QLayoutItem, QRect]]:
    places = []
    for item in items:
        places.append((item, QRect(left, top, width, _height(item, width))))
        top += places[-1][1].height() + gap
    return places


def _side_by_side(
    items: list[QLayoutItem], width: int, gap: int
) -> list[tuple[QLayoutItem, QRect]]:
    """Places the items in one row, where the first takes the width that the others leave."""
    widths = [item.sizeHint().width() for item in items[1:]]
    widths.insert(0, width - sum(widths) - gap * len(widths))
    if items and widths[0] < items[0].minimumSize().width():
        return _stacked(items, 0, 0, width, gap)
    height = max(map(_height, items, widths), default=0)
    return [
        (item, QRect(sum(widths[:nth]) + gap * nth, 0, widths[nth], height))
        for nth, item in enumerate(items)
    ]
