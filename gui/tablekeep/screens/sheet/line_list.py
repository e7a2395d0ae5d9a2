"""The lists on a sheet, such as attacks and gear. Each is as tall as what it holds."""

from __future__ import annotations

from functools import lru_cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QListView,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import MOVING_KEYS, explain_at
from tablekeep.theme import CARD_RADIUS, RADIUS, Space, TypeSize, colour, font, scaled, wash
from tablekeep.widgets import painting
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.models import Index
from tablekeep_rules.views.lines import HOMEBREW, SheetLine

_HEAD, _SECOND_ROW, _PIP, _MOST_PIPS = 32, 20, 13, 6
# A card is this much larger than its line on each side, and this far from the next.
_PADDING, _BETWEEN_CARDS = 4, 6
_LARGE, _LONGEST_LARGE = 21, 10
_PERIODS = {"combat": "each fight", "day": "each day", "supply": "carried"}
_PRESS_KEYS = (*ENTER, Qt.Key.Key_Space)
_USE_KEYS: dict[int, int] = {Qt.Key.Key_Minus: -1, Qt.Key.Key_Plus: 1}


def _describe(line: SheetLine) -> w.Row:
    uses = line.uses and f"{line.uses.left} of {line.uses.allowed} {_PERIODS[line.uses.per]}."
    told = (line.rule_name, line.figure, *line.marks, line.worked, line.text)
    tip = "\n".join(filter(None, (line.explanation, uses)))
    return w.Row(line.name, ", ".join(filter(None, told)), tip=tip)


# Here and below, `pixel_size` is only a key, so that a new text size is measured afresh.
@lru_cache(maxsize=2048)
def _text_height(text: str, width: int, pixel_size: int) -> int:
    room = QRect(0, 0, width, 0)
    metrics = QFontMetrics(font(TypeSize.SMALL))
    return metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() if text else 0


def _prose_height(text: str, width: int) -> int:
    return _text_height(text, width - 2 * Space.S, scaled(TypeSize.SMALL))


@lru_cache(maxsize=2048)
def _bold_width(text: str, pixel_size: int) -> int:
    return painting.text_width(text, bold=True)


def _large_width(line: SheetLine) -> int:
    """Returns the room at a card's right for an attack's figure, if that is short enough."""
    if not (line.doing and line.doing.kind == "attack" and len(line.figure) <= _LONGEST_LARGE):
        return 0
    return _bold_width(line.figure, scaled(TypeSize.BODY)) * _LARGE // TypeSize.BODY + Space.S


def _head_height(line: SheetLine, width: int) -> int:
    """Returns the height of a line's name and figure, which may need two rows."""
    needed = _bold_width(line.name + line.figure, scaled(TypeSize.BODY)) + Space.XL + 2
    return scaled(_HEAD + _SECOND_ROW * bool(line.figure and needed > width))


def _height(line: SheetLine, width: int) -> int:
    prose = sum(_prose_height(text, width) for text in (line.rule_name, line.worked, line.text))
    return _head_height(line, width) + (prose + Space.XS if prose else 0)


def _pips_area(line: SheetLine, area: QRect) -> QRect:
    """Returns where a line's pips go, which is empty if it has no uses or too many."""
    if not line.uses or line.uses.allowed > _MOST_PIPS:
        return QRect()
    side = scaled(_PIP)
    width = round(side * 1.3 * line.uses.allowed)
    top = area.top() + (scaled(_HEAD) - side) // 2
    return QRect(area.right() - Space.S - width, top, width, side)


