"""Sets what was read beside what the library has, and works out what to save."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.file_names import derived_id, folded, numbered, unused_name
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import Item, PackFile
from tablekeep_rules.exchange.parsed_file import ParsedFile, games_in
from tablekeep_rules.exchange.passage import Passage
from tablekeep_rules.exchange.pasted_pack import own_version, pasted_pack, with_entries
from tablekeep_rules.library.archive import Archive
from tablekeep_rules.library.exchanged import Exchanged, stamped
from tablekeep_rules.library.journal_archive import has_new_and_differing
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.merging import keeping_both, replacing
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs.bestiary import original_of
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.views.secrets import with_secrets_kept
from tablekeep_rules.wording import counted, in_words

if TYPE_CHECKING:
    from tablekeep_rules.exchange.filled_forms import FilledForm
    from tablekeep_rules.exchange.returning import CharacterMerge
    from tablekeep_rules.packs.rulebook import Rulebook

# What to do with something that the library has in another form.
OnRepeat = Literal["keep-both", "replace", "skip"]
Key = tuple[str, str]


class ImportItem(NamedTuple):
    """One thing to be imported, beside the library's own version of it."""

    item: Item
    # Empty for a campaign that is made to hold an encounter.
    source: str
    # The library's own, if it has one. Where they are equal, `item` is this very object.
    mine: Item | None
    # The text that it was read from, unless it came from one of Tablekeep's own files.
    passage: Passage | None = None
    # Whether a campaign comes with pages that the library does not have as they are.
    has_other_pages: bool = False

    @property
    def key(self) -> Key:
        return self.item.kind, self.item.id

    @property
    def pasted(self) -> Pack | None:
        """Returns the pack of entries that were read from text, or None for any other item."""
        return Pack(self.item) if self.passage and isinstance(self.item, PackFile) else None

    @property
    def standing(self) -> Literal["new", "same", "differs"]:
        is_same = self.mine is self.item and not self.has_other_pages
        return "new" if self.mine is None else "same" if is_same else "differs"


