"""A field for typed dice."""

from __future__ import annotations

from PySide6.QtCore import Signal

from tablekeep import widgets as w
from tablekeep_rules.dice.typed_number import read_dice
from tablekeep_rules.errors import TablekeepError


class DiceField(w.TextField):
    """A field that emits `accepted` for valid dice, and otherwise turns red and says why."""

    accepted = Signal(str)

    def __init__(self, name: str, *, blank: str = "0") -> None:
        super().__init__(name, placeholder="1d6+2" if blank else "")
        self._blank = blank
        self.committed.connect(self._check)

    def show_value(self, text: str) -> None:
        if not self.hasFocus() or not self.property("invalid"):
            super().show_value(text)
            w.withdraw_refusal(self)

    def _check(self, text: str) -> None:
        try:
            read_dice(text.strip() or "0")
        except TablekeepError as error:
            w.refuse(self, f"Not saved. {error}")
        else:
            w.withdraw_refusal(self)
            self.accepted.emit(text if text.strip() else self._blank)
