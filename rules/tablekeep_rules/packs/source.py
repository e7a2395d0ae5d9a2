"""The text of a pack, cut at its headings into parts that are each parsed as TOML on their own.

A TOML parser stops at the first slip. Parsing each part alone confines a slip to its entry, and
lets the editor show and replace the text of one entry even while that text does not parse.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

from tablekeep_rules import cache
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.limits import MAX_ENTRY_LETTERS, MAX_PACK_ENTRIES
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.fields import Fields, has_step
from tablekeep_rules.packs.mistakes import Mistake, Path

# How many lines that only look like headings one value of several lines may hold.
_FALSE_HEADINGS = 10
# What finishes a text that was cut off inside a list of rules or steps.
_ENDINGS = ("", "]", "]}]", "]}]}]")
# A shorter pack is parsed about as quickly as its outline is read.
_OUTLINED_FROM = 20_000
_BRACKETED_LINE = re.compile(r"\n[^\S\n]*\[.*")
_SLIPS = {
    "Illegal character": "Close the quotes on that line, or use three quotes for several lines.",
    "Unterminated": "Close the quotes.",
    "Invalid value": 'Put words and formulas in quotes, as in "1d6", and close every bracket.',
    "Expected newline": 'Put dice and formulas in quotes, as in "1d6", and give each field a line.',
    "Expected '='": "Write name = value, or begin the line with # to make it a comment.",
    "Cannot": "The same thing is given twice. Remove one.",
    "Unclosed": "Put a comma between the items, quotes around dice, and close the bracket.",
}


# It is never changed, but a frozen class takes several times as long to make.
@dataclass(slots=True, unsafe_hash=True)
class EntrySource:
    """A heading and the text under it. The header of a file is one with no `kind`."""

    kind: str
    id: str
    name: str
    text: str
    # Above 0 if earlier entries of the file have the same id.
    repeat: int = 0
    line: int = field(default=1, compare=False)
    # The two fields that entries are looked up by, which are known without parsing the text.
    tags: Sequence[str] = field(default=(), compare=False)
    offered_by: Sequence[str] = field(default=(), compare=False)

    @property
    def key(self) -> tuple[str, int]:
        return self.id, self.repeat

    @property
    def tables(self) -> Fields | Mistake:
        """The parsed text with its heading. It is shared, and must not be changed."""
        return _parse(self.text)

    @property
    def written(self) -> Fields | Mistake:
        """The fields of the entry. They are shared, and must not be changed."""
        return _entry_in(self.text, self.kind)

    def fields(self) -> Fields | Mistake:
        """Returns a copy of the entry's fields that may be changed."""
        return deepcopy(self.written)

    def without_line(self, number: int) -> EntrySource:
        """Returns it with one of its lines blank, unless that is its heading."""
        lines = self.text.split("\n")
        if number > bool(self.kind):
            lines[number - 1] = ""
        return replace(self, text="\n".join(lines))

    def placed(self, mistake: Mistake, file_name: str) -> Mistake:
        """Returns a mistake in this entry with its file, its line and the entry's name."""
        tables = self.tables
        heading: Path = () if isinstance(tables, Mistake) else (*list(tables)[:1], 0)
        line = self.line_of((*heading, *mistake.path))
        return mistake._replace(file=file_name, entry=self.name or self.id or "Unnamed", line=line)

    def line_of(self, path: Path) -> int:
        """Returns the line of the file by which as much of the path as exists has been written."""
        if isinstance(tables := self.tables, Mistake):
            return self.line + max(tables.line - 1, 0)
        lines, whole = self.text.split("\n"), depth_in(tables, path)

        def is_written_by(last: int) -> bool:
            starts = ("\n".join(lines[: end + 1]) for end in range(last, len(lines))[:20])
            tried = (_parse.__wrapped__(f"{start}\n{end}") for start in starts for end in _ENDINGS)
            parsed = next((each for each in tried if isinstance(each, dict)), tables)
            return depth_in(parsed, path) == whole

        return self.line + bisect_left(range(len(lines)), True, key=is_written_by)


def followed(value: Any, path: Path) -> list[Any]:
    """Returns the value and then each thing that the path leads through, as far as it exists."""
    found = [value]
    for step in path:
        if not has_step(found[-1], step):
            break
        found.append(found[-1][step])
    return found


def depth_in(value: Any, path: Path) -> int:
    """Returns how many steps of the path can be followed through nested tables and lists."""
    return len(followed(value, path)) - 1


