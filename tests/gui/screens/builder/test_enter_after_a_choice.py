"""After a card is clicked, Enter goes on with the build and never takes the choice back."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.building import Builder
from support.cast import BRANN, HILD
from support.screens import showing
from tablekeep.screens.builder.step_view import StepView


def click(window, name):
    card = Builder.of(window).control(name)
    card.setFocus(Qt.FocusReason.MouseFocusReason)
    QTest.mouseClick(card, Qt.MouseButton.LeftButton)
    showing(window)


def enter(window):
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    showing(window)
    return Builder.of(window).character


def test_a_villager_who_takes_a_class_goes_on_to_its_hit_die(window):
    villager = HILD.changed(levels=())
    window.workspace.save(villager)
    window.go("characters", villager.id).level_up()
    click(window, "Warrior")
    assert window.focusWidget().accessibleName() == "Level 1 HP roll"
    (level,) = enter(window).levels
    assert level.class_id == "warrior"
    assert 1 <= level.number("hp_roll") <= 12


def test_a_spellcaster_goes_on_to_the_school(window):
    Builder.new(window).begin("dsas")
    click(window, "Spellcaster")
    character = enter(window)
    assert character.levels[0].class_id == "spellcaster"
    assert character.choices == {"academic-study": "light"}


def test_a_second_class_is_kept(window):
    window.workspace.save(BRANN)
    window.go("characters", BRANN.id).level_up()
    Builder.of(window).press("Take another class")
    click(window, "Spellcaster")
    assert [level.class_id for level in enter(window).levels] == ["sentry", "sentry", "spellcaster"]


def test_a_power_goes_on_to_its_question(window):
    builder = Builder.new(window)
    builder.begin("steven-universe")
    builder.press("Gem", "Forehead")
    builder.next()
    click(window, "Element Control 1")
    QTest.keyClicks(window.focusWidget(), "Glass")
    character = enter(window)
    assert character.levels[0].picked("picks") == ("element-control-1",)
    assert character.choices["element-control-1"] == "Glass"


def test_the_keyboard_waits_on_a_card_that_the_rules_allow(window):
    builder = Builder.new(window)
    builder.begin("dsas")
    builder.press("Martial Artist")
    builder.step("Abilities")
    assert builder.control("Dual-Wield").option.preview.objections
    assert showing(window, StepView)[0].focus_open()
    assert not window.focusWidget().option.preview.objections
