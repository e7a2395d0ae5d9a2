"""A stat block's attack that drains a score does so in a fight."""

from random import Random

import pytest

from support.cast import HILD
from support.import_samples import unpack
from support.setups import setup_of
from support.skirmish import Skirmish
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.simulation.simulator import Simulator


def wraith(hit):
    block = f"Wraith: Init +1; Atk touch +30 melee ({hit}); AC 13; HD 9d8; MV 20'; Act 1d20; AL C."
    return unpack(Pasted(block)).items[0]


@pytest.mark.parametrize(
    ("hit", "dice", "lost"),
    [
        ("1d4 Strength", [10, 3], 3),
        ("1d2 plus 1d4 Strength damage", [10, 1, 4], 4),
        ("1d2 plus 2 Strength", [10, 1], 2),
        ("1d2 plus 1d4 Strength per round", [10, 1], 0),
        ("1d2 plus 1d4 Strength, DC 5 Fort save negates", [10, 1, 20], 0),
    ],
)
def test_a_hit_drains_a_score_only_where_that_is_certain(hit, dice, lost):
    fight = Skirmish(HILD, wraith(hit))
    before = fight[HILD.name].amount_of("strength")
    fight.attack("Wraith", HILD.name, dice=dice)
    assert before - fight[HILD.name].amount_of("strength") == lost


def test_a_simulated_foe_uses_an_attack_that_only_drains():
    played = Simulator(setup_of([HILD], wraith("1d4 Strength"))).simulated_fight(1)
    before = played.party[0].amount_of("strength")
    played.play_in_step(Random(1))
    assert played.party[0].amount_of("strength") < before
