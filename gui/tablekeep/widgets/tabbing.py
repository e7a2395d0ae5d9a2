"""The order in which Tab visits controls.

Qt follows the order in which controls were made, which on a screen that is redrawn as it is used is
seldom how they are read. So each window finds the next control from its layouts.
"""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QLayout,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QTabWidget,
    QWidget,
)

# A property of a widget that is only glanced at, and so comes after all the others.
READ_LAST = "read_last"
_ONE_CONTROL = (QAbstractScrollArea, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)


def step_focus(window: QWidget, forward: bool) -> bool:
    """For a window's `focusNextPrevChild`."""
    later: list[QWidget] = []
    order = [*_inside(window, later)]
    order += [each for aside in later for each in _inside(aside, [])]
    holder: QWidget | None = window.focusWidget()
    while holder is not None and holder not in order:
        holder = holder.parentWidget()
    if not forward:
        order.reverse()
    after = order.index(holder) + 1 if holder else 0
    control = next(filter(_takes_tab, order[after:] + order[:after]), None)
    if control:
        reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
        control.setFocus(reason)
        _bring_into_view(control)
    return control is not None


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    """The layout's own widgets, in reading order."""
    for item in filter(None, map(layout.itemAt, range(layout.count())) if layout else ()):
        if widget := item.widget():
            yield widget
        else:
            yield from _laid_out(item.layout())


def _inside(holder: QWidget, later: list[QWidget]) -> Iterator[QWidget]:
    placed = list(_laid_out(holder.layout()))
    direct = Qt.FindChildOption.FindDirectChildrenOnly
    loose = [each for each in holder.findChildren(QWidget, options=direct) if each not in placed]
    for widget in (*placed, *sorted(loose, key=lambda each: (each.y(), each.x()))):
        if widget.isHidden() or widget.isWindow():
            continue
        if widget.property(READ_LAST):
            later.append(widget)
            continue
        yield widget
        if isinstance(widget, QScrollArea) or not isinstance(widget, _ONE_CONTROL):
            yield from _inside(widget, later)


def _takes_tab(widget: QWidget) -> bool:
    stands_for_another = widget.focusProxy() and not isinstance(widget, _ONE_CONTROL)
    container = stands_for_another or isinstance(widget, QScrollArea | QTabWidget)
    takes = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    return bool(takes) and widget.isEnabled() and not container


def _bring_into_view(control: QWidget) -> None:
    holder = control.parentWidget()
    while holder is not None:
        if isinstance(holder, QScrollArea):
            holder.ensureWidgetVisible(control)
        holder = holder.parentWidget()
