"""Lays out a draft's questions, its result and its buttons."""

import sys
from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.play.asking import AmountBox, ChoiceBox, RollBox
from tablekeep.play.one_off_bar import OneOffBar
from tablekeep.play.result_card import ResultCard
from tablekeep.play.result_parts import LINE
from tablekeep.play.scrolling_rows import ROW, ScrollingRows
from tablekeep.play.typed_dice import TypedDice
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import Option, OptionButtons, WidgetPool
from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.engine.fight.draft import Answer, Draft, JoinedDraft, Question
from tablekeep_rules.views import prompts
from tablekeep_rules.wording import dotted

_BOXES_AND_HEADLINE, _MOST_LINES_KEPT = 130, 8


class Handlers(NamedTuple):
    """Holds the functions that the controls call."""

    new_roll_box: Callable[[], RollBox]
    grant: Callable[[Question, OneOff], None]
    answer: Callable[[Question, Answer], None]
    amend: Callable[[str, int], None]
    flip: Callable[[str], None]
    go_ahead: Callable[[], None]
    roll: Callable[[], None]
    cancel: Callable[[], None]


class DraftView(QWidget):
    """This shows a draft, and changes nothing in it.

    Nothing moves as dice are answered: the card's room is kept for it, and each new question goes
    under those already there. Only a finished result that needs more room is given it. With
    `whole`, it is a form that asks all at once and has no card.
    """

    # It has been laid out anew, and may want scrolling into view.
    redrawn = Signal()

    def __init__(self, on: Handlers, accept: str, *, can_cancel: bool, whole: bool) -> None:
        super().__init__()
        self.draft: Draft | None = None
        # A past result, which stays on the card until this draft has one of its own.
        self.last: Draft | None = None
        self._lines_of_last = 0
        self._whole, self._typed = whole, TypedDice()
        # The height that the dice and the card would like, and the most that there is room for.
        self._room_wanted, self._most_room = 0, sys.maxsize
        # The height that a finished result has needed. It is kept, so that buttons move only once.
        self._room_to_read = 0
        self._raised_by_dice: set[str] = set()
        self._asked: dict[str, Question] = {}
        self._on, self._accept_words, self._can_cancel = on, accept, can_cancel
        # An owner with little width sets this, and the buttons then wrap.
        self.is_narrow = False
        self.hide()

    def _make_controls(self) -> None:
        """Makes the controls when they are first wanted, since many a panel never asks a thing."""
        if self.layout() is not None:
            return
        on, whole = self._on, self._whole
        grid = w.FlowLayout(cell_width=scaled(170)) if whole else None
        self._rolls = WidgetPool(on.new_roll_box, grid)
        self.one_off = OneOffBar(self._rolls, on.grant, self.take_keyboard)
        tip = "A bonus, advantage or ±1d for one roll (B, or ↑ and ↓ in its box)"
        self._granting = w.button("±", self.one_off.open, kind="quiet", tip=tip)
        self._granting.setAccessibleName("One-off bonus")
        w.focus_by_tab_only(self._granting)
        self._choices = WidgetPool(lambda: ChoiceBox(on.answer), w.column())
        self._amounts = WidgetPool(lambda: AmountBox(on.amend, live=True))
        self._confirms = OptionButtons("chip", between=" – ")
        self._offers = OptionButtons(icon="bolt")
        self._offer_rows = ScrollingRows(self._offers, 3)
        self._amount_rows = None if whole else ScrollingRows(self._amounts, 4)
        self._roll_rows = None if whole else ScrollingRows(self._rolls, 4)
        self._error, self.outcome = w.caption(tone="danger", wrap=True), ResultCard(scrolls=True)
        self._accept = w.button(self._accept_words, on.go_ahead, kind="primary", tip="Enter")
        self._roll = w.button("Roll for me", on.roll, icon="dice", tip="R")
        self._overrule = w.button("Overrule", self._show, kind="quiet", tip="Change the result (O)")
        self._overrule.setCheckable(True)
        cancel = w.button("Cancel", on.cancel, kind="quiet", tip="Esc")
        buttons = (self._accept, self._roll, self._overrule, cancel)
        why = [] if whole else [self.outcome.why]
        footer = (
            w.FlowLayout(*buttons, *why, gap=Space.XS)
            if self.is_narrow
            else w.row(*buttons, w.STRETCH, *why, gap=Space.XS)
        )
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
        self._confirms.picked.connect(on.flip)
        self._offers.picked.connect(on.flip)
        cancel.setVisible(self._can_cancel)

    @property
    def buttons_end(self) -> int:
        """Returns how far down the panel Accept ends or, while a choice holds it back, that."""
        # Someone who types the dice is not about to click, and must see what they have raised.
        is_typing = self._rolls.isAncestorOf(self.window().focusWidget() or self)
        if self._next_choice() or (is_typing and self._fresh_choice()):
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

    def show_whole_result(self, height: int) -> None:
        """Makes room for all of a result that waits for Accept, in a panel of up to this height."""
        if not (self.draft and self.draft.complete):
            return
        most = height - (self.height() - self._upper.height())
        wanted = self._room_to_read
        if hidden := self.outcome.height_out_of_sight:
            # Rows that were squeezed take back their room before the card gets any.
            rows = (e for e in (self._roll_rows, *self._under_the_card) if e and e.isVisible())
            wanted = self._upper.height() + hidden
            wanted += sum(max(each.sizeHint().height() - each.height(), 0) for each in rows)
        self._room_to_read = min(wanted, most)
        self._keep_room(min(self._room_wanted, self._most_room))

    @property
    def _rows_for_points(self) -> int:
        """Points that are spent before the dice take a row, and those spent after them another."""
        first = self.draft.questions[:1] if self.draft else []
        return 2 * any(each.kind == "number" and each.most for each in first)

    def _keep_room(self, height: int) -> None:
        """Gives the dice, the card and the reactions a height that none of them can change."""
        if self._roll_rows:
            self._upper.setFixedHeight(max(height, self._room_to_read))

    def take_keyboard(self) -> None:
        """Moves the keyboard to the next thing to answer."""
        self._make_controls()
        for roll in self._rolls.shown:
            if self._is_next(roll.question):
                roll.box.setFocus()
                return
        if choice := self._next_choice() or self._fresh_choice():
            choice.take_keyboard()
        elif self._amounts.shown and not self._rolls.shown:
            self._amounts.shown[0].field.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self._accept.setFocus()

    def _is_next(self, question: Question) -> bool:
        return bool(self.draft and self.draft.open and self.draft.open[0].key == question.key)

    def _next_choice(self) -> ChoiceBox | None:
        return next((each for each in self._choices.shown if self._is_next(each.question)), None)

    def _fresh_choice(self) -> ChoiceBox | None:
        return next(
            (e for e in self._choices.shown if e.question.key in self._raised_by_dice), None
        )

    def _offers_its_default(self) -> bool:
        choice = None if self._whole else self._next_choice()
        return bool(choice and choice.shows_an_answer)

    def _show(self) -> None:
        if not (draft := self.draft):
            return
        self._make_controls()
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
            roll.ask(each, label, caption, self._typed.text_for(each))
        several = [each for each in questions if prompts.needs_choosing(each)]
        for choice, each in self._choices.paired_with(several):
            choice.ask(each, labels[each.key], prompts.states_of(draft, each))
        for box, each in self._amounts.paired_with(of("number")):
            amount = each.answer if isinstance(each.answer, int) else 0
            box.show_value(each.key, labels[each.key], amount, 0, each.most)
        self._confirms.show_options([_switch(draft, each, labels) for each in of("confirm")])
        self._offers.show_options([_switch(draft, each, labels) for each in of("offer")])
        if self._amount_rows:
            self._amount_rows.reserve(self._rows_for_points)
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
        if past and (result := self.outcome.result):
            self._lines_of_last = len(result.touched) + len(result.quotes)
        after_a_group = isinstance(self.last, JoinedDraft)
        lines = max(prompts.lines_expected(draft), self._lines_of_last * after_a_group)
        self._room_wanted = scaled(_BOXES_AND_HEADLINE + LINE * min(lines, _MOST_LINES_KEPT))
        self._keep_room(min(self._room_wanted, self._most_room))


def _switch(draft: Draft, question: Question, labels: Mapping[str, str]) -> Option:
    name = labels[question.key]
    if question.kind == "confirm":
        return Option(question.key, name, "Yes" if question.answer else "No", bool(question.answer))
    target = prompts.reaction_target(draft, question)
    aside = dotted("" if target in name else target, question.cost)
    return Option(question.key, name, aside, bool(question.answer), question.about)
