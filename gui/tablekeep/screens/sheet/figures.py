"""The buttons that show a sheet's numbers, each of which can be rolled or adjusted."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import MOVING_KEYS, RequestHandler, explain_at
from tablekeep.theme import RADIUS, Space, TypeSize, colour, font, paint_icon, scaled, wash
from tablekeep.theme.dice import die_outline
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.painting import CENTRE, RIGHT, paint_chip, paint_text, text_width
from tablekeep_rules.views.adjusting import AdjustedNumber
from tablekeep_rules.views.figures import Figure

_MARK_TONES = {"Overridden": "warn", "Modified": "good", "Burned": "danger"}
_SECOND_LINE = 14


class FigureButton(QAbstractButton):
    """Shows a number. A click rolls it; the pencil, a right click or F2 adjusts it."""

    least = (52, 58)
    framed = True
    # The width below which it shows its short name, whatever the length of its full one.
    named_from = 0

    def __init__(self, ask: RequestHandler | None) -> None:
        super().__init__()
        self._ask = ask
        self.figure, self.tone = Figure(), "accent"
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        if ask:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.clicked.connect(self._use)

    def show_value(self, figure: Figure, tone: str) -> None:
        if (figure, tone) == (self.figure, self.tone):
            return
        self.figure, self.tone = figure, tone
        hints = ["Click to roll."] * bool(figure.roll)
        hints += [f"{'Right-click' if hints else 'Click'} to adjust."] * bool(figure.value)
        told = f"{figure.explanation}\n\n{' '.join(hints)}" if self._ask else figure.explanation
        heading = f"{figure.name} {figure.text}" + (f" ({figure.mark})" if figure.mark else "")
        heading += f", {figure.rolls}" * bool(figure.rolls)
        self.setAccessibleName(figure.name)
        self.setAccessibleDescription(f"{heading}\n{figure.explanation}")
        self.setToolTip(w.tooltip(told.strip(), heading))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(scaled(self.least[0]), scaled(self.least[1]))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_ground(painter, area)
            self._paint_face(painter, area.adjusted(0, 0, 0, -scaled(14) * bool(self.figure.rolls)))
            self._paint_roll(painter, area)
            mark = self.figure.mark
            if self.figure.value and (mark or (self._ask and self._attended)):
                tone = _MARK_TONES.get(mark, "muted")
                icon = "down" if mark == "Burned" else "edit"
                paint_icon(painter, self._pencil().adjusted(5, 5, -5, -5), icon, tone)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.figure.value and self.isDown() and self._pencil().contains(event.position()):
            self.setDown(False)
            self._adjust()
        else:
            super().mouseReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._adjust()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F2:
            self._adjust()
        elif event.key() in ENTER:
            self.click()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        super().keyReleaseEvent(event)
        if event.key() in MOVING_KEYS:
            explain_at(self, self.rect(), self.toolTip())

    @property
    def _attended(self) -> bool:
        return self.underMouse() or self.hasFocus()

    @property
    def _ink(self) -> str:
        return _MARK_TONES.get(self.figure.mark, self.tone if self.figure.roll else "text")

    def _pencil(self) -> QRectF:
        side = scaled(22)
        return QRectF(self.width() - side, 0, side, side)

    def _use(self) -> None:
        if self._ask and self.figure.roll:
            self._ask(self.figure.roll)
        else:
            self._adjust()

    def _adjust(self) -> None:
        if self._ask and self.figure.value:
            self._ask(AdjustedNumber(self.figure.value))

    def _paint_ground(self, painter: QPainter, area: QRectF) -> None:
        overridden = self.figure.mark == "Overridden"
        if self.framed or overridden or self._attended:
            edge = self.tone if self._attended else "warn" if overridden else "line"
            style = Qt.PenStyle.DashLine if overridden else Qt.PenStyle.SolidLine
            painter.setPen(QPen(colour(edge), 2 if self.hasFocus() else 1, style))
            painter.setBrush(wash(self.tone, 0.07) if self._attended else colour("card"))
            painter.drawRoundedRect(area, RADIUS + 2, RADIUS + 2)

    def _paint_face(self, painter: QPainter, area: QRectF) -> None:
        middle = area.center().y()
        above = QRectF(area.left() + 3, middle - scaled(25), area.width() - 6, scaled(32))
        _paint_large(painter, above, self.figure.text, self._ink, TypeSize.LARGE - 3)
        self._paint_label(painter, area, middle + scaled(6))

    def _paint_label(self, painter: QPainter, area: QRectF, top: float) -> None:
        figure, room = self.figure, QRectF(area.left() + 2, top, area.width() - 4, scaled(18))
        fits = max(text_width(figure.name, TypeSize.SMALL), scaled(self.named_from)) <= room.width()
        label = figure.name if fits else figure.brief
        paint_text(painter, room, label, "muted", size=TypeSize.SMALL, align=CENTRE)

    def _paint_roll(self, painter: QPainter, area: QRectF) -> None:
        """Says along the lower edge what the roll comes to, where the number does not."""
        room = area.adjusted(0, area.height() - scaled(17), 0, -scaled(2))
        paint_text(painter, room, self.figure.rolls, "warn", size=TypeSize.SMALL, align=CENTRE)


class ScoreButton(FigureButton):
    """Shows a score, over its modifier if it has one."""

    least = (48, 96)
    named_from = 70

    def _paint_face(self, painter: QPainter, area: QRectF) -> None:
        top = area.center().y() - scaled(41 if self.figure.aside else 29)
        self._paint_label(painter, area, top + 2)
        number = QRectF(area.left(), top + scaled(19), area.width(), scaled(36))
        if not self.figure.aside:
            _paint_large(painter, number, self.figure.text, self._ink, TypeSize.LARGE + 5)
            return
        _paint_large(painter, number, self.figure.text, _MARK_TONES.get(self.figure.mark, "text"))
        pill = QRectF(area.center().x() - scaled(19), number.bottom() + 3, scaled(38), scaled(22))
        paint_chip(painter, pill, self.figure.aside.replace("-", "−"), self.tone)


class DieButton(FigureButton):
    """Shows a number inside the shape of its die, over its name."""

    least = (84, 112)
    framed = False

    def _paint_face(self, painter: QPainter, area: QRectF) -> None:
        side = min(area.height() - scaled(26), area.width())
        die = QRectF(area.center().x() - side / 2, area.top() + 3, side, side)
        _paint_die(painter, die, self.figure, self._ink)
        below = QRectF(area.left(), die.bottom(), area.width(), scaled(21))
        paint_text(painter, below, self.figure.name, bold=True, align=CENTRE)


class BigDieButton(FigureButton):
    """Shows the game's main die in solid colour."""

    least = (164, 96)

    def _paint_face(self, painter: QPainter, area: QRectF) -> None:
        side, name = area.height() - Space.S, self.figure.name
        left = area.center().x() - (side + Space.S + text_width(name, bold=True)) / 2
        die = QRectF(left, area.top() + Space.XS, side, side)
        _paint_die(painter, die, self.figure, self._ink, solid=True)
        beside = area.adjusted(die.right() + Space.S, 0, 0, 0)
        paint_text(painter, beside, name, self.tone, bold=True)


