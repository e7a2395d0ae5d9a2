"""Tablekeep's own spells do what their results say."""

import re

import pytest

from support.cast import HILD, adventurer, foe
from support.compiled import patches_the_engine
from support.games import standard_rulebook
from support.skirmish import Skirmish
from tablekeep_rules.engine.commands import AddEffect, End, PassTime
from tablekeep_rules.engine.creature.typed_effects import read_effect
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.odds import forecast
from tablekeep_rules.engine.trial import TrialResolver
from tablekeep_rules.views.follow_up import follow_up_to
from tablekeep_rules.views.quoted import rolls_in

OGRE = foe("deeds", "Ogre", 90, ac=10)
IMP = foe("deeds", "Imp", 90, ac=10)


def spell_named(name):
    return next(each for each in standard_rulebook("deeds").among("spell") if each.name == name)


def fight_with(name, **written):
    spell = {"name": name, "level": spell_named(name).own["level"], **written}
    return Skirmish(
        adventurer("Vex", "wizard", "dagger", level=10, spells=[spell]), OGRE, IMP, HILD
    )


def cast(fight, name, result, at=None, dice=()):
    """Stabs the Ogre for 1. At level 10 the Deed Die is d10+4, so low results need a one-off."""
    draft = Draft(fight.fight, fight.attack_command("Vex", "Ogre", name))
    deed = next(each for each in draft.open if each.text == "Deed Die")
    wanted = result + spell_named(name).own["level"] + 1
    draft = draft.granting(deed, deed.one_off._replace(bonus=wanted - 5 - deed.dice.bonus))
    left = [15, 5, 1, *dice]
    while draft.open:
        asked = draft.open[0]
        draft = draft.answering({asked.key: fight.ids(at) if asked.kind == "pick" else left.pop(0)})
    assert not left
    fight.fight = draft.after
    return draft


def results(*names):
    return [
        pytest.param(name, nth, text, id=f"{name} {nth}")
        for name in names
        for nth, text in enumerate(spell_named(name).own["results"], 1)
    ]


def number_in(text):
    return int(re.search("[0-9]+", text)[0])


@pytest.mark.parametrize(
    ("name", "nth", "text"),
    results("Cinder Spit", "Leech Thread", "Winter's Debt"),
)
def test_a_harmful_spell_deals_the_dice_that_it_names(name, nth, text):
    fight, dice = fight_with(name), text.split()[0]
    draft = cast(fight, name, nth, "Imp", [shown := number_in(dice) + 2])
    assert [str(each.dice) for each in draft.questions if each.text == "Spell damage"] == [dice]
    assert fight["Imp"].wounds == shown
    assert not [
        roll for each in draft.remarks if text in each.text for roll in rolls_in(each, fight.fight)
    ]


def test_leech_thread_heals_half():
    fight = fight_with("Leech Thread")
    fight.hurt("Vex", 9)
    cast(fight, "Leech Thread", 3, "Imp", [8])
    assert fight["Vex"].wounds == 9 - 4


@pytest.mark.parametrize(("name", "nth", "text"), results("Thunder in a Jar"))
def test_thunder_is_rolled_once_for_friend_and_foe_and_halved_by_a_save(name, nth, text):
    fight = fight_with(name)
    draft = cast(fight, name, nth, ["Imp", "Hild"], [12, 1, 20 if nth < 3 else 1])
    assert any(str(each.dice) == text.split()[0] for each in draft.questions)
    assert (fight["Imp"].wounds, fight["Hild"].wounds) == (12, 6 if nth < 3 else 12)


@pytest.mark.parametrize(
    ("name", "condition", "dc"),
    [
        ("Leaden Lids", "asleep", 14),
        ("Tallow Floor", "prone", 14),
        ("Bramble Gaol", "entangled", 16),
    ],
)
def test_only_those_who_miss_the_dc_suffer(name, condition, dc):
    fight = fight_with(name)
    cast(fight, name, 2, ["Ogre", "Imp"], [dc, dc - 1])
    assert [fight[each].has(condition) for each in ("Ogre", "Imp")] == [False, True]
    assert fight.fight.threat is None


@pytest.mark.parametrize(("name", "nth", "text"), results("Scab Mail", "Rust Bloom"))
def test_armour_grows_or_rusts(name, nth, text):
    fight = fight_with(name)
    who, sign = ("Vex", 1) if name == "Scab Mail" else ("Imp", -1)
    before = fight[who].number("ac")
    cast(fight, name, nth, who)
    assert fight[who].number("ac") == before + sign * number_in(text)


@pytest.mark.parametrize(("name", "nth", "text"), results("Puppet Sinew", "Moth's Errand"))
def test_a_spell_lasts_its_rounds(name, nth, text):
    fight, saves = fight_with(name), name == "Puppet Sinew"
    cast(fight, name, nth, "Imp", [1] * saves)
    effect = fight.effect("Imp", "puppet") if saves else fight.effect("Vex", "enchanted")
    assert effect.left == number_in(text)


