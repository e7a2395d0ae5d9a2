from base64 import b64decode

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPlainTextEdit, QTableView, QToolTip

from support.cast import BRANN, HILD, ONYX, VEX, YSOLDE
from support.screens import named, press, showing, texts
from tablekeep.screens.sheet.gear_table import COUNT, ITEM
from tablekeep.screens.sheet.portraits import picture_in
from tablekeep_rules.documents.character import Character
from tablekeep_rules.errors import TablekeepError


def gear_cell(player, name, column):
    table = named(player.page, "Gear", QTableView)
    row = [each.entry.name for each in table.model().holdings].index(name)
    return table, table.model().index(row, column)


def test_a_number_explains_itself_on_focus(play):
    ac = play(HILD).figure("Armor Class")
    ac.setFocus()
    QTest.keyRelease(ac, Qt.Key.Key_Tab)
    for part in ("10  Unarmoured", "+1  Agility", "+2  Leather", "+1  Shield"):
        assert part in QToolTip.text()
    QToolTip.hideText()


def test_a_modifier_is_named_marked_and_removed(play):
    brann = play(BRANN)
    QTest.keyClick(brann.figure("Strength"), Qt.Key.Key_F2)
    brann.fill("Modifier’s name", "Valor")
    strength = brann.figure("Strength").figure
    assert (strength.text, strength.mark) == ("d8", "Modified")
    assert "+1  Valor" in strength.explanation
    assert brann.line("Unarmed").figure == "1d8"
    brann.press("Remove Valor +1")
    assert brann.saved == BRANN


def test_an_override_stays_marked_and_a_bad_one_says_why(play):
    brann = play(BRANN)
    brann.press("Armor Class")
    brann.fill("Override with", "2d6")
    assert "Armor Class takes a plain number, and not dice." in texts(brann.page)
    brann.fill("Override with", "9")
    ac = brann.figure("Armor Class").figure
    assert (ac.text, ac.mark) == ("9", "Overridden")
    brann.window.run("undo")
    assert brann.figure("Armor Class").figure.text == "6"


def test_stowing_a_kits_shield_lowers_armor(play, qtmodeltester):
    brann = play(BRANN)
    brann.tab("Gear")
    table, shield = gear_cell(brann, "Wooden Shield", ITEM)
    qtmodeltester.check(table.model())
    table.setCurrentIndex(shield)
    QTest.keyClick(table, Qt.Key.Key_Space)
    brann.tab("Sheet")
    assert brann.figure("Armor Class").figure.text == "4"
    qtmodeltester.check(brann.lines()["Unarmed"][0].model())


def test_a_made_up_weapon_becomes_an_attack(play):
    hild = play(HILD)
    hild.tab("Gear")
    hild.fill("Item to add", "<b>Bone</b> & club")
    hild.fill("Damage", "1d")
    assert hild.saved.gear[-1].damage is None
    hild.fill("Damage", "1d7")
    hild.tab("Sheet")
    assert hild.line("<b>Bone</b> & club").rule_name.endswith("1d7+1+deed damage")


def test_a_half_typed_note_stays_with_its_item(play):
    hild = play(HILD)
    hild.tab("Gear")
    table, sword = gear_cell(hild, "Longsword", ITEM)
    table.setCurrentIndex(sword)
    hild.fill("Note", "Notched", enter=False)
    table.setCurrentIndex(gear_cell(hild, "Shield", ITEM)[1])
    assert [gear.note for gear in hild.saved.gear] == ["Notched", "", ""]
    assert named(hild.page, "Item name").text() == "Shield"


def test_items_are_added_counted_and_removed_and_money_is_kept(play):
    hild = play(HILD)
    hild.tab("Gear")
    hild.fill("Item to add", "DAGGER")
    table, count = gear_cell(hild, "Dagger", COUNT)
    table.model().setData(count, 3)
    assert (hild.saved.gear[-1].id, hild.saved.gear[-1].count) == ("dagger", 3)
    hild.press("Remove item")
    hild.fill("Gp", "12")
    assert (hild.saved.gear, hild.saved.money) == (HILD.gear, {"gp": 12})


def test_a_scroll_is_added_with_one_use(play):
    vex = play(VEX)
    vex.tab("Spells")
    vex.fill("Spell to add", "ember lash", enter=False)
    vex.press("Add scroll")
    vex.tab("Sheet")
    scroll = vex.line("Scroll of Ember Lash")
    assert (scroll.figure, scroll.uses.left) == ("Level 2", 1)


def test_the_ledger_adds_up_and_says_what_the_next_level_takes(play):
    hild = play(HILD)
    hild.tab("Story")
    hild.fill("XP", "150", enter=False)
    hild.fill("Reason for the XP", "The barrow")
    assert {"150 XP", "40 more for level 4"} <= set(texts(hild.page))
    assert hild.line("The barrow").figure == "+150"


