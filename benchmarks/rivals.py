"""python -m benchmarks.rivals [--cases N] [--seed N] [--fights N]

Asks whether any simple tactic beats the simulator's own play by more than five points. The rivals
race on shared dice, and the winner is measured again on fresh ones, so its gap is not its luck.
The worst of many cases has been lucky too, so the worst are measured once more, and that decides.
"""

import math
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from random import Random
from statistics import fmean, stdev
from time import process_time
from typing import NamedTuple

from benchmarks.areas.simulator import hero
from tablekeep import startup
from tablekeep_rules.building import random_character
from tablekeep_rules.documents.campaign import Encounter, Group
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.new_game import starters
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.simulation.policy.alternatives import alternatives
from tablekeep_rules.simulation.policy.tactics import FOCUSES, Tactic, Tactics
from tablekeep_rules.simulation.rehearsals import Rehearsals
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.tactic_trial import is_a_win
from tablekeep_rules.simulation.workers import cores

MOST_POINTS = 5
# So many fights in all for each rival that is left, and how many are left after them.
HEATS = ((12, 8), (40, 3), (120, 1))
# At least so many of the worst cases are measured again, with this many times the fights.
CONFIRMED, TIMES_AS_MANY = 2, 3
RULEBOOKS = {system: BUILT_IN.rulebook(system) for system in BUILT_IN.ids}
RULEBOOKS |= {each.id: Rulebook(each, each.entries, {}) for each in starters()}
# Cases take these games and levels in turn, so that any ten in a row cover them all.
DRAWN = [(system, levels) for levels in ((7, 10), (1, 6)) for system in BUILT_IN.ids]
DRAWN += [(each.id, (1, 10)) for each in starters()]
PASTED_SPELL = {
    "name": "Bolt",
    "level": 1,
    "results": [f"It does {n}d6 damage." for n in range(1, 9)],
}
# The counts with which each sample's second and third encounters were once played badly.
SAMPLE_COUNTS = {
    "dsas": ((1, 3, 2), (1, 3, 2)),
    "deeds": ((3, 2), (1, 2, 2)),
    "steven-universe": ((2, 1, 3), (1, 2)),
}
# Says how well some tactics do in a numbered fight.
Scores = Callable[[Tactics, int], float]


class Gap(NamedTuple):
    """Says by how many points the best rival beats the simulator, give or take a standard error."""

    points: float
    error: float
    own_wins: float
    own: Tactics
    rival: str
    rivals_tactics: Tactics
    seconds: float

    def __str__(self) -> str:
        own = "; ".join(map(described, self.own)) or "estimates"
        gap = f"{self.points:+5.1f} ±{1.96 * self.error:.1f}"
        return f"{gap}  wins {self.own_wins:4.0%} by {own}  |  rival: {self.rival}"


def described(tactic: Tactic) -> str:
    return " ".join(str(part) for part in tactic if part)


def rivals(simulator: Simulator) -> dict[str, Tactics]:
    """Returns the simulator's play with each one habit changed, and some that owe it nothing."""
    own, habits = simulator.tactics, alternatives(simulator.policy)
    habits += [Tactic("thrift", amount=0.01), *(Tactic("focus", focus) for focus in FOCUSES)]
    found = {described(habit): (*own, habit) for habit in habits}
    found["spend everything"] = found.pop("thrift 0.01")
    for mode in [each for each in habits if each.kind == "mode"]:
        found[f"{described(mode)} and spend everything"] = (*found["spend everything"], mode)
    found["plain attacks only"] = tuple(each for each in habits if each.kind == "never")
    return found | ({"estimates alone": ()} if own else {})


def _scores(simulator: Simulator, dice: str) -> Scores:
    rehearsals = Rehearsals(simulator.opening, simulator.policy, dice)
    return cache(lambda tactics, number: rehearsals.play(tactics, number).score)


def gap(setup: Setup, fights: int) -> Gap:
    start, simulator = process_time(), Simulator(setup)
    own, racing = simulator.tactics, rivals(simulator)
    race = _scores(simulator, "race")
    for count, kept in HEATS:
        scores = {
            name: [race(tactics, number) for number in range(count)]
            for name, tactics in racing.items()
        }
        usual = [race(own, number) for number in range(count)]
        # One that never does anything else is no rival.
        ranked = sorted(scores, key=lambda name: (scores[name] == usual, -sum(scores[name])))
        racing = {name: racing[name] for name in ranked[:kept]}
    ((name, rival),) = racing.items()
    fresh = _scores(simulator, "fresh")
    return Gap(*_measured(fresh, own, rival, fights), own, name, rival, process_time() - start)


