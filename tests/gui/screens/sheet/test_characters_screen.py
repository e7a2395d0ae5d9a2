import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from support.building import Builder
from support.cast import BRANN, GHOUL, HILD, JO, ONYX, VEX, YSOLDE
from support.games import standard_rulebook
from support.screens import assert_usable, find, named, press, showing, texts
from tablekeep import widgets as w
from tablekeep.screens.sheet.figures import FigureButton
from tablekeep.screens.sheet.own_window import SheetWindow
from tablekeep.screens.sheet.stat_block import StatBlock
from tablekeep.workspace.recovery import RecoveryDialog
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.views.sheet import Sheet

PASS = Campaign(id="pass", system="dsas", name="Pass", party=("brann",))


def listed(window):
    showing(window)
    return [each.name for each in window.current_screen.roster.list.proxy.items]


def choose(window, button, title):
    menu: QMenu = named(window, button).menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == title).trigger()


def test_an_empty_library_offers_a_start_and_a_built_character_opens(window):
    assert "Welcome to Tablekeep" in texts(window)
    press(window, "New character")
    Builder.of(window).build("dsas")
    assert listed(window) == ["Brann"]
    assert named(window, "Armor Class", FigureButton).figure.text == "6"


def test_the_welcome_page_starts_the_campaigns_fight_a_part_at_a_time(window, workspace, qtbot):
    campaign = Campaign(system="dsas", name="Ashen Pass")
    workspace.save(campaign)
    workspace.set_campaign(campaign.id)
    named(window, "New fight").click()
    assert window.filling.is_busy
    qtbot.waitUntil(lambda: not window.filling.is_busy)
    assert window.current_screen.page.running.file.campaign == campaign.id


def test_search_and_sort(window, workspace, qtmodeltester):
    workspace.save(BRANN, HILD, ONYX.changed(player="Zoë"))
    assert listed(window) == ["Brann", "Hild", "Onyx"]
    press(window, "Show or hide the list")
    qtmodeltester.check(window.current_screen.roster.list.model())
    choose(window, "Sort by", "By level")
    assert listed(window) == ["Hild", "Brann", "Onyx"]
    for query, found in (("sentry", ["Brann"]), ("nobody", []), ("zoe", ["Onyx"])):
        named(window, "Search characters").setText(query)
        assert listed(window) == found
    window.go("characters", "hild")
    assert window.current_screen.page.sheet.who.name == "Hild"


def test_enter_goes_from_a_search_to_the_sheet_that_it_found(window, workspace):
    workspace.save(BRANN, HILD)
    assert listed(window) == ["Brann", "Hild"]
    window.focus_search()
    search, page = named(window, "Search characters"), window.current_screen.page
    QTest.keyClicks(search, "hil\r")
    assert page.sheet.who.name == "Hild"
    assert page.isAncestorOf(window.focusWidget())


def test_the_list_follows_the_campaign_and_the_party_can_change(window, workspace):
    workspace.save(BRANN, YSOLDE, PASS)
    workspace.set_campaign("pass")
    assert listed(window) == ["Brann"]
    press(window, "Show or hide the list")
    named(window.current_screen, "Campaign", w.DropDown).choose("+none")
    assert listed(window) == ["Ysolde"]
    choose(window, "More", "Add to the party of Pass")
    assert workspace.campaign.party == ("brann", "ysolde")
    window.go("characters", "brann")
    choose(window, "More", "Remove from the party of Pass")
    assert workspace.campaign.party == ("ysolde",)


def test_duplicate_and_delete_both_undo(play, window):
    play(BRANN)
    choose(window, "More", "Duplicate")
    assert listed(window) == ["Brann", "Brann (copy)"]
    choose(window, "More", "Delete")
    assert listed(window) == ["Brann"]
    window.run("undo")
    assert listed(window) == ["Brann", "Brann (copy)"]
    window.run("undo")
    assert listed(window) == ["Brann"]


def test_a_sheet_in_its_own_window_is_the_same_character(play, window, workspace):
    brann = play(BRANN)
    choose(window, "More", "Open in its own window")
    own = find(window, SheetWindow)
    press(own, "Lower AP")
    assert brann.pools["ap"] == 4
    assert_usable(own, within=(960, 540))
    workspace.delete(workspace.get(Character, "brann"))
    assert not own.isVisible()


def test_earlier_versions_are_a_click_away(play, window):
    play(BRANN)
    choose(window, "More", "Earlier versions…")
    dialog = find(window, RecoveryDialog)
    assert dialog.isVisible()
    dialog.reject()


def test_export_copies_the_sheet_for_a_chat(play, window, qapp):
    play(BRANN)
    choose(window, "Export", "Copy for a chat")
    assert qapp.clipboard().text().startswith("# Brann")


@pytest.mark.parametrize("size", [(960, 540), (1280, 720), (2560, 1440)])
def test_every_tab_of_every_game_fits(play, window, size):
    window.resize(*size)
    for character in (YSOLDE, VEX, ONYX, JO.changed(name="<b>Jo</b> " * 30)):
        player = play(character)
        player.use("Unarmed")
        for tab in ("Gear", "Story", *["Spells"] * bool(character.answer("spells")), "Sheet"):
            player.tab(tab)
            assert_usable(window, within=size)


@pytest.mark.parametrize("system", ["dsas", "deeds", "steven-universe"])
def test_a_character_with_no_choices_made_has_a_sheet(play, system):
    blank = play(Character(system=system))
    assert named(blank.page, "Open the builder")
    blank.tab("Gear")
    assert_usable(blank.window)


def test_a_narrow_window_shows_the_list_or_the_sheet(play, window, workspace):
    window.resize(960, 540)
    workspace.save(YSOLDE)
    brann = play(BRANN)
    brann.press("Show or hide the list")
    cards = named(window, "Characters", w.CardList)
    assert not brann.page.isVisible()
    at = cards.visualRect(cards.proxy.index_of("ysolde")).center()
    QTest.mouseClick(cards.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert brann.page.isVisible() and brann.page.sheet.who.name == "Ysolde"


def test_a_stat_block_shows_a_foes_numbers(themed, qtbot):
    block = StatBlock()
    qtbot.addWidget(block)
    block.show_sheet(Sheet.of(GHOUL, standard_rulebook("deeds")))
    shown = {tile.figure.name: tile.figure.text for tile in showing(block, FigureButton)}
    assert (shown["Hit Points"], shown["Armor Class"]) == ("20", "12")


def test_the_list_is_up_before_the_rules_are_imported():
    code = "import sys, tablekeep.screens.sheet.screen; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [name for name in loaded if ".engine" in name or ".builder" in name]


def test_the_order_and_the_open_sheet_outlast_a_restart(open_window):
    window = open_window()
    window.workspace.save(HILD)
    window.workspace.save(BRANN)
    screen = window.go("characters", BRANN.id)
    press(window, "Show or hide the list")
    by_level = named(screen, "Sort by").menu().actions()[1]
    by_level.trigger()
    window.close()
    listed = open_window().go("characters").roster.list
    assert [each.name for each in listed.source.items] == ["Hild", "Brann"]
    assert (listed.current.name, listed.isVisible()) == ("Brann", True)
