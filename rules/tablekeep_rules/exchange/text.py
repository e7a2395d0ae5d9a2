"""Evens out text that was typed by hand or copied from a PDF."""

from __future__ import annotations

import re
from unicodedata import normalize

from tablekeep_rules.patterns import pattern
from tablekeep_rules.wording import cut_short

DICE = r"\d{0,4}d\d{1,5}(?: ?[+-] ?(?:\d{0,4}d)?\d{1,7})*"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# What a spreadsheet makes of a range such as 1-4.
DATE = r"\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}}|\d\d?-(?:{0})|(?:{0})-\d\d?".format("|".join(MONTHS))

_TYPOGRAPHY = str.maketrans("−–—‑‐⁄′×", "-----/'x", "\0\u00ad\u200b\ufeff")
# Spaces, fractions, dashes, ligatures and wide letters.
_TYPESET = pattern(r"[\0\xa0\xad¼-¾×\u2000-\u200b\u2010-\u2014\u202f′⁄⅓−ﬀ-ﬆ\ufeff！-～]+")
_NOT_A_LETTER = pattern(r"[\W_]+")
# Round ones three deep, or square ones.
_BRACKETS = pattern(r"(?:\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)|\[[^\[\]]*+\])++")


def plain(text: str) -> str:
    """Returns the text with ligatures, fractions, odd spaces and dashes as plain characters."""
    return _TYPESET.sub(lambda odd: normalize("NFKC", odd[0]).translate(_TYPOGRAPHY), text)


def squashed(label: str) -> str:
    """Returns a form that is equal for "Hit points", "hit_points" and "HitPoints:"."""
    return _NOT_A_LETTER.sub("", plain(label).casefold())


def masked(text: str) -> str:
    """Returns text of the same length with its brackets blanked, so that searches skip them."""
    return _BRACKETS.sub(lambda found: "\0" * len(found[0]), text)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, start = [], 0
    for found in re.finditer(separator, masked(text), re.IGNORECASE):
        parts.append(text[start : found.start()])
        start = found.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def quoted(text: str) -> str:
    return f"“{cut_short(' '.join(text[:200].split()), 40)}”"
