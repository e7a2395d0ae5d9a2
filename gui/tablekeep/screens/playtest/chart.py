"""Draws a ranking: a dot for each score, on a line that spans its interval."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tablekeep.theme import Space, TypeSize, colour, scaled, wash
from tablekeep.widgets.painting import CENTRE, RIGHT, paint_text, text_width
from tablekeep_rules.simulation.playtest.ranking import signed
from tablekeep_rules.simulation.playtest.report import Ranked, places_on_a_chart

_ROW, _COLUMN, _MOST_LEVELS = 22, 34, 3


class RankingChart(QWidget):
    """This charts one ranking. `by_level` adds a column of scores for some other levels."""

    def __init__(
        self, name: str, ranking: Sequence[Ranked], by_level: Mapping[int, Sequence[Ranked]]
    ) -> None:
        super().__init__()
        self.ranking, self._places = ranking, places_on_a_chart(ranking)
        self.by_level = {
            level: {each.id: signed(each.estimate.score) for each in by_level[level]}
            for level in sorted([*by_level][-_MOST_LEVELS:])
        }
        self._figures = [str(each.estimate) for each in ranking]
        self.setAccessibleName(name)
        self.setAccessibleDescription("; ".join(f"{e.name} {e.estimate}" for e in ranking))
        self.setFixedHeight(scaled(_ROW) * (len(ranking) + 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        row, column, small = scaled(_ROW), scaled(_COLUMN), TypeSize.SMALL
        right = self.width() - column * len(self.by_level)
        names = min(max(text_width(each.name) for each in self.ranking) + Space.S, right * 0.38)
        figures = max(text_width(each, small) for each in self._figures) + Space.S
        track = QRectF(names, 0, max(right - names - figures, 0), row)
        with QPainter(self) as painter:
            middle = int(track.center().x())
            painter.fillRect(middle, row, 1, self.height() - row, colour("outline"))
            paint_text(painter, track, "weaker · stronger", "muted", size=small, align=CENTRE)
            for nth, (level, scores) in enumerate(self.by_level.items()):
                cells = [f"L{level}", *(scores.get(each.id, "") for each in self.ranking)]
                for line, cell in enumerate(cells):
                    area = QRectF(right + nth * column, line * row, column, row)
                    paint_text(painter, area, cell, "muted", size=small, align=RIGHT)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for each, figure, places in zip(self.ranking, self._figures, self._places, strict=True):
                track.translate(0, row)
                paint_text(painter, QRectF(0, track.top(), names, row), each.name)
                area = QRectF(track.right(), track.top(), figures, row)
                paint_text(painter, area, figure, size=small, align=RIGHT)
                _paint_interval(painter, track, places)


def _paint_interval(painter: QPainter, track: QRectF, places: Sequence[float]) -> None:
    tone = "accent" if places[0] > 0.5 else "warn" if places[2] < 0.5 else "muted"
    low, score, high = (QPointF(track.x() + e * track.width(), track.center().y()) for e in places)
    painter.setPen(QPen(wash(tone, 0.45), scaled(4), c=Qt.PenCapStyle.RoundCap))
    painter.drawLine(low, high)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(tone))
    painter.drawEllipse(score, scaled(4), scaled(4))
