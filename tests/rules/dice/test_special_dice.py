"""Exploding dice, rerolls, successes, Fate dice and arithmetic on dice, in formulas and typed."""

import math
from fractions import Fraction
from random import Random

import icepool
import pytest
from icepool import d

from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.dice.formula import Formula, FormulaScope, plain_dice, typed_formula
from tablekeep_rules.dice.odds import Odds
from tablekeep_rules.dice.pool import Dice, as_dice
from tablekeep_rules.dice.rolling import roll
from tablekeep_rules.dice.syntax import MAX_EXPLOSIONS, FormulaError
from tablekeep_rules.dice.typed import shown_by
from tablekeep_rules.errors import TablekeepError

FATE = icepool.Die([-1, 0, 1])


class Hero(FormulaScope):
    def __init__(self, whole=math.floor, **names):
        self.rounded = whole
        self.names = {"level": 5, "power": Dice.of(1, 6), **names}

    def whole(self, number):
        return self.rounded(number)

    def lookup(self, name):
        return self.names[name]

    def query(self, function, words):
        return {("lookup", ("crits", "6", "damage")): 9}[function, words]


def worked(text, **scope):
    return as_dice(Formula(text).amount(Hero(**scope)))


def exploding(die, *faces):
    return die.explode(faces or None, depth=MAX_EXPLOSIONS)


def exploding_successes():
    """A d6 on which 5 and 6 succeed and 6 adds a die."""
    die = icepool.Die([0, 0, 0, 0, 1, 1])
    for _ in range(MAX_EXPLOSIONS):
        die = icepool.Die([0, 0, 0, 0, 1, 1 + die])
    return die


