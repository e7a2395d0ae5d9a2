"""A game's entries with homebrew among them. Each is read and checked when first asked for."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tablekeep_rules.content.entries import CharacterClass, Entry
from tablekeep_rules.content.rulebook import standard_rulebook
from tablekeep_rules.homebrew.fields import read_fields
from tablekeep_rules.homebrew.mistakes import Mistake
from tablekeep_rules.homebrew.pack import Pack, Passage
from tablekeep_rules.limits import MAX_PACK_ENTRIES

if TYPE_CHECKING:
    from tablekeep_rules.homebrew.checking import Checker


class Claim(NamedTuple):
    """A pack's passage, laying claim to an id."""

    pack: Pack
    passage: Passage

    @property
    def unchecked(self) -> Entry | list[Mistake]:
        return _read(self.passage, self.pack.name)


@lru_cache(maxsize=MAX_PACK_ENTRIES)
def _read(passage: Passage, pack_name: str) -> Entry | list[Mistake]:
    fields = passage.fields()
    if isinstance(fields, Mistake):
        return [fields]
    return read_fields(passage.kind, fields | {"id": passage.id, "pack": pack_name})


def claims_of(packs: Iterable[Pack]) -> list[Claim]:
    return [Claim(pack, passage) for pack in packs for passage in pack.passages]


class Catalogue(Mapping[str, Entry]):
    """An id that two passages claim, or one with a mistake, is as if no pack had it."""

    def __init__(self, system: str, claims: Iterable[Claim]) -> None:
        self.system = system
        self._built_in = dict(standard_rulebook(system).entries)
        self.claims: dict[str, list[Claim]] = {}
        for claim in claims:
            self.claims.setdefault(claim.passage.id, []).append(claim)
        self._settled: dict[str, Entry | None] = {}
        self._mistakes: dict[Claim, list[Mistake]] = {}
        self._mentions: dict[str, list[str]] = {}

    def __getitem__(self, entry_id: str) -> Entry:
        if entry_id not in self._settled:
            self._settled[entry_id] = self._settle(entry_id)
        if (entry := self._settled[entry_id]) is None:
            raise KeyError(entry_id)
        return entry

    def __iter__(self) -> Iterator[str]:
        return (entry_id for entry_id in self._kinds if entry_id in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True

    def mentioning(self, words: Collection[str]) -> list[Entry]:
        """All that may have one of the words as its kind or a tag, without reading the rest."""
        ids = [entry.id for entry in standard_rulebook(self.system).among(*words)]
        ids += [entry_id for word in words for entry_id in self._mentioning(word)]
        return [self[entry_id] for entry_id in dict.fromkeys(ids) if entry_id in self]

    def containing(self, *snippets: str) -> Iterator[Entry]:
        """The homebrew with any of these in its text, read only as far as it is asked for."""
        for entry_id, (claim, *_) in self.claims.items():
            if any(each in claim.passage.text for each in snippets) and entry_id in self:
                yield self[entry_id]

    def _mentioning(self, word: str) -> list[str]:
        if word not in self._mentions:
            double, single = f'"{word}"', f"'{word}'"
            self._mentions[word] = [
                entry_id
                for entry_id, claims in self.claims.items()
                if (passage := claims[0].passage).kind == word
                or (word in (text := passage.text) and (double in text or single in text))
            ]
        return self._mentions[word]

    def mistakes(self, claim: Claim) -> list[Mistake]:
        if claim not in self._mistakes:
            entry, name = claim.unchecked, claim.passage.name or claim.passage.id
            found = entry if isinstance(entry, list) else self._checker.mistakes(entry)
            self._mistakes[claim] = [
                mistake._replace(file=claim.pack.file_name, entry=name or "Unnamed")
                for mistake in (*self._clashes(claim), *found)
            ]
        return self._mistakes[claim]

    def _clashes(self, claim: Claim) -> Iterator[Mistake]:
        passage = claim.passage
        rival = next((each for each in self.claims.get(passage.id, ()) if each != claim), None)
        if rival and passage.id:
            same = rival.pack is claim.pack
            where = "another entry of this pack" if same else f"an entry of {rival.pack.file_name}"
            remedy = "Change one id" + (", or delete one." if same else ", or switch one pack off.")
            problem = f"“{passage.id}” is also the id of {where}, so neither is used"
            yield Mistake(("id",), problem, remedy)
        original = self._built_in.get(passage.id)
        if original and (original.kind != passage.kind or original.kind == "house-rule"):
            problem = f"“{passage.id}” is the id of the built-in {original.kind} {original.name}"
            yield Mistake(("id",), problem, f'Add id = "my-{passage.id}".')

    def _settle(self, entry_id: str) -> Entry | None:
        entry = self._built_in.get(entry_id)
        for claim in self.claims.get(entry_id, ())[:1]:
            sound = not any(mistake.disables for mistake in self.mistakes(claim))
            if sound and not isinstance(own := claim.unchecked, list):
                entry = own
        if isinstance(entry, CharacterClass) and (more := self.offered_to(entry_id)):
            return entry.model_copy(update={"offers": (*dict.fromkeys((*entry.offers, *more)),)})
        return entry

    def offered_to(self, class_id: str) -> list[str]:
        """Going by the text where it is plain, since a class may offer thousands."""
        plain = f'\noffered_by = ["{class_id}"]\n'
        return [
            entry_id
            for entry_id in self._mentioning(class_id)
            if "offered_by" in (text := self.claims[entry_id][0].passage.text)
            and (plain in text or class_id in getattr(self._unchecked(entry_id), "offered_by", ()))
        ]

    def _unchecked(self, entry_id: str) -> Entry | None:
        for claim in self.claims.get(entry_id, ())[:1]:
            if not isinstance(entry := claim.unchecked, list):
                return entry
        return self._built_in.get(entry_id)

    @cached_property
    def _kinds(self) -> dict[str, str]:
        built_in: dict[str, str] = {key: entry.kind for key, entry in self._built_in.items()}
        return (
            built_in | {key: each[0].passage.kind for key, each in self.claims.items()} | built_in
        )

    @cached_property
    def _checker(self) -> Checker:
        from tablekeep_rules.homebrew.checking import Checker

        standard = standard_rulebook(self.system)
        basics = [entry for entry in standard.basics if entry.id not in self.claims]
        return Checker(standard.game, basics, self._kinds, self._unchecked)
