"""The box in which every whole number is typed."""

from __future__ import annotations

import re
from random import random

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
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.models import Index
from tablekeep.widgets.remarks import is_refused, refuse, remark, withdraw_refusal
from tablekeep_rules.dice.typed_number import Reading, read_number, within
from tablekeep_rules.errors import TablekeepError

_Steps = QAbstractSpinBox.StepEnabledFlag


class NumberField(QAbstractSpinBox):
    """Takes a number, a sum or dice. Other text stays in the box, in red, and changes nothing.

    A leading + or − changes what the box holds. In a `signed` box, which is for a bonus or a
    penalty and always shows a sign, it is the number's own sign. A box that can go below zero is
    signed unless told otherwise.

    `valueChanged` comes on Enter, on an arrow and on losing focus. With keyboard tracking it also
    comes at each digit of a plain number.
    """

    valueChanged = Signal(int)

    def __init__(
        self,
        name: str,
        value: int = 0,
        *,
        low: int = 0,
        high: int = 999,
        signed: bool | None = None,
    ) -> None:
        super().__init__()
        self._value, self._low, self._high = value, low, high
        self._signed = low < 0 if signed is None else signed
        self._prefix, self._half_typed = "", False
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.lineEdit().textEdited.connect(self._follow_typing)
        self._show()

    def value(self) -> int:
        return self._value

    def setValue(self, value: int) -> None:
        changed, self._value = value != self._value, value
        self._show()
        if changed:
            self.valueChanged.emit(value)

    def show_value(self, value: int) -> None:
        """Shows the saved number, even one out of range, and leaves typing in progress alone."""
        if value != self._value or (is_refused(self) and not self.hasFocus()):
            remark(self, "")
            with QSignalBlocker(self):
                self.setValue(value)

    def setRange(self, low: int, high: int) -> None:
        """Sets the limits. A number outside them moves to the nearer, and the box says so."""
        if (low, high) == (self._low, self._high):
            return
        self._low, self._high = low, high
        self.updateGeometry()
        if (nearest := max(low, min(self._value, high))) != self._value:
            if not self.signalsBlocked():
                remark(self, f"Now {nearest:,}, as this can be from {low:,} to {high:,}.")
            self.setValue(nearest)
        elif self.specialValueText():
            self._show()

    def setMaximum(self, high: int) -> None:
        self.setRange(self._low, high)

    def setPrefix(self, prefix: str) -> None:
        self._prefix = prefix
        self._show()

    def setSpecialValueText(self, text: str) -> None:
        """Sets the words that stand for the lowest number, which an emptied box means too."""
        if text != self.specialValueText():
            super().setSpecialValueText(text)
            self._show()

    def finish_typing(self) -> bool:
        """Reads what has been typed. Returns False if it is refused."""
        self._half_typed = False
        if self.text() == self._text_for(self._value):
            return True
        try:
            reading = within(self._read(), self._low, self._high)
        except TablekeepError as error:
            refuse(self, str(error))
            return False
        withdraw_refusal(self)
        remark(self, reading.working)
        self.setValue(reading.value)
        return True

    def stepBy(self, steps: int) -> None:
        if self.finish_typing():
            self.setValue(max(self._low, min(self._value + steps, self._high)))
            self.selectAll()

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        up = _Steps.StepUpEnabled if self._value < self._high else _Steps.StepNone
        return up | (_Steps.StepDownEnabled if self._value > self._low else _Steps.StepNone)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._text_for(self._value):
            self._show()
            self.selectAll()
        elif event.key() in ENTER and not self.finish_typing():
            self.selectAll()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.lineEdit().installEventFilter(self)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self._select_unless_typed_in)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonRelease:
            # Otherwise "+10" would land wherever the click put the caret, and make "+1034".
            QTimer.singleShot(0, self, self._select_unless_typed_in)
        return False

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.lineEdit().removeEventFilter(self)
        if event.reason() != Qt.FocusReason.PopupFocusReason and self._half_typed:
            self.finish_typing()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._half_typed:
            self.finish_typing()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def sizeHint(self) -> QSize:
        widest = max(map(self._text_for, (self._low, self._high)), key=len)
        return super().sizeHint() + QSize(self.fontMetrics().horizontalAdvance(widest), 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _text_for(self, value: int) -> str:
        """Returns text that reads back as the number, so a debt has a minus that no key types."""
        if value == self._low and self.specialValueText():
            return self.specialValueText()
        if self._signed:
            return f"{self._prefix}{value:+}" if value else f"{self._prefix}0"
        return f"{self._prefix}{value}".replace("-", "−")

    def _show(self) -> None:
        self._half_typed = False
        withdraw_refusal(self)
        self.lineEdit().setText(self._text_for(self._value))
        self.update()

    def _read(self) -> Reading:
        typed = self.text().strip().removeprefix(self._prefix.strip())
        # The box named Days takes "6 days".
        unit = re.escape(self.accessibleName().removesuffix("s"))
        typed = re.sub(rf"(?i)(?<=\d) *{unit}s?$", "", typed)
        if self.specialValueText() and typed in ("", self.specialValueText()):
            return Reading(self._low)
        is_total = self._signed or (self._value < 0 and typed.startswith("−"))
        return read_number(typed, random, held=None if is_total else self._value)

    def _follow_typing(self, text: str) -> None:
        self._half_typed = True
        withdraw_refusal(self)
        plain = text.isdecimal() and len(text) < 10
        if self.keyboardTracking() and plain and self._low <= int(text) <= self._high:
            changed, self._value = int(text) != self._value, int(text)
            if changed:
                self.valueChanged.emit(self._value)

    def _select_unless_typed_in(self) -> None:
        if self.hasFocus() and not (self._half_typed or self.lineEdit().hasSelectedText()):
            self.selectAll()


class NumberCell(QStyledItemDelegate):
    """Edits a table's cells in a `NumberField`."""

    def __init__(self, name: str, parent: QObject, *, high: int) -> None:
        super().__init__(parent)
        self._name, self._high = name, high

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = NumberField(self._name, high=self._high)
        field.setParent(parent)
        return field

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, NumberField)
        editor.show_value(index.data(Qt.ItemDataRole.EditRole))
        editor.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, NumberField)
        if editor.finish_typing():
            model.setData(index, editor.value())
