"""Getting into a fight, what the players see of it, and what can be done after it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from support.cast import BRANN, HILD, NIX, VEX, YSOLDE, ZIK
from support.screens import assert_usable, showing
from support.tracker import Gm
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.packs.samples import sample_of


def test_with_no_campaign_the_characters_who_are_in_none_come_along(window):
    window.workspace.save(BRANN, ZIK, Campaign(system="dsas", name="Elsewhere", party=(ZIK.id,)))
    window.workspace.set_campaign("")
    gm = Gm(window)
    gm.enter("")
    assert (list(gm.rows), gm.focused.accessibleName()) == (["Brann"], "Add a foe")


def test_characters_of_two_games_call_for_a_choice(window):
    window.workspace.save(BRANN, HILD)
    gm = Gm(window)
    gm.press("New fight")
    menu = QApplication.activePopupWidget()
    menu.close()
    next(each for each in menu.actions() if "Deeds" in each.text()).trigger()
    assert window.filling.is_busy
    window.filling.finish()
    assert list(gm.rows) == ["Hild"]


def test_the_start_of_a_name_adds_a_character_or_a_foe(window):
    hag = Foe(system="dsas", name="Quag Hag", values={"max_hp": 30, "ac": 0})
    window.workspace.save(YSOLDE)
    gm = Gm.setting_up(window, [ZIK], "yso", "quag x2", bestiary=[hag])
    assert list(gm.rows) == ["Zik", "Ysolde", "Quag Hag A", "Quag Hag B"]
    assert gm.rows["Ysolde"].in_party


def test_an_encounter_that_is_under_way_is_resumed(window):
    campaign, party, encounters = sample_of("dsas")
    window.workspace.save(campaign, *party, *encounters)
    window.workspace.set_campaign(campaign.id)
    gm = Gm(window)
    gm.press(encounters[0].name, "Pause and list the fights", encounters[0].name)
    assert len(gm.workspace.documents(SavedFight)) == 1


@pytest.fixture
def gm(window):
    gm = Gm.setting_up(window, [ZIK, YSOLDE], "Gnoll x3 hp 8 ac 2 1d6+2")
    gm.start_in_order("Zik", "Ysolde", "Gnoll A")
    gm.press("Start the fight")
    return gm


def test_the_players_letters_leave_no_gap_for_a_hidden_foe(gm):
    def foes():
        return [row.name for row in gm.screen.player_view.fight.rows if not row.in_party]

    gm.select("Gnoll C")
    gm.press("Steady Shot", "Accept", "Players’ screen")
    gm.select("Gnoll B")
    gm.keys("h")
    assert foes() == ["Gnoll A", "Gnoll B"]
    assert "Gnoll C" not in str(gm.screen.player_view.fight.rows)
    assert gm.rows["Gnoll C"].aside == "B to the players"
    gm.select("Gnoll A")
    gm.keys("h")
    assert foes() == ["Gnoll"]
    gm.select("Gnoll A", "Gnoll B")
    gm.keys("h")
    assert (foes(), gm.rows["Gnoll C"].aside) == (["Gnoll A", "Gnoll B", "Gnoll C"], "")


def test_the_stat_block_lies_beside_the_tallest_turn(gm):
    gm.keys("n")
    gm.press("Invoke Flames", "Empower Spell")
    gm.select("Gnoll B")
    assert_usable(gm.screen)
    block = gm.page.selection.stat_block
    assert block.visibleRegion().boundingRect().height() >= min(block.height(), 400)


def test_after_the_fight_the_party_heals_and_the_rows_follow_the_sheets(gm):
    gm.harm("Zik", "9!")
    gm.key(Qt.Key.Key_E, Qt.KeyboardModifier.ShiftModifier)
    gm.enter("")
    gm.select("Ysolde")
    gm.press("Heal")
    gm.select("Zik")
    gm.enter(4)
    at_home = gm.workspace.get(Character, ZIK.id)
    assert gm.hp("Zik") == gm.workspace.fights.stage_for(at_home).fight[ZIK.id].hp == 13 - 9 + 4
    gm.undo()
    assert (gm.hp("Zik"), gm.page.running.fight.ended) == (4, True)
    gm.press("Apply")
    assert gm.hp("Zik") == 13


def test_a_lock_is_picked_after_the_fight(window):
    gm = Gm.setting_up(window, [HILD, NIX], "Rat hp 3 ac 10 1d3")
    gm.press("Start the fight")
    gm.end()
    gm.select("Nix")
    gm.check("Thief skill")
    gm.enter(3)
    assert gm.sees("Passes, ")
    gm.key(Qt.Key.Key_Escape)
    assert_usable(gm.screen)


def test_the_log_goes_on_after_the_fight_and_follows_undo(window, open_window):
    gm = Gm.setting_up(window, [HILD, NIX], "Rat hp 3 ac 10 1d3")
    gm.press("Start the fight")
    gm.end()
    gm.select("Nix")
    gm.check("Thief skill")
    gm.enter(3)
    gm.undo()
    assert gm.log.endswith("The fight is over.") and gm.page.running.fight.ended
    window.run("redo")
    assert gm.log.endswith("needing 3 or more: passes.")
    gm.undo()
    gm.undo()
    assert not gm.page.running.fight.ended
    gm.end()
    gm.press("Apply")
    fight_id = gm.page.running.id
    window.close()
    log = open_window().go("fight", fight_id).page.running.history.log
    assert [entry.label for entry in log[-2:]] == ["End the fight", "Rest"]


def test_delete_edits_a_die_box_and_removes_no_one_once_the_fight_is_over(gm):
    gm.select("Gnoll C")
    gm.key(Qt.Key.Key_Delete)
    assert "Gnoll C" in gm.rows
    gm.keys("s")
    gm.key(Qt.Key.Key_Delete)
    assert "Gnoll C" not in gm.rows
    gm.end()
    gm.select("Zik")
    gm.key(Qt.Key.Key_Delete)
    assert list(gm.page.runner.stage.fight.combatants) == [ZIK.id, YSOLDE.id]


def test_enter_runs_an_encounter_and_keys_typed_ahead_reach_the_whole_page(window):
    campaign, party, encounters = sample_of("dsas")
    window.workspace.save(campaign, *party, *encounters)
    window.workspace.set_campaign(campaign.id)
    gm = Gm(window)
    gm.control(encounters[0].name).setFocus()
    QTest.keyClick(gm.focused, Qt.Key.Key_Return)
    assert window.filling.is_busy
    # Real keys come through the system's window, which is where the unfinished page waits for them.
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_3)
    assert not window.filling.is_busy
    assert gm.page.draft_panel.isAncestorOf(gm.focused) and gm.focused.text() == "3"
    gm.press("Start the fight")
    assert gm.sees("First make the choice below.")


def test_a_rest_says_whom_it_would_kill_and_is_a_key_away(window):
    gm = Gm.setting_up(window, [HILD, NIX], "Rat hp 3 ac 10 1d3")
    gm.start_in_order("Hild", "Nix", "Rat")
    gm.press("Start the fight")
    gm.harm("Hild", "=0")
    gm.end()
    assert gm.sees("Would be dead") and gm.page.actions_panel.turn.who.name == "Nix"
    gm.key(Qt.Key.Key_R, Qt.KeyboardModifier.ShiftModifier)
    assert gm.focused.accessibleName() == "Apply"


def test_riders_keep_their_places_as_others_are_switched(window):
    vex = VEX.changed(spells=({"name": "Zap"}, {"name": "Hex"}))
    gm = Gm.setting_up(window, [vex], "Rat hp 3 ac 10 1d3")
    gm.start_in_order("Vex", "Rat")
    gm.press("Start the fight")
    places = {name: gm.buttons[name].pos() for name in ("Zap", "Hex", "Charging")}
    gm.press("Hex")
    assert {name: gm.buttons[name].pos() for name in places} == places
    assert "Spellburn" in gm.buttons


def test_a_long_name_is_shown_whole_beside_the_order(window):
    name = "Corrupted Serpentine Matriarch"
    gm = Gm.setting_up(window, [ZIK], f"{name} x2 hp 8 ac 2 1d6")
    gm.start_in_order(f"{name} A", "Zik")
    gm.press("Start the fight")
    gm.select(f"{name} B")
    labels = [each for each in showing(gm.screen, QLabel) if each.text().startswith(name)]
    assert len(labels) == 2
    assert all(each.height() >= each.heightForWidth(each.width()) > 0 for each in labels)
    assert all(each.wordWrap() for each in labels)
    assert_usable(gm.screen)


def test_a_typed_foes_number_and_hp_are_rolled(window):
    gm = Gm.setting_up(window, [ZIK], "1d2+29 gnolls hp 1d2+10 ac 2 1d6")
    (file,) = gm.workspace.fights.unfinished()
    running = gm.workspace.fights.open(file)
    gnolls = [each for each in running.fight if each.side == "foes"]
    assert len(gnolls) in (30, 31)
    assert {each.hp for each in gnolls} == {11, 12}


@pytest.mark.parametrize("beaten", [False, True])
def test_a_beaten_party_earns_nothing(window, beaten):
    campaign, party, encounters = sample_of("deeds")
    window.workspace.save(campaign, *party, *encounters)
    window.workspace.set_campaign(campaign.id)
    gm = Gm(window)
    gm.press(encounters[0].name, "Start the fight")
    for each in party if beaten else party[1:]:
        gm.harm(each.name, "=0")
    gm.end("Lost" if beaten else "Won")
    gained = gm.workspace.get(Character, party[0].id).xp - party[0].xp
    assert (gained, gm.sees(encounters[0].rewards.rstrip("."))) == (
        (0, False) if beaten else (encounters[0].xp, True)
    )
