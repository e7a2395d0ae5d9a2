"""Estimates what one tactic gains, from the same fights played with it and without.

Fights that the party usually loses and those that it wins are sampled apart, and weighed by how
common each sort is. A tactic that matters only when things go badly is then seen in a few fights.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from tablekeep_rules.simulation.policy.tactics import Tactic

# Plays a numbered fight and says how well it went: over a half for a win.
Score = Callable[[int], float]
# The least gain in score that is worth looking for, and one that makes it another fight.
WORTHWHILE, _GREAT_GAIN = 0.03, 0.15
# About what it adds to the score to win a fight that was lost.
_A_WIN = 0.6
# A tactic may yet turn a lost fight round, throw a won one away, or move the score a little.
_SWING, _NUDGE = 0.5, 0.15
# It is so much less likely to do either while it has changed nothing at all.
_IF_IDLE = 0.3
# So many of each sort are tried first.
_FEWEST = 4


class UsualPlay:
    """Holds the numbers of the fights that were lost and won without the tactics on trial."""

    def __init__(self, score: Score, fights: int) -> None:
        self.score = score
        self.lost: list[int] = []
        self.won: list[int] = []
        for _ in range(fights):
            self.play_another()

    def play_another(self) -> None:
        number = len(self.lost) + len(self.won)
        (self.won if self.score(number) > 0.5 else self.lost).append(number)

    @property
    def share_lost(self) -> float:
        return len(self.lost) / (len(self.lost) + len(self.won))


class _Sample:
    """Holds what a tactic has gained in the first few fights of one sort."""

    def __init__(self, numbers: list[int]) -> None:
        self.numbers = numbers
        self.gains: list[float] = []
        # By wins alone, since the score hides what a tactic gains by paying for it in HP.
        self.in_wins: list[float] = []

    @property
    def has_more(self) -> bool:
        return len(self.gains) < len(self.numbers)


class TacticTrial:
    """Holds what one tactic has gained so far, and chooses the fight to try it in next."""

    def __init__(self, tactic: Tactic, usual: UsualPlay) -> None:
        self.tactic, self._usual = tactic, usual
        self._lost, self._won = _Sample(usual.lost), _Sample(usual.won)
        self._bounds: dict[float, float] = {}

    @property
    def fights(self) -> int:
        return len(self._lost.gains) + len(self._won.gains)

    @property
    def has_turned_a_fight(self) -> bool:
        return any(self._lost.in_wins) or any(self._won.in_wins)

    def play_one(self, score: Score) -> None:
        """Plays a fight of the sort that leaves most doubt, or a new one if those have run out."""
        samples = sorted((self._lost, self._won), key=self._need, reverse=True)
        if not samples[0].has_more and (self.fights >= 2 * _FEWEST or not samples[1].has_more):
            self._usual.play_another()
        sample = next(each for each in samples if each.has_more)
        number = sample.numbers[len(sample.gains)]
        tried, usual = score(number), self._usual.score(number)
        sample.gains.append(tried - usual)
        sample.in_wins.append(_A_WIN * ((tried > 0.5) - (usual > 0.5)))
        self._bounds.clear()

    def _need(self, sample: _Sample) -> tuple[int, float]:
        played = len(sample.gains)
        doubt = self._share(sample) ** 2 * _variance(sample.gains, _SWING)
        return -min(played, _FEWEST), doubt / (played + 1)

    def _share(self, sample: _Sample) -> float:
        return self._usual.share_lost if sample is self._lost else 1 - self._usual.share_lost

    def gain(self, errors: float) -> float:
        """Returns its mean gain plus so many standard errors, by the kinder of the two measures."""
        if not self.fights:
            return math.copysign(math.inf, errors)
        if errors not in self._bounds:
            lost, won = self._lost, self._won
            bound = self._bound(lost.gains, won.gains, errors)
            if self._bound(lost.in_wins, won.in_wins, 0) > 0:
                bound = max(bound, self._bound(lost.in_wins, won.in_wins, errors))
            self._bounds[errors] = bound
        return self._bounds[errors]

    def _bound(self, in_lost: list[float], in_won: list[float], errors: float) -> float:
        # What the next fight of each sort could gain at best, or for a lower bound at worst.
        extremes = (_SWING, 0) if errors > 0 else (0, -_SWING)
        scale = 1 if any(in_lost) or any(in_won) else _IF_IDLE
        shares = self._share(self._lost), self._share(self._won)
        mean = variance = 0.0
        for gains, share, extreme in zip((in_lost, in_won), shares, extremes, strict=True):
            unseen = max(abs(extreme - _mean(gains)), _NUDGE)
            mean += share * _mean(gains)
            variance += share**2 * _variance(gains, scale * unseen)
        return mean + errors * math.sqrt(variance)

    def is_hopeful_after(self, kept: TacticTrial) -> bool:
        """Returns whether to try it anew. After a great change, its record says little."""
        touches_all = "thrift" in (self.tactic.kind, kept.tactic.kind) or kept.gain(0) > _GREAT_GAIN
        return self is not kept and (touches_all or self.gain(1.8) >= WORTHWHILE)


def _mean(gains: list[float]) -> float:
    return sum(gains) / max(len(gains), 1)


def _variance(gains: list[float], unseen: float) -> float:
    """Returns the variance of their mean, as if one more had strayed from it by `unseen`."""
    mean = _mean(gains)
    return (sum([(each - mean) ** 2 for each in gains]) + unseen**2) / max(len(gains), 1) ** 2
