"""What a lone player types for gear, an effect or a blow, and what it comes to."""

import pytest

from support.cast import BRANN, HILD, ONYX, VEX
from support.games import standard_rulebook
from tablekeep_rules.building import purse
from tablekeep_rules.dice.typed_number import read_called
from tablekeep_rules.documents import diary
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.edits import with_gear_changed
from tablekeep_rules.engine.creature.gear_names import gear_named, things_in, unread_number
from tablekeep_rules.engine.fight.shorthand import effect_from, effect_meant
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.sheet import Sheet

# After each line: its count, listed item, range, dice, bonus, armour and whatever is only words.
GEAR = {
    "steven-universe": """
        Harpoon gun 1d8 ranged | ranged 1d8
        Longbow (ranged, 1d8) | ranged 1d8
        Blaster [1d6] | ranged 1d6
        Shotgun 2d6 (range 30 ft) | ranged 2d6
        Rusty old pistol 1d6 piercing damage | ranged 1d6
        Grenades (3) 3d6 | x3 ranged 3d6
        Baseball bat, 1d6 bludgeoning | melee 1d6
        Frying pan 3 damage | melee 3
        light armour | light-armor
        Heavy armour (worn) | heavy-armor
        Medium armour +1 | medium-armor armour+1
        Kevlar vest (DR 3) | armour+3
        Leather jacket 2 damage resistance | armour+2
        Raincoat (reduces damage by 2) | armour+2
        Bandages x3 (1d4 HP) | x3""",
    "deeds": """
        two daggers | x2 dagger
        a dozen torches | x12
        Seven league boots |
        two handed sword | two-handed-sword
        Dagger (thrown) | dagger
        Dagger sheath |
        Elven longbow +1 (ranged) | longbow +1
        Throwing knives x4 1d4 | x4 ranged 1d4
        Longsword +1, +3 vs undead | longsword +1 ?+3 vs undead
        Longsword 1d8 + 1d6 fire | longsword 1d8 ?+ 1d6
        Flaming longsword +1d6 fire | longsword ?+1d6
        Mace +1 to hit | mace ?+1 to hit
        Mace +1 to hit and damage | mace +1
        Spear (+2 damage) | spear 1d8+2
        Wooden shield | shield
        Chainmail (AC +5) | chainmail
        Chainmail +1 AC | chainmail armour+1
        Leather armour (AC 12) | leather
        Scale armour AC 14 | armour+4
        Arrows +1 (10) | x10 ?+1
        Torch (burns 1d6 turns) | ?1d6 turns
        Bag of 2d6 gems | ?2d6""",
    "dsas": """
        Hunting bow +3 ranged | ranged +3
        Blunderbuss +4 | ranged +4
        Throwing axe +2 | ranged +2
        Oak staff +2 (magic) | magic +2
        Staff of fire +3 spell damage | magic +3
        Magic sword +2 | melee +2
        Iron sword 4 damage | melee +4
        Iron helm (+1 armour) | armour+1
        Leather boots, armor 1 | armour+1
        Mail gloves [AC 2] | armour+2
        Healing draft | healing-draught
        Mana potions x2 (+3 AP) | x2
        Boots of speed (+2 initiative) | ?+2 initiative
        Boots +2 stealth | ?+2
        Sword of might +2 Strength |
        Axe +3 (+1 Strength) | melee +3
        Helm +1 AC, +1 Spirit | armour+1
        Belt +2 Strength when raging | ?+2 Strength
        Gloves +2 Agility checks | ?+2 Agility
        Shield +2 AC +1 Stamina | armour+2 ?+1
        Poison (1d4 damage per turn) | ?1d4 damage per turn""",
}
# After each line: the condition, with ? if it is only offered, its dice, and how long it lasts.
EFFECTS = """
    Stunned (2 turns) | stunned 0 2 turns
    2 turns stunned | stunned 0 2 turns
    stunned for two rounds. | stunned 0 2 rounds
    stunned for a turn | stunned 0 1 turns
    stunned, 1 rd | stunned 0 1 rounds
    stunned 2 hrs | stunned 0 2 hours
    stunned until my next turn | stunned 0 0 turn-start
    stunned x2 | stunned? 0 2 turns
    immobilized 2 | immobile? 0 2 turns
    burning (1d6) for 3 turns | burning 1d6 3 turns
    burning 1d6 + 1 damage per turn for 2 turns | burning 1d6+1 2 turns
    on fire 1d8 | burning? 1d8 0 combat
    burn 1d8 3 | burning? 1d8 3 turns
    not stunned | label 0 0 combat
    poisoned 1d4 for 1 week | label 0 168 hours"""


def rows(table):
    return [[part.strip() for part in line.split("|")] for line in table.strip().splitlines()]


@pytest.mark.parametrize(("game", "line", "read"), [(g, *r) for g in GEAR for r in rows(GEAR[g])])
def test_gear(game, line, read):
    rulebook = standard_rulebook(game)
    gear, unread = gear_named(line, rulebook), unread_number(line, rulebook)
    numbers = (
        gear.damage,
        gear.bonus and f"{gear.bonus:+}",
        gear.armor and f"armour{gear.armor:+}",
    )
    parts = (gear.count > 1 and f"x{gear.count}", gear.id, *gear.tags[:1], *numbers)
    assert " ".join(filter(None, (*parts, unread and f"?{unread}"))) == read


