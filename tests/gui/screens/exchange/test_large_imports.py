"""A large import is read and saved while the window answers, and is all or nothing."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from support.archives import export_archive
from support.cast import GNOLL
from support.screens import press
from tablekeep.screens.exchange.import_dialog import ImportDialog
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.library.library import Library

NAMES = {f"Imp {n}" for n in range(300)}


@pytest.fixture(params=["csv", "zip"])
def large(request, tmp_path):
    path = tmp_path / f"imps.{request.param}"
    if request.param == "csv":
        path.write_text("Name,Game,HP\n" + "".join(f"{name},dsas,4\n" for name in NAMES))
    else:
        other = Library(tmp_path / "other")
        other.save(*(GNOLL.changed(id=f"imp-{n}", name=name) for n, name in enumerate(NAMES)))
        export_archive(other, path)
    return path


def previewed(window, path, qtbot):
    window.open_files([path])
    assert not isinstance(QApplication.activeModalWidget(), ImportDialog)
    qtbot.waitUntil(lambda: isinstance(QApplication.activeModalWidget(), ImportDialog))
    return QApplication.activeModalWidget()


def test_all_of_it_arrives_as_one_step_to_undo(window, large, qtbot):
    workspace = window.workspace
    press(previewed(window, large, qtbot), "Import")
    qtbot.waitUntil(lambda: window.screen_id == "foes" and not workspace.library.backlog)
    assert QApplication.activeModalWidget() is None
    assert {each.name for each in Library(workspace.library.folder).documents(Foe)} == NAMES
    window.toast.undo.click()
    qtbot.waitUntil(lambda: not workspace.documents(Foe) and not workspace.library.backlog)
    assert len(Library(workspace.library.folder).trash()) == len(NAMES)
    window.run("redo")
    qtbot.waitUntil(lambda: workspace.undo_stack.canUndo() and not workspace.library.backlog)
    assert {each.name for each in Library(workspace.library.folder).documents(Foe)} == NAMES


def test_cancelling_a_large_undo_takes_nothing_back(window, qtbot):
    workspace = window.workspace
    with workspace.one_undo_step("Import"):
        workspace.save(*(GNOLL.changed(id=f"imp-{n}") for n in range(100)), label="Import")
    window.run("undo")
    qtbot.keyClick(QApplication.activeModalWidget(), Qt.Key.Key_Escape)
    qtbot.wait(100)
    assert (len(workspace.documents(Foe)), workspace.undo_stack.undoText()) == (100, "Import")


@pytest.mark.parametrize("when", ["reading", "saving"])
def test_cancelling_brings_in_nothing(window, large, qtbot, when):
    if when == "reading":
        window.open_files([large])
    else:
        previewed(window, large, qtbot).confirm.click()
    qtbot.keyClick(QApplication.activeModalWidget(), Qt.Key.Key_Escape)
    qtbot.wait(100)
    assert QApplication.activeModalWidget() is None
    assert window.workspace.documents(Foe) == []


def test_a_file_that_was_prepared_before_an_edit_is_still_the_later_one(tmp_path):
    now = [1.0]
    library = Library(tmp_path / "library", lambda: now[0])
    arriving = GNOLL.changed(id="gnoll", notes="arriving")
    list(library.preparing([arriving, *(GNOLL.changed(id=f"imp-{n}") for n in range(60))]))
    now[0] = 5.0
    Library(library.folder, lambda: now[0]).save(arriving.changed(notes="edited"))
    library.refresh()
    library.save(arriving)
    assert library.index_of(arriving).saved_at("gnoll") > 5000
