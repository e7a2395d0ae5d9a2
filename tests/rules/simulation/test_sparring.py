"""Trials are shared between stacks of effects only where they would come out the same."""

from random import Random

import pytest

from support.dsas import ada, ogre
from support.skirmish import Skirmish
from tablekeep_rules.building import random_characters
from tablekeep_rules.character.state import Effect
from tablekeep_rules.combat import commands
from tablekeep_rules.content.rulebook import standard_rulebook
from tablekeep_rules.prep.samples import sample_of
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.sparring import Sparring, bare_lines
from tablekeep_rules.systems import SYSTEM_IDS


def test_an_effect_that_is_no_defence_needs_no_new_trial():
    fight, sparring = Skirmish(ada("savage"), ogre()), Sparring()
    before = sparring.lines(fight["Ada"], fight["Ogre"])
    fight.do(commands.AddEffect(fight.ids("Ogre"), Effect("taunted")))
    assert sparring.lines(fight["Ada"], fight["Ogre"]) is before


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_shared_trials_agree_with_fresh_ones_all_through_a_fight(system):
    rulebook = standard_rulebook(system)
    party = tuple(random_characters(rulebook, 4, 4, Random(3)))
    simulator = Simulator(Setup(sample_of(system).encounters[2], party, rulebook))
    bout, compared = simulator.bout(1), 0
    for command in bout.commands():
        if isinstance(command, commands.Attack):
            pair = bout.fight[command.actor], bout.fight[command.targets[0]]
            shared = simulator.policy.judge.sparring.lines(*pair)
            assert [e.prospects for e in shared] == [e.prospects for e in bare_lines(*pair)]
            compared += 1
        commands.apply(bout.fight, command, simulator.policy, explains=False)
    assert compared
