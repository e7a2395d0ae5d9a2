"""Every test runs offscreen, in a library of its own. Qt is imported only by those that use it."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if os.name == "nt":
    # There, the offscreen platform has to be told where the system's fonts are.
    os.environ["QT_QPA_FONTDIR"] = os.environ["SYSTEMROOT"] + r"\Fonts"

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


def pytest_runtest_logfinish():
    """Garbage is collected between tests alone.

    An xdist worker has a second thread, and a Qt object that is collected there crashes it.
    """
    gc.disable()
    if gc.get_count()[0] > 200_000:
        gc.collect()


@pytest.fixture(autouse=True)
def library_folder(tmp_path, monkeypatch):
    folder = tmp_path / "library"
    monkeypatch.setenv("TABLEKEEP_LIBRARY", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_forecasts(request, monkeypatch):
    """Keeps every slow test with a fight open from starting a process for the chance to win."""
    if "qapp" in request.fixturenames:
        monkeypatch.setattr("tablekeep.screens.tracker.win_chance.PAUSE_MS", 10**8)


@pytest.fixture
def themed(qapp):
    """The application in its light theme, for a widget that is tested outside the window."""
    from tablekeep.theme.style import Theme

    theme = Theme(qapp)
    theme.apply("light")
    yield qapp
    theme.deleteLater()


@pytest.fixture
def workspace(themed, library_folder):
    from tablekeep.workspace import Workspace
    from tablekeep_rules.library.library import Library

    workspace = Workspace(Library(library_folder))
    yield workspace
    workspace.close()


@pytest.fixture
def open_window(qapp, qtbot, workspace):
    """Opens a window; called again after closing it, it is a restart that reads the disk afresh."""
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from tablekeep.shell.preferences import Preferences
    from tablekeep.shell.screens import SCREENS
    from tablekeep.shell.window import MainWindow
    from tablekeep.workspace import Workspace
    from tablekeep_rules.library.library import Library

    # The window brings its own.
    qapp.setStyleSheet("")
    windows = []

    def open_window(screens=SCREENS):
        opened = Workspace(Library(workspace.library.folder)) if windows else workspace
        window = MainWindow(opened, Preferences(), screens)
        windows.append(window)
        window.resize(1280, 720)
        window.start()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    yield open_window
    for window in windows:
        # Closing would wait for an answer if the test has left the disk failing.
        window.hide()
        window.workspace.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(open_window):
    return open_window()
