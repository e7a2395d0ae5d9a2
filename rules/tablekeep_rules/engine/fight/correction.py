"""Works out what a fight would be if an earlier step had gone otherwise."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.acting import declared
from tablekeep_rules.engine.commands.group import ActInGroup, can_act
from tablekeep_rules.engine.fight.draft import Answer, Draft
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.history import Step
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.errors import TablekeepError

_VERDICTS = {
    "hit": "a hit",
    "critical": "a critical hit",
    "miss": "a miss",
    "fumble": "a fumble",
    "pass": "a success",
    "fail": "a failure",
}


class Correction:
    """Puts `draft` in place of the first of `steps`, and plays the rest again with their answers.

    With no draft, that step is struck out. `seed` rolls the dice that were never needed before.
    """

    def __init__(self, steps: Sequence[Step], draft: Draft | None, seed: int) -> None:
        self.was, self.after = steps[-1].after, steps[0].before
        self.drafts: list[Draft] = []
        # A sentence for each later step that cannot go as it went.
        self.warnings: list[str] = []
        self._random = Random(seed).random
        if draft:
            self._keep(draft)
        else:
            self._leave_out(steps[0])
        for earlier, step in pairwise(steps):
            self._take_in_edits(earlier.after, step.before)
            self._catch_up_with(step.before)
            self._play_again(step)

    def _keep(self, draft: Draft) -> None:
        self.drafts.append(draft)
        self.after = draft.after

    def _leave_out(self, step: Step) -> None:
        """Drops a step. A member of a group loses its attack, but its turn must still pass."""
        command, fight = step.command, self.after
        if isinstance(command, ActInGroup) and fight.round and command.actor in fight.combatants:
            self._play(command._replace(targets=()), step.answers)

    def _take_in_edits(self, earlier: Fight, later: Fight) -> None:
        """Repeats what changed between two steps from outside: edited sheets and new rules."""
        edited = {
            each.id: each.profile.source
            for each in later
            if each.profile.source is not earlier.combatants.get(each.id, each).profile.source
        }
        if edited or later.rulebook is not earlier.rulebook:
            self.after = Draft(self.after, commands.Refresh(edited, later.rulebook.own)).after
        # Newcomers must get the ids by which later steps name them.
        if self.after.serial < later.serial:
            self.after = replace(self.after, serial=later.serial)

    def _catch_up_with(self, then: Fight) -> None:
        """Passes any turns that now come before the one in which the next step was taken."""
        while (fight := self.after).acting and fight.round <= then.round:
            who = fight.combatants.get(then.acting)
            if not who or who.down or who.finished >= then.round or not fight.is_present(who):
                return
            if (fight.round, fight.acting) == (then.round, then.acting):
                return
            name = fight[fight.acting].name
            self.warnings.append(f"{name} now has a turn in round {fight.round}, which is passed.")
            self._play(commands.NextTurn(), {})

    def _play_again(self, step: Step) -> None:
        fight, then = self.after, step.before
        same_turn = (fight.round, fight.acting) == (then.round, then.acting)
        if isinstance(step.command, commands.NextTurn | commands.Delay) and not same_turn:
            return
        try:
            if not (reason := _obstacle(step.command, then, fight)):
                draft = self._play(step.command, step.answers)
                self._warn_of_lost_answers(step, draft)
                self._warn_of_new_verdicts(step, draft)
                return
        except KeyError:
            reason = "someone or something that it needs is not there"
        except TablekeepError as error:
            reason = str(error).rstrip(".")
        self.warnings.append(f"“{step.entry.label}” can no longer happen: {reason}.")
        self._leave_out(step)

    def _play(self, command: commands.Command, answers: dict[str, Answer]) -> Draft:
        draft = Draft(self.after, command, answers, self._random)
        while draft.open:
            likeliest = {draft.open[0].key: draft.open[0].answer}
            draft = Draft(self.after, command, draft.answers | likeliest, self._random)
        for each in draft.questions:
            if each.key not in answers and each.kind == "roll":
                self.warnings.append(f"“{draft.label}” has a new roll: {each.text}, {each.answer}.")
            elif each.key not in answers and each.needed:
                self.warnings.append(f"“{draft.label}” takes the usual answer to: {each.text}")
        self._keep(draft)
        return draft

    def _warn_of_new_verdicts(self, step: Step, draft: Draft) -> None:
        now = [each for each in draft.remarks if each.verdict]
        if not now or tuple(draft.lines) == step.entry.lines:
            return
        then = [e for e in Draft(step.before, step.command, step.answers).remarks if e.verdict]
        for was, each in zip(then, now, strict=False):
            if (was.kind, was.who) == (each.kind, each.who) and was.verdict != each.verdict:
                whose = f" for {draft.after[each.who].name}" if now[1:] else ""
                turned = f"{_VERDICTS[each.verdict]}{whose}, not {_VERDICTS[was.verdict]}"
                self.warnings.append(f"“{draft.label}” is now {turned}.")

    def _warn_of_lost_answers(self, step: Step, draft: Draft) -> None:
        if unused := step.answers.keys() - {each.key for each in draft.questions}:
            for each in Draft(step.before, step.command, step.answers).questions:
                if each.key in unused and each.kind in ("offer", "number") and each.answer:
                    what = each.text if each.kind == "offer" else f"{each.answer} {each.text}"
                    self.warnings.append(f"“{draft.label}” goes without its {what}.")


def _obstacle(command: commands.Command, then: Fight, now: Fight) -> str:
    """Says why a command that was played `then` cannot be played `now`, if it cannot."""
    if now.ended or (then.round and not now.round):
        return "the fight is not under way"
    if isinstance(command, commands.End) and not command.outcome and now.foes_left():
        return "" if then.foes_left() else f"{now.foes_left()[0].name} is still standing"
    if not isinstance(command, commands.Attack | commands.Use | ActInGroup):
        return ""
    who, was = now[command.actor], then[command.actor]
    if isinstance(command, ActInGroup) and not command.targets:
        return ""
    if can_act(was) and not can_act(who):
        return f"{who.name} is down" if who.down else f"{who.name} cannot act"
    paid_for = () if isinstance(command, ActInGroup) else command.riders
    if isinstance(command, commands.Use):
        paid_for += (commands.Rider(command.action, command.x),)
    elif all(now[each].down and not then[each].down for each in command.targets):
        return f"{now[command.targets[0]].name} is already down"
    if any(costs.obstacles(then, was, each) for each in declared(was, paid_for)):
        return ""
    found = (text for each in declared(who, paid_for) for text in costs.obstacles(now, who, each))
    return next(found, "")
