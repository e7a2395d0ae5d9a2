"""On this screen a player types or taps dice, rolls them, and looks back at earlier rolls."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from random import random
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout

from tablekeep import widgets as w
from tablekeep.screens.dice_tray.faces import Faces
from tablekeep.screens.dice_tray.favourites import Favourites
from tablekeep.screens.dice_tray.field import TrayField, with_bonus, with_die
from tablekeep.screens.dice_tray.odds_card import OddsCard
from tablekeep.shell.screen import Screen
from tablekeep.theme import Space, scaled
from tablekeep.widgets.overrides import raises_safely
from tablekeep.workspace import Workspace
from tablekeep.workspace.rolls import Favourite, PastRoll
from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.dice.odds import MAX_EFFORT, QUICK_EFFORT, Odds, TooLargeToCount
from tablekeep_rules.dice.rolling import Rolled, roll
from tablekeep_rules.dice.syntax import FormulaError
from tablekeep_rules.documents.character import Character

if TYPE_CHECKING:
    from tablekeep.screens.journal.table_picker import TablePicker

_OPEN_LABEL = re.compile(r"\[[^\]]*")
_ODDS_HEIGHT = 330
_TABLES_MS = 100
_QUICK_DICE = (3, 4, 5, 6, 7, 8, 10, 12, 20, 100)
_EXAMPLES = "Try 3d7+2, 4d6kh3, d20 adv, d6! (explodes), 10d10>=8 (successes), 4dF or 6#3d6."


class DiceScreen(Screen):
    """This screen shows the tray and its odds, beside the history of rolls."""

    def __init__(self, workspace: Workspace, random: Callable[[], float] = random) -> None:
        super().__init__(workspace)
        self._random = random
        # Every face of the rolls that were made here, by their ids.
        self._rolled: dict[int, Rolled] = {}
        self._stale = True
        self._replaceable = False

        self.field = TrayField("Dice", "Type dice, or tap them below")
        self.field.textChanged.connect(self._edited)
        self.field.returnPressed.connect(self.roll)
        self.roll_button = w.button("Roll", self.roll, kind="primary", icon="dice")
        self.message = w.caption(wrap=True)
        self.total, self.rolled_text, self.faces = w.number(tone="accent"), w.elided(), Faces()
        self.rolled_text.setFixedWidth(scaled(120))
        tray = w.Card(
            w.row((self.field, 1), self.roll_button),
            self.message,
            self._quick_buttons(),
            Favourites(workspace.rolls, self._roll_favourite, self.field.text),
            w.divider(),
            w.row(w.column(self.total, self.rolled_text, gap=0), (self.faces, 1), gap=Space.M),
            gap=Space.M,
        )
        self.odds = OddsCard(partial(self._show_odds, MAX_EFFORT))
        header = w.PageHeader("Dice", "Roll anything, and see its exact odds as you type.")
        self.odds.setMinimumHeight(scaled(_ODDS_HEIGHT))
        self._under_tray = w.column()
        table = w.ScrollPage(tray, self._under_tray, self.odds, margin=0)
        both = w.row((table, 5), (self._history(), 2), gap=Space.L)
        self.setLayout(w.centred(w.column(header, (both, 1), gap=Space.L, margin=Space.L)))
        self.setFocusProxy(self.field)
        self._show_roll(None)
        workspace.rolls.changed.connect(self._follow_history)
        self.reveal("d20")

    def reveal(self, target_id: str) -> None:
        """Puts dice into the tray, given their text, or rolls a table, given its id."""
        if "#=" in target_id:
            self.tables.roll(target_id)
            return
        self.field.setText(target_id)
        self._await_dice()

    @cached_property
    def tables(self) -> TablePicker:
        """The journal's tables, which are looked for only once the screen has been drawn."""
        from tablekeep.screens.journal.table_picker import TablePicker

        self.workspace.pages.look_again()
        w.add(self._under_tray, picker := TablePicker(self.workspace))
        picker.show()
        return picker

    def shortcuts(self) -> Mapping[str, str]:
        return {"Enter": "Roll the dice, or roll an earlier roll again"}

    def roll(self) -> None:
        try:
            expression = Expression(self.field.text())
        except FormulaError as error:
            self._show_fault(error)
            self.field.setFocus()
            self.field.setCursorPosition(error.position)
            return
        new = []
        for _ in range(expression.times):
            rolled = roll(expression, self._random)
            faces = ", ".join(str(face) for handful in rolled.handfuls for face in handful.faces)
            total = str(rolled.total)
            new.append(self.workspace.rolls.made("", rolled.text, total, total, faces))
            self._rolled[new[-1].id] = rolled
        self.workspace.rolls.add(*new)
        self.history.select(new[-1].id)
        if len(new) > 1:
            totals = ", ".join(past.total for past in new)
            self.message.setText(f"{expression.reading} They came to {totals}.")
        self._await_dice()

    def _quick_buttons(self) -> w.FlowLayout:
        dice = (
            w.button(f"d{n}", partial(self._add_die, n), kind="chip", tip=f"Add a d{n}")
            for n in _QUICK_DICE
        )
        return w.FlowLayout(
            *dice,
            w.button("−1", partial(self._add_bonus, -1), kind="chip", tip="Subtract 1"),
            w.button("+1", partial(self._add_bonus, 1), kind="chip", tip="Add 1"),
            gap=Space.XS,
        )

    def _history(self) -> QVBoxLayout:
        self.rolls = w.ObjectListModel(self._describe, parent=self)
        self.history = w.CardList("Earlier rolls", self.rolls, avatars=False, empty="No rolls yet")
        self.history.current_changed.connect(self._show_roll)
        self.history.opened.connect(self._roll_again)
        self.forget = w.button("Clear", self._clear, kind="quiet")
        return w.column(w.row(w.section("History"), w.STRETCH, self.forget), (self.history, 1))

    def _describe(self, past: PastRoll) -> w.Row:
        who = past.who and self.workspace.get(Character, past.who)
        title = f"{who.shown_name}: {past.title}" if who else past.title
        told = past.result if past.who or past.result != past.total else past.faces
        return w.Row(title, told, badge=past.total, badge_tone="accent", tip=past.faces)

    @raises_safely
    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._follow_history()
        if self.workspace.campaign:
            QTimer.singleShot(_TABLES_MS, self, lambda: self.tables)

    def _follow_history(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.rolls.set_items(self.workspace.rolls.history)
            self.forget.disable_because("" if self.rolls.items else "Nothing has been rolled.")

    def _clear(self) -> None:
        self.workspace.rolls.forget(*self.rolls.items)

    def _roll_favourite(self, favourite: Favourite) -> None:
        self.field.setText(favourite.dice)
        self.roll()

    def _await_dice(self) -> None:
        """Keeps the dice for another roll, but lets any that are typed or tapped replace them."""
        self._replaceable = True
        self.field.setFocus()
        self.field.selectAll()

    def _add_die(self, sides: int) -> None:
        self.field.setText(with_die("" if self._replaceable else self.field.text(), sides))
        self._replaceable = False
        self.field.setFocus()
        self.field.end(False)

    def _add_bonus(self, change: int) -> None:
        self.field.setText(with_bonus(self.field.text(), change))
        self.field.setFocus()

    def _roll_again(self, past: PastRoll) -> None:
        if past.who:
            self.workspace.navigate.emit("characters", past.who)
        elif past.result != past.total:
            self.tables.roll_named(past.title)
        else:
            self.field.setText(past.title)
            self.roll()

    def _show_roll(self, past: PastRoll | None) -> None:
        self.total.setText(past.total if past else "–")
        self.rolled_text.setText(past.title if past else "Press Enter")
        self.faces.show_value(self._rolled.get(past.id) if past else None)

    def _edited(self, text: str) -> None:
        self._replaceable = False
        self._show_fault(None)
        self.roll_button.disable_because("" if text.strip() else "Type or tap some dice first.")
        if text.strip():
            self._show_odds(QUICK_EFFORT)
        else:
            self.odds.show_notice("Type or tap some dice to see their odds.")

    def _show_odds(self, effort: int) -> None:
        """Shows the odds if they take no more than `effort`, or else offers to count them."""
        text = self.field.text()
        try:
            expression = Expression(text)
            self.message.setText(expression.reading or _EXAMPLES)
            w.restyle(self.message, tone="accent" if expression.reading else "muted")
            self.odds.show_value(text.strip(), Odds.of_expression(expression, effort))
        except TooLargeToCount as error:
            if effort < MAX_EFFORT:
                self.odds.show_notice("These dice have many outcomes.", offer_to_count=True)
            else:
                self.odds.show_notice(f"{error.problem}. You can still roll these.")
        except FormulaError as error:
            # A sum, word or label that is half typed is no mistake yet; the last chart stays up.
            rest = text[error.position :]
            if rest.strip() and not rest.isalpha() and not _OPEN_LABEL.fullmatch(rest):
                self._show_fault(error)
                self.odds.show_notice("The odds will show once the dice can be read.")

    def _show_fault(self, error: FormulaError | None) -> None:
        self.field.mark_fault(error.position if error else None)
        self.message.setText(f"{error.problem}." if error else _EXAMPLES)
        self.field.setAccessibleDescription(str(error or ""))
        w.restyle(self.message, tone="danger" if error else "muted")
