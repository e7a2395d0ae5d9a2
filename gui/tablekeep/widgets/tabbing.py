"""The order in which Tab visits controls."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget


def tab_in_reading_order(root: QWidget) -> None:
    """Qt tabs in the order that controls were made, which is seldom how they are read."""
    for before, after in pairwise(_controls(root)):
        QWidget.setTabOrder(before, after)


def _controls(holder: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(holder, QLayout):
        for item in filter(None, map(holder.itemAt, range(holder.count()))):
            yield from _controls(item.widget() or item.layout())
    elif holder is None or holder.isHidden():
        return
    elif isinstance(holder, QScrollArea):
        yield from _controls(holder.widget())
    elif holder.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield holder
    else:
        yield from _controls(holder.layout())
