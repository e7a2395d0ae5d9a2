"""Wall-clock medians, which one slow or lucky run does not move."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

BARE_WINDOW = (
    "from PySide6.QtWidgets import *; "
    "a = QApplication([]); w = QMainWindow(); w.show(); a.processEvents()"
)
# It is in the environment so that the processes being measured see it too.
QUICK = "TABLEKEEP_QUICK_BENCHMARK"
_PROGRAM = "tablekeep-cli.exe" if sys.platform == "win32" else "tablekeep"
_BUNDLE = Path(__file__).resolve().parent.parent / "dist" / "tablekeep" / _PROGRAM
# What is timed where a target is stated for the bundle, and the words that say which it was.
_SHIPPED = [str(_BUNDLE)] if _BUNDLE.exists() else [sys.executable, "-m", "tablekeep"]
SHIPPED_AS = "in dist/" if _BUNDLE.exists() else "with no bundle built"


def quick() -> bool:
    return QUICK in os.environ


def rounds(repeats: int) -> range:
    """A quick run makes a third of the repeats."""
    return range(-(-repeats // 3) if quick() else repeats)


def seconds(
    action: Callable[[], object], *, repeats: int = 9, before: Callable[[], object] | None = None
) -> float:
    """`before` runs untimed ahead of each repeat, to empty a cache or put things back."""
    times = []
    for _ in rounds(repeats):
        if before:
            before()
        start = perf_counter()
        action()
        times.append(perf_counter() - start)
    return median(times)


def _run(*python_arguments: str) -> None:
    subprocess.run([sys.executable, *python_arguments], check=True, stdout=subprocess.DEVNULL)


def run_as_shipped(*arguments: str) -> None:
    subprocess.run([*_SHIPPED, *arguments], check=True, stdout=subprocess.DEVNULL)


def process_seconds(*python_arguments: str, repeats: int = 5) -> float:
    """A whole Python process, after one run that fills the system's file cache."""
    _run(*python_arguments)
    return seconds(partial(_run, *python_arguments), repeats=repeats)


def in_b(taken: Callable[[], float], repeats: int = 9) -> float:
    """Each time is paired with a bare window's, since a shared machine's speed drifts."""
    bare = partial(_run, "-c", BARE_WINDOW)
    return median(taken() / seconds(bare, repeats=1) for _ in rounds(repeats))


def process_in_b(*python_arguments: str, repeats: int = 9) -> float:
    run = partial(_run, *python_arguments)
    run()
    return in_b(lambda: seconds(run, repeats=1), repeats)


def command_seconds(*arguments: str, repeats: int = 5) -> float:
    return process_seconds("-m", "tablekeep", *arguments, repeats=repeats)