@pytest.mark.parametrize("game", ["dsas", "deeds"])
@pytest.mark.parametrize(("line", "read"), rows(EFFECTS))
def test_effects(game, line, read):
    typed = effect_from(line, rulebook := standard_rulebook(game))
    offered = typed.label and effect_meant(typed, rulebook)
    effect = offered or typed
    name = (effect.entry or "label") + "?" * bool(offered)
    assert f"{name} {effect.power} {effect.left} {effect.lasts}" == read


def test_an_amount_of_temporary_hp_is_not_taken_for_turns():
    with pytest.raises(TablekeepError, match="HP box"):
        effect_from("temp hp 5", standard_rulebook("dsas"))


@pytest.mark.parametrize(
    ("typed", "number"),
    [("7 damage", 7), ("7dmg", 7), ("12 to hit", 12), ("2d6 + 3 points", 11), ("1d4-5", 0)],
)
def test_what_the_gm_calls(typed, number):
    assert read_called(typed, lambda: 0.5).value == number


@pytest.mark.parametrize("typed", ["5 and 3", "5 or 3", "5, 3", "7 (2d6)", "3 hits of 4", "-3"])
def test_what_is_not_one_number_is_refused(typed):
    with pytest.raises(TablekeepError):
        read_called(typed, lambda: 0.5)


@pytest.mark.parametrize("who", [VEX, HILD])
def test_a_scroll_typed_as_gear_is_a_scroll_and_can_be_taken_back(who):
    deeds = standard_rulebook("deeds")
    after = purse.acquired(who, "2 scrolls of Sleep for 1 gp", deeds, free=False)
    sheet = Sheet.of(after, deeds)
    assert after.gear == who.gear
    assert [e.uses.left for e in sheet.listed_in(None) if e.entry.name == "Scroll of Sleep"] == [2]
    assert sheet.problems == Sheet.of(who, deeds).problems
    (bought,) = diary.lines_on(after.diary, diary.this_evening())
    back = purse.taken_back(after, bought, deeds)
    assert back.written("spells") == who.written("spells")


def test_taking_back_a_bought_scroll_leaves_a_found_one_among_the_gear():
    deeds = standard_rulebook("deeds")
    found = VEX.changed(gear=(*VEX.gear, gear_named("Scroll of Sleep", deeds)))
    after = purse.acquired(found, "Scroll of Sleep for 1 gp", deeds, free=False)
    (bought,) = diary.lines_on(after.diary, diary.this_evening())
    back = purse.taken_back(after, bought, deeds)
    assert (back.gear, back.written("spells")) == (found.gear, found.written("spells"))


@pytest.mark.parametrize("line", ["Longsword −1 damage", "Longsword 1d8−1", "Longsword 1d8 − 1"])
def test_a_printed_minus_on_damage_leaves_the_roll_to_hit_alone(line):
    gear = gear_named(line, standard_rulebook("deeds"))
    assert (gear.id, gear.bonus, gear.damage) == ("longsword", 0, "1d8-1")


def test_a_power_taken_twice_is_one_row_with_two_uses():
    twice = ONYX.changed(granted=("speed-boost", "speed-boost"))
    abilities = Sheet.of(twice, standard_rulebook("steven-universe")).abilities
    assert [each.uses.allowed for each in abilities if each.entry.id == "speed-boost"] == [2]


@pytest.mark.parametrize(
    ("who", "line", "moved"),
    [
        (BRANN, "Ring of the Bear +1 Strength", {"strength": 1}),
        (BRANN, "Idol (+2 spirit and -1 Agility)", {"spirit": 2, "agility": -1}),
        (HILD, "Longsword +1, +2 to Strength", {"strength": 2}),
        (ONYX, "Boots +1 Speed", {"speed": 1}),
        (BRANN, "Potion of might +2 Strength", {}),
        (BRANN, "Charm (once a day, +2 Strength)", {}),
    ],
)
def test_gear_raises_a_stat_while_it_is_worn(who, line, moved):
    rulebook = standard_rulebook(who.system)

    def gains(own):
        was, now = Creature.of(who, rulebook), Creature.of(own, rulebook)
        return {k: by for k in rulebook.game.stats if (by := now.number(k) - was.number(k))}

    own = purse.acquired(who, line, rulebook, free=True)
    assert gains(type(own).model_validate_json(own.model_dump_json())) == moved
    assert not (moved and unread_number(line, rulebook))
    assert not gains(with_gear_changed(own, own.gear[-1], rulebook, equipped=False))


@pytest.mark.parametrize(
    "things",
    [
        "shortbow| and |20 arrows",
        "shortbow| with |20 arrows",
        "dagger|, |3 torches| and a |shield",
        "Longsword +1| & |chainmail",
        "rope| and |3 torches",
        "mace| and |lantern",
        "flint and steel",
        "black and white longsword",
        "Sword of fire and ice +1",
        "Mace +1 to hit and damage",
        "Longsword +1, +3 vs undead",
        "Dagger, silver",
        "Staff, 3 charges",
        "Longsword, 2 handed",
    ],
)
def test_a_line_of_several_things(things):
    parts = things.split("|")
    assert things_in("".join(parts), standard_rulebook("deeds")) == parts[::2]


def test_things_that_are_bought_together_go_back_together():
    rulebook = standard_rulebook("deeds")
    own = purse.acquired(VEX, "shortbow and 20 arrows for 30 gp", rulebook, free=False)
    assert [(e.id or e.name, e.count) for e in own.gear[-2:]] == [("Arrow", 20), ("shortbow", 1)]
    back = purse.taken_back(own, diary.lines_on(own.diary, diary.this_evening())[-1], rulebook)
    assert [each for each in back.gear if each.count] == list(VEX.gear)