ORACLES = {
    "1d6!": lambda: exploding(d(6)),
    "3d4!+2": lambda: 3 @ exploding(d(4)) + 2,
    "2d6x>=5": lambda: 2 @ exploding(d(6), 5, 6),
    "4d4!!kh2": lambda: exploding(d(4)).highest(4, 2),
    "2d6ro1": lambda: 2 @ d(6).reroll([1], depth=1),
    "2d6ro<=2": lambda: 2 @ d(6).reroll([1, 2], depth=1),
    "4d6rr1dl1": lambda: d(6).reroll([1], depth="inf").highest(4, 3),
    "5d8ro8kl2": lambda: d(8).reroll([8], depth=1).lowest(5, 2),
    "d6ro1!": lambda: exploding(d(6).reroll([1], depth=1)),
    "10d10>=8": lambda: 10 @ d(10).map(lambda face: int(face >= 8)),
    "4d6cs<3": lambda: 4 @ d(6).map(lambda face: int(face < 3)),
    "5d10>=8f1": lambda: 5 @ d(10).map(lambda face: (face >= 8) - (face == 1)),
    "3d6!cs>=5": lambda: 3 @ exploding_successes(),
    "3d6>=5!": lambda: 3 @ exploding_successes(),
    "4dF+1": lambda: 4 @ FATE + 1,
    "5dFkh4": lambda: FATE.highest(5, 4),
    "max(1, d6 - 2)": lambda: (d(6) - 2).clip(1, None),
    "2 * d6": lambda: d(6) * 2,
    "d8 - 2 * d4!": lambda: d(8) - exploding(d(4)) * 2,
    "max(d8!, d6!)": lambda: icepool.highest(exploding(d(8)), exploding(d(6))),
    "-d7/2": lambda: -(d(7) // 2),
    "(d6/2) * 1.5": lambda: d(6) // 2 * 3 // 2,
    "ceil(d6/4 + d4/4 + 0.25)": lambda: (d(6) + d(4) + 4) // 4,
    "remainder(d20, 3)": lambda: d(20) % 3,
    "12/d4": lambda: 12 // d(4),
    "2d6 >= 5": lambda: (2 @ d(6) >= 5).if_else(1, 0),
    "2d6>=7": lambda: (2 @ d(6) >= 7).if_else(1, 0),
}


@pytest.mark.parametrize("text", ORACLES)
def test_a_formula_and_the_tray_agree_with_icepool_and_with_what_is_rolled(text):
    dice, expected = worked(text), ORACLES[text]()
    assert dice == Expression(text).dice
    odds = Odds.of(dice)
    assert {n: odds.chance(n) for n in odds.weights} == {
        n: expected.probability(n) for n in expected
    }
    assert (dice.lowest, dice.highest) == (odds.lowest, odds.highest)
    assert Odds.of(plain_dice(str(dice))) == odds
    random, rolls = Random(1).random, 600
    totals = [dice.roll(random) + dice.bonus for _ in range(rolls)]
    assert set(totals) <= odds.weights.keys()
    assert abs(sum(totals) / rolls - odds.mean) < 4 * expected.sd() / math.sqrt(rolls)


@pytest.mark.parametrize(
    ("edge", "hurts", "mean"), [(0, Fraction(433, 729), 2.3196), (1, Fraction(5057, 6561), 3.4001)]
)
def test_a_pool_of_exploding_successes_against_a_guard(edge, hurts, mean):
    pool = worked("(brawn + 2 + 2 * edge)d6!cs>=5", brawn=3, edge=edge)
    ways = Odds.of(pool).weights
    damage = Odds({0: ways[0] + ways[1]} | {n - 1 + 2: ways[n] for n in ways if n > 1})
    assert (damage.at_least(1), round(float(damage.mean), 4)) == (hurts, mean)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("step(d20 + 1, 1)", "1d24+1"),
        ("step(d4, -5)", "1d3"),
        ("step(2d6!, 1, 4, 6, 8)", "2d8!"),
        ("nth(2d20 + d14, 2)", "1d20"),
        ("nth(2d20 + d14, 9)", "1d14"),
        ("lowest(2d6 + 1)", "3"),
        ("highest(2d6! + 1)", "13"),
        ("sides(2d8 + d4) * 10 + number_of(2d8 + d4)", "83"),
        ("dice_of(d8 + 3) + 2 * bonus_of(d8 + 3)", "1d8+6"),
        ("more(max(1, d6 - 2), 1)", "max(1, 2d6-2)"),
        ("larger(power + d4, 2)", "1d8+1d4"),
        ("half(2 * d8)", "2*1d4"),
        ("half(d2!)", "1d1"),
        ("advantage(d20 + 2)", "2d20kh1+2"),
        ("advantage(disadvantage(d20))", "1d20"),
        ("(level)d10kh(level - 2)", "5d10kh3"),
        ("3d10cs>=(level)", "3d10cs>=5"),
        ("rolled(power) * 2", "1d6*2"),
        ("lookup('crits', level + 1, 'damage')", "9"),
    ],
)
def test_formulas_change_and_measure_dice(text, result):
    assert str(worked(text)) == result


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("power * 2", "7"),
        ("max(1, power)", "3"),
        ("power > 3", "1"),
        ("(power)d4", "3d4"),
        ("if(power, 1, 5)", "1"),
        ("if(d2, 1, 5)", "1"),
        ("d6 + level / 2", "1d6+2"),
        ("level / 2 * 2", "5"),
        ("highest(2d6) * 2", "24"),
        ("level>=8", "0"),
        ("max(1,100)", "100"),
    ],
)
def test_formulas_of_the_first_pack_format_keep_their_meaning(text, result):
    assert str(worked(text)) == result


@pytest.mark.parametrize(("saved", "dice"), [("(3*1.5)d6", "4d6"), ("d6+1/0", "1d6")])
def test_odd_sums_that_a_file_may_hold_still_open(saved, dice):
    assert str(plain_dice(saved)) == dice