@pytest.mark.parametrize(
    ("name", "nth", "hours"),
    [("Corpse Candle", 1, 1), ("Borrowed Tongue", 4, 24), ("Stolen Face", 4, 7 * 24)],
)
def test_a_spell_lasts_its_hours(name, nth, hours):
    fight = fight_with(name)
    cast(fight, name, nth)
    effect = fight.effect("Vex", "enchanted")
    assert (effect.label, effect.lasts, effect.left) == (name, "hours", hours)


def test_sour_luck_spoils_three_attacks():
    fight, penalties = fight_with("Sour Luck"), []
    cast(fight, "Sour Luck", 2, "Imp")
    for _ in range(4):
        penalties.append(fight.option("Imp", "Hild").plan.to_hit.number)
        fight.attack("Imp", "Hild", dice=[2])
    assert penalties == [-2, -2, -2, 0]


def test_a_players_own_result_is_quoted_with_buttons_in_place_of_the_steps():
    fight = fight_with("Cinder Spit", results=["1d8+CL acid damage."])
    draft = cast(fight, "Cinder Spit", 1)
    rolls = [
        roll
        for each in draft.remarks
        if each.kind == "quote"
        for roll in rolls_in(each, fight.fight)
    ]
    assert "1d8+10 acid damage" in [each.name for each in rolls]


@pytest.mark.parametrize(("name", "nth", "text"), results("Crow Step"))
def test_crow_step_adds_its_distance_for_a_round(name, nth, text):
    fight = fight_with(name)
    cast(fight, name, nth)
    assert fight["Vex"].number("speed") == 30 + number_in(text)
    assert fight.effect("Vex", "crow-borne").left == 1


@pytest.mark.parametrize(
    ("name", "nth", "label", "rounds"),
    [
        ("Door of Ribs", 2, "Door of Ribs, 20 miles", 6),
    ],
)
def test_a_spell_of_place_or_time_is_marked_on_its_caster(name, nth, label, rounds):
    fight = fight_with(name)
    cast(fight, name, nth)
    assert [(each.label, each.left) for each in fight["Vex"].effects] == [(label, rounds)]


@patches_the_engine
def test_the_odds_of_a_spell_are_played_once_for_blows_that_look_alike(monkeypatch):
    fight, copies, copy = fight_with("Cinder Spit"), [], TrialResolver.copy
    plan = fight.option("Vex", "Ogre", "Cinder Spit").plan
    monkeypatch.setattr(TrialResolver, "copy", lambda trial: copies.append(1) or copy(trial))
    assert not forecast(fight.fight, fight["Vex"], plan, fight["Ogre"]).blows_only
    assert len(copies) < 600


@pytest.mark.parametrize(
    ("name", "nth", "condition", "caught"),
    [
        ("Bramble Gaol", 1, "entangled", 2),
        ("Bramble Gaol", 2, "entangled", 3),
        ("Leaden Lids", 1, "asleep", 1),
        ("Leaden Lids", 3, "asleep", 3),
    ],
)
def test_a_spell_reaches_no_more_than_its_result_says(name, nth, condition, caught):
    spell = {"name": name, "level": spell_named(name).own["level"]}
    rats = [foe("deeds", f"Rat{n}", 9, ac=10, level=1) for n in range(4)]
    fight = Skirmish(adventurer("Vex", "wizard", "dagger", level=10, spells=[spell]), OGRE, *rats)
    cast(fight, name, nth, [each.name for each in rats], [1] * caught)
    assert sum(each.has(condition) for each in fight.fight) == caught


@pytest.mark.parametrize(("nth", "rounds"), [(1, 0), (2, 1), (3, 6)])
def test_unwrite_the_hour_takes_back_an_action_a_round_or_a_minute(nth, rounds):
    fight = fight_with("Unwrite the Hour")
    draft = cast(fight, "Unwrite the Hour", nth)
    assert follow_up_to(fight.fight, draft).rounds_back == rounds


@pytest.mark.parametrize(
    ("name", "nth", "text"),
    results("Scab Mail", "Corpse Candle", "Borrowed Tongue", "Stolen Face", "Door of Ribs"),
)
def test_a_spell_lasts_through_the_fights_end_and_the_hours_as_it_says(name, nth, text):
    fight = fight_with(name)
    cast(fight, name, nth)
    hours = {"a minute": 0, "ten minutes": 1, "an hour": 1, "a day": 24, "a week": 168}
    left = next((n for words, n in hours.items() if words in text), 720)
    fight.do(End())
    for span in filter(None, (left - 1, 1)) if left else ():
        assert fight["Vex"].effects
        fight.do(PassTime(hours=span))
    assert not fight["Vex"].effects


def test_minutes_that_are_typed_go_on_beyond_an_hour():
    fight = Skirmish(HILD, OGRE)
    effect, count = read_effect("blessed 90 minutes", fight.fight.rulebook)
    fight.do(AddEffect((HILD.id,), effect.timed(effect.left * int(count), fresh=False)))
    fight.do(End())
    fight.do(PassTime(hours=1))
    assert [each.left for each in fight["Hild"].effects] == [30 * 6]
    fight.do(PassTime(hours=1))
    assert not fight["Hild"].effects
