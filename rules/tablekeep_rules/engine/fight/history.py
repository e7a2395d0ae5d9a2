"""Keeps a fight's past as snapshots. Undo never replays, and redo never rerolls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tablekeep_rules.engine.commands import Command, NextTurn
from tablekeep_rules.engine.commands.group import ActInGroup
from tablekeep_rules.engine.fight.draft import Answer, Draft, JoinedDraft
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.recording import record_of
from tablekeep_rules.engine.fight.remark import Remark


class LogEntry(NamedTuple):
    """Holds what the log says of one command."""

    round: int
    label: str
    lines: tuple[str, ...]
    # The names of those whom the players could not see at the time.
    unseen: tuple[str, ...] = ()
    # What it takes to play the command again, as `recording` wrote it. It is checked when used.
    record: Any = None

    @staticmethod
    def of(draft: Draft, record: Any = None) -> LogEntry:
        before, after = draft.before, draft.after
        # One who has just come into sight is no secret, and one who left unseen stays one.
        unseen = dict.fromkeys(
            each.name
            for each in dict.fromkeys((*before, *after))
            for last in [after if each.id in after.combatants else before]
            if last.is_unseen(last[each.id])
        )
        return LogEntry(before.round, draft.label, tuple(draft.lines), tuple(unseen), record)

    def saved(self) -> dict[str, object]:
        """Returns the entry as the log's file holds it."""
        optional = ("unseen", "record")
        return {key: value for key, value in self._asdict().items() if value or key not in optional}

    @staticmethod
    def read(saved: object) -> LogEntry:
        """Returns the entry that was saved. A damaged line of the log costs that line alone."""
        match saved:
            case {"round": int(number), "label": str(label), "lines": list(lines), **rest}:
                unseen = names if isinstance(names := rest.get("unseen"), list) else []
                said, hidden = tuple(map(str, lines)), tuple(map(str, unseen))
                return LogEntry(number, label, said, hidden, rest.get("record"))
        return LogEntry(0, "This entry could not be read", ())


class Step(NamedTuple):
    """A step is one command as it was played, with the fight on either side of it."""

    before: Fight
    after: Fight
    command: Command
    answers: dict[str, Answer]
    entry: LogEntry
    # Where that is in the log, which goes on after a fight has ended.
    place: int
    payments: tuple[Remark, ...]

    @staticmethod
    def of(draft: Draft, entry: LogEntry, place: int) -> Step:
        payments = tuple(each for each in draft.remarks if each.kind == "payment")
        return Step(draft.before, draft.after, draft.command, draft.answers, entry, place, payments)


class HistoryChange(NamedTuple):
    """A change is what one undo takes back: the last steps are `dropped`, and others `added`."""

    label: str
    dropped: Sequence[Step]
    added: Sequence[Step]

    @property
    def after(self) -> Fight:
        return self.added[-1].after if self.added else self.dropped[0].before

    @property
    def place(self) -> int:
        """Returns where in the log it begins."""
        return (self.dropped or self.added)[0].place

    @property
    def reverse(self) -> HistoryChange:
        return HistoryChange(self.label, self.added, self.dropped)


