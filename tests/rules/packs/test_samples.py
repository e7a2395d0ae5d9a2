import pytest

from support.games import SYSTEM_IDS, standard_rulebook
from support.setups import simulate
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.views.sheet import Sheet

FIGHTS = 80


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_each_sample_party_is_four_legal_and_complete_characters(system):
    party = sample_of(system).party
    assert [Sheet.of(each, standard_rulebook(system)).problems for each in party] == [[]] * 4


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_each_sample_has_an_easy_a_fair_and_a_hard_encounter(system):
    _, party, encounters = sample_of(system)
    setups = [Setup(each, tuple(party), standard_rulebook(system)) for each in encounters]
    easy, fair, hard = results = [simulate(each, FIGHTS) for each in setups]
    assert easy.share(easy.costly) < fair.share(fair.costly) < hard.share(hard.costly)
    assert easy.verdict.word in ("Trivial", "Easy")
    assert [each.verdict.word for each in results[1:]] == ["Fair", "Hard"]
    assert easy.party_wins >= fair.party_wins > hard.party_wins
