"""Dice that lie on the table stay as they fell when their roll gains others."""

import pytest

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.kept import fitted, lying, together
from tablekeep_rules.dice.typed import read_roll


@pytest.mark.parametrize(
    ("first", "typed", "total"),
    [
        ("2d6", "7", 7 + 5),
        ("2d6", "3 4", 7 + 5),
        ("2d20kh1", "4 17", 17 + 5),
        ("1d6!", "6 2", 8 + 5),
    ],
)
def test_the_best_of_two_new_dice_is_added_to_what_was_thrown(first, typed, total):
    thrown, whole = plain_dice(first), plain_dice(f"{first} + 2d8kh1")
    kept, rest = fitted(whole, lying(thrown, read_roll(thrown, typed)))
    assert rest == plain_dice("2d8kh1")
    assert together(whole, kept + lying(rest, read_roll(rest, "2 5"))) == total
