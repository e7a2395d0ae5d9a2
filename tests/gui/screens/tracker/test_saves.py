"""Checks and saves at the Fight screen, and the rolls that effects call for."""

from PySide6.QtCore import Qt

from support.cast import HILD, YSOLDE, adventurer, foe
from support.tracker import Gm

LIDS = {"name": "Leaden Lids", "results": ["They doze unless they make a Will save."]}
VEX = adventurer("Vex", "wizard", "dagger", spells=[LIDS])
PRIEST = foe("deeds", "Priest", 20, ac=10, will=4)
GUARD = foe("deeds", "Guard", 20, ac=10, will=-1)


def test_several_save_against_a_spell_at_its_dc_each_with_their_own_modifier(window):
    gm = Gm.setting_up(window, [VEX], "Priest", "Guard", bestiary=[PRIEST, GUARD])
    gm.start_in_order("Vex", "Priest", "Guard")
    gm.press("Start the fight")
    gm.attack("Priest", 15, 3, 1, riders=["Leaden Lids"])
    gm.select("Priest", "Guard")
    gm.check("Will")
    assert gm.control("Against Leaden Lids").value() == 12
    assert gm.asked == "Priest: Will: Roll 1d20+4"
    gm.enter(9, 9)
    assert "9 (1d20) + 4 Will = 13, needing 12 or more: passes." in gm.log
    assert "9 (1d20) − 1 Will = 8, needing 12 or more: fails." in gm.log
    assert gm.page.actions_panel.turn.who.name == "Vex"
    assert gm.sees("1 of 2 pass") and gm.sees("Guard fails, 8 needing 12")
    assert gm.page.order.selected == (gm.rows["Guard"].id,)


def test_the_victim_of_a_blow_saves_against_the_number_in_its_note(window):
    net = [{"name": "Net", "damage": "1d3", "note": "Reflex 11 or entangled"}]
    gm = Gm.setting_up(window, [HILD], "Fisher", bestiary=[foe("deeds", "Fisher", 9, attacks=net)])
    gm.start_in_order("Fisher", "Hild")
    gm.press("Start the fight")
    gm.enter(18, 1)
    gm.select("Hild", "Fisher")
    gm.check("Will")
    assert gm.control("Difficulty").value() == 0
    gm.key(Qt.Key.Key_Escape)
    gm.press("Hild: Reflex against 11")
    gm.enter(8)
    assert "Hild, Reflex: 8 (1d20) + 2 Reflex = 10, needing 11 or more: fails." in gm.log
    assert gm.sees("Fails, 10 needing 11") and "Hild: Reflex against 11" not in gm.buttons
    assert gm.chips("Hild") == ["Entangled"]
    gm.keys("n")
    gm.enter(2, 1)
    gm.check("Reflex")
    assert gm.control("Difficulty").value() == 0


def test_undo_takes_back_the_latest_thing_whether_it_has_landed_or_not(window):
    gm = Gm.setting_up(window, [VEX], "Priest", "Guard", bestiary=[PRIEST, GUARD])
    gm.start_in_order("Vex", "Priest", "Guard")
    gm.press("Start the fight")
    gm.select("Priest", "Guard")
    assert not gm.page.selection.stat_block.isVisible()
    gm.check("Reflex")
    gm.keys("rc")
    gm.enter("prone")
    gm.undo()
    assert (gm.chips("Guard"), gm.page.draft_panel.draft.complete) == ([], True)
    gm.undo()
    assert gm.asked == "Priest: Reflex: Roll 1d20"
    assert not gm.focused.text()


def test_a_burn_is_rolled_under_its_own_name_and_its_victims(window):
    gm = Gm.setting_up(window, [YSOLDE], "Gnoll hp 20 ac 0 1d6")
    gm.start_in_order("Ysolde", "Gnoll")
    gm.press("Start the fight")
    gm.attack("Gnoll", 1, riders=["Invoke Flames"])
    gm.keys("nn")
    assert gm.asked == "Gnoll: Burning: Roll 1d3"


def test_a_save_that_is_called_for_outlives_a_restart(window, open_window):
    gaze = [{"name": "Gaze", "note": "DC 14 Will save or sleep"}]
    gm = Gm.setting_up(window, [HILD], "Hag", bestiary=[foe("deeds", "Hag", 9, attacks=gaze)])
    gm.start_in_order("Hag", "Hild")
    gm.press("Start the fight")
    gm.enter(18)
    window.close()
    gm = Gm(open_window())
    gm.keys("k")
    gm.enter(13)
    assert gm.log.endswith("13 (1d20) + 1 Will = 14, needing 14 or more: passes.")
