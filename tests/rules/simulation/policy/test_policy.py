"""Both sides play sensibly, from the abilities' data alone."""

import pytest

from support.cast import BRANN, CAPTAIN, GNOLL, ODO, ONYX, YSOLDE, adventurer, foe, hero
from support.setups import setup_of, simulate
from tablekeep_rules.documents.campaign import Group
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.simulation.simulator import Simulator

PARTY_FIRST = {"initiative": "agility"}
DUMMY = foe("dsas", "Dummy", 60, attacks=[], agility=1)
OGRE = foe("dsas", "Ogre", 60, "2d6+6", ac=2, agility=1)


def log(party, *foes, number=1, **options):
    options.setdefault("house", PARTY_FIRST if party[0].system == "dsas" else {})
    return Simulator(setup_of(party, *foes, **options)).replay(number).lines


def saying(lines, *words):
    return [line for line in lines if all(word in line for word in words)]


def hurt(character, wounds, *effects):
    return character.changed(state=PlayState(wounds=wounds, effects=effects))


def test_a_foe_picks_the_attack_that_gets_through():
    attacks = [
        {"name": "Club", "damage": "1d6"},
        {"name": "Gaze", "damage": "1d4", "tags": ["ignores-armor"]},
    ]
    lines = log([BRANN], foe("dsas", "Hag", 60, attacks=attacks))
    assert saying(lines, "with Gaze") and not saying(lines, "with Club")


def test_an_attack_that_the_foe_is_immune_to_is_passed_over():
    lines = log([YSOLDE], DUMMY.changed(immunities=("fire",)))
    assert saying(lines, "with Wooden Staff") and not saying(lines, "with Wooden Wand")


def test_points_go_on_riders_until_they_run_out():
    assert len(saying(log([BRANN], DUMMY), "uses Overpowering Blow")) == 5


def test_no_points_go_on_a_blow_that_would_finish_the_foe_anyway():
    assert not saying(log([BRANN], foe("dsas", "Rat", 2, agility=1)), "uses Overpowering")


def test_a_free_rider_is_taken_only_where_it_helps():
    archer = hero("Ash", "", "marksman", (2, 7, 2), "take-aim", kit="scouts-kit")
    assert saying(log([archer], foe("dsas", "Tortoise", 20, "0", ac=8)), "uses Take Aim")
    assert not saying(log([archer], DUMMY), "uses Take Aim")


def test_the_healer_lifts_a_fallen_friend_and_leaves_a_scratch():
    fallen = hurt(BRANN, 19, Effect("dying", lasts="removed"))
    assert "Brann heals" in saying(log([fallen, YSOLDE], DUMMY), "heals")[0]
    assert not saying(log([hurt(BRANN, 1), YSOLDE], DUMMY), "uses Heal")


def test_a_cleric_asks_for_healing_when_a_friend_is_badly_hurt():
    post = foe("deeds", "Post", 80, attacks=[], ac=2)
    wounded = hurt(adventurer("Nix", "thief", "dagger"), 12)
    assert saying(log([ODO, wounded], post), "Nix heals")


def test_a_reaction_is_taken_when_it_helps_and_not_when_armour_is_enough():
    sentry = hero("Sen", "", "sentry", (6, 3, 2), "danger-sense", kit="guardians-kit")
    assert saying(log([sentry], OGRE), "uses Danger Sense")
    assert not saying(log([sentry], foe("dsas", "Imp", 30, "1d4")), "uses Danger Sense")


def test_a_finishing_move_waits_until_it_works():
    archer = hero("Ash", "", "marksman", (2, 7, 2), "headshot", kit="scouts-kit")
    lines = log([archer], foe("dsas", "Oak", 100, attacks=[], ac=2))
    (used,) = saying(lines, "uses Headshot")
    before = saying(lines[: lines.index(used)], "Oak has")[-1]
    assert int(before.split()[2]) <= 20 and lines[-1] == "Oak: Defeated."


def test_a_boost_is_used_before_the_attack_that_it_helps():
    lines = log([ONYX], foe("steven-universe", "Rock", 60, attacks=[]))
    assert lines.index("Onyx uses Strength Boost.") < lines.index(saying(lines, "Onyx attacks")[0])


def test_every_action_die_and_a_shield_bash_are_used():
    dwarf = adventurer("Dain", "dwarf", "warhammer", level=5, gear=["shield"])
    lines = log([dwarf], foe("deeds", "Wall", 200, attacks=[]))
    assert len(saying(lines[: lines.index("Round 2.")], "Dain attacks")) == 3


