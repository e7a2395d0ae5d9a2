"""Finds the treasure on a page: a [!treasure] callout, or a sentence that begins "Treasure:"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.treasure_text import Find
from tablekeep_rules.pages.folder import PageFolder
from tablekeep_rules.pages.gm_only import label_in
from tablekeep_rules.pages.model import (
    SECRET,
    Block,
    Callout,
    Link,
    ListItem,
    Page,
    Paragraph,
    Span,
)
from tablekeep_rules.pages.parsing import parse

_LABEL = re.compile(r"(?:treasure|loot):\s*", re.I)
_LATER_LINE = re.compile(r"(?:(?<=[.!?] )|(?<=\n))(?:treasure|loot): *\S.*", re.I)
# An amount, but not the number of a room, as in "12. The vault".
_AMOUNT = re.compile(r"(?:^|, | and )(?:\$ ?\d|\d*d\d|\d[\d,]*(?:\.\d+)? ?[^\W\d])", re.I)
_KEY_LETTERS, _ALIKE = 300, 0.6


class TreasureBlock(Callout):
    """Some treasure, which is listed in its spans. Its blocks are notes about it."""


class TreasureTitle(Paragraph):
    """What some treasure is called. It is the first of its notes."""


def set_apart(page: Page) -> Page:
    """Gives treasure that is named in the middle of a paragraph a paragraph of its own."""

    def cut_up(block: Block) -> tuple[Block, ...]:
        # A numbered item may be a table's result, which is rolled as one text.
        if isinstance(block, ListItem) and block.marker[:-1].isdigit():
            return block.blocks
        return tuple(part for each in block.blocks for part in _cut_at_treasure(each))

    if not any(_LATER_LINE.search(each.text) for each in page.walk()):
        return page
    page = page.mapped(lambda block: replace(block, blocks=cut_up(block)))
    return replace(page, blocks=cut_up(page))


def _cut_at_treasure(block: Block) -> Iterator[Block]:
    text, cuts = block.text, [0]
    if type(block) is Paragraph and not _LABEL.match(text):
        for found in _LATER_LINE.finditer(text):
            # Cut off from its opening bracket, a remark would be handed out.
            if block.gm_only or SECRET not in _between(block, *found.span())[0].styles:
                cuts += found.span()
    if not cuts[1:]:
        yield block
        return
    for start, end in pairwise((*cuts, len(text))):
        if words := text[start:end].strip():
            first = text.index(words, start)
            yield replace(block, spans=_between(block, first, first + len(words)))


def _between(block: Block, start: int, end: int) -> tuple[Span, ...]:
    spans, at = [], 0
    for span in block.spans:
        if words := span.text[max(start - at, 0) : max(end - at, 0)]:
            spans.append(replace(span, text=words))
        at += len(span.text)
    return tuple(spans)


def _lists_things(spans: Sequence[Span]) -> bool:
    """Returns whether words have an amount or are only links, unlike "The captain's locker"."""
    between = "".join(each.text for each in spans if not isinstance(each, Link))
    return bool(_AMOUNT.search(Block(spans=tuple(spans)).text)) or not between.strip(", ")


def recognise(block: Block, targets: Targets | None = None) -> Block:
    notes: tuple[Block, ...] = ()
    if type(block) is Callout and block.kind in ("treasure", "loot"):
        lists: list[Block] = [e for e in block.blocks if type(e) is ListItem and e.blocks]
        is_named = not _lists_things(block.spans)
        # With no title, its first paragraph lists the treasure. Under a name, it may be a note.
        for first in (each for each in block.blocks[:1] if type(each) is Paragraph):
            is_a_list = _lists_things(first.spans) and not first.text.endswith(".")
            lists[:0] = [first] * (not block.spans or (is_named and is_a_list))
        if is_named and lists:
            bold = (replace(each, styles=each.styles | {"strong"}) for each in block.spans)
            notes = (TreasureTitle(spans=tuple(bold)),)
        else:
            lists.insert(0, block)
        lines = [e.blocks[0].spans if type(e) is ListItem else e.spans for e in lists]
        # A label such as "Secret:" hides the rest of its line, which must then end.
        has_label = any(label_in(Block(spans=line).text) is not None for line in lines)
        between = Span("\n" if has_label else ", ")
        spans = [span for line in lines if line for span in (between, *line)][1:]
        notes += tuple(each for each in block.blocks if each not in lists)
    elif type(block) is Paragraph and (label := _LABEL.match(block.text)):
        spans = list(_between(block, label.end(), len(block.text)))
    else:
        return block
    if not spans:
        return block
    found = TreasureBlock(kind="treasure", spans=tuple(spans), blocks=notes)
    return replace(found, line=block.line, end=block.end, anchor=block.anchor)


def find_of(block: Block, folder: PageFolder, path: str, what: str = "page") -> Find:
    """Returns what a block gives, under a key that outlasts edits and the page's renaming."""
    text, words = folder.text_if_readable(path), block.text[:_KEY_LETTERS]
    lines = text.split("\n")
    own = lines[block.line : block.end]
    start = f"{what}:{sum(lines[at : at + len(own)] == own for at in range(block.line))}:"

    def was_known_as(key: str) -> bool:
        where, _, earlier = key.removeprefix(start).partition("\n")
        if not key.startswith(start) or (where != path and where in folder.files):
            return False
        if earlier == words or where != path:
            return earlier == words
        found = map(recognise, set_apart(parse(text, path)).walk())
        is_gone = all(each.text[:_KEY_LETTERS] != earlier for each in found)
        return is_gone and SequenceMatcher(None, earlier, words).ratio() >= _ALIKE

    return Find(f"{start}{path}\n{words}", block.text, was_known_as)
