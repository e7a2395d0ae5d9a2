from support.cast import BRANN, GNOLL
from support.screens import texts
from support.setups import setup_of
from tablekeep.screens.simulator.verdict import VerdictCard
from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.workers import Workers


def played_by(*tactics):
    run = Run(setup_of([BRANN], GNOLL), 20)
    run.follow((tactics,))
    Workers(0).finish(run)
    return run


def test_the_verdict_names_the_tactics_that_were_found_if_any(qtbot):
    qtbot.addWidget(card := VerdictCard())
    card.show()
    card.show_value(played_by(Tactic("focus", "toughest")), running=False)
    said = "The party goes for the toughest foe first, which did best in practice fights."
    assert said in texts(card)
    card.show_value(played_by(), running=False)
    assert not card.tactics.isVisible()
