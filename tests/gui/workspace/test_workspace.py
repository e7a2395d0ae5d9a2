import shutil

from support.disk import edit_outside, refusing_disk
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Award, Character, Level
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.library.atomic import write_atomically
from tablekeep_rules.library.library import Library


def edit(workspace, character, label=None, merge_key=None, **fields):
    current = workspace.get(Character, character.id)
    return workspace.save(current.changed(**fields), label=label, merge_key=merge_key)


def test_typing_is_on_disk_at_once_and_undoes_in_one_step(workspace, start, rex):
    for text in ("O", "Ow", "Owes"):
        edit(workspace, rex, "Edit notes", "notes", notes=text)
    edit(workspace, rex, "Rename", "name", name="Max")
    assert start().get(Character, rex.id).notes == "Owes"
    assert workspace.undo_stack.count() == 2
    workspace.undo_stack.setIndex(0)
    assert start().get(Character, rex.id) == rex
    workspace.undo_stack.redo()
    assert workspace.get(Character, rex.id) == rex.changed(notes="Owes")


def test_a_save_that_changes_nothing_is_no_step(workspace, rex, qtbot):
    with qtbot.assertNotEmitted(workspace.changed):
        workspace.save(rex.changed(), label="Nothing")
    assert workspace.undo_stack.count() == 0


def test_undo_leaves_what_a_fight_changed_since(workspace, rex):
    edit(workspace, rex, "Edit notes", "notes", notes="a")
    edit(workspace, rex, awards=(Award(xp=5),))
    edit(workspace, rex, "Edit notes", "notes", notes="ab")
    edit(workspace, rex, "Damage", state=PlayState(wounds=1))
    edit(workspace, rex, state=PlayState(wounds=9))
    told = []
    workspace.told.connect(told.append)
    workspace.undo_stack.setIndex(0)
    now = workspace.get(Character, rex.id)
    assert (now.notes, now.xp, now.state.wounds) == ("", 5, 9)
    assert told == ["Rex has changed since, and was left as it is."]


def test_redoing_a_creation_brings_back_its_latest_state(workspace):
    ash = Character(system="dsas", name="Ash")
    workspace.save(ash, label="New character")
    edit(workspace, ash, awards=(Award(xp=5),))
    workspace.undo_stack.undo()
    assert workspace.documents(Character) == []
    workspace.undo_stack.redo()
    assert workspace.get(Character, ash.id).xp == 5


def test_a_deleted_character_returns_to_its_party(workspace, rex):
    road = Campaign(system="dsas", party=(rex.id,))
    workspace.save(road)
    workspace.delete(rex, label="Delete Rex")
    assert workspace.party(road) == []
    workspace.undo_stack.undo()
    assert (workspace.party(road), workspace.library.trash()) == ([rex], [])


def test_the_open_campaign_is_remembered_and_comes_first(workspace, start, rex, qtbot):
    first, second = (Campaign(system="dsas", name=name, party=(rex.id,)) for name in "AB")
    workspace.save(first, second)
    assert (workspace.campaign, workspace.campaign_of(rex)) == (None, first)
    with qtbot.waitSignal(workspace.campaign_changed):
        workspace.set_campaign(second.id)
    assert (start().campaign, workspace.campaign_of(rex)) == (second, second)
    assert workspace.campaign_of(Encounter(system="dsas", campaign=first.id)) == first
    with qtbot.waitSignal(workspace.campaign_changed):
        workspace.delete(second)
    assert workspace.campaign is None


def test_a_change_past_a_limit_is_refused_with_a_message(workspace, rex, qtbot):
    with qtbot.waitSignal(workspace.told) as told:
        assert not edit(workspace, rex, "Level up", levels=(Level(),) * 201)
    assert "the limit is 200" in told.args[0]
    assert (workspace.get(Character, rex.id), workspace.undo_stack.count()) == (rex, 0)


