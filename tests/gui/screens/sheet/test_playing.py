"""An evening from the sheet alone, in each game."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from support.cast import BRANN, CAPTAIN, HILD, JO, ODO, ONYX, VEX, YSOLDE
from support.screens import named, texts
from tablekeep.screens.sheet.tree import EntryTree
from tablekeep.widgets.tree import shown_inside
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.engine import commands


def test_a_stat_is_its_die_and_a_click_rolls_it(play):
    brann = play(BRANN)
    assert brann.figure("Strength").figure.text == "d7"
    brann.press("Strength")
    brann.throw(5)
    assert brann.result == "Brann, Strength: 5 (1d7)."


def test_damage_goes_through_armor_and_a_plus_heals(play):
    brann = play(BRANN)
    brann.fill("Damage or healing", "15")
    assert brann.pools["hp"] == 19 - (15 - 6)
    brann.fill("Damage or healing", "+4")
    assert brann.pools["hp"] == 14
    brann.window.run("undo")
    assert brann.pools["hp"] == 10


def test_an_ability_costs_its_points_and_a_rest_restores_them(play):
    ysolde = play(YSOLDE)
    ysolde.use("Invoke Flames")
    ysolde.throw(4)
    assert ysolde.pools["ap"] == 7
    assert "= 6" in ysolde.result
    ysolde.press("Lower AP")
    assert ysolde.pools["ap"] == 6
    ysolde.press("Rest")
    ysolde.press("Apply")
    assert ysolde.pools["ap"] == 8


def test_a_change_made_while_a_die_is_awaited_is_kept(play):
    ysolde = play(YSOLDE)
    ysolde.press("Spirit")
    ysolde.press("Lower AP")
    ysolde.press("Roll for me")
    assert ysolde.pools["ap"] == 7


def test_another_sheet_does_not_inherit_an_open_roll(play):
    play(YSOLDE).use("Wooden Wand")
    assert play(BRANN).result.startswith("Click a stat")


def test_a_cast_lights_its_cell_and_reads_out_the_players_words(play):
    vex = play(VEX)
    vex.tab("Spells")
    vex.fill("2nd result", "A whip of coals")
    vex.tab("Sheet")
    vex.use("Ember Lash")
    vex.throw(15, 5, 2)
    assert "A whip of coals" in vex.result
    assert named(vex.page.view, "Blighty Results").accessibleDescription() == "Last result: 2nd"


def test_a_result_leaves_the_tray_when_it_is_undone(play):
    brann = play(BRANN)
    brann.fill("Damage or healing", "9")
    assert brann.callout.total == "3"
    brann.window.run("undo")
    assert brann.result.startswith("Click a stat")


def test_a_lost_spell_is_marked_until_a_new_day(play):
    vex = play(VEX)
    vex.use("Ember Lash")
    vex.throw(15, 2, 2)
    assert vex.line("Ember Lash").marks == ("Lost",)
    vex.press("Rest")
    vex.press("Apply")
    assert vex.line("Ember Lash").marks == ()


def test_burned_luck_shows_on_the_score(play):
    hild = play(HILD)
    for _ in range(3):
        hild.press("Lower Luck")
    luck = hild.figure("Luck").figure
    assert (luck.text, luck.aside, luck.mark) == ("8", "-1", "Burned")


def test_initiative_and_disapproval(play):
    odo = play(ODO)
    odo.press("Initiative")
    odo.throw(12)
    assert odo.result == "Odo, Initiative: 12 (1d20)."
    odo.press("Raise Disapproval range")
    assert odo.pools["disapproval"] == 2


def test_a_boost_lasts_until_the_next_turn_and_its_use_until_combat_ends(play):
    onyx = play(ONYX)
    onyx.use("Strength Boost")
    onyx.throw()
    assert (onyx.figure("Strength").figure.text, onyx.line("Strength Boost").uses.left) == ("15", 0)
    onyx.press("Next turn")
    assert (onyx.figure("Strength").figure.text, onyx.line("Strength Boost").uses.left) == ("5", 0)
    onyx.press("End fight")
    assert onyx.line("Strength Boost").uses.left == 1


def test_uses_are_counted_from_the_keyboard(play):
    onyx = play(ONYX)
    view, line = onyx.lines()["Strength Boost"]
    view.setCurrentIndex(view.lines.index_of(line.key))
    QTest.keyClick(view, Qt.Key.Key_Minus)
    assert onyx.line("Strength Boost").uses.left == 0


def test_the_tree_shows_known_powers(play):
    tree = named(play(ONYX).page, "Gem powers", EntryTree)
    assert tree.accessibleDescription() == "Known: Gem Weapon, Element Control 1, Strength Boost"


def test_failing_a_sub_stat_on_purpose_banks_resolve(play):
    jo = play(JO)
    jo.press("Climb")
    jo.press("Fail on purpose for Resolve")
    jo.throw()
    assert jo.figure("Resolve").figure.text == "1"


def test_a_check_waits_while_its_maker_cannot_act(play):
    jo = play(JO.changed(state=PlayState(effects=(Effect("stunned", lasts="removed"),))))
    jo.press("Climb")
    assert any("Stunned" in each for each in texts(jo.page.tray))
    assert not jo.window.workspace.rolls.history


def test_an_effect_is_added_and_ended(play):
    hild = play(HILD)
    hild.press("Add an effect")
    QTest.keyClick(hild.window.focusWidget(), Qt.Key.Key_Escape)
    assert hild.result.startswith("Click a stat")
    hild.press("Add an effect")
    hild.fill("Condition", "overextended")
    assert hild.figure("Armor Class").figure.text == "12"
    hild.press("End Overextended")
    assert hild.figure("Armor Class").figure.text == "14"


def test_in_a_fight_the_sheet_plays_through_it_and_undo_follows(play, workspace):
    brann = play(BRANN)
    joining = [commands.Add(BRANN, side="party"), commands.Add(CAPTAIN)]
    running = workspace.fights.start(SavedFight(system="dsas", name="Ambush"), joining)
    brann.fill("Damage or healing", "10")
    brann.tab("Story")
    brann.fill("Player", "Sam")
    assert (running.fight["brann"].hp, brann.saved.state.wounds) == (15, 0)
    brann.window.run("undo")
    assert (brann.saved.player, brann.pools["hp"]) == ("", 15)
    brann.window.run("undo")
    assert running.fight["brann"].hp == brann.pools["hp"] == 19
    brann.window.run("redo")
    assert running.fight["brann"].hp == 15
    brann.tab("Sheet")
    assert named(brann.page, "In “Ambush”")


def test_problems_lead_to_the_builder(play):
    onyx = play(ONYX)
    assert any("Choose the gem location" in text for text in texts(onyx.page))
    onyx.press("Open the builder")
    assert onyx.screen.builder.isVisible()
    assert [each.id for each in onyx.screen.current_documents()] == ["onyx"]


def test_the_gms_call_of_a_miss_spares_the_damage_roll(play):
    hild = play(HILD)
    hild.use("Longsword")
    hild.type(6, 2)
    hild.press("Miss")
    assert "a miss" in hild.result and "damage" not in hild.result


def test_a_miss_leaves_the_reaction_that_follows_from_it_on_offer(play):
    brann = play(knowing(BRANN, "follow-up"))
    brann.use("Bronze Hatchet")
    brann.press("Miss")
    brann.press("Follow Up")
    brann.throw(3)
    assert "misses the target" in brann.result
    assert brann.pools["ap"] == 4


def knowing(character, pick):
    first, *later = character.levels
    return character.changed(levels=(first.with_answer("picks", (pick,)), *later))


def test_a_clicked_reaction_is_paid_for_and_takes_the_blow(play):
    brann = play(BRANN)
    brann.use("Intercept")
    assert brann.pools["ap"] == 5
    brann.throw(10)
    assert "The attack on an ally goes to Brann instead." in brann.result
    assert brann.pools == {"hp": 19 - (10 - 6), "ap": 4}
    brann.window.run("undo")
    assert brann.pools == {"hp": 19, "ap": 5}


def test_a_clicked_reaction_halves_the_blow_once(play):
    brann = play(knowing(BRANN, "danger-sense"))
    brann.use("Danger Sense")
    brann.throw(18)
    assert brann.pools == {"hp": 19 - (9 - 6), "ap": 4}


def test_a_reactions_dearer_use_has_a_line_and_says_what_is_lacking(play):
    brann = play(knowing(BRANN, "return-to-sender"))
    brann.use("Return to Sender, at an enemy")
    brann.throw()
    assert brann.result.startswith("Needs 6 AP, has 5.")


def test_a_click_counts_a_reaction_that_is_once_a_fight(play):
    brann = play(BRANN.changed(race="dark-iron-dwarf"))
    brann.use("Fireblood")
    brann.throw()
    assert "Fireblood on the target: 8 damage." in brann.result
    assert brann.line("Fireblood").uses.left == 0
    brann.press("End fight")
    assert brann.line("Fireblood").uses.left == 1


def test_tab_goes_from_one_die_to_the_next(play):
    hild = play(HILD)
    hild.use("Longsword")
    QTest.keyClicks(hild.window.focusWidget(), "12")
    QTest.keyClick(hild.window.focusWidget(), Qt.Key.Key_Tab)
    assert hild.window.focusWidget().accessibleName() == "Deed Die"


def test_damage_is_explained_while_a_roll_is_open(play):
    brann = play(BRANN)
    brann.use("Bronze Hatchet")
    brann.fill("Damage or healing", "9")
    assert "9 − AC 6 = 3\n19 → 16 HP" in texts(brann.page.tray)


def test_the_arrow_keys_have_each_power_explain_itself(play):
    onyx = play(ONYX)
    tree = named(onyx.page, "Gem powers", EntryTree)
    tree.setFocus()
    QTest.keyRelease(tree, Qt.Key.Key_Tab)
    assert tree.accessibleDescription().startswith("Gem Weapon\n")
    QTest.keyClick(tree, Qt.Key.Key_Right)
    name, *_, standing = tree.accessibleDescription().splitlines()
    assert (name, standing) == ("Dual Wield", "Can be learnt next.")


def test_a_basic_action_says_what_it_does(play):
    assert "Speed check" in play(ONYX).line("Sprint").text


def test_a_choice_that_need_not_be_made_is_not_mentioned(play):
    assert play(HILD).line("Lucky Weapon").worked == ""


def test_a_round_is_played_from_the_keyboard(play):
    brann = play(BRANN)
    brann.page.tab_bar.setFocus()
    for keys in ("d", "9\r"):
        QTest.keyClicks(brann.window.focusWidget(), keys)
    assert brann.pools["hp"] == 19 - (9 - 6)
    brann.page.tab_bar.setFocus()
    for key in "am":
        QTest.keyClicks(brann.window.focusWidget(), key)
    assert brann.result == "Brann misses the target."


def test_tab_visits_every_control_of_the_sheet_and_its_tray(play):
    brann = play(BRANN)
    brann.press("Armor Class")
    brann.page.tab_bar.setFocus()
    visited = []
    for _ in range(70):
        QTest.keyClick(brann.window.focusWidget(), Qt.Key.Key_Tab)
        visited.append(brann.window.focusWidget().accessibleName())
    wanted = ["Strength", "Damage or healing", "Close the tray", "Modifier’s name", "Override"]
    assert [name for name in dict.fromkeys(visited) if name in wanted] == wanted, visited


def test_alt_and_a_number_switch_a_rider(play):
    brann = play(BRANN)
    brann.use("Overpowering Blow")
    panel = brann.page.tray.rolling.attempt
    assert [rider.key for rider in panel.turn.intent.riders] == ["overpowering-blow"]
    QTest.keyClick(brann.window.focusWidget(), Qt.Key.Key_1, Qt.KeyboardModifier.AltModifier)
    assert panel.turn.intent.riders == ()


def test_plain_keys_reach_only_the_part_that_has_the_keyboard(play):
    window = play(BRANN).window
    parts = [window, *shown_inside(window, QWidget)]
    keys = [each for part in parts for each in part.children() if isinstance(each, QShortcut)]
    plain = [each for each in keys if each.key().toString() in ("A", "D", "Del")]
    assert plain
    assert Qt.ShortcutContext.WindowShortcut not in [each.context() for each in plain]
