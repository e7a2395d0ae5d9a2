"""Finds the parts of a page that are plainly marked as the GM's, however that is worded.

The tint on the GM's screen and the players' copy both follow these marks, and nothing else.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import TypeVar

from tablekeep_rules.pages.model import (
    SECRET,
    Block,
    Cell,
    Heading,
    Link,
    ListItem,
    Page,
    Paragraph,
    Property,
    Span,
    Table,
    TableRow,
)
from tablekeep_rules.pages.obsidian import front_matter

B = TypeVar("B", bound=Block)
_GM = r"(?:gm|dm|game ?master|dungeon ?master)"
_THEM = r"(?:the |my |your )?(?:players?|party|pcs?)"
_THIS = r"(?: (?:this|that|it|these))?"
_NOT = r"(?:do not|don['’]?t|never|not to(?: be)?)"
# An order to keep something back, such as "don't tell the players".
_KEEP_BACK = (
    rf"(?:{_NOT} (?:tell|told|show|shown|reveal|revealed|shared?|read|mention|let){_THIS}"
    rf"(?: (?:out|aloud))?(?: (?:to|with))? {_THEM}(?: (?:know|see|read|find out))?"
    rf"|{_NOT} (?:reveal|share|read{_THIS} (?:aloud|out(?: loud)?))(?= ?[^\w ]|$| yet| until)"
    rf"|(?:keep|kept|hide|withhold){_THIS}(?: (?:a )?secret| hidden| back| away)? from {_THEM}"
    rf"|(?:hidden|secret) from {_THEM}|keep{_THIS} (?:secret|hidden)(?= ?[^\w ]|$| yet| until)"
    r"|(?:the )?(?:players|pcs) (?:do|must|should)(?: not|n['’]?t)(?: yet)? (?:know|see|read)"
    r"|(?:unknown|not known) to (?:the )?(?:players|pcs)|players,? keep out|(?:for )?my eyes only"
    rf"|not for {_THEM}(?:['’]s?)?(?: eyes)?)"
)
_WHOSE = (
    rf"(?:{_GM}|referee|judge|keeper)(?:['’]?s)?[ _-]?(?:only|notes?|eyes(?: only)?|info|secrets?)"
    rf"|(?:notes? )?for (?:the )?{_GM}(?: only)?|{_KEEP_BACK}"
)
_MARK = rf"(?:{_WHOSE}|{_GM}|secrets?|spoilers?|hidden|private)"
_ALONE = re.compile(rf"\W*{_MARK}\W*", re.I)
_ANYWHERE = re.compile(rf"\b{_MARK}\b", re.I)
_KIND = re.compile(rf"secret|{_MARK}\b", re.I)
# "The Secret Door" is only a name, but "Secret: the door" and "The door (secret)" are marked.
_TITLE = re.compile(
    rf"^[\W\d]*(?:{_GM}s?\b|{_MARK}(?:\W*$|:| [-–—] ))|\b(?:{_WHOSE})\b|[(\[]{_MARK}[)\]]"
    rf"|(?:[:,]| [-–—]) {_MARK}\W*$",
    re.I,
)
# Brackets that hold only a mark, and perhaps how long it holds, are about the words around them.
_TAG = re.compile(
    rf"(?<!\S)#{_MARK}(?![\w-])|[(\[](?:(?:but|please|sh+|note|{_GM})\W+)?(?:{_WHOSE}|{_GM}|secret)"
    rf"(?: about)?{_THIS}(?:,? (?:yet|for now|until|till|before|unless)\b[^()\[\]]{{0,80}})?"
    r"[.!]*[)\]]",
    re.I,
)
# A label opens a line, a sentence or brackets. With a colon it may also open a phrase, or have a
# capital: "Rats Secret: they talk", but not "Ask the GM: she knows".
_OPENING = r"(?:^[^\w\n]{0,4}|(?<=[.!?;…)\]\"”] )|(?<=[)\]]: )|[(\[])"
_IN_A_PHRASE = "".join(rf"(?<!\b{e} )" for e in ("the", "a", "your", "our", "my", "of", "s"))
_MIDWAY = rf"(?:(?<=[,:·/–—-] )|(?<=[–—])|(?<= ){_IN_A_PHRASE}(?-i:(?=[A-Z])))"
_LABEL, _TREASURE = (
    re.compile(rf"(?:{_OPENING}{words}(?::| [-–—] )|{_MIDWAY}{words}:)", re.I | re.M)
    for words in (_MARK, "(?:treasure|loot)")
)
_ASIDE = re.compile(
    rf"[(\[](?:secrets?\b|[^()\[\]]{{0,200}}?\b(?:secretly|in secret|{_WHOSE})\b)", re.I
)
# A chat's spoiler, and a comment that a slip such as a stray backtick has left as plain text.
_ENCLOSED = r"\|\|(?s:.+?\|\||\S.*)|(?s:%%.*?%%|<!--.*?-->)"
_STARTS = re.compile(
    rf"(?P<enclosed> ?(?:{_ENCLOSED}))|{_ASIDE.pattern}|{_LABEL.pattern}", re.I | re.M
)
_IN_A_NAME = re.compile(rf"{_TAG.pattern}|\W*\b(?:secretly\b|{_MARK}:).*", re.I)
# A slip, such as an indent, can leave a callout as plain text.
_SLIPPED = re.compile(rf"\[!(?:{_KIND.pattern})", re.I)
_HINT = re.compile(rf"\b(?:secretly|in secret|unbeknown(?:st)?|{_WHOSE})\b", re.I)


def names_the_gm(name: str) -> bool:
    """Returns whether a page or a folder is called something like "GM notes"."""
    return bool(_TITLE.search(name))


def is_gms_callout(kind: str, title: str) -> bool:
    return bool(_KIND.match(kind)) or names_the_gm(title)


def label_in(text: str) -> int | None:
    """Returns where a label such as "Secret:" begins. The rest of the text is the GM's."""
    return found.start() if (found := _LABEL.search(text)) else None


