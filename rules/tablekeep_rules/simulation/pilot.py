"""Finds the party's tactics by trying them in a few fights that count towards no verdict.

Each tactic meets the same dice as the play that it would replace, so that a small difference shows
soon. The most promising is always the next to be tried, and most are given up after a few fights.
Lost fights are played again out of their turn, since only they can be turned round.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from random import Random

from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.simulation.policy.alternatives import alternatives
from tablekeep_rules.simulation.policy.policy import Policy
from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.simulated_fight import SimulatedFight
from tablekeep_rules.simulation.tactic_trial import WORTHWHILE, TacticTrial, UsualPlay

Tactics = tuple[Tactic, ...]
# The party's tactics in each encounter of a setup.
Plan = tuple[Tactics, ...]
# Something to do after each practice fight, such as keeping other processes busy.
Chore = Callable[[], object]
# A party that wins so many fights in a row is let be, and so is one that loses twice at most in
# twice as many. Fewer are not enough, since a strong party often wins unhurt or not at all.
_SURE_AFTER = 40
# The most fights for a party that loses one in three, or more. A long fight counts as several.
# Each tactic that is kept renews it, up to half as many again in all.
_BUDGET, _TURNS_A_FIGHT = 2400, 60
_BATCH = 4
# A party with more tactics than this to choose from gets so many more fights for each.
_FEW_TACTICS, _FIGHTS_FOR_EACH = 30, 60


class Rehearsals:
    """Plays numbered fights in which each turn has the same dice, whatever the tactics."""

    def __init__(
        self, opening: Fight, policy: Policy, seed: object, meanwhile: Chore | None = None
    ) -> None:
        self._opening, self._policy, self._seed = opening, policy, seed
        self._meanwhile = meanwhile
        self._scores: dict[tuple[Tactics, int], float] = {}
        self.effort = 0.0
        # The names of all that the party has used, under each set of tactics.
        self.used = defaultdict[Tactics, set[str]](set)

    @property
    def effort_of_one(self) -> float:
        return self.effort / len(self._scores)

    def score(self, tactics: Tactics, number: int) -> float:
        """Returns how well a fight went: over a half for a win, and more the more HP are left."""
        if (tactics, number) not in self._scores:
            self._scores[tactics, number] = self._play(tactics, number)
            if self._meanwhile:
                self._meanwhile()
        return self._scores[tactics, number]

    def _play(self, tactics: Tactics, number: int) -> float:
        self._policy.follow(tactics)
        played = SimulatedFight(self._opening.clone(), self._policy)
        turns = played.play_in_step(Random(f"pilot {self._seed} {number}"))
        self.effort += max(turns / _TURNS_A_FIGHT, 1)
        self.used[tactics] |= self._policy.used
        margin = 0.22 + 0.28 * played.margin
        return 0.5 + margin if played.outcome == "win" else 0.5 - margin


class Pilot:
    """Looks for the tactics that do best in one encounter. A seed always finds the same."""

    def __init__(self, opening: Fight, policy: Policy, seed: int, meanwhile: Chore | None) -> None:
        self._policy = policy
        self._rehearsals = Rehearsals(opening, policy, seed, meanwhile)
        self._tried: set[Tactic] = set()

    def best_tactics(self) -> Tactics:
        kept: Tactics = ()
        if not alternatives(self._policy):
            return kept
        rehearsals, usual = self._rehearsals, self._usual_play(kept)
        trials = [TacticTrial(each, usual) for each in self._untried(kept)]
        spare = _FIGHTS_FOR_EACH * max(len(trials) - _FEW_TACTICS, 0) * rehearsals.effort_of_one
        began = 0.0
        while trials and (budget := _budget(usual)):
            if rehearsals.effort >= min(began + budget, 1.5 * _BUDGET) + spare:
                break
            trial = max(trials, key=lambda each: each.gain(1.8))
            if trial.gain(1.8) < WORTHWHILE:
                # With fights to spare, one that turns fights round is not given up for a bad start.
                turning = [each for each in trials if each.has_turned_a_fight]
                trial = max(turning, key=lambda each: each.gain(3), default=trial)
                if not turning or trial.gain(3) < WORTHWHILE:
                    break
            for _ in range(_BATCH):
                trial.play_one(partial(rehearsals.score, (*kept, trial.tactic)))
            if trial.fights >= 4 * _BATCH and trial.gain(-2.2) > 0:
                kept = (*[each for each in kept if each.about != trial.tactic.about], trial.tactic)
                usual = self._usual_play(kept)
                hopeful = [each.tactic for each in trials if each.is_hopeful_after(trial)]
                trials = [TacticTrial(each, usual) for each in (*hopeful, *self._untried(kept))]
                began = rehearsals.effort
        # One that is only likely to help is worth keeping, once there is no more to learn.
        best = max(trials, key=lambda each: each.gain(-0.5), default=None)
        return (*kept, best.tactic) if best and best.gain(-0.5) > 0.005 else kept

    def _untried(self, kept: Tactics) -> list[Tactic]:
        """Returns the tactics not yet tried. What the party has begun to use can be given up."""
        possible = alternatives(self._policy, self._rehearsals.used[kept])
        untried = [each for each in possible if each not in self._tried]
        self._tried.update(untried)
        return untried

    def _usual_play(self, tactics: Tactics) -> UsualPlay:
        usual = UsualPlay(partial(self._rehearsals.score, tactics), _SURE_AFTER)
        for _ in range(_SURE_AFTER if 1 <= len(usual.lost) <= 2 else 0):
            usual.play_another()
        return usual


def _budget(usual: UsualPlay) -> float:
    """Returns how many fights to spend, which depends on how much there is left to gain."""
    return 0 if len(usual.lost) <= 2 else _BUDGET * min(3 * usual.share_lost, 1) ** 1.5
