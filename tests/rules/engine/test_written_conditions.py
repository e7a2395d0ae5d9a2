"""A condition that a text names in other words has its rules, and death ends all dying."""

import pytest

from support.cast import adventurer, foe
from support.skirmish import Skirmish
from tablekeep_rules.documents.foe import FoeAttack, Save
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.death import last_chances
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.engine.fight.draft import Draft

BRAM = adventurer("Bram", "warrior", "longsword", stamina=12, agility=12, luck=9)
HAG = foe("deeds", "Hag", 20)


def cursed(words):
    """Returns the result of a failed save, where every die shows 2."""
    curse = FoeAttack(area=True, save=Save(check="will", needs=15, effect=words))
    fight = Skirmish(BRAM, HAG.changed(attacks=(curse,)))
    draft = Draft(fight.fight, fight.attack_command("Hag", "Bram"))
    while not draft.complete:
        draft = draft.answering({draft.open[0].key: 2})
    return draft


@pytest.mark.parametrize(
    ("words", "gained"),
    [
        ("be blinded for 1d3 rounds", {"blind": 2}),
        ("be struck blind for 3 rounds", {"blind": 3}),
        ("suffer blindness for 1 hour", {"blind": 1}),
        ("blinded", {"blind": 0}),
        ("paralysis for 1d4 rounds", {"paralysed": 2}),
        ("paralyzation 1d4 rounds", {"paralysed": 2}),
        ("stun 1 round", {"stunned": 1}),
        ("be put to sleep for 1d6 hours", {"asleep": 2}),
        ("entanglement for 3 rounds", {"entangled": 3}),
        ("be set on fire for 3 rounds", {"burning": 3}),
        ("be blinded and stunned for 1d4 rounds", {"blind": 2, "stunned": 2}),
        ("be knocked prone and stunned for 1 round", {"prone": 0, "stunned": 1}),
    ],
)
def test_any_form_of_a_conditions_name_brings_its_rules(words, gained):
    assert {each.entry: each.left for each in cursed(words).after["bram"].effects} == gained


@pytest.mark.parametrize("word", ["deafened", "weakness", "stunted", "blinking", "burned"])
def test_a_word_with_no_rules_says_so(word):
    draft = cursed(f"{word} for 1d3 rounds")
    assert [each.entry for each in draft.after["bram"].effects] == [""]
    assert any("is only a label on Bram" in each.text for each in draft.remarks)


def test_a_durations_die_says_what_it_counts():
    assert "Blind, rounds" in [each.text for each in cursed("blinded 1d3 rounds").questions]


@pytest.mark.parametrize("note", ["paralysis", "paralysis 2 rounds", "plus paralysis"])
def test_a_note_that_names_what_a_save_is_against_does_not_bypass_it(note):
    save = Save(check="will", needs=12, effect="paralysed 2 rounds")
    fight = Skirmish(BRAM, HAG.changed(attacks=(FoeAttack(damage="1", note=note, save=save),)))
    fight.attack("Hag", "Bram", dice=[18, 18])
    assert not fight["Bram"].effects


def test_death_by_a_failed_save_outlasts_the_fight():
    assert [(e.entry, e.lasts) for e in cursed("dead").after["bram"].effects] == [
        ("dead", "removed")
    ]


@pytest.mark.parametrize("state", ["bleeding-out", "knocked-out"])
def test_death_ends_any_other_state_at_0_hp(state):
    fight = Skirmish(BRAM, HAG)
    fight.do(commands.Hurt(("bram",), 99, tags=("subdual",) * (state == "knocked-out")))
    assert fight["Bram"].has(state)
    fight.do(commands.AddEffect(("bram",), Effect("dead")))
    assert [each.entry for each in fight["Bram"].effects if each.entry != "subdual"] == ["dead"]


@pytest.mark.parametrize(
    ("dice", "left"), [([9, 2], {"groggy", "lamed"}), ([10], {"dead", "past-saving"})]
)
def test_one_who_bleeds_out_after_the_fight_gets_one_luck_check_and_one_injury(dice, left):
    fight = Skirmish(BRAM, HAG)
    fight.hurt("Bram", 99)
    assert not last_chances(fight.fight)
    fight.fight = downtime_fight([BRAM.changed(state=fight["Bram"].state)], fight.fight.rulebook)
    (use,) = last_chances(fight.fight)
    fight.do(use, dice=dice)
    assert {each.entry for each in fight["Bram"].effects} == left
    assert not last_chances(fight.fight)
