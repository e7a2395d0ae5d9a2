"""The library folder as plain bytes: writes that land together, or wait until they can."""

import errno
import json
import os
import time
import zlib
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tablekeep_rules.documents.file_names import unused_name
from tablekeep_rules.documents.kinds import FOLDERS, OTHER_COPY
from tablekeep_rules.library.atomic import (
    TEMPORARY_SUFFIX,
    append_lines,
    cause_of,
    is_held,
    remove,
    sync_folders,
    write_atomically,
    write_each_atomically,
)
from tablekeep_rules.library.fight_log import SUFFIX as LOG_SUFFIX
from tablekeep_rules.library.staging import STAGED_NAME, Place, Staged, read_staged
from tablekeep_rules.work import Work

JOURNAL = "journal.json"
_A_DAY = 24 * 60 * 60
_NEW_FILES_AT_ONCE = 500
_STAGED_AT_ONCE = 50
# Each deleted thing has a folder in the trash, and syncing a thousand at the end would be slow.
_MOST_UNSYNCED = 20
_BRIEF_SECONDS = 2

# By path within the library, with forward slashes. None removes the file. The bytes for a
# fight's log are added to it, and any other file is replaced.
Changes = Mapping[str, bytes | None]


# When a file was last modified, and its size.
Stamp = tuple[int, int]


class _Seen(NamedTuple):
    """A file as it was when last read or written here."""

    stamp: Stamp | None
    checksum: int | None


_ABSENT = _Seen(None, None)


