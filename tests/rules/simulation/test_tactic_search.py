"""The search keeps what helps, in whatever order it is found, and always ends."""

from itertools import islice
from random import Random

from tablekeep_rules.simulation.policy.tactics import SPEND_FREELY, Tactic
from tablekeep_rules.simulation.tactic_search import Rehearsed, TacticSearch

PARRY, NO_PARRY, CHARGE = (
    Tactic("always", "Parry"),
    Tactic("never", "Parry"),
    Tactic("always", "Charge"),
)


def kept(wins, possible=(PARRY, NO_PARRY, CHARGE)):
    """`wins` says whether a numbered fight is won with some tactics."""
    search = TacticSearch()
    rounds = search.rounds()
    for fights in islice(rounds, 500):
        for tactics, number in fights:
            score = 0.8 if wins({*tactics}, number) else 0.2
            search.played[tactics, number] = Rehearsed(score, 10, [*possible])
    assert next(rounds, None) is None
    return {*search.kept}


def test_one_that_helps_only_beside_another_is_found_though_it_harms_alone():
    chances = {(False, False): 0.4, (True, False): 0.6, (False, True): 0.1, (True, True): 0.9}

    def wins(tactics, number):
        return Random(number).random() < chances[PARRY in tactics, CHARGE in tactics]

    assert kept(wins) == {PARRY, CHARGE}


def test_two_that_each_win_the_fights_that_the_other_loses_do_not_take_turns_for_ever():
    def wins(tactics, number):
        return [PARRY, NO_PARRY, None][number % 3] in tactics

    assert len(kept(wins) & {PARRY, NO_PARRY}) == 1


def test_a_great_gain_is_found_behind_one_too_slight_to_be_proved():
    def wins(tactics, number):
        luck = Random(number).random()
        return luck < 0.7 if {PARRY, CHARGE} <= tactics else PARRY in tactics and number % 40 == 1

    assert kept(wins) == {PARRY, CHARGE}


def test_a_mode_is_found_that_wins_only_when_the_party_spends_freely():
    both = {Tactic("mode", "frost"), SPEND_FREELY}
    assert kept(lambda tactics, _: both <= tactics, [PARRY, *sorted(both)]) == both
