"""One who fell in a file that has no `fell_from` gains no HP from a higher maximum."""

from dataclasses import replace

import pytest

from support.cast import BRANN, HILD, JO, ONYX
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Adjustment, Character
from tablekeep_rules.documents.state import DEAD, Effect, PlayState
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.exchange.played import played

MORE = (Adjustment(target="max_hp", add=7),)
EACH_LEVEL = {"strength-hp": "each-level"}


def fallen_long_ago(workspace, who, hp=0):
    fallen = played(who, commands.SetHp(who.id, hp), workspace.rulebook_for(who))
    workspace.library.save(old := fallen.changed(state=replace(fallen.state, fell_from=0)))
    return old


def hp_of(workspace, who):
    stored = workspace.get(Character, who.id)
    creature = Creature.of(stored, workspace.rulebook_for(stored))
    return creature.hp, creature.max_hp


@pytest.mark.parametrize(("who", "hp"), [(BRANN, 0), (HILD, 0), (ONYX, 0), (JO, -4)])
def test_an_adjustment_and_its_undoing_move_no_hp(workspace, start, who, hp):
    old = fallen_long_ago(workspace, who, hp)
    _, most = hp_of(workspace, who)
    workspace.save(old.changed(adjustments=MORE), label="Adjust")
    assert hp_of(start(), who) == (hp, most + 7)
    workspace.undo_stack.undo()
    assert hp_of(workspace, who) == (hp, most)
    workspace.undo_stack.redo()
    assert hp_of(workspace, who) == (hp, most + 7)


def test_a_house_rule_of_the_sheets_own_moves_no_hp(workspace):
    workspace.save(fallen_long_ago(workspace, BRANN).changed(house_rules=EACH_LEVEL))
    assert hp_of(workspace, BRANN) == (0, 19 + 3)


@pytest.mark.parametrize(
    "before", [{"party": (BRANN.id,)}, {"house_rules": EACH_LEVEL}], ids=["set", "joined"]
)
def test_a_campaigns_house_rule_moves_no_hp(workspace, start, before):
    workspace.save(campaign := Campaign(system="dsas", **before))
    fallen_long_ago(workspace, BRANN)
    workspace.save(campaign.changed(party=(BRANN.id,), house_rules=EACH_LEVEL))
    assert hp_of(start(), BRANN) == (0, 19 + 3)


def test_one_who_was_ruled_dead_with_hp_left_is_only_wounded(workspace):
    dead = BRANN.changed(state=PlayState(wounds=4, effects=(Effect(DEAD, lasts="removed"),)))
    workspace.save(dead)
    workspace.save(dead.changed(adjustments=MORE))
    assert hp_of(workspace, BRANN) == (26 - 4, 26)
