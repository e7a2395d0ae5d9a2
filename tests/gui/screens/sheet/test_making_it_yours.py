from base64 import b64decode

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLineEdit

from support.cast import BRANN, character
from support.screens import assert_usable, find, named, press, select, showing, texts
from tablekeep.screens.sheet.block import Personalise
from tablekeep.screens.sheet.tree import EntryTree
from tablekeep.theme.look import Look, _contrast
from tablekeep.theme.tokens import GROUNDS

OPAL = character(
    "steven-universe",
    "Opal",
    race="gem",
    levels=[{"stats": {"skill": 4, "strength": 1}, "picks": ["gem-weapon", "special-attack"]}],
)


def form():
    return QApplication.activeModalWidget()


def fill(name, text):
    field = named(form(), name, QLineEdit)
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def attacks(player):
    showing(player.page)
    return {each.plan.name: (each.roll, each.damage) for each in player.page.sheet.attacks}


def rename(player, name):
    view, line = player.lines()[name]
    view.setCurrentIndex(view.lines.index_of(line.key))
    QTest.keyClick(view, Qt.Key.Key_F2)
    QTest.keyClicks(QApplication.activePopupWidget(), "r")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)


def test_a_summoned_weapon_keeps_its_name_when_its_kind_changes(play):
    opal = play(OPAL)
    rename(opal, next(name for name in attacks(opal) if name.startswith("Gem Weapon")))
    fill("Your name for it", "Old Faithful")
    select(named(form(), "Kind of weapon", QComboBox), "Large Bow")
    press(form(), "Done")
    assert "Old Faithful" in attacks(opal)
    assert opal.page.sheet.attacks[0].plan.name == "Old Faithful"


def test_the_second_of_two_like_weapons_is_renamed_and_undone(play):
    brann = play(character("deeds", "Brann", gear=["dagger", "dagger"]))
    brann.page.ask(Personalise("line", "attack:dagger-2"))
    fill("Your name for it", "Sting")
    assert form() is None
    assert [gear.name for gear in brann.saved.gear] == ["", "Sting"]
    brann.window.workspace.undo_stack.undo()
    assert "Sting" not in attacks(brann)


def test_a_special_attack_is_designed_from_its_line(play):
    opal = play(OPAL)
    rename(opal, "Special Attack")
    fill("Name of the attack", "Riptide Cannon")
    fill("Damage dice", "2d6")
    select(named(form(), "Range", QComboBox), "Melee")
    select(named(form(), "Stat added to damage", QComboBox), "Plus strength")
    assert_usable(form(), (1280, 672))
    fill("Damage dice", "lots")
    assert "cannot be read as dice" in " ".join(texts(form()))
    fill("Damage dice", "2d6")
    press(form(), "Done")
    assert attacks(opal)["Riptide Cannon"][1] == "2d6+3"


def test_a_free_slot_takes_a_sub_stat_for_one_weapon(play):
    opal = play(OPAL.changed(own_names={"gem-weapon": "Old Faithful"}))
    opal.press("Skill: 4 free slots")
    fill("New Skill sub-stat", "Anchor fighting")
    select(named(form(), "Used for: Anchor fighting", QComboBox), "Only Old Faithful")
    press(form(), "Done")
    assert attacks(opal)["Old Faithful"][0] == "d20+4"
    assert attacks(opal)["Unarmed"][0] == "d20+2"
    opal.tab("Sub-stats")
    assert named(opal.page, "Only for", QComboBox).currentText() == "Old Faithful"


def test_a_power_is_learnt_named_and_dropped_from_the_tree(play):
    opal = play(OPAL)
    tree = find(opal.page, EntryTree)
    at = tree._areas(tree.width())["strength-boost"].center().toPoint()
    QTest.mouseClick(tree, Qt.MouseButton.LeftButton, pos=at)
    press(form(), "Strength Boost", QAbstractButton)
    fill("Your name for it", "Heave")
    press(form(), "Done")
    assert "Heave" in [each.entry.name for each in opal.page.sheet.abilities]
    QTest.keyClick(tree, Qt.Key.Key_Return)
    press(form(), "Strength Boost", QAbstractButton)
    assert opal.saved.levels == OPAL.levels


def test_a_colour_is_picked_typed_refused_and_taken_off(play):
    brann = play(BRANN)
    brann.press("Colour and portrait")
    press(form(), "Teal")
    assert brann.saved.colours == ("#0c96a8",)
    press(form(), "Teal")
    assert brann.saved.colours == ()
    for typed in ("coral", "no such"):
        named(form(), "Colour").selectAll()
        QTest.keyClicks(named(form(), "Colour"), typed)
        named(form(), "Colour").returnPressed.emit()
        assert brann.saved.colours == ("#ff7f50",)


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("code", ["#ffffff", "#000000", "#ffff00", "#0000ff", "#808080"])
def test_any_colour_is_legible(code, dark):
    look, tone = Look(dark), BRANN.changed(colours=(code,)).tone
    grounds = [*map(look.colour, [*GROUNDS, "on_accent"]), look.wash(tone)]
    assert min(_contrast(look.colour(tone), each) for each in grounds) >= 4.5


def test_a_portrait_is_cropped_from_the_keyboard(play, tmp_path, monkeypatch):
    photo = QImage(300, 100, QImage.Format.Format_ARGB32)
    photo.fill(Qt.GlobalColor.red)
    with QPainter(photo) as painter:
        painter.fillRect(250, 0, 50, 100, Qt.GlobalColor.blue)
    photo.save(str(path := tmp_path / "face.png"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    brann = play(BRANN)
    brann.tab("Story")
    brann.press("Choose portrait…")
    named(form(), "Zoom").setValue(200)
    for _ in range(40):
        QTest.keyClick(named(form(), "The part to keep"), Qt.Key.Key_Right)
    press(form(), "Use it")
    kept = QImage.fromData(b64decode(brann.saved.portrait))
    assert (kept.size().toTuple(), kept.pixelColor(0, 0).name()) == ((50, 50), "#0000ff")
