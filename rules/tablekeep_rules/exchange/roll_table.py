"""Reads roll tables as people type them, or paste them from a book, a web page or a spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from tablekeep_rules import limits
from tablekeep_rules.exchange import totals
from tablekeep_rules.exchange.markup import as_tabbed_text, with_whole_words
from tablekeep_rules.exchange.parsed_file import check_count
from tablekeep_rules.exchange.passage import Passage, PassageSpan, Status
from tablekeep_rules.exchange.totals import Total
from tablekeep_rules.packs.fields import Fields
from tablekeep_rules.packs.table_rows import range_label, range_labels

_RULED = re.compile(r"[-=+|:_ \t]{3,}")
_BULLET = re.compile(r"\s*[-*•] +")
_RANGE = re.compile(r"\d{1,6}[-–]\d{1,6}")
_DIE = r"\d*[dw](?:\d+|%)"
HEADING = re.compile(rf"[\s|#]*+(?:roll|total|{_DIE}) *(?:[|\t]|  |results?\s*$|$)", re.I)
# Such as "Roll Result" and "2d6 Reaction", where only a space parts the two names.
_TWO_NAMES = re.compile(rf"(?i:(roll|total|die|{_DIE})) ++([A-Z][a-zA-Z]*+(?: [a-zA-Z]++){{0,3}})")
PAGE_NUMBER = re.compile(r"^ *(?:[Pp]age )?\d{1,3} *$", re.M)


class TypedRow(NamedTuple):
    """One row, with the place in the text where it begins and ends."""

    low: int
    high: int
    cells: list[str]
    start: int = 0
    end: int = 0
    # For an open end, what follows the number: "+" or " or less".
    beyond: str = ""

    @property
    def label(self) -> str:
        """Returns the row's total or range, in a form that reads back."""
        return f"{self.low}{self.beyond}" if self.beyond else range_label(self.low, self.high)


@dataclass
class TypedTable:
    """A table, and the marks in the text that show how it was read."""

    passage: Passage
    rows: list[TypedRow] = field(default_factory=list)
    title: str = ""
    # The names of the columns, beginning with the totals'.
    columns: list[str] = field(default_factory=list)
    is_numbered: bool = True

    @property
    def stored_rows(self) -> list[Fields]:
        """Returns the rows as a pack holds them."""
        return as_stored(self.rows)

    def mark(self, start: int, end: int, status: Status, meaning: str) -> None:
        """Notes what a stretch of the text was taken for."""
        self.passage.spans.append(PassageSpan(start, end, status, meaning))


def as_stored(rows: Sequence[TypedRow]) -> list[Fields]:
    """Returns rows as a pack holds them, labelled where the next row does not tell the range."""
    stored: list[Fields] = []
    lows = [row.low for row in rows]
    is_d66 = bool(rows) and totals.is_d66(lows)
    for row, usual in zip(rows, range_labels(lows), strict=True):
        is_own = row.label != usual and (is_d66 or row is rows[-1] or (row.beyond and not stored))
        stored.append(
            {"at": row.low, "cells": row.cells} | ({"label": row.label} if is_own else {})
        )
    return stored


def read_table(text: str) -> TypedTable:
    """Reads the first table in the text, or a plain list, whose lines count from 1."""
    first, *others = read_tables(text)
    if others:
        start = min(row.start for row in others[0].rows)
        first.passage.spans = [span for span in first.passage.spans if span.start < start]
        first.mark(start, len(first.passage.text), "unread", "Another table begins here.")
    return first


def read_tables(text: str) -> list[TypedTable]:
    """Reads every table in the text. They share one passage."""
    return tables_in(Passage("Table", "line 1", as_tabbed_text(text)))


def tables_in(passage: Passage, start: int = 0) -> list[TypedTable]:
    """Reads and marks the tables in a passage that has no markup, from `start` onwards."""
    text = passage.text
    found = totals.at_line_starts(text, start)
    check_count(found, "rows", "The text")
    pages = _page_numbers(text, start, found)
    found = [each for each in found if each.start not in pages]
    firsts = totals.row_starts(text, found) if found else totals.on_one_line(text, start)
    if not firsts or (found and not _is_numbered(text, start, firsts)):
        return [_plain_list(passage, start, found)]
    if len(firsts) > 1 and all(each.written == "1" and each.mark == "." for each in firsts):
        passage.assumptions.append("Every row is numbered 1, so they are counted instead.")
        firsts = [each._replace(runs=((nth, nth),)) for nth, each in enumerate(firsts, 1)]
    groups = [[firsts[0]]]
    for last, each in pairwise(firsts):
        # The count begins again, or steps back below a heading.
        is_headed = each.low < last.low and re.search(r"\n\n\S", text[last.end : each.start])
        if is_headed or each.low <= groups[-1][0].low < last.low:
            groups.append([])
        groups[-1].append(each)
    ends = [*(_top_of(text, b[0].start, a[-1].end) for a, b in pairwise(groups)), len(text)]
    numbers = {each.start: each for each in found}
    return [
        _numbered(passage, group, top, end, numbers, pages)
        for group, top, end in zip(groups, (start, *ends), ends, strict=False)
    ]


