"""One evening of each game, worked on paper and played through the window."""

from PySide6.QtCore import Qt

from support.cast import (
    BRANN,
    CORRUPTED_GEM,
    HILD,
    JO,
    NIX,
    ODO,
    ONYX,
    PIP,
    VEX,
    YSOLDE,
    ZIK,
)
from support.screens import assert_usable
from support.tracker import Gm
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.views.sheet import Sheet


def at_home(gm, character):
    saved = gm.workspace.get(Character, character.id)
    return Sheet.of(saved, gm.workspace.rulebook_for(saved)).who


def test_the_gnoll_ambush(window):
    gm = Gm.setting_up(window, [BRANN, YSOLDE, ZIK], "Captain hp 25 ac 4 1d8+4 elite mail")
    gm.fill("Add a foe", "Gnoll x2 hp 8 ac 2 1d6+2")
    gm.press("Save for reuse")
    gm.enter("")
    assert [foe.name for foe in gm.workspace.documents(Foe)] == ["Gnoll"]
    gm.start_in_order("Zik", "Captain", "Ysolde", "Gnoll A", "Brann")
    gm.press("Ysolde")
    assert_usable(gm.screen)
    gm.press("Start the fight")
    assert list(gm.rows) == ["Zik", "Captain", "Ysolde", "Gnoll A", "Gnoll B", "Brann"]
    assert gm.rows["Gnoll A"].initiative == gm.rows["Gnoll B"].initiative

    gm.select("Captain")
    gm.press("Steady Shot")
    gm.enter("")
    assert gm.pool("Zik") == 4
    assert gm.chips("Zik")[0].startswith("Steady Shot: Captain")
    gm.enter("")

    gm.select("Ysolde")
    assert gm.sees("0 damage to Brann")
    gm.keys("7")
    gm.press("How it was worked out")
    assert gm.sees("×½ Guardian's Vigil − AC 6 = 0 damage to Brann")
    gm.enter("", "")
    assert gm.hp("Brann", "Ysolde") == (19, 14)

    gm.select("Captain")
    gm.press("Wooden Wand", "Invoke Flames", "Heat Armor")
    assert gm.sees("costs 2 AP")
    gm.press("Empower Spell")
    assert gm.sees("costs 4 AP")
    assert gm.asked == "Damage: Roll 2d6+2"
    assert_usable(gm.screen)
    gm.enter("5 4")
    assert (gm.hp("Captain"), gm.pool("Ysolde")) == (18, 4)
    gm.enter("")

    gm.attack("Zik", 6, riders=["Brann: Intercept"])
    assert (gm.hp("Brann"), gm.pool("Brann")) == (17, 4)
    gm.click_chip("Brann", "Guardian's Vigil")
    gm.keys("n")
    gm.attack("Ysolde", 5, "")
    assert gm.hp("Ysolde", "Gnoll A", "Gnoll B") == (10, 8, 8)
    gm.attack("Gnoll A", "6 3", "", riders=["Overpowering Blow"])
    assert gm.rows["Gnoll A"].down
    assert gm.pool("Brann") == 3

    assert gm.acting == "Zik"
    assert gm.sees("3–18 damage")
    gm.enter(4)
    assert (gm.hp("Captain"), gm.chips("Zik")) == (7, [])
    gm.enter("")
    gm.attack("Ysolde", 8, "")
    assert gm.hp("Ysolde") == 1
    assert gm.asked == "Captain: Heat Armor: Roll 1d6+4"
    gm.enter(2)
    assert gm.hp("Captain") == 5

    gm.press("Heal")
    gm.enter(3)
    assert (gm.hp("Ysolde"), gm.pool("Ysolde")) == (4, 3)
    gm.keys("n")
    assert gm.acting == "Gnoll B"
    gm.attack("Ysolde", 6)
    assert gm.hp("Ysolde") == 4
    gm.press("Ysolde: Human Persistence")
    gm.enter("", "")
    assert gm.hp("Ysolde") == 1
    gm.click_chip("Brann", "Guardian's Vigil")
    gm.press("Stoneskin")
    gm.enter("")
    assert "Stoneskin · until the end of Brann’s round 3 turn" in gm.chips("Brann")
    assert gm.page.selection.stat_block.sheet.values["ac"].text == "12"
    gm.attack("Gnoll B", 3, "")
    assert gm.hp("Gnoll B") == 5

    gm.select("Captain")
    assert not gm.buttons["Headshot"].accessibleDescription()
    gm.press("Headshot")
    gm.enter("")
    assert gm.rows["Captain"].down
    gm.press("Hustle Culture")
    gm.enter("")
    assert "Already used this turn" in gm.buttons["Headshot"].accessibleDescription()
    gm.enter(1)
    assert (gm.hp("Gnoll B"), gm.pool("Zik")) == (4, 1)
    gm.enter("")

    gm.press("Invoke Flames")
    assert "Heat Armor" not in gm.buttons
    gm.enter(2, "")
    assert (gm.hp("Gnoll B"), gm.pool("Ysolde")) == (2, 2)
    gm.attack("Ysolde", 4, "")
    assert gm.asked == "Gnoll B: Burning: Roll 1d3"
    gm.enter(3)
    assert gm.hp("Gnoll B", "Brann", "Ysolde") == (1, 17, 1)
    gm.enter(1, "")
    assert gm.rows["Gnoll B"].down
    assert not any("Stoneskin" in chip for chip in gm.chips("Brann"))

    gm.press("Finish")
    ysolde = at_home(gm, YSOLDE)
    assert (ysolde.hp, ysolde.amount_of("ap"), ysolde.uses) == (1, 2, {})
    assert not at_home(gm, BRANN).effects
    assert gm.sees("HP 1 → 14, AP 2 → 8")
    assert_usable(gm.screen)
    gm.press("Apply")
    assert [at_home(gm, each).hp for each in (BRANN, YSOLDE, ZIK)] == [19, 14, 13]
    gm.press("Undo")
    assert at_home(gm, YSOLDE).hp == 1
    assert gm.page.running.fight.ended


