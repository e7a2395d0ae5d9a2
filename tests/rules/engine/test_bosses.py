"""A foe's areas, saves, uses, phases and summons, and the waves that wait for a cue."""

from fractions import Fraction

import pytest

from support import starters
from support.cast import BRANN, adventurer, foe
from support.games import standard_rulebook
from support.setups import setup_of
from support.skirmish import Skirmish
from tablekeep_rules.documents.campaign import Cue, Encounter, Group
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe, FoeAttack
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.editing.prep import foe_form
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.history import LogEntry
from tablekeep_rules.engine.fight.saving import Saver, resumed
from tablekeep_rules.engine.procedures.plan import weapon_name, weapons_of
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.views.group_turn import attack_lines, group_turn
from tablekeep_rules.views.order import row_of
from tablekeep_rules.views.outline import details
from tablekeep_rules.views.result import result_of
from tablekeep_rules.views.secrets import FightLog, for_players
from tablekeep_rules.views.sheet import Sheet

# Each has AC 10, and +1 to Reflex and Fortitude.
ADA, BO = (adventurer(name, "wizard", "dagger", hp_rolls=[4, 4, 4]) for name in ("Ada", "Bo"))
FULL = 15
IMP = foe("deeds", "Imp", 3, "1d2")
BITE = {"name": "Bite", "damage": "1d6", "to_hit": 2}
REFLEX = {"check": "reflex", "needs": 12}
BREATH = {"name": "Breath", "damage": "2d6", "area": True, "save": REFLEX | {"half": True}}


def wyrm(*attacks, **fields):
    return foe("deeds", "Wyrm", 40, attacks=list(attacks), ac=15, **fields)


def attacks_of(who):
    return [weapon_name(each) for each in weapons_of(who)]


def restarted(fight):
    file = Saver().saved(SavedFight(system=fight.rulebook.system), fight, 0)
    return resumed(SavedFight.model_validate_json(file.to_json()), fight.rulebook, lambda _: None)


def test_an_area_has_one_damage_roll_and_a_save_for_each():
    save = REFLEX | {"half": True, "effect": "prone for a round"}
    fight = Skirmish(wyrm(BREATH | {"save": save}), ADA, BO)
    fight.attack("Wyrm", ["Ada", "Bo"], dice=[8, 11, 10])
    assert fight.hp("Ada", "Bo") == (FULL - 4, FULL - 8)
    assert fight.effect("Ada", "prone") is None
    assert (fight.effect("Bo", "prone").lasts, fight.effect("Bo", "prone").left) == ("rounds", 1)
    assert fight.fight.threat is None


@pytest.mark.parametrize(
    "attack", [{"save": REFLEX}, {"damage": "0", "save": REFLEX | {"damage": "2d6"}}]
)
def test_a_save_that_does_not_halve_escapes_an_area(attack):
    fight = Skirmish(wyrm(BREATH | attack), ADA, BO)
    fight.attack("Wyrm", ["Ada", "Bo"], dice=[8, 11, 10])
    assert fight.hp("Ada", "Bo") == (FULL, FULL - 8)


def test_an_area_with_no_save_is_rolled_against_each_but_shares_its_damage():
    fight = Skirmish(wyrm(BITE | {"area": True}), ADA, BO)
    fight.attack("Wyrm", ["Ada", "Bo"], dice=[10, 5, 12])
    assert fight.hp("Ada", "Bo") == (FULL - 5, FULL - 5)


