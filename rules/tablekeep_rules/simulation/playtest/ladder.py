"""Finds foes that are a party's match, and plays fights whose dice do not depend on the party."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.commands import Add, apply
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.simulation.policy.attack_odds import AttackOddsCache
from tablekeep_rules.simulation.policy.policy import Policy
from tablekeep_rules.simulation.policy.rider_trials import RiderTrials
from tablekeep_rules.simulation.results import Outcome
from tablekeep_rules.simulation.simulated_fight import SimulatedFight

# The id of the character whose choice is being tested.
SUBJECT = "subject"
_FEWEST_FOES, MOST_FOES = 0.1, 8
# A kind of foe suits a party if about so many of them are its match.
_SUITABLE = (0.7, 4)
# The guess counts only plain attacks, so above this level it falls ever further short.
_PLAIN_UP_TO = 3
_KINDS_NEAR_THE_LEVEL = 5
# How far each pair of trial fights may move the number of foes, as a logarithm.
_STEPS = (1.0, 0.8, 0.6, 0.5, 0.4)


class Played(NamedTuple):
    """Says how one fight went.

    A win scores from 65 to 100, more the more HP the party has left. Anything else scores from 35
    down to 0, by what the foes have left. That tells as much as twice as many bare wins and losses.
    """

    score: float
    outcome: Outcome
    rounds: int


class Scene(NamedTuple):
    """Holds all that is needed to play one of a playtest's fights again."""

    subject: Character
    companions: tuple[Character, ...]
    foe: Foe | Character
    # How many there are. A fraction is one that starts with that share of its HP.
    foes: float
    seed: str
    number: int = 0

    def log(self, rulebook: Rulebook) -> list[str]:
        opening = Arena(rulebook, self.companions, self.foe).opening(self.subject, self.foes)
        hp = rulebook.game.name_of("hp")
        lines = [f"{each.name}: {each.hp} {hp}." for each in opening if each.side == "foes"]
        _play(opening, Policy(opening), f"{self.seed} {self.number}", lines)
        return lines


class Arena:
    """Sets characters in turn beside the same companions, against the same kind of foe."""

    def __init__(
        self, rulebook: Rulebook, companions: Sequence[Character], foe: Foe | Character
    ) -> None:
        self.foe = foe
        # Working out odds takes longer than fighting, so every fight here shares them.
        self._odds, self._trials = AttackOddsCache(), RiderTrials()
        self._with_subject: dict[int, tuple[Character, Fight]] = {}
        self._everyone = fight = Fight(rulebook)
        copies = MOST_FOES if isinstance(foe, Foe) else 1
        for add in (*map(Add, companions), Add(foe, copies, "foes")):
            apply(fight, add, Answers(), explains=False)
        for nth in range(copies, MOST_FOES):
            copy = fight[foe.id].clone()
            copy.id, copy.name = f"{foe.id}-{nth}", f"{foe.name} {nth + 1}"
            fight.combatants[copy.id] = copy

    def opening(self, subject: Character, count: float) -> Fight:
        """Returns the fight before initiative."""
        if id(subject) not in self._with_subject:
            self._with_subject[id(subject)] = subject, (joined := self._everyone.clone())
            apply(joined, Add(subject), Answers(), explains=False)
        fight = self._with_subject[id(subject)][1].clone()
        foes, whole = [each for each in fight if each.side == "foes"], math.ceil(count)
        for each in foes[whole:]:
            del fight.combatants[each.id]
        last = foes[whole - 1]
        last.wounds = int((whole - count) * last.max_hp)
        return fight

    def play(self, subject: Character, count: float, seed: str, fights: int) -> list[Played]:
        opening = self.opening(subject, count)
        policy = self._policy(opening)
        return [_play(opening, policy, f"{seed} {number}", None) for number in range(fights)]

    def _policy(self, opening: Fight) -> Policy:
        return Policy(opening, odds=self._odds, trials=self._trials)

    def guess(self, subject: Character) -> float:
        """Returns how many foes would be the party's match, by Lanchester's square law."""
        fight = self.opening(subject, 1)
        party = [each for each in fight if each.side == "party"]
        foe = next(each for each in fight if each.side == "foes")
        ours = sum(c.hp for c in party) * sum(self._odds.measured(c, foe) for c in party)
        theirs = foe.hp * fmean(self._odds.measured(foe, each) for each in party)
        return math.sqrt(ours / theirs) if theirs else math.inf

    def even_count(self, subjects: Sequence[Character], seed: str) -> float:
        """Returns how many foes the party beats half the time, by a few uncounted fights."""
        count = _within_bounds(self.guess(subjects[0]))
        # A policy is slow to make, and one that was made for another count is near enough here.
        policies: dict[int, Policy] = {}
        for nth, step in enumerate(_STEPS):
            opening = self.opening(subjects[whose := nth % len(subjects)], count)
            policy = policies[whose] = policies.get(whose) or self._policy(opening)
            played = [_play(opening, policy, f"{seed} rung {nth} {n}", None) for n in range(2)]
            lead = fmean(each.score for each in played) - 50
            if count == MOST_FOES and all(each.outcome == "win" for each in played):
                break
            count = _within_bounds(count * math.exp(step * lead / 70))
        return count


def foes_near(rulebook: Rulebook, level: int) -> list[Foe]:
    """Returns the game's foes, those nearest to a level first."""
    return sorted(rulebook.game_pack.foes.values(), key=lambda foe: abs(foe.level - level))


def suitable_arenas(
    rulebook: Rulebook, subject: Character, companions: Sequence[Character], seed: str
) -> Iterator[Arena]:
    """Yields an arena with each of the game's foes that seems neither too weak nor too strong."""
    kinds = foes_near(rulebook, subject.level)[:_KINDS_NEAR_THE_LEVEL]
    Random(seed).shuffle(kinds)
    arenas = (Arena(rulebook, companions, foe) for foe in kinds)
    most = _SUITABLE[1] / math.sqrt(max(subject.level / _PLAIN_UP_TO, 1))
    return (each for each in arenas if _SUITABLE[0] <= each.guess(subject) <= most)


def _within_bounds(count: float) -> float:
    return min(max(count, _FEWEST_FOES), MOST_FOES)


def _play(opening: Fight, policy: Policy, seed: str, log: list[str] | None) -> Played:
    played = SimulatedFight(opening.clone(), policy)
    played.play_in_step(Random(seed), log)
    won, margin = played.outcome == "win", 15 + 35 * played.margin
    return Played(50 + margin if won else 50 - margin, played.outcome, played.rounds)
