from itertools import permutations

import pytest

from support.games import standard_rulebook
from tablekeep_rules.editing.prep.name_lookup import as_read, new_foe
from tablekeep_rules.engine.creature.written_defences import regeneration, scales_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.quick_foe import foe_from_line
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.views.lines import attack_lines
from tablekeep_rules.views.outline import sheets_in


def brief(foe):
    return foe.name, foe.count, foe.values, [each.damage for each in foe.attacks], foe.rank


GNOLLS = ("Gnoll", 2, {"max_hp": 8, "ac": 2}, ["1d6+2"], "elite")


@pytest.mark.parametrize("words", [", regenerates 1 hp per round", " regenerates 1 per round"])
def test_regeneration_is_no_second_hp(words):
    gnoll = foe_from_line(f"Gnoll x2 hp 8 ac 2 1d6+2 elite{words}", BUILT_IN["dsas"])
    assert (brief(gnoll), regeneration(gnoll)[0]) == (GNOLLS, "1")


def test_weaknesses_and_resistances_are_no_tags():
    line = "Gnoll x2, weak to fire and holy, hp 8 ac 2 1d6+2 elite half damage from frost"
    gnoll = foe_from_line(line, BUILT_IN["dsas"])
    assert (brief(gnoll), gnoll.tags) == (GNOLLS, ())
    assert scales_of(gnoll) == {"fire": 2, "holy": 2, "frost": 0.5}


def test_in_any_order():
    for parts in permutations(("Gnoll", "x2", "hp 8", "ac 2", "1d6+2", "elite")):
        assert brief(foe_from_line(" ".join(parts), BUILT_IN["dsas"])) == GNOLLS, parts


@pytest.mark.parametrize(
    "line",
    [
        "2 Gnoll, HP: 8, AC=2, dmg 1d6 + 2, ELITE",
        "2x Gnoll 8hp 2ac d6+2 elite",
        "Gnoll (2) 8 hit points armour 2 1D6+2 damage Elite",
        "Gnoll ×2 8 2 1d6+2 elite",
    ],
)
def test_however_it_is_typed(line):
    assert brief(foe_from_line(line, BUILT_IN["dsas"])) == GNOLLS


def test_each_game_has_its_own_numbers():
    ruby = foe_from_line("Ruby hp 12 ac 1 skill 3 1d8", BUILT_IN["steven-universe"])
    assert ruby.values == {"max_hp": 12, "dr": 1, "skill": 3}
    orc = foe_from_line("Orc hd 2d8 ac 13 bow +2 1d6 ranged will -1 unholy", BUILT_IN["deeds"])
    assert (orc.values["max_hp"], orc.values["will"], "unholy" in orc.tags) == (9, -1, True)
    assert [(a.name, a.to_hit, a.tags) for a in orc.attacks] == [("Bow", 2, ("ranged",))]


@pytest.mark.parametrize(
    "name", ["Spirit Wolf", "Guard 2", "Elite Guard", "Ace of Hpx", "<b>Öx</b>"]
)
def test_a_name_stays_whole(name):
    assert foe_from_line(f"{name} hp 5", BUILT_IN["dsas"]).name == name


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Gnoll 1d6", "Give its hit points"), ("Gnoll hp 0", "below 1"), ("Ox 8 2 5", "Say what “5”")],
)
def test_what_is_missing_is_said(line, cause):
    with pytest.raises(TablekeepError, match=cause):
        foe_from_line(line, BUILT_IN["dsas"])


@pytest.mark.parametrize(("typed", "hp"), [("20+10", 30), ("20 + 5", 25), ("20-5", 15)])
def test_a_sum_is_one_number(typed, hp):
    crab = foe_from_line(f"Crab hp {typed} strength 4 claw 1d8", BUILT_IN["dsas"])
    assert crab.values == {"max_hp": hp, "strength": 4}
    assert [(each.name, each.to_hit) for each in crab.attacks] == [("Claw", 0)]


def test_phrases_are_immunities_abilities_and_the_names_of_attacks():
    rulebook = standard_rulebook("dsas")
    line = "Ogre, hp 12, AP 4, immune to fire, club 1d8, Danger Sense, chill touch 1d4+5 frost"
    ogre = new_foe(line, rulebook)
    assert (ogre.tags, ogre.immunities, ogre.abilities) == ((), ("fire",), ("danger-sense",))
    assert as_read(ogre, rulebook) == (
        "HP 12 · AP 4 · Club 1d8 · Chill touch 1d4+5 frost · Danger Sense · immune to fire"
    )


def test_a_known_tag_is_no_part_of_an_attacks_name():
    rulebook = standard_rulebook("deeds")
    ghoul = new_foe("Ghoul hp 9 unholy rusty hook +2 1d6", rulebook)
    assert as_read(ghoul, rulebook) == "HP 9 · Rusty hook 1d6 (+2 to hit) · tagged unholy"


def test_a_stat_may_be_cut_to_three_letters():
    assert foe_from_line("Ruby hp 12 str 4", BUILT_IN["steven-universe"]).values["strength"] == 4


@pytest.mark.parametrize("line", ["Imp hp 4 spirt 5", "Imp spirt 5 hp 4", "Imp hp 4 ac 1 spirt +5"])
def test_an_unknown_label_is_named(line):
    with pytest.raises(TablekeepError, match=r"“spirt”\. Did you mean “spirit \+?5”\?$"):
        foe_from_line(line, BUILT_IN["dsas"])


@pytest.mark.parametrize(
    ("typed", "damage"),
    [
        ("1d6!+2", "1d6!+2"),
        ("2d6ro1", "2d6ro1"),
        ("4d6d1+d4!", "4d6kh3+1d4!"),
        ("5d6>=5", "5d6cs>=5"),
    ],
)
def test_damage_keeps_the_rules_of_its_dice(typed, damage):
    imp = foe_from_line(f"Imp hp 8 {typed} x2", BUILT_IN["dsas"])
    assert brief(imp)[:4] == ("Imp", 2, {"max_hp": 8}, [damage])


def test_a_line_may_end_in_what_the_foe_carries():
    foe = foe_from_line("Smuggler, hp 2, cutlass 1d6, carries 5 gold and a key", BUILT_IN["dsas"])
    assert (foe.name, foe.treasure) == ("Smuggler", "5 gold and a key")


@pytest.mark.parametrize(
    ("words", "scales"),
    [
        (", double damage from fire", {"fire": 2}),
        (" weak to fire and cold", {"fire": 2, "cold": 2}),
        (" resistant to magic", {"magic": 0.5}),
        (" x2 damage from fire", {"fire": 2}),
        (", flees at dawn", {}),
    ],
)
def test_a_phrase_is_kept_whole_and_a_weakness_counts(words, scales):
    foe = foe_from_line(f"Drone, HP 8, sting 1d6+3{words}, undead", BUILT_IN["dsas"])
    assert foe.details["Special"].lower() == words.strip(", ")
    assert (foe.tags, foe.count, foe.attacks[0].tags) == (("undead",), 1, ())
    assert scales_of(foe) == scales


def test_a_stat_block_shows_the_kind_of_damage_that_was_typed():
    rulebook = standard_rulebook("dsas")
    moth = new_foe("Moth hp 4 spit 1d6+3 fire ranged", rulebook)
    [sheet] = sheets_in(moth, rulebook)
    assert [each.lower() for each in attack_lines(sheet)[0].marks] == ["ranged", "fire"]
