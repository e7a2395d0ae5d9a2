"""The two sides of the hand-out form: the list of items, and a card for each who can take them."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.pool import Option, OptionButtons

# The format in which Qt drags a row of a list.
ROW_FORMAT = "application/x-qabstractitemmodeldatalist"


class ItemList(QListWidget):
    """Lists a pile's items, to drag. A digit asks for the taker with that number."""

    numbered = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Items")
        self.setDragDropMode(QListWidget.DragDropMode.DragOnly)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(scaled(80))

    def show_items(self, rows: Sequence[tuple[str, bool]]) -> None:
        """Shows each name whose item is not all given. If the chosen one is, the next is chosen."""
        chosen = max(self.currentRow(), 0)
        # The rows are kept, since one of them may be in the middle of a drag.
        while self.count() < len(rows):
            self.addItem(QListWidgetItem())
        while self.count() > len(rows):
            self.takeItem(len(rows))
        for at, (name, is_left) in enumerate(rows):
            self.item(at).setText(name)
            self.setRowHidden(at, not is_left)
        left = [at for at, (_, is_left) in enumerate(rows) if is_left]
        self.setCurrentRow(min(left, key=lambda at: at < chosen, default=-1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdecimal():
            self.numbered.emit(int(event.text()))
        elif event.key() in ENTER:
            event.ignore()
        else:
            super().keyPressEvent(event)


class Taker(w.OptionCard):
    """Shows what one character is to get. A press or a drop asks for the chosen item."""

    def __init__(self, name: str, number: int, *, shares: bool, is_away: bool = False) -> None:
        self.shares = w.check_box("Coins", checked=shares)
        self.shares.setAccessibleName(f"{name} shares the coins")
        self.items = OptionButtons("chip", icon="close")
        key = [w.Chip(str(number), "accent")] * (number < 10)
        away = [w.Chip("away")] * is_away
        header = w.row(*key, (w.heading(name), 1), *away, self.shares)
        super().__init__(f"Give to {name}", header, self.items, margin=Space.S)
        self.setAcceptDrops(True)

    def show_value(self, coins: str, items: dict[int, str]) -> None:
        self.shares.setText(w.literal(coins or "Coins"))
        self.items.show_options([Option(str(at), items[at], about="Put it back") for at in items])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasFormat(ROW_FORMAT):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.set_selected(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.set_selected(False)

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.set_selected(False)
        self.clicked.emit()
