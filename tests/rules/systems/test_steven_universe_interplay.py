"""Powers in combination, foes with powers, and life between fights."""

import pytest

from support.cast import JO, ONYX, PIP, foe
from support.games import standard_rulebook
from support.skirmish import Skirmish
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import stat_groups

GAME = "steven-universe"
ROCK = foe(GAME, "Rock", 100, "1d30")


def attacks(fight, name):
    return {each.plan.name: each.damage for each in Sheet(fight.fight, fight[name]).attacks}


def with_sub_stat(source, stat, name, **fields):
    return source.changed(
        sub_stats=(*source.written("sub_stats"), dict(stat=stat, name=name, **fields))
    )


def number(source, value):
    return Creature.of(source, standard_rulebook(GAME)).number(value)


def fallen_jo():
    fight = Skirmish(JO, begin=False)
    fight.hurt("Jo", 14 + 4)
    return fight


@pytest.mark.parametrize("span", [commands.PassTime(hours=1), commands.PassTime()])
def test_time_does_not_pass_for_a_fallen_human_until_the_gm_says_who_tended_them(span):
    with pytest.raises(AssertionError, match=r"unanswered.*First aid"):
        fallen_jo().do(span)
    fight = fallen_jo()
    fight.do(span, say={"First aid": "left-to-die"})
    assert [each.entry for each in fight["Jo"].effects] == ["dead"]


def test_a_tended_human_gains_one_hit_point_an_hour_and_wakes_at_one():
    fight = fallen_jo()
    fight.do(commands.PassTime(hours=1), say={"First aid": "tended"})
    assert (fight.hp("Jo"), fight["Jo"].down) == (-3, True)
    fight.do(commands.PassTime(hours=10))
    assert (fight.hp("Jo"), fight["Jo"].effects) == (1, ())


def test_a_night_does_no_more_than_that_for_one_who_is_still_unconscious():
    fight = Skirmish(JO, begin=False)
    fight.fight.hours = 16
    fight.hurt("Jo", 14 + 9)
    fight.do(commands.PassTime(), say={"First aid": "tended"})
    assert (fight.hp("Jo"), fight["Jo"].down) == (-1, True)


def test_one_who_is_only_knocked_out_does_not_bleed_and_wakes_within_the_hour():
    fight = Skirmish(JO, begin=False)
    fight.do(commands.AddEffect(fight.ids("Jo"), Effect("unconscious", lasts="removed")))
    fight.next_turn()
    fight.do(commands.PassTime(hours=1))
    assert (fight.hp("Jo"), fight["Jo"].effects) == (14, ())


def test_a_human_who_drops_on_their_own_turn_falls_at_its_end():
    fight = Skirmish(JO, ROCK)
    fight.hurt("Jo", 15)
    assert not fight["Jo"].down
    fight.next_turn()
    assert (fight.hp("Jo"), fight["Jo"].down) == (-1, True)


def test_stabilising_rolls_first_aid_if_the_helper_has_it():
    fight = Skirmish(with_sub_stat(PIP, "smarts", "First Aid"), JO, begin=False)
    fight.hurt("Jo", 15)
    # Pip's whole Smarts of 4 makes the 10, and half of it would not.
    fight.use("Pip", "Stabilise", "Jo", x=10, dice=[6])
    assert fight["Jo"].has("stable")


def test_the_relic_hunters_adrenaline_adds_five_to_melee_damage_for_a_turn():
    hunter = next(each for each in BUILT_IN[GAME].foes.values() if each.name == "Relic Hunter")
    fight = Skirmish(hunter, ROCK)
    fight.use("Relic Hunter", "Adrenaline")
    assert attacks(fight, "Relic Hunter") == {"Crowbar": "1d6+7", "Flare pistol": "1d6+3"}
    fight.next_turn()
    fight.next_turn()
    assert attacks(fight, "Relic Hunter")["Crowbar"] == "1d6+2"


def test_a_foes_gem_weapon_adds_its_strength_and_its_element_never_does():
    powers = ["gem-weapon", "strength-boost", "element-control-1"]
    fight = Skirmish(foe(GAME, "Spinel", 20, "1d6+3", strength=3, abilities=powers), ROCK)
    fight.use("Spinel", "Strength Boost")
    assert attacks(fight, "Spinel") == {
        "Attack": "1d6+13",
        "Gem Weapon: Heavy Melee Weapon": "1d8+13",
        "Element (melee)": "1d4",
        "Element (ranged)": "1d4",
    }


