"""Starting the window, and the first visit to each screen, with a usual library and a large one."""

import os
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import median
from subprocess import check_output
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.figure import Figure
from benchmarks.timing import process_in_b

# The real entry point, left as soon as its window has been painted.
START = """
import os, sys
import tablekeep.app as app
start = app.MainWindow.start
def start_and_leave(window):
    start(window)
    app.QApplication.processEvents()
    THEN
    sys.stdout.flush()
    os._exit(0)
app.MainWindow.start = start_and_leave
app.run_window([])
"""
# The list is painted first, and the sheet in the pass after.
WITH_SHEET = "[app.QApplication.processEvents() for _ in range(3)]"
# Characters and foes.
SIZES = ((50, 100), (500, 1_000))
# How long a person takes to read the first screen and reach for another.
GLANCE_MS = 2_500


def measure(b: float) -> Iterator[Figure]:
    from tablekeep.shell.screens import SCREENS

    yield Figure("Start with an empty library", _start(), at_most=3)
    for characters, foes in SIZES:
        with TemporaryDirectory() as folder, patch.dict(os.environ, TABLEKEEP_LIBRARY=folder):
            fill(characters, foes)
            size = f"{characters} characters, {foes:,} foes"
            yield Figure(f"Start until a sheet is drawn: {size}", _start(), at_most=3)
            if sys.platform == "linux":
                yield Figure("  Memory when idle", _in_window("memory(window)"), "MB", at_most=150)
            for screen in SCREENS[1:]:
                taken = median(_in_window(f"visit(window, {screen.id!r})") for _ in range(3))
                yield Figure(f"  First visit to {screen.title}", taken / b, at_most=0.5)


def fill(characters: int, foes: int) -> None:
    """Random characters of levels 1 to 10 in all three games, and an open sample campaign."""
    from random import Random

    from tablekeep_rules.building import random_character
    from tablekeep_rules.content.rulebook import standard_rulebook
    from tablekeep_rules.files.library import Library
    from tablekeep_rules.prep.bestiary import bestiary
    from tablekeep_rules.prep.samples import sample_of
    from tablekeep_rules.systems import SYSTEM_IDS

    random, library = Random(characters), Library()
    games = zip(range(characters), cycle(map(standard_rulebook, SYSTEM_IDS)))
    copies = zip(range(foes), cycle(bestiary([], *SYSTEM_IDS)))
    campaign, party, encounters = sample_of("dsas")
    library.save(
        *(random_character(rulebook, random.randint(1, 10), random) for _, rulebook in games),
        *(foe.changed(id=f"foe-{n}", name=f"{foe.name} {n}") for n, foe in copies),
        *(campaign, *party, *encounters),
    )
    (library.folder / ".open-campaign").write_text(campaign.id)


def _start() -> float:
    return process_in_b("-c", START.replace("THEN", WITH_SHEET))


def _in_window(call: str) -> float:
    """A process each, so that no screen finds its work done by another."""
    script = START.replace("THEN", f"import {__name__} as area; print(area.{call})")
    return float(check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2]))


def memory(window) -> float:
    from PySide6.QtTest import QTest

    QTest.qWait(GLANCE_MS)
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def visit(window, screen_id: str) -> float:
    """Until the screen is painted."""
    from PySide6.QtTest import QTest

    from benchmarks.timing import seconds

    QTest.qWait(GLANCE_MS)
    first = window.screen_id
    taken = seconds(lambda: (window.go(screen_id), window.repaint()), repeats=1)
    # The next process starts on the screen where this one was left.
    window.go(first)
    return taken
