"""Lets two files of one character show the last save that they share.

Each file lists the sittings in which it was saved, as the times of their first and last saves.
A sitting that takes a file over keeps it as an earlier version, so the shared save is still there.
"""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from tablekeep_rules.documents.kinds import saved_at_in

SITTINGS = "sittings"
# The time of each sitting's last save, by that of its first.
Sittings = dict[int, int]
_LISTED = re.compile(rb'"sittings": ?"([\d -]*)"')
_MOST, _HEADING_BYTES = 12, 1024


def sittings_in(path: Path) -> Sittings:
    """Returns a file's sittings. A save that is in none of them counts as one of its own."""
    head = b""
    with suppress(OSError), path.open("rb") as file:
        head = file.read(_HEADING_BYTES)
    listed = found[1] if (found := _LISTED.search(head)) else b""
    sittings = {int(a): int(b) for a, b in re.findall(rb"(\d{1,15})-(\d{1,15})", listed)}
    if (saved_at := saved_at_in(head)) and saved_at not in sittings.values():
        sittings[saved_at] = saved_at
    return sittings


def with_sittings(data: bytes, sittings: Sittings) -> bytes:
    """Returns a file that begins with its time of saving, with its latest sittings after that."""
    if list(sittings.keys()) == list(sittings.values()) and len(sittings) == 1:
        return data
    listed = " ".join(f"{first}-{last}" for first, last in sorted(sittings.items())[-_MOST:])
    return data.replace(b",", f',\n  "{SITTINGS}": "{listed}",'.encode(), 1)


def last_shared_save(one: Path, other: Path) -> int | None:
    ours, theirs = sittings_in(one), sittings_in(other)
    return max((min(ours[first], theirs[first]) for first in ours if first in theirs), default=None)
