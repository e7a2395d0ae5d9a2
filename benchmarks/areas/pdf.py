"""`tablekeep pdf` as a whole process."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from benchmarks.timing import command_seconds
from tablekeep_rules.building import random_character
from tablekeep_rules.content.rulebook import standard_rulebook
from tablekeep_rules.systems import SYSTEM_IDS

# Timings on one machine differ by about this much from run to run.
NOISE = 1.15


def measure(b: float) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:

        def taken(systems: list[str], *flags: str, repeats: int = 7) -> float:
            files = [Path(folder, f"{n}.json") for n in range(len(systems))]
            for n, (file, system) in enumerate(zip(files, systems, strict=True)):
                # The same ten builds over and over, so that a longer party is no harder.
                made = random_character(standard_rulebook(system), 3, Random(n % 10))
                file.write_bytes(made.changed(id=f"hero-{n}").to_json())
            output = str(Path(folder, "out.pdf"))
            return command_seconds("pdf", *map(str, files), "-o", output, *flags, repeats=repeats)

        alone = {system: taken([system]) for system in SYSTEM_IDS}
        for system, seconds in alone.items():
            yield Figure(f"One character to PDF, {system}", seconds / b, at_most=3)
        yield Figure("One character to a fillable PDF", taken(["dsas"], "--fillable") / b)
        # Starting up is left out, or it would hide any growth.
        ten, hundred = (
            (taken(["dsas"] * count, repeats=3) - alone["dsas"]) / (count - 1)
            for count in (10, 100)
        )
        yield Figure("Each further character of 100", hundred / b)
        yield Figure("Time per character, 100 against 10", hundred / ten, "times", at_most=NOISE)
