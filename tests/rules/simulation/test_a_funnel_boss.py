"""A boss with a breath and a summons, at the end of an evening."""

import pytest

from support.cast import CULTIST, HILD, ODO, foe
from support.import_samples import unpack
from support.setups import setup_of
from support.skirmish import Skirmish
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.foe import Summons
from tablekeep_rules.editing.prep.evenings import in_order, put_in_evening
from tablekeep_rules.engine.procedures.options import rider_options
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.survey import survey
from tablekeep_rules.views.prompts import second_chances
from tablekeep_rules.views.result import result_of

BREATH = "Brine breath"
CROWD = [HILD.changed(id=f"hild-{n}", name=f"Hild {n}") for n in range(7)]


def mother(limit="once every 3 rounds", **breath):
    block = (
        "Mother: Init +2; Atk claw +3 melee (1d2); AC 13; HD 5d8; hp 900; MV 30'; Act 2d20; "
        f"SP brine breath (20' cone, 1d6 damage, DC 12 Ref save for half, {limit}), "
        "summons 1d3 Brine Thralls once per fight; SV Fort +4, Ref +2, Will +4; AL C."
    )
    (read,) = unpack(Pasted(block)).items
    return read.changed(attacks=(read.attacks[0], read.attacks[1].changed(**breath)))


def not_modelled(boss):
    return "; ".join(survey(setup_of(CROWD, boss)).caveats.not_modelled)


@pytest.mark.parametrize(
    ("limit", "rounds"),
    [
        ("once every 3 rounds", 3),
        ("every other round", 2),
        ("once per round", 1),
        ("1/round", 1),
        ("1/4 rounds", 4),
        ("recharge 2 rounds", 2),
        ("recharges in 1d4 rounds", 3),
        ("recharge 5-6", 3),
    ],
)
def test_a_wait_between_breaths_is_read(limit, rounds):
    assert [each.recharge for each in mother(limit).attacks] == [0, rounds]


def test_a_limit_for_each_fight_is_read():
    breath = mother("twice per fight").attacks[1]
    assert (breath.uses, breath.per) == (2, "combat")


def test_a_limit_that_is_not_understood_is_named_as_not_modelled():
    assert "recharges at high tide" in not_modelled(mother("recharges at high tide"))
    assert "brine breath (" not in not_modelled(mother())


def test_a_breath_is_ready_again_three_rounds_later():
    fight = Skirmish(mother(), HILD)
    fight.attack("Mother", "Hild", weapon=BREATH, dice=[2, 20])
    waits = []
    for _ in range(4):
        waits.append(fight.option("Mother", "Hild", weapon=BREATH).obstacles)
        fight.next_turn()
        fight.next_turn()
    assert waits == [["Ready again in round 4"]] * 3 + [[]]


def test_the_simulator_waits_for_a_breath_and_catches_as_many_as_it_is_told():
    lines = Simulator(setup_of(CROWD, mother(catches=6), tactics=())).replay(1).lines
    caught = [0]
    for line in lines:
        caught += [0] * line.startswith("Round ")
        caught[-1] += f"with {BREATH}" in line
    assert caught[1:5] == [6, 0, 0, 6]
    assert "catching" in not_modelled(mother())
    assert "catching" not in not_modelled(mother(catches=6))


def test_a_summons_that_is_played_is_not_named_as_left_out():
    summons = (Summons(foe=foe("deeds", "Brine Thrall", 3), count="1d3"),)
    assert "summons" in not_modelled(mother())
    assert "summons" not in not_modelled(mother().changed(summons=summons))


def test_a_breath_gives_its_size_once_and_offers_no_range():
    fight = Skirmish(mother(), HILD, ODO)
    key = fight.attack_command("Mother", "Hild", weapon=BREATH).weapon
    offered = {each.owned.name for each in rider_options(fight.fight, fight["Mother"], key, None)}
    assert not offered & {"Medium range", "Long range", "Into melee"}
    draft = fight.attack("Mother", ["Hild", "Odo"], weapon=BREATH, dice=[2, 2, 2])
    assert sum("20' cone" in line for line in draft.lines) == 1


def test_an_encounter_joins_its_evening_last():
    listed = {}
    for name in ("Mob", "Trap", "Boss"):
        listed[name] = Encounter(id=name, system="deeds", name=name)
        listed |= {e.id: e for e in put_in_evening(listed[name], "Night one", listed.values())}
    assert [each.name for each in in_order(listed.values())] == ["Mob", "Trap", "Boss"]


@pytest.mark.parametrize(("face", "is_best"), [(1, True), (20, False)])
def test_the_best_die_of_a_roll_under_is_the_lowest(face, is_best):
    (die,) = result_of(Skirmish(HILD, CULTIST).check("Hild", "Luck", dice=[face])).dice
    assert (die.is_best, die.is_worst) == (is_best, not is_best)


def test_morale_is_not_offered_against_the_killer():
    fight = Skirmish(foe("deeds", "Giant", 50, "99"), (CULTIST, 3))
    draft = fight.attack("Giant", "Cultist A", dice=[19])
    offered = [(each.name, each.target) for each in second_chances(draft)]
    assert offered == [("Cultist A: Its allies check morale", "")]


def test_evenings_that_were_never_moved_go_by_their_numbers():
    named = {"Pell": "Evening 1", "Ghouls": "Evening 2", "Abbot": "Evening 10", "A spare": ""}
    listed = [Encounter(system="deeds", name=name, evening=e) for name, e in named.items()]
    assert [each.name for each in in_order(reversed(listed))] == list(named)


def test_a_save_a_weakness_and_regeneration_that_are_played_are_not_listed():
    block = (
        "Ghoul: Init +1; Atk claw +2 melee (1d4+1 plus paralysis) or wax +3 missile fire (1d6, "
        "range 30’); AC 12; HD 2d6; MV 30’; Act 1d20; SP paralysis (DC 12 Will save or paralyzed "
        "1d4 rounds), double damage from fire, regenerates 2 hp per round, immune to normal "
        "weapons, gaze; SV Fort +1, Ref +0, Will -1; AL C."
    )
    (ghoul,) = unpack(Pasted(block)).items
    listed = [each for each in not_modelled(ghoul).split("; ") if each.startswith("Ghoul")]
    assert listed == ["Ghoul: immune to normal weapons, gaze"]


@pytest.mark.parametrize(
    ("rider", "name", "is_listed"),
    [
        ("salt rot", "salt rot", False),
        ("grave-chill", "grave-chill", False),
        ("poison and grab", "poison", True),
    ],
)
def test_a_played_save_may_have_a_name_of_several_words(rider, name, is_listed):
    block = (
        f"Husk: Init +1; Atk claw +2 melee (1d4 plus {rider}); AC 12; HD 2d6; MV 30’; Act 1d20; "
        f"SP {name} (DC 12 Fort save or lose 1d3 Stamina); SV Fort +1, Ref +0, Will -1; AL C."
    )
    (husk,) = unpack(Pasted(block)).items
    assert ("Husk" in not_modelled(husk)) == is_listed


def test_morale_is_among_the_assumptions_with_the_tags_that_stop_it():
    assumed = survey(setup_of([HILD], CULTIST)).caveats.assumed
    assert any(each.startswith("Morale is played.") and "mindless" in each for each in assumed)
