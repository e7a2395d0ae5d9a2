"""One thing that a player does from the sheet, from the click until the next thing."""

from __future__ import annotations

import random
from collections.abc import Mapping
from typing import NamedTuple

from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.workspace import Workspace
from tablekeep.workspace.rolls import Roll
from tablekeep.workspace.stages import RunningFight, Stage
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.commands import Command, Use
from tablekeep_rules.engine.commands.attacked import Attacked
from tablekeep_rules.engine.fight.draft import Answer, Draft
from tablekeep_rules.engine.fight.fight import STAND_INS
from tablekeep_rules.engine.procedures.reactions import HARDEST_BLOW
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.callout import Callout, callout_of
from tablekeep_rules.views.turn import Intent, Turn


class _Landing(NamedTuple):
    # Where undo stood afterwards. A roll that changes nothing is no step there.
    place: object
    is_a_step: bool
    rolls: tuple[Roll, ...]


class Attempt:
    """Lands as soon as nothing is left to ask. A second thought undoes it and plays it again."""

    draft: Draft
    callout: Callout

    def __init__(
        self, workspace: Workspace, undoing: SheetUndo, who: str, wish: Command | Intent
    ) -> None:
        self._workspace, self._undoing, self.who, self.wish = workspace, undoing, who, wish
        self.turn: Turn | None = None
        # Whether the player's dice are typed, and whether they have made the opening choices.
        self.typing = self.accepted = False
        self._landing: _Landing | None = None

    @property
    def has_landed(self) -> bool:
        return self._landing is not None

    @property
    def can_change(self) -> bool:
        """Whether it is still to land, or else is the latest thing that was done."""
        return self._landing is None or self._landing.place == self._undoing.place

    @property
    def changed_nothing(self) -> bool:
        return not (self._landing and self._landing.is_a_step)

    @property
    def awaits_accept(self) -> bool:
        """Whether a target or an amount has to be settled before it can land."""
        return not self.accepted and (self._has_choices or self.awaits_damage)

    @property
    def awaits_damage(self) -> bool:
        return any(each.most == HARDEST_BLOW and not each.answered for each in self.draft.questions)

    @property
    def _has_choices(self) -> bool:
        if not (turn := self.turn):
            return False
        varies = any(e and e.owned.rule.variable for e in (turn.action, *turn.chosen_riders))
        return varies or bool(turn.attack and turn.fight.enemies_of(turn.who)[1:])

    def play(self, stage: Stage, answers: Mapping[str, Answer]) -> None:
        """Runs it on the stage as it now stands, and lands it if it can."""
        fight, command = stage.fight, self._command(stage)
        waits = self._has_choices and not self.accepted
        draft = Draft(fight, command, answers, None if self.typing or waits else random.random)
        # The GM's creatures are not the player's to roll for.
        while draft.open and (roll := draft.open[0]).kind == "roll" and roll.who in STAND_INS:
            draft = draft.answering({roll.key: roll.dice.roll(random.random)})
        self.draft, self.callout = draft, callout_of(draft, self.who, self._title())
        if draft.complete and not self.awaits_accept:
            self._land(stage)

    def _command(self, stage: Stage) -> Command:
        if not isinstance(self.wish, Intent):
            return self.wish
        self.turn = Turn(stage.fight, stage.fight[self.who], self.wish)
        command = self.turn.command
        if command is None:
            raise TablekeepError("There is no one to attack.")
        # With no target named, the ability asks wherever there is a choice.
        return command._replace(targets=()) if isinstance(command, Use) else command

    def _title(self) -> str:
        if not (self.turn and self.turn.attack):
            return ""
        riders = [each.owned.name for each in self.turn.chosen_riders]
        return ", ".join((*riders, self.turn.attack.plan.name))

    def _land(self, stage: Stage) -> None:
        workspace, call = self._workspace, self.callout
        before = workspace.get(Character, self.who)
        stage.commit(self.draft)
        if in_a_fight := isinstance(stage, RunningFight):
            self._undoing.note(stage)
        rolls: tuple[Roll, ...] = ()
        if call.dice or isinstance(self.draft.command, Attacked):
            faces = ", ".join(str(each.shown) for each in call.dice)
            rolls = (workspace.rolls.made(self.who, call.title, call.brief, call.total, faces),)
            workspace.rolls.add(*rolls)
        is_a_step = in_a_fight or before != workspace.get(Character, self.who)
        self._landing = _Landing(self._undoing.place, is_a_step, rolls)

    def take_back(self) -> None:
        if self._landing and self._landing.is_a_step:
            self._undoing.undo()
        self.strike_from_history()

    def strike_from_history(self) -> None:
        landing, self._landing = self._landing, None
        if landing and landing.rolls:
            self._workspace.rolls.forget(*landing.rolls)

    def was_undone(self) -> bool:
        """Returns whether the Edit menu has taken it back."""
        undone = self._landing and self._landing.is_a_step and not self.can_change
        return bool(undone) and self._undoing.redo_label() == self.draft.label
