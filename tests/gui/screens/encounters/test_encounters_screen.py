import pytest
from PySide6.QtTest import QTest

from support import cast
from support.prepping import choose_from_menu, dialog_of, enter
from support.screens import named, press, showing, texts
from tablekeep.screens.campaign.samples import open_sample
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe


@pytest.fixture
def screen(window, workspace):
    campaign = Campaign(id="pass", system="dsas", name="Pass", party=("brann", "ysolde"))
    workspace.save(cast.BRANN, cast.YSOLDE, cast.GNOLL, campaign)
    workspace.set_campaign("pass")
    screen = window.go("encounters")
    # Hidden, it starts no processes. test_an_evening.py runs it.
    screen.simulator.hide()
    press(screen, "New encounter")
    enter(screen, "Name of the encounter", "Ambush")
    return screen


def groups(screen):
    (encounter,) = screen.current_documents()
    return [(g.foe.name, g.count, g.side, g.hidden, g.arrives) for g in encounter.groups]


def test_foes_allies_and_reinforcements_reach_the_fight(screen, workspace, qtmodeltester):
    qtmodeltester.check(screen.list.proxy)
    assert not named(screen, "Run").isEnabled()
    enter(screen, "Add a foe", "gnoll")
    enter(screen, "Add a foe", "gnoll")
    press(screen, "Gnoll: hidden")
    enter(screen, "Add a foe", "Guide, HP 9, AC 1, 1d6")
    press(screen, "Guide: ally")
    enter(screen, "Guide: round of arrival", 3)
    assert groups(screen) == [("Gnoll", 2, "foes", True, 1), ("Guide", 1, "party", False, 3)]
    press(screen, "Run")
    (fight,) = workspace.documents(SavedFight)
    assert {(c.name, c.side, c.hidden, c.arrives) for c in fight.combatants} == {
        ("Brann", "party", False, 1),
        ("Ysolde", "party", False, 1),
        ("Gnoll A", "foes", True, 1),
        ("Gnoll B", "foes", True, 1),
        ("Guide", "party", False, 3),
    }


def test_a_running_encounter_is_resumed_and_not_deleted(screen, window, workspace):
    enter(screen, "Add a foe", "gnoll")
    press(screen, "Run")
    window.go("encounters")
    choose_from_menu(screen, "More for this encounter", "Delete")
    press(screen, "Resume")
    assert window.screen_id == "fight"
    assert len(workspace.documents(SavedFight)) == len(workspace.documents(Encounter)) == 1


def test_tuning_a_foe_changes_this_encounter_alone(screen, workspace):
    enter(screen, "Add a foe", "gnoll")
    press(screen, "Gnoll: tune")
    enter(dialog_of(screen), "Hit Points", 30)
    press(dialog_of(screen), "Done")
    assert screen.current_documents()[0].groups[0].foe.values["max_hp"] == 30
    assert workspace.documents(Foe) == [cast.GNOLL]


def test_a_wave_is_added_taken_out_and_brought_back(screen, window):
    enter(screen, "Add a foe", "cinder x6")
    choose_from_menu(screen, "Cinder Rat: more", "Add another wave of them")
    assert [group[-1] for group in groups(screen)] == [1, 2]
    window.run("undo")
    press(screen, "Cinder Rat: take out")
    assert groups(screen) == []
    window.run("undo")
    assert groups(screen) == [("Cinder Rat", 6, "foes", False, 1)]


def test_an_unknown_name_is_kept_for_another_try(screen, window):
    enter(screen, "Add a foe", "Gnol king")
    assert groups(screen) == []
    assert named(screen, "Add a foe").text() == "Gnol king"
    assert any("No foe was added" in text for text in texts(window))


def test_half_typed_notes_stay_with_their_encounter(screen, workspace):
    QTest.keyClicks(named(screen, "Notes"), "At dusk")
    press(screen, "New encounter")
    notes = {each.name: each.notes for each in workspace.documents(Encounter)}
    assert notes == {"Ambush": "At dusk", "New encounter": ""}


def test_a_link_to_an_encounter_opens_its_campaign(screen, window, workspace):
    (ambush,) = screen.current_documents()
    open_sample(workspace, "deeds")
    window.go("encounters", ambush.id)
    assert workspace.campaign.name == "Pass"
    assert screen.current_documents() == [ambush]


def test_an_imported_encounter_can_be_moved_into_the_campaign(screen, window, workspace):
    workspace.save(Encounter(id="stray", system="dsas", groups=(Group(foe=cast.GNOLL),)))
    window.go("encounters", "stray")
    press(screen, "Move it here")
    assert workspace.get(Encounter, "stray").campaign == "pass"


def test_foes_chosen_from_the_bestiary_stay_chosen_through_another_search(screen):
    press(screen, "Choose from the bestiary")
    picker = dialog_of(screen)
    for query in ("troll", "gnoll"):
        named(picker, "Search").setText(query)
        picker.list.selectAll()
    press(picker, "Add (2)")
    assert [group[0] for group in groups(screen)] == ["Quarry Troll", "Gnoll"]


def test_an_encounter_without_a_name_has_words_in_the_menu_of_others(screen, window, workspace):
    window.resize(1000, 700)
    nameless = Encounter(system="dsas", name="", campaign="pass")
    workspace.save(nameless)
    screen.refresh()
    choose_from_menu(screen, "Other encounters", "Unnamed encounter")
    assert screen.current_documents() == [nameless]


def test_a_number_given_as_dice_is_rolled_when_the_fight_starts(screen, workspace, monkeypatch):
    monkeypatch.setattr("random.Random.random", lambda _: 0.99, raising=False)
    enter(screen, "Add a foe", "1d6 gnolls")
    assert named(screen, "Gnoll: roll how many").text() == "× 1d6"
    press(screen, "Gnoll: roll how many")
    assert not screen.current_documents()[0].groups[0].count_dice
    press(screen, "Gnoll: roll how many")
    press(screen, "Run")
    (fight,) = workspace.documents(SavedFight)
    assert sum(each.side == "foes" for each in fight.combatants) == 6


def test_a_foe_that_was_edited_in_the_bestiary_is_offered_and_not_forced(screen, workspace, qtbot):
    def is_offered():
        return any("update from" in each.accessibleName() for each in showing(screen))

    enter(screen, "Add a foe", "gnoll x3")
    assert not is_offered()
    edited = cast.GNOLL.changed(tags=("fearless",))
    workspace.save(edited)
    qtbot.waitUntil(is_offered)
    assert screen.current_documents()[0].groups[0].foe == cast.GNOLL
    press(screen, "Gnoll: update from the bestiary")
    (group,) = screen.current_documents()[0].groups
    assert (group.foe, group.count) == (edited, 3)
    qtbot.waitUntil(lambda: not is_offered())
