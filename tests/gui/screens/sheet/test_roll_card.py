"""The sheet has room for what a player reads, and its card loses nothing that was begun."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QScrollArea

from support.cast import BRANN, HILD, JO, NIX, ONYX, VEX, YSOLDE
from support.player import Player
from support.screens import showing, texts
from tablekeep_rules.engine.commands import PassTime, SetHp

FINISH = "Finish “Ember Lash, Dagger”"


def buttons(part):
    return [each.accessibleName() for each in showing(part, QAbstractButton)]


def effects(player):
    return [chip.effect.entry for chip in player.page.sheet.effects]


def miscast(player):
    """Casts with a Deed Die of 1, up to the die for the corruption."""
    player.use("Ember Lash")
    player.type(14, 1, 2)
    assert player.page.tray.rolling.is_waiting
    return player


def test_a_sheet_has_the_window_and_a_face_or_a_key_switches(play, window, workspace):
    workspace.save(HILD, JO)
    brann = play(BRANN)
    assert window.sidebar.folded and not brann.screen.roster.isVisible()
    brann.press("Switch to Jo")
    assert brann.page.sheet.who.name == "Jo"
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab, Qt.KeyboardModifier.ControlModifier)
    assert brann.page.sheet.who.name == "Brann"


def test_a_character_from_the_builder_opens_on_its_sheet(play):
    brann = play(BRANN)
    brann.tab("Story")
    brann.screen.start_new()
    brann.screen.builder.finished.emit(BRANN.id)
    assert brann.page.tab_bar.currentIndex() == 0


def test_a_d20_roll_reads_as_its_bonus_and_an_untrained_one_says_so(play):
    jo = play(JO)
    assert (jo.line("Medium Hand Gun").figure, jo.figure("Dodge").figure.text) == ("+6", "+6")
    assert jo.line("Unarmed").figure == "+2" and "untrained" in jo.line("Unarmed").rule_name
    assert "Add a defence…" not in buttons(jo.page)
    assert "Add a defence…" in buttons(play(JO.changed(sub_stats=[])).page)


def test_a_parry_is_a_defence(play):
    jo = play(JO.changed(sub_stats=[{"stat": "skill", "name": "Parry with a rake"}]))
    assert "Defend with Parry with a rake +5" in buttons(jo.page)


def test_a_corruption_waits_through_a_form_a_blow_and_another_character(play):
    vex = miscast(play(VEX))
    vex.press("Rest")
    vex.press("Close the tray")
    vex.fill("Their damage", "3")
    assert vex.callout.total == "3"
    assert FINISH not in buttons(play(HILD).page)
    vex.press("Switch to Vex")
    vex.press(FINISH)
    vex.press("Roll for me")
    assert {"corruption", "spell-lost"} <= set(effects(vex))
    assert not vex.window.workspace.rolls.unfinished


def test_it_waits_through_a_restart_too_until_it_is_cancelled(open_window):
    first = miscast(Player(open_window(), VEX))
    first.window.close()
    vex = Player(open_window(), first.saved)
    vex.press(FINISH)
    assert vex.callout.total == "15"
    vex.press("Cancel")
    assert (effects(vex), vex.window.workspace.rolls.unfinished) == ([], {})


def test_a_click_with_no_die_yet_is_not_kept(play):
    vex = play(VEX)
    vex.use("Ember Lash")
    vex.press("Rest")
    assert FINISH not in buttons(vex.page)


def test_what_is_declared_with_a_spell_is_all_in_sight(play):
    vex = play(VEX)
    vex.use("Ember Lash")
    vex.press("Spellburn")
    (card,) = showing(vex.page.tray, QScrollArea)
    assert card.verticalScrollBar().maximum() == card.horizontalScrollBar().maximum() == 0


def test_a_cast_spell_with_its_luck_and_riders_fits_a_laptop(play, window):
    window.resize(1280, 672)
    vex = play(VEX)
    vex.use("Ember Lash")
    vex.throw(15, 4, 3)
    (page,), card = showing(vex.page.tray, QScrollArea), vex.page.tray.rolling
    assert "Spellburn" in buttons(card)
    assert card.heightForWidth(card.width()) <= card.height() <= page.height()


def test_a_blow_shows_its_dice_and_what_came_off(play):
    brann = play(BRANN)
    brann.press("My ward")
    brann.fill("Their damage", "15+2")
    assert brann.callout.working == "15+2 = 17 · 17, ×½ Guardian's Vigil − AC 6 = 2"
    assert "Miss" in buttons(brann.page.tray)


def test_only_the_dice_of_the_total_stand_beside_it(play):
    nix = play(NIX)
    nix.use("Dagger")
    nix.type(8, 2, 3)
    assert [die.shown for die in nix.callout.counted] == [8, 2]
    assert nix.callout.working == "Damage: 3 (1d4)"


def test_a_shield_with_no_magic_attack_says_so_before_and_after(play):
    first, *later = BRANN.levels
    brann = play(BRANN.changed(levels=(first.with_answer("picks", ("lightning-shield",)), *later)))
    assert "has no magic attack" in brann.line("Lightning Shield").worked
    brann.use("Lightning Shield")
    assert "Returned" not in buttons(brann.page)
    brann.fill("Their damage", "9")
    assert "Brann has no magic attack for Lightning Shield." in brann.result


def test_the_dead_are_offered_recovery_at_the_top_for_an_hour(play):
    vex = play(VEX)
    vex.page.ask(SetHp(vex.id, 0))
    assert "Bleeding Out" in buttons(vex.page.banner)
    for _ in range(4):
        vex.press("Next turn")
    assert "Dead" in buttons(vex.page.banner)
    vex.press("Recover the body")
    vex.type(3, 1)
    assert (vex.callout.total, vex.callout.headline) == ("3", "Success")
    assert "Weakened (−1 Strength)" in vex.callout.detail
    vex.press("Undo")
    vex.page.ask(PassTime(hours=1))
    assert "Recover the body" not in (*buttons(vex.page), *vex.lines())


def test_a_counter_attack_is_in_the_history_with_its_damage(play, workspace):
    brann = play(BRANN.changed(race="dark-iron-dwarf"))
    brann.use("Fireblood")
    assert workspace.rolls.history[0].result == "8 damage"


def test_a_favourite_holds_an_attack_with_its_riders_for_one_character(play):
    ysolde = play(YSOLDE, real_dice=False)
    ysolde.use("Invoke Flames")
    ysolde.press("Keep as a favourite")
    ysolde.press("Invoke Flames, Wooden Wand")
    assert ysolde.pools["ap"] == 8 - 2
    assert "Invoke Flames, Wooden Wand" not in buttons(play(BRANN).page)


def test_passives_have_their_own_heading(play):
    headings = texts(play(VEX).page.view)
    assert (headings.count("I USE"), headings.count("ALWAYS IN FORCE")) == (1, 1)


def test_fusing_with_a_poofed_gem_is_warned_of(play, workspace):
    ruby = play(ONYX.changed(id="ruby", name="Ruby"), real_dice=False)
    ruby.page.ask(SetHp("ruby", 0))
    assert "Poofed" in buttons(ruby.page.banner)
    onyx = play(ONYX)
    onyx.page.fusion.offer_partners(onyx.page.banner)
    menu = QApplication.activePopupWidget()
    next(each for each in menu.actions() if each.text() == "With Ruby").trigger()
    menu.close()
    assert "Ruby is Poofed, so the GM must allow it." in texts(onyx.page)
