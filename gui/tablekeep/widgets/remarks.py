"""What a field says about what was typed in it: how it was read, or why it was refused."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget
from shiboken6 import isValid

from tablekeep.theme import Space, colour, scaled
from tablekeep.theme.tokens import RADIUS
from tablekeep.widgets.text import restyle, tooltip

_SHOWN_MS = 6_000
_WIDEST = 340


class FloatingNote(QLabel):
    """A note that floats under a field for a while. It moves nothing, and clicks pass through."""

    def __init__(self, field: QWidget, text: str, tone: str) -> None:
        super().__init__(field.window())
        self._tone = tone
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(True)
        self.setContentsMargins(Space.S, Space.XS, Space.S, Space.XS)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._place(field)
        # It outlasts a box that closes on Enter, but not the page that the box is on.
        (field.parentWidget() or field).installEventFilter(self)
        QTimer.singleShot(_SHOWN_MS, self, self.dismiss)
        self.show()

    def dismiss(self) -> None:
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self.dismiss()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour(self._tone))
            painter.setBrush(colour("card"))
            painter.drawRoundedRect(
                self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS
            )
        super().paintEvent(event)

    def _place(self, field: QWidget) -> None:
        self.ensurePolished()
        window = field.window()
        on_one_line = self.fontMetrics().horizontalAdvance(self.text()) + 2 * Space.S + Space.XS
        width = min(on_one_line, scaled(_WIDEST), window.width())
        height = self.heightForWidth(width)
        corner = field.mapTo(window, QPoint())
        top = corner.y() + field.height() + 2
        if top + height > window.height():
            top = max(0, corner.y() - height - 2)
        self.setGeometry(max(0, min(corner.x(), window.width() - width)), top, width, height)


_remarks: WeakKeyDictionary[QWidget, FloatingNote] = WeakKeyDictionary()
# The tooltip that each refused field had before the reason took its place.
_refused: WeakKeyDictionary[QWidget, str] = WeakKeyDictionary()


def remark(field: QWidget, text: str, tone: str = "accent") -> None:
    """Shows `text` under the field, in place of whatever was there. Empty text shows nothing."""
    if (earlier := _remarks.pop(field, None)) and isValid(earlier):
        earlier.dismiss()
    if text and field.isVisible():
        _remarks[field] = FloatingNote(field, text, tone)


def refuse(field: QWidget, reason: str) -> None:
    """Turns the field red and says why, until `withdraw_refusal`."""
    _refused.setdefault(field, field.toolTip())
    restyle(field, invalid=True)
    field.setToolTip(tooltip(reason))
    field.setAccessibleDescription(reason)
    remark(field, reason, "danger")


def insisted(field: QWidget, doubt: str) -> bool:
    """Returns whether to go ahead: if there is no doubt, or if it is the one just shown."""
    if doubt and field.accessibleDescription() != doubt:
        refuse(field, doubt)
        return False
    withdraw_refusal(field)
    return True


def withdraw_refusal(field: QWidget) -> None:
    if field in _refused:
        restyle(field, invalid=False)
        field.setToolTip(_refused.pop(field))
        field.setAccessibleDescription("")
        remark(field, "")


def is_refused(field: QWidget) -> bool:
    return field in _refused
