from collections import Counter

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMenu

from support.disk import refusing_disk
from support.gallery import GALLERY, Gallery
from support.screens import assert_usable, find, find_all, named, press, showing, texts
from tablekeep.shell.preferences import TEXT_SIZE, THEME
from tablekeep.shell.screens import SCREENS
from tablekeep.theme import Look, TypeSize, current_look
from tablekeep.widgets import button
from tablekeep_rules.documents.campaign import Campaign

PASS = Campaign(system="deeds", name="Ash & Pass")


@pytest.fixture
def kit(open_window):
    return open_window(GALLERY)


def test_every_screen_opens_and_is_usable(window):
    for entry in SCREENS:
        press(window.sidebar, entry.title)
        assert window.screen_id == entry.id
        assert_usable(window)


def test_every_command_is_in_a_menu_and_no_key_has_two_meanings(window):
    commands = window.commands.values()
    keys = Counter(key.toString() for command in commands for key in command.shortcuts)
    assert max(keys.values()) == 1
    menus = find_all(window, QMenu)
    assert {item.objectName() for menu in menus for item in menu.actions()} >= set(window.commands)


def test_each_menu_fits_a_laptop_screen_at_200_percent(window):
    assert (
        max(each.menu().sizeHint().height() for each in window.menuBar().actions()) < 1080 / 2 - 60
    )


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_kit_is_usable(kit, theme):
    kit.prefer(THEME, theme)
    kit.grab()
    assert_usable(kit)


@pytest.mark.parametrize("command", ["preferences", "about", "keys", "help"])
def test_each_dialog_is_usable(kit, command):
    kit.run(command)
    (dialog,) = showing(kit, QDialog)
    assert_usable(dialog)


def test_a_screen_is_built_on_its_first_visit_and_remembered(kit, open_window, qtbot):
    qtbot.keySequence(kit, QKeySequence("Ctrl+2"))
    assert "No fight yet" in texts(kit)
    kit.close()
    again = open_window(GALLERY)
    assert (again.screen_id, find(again, Gallery)) == ("empty", None)
    again.workspace.navigate.emit("kit", "brann")
    assert again.current_screen.revealed == ["brann"]


def test_the_switcher_opens_a_campaign_and_lends_its_accent(kit, workspace):
    workspace.save(PASS)
    menu = kit.sidebar.switcher.choices
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    assert workspace.campaign == PASS
    assert current_look() == Look(accent="#9e430b #ffa660", typeface="alfa-slab-one")
    assert kit.windowTitle() == "Ash & Pass – Tablekeep"


def test_undo_and_redo_from_the_keyboard(kit, workspace, qtbot):
    qtbot.keySequence(kit, QKeySequence("Ctrl+Z"))
    assert texts(kit.toast) == ["Nothing to undo."]
    workspace.save(PASS, label="New campaign")
    qtbot.keySequence(kit, QKeySequence("Ctrl+Z"))
    assert workspace.documents(Campaign) == []
    assert kit.toast.isVisible()
    qtbot.keySequence(kit, QKeySequence("Ctrl+Shift+Z"))
    assert workspace.documents(Campaign) == [PASS]


def test_undo_takes_back_typing_first_and_then_reaches_the_window(kit, workspace, qtbot):
    workspace.save(PASS, label="New campaign")
    kit.run("find")
    search = named(kit, "Search", QLineEdit)
    assert search.hasFocus()
    qtbot.keyClicks(search, "hild")
    qtbot.keySequence(kit.windowHandle(), QKeySequence("Ctrl+Z"))
    assert (search.text(), workspace.documents(Campaign)) == ("", [PASS])
    qtbot.keySequence(kit.windowHandle(), QKeySequence("Ctrl+Z"))
    assert workspace.documents(Campaign) == []


def test_a_screen_with_its_own_history_takes_undo(kit, workspace):
    workspace.save(PASS, label="New campaign")
    history = ["Brann attacks"]
    kit.current_screen.undo_label = lambda: history[-1]
    kit.current_screen.undo = history.pop
    kit.run("undo")
    assert (history, workspace.documents(Campaign)) == ([], [PASS])


def test_a_toast_undoes_its_own_step_and_no_other(kit, workspace):
    workspace.save(PASS)
    workspace.delete(PASS, label="Delete")
    kit.current_screen.undo_offered.emit("Deleted.")
    press(kit.toast, "Undo")
    assert workspace.documents(Campaign) == [PASS]
    kit.offer_undo("Something else.")
    workspace.save(PASS.changed(notes="later"), label="Notes")
    assert kit.toast.isHidden()