def test_a_full_disk_gives_a_notice_until_the_work_saves_itself(start, qtbot, monkeypatch):
    monkeypatch.setattr("tablekeep.workspace.workspace._RETRY_MS", 10)
    workspace, ash = start(), Character(system="dsas", name="Ash")
    with refusing_disk():
        with qtbot.waitSignal(workspace.notices_changed):
            workspace.save(ash)
        qtbot.wait(40)
        assert [notice.topic for notice in workspace.notices] == ["unsaved"]
        assert not workspace.flush()
    with qtbot.waitSignal(workspace.notices_changed):
        pass
    assert (workspace.notices, start().documents(Character)) == ((), [ash])


def test_a_sync_tools_change_is_shown(workspace, rex, qtbot):
    with qtbot.waitSignal(workspace.changed, timeout=3000) as changed:
        write_atomically(workspace.library.path_of(rex), rex.changed(notes="theirs").to_json())
    assert changed.args == ["character", rex.id]
    assert workspace.get(Character, rex.id).notes == "theirs"


def test_when_both_changed_a_notice_says_that_both_are_kept(workspace, rex):
    edit_outside(workspace.library.path_of(rex), notes="theirs")
    edit(workspace, rex, notes="ours")
    workspace.refresh()
    assert [each.notes for each in workspace.documents(Character)] == ["ours", "theirs"]
    assert [notice.topic for notice in workspace.notices] == ["merge"]


def test_a_pack_edited_by_hand_is_picked_up(workspace, qtbot):
    pack = PackFile.named("Mine", b"a = 1")
    workspace.save(pack)
    workspace.library.path_of(pack).write_bytes(b"a = 22")
    with qtbot.waitSignal(workspace.packs_changed):
        workspace.refresh()
    assert workspace.get(PackFile, "mine").data == b"a = 22"


def test_a_damaged_file_is_named_though_no_screen_has_asked_for_it(start, qtbot, monkeypatch):
    monkeypatch.setattr("tablekeep.workspace.workspace._SURVEY_MS", 0)
    workspace = start()
    (workspace.library.folder / "foes" / "Ogre.json").touch()
    with qtbot.waitSignal(workspace.notices_changed):
        pass
    assert workspace.notices[0].text.startswith("Ogre.json is damaged: it is empty.")


def test_a_large_import_is_safe_at_once_and_its_files_follow(qtbot, workspace, tmp_path, start):
    horde = [Foe(system="dsas", name=f"Imp {number:03}") for number in range(100)]
    workspace.save(*horde, label="Import")
    horde[-1] = horde[-1].changed(notes="Edited meanwhile")
    workspace.save(horde[-1])
    folder = workspace.library.folder
    assert len(list(folder.glob("foes/*"))) < 50
    shutil.copytree(folder, tmp_path / "crashed")
    assert start("crashed").documents(Foe) == horde
    qtbot.waitUntil(lambda: not (folder / "journal.json").exists())
    assert (len(list(folder.glob("foes/*"))), workspace.notices) == (100, ())
    workspace.undo_stack.undo()
    assert workspace.flush()
    assert (start().documents(Foe), len(start().library.trash())) == ([], 100)


def test_a_folder_that_changed_is_looked_at_before_its_turn(workspace, qtbot):
    pack = PackFile.named("Mine", b"a = 1")
    workspace.documents(PackFile)
    with qtbot.waitSignal(workspace.packs_changed, timeout=3000):
        write_atomically(workspace.library.folder / "packs" / "Mine.toml", pack.data)
    assert [each.id for each in workspace.documents(PackFile)] == [pack.id]


def test_a_closed_workspaces_undo_stack_is_destroyed_in_silence(library_folder, qtbot):
    workspace = Workspace(Library(library_folder))
    workspace.save(Character(system="dsas", name="Max"), label="Add")
    workspace.close()
    heard = []
    workspace.undo_stack.indexChanged.connect(heard.append)
    with qtbot.waitSignal(workspace.undo_stack.destroyed):
        workspace.undo_stack.deleteLater()
    assert heard == []
