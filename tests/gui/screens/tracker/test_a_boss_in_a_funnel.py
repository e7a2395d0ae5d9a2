"""A boss with a cone and a summons, and a trap, among many villagers."""

import pytest

from support.cast import adventurer, character, foe
from support.tracker import Gm
from tablekeep.screens.tracker.screen import FightScreen
from tablekeep_rules.editing.prep.name_lookup import called_for
from tablekeep_rules.engine.commands import Attack
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.packs.registry import BUILT_IN

HALF = {"check": "reflex", "needs": 11, "half": True}
RAT = foe("deeds", "Rat-man", 3, "1d4")
MILLER = foe(
    "deeds",
    "Miller",
    20,
    attacks=[
        {"name": "Flail", "damage": "1d6"},
        {"name": "Flour", "damage": "1d4", "area": True, "save": HALF},
    ],
    ac=10,
    extra_actions=1,
    phases=[{"name": "Rats", "at": 90, "summons": [{"foe": RAT, "count": "1d3"}]}],
)


def fighting(window, *lines, foes_first=False):
    """Sam and Kit have four villagers each, with 2 HP."""
    party = [character("deeds", f"{e}{n}", player=e) for e in ("Sam", "Kit") for n in range(4)]
    gm = Gm.setting_up(window, party, *lines, bestiary=[MILLER])
    gm.start_by_sides(foes_first=foes_first)
    return gm


def faces(gm):
    return [each.die and each.die[1] for each in gm.page.runner.group.lines.source.items]


def test_a_summons_die_does_not_cut_into_the_players_run(window):
    gm = fighting(window, "Miller")
    gm.keys("e15 3 14 2 5 6")
    assert faces(gm) == [15, 14, 5, 6]
    gm.enter("")
    assert gm.hp("Miller") == 15
    assert "Rat-man" in gm.rows


def test_among_spaced_dice_two_digits_are_one_number(window):
    gm = fighting(window, "Ogre hp 30 ac 10 1d6")
    gm.keys("e15 14")
    assert (gm.focused.text(), faces(gm)) == ("14", [15, None, None, None])


def test_the_players_see_who_hit_and_how_hard(window):
    gm = fighting(window, "Ogre hp 30 ac 10 1d6")
    gm.press("Players’ screen")
    gm.keys("e15 3 14 2 5 6")
    gm.enter("")
    assert "Sam0 deals 3, Sam1 deals 2" in gm.screen.player_view.fight.roll.caption


def test_the_other_attackers_dice_stay_in_sight_while_morale_is_rolled(window):
    gm = fighting(window, "Beastman x10 hp 3 ac 12 1d6")
    gm.keys("e15 3 7 5 6")
    gm.enter("")
    next(button for name, button in gm.buttons.items() if "check morale" in name).click()
    assert not gm.page.runner.group.turn.complete
    assert faces(gm) == [15, 7, 5, 6]


def test_morale_is_offered_above_the_card(window):
    gm = fighting(window, "Beastman x10 hp 3 ac 12 1d6")
    gm.keys("e15 3 7 5 6")
    gm.enter("")
    offer = next(button for name, button in gm.buttons.items() if "check morale" in name)
    card = gm.page.runner.group.outcome
    assert offer.mapTo(window, offer.rect().center()).y() < card.mapTo(window, card.pos()).y()
    assert not offer.visibleRegion().isEmpty()


def test_an_areas_dice_are_one_run_and_a_second_action_keeps_to_those_caught(window):
    gm = fighting(window, "Miller", foes_first=True)
    gm.press("Flour")
    gm.select("Sam0", "Sam1")
    gm.keys("2 15 14")
    assert gm.page.draft_panel.draft.complete
    gm.enter("")
    assert gm.hp("Sam0", "Sam1", "Sam2") == (1, 1, 2)
    turn = gm.page.actions_panel.turn
    assert [turn.fight[each].name for each in turn.intent.targets] == ["Sam0", "Sam1"]
    assert gm.sees("Action 2 of 2")


def test_a_crowds_verdicts_wait_until_they_are_asked_for(window):
    gm = fighting(window, "Miller", foes_first=True)
    gm.press("Flour")
    gm.keys("r")
    assert "Sam0 passes" not in gm.buttons
    gm.press("Overrule or spend")
    assert "Sam0 passes" in gm.buttons


def test_a_trap_hurts_only_the_selected_who_fail(window):
    gm = fighting(window, "Ogre hp 30 ac 10 1d6", "trap: Pit DC 12 Reflex 1d6 hidden")
    gm.press("Players’ screen")
    gm.enter(3)
    assert gm.screen.player_view.fight.roll.headline == "Miss"
    gm.select("Kit0", "Kit1")
    gm.press("Reflex DC 12 or 1d6 damage")
    gm.enter(1, 18, 4)
    assert gm.hp("Kit0", "Kit1") == (2, 1)
    assert gm.screen.player_view.fight.roll.caption == "Kit1 loses 1"


