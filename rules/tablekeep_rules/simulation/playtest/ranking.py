"""Turns trials into scores and intervals, counting each party as one observation."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

from tablekeep_rules.simulation.playtest.trials import UNFILLED, Trial

_WIDEST = 100.0
# Counted as one more deviation, so that a few parties that happen to agree prove nothing.
_DOUBT = 5.0


class Estimate(NamedTuple):
    """Holds a difference in score, as measured in each of some parties."""

    gains: Sequence[float]

    @property
    def score(self) -> float:
        return fmean(self.gains)

    def interval(self, among: int = 1) -> tuple[float, float]:
        """Returns Student's 95% interval. With `among`, so many hold together 95 times in 100."""
        count, mean = len(self.gains), self.score
        if count < 2:
            return -_WIDEST, _WIDEST
        spread = (sum((each - mean) ** 2 for each in self.gains) + _DOUBT**2) / (count - 1)
        reach = _students_t(1 - 0.025 / among, count - 1) * math.sqrt(spread / count)
        return max(mean - reach, -_WIDEST), min(mean + reach, _WIDEST)

    def __str__(self) -> str:
        low, high = self.interval()
        return f"{signed(self.score)} ({signed(low)} to {signed(high)})"


def signed(score: float) -> str:
    """Returns a score to the nearest point, with its sign."""
    return f"{round(score):+}".replace("-", "−") if round(score) else "0"


def against_alternatives(trials: Iterable[Trial]) -> dict[str, Estimate]:
    """Returns how each option did beside the mean of the others that the same party tried."""
    gains = defaultdict[str, list[float]](list)
    for trial in trials:
        scores = {key: each.score for key, each in trial.versions.items()}
        for key in trial.counted:
            others = [score for other, score in scores.items() if other not in (key, UNFILLED)]
            gains[key].append(scores[key] - fmean(others or [scores[UNFILLED]]))
    return {key: Estimate(each) for key, each in gains.items()}


def against(trials: Iterable[Trial], key: str, other: str) -> Estimate:
    """Returns how one version did beside another, in the parties that played both."""
    both = [each.versions for each in trials if key in each.counted and other in each.versions]
    return Estimate([each[key].score - each[other].score for each in both])


def _students_t(chance: float, freedom: int) -> float:
    """Returns the quantile by Wallace's approximation, which errs a little on the wide side."""
    z = NormalDist().inv_cdf(chance) * (8 * freedom + 3) / (8 * freedom + 1)
    return math.sqrt(freedom * math.expm1(z * z / freedom))
