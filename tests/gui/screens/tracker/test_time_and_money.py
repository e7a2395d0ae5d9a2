"""A spell takes the fight back, a sacrifice is paid for, and arrows come out of the gear."""

import pytest

from support.cast import GHOUL, HILD, ODO, adventurer
from support.games import standard_rulebook
from support.skirmish import Skirmish
from support.tracker import Gm
from tablekeep_rules.building import purse
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.views.gear import holdings
from tablekeep_rules.views.sheet import Sheet

SPELL = {"name": "Unwrite the Hour", "level": 5}
VEX = adventurer("Vex", "wizard", "dagger", level=10, spells=[SPELL])


@pytest.mark.parametrize(
    ("deed", "left"), [(7, (3, "Hild", 80)), (8, (2, "Vex", 80)), (9, (1, "Hild", 90))]
)
def test_unwriting_goes_back_even_past_a_restart(window, open_window, deed, left):
    """In each of Hild's three turns the ogre loses 5 HP, and then Vex casts."""
    gm = Gm.setting_up(window, [HILD, VEX], "Ogre hp 90 ac 10 1d6")
    gm.start_in_order("Hild", "Vex", "Ogre")
    gm.press("Start the fight")
    for passed in ("nnn", "nnn", "n"):
        gm.harm("Ogre", "5")
        gm.keys(passed)
    window.close()
    gm = Gm(open_window())
    gm.attack("Ogre", riders=["Unwrite the Hour"])
    gm.enter(15, f"={deed}", 1)
    if gm.page.draft_panel.half_done:
        gm.press("Accept")
    cast = gm.hp("Ogre")
    gm.keys("u")
    assert (gm.page.running.fight.round, gm.acting, gm.hp("Ogre")) == left
    assert gm.log.splitlines()[-1].startswith("Unwrite the Hour takes time back")
    gm.undo()
    assert gm.hp("Ogre") == cast < 75


@pytest.mark.parametrize("in_a_fight", [False, True])
def test_a_sacrifice_leaves_the_purse_and_undo_returns_it(window, in_a_fight):
    workspace, odo = window.workspace, ODO.changed(money={"gp": 130})
    gm = Gm.setting_up(window, [odo]) if in_a_fight else workspace.save(odo)

    def play(command):
        stage = workspace.fights.stage_for(workspace.get(Character, odo.id))
        stage.commit(Draft(stage.fight, command))
        return stage.fight[odo.id].active_rules.actions

    actions = play(commands.AdjustPool(odo.id, "disapproval", 3))
    key = next(key for key, each in actions.items() if each.name == "Sacrifice")
    play(commands.Use(odo.id, key, x=2))
    assert workspace.get(Character, odo.id).money == {"gp": 30}
    if in_a_fight:
        assert not gm.page.running.news
    stage = workspace.fights.stage_for(workspace.get(Character, odo.id))
    too_dear = Draft(stage.fight, commands.Use(odo.id, key, x=1))
    assert too_dear.after[odo.id].amount_of("disapproval") == 2
    assert too_dear.lines[-1] == "Odo cannot afford 50 gp."
    owing = too_dear.answering({too_dear.questions[-1].key: True})
    assert owing.after[odo.id].amount_of("disapproval") == 1
    (gm.screen if in_a_fight else workspace.undo_stack).undo()
    assert workspace.get(Character, odo.id).money == {"gp": 130}


def test_arrows_are_counted_from_the_gear_and_shot_off_its_line():
    rulebook = standard_rulebook("deeds")

    def arrows(own):
        sheet = Sheet.of(own, rulebook)
        lines = [each.left for each in holdings(sheet) if each.entry.name == "Arrow"]
        return sheet.who.amount_of("arrows"), lines

    archer = purse.acquired(
        adventurer("Ash", "warrior", "longbow"), "12 arrows", rulebook, free=True
    )
    fight = Skirmish(archer, GHOUL)
    fight.do(commands.AdjustPool(archer.id, "arrows", -5))
    archer = archer.changed(state=fight["Ash"].state)
    assert arrows(archer) == (20 + 12 - 5, [27])
    assert arrows(purse.acquired(archer, "20 arrows", rulebook, free=True))[0] == 47
    rid_of_them = archer.changed(gear=archer.gear[:-1])
    more = arrows(rid_of_them)[0] + 20
    assert arrows(purse.acquired(rid_of_them, "20 arrows", rulebook, free=True)) == (more, [more])
