"""Duels whose odds follow from the rules by arithmetic, with none of the engine's help."""

from collections import Counter
from functools import cache
from itertools import product
from math import sqrt

import pytest

from support.cast import HILD, PIP, foe, hero
from support.setups import setup_of, simulate
from tablekeep_rules.simulation.policy.tactics import Tactic

FIGHTS = 800


def chances(damage, *sides):
    """Of each amount that `damage` gives, over every way in which the dice can fall."""
    ways = Counter(max(damage(*faces), 0) for faces in product(*(range(1, n + 1) for n in sides)))
    return {amount: count / ways.total() for amount, count in ways.items()}


def exact(first, first_hp, second, second_hp):
    """The chance that whoever strikes first wins, and the mean number of rounds."""

    @cache
    def from_here(own, other):
        wins, rounds, idle = 0, 1, first.get(0, 0) * second.get(0, 0)
        for (dealt, p), (taken, q) in product(first.items(), second.items()):
            if dealt >= other:
                wins += p * q
            elif taken < own and (dealt or taken):
                later_wins, later_rounds = from_here(own - taken, other - dealt)
                wins, rounds = wins + p * q * later_wins, rounds + p * q * later_rounds
        return wins / (1 - idle), rounds / (1 - idle)

    return from_here(first_hp, second_hp)


def assert_agrees(setup, wins, rounds):
    results = simulate(setup, FIGHTS)
    assert 0.2 < wins < 0.8, "a lopsided duel would prove little"
    assert results.party_wins == pytest.approx(wins, abs=3.5 * sqrt(wins * (1 - wins) / FIGHTS))
    assert results.mean_rounds == pytest.approx(rounds, rel=0.05)
    assert results.dropped[setup.party[0].id] == results.outcomes["loss"]


@pytest.mark.parametrize(("least_damage", "floor"), [("none", 0), ("one", 1)])
def test_a_dsas_duel(least_damage, floor):
    # HP 13, AC 4, 1d6+3
    fighter = hero("Ada", "", "sentry", (6, 3, 2), kit="aggressors-kit")
    orc = foe("dsas", "Orc", 10, "1d8+1", ac=5, agility=1)
    ada = chances(lambda d6: max(d6 + 3 - 5, floor), 6)
    back = chances(lambda d8: max(d8 + 1 - 4, floor), 8)
    house = {"initiative": "agility", "least-damage": least_damage}
    assert_agrees(setup_of([fighter], orc, house=house), *exact(ada, 13, back, 10))


def test_a_mighty_deeds_duel():
    def hild(d20, deed, d8):
        hits = d20 == 20 or (d20 > 1 and d20 + deed + 1 >= 16)
        return hits * (d8 + 1 + deed)

    bite = [{"damage": "2d8", "to_hit": 4}]
    troll = foe("deeds", "Troll", 30, attacks=bite, ac=16, initiative=-30, tags=["fearless"])
    plain = tuple(Tactic("never", name) for name in ("Fighty Deed", "Charging", "Luck"))
    back = chances(lambda d20, one, two: (d20 + 4 >= 14) * (one + two), 20, 8, 8)
    setup = setup_of([HILD], troll, tactics=plain)
    assert_agrees(setup, *exact(chances(hild, 20, 5, 8), 29, back, 30))


def test_a_steven_universe_duel():
    crab = foe("steven-universe", "Crab", 16, "1d10+4", skill=5, dr=1)
    pip = chances(lambda own, other, d6: (own + 2 > other + 5) * (d6 + 4 - 1), 20, 20, 6)
    back = chances(lambda own, other, d10: (own + 5 > other + 4) * (d10 + 4 - 2), 20, 20, 10)
    setup = setup_of([PIP], crab, house={"initiative": "speed"})
    assert_agrees(setup, *exact(pip, 28, back, 16))
