"""From a new campaign to the XP after its first fight, in each game."""

import pytest
from PySide6.QtWidgets import QDialog

from support import cast
from support.prepping import dialog_of, enter
from support.screens import assert_usable, named, press, showing
from tablekeep.shell.screen import NEW
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine import commands


@pytest.mark.parametrize(
    ("hero", "hp", "weakling"),
    [
        (cast.BRANN, 19, "Cinder Rat"),
        (cast.HILD, 29, "Tithe Crow"),
        (cast.PIP, 28, "Shard Skitter"),
    ],
    ids=["dsas", "deeds", "steven-universe"],
)
def test_an_encounter_is_planned_weighed_printed_and_run(window, qtbot, hero, hp, weakling):
    window.workspace.save(hero)
    campaign = window.go("campaign", NEW)
    named(campaign, "Game").choose(hero.system)
    enter(campaign, "Campaign name", "Tuesdays")
    press(campaign, "Add to party")
    dialog_of(campaign).list.selectAll()
    press(dialog_of(campaign), "Add")

    press(campaign, "New encounter")
    encounters = window.current_screen
    enter(encounters, "Name of the encounter", "Vermin")
    enter(encounters, "XP each", 25)

    def expect(likely_to_win):
        def says_so():
            results = encounters.simulator.results
            return results is not None and (results.party_wins > 0.5) == likely_to_win

        qtbot.waitUntil(says_so, timeout=30_000)

    enter(encounters, "Add a foe", f"{weakling} x15")
    expect(likely_to_win=False)
    enter(encounters, f"{weakling}: how many", 1)
    expect(likely_to_win=True)
    window.resize(960, 540)
    assert_usable(encounters, within=(960, 540))

    press(encounters, "Print the GM’s page")
    (preview,) = showing(window, QDialog)
    assert named(preview, "Pages").currentText() == "GM’s page"
    preview.reject()

    press(encounters, "Run")
    fight = window.current_screen
    press(fight, "Roll for me")
    press(fight, "Start the fight")
    fight.page.perform(commands.Hurt((hero.id,), 5, ignore_armor=True))
    window.go("campaign")
    assert named(campaign, f"{hero.name}: HP").current == hp - 5
    press(campaign, "Resume: Vermin")
    press(fight, "End fight")
    press(fight, "Won")

    after = window.workspace.get(Character, hero.id)
    assert (after.xp, after.state.wounds) == (25, 5)
    window.go("campaign")
    assert named(campaign, f"{hero.name}: HP").current == hp - 5
    assert named(campaign, "25 XP") and named(campaign, "Done")
    press(campaign, "Log of Vermin")
    assert f"{hero.name} has {hp - 5} of {hp} HP." in named(campaign, "Log").toPlainText()