class History:
    """Holds a fight as it is now, its log, and the changes that can be undone or redone."""

    def __init__(self, fight: Fight, log: list[LogEntry]) -> None:
        self.fight = fight
        self.log = log
        # The steps that have led to the fight since it was opened, and any recalled before those.
        self.steps: list[Step] = []
        self._done: list[HistoryChange] = []
        self._undone: list[HistoryChange] = []
        self._latest: Draft | None = None
        # The drafts of the last change, which need not be played again to be shown.
        self._just_played: Sequence[Draft] = ()
        # The group's turn that was last asked for, with its last step.
        self._joined: tuple[Step, JoinedDraft] | None = None

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    @property
    def to_undo(self) -> HistoryChange | None:
        return self._done[-1].reverse if self._done else None

    @property
    def to_redo(self) -> HistoryChange | None:
        return self._undone[-1] if self._undone else None

    def last_draft(self) -> Draft | None:
        """Returns the last action with its dice as they fell, for a reaction that comes late."""
        last = self.steps[-1] if self.steps else None
        if last and not (self._latest and self._latest.answers is last.answers):
            self._latest = Draft(last.before, last.command, last.answers)
        return last and self._latest

    def actions(self) -> Iterator[list[Step]]:
        """Yields the steps of each action, the latest action first. A group's turn is one."""
        end = len(self.steps)
        for start in reversed(range(end)):
            command, earlier = self.steps[start].command, self.steps[start - 1].command
            goes_on = isinstance(command, ActInGroup) and not command.is_first
            if not (start and goes_on and isinstance(earlier, ActInGroup) and not earlier.is_last):
                yield self.steps[start:end]
                end = start

    def start_of_rewind(self, rounds: int) -> int | None:
        """Returns how many steps stay if the last action takes back rounds, or for 0 one action.

        A round goes back to where the same turn began. None means that the steps end too soon.
        """
        start, cause = len(self.steps), None
        for action in self.actions():
            then, passes = action[0].before, isinstance(action[0].command, NextTurn)
            if not then.round:
                return start
            if cause and rounds:
                who, goal = then.combatants.get(cause.acting), cause.round - rounds
                if then.round < goal or (then.round == goal and not (who and who.began >= goal)):
                    return start
            start -= len(action)
            if cause and not (rounds or passes):
                return start
            cause = cause or (None if passes else then)
        return None

    def draft_of(self, action: Sequence[Step]) -> Draft:
        """Returns one of `actions` as it was played."""
        last = action[-1]
        if len(action) == 1:
            latest = self.last_draft() if last is self.steps[-1] else None
            latest = latest or next(
                (e for e in self._just_played if e.answers is last.answers), None
            )
            return latest or Draft(last.before, last.command, last.answers)
        if not (self._joined and self._joined[0] is last):
            self._joined = last, JoinedDraft([self.draft_of([each]) for each in action])
        return self._joined[1]

    def change_by(
        self, label: str, drafts: Sequence[Draft], kept: int | None = None
    ) -> HistoryChange:
        """Returns the change that puts the drafts after the first `kept` steps, or after all."""
        dropped = [] if kept is None else self.steps[kept:]
        first = dropped[0].place if dropped else len(self.log)
        staying = len(self.steps) - len(dropped)
        earlier, added = self.steps[staying - 1].before if staying else None, []
        for place, each in enumerate(drafts, first):
            entry, earlier = LogEntry.of(each, record_of(each, earlier)), each.before
            added.append(Step.of(each, entry, place))
        self._latest, self._just_played = drafts[-1] if drafts else None, drafts
        return HistoryChange(label, dropped, added)

    def commit(self, draft: Draft, *, replacing: bool = False) -> None:
        self.make(self.change_by(draft.label, [draft], -1 if replacing else None), merge=replacing)

    def make(self, change: HistoryChange, *, merge: bool = False) -> None:
        """Makes a change. With `merge` it replaces the last step, and joins the last change."""
        self._apply(change)
        if merge and self._done:
            last = self._done.pop()
            label = last.label if last.added[1:] or last.dropped else change.label
            dropped = last.dropped if last.added else [*change.dropped, *last.dropped]
            change = HistoryChange(label, dropped, [*last.added[:-1], *change.added])
        self._done.append(change)
        self._undone = []

    def undo(self) -> None:
        self._undone.append(self._done.pop())
        self._apply(self._undone[-1].reverse)

    def redo(self) -> None:
        self._done.append(self._undone.pop())
        self._apply(self._done[-1])

    def _apply(self, change: HistoryChange) -> None:
        self.steps[len(self.steps) - len(change.dropped) :] = change.added
        self.log[change.place :] = [each.entry for each in change.added]
        self.fight = change.after
