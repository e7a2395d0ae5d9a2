"""Mighty Deeds rules where they meet each other, a foe's stat block or a night's rest."""

from fractions import Fraction

import pytest

from support.cast import GHOUL, HILD, ODO, VEX, adventurer, foe
from support.skirmish import Skirmish
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.foe import FoeAttack, Save
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.quoted import RollQuoted
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures.checks import checks_of
from tablekeep_rules.views.order import row_of

TROLL = foe("deeds", "Troll", 100, "1d30", ac=15)
NIGHT = commands.PassTime(days=1, rest=True)


def test_cover_counts_against_both_hands():
    fight = Skirmish(adventurer("Ada", "warrior", "mace", gear=["dagger"], agility=16), TROLL)
    fight.attack("Ada", "Troll", "Two weapons", "Target in cover", dice=[13, 3, 13, 3])
    assert fight["Troll"].wounds == 0


def test_immunity_to_unholy_harm_is_no_shield_against_a_cleric():
    fight = Skirmish(ODO, foe("deeds", "Wight", 20, tags=["Un-dead"], immunities=["unholy"]))
    fight.attack("Odo", "Wight", dice=[15, 4, 2])
    assert fight["Wight"].wounds == 2 + 4


def test_an_elf_cannot_be_paralysed():
    fight = Skirmish(adventurer("Eli", "elf", "spear"), HILD)
    fight.do(commands.AddEffect(("eli", "hild"), Effect("paralysed")))
    assert [each.has("paralysed") for each in fight.fight] == [False, True]


@pytest.mark.parametrize(
    ("class_id", "augur", "check", "roll"),
    [
        ("warrior", "augur-11", "Traps", "1d20+2"),
        ("thief", "augur-11", "Thief skill", "1d5"),
        ("thief", "augur-12", "Secret doors", "1d20+2"),
        ("elf", "augur-12", "Secret doors", "1d20+6"),
        ("thief", "augur-18", "Reflex against a trap", "1d20+4"),
        ("thief", "augur-18", "Reflex", "1d20+2"),
        ("thief", "augur-19", "Fortitude against poison", "1d20+3"),
    ],
)
def test_an_augur_adds_to_its_own_kind_of_roll(class_id, augur, check, roll):
    born = adventurer("Ada", class_id, "dagger", luck=16, choices={"augur": augur})
    rolls = {each.name: str(each.roll.dice) for each in checks_of(Skirmish(born)["Ada"])}
    assert rolls[check] == roll


def test_spellburn_returns_only_on_days_without_any():
    fight = Skirmish(VEX, TROLL)
    fight.attack("Vex", "Troll", "Ember Lash", ("Spellburn", 2), dice=[2, 4])
    fight.do(commands.End())
    strengths = []
    for _ in range(3):
        fight.do(NIGHT)
        strengths.append(fight["Vex"].number("strength"))
    assert strengths == [8, 9, 10]


def test_an_old_injury_does_not_keep_other_scores_from_healing():
    fight = Skirmish(VEX, begin=False)
    fight.do(commands.AddEffect(("vex",), Effect("weakened", lasts="removed", power="1")))
    for score in ("agility", "intelligence", "luck"):
        fight.do(commands.AdjustPool("vex", score, -1))
    fight.do(NIGHT._replace(in_bed=True))
    scores = [fight["Vex"].number(each) for each in ("strength", "agility", "intelligence", "luck")]
    assert scores == [10, 11, 11, 10]


def test_a_nights_rest_comes_too_late_for_someone_bleeding_out():
    fight = Skirmish(TROLL, HILD)
    fight.hurt("Hild", 99)
    fight.do(commands.End())
    fight.do(NIGHT)
    assert (fight.hp("Hild"), fight["Hild"].has("dead")) == (0, True)


def test_a_hit_that_harms_no_one_casts_no_spell():
    fight = Skirmish(VEX, TROLL.changed(immunities=("melee",)))
    draft = fight.attack("Vex", "Troll", "Ember Lash", dice=[15, 5, 1])
    assert "no blood was drawn" in draft.lines[-1]


def test_a_packs_spell_stops_at_its_last_result_and_a_partly_typed_one_does_not():
    six = {"name": "Cinder Spit", "results": tuple("abcdef")}
    two = {"name": "Bolt", "results": ("a", "b")}
    fight = Skirmish(adventurer("Ada", "wizard", "dagger", level=7, spells=[six, two]), TROLL)
    capped = fight.attack("Ada", "Troll", "Cinder Spit", dice=[15, 9, 1]).lines[-1]
    assert capped.endswith("6th result (usually a check of 28–29; save DC 28): f")
    untyped = fight.attack("Ada", "Troll", "Bolt", dice=[15, 9, 1]).lines[-1]
    assert untyped.endswith("8th result (usually a check of 32+; save DC 32).")


