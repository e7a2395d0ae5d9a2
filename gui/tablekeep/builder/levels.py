"""The levels taken, and what one of them changes."""

from __future__ import annotations

from PySide6.QtWidgets import QLabel

from tablekeep import widgets as w
from tablekeep.builder.section import SectionView, matched
from tablekeep.builder.tabs import Tab, TabRow
from tablekeep.theme import Space, scaled
from tablekeep_rules.building.preview import Change
from tablekeep_rules.building.sections import Comparison, Ladder


class LadderView(SectionView[Ladder]):
    def build(self) -> None:
        self._rungs = TabRow("Show", cell_width=scaled(124))
        self._rungs.chosen.connect(self._show)
        self._take_back = w.button("", self._remove, kind="quiet", icon="undo")
        self._add = w.button("Add a level", self._climb, icon="plus")
        w.add(self.tools, self._take_back, self._add)
        w.add(self.body, self._rungs)

    def fill(self) -> None:
        ladder = self.section
        tabs = [Tab(str(r.level), f"Level {r.level}", r.summary, r.state) for r in ladder.rungs]
        self._rungs.show_tabs(tabs, str(ladder.shown))
        self._take_back.set_text(f"Take back level {ladder.shown}")
        self._take_back.setHidden(ladder.take_back is None)
        self._add.disable_because("" if ladder.add else "This is the highest level.")

    def _show(self, level: str) -> None:
        self.desk.show_level(int(level))

    def _climb(self) -> None:
        if add := self.section.add:
            self.desk.apply(add, "Level up", None)
            self.desk.show_level(self.section.rungs[-1].level)

    def _remove(self) -> None:
        if take_back := self.section.take_back:
            self.desk.apply(take_back, f"Take back level {self.section.shown}", None)


class _ChangeTile(w.Card):
    def __init__(self) -> None:
        self._before, self._after, self._name = w.muted(), w.number(tone="accent"), w.caption()
        figures = w.row(self._before, self._after, w.STRETCH, gap=Space.XS)
        super().__init__(self._name, figures, gap=0, margin=Space.S)

    def show_change(self, change: Change) -> None:
        self.setAccessibleName(str(change))
        self._name.setText(change.name)
        self._before.setText(f"{change.before or 'new'} →")
        self._after.setText(change.after)


class ComparisonView(SectionView[Comparison]):
    def build(self) -> None:
        self._tiles: list[_ChangeTile] = []
        self._labels: list[QLabel] = []
        self._numbers, self._words = w.FlowLayout(), w.column(gap=2)
        w.add(self.body, self._numbers, self._words)

    def fill(self) -> None:
        numbers = [each for each in self.section.changes if each.is_number]
        words = [
            f"{each.name} now reads “{each.after}”"
            for each in self.section.changes
            if not each.is_number
        ]
        for tile, change in matched(self._tiles, numbers, self._numbers, _ChangeTile):
            tile.show_change(change)
        said = words if numbers else words or ["No numbers have changed yet."]
        for label, text in matched(self._labels, said, self._words, lambda: w.muted(wrap=True)):
            label.setText(text)
