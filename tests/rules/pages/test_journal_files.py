import zipfile
from contextlib import suppress

import pytest

from support.archives import export_archive, read_archive
from support.journal import write_files
from tablekeep.cli import main
from tablekeep_rules import limits
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.editing.journal import arranging
from tablekeep_rules.editing.journal.reading import read_page
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.library import Library
from tablekeep_rules.views.secrets import for_players

SALT = Campaign(id="salt", system="dsas", name="Salt")


@pytest.fixture
def library(library_folder):
    library = Library(library_folder)
    library.save(SALT)
    return library


def holding(library, files):
    journal = library.journal(SALT)
    write_files(journal.folder, files)
    journal.rescan()
    return journal


def on_disk(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


def test_notes_become_the_first_page_once(library):
    journal = holding(library, {"A page.md": ""})
    journal.take_in_notes("Mill\nFord")
    assert journal.pages() == ["Notes.md", "A page.md"]
    assert journal.text("Notes.md") == "Mill\nFord"
    journal.apply(arranging.deleting(journal, "Notes.md"))
    again = Library(library.folder).journal(SALT)
    again.take_in_notes("Mill\nFord")
    assert again.pages() == ["A page.md"]


def test_a_rename_changes_links_and_nothing_else_and_undoes(library):
    text = b"[[quill]] ![[Quill#Debts|x]] [[Quill\\|y]] [z](People/Quill.md) `[[Quill]]` \xff\r\n"
    journal = holding(library, {"Inn.md": text + b"[[Quills]]", "People/Quill.md": "[[Quill]]"})
    before = on_disk(journal.folder)
    journal.apply(edit := arranging.moving(journal, "People/Quill.md", "People/Old Pen.md"))
    assert journal.read("Inn.md") == (
        b"[[Old Pen]] ![[Old Pen#Debts|x]] [[Old Pen\\|y]] [z](Old%20Pen.md) `[[Quill]]` \xff\r\n"
        b"[[Quills]]"
    )
    assert journal.text("People/Old Pen.md") == "[[Old Pen]]"
    journal.apply(edit.reversed(), undoing=True)
    assert on_disk(journal.folder) == before


def test_a_rename_to_another_pages_name_keeps_both_links_true(library):
    journal = holding(library, {"Inn.md": "[[Mill]] [[Well]]", "A/Mill.md": "", "Well.md": ""})
    journal.apply(arranging.moving(journal, "Well.md", "Mill.md"))
    assert journal.text("Inn.md") == "[[A/Mill]] [[Mill]]"
    with pytest.raises(TablekeepError, match="already"):
        arranging.moving(journal, "Inn.md", "MILL.md")


def test_a_folder_moves_with_its_pictures_order_and_versions(library):
    journal = holding(library, {"A/One.md": "old", "A/Two.md": "![[A/m.png]]", "A/m.png": "x"})
    journal.apply(journal.putting({"A/One.md": b"new"}))
    journal.apply(arranging.moving(journal, "A/Two.md", "A/Two.md", 0))
    journal.apply(arranging.moving(journal, "A", "B"))
    assert journal.pages() == ["B/Two.md", "B/One.md"]
    assert (journal.text("B/Two.md"), journal.read("B/m.png")) == ("![[m.png]]", b"x")
    assert [each.path.read_text() for each in journal.versions("B/One.md")] == ["old"]
    assert not (journal.folder / "A").exists()
    assert journal.deleted() == []


def test_undo_leaves_what_another_program_wrote(library):
    journal = holding(library, {"Inn.md": "a\nb\nc\n"})
    journal.apply(edit := journal.putting({"Inn.md": b"A\nb\nc\n", "New.md": b""}))
    write_files(journal.folder, {"Inn.md": "A\nb\nC\n", "New.md": "theirs"})
    with pytest.raises(TablekeepError, match="changed since"):
        journal.apply(edit.reversed(), undoing=True)
    write_files(journal.folder, {"New.md": ""})
    journal.apply(edit.reversed(), undoing=True)
    assert on_disk(journal.folder) == {"Inn.md": b"a\nb\nC\n"}


def test_embeds_end_and_keep_their_secrets(library):
    quill = "Tall\n\n> [!secret]\n> traitor ^it\n\n![[Inn]]"
    journal = holding(library, {"Inn.md": "![[Quill]]\n![[Quill#^it]]" * 99, "Quill.md": quill})
    page = read_page("Inn.md", Targets(journal, library))
    assert "traitor" in page.whole_text
    assert 0 < page.whole_text.count("Tall") <= limits.MAX_EMBEDS
    assert "traitor" not in repr(for_players(page))


def test_nothing_outside_is_read_or_written(library, tmp_path):
    outside = write_files(tmp_path / "outside", {"Diary.md": "private"})
    journal = holding(
        library, {"Inn.md": f"![[Diary]] ![[../../../outside/Diary]] ![[{outside}/Diary]]"}
    )
    with suppress(OSError):
        (journal.folder / "Diary.md").symlink_to(outside / "Diary.md")
        (journal.folder / "Way").symlink_to(outside, target_is_directory=True)
    # Windows may refuse, and Wine only pretends.
    if not (journal.folder / "Way").is_symlink():
        pytest.skip("This user cannot make symbolic links.")
    journal.rescan()
    assert journal.pages() == ["Inn.md"]
    assert "private" not in read_page("Inn.md", Targets(journal, library)).whole_text
    for path in ("Diary.md", "Way/Diary.md", "Way/New.md", "../New.md", str(outside / "Diary.md")):
        with pytest.raises(TablekeepError):
            journal.apply(journal.putting({path: b"x"}))
    assert on_disk(outside) == {"Diary.md": b"private"}


def test_erasing_a_deleted_campaign_erases_its_pages(library):
    journal = holding(library, {"Inn.md": "a"})
    journal.apply(journal.putting({"Inn.md": b"b"}))
    library.delete(SALT)
    assert journal.read("Inn.md") == b"b"
    library.erase(library.trash()[0])
    assert on_disk(library.folder) == {}


def test_an_archive_carries_pages_and_no_path_that_leaves_the_journal(
    library, tmp_path, monkeypatch
):
    files = {"packs/Inn.md": b"{[", "m.png": b"x", ".order": b"packs\n"}
    journal = holding(library, files | {".obsidian/app.md": "x"})
    export_archive(library, zipped := tmp_path / "salt.zip", SALT)
    with zipfile.ZipFile(zipped, "a") as archive:
        archive.writestr(f"{journal.prefix}../../Out.md", "x")
    assert read_archive(zipped).journals == {"salt": files}
    monkeypatch.setenv("TABLEKEEP_LIBRARY", str(other := tmp_path / "other"))
    assert main(["import", str(zipped)]) == 0
    assert on_disk(Library(other).journal(SALT).folder) == files


def test_a_vault_imports_unchanged(library, tmp_path, capsys):
    files = {"Inn.md": b"\xef\xbb\xbfa\r\n", "People/Zoë.md": b"b", "art/m.png": b"c"}
    vault = write_files(tmp_path / "v", files | {".obsidian/app.json": "{}", "rules.pdf": "x"})
    command = ["import", str(vault), "--campaign", "salt"]
    assert main(command) == 0
    said = capsys.readouterr().out
    assert "2 pages and 1 picture" in said
    assert "rules.pdf" in said
    folder = library.journal(SALT).folder
    assert on_disk(folder) == files
    write_files(vault, {"Inn.md": "new", "More.md": ""})
    assert main(command) != 0
    assert on_disk(folder) == files
    assert main([*command, "--keep-both"]) == 0
    assert on_disk(folder) == files | {"Inn 2.md": b"new", "More.md": b""}


@pytest.mark.parametrize(
    ("text", "campaign", "said"),
    [("a", "Pepper", "The library has Salt"), ("a" * 1_048_577, "Salt", "The limit is 1 MB")],
    ids=["no such campaign", "too large"],
)
def test_an_import_is_refused_whole(library, tmp_path, capsys, text, campaign, said):
    vault = write_files(tmp_path / "v", {"A.md": "a", "B.md": text})
    assert main(["import", str(vault), "--campaign", campaign]) != 0
    assert said in capsys.readouterr().err
    assert not (library.folder / "journals").exists()
