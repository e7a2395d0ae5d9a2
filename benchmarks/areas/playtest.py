"""A playtest of one level, as a whole process."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.figure import Figure
from benchmarks.timing import quick, seconds
from tablekeep_rules.packs.registry import BUILT_IN


def measure(b: float) -> Iterator[Figure]:
    for system in BUILT_IN.ids:
        for level in (1,) if quick() else (1, 8):
            command = [sys.executable, "-m", "tablekeep", "playtest", system, f"--level={level}"]
            run = partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
            name = f"{BUILT_IN[system].short} at level {level}"
            yield Figure(name, seconds(run, repeats=1) / b, at_most=300)
