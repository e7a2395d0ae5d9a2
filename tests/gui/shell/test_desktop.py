import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QFileOpenEvent, QImage

from support.screens import press, texts
from tablekeep.app import FinderFiles
from tablekeep.shell.errors import ErrorReporter
from tablekeep.shell.instance import Instance
from tablekeep.shell.manual import Manual
from tablekeep.shell.preferences import THEME, Preferences, settings_folder
from tablekeep.shell.preferences_dialog import library_at
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.library import Library


def test_a_second_start_hands_its_file_to_the_first(qtbot, library_folder, tmp_path):
    first = Instance(library_folder)
    assert first.claim([])
    start = "from tablekeep.app import *; raise SystemExit(run_window([Path('Łucja.json')]))"
    # On Windows the second start cannot finish writing until the first reads.
    with qtbot.waitSignal(first.called, timeout=60_000) as call:
        second = subprocess.Popen([sys.executable, "-c", start], cwd=tmp_path)
        # It waits for a first start that is still opening its window.
        qtbot.wait(2_000)
        first.listen()
    assert second.wait(30) == 0
    assert call.args == [[tmp_path.resolve() / "Łucja.json"]]
    first.release()
    after = Instance(library_folder)
    assert after.claim([])
    after.release()


def test_finder_opens_files_through_an_event(qtbot, tmp_path):
    finder = FinderFiles()
    with qtbot.waitSignal(finder.opened) as opened:
        finder.eventFilter(finder, QFileOpenEvent(QUrl.fromLocalFile(tmp_path / "brann.json")))
    assert opened.args == [[tmp_path / "brann.json"]]


def test_an_unexpected_error_is_logged_and_named_plainly(window, tmp_path):
    log = tmp_path / "logs" / "errors.log"
    reporter = ErrorReporter(log)
    reporter.failed.connect(window.notices.show_error)
    reporter.report(KeyError, KeyError("ward"), None)
    assert "KeyError: 'ward'" in log.read_text("utf-8")
    assert str(log) in texts(window.notices)[0]
    press(window.notices, "Dismiss")
    assert window.notices.isHidden()


def test_a_refusal_is_no_error(qtbot, tmp_path):
    reporter = ErrorReporter(tmp_path / "errors.log")
    with qtbot.waitSignal(reporter.refused) as refusal:
        reporter.report(TablekeepError, TablekeepError("That is no character."), None)
    assert refusal.args == ["That is no character."]
    assert not (tmp_path / "errors.log").exists()


@pytest.mark.parametrize("content", ["{", "[1]", "7", '{"theme": "mauve"}', '{"theme": []}'])
def test_damaged_preferences_give_the_defaults(content, library_folder):
    assert settings_folder().is_relative_to(library_folder)
    settings_folder().mkdir(parents=True)
    (settings_folder() / "preferences.json").write_text(content)
    assert Preferences()[THEME] == "system"


def test_a_new_library_folder_gets_a_copy_and_an_old_one_is_left_alone(workspace, tmp_path):
    campaign, present = Campaign(system="dsas", name="Ashen Pass"), workspace.library.folder
    workspace.save(campaign)
    copy = library_at(tmp_path, present)
    workspace.delete(campaign)
    assert library_at(tmp_path, present) == library_at(copy, present) == copy
    assert Library(copy).documents(Campaign) == [campaign]
    with pytest.raises(TablekeepError, match="outside"):
        library_at(present / "campaigns", present)


def test_help_searches_its_pages_and_follows_their_links(themed, qtbot, tmp_path):
    (tmp_path / "a.md").write_text("# Playing\n\nSee [fights](b.md).")
    (tmp_path / "b.md").write_text("# Fights\n\nRoll initiative.")
    manual = Manual(None, tmp_path)
    manual.reader.anchorClicked.emit(QUrl("b.md"))
    assert "Roll initiative." in manual.reader.toPlainText()
    qtbot.keyClicks(manual.search, "initiative")
    assert [page.id.name for page in manual.pages.proxy.items] == ["b.md"]


def test_help_fits_a_screenshot_to_its_page(themed, qtbot, tmp_path):
    QImage(2560, 1440, QImage.Format.Format_RGB32).save(str(tmp_path / "fight.png"))
    (tmp_path / "a.md").write_text("# Fights\n\n![A fight](fight.png)")
    manual = Manual(None, tmp_path)
    qtbot.addWidget(manual)
    manual.show()
    assert 300 < manual.reader.document().idealWidth() <= manual.reader.viewport().width()


def test_a_link_in_the_manual_goes_to_the_heading_that_it_names(themed, qtbot, tmp_path):
    filler = "A line.\n\n" * 100
    (tmp_path / "a.md").write_text("# First")
    (tmp_path / "b.md").write_text(f"# Second\n\n{filler}## The GM's page\n\n{filler}")
    manual = Manual(None, tmp_path)
    qtbot.addWidget(manual)
    manual.show()
    manual.reader.anchorClicked.emit(QUrl("b.md#the-gms-page"))
    assert manual.reader.cursorForPosition(QPoint(30, 5)).block().text() == "The GM's page"
