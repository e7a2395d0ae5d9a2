import pytest
from PySide6.QtCore import Qt

from support.screens import assert_usable, named, press, texts
from tablekeep.screens.dice_tray.field import with_bonus, with_die
from tablekeep.workspace.rolls import HISTORY_LENGTH


@pytest.fixture
def tray(window):
    return window.go("dice")


@pytest.fixture
def type_dice(qtbot, tray):
    def type_dice(text, *, enter=False):
        tray.field.selectAll()
        qtbot.keyClicks(tray.field, text)
        if enter:
            qtbot.keyClick(tray.field, Qt.Key.Key_Return)

    return type_dice


def history(tray):
    return [(past.title, int(past.total)) for past in tray.rolls.items]


def test_rolls_show_their_dice_and_join_the_history(tray, type_dice, qtmodeltester):
    type_dice("3d1+2", enter=True)
    type_dice("4d1kh3", enter=True)
    assert history(tray) == [("4d1kh3", 3), ("3d1+2", 5)]
    assert tray.total.text() == "3"
    assert named(tray, "Dice rolled").accessibleDescription() == "4d1kh3: 1 1 1 (1)"
    qtmodeltester.check(tray.history.model())
    assert_usable(tray)


def test_an_earlier_roll_can_be_looked_at_rolled_again_and_cleared(tray, type_dice, qtbot):
    type_dice("3d1", enter=True)
    type_dice("7d1", enter=True)
    qtbot.keyClick(tray.history, Qt.Key.Key_Down)
    assert tray.total.text() == "3"
    tray.history.activated.emit(tray.history.currentIndex())
    assert history(tray) == [("3d1", 3), ("7d1", 7), ("3d1", 3)]
    press(tray, "Clear")
    assert (history(tray), tray.total.text()) == ([], "–")


def test_the_history_keeps_the_latest_rolls(tray, type_dice):
    type_dice("1", enter=True)
    type_dice("2")
    for _ in range(HISTORY_LENGTH):
        tray.roll()
    assert history(tray) == [("2", 2)] * HISTORY_LENGTH


def test_tapped_dice_gather_until_they_are_rolled(tray):
    for name in ("d7", "d7", "+1", "d4", "+1"):
        press(tray, name)
    assert tray.field.text() == "2d7+d4+2"
    press(tray, "Roll")
    assert 5 <= int(tray.total.text()) <= 20
    press(tray, "d20")
    assert tray.field.text() == "d20"


@pytest.mark.parametrize(
    ("text", "with_d6", "less_one"),
    [
        ("", "d6", "-1"),
        ("2d6 + 1", "3d6+1", "2d6"),
        ("d60", "d60+d6", "d60-1"),
        ("d8-d6", "d8-d6+d6", "d8-d6-1"),
        ("d4 − 2", "d4+d6-2", "d4-3"),
        ("d4*-2", "d4*-2+d6", "d4*-2-1"),
        ("d4+", "d4+d6", "d4-1"),
    ],
)
def test_taps_add_to_whatever_is_typed(text, with_d6, less_one):
    assert (with_die(text, 6), with_bonus(text, -1)) == (with_d6, less_one)


def test_the_chance_of_at_least_a_number_follows_the_dice(tray, type_dice, qtbot):
    type_dice("2d6")
    assert {"2d6: 2 to 12, 7 on average", "58.3%", "7 in 12"} <= set(texts(tray))
    target = named(tray, "At least")
    target.selectAll()
    qtbot.keyClicks(target, "11")
    assert "1 in 12" in texts(tray)
    assert [bar.label for bar in tray.odds.chart.bars if bar.lit] == ["11", "12"]
    type_dice("2d20kh1")
    assert "75%" in texts(tray)


def test_clicking_a_bar_aims_at_its_total(tray, qtbot):
    chart = named(tray, "Chance of each total")
    qtbot.mouseClick(chart, Qt.MouseButton.LeftButton, pos=chart.slot(19).center().toPoint())
    assert (tray.odds.target.value(), tray.odds.chance.text()) == (20, "5%")


def test_a_mistake_is_marked_at_its_place_and_rolls_nothing(tray, type_dice):
    type_dice("2d6 + <b>x", enter=True)
    assert (tray.field.fault, tray.field.cursorPosition(), history(tray)) == (6, 6, [])
    assert "found “<”" in tray.message.text()
    assert_usable(tray)
    type_dice("2d6")
    assert tray.field.fault is None


@pytest.mark.parametrize("text", ["2d", "2d6+", "max(0, ", "4d6kh3+ma", "4d6d"])
def test_unfinished_dice_are_a_mistake_only_once_they_are_rolled(tray, type_dice, text):
    type_dice(text)
    assert tray.field.fault is None
    press(tray, "Roll")
    assert tray.field.fault is not None


def test_heavy_odds_wait_until_they_are_asked_for(tray, type_dice):
    type_dice("1000d10")
    assert tray.odds.odds is None
    press(tray, "Work out the odds")
    assert "1000d10: 1000 to 10000, 5500 on average" in texts(tray)
    assert len(tray.odds.chart.bars) <= 300


def test_dice_beyond_counting_can_still_be_rolled(tray, type_dice):
    type_dice("1000d10000", enter=True)
    press(tray, "Work out the odds")
    assert any("too many outcomes" in text for text in texts(tray))
    assert 1000 <= int(tray.total.text()) <= 10_000_000
    assert_usable(tray)


def test_the_tray_says_how_it_read_dice_from_another_tool(tray, type_dice):
    type_dice("/r 10d10>=8 [stealth]")
    assert tray.message.text() == "Read as 10d10cs>=8. Each 8 to 10 is a success."
    assert tray.odds.odds.mean == 3


def test_several_rolls_at_once_all_join_the_history(tray, type_dice):
    type_dice("3#2d1", enter=True)
    assert history(tray) == [("3#2d1", 2)] * 3
    assert tray.message.text().endswith("They came to 2, 2, 2.")
