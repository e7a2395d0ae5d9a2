"""A number that is typed in an effect counts while the effect lasts, or is said not to."""

import pytest
from pydantic import TypeAdapter

from support.cast import BRANN, HILD, foe, hero
from support.skirmish import Skirmish
from tablekeep_rules.building import purse
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.editing.prep.name_lookup import called_for, with_called
from tablekeep_rules.engine.commands import AddEffect
from tablekeep_rules.engine.fight.shorthand import effect_from
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.views.status import what_it_does

OGRE = foe("deeds", "Ogre", 30, "1d6", ac=12)
DEEDS, DSAS = BUILT_IN.rulebook("deeds"), BUILT_IN.rulebook("dsas")


def give(fight, name, text):
    fight.do(AddEffect(fight.ids(name), effect_from(text, fight.fight.rulebook)))


@pytest.mark.parametrize(
    ("typed", "adds", "harm"),
    [
        ("-1 attack 1 day", {"to_hit": "-1"}, ""),
        ("−1 to attack rolls until the next day", {"to_hit": "-1"}, ""),
        ("AC + 2 for 1d4 rounds", {"ac": "+2"}, ""),
        ("blessed: attack and damage +1", {"to_hit": "+1", "damage": "+1"}, ""),
        ("rage (+1d4 damage, -2 AC) this fight", {"damage": "+1d4", "ac": "-2"}, ""),
        ("-1d to attacks 2 rounds", {"die_steps": "-1"}, ""),
        ("attack +2d", {"die_steps": "+2"}, ""),
        ("dazzled -1d attack, -1 AC", {"die_steps": "-1", "ac": "-1"}, ""),
        ("+2 fort saves", {"fortitude": "+2"}, ""),
        ("poisoned 1d4 3", {}, "1d4"),
        ("bleeding 1 per round", {}, "1"),
        ("1d4 damage a turn", {}, "1d4"),
        ("poisoned 1d4 and -1 attack 2", {"to_hit": "-1"}, "1d4"),
    ],
)
def test_a_plain_number_is_read(typed, adds, harm):
    effect = effect_from(typed, DEEDS)
    assert (dict(effect.adds), effect.harm) == (adds, harm)


@pytest.mark.parametrize(
    "typed",
    [
        *("+2 AC against arrows", "next attack +2", "strength check +2", "+2 strength checks"),
        *("blessed 1d4", "regenerating 1d4 per turn", "breath of fire 2d6", "poisoned 2"),
        *("-1d", "-1d damage", "-1d to attacks and saves", "-1d melee attacks"),
        *("takes +2 damage", "+1d4 AC", "+5 hp", "+1 attack and +2 luckiness", "poisoned 0d4"),
    ],
)
def test_what_is_not_wholly_understood_is_said_to_be_a_label(typed):
    effect = effect_from(typed, DEEDS)
    assert effect.is_a_reminder and "only a label" in what_it_does(effect, DEEDS)


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("lose 2 agility", "“2 Agility” into the HP box"),
        ("1d4 stamina damage", "“1d4 Stamina” into the HP box"),
        ("+2 strength damage", "These would count"),
        ("-1d", "“-1d attack”"),
    ],
)
def test_a_label_points_to_what_would_work(typed, hint):
    assert hint in what_it_does(effect_from(typed, DEEDS), DEEDS)


def test_a_step_down_the_dice_chain_makes_a_d20_a_d16():
    fight = Skirmish(OGRE, OGRE.changed(id="troll", name="Troll"))
    give(fight, "Ogre", "-1d attack")
    assert fight["Ogre"].number("die_steps") == -1
    with pytest.raises(AssertionError, match="1d16 cannot show 17"):
        fight.attack("Ogre", "Troll", dice=[17, 2])
    assert effect_from("-1d attack", BUILT_IN.rulebook("steven-universe")).is_a_reminder


def test_a_game_with_no_roll_to_hit_says_so():
    assert "no roll to hit" in what_it_does(effect_from("-1 attack", DSAS), DSAS)


def test_a_condition_does_not_swallow_a_number():
    with pytest.raises(TablekeepError, match="rules of its own"):
        effect_from("stunned -2 AC", DEEDS)


