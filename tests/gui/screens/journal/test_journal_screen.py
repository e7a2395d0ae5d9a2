import pytest
from PySide6.QtCore import QDeadlineTimer, QMimeData, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QTreeWidget

from support import cast
from support.archives import export_archive
from support.disk import refusing_disk, unplugged
from support.journal import click, open_page, save_picture, words, write_files
from support.prepping import choose_from_menu, dialog_of
from support.screens import assert_usable, named, press, showing, texts
from tablekeep import widgets as w
from tablekeep.screens.campaign.samples import open_sample
from tablekeep.screens.journal import commands
from tablekeep.screens.journal.pictures import PictureView
from tablekeep.screens.journal.shown_page import Prose
from tablekeep.widgets.tree import descendants
from tablekeep.workspace.archives import restore_from_archive
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.new_game import new_game, starters
from tablekeep_rules.pages.folder import PageFolder

SALT = Campaign(id="salt", system="dsas", name="Salt", party=("brann",))
Drop = QTreeWidget.DropIndicatorPosition


@pytest.fixture(autouse=True)
def journal(workspace):
    workspace.save(cast.BRANN, SALT)
    workspace.set_campaign("salt")
    return workspace.pages.journal


def typing(screen, keys):
    if not screen.editor.isVisible():
        press(screen, "Edit the page")
    QTest.keyClicks(screen.editor, keys)


def file_text(journal, path="Page.md"):
    return (journal.folder / path).read_text(encoding="utf-8")


def test_a_page_is_named_written_and_there_after_a_restart(window, open_window):
    screen = window.go("journal")
    press(screen, "New page")
    QTest.keyClicks(window.focusWidget(), "The mill\r")
    QTest.keyClicks(window.focusWidget(), "1. Wheel\rRace\r\rDone")
    assert window.close()
    screen = open_window().go("journal")
    assert screen.title.text() == "The mill"
    assert words(screen) == ["Wheel", "Race", "Done"]
    assert "2." in texts(screen)


def test_old_notes_are_the_first_page(window, workspace):
    workspace.save(SALT.changed(notes="Mill\nFord"))
    assert words(window.go("journal")) == ["Mill\nFord"]


def test_typing_stays_with_its_campaign_when_another_opens(window, workspace, journal):
    screen = open_page(window, "")
    typing(screen, "A plan")
    open_sample(workspace, "deeds")
    showing(screen)
    assert file_text(journal) == "A plan"
    assert "A plan" not in screen.editor.toPlainText()


@pytest.mark.parametrize(
    ("keys", "written"),
    [
        ("[[qui\r", "[[Quill]]"),
        ("[[the cle\r", "[[Quill|The clerk]]"),
        ("| [[the cle\r", "| [[Quill\\|The clerk]]"),
        ("[[Quill#de\r", "[[Quill#Debts]]"),
        ("[[brann\r!", "[[Brann]]!"),
    ],
)
def test_links_complete(window, journal, keys, written):
    quill = "---\naliases: [The clerk]\n---\n# Debts"
    screen = open_page(window, "", others={"People/Quill.md": quill})
    journal.index_more()
    typing(screen, keys)
    assert screen.editor.toPlainText() == written


@pytest.mark.parametrize(
    ("name", "screen_id"),
    [("brann", "characters"), ("Barrow Rattler", "foes"), ("Bronze Hatchet", "abilities")],
)
def test_a_link_opens_what_it_names(window, name, screen_id):
    click(open_page(window, f"[[{name}]]"), name)
    assert window.screen_id == screen_id


def test_a_link_is_followed_from_the_keyboard_and_back(window, qtbot):
    screen = open_page(window, "[[Inn]]", others={"Inn.md": "Beds"})
    screen.reader.setFocus()
    showing(screen)
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Return):
        QTest.keyClick(window.focusWidget(), key)
    qtbot.waitUntil(lambda: words(screen) == ["Beds", "Page"])
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert screen.title.text() == "Page"


def test_a_link_to_a_heading_scrolls_to_it(window, qtbot):
    long = "".join(f"## Room {n}\nDust.\n\n" for n in range(60))
    screen = open_page(window, "[[Maze#Room 40|on]]", others={"Maze.md": long})
    click(screen, "on")
    heading = named(screen.reader, "Room 40", Prose)
    where = heading.mapTo(screen, heading.rect().topLeft())
    assert not heading.visibleRegion().isEmpty()
    # It stays there in every frame while the rest is drawn, down to the link back to "Page".
    places, give_up = set(), QDeadlineTimer(30_000)
    while not {"Room 0", "Page"} <= {e.accessibleName() for e in descendants(screen, Prose)}:
        assert not give_up.hasExpired()
        QApplication.processEvents()
        places.add(heading.mapTo(screen, heading.rect().topLeft()))
    for _ in range(4):
        QApplication.processEvents()
        places.add(heading.mapTo(screen, heading.rect().topLeft()))
    assert places == {where}


