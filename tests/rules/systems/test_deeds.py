from fractions import Fraction

import pytest

from support.cast import CULTIST, HILD, HOUND, NIX, ODO, VEX, adventurer, foe
from support.skirmish import Skirmish
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands

TROLL = foe("deeds", "Troll", 100, "1d30", ac=15)
SCROLL = {"name": "Fog", "level": 1, "scroll": True}


def rolls(draft):
    return [(each.text, str(each.dice)) for each in draft.questions if each.kind == "roll"]


def said(draft, words):
    return any(words in line for line in draft.lines)


def test_one_deed_die_joins_attack_and_damage_and_the_weapon_rolls_apart():
    fight = Skirmish(adventurer("Ada", "warrior", "dagger", level=2), TROLL)
    draft = fight.attack("Ada", "Troll", dice=[12, 3, 1])
    assert rolls(draft) == [("Attack", "1d20"), ("Deed Die", "1d4"), ("Damage", "1d4")]
    assert fight.hp("Troll") == 96


def test_a_fighty_deed_needs_a_hit_and_a_three():
    fight = Skirmish(HILD, TROLL)
    assert said(fight.attack("Hild", "Troll", "Fighty Deed", dice=[2, 5]), "Deed fails")
    assert said(fight.attack("Hild", "Troll", "Fighty Deed", dice=[15, 2, 1]), "Deed fails")
    fight.attack("Hild", "Troll", "Fighty Deed", dice=[15, 3, 1], say={"The Deed": "disarm"})
    assert fight["Troll"].has("disarmed")


def test_the_odds_count_the_deed_die_on_both_rolls():
    odds = Skirmish(HILD, CULTIST).odds("Hild", "Cultist")
    # d20 + d5 + 1 against AC 11 hits on 12, 13, 14, 15 and 16 faces, for Deed Dice of 1 to 5.
    drops = sum(faces * (2 + deed) for deed, faces in enumerate((12, 13, 14, 15, 16), 1))
    assert (odds.to_hit, odds.least, odds.most) == (Fraction(70, 100), 3, 14)
    assert odds.to_drop == Fraction(drops, 800)


@pytest.mark.parametrize(("tags", "dealt"), [([], 2), (["undead"], 6), (["animal"], 2)])
def test_a_smitey_deed_die_wounds_only_what_is_unholy_to_this_god(tags, dealt):
    fight = Skirmish(ODO, foe("deeds", "Thing", 10, tags=tags))
    fight.attack("Odo", "Thing", dice=[15, 4, 2])
    assert fight["Thing"].wounds == dealt


def test_disapproval_needs_both_a_low_die_and_a_miss():
    fight = Skirmish(ODO, TROLL)
    fight.attack("Odo", "Troll", dice=[19, 1, 1])
    fight.attack("Odo", "Troll", dice=[5, 2])
    assert fight["Odo"].amount_of("disapproval") == 1
    fight.attack("Odo", "Troll", dice=[5, 1, 3])
    draft = fight.attack("Odo", "Troll", dice=[5, 2, 7])
    assert rolls(draft)[-1] == ("Disapproval", "2d4")
    assert fight["Odo"].amount_of("disapproval") == 3


def test_smiting_the_holy_fails_and_brings_disapproval_even_on_a_hit():
    fight = Skirmish(ODO, HOUND)
    assert said(fight.attack("Odo", "Temple Hound", "Smitey Deed", dice=[18, 3, 1, 5]), "fails")
    assert fight["Odo"].amount_of("disapproval") == 2


def test_a_sleighty_deed_die_wounds_only_when_sneaky():
    fight = Skirmish(NIX, TROLL)
    fight.attack("Nix", "Troll", dice=[15, 4, 2])
    fight.attack("Nix", "Troll", "Sneaky", dice=[15, 4, 2])
    assert fight["Troll"].wounds == 2 + 6


def test_a_thief_skill_counts_the_deed_dies_bonus():
    fight = Skirmish(adventurer("Ada", "thief", "dagger", level=7), TROLL)
    assert said(fight.check("Ada", "Thief skill", dice=[1]), "fails")
    assert said(fight.check("Ada", "Thief skill", dice=[2]), "passes")


