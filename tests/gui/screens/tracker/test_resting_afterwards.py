"""A rest shows what it still waits for."""

from support.cast import JO, ONYX
from support.screens import press, showing
from support.tracker import Gm
from tablekeep.play.rest import RestPanel


def test_the_end_card_scrolls_to_the_question_that_passing_time_asks(window, qtbot):
    window.resize(1280, 720)
    gm = Gm.setting_up(window, [ONYX, JO], "Beast hp 4 1d8, carries a whistle")
    gm.start_in_order("Onyx", "Jo", "Beast")
    gm.enter("")
    gm.harm("Jo", "=-2")
    gm.harm("Beast", "=0")
    gm.end()
    gm.press("Pass time")
    gm.fill("Hours", "5")
    gm.press("Apply")
    (panel,) = showing(gm.screen, RestPanel)
    accept = gm.control("Accept")
    assert panel.isAncestorOf(accept)
    qtbot.waitUntil(lambda: accept.visibleRegion().boundingRect() == accept.rect())


def test_a_rest_leads_to_the_fight_that_is_in_its_way(window):
    gm = Gm.setting_up(window, [ONYX], "Beast hp 4 1d8")
    window.go("campaign")
    press(window.current_screen, "Rest")
    (panel,) = showing(window, RestPanel)
    press(panel, "Open “Fight 1”")
    assert window.current_screen is gm.screen
    assert not showing(window, RestPanel)
