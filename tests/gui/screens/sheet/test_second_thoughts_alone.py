"""What a lone player adds after a roll, or is told by a GM on paper, counts as they expect."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QTableView

from support.cast import JO, ODO, adventurer, hero
from support.games import standard_rulebook
from support.screens import named, showing, texts
from tablekeep.screens.sheet.block import Personalise
from tablekeep.screens.sheet.gear_table import ITEM
from tablekeep.screens.sheet.written import WrittenTab
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.engine.commands import AddEffect, SetHp
from tablekeep_rules.engine.creature.edits import with_item
from tablekeep_rules.engine.fight.fight import STAND_IN

# Strength 6, Spirit 6 and a +3 greatsword.
BRYNJA = hero("Brynja", "human", "spellcaster", (6, 2, 6), "smite", gear=["bronze-greatsword"])


def faces(player):
    return [each.shown for each in player.callout.counted]


def give(player, text):
    player.press("Add an effect")
    player.fill("Condition", text)


def test_a_rider_that_adds_a_die_keeps_the_one_that_was_rolled(play):
    brynja = play(BRYNJA, real_dice=False)
    for _ in range(4):
        brynja.use("Bronze Greatsword")
        (first,) = faces(brynja)
        brynja.press("From stealth")
        both = faces(brynja)
        assert (both[0], len(both)) == (first, 2)
        assert brynja.callout.total == str(sum(both) + 3)
        brynja.press("From stealth")
        assert faces(brynja) == [first]
        brynja.press("From stealth")
        assert faces(brynja) == both


def test_a_typed_die_stays_and_only_the_new_one_is_asked_for(play):
    brynja = play(BRYNJA)
    brynja.use("Bronze Greatsword")
    brynja.type(5)
    brynja.press("From stealth")
    brynja.type(2)
    assert (faces(brynja), brynja.callout.bonus) == ([5, 2], 3)
    assert brynja.callout.total == str(5 + 2 + 3)
    brynja.press("From stealth")
    assert brynja.callout.total == str(5 + 3)


def test_the_bin_takes_the_item_that_was_just_put_on_in_place_of_another(play):
    mail = Gear(name="Chain Hauberk", armor=4, place="chest")
    coat = Gear(name="Leather Coat", armor=1, place="chest", equipped=False)
    brynja = play(BRYNJA.changed(gear=(Gear(name="Bread"), mail, coat)))
    brynja.tab("Gear")
    table = named(brynja.page, "Gear", QTableView)
    model = table.model()
    row = [each.entry.name for each in model.holdings].index("Leather Coat")
    table.setCurrentIndex(model.index(row, ITEM))
    model.setData(model.index(row, ITEM), Qt.CheckState.Checked, Qt.ItemDataRole.CheckStateRole)
    brynja.press("Remove item")
    left = {each.name: each.equipped for each in brynja.saved.gear if each.count}
    assert left == {"Bread": True, "Chain Hauberk": False}


def test_a_typed_scar_needs_its_amount_adds_up_and_outlasts_the_fight(play):
    odo = play(ODO, real_dice=False)
    odo.press("Start a fight")
    give(odo, "scarred")
    assert not odo.saved.state.effects
    odo.fill("Condition", "scarred 2")
    give(odo, "scarred 1")
    odo.press("End fight")
    assert [(e.entry, e.power, e.lasts) for e in odo.saved.state.effects] == [
        ("scarred", "3", "removed")
    ]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("poisoned 1d6 for 3 turns", "Takes 1d6 damage"),
        ("cursed 3", "only a label"),
        ("burning 2", "d3 fire"),
    ],
)
def test_a_typed_effect_says_what_it_will_do(play, typed, said):
    brynja = play(BRYNJA)
    give(brynja, typed)
    assert any(said in each for each in texts(brynja.page.tray))


@pytest.mark.parametrize("condition", ["Prone", "Blind", "Entangled", "Asleep"])
def test_the_card_names_what_the_gm_must_count_in_their_roll(play, condition):
    odo = play(ODO, real_dice=False)
    give(odo, "groggy")
    assert not any("Tell the GM" in each for each in texts(odo.page))
    give(odo, condition)
    assert f"Tell the GM: their roll must allow for {condition}." in texts(odo.page)


def test_a_human_who_is_stabilised_by_a_friend_on_paper_stays_so(play):
    jo = play(JO, real_dice=False)
    jo.press("Start a fight")
    jo.page.tray.ask(SetHp(JO.id, -2))
    give(jo, "stabilized")
    jo.press("Stable")
    jo.press("End fight")
    wounds = jo.saved.state.wounds
    jo.press("Next turn")
    assert {e.entry for e in jo.saved.state.effects} == {"stable", "unconscious"}
    assert jo.saved.state.wounds == wounds


def test_heat_armor_tells_the_gm_to_add_the_ac_that_only_they_know(play):
    kit = play(
        hero(
            "Kit",
            "human",
            "spellcaster",
            (2, 2, 6),
            "fire",
        ),
        real_dice=False,
    )
    kit.press("Start a fight")
    kit.press("Start my turn")
    kit.page.tray.ask(AddEffect((STAND_IN,), Effect("heat-armor", power="1d6", source="kit")))
    kit.press("End my turn")
    assert "Add the target's AC to this damage." in kit.result


def test_a_sub_stat_typed_on_a_suggestion_goes_to_the_box(play):
    jo = play(JO.changed(level=9))
    jo.page.ask(Personalise("slot", "skill"))
    dialog = QApplication.activeModalWidget()
    for letter in "Ice hockey":
        QTest.keyClick(dialog.focusWidget(), letter)
    assert dialog.focusWidget().text() == "Ice hockey"
    dialog.reject()


def test_the_banner_of_the_unconscious_has_a_button_for_first_aid(play):
    jo = play(JO, real_dice=False)
    jo.page.tray.ask(AddEffect((JO.id,), Effect("unconscious")))
    jo.press("Mark as Stable")
    assert ("stable", "removed") in [(e.entry, e.lasts) for e in jo.saved.state.effects]
    assert "Mark as Stable" not in texts(jo.page)


def test_the_duration_box_says_how_long_the_named_condition_will_last(play):
    jo = play(JO)
    jo.press("Add an effect")
    line, box = named(jo.page, "Condition"), named(jo.page, "How long, without a number")
    for typed, length in (("stable", "Until removed"), ("muddy", "This fight")):
        line.setText(typed)
        assert box.currentText() == length


def test_a_turn_that_does_not_count_for_an_effect_says_so(play):
    brynja = play(BRYNJA)
    give(brynja, "burning 1d6 2")
    brynja.press("Next turn")
    assert brynja.callout.detail == "Burning counts from the next turn"


def test_a_blow_under_last_stand_says_what_was_lost(play):
    brynja = play(BRYNJA.changed(state=PlayState(effects=(Effect("last-stand"),))))
    hp = brynja.pools["hp"]
    for lost in (hp - 1, 0):
        brynja.fill("Their damage", "40")
        assert f"{lost} HP lost" in brynja.callout.brief


def test_a_scroll_that_was_read_is_marked_among_the_spells(play):
    scroll = {"name": "Sleep", "level": 1, "scroll": True}
    vex = play(adventurer("Vex", "wizard", "dagger", spells=[scroll]))
    vex.use("Scroll of Sleep")
    vex.throw(15, 4, 3)
    vex.tab("Spells")
    (tab,) = showing(vex.page, WrittenTab)
    assert tab._describe((0, scroll)).subtitle == "Level 1 scroll, spent"


@pytest.mark.parametrize(
    ("length", "turns"),
    [
        ("this turn", 1),
        ("this round", 1),
        ("until the end of my next turn", 2),
        ("until end of next round", 2),
    ],
)
def test_a_length_typed_on_my_turn_runs_out_as_it_says(play, length, turns):
    brynja = play(BRYNJA, real_dice=False)
    brynja.press("Start a fight")
    brynja.press("Start my turn")
    give(brynja, f"blinded {length}")
    for _ in range(turns):
        assert [each.entry for each in brynja.page.sheet.who.effects] == ["blinded"]
        brynja.press("End my turn")
        brynja.press("Start my turn")
    assert not brynja.page.sheet.who.effects


def test_a_length_typed_between_my_turns_ends_with_the_next(play):
    brynja = play(BRYNJA, real_dice=False)
    brynja.press("Start a fight")
    brynja.press("Add an effect")
    line = named(brynja.page, "Condition", QLineEdit)
    line.setText("blinded until end of next turn")
    assert named(brynja.page, "How long, without a number", QComboBox).currentText() == "As typed"
    QTest.keyClick(line, Qt.Key.Key_Return)
    brynja.press("Start my turn")
    assert [each.entry for each in brynja.page.sheet.who.effects] == ["blinded"]
    brynja.press("End my turn")
    assert not brynja.page.sheet.who.effects


@pytest.mark.parametrize("shield", ["", "Wooden Buckler", "Steel buckler +2 AC"])
def test_a_greatsword_leaves_no_hand_for_a_shield(play, shield):
    own = with_item(BRYNJA, shield, standard_rulebook("dsas")) if shield else BRYNJA
    brynja = play(own, real_dice=False)
    brynja.use("Bronze Greatsword")
    assert any("no hand for the shield" in each for each in texts(brynja.page)) == bool(shield)
