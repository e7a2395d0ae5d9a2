"""Finds a page's tables and numbered lists, and works out the dice and totals of each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tablekeep_rules.exchange import totals
from tablekeep_rules.exchange.totals import Total
from tablekeep_rules.pages.folder import PageFolder
from tablekeep_rules.pages.model import Block, Callout, ListItem, Page, Table, name_of
from tablekeep_rules.views.roll_patterns import DICE, dice_if_readable

# The rule under a table's headings, or the first item of a numbered list.
_BEGINS = re.compile(r"\n[ >]*+(?:(?P<rule>(?=[-: ]*+\|)[|: ]*+-[-|: ]*+$)|1[.)] )", re.M)
_TITLE = re.compile(
    r"#+ (.+)|\[![^\]]+\][-+]? (.+)|\*\*(.{1,60})\*\*:?|(.{1,60}):|(\d*d\d+ [^.|]{1,60})"
)
_MARKS = re.compile(r"\[\[(?:[^\]|]*\|)?|\]\]|[*`]|%%.*?%%")
_SAYS_NOTHING = re.compile(rf"|#|roll|die|total|results?|{DICE.pattern}", re.I)
_TENS_AND_ONES = "d6*10+d6"


@dataclass(frozen=True, kw_only=True)
class Rollable(Block):
    """Holds one table, or the items of one numbered list."""

    name: str
    dice: str
    # The totals of each row, or None for a row that no roll reaches.
    totals: tuple[Total | None, ...]
    # Whether the table's first column holds those totals.
    has_totals: bool = False

    @property
    def rows(self) -> tuple[Block, ...]:
        return self.blocks[0].blocks[1:] if isinstance(self.blocks[0], Table) else self.blocks

    def row_for(self, total: int) -> int | None:
        """Returns the place of the row for a total, which an open end may take."""
        rows = [(at, each) for at, each in enumerate(self.totals) if each]
        within = (at for at, each in rows if any(a <= total <= b for a, b in each.runs))
        beyond = (at for at, e in rows if e.beyond and (e.beyond == "+") == (total > e.high))
        return next(within, next(beyond, None))


class ListedTable(NamedTuple):
    """Where a table begins, and what it is called."""

    name: str
    path: str
    line: int

    @property
    def id(self) -> str:
        return f"{self.path}#={self.line}"

    @property
    def label(self) -> str:
        return " · ".join(dict.fromkeys((self.name, name_of(self.path))))


def tables_of(folder: PageFolder) -> list[ListedTable]:
    """Lists a journal's tables without parsing its pages, which would take too long."""
    return [each for path in folder.pages() for each in tables_on(folder, path)]


def tables_on(folder: PageFolder, path: str) -> list[ListedTable]:
    return _listed(folder, path, folder.files.get(path))


@lru_cache(maxsize=10_000)
def _listed(folder: PageFolder, path: str, stamp: object) -> list[ListedTable]:
    names = _names(folder.text_if_readable(path))
    return [ListedTable(name or name_of(path), path, line) for line, name in names.items()]


def _names(text: str) -> dict[int, str]:
    """Returns the name of each table by its first line: the title above it, or a column's."""
    found, line, done, text = {}, -1, 0, f"\n{text}"
    for begins in _BEGINS.finditer(text):
        line, done = line + text.count("\n", done, begins.start() + 1), begins.start() + 1
        lines = text[max(done - 600, 0) : done].split("\n")
        depth = _depth(begins[0][1:])
        # A box that the table is not in, such as a secret, has no say in its name. Nor has a clock.
        around = (e for e in lines if _depth(e) <= depth and "[!clock" not in e.lower())
        above = list(filter(None, (each.strip("> \t") for each in around)))
        headings = _MARKS.sub("", above.pop()).split("|") if begins["rule"] and above else []
        title = _TITLE.fullmatch(above[-1]) if above else None
        names = [*filter(None, title.groups() if title else ()), *map(str.strip, headings)]
        name = next((each for each in names if not _SAYS_NOTHING.fullmatch(each)), "")
        found[line - bool(begins["rule"])] = _MARKS.sub("", name).strip(" :#")
    return found


