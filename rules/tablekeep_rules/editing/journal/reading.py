"""Reads a page for the screen or the printer: links looked up, embeds filled in, kinds found."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from tablekeep_rules.editing.journal import clocks, rolls, treasure
from tablekeep_rules.editing.journal.tables import with_tables
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.limits import MAX_EMBED_DEPTH, MAX_EMBEDS
from tablekeep_rules.pages.model import Block, Embed, Link, Page, Property
from tablekeep_rules.pages.parsing import parse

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
                targets.looked_up(span, page.path) if isinstance(span, Link) else span
                for span in block.spans
            )
            block = replace(block, spans=tuple(spans))
        if isinstance(block, Embed) and block.link.kind == "page":
            named = block.link.id, block.link.heading
            if named not in within and len(within) <= MAX_EMBED_DEPTH and next(allowance, 0):
                inner = _completed(_part(*named, targets), targets, (*within, named), allowance)
                block = replace(block, blocks=(inner,))
        for recognise in RECOGNISERS:
            block = recognise(block, targets)
        return block

    return with_tables(page.mapped(completed), targets.folder.text_if_readable(page.path))


def _part(path: str, heading: str, targets: Targets) -> Page:
    whole = parse(targets.folder.text_if_readable(path), path)
    blocks = (each for each in whole.section(heading) if not isinstance(each, Property))
    return replace(whole, blocks=tuple(blocks))
