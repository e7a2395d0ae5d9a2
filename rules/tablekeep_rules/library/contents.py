"""Finds and lists what a library holds, reading no more of its files than it must."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path
from typing import TypeVar, cast

from tablekeep_rules.documents.kinds import FOLDERS, Item, kind_of
from tablekeep_rules.library import copies
from tablekeep_rules.library.folder_index import READ_GRADUALLY, BadFile, FolderIndex
from tablekeep_rules.library.store import Store

T = TypeVar("T", bound=Item)
# Enough to fill a list on screen, and few enough to be read between two frames.
FILES_AT_A_TIME = 40


class LibraryContents:
    """The half of a library that only reads. Each kind is read when it is first asked for."""

    def __init__(self, store: Store) -> None:
        self.folder = store.folder
        self.folder_indexes: dict[str, FolderIndex] = {}
        self._first_read: Counter[str] = Counter()
        self._store = store

    def folder_index(self, kind: str) -> FolderIndex:
        """Returns a kind's folder with all of its files read."""
        index = self.index_so_far(kind)
        index.read_more()
        return index

    def index_of(self, item: Item) -> FolderIndex:
        """Returns the item's folder, with its own file read if it has one."""
        index = self.index_so_far(item.kind)
        index.find(item.id)
        return index

    def index_so_far(self, kind: str) -> FolderIndex:
        """Returns a kind's folder, in which some files may still be unread."""
        if kind not in self.folder_indexes:
            self.folder_indexes[kind] = FolderIndex(kind, self._store, self._is_switched_on)
        return self.folder_indexes[kind]

    def _is_switched_on(self, pack_id: str) -> bool:
        campaigns = self.folder_index("campaign").items.values()
        return any(pack_id in getattr(campaign, "packs", ()) for campaign in campaigns)

    def read_all(self) -> None:
        for kind in FOLDERS:
            self.folder_index(kind)

    def read_more(self) -> bool:
        """Reads a few of the files that have not been, and returns whether there were any."""
        index = next((each for each in map(self.index_so_far, READ_GRADUALLY) if each.unread), None)
        if index:
            index.read_more(FILES_AT_A_TIME)
        return index is not None

    def documents(self, item_type: type[T]) -> list[T]:
        """Returns all the items of one type, in order of name."""
        self.folder_index(kind_of(item_type))
        return self.documents_so_far(item_type)

    def documents_so_far(
        self, item_type: type[T], wanted: Container[str] = (), first: int = FILES_AT_A_TIME
    ) -> list[T]:
        """Returns those that have been read: any with a wanted id, and at least the `first`."""
        index = self.index_so_far(kind_of(item_type))
        if wanted:
            index.read_ahead(wanted)
        if (more := first - self._first_read[index.kind]) > 0:
            self._first_read[index.kind] = first
            index.read_more(more)
        items = sorted(index.items.values(), key=lambda item: (item.name.casefold(), item.id))
        return cast("list[T]", items)

    def get(self, item_type: type[T], item_id: str) -> T | None:
        return cast("T | None", self.find(kind_of(item_type), item_id))

    def find(self, kind: str, item_id: str) -> Item | None:
        return self.index_so_far(kind).find(item_id)

    def path_of(self, item: Item) -> Path:
        return self.folder / self.index_of(item).path_of(item.id)

    def is_copy(self, item: Item) -> bool:
        """Returns whether this is the older of two files with one id, and unchanged here."""
        return item.id in self.index_of(item).copies

    def successor(self, item: Item) -> Item | None:
        """Returns the copy that would take the item's place if it were deleted."""
        return copies.successor(item, self.folder_index(item.kind).items.values())

    def with_copies(self, items: Sequence[Item]) -> list[Item]:
        """Returns those that may have a successor, with one look through each of their folders."""
        copied = {
            (kind, each.copy_of)
            for kind in {item.kind for item in items}
            for each in self.folder_index(kind).items.values()
        }
        return [item for item in items if (item.kind, item.id) in copied]

    @property
    def bad_files(self) -> list[BadFile]:
        """Lists the files that cannot be read, among the kinds that have been asked for."""
        return [bad for index in self.folder_indexes.values() for bad in index.bad_files.values()]