def test_the_temple_crypt(window):
    foes = (
        "Ghoul hp 20 ac 12 1d4 unholy",
        "Cultist hp 8 ac 11 1d4",
        "Temple Hound hp 6 ac 13 1d6 holy",
    )
    gm = Gm.setting_up(window, [HILD, ODO, VEX, NIX], *foes)
    assert gm.control("Hild: Initiative").accessibleDescription() == "Roll 1d20+4"
    gm.start_in_order("Hild", "Odo", "Vex", "Nix", "Ghoul", "Cultist", "Temple Hound")
    gm.enter("")
    gm.attack("Ghoul", 11, 4, 5, riders=["Fighty Deed"])
    gm.key(Qt.Key.Key_Right)
    gm.enter("")
    assert gm.sees("Ghoul 20 → 10 HP")
    assert_usable(gm.screen)
    gm.enter("", "")
    assert gm.hp("Ghoul") == 10
    assert gm.chips("Ghoul")[0].startswith("Prone")
    gm.attack("Cultist", 12, 3, 4, "", riders=["Smitey Deed"])
    assert gm.hp("Cultist") == 4
    gm.condition("Cultist", "cowed for 2 rounds")
    assert gm.chips("Cultist") == ["Cowed · until the end of round 2"]
    gm.keys("n")
    gm.attack("Cultist", 10, 3, 1, riders=["Ember Lash", "Spellburn"])
    assert "Cultist: Its allies check morale" in gm.buttons
    gm.enter("")
    assert gm.rows["Cultist"].down
    gm.press("How it was worked out")
    assert gm.control("Blighty Results").accessibleDescription() == "1st"
    assert "Vex’s Strength -1, now 10" in gm.log
    gm.keys("nn")
    gm.press("Stand up")
    gm.enter("")
    gm.keys("nnn")

    gm.attack("Ghoul", 6, 1, 2)
    assert gm.pool("Odo") == 2
    assert "Disapproval" in gm.log
    gm.keys("n")
    gm.attack("Ghoul", 3, 1, riders=["Ember Lash"])
    gm.press("Vex: Luck Against Corruption")
    gm.enter("", "")
    assert gm.chips("Vex")[-1] == "Spell Lost: Ember Lash · until a new day"
    gm.attack("Ghoul", 13, 2, 3, riders=["Sleighty Deed", "Sneaky"])
    assert gm.hp("Ghoul") == 5
    assert gm.sees("The Deed fails with 2: it needs 3 or more.")
    gm.keys("n")
    gm.harm("Hild", 4)
    gm.condition("Hild", "paralysed 3 rounds")
    assert (gm.hp("Hild"), gm.chips("Hild")) == (25, ["Paralysed · until the end of round 5"])
    gm.keys("nn")
    assert gm.sees("Paralysed")
    gm.keys("n")

    gm.select("Temple Hound")
    gm.press("Smitey Deed")
    assert gm.sees("holy")
    gm.attack("Ghoul", 14, 4, 2)
    gm.press("Heal a friend", "Hild")
    gm.enter("")
    assert gm.rows["Ghoul"].down
    assert gm.hp("Hild") == 29

    gm.select("Nix")
    gm.keys("a")
    gm.check("Thief skill")
    gm.enter(3)
    assert gm.log.endswith("passes.")
    gm.end()
    assert gm.sees("Disapproval range 2 → 1")
    gm.press("Apply")
    assert at_home(gm, ODO).amount_of("disapproval") == 1
    assert not at_home(gm, VEX).effects
    assert gm.workspace.campaign.day == 2


