"""Places on the body, and gear that is known by its typed name."""

from functools import reduce

import pytest

from support.cast import BRANN, adventurer, character
from support.games import standard_rulebook
from support.guides import choosing
from support.import_samples import SAMPLES, unpack
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.packs.fields import read_entry
from tablekeep_rules.views import lines
from tablekeep_rules.views.gear import holdings, line_as_read
from tablekeep_rules.views.sheet import Sheet

DSAS, DEEDS, UNIVERSE = map(standard_rulebook, ("dsas", "deeds", "steven-universe"))


def warrior(*gear):
    """Agility 13 is +1."""
    return adventurer("Wulf", "warrior", "mace", agility=13, gear=list(gear))


def sheet(who, rulebook=None):
    return Sheet.of(who, rulebook or standard_rulebook(who.system))


def numbers(who, *values):
    return tuple(sheet(who).values[value].text for value in values)


def held(who):
    return {each.entry.name: each for each in holdings(sheet(who))}


def adding(who, name):
    return edits.with_item(who, name, standard_rulebook(who.system))


def changing(who, item, **changes):
    gear = held(who)[item].gear
    return edits.with_gear_changed(who, gear, standard_rulebook(who.system), **changes)


def damage(who):
    return {each.plan.name: str(each.plan.damage.dice) for each in sheet(who).attacks}


def test_a_second_suit_arrives_unworn_and_wearing_it_takes_the_first_off():
    bought = adding(warrior("hide"), "Chainmail")
    assert numbers(bought, "ac", "check_penalty", "speed") == ("14", "-3", "30 ft")
    changed = changing(bought, "Chainmail", equipped=True)
    assert numbers(changed, "ac", "check_penalty", "speed") == ("16", "-5", "25 ft")
    assert not held(changed)["Hide"].gear.equipped
    assert numbers(changing(changed, "Hide", equipped=True), "ac") == ("14",)


@pytest.mark.parametrize("suits", [("hide", "chainmail"), ("chainmail", "hide")])
def test_of_two_stored_suits_only_the_better_counts_and_the_sheet_says_so(suits):
    stored = warrior(*suits)
    assert numbers(stored, "ac", "check_penalty", "speed") == ("16", "-5", "25 ft")
    said = "does not count while Chainmail is worn in the same place."
    assert f"Hide {said}" in sheet(stored).problems
    hide = next(line for line in lines.gear_lines(sheet(stored)) if line.name == "Hide")
    assert said in hide.text and not hide.in_force


def test_equal_armour_is_judged_by_its_penalties():
    assert numbers(warrior("hide", "studded-leather"), "ac", "check_penalty") == ("14", "-2")


def test_a_shield_adds_to_a_suit_but_not_to_a_shield():
    assert numbers(adding(warrior("hide"), "Shield"), "ac") == ("15",)
    assert numbers(warrior("hide", "shield", "shield"), "ac", "check_penalty") == ("15", "-4")


@pytest.mark.parametrize(
    ("name", "replaced", "ac"),
    [("Wooden Buckler", "Wooden Shield", "5"), ("Mail Hauberk", "Leather Chestpiece", "7")],
)
def test_a_kits_piece_keeps_its_place_until_the_new_one_is_worn(name, replaced, ac):
    added = adding(BRANN, name)
    assert numbers(added, "ac") == ("6",)
    worn = changing(added, name, equipped=True)
    assert numbers(worn, "ac") == (ac,)
    assert not held(worn)[replaced].gear.equipped
    assert numbers(changing(worn, replaced, equipped=True), "ac") == ("6",)


def test_a_kits_piece_gives_way_to_a_better_one_without_a_warning():
    built = BRANN.changed(gear=(Gear(id="mail-hauberk"),))
    assert numbers(built, "ac") == ("7",)
    assert not held(built)["Leather Chestpiece"].gear.equipped
    assert not any("does not count" in problem for problem in sheet(built).problems)


def test_settling_takes_off_the_worse_piece():
    settled = edits.with_clashes_settled(warrior("hide", "chainmail", "padded"), DEEDS)
    assert [gear.id for gear in settled.gear if gear.equipped] == ["mace", "chainmail"]


