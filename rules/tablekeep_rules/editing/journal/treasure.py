"""Finds the treasure on a page: a [!treasure] callout, or a line that begins "Treasure:"."""

from __future__ import annotations

import re
from dataclasses import replace
from difflib import SequenceMatcher

from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.treasure_text import Find
from tablekeep_rules.pages.folder import PageFolder
from tablekeep_rules.pages.gm_only import label_in
from tablekeep_rules.pages.model import Block, Callout, ListItem, Paragraph, Span
from tablekeep_rules.pages.parsing import parse

_LABEL = re.compile(r"(?:treasure|loot):\s*", re.I)
_KEY_LETTERS, _ALIKE = 300, 0.6


class TreasureBlock(Callout):
    """Some treasure, which is listed in its spans. Its blocks are notes about it."""


def recognise(block: Block, targets: Targets | None = None) -> Block:
    notes: tuple[Block, ...] = ()
    if type(block) is Callout and block.kind in ("treasure", "loot"):
        # With no title, its first paragraph lists the treasure, and so does any list.
        untitled = (b for b in block.blocks[:1] if type(b) is Paragraph and not block.spans)
        lists = [block, *untitled, *(e for e in block.blocks if type(e) is ListItem and e.blocks)]
        lines = [e.blocks[0].spans if type(e) is ListItem else e.spans for e in lists]
        # A label such as "Secret:" hides the rest of its line, which must then end.
        has_label = any(label_in(Block(spans=line).text) is not None for line in lines)
        between = Span("\n" if has_label else ", ")
        spans = [span for line in lines if line for span in (between, *line)][1:]
        notes = tuple(each for each in block.blocks if each not in lists)
    elif type(block) is Paragraph and (label := _LABEL.match(block.text)):
        spans, skipped = [], label.end()
        for span in block.spans:
            spans += [replace(span, text=rest)] if (rest := span.text[skipped:]) else []
            skipped = max(skipped - len(span.text), 0)
    else:
        return block
    if not spans:
        return block
    found = TreasureBlock(kind="treasure", spans=tuple(spans), blocks=notes)
    return replace(found, line=block.line, end=block.end, anchor=block.anchor)


def find_of(block: TreasureBlock, folder: PageFolder, path: str) -> Find:
    """Returns the treasure under a key that outlasts edits, rewording and the page's renaming."""
    text, words = folder.text_if_readable(path), block.text[:_KEY_LETTERS]
    lines = text.split("\n")
    own = lines[block.line : block.end]
    start = f"page:{sum(lines[at : at + len(own)] == own for at in range(block.line))}:"

    def was_known_as(key: str) -> bool:
        where, _, earlier = key.removeprefix(start).partition("\n")
        if not key.startswith(start) or (where != path and where in folder.files):
            return False
        if earlier == words or where != path:
            return earlier == words
        found = (e for e in map(recognise, parse(text, path).walk()) if type(e) is TreasureBlock)
        is_gone = all(each.text[:_KEY_LETTERS] != earlier for each in found)
        return is_gone and SequenceMatcher(None, earlier, words).ratio() >= _ALIKE

    return Find(f"{start}{path}\n{words}", block.text, was_known_as)
