"""Damage, healing and spent points are typed into a box on a row of the order."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep.play.asking import FigureBox

_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


def starts_an_amount(event: QKeyEvent) -> bool:
    """Returns whether the key is a digit or a sign, with which damage or healing begins."""
    return event.text() in tuple("0123456789+-=")


class RowAmountBox(FigureBox):
    """This box lies over the row that is being typed into. It takes HP, or a column's points."""

    stepped = Signal(int)
    left = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("Damage or healing")
        # The pool or score that is being changed, if it is not HP.
        self.resource = ""
        self.hide()

    def event(self, event: QEvent) -> bool:
        """Takes letters as text once an amount is begun, for the d of 2d6."""
        if isinstance(event, QKeyEvent) and (self.text() or event.key() == Qt.Key.Key_D):
            return QLineEdit.event(self, event)
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(event.key()):
            self.stepped.emit(step)
        elif event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (
            Qt.FocusReason.ActiveWindowFocusReason,
            Qt.FocusReason.PopupFocusReason,
        ):
            self.hide()
