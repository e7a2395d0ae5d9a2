"""Reads a page for the screen or the printer: links looked up, embeds filled in, kinds found."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from tablekeep_rules.documents.file_names import folded
from tablekeep_rules.editing.journal import clocks, rolls, treasure
from tablekeep_rules.editing.journal.tables import tables_on, with_tables
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.journal.withheld import is_filed_as_the_gms, was_run
from tablekeep_rules.limits import MAX_EMBED_DEPTH, MAX_EMBEDS
from tablekeep_rules.pages.gm_only import as_the_gms, with_treasure_marked
from tablekeep_rules.pages.model import Block, Cell, Embed, Link, Page, Property, Span
from tablekeep_rules.pages.obsidian import comments_in
from tablekeep_rules.pages.parsing import parse
from tablekeep_rules.pages.roles import evening_name

# Each is shown every block, the innermost first, and returns it or a block of a kind of its own.
RECOGNISERS: tuple[Callable[[Block, Targets], Block], ...] = (
    treasure.recognise,
    rolls.recognise,
    clocks.recognise,
)


def read_page(path: str, targets: Targets) -> Page:
    """Returns the GM's page. `views.secrets.for_players` makes the players' from it."""
    page = parse(targets.folder.text(path), path)
    return _completed(page, targets, ((path, ""),), iter(range(1, MAX_EMBEDS + 1)))


def _completed(
    page: Page, targets: Targets, within: tuple[tuple[str, str], ...], allowance: Iterator[int]
) -> Page:
    def completed(block: Block) -> Block:
        if any(isinstance(span, Link) for span in block.spans):
            spans = (
                _looked_up(span, block, page.path, targets) if isinstance(span, Link) else span
                for span in block.spans
            )
            block = replace(block, spans=tuple(spans))
        if isinstance(block, Embed) and block.link.kind == "page":
            named = block.link.id, block.link.heading
            if named not in within and len(within) <= MAX_EMBED_DEPTH and next(allowance, 0):
                inner = _completed(_part(*named, targets), targets, (*within, named), allowance)
                block = replace(block, blocks=(inner,))
        if isinstance(block, Embed) and _is_withheld(block.link, page.path, targets):
            block = as_the_gms(block)
        for recognise in RECOGNISERS:
            block = recognise(block, targets)
        return rolls.with_awards_looked_up(block, page.path, targets)

    whole = with_treasure_marked(treasure.set_apart(page).mapped(completed))
    return with_tables(whole, targets.folder.text_if_readable(page.path))


def _is_withheld(embedded: Link, source: str, targets: Targets) -> bool:
    """Of an evening that is yet to be played, only a part that the GM has picked out is shown."""
    if embedded.kind not in ("page", "picture"):
        return False
    is_ahead = bool(evening_name(embedded.id)) and not was_run(embedded.id, targets)
    return (is_ahead and not embedded.heading) or is_filed_as_the_gms(embedded.id, targets, source)


def _looked_up(link: Link, block: Block, source: str, targets: Targets) -> Link:
    """A link that names nothing else may name a table: on its page or, from a cell, on any."""
    link, folder = targets.looked_up(link, source), targets.folder
    others = folder.targets if isinstance(block, Cell) else ()
    for path in () if link.kind or link.embeds else (source, *others):
        if any(folded(each.name) == folded(link.target) for each in tables_on(folder, path)):
            return replace(link, kind="page", id=path, heading=link.target)
    return link


class Comment(Block):
    """A comment, as the GM's own screen shows it."""


def with_comments(page: Page, text: str) -> Page:
    """Puts each comment of the page's file after the block that it is in."""
    comments = (
        Comment(line=line, end=line + 1 + words.count("\n"), spans=(Span(words),), gm_only=True)
        for line, words in comments_in(text)
    )
    return replace(page, blocks=tuple(sorted((*page.blocks, *comments), key=lambda b: b.line)))


def _part(path: str, heading: str, targets: Targets) -> Page:
    whole = parse(targets.folder.text_if_readable(path), path)
    blocks = (each for each in whole.section(heading) if not isinstance(each, Property))
    return replace(whole, blocks=tuple(blocks))
