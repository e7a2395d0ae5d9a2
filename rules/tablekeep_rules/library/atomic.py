"""The one way in which a file is written."""

from __future__ import annotations

import atexit
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from tablekeep_rules.errors import TablekeepError

TEMPORARY_SUFFIX = ".saving"
# Windows' codes for a file that another program, such as a virus scanner, has open.
_HELD = (5, 32, 33)
# The seconds to wait between tries. An export is worth a wait, since nothing tries it again.
_BRIEF_PAUSES = (0.002, 0.008)
_EXPORT_PAUSES = (0.01, 0.04, 0.1, 0.2, 0.4, 0.75)
# macOS's fcntl.h has it, and Python's fcntl does not.
_F_BARRIERFSYNC = 85

# The folders whose changes a power cut could still take back.
_unsynced: set[Path] = set()


def write_atomically(path: Path, data: bytes) -> None:
    """Leaves the old file or the new one, whole, whenever the process or the power stops."""
    write_each_atomically({path: data})


def write_each_atomically(
    files: Mapping[Path, bytes],
    when_ready: Callable[[], None] = lambda: None,
    pauses: Sequence[float] = _BRIEF_PAUSES,
) -> None:
    """Writes several files, all before any is synced, so the disk can settle them in one go.

    `when_ready` is called once the disk has found room for them all, before any takes its place.
    """
    suffix = f".{os.getpid()}{TEMPORARY_SUFFIX}"
    temporaries = {path: path.parent / f".{path.name}{suffix}" for path in files}
    try:
        for path, temporary in temporaries.items():
            temporary.write_bytes(files[path])
        for temporary in temporaries.values():
            with temporary.open("r+b", buffering=0) as file:
                _sync(file.fileno())
        when_ready()
        for path, temporary in temporaries.items():
            _replace(temporary, path, pauses)
            _unsynced.add(path.parent)
    except BaseException:
        for temporary in temporaries.values():
            with suppress(OSError):
                temporary.unlink()
        raise


def write_export(path: Path, data: bytes) -> None:
    """Writes where the user has asked, or says why not."""
    try:
        if path.exists() and not path.is_file():
            raise TablekeepError(f"“{path}” cannot be written: it is a folder or a device.")
        write_each_atomically({path: data}, pauses=_EXPORT_PAUSES)
        sync_folders()
    except OSError as error:
        raise TablekeepError(f"“{path}” cannot be written: {cause_of(error)}.") from error


def append_lines(path: Path, lines: bytes) -> None:
    """Adds to a log. A line that a crash cut off is closed first, so that it spoils no other."""
    with path.open("a+b") as file:
        if file.tell():
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                lines = b"\n" + lines
        file.write(lines)
        file.flush()
        _sync(file.fileno())
    _unsynced.add(path.parent)


def append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        _sync(file.fileno())
    _unsynced.add(path.parent)


def remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    _unsynced.add(path.parent)


@atexit.register
def sync_folders(leaving: int = 0) -> None:
    """Makes what has been written outlast a power cut. It is slow, so a save leaves it for later.

    Windows cannot open a folder to sync it, and some network drives refuse to.
    """
    while len(_unsynced) > leaving:
        with suppress(OSError):
            folder = os.open(_unsynced.pop(), os.O_RDONLY)
            try:
                _sync(folder, fully=not _unsynced)
            finally:
                os.close(folder)


def is_held(error: OSError) -> bool:
    """Returns whether the error may only mean that another program has the file open."""
    return getattr(error, "winerror", None) in _HELD


def _replace(temporary: Path, path: Path, pauses: Sequence[float]) -> None:
    for pause in pauses:
        try:
            temporary.replace(path)
            return
        except OSError as error:
            if not is_held(error):
                raise
        time.sleep(pause)
    temporary.replace(path)


def _sync(descriptor: int, *, fully: bool = False) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's cache. A barrier keeps the order of writes without
        # waiting for the cache to empty. Not every file system has either.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC if fully else _F_BARRIERFSYNC)


def cause_of(error: OSError) -> str:
    """Returns the system's reason for an error, worded to end a sentence."""
    reason = (error.strerror or str(error)).rstrip(".")
    return reason[:1].lower() + reason[1:]
