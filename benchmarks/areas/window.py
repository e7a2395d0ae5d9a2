"""Starting the window, and the first visit to each screen."""

import sys
from collections.abc import Iterator
from pathlib import Path
from subprocess import check_output

from benchmarks.figure import Figure
from benchmarks.timing import process_seconds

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
VISIT = "from benchmarks.areas.window import visit_screens; visit_screens(window)"


def measure(b: float) -> Iterator[Figure]:
    start = process_seconds("-c", START.replace("THEN", ""))
    yield Figure("Start to a usable window", start / b, at_most=3)
    command = [sys.executable, "-c", START.replace("THEN", VISIT)]
    for line in check_output(command, text=True, cwd=Path(__file__).parents[2]).splitlines():
        title, taken = line.split("\t")
        yield Figure(f"First visit to {title}", float(taken) / b, at_most=0.5)


def visit_screens(window) -> None:
    from PySide6.QtWidgets import QApplication

    from benchmarks.timing import seconds

    for entry in [each for each in window.entries.values() if each.id != window.screen_id]:
        taken = seconds(lambda e=entry: (window.go(e.id), QApplication.processEvents()), repeats=1)
        print(entry.title, taken, sep="\t")
