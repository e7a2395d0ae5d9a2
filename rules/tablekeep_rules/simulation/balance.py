"""Finds how many of a foe make a fair fight."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from tablekeep_rules.dice.odds import percent
from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.simulation.policy.tactics import Tactics
from tablekeep_rules.simulation.results import FAIR, MARGIN, TOO_MANY_DEATHS, Results
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.setup import Setup

MOST_TRIED = 64
# A count is left as soon as it is this many standard errors from the edge of a fair fight.
_CLEAR = 2.2
# A pilot looks hard for tactics only where the party wins less often than this.
_SEARCHED_BELOW = 0.9
# Counts are first tried with the tactics found so far, in this many fights at most.
_FIRST_TRY = 60


class _Try(NamedTuple):
    """Says how many foes to play, with which tactics or with None a pilot, and when to stop."""

    foes: int
    tactics: Tactics | None
    until: Callable[[Results], bool] | None


class CountSearch:
    """Closes in on the most of one group that makes a fight no worse than fair.

    The count that it settles on gets a pilot and is played in full, so its verdict is the one that
    the encounter then gets. `known` is a whole run of the encounter as it stands, if there is one.
    """

    def __init__(
        self, setup: Setup, group: int, fights: int | None = None, known: Run | None = None
    ) -> None:
        self._setup, self._group, self._fights = setup, group, fights
        others = sum(each.count for each in setup.with_count(group, 0).encounter.groups)
        self._most = min(MOST_TRIED, MAX_COMBATANTS - others - len(setup.party))
        self._first = max(min(count := setup.encounter.groups[group].count, self._most), 1)
        self.tried = {count: known} if known and known.is_whole and count == self._first else {}

    @property
    def found(self) -> int:
        """Returns the most that the party has beaten often enough, or 0 if one is too many."""
        beaten = (count for count, run in self.tried.items() if run.results.is_fair_or_easier)
        return max((count for count in beaten if count < self._too_many), default=0)

    @property
    def _tactics(self) -> Tactics:
        """Returns what a pilot has found against the most foes."""
        plans = [run.plan for _, run in sorted(self.tried.items()) if run.plan]
        return plans[-1][0] if plans else ()

    @property
    def _too_many(self) -> int:
        """Returns the fewest that are too many. A defeat with outdated tactics says nothing."""
        lost = (
            count
            for count, run in self.tried.items()
            if not run.results.is_fair_or_easier
            if self._piloted(count) or run.setup.tactics == self._tactics
        )
        return min(lost, default=self._most + 1)

    def _piloted(self, count: int) -> bool:
        return self.tried[count].setup.tactics == self._setup.tactics

    @property
    def _next_try(self) -> _Try | None:
        """Returns what is yet to be played, or None once the answer is known."""
        found, too_many, tactics = self.found, self._too_many, self._tactics
        if not self.tried or too_many - found > 1:
            return _Try(self._count_between(found, too_many), tactics, _is_placed)
        if found and not (self.tried[found].is_whole and self._piloted(found)):
            return _Try(found, self._setup.tactics, None)
        if too_many not in self.tried or self._piloted(too_many):
            return None
        one_more = self.tried[too_many]
        if not (one_more.is_whole or _is_clear(one_more.results)):
            return _Try(too_many, tactics, _is_clear)
        # What turns a fight round is found with one foe fewer too, if a pilot looked for it there.
        looked = found and (tactics or self.tried[found].results.party_wins < _SEARCHED_BELOW)
        little_to_gain = one_more.results.party_wins >= _SEARCHED_BELOW
        if (looked or little_to_gain) and _is_clear(one_more.results):
            return None
        return _Try(too_many, self._setup.tactics, _is_clear)

    def _count_between(self, found: int, too_many: int) -> int:
        """Returns a count that grows by half until it overshoots, since a crowd is slow."""
        if not self.tried:
            return self._first
        if too_many <= self._most:
            return (found + too_many) // 2
        at_the_edge = found + 1 in self.tried or _room(self.tried[found].results) < MARGIN
        return min(found + 1 if at_the_edge else math.ceil(1.5 * found), self._most)

    @property
    def done(self) -> bool:
        return self._next_try is None

    @property
    def trying(self) -> int:
        return self._next_try.foes if self._next_try else self.found

    def next_run(self) -> Run:
        """Returns the run of the next count, which must be played before the search goes on."""
        assert self._next_try
        count, tactics, until = self._next_try
        setup = self._setup.with_count(self._group, count)._replace(tactics=tactics)
        if (run := self.tried.get(count)) and (run.setup.tactics or ()) == (tactics or ()):
            run.carry_on(setup, until)
        else:
            self.tried[count] = Run(setup, self._fights, until)
        return self.tried[count]

    @property
    def is_fair(self) -> bool:
        """Returns False where one more foe leaps from an easy fight to a hard one."""
        return bool(self.found) and self.tried[self.found].results.verdict.word == "Fair"

    @property
    def answer(self) -> str:
        found, name = self.found, self._setup.encounter.groups[self._group].foe.shown_name
        if not found:
            return f"Even one is too many: {self._chances(1)}. Weaken it, or the others."
        verdict = self.tried[found].results.verdict.word.lower()
        said = f"{name} ×{found} is {verdict}: {self._chances(found)}."
        if found + 1 in self.tried:
            same = " and the same tactics" * (not self._piloted(found + 1))
            said += f" With one more{same}, {self._chances(found + 1)}."
        return said if self.is_fair else f"No count is fair. {said} Tune them, or add another foe."

    def _chances(self, count: int) -> str:
        results, about = self.tried[count].results, "" if self.tried[count].is_whole else "about "
        wins, dies = (percent(n, places=0) for n in (results.party_wins, results.someone_dies))
        deaths = f" and someone dies in {about}{dies}" if results.someone_dies else ""
        return f"the party wins {about}{wins}{deaths}"


def _is_placed(results: Results) -> bool:
    return results.fights >= _FIRST_TRY or _is_clear(results)


def _is_clear(results: Results) -> bool:
    """Returns whether more fights are unlikely to carry a count across the edge of fair."""
    return abs(_room(results)) > _CLEAR * math.sqrt(FAIR * (1 - FAIR) / results.fights)


def _room(results: Results) -> float:
    """Returns by how much a fight is easier than the hardest fair one."""
    return min(results.party_wins - FAIR, TOO_MANY_DEATHS - results.someone_dies)
