"""File names that people can read and that every system accepts."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator

from tablekeep_rules.patterns import pattern

# At four bytes a letter, this leaves room for a suffix within the usual 255 bytes.
_LONGEST = 48
_FORBIDDEN = pattern(r'[<>:"/\\|?*\s\x00-\x1f\x7f]+')
_NOT_ON_WINDOWS = pattern(r'[<>:"|?*]')
_DEVICE = pattern(r"(con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³])(?= *(\.|$))", re.I)
_OWN_ID = pattern(r"[0-9a-f]{12}")


def safe_stem(name: str) -> str:
    """Returns the name as a file name without its suffix."""
    stem = _FORBIDDEN.sub(" ", unicodedata.normalize("NFC", name))
    stem = "".join(filter(str.isprintable, stem)).lstrip(". ")[:_LONGEST].rstrip(". ")
    return _not_a_device(stem) or "Unnamed"


def portable_name(name: str) -> str:
    """Returns a name that came from elsewhere, changed only where Windows would refuse it."""
    if _NOT_ON_WINDOWS.search(name):
        name = _FORBIDDEN.sub(" ", name).strip()
    return _not_a_device(name.rstrip(". ")) or "Unnamed"


def _not_a_device(name: str) -> str:
    device = _DEVICE.match(name)
    return f"{device[0]}_{name[device.end() :]}" if device else name


def folded(file_name: str) -> str:
    """Returns the same text for two names that Windows or macOS would take for one file."""
    return unicodedata.normalize("NFC", file_name).casefold()


def numbered(stem: str, suffix: str) -> Iterator[str]:
    """Yields file names without end: Rex.json, Rex 2.json, Rex 3.json, …"""
    yield stem + suffix
    yield from (f"{stem} {number}{suffix}" for number in itertools.count(2))


def unused_name(stem: str, suffix: str, is_taken: Callable[[str], bool]) -> str:
    return next(itertools.filterfalse(is_taken, numbered(stem, suffix)))


def derived_id(text: str) -> str:
    """Returns an id that is the same each time for the same text."""
    import hashlib

    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def id_as_name(document_id: str) -> str:
    """Returns an id as part of a path. A hand-typed one may be anything, so it is hashed."""
    return document_id if _OWN_ID.fullmatch(document_id) else derived_id(document_id)
