"""The result's card, in the tracker and in a sheet's tray."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from support.cast import BRANN, HILD, VEX, YSOLDE
from support.player import Player
from support.tracker import Gm
from tablekeep_rules.packs.samples import sample_of


@pytest.fixture
def gm(window):
    window.resize(1280, 672)
    gm = Gm.setting_up(window, [VEX], "Wyrm hp 44 ac 15 1d10")
    gm.start_in_order("Vex", "Wyrm")
    gm.enter("")
    return gm


def place(gm, name):
    return gm.control(name).mapTo(gm.window, QPoint())


def test_casting_shows_its_chances(gm):
    assert not gm.sees("to cast")
    gm.press("Ember Lash")
    assert gm.sees("21% to cast · 40% to lose the spell · 20% to corrupt")


def test_nothing_moves_as_the_dice_are_answered(gm, qtbot):
    gm.press("Ember Lash")
    QTest.mouseMove(gm.window.windowHandle(), place(gm, "Attack"))
    qtbot.wait(80)
    box, button = place(gm, "Attack"), place(gm, "Roll for me")
    gm.enter(17, 1)
    luck = place(gm, "Luck on the attack")
    gm.enter(3)
    gm.keys("5")
    qtbot.wait(80)
    assert gm.sees("Corruption. A hit, 18 against AC 15")
    assert [place(gm, each) for each in ("Attack", "Accept")] == [box, button]
    assert place(gm, "Luck on the attack") == luck
    reaction = place(gm, "Vex: Luck Against Corruption")
    gm.press("Vex: Luck Against Corruption")
    qtbot.wait(80)
    assert gm.sees("Spell lost.") and place(gm, "Vex: Luck Against Corruption") == reaction


def test_the_arithmetic_is_a_key_away(gm):
    gm.keys("17")
    gm.enter("", 3)
    gm.keys("2")
    assert gm.sees("Hit for 5") and not gm.sees("17 (1d20)")
    gm.keys("y")
    assert gm.sees("17 (1d20) + 3 Deed = 20 against AC 15")


def test_a_result_stays_into_the_next_turn_and_goes_with_undo(gm):
    gm.harm("Wyrm", 5)
    assert gm.sees("5 damage") and gm.sees("Wyrm 44 → 39 HP")
    gm.keys("n")
    assert gm.acting == "Wyrm" and gm.sees("Wyrm 44 → 39 HP")
    gm.undo()
    gm.undo()
    assert not gm.sees("Wyrm 44 → 39 HP")


def test_a_reaction_names_its_target(window):
    gm = Gm.setting_up(window, [BRANN, YSOLDE], "Gnoll hp 8 ac 2 1d6+2")
    gm.start_in_order("Gnoll", "Brann", "Ysolde")
    gm.press("Start the fight")
    gm.select("Ysolde")
    assert "for Ysolde" in gm.buttons["Brann: Intercept"].text()


def test_a_sheet_keeps_the_numbers_to_call_out_on_a_critical_hit(window):
    player = Player(window, HILD)
    player.use("Longsword")
    player.throw(20, 4, 5, 3)
    assert player.callout.brief == "25 to hit, Critical hit · 10 damage"


def test_undo_drops_only_the_damage_that_waits_to_be_accepted(window):
    gm = Gm.setting_up(window, [sample_of("deeds").party[0]], "The Sunken Abbot", "Mud Pilgrim x1")
    gm.start_in_order("Berrit the Ditcher", "The Sunken Abbot", "Mud Pilgrim")
    gm.enter("")
    gm.harm("The Sunken Abbot", "40")
    assert gm.page.runner.panel.draft and gm.page.running.fight.round == 1
    gm.undo()
    assert (gm.page.runner.panel.draft, gm.page.running.fight.round) == (None, 1)
    assert gm.hp("The Sunken Abbot") == 33
