"""The contents of a large change, put on disk in steps so that its journal can be short."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tablekeep_rules.library.atomic import append

STAGED_NAME = re.compile(r"journal\.[0-9a-f]+\.staged")
# Where some bytes are: the name of a staged file, their start, their length and their checksum.
Place = tuple[str, int, int, int]


class Staged:
    """One file of contents laid end to end. It means nothing until a journal refers to it."""

    def __init__(self, folder: Path, name: str = "") -> None:
        self.path = folder / (name or f"journal.{os.urandom(6).hex()}.staged")
        self.places: dict[bytes, Place] = {}
        self.is_in_journal = bool(name)
        self._size = 0

    def add(self, contents: Sequence[bytes]) -> None:
        append(self.path, b"".join(contents))
        for data in contents:
            self.places[data] = self.path.name, self._size, len(data), zlib.crc32(data)
            self._size += len(data)

    @property
    def is_whole(self) -> bool:
        """Whether the file is as it was written here. Another program may have removed it."""
        try:
            return self.path.stat().st_size == self._size
        except OSError:
            return False

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def read_staged(folder: Path, place: Place) -> bytes:
    """Returns what a journal refers to, or raises OSError or ValueError."""
    name, start, length, checksum = place
    if not STAGED_NAME.fullmatch(name):
        raise ValueError(name)
    with (folder / name).open("rb") as file:
        file.seek(start)
        data = file.read(min(length, os.fstat(file.fileno()).st_size))
    if zlib.crc32(data) != checksum:
        raise ValueError(name)
    return data
