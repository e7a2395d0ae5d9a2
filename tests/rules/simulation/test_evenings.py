import pytest

from support.cast import BRANN, HILD, foe
from support.setups import setup_of, simulate
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.state import ABSENT, Effect, PlayState
from tablekeep_rules.editing.prep.evenings import in_order, moved
from tablekeep_rules.simulation.simulator import Simulator


def trap(system, *steps, hp=1):
    """Returns the setup's parts for a foe that does this to one enemy as the fight starts."""
    rule = {"kind": "trigger", "on": "combat-start", "targets": "enemy", "steps": list(steps)}
    block = foe(system, "Trap", hp, attacks=[], abilities=["spring"])
    return block, [{"name": "Spring", "rules": [rule]}]


def evening(*rests, party=(BRANN,)):
    """Each encounter takes 7 of Brann's 19 HP, and is won unless that drops him."""
    block, abilities = trap("dsas", {"do": "set-hp", "amount": "target.hp - 7"})
    setup = setup_of(party, block, abilities=abilities)
    first, *later = (
        setup.encounter.changed(name=f"Room {n}", rest_after=rest) for n, rest in enumerate(rests)
    )
    return setup._replace(encounter=first, later=tuple(later))


def test_wounds_carry_over_until_the_party_falls():
    results = simulate(evening("", "", "", ""), 3)
    assert [results.through(place)[0] for place in range(4)] == [1, 1, 0, 0]
    assert results.party_wins == 0 and simulate(evening("", ""), 3).party_wins == 1


def test_a_rest_comes_where_the_gm_puts_it():
    lines = Simulator(evening("", "night", "")).replay(1).lines
    marks = [line for line in lines if line.startswith(("Room", "Rest."))]
    assert marks == ["Room 0:", "Room 1:", "Rest.", "Room 2:"]
    assert simulate(evening("night", "night", ""), 3).party_wins == 1


def test_the_absent_take_no_part():
    away = BRANN.changed(id="away", state=PlayState(effects=(Effect(ABSENT, lasts="removed"),)))
    assert simulate(evening("", "", "", party=(BRANN, away)), 3).party_wins == 0


@pytest.mark.parametrize("with_a_friend", [True, False])
def test_one_who_is_left_bleeding_dies_after_the_fight_whoever_won(with_a_friend):
    block, abilities = trap("deeds", {"do": "set-hp", "amount": 0})
    party = [HILD, HILD.changed(id="twin", name="Twin")][: 1 + with_a_friend]
    results = simulate(setup_of(party, block, abilities=abilities), 5)
    assert (results.party_wins, results.someone_dies) == (with_a_friend, 1)
    assert results.verdict.word == ("Hard" if with_a_friend else "Hopeless")


def test_a_defeat_is_no_death_in_a_game_whose_rules_kill_no_one():
    assert simulate(evening("", "", ""), 3).someone_dies == 0


def test_an_encounter_moves_within_its_evening_and_then_takes_the_evening_along():
    named = {"a": "One", "b": "Two", "c": "One", "d": ""}
    listed = {k: Encounter(id=k, system="dsas", name=k, evening=v) for k, v in named.items()}

    def move(key, step):
        listed.update({each.id: each for each in moved(listed[key], step, listed.values())})
        return "".join(each.id for each in in_order(listed.values()))

    assert [move("a", -1), move("a", 1), move("a", 1), move("d", -1)] == [
        *("acbd", "cabd", "bcad", "bdca")
    ]
