"""Draws a game's rules on one page, with a campaign's house rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tablekeep.printing.drawing import Drawing, Piece
from tablekeep.printing.flow import Flow
from tablekeep.printing.masthead import masthead
from tablekeep.printing.options import Options
from tablekeep.printing.pen import DENSITIES, Pen
from tablekeep.printing.tables import roll_table
from tablekeep_rules.engine.creature.entry_numbers import numbers_of
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook

_TITLE = "Rules reference"
# A list that homebrew has made longer than this is printed without the homebrew.
_LONGEST_LIST = 60


def reference_pages(rulebook: Rulebook, table: str, options: Options) -> list[Drawing]:
    """Draws the basic rules, and as many of the game's lists as fit on one page with them."""
    subtitle = f"As played in {table}" if table else rulebook.game.about

    def poured(pen: Pen, body: list[Piece]) -> Flow:
        flow = Flow(pen, options, gap=8)
        flow.pour(masthead(pen, _TITLE, subtitle, flow.width))
        flow.pour(body, 2)
        flow.leave_notes()
        return flow

    attempts = []
    for density in DENSITIES:
        pen = Pen(rulebook, colour=options.colour, density=density)
        width = Flow(pen, options, gap=0).column_width(2)
        body, taken = list(_rules_proper(pen, width)), []
        for title, tag in rulebook.game.reference.items():
            more = pen.section(title, _glossary(pen, _worth_listing(rulebook, tag), width), width)
            taken.append(not more or poured(pen, body + more).page_count == 1)
            body += more if taken[-1] else []
        attempts.append((poured(pen, body), taken))
    flow, _ = max(attempts, key=lambda attempt: (-attempt[0].page_count, attempt[1]))
    return flow.pages(_TITLE)


def _rules_proper(pen: Pen, width: float) -> Iterator[Piece]:
    rulebook = pen.rulebook
    yield from pen.section("How to play", _glossary(pen, rulebook.basics, width), width)
    answers = []
    for rule in rulebook.house_rules.values():
        setting = rulebook.house[rule.id]
        changed = "  CHANGED" if setting != rule.default else ""
        answer = f" {rulebook.answer_to(rule)}."
        runs = [*pen.named(rule), (f"  {rule.text}", pen.body), (answer, pen.worked)]
        runs.append((changed, pen.mark))
        answers += pen.paragraph(runs, width)
    yield from pen.section("House rules", answers, width)
    for block in pen.game.sheet:
        if block.block == "table":
            yield from roll_table(pen, block, width)


def _worth_listing(rulebook: Rulebook, tag: str) -> list[Entry]:
    """Returns a tag's entries, less the statuses that are only the app's book-keeping."""
    listed = [e for e in rulebook.among(tag) if "status" not in e.tags or "at-zero" in e.tags]
    return listed if len(listed) <= _LONGEST_LIST else [e for e in listed if not e.pack]


def _glossary(pen: Pen, entries: Iterable[Entry], width: float) -> list[Piece]:
    return [
        piece
        for entry in entries
        if (text := f"{entry.text} {numbers_of(entry, pen.rulebook)}".strip())
        for piece in pen.paragraph([*pen.named(entry), (f"  {text}", pen.body)], width)
    ]
