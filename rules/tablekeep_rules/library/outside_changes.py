"""Takes in what other programs do to the library's files, and keeps what they take away."""

from __future__ import annotations

from contextlib import suppress

from tablekeep_rules.documents.file_names import id_as_name
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.folder_index import FolderIndex
from tablekeep_rules.library.history import VersionHistory


class OutsideChanges:
    """Notices files that changed from outside, and keeps a version of what they held."""

    def __init__(self, history: VersionHistory) -> None:
        self._history = history
        # What another program removed or put an older file over, by kind and id.
        self.displaced: dict[tuple[str, str], Item] = {}

    def take_in(self, index: FolderIndex) -> list[tuple[str, str]]:
        """Reads one kind's folder again, and returns the kind and id of all that changed."""
        before = {item_id: index.found(item_id) for item_id in index.items}
        were_copies, changed = set(index.copies), []
        index.rescan()
        for item_id in dict.fromkeys((*before, *index.items)):
            old, new = before.get(item_id), index.items.get(item_id)
            if old and (old.item is new or old.item == new):
                continue
            key, was_copy = (index.kind, item_id), item_id in were_copies
            changed.append(key)
            self.displaced.pop(key, None)
            # A copy whose file is now listed under another id has lost nothing.
            if old is None or (was_copy and old.file_name in index.file_names.values()):
                continue
            self._history.keep(old)
            if not was_copy and (new is None or 0 < index.saved_at(item_id) < old.saved_at):
                self.displaced[key] = old.item
        for item_id, item in index.items.items():
            if index.is_damaged(item_id) and self._history.is_due(item):
                self._history.keep(index.found(item_id))
        return changed

    def look_for_older_files(self, index: FolderIndex) -> None:
        """Notes each file that is older than its latest version, and makes it the latest.

        One that has gone since the last sitting is noted too.
        """
        kept = self._history.last_saved_at(index.kind)
        for item in index.items.values() if kept else ():
            if 0 < index.saved_at(item.id) < kept.get(id_as_name(item.id), 0):
                self.displaced[index.kind, item.id] = item
                self._history.keep(index.found(item.id))
        for file_name, item_id in index.last_seen.items():
            is_gone = item_id not in index.items and file_name not in index.bad_files
            # The version that a deletion leaves has no time of saving.
            if is_gone and kept.get(id_as_name(item_id)):
                with suppress(TablekeepError):
                    latest, *_ = self._history.versions(index.kind, item_id)
                    self.displaced[index.kind, item_id] = latest.read()