class _LineDelegate(QStyledItemDelegate):
    def __init__(self, view: LineList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        width = self._view.width()
        return QSize(width, self._view.height_of(self._view.lines.item(index.row()), width))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, area = self._view, option.rect
        line = view.lines.item(index.row())
        usable = view.live and line.doing is not None
        focused = view.live and QStyle.StateFlag.State_HasFocus in option.state
        painter.save()
        attended = focused or (usable and QStyle.StateFlag.State_MouseOver in option.state)
        if view.as_cards:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour(view.tone if attended else "line"), 1 + focused))
            painter.setBrush(wash(view.tone, 0.07) if attended else colour("card"))
            card = QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5 - _BETWEEN_CARDS)
            painter.drawRoundedRect(card, CARD_RADIUS, CARD_RADIUS)
            area = view.inside(area, line)
            if _large_width(line):
                tone = view.tone if line.in_force else "muted"
                beside = card.adjusted(0, 0, -Space.M, 0)
                painting.paint_text(
                    painter, beside, line.figure, tone, size=_LARGE, bold=True, align=painting.RIGHT
                )
                line = line._replace(figure="")
        elif attended:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour(view.tone), 1) if focused else Qt.PenStyle.NoPen)
            painter.setBrush(wash(view.tone, 0.07))
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), RADIUS, RADIUS)
        elif index.row():
            painter.fillRect(
                area.x() + Space.S, area.y(), area.width() - Space.L, 1, colour("line")
            )
        self._paint_head(painter, area, line, usable)
        top = area.top() + _head_height(line, area.width()) - Space.XS
        painter.setFont(font(TypeSize.SMALL))
        for text, tone in (
            (line.rule_name, "muted"),
            (line.worked, view.tone),
            (line.text, "muted"),
        ):
            height = _prose_height(text, area.width())
            painter.setPen(colour(tone if line.in_force else "muted"))
            room = QRect(area.left() + Space.S, top, area.width() - Space.L, height)
            painter.drawText(room, Qt.TextFlag.TextWordWrap, text)
            top += height
        painter.restore()

    def _paint_head(self, painter: QPainter, area: QRect, line: SheetLine, usable: bool) -> None:
        tone = self._view.tone if line.in_force else "muted"
        room = QRect(area.left() + Space.S, area.top(), area.width() - Space.L, scaled(_HEAD))
        figure = line.figure
        if line.uses and (pips := _pips_area(line, area)):
            painting.paint_pips(painter, pips, line.uses.left, line.uses.allowed, tone)
            room.setRight(pips.left() - Space.S)
        elif line.uses:
            figure = f"{figure}  {line.uses.left} / {line.uses.allowed}".strip()
        if drop := _head_height(line, area.width()) - room.height():
            below = room.translated(0, drop)
            painting.paint_text(painter, below, figure, tone, bold=True, align=painting.RIGHT)
        elif figure:
            spare = room.width() - painting.text_width(line.name, bold=True) - Space.S
            width = min(painting.text_width(figure, bold=True), max(room.width() * 2 // 3, spare))
            box = room.adjusted(room.width() - width, 0, 0, 0)
            painting.paint_text(painter, box, figure, tone, bold=True, align=painting.RIGHT)
            room.setRight(box.left() - Space.S)
        name_tone = "text" if line.in_force else "muted"
        painting.paint_text(painter, room, line.name, name_tone, bold=True)
        left = room.left() + painting.text_width(line.name, bold=True) + Space.S
        # Where room is short, the mark of homebrew is the one to keep.
        for mark in sorted(line.marks, key=lambda mark: mark != HOMEBREW):
            chip = QRect(QPoint(left, 0), painting.chip_size(mark) - QSize(0, 3))
            chip.moveTop(room.top() + (room.height() - chip.height()) // 2)
            if chip.right() <= room.right():
                mark_tone = "warn" if mark == HOMEBREW else tone if usable else "muted"
                painting.paint_chip(painter, chip, mark, mark_tone)
                left = chip.right() + Space.XS


class LineList(QListView):
    """Shows lines. If `live`, they can be chosen, and their uses counted by pips or + and −."""

    chosen = Signal(object)
    # A line, and how many of its uses should be left.
    uses_requested = Signal(object, int)
    menu_requested = Signal(object)

    def __init__(self, name: str, *, live: bool = False, as_cards: bool = False) -> None:
        super().__init__()
        w.own_viewport(self)
        self.live, self.as_cards, self.tone = live, as_cards, "accent"
        self.lines = w.ObjectListModel[SheetLine](_describe, key=lambda line: line.key, parent=self)
        # By width and text size. Qt asks again and again, at every level of nesting.
        self._heights: dict[tuple[int, int], int] = {}
        self.setObjectName("cards")
        self.setAccessibleName(name)
        self.setModel(self.lines)
        self.setItemDelegate(_LineDelegate(self))
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(live)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover, live)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_lines(self, lines: list[SheetLine], tone: str) -> None:
        if (lines, tone) != (self.lines.items, self.tone):
            self.tone, height = tone, self.heightForWidth(self.width())
            self.lines.set_items(lines)
            self._heights = {}
            self.doItemsLayout()
            if height != self.heightForWidth(self.width()):
                self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        if (key := (width, scaled(_HEAD))) not in self._heights:
            self._heights[key] = sum(self.height_of(line, width) for line in self.lines.items)
        return self._heights[key]

    def height_of(self, line: SheetLine, width: int) -> int:
        if not self.as_cards:
            return _height(line, width)
        if large := _large_width(line):
            line = line._replace(figure="")
        return _height(line, width - large - 2 * _PADDING) + 2 * _PADDING + _BETWEEN_CARDS

    def inside(self, row: QRect, line: SheetLine) -> QRect:
        """Returns the part of a row that its line is drawn in."""
        right = _PADDING + _large_width(line)
        return row.adjusted(_PADDING, _PADDING, -right, -_PADDING) if self.as_cards else row

    def sizeHint(self) -> QSize:
        return QSize(scaled(280), self.heightForWidth(max(self.width(), scaled(280))))

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(160), 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.doItemsLayout()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        line = self._line(self.indexAt(event.position().toPoint()))
        hand = line and (line.doing or line.uses)
        self.setCursor(Qt.CursorShape.PointingHandCursor if hand else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if event.button() != Qt.MouseButton.LeftButton or not (
            line := self._line(self.indexAt(at))
        ):
            return
        pips = _pips_area(line, self.inside(self.visualRect(self.indexAt(at)), line))
        if line.uses and pips and pips.adjusted(-4, -8, 8, 8).contains(at):
            areas = painting.pip_areas(pips, line.uses.allowed)
            count = max(1, sum(pip.left() <= at.x() for pip in areas))
            self.uses_requested.emit(line, count - 1 if count == line.uses.left else count)
        else:
            self.chosen.emit(line)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        if line := self._line(self.currentIndex() if by_key else self.indexAt(event.pos())):
            self.menu_requested.emit(line)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        line = self._line(self.currentIndex())
        if line and event.key() in _PRESS_KEYS:
            self.chosen.emit(line)
        elif line and event.key() == Qt.Key.Key_F2:
            self.menu_requested.emit(line)
        elif line and line.uses and event.key() in _USE_KEYS:
            self.uses_requested.emit(line, line.uses.left + _USE_KEYS[event.key()])
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        super().keyReleaseEvent(event)
        if event.key() in MOVING_KEYS and (index := self.currentIndex()).isValid():
            explain_at(self, self.visualRect(index), index.data(Qt.ItemDataRole.ToolTipRole))

    def _line(self, index: Index) -> SheetLine | None:
        return self.lines.item(index.row()) if self.live and index.isValid() else None
