"""Finds the party's tactics for a setup, by handing out practice fights to whoever can play."""

from __future__ import annotations

import math
from typing import NamedTuple

from tablekeep_rules.simulation.policy.tactics import Tactics
from tablekeep_rules.simulation.tactic_search import Rehearsal, Rehearsed, TacticSearch

# The party's tactics in each encounter of a setup.
Plan = tuple[Tactics, ...]
# Sending fewer fights than this to another process takes longer than playing them.
_FEWEST = 3


class Practice(NamedTuple):
    """Holds some practice fights of the encounter at one place in the evening."""

    place: int
    fights: list[Rehearsal]


class Pilot:
    """Hands out practice fights for each encounter in turn, and takes them back in any order."""

    def __init__(self, encounters: int) -> None:
        self._searches = [TacticSearch() for _ in range(encounters)]
        self._rounds = (
            Practice(place, fights)
            for place, search in enumerate(self._searches)
            for fights in search.rounds()
        )
        # What it has found, once it is done.
        self.plan: Plan | None = None
        self._waiting: list[Rehearsal] = []
        self._next_round()

    def _next_round(self) -> None:
        self._place, self._waiting = next(self._rounds, (0, []))
        self._unplayed = len(self._waiting)
        if not self._unplayed:
            self.plan = tuple(each.kept for each in self._searches)

    def take(self, players: int = 1) -> Practice | None:
        """Returns a share of the round. Shares dwindle, so that all the players finish together."""
        size = max(math.ceil(len(self._waiting) / (3 * players)), _FEWEST)
        fights, self._waiting = self._waiting[:size], self._waiting[size:]
        return Practice(self._place, fights) if fights else None

    def record(self, practice: Practice, outcomes: list[Rehearsed]) -> None:
        """Takes the outcomes of the first few of those fights. The others are handed out again."""
        self._searches[practice.place].played.update(zip(practice.fights, outcomes, strict=False))
        self._waiting = practice.fights[len(outcomes) :] + self._waiting
        self._unplayed -= len(outcomes)
        if not self._unplayed:
            self._next_round()
