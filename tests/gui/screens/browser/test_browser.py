import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from support.cast import BRANN, HILD
from support.screens import assert_usable, named, press, texts
from tablekeep_rules.documents.character import Character

LEVEL_THREE = BRANN.changed(levels=(*BRANN.levels, BRANN.levels[1].with_answer("picks", ())))


@pytest.fixture
def browser(window):
    window.workspace.save(LEVEL_THREE)
    return window.go("abilities")


def names(browser):
    return [each.entry.name for each in browser.results.source.items]


def test_typing_finds_an_ability_and_shows_its_ruling(browser, qtbot, qtmodeltester):
    qtbot.keyClicks(browser.search, "intercpet")
    shown = texts(browser.detail)
    assert shown[0] == "Intercept"
    assert any(text.startswith("RULING") for text in shown)
    qtmodeltester.check(browser.results.model())
    assert_usable(browser, within=(960, 540))


def test_the_arrow_keys_steer_from_the_search_field(browser, qtbot, qtmodeltester):
    qtbot.keyClick(browser.search, Qt.Key.Key_Down)
    assert texts(browser.detail)[0] == names(browser)[1]
    qtmodeltester.check(browser.results.model())


def test_filters_narrow_by_game_class_cost_and_kind(browser):
    browser.game.choose("dsas")
    browser.source.choose("dsas/sentry")
    browser.cost.choose("4")
    assert names(browser) == ["Return to Sender"]
    browser.kind.choose("item")
    assert "Nothing matches" in texts(browser)
    press(browser, "Clear the search and filters")
    assert len(names(browser)) > 85


def test_dice_are_worked_out_for_the_chosen_character(browser):
    browser.character.choose("brann")
    browser.reveal("dsas/overpowering-blow")
    assert "Roll 3d7." in texts(browser.for_character)


def test_an_open_ability_is_added_and_that_undoes(browser, window, qtbot):
    browser.character.choose("brann")
    browser.kind.choose("ability")
    press(browser, "Can take it now")
    qtbot.waitUntil(lambda: "so far" not in browser.count.text())
    assert ("Follow Up" in names(browser), "Godslayer" in names(browser)) == (True, False)
    browser.reveal("dsas/follow-up")
    press(browser, "Add")
    assert window.workspace.get(Character, "brann").levels[2].picked("picks") == ("follow-up",)
    window.undo()
    assert window.workspace.get(Character, "brann").levels[2].picked("picks") == ()


def test_a_link_leads_to_a_term_that_the_search_hides(browser, qtbot):
    qtbot.keyClicks(browser.search, "stormbrow")
    press(browser, "Stunned")
    assert texts(browser.detail)[0] == "Stunned"


def test_a_table_shows_its_rows(browser):
    browser.reveal("deeds/spellburn-costs")
    assert texts(browser.detail).count("21") == 1


@pytest.mark.parametrize(
    ("typed", "screen"), [("brann", "characters"), ("stoneskin", "abilities"), ("dice", "dice")]
)
def test_ctrl_k_finds_anything_from_anywhere(browser, window, qtbot, typed, screen):
    window.go("dice" if screen != "dice" else "abilities")
    qtbot.keyClick(window, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    field = QApplication.activePopupWidget().search
    qtbot.keyClicks(field, typed)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert window.screen_id == screen


def test_ctrl_k_takes_dice_to_the_tray(window, qtbot):
    window.run("search")
    field = QApplication.activePopupWidget().search
    qtbot.keyClicks(field, "3d7+2")
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert named(window.current_screen, "Dice").text() == "3d7+2"


def test_one_escape_closes_ctrl_k_whatever_is_typed(window, qtbot):
    window.run("search")
    field = QApplication.activePopupWidget().search
    qtbot.keyClicks(field, "dang")
    qtbot.keyClick(field, Qt.Key.Key_Escape)
    assert QApplication.activePopupWidget() is None


def test_lines_keep_a_readable_length_at_4k(browser, window):
    window.resize(3840, 2160)
    assert texts(browser.detail)
    assert browser.detail.width() < 850 and browser.results.width() < 600


def test_the_next_entry_is_read_from_its_top(browser, window):
    window.resize(960, 540)
    browser.reveal("deeds/warrior")
    texts(browser)
    bar = browser.detail.verticalScrollBar()
    bar.setValue(bar.maximum())
    assert bar.value() > 0
    browser.reveal("deeds/wizard")
    assert (texts(browser.detail)[0], bar.value()) == ("Wizard", 0)


def test_a_character_of_another_game_can_be_chosen_next(browser, window):
    window.workspace.save(HILD)
    texts(browser)
    browser.character.choose("brann")
    browser.character.choose("hild")
    assert "Fighty Deed" in names(browser) and "Intercept" not in names(browser)
