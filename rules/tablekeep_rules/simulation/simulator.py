"""Plays a setup's fights. Each has a number, and the same number always gives the same fight."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from random import Random
from typing import NamedTuple

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import DEAD
from tablekeep_rules.engine.commands import Command, apply
from tablekeep_rules.engine.creature.creature import HP, Creature
from tablekeep_rules.engine.creature.profile import Profile
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.simulation.pilot import Plan
from tablekeep_rules.simulation.policy.attack_odds import AttackOddsCache
from tablekeep_rules.simulation.policy.policy import Policy
from tablekeep_rules.simulation.policy.rider_trials import RiderTrials
from tablekeep_rules.simulation.policy.tactics import Tactics
from tablekeep_rules.simulation.rehearsals import Rehearsals
from tablekeep_rules.simulation.results import BANDS, Outcome, Results
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulated_fight import RESTING, SimulatedFight
from tablekeep_rules.simulation.tactic_search import Rehearsal, Rehearsed, TacticSearch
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

    def __init__(self, setup: Setup, earlier: Simulator | None = None) -> None:
        """It plays the same fights, but sooner, if an `earlier` one had some of its combatants."""
        self.setup = setup
        self.opening = setup.opening()
        self._odds, self._trials = AttackOddsCache(), RiderTrials()
        if earlier and earlier.opening.rulebook is self.opening.rulebook:
            self._odds, self._trials = earlier._odds, earlier._trials
            _share_profiles(earlier.opening, self.opening)
        self.policy = Policy(
            self.opening, foes_focus=setup.foes_focus, odds=self._odds, trials=self._trials
        )
        self._rehearsals = Rehearsals(self.opening, self.policy, setup.seed, setup.surprised)
        party = [each for each in self.opening if each.side == "party"]
        full = {key: sum(_most(each, key) for each in party) for key in _resources(self.opening)}
        self._full = {resource: most for resource, most in full.items() if most}
        # The player of each living character, by the character's id.
        self._players = {
            each.id: source.player
            for each in party
            if isinstance(source := each.profile.source, Character) and not each.has(DEAD)
        }
        self._later = [Simulator(each, self) for each in setup.each_alone()[1:]]

    @cached_property
    def tactics(self) -> Tactics:
        """Returns the setup's tactics, or else those that do best in practice fights."""
        if self.setup.tactics is not None:
            return self.setup.tactics
        search = TacticSearch()
        for fights in search.rounds():
            search.played.update({each: self._rehearsals.play(*each) for each in fights})
        return search.kept

    def rehearse(self, place: int, fights: Iterable[Rehearsal]) -> list[Rehearsed]:
        """Plays practice fights of the encounter at that place in the evening."""
        rehearsals = (self, *self._later)[place]._rehearsals
        return [rehearsals.play(*each) for each in fights]

    def following(self, plan: Plan | None) -> Simulator:
        """Returns itself, playing by a plan that was found elsewhere if there is one."""
        for stage, tactics in zip((self, *self._later), plan or (), strict=False):
            stage.tactics = tactics
        return self

    def simulated_fight(self, number: int, after: SimulatedFight | None = None) -> SimulatedFight:
        """Returns a fight that is ready to play. The party comes to it as `after` left them."""
        self.policy.follow(self.tactics)
        fight = self.opening.clone()
        if after:
            _carry_over(after.fight, fight)
        random = after.policy.random if after else Random(f"{self.setup.seed} {number}").random
        self.policy.start_fight(fight, random)
        return SimulatedFight(fight, self.policy, self.setup.surprised)

    def play(self, numbers: Iterable[int]) -> Results:
        results = Results()
        for number in numbers:
            self._play(number, results, None)
        return results

    def replay(self, number: int) -> Replay:
        results, lines = Results(), list[str]()
        self._play(number, results, lines)
        return Replay(number, next(iter(results.outcomes)), results.total_rounds, lines)

    def _play(self, number: int, results: Results, log: list[str] | None) -> None:
        """Plays the evening until a fight is not won, and counts it as one in `results`."""
        played, rounds, died = None, 0, False
        dropped, used = set[str](), set[str]()
        for place, stage in enumerate((self, *self._later)):
            encounter = stage.setup.encounter
            if log is not None and self._later:
                log.append(f"{encounter.shown_name}:")
            played = stage.simulated_fight(number, played)
            _apply(played, played.commands(), log)
            rounds += played.rounds
            dropped |= played.dropped
            used.update(played.policy.used)
            won = played.outcome == "win"
            goes_on = won and place < len(self._later)
            if not goes_on:
                stage._count_what_is_left(results, played)
            _apply(played, played.aftermath(goes_on=goes_on), log)
            if goes_on and encounter.rest_after:
                _apply(played, [RESTING[encounter.rest_after]], log)
            results.won[place] += won
            if not died and (died := played.someone_died):
                results.first_deaths[place] += 1
            if not goes_on:
                self._count_the_dead(results, played)
                results.outcomes[played.outcome] += 1
                results.examples.setdefault(played.outcome, number)
                break
        results.rounds[rounds] += 1
        results.dropped.update(dropped)
        results.costly += bool(dropped)
        results.used.update(used)

    def _count_the_dead(self, results: Results, played: SimulatedFight) -> None:
        players, results.heads = self._players, len(self._players)
        if dead := [players[c.id] for c in played.party if c.id in players and c.has(DEAD)]:
            results.dead += len(dead)
            had = [*players.values()]
            results.wiped_out.update({p for p in dead if p and 1 < had.count(p) == dead.count(p)})

    def _count_what_is_left(self, results: Results, played: SimulatedFight) -> None:
        for resource, most in self._full.items():
            left = sum([max(each.amount_of(resource), 0) for each in played.party])
            results.left[resource, min(BANDS * left // most, BANDS - 1)] += 1


def _apply(played: SimulatedFight, commands: Iterable[Command], log: list[str] | None) -> None:
    for command in commands:
        if log is None:
            apply(played.fight, command, played.policy, explains=False)
        else:
            log += apply(played.fight, command, played.policy).lines


def _share_profiles(earlier: Fight, fight: Fight) -> None:
    """Gives combatants the profiles that they had before, by which all their odds are kept."""
    unclaimed = list({each.profile: each for each in earlier}.values())
    shared: dict[Profile, Profile] = {}
    for who in fight:
        own = who.profile
        if own not in shared:
            alike = [c for c in unclaimed if c.side == who.side and c.profile.source == own.source]
            shared[own] = alike[0].profile if alike else own
            unclaimed = [each for each in unclaimed if each.profile is not shared[own]]
        who.become(Creature.in_state(shared[own], who.state))


def _carry_over(ended: Fight, fight: Fight) -> None:
    """Gives the next fight's characters the state in which the last one left them."""
    fight.hours = ended.hours
    for who in [each for each in fight if each.has("character")]:
        if before := ended.combatants.get(who.id):
            who.become(Creature.in_state(who.profile, before.state))
            who.part_of = before.part_of
        else:
            del fight.combatants[who.id]


def _resources(fight: Fight) -> list[str]:
    return [HP, *(key for key, pool in fight.rulebook.game.pools.items() if pool.maximum)]


def _most(who: Combatant, resource: str) -> int:
    pool = who.rulebook.game.pools.get(resource)
    return pool.maximum.number(Scope(who)) if pool and pool.maximum else who.max_hp
