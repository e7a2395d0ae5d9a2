"""All that the tracker can run is played: spells, Deeds, Luck, morale, stealth and waves."""

from support.cast import BRANN, HILD, NIX, ONYX, adventurer, foe, hero
from support.dsas import caster
from support.games import built_in_foes
from support.setups import setup_of, simulate
from tablekeep_rules.documents.campaign import Cue, Group
from tablekeep_rules.engine.commands import Attack, apply
from tablekeep_rules.packs.fields import read_entry
from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.survey import survey

CINDER_SPIT = {"name": "Cinder Spit"}
POST = foe("deeds", "Post", 60, attacks=[], ac=8, tags=["mindless"])
TROLL = foe("deeds", "Troll", 70, "2d6", ac=14, tags=["mindless"])


def log(party, *foes, fights=1, rows=None, **options):
    setup = setup_of(party, *foes, tactics=(), **options)
    if rows:
        setup = setup._replace(rulebook=setup.rulebook.extended([read_entry("table", rows)]))
    simulator = Simulator(setup)
    return [line for n in range(fights) for line in simulator.replay(n).lines]


def used(party, *foes):
    return simulate(setup_of(party, *foes, tactics=()), 10).used


def saying(lines, *words):
    return [line for line in lines if all(word in line for word in words)]


def wizard(*spells, level=5):
    return adventurer("Ada", "wizard", "dagger", level, spells=list(spells))


def test_a_shaman_starts_in_a_school_that_hurts_the_foe():
    hound = built_in_foes("dsas")["dsas-slag-hound"]
    chosen = used([caster("shamanism")], hound)
    assert not chosen["Fire"] and chosen["Frost"] + chosen["Lightning"] + chosen["Life"] == 10


def test_a_wizard_casts_what_hurts_and_with_both_action_dice():
    lines = log([wizard(CINDER_SPIT, {"name": "Borrowed Tongue"}, level=7)], POST, fights=3)
    assert saying(lines, "Cinder Spit on Post")
    assert "Borrowed" not in saying(lines, "Ada uses")[0]
    assert len(saying(lines[: lines.index("Round 2.")], "Ada attacks")) == 2


def test_a_lost_spell_is_not_cast_again():
    for number in range(5):
        setup = setup_of([wizard(CINDER_SPIT, level=1)], POST, tactics=())
        lines = Simulator(setup).replay(number).lines
        lost = lines.index("Cinder Spit fails and is lost.")
        assert not saying(lines[lost:], "uses Cinder Spit")


def test_a_pasted_spell_is_played_by_the_dice_in_its_text():
    bolt = {"name": "Bolt", "level": 1, "results": ["A spark does 3d6 damage."] * 8}
    glow = {"name": "Glow", "level": 1, "results": ["A light shines for 1d6 rounds."] * 8}
    lines = log([wizard(glow, bolt, level=4)], POST, fights=3)
    assert saying(lines, "Ada, Damage:", "3d6") and not saying(lines, "Glow")
    left_out = survey(setup_of([wizard(glow, bolt)], POST)).caveats.not_modelled
    assert "Glow" in left_out and "Bolt" not in left_out


def test_a_pasted_area_spell_catches_three_who_may_save():
    text = "All within 20 feet take 4d6 damage; a Reflex save halves it."
    blast = {"name": "Blast", "level": 1, "results": [text] * 8}
    lines = log([wizard(blast)], Group(foe=POST, count=4), fights=3)
    first = lines.index(saying(lines, "Ada, Damage:", "4d6")[0])
    assert len(saying(lines[first : first + 10], ", Reflex:")) == 3


def test_a_typed_crit_row_is_rolled():
    rows = {
        "name": "Crit Table IV",
        "rows": [{"at": n, "cells": ["Do 7d7 damage."]} for n in range(1, 31)],
    }
    assert saying(log([HILD], POST, fights=5, rows=rows), "Hild, Damage:", "7d7")


def test_scores_are_burned_only_in_danger():
    mage = wizard(CINDER_SPIT)
    assert {"Luck", "Spellburn"} <= set(used([mage], TROLL))
    assert not {"Luck", "Spellburn"} & set(used([mage], POST))


def test_luck_is_burned_to_turn_a_miss_and_no_further():
    lines = log([HILD], TROLL, fights=5)
    lucky = saying(lines, "Hild attacks", "Hild’s Luck")
    assert lucky and all("= 14 against AC 14" in line for line in lucky)


def test_a_deed_hinders_the_foe():
    assert saying(log([HILD], TROLL, fights=3), "Troll: Blind")


def test_foes_check_morale_though_it_does_them_no_good():
    goblin = foe("deeds", "Goblin", 3, "1")
    assert saying(log([HILD], Group(foe=goblin, count=4)), "Morale:")


