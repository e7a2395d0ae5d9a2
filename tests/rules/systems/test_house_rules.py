"""Each house rule changes a result: what it gives by default, and what it gives when switched."""

import pytest

from support.cast import (
    BRANN,
    CORRUPTED_GEM,
    JO,
    ODO,
    ONYX,
    PIP,
    VEX,
    YSOLDE,
    adventurer,
    character,
    foe,
)
from support.dsas import Duel, ada, caster, ogre
from support.games import SYSTEM_IDS, standard_rulebook
from support.skirmish import Skirmish
from tablekeep_rules.dice.typed import shown_by
from tablekeep_rules.editing.fusing import fusion_of
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.creature.problems import problems_of
from tablekeep_rules.engine.fight.draft import Draft

TROLL = foe("deeds", "Troll", 100, ac=15)
CASES = {}


def case(system, rule, option, usual, switched):
    def register(play):
        CASES[system, rule] = (play, option, usual, switched)

    return register


@case("dsas", "strength-hp", "each-level", 19, 22)
def _(house):
    return Duel(BRANN, house=house)["Brann"].max_hp


@case("dsas", "rounding", "up", (19, 5, 6), (20, 7, 7))
def _(house):
    return tuple(map(Duel(BRANN, house=house)["Brann"].number, ("max_hp", "max_ap", "ac")))


@case("dsas", "half-dice", "roll", (1, 4), (0, 3))
def _(house):
    aiming = ada("martial-artist", "precise-strike", stats=(1, 7, 1))
    odds = Duel(aiming, house=house).odds("Ada", "Ogre", "Precise Strike")
    return odds.least, odds.most


@case("dsas", "least-damage", "one", 0, 1)
def _(house):
    return Duel(BRANN, house=house).attack("Ogre", "Brann", dice=[2]).after["brann"].wounds


@case("dsas", "armor-against-ticks", "ignored", 0, 3)
def _(house):
    fight = Duel(caster("fire"), ogre(ac=3), house=house)
    fight.attack("Ada", "Ogre", "Invoke Flames", dice=[1])
    fight.next_turn()
    fight.next_turn(dice=[3])
    return fight.wounds("Ogre")


@case("dsas", "halving-order", "after", 0, 2)
def _(house):
    fight = Duel(BRANN, YSOLDE, ogre(), house=house)
    return fight.attack("Ogre", "Ysolde", dice=[11]).after["brann"].wounds


@case("dsas", "initiative", "agility", "Brann", "Ogre")
def _(house):
    fight = Duel(BRANN, ogre(agility=5), house=house, begin=False)
    lows = Draft(fight.fight, commands.Begin()).rolled(iter([0.99, 0]).__next__).after
    return lows[lows.acting].name


@case("dsas", "recovery", "ap-after-combat", 2, 0)
def _(house):
    fight = Duel(BRANN, house=house)
    fight.do(commands.AdjustPool("brann", "ap", -2))
    fight.do(commands.End())
    return fight.spent("Brann")


@case("dsas", "death", "2", [False, False], [False, True])
def _(house):
    fight = Duel(ogre(), BRANN, house=house)
    fight.hurt("Brann", 99)
    return [fight.next_turn().after["brann"].has("dead") for _ in range(2)]


@case("dsas", "level-price", "10", [], ["These levels cost 10 XP, and the ledger holds 0."])
def _(house):
    return problems_of(Duel(BRANN, house=house)["Brann"])


@case("dsas", "high-thresholds", "add-level", "1d6", "1d6+4")
def _(house):
    fight = Duel(caster("light"), ogre(tags=["undead"]), house=house)
    return str(fight.use("Ada", "Turn Evil", "Ogre", dice=[1]).questions[1].dice)


@case("dsas", "vigil", "splits", (4, 0), (4, 7))
def _(house):
    fight = Duel(BRANN, YSOLDE, ogre(), house=house)
    fight.attack("Ogre", "Ysolde", dice=[20])
    return fight.wounds("Brann", "Ysolde")


@case("deeds", "deed-die", "round", 2, 1)
def _(house):
    fight = Skirmish(adventurer("Ada", "warrior", "mace", level=5), TROLL, house=house)
    fight.attack("Ada", "Troll", dice=[2, 1])
    again = Draft(fight.fight, fight.last.command).rolled(lambda: 0.1)
    return sum(each.kind == "roll" for each in again.questions)


@case("deeds", "blighty-damage", "none", 6, 2)
def _(house):
    fight = Skirmish(VEX, TROLL, house=house)
    fight.attack("Vex", "Troll", dice=[15, 4, 2])
    return fight["Troll"].wounds


