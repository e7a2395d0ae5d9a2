"""Input fields. Each is given its accessible name first, and none reacts to the mouse wheel."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar
from weakref import WeakSet

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QObject,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from tablekeep.theme import Space, paint_icon, scaled
from tablekeep.widgets.layouts import column
from tablekeep.widgets.number_field import NumberField
from tablekeep.widgets.remarks import is_refused, refuse, withdraw_refusal
from tablekeep.widgets.tabbing import pages_around
from tablekeep.widgets.text import caption, literal, restyle, tooltip
from tablekeep.widgets.tree import descendants

T = TypeVar("T")
TYPING_PAUSE_MS = 500
_FOR_A_DAY_MS = 86_400_000
_PASSING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)


class _Typing(QTimer):
    """A timer that runs while a field holds an edit that it has not yet committed."""

    def __init__(self, field: QWidget) -> None:
        super().__init__(field, singleShot=True, interval=TYPING_PAUSE_MS)
        field.installEventFilter(self)
        _typing_timers.add(self)

    def runs_inside(self, root: QObject) -> bool:
        holder = self.parent() if isValid(self) and self.isActive() else None
        while holder is not None and holder is not root:
            holder = holder.parent()
        return holder is root

    def finish(self) -> None:
        if self.isActive():
            self.stop()
            self.timeout.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide, QEvent.Type.Close):
            self.finish()
        return False


# Every command commits the edits first, and looking through the window for them would slow it.
_typing_timers: WeakSet[_Typing] = WeakSet()


def commit_edits(root: QWidget) -> None:
    """Commits whatever is half typed anywhere inside `root`."""
    for typing in [*_typing_timers]:
        if typing.runs_inside(root):
            typing.finish()
    # A number box commits when it loses the keyboard, so no other can be half typed.
    if isinstance(focused := root.focusWidget(), NumberField) and not is_refused(focused):
        focused.finish_typing()


class _Entering(_Typing):
    """Waits until the box is left. A pause, its list or another window does not end the words."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        stays = isinstance(event, QFocusEvent) and event.reason() in _PASSING
        return not stays and super().eventFilter(watched, event)


def enter_on_leaving(box: QLineEdit, enter: Callable[[], object]) -> None:
    """Has a box that adds its words on Enter add them when it is left, too."""
    entering = _Entering(box)
    box.textEdited.connect(lambda: entering.start(_FOR_A_DAY_MS))
    entering.timeout.connect(lambda: box.text().strip() and enter())


_boxes_for_one_item: WeakSet[QLineEdit] = WeakSet()


def for_one_item(*boxes: QLineEdit) -> None:
    """Marks boxes whose words are meant for the item on show, so that `leave_item` empties them."""
    _boxes_for_one_item.update(boxes)


def leave_item(root: QWidget) -> None:
    """Commits the edits inside `root`, and drops what was not sent, before another is shown."""
    commit_edits(root)
    for box in [*_boxes_for_one_item]:
        if isValid(box) and box.text() and root.isAncestorOf(box):
            withdraw_refusal(box)
            box.clear()


def all_understood(root: QWidget) -> bool:
    """Commits the edits inside `root`. Returns False, and focuses the field, if one refuses."""
    commit_edits(root)
    for field in descendants(root, QWidget):
        if is_refused(field) and field.isVisibleTo(root):
            field.setFocus()
            refuse(field, field.accessibleDescription())
            return False
    return True


class TextField(QLineEdit):
    """A line of text that commits after a pause, on Enter, on losing focus and on closing."""

    committed = Signal(str)

    def __init__(self, name: str, text: str = "", *, placeholder: str = "") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setCursorPosition(0)
        self._typing = _Typing(self)
        self._typing.timeout.connect(self._commit)
        self.textEdited.connect(self._wait)
        self.returnPressed.connect(self._typing.finish)

    def show_value(self, text: str) -> None:
        """Shows the saved text, unless the user is in the middle of changing it."""
        if text != self.text() and not self._typing.isActive():
            withdraw_refusal(self)
            self.setText(text)
            self.setCursorPosition(len(text) if self.hasFocus() else 0)

    def _wait(self) -> None:
        withdraw_refusal(self)
        self._typing.start()

    def _commit(self) -> None:
        self.committed.emit(self.text())


