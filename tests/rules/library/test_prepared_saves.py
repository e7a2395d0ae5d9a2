"""A large save is prepared in steps, and is still all or nothing wherever it is cut off."""

import json
import os
import shutil

import pytest

from support.disk import killed_after, refusing_disk
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.library.library import Library
from tablekeep_rules.work import finished

IMPS = [Foe(system="dsas", name=f"Imp {n:02}", notes="ü" * 1000) for n in range(60)]
CROWD = [Character(system="dsas", name=f"Hand {n:02}") for n in range(60)]


def strays(library):
    return [path for path in library.folder.iterdir() if path.name.startswith("journal")]


@pytest.fixture
def half_written(library):
    library.make_folders()
    finished(library.preparing(IMPS))
    library.save(*IMPS, at_most=5)
    return library


def test_the_journal_is_short_and_a_restart_finishes_it(half_written):
    assert (half_written.folder / "journal.json").stat().st_size < 100 * len(IMPS)
    restarted = Library(half_written.folder)
    assert (restarted.documents(Foe), strays(restarted)) == (IMPS, [])


def test_a_crash_at_any_point_replaces_all_or_nothing(tmp_path):
    Library(tmp_path / "start").save(*IMPS)
    outcomes = []
    for steps in [*range(14), *range(14, 700, 47)]:
        library = Library(shutil.copytree(tmp_path / "start", tmp_path / str(steps)))
        with killed_after(steps):
            finished(library.preparing(CROWD, IMPS))
            library.save(*CROWD, delete=IMPS, at_most=20)
            while library.backlog:
                library.flush(20)
        library = Library(library.folder)
        assert not library.bad_files and not library.backlog
        lists = library.documents(Character), library.documents(Foe), library.trash()
        outcomes.append(tuple(map(len, lists)))
    assert set(outcomes) == {(0, 60, 0), (60, 0, 60)}
    assert outcomes == sorted(outcomes)


def test_an_edit_meanwhile_is_safe_even_if_the_staged_file_was_removed(half_written):
    next(half_written.folder.glob("*.staged")).unlink()
    edited = IMPS[-1].changed(notes="Edited")
    half_written.save(edited, at_most=1)
    assert Library(half_written.folder).documents(Foe) == [*IMPS[:-1], edited]


def test_damaged_staging_is_never_written_into_the_library(half_written):
    staged = next(half_written.folder.glob("*.staged"))
    staged.write_bytes(staged.read_bytes().replace(b"Imp 30", b"Imp ##"))
    assert Library(half_written.folder).documents(Foe) == IMPS[:5]


def test_a_journal_from_elsewhere_reads_nothing_outside(library):
    library.make_folders()
    (library.folder.parent / "outside").touch()
    entry = ["foes/Imp.json", None, ["../outside", 0, 0, 0]]
    (library.folder / "journal.json").write_text(json.dumps([entry]))
    assert Library(library.folder).folder_index("foe").bad_files == {}
    assert (library.folder.parent / "outside").exists()


def test_stopping_at_any_step_leaves_nothing_behind(library):
    library.make_folders()
    for steps in range(len(list(library.preparing(IMPS)))):
        work = library.preparing(IMPS)
        for _ in range(steps + 1):
            next(work)
        work.close()
    library.tidy()
    assert (library.documents(Foe), strays(library)) == ([], [])


def test_what_a_crash_left_staged_is_removed_once_it_is_old(library):
    library.make_folders()
    finished(library.preparing(IMPS))
    (staged,) = strays(Library(library.folder))
    os.utime(staged, (0, 0))
    assert strays(Library(library.folder)) == []


def test_a_disk_that_refuses_the_staging_loses_nothing(library):
    library.make_folders()
    with refusing_disk():
        finished(library.preparing(IMPS))
        library.save(*IMPS)
    assert library.flush()
    assert (Library(library.folder).documents(Foe), strays(library)) == (IMPS, [])


def test_what_is_replaced_is_kept_even_if_it_was_edited_after_the_preparation(library):
    library.save(*CROWD)
    arriving = [each.changed(notes="theirs") for each in CROWD]
    finished(library.preparing(arriving))
    library.save(CROWD[0].changed(notes="mine"))
    for each in arriving:
        library.keep_version(each)
    library.save(*arriving)
    kept = [[version.read().notes for version in library.versions(each)] for each in CROWD[:2]]
    assert kept == [["mine", ""], [""]]
    assert Library(library.folder).documents(Character) == arriving
