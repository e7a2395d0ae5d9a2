import json
from collections import Counter

import pytest

from support.games import SYSTEM_IDS, standard_rulebook
from tablekeep.cli import main
from tablekeep_rules.editing.lookup.listing import contents_of, index_of


def found(query, system="dsas"):
    return [each.entry.name for each in index_of(standard_rulebook(system)).search(query)]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("heal", "Heal"),
        ("OVERPOWERING", "Overpowering Blow"),
        ("guardians vigil", "Guardian's Vigil"),
        ("Guardian’s Vígil", "Guardian's Vigil"),
        ("dual wield", "Dual-Wield"),
        ("intercpet", "Intercept"),
        ("overpwering blow", "Overpowering Blow"),
        ("stonskin", "Stoneskin"),
    ],
)
def test_search_forgives_case_accents_and_a_typo(query, first):
    assert found(query)[0] == first


def test_text_is_searched_after_names():
    names = found("stealth")
    assert {"Sneak Attack", "Shadowmeld"} <= set(names)
    assert found("zzzzzz") == found("(((") == []


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_every_ruling_is_about_entries_that_exist(system):
    listings = contents_of(standard_rulebook(system)).listings
    about = {each for listing in listings.values() for each in getattr(listing.entry, "about", ())}
    assert about
    assert about <= listings.keys()


@pytest.fixture
def lookup(capsys):
    def lookup(*arguments):
        assert main(["lookup", "--json", *arguments]) == 0
        return json.loads(capsys.readouterr().out)

    return lookup


def test_all_of_dsas_is_listed_and_none_of_it_is_text_only(lookup):
    listed = lookup("--system", "dsas")
    kinds = Counter(each["kind"] for each in listed)
    assert [kinds[each] for each in ("ability", "race", "class", "school", "kit")] == [
        85,
        14,
        6,
        8,
        6,
    ]
    assert "manual" not in {each["automation"] for each in listed}


def test_cost_is_the_base_ap(lookup):
    costs = {each["id"]: each["cost"] for each in lookup("--system", "dsas")}
    expected = {
        "intercept": 1,
        "return-to-sender": 4,
        "empower-spell": 2,
        "take-aim": 0,
        "turn-evil": 5,
        "bear-hide": None,
        "guardians-vigil": None,
    }
    assert {key: costs[key] for key in expected} == expected


def test_all_games_are_searched_unless_one_is_named(lookup):
    assert {each["system"] for each in lookup("dual", "wield")} == {"dsas", "steven-universe"}
    assert sum(each["kind"] == "house-rule" for each in lookup()) == 28


def test_the_text_form_gives_cost_and_prerequisites(capsys):
    main(["lookup", "godslayer"])
    assert "Needs: 6 levels of Savage" in capsys.readouterr().out
