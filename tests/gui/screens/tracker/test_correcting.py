"""An earlier action is corrected from the log, and what came after it follows."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from support.cast import YSOLDE, ZIK, foe
from support.screens import assert_usable
from support.tracker import CTRL, LEFT, PLAIN, Gm
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.character import Character
from tablekeep_rules.library.library import Library

CAMPAIGN = Campaign(system="dsas", name="Fens", party=(ZIK.id, YSOLDE.id))
GNOLL = foe("dsas", "Gnoll", 6, "1d6+2", ac=2)
AMBUSH = Encounter(
    system="dsas", name="Ambush", campaign=CAMPAIGN.id, xp=3, groups=(Group(foe=GNOLL),)
)


def state(gm):
    fight = gm.page.running.fight
    hp = {each.name: each.hp for each in fight}
    return hp["Gnoll"], hp["Ysolde"], fight.acting and fight[fight.acting].name


def sheet(gm):
    own = Library(gm.workspace.library.folder).get(Character, YSOLDE.id)
    return own.xp, own.state.wounds


def correct(gm, label):
    gm.key(Qt.Key.Key_O, Qt.KeyboardModifier.ShiftModifier)
    gm.choose("Action to correct", f"Round 1: {label}")


def retype(gm, text):
    gm.enter("")
    gm.keys(text)


@pytest.fixture
def gm(window):
    """Zik has hit the gnoll for 3, and it has hit Ysolde for 5. It is her turn."""
    window.workspace.save(ZIK, YSOLDE, CAMPAIGN, AMBUSH)
    window.workspace.set_campaign(CAMPAIGN.id)
    gm = Gm(window)
    gm.screen.show_list()
    gm.press("Ambush")
    gm.start_in_order("Zik", "Gnoll", "Ysolde")
    gm.press("Start the fight")
    gm.enter(3, "")
    gm.attack("Ysolde", 6)
    gm.keys("n")
    assert state(gm) == (3, 9, "Ysolde")
    return gm


def test_a_changed_die_is_shown_first_and_later_dice_stay(gm, open_window):
    before = gm.log
    correct(gm, "Zik attacks Gnoll")
    retype(gm, "5")
    assert gm.sees("Gnoll: 3 → 1 HP.")
    assert state(gm) == (3, 9, "Ysolde")
    assert_usable(gm.window)
    gm.enter("")
    assert state(gm) == (1, 9, "Ysolde")
    after = gm.log
    gm.undo()
    assert (state(gm), gm.log) == ((3, 9, "Ysolde"), before)
    gm.key(Qt.Key.Key_Y, CTRL)
    gm.window.close()
    again = Gm(open_window())
    assert (state(again), again.log) == ((1, 9, "Ysolde"), after)


def restarted(gm, open_window):
    gm.window.close()
    return Gm(open_window())


def test_an_action_is_corrected_after_each_of_two_restarts(gm, open_window):
    for die, left in (("5", 1), ("2", 4)):
        gm = restarted(gm, open_window)
        before = gm.log
        correct(gm, "Zik attacks Gnoll")
        retype(gm, die)
        gm.enter("")
        assert state(gm) == (left, 9, "Ysolde")
    gm.undo()
    assert (state(gm), gm.log) == ((1, 9, "Ysolde"), before)


def test_the_last_result_is_still_on_show_after_a_restart(gm, open_window):
    again = restarted(gm, open_window)
    assert again.page.gm_panel.result_card.draft.label == "Gnoll attacks Ysolde"


def test_a_fight_that_ended_before_a_restart_is_corrected_and_pays_once(gm, open_window):
    gm.end()
    fight_id = gm.page.running.id
    again = restarted(gm, open_window)
    again.screen.reveal(fight_id)
    correct(again, "Gnoll attacks Ysolde")
    again.press("Strike out", "Apply")
    assert sheet(again) == (3, 0)


@pytest.mark.parametrize(
    ("old", "new"), [('"record"', '"unknown"'), ('"do": "Attack"', '"do": "Draft"')]
)
def test_an_older_or_damaged_log_is_read_but_not_corrected(gm, open_window, old, new):
    log, before = next(gm.workspace.library.folder.rglob("*.jsonl")), gm.log
    gm.window.close()
    log.write_text(log.read_text("utf-8").replace(old, new), "utf-8")
    again = Gm(open_window())
    assert again.log == before
    again.page.log.view.opened.emit(1)
    assert again.sees("That cannot be corrected") and not again.page.runner.panel.draft


def test_what_can_no_longer_happen_is_named_and_no_turn_is_lost(gm):
    correct(gm, "Zik attacks Gnoll")
    retype(gm, "7")
    assert gm.sees("“Gnoll attacks Ysolde” can no longer happen: Gnoll is down.")
    gm.press("Apply")
    assert state(gm)[1:] == (14, "Ysolde")


def test_a_double_click_opens_an_entry_whose_target_can_change(gm):
    view = gm.page.log.view
    view.moveCursor(QTextCursor.MoveOperation.Start)
    assert view.find("Gnoll attacks")
    QTest.mouseDClick(view.viewport(), LEFT, PLAIN, view.cursorRect().center())
    gm.choose("Target", "Zik")
    assert gm.sees("Zik: 13 → 11 HP.")
    gm.press("Apply")
    assert state(gm) == (3, 14, "Ysolde")


def test_an_action_is_struck_out_and_undo_saves_the_old_log(gm, open_window):
    before = gm.log
    correct(gm, "Zik attacks Gnoll")
    gm.press("Strike out", "Apply")
    assert state(gm) == (6, 9, "Ysolde")
    assert "Zik attacks" not in gm.log
    gm.undo()
    gm.window.close()
    assert Gm(open_window()).log == before


@pytest.fixture
def won(gm):
    gm.enter(3)
    gm.end()
    assert sheet(gm) == (3, 5)
    return gm


def test_after_the_end_the_sheets_follow_and_xp_is_paid_once(won):
    correct(won, "Gnoll attacks Ysolde")
    retype(won, "3")
    won.press("Apply")
    assert sheet(won) == (3, 2)
    won.undo()
    assert sheet(won) == (3, 5)
    won.key(Qt.Key.Key_Y, CTRL)
    assert sheet(won) == (3, 2)


def test_a_win_that_no_longer_happens_is_unpaid(won):
    correct(won, "Zik attacks Gnoll")
    won.press("Strike out")
    assert won.sees("“End the fight” can no longer happen: Gnoll is still standing.")
    won.press("Apply")
    assert (state(won), sheet(won)) == ((3, 9, "Ysolde"), (0, 0))
    won.undo()
    assert sheet(won) == (3, 5)


def test_what_has_happened_since_the_end_is_never_overwritten(won):
    won.harm("Ysolde", "2!")
    correct(won, "Zik attacks Gnoll")
    won.press("Strike out")
    assert won.sees("First undo that.")
    won.enter("")
    assert sheet(won) == (3, 7)


def test_disadvantage_in_a_correction_keeps_the_die_that_was_thrown(gm):
    correct(gm, "Gnoll attacks Ysolde")
    gm.enter("")
    gm.keys("b")
    gm.enter("dis")
    assert gm.sees("1d6 more")
    gm.page.draft_panel.take_keyboard()
    gm.keys("4")
    gm.press("Apply")
    # The worse of 6 and 4 does 2 less than the 6 did.
    assert state(gm) == (3, 9 + 2, "Ysolde")
