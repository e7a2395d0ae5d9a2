"""One thing that a player does from the sheet, from the click until the next thing."""

from __future__ import annotations

import random
from collections.abc import Mapping
from typing import NamedTuple
from uuid import uuid4

from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.workspace import Workspace
from tablekeep.workspace.rolls import Favourite, PastRoll, Unfinished
from tablekeep.workspace.stages import RunningFight, Stage
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.commands import Command, RollCheck, Use
from tablekeep_rules.engine.commands.attacked import Attacked
from tablekeep_rules.engine.fight.draft import Answer, Draft
from tablekeep_rules.engine.fight.fight import STAND_INS, Fight
from tablekeep_rules.engine.fight.recording import unfinished_record
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.engine.procedures.attacks import WHICH_OFF_HAND
from tablekeep_rules.engine.procedures.reactions import HARDEST_BLOW, React, reactions_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.callout import ResultCallout, callout_of
from tablekeep_rules.views.turn import Intent, Turn


class _Landing(NamedTuple):
    # Where undo stood afterwards. A roll that changes nothing is no step there.
    place: object
    is_a_step: bool
    rolls: tuple[PastRoll, ...]


class Attempt:
    """Lands as soon as nothing is left to ask. A second thought undoes it and plays it again.

    Until then, one that is under way is kept among the workspace's unfinished rolls.
    """

    draft: Draft
    callout: ResultCallout

    def __init__(
        self, workspace: Workspace, undoing: SheetUndo, who: str, wish: Command | Intent
    ) -> None:
        self._workspace, self._undoing, self.who, self.wish = workspace, undoing, who, wish
        self.turn: Turn | None = None
        # Whether the player's dice are typed, and whether they have made the opening choices.
        self.typing = self.accepted = False
        # Why the rules would not have this ability used now.
        self.doubts: list[str] = []
        self._landing: _Landing | None = None
        # Its key among the unfinished rolls, and the title that it was kept under.
        self.key, self.title = uuid4().hex, ""
        self.is_kept = False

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
        """Whether a target, an amount or a doubt has to be settled before it can land."""
        return not self.accepted and bool(self._has_choices or self.awaits_damage or self.doubts)

    @property
    def awaits_damage(self) -> bool:
        return any(each.most == HARDEST_BLOW and not each.answered for each in self.draft.questions)

    @property
    def _has_choices(self) -> bool:
        if not (turn := self.turn):
            return False
        varies = any(e and e.owned.rule.variable for e in (turn.action, *turn.chosen_riders))
        return varies or bool(turn.attack and turn.fight.enemies_of(turn.who)[1:])

    def _doubts(self, fight: Fight) -> list[str]:
        who = fight[self.who]
        if isinstance(self.wish, React):
            return costs.obstacles(fight, who, reactions_of(who)[self.wish.reaction])
        if isinstance(self.wish, RollCheck):
            return self.wish.obstacles(fight)
        used = (self.turn.action, *self.turn.chosen_riders) if self.turn else ()
        return [text for each in used if each for text in each.obstacles]

    def play(self, stage: Stage, answers: Mapping[str, Answer]) -> None:
        """Runs it on the stage as it now stands, and lands it if it can."""
        fight, command = stage.fight, self._command(stage)
        self.doubts = self._doubts(fight)
        waits = (self._has_choices or self.doubts) and not self.accepted
        roller = None if self.typing or waits else random.random
        draft = Draft(fight, command, answers, roller, getattr(self, "draft", None))
        # The GM's creatures are not the player's to roll for.
        while draft.open and (roll := draft.open[0]).kind == "roll" and roll.who in STAND_INS:
            draft = draft.answering({roll.key: roll.dice.roll(random.random)})
        self.draft, self.callout = draft, callout_of(draft, self.who, self._title(draft))
        if draft.complete and not self.awaits_accept:
            self.give_up()
            self._land(stage)
        elif self._is_under_way:
            kept = Unfinished(self.who, self.callout.title, unfinished_record(draft), self.typing)
            self.is_kept = True
            self._workspace.rolls.keep_unfinished(self.key, kept)

    @property
    def _is_under_way(self) -> bool:
        """Whether there is more to it than a click: a die, a blow, or a turn that has begun."""
        draft, is_chosen = self.draft, isinstance(self.wish, Intent)
        is_blow = isinstance(draft.command, Attacked)
        return bool(self.is_kept or draft.answers or is_blow or (draft.lines and not is_chosen))

    def give_up(self) -> None:
        self.is_kept = False
        self._workspace.rolls.keep_unfinished(self.key, None)

    @property
    def was_finished_elsewhere(self) -> bool:
        return self.is_kept and self.key not in self._workspace.rolls.unfinished

    def keep_as_favourite(self) -> None:
        if self.turn:
            intent, name = self.turn.intent, self.callout.title
            kept = Favourite(name, "", self.who, intent.kind, intent.key, intent.riders)
            self._workspace.rolls.add_favourite(kept)

    def _command(self, stage: Stage) -> Command:
        if not isinstance(self.wish, Intent):
            return self.wish
        self.turn = Turn(stage.fight, stage.fight[self.who], self.wish)
        command = self.turn.command
        if not self.turn.intent.kind:
            raise TablekeepError("The sheet no longer has that.")
        if command is None:
            raise TablekeepError("There is no one to attack.")
        # With no target named, the ability asks wherever there is a choice.
        return command._replace(targets=()) if isinstance(command, Use) else command

    def _title(self, draft: Draft) -> str:
        if not (self.turn and self.turn.attack):
            return self.title
        riders = [each.owned.name for each in self.turn.chosen_riders]
        is_asking = any(each.text == WHICH_OFF_HAND for each in draft.open)
        weapons = self.turn.attack.plan.name if is_asking else self.turn.weapons_in(draft.after)
        return ", ".join((*riders, weapons))

    def _land(self, stage: Stage) -> None:
        workspace, call = self._workspace, self.callout
        before = workspace.get(Character, self.who)
        stage.commit(self.draft)
        if in_a_fight := isinstance(stage, RunningFight):
            self._undoing.note(stage)
        rolls: tuple[PastRoll, ...] = ()
        strikes = any(each.kind == "strike" for each in self.draft.remarks)
        is_called_out = (call.total or strikes) and isinstance(self.wish, Intent | React)
        ticks = any(each.cause or each.kind == "check" for each in self.draft.remarks)
        ticks = ticks or call.meaning.startswith("healing for")
        if call.dice or is_called_out or ticks or isinstance(self.draft.command, Attacked):
            faces = ", ".join(str(each.shown) for each in call.dice)
            rolls = (workspace.rolls.made(self.who, call.title, call.brief, call.total, faces),)
            workspace.rolls.add(*rolls)
        is_a_step = in_a_fight or before != workspace.get(Character, self.who)
        self._landing = _Landing(self._undoing.place, is_a_step, rolls)

    def take_back(self) -> None:
        if self._landing and self._landing.is_a_step:
            self._undoing.undo_step()
        self.strike_from_history()

    def strike_from_history(self) -> None:
        landing, self._landing = self._landing, None
        if landing and landing.rolls:
            self._workspace.rolls.forget(*landing.rolls)

    def was_undone(self) -> bool:
        """Returns whether the Edit menu has taken it back."""
        undone = self._landing and self._landing.is_a_step and not self.can_change
        return bool(undone) and self._undoing.redo_label() == self.draft.label
