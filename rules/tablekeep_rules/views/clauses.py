"""Cuts a quoted text into abilities and clauses, so that no save is tied to another's dice."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from tablekeep_rules.patterns import pattern
from tablekeep_rules.views.roll_patterns import DICE

_AFTER_BRACKETS = pattern(r"\)(?:[,;.] (?:and )?| and )")
_BEFORE_NAME = pattern(r"[,;.] (?=((?:[^\W\d][\w’'-]* ?){1,4}?(?:[0-9]/[a-z]+ ?)?)[(:])")
_ABOUT_A_SAVE = pattern(r"\b(?:sav(?:e|es|ing)|success\w*|fail\w*)\b", re.I)
_BETWEEN_SAVES = pattern(r",? and |,? then |, ")


def abilities_in(text: str, save: re.Pattern[str]) -> Iterator[str]:
    """Yields each ability of a list such as "web (DC 12 Ref), shock (3d6), flies"."""
    cuts = {0, len(text)}
    for found in _AFTER_BRACKETS.finditer(text):
        inside = text[text.rfind("(", 0, found.start()) : found.start()]
        goes_on = _ABOUT_A_SAVE.search(re.split(r"[(.;]", text[found.end() :])[0])
        if save.search(inside) or (DICE.search(inside) and not goes_on):
            cuts.add(found.end())
    for found in _BEFORE_NAME.finditer(text):
        opening = found[1] + text[found.end(1) :][:8]
        if not (_ABOUT_A_SAVE.search(found[1]) or save.match(opening)):
            cuts.add(found.end())
    outside = [at for at in sorted(cuts) if at == len(text) or not _depth(text[:at])]
    for start, end in pairwise(outside):
        yield re.sub(r"(?:,? and|[,;.]) $", "", text[start:end])


def clauses_in(ability: str, save: re.Pattern[str]) -> Iterator[str]:
    """Yields each sentence, cut again between any two saves."""
    for sentence in re.split(r"(?<!\bvs)[.;](?:\s|$)", ability):
        start = 0
        for one, other in pairwise(save.finditer(sentence)):
            joins = list(_BETWEEN_SAVES.finditer(sentence, one.end(), other.start()))
            if joins:
                yield sentence[start : joins[-1].start()]
                start = joins[-1].end()
        yield sentence[start:]


def failure_in(words: str) -> str:
    """Returns what follows "or" in the words after a save, as far as the save's own brackets go."""
    found = re.match(r"(?: to (?:avoid|resist))?,? or (.+)", words)
    rest = found[1] if found else ""
    ends = (at for at, letter in enumerate(rest) if letter == ")" and not _depth(rest[:at]))
    return rest[: next(ends, len(rest))].strip(" ,")


def _depth(text: str) -> int:
    return max(text.count("(") - text.count(")"), 0)
