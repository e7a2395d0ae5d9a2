"""A group chooses its attack, takes a pasted handful of dice, and keeps its buttons still."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.cast import character, foe
from support.screens import assert_usable
from support.tracker import CTRL, Gm

SAVE = {"check": "reflex", "needs": 12, "effect": "prone"}
GUST = {"name": "Gust", "damage": "0", "area": True, "uses": 1, "save": SAVE}
HARPY = foe("deeds", "Harpy", 9, attacks=[{"name": "Claw", "damage": "1d4"}, GUST])
PARTY = [character("deeds", f"Hob{n}") for n in range(7)]


@pytest.fixture
def gm(window):
    window.resize(1280, 672)
    gm = Gm.setting_up(window, PARTY, "Harpy x4", bestiary=[HARPY])
    gm.start_in_order("Harpy A", *(each.name for each in PARTY))
    gm.press("Start the fight")
    gm.page.runner.panel.random = lambda: 0.0
    return gm


def lines(gm):
    return gm.page.runner.group.lines.source.items


def faces(gm):
    return [each.die and each.die[1] for each in lines(gm)]


def paste(gm, text):
    QApplication.clipboard().setText(text)
    gm.key(Qt.Key.Key_V, CTRL)


def place_of(gm, *names):
    QTest.qWait(50)
    while gm.page.gm_panel._settled.isActive():
        QTest.qWait(50)
    QTest.qWait(50)
    button = next(gm.buttons[each] for each in names if each in gm.buttons)
    return button.mapTo(gm.window, button.rect().center()).y()


def test_an_area_with_a_save_is_made_by_all_and_spends_their_uses(gm):
    gm.select("Hob0", "Hob1")
    gm.keys("ew")
    assert [each.target for each in lines(gm)] == ["All 2"] * 4
    gm.choose("This attack", "Claw")
    assert [each.attacker for each in lines(gm)] == ["A Claw", "B Gust", "C Gust", "D Gust"]
    assert_usable(gm.window)
    gm.keys("r")
    assert lines(gm)[1].outcome == "0 of 2 saved"
    gm.enter("")
    fight = gm.page.running.fight
    assert [each.name for each in fight if each.has("prone")] == ["Hob0", "Hob1"]
    gm.keys("n" * 7 + "e")
    gm.choose("Everyone’s attack", "Gust")
    assert [each.attacker for each in lines(gm)] == ["A Gust", "B Claw", "C Claw", "D Claw"]


def test_a_pasted_handful_fills_the_rolls_to_hit_and_the_next_the_damage(gm):
    gm.keys("e")
    paste(gm, "18 3 4 17")
    paste(gm, "2, 3")
    assert faces(gm) == [18, 3, 4, 17]
    assert [each.outcome for each in lines(gm)] == ["2 damage", "Miss", "Miss", "3 damage"]
    gm.enter("")
    assert sum(each.wounds > 0 for each in gm.page.running.fight) == 2


@pytest.mark.parametrize("run", ["18 3 21 17", "3 3 3 3 3"])
def test_a_handful_that_does_not_fit_is_refused_whole(gm, run):
    gm.keys("e")
    paste(gm, run)
    assert not any(each.answers for each in gm.page.runner.group.turn.lines)
    assert gm.sees("cannot show 21") or gm.sees("left for 3")


@pytest.mark.parametrize("keys", ["w", "ew"])
def test_rows_of_die_boxes_move_no_button(gm, keys):
    gm.select(*(each.name for each in PARTY))
    gm.keys(keys)
    buttons = ("Roll for me", "Roll all", "Accept", "Accept all")
    gm.page.gm_panel._main.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    # Buttons may differ by a pixel in height, and so in their centres.
    before = pytest.approx(place_of(gm, *buttons), abs=1)
    gm.enter(15, 3, 4)
    assert place_of(gm, *buttons) == before
    assert gm.focused.visibleRegion().boundingRect() == gm.focused.rect()
    gm.keys("r")
    # A finished result takes more room, but Accept must stay under the mouse.
    assert place_of(gm, *buttons) == pytest.approx(before.expected, abs=5)
