"""What sync tools leave behind: old files that return, and conflict copies."""

import os
import shutil
import time

import pytest

from support.archives import read_archive
from support.cast import BRANN, GNOLL
from support.disk import edit_outside
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.library.fight_log import log_path

FENS = Campaign(system="dsas", name="Fens", party=(BRANN.id,))


def conflict_copy(path):
    return path.with_stem(f"{path.stem} (conflicted copy)")


def party(workspace):
    return [(each.name, each.notes) for each in workspace.party(FENS)]


def play(workspace, command):
    running = workspace.fights.holding(BRANN.id)
    running.commit(Draft(running.fight, command))


def wound(workspace, *amounts):
    for amount in amounts:
        play(workspace, commands.Hurt((BRANN.id,), amount, ignore_armor=True))


def logs(workspace):
    """Each fight's log, as the wounds that it tells of."""
    return {
        file.name: "".join(entry["label"][0] for entry in workspace.library.read_log(file))
        for file in workspace.documents(SavedFight)
    }


@pytest.mark.parametrize("written_by_version_1", [False, True])
def test_an_old_file_that_returns_does_not_take_the_partys_place(start, written_by_version_1):
    first = start()
    first.save(BRANN, FENS)
    path = first.library.path_of(BRANN)
    old = BRANN.to_json() if written_by_version_1 else path.read_bytes()
    first.save(BRANN.changed(name="Brann the Bold", notes="level 3"))
    first.close()
    # It has the shorter name and, being written last, the later date.
    path.write_bytes(old)
    later = start()
    assert party(later) == [("Brann the Bold", "level 3")]
    assert later.documents(Character)[0].name == "Brann (other copy)"
    assert "The newer, Brann the Bold.json, is in use" in later.notices[0].text


@pytest.mark.parametrize(("seconds_later", "notes"), [(60, "theirs"), (-60, "")])
def test_the_files_dates_decide_when_they_do_not_say(workspace, start, seconds_later, notes):
    workspace.save(BRANN, FENS)
    path = workspace.library.path_of(BRANN)
    edit_outside(shutil.copy(path, conflict_copy(path)), notes="theirs")
    os.utime(conflict_copy(path), (0, path.stat().st_mtime + seconds_later))
    workspace.refresh()
    assert party(workspace) == party(start()) == [("Brann", notes)]


def test_a_copy_that_is_kept_takes_the_place_of_the_one_that_is_deleted(workspace, start):
    workspace.save(BRANN.changed(notes="theirs"), FENS)
    path = workspace.library.path_of(BRANN)
    shutil.copy(path, conflict_copy(path))
    workspace.save(BRANN.changed(notes="mine"))
    workspace.refresh()
    workspace.delete(workspace.get(Character, BRANN.id), label="Delete Brann")
    for each in (workspace, start()):
        assert (party(each), each.notices) == ([("Brann", "theirs")], ())
        assert len(each.documents(Character)) == 1
        assert [version.read().notes for version in each.library.trash()] == ["mine"]
    workspace.undo_stack.undo()
    assert [each.notes for each in start().documents(Character)] == ["mine", "theirs"]
    assert party(workspace) == [("Brann", "mine")]
    workspace.undo_stack.redo()
    assert party(start()) == [("Brann", "theirs")]


@pytest.mark.parametrize(("name", "left"), [("Brann", [("Brann", "")]), ("His twin", [])])
def test_a_copy_that_was_given_another_name_stands_alone(workspace, name, left):
    workspace.save(BRANN, FENS)
    path = workspace.library.path_of(BRANN)
    shutil.copy(path, conflict_copy(path))
    workspace.refresh()
    workspace.save(workspace.documents(Character)[1].changed(name=name))
    workspace.delete(BRANN)
    assert party(workspace) == left


def test_a_file_that_is_removed_or_set_back_is_named_and_can_be_recovered(workspace, rex):
    path = workspace.library.path_of(rex)
    old = path.read_bytes()
    workspace.save(rex.changed(notes="later"))
    path.write_bytes(old)
    workspace.refresh()
    assert "put an older version in place of the character “Rex”" in workspace.notices[0].text
    assert workspace.library.versions(rex)[0].read().notes == "later"
    path.unlink()
    workspace.refresh()
    assert "removed the character “Rex”" in workspace.notices[0].text
    path.write_bytes(old)
    workspace.refresh()
    assert workspace.notices == ()