def test_a_bite_calls_for_its_save_only_on_a_hit_and_a_failure_costs_a_score():
    save = {"check": "fortitude", "needs": 12, "damage": "1d4", "half": True}
    effect = {"effect": "1d4 Strength and paralyzed 1d3 rounds"}
    fight = Skirmish(wyrm(BITE | {"save": save | effect}), ADA, BO)
    fight.attack("Wyrm", "Ada", dice=[2])
    fight.attack("Wyrm", "Ada", dice=[10, 3, 15, 4])
    fight.attack("Wyrm", "Bo", dice=[10, 3, 2, 4, 2, 3])
    assert fight.hp("Ada", "Bo") == (FULL - 3 - 2, FULL - 3 - 4)
    assert [fight[each].number("strength") for each in ("Ada", "Bo")] == [11, 9]
    assert fight.effect("Bo", "paralysed").left == 3


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("lose 2 points of Stamina", "lowers Stamina"),
        ("fall asleep for 1d4 days", "applies Asleep"),
        ("slimed 2 rounds", "the label “Slimed” for 2 rounds"),
        ("paralysed 1d4 minutes", "applies Paralysed for (1d4) × 6 rounds"),
        ("paralysed 2 minutes", "applies Paralysed for 12 rounds"),
        ("prone and swallowed", "only shows these words"),
    ],
)
def test_an_effect_is_understood_whole_or_left_as_words(words, read):
    assert read in foe_form.effect_as_read(words, standard_rulebook("deeds"))


def test_words_and_braces_are_only_shown():
    phase = {"name": "{hp} it's", "text": "{1/0}"}
    fight = Skirmish(wyrm(BREATH | {"save": REFLEX | {"effect": "{1/0}"}}, phases=[phase]), ADA)
    assert "Ada fails the save: (1/0)." in fight.attack("Wyrm", "Ada", dice=[2, 2]).lines
    assert "Wyrm enters phase (hp) it's. (1/0)" in fight.hurt("Wyrm", 20).lines


def test_the_odds_count_the_save():
    fight = Skirmish(wyrm(BREATH | {"damage": "8"}), ADA)
    odds = fight.odds("Wyrm", "Ada")
    assert (odds.least, odds.most, odds.mean) == (4, 8, Fraction(4 + 8, 2))


@pytest.mark.parametrize(("per", "renewed"), [("turn", 1), ("combat", 2), ("day", 3)])
def test_uses_are_counted_and_renew(per, renewed):
    fight = Skirmish(wyrm(BREATH | {"uses": 1, "per": per}, action_dice="d20+d20"), ADA)
    fight.attack("Wyrm", "Ada", dice=[2, 20])
    waits = [(), [commands.NextTurn()] * 2, [commands.End()], [commands.PassTime(24)]]
    for stage, wait in enumerate(waits):
        for command in wait:
            fight.do(command)
        assert bool(fight.option("Wyrm", "Ada").obstacles) == (stage < renewed)


RAGE = {
    "name": "Rage",
    "text": "It rears up.",
    "values": {"ac": 12},
    "attacks": [BITE | {"damage": "1d12"}, BREATH],
    "summons": [{"foe": IMP, "count": "2"}],
}


def test_a_phase_begins_once_at_its_hp_and_survives_a_restart():
    fight = Skirmish(ADA, wyrm(BITE, phases=[RAGE]), BO)
    fight.hurt("Wyrm", 19)
    assert (attacks_of(fight["Wyrm"]), fight["Wyrm"].number("ac")) == (["Bite"], 15)
    assert "Wyrm enters phase Rage. It rears up." in fight.hurt("Wyrm", 1).lines
    fight.fight = restarted(fight.fight)
    fight.hurt("Wyrm", 1)
    assert (attacks_of(fight["Wyrm"]), fight["Wyrm"].number("ac")) == (["Bite", "Breath"], 12)
    assert fight.option("Wyrm", "Ada").damage == "1d12"
    assert [each.name for each in fight.fight] == ["Ada", "Wyrm", "Imp A", "Imp B", "Bo"]


def test_one_blow_can_pass_two_phases_and_a_killing_blow_passes_none():
    phases = [RAGE, {"at": 25, "only_these": True, "attacks": [{"name": "Thrash"}]}]
    fight = Skirmish(ADA, (wyrm(BITE, phases=phases), 2))
    fight.hurt("Wyrm A", 40)
    assert len(fight.fight.combatants) == 3
    fight.hurt("Wyrm B", 30)
    assert (attacks_of(fight["Wyrm B"]), fight["Wyrm B"].number("ac")) == (["Thrash"], 12)


