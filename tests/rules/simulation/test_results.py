import pickle
from collections import Counter

import pytest

from support.cast import (
    BRANN,
    CAPTAIN,
    GHOUL,
    GNOLL,
    JO,
    ONYX,
    PIP,
    VEX,
    YSOLDE,
    character,
    foe,
    hero,
)
from support.setups import setup_of, simulate
from tablekeep_rules.documents.campaign import Group
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.simulation.balance import MOST_TRIED, CountSearch
from tablekeep_rules.simulation.caveats import absence_in_words, caveats, tactics_in_words
from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.setup import MOST_ROUNDS
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.survey import survey


def results_of(wins, losses=0, stalemates=0, costly=0, deaths=0):
    outcomes = Counter(win=wins, loss=losses, stalemate=stalemates)
    return Results(outcomes, costly=costly, first_deaths=Counter({0: deaths}))


def test_the_interval_is_wilsons():
    assert results_of(80, 20).interval == pytest.approx((0.7112, 0.8666), abs=1e-4)
    assert results_of(100).interval == pytest.approx((0.9630, 1), abs=1e-4)
    assert results_of(100).likely_range == "96–100%"


@pytest.mark.parametrize(
    ("results", "word"),
    [
        (results_of(100), "Trivial"),
        (results_of(199, 1, costly=1), "Easy"),
        (results_of(100, costly=20), "Easy"),
        (results_of(100, costly=60), "Fair"),
        (results_of(80, 20), "Fair"),
        (results_of(100, costly=19, deaths=19), "Fair"),
        (results_of(100, costly=20, deaths=20), "Hard"),
        (results_of(79, 21), "Hard"),
        (results_of(40, 60), "Deadly"),
        (results_of(5, 95), "Hopeless"),
        (results_of(50, stalemates=50), "Stalemate"),
    ],
)
def test_the_verdict(results, word):
    assert results.verdict.word == word


def test_a_stalemate_ends_at_the_stated_round_and_is_no_win():
    results = simulate(setup_of([BRANN], foe("dsas", "Wall", 10, "1d4", ac=40)), 3)
    assert (results.stalemates, results.party_wins, results.mean_rounds) == (1, 0, MOST_ROUNDS)
    assert results.bands("hp") == [0, 0, 0, 0, 1]


def test_the_fight_goes_on_until_the_reinforcements_are_beaten():
    rat = foe("dsas", "Rat", 1, "0")
    results = simulate(setup_of([BRANN], rat, Group(foe=rat, arrives=60)), 2)
    assert (results.party_wins, results.mean_rounds) == (1, 60)


def test_allies_fight_for_the_party():
    giant = Group(foe=foe("dsas", "Giant", 200, "30"), side="party")
    assert simulate(setup_of([], giant, CAPTAIN), 5).party_wins == 1


def test_the_party_starts_as_it_is_or_rested():
    state = PlayState(wounds=19, effects=(Effect("dying", lasts="removed"),))
    setup = setup_of([BRANN.changed(state=state)], foe("dsas", "Rat", 1, "0"))
    assert simulate(setup, 3).party_wins == 0
    assert simulate(setup._replace(rested=True), 3).party_wins == 1


def test_one_who_drops_and_is_healed_has_still_dropped():
    frail = hero("Ash", "", "marksman", (1, 1, 1))
    spike = {"kind": "trigger", "on": "combat-start", "targets": "enemy"}
    spike["steps"] = [{"do": "set-hp", "amount": 0}]
    trap = foe("dsas", "Trap", 30, attacks=[], abilities=["spike"])
    setup = setup_of([frail, YSOLDE], trap, abilities=[{"name": "Spike", "rules": [spike]}])
    assert any("Ash heals" in line for line in Simulator(setup).replay(1).lines)
    assert simulate(setup, 4).dropped == {"ash": 4}


def test_each_example_replays_to_its_outcome_and_seeds_differ():
    setup = setup_of([BRANN], CAPTAIN, GNOLL)
    results = simulate(setup, 60)
    assert set(results.examples) == {"win", "loss"}
    for outcome, number in results.examples.items():
        assert Simulator(setup).replay(number).outcome == outcome
    assert simulate(setup._replace(seed=2), 60) != results


