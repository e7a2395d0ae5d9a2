"""Starts the application and its window."""

from __future__ import annotations

import gc
import signal
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from tablekeep import startup
from tablekeep.shell.crashes import last_crash, recording_crashes
from tablekeep.shell.errors import ErrorReporter
from tablekeep.shell.instance import Instance
from tablekeep.shell.preferences import Preferences, cache_folder, library_is_fixed, settings_folder
from tablekeep.shell.preload import preload
from tablekeep.shell.window import MainWindow
from tablekeep.theme import app_icon
from tablekeep.workspace import Workspace
from tablekeep_rules import cache
from tablekeep_rules.library.library import Library

_MS_BETWEEN_COLLECTIONS = 250
# A timer cannot fire while a screen is being drawn, so on a slow machine this is longer.
_MS_TO_BE_PAINTED = 100


class FinderFiles(QObject):
    """Passes on double-clicked files, which macOS sends as events and not as arguments."""

    opened = Signal(list)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.opened.emit([Path(event.file())])
            return True
        return False


def run_window(files: list[Path]) -> int:
    """Runs the window until it closes, and again if the user has chosen another library."""
    # macOS also sends each argument as a file to open, and Qt drops those that it was given.
    app = QApplication.instance() or QApplication(sys.argv)
    QApplication.setApplicationName("Tablekeep")
    QApplication.setDesktopFileName("app.tablekeep.Tablekeep")
    QApplication.setWindowIcon(app_icon())
    # Python's own handler would not run while Qt waits. Everything is already saved.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _collect_on_this_thread(app)
    preferences = Preferences()
    if library_is_fixed():
        with suppress(OSError):
            preferences.library_folder.mkdir(exist_ok=True)
    while True:
        folder = preferences.library_folder
        instance = Instance(folder)
        if not instance.claim(files):
            return 0
        # Only now, since a second start must leave the first one's file alone.
        crash_file = settings_folder() / "crash.log"
        crash = last_crash(crash_file)
        library = Library(folder, expected=preferences.library_is_expected)
        workspace = Workspace(library, reads_on=False)
        with recording_crashes(crash_file), cache.kept_in(cache_folder()):
            window = MainWindow(workspace, preferences)
            _connect_desktop(window, instance)
            _report_errors(window, crash)
            # Begun inside the event loop, so that a screen that fails is reported like any error.
            QTimer.singleShot(0, window, partial(_start, window, instance))
            QTimer.singleShot(0, window, partial(window.open_files, files))
            status = app.exec()
            workspace.close()
        instance.release()
        if preferences.library_folder == folder:
            return status
        window.deleteLater()
        files = []


def _start(window: MainWindow, instance: Instance) -> None:
    """Shows the first screen. All else waits until that is up, however long it takes."""

    def go_on() -> None:
        window.workspace.read_on()
        preload(window, first=instance.listen)

    try:
        window.start()
    finally:
        QTimer.singleShot(_MS_TO_BE_PAINTED, window, go_on)


def _collect_on_this_thread(app: QObject) -> None:
    """Has a timer collect garbage, since Python would do so on any thread.

    The simulator's pool has threads, and a Qt object destroyed on one crashes the process.
    """
    gc.disable()
    timer = QTimer(app, interval=_MS_BETWEEN_COLLECTIONS)
    timer.timeout.connect(startup.collect_if_due)
    timer.start()


def _report_errors(window: MainWindow, crash: str) -> None:
    reporter = ErrorReporter(settings_folder() / "errors.log")
    reporter.refused.connect(window.tell, Qt.ConnectionType.QueuedConnection)
    reporter.failed.connect(window.notices.show_error, Qt.ConnectionType.QueuedConnection)
    sys.excepthook = reporter.report
    if crash:
        reporter.report_crash(crash)


def _connect_desktop(window: MainWindow, instance: Instance) -> None:
    def come_forward(files: list[Path]) -> None:
        window.raise_()
        window.activateWindow()
        window.open_files(files)

    instance.called.connect(come_forward)
    # Other windows, such as the players' screen, must not keep the application alive.
    window.closed.connect(QApplication.closeAllWindows, Qt.ConnectionType.QueuedConnection)
    if sys.platform == "darwin" and (app := QApplication.instance()):
        finder = FinderFiles(window)
        finder.opened.connect(come_forward)
        app.installEventFilter(finder)
