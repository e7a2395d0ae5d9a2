"""Clocks are ticked on their page, or on a card beside whatever page is open."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal.blocks import Aside
from tablekeep.screens.journal.shown_page import ShownPage, widget_of
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import WidgetPool
from tablekeep_rules.editing.journal.clocks import Clock, Count, clocks_in, count_in, ticked

_MOST_BESIDE = 12


class ClockLine(QWidget):
    """Shows a clock's name and its pips, and writes each tick into its page."""

    def __init__(self) -> None:
        super().__init__()
        self._name, self._full = w.heading(wrap=True), w.Chip("Full", "danger")
        self._pips = w.Pips("", tone="warn")
        self._pips.requested.connect(self._tick)
        self.setLayout(w.row((self._name, 1), self._full, self._pips, gap=Space.XS))

    def show_value(self, page: ShownPage, line: int, count: Count) -> None:
        self._page, self._line, self._count = page, line, count
        self._name.setText(count.name)
        self._full.setVisible(count.filled >= count.size)
        self._pips.setAccessibleName(count.name)
        self._pips.setMaximumWidth(scaled(min(17 * count.size, 150) + 6))
        self._pips.show_value(count.filled, count.size)

    def _tick(self, filled: int) -> None:
        page, count = self._page, self._count
        label = f"Set {count.name} to {filled} of {count.size}"
        if page.replace_line(self._line, ticked(page.line(self._line), filled), label):
            self.show_value(page, self._line, count._replace(filled=filled))


@widget_of.register
def _clock(clock: Clock, page: ShownPage) -> QWidget:
    line, count = ClockLine(), count_in(clock.text)
    assert count
    line.show_value(page, clock.line, count)
    tone, icon = ("brand", "hidden") if clock.gm_only else ("warn", "clock")
    return Aside(w.row(w.Icon(icon, tone), (line, 1)), page.column(clock.blocks), tone=tone)


class ClocksCard(w.Card):
    """Shows the open page's clocks, and those on other pages that are part of the way round."""

    def __init__(self) -> None:
        self._lines = WidgetPool(ClockLine, w.column())
        super().__init__(self._lines, title="Clocks", margin=Space.M)
        self.hide()

    def show_value(self, page: ShownPage) -> None:
        journal, on = page.journal, partial(replace, page)
        # A page that has yet to be indexed is not worth a wait.
        with_clocks = {path for path, kinds in journal.callouts.items() if "clock" in kinds}
        others = sorted(with_clocks - {page.path})
        clocks = [
            (on(path=path), line, count)
            for path in (page.path, *others)
            for line, count in clocks_in(journal.text_if_readable(path))
            if path == page.path or 0 < count.filled < count.size
        ]
        for shown, clock in self._lines.paired_with(clocks[:_MOST_BESIDE]):
            shown.show_value(*clock)
        self.setVisible(bool(clocks))
