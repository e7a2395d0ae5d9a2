"""Finds the party's tactics by trying them in a few fights that count towards no verdict.

Each tactic meets the same dice as the play that it would replace, so that a small difference shows
soon. The most promising is always the next to be tried, and most are given up after a few fights.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from random import Random
from statistics import fmean

from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.simulation.policy.alternatives import alternatives
from tablekeep_rules.simulation.policy.policy import Policy
from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.simulated_fight import SimulatedFight

Tactics = tuple[Tactic, ...]
# The party's tactics in each encounter of a setup.
Plan = tuple[Tactics, ...]
# Something to do after each practice fight, such as keeping other processes busy.
Chore = Callable[[], object]
# A party that loses once at most in so many fights is let be. A few easy wins are not enough,
# since a strong party often wins unhurt or not at all.
_SURE_AFTER = 40
# The most fights for a party that loses one in five, or more. A long fight counts as several.
# Each tactic that is kept renews it, up to twice as many in all.
_BUDGET, _TURNS_A_FIGHT = 600, 60
_BATCH = 4
# A party with more tactics than this to choose from gets so many more fights for each.
_FEW_TACTICS, _FIGHTS_FOR_EACH = 30, 60
# The least gain in score that is worth looking for, and one that makes it another fight.
_WORTHWHILE, _GREAT_GAIN = 0.035, 0.15
# About what it adds to the score to win a fight that was lost.
_A_WIN = 0.6
# A tactic may yet turn a fight round. That is less likely while it has changed nothing at all.
_UNSEEN_SWING, _UNSEEN_IF_IDLE = 0.5, 0.15


class Rehearsals:
    """Plays numbered fights in which each turn has the same dice, whatever the tactics."""

    def __init__(
        self, opening: Fight, policy: Policy, seed: object, meanwhile: Chore | None = None
    ) -> None:
        self._opening, self._policy, self._seed = opening, policy, seed
        self._meanwhile = meanwhile
        self._scores: dict[tuple[Tactics, int], float] = {}
        self.effort = 0.0
        # The names of all that the party has used.
        self.used: set[str] = set()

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
        self.used |= self._policy.used
        margin = 0.22 + 0.28 * played.margin
        return 0.5 + margin if played.outcome == "win" else 0.5 - margin


class _TacticGains:
    """Holds what one tactic has gained in each fight so far."""

    def __init__(self, tactic: Tactic) -> None:
        self.tactic = tactic
        self.gains: list[float] = []
        # By wins alone, since the score hides what a tactic gains by paying for it in HP.
        self._in_wins: list[float] = []

    def record(self, tried: float, usual: float) -> None:
        self.gains.append(tried - usual)
        self._in_wins.append(_A_WIN * ((tried > 0.5) - (usual > 0.5)))

    @property
    def has_turned_a_fight(self) -> bool:
        return any(self._in_wins)

    def gain(self, errors: float) -> float:
        """Returns its mean gain plus so many standard errors, by the kinder of the two measures."""
        if not self.gains:
            return math.copysign(math.inf, errors)
        in_score = _bound(self.gains, errors)
        return max(in_score, _bound(self._in_wins, errors)) if sum(self._in_wins) > 0 else in_score

    def is_hopeful_after(self, kept: _TacticGains) -> bool:
        """Returns whether to try it anew. After a great change, its record says little."""
        touches_all = "thrift" in (self.tactic.kind, kept.tactic.kind) or kept.gain(0) > _GREAT_GAIN
        return self is not kept and (touches_all or self.gain(1.8) >= _WORTHWHILE)


def _bound(gains: list[float], errors: float) -> float:
    mean = fmean(gains)
    squares = sum((each - mean) ** 2 for each in gains)
    squares += (_UNSEEN_SWING if any(gains) else _UNSEEN_IF_IDLE) ** 2
    return mean + errors * math.sqrt(squares) / len(gains)


class Pilot:
    """Looks for the tactics that do best in one encounter. A seed always finds the same."""

    def __init__(self, opening: Fight, policy: Policy, seed: int, meanwhile: Chore | None) -> None:
        self._policy = policy
        self._rehearsals = Rehearsals(opening, policy, seed, meanwhile)

    def best_tactics(self) -> Tactics:
        kept: Tactics = ()
        if not alternatives(self._policy):
            return kept
        rehearsals, budget = self._rehearsals, self._budget(kept)
        trials = [*map(_TacticGains, alternatives(self._policy, rehearsals.used))]
        spare = _FIGHTS_FOR_EACH * max(len(trials) - _FEW_TACTICS, 0) * rehearsals.effort_of_one
        budget += spare if budget else 0
        while trials and rehearsals.effort < budget:
            trial = max(trials, key=lambda each: each.gain(1.8))
            if trial.gain(1.8) < _WORTHWHILE:
                # With fights to spare, one that turns fights round is not given up for a bad start.
                turning = [each for each in trials if each.has_turned_a_fight]
                trial = max(turning, key=lambda each: each.gain(3), default=trial)
                if not turning or trial.gain(3) < _WORTHWHILE:
                    break
            for number in range(len(trial.gains), len(trial.gains) + _BATCH):
                tried = rehearsals.score((*kept, trial.tactic), number)
                trial.record(tried, rehearsals.score(kept, number))
            if len(trial.gains) >= 4 * _BATCH and trial.gain(-2.2) > 0:
                kept = (*[each for each in kept if each.about != trial.tactic.about], trial.tactic)
                trials = [
                    _TacticGains(each.tactic) for each in trials if each.is_hopeful_after(trial)
                ]
                more = self._budget(kept)
                budget = min(2 * _BUDGET + spare, rehearsals.effort + (more and more + spare))
        best = max(trials, key=lambda each: each.gain(-1), default=None)
        return (*kept, best.tactic) if best and best.gain(-1) > 0.005 else kept

    def _budget(self, tactics: Tactics) -> float:
        """Returns how many fights to spend, which depends on how much there is left to gain."""
        losses = sum(self._rehearsals.score(tactics, number) < 0.5 for number in range(_SURE_AFTER))
        return 0 if losses <= 1 else _BUDGET * min(5 * losses / _SURE_AFTER, 1)
