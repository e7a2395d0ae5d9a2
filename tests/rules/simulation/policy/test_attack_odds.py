"""Trials are shared between stacks of effects only where they would come out the same."""

from random import Random

import pytest

from support.dsas import ada, ogre
from support.games import SYSTEM_IDS, standard_rulebook
from support.skirmish import Skirmish
from tablekeep_rules.building import random_characters
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.simulation.policy.attack_odds import AttackOddsCache, bare_lines, under
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Simulator


def test_an_effect_that_is_no_defence_needs_no_new_trial():
    fight, attack_odds = Skirmish(ada("savage"), ogre()), AttackOddsCache()
    before = attack_odds.lines(fight["Ada"], fight["Ogre"])
    fight.do(commands.AddEffect(fight.ids("Ogre"), Effect("taunted")))
    assert attack_odds.lines(fight["Ada"], fight["Ogre"]) is before


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_shared_trials_agree_with_fresh_ones_all_through_a_fight(system):
    rulebook = standard_rulebook(system)
    party = tuple(random_characters(rulebook, 4, 4, Random(3)))
    simulator = Simulator(Setup(sample_of(system).encounters[2], party, rulebook, tactics=()))
    simulated_fight, compared = simulator.simulated_fight(1), 0
    for command in simulated_fight.commands():
        if isinstance(command, commands.Attack):
            pair = simulated_fight.fight[command.actor], simulated_fight.fight[command.targets[0]]
            shared = simulator.policy.evaluator.attack_odds.lines(*pair)
            fresh = bare_lines(*(under(each, each.effects) for each in pair))
            assert [e.prospects for e in shared] == [e.prospects for e in fresh]
            compared += 1
        commands.apply(simulated_fight.fight, command, simulator.policy, explains=False)
    assert compared


def test_a_great_power_shares_the_trial_of_one_a_little_smaller():
    attack_odds = AttackOddsCache()

    def best_attack(anger):
        fight = opening.clone()
        fight["ada"].effects = (Effect("building-anger", power=str(anger)),)
        return attack_odds.lines(*fight)[0]

    opening = Skirmish(ada("savage"), ogre()).fight
    assert best_attack(14) is not best_attack(16)
    assert best_attack(78) is best_attack(64) is not best_attack(80)
