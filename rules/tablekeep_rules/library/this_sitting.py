"""Keeps track of what this run of the app has saved, and puts it in order at the end."""

from __future__ import annotations

import re

from tablekeep_rules.documents.file_names import folded, safe_stem
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.library.contents import LibraryContents
from tablekeep_rules.library.history import VersionHistory
from tablekeep_rules.library.sittings import Sittings, sittings_in
from tablekeep_rules.library.store import Store


class ThisSitting:
    """Remembers what has been saved so far, so that each file is renamed once and not per key."""

    def __init__(self, library: LibraryContents, store: Store, history: VersionHistory) -> None:
        self._library, self._store, self._history = library, store, history
        # The name that each thing had before it was first saved in this sitting.
        self._touched: dict[tuple[str, str], str] = {}
        # The sittings of each character that has been saved in this one.
        self.sittings: dict[str, Sittings] = {}

    def note(self, item: Item) -> None:
        """Notes that an item is being saved. It is given as it was before, if it is not new."""
        self._touched.setdefault((item.kind, item.id), item.name)

    def forget(self, item: Item) -> None:
        self._touched.pop((item.kind, item.id), None)

    def sittings_after(self, item: Item, saved_at: int) -> Sittings:
        """Returns a character's sittings once it is saved. One that was saved elsewhere is kept."""
        index, sittings = self._library.index_of(item), self.sittings.get(item.id, {})
        if item.id not in index.items:
            return {saved_at: saved_at}
        if sittings and sittings[max(sittings)] == index.saved_at(item.id):
            return sittings | {max(sittings): saved_at}
        self._history.keep(index.found(item.id))
        return sittings_in(self._library.path_of(item)) | {saved_at: saved_at}

    def is_being_named(self, before: Item, item: Item) -> bool:
        """Returns whether something that began this sitting unnamed needs its file renamed now."""
        index = self._library.index_of(item)
        first_name = self._touched.get((item.kind, item.id), before.name)
        was_unnamed = first_name in ("", f"New {item.kind}")
        if not was_unnamed or item.name == before.name or index.is_damaged(item.id):
            return False
        return not _is_named_for(item, index.file_names[item.id])

    def end(self) -> None:
        """Renames the files of what has a new name, and keeps the final version of each."""
        for (kind, item_id), old_name in self._touched.items():
            index = self._library.index_so_far(kind)
            if (item := index.find(item_id)) is None or index.is_damaged(item_id):
                continue
            file_name = index.file_names[item_id]
            # A sitting that ended in a crash leaves a new character in Unnamed.json.
            old_stem = safe_stem("" if file_name.startswith(safe_stem("")) else old_name)
            renamed = safe_stem(item.name).casefold() != old_stem.casefold()
            if renamed and not _is_named_for(item, file_name):
                # A new file name is no new work, so it must not outdate work done elsewhere.
                saved_at = index.saved_at(item_id) + 1
                old_path = index.path(index.remove(item_id))
                self._store.write({old_path: None, **index.placed(item, saved_at)})
            self._history.keep(index.found(item_id))
        self._touched.clear()


def _is_named_for(item: Item, file_name: str) -> bool:
    """Returns whether the file has the item's name, with or without a number after it."""
    stem = re.escape(folded(safe_stem(item.name)))
    return bool(re.fullmatch(rf"{stem}( \d+)?\.\w+", folded(file_name)))
