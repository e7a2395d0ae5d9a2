import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QTabWidget

from support import cast
from support.games import SYSTEM_IDS
from support.import_samples import read_files
from support.prepping import choose_from_menu, dialog_of, enter
from support.screens import assert_usable, find, named, press, showing, texts
from tablekeep import widgets as w
from tablekeep.screens.campaign.samples import open_sample
from tablekeep.shell.screen import NEW
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.commands import SetHp
from tablekeep_rules.exchange.played import played


@pytest.fixture
def screen(window, workspace):
    """Brann is down to 12 of 19 HP."""
    brann = cast.BRANN.changed(state=PlayState(wounds=7))
    campaign = Campaign(id="pass", system="dsas", name="Pass", party=("brann", "ysolde"))
    workspace.save(brann, cast.YSOLDE, cast.ZIK, cast.HILD, campaign)
    workspace.set_campaign("pass")
    return window.go("campaign")


def test_a_campaign_is_created_renamed_and_there_after_a_restart(window, workspace, open_window):
    screen = window.go("campaign", NEW)
    named(screen, "Game").choose("steven-universe")
    enter(screen, "Campaign name", "Fen")
    assert workspace.campaign.system == "steven-universe"
    choose_from_menu(screen, "More for this campaign", "Play Mighty Deeds instead")
    assert "New character" in texts(screen)
    enter(screen, "Name of the campaign", "<b>Fen</b> & Moor")
    window.close()
    campaign = open_window().workspace.campaign
    assert (campaign.name, campaign.system) == ("<b>Fen</b> & Moor", "deeds")


def test_a_sample_added_twice_is_there_once_and_keeps_its_changes(window, workspace):
    screen = window.go("campaign")
    press(screen, "The Drowned Bell")
    enter(screen, "Name of the campaign", "Ours")
    choose_from_menu(screen, "More for this campaign", "New campaign, or a sample…")
    press(screen, "The Drowned Bell")
    assert named(screen, "Name of the campaign").text() == "Ours"
    assert [len(workspace.documents(kind)) for kind in (Campaign, Character, Encounter)] == [
        1,
        4,
        3,
    ]


def test_deleting_keeps_the_characters_and_can_be_undone(window, workspace):
    open_sample(workspace, "dsas")
    screen = window.go("campaign")
    choose_from_menu(screen, "More for this campaign", "Delete this campaign")
    assert [len(workspace.documents(kind)) for kind in (Campaign, Character, Encounter)] == [
        0,
        4,
        0,
    ]
    assert "New campaign" in texts(screen)
    window.run("undo")
    assert "1. The Toll Bar" in texts(screen)


def test_a_campaign_with_a_running_fight_is_not_deleted(window, workspace):
    open_sample(workspace, "dsas")
    screen = window.go("campaign")
    press(screen, "Run: 1. The Toll Bar")
    window.go("campaign")
    assert named(screen, "Resume: 1. The Toll Bar").isEnabled()
    choose_from_menu(screen, "More for this campaign", "Delete this campaign")
    assert workspace.campaign


def test_the_party_takes_characters_of_its_own_game(screen, workspace, qtmodeltester):
    press(screen, "Add to party")
    picker = dialog_of(screen)
    qtmodeltester.check(picker.list.proxy)
    assert picker.list.source.items == [cast.ZIK]
    picker.list.selectAll()
    press(picker, "Add")
    choose_from_menu(screen, "More for the party", "Take Brann out of the party")
    assert workspace.campaign.party == ("ysolde", "zik")


def test_a_first_campaign_and_encounter_need_no_mouse(window, workspace):
    window.go("campaign")
    QTest.keyClicks(window.focusWidget(), "Fen")
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    assert workspace.campaign.name == "Fen"
    window.go("encounters")
    QTest.keyClicks(window.focusWidget(), " ")
    assert len(workspace.documents(Encounter)) == 1


def test_the_party_is_printed_from_its_screen(screen, window, qtbot, monkeypatch, tmp_path):
    path = tmp_path / "party.pdf"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    press(screen, "Print the party")
    export = named(dialog_of(window), "Export PDF…")
    qtbot.waitUntil(export.isEnabled, timeout=30_000)
    export.click()
    qtbot.waitUntil(path.exists, timeout=30_000)
    assert [each.name for each in read_files([path])] == ["Brann", "Ysolde"]