@pytest.mark.parametrize(
    ("spell_level", "face", "outcome"),
    [(1, 3, "1st result"), (3, 4, "too low"), (3, 5, "1st result"), (2, 8, "5th result")],
)
def test_a_blighty_deed_gives_the_result_for_the_spells_level(spell_level, face, outcome):
    spells = [{"name": "Bolt", "level": spell_level}]
    fight = Skirmish(adventurer("Ada", "wizard", "dagger", level=6, spells=spells), TROLL)
    assert said(fight.attack("Ada", "Troll", "Bolt", dice=[15, face, 1]), outcome)
    assert not fight["Ada"].effects


def test_a_natural_one_corrupts_even_with_a_bonus_and_a_new_day_returns_only_the_spell():
    fight = Skirmish(
        adventurer("Ada", "wizard", "dagger", level=8, spells=VEX.written("spells")), TROLL
    )
    draft = fight.attack("Ada", "Troll", "Ember Lash", "Spellburn", dice=[2, 1, 7])
    assert rolls(draft)[-1] == ("Corruption", "1d10-2")
    assert fight.obstacles("Ada", "Ember Lash") == ["Lost until a new day"]
    fight.do(commands.End())
    fight.do(commands.PassTime(days=1))
    assert [effect.entry for effect in fight["Ada"].effects] == ["corruption"]


def test_luck_against_corruption_costs_a_point():
    fight = Skirmish(VEX, TROLL)
    fight.attack("Vex", "Troll", "Ember Lash", dice=[2, 1], take=["Luck Against Corruption"])
    assert (fight["Vex"].number("luck"), fight["Vex"].has("corruption")) == (10, False)


def test_spellburn_is_split_over_scores_and_adds_to_the_spell_alone():
    fight = Skirmish(VEX, TROLL)
    split = {"Agility burned": 2, "Stamina burned": 2}
    draft = fight.attack("Vex", "Troll", "Ember Lash", ("Spellburn", 3), dice=[12, 3, 1], say=split)
    assert said(draft, "3rd result")
    assert [fight["Vex"].number(each) for each in ("strength", "agility", "stamina")] == [9, 9, 9]
    assert fight["Troll"].wounds == 4
    fight.do(commands.End())
    fight.do(commands.PassTime(days=1 + 3, rest=True))
    assert [fight["Vex"].number(each) for each in ("strength", "agility", "stamina")] == [11, 10, 9]


def test_a_scroll_is_spent_when_it_works_and_kept_when_it_merely_misses():
    fight = Skirmish(NIX.changed(spells=(SCROLL,)), TROLL)
    fight.attack("Nix", "Troll", "Scroll of Fog", dice=[2, 4])
    assert fight.obstacles("Nix", "Scroll of Fog") == []
    assert said(fight.attack("Nix", "Troll", "Scroll of Fog", dice=[15, 4, 1]), "2nd result")
    assert fight.obstacles("Nix", "Scroll of Fog") == ["None left"]


def test_a_body_swap_changes_the_deed_type():
    swapped = Skirmish(HILD.changed(choices={"deed-type": "smitey-deed"}), TROLL)["Hild"]
    assert (swapped.has("smitey-deed"), swapped.has("fighty-deed")) == (True, False)


def test_battle_ready_crits_in_the_threat_range_only_on_a_hit():
    fight = Skirmish(HILD, TROLL, foe("deeds", "Wall", 50, ac=30))
    assert fight["Hild"].number("initiative") == 4
    assert rolls(fight.attack("Hild", "Troll", dice=[19, 1, 1, 9]))[-1] == ("Critical hit", "1d16")
    assert said(fight.last, "Crit Table IV: see row 9")
    assert said(fight.attack("Hild", "Wall", dice=[19, 1]), "a miss")
    assert said(fight.attack("Hild", "Wall", dice=[20, 1, 1, 9]), "Critical hit")


def test_a_monsters_crit_is_softened_by_luck():
    fight = Skirmish(adventurer("Ada", "thief", "dagger", luck=16), TROLL.changed(level=4))
    assert rolls(fight.attack("Troll", "Ada", dice=[20, 1, 5]))[-1] == ("Critical hit", "1d10-2")


