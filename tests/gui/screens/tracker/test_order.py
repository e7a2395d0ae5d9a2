"""The order's rows, headings and columns, and the layout around them."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QLabel

from support.cast import BRANN, HILD, NIX, ODO, YSOLDE, ZIK
from support.screens import showing
from support.tracker import CTRL, Gm
from tablekeep.screens.encounters.playing import play
from tablekeep_rules.documents.campaign import Campaign, Encounter

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def gm(window):
    """Three gnolls, Ysolde, Zik, Brann and six rats, who start folded."""
    foes = ("Gnoll x3 hp 8 ac 2 1d6", "Rat x6 hp 3 ac 0 1d2")
    gm = Gm.setting_up(window, [YSOLDE, ZIK, BRANN], *foes)
    gm.start_in_order("Gnoll A", "Ysolde", "Zik", "Brann", "Rat A")
    gm.press("Zik", "Start the fight")
    return gm


def lines(gm):
    order = gm.page.order
    return [
        each.name for place, each in enumerate(order.rows.items) if not order.isRowHidden(place)
    ]


def heading(gm, name):
    showing(gm.screen)
    return gm.page.order.areas(next(e.id for e in gm.page.order.rows.items if e.name == name))


def selected(gm):
    return {name for name, row in gm.rows.items() if row.id in gm.page.order.selected}


def test_a_heading_selects_its_group_folded_or_not(gm):
    assert lines(gm)[-3:] == ["Zik", "Brann", "Rat"]
    gm.click(heading(gm, "Rat").words.center())
    gm.click(heading(gm, "Gnoll").words.center(), CTRL)
    gm.click(gm.parts("Gnoll B").name.center(), CTRL)
    gm.keys("d")
    gm.enter("2!")
    assert gm.hp("Gnoll A", "Gnoll B", "Gnoll C", "Rat A", "Rat F") == (6, 8, 6, 1, 1)
    assert lines(gm)[-1] == "Rat"


def test_a_range_takes_only_the_part_of_a_group_that_it_covers(gm):
    gm.click(heading(gm, "Rat").emblem.center())
    gm.select("Zik")
    gm.click(gm.parts("Rat B").name.center(), SHIFT)
    assert selected(gm) == {"Zik", "Brann", "Rat A", "Rat B"}


def test_keys_select_a_group_then_its_side_and_fold_it(gm):
    gnolls = {"Gnoll A", "Gnoll B", "Gnoll C"}
    gm.keys("g")
    assert selected(gm) == gnolls
    gm.keys("g")
    assert selected(gm) == gnolls | {f"Rat {letter}" for letter in "ABCDEF"}
    gm.key(Qt.Key.Key_Escape)
    gm.keys("s")
    gm.key(Qt.Key.Key_Left)
    assert (lines(gm)[:2], selected(gm)) == (["Gnoll", "Ysolde"], gnolls)
    gm.key(Qt.Key.Key_Right)
    gm.key(Qt.Key.Key_Down)
    assert selected(gm) == {"Gnoll A"}
    gm.key(Qt.Key.Key_Down, SHIFT)
    gm.key(Qt.Key.Key_Down, CTRL)
    gm.key(Qt.Key.Key_Down, CTRL)
    gm.key(Qt.Key.Key_Space, CTRL)
    assert selected(gm) == {"Gnoll A", "Gnoll B", "Ysolde"}


def test_a_group_shows_its_stat_block_and_moves_as_one(gm):
    gm.click(heading(gm, "Rat").words.center())
    assert gm.sees("Rat ×6")
    assert gm.page.selection.stat_block.isVisible()
    gm.key(Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    assert lines(gm)[-3:] == ["Zik", "Rat", "Brann"]
    gm.undo()
    assert lines(gm)[-3:] == ["Zik", "Brann", "Rat"]


@pytest.mark.parametrize(("letters", "kept"), [("A", 0), ("ABC", 3)])
def test_folding_keeps_a_selection_only_if_the_heading_can_show_it(gm, letters, kept):
    gm.select(*(f"Gnoll {each}" for each in letters))
    for _ in range(2):
        gm.click(heading(gm, "Gnoll").emblem.center())
        assert len(selected(gm)) == kept


def test_selecting_a_long_group_does_not_scroll_it_from_under_the_mouse(window):
    gm = Gm.setting_up(window, [HILD], "Rat x30 hp 3 ac 10 1d3")
    before = heading(gm, "Rat")
    gm.click(before.emblem.center())
    gm.click(before.words.center())
    assert (len(selected(gm)), heading(gm, "Rat").card.top()) == (30, before.card.top())


def test_the_damage_box_steps_into_a_folded_group(gm):
    gm.select("Brann")
    gm.keys("d")
    gm.key(Qt.Key.Key_Down)
    gm.enter(1)
    assert gm.hp("Rat A", "Rat B") == (2, 3)


def test_the_fallen_fold_away_with_the_turn_but_the_dying_stay(gm):
    before = lines(gm)
    gm.harm("Gnoll C", "=0")
    gm.harm("Zik", "=0")
    assert lines(gm) == before
    gm.keys("n")
    assert lines(gm) == [*(each for each in before if each != "Gnoll C"), "Fallen"]
    gm.keys("s")
    gm.key(Qt.Key.Key_A, CTRL)
    assert selected(gm) == {*gm.rows} - {"Gnoll C"}
    for _ in range(3):
        gm.undo()
    assert lines(gm) == before


def test_the_fallen_wait_for_the_mouse_to_leave(gm):
    order = gm.page.order
    gm.harm("Gnoll C", "=0")
    order.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    gm.keys("n")
    assert "Gnoll C" in lines(gm)
    QApplication.sendEvent(order, QEvent(QEvent.Type.Leave))
    assert "Gnoll C" not in lines(gm)


def test_luck_is_spent_regained_and_refused_in_its_column(window):
    gm = Gm.setting_up(window, [HILD], "Rat hp 3 ac 13 1d3")
    gm.press("Start the fight")
    luck = gm.rows["Hild"].numbers["luck"]
    assert gm.rows["Rat"].numbers == {"ac": 13}
    for typed, left in (("3", luck - 3), ("+1", luck - 2), ("=4", 4), ("1x", 4)):
        gm.click(gm.parts("Hild").cells["luck"].center())
        gm.enter(typed)
        assert gm.rows["Hild"].numbers["luck"] == left
    assert gm.page.order.box.isVisible()


def test_only_a_player_with_several_characters_gets_a_heading(window):
    party = [HILD.changed(player="Ann"), ODO.changed(player="ann"), NIX.changed(player="Bo")]
    gm = Gm.setting_up(window, party)
    assert lines(gm) == ["Ann", "Hild", "Odo", "Nix"]


def test_twenty_rows_fit_and_the_sidebar_gives_way(window):
    gm = Gm.setting_up(window, [HILD], "Rat x18 hp 3 ac 10 1d3")
    gm.press("Start the fight")
    gm.select("Rat R")
    showing(gm.screen)
    assert (len(lines(gm)), gm.page.order.verticalScrollBar().maximum()) == (20, 0)
    assert window.sidebar.width() < 64
    gm.press("Pause and list the fights")
    showing(gm.screen)
    assert window.sidebar.width() > 150


@pytest.mark.parametrize("size", [(1280, 672), (960, 600)])
def test_the_notes_stay_in_sight_beside_a_long_stat_block(window, size):
    campaign = Campaign(system="deeds", name="Marsh", party=(HILD.id,))
    encounter = Encounter(system="deeds", name="Bell", notes="It dives.", campaign=campaign.id)
    window.workspace.save(HILD, campaign, encounter)
    window.workspace.set_campaign(campaign.id)
    window.resize(*size)
    gm = Gm(window)
    play(gm.workspace, encounter)
    window.filling.finish()
    gm.press("Start the fight")
    (label,) = (each for each in showing(gm.screen, QLabel) if each.text() == "It dives.")
    assert label.visibleRegion().boundingRect().height() >= label.fontMetrics().height()
