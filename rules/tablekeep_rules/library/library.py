"""The library: a folder of readable files, one for each thing that a table keeps."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from tablekeep_rules.documents.file_names import unused_name
from tablekeep_rules.documents.kinds import FOLDERS, Item, PackFile, bytes_of, suffix_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library import copies, fight_log
from tablekeep_rules.library.atomic import cause_of
from tablekeep_rules.library.contents import LibraryContents
from tablekeep_rules.library.folder_index import BadFile
from tablekeep_rules.library.history import Version, VersionHistory
from tablekeep_rules.library.logbook import Logbook
from tablekeep_rules.library.outside_changes import OutsideChanges
from tablekeep_rules.library.save_checks import check_one_fight_each, checked_bytes
from tablekeep_rules.library.sittings import Sittings, with_sittings
from tablekeep_rules.library.store import Store
from tablekeep_rules.library.this_sitting import ThisSitting
from tablekeep_rules.work import Work, as_part, for_each

if TYPE_CHECKING:
    from tablekeep_rules.documents.campaign import Campaign
    from tablekeep_rules.documents.fight import SavedFight
    from tablekeep_rules.library.journal import Journal

# Fights' new log entries, by the fight's id.
Logs = Mapping[str, Sequence[Any]]

SET_ASIDE = "damaged"
# More new things than this are an import, whose source is their backup.
_BULK = 50
_PREPARED_AT_ONCE = 10


class _File(NamedTuple):
    """An item's file, which has been checked and is yet to be written."""

    item: Item
    saved_at: int
    data: bytes
    # What it was made to replace.
    before: Item | None
    sittings: Sittings


class _Trashed(NamedTuple):
    """The last version of an item that is yet to be deleted."""

    item: Item
    file_name: str
    path: str
    data: bytes


def default_folder() -> Path:
    if folder := os.environ.get("TABLEKEEP_LIBRARY"):
        return Path(folder).expanduser()
    import platformdirs

    return platformdirs.user_data_path("Tablekeep", appauthor=False) / "library"


