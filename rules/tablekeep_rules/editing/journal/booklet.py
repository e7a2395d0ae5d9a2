"""Decides which pages go into a booklet, and words a page for a chat."""

from __future__ import annotations

import posixpath
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from tablekeep_rules.documents.file_names import folded
from tablekeep_rules.editing.journal.reading import read_page, with_comments
from tablekeep_rules.editing.journal.tables import tables_on
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.journal.withheld import is_filed_as_the_gms, is_unplayed, was_run
from tablekeep_rules.editing.recap import is_named_as_an_evening, is_recap
from tablekeep_rules.pages import model
from tablekeep_rules.pages.model import Block, Link, Page, Span, is_among_subjects, name_of
from tablekeep_rules.views.secrets import for_players

_INDEXED_AT_A_TIME = 20
_MARKS = {"code": "`", "em": "*", "strong": "**", "s": "~~"}


class Booklet(NamedTuple):
    """Names the pages to print."""

    title: str
    paths: tuple[str, ...]
    # Whether the pages that they link to follow, such as an evening's people and places.
    with_linked: bool = False
    # Whether they are all of a folder, and so were not picked one by one.
    is_a_folder: bool = False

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


def kept_back(booklet: Booklet, targets: Targets) -> Generator[float, None, list[str]]:
    """Returns the pages of a folder that the players do not get. It pauses after each page.

    They are the GM's own pages, unplayed evenings, and pages that only those or secrets link to.
    Parsing is slow, so a page outside the folder is parsed only if it may bear on that.
    """
    withheld, linked, in_sight = set[str](), set[str](), set[str]()
    while targets.folder.index_more(_INDEXED_AT_A_TIME):
        yield 0
    own = set(booklet.paths)
    undecided, tables = set(own), set[str]()
    for path in sorted(targets.folder.pages(), key=lambda each: each not in own):
        yield 0
        if not (path in own or (undecided and _may_link_to(undecided, tables, path, targets))):
            continue
        page = read_page(path, targets)
        linked |= {each.id for each in links_in(page, "page")} - {path}
        if page.gm_only or is_filed_as_the_gms(path, targets) or is_unplayed(path, targets):
            withheld.add(path)
        else:
            in_sight |= {each.id for each in links_in(_shared(page), "page")} - {path}
        if path in own:
            tables |= {folded(each.name) for each in tables_on(targets.folder, path)}
        undecided -= in_sight | withheld
    withheld |= {e for e in linked - in_sight if not (was_run(e, targets) or is_recap(e))}
    return [each for each in booklet.paths if each in withheld]


def _may_link_to(wanted: set[str], tables: set[str], source: str, targets: Targets) -> bool:
    """Says by the index whether a page may link to those pages, or to tables of those names."""
    text = targets.folder.text_if_readable(source)
    # The index lacks a link whose address is defined on a line of its own.
    if "]:" in text:
        return True
    # An embedded page brings its own links, and the index may cut an odd address short.
    has_embeds, has_addresses = "![" in text, "](" in text
    for name in chain(*targets.folder.targets.get(source, {}).values()):
        link = targets.looked_up(Link("", target=name), source)
        if link.kind == "page" and (has_embeds or link.id in wanted):
            return True
        if not link.kind and (has_addresses or folded(name) in tables):
            return True
    return False


def pages_of(booklet: Booklet, targets: Targets, *, players: bool) -> Iterator[Page]:
    """Reads a booklet's pages. For the players, a link inside a secret brings in nothing."""

    def read(path: str) -> Page:
        page = read_page(path, targets)
        return _shared(page) if players else with_comments(page, targets.folder.text(path))

    def is_wanted(path: str) -> bool:
        """A page that is wholly the GM's is left out, name and all."""
        return not (players and (is_filed_as_the_gms(path, targets) or read(path).gm_only))

    linked: set[str] = set()
    for path in filter(is_wanted, booklet.paths) if booklet.paths[1:] else booklet.paths:
        yield (page := read(path))
        shown = {each.path for each in page.walk() if isinstance(each, Page)}
        others = {link.id for link in links_in(page, "page")} - shown
        linked |= {e for e in others if not _may_be_an_evening(e, path, targets, players=players)}
    if booklet.with_linked:
        yield from (
            read(path) for path in targets.folder.pages() if path in linked and is_wanted(path)
        )


def _may_be_an_evening(path: str, evening: str, targets: Targets, *, players: bool) -> bool:
    """Returns whether a page that an evening links to is to be taken for another evening.

    Among pages in no folder nothing tells a person from next week's plot, so the players get none.
    """
    folder = posixpath.dirname(path)
    if is_named_as_an_evening(path) or was_run(path, targets):
        return True
    if not folder:
        return players
    return folder == posixpath.dirname(evening) and not is_among_subjects(path)


def links_in(block: Block, kind: str) -> Iterator[Link]:
    spans = (span for each in block.walk() for span in each.spans)
    return (span for span in spans if isinstance(span, Link) and span.kind == kind)


def _shared(page: Page) -> Page:
    """Returns the players' page. An empty embed goes, since its name may be a foe's."""

    def kept(block: Block) -> Block | None:
        if isinstance(block, model.Embed) and not isinstance(block, model.Picture):
            return block if block.blocks or block.link.kind == "entry" else None
        return block

    return replace(page, blocks=()) if page.gm_only else for_players(page).mapped(kept)


def for_chat(path: str, targets: Targets) -> str:
    """Returns the players' page, in the little Markdown that chats understand."""
    page = _shared(read_page(path, targets))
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
