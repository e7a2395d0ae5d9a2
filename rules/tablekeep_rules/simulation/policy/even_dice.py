"""Rolls a few trials so that between them every die shows its whole range."""

from __future__ import annotations

from tablekeep_rules.engine.answers import Answers

# Each die steps through its range this many times as fast as the die before it.
_STRIDE = 19


class EvenDice(Answers):
    """These answers roll the `nth` of so many trials, whose number should be prime."""

    def __init__(self, nth: int, trials: int) -> None:
        super().__init__(self._next)
        self._place, self._trials = nth, trials

    def _next(self) -> float:
        self._place = (self._place * _STRIDE + 1) % self._trials
        return (self._place + 0.5) / self._trials