def test_a_fumble_rolls_the_armours_die_unless_sure_footing_skips_it():
    fight = Skirmish(adventurer("Ada", "warrior", "mace", gear=["hide", "shield"], luck=13), TROLL)
    assert rolls(fight.attack("Ada", "Troll", dice=[1, 5, 4]))[-1] == ("Fumble", "1d12-1")
    fight.attack("Ada", "Troll", dice=[1, 5], take=["Sure Footing"])
    assert fight["Ada"].number("luck") == 12


def test_the_second_action_die_is_the_smaller_one():
    fight = Skirmish(adventurer("Ada", "warrior", "mace", level=5), TROLL)
    assert rolls(fight.attack("Ada", "Troll", dice=[2, 1]))[0] == ("Attack", "1d20")
    assert fight.option("Ada", "Troll").obstacles == []
    assert rolls(fight.attack("Ada", "Troll", dice=[2, 1]))[0] == ("Attack", "1d14")
    assert fight.option("Ada", "Troll").obstacles == ["No action left this turn"]


def test_an_untrained_weapon_steps_the_die_down():
    assert (
        Skirmish(adventurer("Ada", "wizard", "mace"), TROLL).option("Ada", "Troll").roll == "d16+d5"
    )


@pytest.mark.parametrize(
    ("agility", "dice"),
    [(8, (12, 10)), (11, (14, 12)), (15, (16, 14)), (17, (16, 16)), (18, (20, 16))],
)
def test_two_weapons_step_down_by_agility(agility, dice):
    fight = Skirmish(adventurer("Ada", "warrior", "mace", gear=["dagger"], agility=agility), TROLL)
    draft = fight.attack("Ada", "Troll", "Two weapons", dice=[2, 1, 2, 1])
    assert [shown for text, shown in rolls(draft) if text == "Attack"] == [f"1d{n}" for n in dice]


def test_two_small_blades_crit_on_sixteen_and_fumble_only_on_two_ones():
    halfling = adventurer("Ada", "halfling", "dagger", gear=["short-sword"], agility=8)
    fight = Skirmish(halfling, foe("deeds", "Wall", 50, ac=30))
    draft = fight.attack("Ada", "Wall", "Two weapons", dice=[1, 1, 16, 1, 6, 4])
    assert (said(draft, "Fumble"), said(draft, "Critical hit")) == (False, True)
    assert said(fight.attack("Ada", "Wall", "Two weapons", dice=[1, 1, 1, 1, 2]), "Fumble")


def test_shield_bash_is_an_extra_attack_once_a_round():
    fight = Skirmish(adventurer("Ada", "dwarf", "mace", gear=["shield"]), TROLL)
    draft = fight.attack("Ada", "Troll", weapon="Shield Bash", dice=[13, 2, 3])
    assert (rolls(draft)[0], fight["Troll"].wounds) == (("Attack", "1d14"), 5)
    assert fight.option("Ada", "Troll", weapon="Mace").obstacles == []
    assert fight.option("Ada", "Troll", weapon="Shield Bash").obstacles


def test_lucky_weapon_and_the_augur_keep_the_luck_of_birth():
    choices = {"lucky-weapon": "mace", "augur": "augur-23"}
    fight = Skirmish(adventurer("Ada", "warrior", "mace", luck=16, choices=choices), TROLL)
    fight.do(commands.AdjustPool("ada", "luck", -10))
    assert (fight.option("Ada", "Troll").roll, fight["Ada"].number("ac")) == ("d20+d5+2", 12)


def test_burning_luck_turns_a_miss_into_a_hit_for_good():
    fight = Skirmish(HILD, TROLL)
    fight.attack("Hild", "Troll", dice=[10, 2, 1], say={"Luck on the attack": 2})
    fight.do(commands.PassTime(days=5, rest=True))
    assert (fight["Troll"].wounds, fight["Hild"].number("luck")) == (4, 9)


