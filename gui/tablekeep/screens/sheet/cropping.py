"""Cuts a square portrait out of a picture."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QSlider, QWidget

from tablekeep import widgets as w
from tablekeep.theme import colour

_ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class CropArea(QWidget):
    """Shows a picture under a square that is moved by the mouse or the arrow keys."""

    def __init__(self, picture: QImage) -> None:
        super().__init__()
        self._picture, self._grip = picture, QPointF()
        # In the picture's pixels. A face is nearer the top of a tall picture than the middle.
        self.square = QRectF(picture.width() / 2, picture.height() / 3, 0, 0)
        self.zoom(100)
        self.setAccessibleName("The part to keep")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeAllCursor)
        self.setMinimumSize(QSize(300, 280))

    def zoom(self, percent: int) -> None:
        side = max(min(self._picture.width(), self._picture.height()) * 100 / percent, 1)
        centre = self.square.center()
        self.square.setSize(QSizeF(side, side))
        self._centre_on(centre)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._in_picture(event)
        self._grip = at - self.square.center() if self.square.contains(at) else QPointF()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._centre_on(self._in_picture(event) - self._grip)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self._centre_on(
                self.square.center() + _ARROWS[event.key()] * (self.square.width() / 10)
            )
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        fit = self._fit()
        whole, kept = fit.mapRect(QRectF(self._picture.rect())), fit.mapRect(self.square)
        frame, shade = QPainterPath(), QPainterPath()
        frame.addRoundedRect(kept, kept.width() * 0.28, kept.width() * 0.28)
        shade.addRect(whole)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.drawImage(whole, self._picture)
            painter.fillPath(shade.subtracted(frame), QColor(0, 0, 0, 150))
            painter.strokePath(frame, QPen(colour("accent"), 3 if self.hasFocus() else 1.5))

    def _fit(self) -> QTransform:
        """Returns what takes the picture's pixels to the middle of the widget."""
        wide, high = self._picture.width(), self._picture.height()
        scale = min((self.width() - 4) / wide, (self.height() - 4) / high)
        left, top = (self.width() - wide * scale) / 2, (self.height() - high * scale) / 2
        return QTransform(scale, 0, 0, scale, left, top)

    def _in_picture(self, event: QMouseEvent) -> QPointF:
        inverse: QTransform = self._fit().inverted()[0]
        return inverse.map(event.position())

    def _centre_on(self, point: QPointF) -> None:
        half = self.square.width() / 2
        x = min(max(point.x(), half), self._picture.width() - half)
        y = min(max(point.y(), half), self._picture.height() - half)
        self.square.moveCenter(QPointF(x, y))
        self.update()


class CropDialog(w.Dialog):
    """Asks which square of a picture is the portrait."""

    def __init__(self, parent: QWidget, picture: QImage) -> None:
        super().__init__(parent, "Crop the portrait", action="Use it")
        self._picture, self._area = picture, CropArea(picture)
        zoom = QSlider(Qt.Orientation.Horizontal)
        zoom.setRange(100, 600)
        zoom.setSingleStep(10)
        zoom.setPageStep(100)
        zoom.setAccessibleName("Zoom")
        zoom.valueChanged.connect(self._area.zoom)
        advice = w.muted("Drag the square, or move it with the arrow keys.")
        w.add(self.body, advice, (self._area, 1), w.row(w.caption("Zoom"), (zoom, 1)))
        self._area.setFocus()

    def cropped(self) -> QImage:
        square, side = self._area.square, int(self._area.square.width())
        return self._picture.copy(int(square.left()), int(square.top()), side, side)
