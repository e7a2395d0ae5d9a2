import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.screens import texts
from tablekeep import widgets as w


@pytest.fixture
def box(themed, qtbot):
    pages = []

    def box(value, **options):
        field, other = w.NumberField("Gold", value, **options), w.button("Other")
        page = w.panel(w.column(w.row(field, other), w.STRETCH))
        pages.append(page)
        qtbot.addWidget(page)
        page.resize(400, 200)
        page.show()
        page.activateWindow()
        field.setFocus()
        qtbot.waitUntil(field.hasFocus)
        field.heard = []
        field.valueChanged.connect(field.heard.append)
        return field

    return box


def enter(field, text, key=Qt.Key.Key_Return):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, key)


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Tab])
@pytest.mark.parametrize(("typed", "value"), [("+10", 44), ("-10", 24), ("40+25", 65), ("=7", 7)])
def test_a_change_or_a_sum_is_applied_once(box, typed, value, key):
    gold = box(34)
    enter(gold, typed, key)
    gold.window().close()
    assert (gold.heard, gold.text()) == ([value], str(value))


def test_dice_are_rolled_and_their_faces_shown(box):
    gold = box(34)
    enter(gold, "3d1+1")
    assert gold.value() == 4
    assert "3d1+1 = 4 (3d1: 1 1 1)" in texts(gold.window())


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("1000", "999 at most"), ("-35", "0 at least"), ("2.5", "whole"), ("lots", "“lots”")],
)
def test_refused_text_stays_with_its_reason_until_escape(box, typed, reason):
    gold = box(34)
    enter(gold, typed)
    assert (gold.value(), gold.heard, gold.text()) == (34, [], typed)
    assert any(reason in text for text in texts(gold.window()))
    assert not w.all_understood(gold.window())
    QTest.keyClick(gold, Qt.Key.Key_Escape)
    assert (gold.text(), texts(gold.window())) == ("34", [])
    assert w.all_understood(gold.window())


def test_a_bonus_shows_its_sign_and_takes_the_one_typed(box):
    bonus = box(2, low=-99)
    assert bonus.text() == "+2"
    for typed in ("-1", "+3", "+3+1"):
        enter(bonus, typed)
    assert bonus.heard == [-1, 3, 4]


def test_a_debt_can_be_added_to_without_counting_twice(box):
    gold = box(-5, low=-99, signed=False)
    assert gold.text() == "−5"
    QTest.keyClick(gold, Qt.Key.Key_End)
    QTest.keyClicks(gold, "+8")
    w.commit_edits(gold.window())
    assert gold.heard == [3]


def test_a_click_selects_the_number_so_that_a_change_is_not_typed_into_it(box, qtbot):
    gold = box(34)
    gold.clearFocus()
    gold.setFocus(Qt.FocusReason.MouseFocusReason)
    gold.lineEdit().setCursorPosition(0)
    qtbot.waitUntil(lambda: gold.lineEdit().selectedText() == "34")


def test_the_arrows_step_within_the_range_and_keep_a_prefix(box):
    arrives = box(2, low=1, high=3)
    arrives.setPrefix("Round ")
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Up, Qt.Key.Key_End):
        QTest.keyClick(arrives, key)
    QTest.keyClicks(arrives, "-2\r")
    assert (arrives.heard, arrives.text()) == ([3, 1], "Round 1")


def test_a_live_box_follows_digits_and_waits_for_the_end_of_a_change(box):
    amount = box(5)
    amount.setKeyboardTracking(True)
    enter(amount, "+10")
    enter(amount, "12")
    assert amount.heard == [15, 1, 12]


def test_a_saved_number_out_of_range_is_shown_as_it_is(box):
    gold = box(0)
    gold.show_value(5000)
    QTest.keyClick(gold, Qt.Key.Key_Return)
    assert (gold.text(), gold.heard) == ("5000", [])


def test_a_click_selects_the_number_even_if_the_box_has_the_keyboard(box, qtbot):
    days = box(0)
    QTest.mouseClick(days.lineEdit(), Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: days.lineEdit().selectedText() == "0")


def test_the_working_goes_when_another_number_is_shown(box):
    gold = box(50)
    enter(gold, "-12")
    assert "50 − 12 = 38" in texts(gold.window())
    gold.show_value(7)
    assert "50 − 12 = 38" not in texts(gold.window())
