"""One-off bonuses, the buttons in quoted texts and pasted rows, all from the keyboard."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.cast import HILD, YSOLDE, adventurer, foe
from support.player import Player
from support.tracker import Gm

OGRE = foe("deeds", "Ogre", 60, ac=10, details={"Special": "Its stench deals 1d4 damage."})


def started(window, *order):
    gm = Gm.setting_up(window, [HILD], "Ogre", bestiary=[OGRE])
    gm.start_in_order(*order)
    gm.press("Start the fight")
    return gm


def test_a_one_off_is_in_the_odds_and_the_log_and_is_then_forgotten(window):
    gm = started(window, "Ogre", "Hild")
    assert gm.sees("35% to hit")
    gm.key(Qt.Key.Key_Up)
    assert gm.sees("40% to hit")
    gm.keys("b")
    gm.enter("+2 3")
    assert gm.focused.accessibleName() == "One-off"
    gm.focused.selectAll()
    gm.enter("+3 -1d")
    assert gm.asked == "Attack: Roll 1d16" and gm.sees("38% to hit")
    gm.enter(11)
    gm.key(Qt.Key.Key_Up, Qt.KeyboardModifier.ControlModifier)
    assert gm.asked.endswith("2d6kh1")
    gm.enter("2 5")
    assert "11 (1d16) + 3 one-off = 14" in gm.log and gm.hp("Hild") == 29 - 5
    gm.keys("nn")
    assert gm.asked == "Attack: Roll 1d20" and gm.sees("35% to hit")


def test_initiative_takes_a_one_off(window):
    gm = Gm.setting_up(window, [HILD], "Ogre", bestiary=[OGRE])
    gm.fill("Ogre: Initiative", 7)
    gm.key(Qt.Key.Key_Up)
    gm.press("Start the fight")
    assert "7 (1d20) + 1 one-off = 8" in gm.log


def test_damage_takes_a_one_off_in_a_game_with_no_roll_to_hit(window):
    gm = Gm.setting_up(window, [YSOLDE], "Gnoll hp 20 ac 0 1d6")
    gm.start_in_order("Gnoll", "Ysolde")
    gm.press("Start the fight")
    gm.keys("b")
    gm.enter("+2", 3)
    assert "3 (1d6) + 2 one-off" in gm.log


def test_a_roll_on_a_sheet_takes_a_one_off(window):
    player = Player(window, HILD)
    player.use("Longsword")
    QTest.keyClick(window.focusWidget(), "b")
    player.type("+4")
    player.throw(10, 2, 3)
    assert "+ 4 one-off = 17" in player.result


def test_a_pasted_row_is_kept_and_its_dice_hurt_the_victim(window, open_window):
    gm = started(window, "Hild", "Ogre")
    gm.enter(20, 1, 1, 5)
    before = gm.hp("Ogre")
    gm.keys("q")
    gm.enter("4-6 A rib cracks for 1d6+CL damage.")
    assert not gm.page.running.news
    gm.keys("q")
    gm.enter("", 4)
    assert gm.hp("Ogre") == before - 4 - 3
    gm.undo()
    assert gm.hp("Ogre") == before
    window.close()
    gm = Gm(open_window())
    gm.keys("nn")
    gm.enter(20, 1, 1, 6)
    assert "A rib cracks" in gm.log
    gm.keys("nn")
    gm.enter(20, 1, 1, 9)
    assert "see row 9" in gm.log


def test_a_foes_special_asks_whom_it_hurts(window):
    gm = started(window, "Ogre", "Hild")
    gm.keys("q")
    gm.enter("")
    gm.press("Hild")
    gm.fill("Damage", 3)
    gm.enter("")
    assert gm.hp("Hild") == 29 - 3


def test_a_stock_spell_asks_for_its_targets_and_their_saves(window):
    vex = adventurer("Vex", "wizard", "dagger", spells=[{"name": "Tallow Floor"}])
    gm = Gm.setting_up(window, [vex], "Ogre", bestiary=[OGRE])
    gm.start_in_order("Vex", "Ogre")
    gm.press("Start the fight")
    gm.attack("Ogre", 15, 3, 1, riders=["Tallow Floor"])
    gm.enter("")
    gm.fill("Ogre: Reflex", 11)
    gm.enter("")
    assert gm.chips("Ogre") == ["Prone"]


@pytest.mark.parametrize(("key", "kept"), [(Qt.Key.Key_Tab, True), (Qt.Key.Key_Escape, False)])
def test_a_pasted_row_is_kept_on_tab_and_dropped_on_escape(window, key, kept):
    gm = started(window, "Hild", "Ogre")
    gm.enter(20, 1, 1, 5)
    gm.keys("q")
    QTest.keyClicks(window.focusWidget(), "4-6 A rib cracks.")
    QTest.keyClick(window.focusWidget(), key)
    gm.page.gm_panel.setFocus()
    gm.keys("nn")
    gm.enter(20, 1, 1, 6)
    assert ("A rib cracks" if kept else "see row 6") in gm.log
