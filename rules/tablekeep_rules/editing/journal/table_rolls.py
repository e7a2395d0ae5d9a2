"""Rolls on a table, and then rolls the dice and the other tables that its row names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.dice.rolling import roll
from tablekeep_rules.documents.file_names import folded
from tablekeep_rules.editing.journal.reading import read_page
from tablekeep_rules.editing.journal.rolls import DiceSpan, recognise
from tablekeep_rules.editing.journal.tables import ListedTable, Rollable, rollable, tables_of
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import RollTable
from tablekeep_rules.packs.table_rows import dice_of, labelled_rows
from tablekeep_rules.pages.model import (
    Block,
    Cell,
    Embed,
    Heading,
    Link,
    Property,
    Span,
    Table,
    TableRow,
)

MOST_TABLES = 20
_ROLL_ON = re.compile(r"\broll (?:again |once )?on (?:the )?$", re.I)


class TableRoll(NamedTuple):
    """What came up. `row` is a place among the table's rows, if one has that total."""

    table: Rollable
    total: int
    row: int | None
    spans: tuple[Span, ...]

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.spans)


def table_at(listed: ListedTable, targets: Targets) -> Rollable:
    for each in _tables(read_page(listed.path, targets)):
        if each.line == listed.line:
            return each
    raise TablekeepError(f"“{listed.name}” is not a table with rows to roll.")


def roll_table(
    table: Rollable, targets: Targets, random: Callable[[], float], total: int | None = None
) -> TableRoll:
    """Rolls, unless real dice have given the `total`. A row may send back to its own table."""
    allowance = iter(range(1, MOST_TABLES + 1))
    named = cache(lambda link: _table_named(link, targets))

    def on(table: Rollable, total: int | None = None) -> TableRoll:
        total = roll(Expression(table.dice), random).total if total is None else total
        if (at := table.row_for(total)) is None:
            return TableRoll(table, total, None, (Span(f"No row has {total}."),))
        spans: list[Span] = []
        for span in _words(table, table.rows[at]):
            if spans and isinstance(span, Link) and named(span):
                spans[-1] = replace(spans[-1], text=_ROLL_ON.sub("", spans[-1].text))
            spans += filled(span)
        return TableRoll(table, total, at, tuple(spans))

    def filled(span: Span) -> tuple[Span, ...]:
        if isinstance(span, DiceSpan):
            total = roll(Expression(span.dice.lower()), random).total
            if span.is_damage:
                return (replace(span, text=str(total), total=total),)
            return (Span(str(total), span.styles | {"strong"}),)
        if isinstance(span, Link) and (inner := named(span)):
            return on(inner).spans if next(allowance, 0) else (span, Span(" (not rolled again)"))
        return (span,)

    return on(table, total)


def _words(table: Rollable, row: Block) -> list[Span]:
    between = Span(" · " if isinstance(row, TableRow) else " ")
    parts = (each for block in row.blocks[table.has_totals :] for each in _own_blocks(block))
    return [span for each in parts if each.spans for span in (between, *each.spans)][1:]


def _own_blocks(block: Block) -> Iterator[Block]:
    """Walks a block, but not what it embeds from elsewhere."""
    yield block
    for each in () if isinstance(block, Embed) else block.blocks:
        yield from _own_blocks(each)


def _tables(*blocks: Block) -> list[Rollable]:
    return [each for block in blocks for each in _own_blocks(block) if isinstance(each, Rollable)]


def _table_named(link: Link, targets: Targets) -> Rollable | None:
    """Returns the table that a link means. A link to a page of prose means only the page."""
    if link.kind == "page":
        page = read_page(link.id, targets)
        if link.heading:
            alike = (each for each in _tables(page) if folded(each.name) == folded(link.heading))
            return next(alike, next(iter(_tables(*page.section(link.heading))), None))
        body = [each for each in page.blocks if not isinstance(each, Heading | Property)]
        return body[0] if len(body) == 1 and isinstance(body[0], Rollable) else None
    if link.kind:
        entry = targets.thing(link)
        return of_the_game(entry, targets) if isinstance(entry, RollTable) else None
    listed = (e for e in tables_of(targets.folder) if folded(e.name) == folded(link.target))
    return next((table_at(each, targets) for each in listed), None)


def of_the_game(entry: RollTable, targets: Targets) -> Rollable | None:
    if not (dice := dice_of(entry)):
        return None
    rows = (
        TableRow(blocks=tuple(recognise(Cell(spans=(Span(cell),)), targets) for cell in cells))
        for cells in ((str(dice), entry.name), *labelled_rows(entry))
    )
    return rollable(Table(blocks=tuple(rows)), entry.name)
