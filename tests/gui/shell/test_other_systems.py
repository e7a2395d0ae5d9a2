"""What only Windows, macOS, a bundle or a screen reader would meet, with that system mocked."""

import ctypes
import json
import os
import sys
from unittest.mock import Mock, patch

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from support.cast import BRANN
from support.disk import held_by_another_program
from support.journal import open_page
from support.screens import showing
from tablekeep import widgets as w
from tablekeep.cli import main
from tablekeep.screens.campaign.samples import open_sample
from tablekeep.screens.journal.shown_page import Prose
from tablekeep.screens.sheet.own_window import SheetWindow
from tablekeep.shell.desktop import open_in_desktop
from tablekeep.shell.instance import Instance
from tablekeep_rules.documents.character import Character
from tablekeep_rules.errors import TablekeepError


def test_a_file_that_is_held_for_a_moment_is_saved_without_a_notice(workspace, qtbot):
    workspace.save(BRANN)
    with held_by_another_program():
        workspace.save(BRANN.changed(notes="Later"))
        assert workspace.library.failure
        assert not workspace.notices
    path = workspace.library.path_of(BRANN)
    qtbot.waitUntil(lambda: b"Later" in path.read_bytes(), timeout=2000)


def test_a_file_that_stays_held_gets_the_notice(workspace, qtbot):
    with held_by_another_program():
        workspace.save(BRANN)
        qtbot.waitUntil(lambda: [each.topic for each in workspace.notices] == ["unsaved"])


def test_another_program_is_not_given_the_bundles_libraries(monkeypatch, tmp_path):
    bundle, theirs, given = tmp_path / "bundle", str(tmp_path / "theirs"), {}
    monkeypatch.setattr(sys, "_MEIPASS", str(bundle), raising=False)
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{bundle}{os.pathsep}{theirs}")
    monkeypatch.setenv("QT_PLUGIN_PATH", str(bundle / "plugins"))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: given.update(os.environ))
    before = dict(os.environ)
    open_in_desktop(tmp_path)
    assert (given["LD_LIBRARY_PATH"], given.get("QT_PLUGIN_PATH")) == (theirs, None)
    assert dict(os.environ) == before


def test_a_toast_is_read_out(window, monkeypatch):
    heard = []
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda e: heard.append(e.message()))
    window.offer_undo("Deleted Brann.")
    assert heard == ["Deleted Brann. You can undo it."]


def test_a_card_is_a_button_to_a_screen_reader(themed):
    card = w.OptionCard("Warrior", w.heading("Warrior"))
    seen = QAccessible.queryAccessibleInterface(card)
    assert (seen.role(), seen.text(QAccessible.Text.Name)) == (QAccessible.Role.Button, "Warrior")


@pytest.mark.parametrize(("system", "deletes"), [("darwin", True), ("win32", False)])
def test_backspace_is_the_delete_key_of_a_mac(window, system, deletes):
    open_sample(window.workspace, "dsas")
    with patch("tablekeep.widgets.menus.sys", platform=system):
        screen = open_page(window, "Words")
    screen.pages.setFocus()
    QTest.keyClick(screen.pages, Qt.Key.Key_Backspace)
    assert ("Page.md" not in window.workspace.pages.journal.files) == deletes


def test_the_menus_undo_is_that_of_a_sheet_in_front(window, workspace, qtbot):
    workspace.save(BRANN)
    workspace.replace(BRANN.changed(notes="Later"), label="Write")
    window.go("characters", BRANN.id).open_in_window()
    (own,) = showing(window, SheetWindow)
    window.undo = Mock()
    own.activateWindow()
    qtbot.waitUntil(own.isActiveWindow)
    items = (item for menu in window.menuBar().actions() for item in menu.menu().actions())
    next(item for item in items if item.objectName() == "undo").trigger()
    assert workspace.get(Character, BRANN.id).notes == BRANN.notes
    window.undo.assert_not_called()


def test_a_second_start_lets_the_first_come_to_the_front(qtbot, library_folder, monkeypatch):
    first = Instance(library_folder)
    assert first.claim([])
    monkeypatch.setattr(ctypes, "windll", windll := Mock(), raising=False)
    monkeypatch.setattr("PySide6.QtNetwork.QLocalSocket", socket := Mock())
    with patch("tablekeep.shell.instance.sys", platform="win32"):
        socket().bytesToWrite.return_value = 0
        assert not Instance(library_folder).claim([])
        windll.user32.AllowSetForegroundWindow.assert_called_once_with(-1)
        # A first that never reads is reported, so that the files are not dropped in silence.
        socket().bytesToWrite.return_value = 3
        monkeypatch.setattr("tablekeep.shell.instance._PATIENCE_S", 0)
        with pytest.raises(TablekeepError, match="does not answer"):
            Instance(library_folder).claim([])
    first.release()


def test_a_program_without_a_console_shows_why_it_cannot_start(qapp, monkeypatch, tmp_path):
    shown = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.append(box.text()))
    with patch("sys.stderr", None):
        assert main([str(tmp_path / "gone.tablekeep")]) == 1
    assert "gone.tablekeep” is neither a file" in shown[0]


def test_json_is_ascii(tmp_path, capsys):
    (file := tmp_path / "hero.json").write_bytes(BRANN.changed(name="Łucja").to_json())
    assert main(["show", str(file), "--json"]) == 0
    printed = capsys.readouterr().out
    assert printed.isascii()
    assert "Łucja" in str(json.loads(printed))


@pytest.mark.parametrize(("text", "at_right"), [("مرحبا بكم.", True), ("Welcome.", False)])
def test_a_page_starts_each_paragraph_on_the_side_of_its_script(window, text, at_right):
    open_sample(window.workspace, "dsas")
    (prose,) = showing(open_page(window, text).reader, Prose)
    image = prose.grab().toImage()
    columns, rows = range(image.width()), range(image.height())
    inked = [x for x in columns if len({image.pixel(x, y) for y in rows}) > 1]
    assert {x > image.width() / 2 for x in inked} == {at_right}
