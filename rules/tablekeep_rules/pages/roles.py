"""Guesses from a page's path what it is: an evening, a recap, a handout, a person or a place."""

from __future__ import annotations

import posixpath
import re

RECAPS = "Recaps"
_AN_EVENING = re.compile(
    r"(?:^|/)(?:(?:evening|session)s/([^/]+)|((?:evening|session|chapter) ?\d[^/]*))\.md$", re.I
)


def is_recap(path: str) -> bool:
    return path.casefold().startswith(f"{RECAPS.casefold()}/")


def is_among_handouts(path: str) -> bool:
    return "/handouts/" in f"/{path.casefold()}"


def is_plain(path: str) -> bool:
    """Returns whether a page is filed as no person, place or recap."""
    return not (path.casefold().startswith(("people/", "places/")) or is_recap(path))


def evening_name(path: str) -> str:
    """Returns a page's name if that or its folder says that it is an evening, or else ""."""
    named = None if is_recap(path) else _AN_EVENING.search(path)
    return (named[1] or named[2]) if named else ""


def may_be_an_evening(path: str, beside: str | None = None) -> bool:
    """Returns whether a page is named as an evening, or else is plain.

    Given a known evening, a plain page counts only if it is `beside` that one in a folder.
    """
    folder = posixpath.dirname(path)
    is_near = beside is None or (bool(folder) and folder == posixpath.dirname(beside))
    return bool(evening_name(path)) or (is_plain(path) and is_near)
