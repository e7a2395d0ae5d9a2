"""Meters that show how much is left: a bar for HP, and pips for pools and uses."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from tablekeep.theme import RADIUS, Space, colour, scaled
from tablekeep.widgets.painting import (
    RIGHT,
    paint_bar,
    paint_pips,
    paint_text,
    pip_areas,
    text_width,
)

_FOCUS_ROOM = 3
_KEY_STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Minus: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Plus: 1,
}


class _Meter(QWidget):
    def __init__(self, name: str, current: int, maximum: int, tone: str) -> None:
        super().__init__()
        self.tone = tone
        self.setAccessibleName(name)
        self.show_value(current, maximum)

    def show_value(self, current: int, maximum: int) -> None:
        self.current, self.maximum = current, maximum
        self.setAccessibleDescription(f"{current} of {maximum}")
        self.updateGeometry()
        self.update()


class PoolBar(_Meter):
    """A bar with its figures. With no tone, its colour follows how full it is."""

    def __init__(
        self, name: str, current: int = 0, maximum: int = 0, *, tone: str = "", figures: bool = True
    ) -> None:
        super().__init__(name, current, maximum, tone)
        self._figures = figures
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(scaled(160), scaled(20))

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(100), scaled(20))

    def paintEvent(self, event: QPaintEvent) -> None:
        figures = f"{self.current} / {self.maximum}".replace("-", "−")
        # Bars in a column end together, whether their figures have one digit or two.
        widest = max(text_width(each, bold=True) for each in (figures, "00 / 00"))
        taken = widest + Space.S if self._figures else 0
        thickness = scaled(8)
        bar = QRect(0, (self.height() - thickness) // 2, self.width() - taken, thickness)
        with QPainter(self) as painter:
            paint_bar(painter, bar, self.current, self.maximum, self.tone)
            if self._figures:
                paint_text(painter, self.rect(), figures, bold=True, align=RIGHT)


class Pips(_Meter):
    """A row of dots. A click fills up to one, or empties the last; Left and Right step by one.

    It only asks: the owner answers `requested` with `show_value`.
    """

    requested = Signal(int)

    def __init__(
        self, name: str, current: int = 0, maximum: int = 0, *, tone: str = "accent"
    ) -> None:
        super().__init__(name, current, maximum, tone)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        side = scaled(16)
        return QSize(round(side * 1.3 * self.maximum) + 2 * _FOCUS_ROOM, side + 2 * _FOCUS_ROOM)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(scaled(100), self.maximumHeight()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self.maximum < 1:
            event.ignore()
            return
        pips = pip_areas(self._inside(), self.maximum)
        count = max(1, sum(pip.left() <= event.position().x() for pip in pips))
        self.requested.emit(count - 1 if count == self.current else count)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _KEY_STEPS.get(event.key())
        if step is None:
            super().keyPressEvent(event)
        elif 0 <= self.current + step <= max(self.maximum, self.current):
            self.requested.emit(self.current + step)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_pips(painter, self._inside(), self.current, self.maximum, self.tone)
            if self.hasFocus():
                painter.setPen(QPen(colour("accent"), 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), RADIUS, RADIUS)

    def _inside(self) -> QRect:
        return self.rect().adjusted(_FOCUS_ROOM, _FOCUS_ROOM, -_FOCUS_ROOM, -_FOCUS_ROOM)
