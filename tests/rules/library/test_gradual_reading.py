"""A library whose ids are cached reads only what is asked for, and never trusts the cache."""

import json
import shutil

import pytest

from tablekeep_rules import cache
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.library.contents import FILES_AT_A_TIME

COUNT = 2 * FILES_AT_A_TIME + 5


def hero(number):
    return Character(id=f"id-{number}", system="dsas", name=f"Hero {number:02}")


@pytest.fixture
def folder(library, tmp_path):
    """The folder of characters, after a sitting that has cached their ids."""
    with cache.kept_in(tmp_path / "cache"):
        library.save(*map(hero, range(COUNT)))
        library.tidy()
        yield library.folder / "characters"


def rewrite(source, target, **fields):
    target.write_text(json.dumps(json.loads(source.read_bytes()) | fields))


def read_so_far(library):
    return set(library.folder_indexes["character"].items)


def test_one_is_found_and_saved_without_reading_the_others(folder, restart):
    library = restart()
    library.save(library.get(Character, "id-70").changed(notes="Edited"))
    library.refresh()
    library.tidy()
    assert read_so_far(library) == {"id-70"}
    assert restart().get(Character, "id-70").notes == "Edited"


def test_a_list_begins_with_the_first_names_and_grows_to_all(folder, restart):
    library = restart()
    first = [*map(hero, range(FILES_AT_A_TIME)), hero(80)]
    assert library.documents_so_far(Character, {"id-80", "nobody"}) == first
    assert [library.read_more() for _ in range(3)] == [True, True, False]
    assert library.documents_so_far(Character) == [*map(hero, range(COUNT))]


def test_parts_are_shared_only_where_the_files_say_exactly_the_same(library, restart):
    ropes = [Gear(name="Rope", knots=knots) for knots in (1, 1, True)]
    library.save(*(hero(n).changed(gear=(rope,)) for n, rope in enumerate(ropes)))
    first, same, other = (each.gear[0] for each in restart().documents(Character))
    assert first is same
    assert (repr(first.knots), repr(other.knots)) == ("1", "True")


def test_sharing_keeps_each_ones_unknown_fields_and_edits_apart(library, restart):
    unknown = [{"cls": "a", "omen": 1}, {"cls": "b", "omen": 2}]
    library.save(*(hero(n).changed(**fields) for n, fields in enumerate(unknown)))
    first, second = restart().documents(Character)
    assert [first.model_extra, second.model_extra] == unknown
    assert first.state is second.state
    assert "notes" in first.changed(notes="Edited").model_fields_set
    assert "notes" not in second.model_fields_set


def test_asking_for_all_gives_all(folder, restart):
    assert restart().documents(Character) == [*map(hero, range(COUNT))]


def test_a_new_character_never_takes_an_unread_ones_file(folder, restart):
    restart().save(hero(70).changed(id="another"))
    assert len(restart().documents(Character)) == COUNT + 1


def test_a_character_removed_while_it_was_closed_is_noted_once(folder, restart):
    library = restart()
    library.save(*(hero(n).changed(notes="Played") for n in (70, 71, 72)))
    library.tidy()
    # This sitting ends in a crash, so the cache still lists the one that it deleted.
    crashed = restart()
    crashed.delete(crashed.get(Character, "id-71"))
    (folder / "Hero 70.json").unlink()
    (folder / "Hero 72.json").rename(folder / "Renamed.json")
    for expected in ([hero(70).changed(notes="Played")], []):
        library = restart()
        library.read_all()
        library.look_for_older_files()
        assert list(library.displaced.values()) == expected
        library.tidy()


def test_files_that_came_went_or_changed_while_it_was_closed(folder, restart):
    rewrite(folder / "Hero 70.json", folder / "New.json", id="new")
    rewrite(folder / "Hero 71.json", folder / "Hero 71.json", id="changed")
    (folder / "Hero 72.json").rename(folder / "Renamed.json")
    (folder / "Hero 73.json").unlink()
    shutil.copytree(folder.parents[1] / "cache", stale := folder.parents[1] / "stale")
    names = {"new": "Hero 70", "changed": "Hero 71", "id-72": "Hero 72", "id-71": "", "id-73": ""}
    for each, name in names.items():
        shutil.copytree(stale, folder.parents[1] / "cache", dirs_exist_ok=True)
        assert getattr(restart().get(Character, each), "name", "") == name


@pytest.mark.parametrize("while_open", [False, True])
@pytest.mark.parametrize(("saved_at", "notes"), [(1, ""), (10**14, "Theirs")])
def test_of_a_file_and_its_conflict_copy_the_newer_is_used(
    folder, restart, while_open, saved_at, notes
):
    library = restart()
    if while_open:
        library.get(Character, "id-1")
    rewrite(folder / "Hero 70.json", folder / "Conflict.json", saved_at=saved_at, notes="Theirs")
    library.refresh()
    for each in (library, restart(), restart()):
        assert each.get(Character, "id-70").notes == notes
        assert len(each.folder_indexes["character"].copies) == 1
        assert len(each.documents(Character)) == COUNT + 1


def test_a_file_that_now_repeats_an_id_is_taken_in_as_an_outside_change(folder, restart):
    rewrite(folder / "Hero 70.json", folder / "Hero 71.json", saved_at=10**14, notes="Theirs")
    library = restart()
    library.get(Character, "id-70")
    library.read_all()
    assert ("character", "id-70") in library.refresh()
    assert library.get(Character, "id-70").notes == "Theirs"
    assert len(library.documents(Character)) == COUNT


def test_a_damaged_file_is_reported_when_reached_and_at_once_thereafter(folder, restart):
    (folder / "Hero 70.json").write_text("{")
    library = restart()
    while library.read_more():
        pass
    later = restart()
    later.get(Character, "id-1")
    for each in (library, later):
        assert [bad.file_name for bad in each.bad_files] == ["Hero 70.json"]


def test_a_folder_that_leaves_half_read_is_whole_when_it_returns(folder, restart, tmp_path):
    library = restart()
    library.get(Character, "id-1")
    library.folder.rename(tmp_path / "away")
    library.read_all()
    assert not library.bad_files
    (tmp_path / "away").rename(library.folder)
    library.refresh()
    assert len(library.documents(Character)) == COUNT


@pytest.mark.parametrize(
    "spoil", [lambda _: b"", lambda d: d[:-9], lambda d: d.replace(b"-7", b"-8")]
)
def test_a_damaged_cache_is_ignored_and_made_again(folder, restart, tmp_path, spoil):
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(spoil(path.read_bytes()))
    first, second = restart(), restart()
    assert first.get(Character, "id-70") == second.get(Character, "id-70") == hero(70)
    assert (len(read_so_far(first)), len(read_so_far(second))) == (COUNT, 1)