def test_made_up_armour_is_placed_by_its_name_unless_it_is_told_otherwise():
    made = changing(adding(BRANN, "Steel Shield"), "Steel Shield", armor=3)
    assert numbers(made, "ac") == ("6",)
    assert numbers(changing(made, "Steel Shield", equipped=True), "ac") == ("7",)
    floating = changing(made, "Steel Shield", place="none")
    assert numbers(changing(floating, "Steel Shield", equipped=True), "ac") == ("9",)
    for name in ("Iron Helm", "Ring of Shields"):
        assert numbers(changing(adding(BRANN, name), name, armor=1), "ac") == ("7",)


def test_renamed_armour_keeps_its_place():
    renamed = changing(warrior("hide"), "Hide", name="Old Bess")
    assert not held(adding(renamed, "Chainmail"))["Chainmail"].gear.equipped


def test_a_suit_does_not_add_to_another_in_steven_universe():
    gear = ["light-armor", {"name": "Riot vest", "armor": 3}]
    assert numbers(character("steven-universe", "Jo", race="human", gear=gear), "dr") == ("3",)


def test_homebrew_names_a_place_of_its_own_or_is_placed_by_its_tags():
    def item(name, add, **fields):
        rules = [{"kind": "modifier", "target": "ac", "add": add}]
        return read_entry("item", {"name": name, "rules": rules, **fields})

    made = [item("Cape", 1, place="back"), item("Mantle", 2, place="Back")]
    rulebook = DEEDS.extended([*made, item("Dragonskin", 6, tags=["armor"])])
    dressed = warrior("hide", "cape", "mantle", "dragonskin")
    assert sheet(dressed, rulebook).values["ac"].text == str(10 + 1 + 6 + 2)


@pytest.mark.parametrize("rulebook", [DSAS, DEEDS, UNIVERSE], ids=lambda each: each.system)
def test_all_built_in_armour_has_a_declared_place_and_no_kit_clashes(rulebook):
    for item in rulebook.among("armor", "shields", "vehicle"):
        assert item.place in rulebook.game.places
    for kit in rulebook.among("kit"):
        assert all(each.counts for each in held(BRANN.changed(kit=kit.id)).values())


def test_a_weapon_bonus_makes_a_weapon():
    assert damage(changing(adding(BRANN, "Fang"), "Fang", bonus=4))["Fang"] == "1d7+4"
    assert damage(changing(adding(warrior(), "Fang"), "Fang", bonus=4))["Fang"] == "1d6+4"
    assert damage(changing(warrior("shield"), "Shield", damage="1d3"))["Shield"] == "1d3"


@pytest.mark.parametrize(
    "name", ["Longsword +1", "+1 longsword", "Longsword+1", "Elven Longsword of Kings (+1)"]
)
def test_a_plus_in_the_name_gives_the_packs_weapon_that_bonus(name):
    armed = adding(adding(warrior(), "Longsword"), name)
    assert (damage(armed)["Longsword"], damage(armed)[name]) == ("1d8", "1d8+1")


def test_a_plus_is_understood_on_what_no_pack_lists():
    assert damage(adding(BRANN, "Longsword +1"))["Longsword +1"] == "1d7+1"
    assert "Potion +1" not in damage(adding(BRANN, "Potion +1"))
    assert numbers(adding(warrior(), "Chainmail +1"), "ac", "speed") == ("17", "25 ft")
    cursed = adding(adding(warrior(), "Dagger +1"), "Dagger -1")
    assert (damage(cursed)["Dagger +1"], damage(cursed)["Dagger -1"]) == ("1d4+1", "1d4-1")


def test_renaming_a_weapon_with_a_plus_gives_it_the_bonus():
    assert damage(changing(warrior(), "Mace", name="Mace +2"))["Mace +2"] == "1d6+2"


def test_another_of_a_kits_weapons_with_a_plus_leaves_the_first():
    assert {"Bronze Hatchet", "Bronze Hatchet +1"} <= {*damage(adding(BRANN, "Bronze Hatchet +1"))}


def test_made_up_armour_does_not_add_to_an_elements_in_steven_universe():
    levels = [{"picks": [f"element-control-{n}"]} for n in (1, 2, 3)]
    gem = character("steven-universe", "Opal", race="gem", levels=levels)
    assert numbers(gem, "dr") == ("2",)
    assert numbers(gem.changed(gear=(Gear(name="Kevlar vest", armor=3),)), "dr") == ("3",)


def test_a_melee_weapon_that_attacks_as_ranged_is_no_longer_melee():
    strong = adventurer("Wulf", "warrior", "spear", strength=18, agility=13)
    thrown = sheet(changing(strong, "Spear", tags=("ranged",))).attacks[0].plan
    assert "melee" not in thrown.tags
    assert thrown.to_hit.number == 1


