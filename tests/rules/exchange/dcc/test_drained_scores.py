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
        ("1d2 + 1d4 Str", [10, 1, 4], 4),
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


@pytest.mark.parametrize(
    "words",
    [
        "DC 12 Fort or 1d4 Stamina",
        "1d4 Stamina, DC 12 Fort negates",
        "1d4 Stamina (DC 12 Fort save negates)",
        "poison: 1d4 Sta, Fort DC 12 negates",
        "poison (1d4 Stam dmg, DC 12 Fort resists)",
        "1d4 Stamina damage; Fortitude save DC 12 to avoid",
        "1d4 pts of Stamina unless a DC 12 Fort save is made",
        "1d4 temp Stamina on a failed DC 12 Fort save",
        "DC 12 Fort save to avoid 1d4 damage to Stamina",
        "DC 12 Fort save: 1d4 Stamina",
        "1d4 Stamina, DC 12 Fort",
    ],
)
@pytest.mark.parametrize(("dice", "lost"), [([10, 1, 2, 3], 3), ([10, 1, 19], 0)])
def test_a_save_guards_a_score_in_any_usual_order(words, dice, lost):
    fight = Skirmish(HILD, wraith(f"1d2 plus {words}"))
    before = fight[HILD.name].amount_of("stamina")
    fight.attack("Wraith", HILD.name, dice=dice)
    assert before - fight[HILD.name].amount_of("stamina") == lost
    assert fight[HILD.name].wounds == 1


@pytest.mark.parametrize(
    ("words", "usual"),
    [
        ("1d2 and prone, DC 12 Ref negates", "1d2, DC 12 Ref or prone"),
        ("1d2 plus 2d6, DC 12 Ref negates", "1d2, DC 12 Ref or 2d6"),
        ("1d2 + 1d4 Luck (DC 12 Will negates)", "1d2, DC 12 Will or 1d4 Luck"),
        ("2d6, DC 12 Ref negates", "DC 12 Ref or 2d6"),
    ],
)
def test_a_save_negates_a_condition_or_damage_in_the_same_way(words, usual):
    assert wraith(words).attacks == wraith(usual).attacks