def test_a_bonus_turns_a_blow_until_it_runs_out():
    fight = Skirmish(OGRE, OGRE.changed(id="troll", name="Troll"))
    give(fight, "Troll", "+2 AC 2 rounds")
    fight.attack("Ogre", "Troll", dice=[13])
    assert fight.hp("Troll") == 30
    for _ in range(4):
        assert fight["Troll"].number("ac") == 14
        fight.next_turn()
    fight.attack("Ogre", "Troll", dice=[13, 4])
    assert fight.hp("Troll") == 26


def test_a_foes_roll_and_damage_are_changed():
    fight = Skirmish(OGRE, OGRE.changed(id="troll", name="Troll"))
    give(fight, "Ogre", "-1 attack, +3 damage")
    fight.attack("Ogre", "Troll", dice=[12])
    fight.attack("Ogre", "Troll", dice=[13, 2])
    assert fight.hp("Troll") == 25


@pytest.mark.parametrize(("immunities", "left"), [((), 26), (("poison",), 30)])
def test_poison_hurts_once_in_each_of_its_rounds(immunities, left):
    fight = Skirmish(HILD, OGRE.changed(immunities=immunities))
    give(fight, "Ogre", "poisoned 2 damage for 2 rounds")
    for _ in range(8):
        fight.next_turn()
    assert (fight.hp("Ogre"), fight["Ogre"].effects) == (left, ())


def test_typed_damage_over_time_is_shed_like_any_other():
    fight = Skirmish(hero("Ada", "bronzebeard-dwarf", "savage", (6, 2, 4)), foe("dsas", "Rat", 5))
    give(fight, "Ada", "poisoned 1d4")
    fight.use("Ada", "Stoneskin")
    assert [each.entry for each in fight["Ada"].effects] == ["stoneskin"]


def test_a_friends_effect_is_the_games_own_and_does_not_count_twice():
    fight = Skirmish(BRANN, foe("dsas", "Rat", 5))
    before = fight["Brann"].explain("damage").number
    give(fight, "Brann", "rallying cry +4 damage")
    give(fight, "Brann", "Rallying Cry 4")
    assert fight["Brann"].explain("damage").number == before + 4
    draught = effect_from("healing draught", DSAS)
    assert (draught.entry, draught.lasts, draught.left) == ("healing-draught", "turns", 2)


def test_the_numbers_are_saved_and_an_older_label_stays_words():
    form, effect = TypeAdapter(Effect), effect_from("poisoned 1d4, -2 AC", DEEDS)
    assert effect.adds and form.validate_json(form.dump_json(effect)) == effect
    fight = Skirmish(HILD, OGRE)
    fight.do(AddEffect(fight.ids("Ogre"), form.validate_json('{"label": "+2 AC"}')))
    assert fight["Ogre"].number("ac") == 12


@pytest.mark.parametrize(
    ("typed", "things", "gold"),
    [
        ("dagger and 5 gp", 1, 5),
        ("5 gp and a dagger", 1, 5),
        ("dagger, spear, 5 gp", 2, 5),
        ("dagger, 5 gp and a spear", 2, 5),
        ("ruby, 50 gp", 1, 0),
        ("gem worth 5 gp and 3 sp", 1, 0),
    ],
)
def test_coins_among_gear_go_to_the_purse(typed, things, gold):
    after = purse.acquired(HILD.changed(gear=(), money={}), typed, DEEDS, free=True)
    assert (len(after.gear), after.money.get("gp", 0)) == (things, gold)
    assert not gold or after.gear[0].id == "dagger"


@pytest.mark.parametrize(
    ("typed", "count"),
    [("Toll Thief hidden", 1), ("Toll Thief", 1), ("toll thieves hidden", 3), ("2 Toll Thief", 2)],
)
def test_one_foe_is_one_and_a_plural_is_the_usual_number(typed, count):
    called = called_for(typed, [foe("dsas", "Toll Thief", 12).changed(count=3)], DSAS)
    (group,) = with_called(Encounter(name="Bridge", system="dsas"), called).groups
    assert (group.count, group.hidden) == (count, "hidden" in typed)


def test_a_stat_that_only_characters_have_says_so():
    assert "foes do not have" in what_it_does(effect_from("+2 strength", DEEDS), DEEDS)
    assert what_it_does(effect_from("+2 strength", DSAS), DSAS) == "+2 to Strength."
