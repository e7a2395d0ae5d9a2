"""A check that a page calls for, with a line for each character who is present."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.attempt import Attempt
from tablekeep.screens.sheet.questions import Questions
from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace, attendance
from tablekeep.workspace.stages import Stage
from tablekeep_rules.documents.character import Character
from tablekeep_rules.editing.journal.rolls import CheckSpan, check_called
from tablekeep_rules.engine.commands import RollCheck
from tablekeep_rules.engine.fight.draft import Answer
from tablekeep_rules.engine.procedures.checks import checks_of
from tablekeep_rules.engine.procedures.costs import barred
from tablekeep_rules.wording import dotted, in_words


class CharacterCheck(QWidget):
    """One character's check. It lands as on their sheet, once its dice are typed or rolled."""

    # Whether the keyboard is to move on.
    played = Signal(bool)

    def __init__(
        self, workspace: Workspace, undoing: SheetUndo, who: Character, called: CheckSpan
    ) -> None:
        super().__init__()
        self._workspace, self._undoing, self.who, self._called = workspace, undoing, who, called
        self.attempt: Attempt | None = None
        self.questions, self._result = Questions(in_a_row=True), w.Chip()
        self.questions.answered.connect(self._play)
        self.questions.box_left.connect(self.take_typed)
        name = w.elided(who.shown_name)
        name.setFixedSize(scaled(120), scaled(38))
        stage = self._stage()
        assert stage
        creature = stage.fight[who.id]
        named = check_called(called.check, creature, called.speciality)
        options = [("", "Choose a check"), *((e.key, e.name) for e in checks_of(creature))]
        other = w.DropDown(f"Check for {who.shown_name}", options, "")
        other.chosen.connect(self._begin)
        asked = w.row(self.questions, self.questions.amounts, w.STRETCH)
        self.setLayout(w.row(name, other, (asked, 1), self._result))
        self._subject = called.speciality or ("" if named else called.check)
        # One who cannot try sits it out, unless the GM chooses a check for them.
        roll = named and RollCheck(who.id, named.key)
        self._unable = roll.obstacles(stage.fight) if roll else barred(creature, "cannot_act")
        key = named.key if named and not self._unable else ""
        other.setVisible(not key)
        self._begin(key)

    @property
    def is_waiting(self) -> bool:
        return bool(self.attempt and not self.attempt.has_landed)

    @property
    def verdict(self) -> str:
        """It is "pass" or "fail", or empty while there is neither."""
        remarks = self.attempt.draft.remarks if self.attempt and self.attempt.has_landed else ()
        return next((e.verdict for e in remarks if (e.kind, e.who) == ("check", self.who.id)), "")

    @property
    def _can_change(self) -> bool:
        """A roll that changed nothing can be thought better of, whatever the others did since."""
        return not self.attempt or self.attempt.can_change or self.attempt.changed_nothing

    def roll(self) -> None:
        if self.attempt and self.is_waiting:
            self.attempt.typing = False
            self._play(self.questions.typed_answers())

    def take_typed(self) -> None:
        """Takes dice that were typed with no Enter after them."""
        if self.attempt and self.attempt.typing:
            answers = self.questions.typed_answers(insist=False)
            if answers != self.attempt.draft.answers:
                self._play(answers, moves_on=False)

    def follow_undo(self) -> None:
        if (attempt := self.attempt) and attempt.was_undone():
            attempt.strike_from_history()
            self._begin(self._key)

    def _stage(self) -> Stage | None:
        saved = self._workspace.get(Character, self.who.id)
        return self._workspace.fights.stage_for(saved) if saved else None

    def _begin(self, key: str) -> None:
        if self.attempt and self._can_change:
            self.attempt.take_back()
        self._key, self.attempt = key, None
        self.questions.forget()
        self._play({})

    def _play(self, answers: Mapping[str, Answer] | None, *, moves_on: bool = True) -> None:
        if answers is None or not self._can_change:
            return
        if self.attempt:
            self.attempt.take_back()
        stage = self._stage()
        checks = checks_of(stage.fight[self.who.id]) if stage else []
        if not (stage and (check := next((e for e in checks if e.key == self._key), None))):
            self.attempt = None
        else:
            if not self.attempt:
                command = RollCheck(
                    self.who.id, check.key, self._called.needs, subject=self._subject
                )
                self.attempt = Attempt(self._workspace, self._undoing, self.who.id, command)
                self.attempt.typing = self.attempt.accepted = True
            self.attempt.play(stage, answers)
            self.questions.show_draft(self.attempt.draft, dice=True, rulings=False)
        self.played.emit(moves_on)
        self.show_state()

    def show_state(self) -> None:
        attempt = self.attempt
        call = attempt.callout if attempt and attempt.has_landed else None
        self.questions.setVisible(attempt is not None)
        for part in (self.questions, self.questions.amounts):
            part.setEnabled(self._can_change)
        self._result.setVisible(bool(call or self._unable))
        if call:
            tone = {"pass": "good", "fail": "danger"}.get(self.verdict, "accent")
            self._result.show_value(dotted(call.total, call.headline), tone)
            self._result.setToolTip(w.tooltip(call.detail, call.brief))
        elif self._unable:
            self._result.show_value(self._unable[0], "warn")
            self._result.setToolTip("Sits this out, unless you choose a check.")


class CheckPanel(QWidget):
    """Asks everyone who is present for a check. Anyone whose line is left empty sits it out."""

    def __init__(self, workspace: Workspace, undoing: SheetUndo, called: CheckSpan) -> None:
        super().__init__()
        party = attendance.playing(workspace, workspace.campaign)
        self.lines = [CharacterCheck(workspace, undoing, each, called) for each in party]
        self._rest = w.button("Roll the rest", self._roll_the_rest, kind="primary", icon="dice")
        self._told = w.elided(tone="muted")
        self.header = w.row(w.heading(called.text), (self._told, 1), self._rest)
        self.setLayout(w.column(*self.lines, gap=Space.XS))
        for line in self.lines:
            line.played.connect(self._move_on)
        self._show_state()

    @property
    def is_waiting(self) -> bool:
        return any(line.is_waiting for line in self.lines)

    @property
    def failed(self) -> list[Character]:
        return [line.who for line in self.lines if line.verdict == "fail"]

    def take_keyboard(self) -> None:
        if not any(line.is_waiting and line.questions.take_keyboard() for line in self.lines):
            self.setFocus()

    def follow_undo(self) -> None:
        for line in self.lines:
            line.follow_undo()

    def take_typed(self) -> None:
        for line in self.lines:
            line.take_typed()

    def _roll_the_rest(self) -> None:
        for line in self.lines:
            line.roll()

    def _move_on(self, moves_on: bool) -> None:
        self._show_state()
        if not moves_on:
            return
        at = next((n for n, line in enumerate(self.lines) if line is self.sender()), 0)
        onward = (line for line in self.lines[at:] + self.lines[:at] if line.is_waiting)
        any(line.questions.take_keyboard() for line in onward)

    def _show_state(self) -> None:
        for line in self.lines:
            line.show_state()
        self._rest.disable_because("" if self.is_waiting else "No one is waiting to roll.")
        if self.failed:
            self._told.setText(f"Failed: {in_words([each.shown_name for each in self.failed])}")
        elif self.lines:
            self._told.setText("Type real dice, or press Enter" * self.is_waiting)
        else:
            self._told.setText("No one is present.")