def test_results_do_not_grow_with_the_number_of_fights():
    simulator = Simulator(setup_of([BRANN], GNOLL))
    few, many = (len(pickle.dumps(simulator.play(range(n)))) for n in (30, 600))
    assert many < 1.3 * few


def test_the_odds_table_is_exact_and_flags_cannot_hurt():
    imps = Group(foe=foe("dsas", "Imp", 5, "1d6", ac=4), count=3)
    blow, back = survey(setup_of([BRANN], imps)).matchups
    # 1d7+2 less 4 gives 0, 0, 1, 2, 3, 4 or 5.
    assert (blow.attack, blow.figures) == ("Bronze Hatchet", ("71.4%", "1–5", "2.1"))
    assert (back.figures[0], back.details) == ("Cannot hurt", "Imp cannot hurt Brann.")


def test_cannot_hurt_names_the_rider_that_would():
    blow, _ = survey(setup_of([BRANN], foe("dsas", "Golem", 5, ac=9))).matchups
    assert blow.details == "Brann cannot hurt Golem without Overpowering Blow."


def test_cannot_hurt_names_the_free_action_that_would():
    blow, _ = survey(setup_of([ONYX], foe("steven-universe", "Wall", 5, dr=19))).matchups
    assert blow.details == "Onyx cannot hurt Wall without Strength Boost."
    blow, _ = survey(setup_of([ONYX], foe("steven-universe", "Wall", 5, dr=60))).matchups
    assert blow.details == "Onyx cannot hurt Wall."


@pytest.mark.parametrize(
    ("horses", "said"), [(1, ""), (3, "Heroes attack up to 3 foes at once, by “Several targets”.")]
)
def test_the_verdict_says_when_heroes_attack_several_at_once(horses, said):
    setup = setup_of([JO], Group(foe=foe("steven-universe", "Horse", 9), count=horses))
    assert tactics_in_words(setup, None, Simulator(setup).play(range(5))) == said


def test_what_is_not_modelled_is_named():
    sentry = hero("Sen", "", "sentry", (6, 3, 2), "opportune-strike", "intercept", "lore")
    setup = setup_of([sentry], GNOLL, abilities=[{"name": "Lore", "text": "Knows things."}])
    assert survey(setup).caveats.not_modelled == [
        "The choices not yet made for Sen",
        "Lore",
        "Opportune Strike",
    ]
    ghoul = GHOUL.changed(details={"Special": "paralysis"})
    named = survey(setup_of([VEX], ghoul)).caveats.not_modelled
    assert {"Ember Lash", "Ghoul: paralysis", "Deeds that are only described"} <= set(named)


def test_changed_house_rules_are_among_the_assumptions():
    assumed = survey(setup_of([BRANN], GNOLL, house={"rounding": "up"})).caveats.assumed
    assert "House rules: Rounding (Up)." in assumed


@pytest.mark.parametrize("most", [0, 1, 5, 16, MOST_TRIED])
def test_the_fair_count_is_the_most_that_the_party_beats(most):
    search = searched(lambda count, fight: 0.8 if count <= most else 0.75)
    assert search.found == most and max(search.tried) <= max(2 * most, 1)


def searched(chance, deaths=lambda count: 0):
    """Each batch of a count wins just the share that `chance` gives."""
    search = CountSearch(setup_of([BRANN], CAPTAIN, GNOLL), 1)
    while not search.done:
        count, run = search.trying, search.next_run()
        while numbers := run.take():
            wins = round(len(numbers) * chance(count, numbers[0]))
            lost, dead = len(numbers) - wins, round(len(numbers) * deaths(count))
            run.record(numbers, results_of(wins, lost, costly=lost, deaths=dead))
    return search


def test_clearly_wrong_counts_get_one_batch_and_the_answer_is_settled():
    search = searched(lambda count, fight: 1 if count < 7 else 0.85 if count == 7 else 0.4)
    assert search.found == 7 and search.tried.pop(7).results.settled
    assert {run.results.fights for run in search.tried.values()} == {20}


