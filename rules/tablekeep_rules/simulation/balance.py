"""How many of a foe make a fair fight."""

from __future__ import annotations

from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.simulation.results import FAIR
from tablekeep_rules.simulation.setup import Setup

MOST_TRIED = 64


class CountSearch:
    """Closes in on the most of one group that the party beats as often as a fair fight asks."""

    def __init__(self, setup: Setup, group: int) -> None:
        self._setup, self._group = setup, group
        others = sum(each.count for each in setup.with_count(group, 0).encounter.groups)
        self._most = min(MOST_TRIED, MAX_COMBATANTS - others - len(setup.party))
        # 0 if even one is too many.
        self.fair = 0
        self._unfair = self._most + 1
        # The party's chance to win against each count that was tried.
        self.wins: dict[int, float] = {}

    @property
    def done(self) -> bool:
        return self._unfair - self.fair <= 1

    @property
    def trying(self) -> int:
        """It doubles until it has overshot, since a crowd is slow to play."""
        if self._unfair > self._most:
            return min(max(2 * self.fair, 1), self._most)
        return (self.fair + self._unfair) // 2

    @property
    def setup(self) -> Setup:
        return self._setup.with_count(self._group, self.trying)

    def record(self, party_wins: float) -> None:
        count = self.trying
        self.wins[count] = party_wins
        if party_wins >= FAIR:
            self.fair = count
        else:
            self._unfair = count