def test_the_summoned_act_after_their_summoner_and_summon_no_one():
    caller = foe("deeds", "Caller", 5, summons=[{"foe": "Tithe Crow"}])
    fight = Skirmish(wyrm(BITE, summons=[{"foe": caller, "count": "1d3"}]), ADA)
    fight.use("Wyrm", "Summon Caller ×1d3", dice=[1])
    assert "Used up this combat" in fight.obstacles("Wyrm", "Summon Caller ×1d3")
    fight.next_turn()
    assert fight.acting == "Caller"
    fight.use("Caller", "Summon Tithe Crow")
    assert len(fight.fight.combatants) == 3


def with_wave(boss, cue):
    fight = Skirmish(ADA, boss)
    fight.do(commands.Add(foe("deeds", "Guard", 5), 2, initiative=1, cue=cue))
    return fight


@pytest.mark.parametrize(("phase", "damage"), [(2, 20), (0, 40)])
def test_a_wave_waits_unseen_for_its_cue(phase, damage):
    boss = wyrm(BITE, phases=[{"name": "Rage"}])
    fight = with_wave(boss, Cue(foe=boss.id, phase=phase))
    fight.fight = restarted(fight.fight)
    said = "Arrives when Wyrm " + ("enters phase Rage" if phase else "falls")
    assert row_of(fight.fight, fight["Guard A"]).away == said
    log = [LogEntry.of(fight.last), LogEntry.of(fight.hurt("Wyrm", damage - 1))]
    assert "Guard" not in str(for_players(FightLog(fight.fight, log)).entries)
    assert [each.name for each in for_players(fight.fight)] == ["Ada", "Wyrm"]
    assert "Guard A, Guard B arrive." in fight.hurt("Wyrm", 1).lines
    assert len(for_players(fight.fight).combatants) == 4
    assert not fight.fight.winners


def test_a_wave_comes_now_and_one_that_never_comes_does_not_deny_the_win():
    fight = with_wave(wyrm(BITE), Cue())
    fight.hurt("Wyrm", 40)
    assert (fight.fight.winners, fight.fight.foes_left()) == ("party", [])
    fight.do(commands.Arrive(fight.ids("Guard B")))
    fight.next_turn()
    assert fight.acting == "Guard A"


def test_phases_are_on_the_gms_stat_block_and_in_nothing_for_the_players():
    boss = wyrm(BITE, phases=[RAGE], summons=[{"foe": IMP}])
    told = dict(details(Sheet.of(boss, standard_rulebook("deeds"))))
    assert told["Phase Rage"].startswith("At 20 HP. It rears up. AC 12. Bite +2, 1d12; Breath 2d6")
    encounter = Encounter(system="deeds", groups=(Group(foe=boss), Group(foe=IMP, cue=Cue())))
    shown = for_players(encounter).to_json()
    assert b"Rage" not in shown
    assert b"Imp" not in shown


def test_the_simulator_plays_it_all_and_keeps_to_the_uses():
    phase = RAGE | {"at": 99, "attacks": [BREATH | {"uses": 1}]}
    boss = foe("deeds", "Wyrm", 30, "1", ac=1, phases=[phase], summons=[{"foe": "Tithe Crow"}])
    lines = Simulator(setup_of([ADA, BO], boss)).replay(1).lines
    assert "Imp A, Imp B arrive." in lines
    assert "Tithe Crow arrives." in lines
    assert sum("with Breath" in line for line in lines) == 2


def test_a_game_that_is_only_a_pack_has_all_of_it():
    rulebook = starters.rulebook_of(starters.copy_of("embers"))
    save = {"check": foe_form.saves(rulebook)[0], "needs": 99, "effect": "scorched 2 rounds"}
    phase = {"attacks": [{"name": "Flame", "damage": "2", "area": True, "save": save}]}
    boss = Foe(system="mine", name="Drake", values={"max_hp": 10}, phases=[phase])
    fight = Skirmish(boss, starters.TAMSIN, rulebook=rulebook)
    fight.hurt("Drake", 5)
    fight.attack("Drake", "Tamsin", dice=[1])
    assert fight["Tamsin"].wounds == 2
    assert [(each.entry, each.label) for each in fight["Tamsin"].effects] == [("", "Scorched")]


