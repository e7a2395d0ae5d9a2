"""Importing many foes, and refusing what is past a limit."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.figure import Figure
from benchmarks.timing import seconds
from tablekeep_rules import limits
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import unpack_all
from tablekeep_rules.exchange.import_plan import ImportPlan
from tablekeep_rules.library.library import Library

FEW, MANY = 500, 5_000


def spreadsheet(foes: int) -> str:
    rows = (f"Imp {n},{n % 40 + 1},{n % 5},1d6+{n % 4},3\n" for n in range(foes))
    return "Name,HP,AC,Damage,Agility\n" + "".join(rows)


def stat_blocks(foes: int) -> str:
    return "".join(
        f"Imp {n}: Init +1; Atk claw +2 melee (1d4); AC 12; HD {n % 9 + 1}d6; MV 30'; Act 1d20;\n"
        "SV Fort +1, Ref +2, Will +0; AL C.\n\n"
        for n in range(foes)
    )


def past_limits() -> Iterator[bytes]:
    yield b" " * (limits.MAX_FILE_BYTES + 1)
    yield b"[" * 100_000
    yield spreadsheet(100_000).encode()
    yield stat_blocks(50_000).encode()
    yield ("0-level Occupation: Cook\nStrength: 9\n" * 50_000).encode()
    yield b"x\n" * 5_000_000
    yield Random(1).randbytes(limits.MAX_FILE_BYTES)


def _import(path: Path, saving: bool) -> None:
    library = Library(Path(mkdtemp(dir=path.parent)))
    items = ImportPlan(unpack_all([path]), library).to_save("keep-both").items
    if saving:
        library.save(*items)


def _until_safe(path: Path) -> None:
    """The window waits this long, and writes the files between frames."""
    library = Library(Path(mkdtemp(dir=path.parent)))
    library.save(*ImportPlan(unpack_all([path]), library).to_save("keep-both").items, at_most=0)


def _refuse(path: Path) -> None:
    with suppress(TablekeepError):
        unpack_all([path])
        raise AssertionError("An input past a limit was read.")


def _per_foe(path: Path, make: Callable[[int], str], foes: int, saving: bool) -> float:
    path.write_text(make(foes), encoding="utf-8")
    return seconds(partial(_import, path, saving), repeats=1 if saving else 3) / foes


def measure(b: float) -> Iterator[Figure]:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "input")
        for name, make, saving in (
            ("Read 5,000 foes from a spreadsheet", spreadsheet, False),
            ("Read 5,000 stat blocks", stat_blocks, False),
            ("Import 5,000 foes, each to its own file", spreadsheet, True),
        ):
            few, many = (_per_foe(path, make, foes, saving) for foes in (FEW, MANY))
            yield Figure(name, many * MANY / b)
            yield Figure("  time per foe, against 500", many / few, "×", at_most=1.2)
        yield Figure(
            "  until they are safe in the journal", seconds(partial(_until_safe, path)) / b
        )
        slowest = 0.0
        for data in past_limits():
            path.write_bytes(data)
            slowest = max(slowest, seconds(partial(_refuse, path), repeats=1))
        yield Figure("Slowest refusal of a file past a limit", slowest, "s", at_most=1)
