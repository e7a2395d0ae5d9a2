"""Decides which tactics to try in which practice fights, and which to keep.

Each tactic meets the same dice as the play that it would replace, so that a small difference shows
soon. The most promising get the most fights, and most are given up after a few. Fights are chosen
a round at a time, so that any number of processes can play them with the same result.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tablekeep_rules.simulation.policy.tactics import SPEND_FREELY, Tactic, Tactics
from tablekeep_rules.simulation.tactic_trial import WORTHWHILE, TacticTrial, UsualPlay

# A party that wins so many fights in a row is let be, and so is one that has few defeats in twice
# as many. Fewer are not enough, since a strong party often wins unhurt or not at all.
_SURE_AFTER, _FEW_DEFEATS = 40, 2
# The most fights for a party that loses one in three, or more. A long fight counts as several.
# Each tactic that is kept renews it, up to a limit for the whole search.
_BUDGET, _TURNS_A_FIGHT, _MOST_IN_ALL = 2400, 60, 4800
# A party with more tactics than this to choose from gets so many more fights for each.
_FEW_TACTICS, _FIGHTS_FOR_EACH = 30, 60
# A round grows with the search, and is dealt out to the tactics a batch at a time.
_SMALLEST_ROUND, _ROUND_SHARE, _BATCH = 32, 0.07, 4
# A tactic is given up when its gain is this many standard errors short of being worthwhile. With
# fights to spare, one that turns fights round is given up only at the greater distance.
_HOPE, _LAST_HOPE = 1.8, 3
# A tactic is kept once its gain is so many standard errors above nothing, in so many fights.
_PROOF, _FEWEST_FOR_PROOF = 2.1, 16
# Fewer standard errors make it only likely to help, and a gain as slight as this is none.
_LIKELY, _SLIGHT = 0.5, 0.004
# Whatever has been spent, each change is followed by so many fights for each of the other tactics.
_BRIEF_LOOK = 12

# The tactics with which a practice fight is played, and its number.
Rehearsal = tuple[Tactics, int]
Rounds = Iterator[list[Rehearsal]]


class Rehearsed(NamedTuple):
    """Says how a practice fight went. A win scores over a half, and more the more HP are left."""

    score: float
    turns: int
    # The tactics that could have changed it.
    alternatives: list[Tactic]


class TacticSearch:
    """Looks for the tactics that do best in one encounter. The same fights always find the same."""

    def __init__(self) -> None:
        self.kept: Tactics = ()
        # Whoever draws from `rounds` puts each round's fights here before drawing the next.
        self.played: dict[Rehearsal, Rehearsed] = {}
        self._usual = UsualPlay()
        self._trials: list[TacticTrial] = []
        # The search never goes back to one of these, so it cannot run in a circle.
        self._kept_so_far: list[set[Tactic]] = []
        self._effort = 0.0

    def rounds(self) -> Rounds:
        """Yields the fights to be played next, until the best tactics are `kept`."""
        yield from self._begin_trials()
        more_tactics = max(len(self._trials) - _FEW_TACTICS, 0)
        spare = _FIGHTS_FOR_EACH * more_tactics * self._effort_of_one
        yield from self._keep_the_proven(self._budget + spare, spare)
        # One that is only likely to help is worth keeping, once there is no more to learn.
        while best := self._surest(self._trials, _LIKELY):
            yield from self._keep(best)
            unproven = self.kept
            yield from self._keep_the_proven(0, spare)
            if self.kept == unproven:
                break

    def _keep_the_proven(self, until: float, spare: float) -> Rounds:
        """Tries tactics until the effort reaches `until`, which each that is kept puts off."""
        until = max(until, self._effort + self._brief_look)
        while self._budget and self._effort < until:
            turning = [each for each in self._trials if each.has_turned_a_fight]
            if not (shares := self._deal(self._trials, _HOPE) or self._deal(turning, _LAST_HOPE)):
                break
            yield from self._try(shares)
            if best := self._surest([e for e in shares if e.fights >= _FEWEST_FOR_PROOF], _PROOF):
                yield from self._keep(best)
                renewed = min(self._effort + self._budget, _MOST_IN_ALL) + spare
                until = max(renewed, self._effort + self._brief_look)

    @staticmethod
    def _surest(trials: list[TacticTrial], errors: float) -> TacticTrial | None:
        """Returns the one that gains most less so many standard errors, if any does."""
        best = max(trials, key=lambda each: each.gain(-errors), default=None)
        return best if best and best.gain(-errors) > _SLIGHT else None

    @property
    def _brief_look(self) -> float:
        """Returns the effort in which a great gain shows. Any change may have opened one up."""
        return _BRIEF_LOOK * len(self._trials) * self._effort_of_one

    @property
    def _effort_of_one(self) -> float:
        return self._effort / len(self.played)

    @property
    def _budget(self) -> float:
        """Returns how many fights to spend, which depends on how much there is left to gain."""
        if len(self._usual.lost) <= _FEW_DEFEATS:
            return 0
        return _BUDGET * min(3 * self._usual.share_lost, 1)

    def _with(self, change: Tactics) -> Tactics:
        replaced = {each.about for each in change}
        return (*[each for each in self.kept if each.about not in replaced], *change)

    def _keep(self, trial: TacticTrial) -> Rounds:
        self.kept = self._with(trial.change)
        return self._begin_trials()

    def _begin_trials(self) -> Rounds:
        """Sees how the kept tactics fare, and tries all the others anew, since they interact."""
        usual = self._usual = UsualPlay()
        yield from self._play(_SURE_AFTER, [])
        if 0 < len(usual.lost) <= _FEW_DEFEATS:
            yield from self._play(2 * _SURE_AFTER, [])
        fights = [self.played[self.kept, number] for number in range(len(usual.scores))]
        possible = dict.fromkeys(tactic for each in fights for tactic in each.alternatives)
        self._kept_so_far.append({*self.kept})
        changes: list[Tactics] = [(each,) for each in possible]
        if SPEND_FREELY in possible and SPEND_FREELY not in self.kept:
            # A mode may be worth nothing until the party pays for what it offers.
            changes += [(each, SPEND_FREELY) for each in possible if each.kind == "mode"]
        new = [each for each in changes if {*self._with(each)} not in self._kept_so_far]
        self._trials = [TacticTrial(each, usual) for each in new]

    def _deal(self, trials: list[TacticTrial], errors: float) -> Counter[TacticTrial]:
        """Returns the number of fights that each gets in the next round. The hopeless get none."""
        if untried := [each for each in trials if not each.fights]:
            return Counter(dict.fromkeys(untried, _BATCH))
        shares = Counter[TacticTrial]()
        hopes = {each: hope for each in trials if (hope := each.gain(errors)) >= WORTHWHILE}
        at_first = {each: (each.gain(0), hope) for each, hope in hopes.items()}
        while hopes and shares.total() < max(_ROUND_SHARE * len(self.played), _SMALLEST_ROUND):
            trial = max(hopes, key=hopes.__getitem__)
            shares[trial] += _BATCH
            # The fights that it has been dealt will narrow the doubt about it.
            mean, hope = at_first[trial]
            narrowed = math.sqrt(trial.fights / (trial.fights + shares[trial]))
            hopes[trial] = mean + (hope - mean) * narrowed
            if hopes[trial] < WORTHWHILE or shares[trial] >= trial.fights:
                del hopes[trial]
        return shares

    def _try(self, shares: Counter[TacticTrial]) -> Rounds:
        chosen = [(trial, n) for trial, many in shares.items() for n in trial.next_fights(many)]
        fights = [(self._with(trial.change), number) for trial, number in chosen]
        yield from self._play(max(number for _, number in chosen) + 1, fights)
        for (trial, number), fight in zip(chosen, fights, strict=True):
            trial.record(number, self.played[fight].score)

    def _play(self, usual_fights: int, others: list[Rehearsal]) -> Rounds:
        """Has the kept tactics played until they have had that many fights, and these others."""
        usual = [(self.kept, number) for number in range(len(self._usual.scores), usual_fights)]
        if wanted := [each for each in (*usual, *others) if each not in self.played]:
            yield wanted
            self._effort += sum([max(self.played[e].turns / _TURNS_A_FIGHT, 1) for e in wanted])
        for each in usual:
            self._usual.add(self.played[each].score)
