from fractions import Fraction

import pytest

from support.cast import CORRUPTED_GEM, JO, ONYX, PIP, character, foe
from support.skirmish import Skirmish
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.procedures.targeting import candidates
from tablekeep_rules.views.prompts import second_chances
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.turn import Intent, Turn

ROCK = foe("steven-universe", "Rock", 100, "1d30")


def gem(*picks, **fields):
    """Skill 4, Strength 3, Speed 2, and no sub-stats unless given."""
    levels = [{"stats": {"skill": 4, "strength": 1}, "picks": picks}]
    return character("steven-universe", "Opal", race="gem", levels=levels, **fields)


def attacks(fight, name="Opal"):
    return {each.plan.name: each.damage for each in Sheet(fight.fight, fight[name]).attacks}


def test_the_odds_give_a_tie_to_the_defender():
    odds = Skirmish(ONYX, CORRUPTED_GEM).odds("Onyx", "Corrupted Gem")
    assert (odds.to_hit, odds.least, odds.most) == (Fraction(190, 400), 4, 11)


def test_a_narrow_sub_stat_counts_only_where_it_fits():
    fight = Skirmish(JO, ROCK)
    assert fight.option("Jo", "Rock").roll == "d20+6"
    assert fight.option("Jo", "Rock", weapon="Unarmed").roll == "d20+2"


def test_the_best_defence_leads_and_the_last_one_used_is_remembered():
    skills = [{"stat": "skill", "name": "Defend"}, {"stat": "skill", "name": "Block"}]
    fight = Skirmish(ROCK, gem(sub_stats=skills))
    assert "1 Block" in fight.attack("Rock", "Opal", dice=[1, 9]).lines[0]
    fight.attack("Rock", "Opal", dice=[1, 9], say={"Opal defends": "skill-defend"})
    assert "Block" not in fight.attack("Rock", "Opal", dice=[1, 9]).lines[0]


def test_the_gm_can_give_half_damage_for_a_near_miss():
    fight = Skirmish(ROCK, JO)
    fight.attack("Rock", "Jo", dice=[1, 9, 11], say={"Half damage": True})
    assert fight["Jo"].wounds == 5 - 2


def test_one_attack_roll_meets_each_defenders_own():
    fight = Skirmish(ROCK, JO, ONYX)
    fight.attack("Rock", ["Jo", "Onyx"], "Several targets", dice=[10, 20, 1, 7])
    assert (fight["Jo"].wounds, fight["Onyx"].wounds) == (0, 7)


def test_human_resistance_is_not_shared_by_half_gems():
    fight = Skirmish(CORRUPTED_GEM, JO, PIP)
    for name in ("Jo", "Pip"):
        fight.attack("Corrupted Gem", name, weapon="Beam", dice=[20, 1, 11])
    assert (fight["Jo"].wounds, fight["Pip"].wounds) == (3, 9)


def test_keep_fighting_ends_in_death_at_minus_ten():
    fight = Skirmish(ROCK, JO)
    fight.hurt("Jo", 14 + 8)
    fight.next_turn()
    assert (fight.acting, fight["Jo"].down) == ("Jo", False)
    fight.next_turn()
    fight.next_turn()
    assert fight.hp("Jo") == -9
    fight.next_turn()
    assert fight["Jo"].has("dead")


def test_a_blow_to_minus_ten_kills_at_once():
    fight = Skirmish(ROCK, JO)
    fight.hurt("Jo", 24)
    assert [effect.entry for effect in fight["Jo"].effects] == ["dead"]


def test_adrenaline_lasts_a_turn_and_returns_with_a_new_day():
    fight = Skirmish(JO, ROCK)
    fight.use("Jo", "Adrenaline")
    fight.next_turn()
    assert (fight["Jo"].number("strength"), fight["Jo"].max_hp) == (7, 14)
    fight.next_turn()
    fight.do(commands.End())
    assert (fight["Jo"].number("strength"), fight.obstacles("Jo", "Adrenaline")) == (
        2,
        ["Used up this day"],
    )
    fight.do(commands.PassTime(days=1))
    assert fight.obstacles("Jo", "Adrenaline") == []


def test_resolve_is_banked_once_for_each_check_up_to_level_and_spent_to_pass():
    fight = Skirmish(JO, begin=False)
    fight.check("Jo", "Climb", take=["Fail on purpose for Resolve"])
    fight.check("Jo", "Climb", dice=[1])
    assert fight.offered == ["Pass with Resolve (Climb)"]
    fight.check("Jo", "Dodge", take=["Fail on purpose for Resolve"])
    assert fight["Jo"].number("resolve") == 2
    draft = fight.check("Jo", "Strength (untrained)", needs=30, take=["Pass with Resolve (Climb)"])
    assert draft.lines[-1].endswith("passes unrolled.")
    assert [effect.label for effect in fight["Jo"].effects] == ["Dodge"]


def test_being_poofed_stands_in_the_way_of_a_check():
    fight = Skirmish(ROCK, ONYX)
    check = Intent("check", "smarts-smarts-untrained")
    assert Turn(fight.fight, fight["Onyx"], check).obstacles == []
    fight.hurt("Onyx", 99, dice=[3])
    assert Turn(fight.fight, fight["Onyx"], check).obstacles == ["Poofed"]


def test_poof_lasts_d20_days_whatever_the_rest_and_ends_at_full_health():
    fight = Skirmish(ROCK, ONYX)
    fight.hurt("Onyx", 99, dice=[3])
    fight.do(commands.End())
    fight.do(commands.PassTime(days=2, rest=True))
    assert (fight.hp("Onyx"), fight["Onyx"].down) == (0, True)
    fight.do(commands.PassTime(days=1))
    assert (fight.hp("Onyx"), fight["Onyx"].effects) == (20, ())