@case("deeds", "blighty-miss", "safe", True, False)
def _(house):
    fight = Skirmish(VEX, TROLL, house=house)
    return fight.attack("Vex", "Troll", "Ember Lash", dice=[2, 2]).after["vex"].has("spell-lost")


@case("deeds", "disapproval-growth", "each-failure", 1, 2)
def _(house):
    fight = Skirmish(ODO, TROLL, house=house)
    fight.attack("Odo", "Troll", "Smitey Deed", dice=[2, 4])
    return fight["Odo"].amount_of("disapproval")


@case("deeds", "shared-initiative", "always", 2, 1)
def _(house):
    pair = [adventurer(name, "thief", "dagger", player="Jo") for name in ("Ada", "Bo")]
    return len(Draft(Skirmish(*pair, house=house, begin=False).fight, commands.Begin()).open)


@case("steven-universe", "resolution-die", "2d8", "d20+4", "2d8+4")
def _(house):
    return Skirmish(ONYX, JO, house=house).option("Onyx", "Jo").roll


@case("steven-universe", "ties", "attacker", 190, 210)
def _(house):
    return Skirmish(ONYX, CORRUPTED_GEM, house=house).odds("Onyx", "Corrupted Gem").to_hit * 400


@case("steven-universe", "ranged-damage", "margin", 4 + 5 - 2, 4 + 11 - 2)
def _(house):
    fight = Skirmish(JO, CORRUPTED_GEM, house=house)
    fight.attack("Jo", "Corrupted Gem", dice=[18, 9, 4])
    return fight["Corrupted Gem"].wounds


def _level_problems(source, house):
    return [
        each for each in problems_of(Skirmish(source, house=house)[source.name]) if "evel" in each
    ]


@case("steven-universe", "first-power", "level-1", [], ["Choose the free power of level 1."])
def _(house):
    return _level_problems(ONYX, house)


@case("steven-universe", "power-price", "2", [], ["Level 2 has 2 points too many."])
def _(house):
    return _level_problems(ONYX, house)


@case("steven-universe", "initiative", "speed", "1d20+4", "4")
def _(house):
    return str(Skirmish(JO, house=house)["Jo"].explain("initiative").value)


@case("steven-universe", "half-gems", "barred", False, True)
def _(house):
    return any(
        "allows half-gems" in each for each in problems_of(Skirmish(PIP, house=house)["Pip"])
    )


@case("steven-universe", "fusion-stats", "best", 3 + 1, 3)
def _(house):
    members = [
        character("steven-universe", name, race="gem", levels=[{"stats": {"smarts": smarts}}])
        for name, smarts in (("Opal", 3), ("Ruby", 1))
    ]
    fusion = fusion_of(members, standard_rulebook("steven-universe"), ())
    return Skirmish(fusion, house=house)[fusion.name].number("smarts")


@pytest.mark.parametrize(("system", "rule"), CASES)
def test_the_house_rule_changes_the_result(system, rule):
    play, option, usual, switched = CASES[system, rule]
    assert (play({}), play({rule: option})) == (usual, switched)


def test_every_games_own_house_rules_are_covered():
    declared = {(each, rule) for each in SYSTEM_IDS for rule in standard_rulebook(each).house_rules}
    # This one is shared by all games, and is played in the tracker's tests.
    declared -= {(each, "rerolling-initiative") for each in SYSTEM_IDS}
    assert (len(declared), set(CASES)) == (25, declared)


def test_an_explanation_names_the_house_rule_that_shaped_it():
    parts = Duel(BRANN, house={"rounding": "up"})["Brann"].explain("ac").parts
    assert parts[0] == ("Half Agility (house rule: Rounding)", 2)


def test_sides_share_one_initiative_roll():
    fight = Duel(BRANN, ogre(), YSOLDE, house={"initiative": "sides"}, begin=False)
    fight.do(commands.Begin(), dice=[2, 5])
    assert [each.name for each in fight.fight] == ["Ogre", "Brann", "Ysolde"]


@pytest.mark.parametrize(("rounding", "blow", "burn"), [("down", 3, 2), ("up", 4, 3)])
def test_a_die_halved_after_rolling_rounds_as_the_table_does(rounding, blow, burn):
    house = {"half-dice": "roll", "rounding": rounding}
    fight = Duel(ada("martial-artist", "precise-strike", stats=(1, 7, 1)), house=house)
    assert fight.odds("Ada", "Ogre", "Precise Strike").most == blow
    fight = Duel(caster("fire"), house=house)
    fight.attack("Ada", "Ogre", "Invoke Flames", dice=[1])
    fight.next_turn()
    (tick,) = Draft(fight.fight, commands.NextTurn()).open
    assert shown_by(tick.dice, "5") == burn