def test_a_file_that_is_set_back_between_sittings_is_named_once(qtbot, workspace, start, rex):
    path = workspace.library.path_of(rex)
    old = path.read_bytes()
    workspace.save(rex.changed(notes="later"))
    workspace.close()
    path.write_bytes(old)
    later = start()
    qtbot.waitUntil(lambda: any("older version" in each.text for each in later.notices))
    assert "later" in [each.read().notes for each in later.library.versions(rex)]
    again = start()
    again.library.look_for_older_files()
    assert again.notices == ()


@pytest.fixture(params=["both", "only the fight", "only the log"])
def forked(request, workspace, start, tmp_path):
    """After a wound of 1, another machine dealt 2 and 3, and then this one dealt 4.

    The sync tool has given its conflict names to the other machine's files, or to one of ours.
    """
    encounter = Encounter(system="dsas", name="Ambush", xp=3)
    workspace.save(BRANN, encounter)
    blank = SavedFight(system="dsas", name="Ambush", encounter=encounter.id)
    file = workspace.fights.start(blank, map(commands.Add, (BRANN, GNOLL))).file
    wound(workspace, 1)
    folder = workspace.library.folder
    shutil.copytree(folder, tmp_path / "theirs")
    wound(start("theirs"), 2, 3)
    # Files say when they were saved only to the millisecond.
    time.sleep(0.02)
    wound(workspace, 4)
    for name, swapped in (
        ("fights/Ambush.json", "only the log"),
        (log_path(file.id), "only the fight"),
    ):
        ours, theirs = folder / name, tmp_path / "theirs" / name
        if request.param == swapped:
            ours.rename(conflict_copy(ours))
        shutil.copy(theirs, ours if request.param == swapped else conflict_copy(ours))
    workspace.refresh()
    return workspace


def test_each_copy_of_a_fight_has_its_own_log(forked, start):
    assert logs(forked) == logs(start()) == {"Ambush": "14", "Ambush (other copy)": "123"}
    wound(forked, 5)
    assert logs(start()) == {"Ambush": "145", "Ambush (other copy)": "123"}


def test_the_copy_of_a_fight_that_is_kept_plays_on_with_its_log(forked, start):
    forked.delete(forked.documents(SavedFight)[0])
    assert logs(forked) == logs(start()) == {"Ambush": "123"}
    wound(forked, 5)
    later = start()
    assert logs(later) == {"Ambush": "1235"}
    assert later.fights.holding(BRANN.id).fight[BRANN.id].hp == 19 - 11
    later.save(later.library.trash()[0].read().changed(ended=True))
    assert logs(later)["Ambush (other copy)"] == "14"


def test_the_older_copy_of_a_fight_that_has_ended_keeps_no_one_from_the_next(forked):
    play(forked, commands.End())
    forked.fights.start(SavedFight(system="dsas", name="Next"), [commands.Add(BRANN)])
    assert forked.fights.holding(BRANN.id).file.name == "Next"


def test_playing_the_older_copy_of_a_fight_too_is_pointed_out(forked):
    forked.save(forked.documents(SavedFight)[1].changed(name="Retry"))
    assert "Brann is in both" in forked.notices[0].text


def test_a_library_zipped_with_its_conflict_copies_follows_the_same_rule(forked, tmp_path):
    folder = forked.library.folder
    shutil.make_archive(str(tmp_path / "all"), "zip", folder)
    archive = read_archive(tmp_path / "all.zip")
    lengths = {e.name: len(archive.logs[e.id]) for e in archive.items if e.kind == "fight"}
    assert lengths == {"Ambush": 2, "Ambush (other copy)": 3}


def test_an_earlier_version_of_a_fight_comes_back_with_the_log_that_it_had(workspace, start):
    workspace.save(BRANN)
    running = workspace.fights.start(SavedFight(system="dsas"), map(commands.Add, (BRANN, GNOLL)))
    wound(workspace, 1, 2)
    earlier = running.file
    running.undo()
    wound(workspace, 3)
    workspace.replace(earlier, label="Restore")
    wound(workspace, 4)
    assert logs(start()) == {"": "124"}