class Library(LibraryContents):
    """Saves, deletes and recovers all that a table keeps.

    A disk that refuses never raises: the work stays in memory, `failure` says why, and every later
    save or `flush` tries again.

    A folder that goes away is waited for in the same way. With `expected`, so is one that is
    missing from the start; without, the first save makes it.
    """

    def __init__(
        self,
        folder: Path | None = None,
        clock: Callable[[], float] = time.time,
        *,
        expected: bool = False,
    ) -> None:
        super().__init__(Store((folder or default_folder()).absolute(), expected=expected))
        self._clock = clock
        self._journals: dict[str, Journal] = {}
        self._history = VersionHistory(self._store, clock)
        self._logbook = Logbook(self._store)
        self._outside = OutsideChanges(self._history)
        self.displaced = self._outside.displaced
        self._tried_to_write_id: set[PackFile] = set()
        self._prepared: dict[tuple[str, str], _File] = {}
        self._prepared_trash: dict[tuple[str, str], _Trashed] = {}
        self._sitting = ThisSitting(self, self._store, self._history)

    def journal(self, campaign: Campaign) -> Journal:
        """Returns a campaign's pages, which are not so much as listed until this is asked."""
        from tablekeep_rules.library.journal import Journal

        if campaign.id not in self._journals:
            self._journals[campaign.id] = Journal(self._store, self._clock, campaign)
        return self._journals[campaign.id]

    @property
    def is_missing(self) -> bool:
        """Whether the folder has gone away, as on a drive that was unplugged."""
        return self._store.is_missing()

    def make_folders(self) -> None:
        """Makes a folder for each kind, unless the library has gone away."""
        with suppress(OSError):
            for name in FOLDERS.values():
                self._store.make_folder(self.folder / name)

    def start_again(self) -> None:
        """Gives up waiting for a missing folder, and makes a new one from what is in memory."""
        if not self.is_missing:
            return
        try:
            for name in FOLDERS.values():
                (self.folder / name).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise TablekeepError(f"{self.folder} cannot be made: {cause_of(error)}.") from error
        files: dict[str, bytes] = {}
        for index in self.folder_indexes.values():
            for item in list(index.items.values()):
                files |= index.placed(item, index.saved_at(item.id))
        for journal in self._journals.values():
            files |= journal.in_memory()
        self._store.write(files)

    @property
    def failure(self) -> str:
        """Says why some work is not on disk yet, if any is not."""
        return self._store.failure

    @property
    def is_briefly_held(self) -> bool:
        return self._store.is_briefly_held

    @property
    def backlog(self) -> int:
        """Counts the files that have yet to be written."""
        return len(self._store.waiting)

    def save(
        self,
        *items: Item,
        delete: Sequence[Item] = (),
        logs: Logs | None = None,
        at_most: int | None = None,
    ) -> None:
        """Saves and deletes, all or nothing. It raises only for what must not be in a library.

        `logs` gives the entries that now end each saved fight's log; an undo needs none.
        Files beyond `at_most` stay in the journal until a `flush`.
        """
        self._store.write(self._take_in(items, delete, logs or {}), at_most)

    def preparing(self, items: Sequence[Item], delete: Sequence[Item] = ()) -> Work[None]:
        """Does in steps what is slow in a large `save`, and leaves that little to do.

        Nothing is changed until then, except that what would be replaced is kept as a version.
        """
        if len(items) + len(delete) < _BULK:
            return
        yield 0
        files: dict[tuple[str, str], _File] = {}
        trash: dict[tuple[str, str], _Trashed] = {}

        def prepare(nth: int) -> None:
            if nth < len(items):
                self.keep_version(item := items[nth])
                files[item.kind, item.id] = self._file_of(item)
            elif (item := delete[nth - len(items)]).id in (index := self.index_of(item)).items:
                trash[item.kind, item.id] = self._trashed(*index.found(item.id)[:2])

        count = len(items) + len(delete)
        yield from as_part(for_each(range(count), prepare, _PREPARED_AT_ONCE), 0, 2)
        contents = [each.data for each in files.values()] + [each.data for each in trash.values()]
        yield from as_part(self._store.staging(contents), 1, 2)
        self._prepared, self._prepared_trash = files, trash

    def _prepared_file(self, item: Item) -> _File | None:
        """Returns what `preparing` made for the item, unless its file has changed since."""
        if not (ready := self._prepared.get((item.kind, item.id))) or ready.item is not item:
            return None
        index = self.index_of(item)
        is_current = ready.before is index.items.get(item.id)
        return ready if is_current and ready.saved_at > index.saved_at(item.id) else None

    def _file_of(self, item: Item) -> _File:
        if ready := self._prepared_file(item):
            return ready
        saved_at, sittings = self._next_time(item), {}
        data = checked_bytes(item, saved_at)
        if item.kind == "character":
            sittings = self._sitting.sittings_after(item, saved_at)
            data = with_sittings(data, sittings)
        return _File(item, saved_at, data, self.index_of(item).items.get(item.id), sittings)

    def _trashed(self, item: Item, file_name: str) -> _Trashed:
        ready = self._prepared_trash.get((item.kind, item.id))
        if ready and ready.item is item and ready.file_name == file_name:
            return ready
        self._history.thin(item)
        return _Trashed(item, file_name, self._history.next_path(item, file_name), bytes_of(item))

    def save_now(self, *items: Item, logs: Logs | None = None) -> None:
        """Saves for a program that cannot wait for the disk: if that refuses, nothing is changed.

        What is replaced is kept as an earlier version.
        """
        for item in items:
            self.keep_version(item)
        failure = self._history.flush()
        if not failure:
            changes = self._take_in(items, (), logs or {}, append=False)
            try:
                self._store.write_now({path: data for path, data in changes.items() if data})
            except OSError as error:
                failure = cause_of(error)
                self.folder_indexes.clear()
        if failure:
            raise TablekeepError(f"{self.folder} cannot be written: {failure}.")

    def _take_in(
        self, items: Sequence[Item], delete: Sequence[Item], logs: Logs, *, append: bool = True
    ) -> dict[str, bytes | None]:
        """Changes the indexes, and returns the files to write."""
        files, self._prepared = list(map(self._file_of, items)), {}
        check_one_fight_each(self, items, delete)
        changes: dict[str, bytes | None] = {}
        for item in items:
            if entries := logs.get(item.id):
                fight, alone = cast("SavedFight", item), append and len(items) == 1
                index = self.folder_index("fight")
                changes |= self._logbook.extend(fight, entries, index, at_once=alone)
        for item, saved_at, data, _, sittings in files:
            index = self.index_of(item)
            before = index.items.get(item.id)
            if before is not None and self._history.is_due(before):
                self.keep_version(before)
            if sittings:
                self._sitting.sittings[item.id] = sittings
            if before is not None and self._sitting.is_being_named(before, item):
                changes[index.path(index.remove(item.id))] = None
            changes[index.path(index.place(item, saved_at))] = data
            self.displaced.pop((item.kind, item.id), None)
            if before is not None or len(items) <= _BULK:
                self._sitting.note(before or item)
        # Copies go first, so that none that is being deleted takes its original's place.
        copied = {(each.kind, each.id) for each in self.with_copies(delete)}
        for item in sorted(delete, key=lambda each: not each.copy_of):
            changes |= self._remove(item.kind, item.id, has_copies=(item.kind, item.id) in copied)
        self._prepared_trash = {}
        return changes

    def _next_time(self, item: Item) -> int:
        """Returns a time later than the last save's, even one made by a faster clock."""
        return max(int(self._clock() * 1000), self.index_of(item).saved_at(item.id) + 1)

    def write_ids_into(self, packs: Iterable[PackFile]) -> None:
        """Adds their ids to packs that go by their files' names, so that those may change.

        No time is added, so two machines that do this to one pack write the same file. Each is
        tried once, and none is left waiting: a library on a read-only disk has no unsaved work.
        """
        for pack in packs:
            index = self.folder_index(pack.kind)
            if pack in self._tried_to_write_id or self.backlog or self.is_missing:
                continue
            self._tried_to_write_id.add(pack)
            path = self.path_of(pack)
            with suppress(OSError):
                if os.access(path, os.W_OK) and not path.is_symlink():
                    self._store.write_now({index.path(path.name): bytes_of(pack)})
                    index.place(replace(pack, holds_id=True), 0)
                    self._tried_to_write_id.remove(pack)

    def delete(self, *items: Item) -> None:
        self.save(delete=items)

    def _remove(self, kind: str, item_id: str, *, has_copies: bool) -> dict[str, bytes | None]:
        index = self.folder_index(kind)
        if (item := index.items.get(item_id)) is None:
            return {}
        changes: dict[str, bytes | None] = {}
        if has_copies and (copy := self.successor(item)):
            # The two change places, and it is the copy's id that goes to the trash.
            staying, item = copies.in_place_of(item, copy), copies.as_copy(item, copy.id)
            if kind == "fight":
                changes |= self._logbook.merge(item_id, copy.id, index)
            changes |= index.placed(staying, self._next_time(staying))
        file_name = index.remove(item.id)
        self._sitting.forget(item)
        trashed = self._trashed(item, file_name)
        changes[trashed.path] = trashed.data
        if file_name not in index.bad_files:
            changes[index.path(file_name)] = None
        return changes

    def read_log(self, fight: SavedFight) -> list[Any]:
        return [entry for _, entry in self._logbook.read(fight, self.folder_index("fight"))]

    def flush(self, at_most: int | None = None) -> bool:
        """Writes the backlog, and says whether the disk took it."""
        saved = self._store.flush(at_most)
        self._history.flush()
        return saved

    def tidy(self) -> None:
        """Ends a sitting: files follow their new names, and the final versions are kept."""
        if self.is_missing:
            return
        self._sitting.end()
        self._store.drop_unused_staging()
        for index in self.folder_indexes.values():
            index.cache_ids()

    def refresh(self, kinds: Iterable[str] = FOLDERS) -> list[tuple[str, str]]:
        """Takes in what other programs changed, and returns the kind and id of each."""
        indexes = [self.folder_indexes[kind] for kind in kinds if kind in self.folder_indexes]
        return [key for index in indexes for key in self._outside.take_in(index)]

    def look_for_older_files(self) -> None:
        """Notes, once, each file that was removed or set back since the last sitting."""
        for kind in FOLDERS:
            self._outside.look_for_older_files(self.folder_index(kind))

    def versions(self, item: Item) -> list[Version]:
        """Returns the item's earlier versions, newest first."""
        return self._history.versions(item.kind, item.id)

    def keep_version(self, item: Item) -> None:
        """Keeps the library's present copy of the item, before something replaces all of it."""
        index = self.index_of(item)
        if item.id in index.items and not self._prepared_file(item):
            self._history.keep(index.found(item.id))

    def backups(self, bad: BadFile) -> list[Version]:
        """Returns the good versions of a file that cannot be read, newest first."""
        everything = self._history.versions_of_others(bad.kind, ())
        matches = [each for each in everything if each[0].file_name == bad.file_name]
        return max(matches, key=lambda each: each[0].milliseconds, default=[])

    def trash(self) -> list[Version]:
        """Returns the last version of each thing that was deleted, newest first."""
        deleted = [
            versions[0]
            for index in map(self.folder_index, FOLDERS)
            for versions in self._history.versions_of_others(index.kind, list(index.items))
            if versions[0].file_name not in index.bad_files
        ]
        return sorted(deleted, key=lambda version: version.milliseconds, reverse=True)

    def erase(self, deleted: Version) -> None:
        """Removes something from the trash for good, with its versions, log and pages."""
        if deleted.kind == "campaign":
            from tablekeep_rules.library.journal import erase_journal

            erase_journal(self.folder, deleted.key)
            self._journals = {k: v for k, v in self._journals.items() if self.find("campaign", k)}
        self._history.erase(deleted)
        if deleted.kind == "fight":
            (self.folder / fight_log.log_path(deleted.key)).unlink(missing_ok=True)

    def set_aside(self, bad: BadFile) -> None:
        """Moves a file that cannot be read, unchanged, to where it is no longer reported."""
        index, aside = self.folder_index(bad.kind), self.folder / SET_ASIDE
        source = self.folder / index.path(bad.file_name)
        name = unused_name(source.stem, suffix_of(bad.kind), lambda name: (aside / name).exists())
        aside.mkdir(exist_ok=True)
        source.rename(aside / name)
        still_open = [
            index.items[item_id]
            for item_id, file_name in index.file_names.items()
            if file_name == bad.file_name
        ]
        index.rescan()
        self.save(*still_open)
