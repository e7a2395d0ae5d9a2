"""Reads the dice that are typed for a draft, one at a time or in a run."""

import re
from collections.abc import Callable, Container
from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from tablekeep import widgets as w
from tablekeep.play.asking import RollBox
from tablekeep.widgets.buttons import ENTER
from tablekeep_rules.dice.typed import FinalTotal, is_finished, read_roll
from tablekeep_rules.engine.fight.draft import Draft, Question
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views import prompts


class TypedDice:
    """Holds the text of each die's box by the key of its question, and makes answers of it."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        # Whether a typed number already has its bonus in it.
        self.are_totals = False

    def text_for(self, roll: Question) -> str:
        return self.texts.get(roll.key, prompts.as_typed(roll, as_total=self.are_totals))

    def forget(self, keys: Container[str]) -> None:
        self.texts = {key: text for key, text in self.texts.items() if key not in keys}

    def is_understood(self, roll: RollBox) -> bool:
        """Returns whether the box is empty or readable. If not, it turns red and says why."""
        try:
            if text := self.texts.get(roll.question.key, "").strip():
                self._read(roll.question, text)
        except TablekeepError as error:
            w.refuse(roll.box, str(error))
            return False
        return True

    def taking(self, draft: Draft, roll: Question, text: str) -> Draft:
        """Returns the draft with this text for a roll. Half a number is no mistake yet."""
        self.texts[roll.key] = text
        answers = {key: each for key, each in draft.answers.items() if key != roll.key}
        with suppress(TablekeepError):
            answers[roll.key] = self._read(roll, text)
        return Draft(draft.before, draft.command, answers)

    def taking_the_first(self, draft: Draft, roll: Question, text: str) -> tuple[Draft, str] | None:
        """Of faces for several rolls, returns the draft with this one's, and the faces left."""
        count = sum(die.number for die in roll.dice.thrown)
        run = re.fullmatch(rf"((?:[0-9]+ +){{{count}}})([0-9][0-9 ]*)", text)
        if not (run and is_finished(roll.dice, run[1])):
            return None
        try:
            draft = draft.answering({roll.key: self._read(roll, run[1])})
        except TablekeepError:
            return None
        if not (draft.open and draft.open[0].kind == "roll"):
            return None
        self.texts[roll.key] = run[1].strip()
        return draft, run[2]

    def _read(self, roll: Question, text: str) -> int | FinalTotal:
        as_total = self.are_totals and not text.lstrip().startswith("=")
        return read_roll(roll.dice, f"={text}" if as_total else text)


class RunOfDice(QObject):
    """Takes the space, Tab, Enter, bonus or Backspace that follows a die which needed none."""

    def __init__(self, parent: QObject, return_to: Callable[[Question, str], None]) -> None:
        super().__init__(parent)
        self._return_to = return_to
        # The roll and the text of the box that the keyboard has just left by itself.
        self._just_left: tuple[Question, str] | None = None
        # Once dice are parted by such a key, digits with none between them are one number.
        self.is_parted = False

    def left(self, roll: Question, text: str) -> None:
        self._just_left = roll, text

    def forget_box(self) -> None:
        self._just_left = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = self._just_left and event.type() == QEvent.Type.KeyPress
        if not (pressed and self._just_left and isinstance(event, QKeyEvent)):
            return False
        key, text = event.key(), event.text()
        moves_on = key in ENTER or (key == Qt.Key.Key_Tab and not event.modifiers())
        if not (text or moves_on or key == Qt.Key.Key_Backspace):
            return False
        (roll, typed), self._just_left = self._just_left, None
        goes_on = self.is_parted and text.isdigit() and not typed.endswith(" ")
        if key == Qt.Key.Key_Backspace or text in ("+", "-") or goes_on:
            self._return_to(roll, typed[:-1] if key == Qt.Key.Key_Backspace else typed + text)
            return True
        if text in (" ", ","):
            self._just_left = roll, f"{typed.rstrip()} "
        parts = moves_on or text in (" ", ",")
        self.is_parted |= parts
        return parts
