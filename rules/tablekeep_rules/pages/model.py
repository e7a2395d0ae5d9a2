"""A page as a tree of blocks and spans, which the screen, the printer and the players all get.

Every block keeps its words in `spans` and its parts in `blocks`, and nowhere else. So code that
walks the tree, as that which removes secrets does, needs to know no kind of block.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

# The style of the words that the GM sees tinted and the players never get.
SECRET = "secret"


@dataclass(frozen=True)
class Span:
    """A run of text, in which a line break is a line break."""

    text: str
    # Any of "strong", "em", "s", "mark", "code" and `SECRET`.
    styles: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Link(Span):
    """A link to something in the library. `kind` and `id` say what it was found to name."""

    target: str
    # A heading, or a caret and a block's id.
    heading: str = ""
    embeds: bool = False
    # "page", "picture", "character", "foe", "encounter" or "entry"; empty if it names nothing.
    kind: str = ""
    # For a page or a picture, its path in the journal.
    id: str = ""


@dataclass(frozen=True, kw_only=True)
class WebLink(Span):
    """An address on the web, which only a click ever opens."""

    url: str


@dataclass(frozen=True, kw_only=True)
class Block:
    """A part of a page. It stands in the file from `line` up to `end`, counted from 0."""

    line: int = 0
    end: int = 0
    spans: tuple[Span, ...] = ()
    blocks: tuple[Block, ...] = ()
    # The id by which a link can name it, as in [[Page#^id]].
    anchor: str = ""
    # Whether it is marked as the GM's, or lies within something that is.
    gm_only: bool = False

    @property
    def text(self) -> str:
        """Its own words, without those of the blocks inside it."""
        return "".join(span.text for span in self.spans)

    @property
    def whole_text(self) -> str:
        return "\n".join(text for each in self.walk() if (text := each.text))

    def walk(self) -> Iterator[Block]:
        yield self
        for block in self.blocks:
            yield from block.walk()

    def mapped(self, change: Callable[[Block], Block | None]) -> Self:
        """Changes every block inside, the innermost first. An answer of None removes one."""
        if not self.blocks:
            return self
        changed = (change(block.mapped(change)) for block in self.blocks)
        return replace(self, blocks=tuple(filter(None, changed)))

    def with_spans(self, pattern: re.Pattern[str], make: Callable[[re.Match[str]], Span]) -> Self:
        """Turns each match in this block's plain text, outside code, into a span of its own."""
        spans: list[Span] = []
        for span in self.spans:
            done = 0
            is_plain = type(span) is Span and "code" not in span.styles
            for found in pattern.finditer(span.text) if is_plain else ():
                spans.append(replace(span, text=span.text[done : found.start()]))
                spans.append(replace(make(found), styles=span.styles))
                done = found.end()
            spans.append(replace(span, text=span.text[done:]) if done else span)
        if len(spans) == len(self.spans):
            return self
        return replace(self, spans=tuple(span for span in spans if span.text))


class Paragraph(Block):
    """Some lines of text."""


class Quote(Block):
    """A quotation, whose words are in its blocks."""


class Divider(Block):
    """A line across the page."""


class Table(Block):
    """A table. Its blocks are its rows, of which the first holds the headings."""


class TableRow(Block):
    """A row of a table. Its blocks are its cells."""


class Embed(Block):
    """Something shown in place. Its one span is the link; a page's content is its one block."""

    @property
    def link(self) -> Link:
        assert isinstance(self.spans[0], Link)
        return self.spans[0]


@dataclass(frozen=True, kw_only=True)
class Picture(Embed):
    """A picture, with the width in pixels that the page asks for, or 0."""

    width: int = 0


@dataclass(frozen=True, kw_only=True)
class Heading(Block):
    """A heading, from level 1 to level 6."""

    level: int


@dataclass(frozen=True, kw_only=True)
class Cell(Block):
    """A cell of a table, aligned "left", "center" or "right"."""

    align: str = "left"


@dataclass(frozen=True, kw_only=True)
class ListItem(Block):
    """One item of a list, whose words are in its blocks. A task is done or not; others are None."""

    marker: str = "•"
    done: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Callout(Block):
    """A box whose spans are its title. Its kind is in lower case; None cannot be folded."""

    kind: str
    folded: bool | None = None

    @property
    def kind_in_words(self) -> str:
        """Its kind as a title, such as "Warning" or "GM only"."""
        words = re.sub("[-_]", " ", self.kind).capitalize()
        return re.sub(r"(?i)\b(?:gm|dm|npc|faq|tldr)\b", lambda found: found[0].upper(), words)


class Code(Block):
    """Text that is shown as typed."""


@dataclass(frozen=True, kw_only=True)
class Property(Block):
    """One entry of the front matter, whose spans are its value."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Page(Block):
    """A whole page, or the part of one that is embedded in another."""

    path: str = ""

    @property
    def name(self) -> str:
        return name_of(self.path)

    def section(self, heading: str) -> tuple[Block, ...]:
        """Returns a heading with all that is under it, or the block that "^id" names."""
        if heading.startswith("^"):
            return tuple(b for b in self.blocks if any(e.anchor == heading[1:] for e in b.walk()))
        found = self.blocks
        for name in filter(None, heading.split("#")):
            found = _under(found, name)
        return found


def name_of(path: str) -> str:
    """Returns what a page, a picture or a folder is called."""
    name = path.rpartition("/")[2]
    return name[:-3] if is_page(name) else name


def is_page(path: str) -> bool:
    return path.lower().endswith(".md")


def is_picture(path: str) -> bool:
    # An SVG file can name other files, so it is not among them.
    return path.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp"))


def _under(blocks: tuple[Block, ...], name: str) -> tuple[Block, ...]:
    headings = [(at, each) for at, each in enumerate(blocks) if isinstance(each, Heading)]
    for start, heading in headings:
        # Obsidian leaves a heading's punctuation out of the links that it writes.
        if re.findall(r"\w+", heading.text.casefold()) == re.findall(r"\w+", name.casefold()):
            ends = (at for at, each in headings if at > start and each.level <= heading.level)
            return blocks[start : next(ends, None)]
    return ()
