"""Lines on which something is named in one go."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep_rules.character.state import Lasts
from tablekeep_rules.combat.shorthand import effect_from
from tablekeep_rules.content.rulebook import Rulebook

_LASTS: list[tuple[Lasts, str]] = [
    ("combat", "This fight"),
    ("turn-start", "To next turn"),
    ("day", "Today"),
    ("removed", "Until removed"),
]


class SuggestingLine(QLineEdit):
    """Suggests names while typing. Enter takes the line as it stands, and Escape leaves it."""

    entered = Signal()
    left = Signal()

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self._names = QStringListModel(self)

    def suggest(self, names: list[str]) -> None:
        self._names.setStringList(names)
        if self.completer() is None:
            completer = w.completer(self._names, self)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            self.setCompleter(completer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        completer = self.completer()
        popup = completer.popup() if completer else None
        if event.key() in ENTER:
            if popup:
                popup.hide()
            self.entered.emit()
        elif event.key() == Qt.Key.Key_Escape and not (popup and popup.isVisible()):
            self.clear()
            self.left.emit()
        else:
            super().keyPressEvent(event)


class EffectLine(QWidget):
    """A condition or any label, with its duration. `named` carries the effect."""

    named = Signal(object)

    def __init__(self, rulebook: Callable[[], Rulebook]) -> None:
        super().__init__()
        self._rulebook = rulebook
        self.line = SuggestingLine("Condition", "Condition or label: stunned 2")
        self.line.setToolTip(
            w.tooltip("A number counts their own turns. Or add rounds, hours or days.")
        )
        self._lasts = w.Choice("How long, without a number", _LASTS)
        self.setLayout(w.FlowLayout(self.line, self._lasts, cell_width=scaled(190), columns=2))
        self.line.entered.connect(self._name)
        self.line.textEdited.connect(self._suggest)

    def _suggest(self, text: str) -> None:
        if len(text) == 1:
            self.line.suggest(sorted(each.name for each in self._rulebook().among("condition")))

    def _name(self) -> None:
        if text := self.line.text().strip():
            effect = effect_from(text, self._rulebook(), self._lasts.value or "combat")
            self.line.clear()
            self.named.emit(effect)
        self.line.left.emit()
