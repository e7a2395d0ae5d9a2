"""The places where a command is played and its result kept: in a fight, or outside one."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject, Signal

from tablekeep.workspace.fight_sheets import FightSheets, with_payments
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing.prep import fight_sync
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.creature.profile import Source
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.history import History, HistoryChange, LogEntry, Step
from tablekeep_rules.engine.fight.saving import Saver, changes_since, resumed
from tablekeep_rules.views import diary_lines

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace


class Stage(Protocol):
    """Holds the fight that a command runs on, and saves the result."""

    @property
    def fight(self) -> Fight: ...

    def commit(self, draft: Draft) -> None: ...


class Downtime:
    """Characters who are in no fight. Each command is a step on the workspace's undo stack.

    `after` is a fight that has just ended, whose log goes on.
    """

    def __init__(
        self,
        workspace: Workspace,
        characters: Sequence[Character],
        *,
        calendar: Campaign | None = None,
        after: RunningFight | None = None,
    ) -> None:
        self._workspace = workspace
        self._calendar, self._after = calendar, after
        rulebook = workspace.rulebook_for(calendar or characters[0])
        self.fight = downtime_fight(characters, rulebook)
        # Those who have no campaign keep their own time.
        timekeepers: Sequence[Campaign | Character] = [calendar] if calendar else characters
        self.fight.hours = max(each.hours_passed for each in timekeepers)

    def commit(self, draft: Draft) -> None:
        workspace = self._workspace
        characters = [
            diary_lines.after_play(own, self._as_played(own, each, draft.after.hours), draft)
            for each in draft.after
            if (own := workspace.get(Character, each.id))
        ]
        characters = [with_payments(workspace, each, draft.remarks) for each in characters]
        if not self._calendar and draft.after.hours != draft.before.hours:
            characters = [each.changed(hours_passed=draft.after.hours) for each in characters]
        campaign = self._calendar and workspace.get(Campaign, self._calendar.id)
        later = fight_sync.calendar_moved(draft.before, draft.after, campaign)
        self.fight = draft.after
        logged = [self._after.file] if self._after else []
        files = [each.changed(log_length=each.log_length + 1) for each in logged]
        logs = {each.id: [LogEntry.of(draft).saved()] for each in logged}
        workspace.save(*characters, *later, *files, label=draft.label, logs=logs)

    def _as_played(self, own: Character, who: Combatant, hours: int) -> Character:
        """Returns the character in its new state. One who lives after all has the fight's XP."""
        played = fight_sync.in_state_of(own, who, "", hours)
        if self._after and own.state.is_dead and own.id in self._after.fight.combatants:
            return fight_sync.paid(played, self._after.sheets.award, self._after.fight[own.id])
        return played