def test_a_thief_is_sneaky_only_beside_a_friend():
    assert used([NIX, HILD], POST)["Sneaky"] == 10 and not used([NIX], POST)["Sneaky"]


def test_stealth_lasts_for_the_first_round():
    sneak = hero("Ash", "", "marksman", (2, 7, 2), "sneak-attack", kit="scouts-kit")
    assert len(saying(log([sneak], foe("dsas", "Oak", 90, attacks=[])), "From stealth")) == 1


def test_a_gem_attacks_three_opponents_at_once():
    lines = log([ONYX], Group(foe=foe("steven-universe", "Rock", 90, attacks=[]), count=4))
    assert len(saying(lines[: lines.index("Round 2.")], "Onyx attacks")) == 3


def test_steady_shot_is_not_aimed_at_one_who_will_fall_first():
    archer = hero("Ash", "", "marksman", (2, 7, 2), "steady-shot", kit="scouts-kit")
    party = [archer, *(BRANN.changed(id=name, name=name) for name in "ABC")]
    assert not used(party, foe("dsas", "Boar", 24, ac=3))["Steady Shot"]


def test_a_veil_is_not_dropped_to_be_cast_again():
    brutes = Group(foe=foe("dsas", "Brute", 40, "2d6+3"), count=3)
    party = [caster("shadow"), BRANN, BRANN.changed(id="b", name="Bran")]
    for number in range(4):
        lines = Simulator(setup_of(party, brutes, tactics=())).replay(number).lines
        assert len(saying(lines, "uses Shield of Obscurity")) <= 1


def test_a_lone_caster_does_not_hide_behind_a_veil():
    assert not used([caster("shadow")], foe("dsas", "Brute", 20, "3d6"))["Shield of Obscurity"]


def test_a_wave_that_waits_for_the_gm_comes_once_the_field_is_clear():
    rat, wolf = foe("dsas", "Rat", 2, attacks=[]), foe("dsas", "Wolf", 2, attacks=[])
    lines = log([BRANN], rat, Group(foe=wolf, cue=Cue()))
    assert lines.index("Rat: Defeated.") < lines.index("Wolf arrives.")
    assert "Wolf: Defeated." in lines


def test_no_one_burns_over_a_third_of_a_score_even_when_spending_freely():
    setup = setup_of([wizard(CINDER_SPIT)], TROLL, tactics=(Tactic("thrift", amount=0.01),))
    simulator, most = Simulator(setup), 0
    (before,) = [each for each in simulator.opening if each.side == "party"]
    for number in range(10):
        played = simulator.simulated_fight(number)
        for command in played.commands():
            apply(played.fight, command, simulator.policy, explains=False)
        for score in ("strength", "agility", "stamina", "luck"):
            burned = before.amount_of(score) - played.party[0].amount_of(score)
            assert burned <= before.amount_of(score) // 3
            most = max(most, burned)
    assert most >= 3


def test_a_caster_does_not_charge_and_a_warrior_does():
    assert used([HILD], POST)["Charging"] and not used([wizard(CINDER_SPIT)], POST)["Charging"]


def test_no_one_checks_morale_for_the_summoned_or_while_fleeing():
    rat, chief = foe("deeds", "Rat", 1, "1", ac=1), foe("deeds", "Chief", 90, "0", will=-30)
    assert saying(log([HILD], rat, chief), "Chief, Morale")
    assert not saying(log([HILD], rat.changed(tags=("summoned",)), chief), "Chief, Morale")
    rats = Group(foe=rat.changed(values=rat.values | {"will": 30}), count=3)
    assert len(saying(log([HILD], rats, chief), "Chief, Morale")) == 1


def test_what_an_attacker_brings_on_itself_does_not_tie_it_to_that_foe():
    sleep = {"name": "Leaden Lids"}
    brutes = Group(foe=foe("deeds", "Brute", 90, "2d6", ac=8, level=4), count=4)
    setup = setup_of([wizard(sleep, level=7), HILD], brutes, tactics=())
    simulator, burned, spared = Simulator(setup), 0, 0
    for number in range(6):
        played = simulator.simulated_fight(number)
        for command in played.commands():
            foes = [each for each in played.fight if each.side == "foes" and not each.down]
            asleep = {each.id for each in foes if each.has("asleep")}
            ada = next(each for each in played.fight if each.name == "Ada")
            if isinstance(command, Attack) and command.actor == ada.id:
                burned += bool(ada.effects)
                if asleep and len(asleep) < len(foes) and not any(c.hp < 45 for c in foes):
                    spared += 1
                    assert command.targets[0] not in asleep
            apply(played.fight, command, played.policy, explains=False)
    assert burned and spared