class TextArea(QPlainTextEdit):
    """A `TextField` of many lines."""

    committed = Signal(str)

    def __init__(self, name: str, text: str = "", *, placeholder: str = "") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setTabChangesFocus(True)
        self._typing = _Typing(self)
        self._typing.timeout.connect(self._commit)
        self.document().contentsChanged.connect(self._typing.start)

    def show_value(self, text: str) -> None:
        """Shows the saved text, unless the user is in the middle of changing it."""
        if text != self.toPlainText() and not self._typing.isActive():
            self.setPlainText(text)
            self._typing.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Makes a scrolling page follow the caret, since the box may reach beyond it."""
        super().keyPressEvent(event)
        caret = self.cursorRect()
        for page in pages_around(self):
            if page.window() is self.window() and (content := page.widget()):
                at = self.viewport().mapTo(content, caret.center())
                page.ensureVisible(at.x(), at.y(), 0, caret.height())

    def _commit(self) -> None:
        self.committed.emit(self.toPlainText())


class SearchField(QLineEdit):
    """A search box that Escape empties. The Find command focuses the first on the screen."""

    def __init__(self, name: str = "Search") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self.setTextMargins(Space.XL - 2, 0, 0, 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text():
            self.clear()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        area = self.rect()
        area.setRect(10, (self.height() - Space.L) // 2, Space.L, Space.L)
        with QPainter(self) as painter:
            paint_icon(painter, area, "search")


class DropDown(QComboBox, Generic[T]):
    """A drop-down list of (value, label). `chosen` carries the value that the user picked."""

    chosen = Signal(object)

    def __init__(
        self, name: str, options: Iterable[tuple[T, str]] = (), value: T | None = None
    ) -> None:
        super().__init__()
        self._values: list[T] = []
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(16)
        # The default delegate ignores the style sheet.
        self.setItemDelegate(QStyledItemDelegate(self))
        self.set_options(options, value)
        self.currentIndexChanged.connect(self._announce)

    @property
    def value(self) -> T | None:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_options(self, options: Iterable[tuple[T, str]], value: T | None = None) -> None:
        """Shows `value`, or else what was chosen before, or else the first."""
        wanted = self.value if value is None else value
        listed = list(options)
        self._values, labels = [option for option, _ in listed], [label for _, label in listed]
        if labels != [self.itemText(place) for place in range(self.count())]:
            with QSignalBlocker(self):
                self.clear()
                self.addItems(labels)
        self.show_value(wanted if wanted in self._values else next(iter(self._values), None))

    def show_value(self, value: T | None) -> None:
        index = next((i for i, option in enumerate(self._values) if option == value), -1)
        with QSignalBlocker(self):
            self.setCurrentIndex(index)

    def choose(self, value: T) -> None:
        """Picks a value as if the user had, so that `chosen` is emitted."""
        self.setCurrentIndex(self._values.index(value))

    def minimumSizeHint(self) -> QSize:
        """Returns a capped size, so that one long option cannot widen the window."""
        return super().minimumSizeHint().boundedTo(QSize(scaled(140), self.maximumHeight()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _announce(self) -> None:
        self.chosen.emit(self.value)


def completer(suggestions: QAbstractItemModel, field: QLineEdit) -> QCompleter:
    made = QCompleter(suggestions, field)
    if popup := made.popup():
        # With no parent, it would miss the window's style sheet.
        popup.setParent(field, popup.windowFlags())

    def close_if_typed_out() -> None:
        """An open list takes the next click, so one with nothing to add is closed."""
        is_typed_out = made.completionCount() == 1 and made.currentCompletion() == field.text()
        if popup and is_typed_out and field.completer() is made:
            popup.hide()

    # The field opens the list after it has told of the edit.
    field.textEdited.connect(lambda: QTimer.singleShot(0, field, close_if_typed_out))
    return made


def check_box(
    text: str, on_toggle: Callable[[bool], object] | None = None, *, checked: bool = False
) -> QCheckBox:
    box = QCheckBox(literal(text))
    box.setAccessibleName(text)
    box.setChecked(checked)
    if on_toggle:
        box.toggled.connect(on_toggle)
    return box


def title_field(name: str) -> TextField:
    """Returns a page's title that can be typed over."""
    field = TextField(name, placeholder=name)
    field.setToolTip(tooltip("Click to rename"))
    restyle(field, role="title")
    return field


def labelled(field: QWidget, label: str = "") -> QVBoxLayout:
    """Returns the field under a small label, which is its accessible name unless one is given."""
    field.setAccessibleName(field.accessibleName() or label)
    above = caption(label or field.accessibleName())
    above.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return column(above, field, gap=Space.XS)