def test_a_count_that_only_seemed_fair_in_a_few_fights_is_not_offered():
    search = searched(lambda n, fight: {1: 1, 2: 0.9, 3: 1 if fight < 20 else 0.7}.get(n, 0))
    said = "Gnoll ×2 is fair: the party wins 90%. With one more, the party wins 71%."
    assert search.answer == said


def test_a_count_that_is_won_at_the_cost_of_lives_is_not_fair():
    search = searched(lambda count, fight: 0.9, deaths=lambda count: 0.1 if count < 3 else 0.5)
    assert search.found == 2 and "someone dies in about 50%" in search.answer


def test_a_count_that_is_fair_only_with_the_pilots_tactics_is_found():
    search = CountSearch(setup_of([BRANN], GNOLL), 0)
    while not search.done:
        count, run = search.trying, search.next_run()
        if run.setup.tactics is None and not run.plan:
            run.follow(((Tactic("focus", "weakest"),),))
        wins = 18 if count <= (2 if run.setup.tactics == () else 3) else 12
        while numbers := run.take():
            run.record(numbers, results_of(wins, 20 - wins))
    assert search.found == 3


@pytest.mark.parametrize("needed_from", [3, 4])
def test_a_tactic_that_turns_a_lost_fight_round_carries_the_count_on(needed_from):
    """Without the ward, `needed_from` foes are hopeless. With it, the party can beat nine."""
    search, ward = CountSearch(setup_of([BRANN], GNOLL), 0), (Tactic("ward", "Ward"),)
    while not search.done:
        count, run = search.trying, search.next_run()
        if run.setup.tactics is None and not run.plan:
            run.follow((ward if count >= needed_from else (),))
        wins = 20 if count < needed_from else 18 if count <= 9 and any(run.played_by) else 2
        while numbers := run.take():
            run.record(numbers, results_of(wins, 20 - wins))
    assert search.found == 9 and sum(bool(run.plan) for run in search.tried.values()) <= 3


def test_a_leap_from_easy_to_hard_is_not_called_fair():
    search = searched(lambda count, fight: 0.95 if count <= 3 else 0.6)
    assert not search.is_fair
    assert search.answer.startswith("No count is fair. Gnoll ×3 is easy: the party wins 95%.")


def test_a_defeat_that_kills_no_one_is_not_called_harmless():
    assert results_of(10, 0).deaths == "No one died."
    assert "you decide what a defeat costs" in results_of(5, 5).deaths
    assert results_of(5, 5, deaths=5).deaths == "Someone dies in 50%."


def test_a_count_goes_on_from_its_first_try_when_the_pilot_finds_nothing():
    search, played = CountSearch(setup_of([BRANN], GNOLL), 0), []
    while not search.done:
        count, run = search.trying, search.next_run()
        while numbers := run.take():
            played += [(count, number) for number in numbers]
            run.record(numbers, results_of(*((17, 3) if count <= 2 else (12, 8))))
    assert search.found == 2 and len(played) == len(set(played))


def test_one_who_starts_down_is_named_and_does_not_count_as_dropping():
    poofed = PlayState(wounds=20, effects=(Effect("poofed", lasts="hours", left=96),))
    setup = setup_of([ONYX.changed(state=poofed), PIP], foe("steven-universe", "Moth", 1, "1"))
    results = simulate(setup, 20)
    assert (results.dropped[ONYX.id], results.verdict.word) == (0, "Trivial")
    assert absence_in_words(setup) == survey(setup).caveats.absence == "With Onyx starting down"
    assert absence_in_words(setup._replace(rested=True)) == ""


def test_a_hero_with_choices_still_open_is_the_first_caveat():
    setup = setup_of([BRANN, character("dsas", "Wick")], foe("dsas", "Mite", 1, "1"))
    assert caveats(setup, setup.opening()).not_modelled[0] == "The choices not yet made for Wick"


def test_a_fight_that_is_lost_more_often_does_not_sound_milder():
    for results in (results_of(99, 1, costly=45), results_of(91, 9, costly=72)):
        assert any("someone often falls" in each for each in results.verdict)