def test_a_link_outlives_a_characters_new_name(window, workspace, qtbot):
    screen = open_page(window, "[[Brann]]")
    qtbot.waitUntil(lambda: ".names" in workspace.pages.journal.files)
    workspace.save(cast.BRANN.changed(name="Sir Brann"))
    click(screen, "Brann")
    assert window.screen_id == "characters"


def test_a_rename_keeps_links_and_undoes(window, journal):
    screen = open_page(window, "Beds", "Inn.md", {"Page.md": "[[Inn]]"})
    screen.title.selectAll()
    QTest.keyClicks(screen.title, "What?\r")
    assert screen.title.property("invalid")
    screen.title.selectAll()
    QTest.keyClicks(screen.title, "Tavern\r")
    assert (file_text(journal), screen.title.text()) == ("[[Tavern]]", "Tavern")
    window.run("undo")
    showing(screen)
    assert (file_text(journal), screen.title.text()) == ("[[Inn]]", "Inn")


def test_pages_are_ordered_by_dragging_and_by_key(window, journal):
    screen = open_page(window, "", "2.md", {"10.md": "", "1.md": "", "F/a.md": ""})
    assert journal.pages() == ["1.md", "2.md", "10.md", "F/a.md"]
    screen.pages.setFocus()
    QTest.keyClick(screen.pages, Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    showing(screen)
    screen.pages.drop("10.md", "F/a.md", Drop.AboveItem)
    assert journal.pages() == ["2.md", "1.md", "F/10.md", "F/a.md"]


def test_a_task_is_ticked_in_its_file(window, journal):
    screen = open_page(window, "- [ ] One\n\n![[Jobs]]", others={"Jobs.md": "\n> - [ ] Two"})
    press(screen, "Two", type(w.check_box("")))
    assert file_text(journal, "Jobs.md") == "\n> - [x] Two"


def test_another_programs_changes_show_and_are_never_overwritten(window, journal, qtbot):
    screen = open_page(window, "one")
    write_files(journal.folder, {"Page.md": "a\nb\nc"})
    qtbot.waitUntil(lambda: words(screen) == ["a\nb\nc"])
    typing(screen, "mine ")
    write_files(journal.folder, {"Page.md": "a\nb\nc theirs"})
    qtbot.waitUntil(lambda: screen.editor.toPlainText() == "mine a\nb\nc theirs")
    assert file_text(journal) == "mine a\nb\nc theirs"
    typing(screen, "too ")
    write_files(journal.folder, {"Page.md": "all theirs"})
    w.commit_edits(screen)
    assert file_text(journal) == "all theirs"
    assert file_text(journal, "Page (other copy).md") == "mine too a\nb\nc theirs"
    assert screen.title.text() == "Page (other copy)"


def test_earlier_versions_and_deleted_pages_come_back(window, journal):
    screen = open_page(window, "first", others={"Z.md": ""})
    typing(screen, "not ")
    choose_from_menu(screen, "More for this page", "Earlier versions…")
    press(dialog_of(screen), "Restore")
    assert file_text(journal) == "first"
    choose_from_menu(screen, "More for this page", "Delete")
    assert journal.pages() == ["Z.md"]
    choose_from_menu(screen, "Add", "Deleted pages…")
    press(dialog_of(screen), "Restore")
    assert file_text(journal) == "first"


def test_a_dropped_picture_is_copied_in(window, journal, tmp_path):
    screen, dropped = open_page(window, ""), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(original := save_picture(tmp_path / "old map.png"))])
    typing(screen, "")
    screen.editor.insertFromMimeData(dropped)
    original.unlink()
    press(screen, "Edit the page")
    assert file_text(journal) == "![[old map.png]]"
    assert named(screen, "old map.png", PictureView).height() == 20


def test_html_is_text_and_no_picture_comes_from_outside(window, tmp_path):
    uri = save_picture(tmp_path / "out.png").as_uri()
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="{uri}"/></svg>'
    )
    text = f'<img src="{uri}">\n\n![a]({uri}) ![](../../../out.png) ![[in.png]]'
    screen = open_page(window, text, others={"in.png": svg})
    assert not showing(screen, PictureView)
    assert not any("<img" in each for each in texts(screen))
    assert words(screen)[0] == f'<img src="{uri}">'


def test_a_person_gets_a_stat_block_in_a_game_that_is_only_a_pack(window, workspace):
    workspace.save(new_game("mine", starters()[0], workspace.games, "Mine"))
    workspace.save(Campaign(id="own", system="mine", name="Own"))
    workspace.set_campaign("own")
    screen = open_page(window, "Tall", "People/Quill.md")
    choose_from_menu(screen, "More for this page", "Give it a stat block")
    assert window.screen_id == "foes"
    assert [each.name for each in workspace.documents(Foe)] == ["Quill"]
    assert words(window.go("journal")) == ["Tall", "Quill"]
    window.run("undo")
    assert (words(screen), workspace.documents(Foe)) == (["Tall"], [])


