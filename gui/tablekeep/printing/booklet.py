"""Sets a journal's pages as a booklet, for the GM or for the players."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from tablekeep.printing.drawing import Drawing, Piece
from tablekeep.printing.flow import Flow
from tablekeep.printing.job import Printout, font_warning
from tablekeep.printing.options import Options
from tablekeep.printing.page_blocks import BlockWriter
from tablekeep.printing.pen import Density, Pen
from tablekeep.printing.text_layout import fitted, set_lines
from tablekeep_rules.editing.journal.booklet import Booklet, links_in, pages_of
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.new_game import starters
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.pages.model import Block, Page
from tablekeep_rules.work import Work

_DENSITY = Density(9.5, 5, 52, 1)
# A page of the journal with more letters than this opens a chapter. Shorter ones share columns.
_CHAPTER_LETTERS = 900
_LEAST_ROOM_FOR_A_CHAPTER = 260


def compose_booklet(booklet: Booklet, targets: Targets, options: Options) -> Work[Printout]:
    # Pages that belong to no game borrow a starter's look, but not its name.
    rulebook = targets.rulebook or Rulebook(starters()[0], {}, {})
    pen = Pen(rulebook, colour=options.colour, density=_DENSITY)
    flow = Flow(pen, options, gap=10)
    writer = BlockWriter(pen, targets, for_players=options.for_players)
    column, waiting, pages = flow.column_width(2), list[Piece](), list[Page]()
    series = targets.campaign.name if targets.campaign else ""

    def pour_what_waits() -> None:
        flow.pour(waiting, 2)
        waiting.clear()

    def spans_the_page(block: Block) -> bool:
        is_a_letter = booklet.is_recap and count == 1
        return is_a_letter or writer.wants_the_whole_width(block)

    count = len(booklet.chosen if options.for_players else booklet.paths)
    if not count:
        raise TablekeepError("Tick the pages that the players may have.")
    for page in pages_of(booklet, targets, players=options.for_players):
        if not pages or len(page.whole_text) > _CHAPTER_LETTERS:
            pour_what_waits()
            if flow.room < _LEAST_ROOM_FOR_A_CHAPTER:
                flow.turn_page()
            flow.pour(_chapter_head(pen, page.name, series * (not pages), flow.width))
        else:
            waiting += writer.title(page.name, 17, column)
        pages.append(page)
        for is_wide, blocks in groupby(page.blocks, spans_the_page):
            if is_wide:
                pour_what_waits()
                flow.pour(writer.blocks(blocks, flow.width, pen.body))
                continue
            for block in blocks:
                waiting += writer.block(block, column, pen.body)
                yield min((len(pages) - 1) / count, 1)
    if not pages:
        raise TablekeepError("Nothing here is picked for the players.")
    if not options.for_players and (appendix := list(_stat_blocks(writer, pages, column))):
        waiting += writer.title("Stat blocks", 17, column) + appendix
    pour_what_waits()
    drawn = flow.pages(booklet.title, series)
    linked = tuple(
        page.name for page in pages[1:] if booklet.with_linked and not options.for_players
    )
    return Printout(booklet.title, options, drawn, dict, font_warning(drawn), linked)


def _chapter_head(pen: Pen, title: str, series: str, width: float) -> list[Piece]:
    lines = set_lines([(series.upper(), pen.tag._replace(size=9, tracking=0.9))], width, "centre")
    lines += set_lines([(title, fitted(title, pen.title.sized(30), width, 18))], width, "centre")
    side = width / 2 - 14
    rules = (pen.accent_rule(side, 6, 1, x) for x in (0, width - side))
    ornament = Drawing(*rules, pen.emblem(width / 2 - 6, 0, 12), height=12)
    return [Piece(each, 3, clings=True) for each in (Drawing(height=4), *lines, ornament)]


def _stat_blocks(writer: BlockWriter, pages: Sequence[Page], width: float) -> Iterator[Piece]:
    """Draws the encounters and foes that the pages link to without showing them."""
    for kind in ("encounter", "foe"):
        for link in (link for page in pages for link in links_in(page, kind)):
            yield from writer.thing(link, width)
