"""A bar chart, for odds and for the simulator's results."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from tablekeep.theme import Space, TypeSize, colour, scaled, wash
from tablekeep.widgets.painting import CENTRE, paint_text, text_width
from tablekeep.widgets.text import tooltip

_WIDEST_SLOT = 72


class Bar(NamedTuple):
    """One bar of a chart. One that is not `lit` is grey."""

    label: str
    value: float
    # Written over the bar where there is room, and in its tooltip.
    figure: str = ""
    lit: bool = True


class BarChart(QWidget):
    """Draws labelled bars, thinning out the labels when they do not all fit."""

    bar_clicked = Signal(int)

    def __init__(self, name: str, bars: Sequence[Bar] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.show_value(bars)

    def show_value(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        tallest = max(bars, key=lambda bar: bar.value, default=None)
        self.setAccessibleDescription(f"Highest at {tallest.label}" if tallest else "")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(scaled(320), scaled(160))

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(120), scaled(100))

    def slot(self, index: int) -> QRectF:
        """Returns the room for one bar, between the figures above and the labels below."""
        width = min(self.width() / len(self.bars), scaled(_WIDEST_SLOT))
        left = (self.width() - width * len(self.bars)) / 2
        line = scaled(20)
        return QRectF(left + index * width, line, width, self.height() - 2 * line)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position().x())
        tip = "" if index is None else tooltip(self.bars[index].figure, self.bars[index].label)
        QToolTip.showText(event.globalPosition().toPoint(), tip, self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._index_at(event.position().x())) is not None:
            self.bar_clicked.emit(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.bars:
            with QPainter(self) as painter:
                painter.fillRect(0, int(self.slot(0).bottom()), self.width(), 1, colour("outline"))
                self._paint_bars(painter)
                self._paint_labels(painter)

    def _index_at(self, x: float) -> int | None:
        if not self.bars:
            return None
        first = self.slot(0)
        index = int((x - first.left()) // first.width())
        return index if 0 <= index < len(self.bars) else None

    def _paint_bars(self, painter: QPainter) -> None:
        width = self.slot(0).width()
        highest = max(bar.value for bar in self.bars) or 1
        longest = max((bar.figure for bar in self.bars), key=len)
        figures_fit = text_width(longest, TypeSize.SMALL) < width
        gap = width * 0.1 if width >= 5 else 0
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, bool(gap))
        # Bars thinner than a pixel would only paint over each other.
        stride = ceil(1 / width)
        for index in range(0, len(self.bars), stride):
            bar = max(self.bars[index : index + stride], key=lambda bar: bar.value)
            slot = self.slot(index)
            slot.setWidth(width * stride)
            slot.setTop(slot.bottom() - slot.height() * bar.value / highest)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("accent") if bar.lit else wash("muted", 0.35))
            painter.drawRoundedRect(slot.adjusted(gap, 0, -gap, 0), min(gap, 3), min(gap, 3))
            if figures_fit:
                above = QRectF(slot.left(), slot.top() - scaled(20), width, scaled(20))
                paint_text(painter, above, bar.figure, size=TypeSize.SMALL, align=CENTRE)

    def _paint_labels(self, painter: QPainter) -> None:
        longest = max((bar.label for bar in self.bars), key=len)
        width = text_width(longest, TypeSize.SMALL) + Space.S
        for index in range(0, len(self.bars), ceil(width / self.slot(0).width())):
            slot = self.slot(index)
            area = QRectF(slot.center().x() - width / 2, slot.bottom(), width, scaled(20))
            if area.left() >= -Space.XS and area.right() <= self.width() + Space.XS:
                label = self.bars[index].label
                paint_text(painter, area, label, "muted", size=TypeSize.SMALL, align=CENTRE)
