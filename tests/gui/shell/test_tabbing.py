import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox

from support.screens import showing
from tablekeep.screens.campaign.samples import open_sample
from tablekeep.screens.journal.table_picker import TablePicker
from tablekeep.screens.simulator.panel import SimulatorPanel
from tablekeep.shell.screens import SCREENS


def round_trip(window, key):
    visited = []
    for _ in range(300):
        QTest.keyClick(window.focusWidget(), key)
        # A paragraph keeps the keyboard while Tab goes through its links.
        if window.focusWidget() in visited[-1:]:
            continue
        if window.focusWidget() in visited:
            break
        visited.append(window.focusWidget())
    return visited


def has_simulated(window):
    return any(panel.results and not panel.busy for panel in showing(window, SimulatorPanel))


@pytest.mark.parametrize("screen_id", [each.id for each in SCREENS])
def test_tab_reaches_every_button_and_shift_tab_retraces_the_way(window, qtbot, screen_id):
    open_sample(window.workspace, "dsas")
    showing(window.go(screen_id))
    if screen_id == "encounters":
        # The simulator is built late, and its buttons come and go while it plays.
        qtbot.waitUntil(lambda: has_simulated(window), timeout=60_000)
    if screen_id == "dice":
        # The picker of tables arrives a moment after the screen is drawn.
        qtbot.waitUntil(lambda: bool(showing(window, TablePicker)))
    onward = round_trip(window, Qt.Key.Key_Tab)
    controls = [*showing(window.centralWidget(), QAbstractButton), *showing(window, QComboBox)]
    wanted = [c for c in controls if c.isEnabled() and c.focusPolicy() & Qt.FocusPolicy.TabFocus]
    assert [each.accessibleName() for each in wanted if each not in onward] == []
    assert round_trip(window, Qt.Key.Key_Backtab)[:3] == onward[::-1][:3]