def test_the_turn_waits_while_only_a_wave_is_left():
    fight = with_wave(wyrm(BITE), Cue())
    fight.do(commands.Leave(fight.ids(["Ada", "Wyrm"])))
    fight.do(commands.Arrive(fight.ids("Guard A")))
    assert fight.acting == "Guard A"


@pytest.mark.parametrize(("attack", "dice"), [(BREATH, [8]), (BITE, [15, 3])])
def test_the_immune_make_no_save_and_gain_no_effect(attack, dice):
    burning = attack | {"tags": ["fire"], "save": REFLEX | {"effect": "prone", "damage": "1d4"}}
    burning |= {"note": "DC 12 or flee"}
    fight = Skirmish(wyrm(burning), foe("deeds", "Newt", 9, ac=10, immunities=["fire"]), ADA)
    fight.attack("Wyrm", "Newt", dice=dice)
    assert (fight["Newt"].hp, fight["Newt"].effects, fight.fight.threat) == (9, (), None)


def test_the_summoned_each_roll_their_own_hp():
    imps = {"foe": IMP.changed(hp_dice="1d6+1"), "count": "2"}
    fight = Skirmish(wyrm(BITE, summons=[imps]), ADA)
    fight.use("Wyrm", "Summon Imp ×2", dice=[1, 6])
    assert [each.hp for each in restarted(fight.fight) if each.has("summoned")] == [2, 7]


def test_every_save_that_a_group_calls_for_is_prompted_in_turn():
    fight = Skirmish(ADA, BO)
    sting = {"name": "Sting", "damage": "1", "to_hit": 20, "note": "DC 12 Fortitude or sleep"}
    fight.do(commands.Add(foe("deeds", "Wasp", 3, attacks=[sting]), 2, initiative=-5))
    while fight.acting != "Wasp A":
        fight.next_turn()
    turn = group_turn(fight.fight, "")
    turn.aim("spread", (), lambda: 0.5)
    turn.play(lambda: 0.5)
    fight.fight, prompted = restarted(turn.drafts[-1].after), set()
    for _ in range(2):
        prompted.add(target := fight.fight.threat.target)
        fight.do(commands.RollCheck(target, "fortitude", 12), dice=[15])
    assert (prompted, fight.fight.threat.target) == ({ADA.id, BO.id}, "")


@pytest.mark.parametrize("game", ["dsas", "deeds", "steven-universe"])
def test_the_note_that_the_editor_suggests_is_one_that_the_game_applies(game):
    def read(note):
        return foe_form.note_as_read(FoeAttack(note=note), standard_rulebook(game))

    suggested = read("smells awful").split("“")[1].rstrip("”.")
    assert read(suggested).startswith("A hit applies")
    assert read(suggested.replace("for 2 rounds", "1")).endswith(" for 1 turn.")


def test_an_attacker_who_burns_to_death_is_not_taken_for_its_target():
    fight = Skirmish(BRANN)
    fight.do(commands.Add(foe("dsas", "Mite", 1, "1"), 2, initiative=-5))
    fight.do(commands.AddEffect((fight["Mite A"].id,), Effect("burning", power="1d4")))
    while fight.acting != "Mite A":
        fight.next_turn()
    turn = group_turn(fight.fight, "")
    turn.aim("spread", (), lambda: 0.5)
    turn.play(lambda: 0.5)
    burnt, other = attack_lines(turn)
    assert (burnt.outcome, burnt.harm) == (other.outcome, "Mite A Defeated")
    assert result_of(turn.drafts[0]).headline == "Down: the attacker"


def test_a_label_comes_before_an_abilitys_effect_in_a_row():
    fight = Skirmish(BRANN)
    for effect in (Effect("stoneskin"), Effect(label="Poisoned")):
        fight.do(commands.AddEffect((BRANN.id,), effect))
    names = [chip.name for chip in row_of(fight.fight, fight["Brann"]).chips]
    assert names.index("Poisoned") < names.index("Stoneskin")
