import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton, QWidget

from support.archives import read_archive
from support.screens import find_all
from tablekeep.widgets import Dialog
from tablekeep.widgets.progress import Progress
from tablekeep.workspace.archives import export_to_archive, restore_from_archive
from tablekeep.workspace.recovery import RecoveryDialog
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character, Level
from tablekeep_rules.documents.kinds import PackFile


@pytest.fixture
def window(qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    return widget


def opened(workspace, window, **options):
    dialog = RecoveryDialog(workspace, window, **options)
    dialog.show()
    return dialog


def words_in(qapp, widget):
    qapp.processEvents()
    return [label.text() for label in find_all(widget, QLabel) if label.isVisible()]


def press(parent, text):
    (question,) = [each for each in find_all(parent, Dialog) if each.isVisible()]
    next(each for each in find_all(question, QPushButton) if each.text() == text).click()


def test_an_earlier_version_is_previewed_restored_and_undone(
    workspace, window, qapp, qtmodeltester
):
    old = Character(
        system="dsas",
        name="Rex",
        notes="<b>Owes</b>",
        levels=(Level(class_id="sentry", hp_roll=6),),
    )
    workspace.save(Character(system="dsas", name="Ash"), old)
    workspace.save(old.changed(notes="Paid"))
    dialog = opened(workspace, window, item=old)
    qtmodeltester.check(dialog.subjects.model())
    qtmodeltester.check(dialog.versions.model())
    shown = words_in(qapp, dialog.preview)
    assert shown[:3] == ["NOTES", "<b>Owes</b>", "Now: Paid"]
    assert "1. Sentry  ·  HP roll 6" in shown

    dialog.restore.click()
    assert workspace.get(Character, old.id) == old
    assert dialog.versions.current.read().notes == "Paid"
    workspace.undo_stack.undo()
    assert workspace.get(Character, old.id).notes == "Paid"


def test_deleted_things_are_restored_or_erased_after_a_restart(workspace, start, window, rex):
    pack = PackFile("mine", b"a = 1")
    workspace.save(pack)
    workspace.delete(rex, pack)
    workspace = start()
    dialog = opened(workspace, window)
    dialog.tabs.setCurrentIndex(1)
    dialog.search.setText("rex")
    dialog.restore.click()
    assert workspace.documents(Character) == [rex]

    dialog.search.clear()
    dialog.erase.click()
    assert len(workspace.library.trash()) == 1
    press(dialog, "Delete")
    assert workspace.library.trash() == []
    assert not dialog.restore.isEnabled()


@pytest.mark.parametrize("restarted", [True, False])
def test_a_damaged_file_is_replaced_by_its_backup(workspace, start, window, rex, qapp, restarted):
    workspace.flush()
    workspace.library.path_of(rex).write_bytes(b'{"kind')
    workspace = start() if restarted else workspace
    workspace.refresh()
    dialog = opened(workspace, window)
    assert "Rex.json is damaged: it is cut off at line 1." in words_in(qapp, dialog.preview)
    dialog.restore.click()
    assert (start().documents(Character), workspace.notices) == ([rex], ())
    assert (workspace.library.folder / "damaged" / "Rex.json").read_bytes() == b'{"kind'


@pytest.fixture
def archive(workspace, window, rex, tmp_path, monkeypatch):
    road, path = Campaign(system="dsas", name="Road", party=(rex.id,)), tmp_path / "road.zip"
    workspace.save(road)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    export_to_archive(workspace, window, road)
    return path


@pytest.mark.parametrize("cancels", [False, True])
def test_a_large_library_is_exported_while_the_window_answers(
    workspace, window, rex, tmp_path, monkeypatch, qtbot, cancels
):
    workspace.save(*(rex.changed(id=f"rex-{n}") for n in range(300)))
    path, told = tmp_path / "all.zip", []
    workspace.told.connect(told.append)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    monkeypatch.setattr(Progress, "slice_seconds", 0)
    export_to_archive(workspace, window)
    assert not path.exists()
    if cancels:
        press(window, "Cancel")
    qtbot.waitUntil(lambda: bool(told))
    assert QApplication.activeModalWidget() is None
    if cancels:
        assert (told, path.exists()) == (["Nothing was exported."], False)
    else:
        assert {each.id for each in read_archive(path).items} == {
            each.id for each in workspace.documents(Character)
        }


def test_a_restored_campaign_opens_on_the_other_machine(start, window, archive, rex):
    other = start("other")
    restore_from_archive(other, window, archive)
    assert other.party(other.campaign) == [rex]


@pytest.mark.parametrize(
    ("answer", "notes"),
    [("Cancel", ["later"]), ("Keep both", ["", "later"]), ("Replace mine", [""])],
)
def test_restoring_over_later_work_asks_first(workspace, window, archive, rex, answer, notes):
    workspace.save(rex.changed(notes="later"))
    restore_from_archive(workspace, window, archive)
    press(window, answer)
    assert sorted(each.notes for each in workspace.documents(Character)) == notes
    if answer == "Replace mine":
        assert workspace.library.versions(rex)[0].read().notes == "later"


def test_a_cut_off_archive_is_refused_with_its_cause(workspace, window, archive, qapp):
    archive.write_bytes(archive.read_bytes()[:100])
    restore_from_archive(workspace, window, archive)
    assert "road.zip is damaged: it is not a whole zip file." in words_in(qapp, window)