def test_a_foe_counts_as_trained_in_two_weapons():
    fight = Skirmish(foe(GAME, "Spinel", 20, skill=4, abilities=["gem-weapon", "dual-wield"]), ROCK)
    weapon = "Gem Weapon: Heavy Melee Weapon"
    assert fight.option("Spinel", "Rock", "Dual Wield", weapon=weapon).roll == "d20+4"


def test_a_foe_with_keep_fighting_gets_its_last_turn():
    fight = Skirmish(ONYX, foe(GAME, "Thug", 5, abilities=["keep-fighting"]))
    fight.hurt("Thug", 7)
    fight.next_turn()
    assert (fight.acting, fight["Thug"].down) == ("Thug", False)
    fight.next_turn()
    assert fight["Thug"].down


def test_a_strength_boost_counts_for_both_blows_of_a_dual_wield():
    levels = (
        *ONYX.levels[:1],
        ONYX.levels[1].with_answer("picks", (*ONYX.levels[1].picked("picks"), "dual-wield")),
    )
    fight = Skirmish(ONYX.changed(levels=levels), ROCK)
    fight.use("Onyx", "Strength Boost")
    fight.attack("Onyx", "Rock", "Dual Wield", dice=[9, 1, 1, 9, 1, 2])
    assert fight["Rock"].wounds == 1 + 15 + 2 + 15


def test_both_blows_of_a_dual_wield_reach_each_of_several_targets():
    spinel = foe(GAME, "Spinel", 20, attacks=[], abilities=["gem-weapon", "dual-wield"])
    fight = Skirmish(spinel, (ROCK, 2))
    rocks = [each.name for each in fight.fight if each.name != "Spinel"]
    fight.attack("Spinel", rocks, "Dual Wield", "Several targets", dice=[20, 1, 3, 1, 4] * 2)
    assert fight.hp(*rocks) == (100 - 6, 100 - 8)


@pytest.mark.parametrize(
    ("name", "gain"),
    [
        ("additional health", 10),
        ("more health", 10),
        ("Strength (additional health)", 10),
        ("Extra HP", 10),
        ("Shopping", 0),
    ],
)
def test_a_strength_sub_stat_named_for_health_gives_ten(name, gain):
    assert number(with_sub_stat(JO, "strength", name), "max_hp") == 14 + gain


def test_a_use_that_was_chosen_or_another_stat_outweighs_the_name():
    assert number(with_sub_stat(JO, "strength", "Health drinks", use="other"), "max_hp") == 14
    assert number(with_sub_stat(JO, "smarts", "Public health"), "max_hp") == 14


def test_the_sheet_shows_a_health_sub_stat_as_health_and_not_as_a_roll():
    rulebook = standard_rulebook(GAME)
    sheet = Sheet.of(with_sub_stat(JO, "strength", "more health"), rulebook)
    assert stat_groups(sheet, rulebook.game.sheet[0])[1].lines[-1] == ("more health", "", None)


def test_the_initiative_sub_stat_adds_one_to_the_whole_of_speed():
    fight = Skirmish(with_sub_stat(JO, "speed", "Initiative"), begin=False)
    fight.do(commands.Begin(), dice=[10])
    assert fight["Jo"].initiative == 10 + 4 + 1


@pytest.mark.parametrize("name", ["Skill (Defend)", "Defense", "Self-defence"])
def test_a_defence_is_known_however_it_is_written(name):
    trained = with_sub_stat(ONYX.changed(sub_stats=()), "skill", name)
    fight = Skirmish(ROCK, trained)
    # 10 and a whole Skill of 4 ties the 14, where half of it would lose.
    fight.attack("Rock", "Onyx", dice=[14, 10])
    assert fight["Onyx"].wounds == 0


def test_only_defaults_that_the_author_wrote_are_credited_to_the_author():
    rules = standard_rulebook(GAME).house_rules.values()
    assert {rule.id for rule in rules if not rule.invented} == {"first-power", "initiative"}
