"""Menus drop from a button, and keep whatever is typed while they are open."""

import sys
import time
from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from tablekeep.widgets.buttons import Button
from tablekeep.widgets.text import literal

# Each item's text and what it does; None draws a line.
MenuItems = Iterable[tuple[str, Callable[[], object]] | None]
_PAUSE_SECONDS = 1


class Menu(QMenu):
    """Typing in this menu goes to the item that begins so, or else has a word that does."""

    _typed, _typed_at = "", 0.0

    def showEvent(self, event: QShowEvent) -> None:
        self._typed = ""
        super().showEvent(event)

    def show_items(self, items: MenuItems) -> None:
        self.clear()
        for item in items:
            if item is None:
                self.addSeparator()
            else:
                self.addAction(literal(item[0]), item[1])

    def submenu(self, title: str) -> QMenu:
        self.addMenu(menu := Menu(title, self))
        return menu

    def keyPressEvent(self, event: QKeyEvent) -> None:
        earlier = self._typed if time.monotonic() - self._typed_at < _PAUSE_SECONDS else ""
        typed = earlier + event.text().casefold()
        if not (event.text() and typed.isprintable() and typed.strip()):
            self._typed = ""
            super().keyPressEvent(event)
            return
        self._typed, self._typed_at = typed, time.monotonic()
        items = [(f" {each.text().casefold()}".find(f" {typed}"), each) for each in self.actions()]
        if found := [(at, each) for at, each in items if at >= 0 and each.isEnabled()]:
            self.setActiveAction(min(found, key=lambda pair: pair[0] > 0)[1])


def keys_for(key: str) -> list[QKeySequence]:
    """Returns a key, with Backspace beside Del on a Mac, whose delete key sends that."""
    keys = [key, "Backspace"] if key == "Del" and sys.platform == "darwin" else [key]
    return [QKeySequence(each) for each in keys]


def shortcut_within(owner: QWidget, key: str, act: Callable[[], object]) -> QShortcut:
    """Binds a key within a widget. Qt counts its pop-ups as within, so they are handed the key."""

    def obey() -> None:
        if popup := QApplication.activePopupWidget():
            keys = QKeySequence(key)[0]  # type: ignore[index]
            text = key.removeprefix("Shift+").lower()
            pressed = QKeyEvent(
                QEvent.Type.KeyPress, keys.key(), keys.keyboardModifiers(), text * (len(text) == 1)
            )
            # Sent by the usual way, the key would come back to this shortcut.
            (popup.focusWidget() or popup).event(pressed)
        else:
            act()

    shortcut = QShortcut(QKeySequence(key), owner, obey)
    shortcut.setKeys(keys_for(key))
    shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    return shortcut


def on_delete_key(owner: QWidget, act: Callable[[], object]) -> None:
    """Binds the delete key while the widget itself has the keyboard."""
    shortcut = QShortcut(QKeySequence("Del"), owner, act)
    shortcut.setKeys(keys_for("Del"))
    shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)


def drop_down(menu: QMenu, under: QWidget) -> None:
    menu.popup(under.mapToGlobal(under.rect().bottomLeft()))


def with_menu(button: Button, items: Callable[[], MenuItems]) -> Button:
    """Gives a button a menu, whose items are listed afresh each time that it opens."""
    menu = Menu(button)
    menu.aboutToShow.connect(lambda: menu.show_items(items()))
    button.setMenu(menu)
    return button
