"""A game's entries with homebrew among them. Each is checked when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from tablekeep_rules.packs.entries import CharacterClass, Entry, id_of
from tablekeep_rules.packs.fields import Fields, read_fields
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.mistakes import Mistake
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.source import EntrySource, words_in

if TYPE_CHECKING:
    from tablekeep_rules.packs.checking import Checker


class Definition(NamedTuple):
    """One homebrew entry as it was written, in a pack or inside a character or foe."""

    kind: str
    id: str
    pack_name: str
    # Its place in a pack or, if it is carried, its fields.
    written: EntrySource | Fields
    pack: Pack | None = None

    @classmethod
    def in_pack(cls, pack: Pack, source: EntrySource) -> Definition:
        return cls(source.kind, source.id, pack.name, source, pack)

    @classmethod
    def carried(cls, fields: Fields) -> Definition:
        entry_id = str(fields.get("id", "")) or id_of(str(fields.get("name", "")))
        kind, pack_name = str(fields.get("kind", "ability")), str(fields.get("pack") or "Homebrew")
        return cls(kind, entry_id, pack_name, fields)

    @property
    def source(self) -> EntrySource | None:
        return None if isinstance(self.written, dict) else self.written

    @property
    def fields(self) -> Fields | Mistake:
        return self.written if isinstance(self.written, dict) else self.written.written

    @property
    def name(self) -> str:
        written = self.written
        return str(written.get("name", "")) if isinstance(written, dict) else written.name

    @property
    def file_name(self) -> str:
        return self.pack.file_name if self.pack else "Carried homebrew"

    def is_like(self, other: Definition) -> bool:
        """Says whether the two are read as the same entry, whichever files they are in."""
        return self.written == other.written and self.pack_name == other.pack_name

    def listed(self, field: Literal["tags", "offered_by"]) -> Sequence[str]:
        """Returns the words in a field that entries are looked up by, without checking it."""
        written = self.written
        return words_in(written, field) if isinstance(written, dict) else getattr(written, field)

    def read(self, game: Game) -> Entry | list[Mistake]:
        """Returns the entry, or what is wrong with its shape. Its names are not checked."""
        if isinstance(self.fields, Mistake):
            return [self.fields]
        return read_fields(self.kind, self.fields | {"id": self.id, "pack": self.pack_name}, game)

    def placed(self, mistake: Mistake) -> Mistake:
        if self.source:
            return self.source.placed(mistake, self.file_name)
        return mistake._replace(file=self.file_name, entry=self.name or self.id or "Unnamed")


class _Sound(NamedTuple):
    """An entry with no mistake of its own, and the other entries on which that rests."""

    entry: Entry
    consulted: set[str]


def definitions_of(packs: Iterable[Pack]) -> list[Definition]:
    return [Definition.in_pack(pack, source) for pack in packs for source in pack.entry_sources]


class Catalogue(Mapping[str, Entry]):
    """Entries by id. An id that is defined twice, or with a mistake, is as if no pack had it."""

    def __init__(
        self, game: Game, built_in: Mapping[str, Entry], definitions: Iterable[Definition]
    ) -> None:
        self.game = game
        self.built_in = built_in
        self.definitions: dict[str, list[Definition]] = {}
        # The ids of the homebrew that has each kind or tag, and that each class offers.
        self._among: dict[str, list[str]] = {}
        self._offers: dict[str, list[str]] = {}
        for each in definitions:
            self.definitions.setdefault(each.id, []).append(each)
            kind = game.kinds.get(each.kind)
            for word in (each.kind, *each.listed("tags"), *(kind.tags if kind else ())):
                self._among.setdefault(word, []).append(each.id)
            for class_id in each.listed("offered_by"):
                self._offers.setdefault(class_id, []).append(each.id)
        self._mistakes: dict[object, list[Mistake]] = {}
        self._settled: dict[str, Entry | None] = {}
        self._read: dict[str, Entry | list[Mistake]] = {}
        self._sound: dict[str, _Sound] = {}

    def __getitem__(self, entry_id: str) -> Entry:
        if entry_id not in self._settled:
            self._settled[entry_id] = self._settle(entry_id)
        if (entry := self._settled[entry_id]) is None:
            raise KeyError(entry_id)
        return entry

    def __iter__(self) -> Iterator[str]:
        return (entry_id for entry_id in self.kinds if entry_id in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True

    def with_carried(
        self, carried: Iterable[Fields], installed: Sequence[Pack], in_campaign: bool
    ) -> Catalogue:
        """Returns the catalogue with the homebrew that travels inside a character or foe.

        A campaign's own entries come before carried ones; outside one, the carried come first.
        Either way an installed pack speaks for its own entries, even while it is switched off.
        """
        definitions = dict(self.definitions)
        taken = {*definitions, *self.built_in} if in_campaign else set()
        for each in map(Definition.carried, carried):
            is_installed = each.id not in self.built_in and any(
                pack.name == each.pack_name and pack.find((each.id, 0)) for pack in installed
            )
            if each.id not in taken and not is_installed:
                taken.add(each.id)
                definitions[each.id] = [each]
        every = (each for rivals in definitions.values() for each in rivals)
        return Catalogue(self.game, self.built_in, every).after(self)

    def after(self, earlier: Catalogue) -> Catalogue:
        """Takes over what an earlier catalogue found sound, where no change can have spoilt it."""
        if earlier.game is not self.game or earlier.built_in is not self.built_in:
            return self
        old, new = earlier.definitions, self.definitions
        changed = old.keys() ^ new.keys()
        # Every check reads the built-in entries that no homebrew replaces.
        if not (earlier._sound and changed.isdisjoint(self.built_in)):
            return self
        changed |= {
            key for key, each in new.items() if key in old and not each[0].is_like(old[key][0])
        }
        self._sound = {
            key: sound
            for key, sound in earlier._sound.items()
            if key not in changed and changed.isdisjoint(sound.consulted)
        }
        return self

    def candidates(
        self, words: Collection[str], called: Callable[[str], bool] | None = None
    ) -> Iterator[Entry]:
        """Yields the entries that may have one of the kinds or tags, checking no others.

        Homebrew whose name does not pass `called` is left out unchecked.
        """
        wanted = set(words)
        ids = [key for key, each in self.built_in.items() if wanted & {each.kind, *each.tags}]
        own = [entry_id for word in words for entry_id in self._among.get(word, ())]
        ids += [key for key in own if not called or called(self.definitions[key][0].name)]
        return (self[entry_id] for entry_id in dict.fromkeys(ids) if entry_id in self)

    def offered_to(self, class_id: str) -> list[str]:
        """Returns the ids of the homebrew that says that this class offers it."""
        return self._offers.get(class_id, [])

    def mistakes(self, definition: Definition) -> list[Mistake]:
        """Returns what is wrong with a definition. It is kept, since lists ask at each redraw."""
        key = (definition.pack, definition.source, definition.id)
        if key not in self._mistakes:
            self._mistakes[key] = [*map(definition.placed, self._unplaced(definition))]
        return self._mistakes[key]

    def _unplaced(self, definition: Definition) -> list[Mistake]:
        return [*self._clashes(definition), *self._own_mistakes(definition)]

    def _own_mistakes(self, definition: Definition) -> list[Mistake]:
        key = definition.id
        is_first = definition in self.definitions.get(key, ())[:1]
        if is_first and key in self._sound:
            return []
        entry = self._first_read(key) if is_first else definition.read(self.game)
        if isinstance(entry, list):
            return entry
        found = self._checker.mistakes(entry)
        if is_first and not found:
            self._sound[key] = _Sound(entry, self._checker.consulted)
        return found

    def _clashes(self, definition: Definition) -> Iterator[Mistake]:
        entry_id = definition.id
        rivals = (each for each in self.definitions.get(entry_id, ()) if each != definition)
        if (rival := next(rivals, None)) and entry_id:
            same = rival.pack is definition.pack
            where = "another entry of this pack" if same else f"an entry of {rival.file_name}"
            remedy = "Change one id" + (", or delete one." if same else ", or switch one pack off.")
            problem = f"“{entry_id}” is also the id of {where}, so neither is used"
            yield Mistake(("id",), problem, remedy)
        original = self.built_in.get(entry_id)
        if original and (original.kind != definition.kind or original.kind == "house-rule"):
            problem = f"“{entry_id}” is the id of the built-in {original.kind} {original.name}"
            yield Mistake(("id",), problem, f'Add id = "my-{entry_id}".')

    def _settle(self, entry_id: str) -> Entry | None:
        entry = self.built_in.get(entry_id)
        for definition in self.definitions.get(entry_id, ())[:1]:
            if not any(mistake.disables for mistake in self._unplaced(definition)):
                entry = self._unchecked(entry_id)
        if isinstance(entry, CharacterClass) and (more := self.offered_to(entry_id)):
            return entry.model_copy(update={"offers": (*dict.fromkeys((*entry.offers, *more)),)})
        return entry

    def _unchecked(self, entry_id: str) -> Entry | None:
        entry = self._first_read(entry_id) if entry_id in self.definitions else []
        return self.built_in.get(entry_id) if isinstance(entry, list) else entry

    def _first_read(self, entry_id: str) -> Entry | list[Mistake]:
        if sound := self._sound.get(entry_id):
            return sound.entry
        if entry_id not in self._read:
            self._read[entry_id] = self.definitions[entry_id][0].read(self.game)
        return self._read[entry_id]

    @cached_property
    def kinds(self) -> dict[str, str]:
        """The kind of each id, whether or not its entry is sound."""
        built_in: dict[str, str] = {key: entry.kind for key, entry in self.built_in.items()}
        return built_in | {key: each[0].kind for key, each in self.definitions.items()} | built_in

    @cached_property
    def _checker(self) -> Checker:
        # Imported late, since a table with no homebrew never needs it.
        from tablekeep_rules.packs.checking import Checker

        kept = (entry for key, entry in self.built_in.items() if key not in self.definitions)
        return Checker(self.game, kept, self.kinds, self._unchecked)
