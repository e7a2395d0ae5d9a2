"""Decides which fights of a simulation are still to be played, and when there are enough."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from tablekeep_rules.simulation.pilot import Plan
from tablekeep_rules.simulation.results import MARGIN, Results
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.workers import MOST_FIGHTS

# Whether to stop is asked after every so many fights.
BATCH = 20
_LONGEST_BATCH, _FEWEST_JUDGED, _A_FEW = 200, 10, 5
# While one batch is late, no more than this many fights are played that may not be needed.
_MOST_AHEAD = 240
# Frey's rule for an interval of fixed width: doubt is measured as if there had been this many more
# wins and as many more losses, so that a lucky streak ends nothing, and with a little over 1.96.
_PADDING, _Z = 7, 2.02


def is_settled(wins: int, fights: int) -> bool:
    """Returns whether to stop. Stopping so, the truth is within `MARGIN` 95 times in 100."""
    chance = (wins + _PADDING) / (fights + 2 * _PADDING)
    return chance * (1 - chance) / fights <= (MARGIN / _Z) ** 2


class Run:
    """Hands out a setup's fights in batches, and takes their results back in any order.

    It plays exactly `fights` or, with None, until the chance to win is settled. `until` may end it
    sooner. Batches are judged in the order of their numbers, so who plays them changes nothing.

    Fights that are played ahead of its pilot are shown to no one until the pilot has found no
    tactics, and are thrown away if it finds some.
    """

    def __init__(
        self,
        setup: Setup,
        fights: int | None = None,
        until: Callable[[Results], bool] | None = None,
    ) -> None:
        self.setup, self.fights, self._until = setup, fights, until
        # What the pilot has found, if the setup calls for one.
        self.plan: Plan | None = None
        self.awaits_pilot = False
        self._size = min(max(fights // 16, BATCH), _LONGEST_BATCH) if fights else BATCH
        if until:
            self._size = BATCH
        self._start_from(Results())

    def _start_from(self, judged: Results) -> None:
        self._results = self._judged = judged
        self._done = False
        # By the number of fights before each.
        self._batches = defaultdict[int, Results](Results)
        self._handed_out = judged.fights
        self._given_back: list[range] = []

    @property
    def done(self) -> bool:
        return self._done and not self.awaits_pilot

    @property
    def results(self) -> Results:
        """Returns all that has come so far and, once it is done, just what was needed."""
        return Results() if self.awaits_pilot else self._results

    @property
    def played_by(self) -> Plan:
        """Returns the tactics with which its fights are played just now."""
        return self.plan or (self.setup.tactics or (),) * len(self.setup.encounters)

    def follow(self, plan: Plan) -> None:
        """Takes what the pilot has found."""
        self.plan, self.awaits_pilot = plan, False
        if any(plan):
            self._start_from(Results())

    def carry_on(self, setup: Setup, until: Callable[[Results], bool] | None) -> None:
        """Takes up a finished run again, with a new end and perhaps a setup that has a pilot."""
        self.setup, self._until = setup, until
        if not (self.is_whole or (until and until(self._results))):
            self._start_from(self._results)

    @property
    def has_a_verdict(self) -> bool:
        """Returns whether enough has been played to put a word to it."""
        return self.done or self.results.fights >= _FEWEST_JUDGED

    @property
    def is_whole(self) -> bool:
        """Returns whether it was played to its end, and not cut short."""
        return self.results.settled or self.results.fights == self.fights

    def take_a_few(self) -> range:
        """Returns the same as `take`, but so few that little is under way when the run stops."""
        numbers = self.take()
        if self._size > BATCH or len(numbers) <= _A_FEW:
            return numbers
        self._given_back.insert(0, numbers[_A_FEW:])
        return numbers[:_A_FEW]

    def take(self) -> range:
        """Returns the numbers of some fights to play, or none if no more are wanted just now."""
        if self._done:
            return range(0)
        if self._given_back:
            return self._given_back.pop(0)
        # What `until` judges is mostly over at once, and fights played ahead would be wasted.
        if self._until and self._handed_out > 2 * self._judged.fights + BATCH:
            return range(0)
        if not self.fights and self._handed_out >= self._judged.fights + _MOST_AHEAD:
            return range(0)
        numbers = self._batch_after(self._handed_out)
        self._handed_out += len(numbers)
        return numbers

    def record(self, numbers: range, results: Results) -> None:
        """Takes the results of the first few of those fights. The others are handed out again."""
        if self._done:
            return
        if left := numbers[results.fights :]:
            self._given_back.append(left)
        self._results += results
        self._batches[(numbers[0] - 1) // self._size * self._size] += results
        while not self._done:
            before = self._judged.fights
            if self._batches[before].fights < len(self._batch_after(before)):
                return
            self._judge(self._batches.pop(before))

    def _batch_after(self, played: int) -> range:
        return range(played + 1, min(played + self._size, self.fights or MOST_FIGHTS) + 1)

    def _judge(self, batch: Results) -> None:
        judged = self._judged = self._judged + batch
        settled = not self.fights and is_settled(judged.outcomes["win"], judged.fights)
        if settled or judged.fights == self.fights or (self._until and self._until(judged)):
            self._done, self._results = True, replace(judged, settled=settled)
