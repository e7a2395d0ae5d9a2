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


def test_nothing_moves_until_a_long_result_is_finished_nor_after(gm, qtbot):
    gm.press("Ember Lash")
    QTest.mouseMove(gm.window.windowHandle(), place(gm, "Attack"))
    qtbot.wait(80)
    box, button = place(gm, "Attack"), place(gm, "Roll for me")
    gm.enter(17, 1)
    luck = place(gm, "Luck on the attack")
    gm.enter(3)
    qtbot.wait(80)
    assert [place(gm, each) for each in ("Attack", "Roll for me")] == [box, button]
    assert place(gm, "Luck on the attack") == luck
    gm.keys("5")
    qtbot.wait(200)
    assert gm.sees("Corruption. A hit, 18 against AC 15")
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


def test_a_result_that_fits_moves_nothing(gm, qtbot):
    qtbot.wait(80)
    before = [place(gm, each) for each in ("Attack", "Roll for me")]
    gm.enter(17, 2)
    gm.keys("2")
    qtbot.wait(200)
    assert [place(gm, each) for each in ("Attack", "Accept")] == before


def in_sight(control):
    return control.visibleRegion().boundingRect().height() == control.height()


@pytest.mark.parametrize("size", [(1366, 768), (1280, 672)])
def test_all_of_a_long_result_is_in_sight_with_accept(gm, qtbot, size):
    gm.window.resize(*size)
    gm.press("Ember Lash", "Spellburn")
    gm.page.draft_panel.take_keyboard()
    gm.enter(17, 5)
    gm.keys("3")
    gm.page.draft_panel.roll_the_rest()
    qtbot.wait(300)
    card = gm.page.draft_panel.outcome
    assert gm.page.draft_panel.draft.complete and card.quotes.shown
    assert all(map(in_sight, (*card.quotes.shown, gm.control("Attack"), gm.control("Accept"))))


def shown(gm):
    return [each.shown for each in gm.page.draft_panel.outcome.result.dice]


@pytest.mark.parametrize(
    ("grant", "second", "counts"), [("adv", 17, 17), ("adv", 3, 9), ("dis", 3, 3)]
)
def test_advantage_after_the_roll_asks_only_for_the_second_die(gm, grant, second, counts):
    gm.enter(9)
    gm.control("Attack").setFocus()
    gm.keys("b")
    gm.enter(grant)
    assert gm.sees("1d20 more")
    gm.fill("Attack", second)
    gm.enter("", 2)
    assert shown(gm)[:2] == [counts, 2]
    assert gm.sees(f"{counts + 2} against AC 15")


def test_a_rider_keeps_the_dice_that_were_typed(gm):
    gm.keys("122")
    gm.press("Charging")
    gm.keys("4")
    assert shown(gm) == [12, 2, 4] and gm.sees("16 against AC 15")
    gm.press("Charging")
    assert shown(gm) == [12, 2] and gm.sees("14 against AC 15")


@pytest.mark.parametrize("is_accepted", [False, True])
def test_dice_that_are_undone_can_be_used_again(gm, is_accepted):
    gm.enter(17, 3)
    gm.keys("2")
    # In a die's box, Ctrl+Z takes back only that box's text.
    gm.control("Accept").setFocus()
    if is_accepted:
        gm.press("Accept")
    gm.undo()
    assert gm.hp("Wyrm") == 44 and gm.control("Attack").text() == ""
    gm.keys("i") if is_accepted else gm.press("Use the same dice (I)")
    assert shown(gm) == [17, 3, 2]
    gm.press("Accept")
    assert gm.hp("Wyrm") == 44 - 2 - 3 and not gm.sees("The dice are kept")


def test_a_rider_that_adds_a_die_in_a_fight_keeps_both_dice_of_an_advantage(window):
    gm = Gm.setting_up(window, [BRANN], "Gnoll hp 80 ac 0 1d6")
    gm.start_in_order("Brann", "Gnoll")
    gm.press("Start the fight")
    gm.keys("4b")
    gm.enter("adv")
    gm.fill("Damage", 3)
    assert shown(gm) == [4]
    gm.press("From stealth")
    assert [each.shown for each in gm.page.draft_panel.draft.open[0].kept] == [4, 3]
