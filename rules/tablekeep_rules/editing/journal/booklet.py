"""Decides which pages go into a booklet, and words a page for a chat."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tablekeep_rules.editing.journal.passages import Picks, goes_unasked, with_only
from tablekeep_rules.editing.journal.reading import read_page, with_comments
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.journal.withheld import is_filed_as_the_gms, was_run
from tablekeep_rules.pages import model
from tablekeep_rules.pages.gm_only import is_marked_whole
from tablekeep_rules.pages.model import Block, Link, Page, Span, name_of
from tablekeep_rules.pages.roles import is_recap, may_be_an_evening
from tablekeep_rules.views.secrets import for_players

_MARKS = {"code": "`", "em": "*", "strong": "**", "s": "~~"}


class Booklet(NamedTuple):
    """Names the pages to print."""

    title: str
    paths: tuple[str, ...]
    # Whether the pages that they link to follow, such as an evening's people and places.
    with_linked: bool = False
    # Whether they are all of a folder, and so were not picked one by one.
    is_a_folder: bool = False
    # Those of the linked pages, or of the folder's, that the GM has ticked for the players.
    ticked: tuple[str, ...] = ()
    # Says which passages of their pages the players get.
    picks: Picks = goes_unasked

    @property
    def chosen(self) -> tuple[str, ...]:
        """The pages that the GM picked one by one, which are all that the players ever get."""
        return self.ticked if self.is_a_folder else self.paths + self.ticked

    @property
    def is_recap(self) -> bool:
        return all(map(is_recap, self.paths))


def booklets_around(path: str, targets: Targets) -> Iterator[tuple[Booklet, str]]:
    """Yields what can be printed from an open page, with labels."""
    name, folder = name_of(path), posixpath.dirname(path)
    yield Booklet(name, (path,)), "This page"
    yield Booklet(name, (path,), with_linked=True), "The whole evening"
    if folder:
        title = name_of(folder)
        yield (
            Booklet(title, tuple(targets.folder.pages(folder)), is_a_folder=True),
            f"All of {title}",
        )
    if targets.campaign:
        paths = tuple(targets.folder.pages())
        yield Booklet(targets.campaign.shown_name, paths, is_a_folder=True), "The journal"


def offered_to_players(booklet: Booklet, targets: Targets) -> list[str]:
    """Returns the pages to offer unticked: the folder's, or those that are linked in the open."""
    found = set(booklet.paths if booklet.is_a_folder else ())
    for path in booklet.paths if booklet.with_linked else ():
        found |= _linked_from(shared(read_page(path, targets)))
    return [e for e in targets.folder.pages() if e in found and not _is_the_gms(e, targets)]


def pages_on_offer(booklet: Booklet, targets: Targets) -> Iterator[Page]:
    """Reads the pages that were picked for the players, without what is marked as the GM's."""
    for path in booklet.chosen:
        if not (booklet.chosen[1:] and _is_the_gms(path, targets)):
            yield shared(read_page(path, targets))


def pages_of(booklet: Booklet, targets: Targets, *, players: bool) -> Iterator[Page]:
    """Reads a booklet's pages. Only the GM's own copy brings in pages that were not picked."""
    if players:
        picked = (with_only(booklet.picks, each) for each in pages_on_offer(booklet, targets))
        yield from (each for each in picked if each.blocks)
        return

    def read(path: str) -> Page:
        return with_comments(read_page(path, targets), targets.folder.text(path))

    linked: set[str] = set()
    for path in booklet.paths:
        yield (page := read(path))
        if booklet.with_linked:
            others = (e for e in _linked_from(page) if not was_run(e, targets))
            linked |= {e for e in others if not may_be_an_evening(e, beside=path)}
    yield from (read(path) for path in targets.folder.pages() if path in linked)


def _is_the_gms(path: str, targets: Targets) -> bool:
    text = targets.folder.text_if_readable(path)
    return is_filed_as_the_gms(path, targets) or is_marked_whole(text)


def _linked_from(page: Page) -> set[str]:
    """Returns the pages that it links to and does not already show whole."""
    shown = [each.link for each in page.walk() if isinstance(each, model.Embed) and each.blocks]
    whole = {page.path, *(link.id for link in shown if not link.heading)}
    return {link.id for link in links_in(page, "page") if link not in shown} - whole


def links_in(block: Block, kind: str) -> Iterator[Link]:
    spans = (span for each in block.walk() for span in each.spans)
    return (span for span in spans if isinstance(span, Link) and span.kind == kind)


def shared(page: Page) -> Page:
    """Returns the players' page. An empty embed goes, since its name may be a foe's."""

    def kept(block: Block) -> Block | None:
        if isinstance(block, model.Embed) and not isinstance(block, model.Picture):
            return block if block.blocks or block.link.kind == "entry" else None
        return block

    return replace(page, blocks=()) if page.gm_only else for_players(page).mapped(kept)


def for_chat(whole: Page, picks: Picks = goes_unasked) -> str:
    """Returns the players' page, in the little Markdown that chats understand."""
    page = with_only(picks, shared(whole))
    return "\n".join((f"**{page.name}**", *_lines(page))).strip()


def _lines(block: Block) -> list[str]:
    words = "".join(map(_marked, block.spans))
    inside = [line for each in block.blocks for line in _lines(each)]
    match block:
        case model.Picture() | model.Divider():
            return []
        case model.Embed() if block.blocks:
            return inside
        case model.Heading():
            return ["", f"**{block.text}**"]
        case model.Code():
            return ["", "```", *block.text.split("\n"), "```"]
        case model.TableRow():
            return [" | ".join(" ".join(cell.text.split()) for cell in block.blocks)]
        case model.Table():
            return ["", *inside]
        case model.ListItem():
            first, *rest = list(filter(None, inside)) or [""]
            marker = block.marker if block.done is None else "☐☑"[block.done]
            return [f"{marker} {first}", *(f"    {line}" for line in rest)]
        case model.Quote() | model.Callout():
            title = f"**{block.text}**" if block.text else ""
            return ["", *(f"> {line}" for line in (title, *inside) if line)]
    return ["", *words.split("\n"), *inside] if words else inside


def _marked(span: Span) -> str:
    text = span.text
    if isinstance(span, model.WebLink) and span.url != text:
        text = f"{text} ({span.url})"
    for style, mark in _MARKS.items():
        if style in span.styles and (words := text.strip()):
            text = text.replace(words, f"{mark}{words}{mark}")
    return text