@pytest.mark.parametrize("then", [commands.NextTurn(), commands.End()])
def test_the_first_action_die_is_back_once_the_turn_is_over(then):
    fight = Skirmish(adventurer("Ada", "warrior", "mace", level=5), TROLL)
    fight.attack("Ada", "Troll", dice=[2, 1])
    fight.do(then)
    assert fight.option("Ada", "Troll").roll == "d20+d7"


def test_the_odds_know_a_deed_die_that_was_rolled_for_the_round():
    fight = Skirmish(HILD, TROLL, house={"deed-die": "round"})
    fight.attack("Hild", "Troll", dice=[2, 5])
    odds = fight.odds("Hild", "Troll")
    # d20 + 5 + 1 reaches 15 from a 9 up, for 1d8 + 1 + 5.
    assert (odds.to_hit, odds.least, odds.most) == (Fraction(12, 20), 7, 14)


def test_a_rounds_deed_die_does_not_follow_a_character_out_of_the_fight():
    house = {"deed-die": "round"}
    fight = Skirmish(HILD, TROLL, house=house)
    fight.attack("Hild", "Troll", dice=[2, 5])
    later = Skirmish(HILD.changed(state=fight["Hild"].state), TROLL, house=house, begin=False)
    later.attack("Hild", "Troll", dice=[19, 1, 1, 1])
    assert later["Troll"].wounds == 1 + 1 + 1


def test_the_least_of_two_weapons_may_come_from_the_off_hand_alone():
    big = {"id": "longsword", "bonus": 3}
    fight = Skirmish(adventurer("Ada", "warrior", big, gear=["dagger"], agility=16), TROLL)
    assert fight.odds("Ada", "Troll", "Two weapons").least == 1 + 1


def test_a_foe_with_no_luck_score_has_no_luck_modifier():
    priest = foe("deeds", "Priest", 9, deed_die="d3", abilities=["smitey-deed"])
    draft = Skirmish(priest, HILD).attack("Priest", "Hild", dice=[2, 1, 3])
    assert str([each for each in draft.questions if each.kind == "roll"][-1].dice) == "1d4"


def test_the_log_says_when_the_judge_overruled_the_dice():
    fight = Skirmish(HILD, TROLL)
    draft = fight.attack("Hild", "Troll", dice=[18, 2], say={"It hits": False})
    assert draft.lines[0].endswith("= 21 against AC 15, ruled a miss.")
    draft = fight.check("Hild", "Will", needs=10, dice=[2], say={"Hild passes": True})
    assert draft.lines[-1].endswith("passes, by ruling.")


def born_under(augur, who):
    """With Luck 16, for +2."""
    return who.changed(stats=who.stats | {"luck": 16}, choices=who.choices | {"augur": augur})


def test_the_augur_of_spell_checks_helps_an_attack_that_carries_a_spell():
    fight = Skirmish(born_under("augur-13", VEX), TROLL)
    plain, casting = fight.option("Vex", "Troll"), fight.option("Vex", "Troll", "Ember Lash")
    assert (plain.roll, casting.roll) == ("d20+d5", "d20+d5+2")


@pytest.mark.parametrize(("deed", "told"), [(4, True), (3, False)])
def test_the_augur_of_spell_damage_is_recalled_when_a_spell_works(deed, told):
    fight = Skirmish(born_under("augur-14", VEX), TROLL)
    lines = fight.attack("Vex", "Troll", "Ember Lash", dice=[15, deed, 1]).lines
    assert any("augur adds 2 to any damage" in line for line in lines) == told


def test_the_augur_of_turning_helps_a_smitey_deed_against_the_unholy_alone():
    fight = Skirmish(born_under("augur-15", ODO), TROLL, GHOUL)
    assert fight.option("Odo", "Ghoul", "Smitey Deed").roll == "d20+d5+2"
    assert fight.option("Odo", "Ghoul").roll == "d20+d5"
    assert fight.option("Odo", "Troll", "Smitey Deed").roll == "d20+d5"


@pytest.mark.parametrize(("healer", "healed", "hp"), [(16, 1, 4 + 2), (1, 16, 4 + 2), (1, 1, 4)])
def test_the_augur_of_healing_adds_to_a_miracle_and_not_to_a_rest(healer, healed, hp):
    odo, hild = born_under(f"augur-{healer}", ODO), born_under(f"augur-{healed}", HILD)
    fight = Skirmish(odo, hild, TROLL)
    fight.hurt("Hild", 20)
    miracle = {"The miracle": "heal-a-friend", "Smitey Deed": "Hild"}
    fight.attack("Odo", "Troll", "Smitey Deed", dice=[15, 4, 1], say=miracle)
    fight.do(NIGHT)
    assert fight["Hild"].wounds == 20 - hp - 1


def test_a_wizards_second_action_die_wants_a_spell():
    fight = Skirmish(adventurer("Ada", "wizard", "dagger", 5, spells=[{"name": "Zap"}]), TROLL)
    assert fight.option("Ada", "Troll").obstacles == []
    fight.attack("Ada", "Troll", dice=[2, 2])
    assert "for spells only" in fight.option("Ada", "Troll").obstacles[0]
    assert fight.option("Ada", "Troll", "Zap").obstacles == []


