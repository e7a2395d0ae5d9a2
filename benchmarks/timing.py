"""Wall-clock medians, which one slow or lucky run does not move."""

import subprocess
import sys
from collections.abc import Callable
from statistics import median
from time import perf_counter

BARE_WINDOW = (
    "from PySide6.QtWidgets import *; "
    "a = QApplication([]); w = QMainWindow(); w.show(); a.processEvents()"
)


def seconds(
    action: Callable[[], object], *, repeats: int = 9, before: Callable[[], object] | None = None
) -> float:
    """`before` runs untimed ahead of each repeat, to empty a cache or put things back."""
    times = []
    for _ in range(repeats):
        if before:
            before()
        start = perf_counter()
        action()
        times.append(perf_counter() - start)
    return median(times)


def process_seconds(*python_arguments: str, repeats: int = 5) -> float:
    """A whole Python process, after one run that fills the system's file cache."""

    def run() -> None:
        subprocess.run([sys.executable, *python_arguments], check=True, stdout=subprocess.DEVNULL)

    run()
    return seconds(run, repeats=repeats)


def in_b(taken: Callable[[], float], repeats: int = 9) -> float:
    """Each time is paired with a bare window's, since a shared machine's speed drifts."""
    return median(taken() / process_seconds("-c", BARE_WINDOW, repeats=1) for _ in range(repeats))


def process_in_b(*python_arguments: str, repeats: int = 9) -> float:
    return in_b(lambda: process_seconds(*python_arguments, repeats=1), repeats)


def command_seconds(*arguments: str, repeats: int = 5) -> float:
    return process_seconds("-m", "tablekeep", *arguments, repeats=repeats)
