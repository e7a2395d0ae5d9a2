"""Puts a condition, or a reminder in the player's own words, on a character."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import scaled
from tablekeep_rules.character.state import Effect, Lasts
from tablekeep_rules.combat.commands import AddEffect
from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.sheet import Sheet

_COUNTED: dict[Lasts, str] = {"turns": "Turns", "rounds": "Rounds", "hours": "Hours"}
_OPEN: dict[Lasts, str] = {"combat": "This fight", "day": "Today", "removed": "Until removed"}


class EffectForm(QWidget):
    chosen = Signal(object)

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._who = sheet.who
        conditions = sorted(sheet.who.rulebook.among("condition"), key=lambda each: each.name)
        options = [("", "A reminder"), *((each.id, each.name) for each in conditions)]
        self._condition = w.Choice("Condition", options)
        self._label, self._power = QLineEdit(), QLineEdit("1")
        self._label.setAccessibleName("Label")
        self._power.setAccessibleName("Strength of the effect")
        self._power.setFixedWidth(scaled(70))
        self._lasts = w.Choice[Lasts]("Lasts", (_OPEN | _COUNTED).items())
        self._left = w.NumberField("How many", 1, low=1)
        self._about = w.caption(wrap=True)
        self._powered = w.panel(w.labelled(self._power, "Amount"))
        self._counted = w.panel(w.labelled(self._left))
        fields = [w.panel(w.labelled(each)) for each in (self._condition, self._label, self._lasts)]
        add = w.button("Add effect", self._add, kind="primary")
        fields += [self._counted, self._powered, w.panel(w.column(w.STRETCH, add, gap=0))]
        self.setLayout(w.column(w.FlowLayout(*fields), self._about))
        self._condition.chosen.connect(self._follow)
        self._lasts.chosen.connect(self._follow)
        self._label.returnPressed.connect(self._add)
        self.setFocusProxy(self._condition)
        self._follow()

    def _follow(self) -> None:
        entry = self._who.rulebook.entries.get(self._condition.value or "")
        self._about.setText(entry.text if entry else "It changes no number. Give it a label.")
        self._powered.setVisible(bool(entry and "{power}" in entry.worked))
        self._counted.setVisible(self._lasts.value in _COUNTED)

    def _add(self) -> None:
        self._left.interpretText()
        entry, label = self._condition.value or "", self._label.text().strip()
        if not (entry or label):
            raise TablekeepError("Choose a condition, or give the reminder a label.")
        lasts = self._lasts.value or "combat"
        left = self._left.value() if lasts in _COUNTED else 0
        power = "0" if self._powered.isHidden() else str(plain_dice(self._power.text()))
        self.chosen.emit(AddEffect((self._who.id,), Effect(entry, label, lasts, left, power=power)))
