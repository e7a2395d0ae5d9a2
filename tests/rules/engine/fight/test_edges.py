"""Rules at the very edge of where they apply."""

import pytest

from support.cast import CAPTAIN, CORRUPTED_GEM, GHOUL, JO, adventurer, foe, hero
from support.packs import pack_file, rulebook_with
from support.skirmish import Skirmish
from tablekeep_rules.simulation.policy.evaluator import Evaluator

CORNERED = """
[[ability]]
name = "Cornered"
rules = [{ kind = "modifier", target = "ac", add = 3, when = "hp < 10" }]
"""


@pytest.mark.parametrize(("before", "after"), [(8, 2), (7, 1), (6, 1), (1, 1)])
def test_a_cost_in_hp_never_takes_the_last_point(before, after):
    fight = Skirmish(hero("Ada", "", "spellcaster", (2, 3, 6), "blood-to-mana", level=3), CAPTAIN)
    fight.hurt("Ada", fight.hp("Ada") - before)
    fight.use("Ada", "Blood to Mana")
    assert fight.hp("Ada") == after


def test_a_value_that_reads_hp_follows_it():
    boar = foe("dsas", "Boar", 20, ac=1, abilities=["cornered"])
    fight = Skirmish(boar, CAPTAIN, rulebook=rulebook_with(pack_file(CORNERED)))
    assert fight["Boar"].number("ac") == 1
    fight.hurt("Boar", 11)
    assert fight["Boar"].number("ac") == 1 + 3


@pytest.mark.parametrize(
    ("agility", "dice"), [(9, ["1d14", "1d12"]), (12, ["1d16", "1d14"]), (16, ["1d16", "1d16"])]
)
def test_a_row_of_the_two_weapon_table_starts_at_its_lowest_agility(agility, dice):
    fight = Skirmish(adventurer("Ada", "warrior", "mace", gear=["dagger"], agility=agility), GHOUL)
    draft = fight.attack("Ada", "Ghoul", "Two weapons", dice=[2, 1, 2, 1])
    assert [str(each.dice) for each in draft.questions if each.text == "Attack"] == dice


def test_a_lost_roll_that_is_ruled_a_hit_has_no_margin_to_take_off_the_damage():
    fight = Skirmish(JO, CORRUPTED_GEM, house={"ranged-damage": "margin"})
    fight.attack("Jo", "Corrupted Gem", dice=[2, 18, 4], say={"It hits": True})
    # The die, less DR 2.
    assert fight["Corrupted Gem"].wounds == 4 - 2


def test_the_blow_that_drops_a_foe_is_worth_more_the_harder_the_foe_hits():
    fight = Skirmish(
        hero("Ada", "", "sentry", (6, 3, 2)),
        foe("dsas", "Rat", 8, "1d4"),
        foe("dsas", "Ogre", 8, "2d6+6"),
    ).fight
    evaluator, (ada, rat, ogre) = Evaluator(fight), fight
    assert evaluator.loss(rat, 7) == evaluator.loss(ogre, 7) == 7
    assert evaluator.loss(ogre, 8) > evaluator.loss(rat, 8) > 8
    assert evaluator.most_urgent(ada, [rat, ogre]) is ogre


def test_an_attack_that_may_drop_a_foe_is_worth_more_than_its_damage():
    fight = Skirmish(hero("Ada", "", "sentry", (6, 3, 2)), foe("dsas", "Ogre", 8, "2d6+6"))
    evaluator, ogre = Evaluator(fight.fight), fight["Ogre"]
    ogre.wounds = 5
    line = evaluator.attack_odds.lines(fight["Ada"], ogre)[0]
    assert 0 < line.against(3)[1] < 1
    assert evaluator.blow(line, ogre) > 3
