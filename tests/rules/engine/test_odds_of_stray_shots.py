"""An attack's odds are about its target, whoever else a rider may strike."""

from tablekeep_rules.engine.odds import forecast
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.views.turn import Turn, usual_intent


def test_a_shot_that_may_stray_into_a_friend_has_exact_odds_against_the_foe():
    _, party, encounters = sample_of("deeds")
    fight = Setup(encounters[0], tuple(party), BUILT_IN.rulebook("deeds")).opening()
    slinger = next(each for each in fight if each.name == "Ulm Halfcandle")
    turn = Turn(fight, slinger, usual_intent(fight, slinger, "", ()))
    rider = next(each for each in turn.riders if each.owned.name == "Into melee")
    turn = Turn(fight, slinger, turn.toggling(rider.key))
    seen = forecast(fight, slinger, turn.attack.plan, turn.target)
    blows = forecast(fight, slinger, turn.attack.plan, turn.target, blows_only=True)
    assert not seen.blows_only
    assert (seen.victim, seen.to_hit, seen.mean) == (turn.target.id, blows.to_hit, blows.mean)
