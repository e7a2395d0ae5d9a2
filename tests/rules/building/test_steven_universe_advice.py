"""What the builder says of a Steven Universe character is true of it."""

from support.cast import ONYX, character
from support.games import standard_rulebook
from tablekeep_rules.building import Guide

RULEBOOK = standard_rulebook("steven-universe")


def powers(source):
    sections = Guide(source, RULEBOOK).sections("levels", 2)
    section = next(each for each in sections if each.key == "picks-2")
    return section, {card.name: card.preview.objections for card in section.options}


def test_with_every_point_spent_the_price_is_said_once_and_on_no_card():
    section, objections = powers(ONYX)
    assert "take points off a stat" in section.advice
    assert objections["Speed Boost"] == objections["Strength Boost again"] == ()
    assert objections["Flight"] == ("Flight needs Element Control 3.",)


def test_a_power_that_cannot_be_afforded_says_so_once_it_is_taken():
    first, second = ONYX.levels
    greedy = ONYX.changed(
        levels=(first, second.with_answer("picks", (*second.picked("picks"), "speed-boost")))
    )
    assert powers(greedy)[1]["Speed Boost"] == ("Level 2 has 1 point too many.",)


def test_each_question_of_a_power_reads_as_a_sentence():
    levels = [{"picks": ["gem-weapon", "special-attack", "magic-ability"]}]
    gem = character("steven-universe", "Opal", race="gem", levels=levels)
    assert {
        "Choose the name of the attack for Special Attack.",
        "Choose the damage dice for Special Attack.",
        "Choose the effect for Magic Ability.",
    } <= {*Guide(gem, RULEBOOK).problems}


def test_the_sub_stats_are_ticked_only_once_their_slots_are_full():
    guide = Guide(ONYX, RULEBOOK)
    assert guide.state("sub-stats") == "open"
    assert "room for 10 more sub-stats" in guide.pages["sub-stats"].reminder
    slots = {"skill": 4, "strength": 5, "speed": 3}
    full = [{"stat": stat, "name": f"Knack {n}"} for stat in slots for n in range(slots[stat])]
    assert Guide(ONYX.changed(sub_stats=tuple(full)), RULEBOOK).state("sub-stats") == "done"
