"""The list of a journal's pages, in their folders and in the GM's order."""

from __future__ import annotations

import posixpath

from PySide6.QtCore import QItemSelectionModel, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QDropEvent, QPainter
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from tablekeep.theme import Space, TypeSize, paint_icon, scaled
from tablekeep.widgets import painting
from tablekeep.widgets.models import Index
from tablekeep.widgets.overrides import raises_safely
from tablekeep_rules.pages.folder import PageFolder
from tablekeep_rules.pages.model import name_of

_PATH, _IS_FOLDER = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_State, _Drop = QStyle.StateFlag, QTreeWidget.DropIndicatorPosition
# A page's icon, by the name of its folder.
ICONS = {"people": "person", "places": "map", "recaps": "clock"}


class _Delegate(QStyledItemDelegate):
    """Draws a folder as a small heading, and a page as its icon and name."""

    def __init__(self, parent: QTreeWidget) -> None:
        super().__init__(parent)
        self.marks: dict[str, str] = {}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(scaled(120), scaled(30))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        path: str = index.data(_PATH)
        painter.save()
        selected, focused = (
            _State.State_Selected in option.state,
            _State.State_HasFocus in option.state,
        )
        if selected or focused or _State.State_MouseOver in option.state:
            painting.paint_card(painter, option.rect, selected=selected, focused=focused)
        is_folder = index.data(_IS_FOLDER)
        depth = max(path.count("/") - (not is_folder), 0)
        room = option.rect.adjusted(Space.S + depth * Space.M, 0, -Space.S, 0)
        icon = QRect(room.left(), room.center().y() - scaled(7), scaled(16), scaled(16))
        if is_folder:
            icon.moveRight(room.right())
            paint_icon(painter, icon, "down" if _State.State_Open in option.state else "right")
            room.setRight(icon.left())
            name = index.data().upper()
            painting.paint_text(painter, room, name, "muted", size=TypeSize.SMALL, bold=True)
        else:
            usual = ICONS.get(path.partition("/")[0].casefold(), "note")
            paint_icon(painter, icon, self.marks.get(path, usual))
            room.setLeft(icon.right() + Space.S)
            painting.paint_text(painter, room, index.data())
        painter.restore()


class PageList(QTreeWidget):
    """Lists pages. It only asks for a move; the journal's next state then redraws it."""

    chosen = Signal(str)
    # A path, the folder that it should go to, and how many there should come before it.
    move_asked = Signal(str, str, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pages")
        self.setStyleSheet(
            "QTreeView, QTreeView::item:selected, QTreeView::item:hover"
            " { background: transparent; border: none; padding: 0 }"
        )
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self._delegate = _Delegate(self)
        self.setItemDelegate(self._delegate)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._children: dict[str, list[str]] = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self.currentItemChanged.connect(self._announce)
        self.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))

    @property
    def current(self) -> str:
        item = self.currentItem()
        return str(item.data(0, _PATH)) if item else ""

    def show_pages(self, folder: PageFolder) -> None:
        if folder.children == self._children:
            return
        closed = {p for p in self._children if p and not self._items[p].isExpanded()}
        top, current = self.verticalScrollBar().value(), self.current
        self._children, self._items = folder.children, {}
        with QSignalBlocker(self):
            self.clear()
            self.addTopLevelItems([self._item(path) for path in self._children[""]])
            for path in self._children.keys() - closed - {""}:
                self._items[path].setExpanded(True)
        self.select(current)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(top)

    def show_marks(self, icons: dict[str, str]) -> None:
        """Gives some pages other icons, by their paths."""
        if icons != self._delegate.marks:
            self._delegate.marks = icons
            self.viewport().update()

    def _item(self, path: str) -> QTreeWidgetItem:
        item = self._items[path] = QTreeWidgetItem([name_of(path)])
        item.setData(0, _PATH, path)
        if path in self._children:
            item.setData(0, _IS_FOLDER, True)
            item.addChildren([self._item(each) for each in self._children[path]])
        else:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDropEnabled)
        return item

    def select(self, path: str) -> None:
        if item := self._items.get(path):
            with QSignalBlocker(self):
                self.setCurrentItem(item, 0, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            self.scrollToItem(item)

    def step(self, path: str, by: int) -> None:
        """Asks to move a page or a folder up or down among its neighbours."""
        folder = posixpath.dirname(path)
        neighbours = self._children.get(folder, [])
        if path in neighbours and 0 <= (place := neighbours.index(path) + by) < len(neighbours):
            self.move_asked.emit(path, folder, place)

    @raises_safely
    def dropEvent(self, event: QDropEvent) -> None:
        under, where = self.indexAt(event.position().toPoint()), self.dropIndicatorPosition()
        # Told of a move, Qt would take the row out itself.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        if event.source() is self:
            self.drop(self.current, under.data(_PATH) or "", where)

    def drop(self, path: str, onto: str, where: QTreeWidget.DropIndicatorPosition) -> None:
        if onto == path or path not in self._items:
            return
        goes_inside = onto in self._children and where != _Drop.AboveItem
        folder = onto if goes_inside else posixpath.dirname(onto)
        others = [each for each in self._children[folder] if each != path]
        if goes_inside:
            place = 0 if where == _Drop.BelowItem else len(others)
        else:
            place = others.index(onto) + (where != _Drop.AboveItem)
        self.move_asked.emit(path, folder, place)

    def _announce(self) -> None:
        if self.current and self.current not in self._children:
            self.chosen.emit(self.current)