class Store:
    """Writes files. Several first go to a journal, which the next start finishes if need be.

    The journal holds whole files and numbered lines of logs, so finishing it twice is harmless.
    Work is safe once it is there, so the files of a large change can follow a few at a time.
    Their contents can also be staged beforehand, and the journal then says only where they are.
    """

    def __init__(self, folder: Path, *, expected: bool = False) -> None:
        self.folder = folder
        # Whether there has been a library in the folder. If so, it is never made again unasked.
        self.expected = expected
        self.waiting: dict[str, bytes | None] = {}
        # Why something is waiting.
        self.failure = ""
        # Since when the only trouble has been that another program has a file open.
        self._held_since: float | None = None
        self._seen: dict[str, _Seen] = {}
        self._has_journal = False
        self._journal_is_behind = False
        self._spans_files = False
        self._has_recovered = False
        self._staged: list[Staged] = []
        self.flush()

    @property
    def is_briefly_held(self) -> bool:
        """Whether the failure is likely to pass by itself, as when a new file is scanned."""
        return self._held_since is not None and time.monotonic() - self._held_since < _BRIEF_SECONDS

    def is_missing(self) -> bool:
        """Returns whether the library has gone. An unplugged drive may leave an empty folder."""
        # Path.is_dir raises for a drive that is failing.
        is_there = any(os.path.isdir(self.folder / name) for name in FOLDERS.values())  # noqa: PTH112
        self.expected |= is_there
        return self.expected and not is_there

    def make_folder(self, folder: Path) -> None:
        """Makes a folder within the library, or raises OSError if the library has gone away."""
        if self.is_missing():
            raise FileNotFoundError(errno.ENOENT, "The library folder cannot be found")
        folder.mkdir(parents=True, exist_ok=True)

    def stamps(self, subfolder: str, only_listed: Container[str] = ()) -> dict[str, Stamp | None]:
        """Returns the time and size of every visible file in a folder, by name.

        Those in `only_listed` get None, since asking is most of the work.
        """
        found: dict[str, Stamp | None] = {}
        with suppress(FileNotFoundError, NotADirectoryError):
            for entry in list(os.scandir(self.folder / subfolder)):
                try:
                    if entry.name in only_listed:
                        found[entry.name] = None
                    elif not entry.name.startswith(".") and entry.is_file():
                        found[entry.name] = _stamp(entry.stat())
                    elif entry.name.endswith(TEMPORARY_SUFFIX) and _is_stale(entry.stat()):
                        Path(entry).unlink()
                except OSError:
                    continue  # Gone since it was listed.
        return found

    def stamp(self, path: str) -> Stamp:
        return _stamp(os.stat(f"{self.folder}/{path}"))  # noqa: PTH116

    def is_current(self, path: str, stamp: Stamp | None) -> bool:
        """Returns whether the file on disk is as it was last seen, or is about to be replaced."""
        return path in self.waiting or self._seen.get(path, _ABSENT).stamp == stamp

    def read(self, path: str) -> bytes | None:
        if path not in self.waiting:
            return self._read_from_disk(path)
        data = self.waiting[path]
        if data and path.endswith(LOG_SUFFIX) and (earlier := self._read_from_disk(path)):
            return earlier + b"\n" + data
        return data

    def ends_with(self, path: str, ending: bytes) -> bool:
        """Looks at the end of a file without reading the rest."""
        if path in self.waiting:
            return (self.waiting[path] or b"").endswith(ending)
        with suppress(OSError), (self.folder / path).open("rb") as file:
            file.seek(-len(ending), os.SEEK_END)
            return file.read() == ending
        return False

    def _read_from_disk(self, path: str) -> bytes | None:
        try:
            # pathlib would double the time that a large library takes to load.
            with open(f"{self.folder}/{path}", "rb", buffering=0) as file:  # noqa: PTH123
                stamp, data = _stamp(os.fstat(file.fileno())), file.read()
        except (FileNotFoundError, NotADirectoryError):
            self._seen.pop(path, None)
            return None
        self._seen[path] = _Seen(stamp, zlib.crc32(data))
        return data

    def staging(self, contents: Sequence[bytes]) -> Work[None]:
        """Puts on disk what a `write` will soon be given. If the disk refuses, that does it all."""
        self.drop_unused_staging()
        if len(contents) < _STAGED_AT_ONCE or self.is_missing():
            return
        staged = Staged(self.folder)
        try:
            with suppress(OSError):
                for start in range(0, len(contents), _STAGED_AT_ONCE):
                    staged.add(contents[start : start + _STAGED_AT_ONCE])
                    yield start / len(contents)
                sync_folders()
                self._staged.append(staged)
        finally:
            if staged not in self._staged:
                staged.discard()

    def drop_unused_staging(self) -> None:
        for staged in [each for each in self._staged if not each.is_in_journal]:
            self._staged.remove(staged)
            staged.discard()

    def write(self, changes: Changes, at_most: int | None = None) -> None:
        self._queue(changes)
        self.flush(at_most)

    def _queue(self, changes: Changes) -> None:
        if not changes:
            return
        latest = dict(changes)
        for path, data in changes.items():
            if data and path.endswith(LOG_SUFFIX):
                latest[path] = (self.waiting.get(path) or b"") + data
        # The latest changes go ahead of any backlog.
        self.waiting = {**latest, **self.waiting, **latest}
        self._journal_is_behind = len(self.waiting) > 1 or self._has_journal

    def write_now(self, files: Mapping[str, bytes]) -> None:
        """Raises OSError, and leaves nothing waiting, unless the disk has room for them all."""
        if not self.flush():
            raise OSError(self.failure)
        self._queue(files)
        try:
            whole = {self.folder / path: self.read(path) or b"" for path in files}
            for folder in {target.parent for target in whole}:
                self.make_folder(folder)
            for path, data in files.items():
                if not path.endswith(LOG_SUFFIX):
                    self._keep_other_work(path, data)
            write_each_atomically(whole, when_ready=self._write_journal)
            for path in files:
                self._note_written(path, whole[self.folder / path])
            self.waiting.clear()
        except OSError:
            # Once it is in the journal, the change is made, and what is left of it follows.
            if not self._has_journal:
                self.waiting.clear()
                self._journal_is_behind = False
                raise
        self.flush()

    def flush(self, at_most: int | None = None) -> bool:
        """Tries the files that are waiting, and says whether the disk took them."""
        self.failure, held_since, self._held_since = "", self._held_since, None
        errors: list[OSError] = []
        if self.is_missing():
            self.failure = "the library folder cannot be found" if self.waiting else ""
            return not self.failure
        if not self._has_recovered:
            self._recover()
        try:
            if self._journal_is_behind:
                self._write_journal()
            due = list(islice(self.waiting, at_most))
            for start in range(0, len(due), _NEW_FILES_AT_ONCE):
                # Any that the disk refuses here are tried again below, and spoil no others.
                with suppress(OSError):
                    self._put_new(due[start : start + _NEW_FILES_AT_ONCE])
            for path in filter(self.waiting.__contains__, due):
                try:
                    self._put(path, self.waiting[path])
                    del self.waiting[path]
                except OSError as error:
                    errors.append(error)
            if self._has_journal and not self.waiting:
                if self._spans_files:
                    sync_folders()
                remove(self.folder / JOURNAL)
                self._has_journal = False
                for staged in [each for each in self._staged if each.is_in_journal]:
                    self._staged.remove(staged)
                    staged.discard()
            elif self.waiting:
                sync_folders(leaving=_MOST_UNSYNCED)
        except OSError as error:
            errors.append(error)
        if errors:
            self.failure = cause_of(errors[-1])
            if all(map(is_held, errors)):
                self._held_since = held_since or time.monotonic()
        return not self.failure

    def _put_new(self, paths: list[str]) -> None:
        """Writes the files that replace nothing together, which is several times as fast."""
        new = {
            path: (target, data)
            for path in paths
            if (data := self.waiting[path]) and not (target := self.folder / path).exists()
        }
        for folder in {target.parent for target, _ in new.values()}:
            self.make_folder(folder)
        write_each_atomically(dict(new.values()))
        for path, (_, data) in new.items():
            self._note_written(path, data)
            del self.waiting[path]

    def _put(self, path: str, data: bytes | None) -> None:
        target = self.folder / path
        self.make_folder(target.parent)
        if data and path.endswith(LOG_SUFFIX):
            append_lines(target, data)
            return
        self._keep_other_work(path, data)
        if data is None:
            remove(target)
            self._seen.pop(path, None)
        else:
            write_atomically(target, data)
            self._note_written(path, data)

    def _note_written(self, path: str, data: bytes) -> None:
        self._seen[path] = _Seen(_stamp((self.folder / path).stat()), zlib.crc32(data))

    def _keep_other_work(self, path: str, data: bytes | None) -> None:
        if self._would_lose_other_work(path, data):
            target = self.folder / path
            stem = target.stem + OTHER_COPY
            name = unused_name(stem, target.suffix, lambda name: target.with_name(name).exists())
            write_atomically(target.with_name(name), target.read_bytes())

    def _would_lose_other_work(self, path: str, data: bytes | None) -> bool:
        target, seen = self.folder / path, self._seen.get(path, _ABSENT)
        if not target.exists() or _stamp(target.stat()) == seen.stamp:
            return False
        found = target.read_bytes()
        return found != data and zlib.crc32(found) != seen.checksum

    def _write_journal(self) -> None:
        whole = [each for each in self._staged if each.is_whole]
        entries = [
            [path, self._seen.get(path, _ABSENT).checksum, _for_journal(data, whole)]
            for path, data in self.waiting.items()
        ]
        self.make_folder(self.folder)
        write_atomically(self.folder / JOURNAL, json.dumps(entries).encode())
        self._has_journal, self._journal_is_behind = True, False
        # Files that belong together must not reach the disk before the journal, or after its
        # removal. A step of a fight is one file and its log, and is spared that wait.
        self._spans_files = sum(not path.endswith(LOG_SUFFIX) for path in self.waiting) > 1
        if self._spans_files:
            sync_folders()

    def _recover(self) -> None:
        self._has_recovered = True
        try:
            listed = json.loads((self.folder / JOURNAL).read_bytes())
            entries = [
                (path, checksum, _from_journal(held, self.folder))
                for path, checksum, held in listed
                if (self.folder / path).resolve().is_relative_to(self.folder.resolve())
            ]
            names = {held[0] for *_, held in listed if isinstance(held, list)}
            self._staged += [Staged(self.folder, n) for n in names if STAGED_NAME.fullmatch(n)]
        except FileNotFoundError:
            self._discard_abandoned_staging()
            return
        except (OSError, ValueError, TypeError, LookupError, OverflowError, RecursionError):
            # Ours is written whole or not at all, so there is nothing to finish.
            return
        self._has_journal = self._spans_files = True
        self._seen |= {path: _Seen(None, checksum) for path, checksum, _ in entries}
        later, self.waiting = self.waiting, {path: data for path, _, data in entries}
        self._queue(later)

    def _discard_abandoned_staging(self) -> None:
        """Removes what a crash left. A recent file may belong to a program that is running."""
        with suppress(OSError):
            for path in self.folder.iterdir():
                if STAGED_NAME.fullmatch(path.name) and _is_stale(path.stat()):
                    path.unlink()


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_size


def _for_journal(data: bytes | None, staged: Sequence[Staged]) -> Place | str | None:
    if data is None:
        return None
    for each in staged:
        if place := each.places.get(data):
            each.is_in_journal = True
            return place
    # Latin-1 carries any bytes through JSON unchanged.
    return data.decode("latin-1")


def _from_journal(held: Place | str | None, folder: Path) -> bytes | None:
    if held is None:
        return None
    return held.encode("latin-1") if isinstance(held, str) else read_staged(folder, held)


def _is_stale(status: os.stat_result) -> bool:
    return time.time() - status.st_mtime > _A_DAY
