"""The party follows its tactics, and a pilot finds those that its estimates miss."""

from collections import Counter

from support.cast import BRANN, GNOLL, YSOLDE, foe, hero
from support.setups import setup_of, simulate
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.fight.saving import Saver
from tablekeep_rules.simulation.caveats import plan_in_words
from tablekeep_rules.simulation.pilot import Pilot
from tablekeep_rules.simulation.policy.alternatives import alternatives
from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.rehearsals import Rehearsals
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.workers import Workers, replay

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


def practised(setup, players=1, at_most=None):
    """Returns a pilot's plan and its number of fights. Each round's shares come back last first."""
    simulator, pilot, fights = Simulator(setup), Pilot(len(setup.encounters)), 0
    while pilot.plan is None:
        for share in [*iter(lambda: pilot.take(players), None)][::-1]:
            outcomes = simulator.rehearse(share.place, share.fights[:at_most])
            pilot.record(share, outcomes)
            fights += len(outcomes)
    return pilot.plan, fights


def test_there_is_little_practice_without_a_choice_or_for_an_easy_fight():
    plain = hero("Tam", "", "savage", (6, 3, 2), kit="aggressors-kit")
    assert practised(setup_of([plain], OGRE)) == practised(setup_of([BRANN], GNOLL)) == (((),), 40)


def test_a_pilot_finds_the_same_however_its_fights_are_shared():
    setup = setup_of([BRANN], foe("dsas", "Bear", 70, "2d6+6", ac=2))
    alone = practised(setup)
    assert alone[1] > 200 and alone[0] == (Simulator(setup).tactics,)
    assert practised(setup, players=7, at_most=2) == alone


def test_the_party_practises_as_surprised_as_it_will_be():
    def score(surprised):
        setup = setup_of([BRANN], foe("dsas", "Asp", 1, "12"), surprised=surprised)
        return sum(e.score for e in Simulator(setup).rehearse(0, [((), n) for n in range(20)]))

    assert score("party") < score("") < score("foes")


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


def test_fights_played_before_a_pilot_count_only_if_it_finds_nothing():
    for tactics, kept in (((), 20), ((Tactic("never", "Curse"),), 0)):
        run = Run(cursed())
        run.awaits_pilot = True
        run.record(run.take(), Results(Counter(loss=20)))
        assert not run.results.fights
        run.follow((tactics,))
        assert run.results.fights == kept and run.take()[0] == kept + 1


def test_workers_share_one_pilot_and_show_nothing_that_it_overrules():
    run, shown = Run(cursed(), 100), set()
    with Workers(2) as workers:
        workers.begin(run)
        while workers.busy:
            workers.wait()
            shown |= {each.results.party_wins for each in workers.collect()}
    assert shown == {1} and run.results == simulate(cursed(), 100)
    assert replay(cursed(), 3, run.plan) == Simulator(cursed()).replay(3)


def test_one_who_plays_while_waiting_for_the_workers_changes_nothing():
    run = Run(cursed(), 100)
    with Workers(2) as workers:
        workers.start()
        workers.wait()
        workers.finish(run)
    assert run.results == simulate(cursed(), 100)


def test_the_tactics_are_told_in_a_sentence():
    plan = (
        (Tactic("always", "Bloodbath", 12), Tactic("mode", "frost"), Tactic("thrift", amount=4)),
    )
    assert plan_in_words(cursed(), plan) == (
        "The party uses Bloodbath (up to 12) whenever it can, starts in Frost and spends "
        "sparingly, which did best in practice fights."
    )
    assert plan_in_words(cursed(), ((),)) == plan_in_words(cursed(), None) == ""


def test_the_chance_from_here_is_the_verdicts_at_the_start():
    setup = cursed()
    saved = Saver().saved(SavedFight(system="dsas"), setup.opening(), 0)
    assert simulate(Setup.from_here(saved, setup.rulebook), 20).party_wins == 1


def test_the_party_can_ward_another_friend_than_the_most_wounded():
    tam = hero("Tam", "", "savage", (6, 3, 2), kit="aggressors-kit").changed(state=PlayState(5))
    setup = setup_of([BRANN, tam, YSOLDE], OGRE, tactics=())
    ward = Tactic("ward", "Ward", option=YSOLDE.name)
    usual, told = Simulator(setup), Simulator(setup._replace(tactics=(ward,)))
    assert ward in alternatives(usual.policy)
    assert "Guardian's Vigil on Tam," in " ".join(usual.replay(0).lines)
    assert f"Guardian's Vigil on {YSOLDE.name}," in " ".join(told.replay(0).lines)
    assert f"picks {YSOLDE.name} for “Ward”" in plan_in_words(setup, ((ward,),))


def test_what_a_tactic_brings_into_use_can_be_given_up():
    simulator = Simulator(setup_of([BRANN], foe("dsas", "Rat", 4, attacks=[])))
    rehearsals = Rehearsals(simulator.opening, simulator.policy, 1)
    forced, never = (Tactic(kind, "Overpowering Blow") for kind in ("always", "never"))
    assert never not in rehearsals.play((), 0).alternatives
    assert never in rehearsals.play((forced,), 0).alternatives
