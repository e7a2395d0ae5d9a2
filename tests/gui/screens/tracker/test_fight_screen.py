"""Running a fight from the window: the order, the GM's own commands, and keeping it all."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from support.cast import BRANN, HILD, ONYX, YSOLDE, ZIK
from support.screens import assert_usable, find, named, texts
from support.tracker import LEFT, PLAIN, Gm
from tablekeep.screens.foes.editor import FoeEditor
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe

GNOLLS = "Gnoll x2 hp 8 ac 2 1d6+2"
ALT = Qt.KeyboardModifier.AltModifier


@pytest.fixture
def gm(window):
    """Gnoll A, Gnoll B, Ysolde, Zik, Brann, who guards Zik."""
    gm = Gm.setting_up(window, [YSOLDE, ZIK, BRANN], GNOLLS)
    gm.start_in_order("Gnoll A", "Ysolde", "Zik", "Brann")
    gm.press("Zik", "Start the fight")
    return gm


def test_a_whole_turn_needs_no_mouse(gm, qtmodeltester):
    qtmodeltester.check(gm.page.order.rows)
    gm.keys("nnt")
    gm.key(Qt.Key.Key_1, ALT)
    assert gm.sees("1–6 damage · 0% to drop · costs 1 AP")
    gm.enter(5, "")
    assert (gm.hp("Gnoll B"), gm.pool("Ysolde"), gm.acting) == (3, 7, "Zik")
    gm.keys("t")
    assert gm.sees("1–7 damage · 71% to drop")
    gm.page.draft_panel.random = lambda: 0.99
    gm.keys("r")
    assert gm.sees("Gnoll B 3 → 0 HP, Defeated")
    gm.keys("n")
    assert (gm.hp("Gnoll B"), gm.acting) == (0, "Brann")
    gm.keys("?")
    assert "Accept, and go to the next turn" in texts(find(gm.window, QDialog))


def test_a_die_that_cannot_be_is_explained_and_nothing_lands(gm):
    gm.enter(9)
    assert gm.sees("A d6 cannot show 9")
    assert gm.hp("Ysolde") == 14


def test_the_gm_overrules_a_result_before_it_lands_or_after(gm):
    gm.keys("6o")
    gm.enter(1)
    assert gm.hp("Ysolde") == 13
    assert "= 5, ruled 1" in gm.log
    gm.keys("o")
    gm.press("It hits", "Accept")
    assert gm.hp("Ysolde") == 14
    assert gm.log.count("attacks Ysolde") == 1


def test_a_reaction_can_come_after_the_damage_with_the_same_dice(gm):
    gm.enter(6)
    assert gm.hp("Ysolde", "Brann") == (9, 19)
    gm.press("Wait! Brann: Intercept")
    gm.enter("")
    assert (gm.hp("Ysolde", "Brann"), gm.pool("Brann")) == ((14, 17), 4)
    gm.undo()
    assert (gm.hp("Ysolde", "Brann"), gm.pool("Brann")) == ((14, 19), 5)


def test_one_undo_takes_back_a_lethal_hit_and_the_use_that_it_cost(gm):
    gm.harm("Ysolde", "30")
    gm.keys("i")
    gm.enter("")
    assert gm.hp("Ysolde") == 1
    assert gm.screen.undo_label() == "30 damage to Ysolde"
    gm.undo()
    assert (gm.hp("Ysolde"), gm.chips("Ysolde")) == (14, [])
    gm.harm("Ysolde", "30")
    assert "Ysolde: Human Persistence" in gm.buttons
    gm.keys("n")
    assert (gm.rows["Ysolde"].down, gm.acting) == (True, "Gnoll B")


def test_the_box_on_a_row_hurts_heals_and_serves_a_whole_selection(gm):
    gm.harm("Gnoll A", "5")
    assert gm.hp("Gnoll A", "Gnoll B") == (5, 8)
    gm.select("Gnoll A", "Gnoll B")
    gm.press("Ignore armour")
    gm.harm("Gnoll B", "3")
    assert gm.hp("Gnoll A", "Gnoll B") == (2, 5)
    gm.harm("Gnoll A", "+2")
    assert gm.hp("Gnoll A", "Gnoll B") == (4, 7)
    gm.key(Qt.Key.Key_Escape)
    gm.keys("d")
    gm.key(Qt.Key.Key_Up)
    gm.enter("=1")
    assert gm.hp("Gnoll A", "Gnoll B", "Ysolde") == (4, 1, 14)


def test_points_and_chips_answer_a_click(gm):
    gm.click(gm.parts("Zik").cells["ap"].center())
    gm.enter("=2")
    assert gm.pool("Zik") == 2
    gm.click_chip("Brann", "Guardian's Vigil")
    assert gm.chips("Brann") == ["Guardian's Vigil: Zik · set aside"]
    gm.click_chip("Brann", "Guardian's Vigil", cross=True)
    assert gm.chips("Brann") == []


def test_dragging_delaying_and_removing_never_cost_anyone_a_turn(gm):
    viewport = gm.page.order.viewport()
    start, end = gm.parts("Brann").name.center(), gm.parts("Gnoll B").card.topLeft() + QPoint(90, 2)
    QTest.mousePress(viewport, LEFT, PLAIN, start)
    QTest.mouseMove(viewport, end)
    QTest.mouseRelease(viewport, LEFT, PLAIN, end)
    assert list(gm.rows) == ["Gnoll A", "Brann", "Gnoll B", "Ysolde", "Zik"]
    assert gm.acting == "Gnoll A"
    gm.keys("l")
    assert (list(gm.rows)[:2], gm.acting) == (["Brann", "Gnoll A"], "Brann")
    gm.keys("nn")
    gm.select("Brann")
    gm.keys("x")
    assert gm.acting == "Gnoll B"
    gm.keys("nn")
    gm.menu("Remove")
    assert gm.acting == "Gnoll A"
    assert gm.sees("Round 2")


def test_a_surprise_foe_takes_a_line_and_the_turn_stays(gm):
    gm.keys("f")
    gm.enter("Ogre hp 30 ac 3 2d6", "=19")
    assert (list(gm.rows)[2:4], gm.acting) == (["Ysolde", "Ogre"], "Gnoll A")
    assert gm.asked == "Damage: Roll 1d6+2"


def test_copies_of_a_library_foe_are_wounded_one_by_one(window):
    ogre = Foe(system="dsas", name="Ogre", values={"max_hp": 30, "ac": 0})
    gm = Gm.setting_up(window, [ZIK], "4 ogres", bestiary=[ogre])
    gm.harm("Ogre C", "7")
    assert gm.hp("Ogre A", "Ogre B", "Ogre C", "Ogre D") == (30, 30, 23, 30)
    assert gm.workspace.documents(Foe) == [ogre]


def test_the_surprised_lose_round_one_and_empty_dice_are_rolled(window):
    gm = Gm.setting_up(window, [HILD], "Rat hp 3 ac 10 1d3")
    gm.press("The foes", "Start the fight")
    assert gm.chips("Rat") == ["Surprised · until the end of round 1"]
    gm.keys("nn")
    assert gm.chips("Rat") == []


def test_the_player_view_gives_nothing_hidden_away(gm):
    gm.fill("Add a foe", "Lurker hp 9 ac 1 1d4")
    gm.press("Hidden")
    gm.enter("", "=1")
    gm.select("Gnoll A")
    gm.fill("GM note", "Knows the password")
    gm.enter("")
    gm.press("Players’ screen")
    view = gm.screen.player_view
    gm.press("Next turn", "Next turn", "Next turn")
    gm.select("Lurker")
    gm.press("Steady Shot", "Accept", "Next turn")
    before = view.grab().toImage()
    gm.press("Next turn")
    assert gm.acting == "Lurker"
    assert view.grab().toImage() == before
    assert not any(secret in str(view.fight.rows) for secret in ("Lurker", "password"))
    assert [row.name for row in view.fight.rows if row.hp] == ["Ysolde", "Zik", "Brann"]
    gm.select("Gnoll B")
    gm.menu("Show the players its HP")
    assert view.fight.rows[1].hp.current == 8
    gm.press("Reveal")
    assert (view.fight.rows[-1].name, view.fight.rows[-1].acting) == ("Lurker", True)


def test_a_hidden_foe_that_opens_a_round_does_not_move_the_players_round(gm):
    gm.select("Gnoll A", "Gnoll B")
    gm.keys("hv")
    view = gm.screen.player_view
    assert [row.name for row in view.fight.rows if row.acting] == ["Ysolde"]
    gm.keys("nnnnn")
    assert gm.acting == "Gnoll A"
    assert [row.name for row in view.fight.rows if row.acting] == ["Brann"]
    assert view.fight.round == 1


def test_a_restart_resumes_mid_round_with_the_log(gm, open_window):
    gm.enter(6, "")
    gm.fill("Name of the fight", "Ambush")
    log = gm.log
    gm.window.close()
    again = Gm(open_window())
    assert (again.acting, again.hp("Ysolde"), again.log) == ("Gnoll B", 9, log)
    assert again.control("Name of the fight").text() == "Ambush"


def test_wounds_carry_into_the_next_fight_and_effects_do_not(gm):
    gm.harm("Brann", "5!")
    gm.condition("Zik", "stunned 3")
    gm.end()
    gm.press("Pause and list the fights", "New fight")
    assert (gm.hp("Brann"), gm.chips("Zik"), gm.chips("Brann")) == (14, [], [])


def test_the_list_of_fights_has_the_keys_of_every_list(gm):
    gm.press("Pause and list the fights")
    gm.key(Qt.Key.Key_N, Qt.KeyboardModifier.ControlModifier)
    gm.press("Pause and list the fights")
    assert len(gm.workspace.documents(SavedFight)) == 2
    gm.control("Fights").setFocus()
    gm.key(Qt.Key.Key_Delete)
    assert len(gm.workspace.documents(SavedFight)) == 1


def test_fights_are_paused_resumed_and_deleted(gm, qtmodeltester):
    gm.harm("Brann", "5!")
    gm.press("Pause and list the fights")
    qtmodeltester.check(gm.control("Fights").source)
    assert gm.sees("Ysolde, Zik and Brann are still in “Fight 1”")
    assert_usable(gm.screen)
    gm.press("New fight")
    assert gm.rows == {}
    gm.press("Pause and list the fights", "Open")
    assert gm.hp("Brann") == 14
    gm.press("Pause and list the fights", "Delete")
    assert [each.name for each in gm.workspace.documents(SavedFight)] == ["Fight 2"]
    gm.undo()
    assert len(gm.workspace.documents(SavedFight)) == 2


def test_a_name_stays_text_in_the_log_and_its_copy_and_export(gm, tmp_path, monkeypatch):
    name = "<b>Ogre</b> & <img src=x>"
    gm.menu("Name and initiative")
    gm.fill("Name in this fight", name)
    gm.enter("", 6)
    assert f"{name} hits Ysolde" in gm.log
    target = tmp_path / "log.txt"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))
    gm.press("Copy the log for the players")
    gm.page.log.export()
    assert target.read_text(encoding="utf-8") == QApplication.clipboard().text()
    assert f"Round 1\nEdit Gnoll A\n{name} attacks Ysolde" in QApplication.clipboard().text()


def test_the_stat_block_shows_what_is_left_of_the_hit_points(window):
    gm = Gm.setting_up(window, [ONYX], "Beast hp 40 1d8")
    gm.harm("Beast", "7")
    assert gm.control("Health").figure.text == "33/40"


def test_looking_at_a_friend_shows_the_stat_block_and_keeps_the_target(gm):
    gm.select("Gnoll B")
    assert gm.page.selection.stat_block.sheet.who.name == "Gnoll B"
    assert gm.control("Target").currentText() == "Ysolde"
    gm.window.resize(1900, 1000)
    assert_usable(gm.screen)
    assert gm.page.selection.mapTo(gm.page, QPoint()).y() < 100


def test_tab_follows_the_page_from_the_riders_to_the_dice(gm):
    gm.keys("nn")
    gm.control("Invoke Flames").setFocus()
    visited = []
    for _ in range(7):
        gm.key(Qt.Key.Key_Tab)
        visited.append(gm.focused.accessibleName())
    assert visited == [
        "Empower Spell",
        "From stealth",
        "1 more",
        "Target",
        "Damage",
        "One-off bonus",
        "Roll for me",
    ]


def test_an_ability_goes_to_the_friend_who_is_selected(gm):
    gm.harm("Ysolde", "9!")
    gm.harm("Brann", "5!")
    gm.keys("nn")
    gm.select("Brann")
    gm.press("Heal")
    gm.enter(4)
    assert gm.hp("Ysolde", "Brann") == (5, 18)
    assert gm.sees("Brann 14 → 18 HP")
    gm.undo()
    assert not gm.sees("Brann 14 → 18 HP")


def test_a_half_rolled_attack_holds_the_turn_until_it_is_dropped(window):
    gm = Gm.setting_up(window, [HILD], "Rat hp 3 ac 10 1d3")
    gm.start_in_order("Hild", "Rat")
    gm.enter("", 15)
    gm.keys("n")
    assert (gm.acting, gm.asked) == ("Hild", "Deed Die: Roll 1d5")
    gm.key(Qt.Key.Key_Escape)
    gm.keys("n")
    assert (gm.acting, gm.hp("Rat")) == ("Rat", 3)


def test_a_foe_is_edited_for_this_fight_alone(gm):
    gm.select("Gnoll B")
    gm.menu("Edit the stat block")
    gm.select("Brann")
    form = find(gm.screen, FoeEditor)
    named(form, "Hit Points").setValue(20)
    gm.press("Done")
    assert gm.hp("Gnoll A", "Gnoll B") == (8, 20)


def test_one_attack_can_have_several_targets(window):
    gm = Gm.setting_up(window, [ONYX], "Shard x2 hp 20 1d4")
    gm.start_in_order("Onyx", "Shard A")
    gm.enter("")
    gm.press("Several targets")
    gm.choose("Target 2", "Shard B")
    gm.page.draft_panel.random = iter([0.99, 0, 0, 0, 0]).__next__
    gm.keys("r")
    gm.enter("")
    assert gm.hp("Shard A", "Shard B") == (14, 14)


def test_it_can_be_used_on_a_small_screen(gm):
    gm.window.resize(960, 540)
    gm.keys("nn")
    gm.press("Invoke Flames", "Empower Spell")
    gm.keys("7o")
    assert_usable(gm.window, within=(960, 540))