def test_a_wizards_second_die_is_not_spent_on_a_weapon():
    lines = log([adventurer("Ada", "wizard", "dagger", 5)], foe("deeds", "Wall", 200, attacks=[]))
    assert len(saying(lines[: lines.index("Round 2.")], "Ada attacks")) == 1


def test_an_empty_crossbow_is_loaded():
    guard = hero("Gil", "", "sentry", (1, 8, 2), gear=["light-crossbow"])
    assert len(saying(log([guard], DUMMY), "with Light Crossbow")) > 1


def test_a_taunted_foe_attacks_the_taunter():
    taunted = {"kind": "trigger", "on": "combat-start", "targets": "enemy"}
    taunted["steps"] = [{"do": "apply", "effect": "taunted", "lasts": "combat"}]
    bard = hero("Bard", "", "sentry", (6, 3, 2), "jeer", level=5)
    other = hero("Ash", "", "marksman", (2, 7, 2))
    lines = log([bard, other], OGRE, abilities=[{"name": "Jeer", "rules": [taunted]}])
    assert [line[:14] for line in saying(lines, "Ogre hits")[:2]] == ["Ogre hits Bard"] * 2


def test_foes_do_not_waste_blows_on_one_they_cannot_hurt():
    tank = hero("Tank", "", "savage", (6, 3, 2), gear=[{"name": "Plate", "armor": 20}])
    lines = log([tank, hero("Ash", "", "marksman", (2, 2, 2), level=9)], foe("dsas", "Imp", 20))
    assert saying(lines, "Imp hits Ash") and not saying(lines, "Imp hits Tank")


def test_the_party_brings_down_one_foe_before_the_next():
    lines = log([BRANN], Group(foe=foe("dsas", "Boar", 30, "1"), count=2))
    assert not saying(lines[: lines.index("Boar A: Defeated.")], "Brann hits Boar B")


def test_foes_that_gang_up_drop_the_frail_more_often():
    frail = hero("Ash", "", "marksman", (2, 7, 2), gear=["worn-shortbow"])
    party = [hero(name, "", "savage", (6, 3, 2), kit="aggressors-kit", level=3) for name in "ABC"]
    spread, ganged = (
        simulate(setup_of([frail, *party], CAPTAIN, GNOLL, foes_focus=focus), 60).dropped["ash"]
        for focus in (False, True)
    )
    assert ganged > spread + 10


ZAP = [{"do": "damage", "amount": "4d6"}]
HOMEBREW = {
    "an action": {
        "rules": [{"kind": "action", "targets": "enemy", "cost": {"ap": 1}, "steps": ZAP}]
    },
    "a rider": {"rules": [{"kind": "action", "use": "rider", "cost": {"ap": 1}, "steps": ZAP}]},
    "a reaction": {
        "rules": [
            {"kind": "trigger", "on": "incoming", "use": "reaction", "steps": [{"do": "negate"}]}
        ]
    },
    "a stance": {
        "rules": [{"kind": "action", "use": "free", "steps": [{"do": "apply"}]}],
        "effect": [{"kind": "modifier", "target": "ac", "add": 5}],
    },
    "a poison": {
        "rules": [{"kind": "action", "use": "rider", "steps": [{"do": "apply", "duration": 3}]}],
        "effect": [{"kind": "trigger", "on": "turn-end", "steps": ZAP}],
    },
}


@pytest.mark.parametrize("fields", HOMEBREW.values(), ids=HOMEBREW)
def test_homebrew_is_played_by_characters_and_foes_alike(fields):
    abilities = [{"name": "Trick", **fields}]
    trickster = hero("Tam", "", "savage", (6, 3, 2), "trick", level=3)
    assert saying(log([trickster], OGRE, abilities=abilities), "Tam uses Trick")
    sly = foe("dsas", "Fox", 60, max_ap=3, abilities=["trick"])
    assert saying(log([BRANN], sly, abilities=abilities), "Fox uses Trick")


def test_homebrew_that_only_harms_its_user_is_left_alone():
    folly = {"name": "Folly", "rules": [{"kind": "action", "use": "free", "steps": ZAP}]}
    fool = hero("Tam", "", "savage", (6, 3, 2), "folly")
    assert not saying(log([fool], DUMMY, abilities=[folly]), "Folly")


def test_a_ward_is_renewed_on_the_turn_that_it_would_end():
    savage = hero("Tam", "", "savage", (6, 3, 2), "last-stand", level=4, kit="aggressors-kit")
    giant = foe("dsas", "Giant", 999, "99", agility=1)
    lines = log([savage], giant, tactics=())
    # Each use covers his next two turns, and he falls only when he cannot pay for another.
    uses = saying(lines, "uses Last Stand")
    assert len(uses) > 1 and "(0 left)" in uses[-1]
    assert f"Round {2 * len(uses)}." in lines
