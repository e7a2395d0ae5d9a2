"""The draft panel asks a draft's questions in place, shows what would happen, and commits it."""

import random
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from tablekeep import widgets as w
from tablekeep.play.asking import RollBox
from tablekeep.play.draft_view import DraftView, Handlers
from tablekeep.play.typed_dice import RunOfDice
from tablekeep.widgets.buttons import ENTER
from tablekeep.workspace.stages import Stage
from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.dice.typed import is_finished, thrown
from tablekeep_rules.engine.commands import Command
from tablekeep_rules.engine.fight.draft import Answer, Draft, Question
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.views import prompts


class DraftPanel(DraftView):
    """This panel previews a draft after each key, commits it on Enter, and hides without one."""

    committed = Signal(object)
    cancelled = Signal()

    def __init__(
        self, accept: str = "Accept", *, can_cancel: bool = True, whole: bool = False
    ) -> None:
        on = Handlers(
            self._new_roll_box,
            self._grant,
            self._answer,
            self._amend,
            self._flip,
            self._go_ahead,
            self.roll_the_rest,
            self.cancel,
        )
        super().__init__(on, accept, can_cancel=can_cancel, whole=whole)
        self.random: Callable[[], float] = random.random
        self._run = RunOfDice(self, self._return_to)
        # The fight as it stood when the latest answer was given.
        self._answered_in: Fight | None = None
        self.redrawn.connect(self._run.forget_box)

    def perform(self, stage: Stage, command: Command) -> None:
        """Runs a command, and commits it at once if there is nothing to ask or offer."""
        self.take_up(Draft(stage.fight, command), stage.commit)

    def take_up(self, draft: Draft, commit: Callable[[Draft], None], *, ask: bool = False) -> None:
        self._forget()
        self.draft, self._commit, self._answered_in = draft, commit, draft.before
        if ask or prompts.needs_a_look(draft):
            self._show()
            self.take_keyboard()
        else:
            self._commit_now(draft)

    def propose(self, stage: Stage, command: Command, *, keep_answers: bool = False) -> None:
        """Shows the command and waits, leaving the keyboard where it is."""
        earlier = self.draft if keep_answers else None
        if not keep_answers:
            self._forget()
        answers = earlier.answers if earlier else {}
        self.draft = Draft(stage.fight, command, answers, earlier=earlier)
        self._commit = stage.commit
        self._show()
        self._typed.forget(self._typed.texts.keys() - self._asked.keys())

    def show_last(self, last: Draft | None) -> None:
        self.last = last
        if self.draft:
            self._show_card(self.draft)

    def clear(self) -> None:
        self.draft = None
        self.hide()

    def cancel(self) -> None:
        self.clear()
        self.cancelled.emit()

    @property
    def half_done(self) -> Draft | None:
        """Returns the draft if it has some answers and nothing has happened since."""
        draft = self.draft
        return draft if draft and draft.answers and draft.before is self._answered_in else None

    def take_back(self) -> None:
        """Drops the draft if it can be cancelled, or else asks its questions afresh."""
        if self._can_cancel:
            self.cancel()
        elif self.draft:
            self._forget()
            self._go_on_with(Draft(self.draft.before, self.draft.command))

    def read_as_totals(self, totals: bool) -> None:
        """Sets whether a typed number already has its bonus in it."""
        self._typed.are_totals = totals
        for key, text in list(self._typed.texts.items()):
            if key in self._asked:
                self._type(self._asked[key], text)

    def advance(self) -> None:
        """Commits a complete draft, declining open offers, or else goes to its next question."""
        if self.draft is None:
            return
        if self.draft.complete:
            self._commit_if_complete()
        elif choice := self._next_choice():
            self._go_on_with(self.draft.answering({choice.question.key: choice.question.answer}))
        else:
            self.take_keyboard()

    def roll_the_rest(self) -> None:
        if self.draft and self._dice_are_understood():
            self._go_on_with(self.draft.rolled(self.random))

    def react(self) -> None:
        """Takes the only reaction on offer, or else moves the keyboard to the first."""
        self._make_controls()
        if len(offers := self._offers.shown) == 1:
            offers[0].click()
        elif offers:
            offers[0].setFocus(Qt.FocusReason.TabFocusReason)

    def overrule(self) -> None:
        self._make_controls()
        self._overrule.setChecked(True)
        self._show()
        if self._amounts.shown:
            self._amounts.shown[-1].field.setFocus(Qt.FocusReason.TabFocusReason)

    def offer_one_off(self) -> None:
        if self.draft:
            self.one_off.open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() in ENTER and not event.isAutoRepeat():
            if isinstance(focused, w.Button) and not focused.isChecked():
                focused.click()
            else:
                self.advance()
        elif event.key() == Qt.Key.Key_Escape and self._can_cancel:
            self.cancel()
        elif event.text().isdecimal() and self._choices.isAncestorOf(focused or self):
            # The keyboard stays among the targets for more to be picked, until a die is typed.
            self.take_keyboard()
            if isinstance(box := self.focusWidget(), QLineEdit):
                QApplication.sendEvent(box, event)
        else:
            super().keyPressEvent(event)

    def _new_roll_box(self) -> RollBox:
        roll = RollBox(self._type, self._enter, self._typed.is_understood, in_a_list=self._whole)
        roll.box.installEventFilter(self._run)
        return roll

    def _go_ahead(self) -> None:
        """Rolls the dice that were left empty and commits, unless a choice is still open."""
        if not self._dice_are_understood():
            return
        if self._offers_its_default():
            self.advance()
            if not (self.draft and self.draft.complete):
                return
        if self.draft and not self.draft.complete:
            self.roll_the_rest()
        if self.draft and self.draft.complete:
            self._commit_if_complete()
        elif self.draft:
            w.show_text(self._error, "First make the choice below.")

    def _dice_are_understood(self) -> bool:
        """Returns whether every die box can be read, and focuses the first that cannot."""
        refused = next((e for e in self._rolls.shown if not self._typed.is_understood(e)), None)
        if refused:
            refused.box.setFocus(Qt.FocusReason.TabFocusReason)
            refused.box.selectAll()
        return refused is None

    def _forget(self) -> None:
        self._typed.texts, self._run.is_parted = {}, False
        self._room_to_read = 0
        if self.layout() is not None:
            self.one_off.hide()
            self._overrule.setChecked(False)

    def _type(self, question: Question, text: str) -> None:
        """Goes on to the next die as soon as this one can have no further digit."""
        if not self.draft or self._passes_on(self.draft, question, text):
            return
        self._take_text(question, text)
        taken = not self._whole and question.key in self.draft.answers
        if taken and is_finished(question.dice, text) and self._wants_another_die():
            self._ask_for_the_next_die()
            self._run.left(question, text)

    def _wants_another_die(self) -> bool:
        return bool(self.draft and self.draft.open and self.draft.open[0].kind == "roll")

    def _ask_for_the_next_die(self) -> None:
        self.take_keyboard()

    def _return_to(self, roll: Question, text: str) -> None:
        self._take_text(roll, text)
        for each in self._rolls.shown:
            if each.question.key == roll.key:
                each.box.setFocus()

    def _take_text(self, question: Question, text: str) -> None:
        if self.draft:
            self._redraft(self._typed.taking(self.draft, question, text))

    def _passes_on(self, draft: Draft, question: Question, text: str) -> bool:
        """Takes pasted faces beyond one roll's as the next roll's, and says so."""
        if not (parted := self._typed.taking_the_first(draft, question, text)):
            return False
        draft, rest = parted
        self._redraft(draft)
        self.take_keyboard()
        self._type(draft.open[0], rest)
        return True

    def _enter(self, question: Question) -> None:
        if not (draft := self.draft):
            return
        if question.answered:
            if draft.complete and not self._raised_by_dice:
                self._commit_if_complete()
            else:
                self.take_keyboard()
        elif self._typed.texts.get(question.key, "").strip():
            self._dice_are_understood()
        else:
            self._answer(question, thrown(question.dice, self.random))

    def _answer(self, question: Question, answer: Answer) -> None:
        if self.draft:
            self._go_on_with(self.draft.answering({question.key: answer}), stay=question.several)

    def _grant(self, roll: Question, one_off: OneOff) -> None:
        if self.draft:
            self._redraft(self.draft.granting(roll, one_off))
            # What was typed for other dice would look like an answer to these.
            self._typed.forget(self._typed.texts.keys() - self._asked.keys())

    def _flip(self, key: str) -> None:
        self._answer(self._asked[key], not self._asked[key].answer)

    def _go_on_with(self, draft: Draft, *, stay: bool = False) -> None:
        earlier = self.draft.answers if self.draft else {}
        self._typed.forget(draft.answers.keys() - earlier.keys())
        self._redraft(draft)
        if not (stay and self._choices.isAncestorOf(self.window().focusWidget() or self.window())):
            self.take_keyboard()

    def _amend(self, key: str, value: int) -> None:
        if self.draft:
            self._redraft(self.draft.answering({key: value}))
            # After a click on an arrow, the next digit is meant for the die that is asked for.
            is_clicked = QApplication.mouseButtons() & Qt.MouseButton.LeftButton
            if is_clicked and any(each.kind == "roll" for each in self.draft.open[:1]):
                self.take_keyboard()

    def _redraft(self, draft: Draft) -> None:
        self.draft, self._answered_in = draft, draft.before
        self._show()

    def _commit_if_complete(self) -> None:
        # Reading the amounts may change the draft, and one that is refused holds it back.
        if w.all_understood(self._amounts) and self.draft and self.draft.complete:
            self._commit_now(self.draft)

    def _commit_now(self, draft: Draft) -> None:
        # Committing redraws the owner, which may hand this panel its next draft.
        self.draft = None
        try:
            self._commit(draft)
        finally:
            if self.draft is None:
                self.hide()
        self.committed.emit(draft)
