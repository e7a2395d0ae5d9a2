"""Finds words in the library's pages, notes and logs, a little at a time.

There is no index of words. Each text is kept without case or accents, and scanning all of those
is quick enough for a keystroke.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import groupby, islice, tee
from typing import NamedTuple

from tablekeep_rules.documents import diary
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.lookup.search import fold
from tablekeep_rules.engine.fight.history import LogEntry
from tablekeep_rules.library.library import Library
from tablekeep_rules.pages.folder import NOTES
from tablekeep_rules.pages.model import name_of

_LINES_FROM_EACH, _MOST_WORDS, _EXCERPT_LETTERS = 3, 12, 160
_MISSPELT_LETTERS = range(5, 25)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_MARKUP = re.compile(r"^[>#\s|]*(?:\[![^\]]*\][-+]?|[-*+] )?|!?\[\[|\]\]|[*`]+|==|~~|%%|\|\s*$")
_fold_run = lru_cache(maxsize=50_000)(fold)


class Source(NamedTuple):
    """A text to search: a page of a campaign, or one part of another document."""

    document: Document
    # A page's path, or else "Notes", "Diary" and the like.
    part: str
    # It differs once the text has changed.
    stamp: object
    read: Callable[[], str]

    @property
    def is_page(self) -> bool:
        return isinstance(self.document, Campaign)

    @property
    def name(self) -> str:
        return name_of(self.part) if self.is_page else self.document.shown_name


class FoundLine(NamedTuple):
    """A line that holds the words, counted from 0. A page found by its name has None."""

    source: Source
    number: int | None
    word: str

    @property
    def line(self) -> str:
        if self.number is None:
            return ""
        return "".join(self.source.read().split("\n", self.number + 1)[self.number :][:1])

    def excerpt(self, lead: int) -> str:
        """Returns the line without Markdown, from at most `lead` letters before the word."""
        line = " ".join(_MARKUP.sub("", self.line).replace("|", " · ").split())
        at = _plain(line).decode(errors="replace").find(self.word)
        start = line.find(" ", at - lead, at) + 1 or at if at > lead else 0
        return "…" * bool(start) + line[start : start + _EXCERPT_LETTERS]


class WordSearch:
    """Keeps each text ready to be searched until it changes."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str, str], tuple[object, bytes]] = {}

    def ready(self, source: Source) -> bytes:
        key = source.document.kind, source.document.id, source.part
        kept = self._kept.get(key)
        if not kept or not (kept[0] is source.stamp or kept[0] == source.stamp):
            kept = self._kept[key] = source.stamp, _plain(source.read())
        return kept[1]

    def find(self, query: str, sources: Iterable[Source]) -> Iterator[FoundLine | None]:
        """Yields what has the words or, if nothing has, what has words that are one typo away."""
        first, again = tee(sources)
        has_found = False
        for found in self._as_typed(query, first):
            has_found |= found is not None
            yield found
        words = _plain(query).split()[:_MOST_WORDS]
        if has_found or not any(len(word) in _MISSPELT_LETTERS for word in words):
            return
        listed, spelt = list(again), []
        for word in words:
            near = b""
            for source in listed if len(word) in _MISSPELT_LETTERS else ():
                if word in (text := self.ready(source)):
                    near = word
                    break
                near = near or _near_spelling(word, text)
                yield None
            spelt.append(near or word)
        if spelt != words:
            yield from self._as_typed(b" ".join(spelt).decode(errors="replace"), listed)

    def _as_typed(self, query: str, sources: Iterable[Source]) -> Iterator[FoundLine | None]:
        """Yields pages of that name, lines with the phrase, and then the words in any order.

        None comes between them, so that the caller can pause a search at any point.
        """
        phrase = b" ".join(_plain(query).split())
        words = sorted(phrase.split()[:_MOST_WORDS], key=len, reverse=True)
        listed, in_any_order, apart = [], [], []
        for source in sources if words else ():
            name = _plain(source.part[:-3]) if source.is_page else b""
            listed.append((source, name))
            is_named = name and all(word in name for word in words)
            yield FoundLine(source, None, "") if is_named else None
        for source, name in listed:
            text, wanted = self.ready(source), [word for word in words if word not in name]
            if all(word in text for word in wanted):
                yield from (lines := _lines(source, text, [phrase]))
                if wanted and not lines:
                    in_any_order.append((source, text, wanted))
            yield None
        for source, text, wanted in in_any_order:
            yield from (lines := _lines(source, text, wanted))
            apart += [] if lines else _lines(source, text, wanted[:1])[:1]
            yield None
        yield from apart


