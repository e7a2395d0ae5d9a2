"""The panel in which a number is changed by hand."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import RequestHandler
from tablekeep.screens.sheet.tab import CharacterTab
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.commands import AdjustPool
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.adjusting import (
    AdjustedNumber,
    adjustables,
    adjustment_text,
    override_from,
)
from tablekeep_rules.views.lines import part_rows


class Adjuster(CharacterTab):
    """Shows where a number comes from, and edits its modifiers and its override."""

    def __init__(self, workspace: Workspace, number: AdjustedNumber, ask: RequestHandler) -> None:
        super().__init__(workspace)
        self._number, self._ask = number, ask
        self._which = w.DropDown[AdjustedNumber]("Number to adjust")
        self._which.chosen.connect(self._turn_to)
        self._total, self._parts = w.number(), w.FlowLayout(gap=Space.XS)
        self._own = w.FlowLayout(gap=Space.XS)
        self._label = QLineEdit(placeholderText="Blessing, old age…")
        self._label.setAccessibleName("Modifier’s name")
        self._label.returnPressed.connect(self._add)
        self._amount = w.NumberField("Amount", 1, low=-999)
        self._amount.setFixedWidth(scaled(66))
        self._amount.lineEdit().returnPressed.connect(self._add)
        self._typed = QLineEdit(placeholderText="Set it to")
        self._typed.setAccessibleName("Override with")
        self._typed.setFixedWidth(scaled(76))
        self._typed.returnPressed.connect(self._override)
        w.for_one_item(self._label, self._typed)
        self._trouble = w.caption(tone="danger", wrap=True)
        self._overriding = w.panel(w.row(self._typed, w.button("Override", self._override)))
        self._burning = w.panel(
            w.row(
                w.button("Lose 1", partial(self._burn, -1)),
                w.button("Regain 1", partial(self._burn, 1)),
            )
        )
        adding = w.panel(w.row((self._label, 1), self._amount, w.button("Add modifier", self._add)))
        summed = w.row(self._total, (w.column(w.STRETCH, self._parts, w.STRETCH, gap=0), 1))
        forms = w.FlowLayout(adding, self._overriding, self._burning, gap=Space.M)
        self.setLayout(
            w.column(w.row(self._which, w.STRETCH), summed, self._own, forms, self._trouble)
        )
        self.setFocusProxy(self._label)

    def refresh(self) -> None:
        numbers = adjustables(self.sheet)
        self._which.set_options(((key, each.name) for key, each in numbers.items()), self._number)
        # An attack can go while its damage is on show.
        self._number = self._which.value or self._number
        number = numbers[self._number]
        self._total.setText(number.text)
        self._overriding.setVisible(number.overridable)
        self._burning.setVisible(self.sheet.game.values[self._number.value].role == "score")
        self._trouble.hide()
        w.clear(self._parts)
        for label, amount in part_rows(number.explained):
            self._parts.addWidget(w.Chip(f"{amount}  {label}", "text"))
        w.clear(self._own)
        for index, each in enumerate(self.character.adjustments):
            if each.target == self._number.value and each.attack in ("", self._number.attack):
                name = adjustment_text(each)
                remove = partial(self._remove, name, index)
                chip = w.button(name, remove, kind="chip", icon="close", tip="Click to remove it.")
                chip.setAccessibleName(f"Remove {name}")
                self._own.addWidget(chip)

    def _turn_to(self, number: AdjustedNumber) -> None:
        self._number = number
        self.refresh()

    def _add(self) -> None:
        if not self._amount.finish_typing():
            return
        (value, attack), label, add = self._number, self._label.text(), self._amount.value()
        self._try(
            "Modify", lambda c: edits.with_modifier(c, value, label, add, attack), self._label
        )

    def _override(self) -> None:
        value, attack = self._number

        def overridden(character: Character) -> Character:
            typed = override_from(self._typed.text(), self.sheet, self._number)
            return edits.with_override(character, value, typed, self.rulebook, attack)

        self._try("Override", overridden, self._typed)

    def _try(self, verb: str, change: Callable[[Character], Character], field: QLineEdit) -> None:
        try:
            self.edit(f"{verb} {self._which.currentText()}", change)
        except TablekeepError as error:
            self._trouble.setText(str(error))
            self._trouble.show()
        else:
            field.clear()

    def _remove(self, name: str, index: int) -> None:
        self.edit(f"Remove {name}", partial(edits.without_adjustment, index=index))
        self.setFocus()

    def _burn(self, by: int) -> None:
        self._ask(AdjustPool(self.sheet.who.id, self._number.value, by))
