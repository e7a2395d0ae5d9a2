"""The painted parts of a result's card: its dice and headline, its bars and its table."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, TypeSize, colour, display_font, scaled
from tablekeep.widgets.painting import (
    CENTRE,
    RIGHT,
    chip_size,
    paint_bar,
    paint_card,
    paint_chip,
    paint_die,
    paint_text,
    text_width,
)
from tablekeep_rules.views.draft_summary import LitCell
from tablekeep_rules.views.result import Result, Touched

LINE = 26
_HEADLINE_SIZES = (34, 28, 23, 19)


class Headline(QWidget):
    """This draws the dice and, beside them, the headline over one sentence."""

    def __init__(self) -> None:
        super().__init__()
        self._result: Result | None = None
        self._typeface = self._sentence = ""

    def show_value(self, result: Result, sentence: str, typeface: str) -> None:
        self._result, self._sentence, self._typeface = result, sentence, typeface
        dice = ", ".join(f"{each.label} {each.shown}" for each in result.dice)
        self.setAccessibleName(result.headline or result.title)
        self.setAccessibleDescription(". ".join(filter(None, (sentence, dice))))
        self.setToolTip(w.tooltip(f"{sentence}\n{dice}", result.headline))
        self.setFixedHeight(scaled(66))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (result := self._result):
            return
        step, side = scaled(58), scaled(50)
        # The dice give way to the headline, since each is also in its box or in the working.
        wanted = QFontMetrics(display_font(23, self._typeface)).horizontalAdvance(result.headline)
        dice = result.dice[: max(self.width() - max(wanted + Space.M, scaled(200)), 0) // step]
        left = len(dice) * step + Space.S * bool(dice)
        words = QRect(left, 0, self.width() - left, scaled(44))
        with QPainter(self) as painter:
            for place, die in enumerate(dice):
                shape = QRectF(place * step + (step - side) / 2, 0, side, side)
                tone = "danger" if die.is_worst else "good" if die.is_best else "accent"
                paint_die(painter, shape, die.sides, str(die.shown), tone)
                under = QRect(place * step, side, step, self.height() - side)
                paint_text(painter, under, die.label, "muted", size=12, align=CENTRE)
            self._paint_headline(painter, words, result)
            paint_text(painter, QRect(left, scaled(42), words.width(), scaled(22)), self._sentence)

    def _paint_headline(self, painter: QPainter, area: QRect, result: Result) -> None:
        """Paints the headline as large as will fit, or in its place what is being done."""
        text = result.headline or result.title
        for size in _HEADLINE_SIZES if result.headline else _HEADLINE_SIZES[-1:]:
            font = display_font(size, self._typeface)
            if QFontMetrics(font).horizontalAdvance(text) < area.width():
                break
        painter.setFont(font)
        painter.setPen(colour(result.tone if result.headline else "muted"))
        shown = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)


class TouchedBar(QWidget):
    """This draws one creature's HP before and after, and what else it gained or lost."""

    touched: Touched

    def show_value(self, touched: Touched) -> None:
        self.touched = touched
        self._chips = [(each, "warn") for each in touched.gained]
        self._chips += [(each, "muted") for each in touched.changes]
        self._chips += [(f"{each} ends", "muted") for each in touched.ended]
        moved = touched.before != touched.after
        self._has_bar = moved or bool(touched.verdicts) or not self._chips
        hp = f"{touched.before} → " * moved + f"{touched.after} {touched.unit}"
        told = [*touched.verdicts, hp, *(text for text, _ in self._chips)]
        self.setAccessibleName(f"{touched.name} {', '.join(told)}")
        self.setToolTip(w.tooltip("\n".join(told), touched.name))
        self.setFixedHeight(scaled(LINE) * (self._has_bar + bool(self._chips)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, left = scaled(LINE), min(scaled(150), self.width() * 3 // 10)
        with QPainter(self) as painter:
            paint_text(painter, QRect(0, 0, left - Space.XS, line), self.touched.name, bold=True)
            if self._has_bar:
                self._paint_hp(painter, QRect(left, 0, self.width() - left, line))
            sizes = [chip_size(text) for text, _ in self._chips]
            room = self.width() - left - Space.XS * len(sizes)
            squeeze = min(1, room / max(sum(size.width() for size in sizes), 1))
            for (text, tone), size in zip(self._chips, sizes, strict=True):
                top = self.height() - (line + size.height()) // 2
                area = QRect(left, top, int(size.width() * squeeze), size.height())
                paint_chip(painter, area, text, tone)
                left = area.right() + Space.XS

    def _paint_hp(self, painter: QPainter, area: QRect) -> None:
        _, _, before, after, most, verdicts, *_ = self.touched
        now = (f"{before} → {after}" if before != after else f"{after}/{most}").replace("-", "−")
        paint_text(painter, area, now, bold=before != after, align=RIGHT)
        area.setRight(area.right() - max(text_width(now, bold=True), scaled(54)) - Space.S)
        tone = "good" if after > before else "danger"
        if before != after:
            change = f"{after - before:+}".replace("-", "−")
            paint_text(painter, area, change, tone, size=20, bold=True, align=RIGHT)
        area.setRight(area.right() - scaled(44))
        if verdicts:
            words = area.adjusted(0, 0, -area.width() // 5, 0)
            paint_text(painter, words, "; ".join(verdicts), size=TypeSize.SMALL)
            area.setLeft(words.right() + Space.XS)
        bar = QRect(area.left(), area.center().y() - 3, area.width(), 8)
        paint_bar(painter, bar, max(before, after), most, "accent" if after > before else "danger")
        paint_bar(painter, bar, min(before, after), most, "good", track=False)


class TableExcerpt(QWidget):
    """This draws part of a roll table, with the cell that was rolled picked out."""

    def __init__(self) -> None:
        super().__init__()
        self.cell: LitCell | None = None
        self.hide()

    def show_value(self, cell: LitCell | None) -> None:
        self.cell = cell
        self.setVisible(cell is not None)
        if cell:
            self.setAccessibleName(cell.name)
            self.setAccessibleDescription(cell.text)
            self.setToolTip(w.tooltip(cell.text, cell.name))
            self.setFixedHeight(scaled(24) * len(cell.rows))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (cell := self.cell):
            return
        width, height = self.width() // len(cell.rows[0]), scaled(24)
        with QPainter(self) as painter:
            for row, texts in enumerate(cell.rows):
                for column, text in enumerate(texts):
                    area = QRect(column * width, row * height, width, height)
                    if lit := (row, column) == (cell.row, cell.column):
                        paint_card(painter, area, selected=True)
                    leads = (row, column) in ((0, cell.column), (cell.row, 0))
                    tone = "accent" if lit or leads else "muted"
                    size, bold = TypeSize.SMALL, lit or leads
                    paint_text(painter, area, text, tone, size=size, bold=bold, align=CENTRE)
