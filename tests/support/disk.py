"""A disk that fills up, a process that dies, and a clock that is set by hand."""

import errno
import json
import os
import stat
from contextlib import contextmanager, suppress
from unittest.mock import patch

from tablekeep_rules.library.merging import keeping_both


class Clock:
    def __init__(self):
        self.now = 1_800_000_000.0

    def __call__(self):
        return self.now


def refusing_disk(code=errno.ENOSPC):
    """Fails late, with the bytes already in the temporary file."""
    return patch("os.fsync", side_effect=OSError(code, os.strerror(code)))


@contextmanager
def disk_with_room_for(count):
    """It is full once that many more files have been written."""
    real, left = os.fsync, [count]

    def sync(descriptor):
        left[0] -= stat.S_ISREG(os.fstat(descriptor).st_mode)
        if left[0] < 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(descriptor)

    with patch("os.fsync", sync):
        yield


@contextmanager
def unplugged(folder):
    away = folder.rename(folder.with_name("unplugged"))
    yield
    # This fails if something has made the folder again in the meantime.
    assert not folder.exists()
    away.rename(folder)


class _Killed(BaseException):
    pass


@contextmanager
def killed_after(steps):
    """Lets that many syncs, renames and removals through, and then nothing more."""
    left = [steps]

    def counted(real):
        def step(*arguments, **options):
            left[0] -= 1
            if left[0] < 0:
                raise _Killed
            return real(*arguments, **options)

        return step

    calls = {name: counted(getattr(os, name)) for name in ("fsync", "replace", "unlink")}
    with suppress(_Killed), patch.multiple(os, **calls):
        yield


def restore_archive(archive, library):
    added = keeping_both(archive, library)
    library.save(*added.items, logs=added.logs)
    return added


def edit_outside(path, **fields):
    """Changes a file as a sync tool would."""
    path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))


@contextmanager
def held_by_another_program(tries=10**9):
    """Refuses that many renames, as Windows does while a file is being scanned."""
    real, left = os.replace, [tries]

    def replace(*paths):
        left[0] -= 1
        if left[0] >= 0:
            error = PermissionError(errno.EACCES, "Access is denied")
            error.winerror = 5
            raise error
        real(*paths)

    with patch("os.replace", replace):
        yield
