"""Undoes a sheet's steps, which are on the workspace's stack or in a running fight's history."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from shiboken6 import isValid

from tablekeep.workspace.undo import WRITE_A_NOTE, UndoStep

if TYPE_CHECKING:
    from tablekeep.screens.sheet.attempt import Attempt
    from tablekeep.workspace import Workspace
    from tablekeep.workspace.stages import RunningFight
    from tablekeep_rules.engine.fight.history import LogEntry

_MOST_ROLLS = 50


class _FightStep(NamedTuple):
    fight: RunningFight
    entry: LogEntry
    # Where the workspace's stack stood.
    mark: tuple[int, str]
    notes: int


class _Roll(NamedTuple):
    attempt: Attempt
    # Takes its card away.
    close: Callable[[], None]
    notes: int


class SheetUndo:
    """Takes back a fight's step only if a sheet made it and nothing has happened since.

    A note does not count as something that has happened, though Undo takes it back in its turn.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._stack = workspace, workspace.undo_stack
        self._done: list[_FightStep] = []
        self._undone: list[_FightStep] = []
        self._rolls: list[_Roll] = []

    def note(self, fight: RunningFight) -> None:
        self._done.append(_FightStep(fight, fight.history.log[-1], self._mark, self._notes))
        self._undone.clear()

    def note_roll(self, attempt: Attempt, close: Callable[[], None]) -> None:
        """Keeps a roll that changed no file, and so is in neither history, to undo in its turn."""
        self._rolls = [*self._rolls[-_MOST_ROLLS:], _Roll(attempt, close, self._notes)]

    @property
    def _roll_to_undo(self) -> _Roll | None:
        for roll in reversed(self._rolls):
            if roll.attempt.has_landed and roll.attempt.changed_nothing and roll.attempt.can_change:
                return roll if roll.notes >= self._notes else None
        return None

    def undo_label(self) -> str | None:
        if roll := self._roll_to_undo:
            return roll.attempt.draft.label
        if (step := self._to_undo) and step.notes >= self._notes:
            return step.entry.label
        return self._stack.undoText() if self._stack.canUndo() else None

    def redo_label(self) -> str | None:
        if step := self._to_redo:
            return step.entry.label
        return self._stack.redoText() if self._stack.canRedo() else None

    def undo(self) -> None:
        if roll := self._roll_to_undo:
            roll.close()
            roll.attempt.strike_from_history()
        elif (step := self._to_undo) and step.notes >= self._notes:
            self.undo_step()
        else:
            self._stack.undo()

    def undo_step(self) -> None:
        """Takes back the latest step that is no note. The notes written since then stay."""
        if step := self._to_undo:
            self._undone.append(self._done.pop())
            step.fight.undo()
            return
        stack, workspace, first = self._stack, self._workspace, self._mark[0]
        later = (stack.command(nth) for nth in range(first, stack.index()))
        notes = [change for each in later if isinstance(each, UndoStep) for change in each.changes]
        stack.setIndex(first - 1)
        for note in notes:
            if written := note.applied_to(workspace.library.find(note.kind, note.id)):
                workspace.save(written, label=WRITE_A_NOTE)

    def redo(self) -> None:
        if step := self._to_redo:
            self._done.append(self._undone.pop())
            step.fight.redo()
        else:
            self._stack.redo()

    @property
    def place(self) -> object:
        """Returns something that differs once anything has been done or undone."""
        return self._mark, self._to_undo

    @property
    def _notes(self) -> int:
        """Returns how many of the stack's latest steps are notes."""
        return self._stack.index() - self._mark[0]

    @property
    def _mark(self) -> tuple[int, str]:
        index = self._stack.index()
        while self._stack.text(index - 1) == WRITE_A_NOTE:
            index -= 1
        return index, self._stack.text(index - 1)

    def _is_current(self, step: _FightStep) -> bool:
        return step.mark == self._mark and isValid(step.fight)

    @property
    def _to_undo(self) -> _FightStep | None:
        for step in self._done[-1:]:
            history = step.fight.history
            if self._is_current(step) and history.undo_label and history.log[-1] is step.entry:
                return step
        return None

    @property
    def _to_redo(self) -> _FightStep | None:
        for step in self._undone[-1:]:
            if self._is_current(step) and step.fight.history.redo_label == step.entry.label:
                return step
        return None