def test_luck_and_wits_rolls_a_die_a_point_and_recovers_by_level():
    fight = Skirmish(NIX, TROLL)
    draft = fight.check("Nix", "Reflex", needs=20, dice=[5, 13], say={"Luck on Reflex": 4})
    assert (rolls(draft)[-1], said(draft, "passes")) == (("Luck die", "4d5"), True)
    fight.do(commands.PassTime(rest=True))
    assert fight["Nix"].number("luck") == 10


def test_good_luck_charm_gives_an_ally_two_a_point():
    fight = Skirmish(HILD, adventurer("Ada", "halfling", "dagger"), TROLL)
    miss = fight.check("Hild", "Will", needs=10, dice=[5])
    from_ada = next(each for each in miss.questions if each.who == "ada")
    lucky = miss.answering({from_ada.key: 2})
    assert (said(lucky, "passes"), lucky.after["ada"].number("luck")) == (True, 9)


def test_dwarven_senses_and_elven_nature_give_their_checks():
    fight = Skirmish(adventurer("Ada", "dwarf", "mace"), adventurer("Eli", "elf", "spear"))
    assert rolls(fight.check("Ada", "Stonework", dice=[1])) == [("Stonework", "1d20+3")]
    assert rolls(fight.check("Eli", "Secret doors", dice=[1])) == [("Secret doors", "1d20+4")]


@pytest.mark.parametrize(("intelligence", "known", "highest"), [(7, 7, 1), (11, 8, 3), (17, 10, 3)])
def test_the_spellbook_follows_level_and_intelligence(intelligence, known, highest):
    who = Skirmish(adventurer("Ada", "wizard", "dagger", level=5, intelligence=intelligence))["Ada"]
    assert (who.number("spells_known"), who.number("spell_level")) == (known, highest)


def test_initiative_is_a_d16_with_a_two_handed_weapon_and_ties_go_to_agility():
    fight = Skirmish(adventurer("Ada", "cleric", "polearm"), HILD, begin=False)
    draft = fight.do(commands.Begin(), dice=[14, 10])
    assert (rolls(draft), fight.acting) == (
        [("Initiative", "1d16"), ("Initiative", "1d20+4")],
        "Hild",
    )


def test_bleeding_out_lasts_the_round_and_one_more_for_each_level():
    fight = Skirmish(TROLL, adventurer("Ada", "thief", "dagger", level=1))
    fight.hurt("Ada", 99)
    fight.next_turn()
    assert (fight.fight.round, fight["Ada"].has("bleeding-out")) == (2, True)
    fight.next_turn()
    assert fight["Ada"].has("dead")


def test_healing_in_time_counts_from_zero_and_costs_a_stamina():
    fight = Skirmish(TROLL, HILD)
    fight.hurt("Hild", 99)
    fight.do(commands.Restore(("hild",), 4))
    assert (fight.hp("Hild"), fight["Hild"].number("stamina"), fight["Hild"].down) == (4, 12, False)


def test_level_zero_dies_at_once_and_the_body_can_be_recovered():
    fight = Skirmish(TROLL, adventurer("Ada", "", "club", level=0))
    fight.hurt("Ada", 99)
    fight.do(commands.Restore(("ada",), 4))
    assert fight["Ada"].has("dead")
    fight.use("Ada", "Recover the body", dice=[11, 2])
    assert (fight.hp("Ada"), fight["Ada"].number("agility")) == (1, 10)
    assert fight.option("Ada", "Troll").roll == "d20-4"


def test_morale_is_offered_at_the_first_death():
    fight = Skirmish(HILD, (CULTIST, 3))
    fight.hurt("Cultist A", 99, take=["Its allies check morale"], dice=[10, 11])
    assert [fight[f"Cultist {each}"].has("fleeing") for each in "BC"] == [True, False]


def test_a_prone_target_is_easier_up_close_and_harder_at_range():
    fight = Skirmish(NIX, TROLL)
    fight.do(commands.AddEffect(fight.ids("Troll"), Effect("prone")))
    assert fight.option("Nix", "Troll").roll == "d20+d5+2"
    assert fight.option("Nix", "Troll", weapon="Dagger (thrown)").roll == "d20+d5-2"
