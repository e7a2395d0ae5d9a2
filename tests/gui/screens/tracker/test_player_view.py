"""The players' screen shows the fight from across a room, and nothing that is hidden."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.cast import YSOLDE, ZIK
from support.screens import press, showing, texts
from support.tracker import Gm
from tablekeep.screens.tracker import handout
from tablekeep.screens.tracker.log_card import LogView
from tablekeep_rules.packs.samples import sample_of

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def gm(window):
    gm = Gm.setting_up(window, [ZIK, YSOLDE], "Gnoll x3 hp 8 ac 0 1d6+2")
    gm.start_in_order("Ysolde", "Gnoll A", "Zik")
    gm.press("Start the fight", "Players’ screen")
    return gm


def seen(gm):
    return gm.screen.player_view.fight


def test_it_says_who_is_next_and_how_hurt_each_foe_looks(gm):
    assert (seen(gm).acting.name, seen(gm).next_up.name) == ("Ysolde", "Gnoll A")
    for name, harm in (("Gnoll A", "8"), ("Gnoll B", "4"), ("Gnoll C", "1")):
        gm.harm(name, harm)
    foes = [row for row in seen(gm).rows if not row.in_party]
    assert [(row.health, row.hp, row.points) for row in foes] == [
        (looks, None, "") for looks in ("Down", "Badly hurt", "Hurt")
    ]
    assert seen(gm).next_up.name == "Gnoll B"
    assert seen(gm).acting.points.startswith("AP ")


def test_unhurt_copies_fold_into_one_row(gm):
    gm.harm("Gnoll B", "1")
    assert [row.name for row in seen(gm).folded_rows()] == ["Ysolde", "Gnoll ×2", "Gnoll B", "Zik"]


def test_the_last_roll_outlasts_the_turn_and_goes_with_undo(gm):
    gm.attack("Gnoll B", 1)
    roll = seen(gm).roll
    assert [die.shown for die in roll.dice] == [1]
    assert roll.headline == f"{8 - gm.hp('Gnoll B')} damage"
    gm.keys("n")
    assert seen(gm).roll == roll
    gm.undo()
    gm.undo()
    assert seen(gm).roll is None


def test_a_foes_roll_shows_no_dice_and_a_hidden_foes_is_not_shown(gm):
    gm.keys("n")
    gm.attack("Ysolde", 1)
    roll = seen(gm).roll
    assert (roll.dice, "Gnoll A" in roll.caption) == ([], True)
    gm.select("Gnoll B")
    gm.keys("hn")
    assert gm.acting == "Gnoll B"
    gm.attack("Zik", 3)
    assert seen(gm).roll == roll


def test_a_picture_and_text_are_shown_when_the_gm_says_so(gm, tmp_path, monkeypatch):
    view, picture = gm.screen.player_view, QImage(400, 300, QImage.Format.Format_RGB32)
    picture.fill(0xFF00FF00)
    picture.save(str(tmp_path / "map.png"))
    (tmp_path / "notes.png").write_text("words")
    files = [tmp_path / "map.png", tmp_path / "notes.png"]
    monkeypatch.setattr(handout, "file_to_open", lambda *_: files.pop())
    fight = view.grab().toImage()
    gm.key(Qt.Key.Key_V, SHIFT)
    dialog = gm.screen.handout_dialog
    QApplication.processEvents()
    QTest.keyClicks(dialog.focusWidget(), "Speak, friend")
    press(dialog, "Choose picture…")
    assert "Not a picture that can be read: notes.png" in texts(dialog)
    press(dialog, "Choose picture…")
    assert view.grab().toImage() == fight
    press(dialog, "Show")
    assert view.grab().toImage().pixelColor(view.rect().center()).name() == "#00ff00"
    assert "Speak, friend" in view.accessibleDescription()
    gm.key(Qt.Key.Key_V, SHIFT)
    press(dialog, "Back to the fight")
    assert view.grab().toImage() == fight


def test_a_funnel_of_twenty_against_twenty_shows_everyones_luck(window):
    villager = sample_of("deeds").party[0]
    party = [villager.changed(id=f"villager-{n}", name=f"Hob {n}") for n in range(20)]
    gm = Gm.setting_up(window, party, "Ghoul x20 hp 8 ac 12 1d6")
    gm.press("Start the fight", "Players’ screen")
    rows = seen(gm).folded_rows()
    luck = f"LUCK {gm.rows['Hob 0'].numbers['luck']}"
    assert [row.points for row in rows if row.in_party] == [luck] * 20
    assert len(rows) <= 22


def test_the_view_menu_opens_it_with_no_fight_and_nothing_to_show(window):
    window.run("players")
    assert window.build("fight").player_view.isVisible()


def test_with_nothing_to_undo_a_fight_points_to_its_log(gm):
    assert "Correct (Shift+O) reaches back past a restart" in gm.screen.nothing_to_undo()


def test_the_log_never_slides_sideways(gm):
    (log,) = showing(gm.screen, LogView)
    log.horizontalScrollBar().setRange(0, 3)
    log.horizontalScrollBar().setValue(3)
    assert log.horizontalScrollBar().value() == 0