class ImportPlan:
    """One import. An encounter with no campaign here joins `campaign` if it is of that game."""

    def __init__(
        self, parsed_files: Sequence[ParsedFile], library: Library, campaign: Campaign | None = None
    ) -> None:
        self._library, self._campaign = library, campaign
        # The rules as they will be once the games among these files are in.
        self.rulebooks = RulebookCache(library, games_in(parsed_files))
        self._logs = {
            key: log for parsed_file in parsed_files for key, log in parsed_file.logs.items()
        }
        self._journals = {key: own for file in parsed_files for key, own in file.journals.items()}
        self._items: dict[Key, Item] = {}
        self._sources: dict[Key, str] = {}
        self._passages: dict[Key, Passage | None] = {}
        self._printed = {key: each for file in parsed_files for key, each in file.printed.items()}
        # Sentences about what was assumed or left out.
        self.remarks = [remark for each in parsed_files for remark in each.remarks]
        self._remarks_by_id = {k: v for f in parsed_files for k, v in f.remarks_by_id.items()}
        self._versions = {key: own for file in parsed_files for key, own in file.versions.items()}
        self._gather(parsed_files)
        for key, item in list(self._items.items()):
            self._items[key] = self._linked(item)
        self.import_items = [
            self._import_item(key, item)._replace(
                passage=self._passages.get(key),
                has_other_pages=any(has_new_and_differing(item, self._journals, library)),
            )
            for key, item in self._items.items()
        ]

    def standing(self, standing: str) -> list[Item]:
        return [
            import_item.item
            for import_item in self.import_items
            if import_item.standing == standing
        ]

    @property
    def returning(self) -> list[ImportItem]:
        """Returns the characters that the library has in another form, and can merge."""
        return [
            each
            for each in self.import_items
            if each.standing == "differs"
            and isinstance(each.mine, Character)
            and each.mine.system == getattr(each.item, "system", "")
        ]

    def remarks_on(self, character_id: str) -> list[str]:
        """Returns the remarks, less those that are about someone else."""
        personal = {remark for each in self._remarks_by_id.values() for remark in each}
        general = [remark for remark in self.remarks if remark not in personal]
        return general + self._remarks_by_id.get(character_id, [])

    def merge_of(
        self, key: Key, rulebook_for: Callable[[Character], Rulebook]
    ) -> CharacterMerge | None:
        """Compares a returning character with the library's, as that is now."""
        from tablekeep_rules.exchange.returning import CharacterMerge

        mine, theirs = self._library.find(*key), self._items[key]
        if not (isinstance(mine, Character) and isinstance(theirs, Character)):
            return None
        source, printed = self._sources[key], self._printed.get(mine.id)
        return CharacterMerge(self._library, rulebook_for(mine), mine, theirs, source, printed)

    def remember(self, saved: Iterable[Item]) -> None:
        """Keeps the version of each exported character that was saved, for a later merge."""
        mine = {each.key: each.mine for each in self.import_items}
        for key in ((each.kind, each.id) for each in saved):
            if isinstance(arrived := self._items.get(key), Character) and arrived.versions:
                exchanged, printed = Exchanged(self._library, arrived.id), self._printed.get(key[1])
                if not mine[key]:
                    exchanged.start_from(arrived)
                exchanged.received(stamped(arrived), self._sources[key], printed)
            if isinstance(arrived, Character):
                Exchanged(self._library, arrived.id).restore(self._versions.get(arrived.id, {}))

    def to_save(self, on_repeat: OnRepeat) -> Archive:
        whole = self._whole_items(on_repeat)
        homes = (pack.file for pack in self.pasted_packs(on_repeat))
        changed = [file for file in homes if file != self._library.find(file.kind, file.id)]
        return Archive([*whole.items, *changed], whole.logs, whole.journals)

    def pasted_packs(self, on_repeat: OnRepeat) -> list[Pack]:
        """Returns the packs that take what was read from text, as they will be."""
        homes: dict[str, Pack] = {}
        for each in self.import_items:
            if (pack := each.pasted) and not (each.passage and each.passage.left_out):
                home = homes.get(pack.system) or self._home_of(pack)
                homes[pack.system] = with_entries(home, pack, on_repeat)
        return list(homes.values())

    def _home_of(self, pack: Pack) -> Pack:
        return pasted_pack(self._library, self.rulebooks.games[pack.system])

    def _whole_items(self, on_repeat: OnRepeat) -> Archive:
        chosen = [
            import_item.item
            for import_item in self.import_items
            if not (import_item.pasted or (import_item.passage and import_item.passage.left_out))
            if not import_item.mine
            or (on_repeat != "skip" and self._library.find(*import_item.key))
        ]
        archive = Archive(chosen, self._logs, self._journals)
        if on_repeat != "keep-both":
            return replacing(archive, self._library)
        both = keeping_both(archive, self._library)
        # A copied campaign says so in its own name, which tells its party apart too.
        if any(isinstance(item, Campaign) for item in both.items):
            return both
        return Archive(list(self._renamed(both.items)), both.logs, both.journals)

    def _gather(self, parsed_files: Sequence[ParsedFile]) -> None:
        offered = [
            (item, parsed_file) for parsed_file in parsed_files for item in parsed_file.items
        ]
        taken = {(item.kind, item.id) for item, _ in offered}
        namesakes: defaultdict[object, deque[str]] = defaultdict(deque)
        for kind in {
            item.kind for item, parsed_file in offered if item.id in parsed_file.made_up_ids
        }:
            for mine in self._library.folder_index(kind).items.values():
                if (kind, mine.id) not in taken:
                    namesakes[_known_as(mine)].append(mine.id)
        seen: dict[Key, Item] = {}
        for item, parsed_file in offered:
            if seen.get((item.kind, item.id)) == item:
                continue
            seen[item.kind, item.id] = item
            passage = parsed_file.passages.get(item.id)
            if form := parsed_file.unattached.get(item.id):
                item = self._typed_onto_own(form) or item
            if passage and passage.corrected:
                item = passage.corrected.changed(id=item.id)
            unknown = item.id in parsed_file.made_up_ids and not self._library.find(
                item.kind, item.id
            )
            if unknown and isinstance(item, Document) and (ids := namesakes[_known_as(item)]):
                item = item.changed(id=ids.popleft())
            if (item.kind, item.id) in self._items:
                item = self._told_apart(item)
            self._items[item.kind, item.id] = item
            self._sources[item.kind, item.id] = parsed_file.source
            self._passages[item.kind, item.id] = passage

    def _typed_onto_own(self, form: FilledForm) -> Character | None:
        """Fills a sheet in on the version that left last, since the PDF no longer holds it."""
        from tablekeep_rules.exchange.filled_forms import filled_in

        if not (mine := self._library.get(Character, form.owner)):
            return None
        exchanged = Exchanged(self._library, mine.id)
        printed = next(filter(None, map(exchanged.read, reversed(exchanged.sent_ids()))), mine)
        self._printed[mine.id] = printed
        character, doubts = filled_in(printed, form, self.rulebooks.for_game(mine.system))
        self.remarks += doubts
        self._remarks_by_id[mine.id] = doubts
        return character

    def _told_apart(self, item: Item) -> Item:
        if isinstance(item, PackFile):
            name = unused_name(item.id, "", lambda name: (item.kind, name) in self._items)
            return type(item)(name, item.data)
        return item.changed(id=derived_id(item.to_json().decode()))

    def _find(self, kind: str, id_or_name: str, system: str) -> str:
        """Returns the id of what is meant, in this import or else in the library, or ""."""
        if (kind, id_or_name) in self._items or self._library.find(kind, id_or_name):
            return id_or_name
        wanted = (kind, system, folded(id_or_name.strip()))
        everything = (*self._items.values(), *self._library.folder_index(kind).items.values())
        named = (each.id for each in everything if each.kind == kind and _known_as(each) == wanted)
        return next(named, "") if id_or_name else ""

    def _linked(self, item: Item) -> Item:
        if isinstance(item, Campaign):
            party = (self._find("character", each, item.system) or each for each in item.party)
            return item.changed(party=tuple(party))
        if isinstance(item, Encounter):
            home = self._find("campaign", item.campaign, item.system)
            return item.changed(campaign=home or self._home_for(item))
        return item

    def _home_for(self, encounter: Encounter) -> str:
        if mine := self._library.get(Encounter, encounter.id):
            return mine.campaign
        arriving = [item for item in self._items.values() if isinstance(item, Campaign)]
        for campaign in (*arriving, self._campaign):
            if campaign and campaign.system == encounter.system:
                return campaign.id
        home = Campaign(
            id=derived_id(f"imported {encounter.system}"),
            system=encounter.system,
            hours_passed=0,
            name=f"Imported {self.rulebooks.games[encounter.system].short} encounters",
        )
        if not self._library.get(Campaign, home.id):
            self._items[home.kind, home.id] = home
        return home.id

    def _import_item(self, key: Key, item: Item) -> ImportItem:
        mine = self._library.find(*key)
        if isinstance(item, PackFile) and self._passages.get(key):
            mine = own_version(self._home_of(Pack(item)), Pack(item))
        if (
            mine is None
            and isinstance(item, Foe)
            and item == original_of(item, self.rulebooks.games)
        ):
            mine = item
        if isinstance(item, Character) and item.versions:
            item = stamped(item)
        if isinstance(item, Character) and isinstance(mine, Character):
            item = with_secrets_kept(item, mine)
        if mine and (
            item == mine or (isinstance(mine, Document) and self._is_export_of(mine, item))
        ):
            item = mine
        return ImportItem(item, self._sources.get(key, ""), mine)

    def _is_export_of(self, mine: Document, item: Item) -> bool:
        from tablekeep_rules.exchange.embedding import packed

        if not isinstance(item, Document) or _unpacked(item) != _unpacked(mine):
            return False
        if isinstance(item, Character) and isinstance(mine, Character):
            item = item.changed(versions=mine.versions)
        campaigns = [
            campaign
            for campaign in self._library.documents(Campaign)
            if mine.id in campaign.party or campaign.id == getattr(mine, "campaign", "")
        ]
        return any(
            packed(mine, self.rulebooks.for_document(mine, campaign)).to_json() == item.to_json()
            for campaign in (None, *campaigns)
        )

    def _renamed(self, items: Iterable[Item]) -> Iterator[Item]:
        """Yields the items, with a number after each copy's name: a second Brann is "Brann 2"."""
        names = {
            mine.name
            for folder_index in self._library.folder_indexes.values()
            for mine in folder_index.items.values()
        }
        free: dict[str, Iterator[str]] = {}
        for item in items:
            if isinstance(item, Document) and (item.kind, item.id) not in self._items:
                numbers = filterfalse(names.__contains__, numbered(item.name, ""))
                item = item.changed(name=next(free.setdefault(item.name, numbers)))
            yield item


def _unpacked(document: Document) -> object:
    """Returns a document's fields less what an export adds, for a quick comparison."""
    added: dict[str, Any] = {"homebrew": True, "house_rules": True, "versions": True}
    return document.model_dump(exclude=added | {"groups": {"__all__": {"foe": {"homebrew"}}}})


def _known_as(item: Item) -> tuple[str, str, str]:
    return item.kind, getattr(item, "system", ""), folded(item.name.strip())


def described(items: Sequence[Item]) -> str:
    """Names a few items, as "Brann and Ysolde", or counts many, as "2 characters and 40 foes"."""
    if len(items) <= 3:
        parts = [item.shown_name if item.name else f"an unnamed {item.kind}" for item in items]
    else:
        kinds = [item.kind for item in items]
        counts = {kind: kinds.count(kind) for kind in dict.fromkeys(kinds)}
        parts = [counted(n, kind) for kind, n in counts.items()]
    return in_words(parts)
