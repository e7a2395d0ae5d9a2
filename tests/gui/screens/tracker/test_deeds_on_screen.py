"""Final totals, warnings and Luck awards, typed and clicked in the window."""

from PySide6.QtWidgets import QLineEdit

from support.cast import VEX, adventurer
from support.player import Player
from support.screens import showing
from support.tracker import Gm

WARRIOR = adventurer("Ada", "warrior", {"id": "longsword", "bonus": 1}, luck=15)


def facing_an_ogre(window, who):
    gm = Gm.setting_up(window, [who], "Ogre hp 40 ac 12 1d6 lawful")
    gm.start_in_order(who.name, "Ogre")
    gm.enter("")
    return gm


def test_a_final_total_under_the_armour_class_misses(window):
    gm = facing_an_ogre(window, WARRIOR)
    gm.attack("Ogre", "=11", 4)
    assert "11 (final total) against AC 12, a miss" in gm.log


def test_final_totals_neither_crit_nor_grow(window):
    gm = facing_an_ogre(window, WARRIOR)
    gm.attack("Ogre", "=19", 4, "=9")
    assert gm.hp("Ogre") == 31
    assert "Critical" not in gm.log


def test_a_final_total_is_still_in_its_box_when_the_action_is_changed(window):
    gm = facing_an_ogre(window, WARRIOR)
    gm.attack("Ogre", "=11", 4)
    gm.press("Correct an action")
    assert "=11" in [box.text() for box in showing(gm.screen, QLineEdit)]


def test_dice_typed_in_a_die_box_are_refused_and_hurt_no_one(window):
    gm = facing_an_ogre(window, WARRIOR)
    gm.attack("Ogre", "2d6")
    assert gm.sees("Type what the dice show")
    assert gm.hp("Ogre") == 40


def test_spellburn_beyond_a_wizards_scores_warns_before_any_die(window):
    frail = VEX.changed(stats=VEX.stats | {"strength": 4, "agility": 4, "stamina": 4})
    gm = facing_an_ogre(window, frail)
    gm.attack("Ogre", riders=["Ember Lash", "Spellburn"])
    gm.fill("Spellburn: Bonus", 6)
    gm.enter("")
    assert gm.sees("Needs 21 points in all from Strength, Agility or Stamina, has 12")


def test_raising_full_luck_raises_the_score(window):
    player = Player(window, WARRIOR)
    player.press("Raise Luck")
    (luck,) = player.page.sheet.worn_scores(["luck"])
    assert (luck.current, luck.maximum) == (16, 16)
