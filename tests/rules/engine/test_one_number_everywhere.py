"""Where attacks and defences are checks, what is shown of a modifier is what is rolled."""

from fractions import Fraction

import pytest

from support.cast import JO, foe
from support.skirmish import Skirmish
from tablekeep_rules.documents.character import Adjustment
from tablekeep_rules.engine.commands import AddEffect
from tablekeep_rules.engine.fight.shorthand import effect_from
from tablekeep_rules.views.adjusting import adjusted_out_of_sight, changes_by_hand
from tablekeep_rules.views.attacked import defence_words
from tablekeep_rules.views.sheet import Sheet

CRAB = foe("steven-universe", "Crab", 30, "1d6", skill=4)
SEASICK = JO.changed(adjustments=(Adjustment(target="check_bonus", add=-2, label="Seasick"),))


def fight_with(source, typed=""):
    fight = Skirmish(source, CRAB)
    if typed:
        fight.do(AddEffect(fight.ids("Jo"), effect_from(typed, fight.fight.rulebook)))
    return fight


def numbers(fight):
    """Returns Jo's attack, defence and initiative, each as every place has it."""
    sheet = Sheet(fight.fight, fight["Jo"])
    aim, dodge = (
        next(each.roll.dice.bonus for each in sheet.checks if tag in each.tags)
        for tag in ("attack", "defend")
    )
    return (
        [aim, int(fight.option("Jo", "Crab").roll.removeprefix("d20"))],
        [dodge, int(defence_words(fight["Jo"], ()).split()[-1])],
        [sheet.values["initiative"].explained.dice.bonus],
    )


@pytest.mark.parametrize(
    ("source", "typed", "changes"),
    [
        (SEASICK, "", (-2, -2, -2)),
        (JO, "-2 checks", (-2, -2, -2)),
        (JO, "-2 attack", (-2, 0, 0)),
        (JO, "stuck legs: -2 to defend", (0, -2, 0)),
        (JO, "-2 defense rolls", (0, -2, 0)),
        (JO, "-2 to attacks, defence and checks", (-2, -2, -2)),
    ],
)
def test_a_modifier_counts_once_in_every_place(source, typed, changes):
    usual, fight = fight_with(JO), fight_with(source, typed)
    expected = [
        [each[0] + by] * len(each) for each, by in zip(numbers(usual), changes, strict=True)
    ]
    assert list(numbers(fight)) == expected
    assert (fight.odds("Jo", "Crab").to_hit < usual.odds("Jo", "Crab").to_hit) == bool(changes[0])
    assert (fight.odds("Crab", "Jo").to_hit > usual.odds("Crab", "Jo").to_hit) == bool(changes[1])


def test_a_penalty_to_defence_lets_a_blow_through():
    # 11 + 4 falls short of 10 + 6, and beats 10 + 4.
    for source, is_hurt in ((JO, False), (SEASICK, True)):
        fight = fight_with(source)
        fight.attack("Crab", "Jo", dice=[11, 10, 6][: 2 + is_hurt])
        assert (fight.hp("Jo") < fight["Jo"].max_hp) == is_hurt


def test_it_hinders_an_untrained_defence_too():
    fight = fight_with(JO.changed(sub_stats=()), "-2 defence")
    # Half of Skill 5, less 2, against the crab's 4: with ties to Jo, it misses when 4 behind.
    assert defence_words(fight["Jo"], ()).endswith("+0")
    assert fight.odds("Crab", "Jo").to_hit == 1 - Fraction(16 * 17 // 2, 400)


def test_a_modifier_is_named_on_the_screen_and_the_page():
    fight = fight_with(SEASICK)
    sheet = Sheet(fight.fight, fight["Jo"])
    assert list(adjusted_out_of_sight(sheet).values()) == ["Every check -2 (Seasick)"]
    assert changes_by_hand(sheet) == [("Seasick", "Every check -2")]
