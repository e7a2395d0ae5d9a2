"""A list of objects drawn as cards."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QItemSelectionModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from tablekeep.theme import Space, TypeSize, scaled
from tablekeep.widgets import painting
from tablekeep.widgets.layouts import own_viewport
from tablekeep.widgets.models import ROW_ROLE, Index, ObjectListModel, Row, SearchProxy

T = TypeVar("T")
_GAP, _HEADING_HEIGHT = 6, 24


class CardDelegate(QStyledItemDelegate):
    """Draws the `Row` that a model gives for `ROW_ROLE`: avatar, title, subtitle and badge."""

    def __init__(self, parent: QWidget, *, avatars: bool = True) -> None:
        super().__init__(parent)
        self._avatars = avatars

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(scaled(120), scaled(56) + _GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row: Row = index.data(ROW_ROLE)
        card = option.rect.adjusted(0, 0, 0, -_GAP)
        painter.save()
        painting.paint_card(
            painter,
            card,
            selected=QStyle.StateFlag.State_Selected in option.state,
            hovered=QStyle.StateFlag.State_MouseOver in option.state,
            focused=QStyle.StateFlag.State_HasFocus in option.state,
        )
        inset = scaled(9)
        room = card.adjusted(Space.M, inset, -Space.M, -inset)
        if self._avatars:
            avatar = QRect(card.left() + inset, room.top(), room.height(), room.height())
            portrait = row.portrait() if callable(row.portrait) else row.portrait
            icon = row.icon() if callable(row.icon) else row.icon
            painting.paint_avatar(painter, avatar, row.title, portrait, row.tone, icon)
            room.setLeft(avatar.right() + Space.M)
        self._paint_words(painter, room, row)
        painter.restore()

    def _paint_words(self, painter: QPainter, room: QRect, row: Row) -> None:
        if row.subtitle:
            below = room.adjusted(0, room.height() // 2 + 2, 0, 1)
            painting.paint_text(painter, below, row.subtitle, "muted", size=TypeSize.SMALL)
            room.setBottom(below.top() - 2)
        badge = QRect(room.topLeft(), painting.chip_size(row.badge))
        # In a narrow list the name comes first; the tooltip still has the badge.
        kept_for_title = min(painting.text_width(row.title, bold=True), scaled(80))
        if row.badge and badge.width() + Space.S + kept_for_title <= room.width():
            badge.moveCenter(room.center())
            badge.moveRight(room.right())
            painting.paint_chip(painter, badge, row.badge, row.badge_tone)
            room.setRight(badge.left() - Space.S)
        painting.paint_text(painter, room, row.title, bold=True)


class CardView(QListView):
    """A list view whose delegate draws cards. It shows `empty_text` while it has no rows."""

    def __init__(self, name: str, empty_text: str = "") -> None:
        super().__init__()
        own_viewport(self)
        self.empty_text = empty_text
        self.setObjectName("cards")
        self.setAccessibleName(name)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.empty_text and not self.model().rowCount():
            area = QRect(0, 0, self.viewport().width(), scaled(72))
            with QPainter(self.viewport()) as painter:
                painting.paint_text(painter, area, self.empty_text, "muted", align=painting.CENTRE)


class CardList(CardView, Generic[T]):
    """Lists a model's items as cards. `opened` follows Enter or a double click on one."""

    current_changed = Signal(object)
    opened = Signal(object)

    def __init__(
        self, name: str, source: ObjectListModel[T], *, avatars: bool = True, empty: str = ""
    ) -> None:
        super().__init__(name, empty)
        self.source, self.proxy = source, SearchProxy(source, self)
        self._announced: Hashable = None
        self._is_changing = False
        self.setItemDelegate(CardDelegate(self, avatars=avatars))
        self.setUniformItemSizes(True)
        self.setModel(self.proxy)
        self.selectionModel().currentChanged.connect(self._announce)
        # A search drops the current item without a word from the selection model.
        self.proxy.layoutChanged.connect(self._announce)
        self.activated.connect(self._open)

    @property
    def current(self) -> T | None:
        index = self.currentIndex()
        return self.proxy.item(index) if index.isValid() else None

    @property
    def selected(self) -> list[T]:
        return [self.proxy.item(index) for index in self.selectedIndexes()]

    def select(self, key: Hashable) -> bool:
        """Selects the item with that key. Returns False if no such item is showing."""
        index = self.proxy.index_of(key)
        if index.isValid():
            self._choose(index)
        return index.isValid()

    def select_first(self) -> None:
        self._choose(self.proxy.index(0, 0))

    @contextmanager
    def as_one_change(self) -> Iterator[None]:
        """Announces only the item that is current at the end, and none that is so meanwhile."""
        self._is_changing = True
        try:
            yield
        finally:
            self._is_changing = False
        self._announce()

    def _choose(self, index: Index) -> None:
        """Selects one row alone, which `setCurrentIndex` fails to do while Ctrl is down."""
        alone = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(index, alone)

    def _announce(self) -> None:
        current = self.current
        key = None if current is None else self.source.key(current)
        if key != self._announced and not self._is_changing:
            self._announced = key
            self.current_changed.emit(current)

    def _open(self, index: Index) -> None:
        self.opened.emit(self.proxy.item(index))


class UnderHeadings(CardDelegate):
    """Draws a heading over the first card of each group."""

    def __init__(
        self, cards: CardList[T], group: Callable[[T], str], *, avatars: bool = True
    ) -> None:
        super().__init__(cards, avatars=avatars)
        self._proxy: SearchProxy[Any] = cards.proxy
        self._group: Callable[[Any], str] = group

    def heading(self, index: Index) -> str:
        group, row = self._group(self._proxy.item(index)), index.row()
        above = self._group(self._proxy.item(self._proxy.index(row - 1, 0))) if row else ""
        return "" if group == above else group or "Others"

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        heading = QSize(0, scaled(_HEADING_HEIGHT) if self.heading(index) else 0)
        return super().sizeHint(option, index) + heading

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if heading := self.heading(index):
            area, option = option.rect, QStyleOptionViewItem(option)
            option.rect = area.adjusted(0, scaled(_HEADING_HEIGHT), 0, 0)
            above = area.adjusted(Space.XS, 0, 0, -option.rect.height())
            painting.paint_text(painter, above, heading, "muted", bold=True)
        super().paint(painter, option, index)
