import pytest

from support.games import SYSTEM_IDS, standard_rulebook
from support.setups import simulate
from tablekeep_rules.documents.campaign import Encounter, Group
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.simulation.caveats import caveats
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


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_every_attack_and_spell_of_the_samples_and_bestiaries_is_played(system):
    rulebook, party = standard_rulebook(system), tuple(sample_of(system).party)
    foes = rulebook.game_pack.foes.values()
    encounter = Encounter(system=system, groups=tuple(Group(foe=foe, count=1) for foe in foes))
    setup = Setup(encounter, party, rulebook)
    names = [attack.name for foe in foes for attack in foe.every_attack]
    names += [spell["name"] for each in party for spell in each.written("spells")]
    left_out = caveats(setup, setup.opening()).not_modelled
    assert [each for each in left_out if any(name in each for name in names)] == []