class RowButton(FigureButton):
    """Shows a name and its roll side by side. A long name takes two lines."""

    least = (90, 25)
    # The width that it takes on one line.
    _needs = 0
    framed = False
    always_acts = False

    def show_value(self, figure: Figure, tone: str) -> None:
        is_new = (figure.name, figure.text) != (self.figure.name, self.figure.text)
        super().show_value(figure, tone)
        if is_new:
            self._needs = text_width(figure.name) + text_width(figure.text, bold=True) + Space.XL
            self.updateGeometry()

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return scaled(self.least[1] + _SECOND_LINE * (self._needs > width))

    def _paint_face(self, painter: QPainter, area: QRectF) -> None:
        room, figure = area.adjusted(Space.S, 0, -Space.S, 0), self.figure
        acts = bool(figure.roll) or self.always_acts
        paint_text(
            painter, room, figure.text, self.tone if acts else "muted", bold=acts, align=RIGHT
        )
        room.setRight(room.right() - text_width(figure.text, bold=True) - Space.XS)
        if self._needs <= self.width():
            paint_text(painter, room, figure.name)
        else:
            painter.setFont(font(TypeSize.SMALL))
            painter.setPen(colour("text"))
            wrapped = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(room, wrapped, figure.name)


class MaximumButton(FigureButton):
    """Shows a pool's maximum, as the "/ 19" of "12 / 19"."""

    least = (40, 30)
    framed = False

    def __init__(self, ask: RequestHandler | None) -> None:
        super().__init__(ask)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_value(self, figure: Figure, tone: str) -> None:
        before = self.sizeHint()
        super().show_value(figure, tone)
        if self.sizeHint() != before:
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        width = text_width(f"/ {self.figure.text}", bold=True) + scaled(22)
        return QSize(width, scaled(self.least[1]))

    def _paint_face(self, painter: QPainter, area: QRectF) -> None:
        tone = _MARK_TONES.get(self.figure.mark, "muted")
        paint_text(painter, area.adjusted(3, 0, 0, 0), f"/ {self.figure.text}", tone, bold=True)


