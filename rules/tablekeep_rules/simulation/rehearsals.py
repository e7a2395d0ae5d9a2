"""Plays the practice fights in which tactics are tried. They count towards no verdict."""

from __future__ import annotations

from functools import cached_property
from random import Random

from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.simulation.policy.alternatives import alternatives
from tablekeep_rules.simulation.policy.policy import Policy
from tablekeep_rules.simulation.policy.tactics import Tactic, Tactics
from tablekeep_rules.simulation.simulated_fight import SimulatedFight
from tablekeep_rules.simulation.tactic_search import Rehearsed


class Rehearsals:
    """Plays numbered fights in which each turn has the same dice, whatever the tactics."""

    def __init__(self, opening: Fight, policy: Policy, seed: object, surprised: str = "") -> None:
        self._opening, self._policy, self._seed, self._surprised = opening, policy, seed, surprised

    @cached_property
    def _alternatives(self) -> list[Tactic]:
        return alternatives(self._policy)

    def play(self, tactics: Tactics, number: int) -> Rehearsed:
        policy, possible = self._policy, self._alternatives
        policy.follow(tactics)
        played = SimulatedFight(self._opening.clone(), policy, self._surprised)
        turns = played.play_in_step(Random(f"pilot {self._seed} {number}"))
        margin = 0.22 + 0.28 * played.margin
        score = 0.5 + margin if played.outcome == "win" else 0.5 - margin
        telling = [each for each in possible if each.kind != "never" or each.name in policy.used]
        return Rehearsed(score, turns, telling)
