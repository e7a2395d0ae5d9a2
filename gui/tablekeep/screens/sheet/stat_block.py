"""Shows a foe or a character in brief, for the tracker and the bestiary."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.figures import FigureButton
from tablekeep.screens.sheet.line_list import LineList
from tablekeep.theme import scaled
from tablekeep.widgets.layouts import Part
from tablekeep.widgets.pool import Recycler
from tablekeep_rules.views import lines
from tablekeep_rules.views.figures import brief_figures, with_what_is_left
from tablekeep_rules.views.outline import details, subtitle
from tablekeep_rules.views.sheet import Sheet


class _Number(FigureButton):
    least = (44, 50)
    framed = False


class StatBlock(QWidget):
    """Shows a read-only summary. It is as tall as it needs, so put it in a ScrollPage."""

    def __init__(self, *, heading: bool = True, in_a_fight: bool = False) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self._name, self._headline = w.title(), w.elided(tone="muted")
        self._tiles = Recycler[FigureButton]()
        self._numbers = w.FlowLayout(gap=0, cell_width=scaled(54))
        titles = ("Attacks", "Effects", "Special", "Details")
        self._lists = {name: LineList(name) for name in titles}
        self._sections = {
            name: w.panel(w.column(w.section(name), listed, gap=0))
            for name, listed in self._lists.items()
        }
        top = [w.column(self._name, self._headline, gap=0)] if heading else []
        parts: list[Part] = [*self._sections.values()]
        # In a fight, HP and armour are on the combatant's row already.
        parts.insert(titles.index("Details") if in_a_fight else 0, self._numbers)
        self._body = w.panel(w.column(*top, *parts))
        self.setLayout(w.column(self._body, w.STRETCH, gap=0))
        self._body.hide()

    def show_sheet(self, sheet: Sheet | None) -> None:
        before, self.sheet = self.sheet, sheet
        # Each part that appears in a visible widget lays out the whole window again.
        if not (before and sheet and before.who.profile.source.id == sheet.who.profile.source.id):
            self._body.hide()
        if sheet is None:
            return
        tone = sheet.tone
        figures = [with_what_is_left(sheet, each) for each in brief_figures(sheet)]
        self._name.setText(sheet.who.name)
        self._headline.setText(subtitle(sheet))
        for tile, figure in self._tiles.matched(figures, self._numbers, lambda: _Number(None)):
            tile.show_value(figure, tone)
        listed = {
            "Attacks": lines.attack_lines(sheet),
            "Effects": [
                lines.SheetLine(str(place), chip.name, text=chip.ends)
                for place, chip in enumerate(sheet.effects)
            ],
            "Special": [
                *lines.ability_lines(sheet),
                *lines.entry_lines(sheet),
                *lines.item_lines(sheet),
            ],
            "Details": [lines.SheetLine(name, name, text=text) for name, text in details(sheet)],
        }
        for name, shown in listed.items():
            self._lists[name].show_lines(shown, tone)
            self._sections[name].setVisible(bool(shown))
        self._body.show()
