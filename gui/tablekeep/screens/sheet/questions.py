"""Asks for a roll's dice and choices, and offers its reactions, in a narrow column."""

from __future__ import annotations

import random

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.play.asking import AmountBox, ChoiceBox, RollBox
from tablekeep.play.one_off_bar import OneOffBar
from tablekeep.theme import Space
from tablekeep.widgets.pool import Option, OptionButtons, WidgetPool
from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.dice.typed import read_roll, thrown
from tablekeep_rules.engine.fight.draft import Answer, Draft, Question
from tablekeep_rules.engine.fight.fight import STAND_INS
from tablekeep_rules.engine.procedures.checks import PASSES
from tablekeep_rules.engine.procedures.reactions import HARDEST_BLOW
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views import prompts


class Questions(QWidget):
    """Shows a draft's questions. Its owner answers `answered` with the draft that follows."""

    # All the answers, the new one among them.
    answered = Signal(object)
    # The one-off bar is finished with.
    left = Signal()
    # The keyboard has left a die's box.
    box_left = Signal()

    def __init__(self, *, in_a_row: bool = False) -> None:
        """A row stays one line high, so it leaves out the ruling on whether a check passes."""
        super().__init__()
        self._in_a_row = in_a_row
        self._draft: Draft | None = None
        self._asked: dict[str, Question] = {}
        self._typed: dict[str, str] = {}
        self._rolls = WidgetPool(self._roll_box, w.column(gap=Space.XS))
        self.one_off = OneOffBar(self._rolls, self._grant, self.left.emit)
        self._choices = WidgetPool(lambda: ChoiceBox(self._answer), w.column())
        self.amounts = WidgetPool(lambda: AmountBox(self._amend), w.column(gap=Space.XS))
        self._offers = OptionButtons(icon="bolt", wrap=not in_a_row)
        self._confirms = OptionButtons("chip", between=" – ", wrap=not in_a_row)
        # Its owner finds a place for these, and for `amounts`.
        self.misses = OptionButtons("chip")
        self.misses.picked.connect(self.flip)
        self._offers.picked.connect(self.flip)
        self._confirms.picked.connect(self.flip)
        parts = (self._rolls, self.one_off, self._offers, self._choices, self._confirms)
        self.setLayout((w.row if in_a_row else w.column)(*parts, gap=6))

    def _roll_box(self) -> RollBox:
        return RollBox(
            self._type,
            self._enter,
            lambda box: self.box_left.emit(),
            in_a_list=True,
            has_room=self._in_a_row,
        )

    def forget(self) -> None:
        self._typed = {}
        self.one_off.hide()

    def show_draft(self, draft: Draft, *, dice: bool, rulings: bool, answered: bool = True) -> None:
        """Shows the questions, with die boxes, `answered` ones and rulings only if asked."""
        self._draft, questions = draft, prompts.in_sight(draft)
        self._asked, labels = {e.key: e for e in questions}, prompts.labels(draft, questions)
        labels |= (soaked := prompts.past_armor(draft))
        if not rulings:
            questions = [
                each
                for each in questions
                if not prompts.is_ruling(each) or prompts.is_gms_call(each) or each.key in soaked
            ]

        def of(*kinds: str) -> list[Question]:
            return [each for each in questions if each.kind in kinds]

        own = [each for each in of("roll") if dice and (rulings or each.who not in STAND_INS)]
        own = [each for each in own if answered or not each.answered]
        for box, each in self._rolls.paired_with(own):
            label = labels[each.key]
            box.ask(each, label, label, self._typed.get(each.key, prompts.as_typed(each)))
        several = [each for each in questions if prompts.needs_choosing(each)]
        for choice, each in self._choices.paired_with(several):
            choice.ask(each, labels[each.key], prompts.states_of(draft, each))
        # Points that were not spent ahead of the dice are no longer on offer.
        rolled = (n for n, each in enumerate(questions) if each.kind == "roll" and each.answered)
        passed = [] if rulings else questions[: next(rolled, 0)]
        amounts = [e for e in of("number") if e.answer or e not in passed or e.most == HARDEST_BLOW]
        for amount, each in self.amounts.paired_with(amounts):
            number = each.answer if isinstance(each.answer, int) else 0
            amount.show_value(each.key, labels[each.key], number, 0, each.most)
        self._offers.show_options(
            [Option(e.key, e.text, e.cost, bool(e.answer), e.about) for e in of("offer")]
        )
        misses, about = prompts.miss_labels(draft, of("confirm")), "The GM says that it misses (M)"
        self.misses.show_options(
            [Option(k, name, "", not self._asked[k].answer, about) for k, name in misses.items()]
        )
        others = [each for each in of("confirm") if each.key not in misses]
        # A check that has a number to reach needs no word from the GM.
        settled = not rulings and any(
            e.kind == "check" and e.verdict and e.text for e in draft.remarks
        )
        if self._in_a_row or settled:
            others = [each for each in others if not each.text.endswith(PASSES)]
        self._confirms.show_options(
            [
                Option(e.key, labels[e.key], "Yes" if e.answer else "No", bool(e.answer))
                for e in others
            ]
        )

    @property
    def awaits_a_die(self) -> bool:
        return any(roll.question.open for roll in self._rolls.shown)

    def take_keyboard(self) -> bool:
        """Moves the keyboard to the next thing to answer, and returns whether there is one."""
        waiting = self._draft.open[0].key if self._draft and self._draft.open else ""
        for roll in self._rolls.shown:
            if roll.question.key == waiting:
                roll.box.setFocus()
                return True
        for choice in self._choices.shown:
            if choice.question.key == waiting:
                choice.take_keyboard()
                return True
        return False

    def go_to_amount(self) -> None:
        for amount in self.amounts.shown[-1:]:
            amount.field.setFocus(Qt.FocusReason.TabFocusReason)

    def begin_die(self, digit: str) -> None:
        for roll in self._rolls.shown:
            if roll.box.hasFocus():
                roll.box.insert(digit)

    def call_a_miss(self) -> None:
        if self._draft and (hit := prompts.likeliest_miss(self._draft)):
            self._answer(hit, False)

    def typed_answers(self, *, insist: bool = True) -> dict[str, Answer] | None:
        """Returns the answers with all that is typed, or None once a box has been refused.

        With `insist`, the keyboard goes back to that box.
        """
        answers = dict(self._draft.answers) if self._draft else {}
        for roll in self._rolls.shown:
            if text := self._typed.get(roll.question.key, "").strip():
                try:
                    answers[roll.question.key] = read_roll(roll.question.dice, text)
                except TablekeepError as error:
                    w.refuse(roll.box, str(error))
                    if insist:
                        roll.box.setFocus(Qt.FocusReason.TabFocusReason)
                        roll.box.selectAll()
                    return None
        return answers

    def _type(self, question: Question, text: str) -> None:
        self._typed[question.key] = text

    def _enter(self, question: Question) -> None:
        if (answers := self.typed_answers()) is not None:
            answers.setdefault(question.key, thrown(question.dice, random.random))
            self.answered.emit(answers)

    def _answer(self, question: Question, answer: Answer) -> None:
        if (answers := self.typed_answers()) is not None:
            self.answered.emit(answers | {question.key: answer})

    def _amend(self, key: str, number: int) -> None:
        if key in self._asked and self.isVisible():
            self._answer(self._asked[key], number)

    def flip(self, key: str) -> None:
        self._answer(self._asked[key], not self._asked[key].answer)

    def _grant(self, roll: Question, one_off: OneOff) -> None:
        if self._draft:
            self.answered.emit(self._draft.granting(roll, one_off).answers)
