"""A tactic's gain is weighed by how often fights are lost, however the trial samples them."""

import pytest

from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.tactic_trial import WORTHWHILE, TacticTrial, UsualPlay

WON, LOST = 0.8, 0.2


def usual(number):
    return LOST if number % 10 == 9 else WON


def tried(score, fights):
    play = UsualPlay()
    for number in range(400):
        play.add(usual(number))
    trial = TacticTrial((Tactic("always", "Parry"),), play)
    while trial.fights < fights:
        for number in trial.next_fights(4):
            trial.record(number, score(number))
    return trial


def test_one_that_only_turns_rare_defeats_is_seen_at_once_and_not_overrated():
    trial = tried(lambda _: WON, 8)
    assert trial.has_turned_a_fight
    assert trial.gain(0) == pytest.approx((WON - LOST) / 10)


def test_one_that_changes_nothing_is_given_up_in_eight_fights():
    assert tried(usual, 8).gain(1.8) < WORTHWHILE


def test_one_that_only_loses_other_fights_is_not_believed():
    trial = tried(lambda number: usual(number + 5), 200)
    assert trial.gain(-2.2) < 0 < trial.gain(1.8)
    assert trial.gain(0) == pytest.approx(0, abs=0.01)
