"""The builder with no mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.building import Builder
from support.cast import BRANN, HILD, VEX, YSOLDE
from support.screens import showing
from tablekeep.screens.builder.page import BuilderPage
from tablekeep.screens.builder.step_view import StepView
from tablekeep.theme import colour
from tablekeep_rules.documents.character import Character

Key = Qt.Key


@pytest.fixture
def keys(window):
    """Types text and presses keys, and says what has the keyboard afterwards."""

    def send(*strokes):
        for stroke in strokes:
            showing(window)
            if isinstance(stroke, str):
                QTest.keyClicks(window.focusWidget(), stroke)
            else:
                key, *held = stroke if isinstance(stroke, tuple) else [stroke]
                QTest.keyClick(window.focusWidget(), key, *held)
        showing(window)
        return window.focusWidget().accessibleName()

    return send


ONWARD = (Key.Key_Return, Qt.KeyboardModifier.ControlModifier)


def test_a_game_is_chosen_and_begun_in_three_keys(window, keys):
    Builder.new(window)
    assert keys(Key.Key_Right, Key.Key_Return, Key.Key_Return) == "Strength roll"


def test_six_scores_are_typed_one_after_another(window, keys):
    builder = Builder.new(window)
    builder.begin("deeds")
    rolled = ("14", "4 4 5", "13", "9", "8", "11")
    assert keys(*(each for score in rolled for each in (score, Key.Key_Return))) == "Next: Origin"
    assert list(builder.character.stats.values()) == [14, 13, 13, 9, 8, 11]


def test_enter_stays_on_a_roll_that_cannot_be_read(window, keys):
    builder = Builder.new(window)
    builder.begin("deeds")
    assert keys("4 7 1", Key.Key_Return) == "Strength roll"
    assert keys("12", Key.Key_Return) == "Agility roll"
    assert builder.character.stats == {"strength": 12}


def test_tab_goes_from_score_to_score_and_enter_rolls_an_empty_one(window, keys):
    builder = Builder.new(window)
    builder.begin("deeds")
    assert keys("8", Key.Key_Tab, "13", Key.Key_Tab, Key.Key_Return) == "Personality roll"
    strength, agility, stamina = builder.character.stats.values()
    assert (strength, agility) == (8, 13)
    assert 3 <= stamina <= 18


def test_the_arrows_move_among_cards_as_they_lie(window, keys):
    """At this size the six classes are two rows of three."""
    Builder.new(window).begin("dsas")
    assert keys() == "Spellcaster"
    assert keys(Key.Key_Right) == "Imbuer"
    assert keys(Key.Key_Down) == "Martial Artist"
    assert keys(Key.Key_Left) == "Savage"
    assert keys(Key.Key_Up) == "Spellcaster"


def test_the_arrows_spend_points_and_move_from_stat_to_stat(window, keys):
    builder = Builder.new(window)
    builder.begin("dsas")
    assert keys(Key.Key_Right, Key.Key_Right, Key.Key_Return, ONWARD) == "Points in Strength"
    keys(Key.Key_Right, Key.Key_Right, Key.Key_Down, Key.Key_Right)
    assert builder.character.levels[0].class_id == "sentry"
    assert builder.character.stats == {"strength": 3, "agility": 2}


def test_enter_walks_through_a_finished_character_and_changes_nothing(window, keys):
    window.workspace.save(BRANN)
    window.go("characters", BRANN.id).edit()
    assert keys(*[Key.Key_Return] * 3) == "Open the sheet"
    assert window.workspace.get(Character, BRANN.id) == BRANN


def test_the_ring_shows_only_to_someone_who_uses_the_keys(window, keys):
    Builder.new(window).begin("dsas")
    keys()
    card = window.focusWidget()
    edge = card.rect().center().x(), 1
    assert card.grab().toImage().pixelColor(*edge) == colour("card")
    keys(Key.Key_Shift)
    assert card.grab().toImage().pixelColor(*edge) == colour("accent")


def test_enter_in_the_name_leads_to_the_sheet(window, keys):
    builder = Builder.new(window)
    builder.begin("dsas")
    builder.step("Name")
    assert keys("Brann", Key.Key_Return) == "Open the sheet"


def test_enter_on_arriving_at_the_spells_learns_one_and_forgets_none(window, keys):
    window.workspace.save(VEX.changed(spells=({"name": "Cinder Spit"},)))
    window.go("characters", VEX.id).level_up()
    keys("3", *[Key.Key_Return] * 3)
    known = [spell["name"] for spell in Builder.of(window).character.written("spells")]
    assert known == ["Cinder Spit", "Scab Mail"]


def test_a_page_scrolls_to_an_open_card_for_the_keys_and_not_under_the_mouse(window, keys, qtbot):
    window.workspace.save(YSOLDE.changed(choices={}))
    window.go("characters", YSOLDE.id).edit()
    qtbot.wait(450)
    (page,) = showing(window, StepView)
    assert page.verticalScrollBar().value() == 0
    assert keys(Key.Key_Shift) == "Light"
    assert not window.focusWidget().visibleRegion().isEmpty()


def test_a_level_up_waits_for_the_hit_die(window, keys):
    window.workspace.save(HILD)
    window.go("characters", HILD.id).level_up()
    keys("8", Key.Key_Return)
    assert Builder.of(window).character.levels[3].number("hp_roll") == 8


@pytest.mark.parametrize("begun", [False, True])
def test_escape_gives_up_a_new_character(window, keys, begun):
    builder = Builder.new(window)
    if begun:
        builder.begin("dsas")
    QTest.keyClick(window.focusWidget(), Key.Key_Escape)
    assert (showing(window, BuilderPage), window.workspace.documents(Character)) == ([], [])


def test_class_cards_are_as_full_after_a_look_at_a_later_page(window):
    builder = Builder.new(window)
    builder.begin("dsas")
    showing(window)
    height = builder.control("Spellcaster").height()
    builder.step("Abilities")
    builder.step("Class")
    showing(window)
    assert builder.control("Spellcaster").height() == height
