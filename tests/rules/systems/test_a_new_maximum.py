"""A maximum that changes outside play neither wakes the fallen nor fells the standing."""

from dataclasses import replace

import pytest

from support.cast import BRANN, HILD, JO, ONYX
from support.tables import Table
from tablekeep_rules.building.edits import at_level
from tablekeep_rules.documents.character import Adjustment, Character
from tablekeep_rules.documents.state import ABSENT, DEAD, Effect, PlayState
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.exchange.played import played
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.rulebook_cache import RulebookCache

FALLEN = {
    "dying": (BRANN, 0),
    "bleeding-out": (HILD, 0),
    "dead": (HILD.changed(levels=()), 0),
    "poofed": (ONYX, 0),
    "unconscious": (JO, -4),
}
CHANGES = {
    "level up": lambda who, rules: at_level(who, who.level + 1, rules),
    "level down": lambda who, rules: at_level(who, who.level - 1, rules),
    "more": lambda who, _: who.changed(adjustments=(Adjustment(target="max_hp", add=7),)),
    "less": lambda who, _: who.changed(adjustments=(Adjustment(target="max_hp", add=-7),)),
    "stronger": lambda who, _: who.changed(adjustments=(Adjustment(target="strength", add=4),)),
}


@pytest.fixture
def rules(tmp_path):
    return RulebookCache(Library(tmp_path / "rules")).for_member


def at(hp, who, rules):
    """Returns the character as its file reads after play has brought it to that HP."""
    after = played(who, commands.SetHp(who.id, hp), rules(who))
    return Character.model_validate_json(after.to_json())


def hp_of(who, rules):
    creature = Creature.of(who, rules(who))
    return creature.hp, creature.max_hp, creature.has_fallen


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("fate", FALLEN)
def test_the_fallen_stay_where_they_are(rules, fate, change):
    who, hp = FALLEN[fate]
    before = at(hp, who, rules)
    after = CHANGES[change](before, rules(who))
    assert hp_of(after, rules)[::2] == (hp, True)
    fight = downtime_fight([before], rules(who))
    commands.apply(fight, commands.Refresh({who.id: after}), Answers())
    assert fight[who.id].hp == hp


def test_a_house_rule_wakes_no_one(rules):
    dying = at(0, BRANN, rules).changed(house_rules={"strength-hp": "each-level"})
    assert hp_of(dying, rules) == (0, 19 + 3, True)


def test_healing_after_a_level_counts_from_0(rules):
    grown = CHANGES["more"](at(0, BRANN, rules), None)
    healed = played(grown, commands.Restore((BRANN.id,), 1), rules(BRANN))
    assert hp_of(healed, rules) == (1, 26, False)


def test_one_who_fell_in_an_older_file_stays_down_with_a_level(rules):
    dying = at(0, BRANN, rules)
    old = dying.changed(state=replace(dying.state, fell_from=0))
    assert hp_of(at_level(old, 3, rules(old)), rules)[::2] == (0, True)


@pytest.mark.parametrize("effects", [(), (Effect(ABSENT, lasts="removed"),)])
@pytest.mark.parametrize("hp", [7, 3])
def test_a_lower_maximum_leaves_the_standing_1_hp(rules, hp, effects):
    hurt = BRANN.changed(state=PlayState(wounds=19 - hp, effects=effects))
    assert hp_of(CHANGES["less"](hurt, None), rules) == (1, 12, False)


def test_one_who_was_ruled_dead_with_hp_left_keeps_them(rules):
    dead = BRANN.changed(state=PlayState(wounds=4, effects=(Effect(DEAD, lasts="removed"),)))
    assert hp_of(dead, rules) == (15, 19, True)


@pytest.mark.parametrize(
    ("start", "at_home", "at_the_table", "merged"),
    [
        (19, 19, 0, (0, 26, True)),
        (19, 17, 0, (0, 26, True)),
        (19, 0, 0, (0, 26, True)),
        (0, 0, 0, (0, 26, True)),
        # The 5 that were healed at home make up for the 5 that felled him.
        (5, 10, 0, (5 + 7, 26, False)),
    ],
)
def test_a_merge_of_a_fall_and_a_higher_maximum(
    tmp_path, rules, start, at_home, at_the_table, merged
):
    gm, player = Table(tmp_path / "gm", at(start, BRANN, rules)), Table(tmp_path / "player")
    player.take(gm.export())
    gm.library.save(at(at_the_table, gm.own, rules))
    player.library.save(CHANGES["more"](at(at_home, player.own, rules), None))
    gm.take(player.export())
    assert hp_of(gm.own, rules) == merged
