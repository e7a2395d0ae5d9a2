"""A command's result is shown as a card, with its arithmetic a click away."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tablekeep import widgets as w
from tablekeep.play.quote_line import QuoteLine
from tablekeep.play.result_parts import LINE, Headline, TableExcerpt, TouchedBar
from tablekeep.theme import CARD_RADIUS, Space, colour, scaled, wash
from tablekeep.widgets.painting import paint_rounded
from tablekeep.widgets.pool import WidgetPool
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.views.group_turn import summed_up
from tablekeep_rules.views.result import Result
from tablekeep_rules.wording import first_few

_MOST_LINES, _MOST_BARS = 40, 24


class ResultCard(QWidget):
    """This shows the dice, a headline, each creature touched and any quoted text.

    With `scrolls`, it takes the height that it is given, and what does not fit scrolls. Its
    owner then finds a place for the button `why`.
    """

    def __init__(self, *, scrolls: bool = False) -> None:
        super().__init__()
        self.draft: Draft | None = None
        self.result: Result | None = None
        self._is_past = False
        self._headline, self._table = Headline(), TableExcerpt()
        self._bars = WidgetPool(TouchedBar, w.column(gap=0))
        self.quotes = WidgetPool(QuoteLine, w.column(gap=2))
        self._working = w.caption(tone="", wrap=True)
        self.why = w.button("How it was worked out", self._show_working, kind="quiet", tip="Y")
        self.why.setCheckable(True)
        w.focus_by_tab_only(self.why)
        told, working = (self._bars, self.quotes), (self._working, self._table)
        self._body: w.ScrollPage | None = None
        if scrolls:
            self._body = body = w.ScrollPage(*working, *told, gap=2, margin=0)
            body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            body.setMinimumHeight(scaled(LINE))
            self.why.toggled.connect(lambda: body.verticalScrollBar().setValue(0))
            layout = w.column(self._headline, (body, 1), gap=2)
        else:
            layout = w.column(self._headline, *told, w.row(self.why, w.STRETCH), *working, gap=2)
        layout.setContentsMargins(Space.M, Space.S, Space.M, Space.XS)
        self.setLayout(layout)
        self.hide()

    def show_value(self, draft: Draft | None, *, is_past: bool = False) -> None:
        """Shows a draft's result, or hides. One that `is_past` says so."""
        if draft and (draft, is_past) != (self.draft, self._is_past):
            self.result = result = summed_up(draft)
            # Without a headline, the title stands in its place.
            sentence = result.summary or (result.title if result.headline else "")
            if not sentence and draft.complete:
                sentence = next(reversed(result.working), "")
            sentence = f"Just now: {sentence}" if is_past else sentence
            self._headline.show_value(result, sentence, draft.after.rulebook.game.look.typeface)
            for bar, touched in self._bars.paired_with(result.touched[:_MOST_BARS]):
                bar.show_value(touched)
            for line, quote in self.quotes.paired_with(result.quotes[:_MOST_LINES]):
                line.show_value(quote, draft)
            self._show_working()
            self.update()
            if draft.complete and not is_past:
                w.announce(self, f"{self._headline.accessibleName()}. {sentence}")
        self.draft, self._is_past = draft, is_past
        self.setVisible(draft is not None)

    @property
    def height_out_of_sight(self) -> int:
        """Returns how much of the result must be scrolled to. The arithmetic is no part of it."""
        body = None if self.why.isChecked() else self._body
        return body.verticalScrollBar().maximum() if body else 0

    def _show_working(self) -> None:
        result = self.result if self.why.isChecked() else None
        lines = first_few(result.working, _MOST_LINES, "… and {} more.") if result else []
        w.show_text(self._working, "\n".join(lines))
        self._table.show_value(result.table if result else None)

    def paintEvent(self, event: QPaintEvent) -> None:
        moment = self.result and self.result.moment
        ground = self._fading_from(moment.tone) if moment else QBrush(colour("ground"))
        with QPainter(self) as painter:
            edge = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            pen = colour(moment.tone if moment else "line")
            paint_rounded(painter, edge, CARD_RADIUS, ground, edge=pen)

    def _fading_from(self, tone: str) -> QBrush:
        fade = QLinearGradient(0, 0, self.width(), self.height())
        fade.setColorAt(0, wash(tone))
        fade.setColorAt(1, colour("ground"))
        return QBrush(fade)