def confirmed(setup: Setup, found: Gap, fights: int) -> Gap:
    """Returns the gap to the same rival, on dice that had no part in singling this case out."""
    fresh = _scores(Simulator(setup), "confirmation")
    points, error, wins = _measured(fresh, found.own, found.rivals_tactics, fights)
    return found._replace(points=points, error=error, own_wins=wins)


def _measured(
    fresh: Scores, own: Tactics, rival: Tactics, fights: int
) -> tuple[float, float, float]:
    """Returns the rival's gain in points, its standard error, and the simulator's share of wins."""
    wins: list[bool] = []
    gains: list[int] = []
    # A rival that is plainly no better is not measured to the end.
    while len(gains) < fights and (not gains or fmean(gains) + _error(gains) > MOST_POINTS / 2):
        for number in range(len(gains), len(gains) + 100):
            wins.append(is_a_win(fresh(own, number)))
            gains.append(100 * (is_a_win(fresh(rival, number)) - wins[-1]))
    return fmean(gains), _error(gains), fmean(wins)


def _error(gains: list[int]) -> float:
    return stdev(gains) / math.sqrt(len(gains))


def against(party: list[Character], *groups: tuple[Foe, int]) -> Setup:
    system = party[0].system
    encounter = Encounter(system=system, groups=tuple(Group(foe=f, count=n) for f, n in groups))
    named = [each.changed(id=f"hero-{n}") for n, each in enumerate(party)]
    return Setup(encounter, tuple(named), RULEBOOKS[system])


def evened(setup: Setup) -> Setup:
    """Returns the setup made close, since no gap can show in a fight that is always won."""
    setup = _scaled(setup, ())
    tactics = Simulator(setup).tactics
    return _scaled(setup, tactics) if tactics else setup


def _scaled(setup: Setup, tactics: Tactics) -> Setup:
    """Returns the setup with its foes' HP scaled until these tactics win about half the time."""
    scale, step = 1.0, 2.0
    for _ in range(6):
        groups = [group.changed(foe=_with_hp(group.foe, scale)) for group in setup.encounter.groups]
        scaled = setup._replace(encounter=setup.encounter.changed(groups=tuple(groups)))
        wins = Simulator(scaled._replace(tactics=tactics)).play(range(16)).party_wins
        if 0.25 <= wins <= 0.75:
            break
        step = step if wins in (0, 1) else math.sqrt(step)
        scale *= step if wins > 0.5 else 1 / step
        step **= 0.85
    return scaled


def _with_hp(foe: Foe, scale: float) -> Foe:
    hp = max(round(int(foe.values.get("max_hp", 1)) * scale), 1)
    return foe.changed(values=foe.values | {"max_hp": hp})


def known_cases() -> Iterator[tuple[str, Setup]]:
    """Yields the fights that the simulator once played badly."""
    foes = {foe.name: foe for game in BUILT_IN for foe in game.foes.values()}
    shaman = hero("orc", "spellcaster", 3, "238", "apprentices", "heal empower-spell meditation")
    shaman = shaman.changed(choices={"academic-study": "shamanism"})
    yield "Three shamans, four Slag Hounds", against([shaman] * 3, (foes["Slag Hound"], 4))
    picks = "bloodbath last-stand back-swing swath-of-destruction"
    savage = hero("orc", "savage", 4, "832", "aggressors", picks)
    yield "A Savage, the Bellows King", against([savage], (foes["The Bellows King"], 1))
    dice, party = Random(7), list[Character]()
    for class_id in ("warrior", "cleric", "thief", "wizard"):
        made = (random_character(BUILT_IN.rulebook("deeds"), 7, dice) for _ in range(99))
        party.append(next(each for each in made if each.levels[0].class_id == class_id))
    pikes = (foes["Grandmother Pike"], 2)
    yield "A level 7 party with a wizard", against(party, pikes)
    party[-1] = party[-1].with_answer("spells", (PASTED_SPELL,))
    yield "A level 7 party whose wizard has one pasted spell", against(party, pikes)
    thief = party[2]
    yield "Two thieves and a warrior", against([thief, thief, party[0]], pikes)
    hounds = (foes["Slag Hound"], 4)
    archer = hero("goblin", "marksman", 3, "283", "scouts", "steady-shot take-aim headshot")
    yield "Three marksmen with Steady Shot", against([archer] * 3, hounds)
    veiled = shaman.changed(choices={"academic-study": "shadow"})
    yield "Two Shadow casters and a Savage", against([veiled, veiled, savage], hounds)
    for system, all_counts in SAMPLE_COUNTS.items():
        sample = sample_of(system)
        for encounter, counts in zip(sample.encounters[1:], all_counts, strict=True):
            setup = Setup(encounter, tuple(sample.party), RULEBOOKS[system])
            for group, count in enumerate(counts):
                setup = setup.with_count(group, count)
            yield encounter.name, setup


