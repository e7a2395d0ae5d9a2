"""The levels taken, and what one of them changes."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.builder.section import SectionView, tone_of
from tablekeep.screens.builder.tabs import TabRow
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import Recycler
from tablekeep_rules.building.changes import SheetChange
from tablekeep_rules.building.sections import LevelsSection


class LevelsView(SectionView[LevelsSection]):
    """Shows a tab for each level, with buttons to add one and to take one back."""

    def build(self) -> None:
        self._tabs = TabRow("Show", cell_width=scaled(124))
        self._tabs.chosen.connect(self._show)
        self._take_back = w.button("", self._remove, kind="quiet", icon="undo")
        self._add = w.button("Add a level", self._add_level, icon="plus")
        w.add(self.tools, self._take_back, self._add)
        w.add(self.body, self._tabs)

    def fill(self) -> None:
        levels = self.section
        self._tabs.show_tabs(levels.tabs, str(levels.shown))
        self._take_back.set_text(f"Take back level {levels.shown}")
        self._take_back.setHidden(levels.take_back is None)
        self._add.disable_because("" if levels.add else "This is the highest level.")

    def _show(self, level: str) -> None:
        self.host.show_level(int(level))

    def _add_level(self) -> None:
        if add := self.section.add:
            self.host.apply(add, "Level up", None)
            self.host.show_level(int(self.section.tabs[-1].id))

    def _remove(self) -> None:
        if take_back := self.section.take_back:
            self.host.apply(take_back, f"Take back level {self.section.shown}", None)


class GainsCard(w.Card):
    """Lists the numbers that a level changes, before and after."""

    def __init__(self) -> None:
        self._title = w.section(tone="accent")
        self._rows = Recycler[_GainRow]()
        self._list = w.column(gap=2)
        super().__init__(self._title, self._list, margin=Space.M)
        w.restyle(self, selected=True)

    def show_gains(self, level: int, gains: Sequence[SheetChange]) -> None:
        self._title.setText(f"Level {level - 1} → level {level}".upper())
        for row, gain in self._rows.matched(gains, self._list, _GainRow):
            row.show_gain(gain)
        self.setHidden(not gains)


class _GainRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._name, self._before, self._after = w.elided(), w.muted(), w.body()
        self._reads = w.caption(wrap=True)
        w.restyle(self._after, role="heading")
        figures = w.row((self._name, 1), self._before, self._after, gap=Space.XS)
        self.setLayout(w.column(figures, self._reads, gap=0))

    def show_gain(self, gain: SheetChange) -> None:
        self.setAccessibleName(str(gain))
        self._name.setText(gain.name)
        w.show_text(self._before, f"{gain.before or 'new'} →" * gain.is_number)
        w.show_text(self._after, gain.after * gain.is_number)
        w.show_text(self._reads, "" if gain.is_number else f"Now reads: {gain.after}.")
        w.restyle(self._after, tone=tone_of(gain))
