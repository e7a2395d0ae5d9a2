"""A written spell, a breath used twice, a hidden trap and the bodies afterwards."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabWidget

from support.cast import HILD, ODO, VEX, adventurer, character, foe
from support.screens import find, press
from support.tracker import Gm

VILLAGERS = [character("deeds", f"{e}{n}", player=e) for e in ("Sam", "Kit") for n in range(4)]
BREATH = {
    "name": "Breath",
    "damage": "1d4",
    "area": True,
    "save": {"check": "reflex", "needs": 11, "half": True},
}
WYRM = foe("deeds", "Wyrm", 20, attacks=[{"name": "Bite", "damage": "1d6"}, BREATH], ac=10)


def funnel(window, *lines, foes_first=False):
    """Each villager has 2 HP."""
    gm = Gm.setting_up(window, VILLAGERS, *lines, bestiary=[WYRM])
    gm.start_by_sides(foes_first=foes_first)
    return gm


def duel(window, wizard):
    gm = Gm.setting_up(window, [wizard], "Ogre hp 40 ac 10 1d6")
    gm.start_in_order("Vex", "Ogre")
    gm.press("Start the fight")
    return gm


def cast(window, result, **fields):
    """The blow deals 4, and the spell has its first result, whose DC is 12."""
    spell = {"name": "Glare", "results": [result] * 8, **fields}
    gm = duel(window, adventurer("Vex", "wizard", "dagger", spells=[spell]))
    gm.attack("Ogre", 15, 3, 1, riders=["Glare"])
    return gm


@pytest.mark.parametrize(
    ("result", "fields"),
    [("2d6 damage, Will save for half.", {}), ("2d6 damage, save for half.", {"save": "Will"})],
)
def test_a_written_spell_is_halved_by_the_save_that_it_names(window, result, fields):
    gm = cast(window, result, **fields)
    gm.press(next(name for name in gm.buttons if name.startswith("2d6 damage")))
    gm.keys("8")
    assert "Will" in gm.asked
    gm.enter(12)
    assert gm.hp("Ogre") == 40 - 4 - 4


@pytest.mark.parametrize("keys", ["k", "q\r"])
def test_a_written_spells_failed_save_applies_its_condition(window, keys):
    gm = cast(window, "Will save or be blinded for 1d4 rounds.")
    gm.keys(keys)
    gm.enter(11, 3)
    assert [chip.name for chip in gm.rows["Ogre"].chips] == ["Blind"]
    assert gm.rows["Ogre"].chips[0].effect.left == 3


def test_an_area_is_aimed_at_the_same_victims_in_the_next_round(window):
    gm = funnel(window, "Wyrm", foes_first=True)
    gm.press("Breath")
    gm.select("Sam0", "Sam1", "Kit2")
    gm.keys("1 15 14 13\r")
    gm.keys("n" * 9)
    turn = gm.page.actions_panel.turn
    assert [turn.fight[each].name for each in turn.intent.targets] == ["Sam0", "Sam1", "Kit2"]


def test_enter_shows_morale_before_it_accepts_the_apps_dice(window):
    gm = funnel(window, "Beastman x10 hp 1 ac 5 1d6")
    gm.page.runner.panel.random = lambda: 0.6
    gm.keys("er\r")
    assert any("check morale" in each for each in gm.buttons)
    assert gm.focused.accessibleName() == "Decline and accept"
    gm.keys("\r")
    assert sum(row.down for row in gm.rows.values()) == 4


@pytest.mark.parametrize("run", ["153", "15 3", "15\r3", "15\t3"])
def test_a_lone_attack_takes_a_run_of_dice(window, run):
    gm = funnel(window, "Ogre hp 30 ac 10 1d6")
    gm.keys(f"{run}n")
    assert (gm.hp("Ogre"), gm.acting) == (27, "Sam1")


def test_a_hidden_trap_is_named_as_the_killer_once_it_is_revealed(window):
    gm = funnel(window, "Ogre hp 30 ac 10 1d6", "trap: Pit DC 12 Reflex 1d6 hidden")
    gm.press("Players’ screen")
    gm.select("Kit0", "Kit1")
    gm.press("Reflex DC 12 or 1d6 damage")
    gm.keys("5 18 4\r")
    roll = gm.screen.player_view.fight.roll
    assert (roll.headline, "Kit1" in roll.caption, "Pit" in str(roll)) == ("1 down", True, False)
    assert gm.page.running.fight["kit1"].felled_by == "Something unseen"
    gm.page.replacements.take_keyboard()
    gm.enter("")
    gm.press("Reveal (Shift+H)")
    assert gm.page.running.fight["kit1"].felled_by == "Pit"


def test_the_graveyard_leads_to_a_luck_check_which_stands_if_it_is_left(window):
    gm = funnel(window, "Ogre hp 30 ac 10 1d6")
    gm.harm("Kit0", "9")
    gm.end()
    campaign = window.go("campaign")
    find(campaign, QTabWidget).setCurrentIndex(2)
    press(campaign, "Kit0: Recover the body")
    gm.press("Kit0: Recover the body")
    gm.keys("3")
    gm.keys("r")
    window.go("campaign")
    assert "Kit0" in [each.name for each in gm.workspace.party(gm.workspace.campaign)]


def test_one_who_is_bleeding_out_as_the_fight_ends_can_be_recovered(window):
    gm = duel(window, adventurer("Vex", "wizard", "dagger", luck=9))
    gm.harm("Ogre", "=0")
    gm.harm("Vex", "=0")
    gm.end()
    assert gm.sees("Dying, unless healed: Vex.")
    gm.press("Vex: Recover the body")
    gm.enter(9, 2)
    gm.enter("")
    (vex,) = gm.workspace.party(gm.workspace.campaign)
    assert {each.entry for each in vex.state.effects} == {"groggy", "lamed"}


def test_foes_who_fled_are_not_said_to_be_down(window):
    gm = funnel(window, "Ogre hp 30 ac 10 1d6")
    gm.condition("Ogre", "fled")
    assert gm.sees("Every foe is out of the fight.")


def test_luck_and_spellburn_are_in_sight_with_accept_on_a_small_screen(window):
    gm = duel(window, VEX)
    gm.select("Ogre")
    gm.press("Ember Lash", "Spellburn")
    gm.fill("Spellburn: Bonus", 2)
    gm.keys("\r53")
    QTest.qWait(100)
    assert gm.sees("3 points in all from Strength, Agility or Stamina, Strength first")
    accept = gm.control("Accept")
    for name in ("Agility burned", "Stamina burned", "Luck on the attack"):
        box = gm.control(name)
        assert box.visibleRegion().boundingRect().height() == box.height()
        assert box.mapTo(window, box.rect().center()).y() < accept.mapTo(window, QPoint()).y()


def test_spellburns_boxes_stay_put_when_lucks_appear(window):
    gm = duel(window, VEX)
    gm.select("Ogre")
    gm.press("Ember Lash", "Spellburn")
    gm.fill("Spellburn: Bonus", 2)
    places = []
    # The last die is left out, since a finished result takes the room that it needs.
    for keys in ("\r", "15 3"):
        gm.keys(keys)
        QTest.qWait(100)
        places.append(gm.control("Agility burned").mapTo(window, QPoint()))
    assert gm.sees("Luck on the attack")
    assert places[0] == places[1]


def test_a_spells_targets_come_before_luck_and_lead_on_to_their_save(window):
    wizard = adventurer("Vex", "wizard", "dagger", spells=[{"name": "Leaden Lids"}])
    gm = duel(window, wizard)
    gm.press("Leaden Lids")
    gm.keys("15 3 1")
    assert not gm.sees("Luck on the attack")
    gm.press("Ogre")
    gm.keys("2")
    assert gm.focused.accessibleName() == "Ogre: Will"
    gm.press("Overrule or spend")
    assert gm.sees("Luck on the attack")


def test_friends_to_heal_show_their_hp_with_the_dying_first(window):
    gm = Gm.setting_up(window, [ODO, HILD, VEX], "Ogre hp 40 ac 10 1d6")
    gm.start_in_order("Odo", "Hild", "Vex", "Ogre")
    gm.press("Start the fight")
    gm.harm("Hild", "28")
    gm.harm("Vex", "99")
    gm.attack("Ogre", 15, 3, 1, riders=["Smitey Deed"])
    gm.press("Heal a friend")
    offered = [each.text() for each in gm.page.draft_panel._choices.shown[-1]._buttons.shown]
    assert offered[0].startswith("Vex · 0/")
    assert offered[1] == "Hild · 1/29"


def test_dice_typed_after_picking_a_victim_go_to_the_roll(window):
    throes = {"Special": "death throes (1d6 damage, DC 10 Ref save to avoid)"}
    gm = Gm.setting_up(window, [HILD], "Wyrm", bestiary=[WYRM.changed(details=throes)])
    gm.start_in_order("Hild", "Wyrm")
    gm.press("Start the fight")
    gm.select("Wyrm")
    gm.press("Reflex DC 10 or 1d6 damage")
    gm.press("Hild")
    gm.keys("43\r")
    assert (gm.hp("Hild"), gm.hp("Wyrm")) == (29 - 4, 20)


def test_a_click_on_lucks_arrow_leaves_the_keyboard_with_the_damage_die(window):
    gm = duel(window, VEX)
    gm.select("Ogre")
    gm.press("Ember Lash")
    gm.enter(15, 3)
    luck = gm.control("Luck on the attack")
    luck.setFocus()
    QTest.mouseClick(luck, Qt.MouseButton.LeftButton, pos=QPoint(luck.width() - 8, 6))
    assert (luck.value(), gm.focused.accessibleName()) == (1, "Damage")


def test_a_miracle_comes_into_sight_under_the_mouse_as_the_dice_are_typed(window):
    gm = Gm.setting_up(window, [ODO, HILD], "Ogre hp 4 ac 10 1d6")
    gm.start_in_order("Odo", "Hild", "Ogre")
    gm.press("Start the fight")
    gm.select("Ogre")
    gm.press("Smitey Deed")
    QTest.mouseMove(window.windowHandle(), gm.control("Attack").mapTo(window, QPoint(4, 4)))
    gm.keys("16 4 5")
    QTest.qWait(200)
    heal = gm.control("Heal a friend")
    assert heal.visibleRegion().boundingRect().height() == heal.height()
