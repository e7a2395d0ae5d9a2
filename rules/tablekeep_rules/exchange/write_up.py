"""Reads an entry as a book prints it: a name, labelled fields, and a table of results."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tablekeep_rules import limits
from tablekeep_rules.exchange import totals
from tablekeep_rules.exchange.markup import as_tabbed_text
from tablekeep_rules.exchange.passage import Passage, PassageSpan, Status
from tablekeep_rules.exchange.roll_table import PAGE_NUMBER, joined_lines, tables_in
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.fields import Fields
from tablekeep_rules.packs.kinds import FieldSpec, Kind

_EDGES = " \t\n|#*;,:[]"


class WriteUp(NamedTuple):
    """What was read, by the ids of the kind's fields and "name", and the marked text."""

    fields: Fields
    passage: Passage


def list_field(kind: Kind) -> str:
    """Returns the id of the field that takes a pasted table's rows, or "" if there is none."""
    return next((key for key, spec in kind.fields.items() if spec.type == "list"), "")


def labelled_fields(kind: Kind) -> dict[str, FieldSpec]:
    """Returns the fields that a write-up can fill in after a label."""
    typed = ("text", "number", "decimal", "dice")
    return {key: spec for key, spec in kind.fields.items() if spec.type in typed}


def read_write_up(text: str, kind: Kind) -> WriteUp:
    """Reads one entry of a kind that has a list field. Text with no labels or totals is a list."""
    passage = Passage(kind.name, "line 1", as_tabbed_text(text))
    text, key = passage.text, list_field(kind)
    words = "|".join(map(re.escape, kind.fields[key].skips)) or "(?!)"
    skipped = re.compile(rf"[\W_]{{0,9}}(?:{words})\b", re.I)
    # A table within a field has its totals in brackets, or comes before the rows that are skipped.
    found = [each for each in totals.at_line_starts(text) if each.mark != "("]
    firsts = [each for each in found if skipped.match(text, each.end)]
    firsts = firsts or [each for each in found if each.mark != " " or not each.runs_on]
    top = firsts[0].start if firsts else len(text)
    labels = _labels(text[:top], kind)
    top = top if labels or firsts else 0
    read = WriteUp({}, passage)
    _read_name(read, labels[0][1].start() if labels else top)
    for nth, (field, label) in enumerate(labels, 1):
        _read_field(read, kind, field, label, labels[nth][1].start() if labels[nth:] else top)
    table, *others = tables_in(passage, top)
    lines, ranges = list[str](), list[str]()
    for row in table.rows:
        if lines or not skipped.match(row.cells[0]):
            lines.append(" | ".join(row.cells))
            ranges.append(row.label)
        else:
            _leave_out(passage, row.start, row.end, "guessed")
    if others:
        _leave_out(passage, others[0].rows[0].start, len(text), "unread")
    if len(lines) > (most := kind.fields[key].most):
        passage.assumptions.append(f"All {len(lines)} rows are kept, though {most} are usual.")
    read.fields.update({key: lines} if lines else {})
    # Rows that only count from 1 were printed with no totals.
    if kind.fields[key].totals and ranges != [str(nth) for nth in range(1, len(lines) + 1)]:
        read.fields[kind.fields[key].totals] = ranges
    return read


def read_write_ups(text: str, kind: Kind) -> tuple[list[Fields], Passage]:
    """Reads one entry, or several that follow each other."""
    text = as_tabbed_text(text)
    if not (starts := list(_later_starts(text, kind))):
        only = read_write_up(text, kind)
        return [only.fields], only.passage
    whole, entries = Passage(kind.name, "line 1", ""), []
    for start, end in pairwise((0, *starts, len(text))):
        fields, part = read_write_up(text[start:end], kind)
        at = len(whole.text)
        whole.spans += [e._replace(start=e.start + at, end=e.end + at) for e in part.spans]
        whole.text += part.text if part.text.endswith("\n") else f"{part.text}\n"
        whole.assumptions += part.assumptions
        entries.append(fields)
    return entries, whole


