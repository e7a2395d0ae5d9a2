"""Estimates what one tactic gains, from the same fights played with it and without.

Fights that the party usually loses and those that it wins are sampled apart, and weighed by how
common each sort is. A tactic that matters only when things go badly is then seen in a few fights.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import count

from tablekeep_rules.simulation.policy.tactics import Tactics

# The least gain in score that is worth looking for.
WORTHWHILE = 0.03
# About what it adds to the score to win a fight that was lost.
_A_WIN = 0.6
# A tactic may yet turn a lost fight round, throw a won one away, or move the score a little.
_SWING, _NUDGE = 0.5, 0.15
# It is so much less likely to do either while it has changed nothing at all.
_IF_IDLE = 0.3
# So many of each sort are tried first.
_FEWEST = 4


def is_a_win(score: float) -> bool:
    return score > 0.5


class UsualPlay:
    """Holds the scores of the fights without the tactics on trial, which are numbered from 0."""

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.lost: list[int] = []
        self.won: list[int] = []

    def add(self, score: float) -> None:
        (self.won if is_a_win(score) else self.lost).append(len(self.scores))
        self.scores.append(score)

    @property
    def share_lost(self) -> float:
        return len(self.lost) / len(self.scores)


@dataclass
class _Gains:
    """Holds the sums from which the mean of some gains, and the doubt about it, follow."""

    count: int = 0
    total: float = 0
    squares: float = 0

    def add(self, gain: float) -> None:
        self.count += 1
        self.total += gain
        self.squares += gain**2

    @property
    def mean(self) -> float:
        return self.total / max(self.count, 1)

    def variance(self, unseen: float) -> float:
        """Returns the variance of the mean, as if one more had strayed from it by `unseen`."""
        return (self.squares - self.total * self.mean + unseen**2) / max(self.count, 1) ** 2


class TacticTrial:
    """Holds what a change of tactics has gained, and chooses the fights to try it in next."""

    def __init__(self, change: Tactics, usual: UsualPlay) -> None:
        self.change, self._usual = change, usual
        self._played: set[int] = set()
        # Each is for the fights usually lost, and then for those usually won.
        self._in_score = _Gains(), _Gains()
        # The score hides what a tactic gains by paying for it in HP, and wins alone do not.
        self._in_wins = _Gains(), _Gains()

    @property
    def fights(self) -> int:
        return len(self._played)

    @property
    def has_turned_a_fight(self) -> bool:
        return any(each.squares for each in self._in_wins)

    @property
    def _shares(self) -> tuple[float, float]:
        return self._usual.share_lost, 1 - self._usual.share_lost

    def next_fights(self, how_many: int) -> list[int]:
        """Returns fights of the sort that leaves most doubt, or new ones if those have run out."""
        usual, chosen = self._usual, list[int]()
        left = [(n for n in each if n not in self._played) for each in (usual.lost, usual.won)]
        new, planned = count(len(usual.scores)), [each.count for each in self._in_score]
        doubts = [
            share**2 * gains.variance(_SWING) * max(gains.count, 1)
            for share, gains in zip(self._shares, self._in_score, strict=True)
        ]

        def need(sort: int) -> tuple[int, float]:
            return -min(planned[sort], _FEWEST), doubts[sort] / (planned[sort] + 1) ** 2

        for _ in range(how_many):
            sort = max((0, 1), key=need)
            planned[sort] += 1
            number = next(left[sort], None)
            chosen.append(next(new) if number is None else number)
        return chosen

    def record(self, number: int, score: float) -> None:
        """Takes its score in a fight that has also been played without it."""
        usual = self._usual.scores[number]
        was_won = is_a_win(usual)
        self._played.add(number)
        self._in_score[was_won].add(score - usual)
        self._in_wins[was_won].add(_A_WIN * (is_a_win(score) - was_won))

    def gain(self, errors: float) -> float:
        """Returns its mean gain plus so many standard errors, by the kinder of the two measures."""
        if not self.fights:
            return math.copysign(math.inf, errors)
        bound = self._bound(self._in_score, errors)
        if self._bound(self._in_wins, 0) > 0:
            return max(bound, self._bound(self._in_wins, errors))
        return bound

    def _bound(self, measure: tuple[_Gains, _Gains], errors: float) -> float:
        # What the next fight of each sort could gain at best, or for a lower bound at worst.
        extremes = (_SWING, 0) if errors > 0 else (0, -_SWING)
        scale = 1 if any(each.squares for each in measure) else _IF_IDLE
        mean = variance = 0.0
        for gains, share, extreme in zip(measure, self._shares, extremes, strict=True):
            unseen = max(abs(extreme - gains.mean), _NUDGE)
            mean += share * gains.mean
            variance += share**2 * gains.variance(scale * unseen)
        return mean + errors * math.sqrt(variance)
