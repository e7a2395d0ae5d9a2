"""Runs as a bundle starts, in place of PyInstaller's own hook for Qt.

That hook loads Qt, which would slow the start of each process that only rolls dice or plays fights.
"""

import runpy
import sys
from pathlib import Path


def _needs_qt(arguments: list[str]) -> bool:
    if arguments and arguments[0] in ("roll", "simulate", "--multiprocessing-fork"):
        return False
    return not (arguments and arguments[-1].startswith("from multiprocessing"))


if _needs_qt(sys.argv[1:]):
    runpy.run_path(str(Path(__file__).with_name("pyi_rth_pyside6.py")))