def _later_starts(text: str, kind: Kind) -> Iterator[int]:
    """Yields each name that follows a row, and has the first entry's first label after it."""
    if not (labels := _labels(text, kind)):
        return
    key, last = labels[0][0], 0
    rows = {e.start for e in totals.at_line_starts(text) if e.mark != "("}
    lines = list(re.finditer(r"^[^\w\n]*\w.*", text, re.M))
    for above, line in pairwise(lines):
        label = _label(line[0], key, kind.fields[key])
        if not label or line.start() in rows:
            continue
        name = line if re.search(r"\w", line[0][: label.start()]) else above
        is_a_name = name.start() not in rows and not name[0].rstrip().endswith(".")
        if is_a_name and any(last < each < name.start() for each in rows):
            yield (last := name.start())


def _leave_out(passage: Passage, start: int, end: int, status: Status) -> None:
    passage.spans = [span for span in passage.spans if not start <= span.start < end]
    end = start + len(passage.text[start:end].rstrip())
    passage.spans.append(PassageSpan(start, end, status, "It is left out."))


def _labels(text: str, kind: Kind) -> list[tuple[str, re.Match[str]]]:
    """Returns each field's label in order."""
    specs = labelled_fields(kind).items()
    found = [(key, label) for key, spec in specs if (label := _label(text, key, spec))]
    return sorted(found, key=lambda each: each[1].start())


def _label(text: str, key: str, spec: FieldSpec) -> re.Match[str] | None:
    """Finds a field's label. One with no colon must begin a line or a bracket."""
    names = sorted((spec.name or spoken(key), *spec.labels), key=len, reverse=True)
    name = "(?i:{})".format("|".join(re.escape(n).replace(r"\ ", r"\s") for n in names))
    alone = rf"(?:^[ |#*-]{{0,9}}|\(){name}(?: ?:|(?=\s++[^a-z]|\t| ?\d))"
    return re.search(alone if spec.long else rf"{alone}|\b{name} ?:", text, re.M)


def _read_name(read: WriteUp, end: int) -> None:
    text = read.passage.text[:end]
    first = re.search(r"\w.*", text)
    if first and len(first[0]) <= limits.MAX_NAME_LETTERS:
        read.fields["name"] = first[0].strip(_EDGES)
        read.passage.spans.append(PassageSpan(*first.span(), "understood", "Name"))
    start = first.end() if first and read.fields else 0
    if text[start:].strip(_EDGES + "-="):
        read.passage.spans.append(
            PassageSpan(start, end, "unread", "It has no label, and is left out.")
        )


def _read_field(read: WriteUp, kind: Kind, key: str, label: re.Match[str], end: int) -> None:
    spec, spans, start = kind.fields[key], read.passage.spans, label.end()
    text = read.passage.text[start:end]
    spans.append(PassageSpan(label.start(), start, "understood", spec.name or spoken(key)))
    # A short field ends with its line, unless the next line runs on from it.
    short = re.match(r"[\s|]*+.*(?:\n[a-z(].*)*", text)
    cut = len(text) if spec.long or not short else short.end()
    value = text[:cut]
    for page in PAGE_NUMBER.finditer(value) if spec.long else ():
        at = (start + page.start(), start + page.end())
        spans.append(PassageSpan(*at, "guessed", "It is taken for a page number, and left out."))
    value = joined_lines(PAGE_NUMBER.sub("", value) if spec.long else value).strip(_EDGES)
    value = value.removesuffix(")") if label[0].startswith("(") else value
    typed, wrong = kind.read_leniently({key: value} if value else {})
    if earlier := read.fields.get(key):
        typed[key] = f"{earlier} {value}"
    read.fields.update(typed)
    if wrong:
        spans.append(
            PassageSpan(start, start + cut, "unread", f"It is no {spec.type} that fits here.")
        )
    rest = joined_lines(text[cut:]).strip(_EDGES + "-= ")
    home = next((other for other, each in kind.fields.items() if each.long), "")
    if rest and home:
        read.fields[home] = f"{read.fields.get(home, '')} {rest}".strip()
        where = f"It has no label, and goes under {kind.fields[home].name or spoken(home)}."
        spans.append(PassageSpan(start + cut, end, "guessed", where))
    elif rest:
        spans.append(PassageSpan(start + cut, end, "unread", "It has no label, and is left out."))