def test_a_toast_moves_off_the_button_that_is_needed_next(kit, qtbot):
    kit.tell("Undone: Attack")
    under = kit.toast.geometry()
    accept = button("Accept", kind="primary")
    accept.setParent(kit.toast.parentWidget())
    accept.setGeometry(under)
    accept.show()
    accept.setFocus()
    qtbot.waitUntil(lambda: not kit.toast.geometry().intersects(under))
    assert kit.toast.isVisible()


def test_the_text_size_reaches_every_control_at_once(window):
    for size in (150, 90):
        window.prefer(TEXT_SIZE, str(size))
        for control in (window.sidebar.links["dice"], window.menuBar()):
            assert control.font().pixelSize() == round(TypeSize.BODY * size / 100)


@pytest.mark.parametrize(
    ("screen", "scale"), [((1920, 1080), 1), ((1440, 2560), 1), ((3840, 2160), 1.75)]
)
def test_the_text_suits_the_screen_until_a_size_is_chosen(open_window, monkeypatch, screen, scale):
    monkeypatch.setattr(QScreen, "size", lambda _: QSize(*screen))
    window = open_window(GALLERY)
    assert current_look().text_scale == scale
    window.prefer(TEXT_SIZE, "100")
    assert current_look().text_scale == 1


def test_folding_the_sidebar_moves_no_link_even_in_a_short_window(window):
    window.resize(960, 540)
    places = []
    for folded in (False, True):
        window.sidebar.fold(folded)
        showing(window)
        places.append([link.y() for link in window.sidebar.links.values()])
    assert places[0] == places[1]
    assert window.height() == 540


def test_closing_saves_what_is_half_typed(kit, workspace, open_window, qtbot):
    notes = kit.current_screen.notes
    notes.committed.connect(lambda text: workspace.save(PASS.changed(notes=text)))
    qtbot.keyClicks(notes, "Sam")
    kit.close()
    assert open_window(GALLERY).workspace.get(Campaign, PASS.id).notes == "Sam"


def test_a_failed_save_has_a_banner_until_it_is_saved(kit, workspace):
    with refusing_disk():
        workspace.save(PASS)
        assert "not saved yet" in texts(kit.notices)[0]
    press(kit.notices, "Try again")
    assert kit.notices.isHidden()


@pytest.mark.parametrize(("answer", "stays"), [("Cancel", True), ("Quit anyway", False)])
def test_closing_asks_before_it_loses_work(kit, workspace, answer, stays):
    with refusing_disk():
        workspace.save(PASS)
        QTimer.singleShot(0, lambda: press(QApplication.activeModalWidget(), answer))
        kit.close()
    assert kit.isVisible() == stays


def test_a_damaged_file_is_named_with_a_way_to_recover(kit, workspace, library_folder):
    workspace.documents(Campaign)
    (library_folder / "campaigns" / "torn.json").write_text("{")
    workspace.refresh()
    assert "torn.json" in texts(kit.notices)[0]
    press(kit.notices, "Recover…")
    assert len(showing(kit, QDialog)) == 1
    press(kit.notices, "Dismiss")
    assert kit.notices.isHidden()


def test_preferences_apply_at_once_and_last(kit, open_window):
    kit.run("preferences")
    named(kit, "Theme").choose("dark")
    kit.run("larger")
    assert current_look() == Look(dark=True, text_scale=1.15)
    kit.close()
    assert open_window(GALLERY).preferences[TEXT_SIZE] == "115"


def test_dropped_files_are_opened_and_never_moved(kit, tmp_path):
    opened, dragged = [], QMimeData()
    kit.files_opened.connect(opened.append)
    dragged.setUrls([QUrl.fromLocalFile(tmp_path / "Łucja.json")])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind, point in ((QDragEnterEvent, QPoint), (QDropEvent, QPointF)):
        event = kind(
            point(9, 9),
            actions,
            dragged,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.ShiftModifier,
        )
        QApplication.sendEvent(kit, event)
    assert opened == [[tmp_path / "Łucja.json"]]
    assert event.dropAction() == Qt.DropAction.CopyAction


def test_enter_does_not_quit_without_saving(kit, workspace):
    def press_enter():
        QTest.keyClick(QApplication.activeModalWidget().focusWidget(), Qt.Key.Key_Return)

    with refusing_disk():
        workspace.save(PASS)
        QTimer.singleShot(0, press_enter)
        kit.close()
    assert kit.isVisible()