def test_dividing_dice_in_a_formula_rounds_as_the_house_rule_says():
    assert Odds.of(worked("d3 / 2", whole=math.ceil)).weights == {1: 2, 2: 1}
    assert Odds.of(worked("floor(d3 / 2)", whole=math.ceil)).weights == {0: 1, 1: 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("if(10d10>=8, 1, 2)", "test cannot roll"),
        ("level > 2 and d6 > 3", "test cannot roll"),
        ("(d4)d6", "cannot be rolled"),
        ("5d6!>=5", "!cs>=5"),
        ("2d(level)>=4", "comparing the total"),
        ("d6rr<=6", "without end"),
        ("d1!", "without end"),
        ("5d10f1", "taken off successes"),
        ("d2" + "*1" * 11, "10 calculations"),
    ],
)
def test_a_formula_is_refused_with_its_remedy(text, cause):
    with pytest.raises(FormulaError, match=cause):
        Formula(text)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("4d6d1", "4d6kh3"),
        ("4d6pl1", "4d6kh3"),
        ("1d6e6", "1d6x=6"),
        ("5d6xcs>=5", "5d6!cs>=5"),
        ("4df", "4dF"),
        ("d20 adv", "2d20kh1"),
        ("1d20+5 Disadvantage", "2d20kl1+5"),
        ("d20 adv + 3", "2d20kh1+3"),
        ("1W6+2", "1d6+2"),
        ("w20", "1d20"),
        ("/r 2d6+1", "2d6+1"),
        ("!roll 1d20+5 to hit", "1d20+5"),
        ("[[1d8+3]]", "1d8+3"),
        ("1d8[slashing] + 2d6 [fire]", "1d8+2d6"),
        ("1d20+4 # Perception", "1d20+4"),
        ("1,000 + d1,000", "1d1000+1000"),
        ("max(1,100) + d4", "1d4+100"),
        ("d20+1d", "1d24"),
        ("d20-2d+3", "1d14+3"),
        ("3d6x10", "3d6*10"),
    ],
)
def test_dice_from_other_tools_are_read_in_any_box(typed, meant):
    assert str(Expression(typed).dice) == str(plain_dice(typed)) == meant
    assert str(typed_formula(typed).amount(Hero())) == meant


@pytest.mark.parametrize(
    ("typed", "taken", "other"),
    [
        ("1/2d4", "floor(1/(2d4))", "1d4/2"),
        ("6x3d6", "6*3d6", "6#3d6"),
        ("2d6x6", "2d6*6", "x=6"),
        ("4d6r1", "4d6rr1", "ro1"),
        ("10d10>8", "10d10cs>=9", ">=8"),
        ("2d6ro<3", "2d6ro<=2", "<=3"),
        ("5d6!>=5", "5d6x>=5", "!cs>=5"),
        ("d8 [+1d4 fire]", "1d8", "only a remark"),
    ],
)
def test_a_form_with_two_meanings_is_shown_as_read_or_refused_with_both(typed, taken, other):
    reading = Expression(typed).reading
    assert reading.startswith(f"Read as {taken}. ")
    assert other in reading
    with pytest.raises(FormulaError) as refusal:
        plain_dice(typed)
    assert other in refusal.value.problem


@pytest.mark.parametrize("typed", ["6#3d6", "/r 6 # 3d6", "!rr 6 3d6"])
def test_a_roll_can_be_asked_for_several_times(typed):
    assert Expression(typed).reading == "Read as 6 rolls of 3d6."


def test_ordinary_dice_need_no_reading():
    assert Expression("4d6kh3 + max(0, d% - 5)").reading == ""


