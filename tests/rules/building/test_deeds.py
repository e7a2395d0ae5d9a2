from random import Random

import pytest

from support.cast import HILD, VEX, adventurer
from support.games import standard_rulebook
from support.guides import card, choosing, guide, numbers, section, with_level
from tablekeep_rules.building import blank_character, edits, random_character, with_level_added
from tablekeep_rules.errors import TablekeepError

RULES = standard_rulebook("deeds")
DEED_DICE = ["d3", "d4", "d5", "d6", "d7", "d8", "d10+1", "d10+2", "d10+3", "d10+4"]
# The hit die, the Deed type, and at level 10 the three saves, the crit die and its table.
CLASSES = {
    "warrior": (12, "fighty", "+4 +6 +3 2d20 V"),
    "cleric": (8, "smitey", "+3 +4 +6 d16 III"),
    "thief": (6, "sleighty", "+6 +4 +3 d30+6 II"),
    "wizard": (4, "blighty", "+4 +3 +6 d14 I"),
    "dwarf": (10, "fighty", "+4 +6 +4 2d20 V"),
    "elf": (6, "blighty", "+4 +4 +6 d16 II"),
    "halfling": (6, "sleighty", "+6 +4 +6 d16 III"),
}


def shown(character, *values):
    return " ".join(guide(character).sheet.values[value].text for value in values)


@pytest.mark.parametrize("class_id", CLASSES)
def test_class_and_level_give_the_dice_the_deed_and_the_saves(class_id):
    hit_die, deed, at_ten = CLASSES[class_id]
    lives = [adventurer("A", class_id, "dagger", level) for level in range(1, 11)]
    assert [shown(each, "deed_die") for each in lives] == DEED_DICE
    assert shown(lives[-1], "reflex", "fortitude", "will", "crit_die", "crit_table") == at_ten
    assert guide(lives[0]).sheet.who.has(f"{deed}-deed")
    assert [roll.dice for roll in section(lives[0], "levels", "hp_roll").rolls] == [
        "d4",
        f"d{hit_die}",
    ]


def test_level_4_takes_a_typed_roll_and_brings_a_d6():
    fourth = with_level(with_level_added(HILD, RULES), 4, hp_roll=8)
    said = [str(change) for change in guide(fourth).gains_at(4)]
    assert {"HP 29 → 38", "Deed d5 → d6"} <= {*said}
    assert guide(fourth).problems == []


def test_each_level_gives_at_least_one_hit_point():
    frail = adventurer("A", "wizard", "dagger", hp_rolls=[1, 2], stamina=3)
    assert numbers(frail, "max_hp") == (3,)


def test_the_tables_end_at_level_10():
    tenth = adventurer("A", "warrior", "longsword", 10)
    assert section(tenth, "levels", "ladder", 10).add is None
    assert "The levels of this game end at 10." in guide(with_level_added(tenth, RULES)).problems


def test_a_villager_becomes_level_1_and_keeps_what_they_had():
    villager = random_character(RULES, 0, Random(3))
    assert numbers(villager, "deed_die") == (0,)
    assert 5 <= villager.money["cp"] <= 60
    warrior = choosing(villager, "class", "Warrior")
    assert (warrior.level, shown(warrior, "deed_die")) == (1, "d3")
    assert warrior.number("base_hp_roll") == villager.number("base_hp_roll") is not None
    assert warrior.gear == villager.gear
    assert "Roll a d12 for the hit points of level 1." in guide(warrior).problems


def test_a_villager_goes_on_in_a_class_open_to_their_folk():
    def callings(folk):
        villager = random_character(RULES, 0, Random(1)).changed(choices={"folk": folk})
        promoted = guide(with_level_added(villager, RULES))
        return {promoted.completed(Random(seed)).levels[0].class_id for seed in range(8)}

    assert callings("dwarf") == {"dwarf"}
    assert callings("human") <= {"warrior", "cleric", "thief", "wizard"}


def test_a_trades_weapon_is_never_unfamiliar_and_goes_with_the_trade():
    assert "Untrained" in card(VEX, "gear", "Warhammer").preview.cautions[0]
    quarrier = choosing(VEX, "origin", "Quarry hand")
    assert guide(quarrier).attacks["Stone maul"].obstacles == []
    thatcher = choosing(quarrier, "origin", "Thatcher")
    assert "Eaves knife" in guide(thatcher).attacks
    assert "Stone maul" not in guide(thatcher).attacks


def test_a_body_swap_changes_the_deed_and_nothing_else():
    swapped = choosing(HILD, "class", "Blighty Deed")
    who = guide(swapped).sheet.who
    assert who.has("blighty-deed") and not who.has("fighty-deed")
    assert numbers(swapped, "max_hp", "ac") == (29, 14)
    assert "spells" in guide(swapped).pages and "spells" not in guide(HILD).pages


def test_a_new_class_rerolls_hit_dice_and_asks_a_cleric_for_a_god():
    cleric = choosing(HILD, "class", "Cleric")
    assert [level.number("hp_roll") for level in cleric.levels] == [None] * 3
    assert {"Choose the alignment.", "Choose the deity for Smitey Deed."} <= {
        *guide(cleric).problems
    }


def test_one_suit_of_armour_is_worn_at_a_time():
    assert numbers(choosing(HILD, "gear", "Chainmail"), "ac") == (10 + 1 + 5 + 1,)


def test_armour_that_a_player_has_altered_is_taken_off_and_kept():
    heirloom = adventurer("A", "warrior", "mace", gear=[{"id": "leather", "armor": 1}])
    changed = choosing(heirloom, "gear", "Chainmail")
    assert numbers(changed, "ac") == (15,)
    assert [gear.equipped for gear in changed.gear if gear.id == "leather"] == [False]


def test_spells_are_limited_by_level_and_need_a_caster():
    assert "highest allowed is 2" in card(VEX, "spells", "Stolen Face").preview.objections[0]
    assert guide(VEX).why_not(RULES.entries["crow-step"]) == []
    assert guide(HILD).why_not(RULES.entries["crow-step"]) != []
    assert section(choosing(VEX, "spells", "Crow Step"), "spells", "spells").status == "2 of 6"


def test_a_score_is_typed_as_faces_or_a_total():
    strength = section(HILD, "scores", "stats").rolls[0]
    assert [strength.read(text) for text in ("4 5 6", " 15 ", "")] == [15, 15, None]
    assert guide(strength.put(HILD, 19)).problems == ["Strength is 19, which 3d6 cannot roll."]
    with pytest.raises(TablekeepError):
        strength.read("lots")


def test_a_new_character_starts_with_the_xp_that_its_level_takes():
    assert blank_character(RULES, 3).xp == random_character(RULES, 3, Random(1)).xp == 110
    named = blank_character(RULES, 3).changed(name="Wat")
    assert edits.at_level(named, 2, RULES, starting=True).xp == 50
    assert (with_level_added(named, RULES).xp, random_character(RULES, 0, Random(1)).xp) == (110, 0)
