"""Plays a setup's fights. Each has a number, and the same number always gives the same fight."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from random import Random
from typing import NamedTuple

from tablekeep_rules.engine.commands import apply
from tablekeep_rules.engine.creature.creature import HP
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.simulation.pilot import Pilot
from tablekeep_rules.simulation.policy.policy import Policy
from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.results import BANDS, Outcome, Results
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulated_fight import SimulatedFight
from tablekeep_rules.wording import counted

_ENDINGS = {"win": "The party wins", "loss": "The party loses", "stalemate": "A stalemate"}


class Replay(NamedTuple):
    """Holds one simulated fight's log and ending."""

    number: int
    outcome: Outcome
    rounds: int
    lines: list[str]

    @property
    def summary(self) -> str:
        return f"{_ENDINGS[self.outcome]} after {counted(self.rounds, 'round')}."


class Simulator:
    """Plays fights by number, with one policy that keeps what it has worked out."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.opening = setup.opening()
        self.policy = Policy(self.opening, foes_focus=setup.foes_focus)
        party = [each for each in self.opening if each.side == "party"]
        full = {key: sum(_most(each, key) for each in party) for key in _resources(self.opening)}
        self._full = {resource: most for resource, most in full.items() if most}

    @cached_property
    def tactics(self) -> tuple[Tactic, ...]:
        """Returns the setup's tactics, or else those that a pilot finds best."""
        if self.setup.tactics is not None:
            return self.setup.tactics
        return Pilot(self.opening, self.policy, self.setup.seed).best_tactics()

    def simulated_fight(self, number: int) -> SimulatedFight:
        self.policy.follow(self.tactics)
        fight = self.opening.clone()
        self.policy.start_fight(fight, Random(f"{self.setup.seed} {number}").random)
        return SimulatedFight(fight, self.policy)

    def play(self, numbers: Iterable[int]) -> Results:
        results = Results()
        for number in numbers:
            played = self.simulated_fight(number)
            for command in played.commands():
                apply(played.fight, command, self.policy, explains=False)
            self._count(results, played, number)
        return results

    def replay(self, number: int) -> Replay:
        played = self.simulated_fight(number)
        lines = [
            line
            for command in played.commands()
            for line in apply(played.fight, command, self.policy).lines
        ]
        return Replay(number, played.outcome, played.rounds, lines)

    def _count(self, results: Results, played: SimulatedFight, number: int) -> None:
        results.outcomes[played.outcome] += 1
        results.rounds[played.rounds] += 1
        results.examples.setdefault(played.outcome, number)
        results.dropped.update(played.dropped)
        results.costly += bool(played.dropped)
        results.used.update(self.policy.used)
        for resource, most in self._full.items():
            left = sum([max(each.amount_of(resource), 0) for each in played.party])
            results.left[resource, min(BANDS * left // most, BANDS - 1)] += 1


def simulate(setup: Setup, fights: int) -> Results:
    """Plays the fights in this process. `Workers` gives the same results on every core."""
    return Simulator(setup).play(range(1, fights + 1))


def _resources(fight: Fight) -> list[str]:
    return [HP, *(key for key, pool in fight.rulebook.game.pools.items() if pool.maximum)]


def _most(who: Combatant, resource: str) -> int:
    pool = who.rulebook.game.pools.get(resource)
    return pool.maximum.number(Scope(who)) if pool and pool.maximum else who.max_hp