class StatButton(FigureButton):
    """Shows a stat in a cut stone with its own roll, at the head of its checks."""

    least = (96, 58)
    framed = False

    def _paint_face(self, painter: QPainter, area: QRectF) -> None:
        side = area.height() - Space.S
        stone = QRectF(area.left() + Space.XS, area.top() + Space.XS, side, side)
        _paint_facets(painter, die_outline(20, stone), self._ink, solid=True)
        _paint_large(painter, stone.adjusted(6, 0, -6, 0), self.figure.text, "on_accent")
        words = QRectF(
            stone.right() + 6, stone.top() + 4, area.right() - stone.right() - 6, side / 2
        )
        paint_text(painter, words, self.figure.name, bold=True)
        words.translate(0, side / 2 - 6)
        paint_text(painter, words, self.figure.aside, "muted", size=TypeSize.SMALL)


def _paint_large(
    painter: QPainter, area: QRectF, text: str, tone: str, size: int = TypeSize.LARGE
) -> None:
    """Paints bold text, which is made smaller before it is shortened."""
    text = text.replace("-", "−")
    width = text_width(text, size, bold=True)
    if width > area.width():
        size = max(TypeSize.SMALL, int(size * area.width() / width))
    paint_text(painter, area, text, tone, size=size, bold=True, align=CENTRE)


def _paint_die(
    painter: QPainter, area: QRectF, figure: Figure, tone: str, *, solid: bool = False
) -> None:
    outline = die_outline(figure.sides, area.adjusted(2, 2, -2, -2))
    # A triangle or a square leaves much of its circle empty.
    growth = {3: 1.2, 4: 1.15}.get(outline.size(), 1) if figure.sides != 8 else 1
    centre = area.center()
    outline = QPolygonF([centre + (corner - centre) * growth for corner in outline.toList()])
    drop = centre.y() - outline.boundingRect().center().y()
    _paint_facets(painter, outline.translated(0, drop), tone, solid=solid)
    area, inset = area.translated(0, drop), area.width() / 5
    ink = "on_accent" if solid else tone
    size = TypeSize.LARGE - 4 * (outline.size() == 3)
    _paint_large(painter, area.adjusted(inset, 0, -inset, 0), figure.text, ink, size)


def _paint_facets(painter: QPainter, outline: QPolygonF, tone: str, *, solid: bool) -> None:
    """Paints a bevel around a flat face, lit from the upper left."""
    corners = outline.toList()
    centre = sum(corners, QPointF()) / len(corners)
    inner = [centre + (corner - centre) * 0.76 for corner in corners]
    painter.setPen(Qt.PenStyle.NoPen)
    for nth, corner in enumerate(corners):
        toward = (corner + corners[nth - 1]) / 2 - centre
        shade = 0.5 + (toward.x() * 0.4 + toward.y()) / outline.boundingRect().width()
        painter.setBrush(wash(tone, 0.55 + 0.35 * shade if solid else 0.14 + 0.26 * shade))
        painter.drawPolygon(QPolygonF([corner, corners[nth - 1], inner[nth - 1], inner[nth]]))
    painter.setBrush(colour(tone) if solid else wash(tone, 0.06))
    painter.drawPolygon(QPolygonF(inner))
    pen = QPen(colour(tone), 1.8)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolygon(outline)