def test_a_rest_heals_the_party_and_moves_the_counter(screen, window):
    assert named(screen, "Brann: HP").current == 12
    press(screen, "Rest")
    press(dialog_of(screen), "Apply")
    assert named(screen, "Brann: HP").current == 19
    assert "Day 2" in texts(screen)
    window.run("undo")
    assert named(screen, "Brann: HP").current == 12
    assert "Day 1" in texts(screen)


def test_the_day_can_be_set_without_resting(screen):
    press(screen, "Set the day")
    enter(dialog_of(screen), "Day", 40)
    assert "Day 40" in texts(screen)
    assert named(screen, "Brann: HP").current == 12


def test_xp_and_a_level_go_to_the_whole_party_in_one_step_each(screen, window, workspace):
    def standing():
        return [(each.xp, each.level) for each in workspace.party(workspace.campaign)]

    press(screen, "Award XP")
    enter(dialog_of(screen), "XP for each", 75)
    press(screen, "Award a level")
    assert standing() == [(75, 3), (75, 3)]
    assert workspace.get(Character, "zik") == cast.ZIK
    window.run("undo")
    assert standing() == [(75, 2), (75, 2)]


def test_a_level_leaves_the_dying_at_0(screen, workspace):
    brann = workspace.get(Character, "brann")
    workspace.save(played(brann, SetHp("brann", 0), workspace.rulebook_for(brann)))
    press(screen, "Award a level")
    assert workspace.get(Character, "brann").level == 3
    assert named(screen, "Brann: HP").current == 0


def test_house_rules_are_a_tab_of_the_campaign(screen):
    find(screen, QTabWidget).setCurrentIndex(1)
    assert showing(screen, w.Card)
    assert any("round" in text.lower() for text in texts(screen))
    assert_usable(screen)


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_every_screen_of_preparation_fits_a_small_window(window, workspace, system):
    window.resize(960, 540)
    assert_usable(window.go("campaign"), within=(960, 540))
    open_sample(workspace, system)
    for screen_id in ("campaign", "encounters", "foes"):
        assert_usable(window.go(screen_id), within=(960, 540))
        assert window.width() == 960
    window.current_screen.page.edit()
    assert_usable(window.current_screen, within=(960, 540))


def test_long_names_full_of_markup_show_as_typed_and_widen_nothing(screen, window, workspace):
    name = "<b>Ogre</b> & <img src=x> " * 8
    ogre = cast.foe("dsas", name, 9, tags=[name], details={name: name}, notes=name, abilities=["x"])
    encounter = Encounter(system="dsas", name=name, campaign="pass", groups=[{"foe": ogre}])
    workspace.save(ogre, encounter, cast.BRANN.changed(name=name))
    window.resize(960, 540)
    assert name in texts(screen)
    for screen_id, target in (("campaign", ""), ("encounters", ""), ("foes", ogre.id)):
        assert_usable(window.go(screen_id, target), within=(960, 540))
    window.current_screen.page.edit()
    assert_usable(window.current_screen, within=(960, 540))


def test_enter_creates_the_campaign_from_the_choice_of_game_too(window, workspace):
    game = named(window.go("campaign", NEW), "Game")
    game.setFocus()
    QTest.keyClick(game, Qt.Key.Key_Down)
    QTest.keyClick(game, Qt.Key.Key_Return)
    assert workspace.campaign.system == "deeds"


def test_part_of_a_name_and_enter_adds_someone_and_then_only_a_new_one_is_left(
    screen, window, workspace
):
    press(screen, "Add to party")
    enter(dialog_of(screen), "Search", "zi")
    assert workspace.campaign.party == ("brann", "ysolde", cast.ZIK.id)
    press(screen, "Add to party")
    assert window.screen_id == "characters"


@pytest.mark.parametrize(("xp", "is_ready"), [(49, False), (50, True)])
def test_those_with_the_xp_for_a_level_are_pointed_out(window, workspace, xp, is_ready):
    hilde = cast.adventurer("Hilde", "warrior", "longsword", level=1)
    workspace.save(hilde, Campaign(id="salt", system="deeds", party=(hilde.id,)))
    workspace.set_campaign("salt")
    screen, said = window.go("campaign"), []
    screen.undo_offered.connect(said.append)
    press(screen, "Award XP")
    enter(dialog_of(screen), "XP for each", xp - hilde.xp)
    assert said[0].endswith("Hilde can level up.") == is_ready
    chips = [each.accessibleName() for each in showing(screen, w.Chip)]
    assert ("Enough for level 2" in chips) == is_ready
