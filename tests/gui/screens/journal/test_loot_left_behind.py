"""What fallen foes carried is not forgotten when the evening ends."""

from support.cast import HILD
from support.journal import open_page
from support.screens import press, showing, texts
from support.tracker import Gm
from tablekeep.screens.treasure.form import HandOut
from tablekeep_rules.documents.character import Character


def test_loot_stays_beside_the_page_until_it_is_handed_out(window, qtbot):
    gm = Gm.setting_up(window, [HILD], "Rat, hp 3, ac 10, 1d3, carries 6 gp")
    gm.start_in_order("Hild", "Rat")
    gm.press("Start the fight")
    gm.harm("Rat", "=0")
    gm.end()
    screen = open_page(window, "The cellar.")
    qtbot.waitUntil(lambda: "Still on the bodies: 6 gp" in texts(screen))
    press(screen, "Draft a recap")
    press(screen, "Hand it out…")
    (form,) = showing(window, HandOut)
    form.accept()
    qtbot.waitUntil(lambda: "Still on the bodies: 6 gp" not in texts(screen))
    assert window.workspace.get(Character, HILD.id).money["gp"] == HILD.money.get("gp", 0) + 6
