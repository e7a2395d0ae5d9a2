"""A game of the user's own, as the window offers, plays, shares and misses it."""

import pytest
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit

from support.games import SYSTEM_IDS
from support.own_game import LANTERN, MOTH, ODA, TOUGHER, UNREADABLE
from support.screens import assert_usable, named, press, select, showing, texts
from support.tracker import Gm
from tablekeep.printing.dialog import PrintDialog
from tablekeep.screens.exchange.import_dialog import ImportDialog
from tablekeep.shell.screen import NEW
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.kinds import GameFile, PackFile
from tablekeep_rules.packs.samples import sample_of


@pytest.fixture
def exported(tmp_path, monkeypatch):
    path = tmp_path / "exported"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    return lambda: next(tmp_path.glob("exported*"))


def offered(screen):
    choice = named(screen, "Game", QComboBox)
    return [choice.itemText(n) for n in range(choice.count())]


def sees(root, words):
    return any(words in each for each in texts(root))


def import_file(window, path):
    window.open_files([path])
    (dialog,) = showing(window, ImportDialog)
    dialog.accept()


def files_in(folder):
    kinds = ("characters", "foes", "campaigns", "encounters", "fights")
    return {path: path.read_bytes() for kind in kinds for path in (folder / kind).glob("*.json")}


@pytest.mark.parametrize("screen_id", ["campaign", "foes", "abilities"])
def test_a_list_of_games_follows_the_library(window, workspace, screen_id):
    screen = window.go(screen_id)
    before = offered(screen)
    workspace.save(LANTERN)
    assert offered(screen)[len(before)].startswith("Lantern")
    named(screen, "Game", QComboBox).setCurrentIndex(len(before))
    workspace.save(GameFile("lantern", LANTERN.data.replace(b"Lantern", b"Beacon")))
    assert named(screen, "Game", QComboBox).currentText().startswith("Beacon")
    workspace.delete(LANTERN)
    assert offered(screen) == before


def test_a_game_with_no_bestiary_or_sample_gets_a_campaign_a_character_and_homebrew(
    window, workspace
):
    workspace.save(LANTERN)
    start = window.go("campaign")
    select(named(start, "Game", QComboBox), "Lantern Watch")
    press(start, "Create campaign")
    assert workspace.campaign.system == "lantern"
    builder = window.go("characters", NEW)
    assert_usable(window)
    press(builder, "Random character")
    assert [each.system for each in workspace.documents(Character)] == ["lantern"]
    assert sees(window.go("foes"), "No foe to show")
    homebrew = window.go("homebrew", NEW)
    named(window, "Name", QLineEdit).setText("Trim the Wick")
    press(window, "Create")
    assert homebrew.editor.pack.system == "lantern"
    assert len(workspace.documents(PackFile)) == 1


def test_an_edit_in_a_text_editor_reaches_a_running_fight(window, workspace):
    workspace.save(LANTERN)
    gm = Gm.setting_up(window, [ODA], "Moth hp 4 ward 1 1d4")
    assert gm.page.running.fight["oda"].max_hp == 7
    workspace.library.path_of(LANTERN).write_bytes(TOUGHER.to_toml(saved_at=10**14))
    workspace.refresh()
    assert gm.page.running.fight["oda"].max_hp == 12


@pytest.mark.parametrize("broken", [None, UNREADABLE], ids=["deleted", "unreadable"])
def test_everything_waits_unchanged_for_its_game(open_window, workspace, library_folder, broken):
    window = open_window()
    workspace.save(LANTERN)
    gm = Gm.setting_up(window, [ODA], "Moth hp 4 ward 1 1d4")
    swarm = Encounter(system="lantern", campaign=workspace.campaign.id, groups=(Group(foe=MOTH),))
    workspace.save(MOTH, swarm)
    gm.harm("Oda", "3!")
    (fight,) = workspace.documents(SavedFight)
    before = files_in(library_folder)

    workspace.save(broken) if broken else workspace.delete(LANTERN)
    assert gm.page is None
    window.hide()
    window = open_window()
    for screen_id in window.entries:
        showing(window.go(screen_id))
    assert window.go("fight", fight.id).page is None
    assert sees(window.go("characters", "oda"), "Needs the game")
    assert window.go("foes", "moth").list.current == MOTH
    window.run("print")
    assert sees(showing(window, PrintDialog)[0], "The game “")
    assert not window.workspace.save(ODA.changed(name="Ida"))
    assert files_in(library_folder) == before

    window.workspace.save(LANTERN)
    assert window.go("fight", fight.id).page.running.fight["oda"].hp == 4
    assert window.workspace.notices == ()


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_every_screen_shows_a_full_campaign_whose_game_is_gone(open_window, library_folder, system):
    campaign, party, encounters = sample_of(system)
    for each in (campaign, *party, *encounters):
        data = each.to_json().replace(b'"system": "%s"' % system.encode(), b'"system": "gone"')
        (library_folder / f"{each.kind}s" / f"{each.id}.json").write_bytes(data)
    before = files_in(library_folder)
    window = open_window()
    window.workspace.refresh()
    window.workspace.set_campaign(campaign.id)
    for screen_id in window.entries:
        showing(window.go(screen_id))
    for each in party:
        assert sees(window.go("characters", each.id), "Needs the game gone")
    assert sees(window.go("encounters", encounters[0].id), "Needs the game gone")
    window.workspace.flush()
    assert files_in(library_folder) == before


def test_a_notice_names_what_waits_for_a_deleted_game(window, workspace):
    workspace.save(LANTERN)
    workspace.save(Campaign(system="lantern", name="The Watch"))
    workspace.delete(LANTERN, label="Delete")
    assert sees(window, "“lantern” is not in your library")
    assert sees(window, "The Watch")
    workspace.undo_stack.undo()
    assert not sees(window, "is not in your library")


def test_a_mistake_is_listed_with_its_line_in_the_file(window, workspace):
    game = GameFile("lantern", LANTERN.data.replace(b'"max_hp"', b'"maxhp"'))
    workspace.save(game)
    lines = workspace.library.path_of(game).read_text("utf-8").splitlines()
    line = next(n for n, each in enumerate(lines, 1) if "maxhp" in each)
    assert sees(window.go("homebrew", "game/lantern"), f"lantern.toml, line {line}")


def test_a_game_is_exported_and_imported_as_one_file(window, workspace, exported):
    workspace.save(LANTERN)
    press(window.go("homebrew", "game/lantern"), "Export…")
    assert_usable(window)
    workspace.delete(LANTERN)
    assert sees(window, "No game of your own yet")
    import_file(window, exported())
    assert workspace.documents(GameFile) == [LANTERN]
    assert sees(window, "Keepers of a light.")


@pytest.mark.parametrize("theirs", [None, TOUGHER], ids=["no game", "another version"])
def test_a_character_brings_its_game_and_never_replaces_one(window, workspace, exported, theirs):
    workspace.save(LANTERN)
    workspace.save(ODA)
    window.go("characters", "oda")
    window.run("export-file")
    workspace.delete(ODA, LANTERN)
    if theirs:
        workspace.save(theirs)
    import_file(window, exported())
    assert [each.changed(versions=()) for each in workspace.documents(Character)] == [ODA]
    assert workspace.documents(GameFile) == [theirs or LANTERN]