@pytest.mark.parametrize(
    ("fate", "dice", "state"), [("poofs", [5], "poofed"), ("bleeds", [], "unconscious")]
)
def test_a_half_gem_poofs_or_bleeds_as_chosen(fate, dice, state):
    fight = Skirmish(ROCK, PIP.changed(choices={"half-gem": fate}))
    fight.hurt("Pip", 30, dice=dice)
    assert [effect.entry for effect in fight["Pip"].effects] == [state]


def test_gem_weapon_and_differing_size_each_give_an_attack():
    choices = {"gem-weapon": "light-melee-weapon", "differing-size": "heavy-melee-weapon"}
    found = attacks(Skirmish(gem("gem-weapon", "differing-size", choices=choices)))
    assert found["Gem Weapon: Light Melee Weapon"] == "1d4+3"
    assert found["Differing Size: Heavy Melee Weapon"] == "1d8+3"


def test_dual_wield_attacks_twice_at_minus_two_unless_trained():
    fight = Skirmish(gem("gem-weapon", "dual-wield"), ROCK)
    assert fight.option("Opal", "Rock", "Dual Wield").roll == "d20"
    fight.attack("Opal", "Rock", "Dual Wield", dice=[9, 1, 1, 9, 1, 2])
    assert fight["Rock"].wounds == 4 + 5
    trained = gem("gem-weapon", "dual-wield", sub_stats=[{"stat": "skill", "name": "Two weapons"}])
    assert Skirmish(trained, ROCK).option("Opal", "Rock", "Dual Wield").roll == "d20+2"


def test_each_special_attack_has_its_own_name_dice_and_form():
    choices = {
        "special-attack": "Spin Dash",
        "special-attack-dice": "2d6",
        "special-attack-2": "Light Lance",
        "special-attack-dice-2": "1d12",
        "special-attack-form-2": "non-physical",
    }
    fight = Skirmish(gem("gem-weapon", "special-attack", "special-attack", choices=choices), JO)
    assert fight.odds("Opal", "Jo", weapon="Spin Dash").most == 12 - 2
    assert fight.odds("Opal", "Jo", weapon="Light Lance").most == 6 - 2


def test_strength_boost_has_a_use_for_each_purchase_and_does_not_stack():
    fight = Skirmish(gem("strength-boost", "strength-boost"), ROCK)
    for _ in range(2):
        assert fight.obstacles("Opal", "Strength Boost") == []
        fight.use("Opal", "Strength Boost")
    assert (fight["Opal"].number("strength"), fight["Opal"].max_hp) == (13, 13)
    assert fight.obstacles("Opal", "Strength Boost") == ["Used up this combat"]


def test_speed_boost_moves_further_and_a_sprint_triples_it():
    fight = Skirmish(gem("speed-boost"), ROCK)
    fight.use("Opal", "Speed Boost")
    assert "36 squares" in fight.use("Opal", "Sprint", x=10, dice=[4]).lines[-1]
    assert "12 squares" in fight.use("Opal", "Sprint", x=10, dice=[3]).lines[-1]


@pytest.mark.parametrize(
    ("rank", "damage", "dr"),
    [(1, "1d4", 2), (2, "1d6", 2), (3, "1d8", 2), (4, "1d10", 3), (5, "1d12", 4), (6, "1d20", 5)],
)
def test_element_control_adds_no_stat_and_the_better_armour_counts(rank, damage, dr):
    picks = [f"element-control-{each}" for each in range(1, rank + 1)]
    fight = Skirmish(gem(*picks, gear=["light-armor"]))
    assert attacks(fight) == {"Element (melee)": damage, "Element (ranged)": damage, "Unarmed": "3"}
    assert fight["Opal"].number("dr") == dr


def test_flight_space_flight_and_magic_ability_are_said_on_the_sheet():
    picks = ("flight", "space-flight", "magic-ability")
    fight = Skirmish(gem(*picks, choices={"magic-ability": "Future vision"}))
    sheet = Sheet(fight.fight, fight["Opal"])
    worked = [each.worked for each in sheet.abilities if each.entry.id in picks]
    assert worked == ["Can fly.", "Can fly through space.", "Future vision."]
    assert "Flight needs Element Control 3." in sheet.problems


@pytest.mark.parametrize(("fallen", "dice"), [(JO, []), (ONYX, [5])])
def test_first_aid_does_not_raise_the_dead_or_hurry_a_poofed_gem(fallen, dice):
    fight = Skirmish(PIP, fallen, begin=False)
    fight.hurt(fallen.name, 24, dice=dice)
    fight.use("Pip", "Stabilise", fallen.name, x=5, dice=[20])
    fight.do(commands.PassTime(hours=20))
    assert fight[fallen.name].down


def test_the_gm_can_call_any_gem_attack_non_physical():
    fight = Skirmish(gem("element-control-1", "element-control-2"), JO)
    assert fight.odds("Opal", "Jo", "Non-physical gem attack").most == 3 - 2


def test_stabilise_is_aimed_at_the_fallen_first():
    fight = Skirmish(PIP, ONYX, JO, ROCK)
    fight.hurt("Jo", 15)
    assert candidates(fight.fight, fight["Pip"], "ally")[0].name == "Jo"


@pytest.mark.parametrize(("die", "offered"), [(20, False), (1, True)])
def test_resolve_is_a_second_chance_only_after_a_failure(die, offered):
    fight = Skirmish(JO, begin=False)
    fight.check("Jo", "Climb", take=["Fail on purpose for Resolve"])
    draft = fight.check("Jo", "Climb", needs=15, dice=[die])
    assert any("Pass with Resolve" in each.name for each in second_chances(draft)) == offered
