"""A command in a fight is run by asking what it needs and then committing it to the stage."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from tablekeep import widgets as w
from tablekeep.play import DraftPanel
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import Downtime, RunningFight, Stage
from tablekeep_rules.documents.kinds import RULES_KINDS
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Answer, Draft
from tablekeep_rules.engine.fight.history import Step
from tablekeep_rules.views.follow_up import FollowUp
from tablekeep_rules.views.group_turn import group_turn
from tablekeep_rules.views.result import is_eventful

if TYPE_CHECKING:
    from tablekeep.play.correction_panel import CorrectionPanel
    from tablekeep.play.group_panel import GroupPanel

Perform = Callable[[commands.Command], None]
P = TypeVar("P", bound=DraftPanel)
_PASSING = (commands.NextTurn, commands.End)


class CommandRunner(QObject):
    """This runs commands on `stage`: the fight, or the party's downtime once that is over."""

    changed = Signal()
    about_to_play = Signal()
    # A command is waiting in `panel`.
    asked = Signal()

    def __init__(self, workspace: Workspace, running: RunningFight, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._running = workspace, running
        self._before_next_turn: Draft | None = None
        self._undone: Draft | None = None
        self._result_at_opening = self._recall_last_result()
        self._single = DraftPanel()
        # These two are made when they are first wanted.
        self._group: GroupPanel | None = None
        self._correction: CorrectionPanel | None = None
        self.panels = w.panel(w.column(self._single))
        self.stage = self._stage()
        running.changed.connect(self._follow)
        workspace.kind_changed.connect(self._follow_sheets)

    @property
    def panel(self) -> DraftPanel:
        """Returns the one of `panels` that is waiting for answers, if any is."""
        waiting = (each for each in (self._group, self._correction) if each and each.draft)
        return next(waiting, self._single)

    @property
    def group(self) -> GroupPanel | None:
        """Returns the group's panel while it is open."""
        return self._group if self.panel is self._group else None

    @property
    def question(self) -> str:
        """Returns the heading over what is being asked. A group's panel has its own."""
        if self.panel is self._correction:
            return "Correct an action"
        return self._single.draft.label if self._single.draft else ""

    def act_as_group(self, weapon: str, selected: Callable[[], Sequence[str]]) -> None:
        """Opens the turn of the group that is acting. Once open, it changes how they aim."""
        from tablekeep.play.group_panel import GroupPanel

        self.about_to_play.emit()
        if self.group:
            self.group.next_aim()
        elif self.settle(self.panel):
            if not (turn := group_turn(self._running.fight, weapon)):
                self._workspace.told.emit(
                    "Only copies of a foe or one player’s characters act as one."
                )
                return
            self._group = self._group or self._put_in(GroupPanel(self._running, selected))
            self._group.open(turn)
            self.asked.emit()

    def correct(self, place: int | None = None) -> None:
        """Opens the action at a place in the log to be corrected, or else the latest."""
        from tablekeep.play.correction_panel import TOO_EARLY, CorrectionPanel

        self.about_to_play.emit()
        if self.panel is not self._correction and not self.settle(self.panel):
            return
        place = self._latest_action() if place is None else place
        if not self._running.recall(place):
            self._workspace.told.emit(TOO_EARLY)
        elif place > self._running.history.steps[-1].place:
            self._workspace.told.emit("What came after the fight can be undone, but not corrected.")
        else:
            self._before_next_turn = None
            self._correction = self._correction or self._put_in(CorrectionPanel(self._running))
            self._correction.open(place)
            self.asked.emit()

    def _latest_action(self) -> int:
        """Returns the place in the log of the last step that did more than pass the turn."""
        running, steps = self._running, self._running.history.steps
        for place in reversed(range(len(running.history.log))):
            if not running.recall(place):
                break
            step = steps[min(place - steps[0].place, len(steps) - 1)]
            if not isinstance(step.command, _PASSING):
                return step.place
        return steps[-1].place if steps else 0

    def _recall_last_result(self) -> tuple[Step, Draft] | None:
        """Returns the last step, with the result that was on show when the fight was closed."""
        running, history = self._running, self._running.history
        if running.fight.ended or not running.fight.round:
            return None
        place = len(history.log) - 1
        # A group's turn is whole only once the action before it has begun.
        while running.recall(place) and len(list(islice(history.actions(), 3))) < 3:
            place -= 1
        for action in islice(history.actions(), 2):
            if is_eventful(result := history.draft_of(action)):
                return history.steps[-1], result
            if not isinstance(action[-1].command, commands.NextTurn):
                break
        return None

    def _put_in(self, panel: P) -> P:
        """Adds a panel, whose end is announced as that of any other question is."""
        panel.random = self._single.random
        panel.cancelled.connect(self._single.cancelled)
        panel.committed.connect(self._single.committed)
        if layout := self.panels.layout():
            layout.addWidget(panel)
        return panel

    def perform(self, command: commands.Command) -> None:
        self.about_to_play.emit()
        if self.stage.fight.ended:
            self._workspace.told.emit("This fight is over. Undo takes it up again.")
        elif self.settle(self.panel):
            self._ask(Draft(self.stage.fight, command), self.stage.commit)

    def follow_up(self, offer: FollowUp) -> None:
        if offer.rounds_back is None:
            self.perform(offer.command)
            return
        self.about_to_play.emit()
        running, history = self._running, self._running.history
        while (first := history.start_of_rewind(offer.rounds_back)) is None:
            if not running.recall(history.steps[0].place - 1):
                self._workspace.told.emit("The fight goes back as far as it can be corrected.")
                first = 0
                break
        if obstacle := running.sheets.obstacle_to_correcting(first):
            self._workspace.told.emit(obstacle)
        else:
            noted = Draft(history.steps[first].before, offer.command)
            running.rewrite(noted.label, [noted], first)

    def next_turn(self, under_way: DraftPanel) -> None:
        if self.group:
            self.group.advance()
            return
        passing = under_way.draft and isinstance(under_way.draft.command, commands.NextTurn)
        if self.stage.fight.round and self.settle(under_way) and not passing:
            self.about_to_play.emit()
            self._before_next_turn = self._running.history.last_draft()
            self.perform(commands.NextTurn())

    def settle(self, panel: DraftPanel) -> bool:
        """Commits the panel's draft if it is complete, and returns whether play can go on."""
        draft = panel.draft
        if draft is None or not (draft.answers or panel is self.panel):
            return True
        own_step = "The group’s turn" if panel is self._group else ""
        own_step = "The correction" if panel is self._correction else own_step
        if draft.complete and not own_step:
            panel.advance()
            return True
        what = own_step or f"“{draft.label}”"
        self._workspace.told.emit(f"{what} is not finished. Esc drops it.")
        panel.take_keyboard()
        return False

    def undo(self, under_way: DraftPanel) -> None:
        """Takes back what is being asked or else the last step, and keeps its dice on offer."""
        if self.panel.draft:
            self._undone = self._single.draft
            self.panel.cancel()
        elif under_way.half_done:
            self._undone = under_way.half_done
            under_way.take_back()
        else:
            self._undone = self._running.last_draft()
            self._running.undo()
        self.changed.emit()

    @property
    def undone(self) -> Draft | None:
        """Returns what was just taken back, if it had dice and nothing has happened since."""
        draft, fight = self._undone, self.stage.fight
        if not (draft and draft.before is fight and fight.round):
            return None
        return draft if any(e.kind == "roll" and e.answered for e in draft.questions) else None

    def take_up_undone(self) -> None:
        if draft := self.undone:
            self._ask(draft, self.stage.commit, ask=True)

    def reopenable(self) -> list[Draft]:
        """Returns the latest steps that have answers to change."""
        return [each for each in self._latest_steps() if each.questions]

    def last_result(self) -> Draft | None:
        """Returns the latest step that has a result to show, or all of a group's turn."""
        history = self._running.history
        for step, action in zip(self._latest_steps(), history.actions(), strict=False):
            if is_eventful(whole := history.draft_of(action) if action[1:] else step):
                return whole
        last, result = self._result_at_opening or (None, None)
        return result if history.steps and history.steps[-1] is last else None

    def _latest_steps(self) -> list[Draft]:
        """Returns the last step, and the one before it if the last only passed the turn."""
        if self._running.fight.ended or not (last := self._running.history.last_draft()):
            return []
        earlier = self._before_next_turn
        passed = isinstance(last.command, commands.NextTurn)
        return [last, earlier] if passed and earlier and earlier.after is last.before else [last]

    def reopen(self, step: Draft, answers: Mapping[str, Answer]) -> None:
        """Plays a step again with the same dice and these further answers."""
        self._ask(step.answering(answers), self._replace, ask=True)

    def reopen_last(self) -> None:
        for step in self.reopenable()[:1]:
            self.reopen(step, {})

    def _replace(self, draft: Draft) -> None:
        running, last = self._running, self._running.history.last_draft()
        if last is None or last.before is draft.before:
            running.commit(draft, replacing=True)
            return
        running.undo()
        running.commit(draft, replacing=True)
        self._before_next_turn = draft
        self._ask(Draft(running.fight, last.command, last.answers), running.commit)

    def _ask(self, draft: Draft, commit: Callable[[Draft], None], *, ask: bool = False) -> None:
        self._single.take_up(draft, commit, ask=ask)
        if self._single.draft:
            self.asked.emit()

    def _stage(self) -> Stage:
        workspace, running = self._workspace, self._running
        party = running.party() if running.fight.ended else []
        free = [each for each in party if not workspace.fights.holding(each.id)]
        calendar = workspace.campaign_of(running.file)
        return Downtime(workspace, free, calendar=calendar, after=running) if free else running

    def _follow(self) -> None:
        """Drops any waiting question, which was about the fight as it stood before."""
        self.panel.clear()
        self.stage = self._stage()
        self.changed.emit()

    def _follow_sheets(self, kind: str) -> None:
        if self._running.fight.ended and kind in ("character", "campaign", "fight", *RULES_KINDS):
            self._follow()