def _page_numbers(text: str, start: int, found: Sequence[Total]) -> set[int]:
    """Returns where the lines begin that hold only a page's number, which no row leads up to."""
    due = {each.high + 1 for each in found} | {each.low - 1 for each in found}
    alone = [
        each.start()
        for each in PAGE_NUMBER.finditer(text, start)
        if not each[0].strip().isdigit() or (int(each[0]) or 100) not in due
    ]
    # Many such lines are a column of numbers.
    return set(alone) if 4 * len(alone) <= len(found) else set()


def _is_numbered(text: str, start: int, firsts: Sequence[Total]) -> bool:
    """Says whether numbers count the lines, unlike the 3 in "Fog, 3 wolves, Rain"."""
    return bool(firsts) and (
        any(each.mark != " " for each in firsts)
        or any(abs(b.low - a.high) == 1 for a, b in pairwise(firsts))
        or (len(firsts) > 1 and not any(each.runs_on for each in firsts))
        or (not text[start : firsts[0].start].strip() and firsts[0].runs_on <= (firsts[0].low < 2))
    )


def _top_of(text: str, first_row: int, last_row: int) -> int:
    """Returns where the headings of a table begin, below the last row of another."""
    blank = text.find("\n\n", last_row, first_row)
    above = text.rfind("\n", last_row, first_row - 1) + 1
    return blank if blank >= 0 else above if above and HEADING.match(text, above) else first_row


def _lines(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    for line in text[start:end].split("\n"):
        if line.strip() and not _RULED.fullmatch(line):
            yield start, start + len(line), line
        start += len(line) + 1


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)[|\t]", line.strip().rstrip("| \t"))
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _plain_list(passage: Passage, start: int, numbers: Sequence[Total]) -> TypedTable:
    table, text = TypedTable(passage, is_numbered=False), passage.text
    lines = list(_lines(text, start, len(text)))
    check_count(lines, "rows", "The text")
    if len(lines) > 1:
        _, end, first = lines[0]
        is_ruled = "--" in text[end : lines[1][0]]
        above_bullets = _BULLET.match(lines[1][2]) and not _BULLET.match(first)
        is_title = first.startswith("#") or first.rstrip().endswith(":")
        if is_ruled or above_bullets or is_title or HEADING.match(first):
            _read_headings(table, [lines.pop(0)])
    for nth, (begin, end, line) in enumerate(lines, 1):
        words = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line.lstrip("| ")
        table.rows.append(TypedRow(nth, nth, _cells(words), begin, end))
    ranges = [found.span() for found in _RANGE.finditer(text, start)]
    for begin, end in [(each.start, each.end) for each in numbers] or ranges:
        table.mark(begin, end, "guessed", "It is kept as words, and is no total.")
    if lines:
        passage.assumptions.append("No line begins with a total, so they count from 1.")
    return table


def _column_names(line: str) -> list[str]:
    if len(_cells(line.lstrip("| "))) > 1:
        return _cells(line.removeprefix("|"))
    if HEADING.match(line) and "  " in line:
        return re.split(" {2,}", line)
    if two := _TWO_NAMES.fullmatch(line):
        return list(two.groups())
    return _cells(line.removeprefix("|")) if HEADING.match(line) else []


