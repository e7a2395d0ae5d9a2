"""The party follows its tactics, and a pilot finds those that its estimates miss."""

from support.cast import BRANN, GNOLL, foe, hero
from support.setups import setup_of
from tablekeep_rules.simulation.pilot import Rehearsals
from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.simulator import Simulator, simulate

OGRE = foe("dsas", "Ogre", 60, "2d6+4", ac=2)
# Its harm comes after any estimate has stopped looking.
CURSE = {
    "name": "Curse",
    "rules": [
        {
            "kind": "action",
            "use": "free",
            "steps": [{"do": "apply", "lasts": "rounds", "duration": 2}],
        }
    ],
    "effect": [
        {"kind": "modifier", "target": "damage", "add": 1},
        {"kind": "trigger", "on": "expired", "steps": [{"do": "set-hp", "amount": 0}]},
    ],
}


def cursed(**options):
    tam = hero("Tam", "", "savage", (6, 3, 2), "curse", level=4, kit="aggressors-kit")
    return setup_of([tam], foe("dsas", "Boar", 40, "1d4"), abilities=[CURSE], **options)


def test_a_pilot_gives_up_what_only_looks_good():
    assert simulate(cursed(tactics=()), 20).party_wins == 0
    simulator = Simulator(cursed())
    assert Tactic("never", "Curse") in simulator.tactics
    results = simulator.play(range(20))
    assert results.fights == 20 and results.party_wins == 1 and not results.used["Curse"]


def test_a_pilot_leaves_no_trace_but_its_tactics():
    piloted = Simulator(cursed())
    assert piloted.replay(3) == Simulator(cursed(tactics=piloted.tactics)).replay(3)


def test_no_pilot_is_played_without_a_choice_and_little_of_one_for_an_easy_fight(monkeypatch):
    played, play = [], Rehearsals._play
    monkeypatch.setattr(Rehearsals, "_play", lambda *given: played.append(1) or play(*given))
    plain = hero("Tam", "", "savage", (6, 3, 2), kit="aggressors-kit")
    assert Simulator(setup_of([plain], OGRE)).tactics == () and not played
    assert Simulator(setup_of([BRANN], GNOLL)).tactics == () and 0 < len(played) <= 40


def test_an_ability_can_be_forced_or_forbidden():
    def uses(target, *tactics):
        return simulate(setup_of([BRANN], target, tactics=tactics), 5).used["Overpowering Blow"]

    rat = foe("dsas", "Rat", 4, attacks=[])
    assert (uses(rat), uses(rat, Tactic("always", "Overpowering Blow"))) == (0, 5)
    assert (uses(OGRE), uses(OGRE, Tactic("never", "Overpowering Blow"))) == (5, 0)


def test_the_party_goes_for_whom_it_is_told():
    foes = foe("dsas", "Rat", 5, "1"), foe("dsas", "Oak", 50, "1"), foe("dsas", "Asp", 20, "9")
    for focus, name in (("weakest", "Rat"), ("toughest", "Oak"), ("most dangerous", "Asp")):
        lines = Simulator(setup_of([BRANN], *foes, tactics=(Tactic("focus", focus),))).replay(1)
        assert next(e for e in lines.lines if "Brann hits" in e).startswith(f"Brann hits {name}")
