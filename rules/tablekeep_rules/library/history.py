"""Earlier versions of each file. The trash is the history of what is no longer there."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tablekeep_rules.documents.file_names import id_as_name
from tablekeep_rules.documents.kinds import (
    FOLDERS,
    RULES_KINDS,
    Item,
    PackFile,
    bytes_of,
    saved_at_in,
)
from tablekeep_rules.library.atomic import cause_of, write_atomically
from tablekeep_rules.library.copies import FoundFile
from tablekeep_rules.library.parse_document import read_file, read_item
from tablekeep_rules.library.store import Store
from tablekeep_rules.patterns import pattern

HISTORY = "history"
# Typing, or a fight, makes one version in this many seconds.
PAUSE = 5 * 60
_HOUR = 60 * 60
# The latest 10 stay, and the last one in each of 12 hours, 14 days and 6 months that have any.
_LATEST = 10
_PERIODS = ((_HOUR, 12), (24 * _HOUR, 14), (30 * 24 * _HOUR, 6))
_HEADING_BYTES = 512
_VERSION_NAME = pattern(r"(\d{1,13}) (.+)")


@dataclass(frozen=True)
class Version:
    """Locates one earlier version of a file."""

    kind: str
    path: Path
    milliseconds: int
    # What the file was called in the library.
    file_name: str

    @property
    def key(self) -> str:
        """Returns a name that is the same for every version of one thing."""
        return self.path.parent.name

    def siblings(self) -> list[Version]:
        """Returns every version of the same thing, newest first."""
        return versions_in(self.path.parent, self.kind)

    def read(self) -> Item:
        return read_item(self.kind, read_file(self.path), self.file_name)


class VersionHistory:
    """Keeps versions of what was read and understood, so that a damaged file never enters."""

    def __init__(self, store: Store, clock: Callable[[], float]) -> None:
        self._store = store
        # The versions that the disk has not taken yet, oldest first.
        self._waiting: list[FoundFile] = []
        self._clock = clock
        self._last_kept: dict[tuple[str, str], float] = {}

    def versions(self, kind: str, item_id: str) -> list[Version]:
        """Returns the versions of one thing, newest first."""
        return versions_in(self._folder_of(kind) / id_as_name(item_id), kind)

    def versions_of_others(self, kind: str, item_ids: Sequence[str]) -> list[list[Version]]:
        """Returns the versions of each thing of this kind that is not among `item_ids`."""
        keys = set(map(id_as_name, item_ids))
        others = (path for path in self._folder_of(kind).glob("*") if path.name not in keys)
        return [versions for path in others if (versions := versions_in(path, kind))]

    def last_saved_at(self, kind: str) -> dict[str, int]:
        """Returns when each thing's latest version says that it was saved, by `Version.key`."""
        times = {}
        for latest, *_ in self.versions_of_others(kind, ()):
            with suppress(OSError), latest.path.open("rb") as file:
                times[latest.key] = saved_at_in(file.read(_HEADING_BYTES))
        return times

    def is_due(self, item: Item) -> bool:
        last = self._last_kept.get((item.kind, item.id))
        return last is None or abs(self._clock() - last) >= PAUSE

    def keep(self, found: FoundFile) -> None:
        """Keeps a version, now or later. It never fails, since a save must not depend on it."""
        self._last_kept[found.item.kind, found.item.id] = self._clock()
        self._waiting.append(found)
        self.flush()

    def flush(self) -> str:
        """Writes the versions that are waiting, and returns the reason if the disk refuses."""
        try:
            while self._waiting:
                self._write(self._waiting[0])
                del self._waiting[0]
        except OSError as error:
            # One that can never be written must not hold up the versions of other things.
            stuck = self._waiting[0].item.id
            self._waiting.sort(key=lambda each: each.item.id == stuck)
            return cause_of(error)
        return ""

    def _write(self, found: FoundFile) -> None:
        item, file_name = found.item, found.file_name
        for last in self.versions(item.kind, item.id)[:1]:
            with suppress(OSError):
                kept = last.path.read_bytes()
                if (
                    last.file_name == file_name
                    and kept == bytes_of(item, saved_at_in(kept))
                    and saved_at_in(kept) <= found.saved_at
                ):
                    return
        path = self._store.folder / self.next_path(item, file_name)
        self._store.make_folder(path.parent)
        write_atomically(path, bytes_of(item, found.saved_at))
        self.thin(item)

    def thin(self, item: Item) -> None:
        with suppress(OSError):
            for version in surplus(self.versions(item.kind, item.id)):
                version.path.unlink()

    def next_path(self, item: Item, file_name: str) -> str:
        """Returns a new version's path, which sorts last even if the clock has been set back."""
        earlier = self.versions(item.kind, item.id)
        moment = max(int(self._clock() * 1000), earlier[0].milliseconds + 1 if earlier else 0)
        return f"{HISTORY}/{FOLDERS[item.kind]}/{id_as_name(item.id)}/{moment} {file_name}"

    def erase(self, version: Version) -> None:
        """Removes every version of the thing that this is one of."""
        shutil.rmtree(version.path.parent)

    def _folder_of(self, kind: str) -> Path:
        return self._store.folder / HISTORY / FOLDERS[kind]


def versions_in(folder: Path, kind: str) -> list[Version]:
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []
    versions = [
        Version(kind, folder / name, int(match[1]), match[2])
        for name in names
        if (match := _VERSION_NAME.fullmatch(name))
    ]
    return sorted(versions, key=lambda version: version.milliseconds, reverse=True)


def surplus(versions: list[Version]) -> list[Version]:
    if len(versions) <= _LATEST:
        return []
    # Packs are kept unparsed, so those with mistakes are thinned apart from the sound ones.
    broken = [version for version in versions if _is_broken_pack(version)]
    sound = [version for version in versions if version not in broken]
    kept = set(sound[:_LATEST] + broken[:3])
    for seconds, count in _PERIODS:
        last_in_period = {each.milliseconds // (seconds * 1000): each for each in reversed(sound)}
        kept.update(list(last_in_period.values())[-count:])
    return [version for version in versions if version not in kept]


def _is_broken_pack(version: Version) -> bool:
    if version.kind not in RULES_KINDS:
        return False
    import tomli

    try:
        return not tomli.loads(
            PackFile.read(version.path.read_bytes(), "").data.decode("utf-8-sig")
        )
    except (ValueError, RecursionError):
        return True
