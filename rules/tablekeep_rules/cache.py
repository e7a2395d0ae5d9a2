"""Keeps what is slow to work out at each start, as JSON files that may be deleted at any time.

Each file begins with a digest of its content, of what that was made from and of the program that
made it. So one that is stale, damaged or half written is simply not found. Only the window,
`simulate` and `pdf` name a folder; without one, nothing is kept.
"""

from __future__ import annotations

import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

_folder: ContextVar[Path | None] = ContextVar("cache folder", default=None)


@contextmanager
def kept_in(folder: Path) -> Iterator[None]:
    """Uses a folder, which is made when first needed if its parent is there."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def is_in_use() -> bool:
    return _folder.get() is not None


def recall(name: str, source: bytes) -> Any:
    """Returns what was kept under a name, or None unless it was made from this very source."""
    if path := _path(name):
        with suppress(OSError, ValueError):
            digest, _, content = path.read_bytes().partition(b"\n")
            if digest == _digest(source, content):
                return json.loads(content)
    return None


def keep(name: str, source: bytes, value: object) -> None:
    """Replaces what is kept under a name. A disk that refuses only makes the next start slower."""
    if path := _path(name):
        content = json.dumps(value, separators=(",", ":")).encode()
        with suppress(OSError):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(_digest(source, content) + b"\n" + content)


def _path(name: str) -> Path | None:
    folder = _folder.get()
    return folder and folder / f"{zlib.crc32(ascii(name).encode()):08x}"


def _digest(source: bytes, content: bytes) -> bytes:
    parts = (sha256(each).digest() for each in (_program(), source, content))
    return sha256(b"".join(parts)).hexdigest().encode()


@cache
def _program() -> bytes:
    """Tells one version of the code that reads packs from another, in a bundle or as source."""
    files = (Path(sys.executable), *Path(__file__).with_name("packs").glob("*.py"))
    return repr(sorted((each.st_mtime_ns, each.st_size) for each in map(Path.stat, files))).encode()