def test_the_corrupted_gem(window):
    beast = "Corrupted Gem"
    gm = Gm.setting_up(window, [ONYX, JO, PIP], beast, bestiary=[CORRUPTED_GEM])
    gm.start_in_order(beast, "Jo", "Onyx", "Pip")
    gm.enter("")
    gm.select("Jo")
    gm.keys("a")
    gm.check("Climb")
    gm.press("Jo: Fail on purpose for Resolve")
    gm.enter("")
    assert "Climb" in gm.chips("Jo")[0]
    gm.press("Beam")

    gm.select("Jo")
    attack, defence = (gm.control(name).parentWidget() for name in ("Attack", "Jo: Defence"))
    assert attack.y() == defence.y()
    gm.enter(14, 7, 10, "")
    assert gm.hp("Jo") == 11
    gm.enter(12, 9, 4, "")
    assert gm.hp(beast) == 33
    assert "ranged damage ruling" in gm.log
    gm.press("Strength Boost")
    gm.enter("", 13, 13)
    gm.press("How it was worked out")
    assert gm.sees("a tie goes to the defender")
    gm.enter("", 15, 5, 3, "")
    assert "15 (1d20) + 2" in gm.log
    assert gm.hp(beast) == 28

    gm.press("Bite")
    gm.attack("Jo", 18, 2, 8, "")
    assert (gm.acting, gm.hp("Jo")) == ("Jo", 0)
    gm.enter(18, 2, 6, "")
    assert gm.chips("Jo")[0].startswith("Unconscious")
    gm.enter(18, 2, 4, "", 18, 2, 1, "")
    assert gm.hp(beast) == 9

    gm.attack("Onyx", 1, 18, "")
    assert (gm.acting, gm.hp("Jo")) == ("Onyx", -1)
    assert not gm.chips("Onyx")
    gm.enter(18, 2, 6, 12, "")
    assert gm.chips(beast) == ["Poofed · for 12 days"]
    gm.press("Stabilise")
    gm.select("Jo")
    gm.fill("Stabilise: Difficulty", 12)
    gm.enter("", 10)
    assert any(chip.startswith("Stable") for chip in gm.chips("Jo"))

    gm.end()
    gm.press("Pass time")
    gm.fill("Hours", 1)
    gm.enter("")
    assert at_home(gm, JO).down
    gm.press("Apply again")
    assert (at_home(gm, JO).hp, at_home(gm, JO).down) == (1, False)
