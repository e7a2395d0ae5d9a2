"""The small forms that open above the GM's cards in the middle of a fight."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.fight import Outcome
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.prep.fight_sync import likely_outcome
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import first_few, in_words

_ENDINGS: dict[Outcome, str] = {
    "won": "The foes ran or gave in",
    "fled": "The party got away",
    "lost": "The party was beaten or gave in",
}
_MOST_NAMED = 4


class FormCard(w.Card):
    """A form emits `closed` when it is submitted or cancelled."""

    closed = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._cancel()
        else:
            super().keyPressEvent(event)

    def _buttons(self, action: str, done: Callable[[], None]) -> QLayout:
        cancel = w.button("Cancel", self._cancel, kind="quiet", tip="Esc")
        return w.row(w.button(action, done, kind="primary"), cancel, w.STRETCH)

    def _cancel(self) -> None:
        self.closed.emit()

    def _submit(self, keep: Callable[[], None]) -> None:
        """Closes the form and calls `keep`, unless a field refuses what was typed in it."""
        if w.all_understood(self):
            self.closed.emit()
            keep()


class FoeForm(FormCard):
    """This form edits a foe's stat block."""

    def __init__(
        self,
        title: str,
        action: str,
        foe: Foe,
        rulebook: Rulebook,
        keep: Callable[[Foe], None],
    ) -> None:
        from tablekeep.screens.foes.editor import FoeEditor

        self.editor = editor = FoeEditor(foe, rulebook)
        done = partial(self._submit, lambda: keep(editor.foe))
        super().__init__(w.heading(title), self._buttons(action, done), editor, gap=Space.M)
        editor.name.selectAll()
        editor.name.returnPressed.connect(done)
        self.setFocusProxy(editor.name)


class NameForm(FormCard):
    """This form edits a combatant's name and initiative in this fight."""

    def __init__(
        self, name: str, initiative: int, keep: Callable[[str, int], None], *, can_rename: bool
    ) -> None:
        called = w.TextField("Name in this fight", name)
        called.setEnabled(can_rename)
        total = w.NumberField("Initiative total", initiative, low=-99, signed=False)
        done = partial(self._submit, lambda: keep(called.text().strip(), total.value()))
        fields = w.row((w.labelled(called), 1), w.labelled(total))
        super().__init__(fields, self._buttons("Done", done))
        self.setFocusProxy(called if can_rename else total)
        for field in (called, total.lineEdit()):
            field.returnPressed.connect(done)


class EndQuestion(FormCard):
    """This asks how a fight ended with foes still standing. Enter gives the likely answer."""

    def __init__(
        self, fight: Fight, encounter: Encounter | None, end: Callable[[Outcome], None]
    ) -> None:
        likely = likely_outcome(fight)
        buttons = {
            outcome: w.button(
                outcome.capitalize(),
                partial(self._submit, partial(end, outcome)),
                kind="primary" if outcome == likely else "plain",
                tip=meaning,
            )
            for outcome, meaning in _ENDINGS.items()
        }
        standing = in_words(first_few([each.name for each in fight.foes_left()], _MOST_NAMED))
        advice = f"Still standing: {standing}."
        if encounter:
            pays = f" and pays its {encounter.xp} XP" if encounter.xp else ""
            advice += f" Only a win finishes the encounter{pays}."
        cancel = w.button("Fight on", self._cancel, kind="quiet", tip="Esc")
        super().__init__(
            w.heading("How did it end for the party?", wrap=True),
            w.muted(advice, wrap=True),
            w.row(*buttons.values(), w.STRETCH, cancel),
        )
        w.restyle(self, selected=True)
        self.setFocusProxy(buttons[likely])