@pytest.mark.parametrize(
    ("text", "faces", "shown", "total"),
    [
        ("2d6!", (6, 2, 6, 1), "2d6!: 6 2 6 1", 15),
        ("2d6ro1", (1, 1, 1, 4), "2d6ro1: (1) (1) 1 4", 5),
        ("2d6!kh1", (6, 5, 1), "2d6!kh1: 6 (5) 1", 7),
        ("3d6!cs>=5", (6, 2, 5, 5), "3d6!cs>=5: 6 2 5 5", 3),
    ],
)
def test_rolled_and_real_dice_fall_in_the_same_order(text, faces, shown, total):
    draws = iter((face - 0.5) / 6 for face in faces)
    rolled = roll(Expression(text), lambda: next(draws))
    assert (rolled.faces, rolled.total) == (shown, total)
    assert shown_by(plain_dice(text), " ".join(map(str, faces))) == total


@pytest.mark.parametrize(
    ("text", "face", "total"), [("d6!", 6, 6 * (MAX_EXPLOSIONS + 1)), ("d6rr6", 6, 5)]
)
def test_a_die_that_always_shows_the_same_face_comes_to_rest(text, face, total):
    assert plain_dice(text).roll(lambda: (face - 0.5) / 6) == total


@pytest.mark.parametrize(
    ("dice", "typed", "shown"),
    [
        ("d6!", "4", 4),
        ("d6!", "6+3", 9),
        ("d6!", "9", 9),
        ("2d6rr1", "1 4 1 1 3", 7),
        ("5d6cs>=5", "2", 2),
        ("4dF+2", "+ - 0 +", 1),
        ("4dF", "--0-", -3),
        ("4dF", "1 -1 -1 0", -1),
        ("4dF", "-2", -2),
        ("4dF", "+2", 2),
        ("max(1, d6-2)", "2", 1),
        ("2*d6+1", "4", 8),
    ],
)
def test_real_dice_are_typed_as_faces_or_a_total(dice, typed, shown):
    assert shown_by(plain_dice(dice), typed) == shown


@pytest.mark.parametrize(
    ("dice", "typed", "cause"),
    [
        ("d6!", "6", "rolled again"),
        ("2d6!", "3 4 5", "not 3 numbers"),
        ("5d6cs>=5", "6", "0 to 5"),
        ("4dF", "2 0 0 0", "dF cannot show 2"),
    ],
)
def test_real_dice_that_cannot_have_fallen_so_are_refused(dice, typed, cause):
    with pytest.raises(TablekeepError, match=cause):
        shown_by(plain_dice(dice), typed)


PIECES = [
    *("d6", "3d4", "2d2", "dF", "d", "w", "0", "1", "2", "5", ",000", ".5", "!", "!!", "x", "e"),
    *("r", "ro", "rr", "cs", "f", "kh", "dl", ">", ">=", "<", "=", "+", "-", "*", "/", "↑", "("),
    *(")", ",", "max(", "ceil(", "half(", "step(", " ", " adv", "+1d", "#", "[", "]", "/r ", "İ"),
]


def test_any_jumble_is_refused_at_a_place_or_rolls_within_odds_that_its_printed_form_shares():
    random, read = Random(3), 0
    for _ in range(6000):
        start = random.choice(["", "d6", "3d4", "3d4"])
        text = start + "".join(random.choices(PIECES, k=random.randint(1, 5)))
        try:
            expression = Expression(text)
            odds = Odds.of_expression(expression, 200_000)
        except FormulaError as error:
            assert 0 <= error.position <= len(text), text
            continue
        read += 1
        dice = expression.dice
        assert odds.chance(roll(expression, random.random).total) > 0, text
        assert dice.lowest <= odds.lowest <= odds.highest <= dice.highest, text
        assert Odds.of(plain_dice(str(dice))) == odds, text
        assert expression.reading == "" or str(dice) in expression.reading
    assert read > 300


@pytest.mark.parametrize("piece", ["[", "(", "[[", "d6!", "#", " ", "1,000", "max("])
@pytest.mark.parametrize("length", [500, 4_000_000])
def test_a_flood_of_one_piece_is_refused(piece, length):
    with pytest.raises(FormulaError):
        Expression(piece * (length // len(piece)))
