"""Measuring in the real application, a process at a time, so that no work is found already done."""

import json
import sys
from collections.abc import Callable, Iterable
from operator import sub
from pathlib import Path
from subprocess import check_output
from time import perf_counter

from benchmarks.figure import Figure
from benchmarks.timing import process_in_b, seconds

# The real entry point, left once the list and then the sheet are painted and nothing is waiting.
_START = """
import os
from tablekeep import cli, startup
startup.begin()
startup.import_rules()
from PySide6.QtWidgets import QApplication
def until_idle(app):
    for _ in range(5):
        app.processEvents()
    THEN
    os._exit(0)
QApplication.exec = until_idle
cli.main([])
"""


def start_in_b() -> float:
    return process_in_b("-c", _START.replace("THEN", ""))


def figures_of(play: Callable[..., Iterable[Figure]], *arguments: object) -> list[Figure]:
    """What `play(window, *arguments)` yields in a window that has just started."""
    call = f"{play.__module__}:{play.__name__}", *arguments
    script = _START.replace("THEN", f"import {__name__} as here; here.report(*{call!r})")
    printed = check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[1])
    return [Figure(*fields) for fields in json.loads(printed)]


def report(play: str, *arguments: object) -> None:
    from pkgutil import resolve_name

    from PySide6.QtWidgets import QApplication

    from tablekeep.shell.window import MainWindow

    # The window would put an error in its log, where nobody looks.
    sys.excepthook = sys.__excepthook__
    window = next(each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow))
    print(json.dumps([*resolve_name(play)(window, *arguments)]), flush=True)


def until_painted(action: Callable[[], object], repeats: int = 1) -> float:
    """In seconds, with whatever the action leaves for the event loop."""
    from PySide6.QtWidgets import QApplication

    def whole() -> None:
        action()
        for _ in range(4):
            QApplication.processEvents()

    return seconds(whole, repeats=repeats)


def until_filled(window, action: Callable[[], object]) -> tuple[float, float]:
    """The longest that the window is held, and the time until it shows everything, in seconds.

    A hold is any two turns of the event loop, since what one turn makes is painted in the next.
    """
    from PySide6.QtWidgets import QApplication

    times = [perf_counter()]
    action()
    turns_left = 4
    while turns_left:
        times.append(perf_counter())
        turns_left = 4 if window.filling.is_busy or _is_waiting() else turns_left - 1
        QApplication.processEvents()
    times.append(perf_counter())
    return max(map(sub, times[2:], times)), times[-1] - times[0]


def _is_waiting() -> bool:
    """Whether a dialog shows the progress of some long work."""
    from PySide6.QtWidgets import QApplication

    if not (dialog := QApplication.activeModalWidget()):
        return False
    from tablekeep.widgets.progress import Progress

    return any(isinstance(each, Progress) and each.busy for each in dialog.children())


def open_screen(window, screen_id: str) -> None:
    """As a click in the sidebar does."""
    window.run(f"go-{screen_id}")
    if screen_id == "encounters":
        # The simulator's timer would now and then fall among the repaints.
        window.current_screen._simulate_soon.stop()


def begin_a_fight(workspace):
    """The open campaign's first encounter, with initiative rolled."""
    from tablekeep_rules.documents.campaign import Encounter
    from tablekeep_rules.documents.fight import SavedFight
    from tablekeep_rules.engine.commands import Begin
    from tablekeep_rules.engine.fight.staging import joining

    campaign = workspace.campaign
    import_items = joining(workspace.documents(Encounter)[0], workspace.party(campaign))
    blank = SavedFight(system=campaign.system, campaign=campaign.id)
    running = workspace.fights.start(blank, import_items)
    play_out(running, Begin())
    return running


def play_out(running, command) -> None:
    """With rolled dice, and the usual answer to every other question."""
    from random import random

    from tablekeep_rules.engine.fight.draft import Draft

    draft = Draft(running.fight, command)
    while not (draft := draft.rolled(random)).complete:
        draft = draft.answering({draft.open[0].key: draft.open[0].answer})
    running.commit(draft)