@pytest.mark.parametrize(("dice", "told"), [([19, 2], True), ([2], False)])
def test_an_attacks_note_is_logged_on_a_hit(dice, told):
    claws = [{"name": "Claws", "damage": "1d4", "note": "plus paralysis"}]
    fight = Skirmish(foe("deeds", "Ghast", 9, attacks=claws), HILD)
    assert ("Claws: plus paralysis." in fight.attack("Ghast", "Hild", dice=dice).lines) == told


def test_a_fire_burns_for_the_dice_that_the_gm_typed():
    fight = Skirmish(TROLL, HILD)
    fight.do(commands.AddEffect(fight.ids("Troll"), Effect("burning", power="3d6")))
    fight.next_turn(dice=[17, 1])
    assert fight["Troll"].wounds == 17


def test_a_spell_with_its_own_checks_uses_them_and_stops_at_its_last():
    spark = {"name": "Spark", "results": ("a", "b", "c"), "bands": ("12-17", "18-25", "26+")}
    fight = Skirmish(adventurer("Ada", "wizard", "dagger", level=7, spells=[spark]), TROLL)
    line = fight.attack("Ada", "Troll", "Spark", dice=[15, 9, 1]).lines[-1]
    assert line.endswith("3rd result (a check of 26+; save DC 26): c")


@pytest.mark.parametrize(("save", "has_dc"), [("None", False), ("N/A", False), ("Will", True)])
def test_a_spell_with_no_save_has_no_dc(save, has_dc):
    glow = {"name": "Glow", "save": save}
    fight = Skirmish(adventurer("Ada", "wizard", "dagger", level=7, spells=[glow]), TROLL)
    line = fight.attack("Ada", "Troll", "Glow", dice=[15, 9, 1]).lines[-1]
    assert ("save DC 32" in line, fight.fight.threat is not None) == (has_dc, has_dc)


def test_half_of_one_damage_is_still_one():
    breath = FoeAttack(name="Breath", damage="1d6", save=Save(check="reflex", needs=5, half=True))
    fight = Skirmish(foe("deeds", "Imp", 9, attacks=[breath]), HILD)
    fight.attack("Imp", "Hild", dice=[19, 1, 19])
    assert fight["Hild"].wounds == 1
    quote = Remark("quote", "hild", fight["Imp"].id)
    fire = RollQuoted(quote, "Fire", "damage", ("hild",), Dice.of(1, 6), check="reflex", needs=5)
    fight.do(fire._replace(halves=True), dice=[1, 19])
    assert fight["Hild"].wounds == 2


@pytest.mark.parametrize("score", ["strength", "agility", "stamina", "personality", "intelligence"])
@pytest.mark.parametrize(("in_bed", "healed"), [(False, 1), (True, 2)])
def test_spellburn_holds_back_only_the_points_that_it_burned(score, in_bed, healed):
    fight = Skirmish(VEX, TROLL)
    fight.attack("Vex", "Troll", "Ember Lash", ("Spellburn", 2), dice=[2, 4])
    fight.do(commands.AdjustPool("vex", score, -3))
    fight.do(commands.End())
    fight.do(NIGHT._replace(in_bed=in_bed))
    expected = dict.fromkeys((score, "strength"), 11)
    expected["strength"] -= 3
    expected[score] += healed - 3
    assert {each: fight["Vex"].number(each) for each in expected} == expected


def test_a_burned_point_that_has_returned_is_forgotten():
    fight = Skirmish(VEX, TROLL)
    fight.attack("Vex", "Troll", "Ember Lash", ("Spellburn", 2), dice=[2, 4])
    fight.do(commands.End())
    fight.do(commands.PassTime(days=4, rest=True))
    assert fight["Vex"].changes == {}


def test_a_spells_own_corruption_comes_before_the_games_tables():
    own = "Roll 1d4: (1) fingers drip wax; (2-4) minor."
    spell = {"name": "Wick Lash", "level": 1, "corruption": own}
    fight = Skirmish(adventurer("Vex", "wizard", "dagger", spells=[spell]), TROLL)
    draft = fight.attack("Vex", "Troll", "Wick Lash", dice=[2, 1])
    assert f"Corruption of Wick Lash: {own}" in draft.lines
    marks = [each.label for each in fight["Vex"].effects if each.entry == "corruption"]
    assert marks == ["1st, from Wick Lash"]


def test_paralysis_comes_before_a_lost_spell_in_the_order():
    fight = Skirmish(VEX, TROLL)
    fight.attack("Vex", "Troll", "Ember Lash", "Spellburn", dice=[2, 1, 7])
    fight.do(commands.AddEffect(("vex",), Effect("paralysed")))
    assert row_of(fight.fight, fight["Vex"]).chips[0].name == "Paralysed"
