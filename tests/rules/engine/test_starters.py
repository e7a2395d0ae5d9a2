"""The starters' rules, played by built characters, as they come and as an owner changes them."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from support.skirmish import Skirmish
from support.starters import LARK, TAMSIN, VOSS, brute, copy_of, hero, rulebook_of
from tablekeep_rules.building import Guide, blank_character
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.alone import stand_in
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.engine.fight.fight import STAND_IN
from tablekeep_rules.engine.odds import forecast


def duel(starter, character, foe, *edits, more="", **options):
    rulebook = rulebook_of(copy_of(starter, *edits, more=more))
    assert Guide(character, rulebook).problems == []
    return Skirmish(character, foe, rulebook=rulebook, **options)


def embers(*edits, character=TAMSIN, **options):
    return duel("embers", character, brute("2", guard=1, brawn=4, wits=4), *edits, **options)


@pytest.mark.parametrize(
    ("riders", "hurts", "mean"),
    [((), Fraction(433, 729), 2.3196), (("Edge",), Fraction(5057, 6561), 3.4001)],
)
def test_embers_counts_exploding_successes_beyond_guard(riders, hurts, mean):
    fight = embers()
    assert (fight.hp("Tamsin"), fight["Tamsin"].number("guard")) == (7, 1)
    odds = fight.odds("Tamsin", "Brute", *riders, weapon="Sword")
    assert (odds.to_hurt, float(odds.mean)) == (hurts, pytest.approx(mean, abs=1e-4))


def test_embers_takes_turns_by_wits():
    fight = embers(begin=False)
    fight.do(commands.Begin())
    assert fight.acting == "Brute"
    assert "Tamsin, Initiative: 3 Wits." in fight.log


def test_edge_adds_two_dice_to_one_check():
    fight = embers()
    fight.use("Tamsin", "Edge on a check")
    rolled = [fight.check("Tamsin", "Lore", dice=[2]).questions[0].dice for _ in range(2)]
    assert [str(each) for each in rolled] == ["7d6!cs>=5", "5d6!cs>=5"]
    assert fight["Tamsin"].amount_of("edge") == 2


def test_embers_follows_another_die_other_numbers_a_new_stat_and_a_new_weapon():
    stats = {"brawn": 3, "grace": 3, "wits": 3, "heart": 3}
    fight = embers(
        ("d6!cs>=5", "d10cs>=6"),
        ('"Everyone", add = 4', '"Everyone", add = 10'),
        ('"grace", "wits"]', '"grace", "wits", "heart"]'),
        ("[values]", '[values]\nheart = { name = "Heart" }'),
        ('"9 - 3"', '"12 - 4"'),
        more='[[item]]\nname = "Maul"\nrules = [{ kind = "attack", damage = 5 }]',
        character=hero("Tamsin", ["maul"], stats=stats, skills=["blades", "lore", "talk"]),
    )
    assert (fight.hp("Tamsin"), fight["Tamsin"].number("heart")) == (13, 3)
    assert "heart" in fight.fight.rulebook.game.shown_by("scores")
    # Three even chances: two successes come up 3 times in 8, and three come up once.
    assert fight.odds("Tamsin", "Brute", weapon="Maul").mean == Fraction(3 * 6 + 7, 8)


def test_plain_follows_another_die():
    ada = hero("Ada", ["sword"], stats={"might": 2, "grace": 0, "wits": 0})
    fight = duel("plain", ada, brute("1", armor=9), ('"d20"', '"2d6"'))
    assert fight.odds("Ada", "Brute", weapon="Sword").to_hit == Fraction(21, 36)


def threshold(*edits):
    return duel("threshold", VOSS, brute("1d4", armor=2, dodge=30), *edits)


@pytest.mark.parametrize(("reacts", "mean"), [(False, "1.895"), (True, "1.3265")])
def test_threshold_rolls_under_with_doubles_and_a_dodge(reacts, mean):
    fight = threshold()
    assert (fight.hp("Voss"), fight["Voss"].number("notice")) == (8, 60)
    plan = fight.option("Voss", "Brute", weapon="Fire Axe").plan
    odds = forecast(fight.fight, fight["Voss"], plan, fight["Brute"], reacts=reacts)
    assert odds.mean == Fraction(mean)


def test_a_dodge_cancels_one_hit_in_each_round():
    fight = threshold()
    fight.attack("Voss", "Brute", weapon="Fire Axe", dice=[10, 5, 30], take=["Dodge"])
    fight.attack("Voss", "Brute", weapon="Fire Axe", dice=[22, 5])
    assert not fight.offered
    assert fight["Brute"].wounds == 8 + 5 + 1 - 2
    fight.next_turn()
    fight.next_turn()
    fight.attack("Voss", "Brute", weapon="Fire Axe", dice=[10, 5])
    assert fight.offered == ["Dodge"]


def test_failures_add_stress_until_a_table_is_rolled_on():
    fight = threshold()
    fight.check("Voss", "Nerve", dice=[38])
    fight.attack("Voss", "Brute", dice=[46])
    for _ in range(8):
        fight.check("Voss", "Nerve", dice=[39])
    assert fight["Voss"].amount_of("stress") == 9
    assert "You run" in " ".join(fight.check("Voss", "Nerve", dice=[99, 2]).lines)
    assert fight["Voss"].amount_of("stress") == 0


def test_threshold_follows_other_numbers():
    fight = threshold(("body / 5", "body / 4"), ("fight = 45\n", "fight = 10\n"), ("1d8+1", "2d6"))
    assert fight.hp("Voss") == 11
    # No doubles are as low as 10.
    assert fight.odds("Voss", "Brute", weapon="Fire Axe").mean == Fraction(7 - 2, 10)


def test_each_band_of_fortunes_has_its_own_result():
    bands = []
    for total in map(sum, product(range(1, 7), repeat=2)):
        fight = duel("fortunes", LARK, brute("3"))
        fight.attack("Lark", "Brute", dice=[total, 4][: 1 + (total > 5)])
        bands.append((*fight.hp("Brute", "Lark"), fight["Lark"].amount_of("marks")))
    assert [bands.count(each) for each in ((56, 20, 0), (56, 17, 0), (60, 17, 1))] == [10, 16, 10]


def test_foes_take_no_turns_in_fortunes():
    fight = duel("fortunes", LARK, brute("3"), begin=False)
    fight.do(commands.Begin())
    fight.next_turn()
    assert (fight.acting, fight.fight.round) == ("Lark", 2)


def test_a_foe_that_the_gm_moves_deals_its_damage_unrolled():
    fight = duel("fortunes", LARK, brute("3"))
    assert not fight.option("Brute", "Lark").roll
    fight.attack("Brute", "Lark")
    assert fight.hp("Brute", "Lark") == (60, 17)


def test_a_playbook_offers_only_its_own_moves():
    stray = LARK.with_answer("moves", ["low-blow", "old-scars"])
    assert "Low Blow" in " ".join(Guide(stray, rulebook_of(copy_of("fortunes"))).problems)


def test_fortunes_follows_other_dice():
    fight = duel("fortunes", LARK, brute("3"), ("2d6", "d12"), ('die = "d8"', 'die = "2d4"'))
    assert fight.odds("Lark", "Brute").mean == Fraction(7, 12) * 5


@pytest.mark.parametrize("starter", ["embers", "threshold", "fortunes"])
def test_random_characters_are_legal_and_varied(starter):
    rulebook = rulebook_of(copy_of(starter))
    made = [Guide(blank_character(rulebook), rulebook).completed(Random(n)) for n in range(10)]
    assert not any(Guide(each, rulebook).problems for each in made)
    assert len({str(each.answer("stats")) for each in made}) > 3


@pytest.mark.parametrize(
    ("starter", "character", "dice", "said"),
    [
        ("embers", TAMSIN, [3], "= 5 damage"),
        ("threshold", VOSS, [11, 4], "13 damage"),
        ("fortunes", LARK, [7, 4], "4 damage"),
    ],
)
def test_an_attack_is_rolled_from_a_sheet_alone(starter, character, dice, said):
    rulebook = rulebook_of(copy_of(starter))
    alone = Skirmish(rulebook=rulebook, begin=False)
    alone.fight = downtime_fight([character], rulebook)
    alone.fight.combatants[STAND_IN] = stand_in(rulebook, STAND_IN)
    lines = alone.attack(character.name, "the target", dice=dice).lines
    assert said in " ".join(lines)
