import json
from random import Random

import pytest

from support.cast import BRANN, JO, ONYX, PIP, character, foe
from support.skirmish import Skirmish
from support.starters import copy_of, rulebook_of
from tablekeep_rules.building import random_character
from tablekeep_rules.documents.character import Character, Gear, Level
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.editing.fusing import formed_from, fusion_of, parted
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.creature.written import supply_key
from tablekeep_rules.engine.fight.saving import resumed
from tablekeep_rules.engine.procedures.costs import uses_left
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.embedding import packed
from tablekeep_rules.views.gear import holdings
from tablekeep_rules.views.result import result_of
from tablekeep_rules.views.sheet import Sheet

RULES = Skirmish(ONYX).fight.rulebook
ROCK = foe("steven-universe", "Rock", 100, "1d30")
NUMBERS = ("skill", "strength", "speed", "smarts", "max_hp")


def gem(name, stats, *picks, **fields):
    levels = [{"stats": stats, "picks": picks}]
    return character("steven-universe", name, race="gem", levels=levels, **fields)


# Skill 4, Strength 3, Speed 2, Smarts 0, HP 13
OPAL = gem(
    "Opal",
    {"skill": 4, "strength": 1},
    *("fusion", "gem-weapon", "strength-boost"),
    choices={"gem-weapon": "heavy-melee-weapon", "gem-location": "Chest"},
    own_names={"gem-weapon": "Old Faithful"},
    colours=["#112233"],
    gm_notes="A spy",
    notes="Dear diary",
)
# Skill 1, Strength 4, Speed 2, Smarts 2, HP 14 + 10
RUBY = gem(
    "Ruby",
    {"skill": 1, "strength": 2, "smarts": 2},
    *("gem-weapon", "strength-boost", "element-control-1"),
    choices={"gem-weapon": "heavy-melee-weapon", "gem-location": "Palm"},
    own_names={"gem-weapon": "Knuckles"},
    sub_stats=[{"name": "Tough", "stat": "strength", "health": True}],
    colours=["#aa0000"],
)


def fused(*members, name="Jet", known=()):
    return fusion_of(members, RULES, known).changed(name=name)


def numbers(fusion, rulebook=RULES):
    return [Sheet.of(fusion, rulebook).who.number(each) for each in NUMBERS]


def fighting(*members):
    fight = Skirmish(*members, ROCK)
    fight.do(commands.Merge(fight.ids([each.name for each in members]), fused(*members)))
    return fight


def test_its_stats_are_the_sum_the_best_of_each_or_typed():
    jet = fused(OPAL, RUBY)
    assert numbers(jet) == [5, 7, 4, 2, 37]
    assert numbers(jet, RULES.under({"fusion-stats": "best"})) == [4, 4, 2, 2, 24]
    assert numbers(jet.changed(stats={"skill": 9, "max_hp": 50})) == [9, 7, 4, 2, 50]
    parts = Sheet.of(jet, RULES).who.explain("strength").parts
    assert [(each.label, each.value) for each in parts] == [("Opal", 3), ("Ruby", 4)]


def test_it_has_the_weapons_powers_and_colours_of_both():
    sheet = Sheet.of(fused(OPAL, RUBY), RULES)
    names = [each.plan.name for each in sheet.attacks]
    assert {"Old Faithful", "Knuckles", "Element (melee)"} <= {*names}
    assert len(names) == len({*names})
    assert {each.uses.allowed for each in sheet.abilities if each.uses} == {2}
    assert sheet.source.colours == ("#112233", "#aa0000")
    assert sheet.details["Gem location"] == "Chest, Palm"
    assert (sheet.headline, sheet.problems) == ("Fusion of Opal and Ruby", [])


def test_a_boost_still_raises_its_strength():
    fight = fighting(OPAL, RUBY)
    fight.use("Jet", "Strength Boost")
    assert fight["Jet"].number("strength") == 17


def test_its_file_stands_alone_and_holds_no_members_notes():
    data = packed(fused(fused(OPAL, RUBY), ROCK, name="Agate"), RULES).to_json()
    assert b"A spy" not in data
    assert b"Dear diary" not in data
    assert numbers(Character.model_validate(json.loads(data))) == [5, 7, 4, 2, 137]


def test_the_same_two_bring_back_the_same_fusion_with_what_it_came_by():
    armed = OPAL.changed(gear=(Gear(name="Spear"),))
    first = fused(armed, RUBY)
    first = first.changed(portrait="abcd", gear=(*first.gear, Gear(name="Crown")))
    again = fusion_of([RUBY, OPAL], RULES, [first])
    assert (again.id, again.name, again.portrait) == (first.id, "Jet", "abcd")
    assert [each.name for each in again.gear] == ["Crown"]
    assert fusion_of([OPAL, PIP], RULES, [first]).id != first.id


@pytest.mark.parametrize("other", [OPAL, BRANN])
def test_no_one_is_in_it_twice_or_from_another_game(other):
    with pytest.raises(TablekeepError, match=other.name):
        fused(fused(OPAL, RUBY), other)


def test_it_takes_its_members_turns_until_they_part():
    fight = fighting(OPAL, RUBY)
    assert result_of(fight.last).headline == "Fusion"
    order = [fight.acting]
    for _ in range(2):
        fight.next_turn()
        order.append(fight.acting)
    assert order == ["Jet", "Rock", "Jet"]
    fight.do(commands.Split(fight["Jet"].id))
    assert [each.name for each in fight.fight.present()] == ["Opal", "Ruby", "Rock"]
    assert (fight.acting, fight.fight.round) == ("Opal", 2)


