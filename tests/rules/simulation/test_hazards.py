"""Hazards harm the party in a simulation, with foes beside them or without."""

import pytest

from support.cast import BRANN, HILD, foe
from support.setups import setup_of, simulate
from tablekeep_rules.documents.campaign import Encounter, Hazard
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.survey import survey

BLADE = Hazard(name="Blade", note="1d4+900 damage")
FOUR = [HILD.changed(id=f"hild-{n}", name=f"Hild {n}") for n in range(4)]


def room(party, *hazards):
    system = party[0].system
    setup = setup_of(party, foe(system, "Post", 1, attacks=[]))
    return setup._replace(encounter=Encounter(system=system, name="Trap", hazards=hazards))


def test_a_room_of_hazards_kills_three_at_most():
    results = simulate(room(FOUR, BLADE), 10)
    assert (results.party_wins, results.someone_dies, results.dead) == (1, 1, 30)
    assert results.verdict.word == "Hard"
    assert simulate(room(FOUR[:3], BLADE), 3).party_wins == 0


def test_a_save_spares_those_who_make_it():
    dc = 11 + Simulator(room([HILD], BLADE)).opening[HILD.id].number("reflex")
    pit = Hazard(name="Pit", note=f"DC {dc} Reflex 1d4+900 damage")
    assert simulate(room([HILD], pit), 200).someone_dies == pytest.approx(0.5, abs=0.11)


def test_an_evening_counts_a_death_in_the_room_where_it_came():
    fight = setup_of(FOUR, foe("deeds", "Post", 1, attacks=[]), tactics=())
    results = simulate(fight._replace(later=(room(FOUR, BLADE).encounter, fight.encounter)), 5)
    assert [results.through(place) for place in range(3)] == [(1, 0), (1, 1), (1, 1)]
    assert results.dead == 15


def test_a_hazard_strikes_once_and_its_wounds_carry_over():
    """Brann has 19 HP, and each room takes 16 or 17, less his armour."""
    setup = room([BRANN], Hazard(name="Darts", note="1d2+15 damage"))
    results = simulate(setup._replace(later=(setup.encounter,)), 5)
    assert [results.through(place)[0] for place in range(2)] == [1, 0]


@pytest.mark.parametrize(("foe_hp", "dies"), [(1, 0), (9000, 1)])
def test_a_clock_strikes_only_if_the_fight_lasts_so_long(foe_hp, dies):
    setup = setup_of(FOUR[:3], foe("deeds", "Post", foe_hp, attacks=[]), tactics=())
    encounter = setup.encounter.changed(hazards=(BLADE.changed(countdown=9),))
    assert simulate(setup._replace(encounter=encounter), 3).someone_dies == dies


def test_a_long_clock_in_an_empty_room_is_no_stalemate():
    results = simulate(room([HILD], BLADE.changed(countdown=60)), 1)
    assert (results.outcomes["loss"], results.mean_rounds) == (1, 60)


def test_a_hazard_with_nothing_to_roll_is_named_and_alone_gets_no_verdict():
    tide = Hazard(name="Tide", note="the floor floods")
    found = survey(room([HILD], tide, BLADE))
    assert {"Tide", "Blade"} & {*found.caveats.not_modelled} == {"Tide"}
    assert not found.matchups
    assert "nothing to play" in room([HILD], tide).obstacle
