"""Keys go where they are meant, the right rows stay selected, and the log shows its last line."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication

from support.cast import HILD, NIX
from support.screens import texts
from support.tracker import PLAIN, Gm
from tablekeep.screens.tracker.keys import KEYS
from tablekeep.screens.tracker.log_card import LogView
from tablekeep_rules.engine.fight.history import LogEntry


@pytest.fixture
def gm(window):
    return Gm.setting_up(window, [HILD, NIX], "Rat x2 hp 9 ac 10 1d3")


def begin(gm):
    gm.start_in_order("Hild", "Nix", "Rat A")
    gm.press("Start the fight")


@pytest.mark.parametrize("box", [None, "Add a foe", "Condition", "GM note", "Name of the fight"])
def test_after_a_click_on_a_row_letters_are_keys(gm, box):
    if box:
        begin(gm)
        gm.control(box).setFocus()
    gm.select("Rat A")
    gm.keys("d")
    gm.enter(4)
    gm.control("Add a foe").setFocus()
    gm.select("Rat B")
    gm.keys("x")
    assert (gm.hp("Rat A"), "Rat B" in gm.rows, gm.page.add_bar.line.text()) == (5, False, "")


def test_a_typed_condition_waits_while_its_bearers_are_picked(gm):
    begin(gm)
    gm.keys("ccowed")
    gm.select("Rat A", "Rat B")
    gm.enter("")
    assert gm.chips("Rat A") == gm.chips("Rat B") == ["Cowed"]


@pytest.mark.parametrize("ended", [False, True])
def test_only_those_who_fail_a_group_save_take_the_damage(gm, ended):
    """Mid-fight the first of the group is the one whose turn it is."""
    begin(gm)
    if ended:
        gm.end()
    hild, nix = gm.hp("Hild", "Nix")
    gm.select("Hild", "Nix")
    gm.check("Reflex")
    gm.fill("Difficulty", 12)
    gm.key(Qt.Key.Key_Tab)
    gm.page.draft_panel.take_keyboard()
    gm.enter(19, 2)
    assert gm.page.order.selected == (NIX.id,)
    gm.keys("d")
    gm.enter(3)
    assert gm.hp("Hild", "Nix") == (hild, nix - 3)


def last_line_shows(gm):
    view = gm.page.log.view
    for _ in range(3):
        QApplication.processEvents()
    end = view.textCursor()
    end.movePosition(end.MoveOperation.End)
    return view.viewport().visibleRegion().boundingRect().contains(view.cursorRect(end))


@pytest.mark.parametrize("size", [(1280, 672), (1000, 640), (1900, 1000)])
def test_the_log_shows_its_newest_line(gm, size):
    begin(gm)
    gm.window.resize(*size)
    gm.page.log.view.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    for _ in range(12):
        gm.keys("n")
        assert last_line_shows(gm)
    gm.keys("r")
    assert last_line_shows(gm)


def test_a_reader_keeps_their_place_until_something_happens(gm):
    begin(gm)
    gm.keys("n" * 30)
    bar = gm.page.log.view.verticalScrollBar()
    bar.triggerAction(QAbstractSlider.SliderAction.SliderToMinimum)
    gm.select("Rat A")
    assert bar.value() == 0 < bar.maximum()
    gm.keys("n")
    assert last_line_shows(gm)


@pytest.mark.parametrize("key", [Qt.Key.Key_Shift, Qt.Key.Key_CapsLock, Qt.Key.Key_Control])
def test_a_key_that_types_nothing_leaves_the_hp_box_open(gm, key):
    begin(gm)
    gm.click(gm.parts("Rat B").box.center())
    gm.keys("1")
    gm.key(key)
    gm.enter("+2")
    assert gm.hp("Rat B") == 9 - 3


def test_digits_outside_a_box_start_the_selected_rows_hp_box(gm):
    begin(gm)
    gm.select("Rat B")
    gm.page.header.next.setFocus()
    gm.keys("2d1+3")
    gm.enter("")
    assert (gm.hp("Rat B"), gm.acting) == (9 - 5, "Hild")


def test_digits_with_no_one_selected_do_not_pass_the_turn(gm):
    begin(gm)
    gm.page.header.next.setFocus()
    gm.keys("12")
    gm.enter("")
    assert (gm.hp("Hild", "Rat A"), gm.acting) == ((gm.rows["Hild"].hp.maximum, 9), "Hild")


def type_by_the_clock(gm, text, gap_ms):
    """A keyboard stamps each key with its time, which QTest does not."""
    for place, letter in enumerate(text, 1):
        offer = QKeyEvent(QEvent.Type.ShortcutOverride, ord(letter.upper()), PLAIN, letter)
        offer.setTimestamp(place * gap_ms)
        offer.ignore()
        QApplication.sendEvent(gm.focused, offer)
        if not offer.isAccepted():
            shortcut = next(key for key in KEYS if letter.upper() in key.keys)
            shortcut.act(gm.page, 0)


@pytest.mark.parametrize("words", ["no one lands a hit", "later on"])
def test_words_typed_outside_a_box_change_nothing(gm, qtbot, words):
    begin(gm)
    log = gm.log
    type_by_the_clock(gm, words, 120)
    QTest.keyClick(gm.focused, Qt.Key.Key_Return)
    assert (gm.acting, gm.log) == ("Hild", log)
    gm.key(Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: "Roll 1d20" in gm.asked)


@pytest.mark.parametrize(("keys", "gap_ms"), [("nn", 120), ("ntn", 600)])
def test_a_repeated_or_unhurried_letter_is_still_a_shortcut(gm, keys, gap_ms):
    begin(gm)
    type_by_the_clock(gm, keys, gap_ms)
    assert gm.acting == "Rat A"


def test_the_condition_box_stays_put_when_another_is_selected(gm):
    begin(gm)
    before = gm.control("Condition").mapTo(gm.page.selection, QPoint())
    gm.select("Nix")
    assert gm.control("Condition").mapTo(gm.page.selection, QPoint()) == before


@pytest.mark.parametrize("button", ["Start the fight", "Roll for me"])
def test_a_die_that_cannot_be_read_is_never_rolled_over(gm, button):
    gm.fill("Hild: Initiative", "25")
    gm.control("Nix: Initiative").setFocus()
    gm.enter("")
    gm.press(button)
    assert (gm.page.running.fight.round, gm.focused.text()) == (0, "25")
    assert any("cannot show 25" in text for text in texts(gm.window))


def test_a_die_may_be_typed_with_its_own_bonus_and_no_other(gm):
    bonus = int(gm.control("Hild: Initiative").accessibleDescription().partition("d20")[2] or 0)
    gm.fill("Hild: Initiative", f"10+{bonus + 1}")
    gm.press("Start the fight")
    assert gm.sees(f"type ={11 + bonus}")
    gm.fill("Hild: Initiative", f"10+{bonus}")
    gm.press("Start the fight")
    assert "Hild, Initiative: 10 (1d20)" in gm.log


def test_the_log_has_no_sideways_bar_to_toggle_its_other_one(gm):
    """A wrapped line's last space overhangs at some widths, which once redrew the log for ever."""
    view = LogView()
    view.setParent(gm.window)
    view.show_log([LogEntry(1, "Hild attacks Rat A", ("Hild rolls 14 + 2 = 16 " * 6,))] * 2)
    view.show()
    for width in range(150, 420):
        view.setFixedSize(width, 90)
        QApplication.processEvents()
        assert not view.horizontalScrollBar().isVisible(), width