def secret_parts(text: str, starts: re.Pattern[str] = _STARTS) -> Iterator[tuple[int, int]]:
    """Yields where each secret among the words begins and ends.

    One in brackets or between bars ends with them. Any other runs on to the end of the text.
    """
    end = 0
    while found := starts.search(text, end):
        start, end = found.start(), len(text)
        if found.lastgroup == "enclosed":
            end = found.end()
        elif found[0].lstrip()[0] in "([":
            closed = end_of_brackets(text, start)
            # Brackets that hold only a label, as in "(Secret:) he lies", mark what follows.
            end = end if re.search(r":\W*$", text[start:closed]) else closed
            start = len(text[:start].rstrip(" "))
        yield start, end


def end_of_brackets(text: str, start: int) -> int:
    """A stray closing bracket further on, as after "1) this", is taken for the real end."""
    depth, lowest, end = 0, 1, len(text)
    for bracket in re.finditer(r"[()\[\]{}]", text[start:]):
        depth += 1 if bracket[0] in "([{" else -1
        if depth < lowest:
            lowest, end = depth, start + bracket.end()
    return end


def without_secrets(line: str) -> str:
    for start, end in list(secret_parts(line))[::-1]:
        line = line[:start] + line[end:]
    return line


def sounds_secret(sentence: str) -> bool:
    """No mark hides such a sentence, since a recap may well say "secretly"."""
    return bool(_HINT.search(sentence))


def public_name(name: str) -> str:
    """Returns an item's name without a tag, or a remark such as "secretly cursed"."""
    return _IN_A_NAME.sub("", name).strip()


def marked(page: Page) -> Page:
    """Sets `gm_only` on each block that is the GM's, and `SECRET` on each word that is."""
    page = _with_marked_parts(page.mapped(_with_marked_parts))
    if any(isinstance(e, Property) and _hides_the_page(e.name, e.text) for e in page.blocks):
        return as_the_gms(page)
    return _marked_by(page, _STARTS, _LABEL)


def with_treasure_marked(page: Page) -> Page:
    """Marks the treasure that has no block of its own, such as that in a table or in brackets."""

    def with_columns(block: Block) -> Block:
        if not isinstance(block, Table):
            return block
        headings = enumerate(f"{cell.text}:" for cell in block.blocks[0].blocks)
        columns = {at for at, text in headings if _TREASURE.match(text)}
        return replace(block, blocks=tuple(_with_marked(row, columns) for row in block.blocks))

    if not re.search("treasure|loot", page.whole_text, re.I):
        return page
    return _marked_by(page.mapped(with_columns), _TREASURE, _TREASURE)


def _marked_by(page: Page, starts: re.Pattern[str], label: re.Pattern[str]) -> Page:
    """Marks the words of each secret, and the cell or list that follows a label with no words."""

    def with_what_follows(block: B) -> B:
        parts, places = block.blocks, set[int]()
        for at, text in enumerate(each.text.rstrip() for each in parts[:-1]):
            if text.endswith(":") and any(e.end() == len(text) for e in label.finditer(text)):
                items = takewhile(
                    lambda n: isinstance(parts[n], ListItem), range(len(parts))[at + 1 :]
                )
                places.update([at + 1] if isinstance(parts[at + 1], Cell | Table) else items)
        return _with_marked(block, places)

    return with_what_follows(
        page.mapped(lambda e: with_what_follows(_with_marked_words(e, starts)))
    )


