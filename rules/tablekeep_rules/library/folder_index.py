"""One kind's folder: which file holds what, and which files cannot be read."""

import itertools
import math
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tablekeep_rules import cache
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.file_names import derived_id, folded, numbered, safe_stem
from tablekeep_rules.documents.kinds import (
    FOLDERS,
    GameFile,
    Item,
    bytes_of,
    saved_at_in,
    suffix_of,
)
from tablekeep_rules.documents.portraits import put_away
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.atomic import cause_of
from tablekeep_rules.library.copies import FoundFile, one_per_id
from tablekeep_rules.library.parse_document import TooNewError, check_size, read_item, unreadable
from tablekeep_rules.library.shared_parts import SharedParts
from tablekeep_rules.library.store import Stamp, Store
from tablekeep_rules.limits import MEGABYTE

# Portraits beyond this much wait on disk until they are shown.
PORTRAITS_IN_MEMORY = 2 * MEGABYTE
# The kinds that a library may have thousands of.
READ_GRADUALLY = ("character", "foe")


class BadFile(NamedTuple):
    """Says which file cannot be read, and why."""

    kind: str
    file_name: str
    message: str
    too_new: bool = False


class FolderIndex:
    """Keeps the items of one folder in memory, with the name of each one's file.

    The cache remembers which id each file had. Files that it knows start out `unread`, so that one
    can be found without reading the rest. That is only ever a hint: what a file holds is learnt by
    reading it, and an id is not missing until every file has been read.
    """

    def __init__(self, kind: str, store: Store, is_switched_on: Callable[[str], bool]) -> None:
        self.kind = kind
        self.items: dict[str, Item] = {}
        self.file_names: dict[str, str] = {}
        self.bad_files: dict[str, BadFile] = {}
        # The files that repeat another's id, by the id that each goes by here.
        self.copies: dict[str, str] = {}
        self._store = store
        self._is_switched_on = is_switched_on
        # What each file holds, by its name.
        self._found: dict[str, FoundFile] = {}
        self._portrait_letters = 0
        self._parts = SharedParts()
        self._taken: set[str] = set()
        # Where the numbering of each name got to, so that a thousand Goblins take linear time.
        self._numbering: dict[str, Iterator[str]] = {}
        self._ids_cached: dict[str, str] = cache.recall(*self._cache_key) or {}
        # The id that each file is expected to have, in order of the files' names.
        self.unread = dict(self._ids_cached)
        # The id of each file that was here at the end of the last sitting, by its name.
        self.last_seen = dict(self._ids_cached)
        self.rescan()
        self._taken.update(map(folded, self.unread))
        self.cache_ids()

    @property
    def _cache_key(self) -> tuple[str, bytes]:
        return f"folder {self.kind}", bytes(self._store.folder)

    def cache_ids(self) -> None:
        """Notes which id each file has, for the next start."""
        if self.kind not in READ_GRADUALLY or not cache.is_in_use():
            return
        doubled = {*self.copies, *(self.items[each].copy_of for each in self.copies)}
        ids = {name: each for each, name in self.file_names.items() if each not in doubled}
        ids = {name: each for name, each in ids.items() if name not in self.bad_files} | self.unread
        if ids != self._ids_cached:
            # Files are named for what they hold, so a list that is being read grows at its end.
            self._ids_cached = {name: ids[name] for name in sorted(ids, key=folded)}
            cache.keep(*self._cache_key, self._ids_cached)

    def find(self, item_id: str) -> Item | None:
        """Returns the item with an id, reading no more files than it takes to be sure."""
        if self.unread and item_id and item_id not in self.items:
            self.read_ahead({item_id})
            if item_id not in self.items:
                self.read_more()
        return self.items.get(item_id)

    def read_ahead(self, ids: Container[str]) -> None:
        """Reads the files that are expected to have these ids."""
        self._read(self._unread_with(ids))

    def read_more(self, at_most: int | None = None) -> None:
        if self.unread:
            self._read(list(itertools.islice(self.unread, at_most)))
            if not self.unread:
                self._parts.forget()
                self.cache_ids()

    def _unread_with(self, ids: Container[str]) -> list[str]:
        return [name for name, expected in self.unread.items() if expected in ids]

    def _read(self, file_names: Iterable[str]) -> None:
        """Reads files that were unread. What has been handed out already stays as it is.

        So a file that has gone, or that now repeats an id, is left for the next `rescan`, which
        takes it for a change by another program.
        """
        for file_name in file_names:
            del self.unread[file_name]
            try:
                self._load(file_name, self._store.stamp(self.path(file_name)))
            except OSError:
                continue
            if (found := self._found.get(file_name)) and found.item.id in self.items:
                del self._found[file_name]
            elif found:
                self.items[found.item.id], self.file_names[found.item.id] = found.item, file_name

    def path(self, file_name: str) -> str:
        return f"{FOLDERS[self.kind]}/{file_name}"

    def found(self, item_id: str) -> FoundFile:
        return FoundFile(self.items[item_id], self.file_names[item_id], self.saved_at(item_id))

    def saved_at(self, item_id: str) -> int:
        """Returns when the item's file says that it was saved, or 0."""
        found = self._found.get(self.file_names.get(item_id, ""))
        return found.saved_at if found else 0

    def place(self, item: Item, saved_at: int) -> str:
        """Takes the item in and names its file, which is never one that could not be read."""
        file_name = self.file_names.get(item.id)
        if file_name is None or file_name in self.bad_files:
            self._found.pop(file_name or "", None)
            file_name = self.file_names[item.id] = self._new_name(item)
        if isinstance(item, GameFile):
            # Its mistakes name lines of the file, which begins with the id and the time.
            item = replace(item, file_name=file_name, lines_left_out=1 + bool(saved_at))
        self.items[item.id] = item
        self._found[file_name] = FoundFile(item, file_name, saved_at)
        self.copies.pop(item.id, None)
        return file_name

    def path_of(self, item_id: str) -> str:
        """Returns the path of the item's file within the library."""
        return self.path(self.file_names[item_id])

    def is_damaged(self, item_id: str) -> bool:
        """Returns whether the item's file has gone bad since it was read."""
        return self.file_names[item_id] in self.bad_files

    def placed(self, item: Item, saved_at: int) -> dict[str, bytes]:
        """Takes the item in, and returns its file to be written, by path."""
        return {self.path(self.place(item, saved_at)): bytes_of(item, saved_at)}

    def remove(self, item_id: str) -> str:
        """Lets the item go and returns the name that its file had."""
        del self.items[item_id]
        self.copies.pop(item_id, None)
        file_name = self.file_names.pop(item_id)
        del self._found[file_name]
        if file_name not in self.bad_files:
            self._taken.discard(folded(file_name))
            self._numbering.clear()
        return file_name

    def _new_name(self, item: Item) -> str:
        stem = safe_stem(item.name)
        names = self._numbering.setdefault(stem, numbered(stem, suffix_of(self.kind)))
        file_name = next(itertools.filterfalse(lambda name: folded(name) in self._taken, names))
        self._taken.add(folded(file_name))
        return file_name

    def rescan(self) -> None:
        """Reads only the files that are new, or not as they were last seen."""
        try:
            files = self._files()
        except OSError as error:
            if not self._store.is_missing():
                message = f"The {FOLDERS[self.kind]} folder cannot be read: {cause_of(error)}."
                self.bad_files[""] = BadFile(self.kind, "", message)
            return
        # Asked after the listing, so that a folder that left during it does not pass for empty.
        if self._store.is_missing():
            return
        for file_name in self.bad_files.keys() - files.keys():
            del self.bad_files[file_name]
            self._taken.discard(folded(file_name))
        gone = [item_id for item_id, name in self.file_names.items() if name not in files]
        for item_id in gone:
            self.remove(item_id)
        for file_name in self.unread.keys() - files.keys():
            del self.unread[file_name]
        known = self._found.keys() | self.bad_files.keys()
        changed = [
            name
            for name in files.keys() - self.unread.keys()
            if name not in known or not self._store.is_current(self.path(name), files[name])
        ]
        for file_name in sorted(changed):
            self._taken.add(folded(file_name))
            self._load(file_name, files[file_name])
        if gone or changed:
            self._list(files)
            self._parts.forget()
        # Two files with one id are never cached, but a new file may have the id of an unread one.
        if changed and (rivals := self._unread_with(self.items)):
            for file_name in rivals:
                del self.unread[file_name]
            self.rescan()

    def _list(self, files: dict[str, Stamp | None]) -> None:
        found = [
            FoundFile(item, name, saved_at, stamp[0] if (stamp := files[name]) else math.inf)
            for item, name, saved_at, _ in self._found.values()
        ]
        listed = one_per_id(found, self._is_switched_on)
        self.items = {each.item.id: each.item for each in listed}
        self.file_names = {each.item.id: each.file_name for each in listed}
        self.copies = {each.item.id: each.file_name for each in listed if each.is_copy}

    def _files(self) -> dict[str, Stamp | None]:
        files = self._store.stamps(FOLDERS[self.kind], self.unread)
        for path, data in self._store.waiting.items():
            folder, _, file_name = path.rpartition("/")
            if folder == FOLDERS[self.kind] and data is None:
                files.pop(file_name, None)
            elif folder == FOLDERS[self.kind]:
                files[file_name] = None
                self.unread.pop(file_name, None)
        suffix = suffix_of(self.kind)
        return {name: stamp for name, stamp in files.items() if name.lower().endswith(suffix)}

    def _load(self, file_name: str, stamp: Stamp | None) -> None:
        """Reads a file. One that goes bad while the app is open keeps its last good content."""
        path = self.path(file_name)
        try:
            check_size(stamp[1] if stamp else 0, file_name)
            data = self._store.read(path) or b""
            parts = self._parts if self.kind in READ_GRADUALLY else None
            item = read_item(self.kind, data, file_name, derived_id(folded(path)), parts)
        except (OSError, TablekeepError) as error:
            fault = unreadable(file_name, error) if isinstance(error, OSError) else error
            too_new = isinstance(error, TooNewError)
            self.bad_files[file_name] = BadFile(self.kind, file_name, str(fault), too_new)
            return
        self.bad_files.pop(file_name, None)
        if isinstance(item, Document) and (portrait := vars(item).get("portrait")):
            self._portrait_letters += len(portrait)
            if self._portrait_letters > PORTRAITS_IN_MEMORY:
                item = self._parts.changed(item, {"portrait": put_away(portrait)})
        self._found[file_name] = FoundFile(item, file_name, saved_at_in(data))
