"""A character's diary. Its lines that move money are the ledger.

The file holds one text for each evening, with a line to a row and tabs between its parts. So years
of play are a few hundred values to save, and only the evenings that are looked at are parsed.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import starmap
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from tablekeep_rules.documents.document import new_id

# Each evening's text, by its date.
Diary = dict[Annotated[str, AfterValidator(lambda day: date.fromisoformat(day).isoformat())], str]
NOTE, MONEY, ROLL = "note", "money", "roll"
# The kind of what is left of a line that was struck out. Only a merge reads it.
STRUCK = "struck"
# How a line begins that sets a number of coins, and is neither a gain nor a payment.
COUNTED = "Counted "
# The reason for the XP that a character is made with, which is no part of play.
STARTING_XP = "Earlier adventures"
# Play that runs past midnight belongs to the evening on which it began.
_DAY_BEGINS = timedelta(hours=5)


class Line(NamedTuple):
    """Holds one thing that happened. Its id is the same in every copy of the character."""

    # The local date and time, in ISO form.
    at: str
    id: str
    # One of note, money, play, gear, fight, xp, level and death.
    kind: str
    text: str
    # A few words to stand beside the text, such as "+50 XP".
    result: str = ""
    # What went into the purse, or with a minus out of it, change included.
    coins: Mapping[str, int] = {}
    # The id of the fight whose undo takes it back.
    fight: str = ""
    # The gear that it paid for, such as "3 torches".
    bought: str = ""
    # What it did to wounds, pools, uses and gear, as `amounts.py` writes it.
    trace: str = ""

    @property
    def evening(self) -> str:
        return evening_of(datetime.fromisoformat(self.at))

    @property
    def row(self) -> str:
        coins = json.dumps(self.coins, ensure_ascii=False) if self.coins else ""
        parts = (
            self.at,
            self.id,
            self.kind,
            self.text,
            self.result,
            coins,
            self.fight,
            self.bought,
            self.trace,
        )
        return "\t".join(" ".join(part.split()) for part in parts).rstrip("\t")


def evening_of(moment: datetime) -> str:
    return (moment - _DAY_BEGINS).date().isoformat()


def start_of(evening: str) -> datetime:
    return datetime.fromisoformat(evening) + _DAY_BEGINS


def this_evening() -> str:
    return evening_of(datetime.now())


def new_line(
    kind: str, text: str, result: str = "", coins: Mapping[str, int] | None = None, fight: str = ""
) -> Line:
    """Returns a line that is dated now."""
    return Line(datetime.now().isoformat(), new_id(), kind, text, result, coins or {}, fight)


def lines_on(diary: Diary, evening: str) -> list[Line]:
    """Returns an evening's lines in order. A row that was typed into the file is a note."""
    lines = (_read(row, evening) for row in _rows(diary, evening))
    return [each for each in lines if each.kind != STRUCK]


def latest_first(diary: Diary) -> Iterator[Line]:
    for evening in sorted(diary, reverse=True):
        yield from reversed(lines_on(diary, evening))


def by_id(diary: Diary) -> dict[str, Line]:
    """Returns every line, the latest first, with what is left of those that were struck out."""
    rows = ((row, day) for day in sorted(diary, reverse=True) for row in _rows(diary, day)[::-1])
    return {line.id: line for line in starmap(_read, rows)}


def with_lines(diary: Diary, lines: Iterable[Line]) -> Diary:
    for line in lines:
        diary = _with_rows(diary, line.evening, [*_rows(diary, line.evening), line.row])
    return diary


def rewritten(diary: Diary, line: Line) -> Diary:
    """Puts a line in the place of the one with its id. With no text, it is left out."""
    rows = [row for row in _rows(diary, line.evening) if _read(row, line.evening).id != line.id]
    return _with_rows(diary, line.evening, sorted(rows + [line.row] * bool(line.text)))


def removed(diary: Diary, line: Line) -> Diary:
    return rewritten(diary, line._replace(text=""))


def struck(diary: Diary, line: Line) -> Diary:
    """Takes out a line's words and coins. What else it did stands, so its trace stays."""
    left = Line(line.at, line.id, STRUCK, "Struck out", fight=line.fight, trace=line.trace)
    return rewritten(diary, left) if line.trace and not line.bought else removed(diary, line)


def merged(base: Diary, ours: Diary, theirs: Diary) -> Diary:
    """Returns a diary with all that either side has written, less what either has struck out."""
    diary = ours
    for evening in base | theirs:
        if base.get(evening) != theirs.get(evening):
            old, own, other = ({*_rows(each, evening)} for each in (base, ours, theirs))
            diary = _with_rows(diary, evening, sorted((own | (other - old)) - (old - other)))
    return diary


def _rows(diary: Diary, evening: str) -> list[str]:
    return diary.get(evening, "").splitlines()


def _with_rows(diary: Diary, evening: str, rows: list[str]) -> Diary:
    if rows:
        return diary | {evening: "\n".join(rows)}
    return {day: text for day, text in diary.items() if day != evening}


def _read(row: str, evening: str) -> Line:
    at, line_id, kind, text, result, coins, fight, bought, trace, *_ = row.split("\t") + [""] * 8
    with suppress(ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        moved = {coin: int(n) for coin, n in json.loads(coins).items()} if coins else {}
        if text and evening_of(datetime.fromisoformat(at)) == evening:
            return Line(at, line_id, kind, text, result, moved, fight, bought, trace)
    return Line(f"{evening}T12:00", " ".join(row.split()), NOTE, row)
