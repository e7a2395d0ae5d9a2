import os
import stat
import sys
import unicodedata
from unittest.mock import Mock, patch

import pytest

from support.disk import held_by_another_program
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.editing.journal import arranging
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.vault import VaultImport
from tablekeep_rules.library.atomic import sync_folders, write_atomically, write_export
from tablekeep_rules.library.fight_log import SUFFIX as LOG_SUFFIX
from tablekeep_rules.library.journal_archive import journals_among
from tablekeep_rules.library.store import Store
from tablekeep_rules.pages.portable import portable_paths

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot do this")


@pytest.fixture
def journal(library):
    library.save(campaign := Campaign(system="dsas", name="Ashen Pass"))
    return library.journal(campaign)


def test_an_export_waits_for_a_file_that_is_held(tmp_path):
    with held_by_another_program(tries=4):
        write_export(tmp_path / "a.pdf", b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]


@not_on_windows
@pytest.mark.parametrize(("other", "syncs"), [("fights/a.json", True), (None, False)])
def test_only_a_change_to_several_documents_waits_for_its_folders(tmp_path, other, syncs):
    store, synced = Store(tmp_path), []
    sync_folders()
    with patch("os.fsync", lambda file: synced.append(stat.S_ISDIR(os.fstat(file).st_mode))):
        store.write({"fights/b.json": b"{}", other or f"fights/b{LOG_SUFFIX}": b"{}"})
        assert any(synced) == syncs
        synced.clear()
        sync_folders()
    assert set(synced) == {True}


@not_on_windows
def test_a_mac_orders_each_save_and_empties_the_drives_cache_afterwards(tmp_path):
    sync_folders()
    fcntl = Mock(F_FULLFSYNC=51)
    with patch.dict(sys.modules, fcntl=fcntl), patch("sys.platform", "darwin"):
        write_atomically(tmp_path / "a", b"a")
        sync_folders()
    assert [call.args[1] for call in fcntl.fcntl.call_args_list] == [85, 51]


@pytest.mark.parametrize("name", ["CON", "nul.txt", "Dr.", "What?", "a" * 49])
def test_a_name_that_windows_cannot_hold_is_refused(name):
    with pytest.raises(TablekeepError):
        arranging.checked_name(name)


def test_an_accent_typed_as_two_characters_is_one_letter():
    assert arranging.checked_name(unicodedata.normalize("NFD", "Café")) == "Café"


def test_paths_from_elsewhere_change_only_where_they_must():
    sound = ["A  b.md", "Etc..md", "Café.md", "Map.png", "People/Al.md"]
    changed = {
        "aux.md": "aux_.md",
        "Dr./Who?.md": "Dr/Who.md",
        "map.png": "map 2.png",
        "people/Bo.md": "People/Bo.md",
        "x" * 150 + ".md": "x" * 117 + ".md",
    }
    assert portable_paths([*sound, *changed]) == changed
    assert len(portable_paths(["Café.md", unicodedata.normalize("NFD", "Café.md")])) == 1


@not_on_windows
def test_an_imported_page_that_is_renamed_keeps_its_links(journal, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    (vault / "Who?.md").write_text("Nobody")
    (vault / "Start.md").write_text("Ask [[Who?]]")
    arriving = VaultImport(vault, journal)
    assert arriving.files("skip") == {"Start.md": b"Ask [[Who]]", "Who.md": b"Nobody"}
    assert "Renamed" in arriving.report("skip")


def test_an_archive_from_another_system_loses_no_page_on_windows():
    campaign = Campaign(system="dsas", name="Pass")
    with patch("sys.platform", "win32"):
        found = journals_among({f"Pass ({campaign.id})/Who?.md": b"a"}, [campaign], "It")
    assert found == {campaign.id: {"Who.md": b"a"}}


@pytest.mark.parametrize(("old", "new"), [("mill/al.md", "mill/Al.md"), ("mill", "Mill")])
def test_a_rename_may_change_only_letter_case(journal, tmp_path, old, new):
    (tmp_path / "probe").mkdir()
    (tmp_path / "probe").rename(tmp_path / "Probe")
    if old == "mill" and "Probe" not in (each.name for each in tmp_path.iterdir()):
        pytest.skip("Wine ignores such a rename of a folder.")
    journal.apply(arranging.adding(journal, "mill/al.md", "Words"))
    journal.apply(arranging.moving(journal, old, new))
    journal.rescan()
    assert journal.pages() == ["mill/al.md".replace(old, new)]
    assert journal.text(journal.pages()[0]) == "Words"


def test_a_page_cannot_be_moved_to_a_path_too_long_for_windows(journal):
    journal.apply(arranging.adding(journal, "Al.md"))
    with pytest.raises(TablekeepError, match="120 letters"):
        arranging.moving(journal, "Al.md", f"{'a' * 48}/{'b' * 48}/{'c' * 48}.md")
