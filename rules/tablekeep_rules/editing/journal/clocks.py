"""A clock is a callout whose title ends in its count: "> [!clock] Rising tide 3/6"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.pages.model import Block, Callout
from tablekeep_rules.pages.parsing import spans_of

_USUAL_SIZE, _LARGEST = 6, 24
_MARK = re.compile(r"\[!(?i:clock)\][-+]?(.*)")
_COUNT = re.compile(r"(?<![\d/])(\d{1,3}) ?(?:/|of) ?(\d{1,3})(?![\d/])")


class Clock(Callout):
    """A callout that can be ticked."""


class Count(NamedTuple):
    """How far a clock has got."""

    name: str
    filled: int
    size: int


def recognise(block: Block, targets: Targets) -> Block:
    if type(block) is Callout and block.kind == "clock" and count_in(block.text):
        return Clock(**vars(block))
    return block


def count_in(title: str) -> Count | None:
    """Reads a clock's title. One with too many segments to draw is no clock."""
    found = next(reversed(list(_COUNT.finditer(title))), None)
    filled, size = map(int, found.groups()) if found else (0, _USUAL_SIZE)
    name = (title[: found.start()] + title[found.end() :] if found else title).replace("()", "")
    return Count(name.strip(" :,") or "Clock", filled, size) if 0 < size <= _LARGEST else None


def ticked(line: str, filled: int) -> str:
    """Returns a clock's first line with another count."""
    if not _MARK.search(line):
        return line
    for found in list(_COUNT.finditer(line))[-1:]:
        return f"{line[: found.start(1)]}{filled}{line[found.end(1) :]}"
    return f"{line.rstrip()} {filled}/{_USUAL_SIZE}"


def clocks_in(text: str) -> Iterator[tuple[int, Count]]:
    """Yields each clock with its line. It does not parse the page, since every page is asked."""
    for found in _MARK.finditer(text):
        lead = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        title = "".join(each.text for each in spans_of(found[1]))
        if lead.strip() and not lead.strip("> \t") and (count := count_in(title)):
            yield text.count("\n", 0, found.start()), count
