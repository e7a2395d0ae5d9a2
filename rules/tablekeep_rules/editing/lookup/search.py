"""The search ranks what it finds, and forgives case, accents and a typo."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Generic, TypeVar

T = TypeVar("T")

# Letters whose stroke is no combining accent.
_STROKED = str.maketrans("łøđ’", "lod'")
_WORD = re.compile(r"\w+")
_SHORTEST_MISSPELLING = 4
_MOST_WORDS = 12


def fold(text: str) -> str:
    """Returns the text without case or accents, for searching and sorting."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_STROKED))
    for accent in filter(unicodedata.combining, set(letters)):
        letters = letters.replace(accent, "")
    return letters


def _plain(text: str) -> str:
    return fold(text).replace("'", "").replace("-", " ")


class Index(Generic[T]):
    """An index searches any items by their names and texts."""

    def __init__(
        self, items: Iterable[T], name: Callable[[T], str], text: Callable[[T], str]
    ) -> None:
        self.items = list(items)
        self._name, self._text = name, text

    @cached_property
    def _rows(self) -> list[tuple[str, str, T]]:
        names = [_plain(self._name(item)) for item in self.items]
        return [
            (name, f"{name}\n{_plain(self._text(item))}", item)
            for name, item in zip(names, self.items, strict=True)
        ]

    @cached_property
    def _words(self) -> list[str]:
        return list(set(_WORD.findall(" ".join(text for _, text, _ in self._rows))))

    def prepare(self) -> None:
        """Does now what the first search and the first typo would otherwise wait for."""
        self._near_spellings(max(self._words, key=len, default=""))

    def search(self, query: str) -> list[T]:
        """Returns the items that hold every word: the exact name first, then names, then texts."""
        words = _WORD.findall(_plain(query))[:_MOST_WORDS]
        if not words:
            return [] if query.strip() else self.items
        found = in_name = self._rows
        for word in words:
            if not any(word in text for _, text, _ in self._rows):
                spelling = re.compile("|".join(self._near_spellings(word)) or "(?!)").search
                found = [row for row in found if spelling(row[1])]
                in_name = [row for row in in_name if spelling(row[0])]
            else:
                found = [row for row in found if word in row[1]]
                in_name = [row for row in in_name if word in row[0]]
        phrase = " ".join(words)
        in_name.sort(key=lambda row: (row[0] != phrase, not row[0].startswith(phrase)))
        named = {id(row) for row in in_name}
        return [row[2] for row in in_name] + [row[2] for row in found if id(row) not in named]

    def _near_spellings(self, word: str) -> list[str]:
        """Returns patterns for the words that are one typo away, or that begin that way."""
        if len(word) < _SHORTEST_MISSPELLING:
            return []
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        size = len(word)
        starts = {each[:n] for each in self._words for n in (size, size + 1)}
        starts.update(each for each in self._words if len(each) == size - 1)
        near = process.extract(word, starts, scorer=OSA.distance, score_cutoff=1, limit=None)
        return [rf"\b{re.escape(start)}" for start, _, _ in near]
