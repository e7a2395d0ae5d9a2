"""Cuts the players' copy of a page into passages, so that the GM picks what leaves.

No list of marks can know every way to word a secret. So only what was written for the players goes
unasked, which is told by its form: a quotation, a handout or a recap, without its asides.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

from tablekeep_rules.editing.journal.handouts import DIRECTION, HANDOUT_KINDS
from tablekeep_rules.pages import model
from tablekeep_rules.pages.gm_only import end_of_brackets, sounds_secret, with_secrets
from tablekeep_rules.pages.model import Block, Page
from tablekeep_rules.pages.roles import is_among_handouts, is_recap
from tablekeep_rules.views.secrets import for_players

B = TypeVar("B", bound=Block)
# A price, a bonus or some dice, such as "(50 gp)", is no remark.
_OPENING = re.compile(r"[(\[{](?![+−-]?d?\d[\w,.+−-]*(?: \w{1,6})?[)\]])(?=[^)\]}]*\w)")
# A label of a few words, unless it names who is speaking.
_LABEL = re.compile(r"(?:[^\W\d][\w'’]* ){0,2}[^\W\d][\w'’]*: +(?![\"“‘'\s]).*")
_SENTENCE_END = re.compile(r"[.!?][\"”’']?\s+|\n")


class Passage(NamedTuple):
    """The words of one block without its asides, or else one of those asides."""

    path: str
    line: int
    words: str
    goes_unasked: bool = False
    # Whether it is an aside, or stands under a heading that has one.
    is_aside: bool = False


Picks = Callable[[Passage], bool]


def goes_unasked(passage: Passage) -> bool:
    return passage.goes_unasked


def passages_of(public: Page) -> list[Passage]:
    found: list[Passage] = []

    def note(passage: Passage) -> bool:
        found.append(passage)
        return True

    _marked(public, note)
    return list(dict.fromkeys(found))


def with_only(picks: Picks, public: Page) -> Page:
    return for_players(_marked(public, picks))


def asides_in(block: Block) -> list[str]:
    """Returns the words in brackets or after a label, and the sentences that sound secret."""
    found = (each.text[slice(*part)].strip() for each in block.walk() for part in _asides(each))
    return list(dict.fromkeys(found))


def without_asides(block: B) -> B:
    return for_players(_with_hidden(block, lambda _: False, keeps_the_rest=True))


def _marked(page: Page, picks: Picks, *, in_doubt: bool = False) -> Page:
    """Marks all that is not picked as the GM's."""
    is_theirs = is_recap(page.path) or is_among_handouts(page.path)
    blocks: list[Block] = []
    # The level of the heading with an aside that this stands under, or 0.
    level = 0
    for block in page.blocks:
        if isinstance(block, model.Heading) and (not level or block.level <= level):
            level = block.level * bool(asides_in(block))
        is_doubted = in_doubt or bool(level)
        if isinstance(block, model.Divider):
            blocks += [block] * bool(blocks and not blocks[-1].gm_only)
        elif block.blocks and isinstance(inner := block.blocks[0], Page):
            inner = _marked(inner, picks, in_doubt=is_doubted)
            is_empty = all(each.gm_only for each in inner.blocks)
            blocks.append(replace(block, blocks=(inner,), gm_only=is_empty))
        else:
            is_free = (is_theirs or _is_a_handout(block)) and not is_doubted
            whole = Passage(page.path, block.line, "", is_free, is_doubted)
            blocks.append(_with_picked(block, whole, picks))
    return replace(page, blocks=tuple(blocks))


def _is_a_handout(block: Block) -> bool:
    is_titled = isinstance(block, model.Callout) and block.kind in HANDOUT_KINDS
    is_filed = isinstance(block, model.Picture) and is_among_handouts(block.link.id)
    return is_titled or is_filed or isinstance(block, model.Quote)


def _with_picked(block: Block, whole: Passage, picks: Picks) -> Block:
    asides, aside = asides_in(block), whole._replace(goes_unasked=False, is_aside=True)
    words = " ".join((without_asides(block) if asides else block).whole_text.split())
    is_kept = bool(words) and picks(whole._replace(words=words))
    kept = {each for each in asides if picks(aside._replace(words=each))}
    if not (is_kept or kept):
        return replace(block, gm_only=True)
    return _with_hidden(block, kept.__contains__, keeps_the_rest=is_kept)


def _with_hidden(block: B, keeps: Callable[[str], bool], *, keeps_the_rest: bool) -> B:
    def change(each: Block) -> Block:
        text, asides = each.text, list(_asides(each))
        hidden = [part for part in asides if not keeps(text[slice(*part)].strip())]
        edges = (0, *(edge for part in asides for edge in part), len(text))
        rest = [] if keeps_the_rest else list(pairwise(edges))[::2]
        return with_secrets(each, hidden + rest)

    block = block.mapped(change)
    return replace(block, spans=change(block).spans)


def _asides(block: Block) -> Iterator[tuple[int, int]]:
    """Yields where each aside begins and ends. They come in order, and none overlap."""
    if isinstance(block, model.Embed | model.Code):
        return
    text = block.text
    done = direction.end() if (direction := DIRECTION.match(text)) else 0
    ends = (each.end() for each in _SENTENCE_END.finditer(text))
    found = []
    for start, end in pairwise((done, *(each for each in ends if each > done), len(text))):
        if label := _LABEL.match(text, start):
            found.append(label.span())
        elif sounds_secret(text[start:end]):
            found.append((start, end))
    for opening in _OPENING.finditer(text, done):
        start = len(text[: opening.start()].rstrip(" "))
        found.append((start, end_of_brackets(text, opening.start())))
    for start, end in sorted(found, key=lambda part: (part[0], -part[1])):
        if text[max(start, done) : end].strip():
            yield max(start, done), end
            done = end
