"""The diary, the purse, henchmen and the GM's allowances, from the sheet."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.cast import BRANN, HILD
from support.screens import assert_usable, find, named, press, select, texts
from support.starters import STARTERS, copy_of
from tablekeep.screens.builder.build_view import BuildView
from tablekeep.screens.sheet.diary_list import HEADING
from tablekeep.screens.sheet.tonight import Tonight
from tablekeep_rules.building.edits import with_level_added
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.library.library import Library
from tablekeep_rules.views.gear import holdings

RICH = HILD.changed(money={"gp": 20})


def written(character):
    return [(each.text, each.result) for each in diary.latest_first(character.diary)]


def listed(view):
    return [each.text for each in view.source.items if each.kind != HEADING]


def play_out(stage, command):
    stage.commit(Draft(stage.fight, command).rolled(lambda: 0.5))


def test_shopping_charges_the_listed_price_unless_it_is_waived(play, workspace):
    hild = play(RICH)
    hild.tab("Gear")
    hild.fill("Item to add", "3 darts", enter=False)
    hild.press("Buy for 15 sp")
    assert hild.saved.money == {"gp": 18, "sp": 5}
    hild.fill("Item to add", "Lance", enter=False)
    assert any("You cannot afford it" in each for each in texts(hild.page))
    hild.press("Add as found")
    hild.fill("Item to add", "Rope for 5 sp")
    assert written(hild.saved) == [
        ("Spent 5 sp on Rope", "18 gp"),
        ("Got Lance", ""),
        ("Spent 15 sp on 3 darts", "18 gp, 5 sp"),
    ]
    for _ in range(3):
        workspace.undo_stack.undo()
    assert hild.saved == RICH


def test_the_builder_charges_a_villager_and_refunds_what_is_put_back(window, workspace):
    villager = Character(system="deeds", name="Wat", money={"gp": 12})
    workspace.save(villager)
    screen = window.go("characters", villager.id)
    screen.page.build_requested.emit()
    find(window, BuildView).show_step("gear")
    for purse in ({"gp": 2}, {"gp": 12}):
        press(window, "Longsword")
        assert workspace.get(Character, villager.id).money == purse
    press(window, "Pay listed prices")
    press(window, "Longsword")
    saved = workspace.get(Character, villager.id)
    assert (saved.money, [each.id for each in saved.gear]) == ({"gp": 12}, ["longsword"])


def test_the_builder_runs_up_no_debt(window, workspace):
    workspace.save(villager := Character(system="deeds", name="Wat", money={"gp": 2}))
    window.go("characters", villager.id).page.build_requested.emit()
    find(window, BuildView).show_step("gear")
    press(window, "Longsword")
    assert workspace.get(Character, villager.id) == villager


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("dagger", {"gp": 20}),
        ("buy dagger", {"gp": 17}),
        ("buy 20 arrows", {"gp": 15}),
        ("Healing potion x2 for 5 gold each", {"gp": 10}),
        ("Rations for 3 days", {"gp": 20}),
    ],
)
def test_enter_pays_only_if_the_line_says_so(play, line, left):
    hild = play(RICH.changed(gear=()))
    hild.tab("Gear")
    hild.fill("Item to add", line)
    assert (hild.saved.money, len(hild.saved.gear)) == (left, 1)


@pytest.mark.parametrize(
    ("tab", "box", "line", "can_insist"),
    [
        ("Gear", "Item to add", "Horse for 75 gp", True),
        ("Gear", "Sum and reason", "21 gp on wine", True),
        ("Gear", "Item to add", "Cloak +1 Stealth", True),
        ("Gear", "Item to add", "Rope for 5 ep", False),
        ("Gear", "Item to add", "Rope for 2.5 cp", False),
    ],
)
def test_a_debt_or_a_doubt_is_asked_about(play, tab, box, line, can_insist):
    hild = play(RICH)
    hild.tab(tab)
    hild.fill(box, line)
    assert hild.saved == RICH
    QTest.keyClick(named(hild.page, box), Qt.Key.Key_Return)
    assert (hild.saved != RICH) == can_insist


def test_a_helm_protects_and_a_potion_is_drunk(play):
    brann = play(BRANN.changed(state=PlayState(wounds=15)))
    armour = brann.page.sheet.who.number("ac")
    brann.tab("Gear")
    brann.fill("Item to add", "Iron helm +1 AC")
    assert brann.page.sheet.who.number("ac") == armour + 1
    brann.fill("Item to add", "2 potions of healing 2d4")
    brann.press("Drink")
    brann.press("Brann")
    brann.throw(5)
    assert brann.saved.state.wounds == 15 - 5
    brann.tab("Gear")
    brann.fill("Item name", "Red potion of healing 2d4")
    assert {e.entry.name: e.left for e in holdings(brann.page.sheet)}[
        "Red potion of healing 2d4"
    ] == 1


def test_a_made_up_weapon_has_one_name_on_the_sheet_and_in_the_gear(play):
    pan = Gear(name="Pan", damage="1d4")
    hild = play(HILD.changed(gear=(pan,), own_names={"own-pan": "Clang"}))
    assert [each.entry.name for each in holdings(hild.page.sheet)] == ["Clang"]
    hild.tab("Gear")
    hild.fill("Item name", "Bong")
    assert "Bong" in [each.plan.name for each in hild.page.sheet.attacks]


def test_the_gm_allows_something_of_ones_own(play):
    brann = play(BRANN)
    brann.tab("My GM")
    brann.fill("What the GM allows", "Can talk to goats")
    assert "Can talk to goats" in [each.entry.name for each in brann.page.sheet.abilities]
    assert not brann.page.sheet.problems
    brann.press("Take back Can talk to goats")
    assert brann.saved == BRANN


def test_the_ledger_lists_money_and_takes_a_line_back(play):
    hild = play(HILD.changed(money={}, gear=(*HILD.gear, Gear(name="Gold pieces", count=30))))
    hild.tab("Diary")
    hild.fill("Sum and reason", "+5 from the mayor")
    hild.fill("Sum and reason", "3 cp on ale")
    hild.fill("Sum and reason", "some for the road")
    hild.fill("Write a note", "The mayor lied.")
    assert (hild.saved.money, hild.saved.gear) == ({"gp": 34, "sp": 9, "cp": 7}, HILD.gear)
    select(named(hild.page, "Lines to show"), "Ledger")
    lines = named(hild.page, "Diary")
    assert listed(lines)[:2] == ["Spent 3 cp on ale", "Gained 5 gp from the mayor"]
    lines.select(lines.source.item(1).id)
    hild.press("Take back")
    assert hild.saved.money == {"gp": 35}


def test_a_note_is_saved_unfinished_can_be_rewritten_and_survives_a_restart(play, workspace):
    brann = play(BRANN)
    brann.tab("Diary")
    brann.fill("Write a note", "The keeper lied")
    lines = named(brann.page, "Diary")
    lines.select(lines.source.item(1).id)
    QTest.keyClick(lines, Qt.Key.Key_Return)
    brann.fill("Write a note", "The keeper was right", enter=False)
    brann.window.close()
    again = Library(workspace.library.folder).get(Character, BRANN.id)
    assert written(again) == [("The keeper was right", "")]


def test_levels_xp_and_wounds_are_written_and_undone(play, workspace):
    brann = play(BRANN)
    brann.tab("Story")
    brann.fill("XP", "50", enter=False)
    brann.fill("Reason for the XP", "The toll bridge")
    workspace.save(with_level_added(brann.saved, workspace.rulebook_for(BRANN)), label="Level")
    play_out(workspace.fights.stage_for(brann.saved), commands.SetHp(BRANN.id, 5))
    wound, level, xp = written(brann.saved)
    assert wound[1].endswith("→ 5 HP")
    assert (level[0], xp) == (f"Reached level {BRANN.level + 1}", ("The toll bridge", "+50 XP"))
    for _ in range(3):
        workspace.undo_stack.undo()
    assert brann.saved == BRANN


def test_a_fight_is_written_without_its_secrets_and_undo_takes_it_back(workspace):
    workspace.save(BRANN)
    gnoll, lurker = (
        Foe(system="dsas", name=name, values={"max_hp": 5}) for name in ("Gnoll", "Lurker")
    )
    joining = [commands.Add(BRANN), commands.Add(gnoll, 2), commands.Add(lurker, hidden=True)]
    running = workspace.fights.start(SavedFight(system="dsas", name="Lurker’s den"), joining)
    play_out(running, commands.Begin())
    play_out(running, commands.End("fled"))
    assert written(workspace.get(Character, BRANN.id)) == [
        ("Fled from a fight against Gnoll ×2", "1 round")
    ]
    running.undo()
    assert workspace.get(Character, BRANN.id) == BRANN


def test_tonight_has_rolls_and_notes_and_no_earlier_evening(workspace, qtbot):
    old = diary.new_line("note", "Long ago")._replace(at="2020-03-01T20:00:00")
    workspace.save(BRANN.noting(old))
    qtbot.addWidget(tonight := Tonight(workspace))
    tonight.show_character(BRANN.id)
    tonight.show()
    workspace.rolls.add(workspace.rolls.made(BRANN.id, "Hatchet", "7 damage", "7"))
    QTest.keyClicks(named(tonight, "Write a note"), "It bleeds\r")
    assert sorted(listed(tonight.lines)) == ["Hatchet", "It bleeds"]


def test_a_henchman_is_hired_paid_checked_and_given_a_sheet(play, workspace):
    hild = play(RICH)
    hild.tab("Henchmen")
    hild.fill("Henchman to hire", "Wat")
    hild.fill("Wage", "5 sp a day")
    hild.fill("Morale", "30")
    hild.press("Pay 5 sp")
    assert written(hild.saved)[0] == ("Spent 5 sp on Wat’s wage", "19 gp, 5 sp")
    bonus = 30 + hild.page.sheet.game.modifier(HILD.stats["personality"])
    hild.press(f"Check morale: d20+{bonus}")
    assert workspace.rolls.of(HILD.id)[0].result.endswith("stays")
    hild.press("Make a sheet")
    assert workspace.get(Character, hild.saved.henchmen[0].sheet).name == "Wat"


def test_a_warning_goes_when_the_gm_allows_it_and_returns_when_that_is_taken_back(play):
    brann = play(BRANN.changed(stats=BRANN.stats | {"spirit": BRANN.stats["spirit"] + 1}))
    (warning,) = brann.page.sheet.problems
    brann.press("My GM allows this")
    assert not brann.page.sheet.problems
    brann.tab("My GM")
    brann.press(f"Take back Waived: {warning}")
    assert list(brann.page.sheet.problems) == [warning]


def test_another_classs_ability_is_granted_without_a_warning(play):
    brann = play(BRANN)
    brann.tab("My GM")
    brann.fill("What the GM allows", "meditation")
    assert brann.page.sheet.who.has("meditation")
    assert not brann.page.sheet.problems
    brann.press("Take back Meditation")
    assert brann.saved == BRANN


def test_house_rules_need_no_campaign(play, workspace):
    brann = play(BRANN)
    brann.tab("My GM")
    rule = brann.page.sheet.rulebook.house_rules["rounding"]
    select(named(brann.page, rule.name), rule.options["up"])
    brann.press("Apply")
    assert brann.page.sheet.rulebook.house["rounding"] == "up"
    assert (brann.saved.house_rules, workspace.documents(Campaign)) == ({"rounding": "up"}, [])


def test_the_tabs_fit_a_small_window(play):
    hild = play(RICH)
    hild.window.resize(960, 540)
    for tab in ("Gear", "Diary", "Henchmen", "My GM"):
        hild.tab(tab)
        assert_usable(hild.window, (960, 540))


@pytest.mark.parametrize("starter", STARTERS)
def test_a_game_that_is_only_a_pack_has_it_all(play, workspace, starter):
    workspace.save(game := copy_of(starter))
    ash = play(Character(system=game.id, name="Ash"))
    ash.tab("Gear")
    ash.fill("Item to add", "Kite for 3")
    if ash.page.sheet.game.coins:
        ash.press(f"Buy for 3 {ash.page.sheet.game.coins[0]}")
    else:
        ash.fill("Item to add", "Kite")
    coins = ash.page.sheet.game.coins
    assert ash.saved.money == dict.fromkeys(coins[:1], -3)
    ash.tab("Henchmen")
    ash.fill("Henchman to hire", "Wat")
    ash.press("Check morale: d20")
    for tab in ("My GM", "Diary"):
        ash.tab(tab)
        assert_usable(ash.window)
    assert listed(named(ash.page, "Diary"))[0] == "Hired Wat"


@pytest.mark.parametrize("found", [0, 2])
def test_taking_a_purchase_back_returns_what_it_bought_and_no_more(play, found):
    gear = (*HILD.gear, *[Gear(name="Candle", count=found)] * bool(found))
    hild = play(HILD.changed(money={"gp": 5}, gear=gear))
    hild.tab("Gear")
    hild.fill("Item to add", "3 candles for 1 gp each")
    assert (hild.saved.money, hild.saved.gear[-1].count) == ({"gp": 2}, found + 3)
    hild.tab("Diary")
    lines = named(hild.page, "Diary")
    lines.select(lines.source.item(1).id)
    hild.press("Take back")
    assert (hild.saved.money, hild.saved.gear) == ({"gp": 5}, gear)


def test_a_sum_that_was_not_sent_does_not_pass_to_the_next_character(play, workspace):
    workspace.save(BRANN, label="Add Brann")
    hild = play(RICH)
    hild.tab("Diary")
    line = named(hild.page, "Sum and reason")
    QTest.keyClicks(line, "3 gp on ale")
    hild.page.show_character(BRANN.id)
    assert not line.text()
    assert workspace.get(Character, RICH.id).money == RICH.money