def _read_headings(table: TypedTable, lines: list[tuple[int, int, str]]) -> None:
    if lines and (names := _column_names(lines[-1][2].strip())):
        start, end, _ = lines.pop()
        # A table that is printed in two halves has its names twice.
        half = names[: len(names) // 2]
        table.columns = half if len(half) > 1 and names == 2 * half else names
        table.mark(start, end, "understood", "Column names")
    for start, end, line in lines:
        if table.title or len(line) > limits.MAX_NAME_LETTERS:
            table.mark(start, end, "unread", "It is above the rows, and is left out.")
        else:
            table.title = line.strip("#|: \t")
            is_odd = re.search(r"\d", re.sub(rf"(?i){_DIE}|table [\d.-]+", "", line))
            table.mark(start, end, "guessed" if is_odd else "understood", "It is the title.")


def _numbered(
    passage: Passage,
    firsts: list[Total],
    top: int,
    end: int,
    numbers: dict[int, Total],
    pages: set[int],
) -> TypedTable:
    table, text = TypedTable(passage), passage.text
    _read_headings(table, list(_lines(text, top, firsts[0].start)))
    if firsts[0].runs_on and firsts[0].mark == " " and firsts[0].low > 1:
        firsts[0] = firsts[0]._replace(guess="It is read as a total, and not as words.")
    starts = sorted(firsts + totals.sharing_lines(text, firsts, end))
    check_count(starts, "rows", "The text")
    wraps = False
    for total, stop in zip(starts, [*(each.start for each in starts[1:]), end], strict=True):
        meaning = total.guess or "Total"
        table.mark(total.start, total.end, "guessed" if total.guess else "understood", meaning)
        line_end = total.end + len(text[total.end : stop].partition("\n")[0])
        # Each cell, as the lines that it is broken into.
        cells = [[cell] for cell in _cells(text[total.end : line_end].rstrip(";, "))]
        highest, is_over = total.high, False
        for start, close, line in _lines(text, line_end, stop):
            words = line.strip("| \t")
            if not words:
                continue
            if start in pages and any(cells[-1]):
                table.mark(start, close, "guessed", "It is taken for a page number, and left out.")
                continue
            is_apart = text[start - 2 : start] == "\n\n" or line.lstrip()[0] in "|#"
            is_apart = is_apart or text[total.end : line_end].endswith("|")
            is_wrapped = words[:1].islower() or totals.follows_full_line(text, start)
            # What follows the last row may be the next paragraph.
            is_sure = is_wrapped and start not in numbers and (stop < end or words[:1].islower())
            if not any(cells[-1]) or (is_sure and not is_apart):
                doubt = ""
            elif HEADING.match(line):
                table.mark(start, close, "understood", "Column names")
                continue
            elif is_over := is_over or (stop == end and is_apart):
                table.mark(start, close, "unread", "It is below the rows, and is left out.")
                continue
            elif stop == end and not (wraps or is_wrapped or start in numbers):
                highest += 1
                table.rows.append(TypedRow(highest, highest, _cells(words), start, close))
                table.mark(start, close, "guessed", f"It has no total, and becomes row {highest}.")
                continue
            else:
                doubt = f"It is read as more of row {total.written}."
            if doubt or re.match(r"\d[-–\d]", words):
                table.mark(start, close, "guessed", doubt or "It is read as words, and no total.")
            more, *others = _cells(words)
            cells[-1].append(more)
            cells += [[each] for each in others]
            wraps = True
        joined = [joined_lines("\n".join(cell)) for cell in cells]
        table.rows += [
            TypedRow(*run, joined, total.start, stop, total.beyond) for run in total.runs
        ]
    table.rows.sort()
    passage.assumptions += _irregularities(table.rows)
    return table


def joined_lines(text: str) -> str:
    """Returns wrapped text as one line, with the words that were broken made whole."""
    return " ".join(re.sub(r"(?<=\w-)\n", "", with_whole_words(text)).split())


def _irregularities(rows: Sequence[TypedRow]) -> Iterator[str]:
    is_d66 = totals.is_d66([row.low for row in rows])
    for above, row in pairwise(rows):
        if row.low <= above.high:
            yield f"Rows {above.label} and {row.label} overlap, and the second wins."
        elif row.low > above.high + (5 if is_d66 and above.high % 10 == 6 else 1):
            gap = TypedRow(above.high + 1, row.low - 1, []).label
            yield f"Nothing is written for {gap}, so row {above.label} covers it."
    yield from (f"Row {row.label} is empty." for row in rows if not any(row.cells))


def rows_text(rows: Sequence[Fields]) -> str:
    """Returns a pack's rows as lines to edit, each with the range that it covers."""
    lows = [at if isinstance(at := row.get("at"), int) else 0 for row in rows]
    return "\n".join(
        f"{row.get('label') or label}  {' | '.join(row.get('cells', ()))}"
        for row, label in zip(rows, range_labels(lows), strict=True)
    )
