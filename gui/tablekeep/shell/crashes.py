"""Keeps a report of a crash in native code, which no Python handler lives to see."""

import faulthandler
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tablekeep.shell.preferences import make_folder_for
from tablekeep_rules.patterns import pattern

# Windows also reports exceptions that are then handled, such as COM's, whose codes begin with 8.
_FATAL = pattern(r"^(Fatal Python error|Windows fatal exception: (?!code 0x8))", re.MULTILINE)


def last_crash(path: Path) -> str:
    """Returns the report that the last run left in that file, or "" if it did not crash."""
    with suppress(OSError):
        report = path.read_text("utf-8", errors="replace")
        if _FATAL.search(report):
            return report
    return ""


@contextmanager
def recording_crashes(path: Path) -> Iterator[None]:
    """Records a crash in that file while the block runs, and deletes the file if it ends.

    The report goes to a file of its own, since a windowed program has no standard error.
    """
    with ExitStack() as at_the_end:
        with suppress(OSError):
            make_folder_for(path)
            at_the_end.callback(_throw_away, path)
            file = at_the_end.enter_context(path.open("wb"))
            faulthandler.enable(file, all_threads=False)
            at_the_end.callback(faulthandler.disable)
        yield


def _throw_away(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
