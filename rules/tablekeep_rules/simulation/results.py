"""Counts what came of many fights. The counts neither grow in size nor depend on order."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tablekeep_rules.dice.odds import percent

Outcome = Literal["win", "loss", "stalemate"]
# A fight is fair while the party wins at least this often, and someone dies less often than this.
FAIR, TOO_MANY_DEATHS = 0.8, 0.2
# A simulation with no set length stops once the chance to win is known to within this.
MARGIN = 0.03
# What is left of HP or a pool is counted in this many equal bands.
BANDS = 5
_Z_95 = 1.96
# From this many deaths in an average fight, their number says more than their chance.
_SEVERAL = 1.5


class Verdict(NamedTuple):
    """A verdict is one word for how hard a fight is, with its meaning and its colour."""

    word: str
    meaning: str
    tone: Literal["good", "warn", "danger", "muted"]


@dataclass(slots=True)
class Results:
    """Holds the counts from some fights. Two can be added together."""

    outcomes: Counter[Outcome] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    # In how many fights each of the party's side fell to 0 HP, by id, and in how many anyone did.
    dropped: Counter[str] = field(default_factory=Counter)
    costly: int = 0
    # By resource and band: how often the party ended with that share of it.
    left: Counter[tuple[str, int]] = field(default_factory=Counter)
    # In how many fights each ability was chosen, by name.
    used: Counter[str] = field(default_factory=Counter)
    # The number of the first fight with each outcome.
    examples: dict[Outcome, int] = field(default_factory=dict)
    # By an encounter's place in the evening, from 0: how often the party won it, and how often
    # the evening's first death came in it.
    won: Counter[int] = field(default_factory=Counter)
    first_deaths: Counter[int] = field(default_factory=Counter)
    # How many characters set out, and how many died in all the fights together.
    heads: int = 0
    dead: int = 0
    # For each player with several characters: in how many fights all of them died.
    wiped_out: Counter[str] = field(default_factory=Counter)
    # Whether these fights ended because the chance to win was known to within `MARGIN`.
    settled: bool = False

    def __add__(self, other: Results) -> Results:
        both = [*self.examples.items(), *other.examples.items()]
        return Results(
            self.outcomes + other.outcomes,
            self.rounds + other.rounds,
            self.dropped + other.dropped,
            self.costly + other.costly,
            self.left + other.left,
            self.used + other.used,
            dict(sorted(both, reverse=True)),
            self.won + other.won,
            self.first_deaths + other.first_deaths,
            max(self.heads, other.heads),
            self.dead + other.dead,
            self.wiped_out + other.wiped_out,
        )

    @property
    def fights(self) -> int:
        return self.outcomes.total()

    def share(self, count: int) -> float:
        return count / self.fights

    @property
    def party_wins(self) -> float:
        return self.share(self.outcomes["win"])

    @property
    def someone_dies(self) -> float:
        return self.share(self.first_deaths.total())

    @property
    def _toll(self) -> str:
        """Returns words such as "5 of 16 die", where several die as a rule, and otherwise ""."""
        mean = self.share(self.dead)
        return f"{mean:.0f} of {self.heads} die" if mean >= _SEVERAL else ""

    def through(self, place: int) -> tuple[float, float]:
        """Returns the chances of winning an evening as far as one encounter, and of a death."""
        deaths = sum(self.first_deaths[each] for each in range(place + 1))
        return self.share(self.won[place]), self.share(deaths)

    @property
    def stalemates(self) -> float:
        return self.share(self.outcomes["stalemate"])

    @property
    def interval(self) -> tuple[float, float]:
        """Returns a 95% interval for the chance to win. Wilson's holds only for a set length."""
        wins, pull = self.party_wins, _Z_95**2 / self.fights
        if self.settled:
            return max(wins - MARGIN, 0), min(wins + MARGIN, 1)
        middle = wins + pull / 2
        reach = math.sqrt(pull * wins * (1 - wins) + pull**2 / 4)
        return max((middle - reach) / (1 + pull), 0), min((middle + reach) / (1 + pull), 1)

    @property
    def likely_range(self) -> str:
        low, high = self.interval
        return f"{math.floor(round(low * 100, 6))}–{math.ceil(round(high * 100, 6))}%"

    @property
    def total_rounds(self) -> int:
        return sum(rounds * count for rounds, count in self.rounds.items())

    @property
    def mean_rounds(self) -> float:
        return self.share(self.total_rounds)

    def bands(self, resource: str) -> list[float]:
        """Returns the share of fights that ended with each fifth of a resource, least first."""
        return [self.share(self.left[resource, band]) for band in range(BANDS)]

    @property
    def resources(self) -> list[str]:
        return sorted({resource for resource, _ in self.left}, key=lambda key: (key != "hp", key))

    @property
    def is_fair_or_easier(self) -> bool:
        return self.party_wins >= FAIR and self.someone_dies < TOO_MANY_DEATHS

    @property
    def to_win(self) -> str:
        return f"{percent(self.party_wins, places=0)} to win"

    @property
    def chances(self) -> str:
        """Returns words such as "86% to win · 9% that someone dies"."""
        dies = f" · {percent(self.someone_dies, places=0)} that someone dies"
        dies = f" · about {self._toll}" if self._toll else dies
        return self.to_win + (dies if self.someone_dies else "")

    @property
    def deaths(self) -> str:
        """Returns sentences on deaths, which do not pass a defeat off as harmless."""
        if self.someone_dies:
            said = f"Someone dies in {percent(self.someone_dies)}."
            if self.share(self.dead) >= 0.05 and self.heads > 1:
                said += f" On average, {self.share(self.dead):.1f} of {self.heads} die."
            wiped_out = sorted(self.wiped_out.items(), key=lambda pair: (-pair[1], pair[0]))
            players = [f"{name} {percent(self.share(count))}" for name, count in wiped_out]
            return said + (f" Left with no one: {', '.join(players)}." if players else "")
        fallen = "The rules kill no one here, so you decide what a defeat costs."
        return fallen if self.outcomes["loss"] else "No one died."

    @property
    def summary(self) -> str:
        return f"{self.verdict.word} · {self.chances}"

    @property
    def verdict(self) -> Verdict:
        wins, costly, dies = self.party_wins, self.share(self.costly), self.someone_dies
        if self.stalemates >= 1 / 3:
            return Verdict("Stalemate", "Too often, neither side can finish the other.", "muted")
        if wins == 1 and costly < 0.05 and dies < 0.01:
            return Verdict("Trivial", "The party wins, and hardly ever loses anyone.", "good")
        if wins >= 0.95 and costly < 0.35 and dies < 0.05:
            return Verdict("Easy", "The party wins, usually with everyone standing.", "good")
        if self.is_fair_or_easier:
            falls = "often falls" if costly >= 0.35 else "may fall"
            cost = f"someone {'may die' if dies >= 0.05 else falls}"
            hope = "wins, but it is not easy:" if wins >= 0.95 else "should win, but"
            return Verdict("Fair", f"The party {hope} {cost}.", "good")
        if wins >= FAIR and self._toll:
            return Verdict("Hard", "The party should win, but it will cost lives.", "warn")
        if wins >= FAIR:
            return Verdict("Hard", "The party should win, but it may well cost a life.", "warn")
        if wins >= 0.55:
            return Verdict("Hard", "The party has the edge, and defeat is a real risk.", "warn")
        if wins >= 0.15:
            return Verdict("Deadly", "The party is as likely to lose as win, or worse.", "danger")
        return Verdict("Hopeless", "The party should run, talk or come back stronger.", "danger")
