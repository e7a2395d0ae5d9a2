"""A lone player rolls, is attacked and keeps a fight, with the GM's foes on paper."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from support.cast import BRANN, CAPTAIN, HILD, JO, ONYX, YSOLDE
from support.screens import assert_usable, named, press, showing, texts
from tablekeep.screens.sheet.attacked import AttackedBlock
from tablekeep.workspace.rolls import Favourite, RollHistory
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing.game_forms import edited
from tablekeep_rules.editing.game_rolls import set_style
from tablekeep_rules.editing.new_game import new_game, original_named
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.packs.game_pack import game_pack
from tablekeep_rules.packs.registry import BUILT_IN


def knowing(character, *picks):
    first, *later = character.levels
    return character.changed(
        levels=(first.with_answer("picks", (*first.picked("picks"), *picks)), *later)
    )


def attacked(player, damage, roll=None):
    if roll is not None:
        player.fill("Their roll", str(roll))
    player.fill("Their damage", str(damage))


def history(workspace):
    return [(each.title, each.result) for each in workspace.rolls.history]


def test_one_click_rolls_and_pays_and_undo_takes_both_back(play, workspace):
    ysolde = play(YSOLDE, real_dice=False)
    ysolde.use("Invoke Flames")
    assert (ysolde.pools["ap"], ysolde.callout.meaning) == (7, "damage")
    assert len(history(workspace)) == 1
    ysolde.press("Undo")
    assert (ysolde.pools["ap"], history(workspace)) == (8, [])


def test_undoing_a_roll_that_changed_nothing_leaves_the_step_before_it(play):
    brann = play(BRANN, real_dice=False)
    brann.fill("Damage or healing", "10")
    brann.press("Strength")
    brann.press("Undo")
    assert brann.pools["hp"] == 19 - (10 - 6)


def test_typing_after_a_click_replaces_the_die_and_pays_once(play, workspace):
    ysolde = play(YSOLDE, real_dice=False)
    ysolde.use("Invoke Flames")
    ysolde.type(4)
    assert (ysolde.callout.total, ysolde.pools["ap"]) == ("6", 7)
    assert history(workspace) == [("Invoke Flames, Wooden Wand", "6 damage")]


def test_real_dice_need_no_accept_and_the_gm_can_still_call_a_miss(play, workspace):
    hild = play(HILD)
    hild.use("Longsword")
    hild.type(12, 2, 5)
    assert history(workspace) == [("Longsword", "15 to hit, 8 damage")]
    hild.press("Miss")
    assert history(workspace) == [("Longsword", "15 to hit, Miss")]


def test_armour_soaks_a_blow_and_building_anger_answers_it(play):
    brann = play(knowing(BRANN, "building-anger"))
    attacked(brann, 10)
    assert (brann.callout.total, brann.pools["hp"]) == ("4", 15)
    assert [chip.name for chip in brann.page.sheet.effects] == ["Building Anger 2"]


def test_a_reaction_is_offered_and_changes_the_blow(play):
    brann = play(knowing(BRANN, "danger-sense"))
    attacked(brann, 18)
    brann.press("Danger Sense")
    assert brann.pools == {"hp": 19 - (9 - 6), "ap": 4}


def test_the_ward_is_guarded_with_no_fight_open_and_no_one_else_is(play):
    brann = play(BRANN)
    brann.press("My ward")
    attacked(brann, 18)
    assert brann.pools["hp"] == 19 - (9 - 6)
    brann.press("An ally")
    attacked(brann, 18)
    assert brann.pools["hp"] == 16
    brann.press("Intercept")
    assert brann.pools == {"hp": 16 - (18 - 6), "ap": 4}


def test_a_counter_attack_answers_a_melee_hit(play):
    brann = play(BRANN.changed(race="dark-iron-dwarf"))
    attacked(brann, 9)
    brann.press("Fireblood")
    assert brann.callout.headline == "8 damage back"


def test_a_human_defends_and_halves_a_non_physical_blow(play):
    jo = play(JO)
    whole, soak = jo.pools["hp"], jo.page.sheet.who.number("dr")
    jo.press("Non-physical")
    attacked(jo, 12, roll=19)
    jo.type(1)
    assert jo.pools["hp"] == whole - (6 - soak)
    assert (jo.callout.meaning, jo.callout.headline) == ("against 19", f"Hit for {6 - soak}")


@pytest.mark.parametrize(("roll", "hp"), [(13, 29), (14, 22), (25, 22)])
def test_the_gms_total_is_set_against_armor_class_and_is_never_a_crit(play, roll, hp):
    hild = play(HILD)
    attacked(hild, 7, roll)
    assert hild.pools["hp"] == hp
    assert "Critical" not in hild.callout.headline


def test_damage_can_wait_until_the_blow_has_hit(play):
    hild = play(HILD)
    attacked(hild, "", roll=18)
    hild.type(7)
    assert hild.pools["hp"] == 22


def test_what_is_no_number_is_refused(play):
    hild = play(HILD)
    attacked(hild, "lots", roll=18)
    assert (hild.pools["hp"], named(hild.page, "Their damage").text()) == (29, "lots")


def test_a_fight_of_my_own_is_saved_turn_by_turn(play):
    onyx = play(ONYX, real_dice=False)
    for button in ("Start a fight", "Start my turn"):
        onyx.press(button)
    onyx.use("Strength Boost")
    onyx.press("End my turn")
    assert (onyx.figure("Strength").figure.text, onyx.saved.own_fight.turn) == ("15", "over")
    onyx.press("Start my turn")
    assert (onyx.figure("Strength").figure.text, onyx.saved.own_fight.round) == ("5", 2)
    onyx.press("End fight")
    assert (onyx.line("Strength Boost").uses.left, onyx.saved.own_fight.round) == (1, 0)


def test_what_lies_on_the_target_ticks_until_it_drops(play):
    ysolde = play(YSOLDE, real_dice=False)
    for button in ("Start a fight", "Start my turn"):
        ysolde.press(button)
    ysolde.use("Invoke Flames")
    assert any(text.startswith("The target: Burning") for text in texts(ysolde.page.tray))
    ysolde.press("End my turn")
    assert ysolde.callout.meaning == "damage to the target"
    ysolde.press("It dropped")
    assert ysolde.saved.own_fight.others == {}


def test_a_heal_can_go_to_someone_else(play):
    brann = play(knowing(BRANN, "gift-of-the-naaru", "heal"))
    brann.fill("Damage or healing", "10")
    brann.use("Heal")
    brann.press("someone else")
    brann.type(2)
    assert (brann.callout.brief, brann.pools["hp"]) == ("2 healing for someone else", 15)


def test_in_the_trackers_fight_the_foes_roll_and_a_target_is_settled_first(play, workspace):
    brann = play(BRANN, real_dice=False)
    joining = [commands.Add(BRANN, side="party"), commands.Add(CAPTAIN, 2)]
    running = workspace.fights.start(SavedFight(system="dsas", name="Ambush"), joining)
    assert showing(brann.page, AttackedBlock) == []
    brann.use("Bronze Hatchet")
    assert running.history.log == []
    brann.press("Attack")
    assert len(running.history.log) == 1
    brann.press("Undo")
    assert running.history.undo_label is None


def test_an_attack_in_the_trackers_fight_asks_whom_and_marks_the_fallen(play, workspace):
    brann = play(BRANN, real_dice=False)
    joining = [commands.Add(BRANN, side="party"), commands.Add(CAPTAIN, 3)]
    running = workspace.fights.start(SavedFight(system="dsas", name="Ambush"), joining)
    fallen, first, second = running.fight.enemies_of(running.fight[brann.id])
    running.commit(Draft(running.fight, commands.Hurt((fallen.id,), 999), {}, None))
    brann.use("Bronze Hatchet")
    tray = brann.page.tray
    assert "Attack whom?" in texts(tray)
    chips = [each.text().strip() for each in showing(tray, QAbstractButton)]
    assert {f"{fallen.name} · down", first.name, second.name} <= set(chips)
    QApplication.processEvents()
    tops = {
        e.text().strip(): e.mapTo(tray, e.rect().topLeft()).y()
        for e in showing(tray, QAbstractButton)
    }
    assert tops[second.name] < tops["Attack"]
    brann.press(second.name)
    brann.press("Attack")
    assert second.name in brann.result


def test_the_sheet_and_dice_share_a_history_and_favourites_that_last(play, window, workspace):
    brann = play(BRANN, real_dice=False)
    brann.press("Favourite")
    brann.fill("New favourite roll", "Stomp: 3d1+1")
    brann.press("Stomp")
    dice = window.go("dice")
    showing(dice)
    press(dice, "Stomp")
    assert [(each.who, each.total) for each in dice.rolls.items] == [("", "4"), ("brann", "4")]
    again = RollHistory(workspace.library.folder, workspace)
    assert (again.history, again.favourites) == (dice.rolls.items, [Favourite("Stomp", "3d1+1")])


def test_an_attack_is_taken_from_the_keyboard(play):
    hild = play(HILD)
    hild.page.tab_bar.setFocus()
    QTest.keyClicks(hild.window.focusWidget(), "h")
    hild.type(18, 7)
    assert hild.pools["hp"] == 22
    assert_usable(hild.window)


def test_a_history_that_has_grown_shorter_is_read_again(workspace):
    rolls = workspace.rolls
    kept, struck = (rolls.made("", title, "7", "7") for title in ("Kept", "Struck out"))
    rolls.add(kept, struck)
    rolls.forget(struck)
    assert RollHistory(workspace.library.folder, workspace).history == [kept]


def test_a_write_that_stops_halfway_leaves_the_earlier_rolls(workspace, monkeypatch):
    def stop(descriptor):
        raise OSError

    rolls = workspace.rolls
    rolls.add(first := rolls.made("", "d20", "7", "7"))
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", stop)
        rolls.add(rolls.made("", "d6", "3", "3"))
    assert RollHistory(workspace.library.folder, workspace).history == [first]


def test_a_roll_under_a_foes_stat_asks_for_that_stat(play, workspace):
    pack = game_pack("mine", new_game("mine", original_named("plain", BUILT_IN), BUILT_IN))
    workspace.save(edited(pack, lambda forms: set_style(forms, under=True)))
    pip = play(Character(system="mine", name="Pip", stats={"might": 14}))
    attacked(pip, 4, roll=11)
    assert pip.saved.state.wounds == 0 and named(pip.page, "They need").hasFocus()
    pip.fill("They need", "11")
    pip.fill("Their damage", "4")
    assert pip.saved.state.wounds == 4
