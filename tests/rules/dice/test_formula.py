import pickle
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.dice.formula import Formula, FormulaScope, plain_dice
from tablekeep_rules.dice.odds import Odds
from tablekeep_rules.dice.pool import Dice, as_dice
from tablekeep_rules.dice.rolling import roll
from tablekeep_rules.dice.syntax import MAX_DICE, FormulaError


class Sentry(FormulaScope):
    """Level 5, Strength 7, stunned, and holding a 2d6+1 weapon."""

    def lookup(self, name):
        return {"level": 5, "strength": 7, "weapon": Dice.of(2, 6) + 1}.get(name, 0)

    def query(self, function, words):
        return (function, words) == ("has", ("stunned",))


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("ceil(level / 2)", "3"),
        ("level / 2", "2"),
        ("1 + 2 * 3 - -1", "8"),
        ("(1 + ceil(level / 2))d(strength) + 2", "4d7+2"),
        ("half(1d(strength) + 2)", "1d4+2"),
        ("highest(weapon)", "13"),
        ("weapon - d4", "2d6-1d4+1"),
        ("if(has('stunned') and not level < 5, d6, 0)", "1d6"),
        ("if(has(“blind”) or level != 5, d6, 0)", "0"),
        ("level / 0", "0"),
        ("(level * 1000)d6", f"{MAX_DICE}d6"),
    ],
)
def test_a_formula_is_worked_out_for_its_bearer(text, amount):
    assert str(as_dice(Formula(text).amount(Sentry()))) == amount


def test_a_formula_lists_what_it_uses():
    assert Formula("max(level, 1)d(strength)").uses == {"max", "level", "strength"}


def test_formulas_and_their_errors_cross_to_worker_processes():
    assert pickle.loads(pickle.dumps(Formula("d6+level"))) == Formula("d6+level")
    error = pickle.loads(pickle.dumps(FormulaError("Wrong", "2d", 1)))
    assert (error.problem, error.text, error.position) == ("Wrong", "2d", 1)


@pytest.mark.parametrize("text", ["6#d6", "level", "max(1)", "'word'", "if(d2, 1, 5)", "(d4)d6"])
def test_plain_dice_refuse_what_is_not_one_roll(text):
    with pytest.raises(FormulaError):
        plain_dice(text)


FRAGMENTS = "d d% k kl dl 0 1 6 .5 1000 1000000 + - * / x < == ( ) , ' max( half( if( not level é"
OPERATORS = ["+", "-", "*", "/", "<", ">=", " and ", " or "]
FUNCTIONS = ["min", "max", "ceil", "abs", "half", "highest", "if", "neg", "not", "has"]

soup = st.lists(st.sampled_from([*FRAGMENTS.split(), " "]), max_size=10).map("".join)
sentences = st.recursive(
    st.sampled_from(["0", "2", "0.5", "1000000", "d6", "3d4kh2", "0d6", "level", "weapon", "'a'"]),
    lambda inner: st.one_of(
        st.builds("({}){}({})".format, inner, st.sampled_from([*OPERATORS, "d"]), inner),
        st.builds("-{}".format, inner),
        st.builds(
            "{}({})".format,
            st.sampled_from(FUNCTIONS),
            st.lists(inner, min_size=1, max_size=3).map(",".join),
        ),
    ),
    max_leaves=6,
)
anything = st.one_of(st.text(max_size=12), soup, sentences)
thorough = settings(max_examples=300)


@thorough
@given(anything)
@example("*".join("9" * 250))
@example("-" * 400 + "1")
def test_any_formula_gives_dice_that_roll_within_their_range_or_is_refused(text):
    try:
        dice = as_dice(Formula(text).amount(Sentry()))
    except FormulaError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert type(dice.bonus) is int
        assert dice.lowest <= dice.roll(Random(1).random) + dice.bonus <= dice.highest


@thorough
@given(anything)
@example("d2" + "*1" * 249)
def test_any_typed_roll_is_among_its_own_odds_or_is_refused(text):
    try:
        expression = Expression(text)
        odds = Odds.of_expression(expression)
    except FormulaError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert odds.chance(roll(expression, Random(1).random).total) > 0
