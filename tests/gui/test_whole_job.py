"""Make a character, read its sheet, look something up, fight, quit, come back and print."""

import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QFileDialog

from support.building import Builder
from support.screens import press, showing, texts
from support.tracker import Gm
from tablekeep.printing.dialog import PrintDialog

# The character's HP, an ability, a foe's line, the dice typed for a hit each way, and the
# damage that those come to.
GAMES = {
    "dsas": (19, "Intercept", "hp 20 ac 2 1d6+4", [5], 5 + 2 - 2, [5], 5 + 4 - 6),
    "deeds": (29, "Fighty Deed", "hp 20 ac 12 1d6", [11, 4, 5], 5 + 4 + 1, [15, 3], 3),
    "steven-universe": (
        20,
        "Strength Boost",
        "hp 20 dr 2 1d6",
        [15, 5, 4],
        4 + 5 - 2,
        [18, 2, 3],
        3,
    ),
}


def strike(gm, target, dice):
    """Enter accepts a result that is waiting on its preview."""
    before = gm.hp(target)
    gm.attack(target, *dice)
    if gm.hp(target) == before:
        gm.enter("")


@pytest.mark.parametrize("system", GAMES)
def test_from_a_blank_library_to_a_printed_sheet(system, open_window, qtbot, tmp_path, monkeypatch):
    hp, ability, foe, our_dice, dealt, their_dice, taken = GAMES[system]
    window = open_window()
    hero = Builder.new(window).build(system)
    assert {hero.name, str(hp)} <= set(texts(window.current_screen))

    browser = window.go("abilities")
    qtbot.keyClicks(browser.search, ability.lower())
    assert texts(browser.detail)[0] == ability

    gm = Gm(window)
    gm.press("New fight")
    gm.enter(f"Wolf {foe}", f"Bear {foe}")
    gm.start_in_order("Bear", hero.name, "Wolf")
    gm.press("Start the fight")
    assert list(gm.rows) == ["Bear", hero.name, "Wolf"]
    strike(gm, hero.name, their_dice)
    gm.keys("n")
    strike(gm, "Wolf", our_dice)
    gm.keys("n")
    left = (gm.acting, gm.hp(hero.name, "Wolf", "Bear"), gm.log)
    assert left[:2] == ("Wolf", (hp - taken, 20 - dealt, 20))
    window.close()

    window = open_window()
    assert window.screen_id == "fight"
    gm = Gm(window)
    assert (gm.acting, gm.hp(hero.name, "Wolf", "Bear"), gm.log) == left

    path = tmp_path / "sheet.pdf"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    window.go("characters", hero.id)
    window.run("export-pdf")
    (dialog,) = showing(window, PrintDialog)
    qtbot.waitUntil(lambda: not dialog.progress.busy)
    press(dialog, "Export PDF…")
    qtbot.waitUntil(path.exists)
    page = PdfReader(path).pages[0].extract_text()
    assert hero.name in page
    assert ability in page
