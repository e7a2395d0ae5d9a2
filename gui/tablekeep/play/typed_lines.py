"""These one-line fields suggest names as they are typed."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep_rules.documents.state import Effect, Lasts
from tablekeep_rules.engine.creature.typed_effects import amount_lacking, usual_length
from tablekeep_rules.engine.fight.friendly_effects import friendly_effects
from tablekeep_rules.engine.fight.shorthand import effect_from, effect_meant, unrolled_effect
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.status import effect_as_read

_LASTS: list[tuple[Lasts, str]] = [
    ("combat", "This fight"),
    ("turn-start", "To next turn"),
    ("day", "Today"),
    ("removed", "Until removed"),
]


class SuggestingLine(QLineEdit):
    """This line suggests names. Enter takes its text as it stands, and Escape leaves it."""

    entered = Signal()
    left = Signal()

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self._names = QStringListModel(self)
        w.for_one_item(self)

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
    """This line takes a condition or any label, with its duration. `named` carries the effect.

    A label that is nearly a condition's name waits, while the user is asked which was meant.
    """

    named = Signal(object)

    def __init__(self, rulebook: Callable[[], Rulebook], *, compact: bool = False) -> None:
        super().__init__()
        self._rulebook = rulebook
        self.line = SuggestingLine("Condition", "Effect: stunned 2, or +2 damage")
        self.line.setToolTip(
            w.tooltip("A number counts their own turns. Or add rounds, hours or days.")
        )
        self._lasts = w.DropDown("How long, without a number", _LASTS)
        self._picked_length: Lasts = "combat"
        # The condition that is on offer, and the label as it was typed.
        self._meanings: tuple[Effect, Effect] | None = None
        self._condition = w.button("", lambda: self._choose(0), kind="primary", tip="Enter")
        self._label = w.button("Just a label", lambda: self._choose(1))
        answers = w.FlowLayout(self._condition, self._label)
        self._offer = w.panel(
            w.column(w.caption("Did you mean this condition?"), answers, gap=Space.XS)
        )
        self._reading = w.caption(wrap=True)
        typing = w.FlowLayout(self.line, self._lasts, cell_width=scaled(190), columns=2)
        self.setLayout(w.column(typing, self._reading, self._offer))
        self._reading.hide()
        self._offer.hide()
        self.line.entered.connect(self._name)
        self.line.textEdited.connect(self._suggest)
        self.line.textChanged.connect(self._start_afresh)
        self.line.textChanged.connect(self._follow_the_name)
        self._lasts.chosen.connect(self._pick_length)
        if compact:
            self._lasts.hide()
            self.line.textChanged.connect(lambda text: self._lasts.setVisible(bool(text)))

    def _suggest(self, text: str) -> None:
        if len(text) == 1:
            rulebook = self._rulebook()
            # Only those with a word of this initial, so that a large pack is not all checked.
            friendly = friendly_effects(rulebook, lambda e: f" {text.lower()}" in f" {e.lower()}")
            entries = (*rulebook.among("condition"), *(each.entry for each in friendly))
            self.line.suggest(sorted({each.name for each in entries}))

    def _pick_length(self, lasts: Lasts) -> None:
        self._picked_length = lasts
        self._start_afresh()
        self._follow_the_name(self.line.text())

    def _follow_the_name(self, text: str) -> None:
        rulebook, effect, said = self._rulebook(), Effect(lasts=self._picked_length), ""
        try:
            if text.strip():
                effect, count = unrolled_effect(text, rulebook, self._picked_length)
                said = effect_as_read(effect, count, rulebook)
        except TablekeepError as error:
            said = str(error)
        self._show_lengths(effect)
        is_idle = effect.is_a_reminder and any(map(str.isdigit, effect.label))
        w.restyle(self._reading, tone="warn" if is_idle else "muted")
        w.show_text(self._reading, said)

    def _show_lengths(self, effect: Effect) -> None:
        """Offers "This fight" only for a condition that would end with the fight."""
        usual = usual_length(effect.entry, self._rulebook()) if effect.entry else "combat"
        lengths = _LASTS if usual == "combat" else _LASTS[1:]
        picked = self._picked_length
        if effect.lasts != picked:
            self._lasts.set_options([(picked, "As typed")], picked)
            return
        self._lasts.set_options(lengths, usual if picked == "combat" else picked)

    def _start_afresh(self) -> None:
        self._meanings = None
        self._offer.hide()
        w.withdraw_refusal(self.line)

    def _name(self) -> None:
        if self._meanings:
            self._choose(0)
        elif text := self.line.text().strip():
            self._read(text, self._rulebook())
        else:
            self.line.left.emit()

    def _read(self, text: str, rulebook: Rulebook) -> None:
        try:
            effect = effect_from(text, rulebook, self._picked_length)
        except TablekeepError as error:
            self._reading.hide()
            w.refuse(self.line, str(error))
            return
        if effect.label and (near := effect_meant(effect, rulebook)):
            self._meanings = (near, effect)
            self._condition.set_text(rulebook.name_of(near.entry))
            self._show_lengths(near)
            self._label.set_text("Just a label" if effect.is_a_reminder else "As typed")
            self._reading.hide()
            self._offer.show()
        else:
            self._give(effect)

    def _choose(self, meaning: int) -> None:
        if self._meanings:
            self._give(self._meanings[meaning])

    def _give(self, effect: Effect) -> None:
        if lack := amount_lacking(effect, self._rulebook()):
            self._start_afresh()
            w.refuse(self.line, lack)
            return
        self.line.clear()
        self.named.emit(effect)
        self.line.left.emit()
