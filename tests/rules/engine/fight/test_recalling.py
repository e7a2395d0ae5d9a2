"""A fight's steps come back from its log, and only if they still go as they went."""

import json
import re
from dataclasses import fields
from pathlib import Path
from random import Random

import pytest

import tablekeep_rules
from support.cast import ZIK, foe
from support.chaos import any_command, played
from support.games import SYSTEM_IDS, standard_rulebook
from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.dice.typed import FinalTotal
from tablekeep_rules.documents.campaign import Cue
from tablekeep_rules.documents.fight import SavedCombatant, SavedFight
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.hazards import AddHazard
from tablekeep_rules.engine.commands.quoted import RollQuoted
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.harm_kinds import typed_harm
from tablekeep_rules.engine.fight.history import History, LogEntry
from tablekeep_rules.engine.fight.recalling import COMMANDS, earlier_steps
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.fight.saving import Saver, resumed
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.parse_document import read_document

GNOLL = foe("dsas", "Gnoll", 900, "1d6+2")


def file_of(fight):
    return Saver().saved(SavedFight(id="fight", system=fight.rulebook.system), fight, 0).to_json()


def recalled(history, change=lambda line: line):
    """The steps that come back once the fight and its log have been saved and read."""
    fight = history.fight
    log = [LogEntry.read(json.loads(change(json.dumps(each.saved())))) for each in history.log]
    opened = resumed(read_document(file_of(fight), "fight.json"), fight.rulebook, lambda _: None)
    return list(earlier_steps(log, opened))[::-1]


def history_of(*steps, copies=1):
    history = History(Fight(standard_rulebook("dsas")), [])
    for command in (commands.Add(ZIK), commands.Add(GNOLL, copies), commands.Begin(), *steps):
        history.commit(Draft(history.fight, command).rolled(lambda: 0.5))
    return history


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_every_step_of_random_play_comes_back(system):
    random, history = Random(1), History(Fight(standard_rulebook(system)), [])
    while len(history.steps) < 120:
        try:
            history.commit(played(history.fight, any_command(history.fight, random), random))
        except TablekeepError:
            continue
    assert [file_of(each.before) for each in recalled(history)] == [
        file_of(each.before) for each in history.steps
    ]


def test_typed_totals_one_offs_and_commands_within_commands_come_back():
    quoted = RollQuoted(
        Remark("quote", source=ZIK.id), "2d6", "damage", (ZIK.id,), plain_dice("1d4+1")
    )
    history = history_of(AddHazard("Tide", 12, 3), quoted._replace(tags=frozenset({"fire"})))
    gnoll = next(each for each in history.fight if each.name == "Gnoll")
    both = (typed_harm("2+3", history.fight, (gnoll.id,), False), commands.NextTurn())
    history.commit(Draft(history.fight, commands.Together("Both", both)))
    draft = Draft(history.fight, commands.Attack(gnoll.id, "attack", (ZIK.id,)))
    draft = draft.granting(draft.open[0], OneOff(2, why="high ground"))
    history.commit(draft.answering({draft.open[0].key: FinalTotal(4)}))
    assert [(each.command, each.answers) for each in recalled(history)[3:]] == [
        (each.command, each.answers) for each in history.steps[3:]
    ]


def test_every_command_can_be_read_back():
    sources = (each.read_text("utf-8") for each in Path(tablekeep_rules.__path__[0]).rglob("*.py"))
    classes = (each for source in sources for each in re.split(r"^class ", source, flags=re.M))
    found = (re.match(r"(\w+)\(NamedTuple.*def run\(self, resolver", c, re.S) for c in classes)
    assert {each[1] for each in found if each} == COMMANDS.keys()


def test_the_recall_ends_at_a_step_that_would_go_otherwise():
    history = history_of(*(commands.Hurt((ZIK.id,), amount) for amount in (1, 4, 2)))
    steps = recalled(history, lambda line: line.replace('"amount": 4', '"amount": 5'))
    assert [each.command.amount for each in steps] == [2]


def test_a_record_does_not_grow_with_the_crowd():
    def size(copies):
        history = history_of(*[commands.Hurt((ZIK.id,), 1)] * 3, copies=copies)
        return len(json.dumps(history.log[-1].record))

    assert size(40) <= size(2) + 5


def test_a_combatant_is_saved_with_all_its_fields():
    in_a_fight = {each.name for each in fields(Combatant)} - {e.name for e in fields(Creature)}
    of_the_creature = {"id", "name", "source", "state", "max_hp", "sheet_state"}
    assert in_a_fight == SavedCombatant.model_fields.keys() - of_the_creature


def test_a_combatant_is_cloned_with_all_its_fields():
    who = history_of().fight[ZIK.id].clone()
    who.side, who.group, who.initiative, who.hidden, who.arrives = "foes", "g", 3, True, 4
    who.cue, who.began, who.finished, who.actions_taken = Cue(), 5, 6, 7
    who.used_this_turn, who.part_of, who.note = ("a",), "b", "c"
    who.earlier_awards, who.felled_by, who.unseen_killer = 8, "d", ("e", "f")
    plain = Combatant.joining(who, "party")
    own = {each.name for each in fields(Combatant)} - {each.name for each in fields(Creature)}
    assert all(getattr(who, name) != getattr(plain, name) for name in own)
    assert who.clone().same_as(who)
