"""Finds how many of a foe make a fair fight."""

from __future__ import annotations

import math

from tablekeep_rules.dice.odds import percent
from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.simulation.results import FAIR, MARGIN, TOO_MANY_DEATHS, Results
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.setup import Setup

MOST_TRIED = 64
# A count is left as soon as it is this many standard errors from the edge of a fair fight.
_CLEAR = 2.2
# Counts are first tried with no pilot. One that is won this often may be fair with better tactics.
_WORTH_A_PILOT = 0.5
# A pilot looks hard for tactics only where the party wins less often than this.
_SEARCHED_BELOW = 0.9
# Tactics that add less than this to the chance to win make no clearly hard fight fair.
_SLIGHT_GAIN = 0.1
# The most fights of such a first try. The counts that matter are played further.
_FIRST_TRY = 60


class CountSearch:
    """Closes in on the most of one group that makes a fight no worse than fair.

    The count that it settles on is played in full, so its verdict is the one that the encounter
    then gets. `known` is a whole run of the encounter as it stands, if there is one.
    """

    def __init__(
        self, setup: Setup, group: int, fights: int | None = None, known: Run | None = None
    ) -> None:
        self._setup, self._group, self._fights = setup, group, fights
        others = sum(each.count for each in setup.with_count(group, 0).encounter.groups)
        self._most = min(MOST_TRIED, MAX_COMBATANTS - others - len(setup.party))
        self._first = max(min(count := setup.encounter.groups[group].count, self._most), 1)
        self.tried = {count: known} if known and known.is_whole and count == self._first else {}
        # By count, the chance to win before any pilot.
        self._unpiloted: dict[int, float] = {}

    @property
    def found(self) -> int:
        """Returns the most that the party has beaten often enough, or 0 if one is too many."""
        return max((count for count in self.tried if count < self._too_many), default=0)

    @property
    def _too_many(self) -> int:
        lost = (count for count, run in self.tried.items() if not run.results.is_fair_or_easier)
        return min(lost, default=self._most + 1)

    @property
    def _closed_in(self) -> bool:
        return self._too_many - self.found <= 1

    @property
    def done(self) -> bool:
        if not self._closed_in or self._is_in_doubt:
            return False
        return not self.found or self._is_settled(self.found)

    def _is_settled(self, count: int) -> bool:
        return self.tried[count].is_whole and self._piloted(count)

    @property
    def _is_in_doubt(self) -> bool:
        """Returns whether one more than was found has come close, and has yet to get a pilot."""
        run = self.tried.get(self._too_many) if self._closed_in else None
        if run is None or self._piloted(self._too_many):
            return False
        if min(run.results.party_wins, 1 - run.results.someone_dies) < _WORTH_A_PILOT:
            return False
        if not (self.found and _is_clear(run.results)):
            return True
        # A pilot that searched in vain with one foe fewer would hardly turn this fight round.
        fewer = self.tried[self.found]
        wins = fewer.results.party_wins
        gained = wins - self._unpiloted.get(self.found, 0) if any(fewer.plan or ()) else 0
        in_vain = gained < _SLIGHT_GAIN and wins < _SEARCHED_BELOW
        return self._is_settled(self.found) and not in_vain

    def _piloted(self, count: int) -> bool:
        return self.tried[count].setup.tactics == self._setup.tactics

    @property
    def trying(self) -> int:
        """Returns the next count. It grows by half until it overshoots, since a crowd is slow."""
        if not self.tried:
            return self._first
        if self._is_in_doubt:
            return self._too_many
        if self._too_many > self._most:
            at_the_edge = _room(self.tried[self.found].results) < MARGIN
            return min(self.found + 1 if at_the_edge else math.ceil(1.5 * self.found), self._most)
        return (self.found + self._too_many) // 2

    def next_run(self) -> Run:
        """Returns the run of the next count, which must be played before the search goes on."""
        count = self.trying
        setup = self._setup.with_count(self._group, count)
        if self._closed_in:
            self._unpiloted.setdefault(count, self.tried[count].results.party_wins)
            self.tried[count].carry_on(setup, None if count == self.found else _is_clear)
        else:
            self.tried[count] = Run(setup._replace(tactics=()), self._fights, _is_placed)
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
            said += f" With one more, {self._chances(found + 1)}."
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
