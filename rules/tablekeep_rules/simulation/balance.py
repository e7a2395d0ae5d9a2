"""How many of a foe make a fair fight."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.simulation.results import FAIR, Results
from tablekeep_rules.simulation.setup import Setup

MOST_TRIED = 64


class FairCount(NamedTuple):
    """`count` is 0 if even one is too many. The chances are the party's, to win."""

    count: int
    wins: float | None
    wins_with_one_more: float | None


def fair_count(setup: Setup, group: int, play: Callable[[Setup], Results]) -> FairCount:
    """The most of that group that the party still beats as often as a fair fight asks."""
    others = sum(each.count for each in setup.with_count(group, 0).encounter.groups)
    most = min(MOST_TRIED, MAX_COMBATANTS - others - len(setup.party))
    wins: dict[int, float] = {}
    fair, unfair = 0, most + 1
    while unfair - fair > 1:
        # Doubles until it has overshot, since a crowd is slow to play.
        count = min(max(2 * fair, 1), most) if unfair > most else (fair + unfair) // 2
        wins[count] = play(setup.with_count(group, count)).party_wins
        fair, unfair = (count, unfair) if wins[count] >= FAIR else (fair, count)
    return FairCount(fair, wins.get(fair), wins.get(unfair))
