import pytest

from support.games import standard_rulebook
from support.import_samples import SAMPLES, read_files, unpack
from tablekeep_rules.documents.character import Level
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.views.sheet import Sheet

TOTALS = ("max_hp", "ac", "speed", "initiative", "reflex", "fortitude", "will")
LEVELLED = (SAMPLES / "levelled.txt").read_text("utf-8")
PEASANT = (SAMPLES / "peasant.txt").read_text("utf-8")


def sheet(character):
    return Sheet.of(character, standard_rulebook("deeds"))


def totals(character):
    return tuple(sheet(character).values[value].explained.value for value in TOTALS)


def attacks(character):
    return {each.plan.name: (each.roll, each.damage) for each in sheet(character).attacks}


def pasted(text):
    return unpack(Pasted(text)).items


def test_totals_are_kept_with_nothing_added_twice():
    dwarf, wizard = pasted(LEVELLED)
    assert totals(dwarf) == (19, 17, 15, 1, 2, 3, 0)
    assert totals(wizard) == (5, 10, 30, 0, 1, 0, 1)
    assert dwarf.adjustments == wizard.adjustments == ()
    assert dwarf.choices == {
        "occupation": "Bell founder",
        "alignment": "lawful",
        "augur": "augur-21",
    }
    assert dwarf.money == {"cp": 12, "gp": 340}
    assert [spell["name"] for spell in wizard.written("spells")] == ["Ember Lash", "Quiet Feet"]


def test_a_magic_weapon_keeps_its_bonus_and_a_tool_stands_for_a_weapon():
    dwarf = attacks(pasted(LEVELLED)[0])
    assert dwarf["+1 Warhammer"] == ("d20+d4+3", "1d8+3+deed")
    assert dwarf["Clapper (as club)"] == ("d20+d4+2", "1d4+2+deed")


def test_stated_damage_wins_over_the_rulebooks():
    text = LEVELLED.replace("1d8+3+deed", "1d10+5+deed").replace("Staff melee", "Quill ranged")
    dwarf, wizard = pasted(text)
    assert attacks(dwarf)["+1 Warhammer"][1] == "1d10+5+deed"
    assert attacks(wizard)["Quill"][1].startswith("1d4-1")


def test_a_total_that_the_rules_cannot_reach_is_a_named_adjustment_and_still_grows():
    dwarf = pasted(LEVELLED.replace("HP: 19", "HP: 30").replace("Will: 0", "Will: 2"))[0]
    # d4 + 2d10 + 3 for Stamina is 27 at most.
    assert [(each.target, each.add) for each in dwarf.adjustments] == [("max_hp", 3), ("will", 2)]
    third = dwarf.changed(levels=(*dwarf.levels, Level(class_id="dwarf", hp_roll=6)))
    assert totals(third) == (37, 17, 15, 1, 2, 4, 2)


def test_a_halfling_peasant_keeps_her_speed_on_reaching_level_one():
    (peasant,) = pasted(PEASANT)
    assert totals(peasant) == (2, 10, 20, 2, 2, -1, 0)
    assert sheet(peasant).problems == []
    grown = peasant.changed(levels=(Level(class_id="halfling", hp_roll=4),))
    assert totals(grown) == (5, 10, 20, 2, 3, 0, 1)


def test_json():
    (hand,) = read_files([SAMPLES / "peasants.json"])
    assert (hand.name, hand.level, totals(hand)) == ("Ferry hand", 0, (6, 11, 30, 1, 1, 1, 2))
    assert attacks(hand)["Pole (as staff)"] == ("d20-1", "1d4-1")
    assert "Languages: Common, Otter" in hand.notes


def test_spacing_case_and_dashes_change_nothing():
    untidy = "  " + PEASANT.replace("\n", " \r\n\r\n\xa0").replace(" -", " –").replace("HP", "hp")
    assert totals(pasted(untidy)[0]) == totals(pasted(PEASANT)[0])


def test_a_missing_total_is_mentioned():
    parsed_file = unpack(Pasted(PEASANT.replace("AC: 10; ", "")))
    assert parsed_file.remarks == ["Halfling eel catcher states no AC, so the rules decide."]


def test_what_is_not_understood_is_in_the_notes():
    (peasant,) = pasted(f"Name: Wren\n{PEASANT}Phobia: herons\n")
    assert peasant.name == "Wren"
    assert peasant.notes.endswith("Languages: Common, Halfling\nPhobia: herons")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PEASANT[:70], "character 1: it has no Stamina score"),
        (PEASANT.replace("HP: 2", "HP: two"), "Hit Points, “two”, is not a whole number"),
        (LEVELLED.replace("2nd", "999th"), "the limit is 200"),
        (PEASANT * 1001, "too many characters"),
    ],
    ids=["cut off", "word", "levels", "many"],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(TablekeepError, match=cause):
        pasted(text)


def test_one_paste_straight_after_another():
    wizard = unpack(Pasted(LEVELLED.rstrip() + LEVELLED)).items[1]
    assert [spell["name"] for spell in wizard.written("spells")] == ["Ember Lash", "Quiet Feet"]