def test_the_sheet_shows_the_smaller_initiative_die_of_a_two_handed_weapon():
    assert numbers(adventurer("Wulf", "warrior", "mace"), "initiative") == ("+3",)
    assert numbers(adventurer("Wulf", "warrior", "polearm"), "initiative") == ("d16+3",)


@pytest.mark.parametrize(
    "worn", ["Chainmail + Shield", "Mithril mail + Shield", "Chainmail + Hide + Tower shield"]
)
def test_an_imported_character_keeps_its_stated_armor_class(worn):
    text = (SAMPLES / "levelled.txt").read_text("utf-8").replace("Chainmail + Shield", worn)
    assert numbers(unpack(Pasted(text)).items[0], "ac") == ("17",)


@pytest.mark.parametrize(("name", "ac"), [("Mail Hauberk", "7"), ("Wooden Buckler", "6")])
def test_the_builder_leaves_only_the_better_piece_worn(name, ac):
    built = choosing(BRANN, "kit", name)
    assert numbers(built, "ac") == (ac,)
    assert all(each.counts == each.gear.equipped for each in held(built).values())


def test_a_weapon_and_its_better_twin_are_one_of_each():
    profile = sheet(adding(BRANN, "Bronze Hatchet +1")).who.profile
    assert [each.count for each in profile.features if "axe" in each.entry.tags] == [1, 1]


@pytest.mark.parametrize(
    ("line", "item", "bonus"),
    [
        ("+1 long sword", "longsword", 1),
        ("battle axe", "battleaxe", 0),
        ("Frostbite, a +2 battle axe", "battleaxe", 2),
        ("chain mail", "chainmail", 0),
        ("Leather armor", "leather", 0),
        ("plate mail", "full-plate", 0),
        ("bear hide", "", 0),
    ],
)
def test_a_listed_item_is_found_however_it_is_spelled(line, item, bonus):
    gear = adding(warrior(), line).gear[-1]
    assert (gear.id, gear.bonus) == (item, bonus)


@pytest.mark.parametrize(
    ("lines", "name", "count"),
    [
        (["3 torches"], "Torch", 3),
        (["2 potions of healing", "Potion of healing x2"], "Potion of healing", 4),
        (["2 hand axes"], "Handaxe", 2),
        (["10 foot pole"], "10 foot pole", 1),
        (["2 handed flail"], "2 handed flail", 1),
        (["2 Healing potion 2d4"], "Healing potion 2d4", 2),
        (["2 Mana potion (restores 3 AP)"], "Mana potion (restores 3 AP)", 2),
        (["2 Throwing axe 1d6"], "Throwing axe", 2),
    ],
)
def test_a_line_says_how_many(lines, name, count):
    assert held(reduce(adding, lines, warrior()))[name].left == count


def test_money_goes_into_the_purse():
    richer = adding(adding(warrior(), "50 gp"), "7 gold pieces")
    assert (richer.money["gp"] - warrior().money.get("gp", 0), richer.gear) == (57, warrior().gear)


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("Steel Sword +4 melee damage", "Steel Sword +4. A melee weapon of your own. +4 weapon."),
        ("Cutlass 1d8", "Cutlass. A melee weapon of your own. 1d8 damage."),
        ("Healing salve 1d4", "Healing salve 1d4. Heals 1d4."),
    ],
)
def test_numbers_in_a_name_make_a_weapon_and_the_reading_says_so(line, read):
    assert line_as_read(line, DSAS) == f"1 × {read}"
    assert len(sheet(adding(BRANN, line)).attacks) - len(sheet(BRANN).attacks) == ("weapon" in read)


def test_one_who_is_trained_in_all_weapons_is_trained_in_a_made_up_one():
    armed = sheet(adding(BRANN, "Iron Mace (+4 melee damage)"))
    assert not [each for each in armed.problems if "proficient" in str(each)]


def test_a_name_that_starts_with_a_plus_is_no_second_bonus():
    damage = Explained.of([Part("", Dice.of(1, 8)), Part("+1 longsword", 1)])
    assert damage.worked_out(5) == "5 (1d8) + 1 (+1 longsword)"


def test_damage_is_never_a_fraction():
    with pytest.raises(TablekeepError, match="whole number"):
        changing(warrior("mace"), "Mace", damage="2.5")
