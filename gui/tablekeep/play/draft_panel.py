"""The draft panel asks a draft's questions in place, shows what would happen, and commits it."""

import random
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.play.asking import AmountBox, ChoiceBox, RollBox
from tablekeep.play.one_off_bar import OneOffBar
from tablekeep.play.result_card import ResultCard
from tablekeep.play.result_parts import LINE
from tablekeep.play.scrolling_rows import ROW, ScrollingRows
from tablekeep.theme import Space, scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.pool import Option, OptionButtons, WidgetPool
from tablekeep.workspace.stages import Stage
from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.dice.typed import FinalTotal, is_finished, read_roll
from tablekeep_rules.engine.commands import Command
from tablekeep_rules.engine.fight.draft import Answer, Draft, JoinedDraft, Question
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views import prompts
from tablekeep_rules.wording import dotted

_BOXES_AND_HEADLINE, _MOST_LINES_KEPT = 130, 8


class DraftPanel(QWidget):
    """This panel previews a draft after each key, commits it on Enter, and hides without one.

    Nothing moves as dice are answered: the card's room is kept for it, and each new question goes
    under those already there. With `whole`, it is a form that asks all at once and has no card.
    """

    committed = Signal(object)
    cancelled = Signal()
    # It has been laid out anew, and may want scrolling into view.
    redrawn = Signal()

    def __init__(
        self, accept: str = "Accept", *, can_cancel: bool = True, whole: bool = False
    ) -> None:
        super().__init__()
        self.draft: Draft | None = None
        # A past result, which stays on the card until this draft has one of its own.
        self.last: Draft | None = None
        self.random: Callable[[], float] = random.random
        self._whole, self._totals = whole, False
        # The height that the dice and the card would like, and the most that there is room for.
        self._room_wanted, self._most_room = 0, sys.maxsize
        self._raised_by_dice: set[str] = set()
        self._typed: dict[str, str] = {}
        self._asked: dict[str, Question] = {}
        # The fight as it stood when the latest answer was given.
        self._answered_in: Fight | None = None
        # The roll and the text of the box that the keyboard has just left by itself.
        self._just_left: tuple[Question, str] | None = None
        # Once dice are parted by a space or Enter, digits with neither between them are one number.
        self._parts_dice = False
        self._accept_words, self._can_cancel = accept, can_cancel
        self.hide()

    def _make_controls(self) -> None:
        """Makes the controls when they are first wanted, since many a panel never asks a thing."""
        if self.layout() is not None:
            return
        whole = self._whole
        grid = w.FlowLayout(cell_width=scaled(170)) if whole else None
        self._rolls = WidgetPool(self._new_roll_box, grid)
        self.one_off = OneOffBar(self._rolls, self._grant, self.take_keyboard)
        tip = "A bonus, advantage or ±1d for one roll (B, or ↑ and ↓ in its box)"
        self._granting = w.button("±", self.one_off.open, kind="quiet", tip=tip)
        self._granting.setAccessibleName("One-off bonus")
        w.focus_by_tab_only(self._granting)
        self._choices = WidgetPool(lambda: ChoiceBox(self._answer), w.column())
        self._amounts = WidgetPool(lambda: AmountBox(self._amend, live=True))
        self._confirms = OptionButtons("chip", between=" – ")
        self._offers = OptionButtons(icon="bolt")
        self._offer_rows = ScrollingRows(self._offers, 3)
        self._amount_rows = None if whole else ScrollingRows(self._amounts, 4)
        self._roll_rows = None if whole else ScrollingRows(self._rolls, 4)
        self._error, self.outcome = w.caption(tone="danger", wrap=True), ResultCard(scrolls=True)
        self._accept = w.button(self._accept_words, self._go_ahead, kind="primary", tip="Enter")
        self._roll = w.button("Roll for me", self.roll_the_rest, icon="dice", tip="R")
        self._overrule = w.button("Overrule", self._show, kind="quiet", tip="Change the result (O)")
        self._overrule.setCheckable(True)
        cancel = w.button("Cancel", self.cancel, kind="quiet", tip="Esc")
        footer = w.row(self._accept, self._roll, self._overrule, cancel, w.STRETCH, gap=Space.XS)
        if not whole:
            footer.addWidget(self.outcome.why)
        self._questions: list[QWidget] = [self._choices, self._confirms]
        self._questions += [self._amounts] * whole
        # The card gives up room to reactions and points, which are then in sight with Accept.
        self._under_the_card = [each for each in (self._offer_rows, self._amount_rows) if each]
        granting = w.column(self._granting, w.STRETCH)
        rolls = w.row((self._roll_rows or self._rolls, 1), granting, gap=0)
        upper = w.column(rolls, (self.outcome, 1), *self._under_the_card, gap=Space.XS)
        self._upper = w.panel(upper)
        self._lower = w.column(*self._questions, self.one_off, gap=Space.XS)
        parts = (self._error, self._lower, footer) if whole else (footer, self._error, self._lower)
        self.setLayout(w.column(self._upper, *parts, gap=Space.S if whole else Space.XS + 2))
        self._confirms.picked.connect(self._flip)
        self._offers.picked.connect(self._flip)
        cancel.setVisible(self._can_cancel)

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
        answers = self.draft.answers if self.draft and keep_answers else {}
        if not keep_answers:
            self._forget()
        self.draft, self._commit = Draft(stage.fight, command, answers), stage.commit
        self._show()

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
        self._totals = totals
        for key, text in list(self._typed.items()):
            if key in self._asked:
                self._type(self._asked[key], text)

    @property
    def buttons_end(self) -> int:
        """Returns how far down the panel Accept ends or, while a choice holds it back, that."""
        if self._next_choice():
            return self.height()
        return self._upper.height() + Space.S + self._accept.sizeHint().height()

    def end_buttons_by(self, height: int) -> None:
        """Keeps less room for the card, within reason, so that Accept ends by this height."""
        room = height - Space.S - self._accept.sizeHint().height()
        # One row is for what the dice bring up, and another for points that are spent before them.
        first = self.draft.questions[:1] if self.draft else []
        rows = 1 + any(each.kind == "number" for each in first)
        self._most_room = max(room, scaled(_BOXES_AND_HEADLINE + LINE + ROW * rows))
        self._keep_room(min(self._room_wanted, self._most_room))

    def _keep_room(self, height: int) -> None:
        """Gives the dice, the card and the reactions a height that none of them can change."""
        if self._roll_rows:
            self._upper.setFixedHeight(height)

    def take_keyboard(self) -> None:
        """Moves the keyboard to the next thing to answer."""
        self._make_controls()
        for roll in self._rolls.shown:
            if self._is_next(roll.question):
                roll.box.setFocus()
                return
        fresh = [each for each in self._choices.shown if each.question.key in self._raised_by_dice]
        if choice := self._next_choice() or next(iter(fresh), None):
            choice.take_keyboard()
        elif self._amounts.shown and not self._rolls.shown:
            self._amounts.shown[0].field.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self._accept.setFocus()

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
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes the space, Enter, bonus or Backspace that follows a die which needed none."""
        pressed = self._just_left and event.type() == QEvent.Type.KeyPress
        if not (pressed and self._just_left and isinstance(event, QKeyEvent)):
            return False
        key, text = event.key(), event.text()
        if not (text or key in (*ENTER, Qt.Key.Key_Backspace)):
            return False
        (roll, typed), self._just_left = self._just_left, None
        goes_on = self._parts_dice and text.isdigit() and not typed.endswith(" ")
        if key == Qt.Key.Key_Backspace or text in ("+", "-") or goes_on:
            self._return_to(roll, typed[:-1] if key == Qt.Key.Key_Backspace else typed + text)
            return True
        if text in (" ", ","):
            self._just_left = roll, f"{typed.rstrip()} "
        parts = key in ENTER or text in (" ", ",")
        self._parts_dice |= parts
        return parts

    def _new_roll_box(self) -> RollBox:
        roll = RollBox(self._type, self._enter, self._is_understood, in_a_list=self._whole)
        roll.box.installEventFilter(self)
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

    def _is_understood(self, roll: RollBox) -> bool:
        """Returns whether the box is empty or readable. If not, it turns red and says why."""
        try:
            if text := self._typed.get(roll.question.key, "").strip():
                self._read(roll.question, text)
        except TablekeepError as error:
            w.refuse(roll.box, str(error))
            return False
        return True

    def _dice_are_understood(self) -> bool:
        """Returns whether every die box can be read, and focuses the first that cannot."""
        refused = next((each for each in self._rolls.shown if not self._is_understood(each)), None)
        if refused:
            refused.box.setFocus(Qt.FocusReason.TabFocusReason)
        return refused is None

    def _forget(self) -> None:
        self._typed, self._parts_dice = {}, False
        if self.layout() is not None:
            self.one_off.hide()
            self._overrule.setChecked(False)

    def _is_next(self, question: Question) -> bool:
        return bool(self.draft and self.draft.open and self.draft.open[0].key == question.key)

    def _next_choice(self) -> ChoiceBox | None:
        return next((each for each in self._choices.shown if self._is_next(each.question)), None)

    def _offers_its_default(self) -> bool:
        choice = None if self._whole else self._next_choice()
        return bool(choice and choice.shows_an_answer)

    def _read(self, question: Question, text: str) -> int | FinalTotal:
        as_total = self._totals and not text.lstrip().startswith("=")
        return read_roll(question.dice, f"={text}" if as_total else text)

    def _type(self, question: Question, text: str) -> None:
        """Goes on to the next die as soon as this one can have no further digit."""
        if not self.draft or self._passes_on(self.draft, question, text):
            return
        self._take_text(question, text)
        taken = not self._whole and question.key in self.draft.answers
        if taken and is_finished(question.dice, text) and self._wants_another_die():
            self._ask_for_the_next_die()
            self._just_left = question, text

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
        if not (draft := self.draft):
            return
        self._typed[question.key] = text
        answers = {key: each for key, each in draft.answers.items() if key != question.key}
        # Half a number is no mistake yet.
        with suppress(TablekeepError):
            answers[question.key] = self._read(question, text)
        self._redraft(Draft(draft.before, draft.command, answers))

    def _passes_on(self, draft: Draft, question: Question, text: str) -> bool:
        """Takes pasted faces beyond one roll's as the next roll's, and says so."""
        count = sum(die.number for die in question.dice.thrown)
        run = re.fullmatch(rf"((?:[0-9]+ +){{{count}}})([0-9][0-9 ]*)", text)
        if not (run and is_finished(question.dice, run[1])):
            return False
        try:
            draft = draft.answering({question.key: self._read(question, run[1])})
        except TablekeepError:
            return False
        if not (draft.open and draft.open[0].kind == "roll"):
            return False
        self._typed[question.key] = run[1].strip()
        self._redraft(draft)
        self.take_keyboard()
        self._type(draft.open[0], run[2])
        return True

    def _enter(self, question: Question) -> None:
        if not (draft := self.draft):
            return
        if question.answered:
            if draft.complete and not self._raised_by_dice:
                self._commit_if_complete()
            else:
                self.take_keyboard()
        elif self._typed.get(question.key, "").strip():
            self._dice_are_understood()
        else:
            self._answer(question, question.dice.roll(self.random))

    def _answer(self, question: Question, answer: Answer) -> None:
        if self.draft:
            self._go_on_with(self.draft.answering({question.key: answer}), stay=question.several)

    def _grant(self, roll: Question, one_off: OneOff) -> None:
        if self.draft:
            self._redraft(self.draft.granting(roll, one_off))
            # What was typed for other dice would look like an answer to these.
            self._typed = {key: text for key, text in self._typed.items() if key in self._asked}

    def _flip(self, key: str) -> None:
        self._answer(self._asked[key], not self._asked[key].answer)

    def _go_on_with(self, draft: Draft, *, stay: bool = False) -> None:
        earlier = self.draft.answers if self.draft else {}
        rolled = draft.answers.keys() - earlier.keys()
        self._typed = {key: text for key, text in self._typed.items() if key not in rolled}
        self._redraft(draft)
        if not (stay and self._choices.isAncestorOf(self.window().focusWidget() or self.window())):
            self.take_keyboard()

    def _amend(self, key: str, value: int) -> None:
        if self.draft:
            self._redraft(self.draft.answering({key: value}))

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

    def _show(self) -> None:
        if not (draft := self.draft):
            return
        self._make_controls()
        self._just_left = None
        questions = draft.all_questions if self._whole else prompts.in_sight(draft)
        self._asked = {each.key: each for each in questions}
        self._raised_by_dice = {each.key for each in prompts.raised_by_the_dice(draft)}
        labels = prompts.labels(draft, questions)
        crowded = [] if self._whole else prompts.in_a_crowd(questions)
        crowded += [] if self._whole else prompts.behind_a_choice(draft)
        rulings = [each for each in questions if prompts.is_ruling(each)] + crowded
        spending = any(each.most for each in crowded)
        self._overrule.set_text("Overrule or spend" if spending else "Overrule")
        if not self._overrule.isChecked():
            questions = [each for each in questions if each.answered or each not in rulings]

        hidden = [each for each in self._questions if each.isHidden()]

        def of(*kinds: str) -> list[Question]:
            return [each for each in questions if each.kind in kinds]

        for roll, each in self._rolls.paired_with(of("roll")):
            label = labels[each.key]
            caption = (
                prompts.rollers(draft, each) if self._whole else prompts.caption(draft, each, label)
            )
            typed = self._typed.get(each.key, prompts.as_typed(each, as_total=self._totals))
            roll.ask(each, label, caption, typed)
        several = [each for each in questions if prompts.needs_choosing(each)]
        for choice, each in self._choices.paired_with(several):
            choice.ask(each, labels[each.key], prompts.states_of(draft, each))
        for box, each in self._amounts.paired_with(of("number")):
            amount = each.answer if isinstance(each.answer, int) else 0
            box.show_value(each.key, labels[each.key], amount, 0, each.most)
        self._confirms.show_options([_switch(draft, each, labels) for each in of("confirm")])
        self._offers.show_options([_switch(draft, each, labels) for each in of("offer")])
        for rows in self._under_the_card:
            rows.fit()
        if self._roll_rows:
            self._roll_rows.fit()
            self._show_card(draft)
            for pool in hidden:
                if not pool.isHidden():
                    self._lower.removeWidget(pool)
                    self._lower.addWidget(pool)
        self._error.hide()
        to_roll = bool(draft.open) and draft.open[0].kind == "roll"
        # The two take turns in one place, so they are made alike in width.
        self._accept.setMinimumWidth(self._roll.sizeHint().width())
        self._accept.setVisible(self._whole or not to_roll)
        self._accept.setEnabled(self._whole or draft.complete or self._offers_its_default())
        self._roll.setVisible(to_roll)
        self._granting.setVisible(bool(self._rolls.shown))
        if not self._rolls.shown:
            self.one_off.hide()
        self._overrule.setVisible(bool(rulings))
        self.show()
        self.redrawn.emit()

    def _show_card(self, draft: Draft) -> None:
        past = None if draft.answers or draft.complete else self.last
        self.outcome.show_value(past or draft, is_past=past is not None)
        after_a_group = isinstance(self.last, JoinedDraft)
        lines = _MOST_LINES_KEPT if after_a_group else prompts.lines_expected(draft)
        self._room_wanted = scaled(_BOXES_AND_HEADLINE + LINE * min(lines, _MOST_LINES_KEPT))
        self._keep_room(min(self._room_wanted, self._most_room))


def _switch(draft: Draft, question: Question, labels: Mapping[str, str]) -> Option:
    name = labels[question.key]
    if question.kind == "confirm":
        return Option(question.key, name, "Yes" if question.answer else "No", bool(question.answer))
    target = prompts.reaction_target(draft, question)
    aside = dotted("" if target in name else target, question.cost)
    return Option(question.key, name, aside, bool(question.answer), question.about)