def test_half_typed_notes_stay_with_their_character(play, workspace):
    brann = play(BRANN)
    brann.tab("Story")
    QTest.keyClicks(named(brann.page, "Notes", QPlainTextEdit), "Owes Zik")
    play(YSOLDE)
    assert [each.notes for each in workspace.documents(Character)] == ["Owes Zik", ""]


def test_the_gms_notes_are_hidden_until_asked_for(play):
    def on_show(player):
        return [area.toPlainText() for area in showing(player.page, QPlainTextEdit)]

    brann = play(BRANN.changed(gm_notes="A spy"))
    brann.tab("Story")
    assert "A spy" not in on_show(brann)
    brann.press("Show the GM’s notes")
    assert "A spy" in on_show(brann)
    assert "A ghost" not in on_show(play(YSOLDE.changed(gm_notes="A ghost")))


def test_a_portrait_is_scaled_down(play, tmp_path, monkeypatch):
    photo = QImage(2000, 1000, QImage.Format.Format_RGB32)
    photo.fill(Qt.GlobalColor.red)
    photo.save(str(path := tmp_path / "face.png"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    brann = play(BRANN)
    brann.tab("Story")
    brann.press("Choose portrait…")
    press(QApplication.activeModalWidget(), "Use it")
    assert QImage.fromData(b64decode(brann.saved.portrait)).size().toTuple() == (512, 512)


def test_a_file_that_is_no_picture_is_refused(themed, tmp_path):
    (path := tmp_path / "face.png").write_text("not a picture")
    with pytest.raises(TablekeepError, match=r"face\.png is not a picture"):
        picture_in(path)


def test_homebrew_is_marked(play):
    knack = {"kind": "ability", "id": "knack", "name": "Knack", "pack": "Our table"}
    first = BRANN.levels[0].with_answer("picks", ("knack",))
    brann = play(BRANN.changed(homebrew=(knack,), levels=(first,)))
    assert "Homebrew" in brann.line("Knack").marks
    assert "Knack" in named(brann.page, "Homebrew").toolTip()


def adjust(player, number):
    player.press("Adjust any number")
    named(player.page, "Number to adjust").setCurrentText(number)


def test_a_modifier_to_one_attack_leaves_the_others_alone(play):
    brann = play(BRANN)
    adjust(brann, "Bronze Hatchet: damage")
    brann.fill("Modifier’s name", "Whetted")
    hatchet, fist = brann.line("Bronze Hatchet"), brann.line("Unarmed")
    assert (hatchet.figure, hatchet.marks[0]) == ("1d7+3", "Modified")
    assert (fist.figure, fist.marks) == ("1d7", ("Melee",))


def test_a_bonus_to_hit_with_a_dagger_in_the_hand_is_not_for_one_that_is_thrown(play):
    vex = play(VEX)
    thrown = vex.line("Dagger (thrown)")
    adjust(vex, "Dagger: to hit")
    vex.fill("Override with", "7")
    assert vex.line("Dagger").figure == "+d5+7"
    assert vex.line("Dagger (thrown)") == thrown


def test_an_attacks_damage_can_be_overridden(play):
    brann = play(BRANN)
    adjust(brann, "Bronze Hatchet: damage")
    brann.fill("Override with", "2d6+1")
    hatchet = brann.line("Bronze Hatchet")
    assert (hatchet.figure, hatchet.marks[0]) == ("2d6+1", "Overridden")


def test_a_number_that_no_block_shows_is_adjusted_and_then_shown(play):
    vex = play(VEX)
    adjust(vex, "Spells known")
    vex.fill("Override with", "9")
    vex.press("Close the tray")
    vex.press("Spells known 9")
    vex.press("Remove Override 9")
    assert vex.saved == VEX


def test_the_last_tab_stays_in_sight_when_spells_joins_it(play):
    play(BRANN)
    bar = play(VEX).page.tab_bar
    assert bar.rect().contains(bar.tabRect(bar.count() - 1))


def test_any_template_has_a_tab_with_its_fields(play):
    onyx = play(ONYX.with_answer("sub_stats", ()))
    onyx.tab("Sub-stats")
    onyx.fill("Sub-stat to add", "dodge")
    assert onyx.saved.written("sub_stats") == [{"name": "Dodge", "stat": "skill"}]
    assert named(onyx.page, "Used for").currentText() == "Defending"
    onyx.fill("Bonus", "2")
    assert onyx.saved.written("sub_stats")[0]["bonus"] == 2
    onyx.press("Remove sub-stat")
    assert onyx.saved.answer("sub_stats") is None