def test_pages_stay_with_a_campaign_that_is_renamed_deleted_and_brought_back(
    window, workspace, open_window
):
    open_page(window, "Beds")
    workspace.save(SALT.changed(name="Pepper"))
    choose_from_menu(window.go("campaign"), "More for this campaign", "Delete this campaign")
    assert "A journal belongs to a campaign" in texts(window.go("journal"))
    window.run("undo")
    assert window.close()
    assert words(open_window().go("journal")) == ["Beds"]


@pytest.mark.parametrize(("answer", "mine"), [("Keep both", "new"), ("Replace mine", "old")])
def test_an_archive_whose_pages_differ_asks(window, workspace, journal, tmp_path, answer, mine):
    open_page(window, "old")
    export_archive(workspace.library, tmp_path / "a.zip", SALT)
    open_page(window, "new")
    restore_from_archive(workspace, window, tmp_path / "a.zip")
    press(dialog_of(window), answer)
    assert (file_text(journal), file_text(workspace.pages.journal)) == (mine, "old")
    window.run("undo")
    assert (file_text(journal), workspace.documents(Campaign)) == ("new", [SALT])


def test_a_vault_is_imported_from_the_window_and_undone(window, journal, tmp_path, monkeypatch):
    vault = write_files(tmp_path / "v", {"Inn.md": "Beds", "People/Quill.md": ""})
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(vault))
    window.run("import-pages")
    assert words(window.current_screen) == ["Beds"]
    window.run("undo")
    assert journal.pages() == []
    window.open_files([vault])
    assert journal.pages() == ["Inn.md", "People/Quill.md"]


def test_a_page_past_the_limit_says_so_and_the_screen_fits(window):
    screen = open_page(window, "a" * 1_100_000)
    assert any("The limit is 1 MB" in each for each in texts(screen))
    open_page(window, f"{'long' * 200}\n\n> [!tip]- [[Page]]\n> - [ ] a")
    assert_usable(window, (960, 540))


def test_typing_waits_for_a_full_disk(window, workspace, journal):
    screen = open_page(window, "")
    with refusing_disk():
        typing(screen, "Beds")
        press(screen, "Edit the page")
        workspace.pages.look_again()
        assert words(screen) == ["Beds"]
        assert [each.topic for each in workspace.notices] == ["unsaved"]
    workspace.retry()
    assert file_text(journal) == "Beds"


def test_typing_waits_for_a_drive_that_is_unplugged(window, workspace, journal):
    screen = open_page(window, "Beds", others={"Z.md": ""})
    with unplugged(workspace.library.folder):
        workspace.pages.look_again()
        typing(screen, "Two ")
        press(screen, "Edit the page")
        assert (words(screen), journal.pages()) == (["Two Beds"], ["Page.md", "Z.md"])
    workspace.retry()
    assert file_text(journal) == "Two Beds"


def test_a_folder_outlasts_its_pages_until_it_is_deleted(window, journal):
    screen = open_page(window, "", "Inns/Crow.md", {"Inns/Swan.md": "", "Road.md": ""})

    def listed():
        showing(screen)
        rows = map(screen.pages.topLevelItem, range(screen.pages.topLevelItemCount()))
        return {each.text(0): each.childCount() for each in rows}

    def delete(path):
        screen.pages.select(path)
        screen.pages.setFocus()
        QTest.keyClick(screen.pages, Qt.Key.Key_Delete)

    delete("Inns/Crow.md")
    showing(screen)
    screen.pages.drop("Inns/Swan.md", "Road.md", Drop.AboveItem)
    assert listed() == {"Swan": 0, "Road": 0, "Inns": 0}
    assert PageFolder(journal.folder).children["Inns"] == []
    commands.rename(screen, "Inns", "Taverns")
    assert listed() == {"Swan": 0, "Road": 0, "Taverns": 0}
    delete("Taverns")
    assert listed() == {"Swan": 0, "Road": 0}
    window.workspace.undo_stack.undo()
    showing(screen)
    screen.pages.drop("Swan.md", "Taverns", Drop.OnItem)
    assert listed() == {"Road": 0, "Taverns": 1}


def test_an_order_written_by_hand_makes_no_impossible_folder(window, journal):
    open_page(window, "", "Road.md", {".order": "/\n../Up/\nRoad.md/\nRoad.md/In/\nA//\nInns/\n"})
    assert journal.children == {"": ["Road.md", "Inns"], "Inns": []}


def test_a_page_lists_what_links_to_it(window, journal, qtbot):
    screen = open_page(window, "A clerk", "Quill.md", {"Dock.md": "[[Quill|him]]", "Inn.md": ""})
    qtbot.waitUntil(lambda: words(screen) == ["A clerk", "Dock"])
    click(screen, "Dock")
    assert screen.shown.path == "Dock.md"