def test_an_absent_player_comes_back_in_one_step(window):
    gm = fighting(window, "Miller")
    gm.select("Kit0")
    gm.keys("gc")
    gm.enter("absent")
    assert gm.rows["Kit3"].out
    gm.select("Miller")
    gm.menu("Kit is back")
    assert not any(row.out for row in gm.rows.values())


def test_death_is_the_first_chip(window):
    gm = fighting(window, "Miller")
    gm.condition("Kit0", "groggy")
    gm.harm("Kit0", "9")
    assert gm.rows["Kit0"].chips[0].name == "Dead"


def test_the_players_screen_and_typed_initiative_outlast_a_restart(window, qtbot):
    gm = Gm.setting_up(window, [character("deeds", "Sam")], "Miller", bestiary=[MILLER])
    gm.fill("Sam: Initiative", 17)
    gm.press("The foes", "Players’ screen")
    qtbot.addWidget(again := FightScreen(window.workspace))
    list(again.fill_in_parts())
    draft = again.page.draft_panel.draft
    assert list(draft.answers.values()) == [17]
    assert [draft.before[each].name for each in draft.command.surprised] == ["Miller"]
    qtbot.waitUntil(lambda: bool(again.player_view and again.player_view.isVisible()))


def test_a_friend_who_is_shown_in_the_list_can_be_accepted(window):
    crowd = [character("deeds", f"Kit{n}", player="Kit") for n in range(13)]
    cleric = character("deeds", "Odo", levels=[{"class": "cleric"}])
    gm = Gm.setting_up(window, [cleric, *crowd], "Ogre hp 30 ac 10 1d6")
    gm.press("Start the fight")
    while gm.acting != "Odo":
        gm.keys("n")
    gm.harm("Kit5", "1")
    gm.press("Smitey Deed")
    gm.enter(15, 3, 1)
    gm.press("Heal a friend")
    assert gm.sees("Smitey Deed: on whom?")
    gm.press("Accept")
    while gm.page.draft_panel.draft:
        gm.enter("")
    assert gm.hp("Kit5") == 2


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Mill Rat-man", "mill rat-men"), ("Wolf", "wolves"), ("Priest of Salt", "priests of salt")],
)
def test_a_foe_is_found_by_its_plural(name, typed):
    known = foe("deeds", name, 3, "1d4")
    assert called_for(f"10 {typed}", [known], BUILT_IN.rulebook("deeds"))[:2] == (known, 10)


def at_the_table(window, party, *lines):
    """The party acts in the order given, and then the foes."""
    gm = Gm.setting_up(window, party, *lines)
    gm.press("I type totals")
    for roll in gm.page.draft_panel._rolls.shown:
        name = gm.page.running.fight[roll.question.who].name
        gm.fill(roll.box.accessibleName(), {"S": 18, "K": 15, "L": 12}.get(name[0], 5))
    gm.press("Start the fight")
    gm.page.runner.panel.random = lambda: 0.2
    return gm


def test_r_still_rolls_a_whole_group_after_a_lone_survivor(window):
    names = ("Sam0", "Sam1", "Kit0", "Lou0", "Lou1")
    party = [character("deeds", name, player=name[:3]) for name in names]
    gm = at_the_table(window, party, "Ogre hp 30 ac 10 1d6")
    gm.keys("er\r")
    assert gm.acting == "Kit0"
    gm.keys("n")
    gm.keys("r\r")
    assert gm.acting == "Ogre"


def test_a_players_level_1_characters_act_alone_even_when_tied(window):
    party = [adventurer(name, "warrior", "club", player="Sam") for name in ("Sam0", "Sam1")]
    gm = at_the_table(window, party, "Ogre hp 30 ac 10 1d6")
    assert gm.acting.startswith("Sam")
    assert gm.page.gm_panel.acting.as_group.isHidden()


def test_every_die_of_a_blow_at_five_is_in_sight_when_it_is_corrected(window):
    window.resize(1366, 768)
    gm = fighting(window, "Miller", foes_first=True)
    fight = gm.page.running.fight
    five = tuple(each.id for each in fight if each.side == "party")[:5]
    flour = Attack(fight.acting, "attack/2", five)
    gm.page.running.commit(Draft(fight, flour).rolled(lambda: 0.5))
    gm.page.runner.correct()
    window.grab()
    boxes = [each.box for each in gm.page.runner.panel._rolls.shown]
    assert [box.visibleRegion().isEmpty() for box in boxes] == [False] * 6
