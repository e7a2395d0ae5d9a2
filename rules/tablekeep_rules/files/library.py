"""The library: a folder of readable files, one for each thing that a table keeps."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.files import fight_log
from tablekeep_rules.files.atomic import append_lines
from tablekeep_rules.files.history import History, Version
from tablekeep_rules.files.kinds import FOLDERS, Item, PackFile, bytes_of, kind_of, suffix_of
from tablekeep_rules.files.names import safe_stem, unused_name
from tablekeep_rules.files.reading import check_pack, check_size, read_document
from tablekeep_rules.files.shelf import BadFile, Shelf
from tablekeep_rules.files.store import Changes, Store

if TYPE_CHECKING:
    from tablekeep_rules.combat.saved import SavedFight

T = TypeVar("T", bound=Item)
# Fights' new log entries, by the fight's id.
Logs = Mapping[str, Sequence[Any]]

SET_ASIDE = "damaged"
# More new things than this are an import, whose source is their backup.
_BULK = 50


def default_folder() -> Path:
    if folder := os.environ.get("TABLEKEEP_LIBRARY"):
        return Path(folder).expanduser()
    import platformdirs

    return platformdirs.user_data_path("Tablekeep", appauthor=False) / "library"


class Library:
    """Each kind is read when it is first asked for. A disk that refuses never raises: the work
    stays in memory, `failure` says why, and every later save or `flush` tries again.
    """

    def __init__(self, folder: Path | None = None, clock: Callable[[], float] = time.time) -> None:
        self.folder = (folder or default_folder()).absolute()
        self.shelves: dict[str, Shelf] = {}
        self._store = Store(self.folder)
        self._history = History(self.folder, clock)
        # The name that each thing had before it was first saved in this sitting.
        self._touched: dict[tuple[str, str], str] = {}

    def shelf(self, kind: str) -> Shelf:
        if kind not in self.shelves:
            self.shelves[kind] = Shelf(kind, self._store)
        return self.shelves[kind]

    def read_all(self) -> None:
        for kind in FOLDERS:
            self.shelf(kind)

    def documents(self, item_type: type[T]) -> list[T]:
        """In order of name."""
        items = self.shelf(kind_of(item_type)).items.values()
        return cast("list[T]", sorted(items, key=lambda item: (item.name.casefold(), item.id)))

    def get(self, item_type: type[T], item_id: str) -> T | None:
        return cast("T | None", self.find(kind_of(item_type), item_id))

    def find(self, kind: str, item_id: str) -> Item | None:
        return self.shelf(kind).items.get(item_id)

    def path_of(self, item: Item) -> Path:
        shelf = self.shelf(item.kind)
        return self.folder / shelf.path(shelf.file_names[item.id])

    @property
    def failure(self) -> str:
        """Why some work is not on disk yet, if any is not."""
        return self._store.failure

    @property
    def bad_files(self) -> list[BadFile]:
        """Among the kinds that have been read so far."""
        return [bad for shelf in self.shelves.values() for bad in shelf.bad_files.values()]

    @property
    def backlog(self) -> int:
        """How many files have yet to be written."""
        return len(self._store.waiting)

    def save(
        self,
        *items: Item,
        delete: Sequence[Item] = (),
        logs: Logs | None = None,
        at_most: int | None = None,
    ) -> None:
        """All of it lands or none. Raises only for what must not be in a library.

        `logs` gives the entries that now end each saved fight's log; an undo needs none.
        Files beyond `at_most` stay in the journal until a `flush`.
        """
        contents = [_checked_bytes(item) for item in items]
        self._check_one_fight_each(items, delete)
        changes: dict[str, bytes | None] = {}
        for item in items:
            if logs and (entries := logs.get(item.id)):
                changes |= self._extend_log(cast("SavedFight", item), entries, len(items) == 1)
        for item, data in zip(items, contents, strict=True):
            shelf = self.shelf(item.kind)
            before = shelf.items.get(item.id)
            file_name = shelf.place(item)
            changes[shelf.path(file_name)] = data
            if before is not None and self._history.is_due(before):
                self._history.keep(before, file_name)
            if before is not None or len(items) <= _BULK:
                self._touched.setdefault((item.kind, item.id), (before or item).name)
        for item in delete:
            changes |= self._remove(item.kind, item.id)
        self._store.write(changes, at_most)

    def _check_one_fight_each(self, items: Sequence[Item], deleted: Sequence[Item]) -> None:
        """A fight that is restored or imported must not take a character from one under way."""
        arriving = {each.id: each for each in items if each.kind == "fight"}
        if not arriving:
            return
        fights = self.shelf("fight").items
        leaving = arriving.keys() | {each.id for each in deleted}
        staying = (fight for fight_id, fight in fights.items() if fight_id not in leaving)
        holders = {held: fight for fight in staying for held in characters_held(fight)}
        for fight in arriving.values():
            already = characters_held(fights.get(fight.id))
            for held, name in characters_held(fight).items():
                if held in holders and held not in already:
                    other = holders[held].name
                    raise TablekeepError(f"{name} is in “{other}”. End that fight first.")

    def delete(self, *items: Item) -> None:
        self.save(delete=items)

    def _remove(self, kind: str, item_id: str) -> dict[str, bytes | None]:
        shelf = self.shelf(kind)
        if (item := shelf.items.get(item_id)) is None:
            return {}
        file_name = shelf.remove(item_id)
        self._touched.pop((kind, item_id), None)
        self._history.thin(item)
        kept: dict[str, bytes | None] = {self._history.next_path(item, file_name): bytes_of(item)}
        return kept if file_name in shelf.bad_files else kept | {shelf.path(file_name): None}

    def read_log(self, fight: SavedFight) -> list[Any]:
        try:
            data = self._store.read(fight_log.log_path(fight.id)) or b""
        except OSError:
            return []
        return fight_log.from_lines(data, fight.log_length)

    def _extend_log(self, fight: SavedFight, entries: Sequence[Any], alone: bool) -> Changes:
        """Appends at once where the saved fight would ignore the new lines after a crash.

        Otherwise returns the whole log, to be written together with the fight.
        """
        path, start = fight_log.log_path(fight.id), fight.log_length - len(entries)
        lines = fight_log.as_lines(entries, start)
        saved = cast("SavedFight | None", self.find("fight", fight.id))
        if alone and saved and saved.log_length <= start and not self._store.waiting:
            with suppress(OSError):
                append_lines(self.folder / path, lines)
                return {}
        earlier = b""
        with suppress(OSError):
            earlier = self._store.read(path) or b""
        return {path: earlier.rstrip(b"\n") + b"\n" + lines if earlier else lines}

    def flush(self, at_most: int | None = None) -> bool:
        """Writes the backlog, and says whether the disk took it."""
        return self._store.flush(at_most)

    def tidy(self) -> None:
        """Ends a sitting: files follow their new names, and the final versions are kept."""
        for (kind, item_id), old_name in self._touched.items():
            shelf = self.shelf(kind)
            item, file_name = shelf.items.get(item_id), shelf.file_names.get(item_id, "")
            if item is None or file_name in shelf.bad_files:
                continue
            # A sitting that ended in a crash leaves a new character in Unnamed.json.
            old_stem = safe_stem("" if file_name.startswith(safe_stem("")) else old_name)
            if safe_stem(item.name).casefold() != old_stem.casefold():
                shelf.remove(item_id)
                moved: dict[str, bytes | None] = {shelf.path(file_name): None}
                self._store.write(moved | {shelf.path(shelf.place(item)): bytes_of(item)})
            self.keep_version(item)
        self._touched.clear()

    def refresh(self, kinds: Iterable[str] = FOLDERS) -> list[tuple[str, str]]:
        """Takes in what other programs changed, and returns the kind and id of each."""
        changed = []
        for shelf in [self.shelves[kind] for kind in kinds if kind in self.shelves]:
            before, file_names = dict(shelf.items), dict(shelf.file_names)
            shelf.rescan()
            for item_id in before | shelf.items:
                old, new = before.get(item_id), shelf.items.get(item_id)
                if old is not new and old != new:
                    changed.append((shelf.kind, item_id))
                    if old is not None:
                        self._history.keep(old, file_names[item_id])
            for item_id, file_name in shelf.file_names.items():
                if file_name in shelf.bad_files and self._history.is_due(shelf.items[item_id]):
                    self.keep_version(shelf.items[item_id])
        return changed

    def versions(self, item: Item) -> list[Version]:
        """Newest first."""
        return self._history.versions(item.kind, item.id)

    def keep_version(self, item: Item) -> None:
        """Keeps the library's present copy of the item, before something replaces all of it."""
        shelf = self.shelf(item.kind)
        if item.id in shelf.items:
            self._history.keep(shelf.items[item.id], shelf.file_names[item.id])

    def backups(self, bad: BadFile) -> list[Version]:
        """The good versions of a file that cannot be read, newest first."""
        everything = self._history.versions_of_others(bad.kind, ())
        matches = [each for each in everything if each[0].file_name == bad.file_name]
        return max(matches, key=lambda each: each[0].milliseconds, default=[])

    def trash(self) -> list[Version]:
        """The last version of each thing that was deleted, newest first."""
        deleted = [
            versions[0]
            for shelf in map(self.shelf, FOLDERS)
            for versions in self._history.versions_of_others(shelf.kind, list(shelf.items))
            if versions[0].file_name not in shelf.bad_files
        ]
        return sorted(deleted, key=lambda version: version.milliseconds, reverse=True)

    def erase(self, deleted: Version) -> None:
        """Removes something from the trash for good, with its versions and its log."""
        self._history.erase(deleted)
        if deleted.kind == "fight":
            (self.folder / fight_log.log_path(deleted.key)).unlink(missing_ok=True)

    def set_aside(self, bad: BadFile) -> None:
        """Moves a file that cannot be read, unchanged, to where it is no longer reported."""
        shelf, aside = self.shelf(bad.kind), self.folder / SET_ASIDE
        source = self.folder / shelf.path(bad.file_name)
        name = unused_name(source.stem, suffix_of(bad.kind), lambda name: (aside / name).exists())
        aside.mkdir(exist_ok=True)
        source.rename(aside / name)
        still_open = [
            shelf.items[item_id]
            for item_id, file_name in shelf.file_names.items()
            if file_name == bad.file_name
        ]
        shelf.rescan()
        self.save(*still_open)


def characters_held(item: Item | None) -> dict[str, str]:
    """The names, by id, of the characters whose state of play an unfinished fight owns."""
    fight = cast("SavedFight | None", item)
    if fight is None or fight.kind != "fight" or fight.ended:
        return {}
    return {each.id: each.name for each in fight.combatants if each.source.kind == "character"}


def _checked_bytes(item: Item) -> bytes:
    data, source = bytes_of(item), item.name or f"This {item.kind}"
    if isinstance(item, PackFile):
        check_pack(data, source)
    elif item.kind == "fight":
        # It is saved after every action, and only the engine writes it.
        check_size(len(data), source)
    else:
        read_document(data, source)
    return data
