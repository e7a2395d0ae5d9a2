"""A playtest of one level, as a whole process."""

from collections.abc import Iterator
from functools import partial

from benchmarks.figure import Figure
from benchmarks.timing import SHIPPED_AS, quick, run_as_shipped, seconds
from tablekeep_rules.packs.registry import BUILT_IN


def measure(b: float) -> Iterator[Figure]:
    for system in BUILT_IN.ids:
        for level in (1,) if quick() else (1, 8):
            run = partial(run_as_shipped, "playtest", system, f"--level={level}")
            name = f"{BUILT_IN[system].short} at level {level}, {SHIPPED_AS}"
            yield Figure(name, seconds(run, repeats=1) / b, at_most=300)
