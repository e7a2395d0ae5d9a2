import pytest

from support.cast import JO, ONYX, PIP
from support.games import standard_rulebook
from support.guides import card, choosing, guide, numbers, section, with_level
from tablekeep_rules.building import edits, with_level_added

RULES = standard_rulebook("steven-universe")
STATS = ("skill", "strength", "speed", "smarts")


def spending(character, level, **points):
    return with_level(character, level, stats=points)


@pytest.mark.parametrize(
    ("character", "built"),
    [(ONYX, (4, 5, 3, 0, 20)), (JO, (5, 2, 4, 3, 14)), (PIP, (4, 4, 2, 4, 28))],
)
def test_the_level_2_party_has_spent_every_point(character, built):
    assert numbers(character, *STATS, "max_hp") == built
    assert [section(character, "levels", f"stats-{n}", n).left for n in (1, 2)] == [0, 0]


def test_points_come_before_health_at_level_3():
    onyx = spending(with_level_added(ONYX, RULES), 3, strength=1, skill=4)
    assert numbers(onyx, "strength", "max_hp") == (6, 27)


def test_a_half_gem_gets_a_first_free_power_at_level_3():
    assert section(PIP, "levels", "picks-2", 2).left == 0
    pip = with_level_added(PIP, RULES)
    assert section(pip, "levels", "picks-3", 3).left == 1
    assert section(choosing(pip, "levels", "Gem Weapon", 3), "levels", "stats-3", 3).left == 5


@pytest.mark.parametrize(
    ("house_rules", "left"), [({}, 4), ({"power-price": "2"}, 3), ({"first-power": "level-1"}, 5)]
)
def test_a_power_at_level_1_costs_what_the_table_says(house_rules, left):
    gem = with_level(edits.at_level(ONYX, 1, RULES), 1, stats={}, picks=("gem-weapon",))
    assert section(gem, "levels", "stats-1", 1, house_rules).left == left


def test_powers_wait_for_their_prerequisites():
    third = with_level_added(ONYX, RULES)
    assert card(third, "levels", "Flight", 3).preview.objections == (
        "Flight needs Element Control 3.",
    )
    assert guide(third).why_not(RULES.entries["element-control-2"]) == []
    assert guide(third).why_not(RULES.entries["strength-boost"]) == []
    assert guide(third).why_not(RULES.entries["gem-weapon"]) == ["Already has Gem Weapon."]


def test_humans_are_offered_no_powers():
    assert [each.key for each in guide(JO).sections("levels", 1)] == ["ladder", "stats-1"]
    assert "A Human cannot learn gem powers." in guide(JO).why_not(RULES.entries["fusion"])


def test_a_table_can_bar_half_gems():
    barred = card(JO, "race", "Half-gem", 1, {"half-gems": "barred"})
    assert barred.preview.objections == ("Half-gem needs a table that allows half-gems.",)


def test_a_stat_has_as_many_slots_as_its_value():
    assert section(ONYX, "sub-stats", "sub_stats-skill").status == "2 of 4"
    bookish = section(ONYX, "sub-stats", "sub_stats-smarts").add(ONYX, "Poetry")
    assert guide(bookish).problems_in("sub-stats") == ["Smarts has room for 0 sub-stats, not 1."]


def test_an_invented_sub_stat_takes_a_bonus_and_can_be_for_health():
    def last_line(character):
        return section(character, "sub-stats", "sub_stats-strength").lines[-1]

    onyx = section(ONYX, "sub-stats", "sub_stats-strength").add(ONYX, "Sturdy")
    _, use, bonus = last_line(onyx).fields
    assert last_line(bonus.put(onyx, 2)).note == "d20+7"
    assert numbers(use.put(onyx, "More health"), "max_hp") == (30,)
    assert last_line(onyx).remove(onyx) == ONYX


def test_unreadable_dice_for_a_special_attack_are_pointed_out():
    onyx = choosing(with_level_added(ONYX, RULES), "levels", "Special Attack", 3)
    onyx = edits.with_answer(onyx, "loads", key="special-attack-dice")
    assert any("cannot be read as dice" in each for each in guide(onyx).problems_in("levels"))


def test_a_power_at_an_earlier_level_than_its_prerequisite_is_flagged():
    third = with_level(with_level_added(ONYX, RULES), 3, picks=("element-control-2",))
    said = "Element Control 3 needs Element Control 2 by level 2."
    assert said in card(third, "levels", "Element Control 3", 2).preview.objections
    assert card(third, "levels", "Element Control 3", 3).preview.objections == ()


def test_a_power_that_repeats_can_be_taken_twice_at_one_level():
    once = choosing(with_level_added(ONYX, RULES), "levels", "Speed Boost", 3)
    twice = choosing(once, "levels", "Speed Boost again", 3)
    assert twice.levels[2].picked("picks") == ("speed-boost", "speed-boost")
    assert section(twice, "levels", "stats-3", 3).left == 4
    assert choosing(twice, "levels", "Speed Boost ×2", 3) == once


def test_a_level_up_leads_on_to_the_sub_stats_that_it_makes_room_for():
    third = spending(with_level_added(ONYX, RULES), 3, smarts=5)
    assert guide(third).onward("levels", 3) == ("sub-stats", None)


def test_gear_is_left_to_do_only_for_one_with_nothing_to_fight_with():
    assert guide(ONYX.changed(gear=())).state("gear") == "done"
    assert guide(JO.changed(gear=())).state("gear") == "open"