def test_at_0_hp_it_comes_apart_and_the_gm_says_who_poofs():
    fight = fighting(OPAL, RUBY)
    fight.hurt("Jet", 99, say={"Jet comes apart. Who poofs?": "ruby"}, dice=[3])
    assert fight.hp("Jet", "Opal", "Ruby") == (0, 13, 0)
    assert [each.entry for each in fight["Ruby"].effects] == ["poofed"]
    assert fight["Jet"].state.is_apart
    assert not (fight["Opal"].part_of or fight.fight.winners)


def test_a_fusion_within_a_fusion_comes_apart_in_its_turn():
    fight = fighting(OPAL, RUBY)
    jet = fight["Jet"].profile.source
    fight.do(commands.Add(JO), dice=[1])
    fight.do(commands.Merge(fight.ids(["Jet", "Jo"]), fused(jet, JO, name="Agate")))
    fight.hurt("Agate", 99, say={"Agate comes": jet.id, "Jet comes": " nobody"})
    assert result_of(fight.last).headline == "Comes apart"
    standing = {each.name for each in fight.fight.present() if not each.down}
    assert standing == {"Opal", "Ruby", "Jo", "Rock"}


def test_a_friend_whose_sheet_is_elsewhere_is_told_to_fall():
    fight = Skirmish(fused(OPAL, RUBY), OPAL, begin=False)
    fight.hurt("Jet", 37, say={"Jet comes": "ruby"})
    assert "Ruby drops to 0 HP, on their own sheet." in fight.log


def test_a_fight_from_version_1_goes_on_with_its_typed_fusion():
    typed = foe("steven-universe", "Agate", 60)
    combatants = [
        {"id": "fusion-1", "name": "Agate", "source": typed},
        *({"id": c.id, "name": c.name, "source": c, "part_of": "fusion-1"} for c in (ONYX, PIP)),
    ]
    file = SavedFight(system=ONYX.system, round=1, acting="fusion-1", combatants=combatants)
    fight = Skirmish(ONYX)
    fight.fight = resumed(file, RULES, lambda _: None)
    assert [each.name for each in fight.fight.present()] == ["Agate"]
    fight.hurt("Agate", 60, say={"Agate comes": " nobody"})
    assert [each.name for each in fight.fight.present() if not each.down] == ["Onyx", "Pip"]


@pytest.mark.parametrize("starter", ["plain", "embers", "threshold", "fortunes"])
def test_any_game_can_declare_it(starter):
    file = copy_of(starter)
    rulebook = rulebook_of(GameFile(file.id, file.data + b"\n[merging]\n"))
    level = min(rulebook.game.levels.highest, 2)
    pair = [random_character(rulebook, level, Random(seed)) for seed in (1, 2)]
    fusion, *members = (Sheet.of(c, rulebook) for c in (fusion_of(pair, rulebook), *pair))
    for value in (*rulebook.game.stats, "max_hp"):
        assert fusion.who.number(value) == sum(each.who.number(value) for each in members)
    for member in members:
        assert {a.plan.name for a in member.attacks} <= {a.plan.name for a in fusion.attacks}


def boosts_left(*creatures):
    return [uses_left(each, each.active_rules.actions["strength-boost"]) for each in creatures]


@pytest.mark.parametrize(
    ("before", "fused_uses", "pooled", "after"),
    [
        ((), 1, 2, [0, 1]),
        (("Opal",), 0, 1, [0, 1]),
        (("Ruby",), 1, 1, [0, 0]),
        (("Opal", "Ruby"), 0, 0, [0, 0]),
    ],
)
def test_no_use_is_gained_or_lost_by_fusing_and_parting(before, fused_uses, pooled, after):
    fight = Skirmish(OPAL, RUBY, ROCK)
    for name in before:
        fight.use(name, "Strength Boost")
    fight.do(commands.Merge(fight.ids(["Opal", "Ruby"]), fused(OPAL, RUBY)))
    assert boosts_left(fight["Jet"]) == [pooled]
    for _ in range(fused_uses):
        fight.use("Jet", "Strength Boost")
    fight.do(commands.Split(fight["Jet"].id))
    assert boosts_left(fight["Opal"], fight["Ruby"]) == after


def potions(count, drunk):
    name = "Healing potion 1d6"
    key = supply_key("own-healing-potion-1d6")
    return {"gear": (Gear(name=name, count=count),), "state": PlayState(uses={key: drunk})}


def potions_left(*characters):
    return [sum(each.left for each in holdings(Sheet.of(c, RULES))) for c in characters]


def test_potions_are_pooled_and_what_the_fusion_drinks_is_gone():
    members = [OPAL.changed(**potions(2, 1)), RUBY.changed(**potions(3, 1))]
    jet, *members = formed_from(fused(*members), members, RULES)
    assert potions_left(jet) == [3]
    jet = jet.changed(state=potions(5, 4)["state"])
    assert potions_left(*parted(jet, members, RULES)[1:]) == [0, 1]


def test_what_a_fusion_found_and_drank_does_not_come_back_with_it():
    first = fused(OPAL, RUBY).changed(**potions(2, 1))
    again, *_ = formed_from(fused(OPAL, RUBY, known=[first]), [OPAL, RUBY], RULES)
    assert potions_left(again) == [1]


def test_a_power_that_is_taken_again_adds_one_use_to_those_left():
    tired = OPAL.changed(state=PlayState(uses={"combat:strength-boost": 1}))
    risen = tired.changed(levels=(*OPAL.levels, Level(picks=["strength-boost"])))
    assert boosts_left(*(Sheet.of(each, RULES).who for each in (tired, risen))) == [0, 1]


def test_a_potion_that_it_adds_to_its_members_does_not_double_theirs():
    members = [OPAL.changed(**potions(2, 0)), RUBY]
    first = fused(*members).changed(**potions(3, 0))
    assert potions_left(fused(*members, known=[first])) == [3]
