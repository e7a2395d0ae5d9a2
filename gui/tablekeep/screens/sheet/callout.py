"""Draws a result with the number to call out as the largest thing on the sheet."""

from __future__ import annotations

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, colour, display_font, scaled
from tablekeep.widgets.painting import paint_die, paint_text, text_width
from tablekeep_rules.views.callout import MOST_TILES, ResultCallout

_TOTAL, _DICE, _HEADLINE = 70, 32, 30
_TOTAL_SIZES, _HEADLINE_SIZES = (80, 60, 44, 30), (24, 20, 16, 13)


class CalloutView(QWidget):
    """Shows the total, its dice and a headline. A row with nothing in it takes no room."""

    def __init__(self) -> None:
        super().__init__()
        self.callout = ResultCallout("")
        self._tone, self._typeface = "accent", ""

    def show_value(self, callout: ResultCallout, tone: str, typeface: str) -> None:
        self.callout, self._tone, self._typeface = callout, tone, typeface
        self.setFixedHeight(sum(self._heights()))
        dice = ", ".join(f"{each.label} {each.shown}" for each in callout.dice)
        self.setAccessibleName(": ".join(filter(None, (callout.title, callout.brief))))
        self.setAccessibleDescription(". ".join(filter(None, (callout.detail, dice))))
        self.setToolTip(w.tooltip(self.accessibleDescription(), self.accessibleName()))
        self.update()

    def _heights(self) -> list[int]:
        call = self.callout
        return [
            scaled(_TOTAL) * bool(call.total or call.headline),
            scaled(_DICE) * bool(call.counted or call.meaning),
            scaled(_HEADLINE) * bool(call.total and call.headline),
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        call, rows, top = self.callout, [], 0
        for height in self._heights():
            rows.append(QRect(0, top, self.width(), height))
            top += height
        total, dice, headline = rows
        tone = self._tone if call.tone == "accent" else call.tone
        with QPainter(self) as painter:
            if call.total:
                self._paint_large(painter, total, call.total, self._tone, _TOTAL_SIZES)
                self._paint_large(painter, headline, call.headline, tone, _HEADLINE_SIZES)
            else:
                self._paint_large(painter, total, call.headline, tone, (34, *_HEADLINE_SIZES))
            self._paint_dice(painter, dice)

    def _paint_large(
        self, painter: QPainter, area: QRect, text: str, tone: str, sizes: tuple[int, ...]
    ) -> None:
        text = f"−{text[1:]}" if text.startswith("-") else text
        fonts = [display_font(size, self._typeface) for size in sizes]
        fitting = (f for f in fonts if QFontMetrics(f).horizontalAdvance(text) < area.width())
        painter.setFont(next(fitting, fonts[-1]))
        painter.setPen(colour(tone))
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, shown)

    def _paint_dice(self, painter: QPainter, area: QRect) -> None:
        call, side = self.callout, area.height() - 2
        bonus = f"{'+' if call.bonus > 0 else '−'} {abs(call.bonus)}" * bool(call.bonus)
        dice, meaning = call.counted[:MOST_TILES], ", ".join(filter(None, (bonus, call.meaning)))
        step = side + Space.XS
        left = max((area.width() - len(dice) * step - text_width(meaning)) / 2, 0)
        for die in dice:
            tone = "danger" if die.is_worst else "good" if die.is_best else self._tone
            paint_die(
                painter, QRectF(left, area.top(), side, side), die.sides, str(die.shown), tone
            )
            left += step
        paint_text(painter, QRectF(area).adjusted(left + 2, 0, 0, 0), meaning)
