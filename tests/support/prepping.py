"""Typing and choosing on the screens of preparation."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from support.screens import named, showing


def enter(root, name, text):
    """Types over what the field holds, and presses Enter."""
    field = named(root, name)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, str(text))
    QTest.keyClick(field, Qt.Key.Key_Return)


def choose_from_menu(root, button, item):
    menu = named(root, button).menu()
    menu.aboutToShow.emit()
    offered = {action.text(): action for action in menu.actions()}
    assert item in offered, list(offered)
    offered[item].trigger()


def dialog_of(root):
    (dialog,) = showing(root, QDialog)
    return dialog