def _near_spelling(word: bytes, text: bytes) -> bytes:
    """Returns the first word of a text that is a letter or a swap away from this one, or b""."""
    half = len(word) // 2
    if not word.isalpha() or (word[: half - 1] not in text and word[half + 1 :] not in text):
        return b""
    slips = (
        word[:at] + middle + word[at + 2 :]
        for at in range(1, len(word))
        for pair in [word[at : at + 2]]
        for middle in (b"[a-z]?" + pair[1:], b"[a-z]" + pair, pair[::-1])
    )
    found = re.search(rb"\b(?:%s)\b" % b"|".join(slips), text)
    return found[0] if found else b""


def _lines(source: Source, text: bytes, words: list[bytes]) -> list[FoundLine]:
    def numbers() -> Iterator[int]:
        end = 0
        while (at := text.find(words[0], end)) >= 0:
            end = text.find(b"\n", at) + 1 or len(text)
            line = text[text.rfind(b"\n", 0, at) + 1 : end]
            if all(word in line for word in words):
                yield text.count(b"\n", 0, at)

    return [FoundLine(source, n, words[0].decode()) for n in islice(numbers(), _LINES_FROM_EACH)]


def _plain(text: str) -> bytes:
    """Folds a text and keeps its lines. Bytes take half the room of a text with one curly quote."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: _fold_run(run[0]), text)
    return text.encode(errors="replace").lower()


def pages_in(library: Library, campaign: Campaign) -> Iterator[Source]:
    journal = library.journal(campaign)
    if campaign.notes and NOTES not in journal.files:
        # They become this page as soon as the journal is opened.
        yield Source(campaign, journal.unused("Notes.md"), campaign, lambda: campaign.notes)
    for path in journal.pages():
        read = partial(journal.text_if_readable, path)
        yield Source(campaign, path, journal.files.get(path), read)


def everything_in(library: Library, first: Campaign | None) -> Iterator[Source]:
    """Yields the pages, beginning with those of one campaign, and then all notes and logs."""
    for campaign in sorted(library.documents(Campaign), key=lambda each: each != first):
        yield from pages_in(library, campaign)
    for who in library.documents(Character):
        yield from _notes(who, "Notes", who.background, who.notes)
        yield from _notes(who, "GM’s notes", who.gm_notes)
        if who.diary:
            yield Source(who, "Diary", who.diary, partial(_diary_text, who))
    for foe in library.documents(Foe):
        yield from _notes(foe, "Notes", foe.notes)
    for encounter in library.documents(Encounter):
        yield from _notes(encounter, "Notes", encounter.notes, encounter.rewards)
    for fight in library.documents(SavedFight):
        yield Source(fight, "Log", fight, partial(log_text, library, fight))


def _notes(document: Document, part: str, *texts: str) -> Iterator[Source]:
    if any(texts):
        yield Source(document, part, texts, partial("\n".join, texts))


def _diary_text(who: Character) -> str:
    return "\n".join(line.text for line in diary.latest_first(who.diary))


def log_text(library: Library, fight: SavedFight) -> str:
    rounds = []
    log = map(LogEntry.read, library.read_log(fight))
    for number, entries in groupby(log, lambda each: each.round):
        heading = f"ROUND {number}" if number else "SETTING UP"
        lines = (line for each in entries for line in each.lines or [each.label])
        rounds.append("\n".join([heading, *lines]))
    return "\n\n".join(rounds)