def is_marked_whole(text: str) -> bool:
    """Returns whether a page's front matter makes all of it the GM's, without parsing the rest."""
    listed = front_matter(text)[0].items()
    return any(_hides_the_page(name, ", ".join(values)) for name, values in listed)


def as_the_gms(block: B) -> B:
    spans, blocks = map(_as_secret, block.spans), map(as_the_gms, block.blocks)
    return replace(block, spans=tuple(spans), blocks=tuple(blocks), gm_only=True)


def marked_across_embeds(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """Marks a paragraph before it is cut at its embeds, since a secret may run past them."""
    words = [each.text for each in spans if not (isinstance(each, Link) and each.embeds)]
    if len(words) == len(spans):
        return spans
    whole = Paragraph(spans=spans)
    return (as_the_gms(whole) if _TAG.search("".join(words)) else _with_marked_words(whole)).spans


def _as_secret(span: Span) -> Span:
    return replace(span, styles=span.styles | {SECRET})


def _with_marked_words(block: Block, starts: re.Pattern[str] = _STARTS) -> Block:
    # Bars in code may be the walls of a map.
    text = "".join(e.text.replace("|", "/") if "code" in e.styles else e.text for e in block.spans)
    return with_secrets(block, list(secret_parts(text, starts)))


def with_secrets(block: Block, secrets: list[tuple[int, int]]) -> Block:
    """Cuts the spans where secrets begin and end. A link that a secret touches goes whole."""
    if block.gm_only or not secrets:
        return block
    hidden = bytearray(len(block.text))
    for start, end in secrets:
        hidden[start:end] = b"\1" * (end - start)
    spans, at = [], 0
    for span in block.spans:
        end = at + len(span.text)
        cuts = (n for n in range(at + 1, end) if hidden[n] != hidden[n - 1] and type(span) is Span)
        for start, stop in pairwise((at, *cuts, end)):
            part = replace(span, text=span.text[start - at : stop - at])
            spans.append(_as_secret(part) if any(hidden[start:stop]) else part)
        at = end
    return replace(block, spans=tuple(spans))


def _hides_the_page(name: str, value: str) -> bool:
    if name.lower() in ("tags", "tag", "visibility"):
        return any(map(_ALONE.fullmatch, value.split(",")))
    return bool(_ALONE.fullmatch(name)) and value.lower() in ("true", "yes")


def _with_marked_parts(block: B) -> B:
    parts = list(block.blocks)
    if isinstance(block, Table):
        headings = enumerate(cell.text for cell in parts[0].blocks)
        columns = {at for at, text in headings if _ANYWHERE.search(text) or _STARTS.search(text)}
        parts = [_with_marked(row, columns) for row in parts]
        block = replace(block, blocks=tuple(parts))
    places: set[int] = set()
    for at in range(len(parts)):
        if at not in places:
            places.update(range(at, _end_of_secret(parts, at)))
    return _with_marked(block, places)


def _with_marked(block: B, places: set[int]) -> B:
    parts = (as_the_gms(each) if at in places else each for at, each in enumerate(block.blocks))
    return replace(block, blocks=tuple(parts)) if places else block


def _end_of_secret(blocks: list[Block], at: int) -> int:
    """Returns the place after the secret that begins at `at`, or `at` if none does."""
    block, later = blocks[at], range(at + 1, len(blocks))
    if isinstance(block, Heading) and (names_the_gm(block.text) or _TAG.search(block.text)):
        ends = (n for n in later if isinstance(b := blocks[n], Heading) and b.level <= block.level)
        return next(ends, len(blocks))
    if _is_a_lead_in(block) and "\n" not in block.text:
        return at + 1
    # A label with nothing after it stands for the list or the block that follows.
    if at and _is_a_lead_in(blocks[at - 1]) and not isinstance(block, Heading):
        others = (n for n in later if not isinstance(blocks[n], ListItem))
        return next(others, len(blocks)) if isinstance(block, ListItem) else at + 1
    if isinstance(block, ListItem | TableRow) and block.blocks:
        first = block.blocks[0]
        is_labelled = _ALONE.fullmatch(first.text) or label_in(first.text) == 0
        is_heading_row = isinstance(block, TableRow) and not at
        is_tagged = any(_TAG.search(each.text) for each in block.blocks)
        return at + bool((is_labelled or is_tagged) and not is_heading_row)
    is_tagged = bool(_TAG.search(block.text)) and not isinstance(block, Cell)
    return at + bool(block.gm_only or is_tagged or _SLIPPED.search(block.text))


def _is_a_lead_in(block: Block) -> bool:
    line = block.text.rpartition("\n")[2] if isinstance(block, Paragraph) else ""
    return bool(_ALONE.fullmatch(line)) and not line.endswith((".", "!", "?", '"', "”"))