def random_case(seed: int) -> tuple[str, Setup]:
    dice, (system, levels) = Random(seed), DRAWN[seed % len(DRAWN)]
    rulebook = RULEBOOKS[system]
    level, size = dice.randint(*levels), dice.choice((2, 3, 4, 4))
    party = [random_character(rulebook, level, dice) for _ in range(size)]
    level, foes_known = len(party[0].levels), rulebook.game_pack.foes.values()
    bestiary = sorted(foes_known, key=lambda foe: abs(foe.level - level - 1))[:7]
    kinds = dice.sample(bestiary, min(dice.randint(1, 2), len(bestiary)))
    groups = [
        (foe, min(math.ceil(size * (level + 1) / (foe.level + 1) / len(kinds)), 5)) for foe in kinds
    ]
    foes = ", ".join(f"{foe.name} ×{count}" for foe, count in groups)
    return f"{seed}: {system}, {size} of level {level} against {foes}", evened(
        against(party, *groups)
    )


def main() -> int:
    parser = ArgumentParser("python -m benchmarks.rivals", description="Race simple tactics.")
    add = parser.add_argument
    add("--cases", type=int, default=20, metavar="N", help="how many random cases to make")
    add("--seed", type=int, metavar="N", help="start from this case, and skip the known ones")
    add("--fights", type=int, default=600, metavar="N", help="the most to measure a gap with")
    options = parser.parse_args()
    first, gaps = options.seed or 0, {}
    with ProcessPoolExecutor(cores(), get_context("spawn"), startup.begin) as pool:
        drawn = pool.map(random_case, range(first, first + options.cases))
        known = dict(known_cases() if options.seed is None else ())
        closer = zip(known, pool.map(evened, known.values()), strict=True)
        # The random cases go first, since the slowest are among them.
        cases = dict(drawn) | known
        cases |= {f"{name}, made close": each for name, each in closer if each != known[name]}
        measured = pool.map(partial(gap, fights=options.fights), cases.values())
        for name, found in zip(cases, measured, strict=True):
            gaps[name] = found
            print(f"{name} ({found.seconds:.0f} s)\n    {found}", flush=True)
        by_gap = sorted(gaps, key=lambda name: -gaps[name].points)
        suspects = [
            e for n, e in enumerate(by_gap) if n < CONFIRMED or gaps[e].points > MOST_POINTS
        ]
        fights = TIMES_AS_MANY * options.fights
        again = {name: pool.submit(confirmed, cases[name], gaps[name], fights) for name in suspects}
        print("\nThe worst, measured again on fresh dice:")
        for name, future in again.items():
            gaps[name] = future.result()
            print(f"{name}\n    {gaps[name]}", flush=True)
    worst = max(suspects, key=lambda name: gaps[name].points)
    beaten = sum(each.points > MOST_POINTS for each in gaps.values())
    close = sum(0.05 < each.own_wins < 0.95 for each in gaps.values())
    print(f"\nOf {len(gaps)} cases, {close} are won between 5% and 95% of the time.")
    print(f"The simulator is beaten by over {MOST_POINTS} points in {beaten}. The worst case:")
    print(f"{worst}\n    {gaps[worst]}")
    return 1 if beaten else 0


if __name__ == "__main__":
    sys.exit(main())