def split(text: str, parts: Container[str] = (), first_line: int = 1) -> list[EntrySource]:
    """Returns the header and then each entry. Their texts, joined, are the whole text.

    `parts` are the keys of a game, under which a dotted heading such as [values.grit] stands alone.
    """
    pieces = list(_pieces(text, parts))
    found: list[EntrySource] = []
    seen: defaultdict[str, int] = defaultdict(int)
    at, line = 0, first_line
    while at < len(pieces) and len(found) <= MAX_PACK_ENTRIES + 1:
        kind, body = pieces[at]
        at += 1
        is_entry = bool(kind) and kind not in parts
        if isinstance(_parse(body), Mistake):
            # The next heading may be a line of a long string or list. If so, the two parse as one.
            longer = body
            for count, (_, more) in enumerate(pieces[at : at + _FALSE_HEADINGS], 1):
                longer += more
                if isinstance(_entry_in(longer) if is_entry else _parse(longer), dict):
                    body, at = longer, at + count
                    break
        fields = _entry_in(body) if is_entry else {}
        entry_id, name = _id_and_name(body, fields) if is_entry else ("", "")
        words = words_in(fields, "tags"), words_in(fields, "offered_by")
        found.append(EntrySource(kind, entry_id, name, body, seen[entry_id], line, *words))
        seen[entry_id] += bool(kind)
        line += body.count("\n")
    return found


def split_pack(file: PackFile, text: str) -> list[EntrySource]:
    """Splits a pack's text. A long one's outline is cached, so only what is used gets parsed."""
    first_line = 1 + file.lines_left_out
    if len(text) < _OUTLINED_FROM or not cache.is_in_use():
        return split(text, first_line=first_line)
    name, source = f"pack {file.id}", b"%d %b" % (first_line, file.data)
    if outline := cache.recall(name, source):
        kinds, ids, names, lengths, *others = outline
        texts = (text[start:end] for start, end in pairwise(accumulate(lengths, initial=0)))
        return list(map(EntrySource, kinds, ids, names, texts, *others))
    found = split(text, first_line=first_line)
    rows = (
        (e.kind, e.id, e.name, len(e.text), e.repeat, e.line, e.tags, e.offered_by) for e in found
    )
    cache.keep(name, source, list(zip(*rows, strict=True)))
    return found


def words_in(fields: Fields | Mistake, name: str) -> Sequence[str]:
    """Returns the words in a field that should be a list, without checking the entry."""
    words = fields.get(name) if isinstance(fields, dict) else None
    return [*map(str, words)] if words and isinstance(words, list | tuple) else ()


def _pieces(text: str, parts: Container[str]) -> Iterator[tuple[str, str]]:
    """Yields each run of text from one heading to the next, with the heading's first key."""
    heading: tuple[str, ...] = ("",)
    start = 0
    for line in _BRACKETED_LINE.finditer(f"\n{text}"):
        keys, at = _heading_keys(line[0]), line.start()
        under = len(keys) > 1 and (keys[0] not in parts or keys[:-1][: len(heading)] == heading)
        if keys and not under:
            yield heading[0], text[start:at]
            heading, start = keys, at
    yield heading[0], text[start:]


@lru_cache(maxsize=256)
def _heading_keys(line: str) -> tuple[str, ...]:
    """Returns the keys of a line that is meant as a heading, even one with a bracket missing."""
    line = line.partition("#")[0].strip()
    inside = line.strip("[] \t")
    if line[:1] == "[" and inside[:1].isalpha() and not {*",="} & {*inside}:
        return tuple(key.strip().lower() for key in inside.split("."))
    return ()


@lru_cache(maxsize=MAX_PACK_ENTRIES)
def _parse(text: str) -> Fields | Mistake:
    import tomli

    if len(text) > MAX_ENTRY_LETTERS:
        problem = f"This entry is longer than {MAX_ENTRY_LETTERS:,} characters"
        return Mistake((), problem, "Split it in two.")
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        remedies = (remedy for start, remedy in _SLIPS.items() if error.msg.startswith(start))
        typed = text.split("\n")[error.lineno - 1].strip()
        problem = f"This is not valid TOML: “{typed:.60}”" if typed else "This is not valid TOML"
        line = min(error.lineno, text.rstrip().count("\n") + 1)
        return Mistake((), problem, next(remedies, "Check its quotes and brackets."), line=line)
    except (ValueError, RecursionError):
        return Mistake((), "This is not valid TOML", "Use fewer brackets and shorter numbers.")


def _entry_in(text: str, kind: str = "") -> Fields | Mistake:
    if isinstance(tables := _parse(text), Mistake):
        return tables
    match list(tables.values()):
        case [[dict() as fields]]:
            return fields
        case [_]:
            return Mistake((), "An entry’s heading takes double brackets", f"Write [[{kind}]].")
    stray = f"A heading under this entry begins with “{list(tables)[-1]}”"
    return Mistake((), stray, f"Begin it with “{kind}”, as in [[{kind}.rules]].")


def _id_and_name(text: str, fields: Fields | Mistake) -> tuple[str, str]:
    """Returns an entry's id and name. If it does not parse, they come from the lines that do."""
    if isinstance(fields, Mistake):
        lines = (line for line in text.split("\n") if line.lstrip().startswith(("id", "name")))
        parsed = [each for each in map(_parse, lines) if isinstance(each, dict)]
        fields = {key: value for each in reversed(parsed) for key, value in each.items()}
    name = str(fields.get("name", ""))
    return str(fields.get("id", "")) or id_of(name), name
