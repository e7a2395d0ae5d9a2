"""One kind's folder: which file holds what, and which files cannot be read."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.files.atomic import cause_of
from tablekeep_rules.files.kinds import FOLDERS, Item, PackFile, suffix_of
from tablekeep_rules.files.names import derived_id, folded, numbered, safe_stem
from tablekeep_rules.files.reading import TooNewError, check_size, read_item
from tablekeep_rules.files.store import Stamp, Store


@dataclass(frozen=True)
class BadFile:
    kind: str
    file_name: str
    message: str
    too_new: bool = False


class Shelf:
    def __init__(self, kind: str, store: Store) -> None:
        self.kind = kind
        self.items: dict[str, Item] = {}
        self.file_names: dict[str, str] = {}
        self.bad_files: dict[str, BadFile] = {}
        # The files that repeat another's id, by the id that each goes by here.
        self.copies: dict[str, str] = {}
        self._store = store
        self._taken: set[str] = set()
        # Where the numbering of each name got to, so that a thousand Goblins take linear time.
        self._numbering: dict[str, Iterator[str]] = {}
        self.rescan()

    def path(self, file_name: str) -> str:
        return f"{FOLDERS[self.kind]}/{file_name}"

    def place(self, item: Item) -> str:
        """Takes the item in and names its file, which is never one that could not be read."""
        file_name = self.file_names.get(item.id)
        if file_name is None or file_name in self.bad_files:
            file_name = self.file_names[item.id] = self._new_name(item)
        self.items[item.id] = item
        self.copies.pop(item.id, None)
        return file_name

    def remove(self, item_id: str) -> str:
        """Lets the item go and returns the name that its file had."""
        del self.items[item_id]
        self.copies.pop(item_id, None)
        file_name = self.file_names.pop(item_id)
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
        """Reads only the files that are not as they were last seen."""
        try:
            files = self._files()
        except OSError as error:
            message = f"The {FOLDERS[self.kind]} folder cannot be read: {cause_of(error)}."
            self.bad_files[""] = BadFile(self.kind, "", message)
            return
        for file_name in self.bad_files.keys() - files.keys():
            del self.bad_files[file_name]
            self._taken.discard(folded(file_name))
        owners = {file_name: item_id for item_id, file_name in self.file_names.items()}
        for file_name in owners.keys() - files.keys():
            self.remove(owners[file_name])
        known = owners.keys() | self.bad_files.keys()
        unread = [
            name
            for name, stamp in files.items()
            if name not in known or not self._store.is_current(self.path(name), stamp)
        ]
        # Of two files with one id, the original has the shorter name.
        for file_name in sorted(unread, key=lambda name: (name not in owners, len(name), name)):
            self._taken.add(folded(file_name))
            self._load(file_name, files[file_name], owners.get(file_name))

    def _files(self) -> dict[str, Stamp | None]:
        files: dict[str, Stamp | None] = dict(self._store.stamps(FOLDERS[self.kind]))
        for path, data in self._store.waiting.items():
            folder, _, file_name = path.rpartition("/")
            if folder == FOLDERS[self.kind] and data is None:
                files.pop(file_name, None)
            elif folder == FOLDERS[self.kind]:
                files[file_name] = None
        suffix = suffix_of(self.kind)
        return {name: stamp for name, stamp in files.items() if name.lower().endswith(suffix)}

    def _load(self, file_name: str, stamp: Stamp | None, owner: str | None) -> None:
        """A file that goes bad while the app is open keeps its last good content in memory."""
        path = self.path(file_name)
        own_id = derived_id(folded(path))
        try:
            check_size(stamp[1] if stamp else 0, file_name)
            item = read_item(self.kind, self._store.read(path) or b"", file_name, own_id)
        except OSError as error:
            message = f"{file_name} cannot be read: {cause_of(error)}."
            self.bad_files[file_name] = BadFile(self.kind, file_name, message)
            return
        except TablekeepError as error:
            too_new = isinstance(error, TooNewError)
            self.bad_files[file_name] = BadFile(self.kind, file_name, str(error), too_new)
            return
        self.bad_files.pop(file_name, None)
        if owner is not None:
            del self.items[owner], self.file_names[owner]
            self.copies.pop(owner, None)
        while item.id in self.items:
            item = _as_copy(item, self.items[item.id], own_id)
            own_id = derived_id(own_id)
            self.copies[item.id] = file_name
        self.items[item.id] = item
        self.file_names[item.id] = file_name


def _as_copy(item: Item, original: Item, own_id: str) -> Item:
    if isinstance(item, PackFile):
        return PackFile(f"{item.id} (other copy)", item.data)
    name = f"{item.name} (other copy)" if item.name == original.name else item.name
    return item.changed(id=own_id, name=name)
