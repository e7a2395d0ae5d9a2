import random
import shutil
import zipfile

import pytest

from support.archives import export_archive, read_archive
from support.disk import refusing_disk, restore_archive
from tablekeep_rules import limits
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import FOLDERS, PackFile
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.merging import clashes


@pytest.fixture
def campaign(library, rex):
    ash = Character(system="dsas", name="Ash")
    road = Campaign(system="dsas", name="Road", party=(rex.id, ash.id), packs=("river",))
    library.save(ash, road, Encounter(system="dsas", name="Ford", campaign=road.id))
    library.save(PackFile("river", b"a = 1"), PackFile("unused", b""))
    library.save(Character(system="deeds", name="Stranger"), Foe(system="dsas", name="Ogre"))
    return road


@pytest.fixture
def zip_path(tmp_path):
    return tmp_path / "backup.zip"


def everything(library):
    return {kind: library.folder_index(kind).items for kind in FOLDERS}


def write_zip(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method, compresslevel=1) as zipped:
        for name, data in members.items():
            zipped.writestr(name, data)
    return path


def test_a_library_restores_whole_on_another_machine(library, campaign, zip_path, tmp_path):
    export_archive(library, zip_path)
    restore_archive(read_archive(zip_path), Library(tmp_path / "other"))
    assert everything(Library(tmp_path / "other")) == everything(library)
    assert restore_archive(read_archive(zip_path), library).items == []


def test_a_campaign_takes_only_what_is_its_own(library, campaign, zip_path):
    export_archive(library, zip_path, campaign)
    names = {item.name for item in read_archive(zip_path).items}
    assert names == {"Road", "Rex", "Ash", "Ford", "river"}


def test_a_library_folder_zipped_by_hand_is_an_archive(library, campaign, zip_path):
    library.tidy()
    shutil.make_archive(zip_path.with_suffix(""), "zip", library.folder.parent, "library")
    archive = read_archive(zip_path)
    assert (len(archive.items), clashes(archive, library)) == (8, [])


def test_different_work_is_kept_beside_a_whole_copy(library, campaign, rex, zip_path):
    export_archive(library, zip_path)
    later = [rex.changed(notes="later"), PackFile("river", b"a = 2")]
    library.save(*later)
    archive = read_archive(zip_path)
    assert {item.name for item in clashes(archive, library)} == {"Rex", "river"}

    restore_archive(archive, library)
    assert [library.find(item.kind, item.id) for item in later] == later
    ours, copy = library.documents(Campaign)
    assert (ours, copy.name) == (campaign, "Road (restored)")
    assert [library.get(Character, member).notes for member in copy.party] == ["first", ""]
    assert not set(copy.party) & set(ours.party)
    assert library.get(PackFile, copy.packs[0]).data == b"a = 1"
    assert {each.campaign for each in library.documents(Encounter)} == {ours.id, copy.id}
    assert len(library.documents(Foe)) == 1


def test_no_name_or_id_leads_outside_the_library(library, zip_path, tmp_path):
    foe = Foe(system="dsas", name="../../x", id="../../y").to_json()
    write_zip(zip_path, {"../../foes/a.json": foe, "..\\packs\\b.toml": "", "../c.txt": "c"})
    assert len(restore_archive(read_archive(zip_path), library).items) == 2
    library.tidy()
    assert set(tmp_path.iterdir()) == {zip_path, library.folder}


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"foes/a.json": "{"}, r"In backup\.zip, a\.json is damaged"),
        ({"foes/a.json": '{"kind": "foe", "version": 2}'}, "newer Tablekeep"),
        ({"holiday.jpg": "x"}, "holds nothing of Tablekeep's"),
        ({"foes/a.json": " " * (limits.MAX_FILE_BYTES + 1)}, r"a\.json is too large"),
        ({f"foes/{n}.json": "," * 399_000 for n in range(11)}, "too many values"),
    ],
)
def test_a_bad_archive_is_refused_with_its_cause(zip_path, members, cause):
    with pytest.raises(TablekeepError, match=cause):
        read_archive(write_zip(zip_path, members))


def test_an_archive_is_refused_by_what_it_would_unpack_to(zip_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "MAX_ARCHIVE_FILES", 5)
    with pytest.raises(TablekeepError, match="once unpacked, is too large: the limit is 1 MB"):
        read_archive(write_zip(zip_path, {f"packs/{n}.toml": " " * 400_000 for n in range(3)}))
    with pytest.raises(TablekeepError, match="too many files: the limit is 5"):
        read_archive(write_zip(zip_path, dict.fromkeys("abcdef", "")))
    with pytest.raises(TablekeepError, match="unusual compression"):
        read_archive(write_zip(zip_path, {"packs/a.toml": ""}, zipfile.ZIP_BZIP2))


def test_a_failed_export_leaves_the_earlier_archive_whole(library, campaign, zip_path):
    export_archive(library, zip_path, campaign)
    with refusing_disk(), pytest.raises(TablekeepError, match=r"backup\.zip” cannot be written"):
        export_archive(library, zip_path)
    assert len(read_archive(zip_path).items) == 5


def test_a_mangled_archive_is_read_or_refused_plainly(library, campaign, zip_path):
    export_archive(library, zip_path)
    whole, chance, refused = zip_path.read_bytes(), random.Random(8), 0
    for _ in range(600):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        zip_path.write_bytes(data)
        try:
            read_archive(zip_path)
        except TablekeepError as error:
            assert "backup.zip" in str(error)
            refused += 1
    assert refused > 300