class RunningFight(QObject):
    """A fight with its own undo history. Every step is saved at once."""

    changed = Signal()

    def __init__(self, workspace: Workspace, file: SavedFight) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._saver = Saver()
        self.file = file
        self.sheets = FightSheets(workspace, self)
        self._resume()

    def load(self, file: SavedFight) -> None:
        """Takes in a changed file. One that differs only in its log leaves undo as it is."""
        same = file.changed(log_length=self.file.log_length) == self.file
        if file.ended and not self.file.ended:
            self._workspace.told.emit(f"“{file.shown_name}” has been ended elsewhere.")
        self.file = file
        if same:
            self.history.log = log_of(self._workspace, file)
        else:
            self._resume()
        self.changed.emit()

    def _resume(self) -> None:
        fight = resumed(self.file, self._workspace.rulebook_for(self.file), self.sheets.find)
        self.history = History(fight, log_of(self._workspace, self.file))
        self._earlier_steps = _recalled(list(self.history.log), fight)
        # The fight as the last step left it. Outside changes are laid over this one, so that
        # a change which is taken back leaves no trace.
        self._played = fight
        # The outside changes that came before the last step, and those that have come since.
        self._older_news: list[str] = []
        self._fresh_news = [] if fight.ended else changes_since(self.file, fight)

    @property
    def news(self) -> list[str]:
        """Returns what has changed outside the fight that the GM has not yet acknowledged."""
        return list(dict.fromkeys(self._older_news + self._fresh_news))

    def acknowledge(self) -> None:
        self._older_news, self._fresh_news, self._played = [], [], self.fight
        self.file = self._saver.saved(self.file, self.fight, len(self.history.log))
        self._workspace.save(self.file)
        self.changed.emit()

    @property
    def id(self) -> str:
        return self.file.id

    @property
    def fight(self) -> Fight:
        return self.history.fight

    def party(self) -> list[Character]:
        return self.sheets.party()

    def commit(self, draft: Draft, *, replacing: bool = False) -> None:
        if draft.after.ended and not self.fight.ended:
            # An end writes to the sheets, so it must first see what others have written.
            self._workspace.refresh()
            if self.fight.ended or self._workspace.get(SavedFight, self.id) is None:
                return
            if self.fight is not draft.before and not replacing:
                draft = Draft(self.fight, draft.command, draft.answers).rolled(random.random)
        change = self.history.change_by(draft.label, [draft], -1 if replacing else None)
        self._go(change, partial(self.history.make, change, merge=replacing))

    def rewrite(self, label: str, drafts: Sequence[Draft], kept: int | None = None) -> None:
        """Commits drafts as one step to undo, after the first `kept` steps or else after all."""
        if kept is not None and any(each.after.ended for each in drafts):
            fight = self.fight
            self._workspace.refresh()
            if self.fight is not fight or self._workspace.get(SavedFight, self.id) is None:
                self._workspace.told.emit(
                    "The fight has changed elsewhere, so it is not corrected."
                )
                return
        change = self.history.change_by(label, drafts, kept)
        self._go(change, partial(self.history.make, change))

    def last_draft(self) -> Draft | None:
        """Returns the latest step as a draft, whose answers can be changed."""
        steps = self.history.steps[-1:] if self.history.undo_label else ()
        return next((Draft(each.before, each.command, each.answers) for each in steps), None)

    def recall(self, place: int) -> bool:
        """Makes the history's steps reach back to a place in the log, and says whether they do."""
        steps = self.history.steps
        while not (steps and steps[0].place <= place):
            if (step := next(self._earlier_steps, None)) is None:
                return False
            steps.insert(0, step)
        return True

    def undo(self) -> None:
        if change := self.history.to_undo:
            self._go(change, self.history.undo)

    def redo(self) -> None:
        if change := self.history.to_redo:
            self._go(change, self.history.redo)

    def rename(self, name: str) -> None:
        self.file = self.file.changed(name=name)
        self._workspace.save(self.file)

    def catch_up(self) -> bool:
        """Takes in edited sheets and changed rules, and says whether there were any."""
        if self._refresh_for(self.fight, self.sheets.find) is None:
            return False
        self._catch_up_from(self._played, self.sheets.find)
        self._fresh_news = changes_since(self.file, self.fight)
        return True

    def _catch_up_from(self, fight: Fight, find: fight_sync.Finder) -> None:
        refresh = self._refresh_for(fight, find)
        self.history.fight = Draft(fight, refresh).after if refresh else fight

    def _refresh_for(self, fight: Fight, find: fight_sync.Finder) -> commands.Refresh | None:
        rulebook = self._workspace.rulebook_for(self.file)
        edited: dict[str, Source] = {
            each.id: own
            for each in fight
            if (own := find(each.id)) and own is not each.profile.source
        }
        stale = edited or rulebook is not fight.rulebook.own
        return commands.Refresh(edited, rulebook) if stale else None

    def _go(self, change: HistoryChange, move: Callable[[], None]) -> None:
        """Saves a change. Sheets go back through the steps dropped, and on through those added."""
        workspace, before = self._workspace, self.fight
        self.sheets.require_free(before, change.after)
        move()
        back = [before, *(each.before for each in reversed(change.dropped))]
        sheets = self.sheets.settle_payments(change, self.sheets.taken_back(back))
        # An undo here must not take back an edited sheet or changed rules.
        self._catch_up_from(change.after, self.sheets.finder(sheets))
        self._played = after = self.fight
        self._older_news, self._fresh_news = [] if after.ended else self.news, []
        log = self.history.log
        self.file = self._saver.saved(self.file, self.fight, len(log))
        on = [back[-1], *(each.after for each in change.added[:-1]), after]
        entries = [each.saved() for each in log[change.place :]]
        workspace.save(
            self.file,
            *self.sheets.handed_back(on, sheets).values(),
            *fight_sync.calendar_moved(before, after, workspace.campaign_of(self.file)),
            logs={self.id: entries} if entries else None,
        )
        self.sheets.keep_newcomers(before, back[-1], after)
        self.changed.emit()


def _recalled(log: list[LogEntry], fight: Fight) -> Iterator[Step]:
    """Yields the steps from before a fight was opened. Nothing is done until one is wanted."""
    if any(each.record for each in log):
        from tablekeep_rules.engine.fight.recalling import earlier_steps

        yield from earlier_steps(log, fight)


def log_of(workspace: Workspace, file: SavedFight) -> list[LogEntry]:
    return [LogEntry.read(entry) for entry in workspace.library.read_log(file)]
