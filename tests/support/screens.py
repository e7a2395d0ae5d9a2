"""Finding controls as a user would, and checking that a screen can be used."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QTabWidget,
    QWidget,
)

from tablekeep.play.result_parts import Headline, TouchedBar
from tablekeep.shell.window import MainWindow
from tablekeep.widgets.text import ElidedLabel
from tablekeep.widgets.tree import descendants, shown_inside

_COMPOUND = (QAbstractSpinBox, QComboBox, QLineEdit, QTabBar, QAbstractItemView)


def showing(root, kind=QWidget):
    # A layout settles one level of nesting in each pass of the event loop.
    for _ in range(4):
        QApplication.processEvents()
    return list(shown_inside(root, kind))


def find_all(root, kind):
    """Everything of that kind inside `root`, on show or not."""
    return descendants(root, kind)


def find(root, kind):
    """The first thing of that kind inside `root`, on show or not, or None."""
    return next(iter(descendants(root, kind)), None)


def named(root, name, kind=QWidget):
    """The one control on show with that accessible name."""
    widgets = showing(root, kind)
    found = [widget for widget in widgets if widget.accessibleName() == name]
    names = sorted({widget.accessibleName() for widget in widgets})
    assert len(found) == 1, f"{len(found)} controls are named {name!r} among {names}"
    return found[0]


def press(root, name, kind=QWidget):
    control = named(root, name, kind)
    assert control.isEnabled(), f"{name} is disabled: {control.toolTip()}"
    if isinstance(control, QAbstractButton):
        control.click()
    else:
        QTest.mouseClick(control, Qt.MouseButton.LeftButton)
    # As the user's next key or click would.
    for window in QApplication.topLevelWidgets():
        if isinstance(window, MainWindow):
            window.filling.finish()


def select(choice, label):
    assert choice.findText(label) >= 0, [choice.itemText(n) for n in range(choice.count())]
    choice.setCurrentIndex(choice.findText(label))


def texts(root):
    """Returns the words of the labels on show, and those painted on a result's card."""
    painted = [
        f"{each.accessibleName()}. {each.accessibleDescription()}"
        for each in showing(root, (Headline, TouchedBar))
    ]
    return [label.text() for label in showing(root, QLabel) if label.text()] + painted


def usability_faults(root):
    faults = []
    for widget in showing(root):
        if widget.window() is not root.window() or _is_part_of_a_control(widget):
            continue
        is_control = _is_control(widget)
        words = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
        name = f"{type(widget).__name__} {widget.accessibleName() or words!r}"
        if is_control and not (widget.accessibleName() or words):
            faults.append(f"{name} has no accessible name")
        if (is_control or words) and (_is_squeezed(widget) or _is_cut_off(widget)):
            faults.append(f"{name} is clipped")
        if isinstance(widget, QLabel) and words and widget.textFormat() == Qt.TextFormat.AutoText:
            faults.append(f"{name} would read a user's text as markup")
    return faults


def assert_usable(root, within=(1280, 720)):
    """Each control has a name, nothing is clipped, and the window needs no more room than given."""
    # What a timer added during the first look is not laid out until the second.
    faults = usability_faults(root) and usability_faults(root)
    least = root.window().minimumSizeHint()
    if least.width() > within[0] or least.height() > within[1]:
        faults.append(f"The window needs {least.width()}×{least.height()}")
    assert not faults, "\n".join(faults)


def _is_control(widget):
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    container = isinstance(widget, QScrollArea | QTabWidget | QTabBar)
    return isinstance(widget, QAbstractButton) or bool(takes_tab and not container)


def _is_part_of_a_control(widget):
    parent = widget.parentWidget()
    return isinstance(parent, (*_COMPOUND, QAbstractScrollArea))


def _is_squeezed(widget):
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.height() < widget.heightForWidth(widget.width())
    if isinstance(widget, ElidedLabel):
        return widget.height() < widget.minimumSizeHint().height()
    if isinstance(widget, QLabel | QAbstractButton):
        least = widget.minimumSizeHint()
        return widget.width() < least.width() or widget.height() < least.height()
    return False


def _is_cut_off(widget):
    """By anything that holds it, except above or below a scrolling page."""
    holder = widget
    while not holder.isWindow():
        holder = holder.parentWidget()
        area = QRect(widget.mapTo(holder, QPoint()), widget.size())
        if area.left() < 0 or area.right() >= holder.width():
            return True
        if isinstance(holder.parentWidget(), QAbstractScrollArea):
            return False
        if area.top() < 0 or area.bottom() >= holder.height():
            return True
    return False