def _depth(line: str) -> int:
    """Returns how many quotations or callouts a line is in."""
    return line.count(">", 0, len(line) - len(line.lstrip("> \t")))


def with_tables(page: Page, text: str) -> Page:
    """Returns the page, whose file holds `text`, with each table and list inside a `Rollable`."""
    names = _names(text)

    def wrapped(blocks: tuple[Block, ...]) -> Iterator[Block]:
        for run in _runs(blocks):
            first, name = run[0], names.get(run[0].line) or page.name
            if isinstance(first, Callout):
                yield replace(first, blocks=tuple(wrapped(first.blocks)))
            elif isinstance(first, Table) and first.blocks[1:]:
                yield rollable(first, name)
            elif run[1:]:
                numbers = [each.marker for each in run if isinstance(each, ListItem)]
                yield _with_dice(run, name, _totals_in(numbers))
            else:
                yield first

    return replace(page, blocks=tuple(wrapped(page.blocks)))


def _runs(blocks: tuple[Block, ...]) -> list[list[Block]]:
    """Returns each block alone, except that the items of one numbered list are together."""

    def number(block: Block) -> int:
        return int(block.marker[:-1] or -1) if isinstance(block, ListItem) else -1

    runs: list[list[Block]] = []
    for block in blocks:
        if runs and 0 < number(block) == number(runs[-1][-1]) + 1:
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def rollable(table: Table, name: str) -> Rollable:
    """Returns a table whose first column is taken for totals if it has dice or has no gaps."""
    heading, *cells = (row.blocks[0].text for row in table.blocks)
    read, named = _totals_in(cells), DICE.search(heading)
    found = sorted(filter(None, read), key=lambda each: each.low)
    has_gaps = any(b.low > a.high + 1 for a, b in pairwise(found))
    is_d66 = bool(found) and totals.is_d66([each.low for each in found])
    is_meant = named or DICE.search(name) or is_d66 or not has_gaps
    if table.blocks[0].blocks[1:] and 2 * len(found) > len(cells) and is_meant:
        made = replace(_with_dice([table], name, read), has_totals=True)
        if is_d66 and found[-1].high > 60:
            return replace(made, dice=_TENS_AND_ONES)
        if named and dice_if_readable(named[0]):
            return replace(made, dice=named[0].lower())
        # The totals may span more than any die has faces.
        if dice_if_readable(made.dice):
            return made
    return _with_dice([table], name, _totals_in([str(n + 1) for n in range(len(cells))]))


def _totals_in(cells: Sequence[str]) -> list[Total | None]:
    lines = [f"{' '.join(each.rstrip('.').split())}|" for each in cells]
    found = {each.start: each for each in totals.at_line_starts("\n".join(lines))}
    read, start = [], 0
    for line in lines:
        total = found.get(start)
        read.append(total if total and total.end == start + len(line) else None)
        start += len(line) + 1
    return read


def _with_dice(blocks: Sequence[Block], name: str, read: Sequence[Total | None]) -> Rollable:
    found = list(filter(None, read))
    low, high = min((e.low for e in found), default=1), max((e.high for e in found), default=1)
    named = DICE.search(name)
    if (
        named
        and (dice := dice_if_readable(named[0]))
        and low <= dice.lowest <= dice.highest <= high
    ):
        text = named[0].lower()
    elif low in (2, 3) and high % low == 0 and high // low in (4, 6, 8, 10, 12, 20):
        text = f"{low}d{high // low}"
    else:
        text = f"d{high - low + 1}{low - 1:+}".removesuffix("+0")
    made = Rollable(blocks=tuple(blocks), name=name, dice=text, totals=tuple(read))
    is_the_gms = all(each.gm_only for each in blocks)
    return replace(made, line=blocks[0].line, end=blocks[-1].end, gm_only=is_the_gms)
