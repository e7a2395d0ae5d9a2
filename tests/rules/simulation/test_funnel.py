"""A crowd of villagers needs other answers than a party of four."""

from collections import Counter
from random import Random

from support.cast import foe
from support.games import standard_rulebook
from support.import_samples import unpack
from support.setups import setup_of, simulate
from tablekeep_rules.building import random_characters
from tablekeep_rules.documents.campaign import Hazard
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.survey import survey

VILLAGERS = [
    each.changed(player=player)
    for each, player in zip(
        random_characters(standard_rulebook("deeds"), 0, 8, Random(1)),
        ["Ann"] * 4 + ["Bo"] * 3 + ["Cy"],
        strict=True,
    )
]
MILLER = (
    "The Miller: Init +1; Atk paddle +2 melee (1d6); AC 12; HD 6d8; hp 36; MV 30'; Act 1d20; "
    "SP flour blast (20' cone, 1d4 damage, DC 11 Ref save for half, 2/day), smells fear; "
    "SV Fort +2, Ref +1, Will +2; AL C."
)


def test_the_dead_are_counted_and_so_are_players_who_lose_several_and_all():
    giant = foe("deeds", "Giant", 9999, "99", tags=["mindless"])
    results = simulate(setup_of(VILLAGERS, giant, tactics=()), 2)
    assert results.chances == "0% to win · about 8 of 8 die"
    assert results.deaths == (
        "Someone dies in 100%. On average, 8.0 of 8 die. Left with no one: Ann 100%, Bo 100%."
    )
    assert (results + results).deaths == results.deaths


def test_one_fight_of_many_gives_no_verdict():
    run, only = Run(None), Run(None, 1)
    for each in (run, only):
        each.record(each.take(), Results(Counter(win=1)))
    assert not run.has_a_verdict and only.has_a_verdict


def test_the_caveats_start_with_the_trap_and_leave_out_an_area_that_is_played():
    (miller,) = unpack(Pasted(MILLER)).items
    setup = setup_of(VILLAGERS, miller)
    setup = setup._replace(encounter=setup.encounter.changed(hazards=(Hazard(name="Pit"),)))
    named = survey(setup).caveats.not_modelled
    assert named[:3] == ["Pit", "Flour blast catching more than 3", "The Miller: smells fear"]
    assert not [each for each in named if "cone" in each]
