"""Finds the treasure on a page: a [!treasure] callout, or a line that begins "Treasure:"."""

from __future__ import annotations

import re
from dataclasses import replace
from zlib import crc32

from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.treasure import Find
from tablekeep_rules.pages.folder import PageFolder
from tablekeep_rules.pages.model import Block, Callout, ListItem, Paragraph, Span

_LABEL = re.compile(r"(?:treasure|loot):\s*", re.I)


class TreasureBlock(Callout):
    """Some treasure, which is listed in its spans. Its blocks are notes about it."""


def recognise(block: Block, targets: Targets) -> Block:
    notes: tuple[Block, ...] = ()
    if type(block) is Callout and block.kind in ("treasure", "loot"):
        # With no title, its first paragraph lists the treasure, and so does any list.
        untitled = (b for b in block.blocks[:1] if type(b) is Paragraph and not block.spans)
        lists = [block, *untitled, *(e for e in block.blocks if type(e) is ListItem and e.blocks)]
        lines = [e.blocks[0].spans if type(e) is ListItem else e.spans for e in lists]
        spans = [span for line in lines if line for span in (Span(", "), *line)][1:]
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
    """Returns the treasure under a key that outlasts edits around it, and the page's renaming."""
    lines = folder.text_if_readable(path).split("\n")
    own = lines[block.line : block.end]
    twins = sum(lines[at : at + len(own)] == own for at in range(block.line))
    start = f"page:{crc32(block.text.encode(errors='replace')):x}:{twins}:"
    return Find(start + path, block.text, lambda key: _is_orphan(key, start, folder))


def _is_orphan(key: str, start: str, folder: PageFolder) -> bool:
    return key.startswith(start) and key.removeprefix(start) not in folder.files
