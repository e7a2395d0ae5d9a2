"""Joins two changes that were made to one text."""

from typing import AnyStr, NamedTuple


class _Change(NamedTuple):
    """The lines from `start` up to `end` gave way to all but the last `kept` of a new text's."""

    start: int
    end: int
    kept: int


def merged(base: AnyStr, one: AnyStr, other: AnyStr) -> AnyStr | None:
    """Returns the text with both changes, or None unless one lies wholly before the other."""
    if base in (one, other) or one == other:
        return other if one == base else one
    old = base.splitlines(keepends=True)
    sides = [text.splitlines(keepends=True) for text in (one, other)]
    (early, first), (late, second) = sorted((_change(old, new), new) for new in sides)
    if early.end > late.start or early.start == late.start:
        return None
    return base[:0].join(first[: len(first) - early.kept] + second[early.end :])


def _change(old: list[AnyStr], new: list[AnyStr]) -> _Change:
    start = _alike(old, new)
    kept = _alike(old[start:][::-1], new[start:][::-1])
    return _Change(start, len(old) - kept, kept)


def _alike(old: list[AnyStr], new: list[AnyStr]) -> int:
    differing = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
