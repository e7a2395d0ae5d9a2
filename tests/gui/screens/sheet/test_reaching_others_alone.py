"""A lone player's further attacks, splashes and cures each give a number to call out."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from support.cast import ODO, adventurer, hero
from support.screens import named, select, showing, texts
from tablekeep_rules.documents.character import Gear

# Strength 6 and a +3 greatsword.
BRUNA = hero("Bruna", "human", "savage", (6, 3, 2), "back-swing", gear=["bronze-greatsword"])


def click(player, name):
    """Clicks through the window, which moves the focus as a real mouse does."""
    button, window = named(player.page.tray, name, QAbstractButton), player.window
    at = button.mapTo(window, button.rect().center())
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)


def test_back_swing_rolls_again_for_a_second_enemy(play):
    bruna = play(BRUNA)
    ap = bruna.pools["ap"]
    bruna.use("Bronze Greatsword")
    bruna.type(2)
    bruna.press("Back Swing")
    bruna.type(5)
    call = bruna.callout
    assert (call.total, call.headline) == (str(2 + 3), f"{5 + 3} damage to another enemy")
    assert [each.shown for each in call.counted] == [2]
    assert call.working.startswith("Damage: 5 (")
    assert "The target is sent flying." in bruna.result
    assert bruna.pools["ap"] == ap - 1


def test_a_riders_card_joins_the_attack_that_took_the_turn(play):
    bruna = play(BRUNA, real_dice=False)
    bruna.press("Start a fight")
    bruna.press("Start my turn")
    bruna.use("Bronze Greatsword")
    total, rolls = bruna.callout.total, len(bruna.window.workspace.rolls.history)
    bruna.use("Back Swing")
    assert (bruna.callout.title, bruna.callout.total) == ("Back Swing, Bronze Greatsword", total)
    assert len(bruna.window.workspace.rolls.history) == rolls


def test_an_explosive_shot_splashes_half(play):
    kit = play(
        hero("Kit", "human", "marksman", (2, 6, 4), "explosive-shot", gear=["worn-shortbow"])
    )
    kit.use("Explosive Shot")
    kit.type(6)
    kit.press("another enemy")
    total = int(kit.callout.total)
    assert total > 6
    assert kit.callout.headline == f"{total // 2} damage to another enemy"


def test_turn_evil_rolls_against_a_foe_on_paper(play):
    kit = play(hero("Kit", "human", "spellcaster", (2, 2, 16), "turn-evil", level=8))
    kit.use("Turn Evil")
    kit.press("the target")
    kit.type(15)
    assert kit.callout.total == "15"
    assert "The target is destroyed, if it can be turned." in kit.result


@pytest.mark.parametrize(
    ("miracle", "whom", "told"),
    [
        ("Heal a friend", "someone else", "4 healing for someone else."),
        ("Drive off others", "another enemy", "Another enemy: Fleeing, for 4 turns."),
    ],
)
def test_a_miracle_says_what_it_does_to_others(play, miracle, whom, told):
    odo = play(ODO)
    odo.use("Smitey Deed")
    odo.type(15, 4, 2)
    odo.press(miracle)
    odo.press(whom)
    assert told in texts(odo.page.tray)


@pytest.mark.parametrize(("chip", "damage"), [("More…", 2), ("Unholy target", 2 + 4)])
def test_a_chip_leaves_the_keyboard_in_the_damage_box(play, chip, damage):
    odo = play(ODO)
    odo.use("Smitey Deed")
    odo.type(15, 4)
    box = odo.window.focusWidget()
    click(odo, chip)
    assert odo.window.focusWidget() is box
    odo.type(2)
    assert (odo.callout.total, odo.callout.headline) == (str(15 + 4), f"{damage} damage")


def test_a_digit_goes_to_the_die_that_is_waited_for(play):
    odo = play(ODO)
    odo.use("Smitey Deed")
    odo.type(15, 4)
    odo.page.tray.setFocus()
    odo.page.tray.keys()["2"]()
    QTest.keyClick(odo.window.focusWidget(), Qt.Key.Key_Return)
    assert (odo.callout.total, odo.callout.headline) == (str(15 + 4), "2 damage")


def test_a_weapon_can_be_made_two_handed(play):
    bruna = play(BRUNA.changed(gear=(Gear(id="bronze-hatchet"),)))
    bruna.tab("Gear")
    select(named(bruna.page, "Held in"), "Two hands")
    tags = next(e.plan.tags for e in bruna.page.sheet.attacks if e.plan.name == "Bronze Hatchet")
    assert tags & {"one-handed", "two-handed"} == {"two-handed"}


def test_the_pools_keep_their_order_whoever_was_shown_first(play):
    play(adventurer("Ann", "warrior", "mace"))
    bo = play(adventurer("Bo", "warrior", "sling"))
    stones, luck = (named(bo.page, f"Lower {each}") for each in ("Stones", "Luck"))
    showing(bo.page)
    assert stones.mapTo(bo.page, stones.pos()).y() < luck.mapTo(bo.page, luck.pos()).y()


def test_a_cleric_sees_their_god_and_what_is_unholy(play):
    odo = play(ODO)
    assert any("Deity: The Lamp" in each for each in texts(odo.page))
    assert "lycanthropes" in odo.line("The Unholy").text


def test_the_sacrifice_card_gives_its_price(play):
    assert "50 gp" in play(ODO).line("Sacrifice").text
