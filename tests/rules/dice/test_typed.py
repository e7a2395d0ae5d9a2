import pytest

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.typed import shown_by
from tablekeep_rules.errors import TablekeepError


@pytest.mark.parametrize(
    ("dice", "typed", "shown"),
    [
        ("2d6+2", "5 4", 9),
        ("2d6+2", "5+4", 9),
        ("2d6+2", " 9 ", 9),
        ("2d6+2", "=11", 9),
        ("2d20kh1", "3, 17", 17),
        ("1d7+1d4", "7 4", 11),
    ],
)
def test_faces_or_a_total(dice, typed, shown):
    assert shown_by(plain_dice(dice), typed) == shown


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("7 1", "cannot show 7"), ("13", "2 to 12"), ("1 2 3", "2 faces"), ("six", "such as 5")],
)
def test_what_the_dice_cannot_show_is_refused(typed, cause):
    with pytest.raises(TablekeepError, match=cause):
        shown_by(plain_dice("2d6"), typed)
