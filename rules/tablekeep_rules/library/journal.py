"""A campaign's journal: its folder of pages in the library, and their earlier versions."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from tablekeep_rules import limits
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.file_names import derived_id, folded, id_as_name, safe_stem
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.atomic import write_atomically
from tablekeep_rules.library.history import HISTORY, PAUSE, Version, surplus, versions_in
from tablekeep_rules.library.store import Store
from tablekeep_rules.pages.folder import NOTES, ORDER, OWN_FILES, PageFolder, check_file_size
from tablekeep_rules.pages.merging import merged
from tablekeep_rules.pages.model import is_page, is_picture, name_of

JOURNALS = "journals"


class ChangedSinceError(TablekeepError):
    """A file is no longer as a change expects it, and both cannot be kept in one."""


@dataclass(frozen=True)
class JournalEdit:
    """A change to a journal: each file before and after, where None stands for its absence."""

    files: Mapping[str, tuple[bytes | None, bytes | None]]
    # The new path of each file that moves, so that its earlier versions can follow it.
    moves: Mapping[str, str] = field(default_factory=dict)

    def reversed(self) -> JournalEdit:
        files = {path: (after, before) for path, (before, after) in self.files.items()}
        return JournalEdit(files, {new: old for old, new in self.moves.items()})


def is_folder_of(name: str, campaign_id: str) -> bool:
    return name.endswith(f"({id_as_name(campaign_id)})")


def erase_journal(library_folder: Path, key: str) -> None:
    """Removes the pages of a campaign that is being erased, given the `key` of its versions."""
    found = (library_folder / JOURNALS).glob(f"*({key})")
    for folder in (*found, library_folder / HISTORY / JOURNALS / key):
        if folder.is_dir() and not folder.is_symlink():
            shutil.rmtree(folder)


def check_journal_size(sizes: Mapping[str, int], source: str) -> None:
    if len(sizes) > limits.MAX_JOURNAL_FILES:
        limit = f"{limits.MAX_JOURNAL_FILES:,} pages and pictures"
    elif sum(sizes.values()) > limits.MAX_JOURNAL_BYTES:
        limit = f"{limits.MAX_JOURNAL_BYTES // limits.MEGABYTE} MB"
    else:
        return
    raise TablekeepError(f"{source} is too large. A journal holds up to {limit}.")


class Journal(PageFolder):
    """Writes a campaign's pages through the library's store.

    The folder's name ends in the campaign's id and never changes. So the pages stay with a campaign
    that is renamed, deleted or brought back, and another program's vault keeps its place.
    """

    def __init__(self, store: Store, clock: Callable[[], float], campaign: Campaign) -> None:
        self._store, self._clock = store, clock
        self._last_kept: dict[str, float] = {}
        key = id_as_name(campaign.id)
        self._history = store.folder / HISTORY / JOURNALS / key
        names = sorted(each.name for each in (store.folder / JOURNALS).glob(f"*({key})"))
        name = next(iter(names), f"{safe_stem(campaign.name)} ({key})")
        # Its path within the library.
        self.prefix = f"{JOURNALS}/{name}/"
        super().__init__(store.folder / self.prefix, store.folder.resolve() / self.prefix)

    def _listed(self) -> dict[str, tuple[int, int]]:
        found = dict(self.files) if self._store.is_missing() else super()._listed()
        for whole, data in self._store.waiting.items():
            if (path := whole.removeprefix(self.prefix)) != whole:
                found.pop(path, None)
                found |= {} if data is None else {path: (hash(data), len(data))}
        return found

    def _load(self, path: str) -> bytes | None:
        if self.prefix + path not in self._store.waiting:
            if self._store.is_missing() and path in self._texts:
                return self._texts[path].encode()
            if not (file := self.folder / path).is_file():
                return None
            check_file_size(path, file.stat().st_size)
        return self._store.read(self.prefix + path)

    def in_memory(self) -> dict[str, bytes]:
        """Returns the pages that have been read, by their paths in the library."""
        return {self.prefix + path: text.encode() for path, text in self._texts.items()}

    def putting(
        self, files: Mapping[str, bytes | None], moves: Mapping[str, str] = {}
    ) -> JournalEdit:
        """Returns the change that would leave these files as given, whatever they hold now."""
        pairs = {path: (self.read(path), data) for path, data in files.items()}
        # Where letter case does not count, a page's new name may be its old one.
        pairs |= {new: (None, files[new]) for new in moves.values()}
        return JournalEdit(
            {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}, moves
        )

    def apply(self, edit: JournalEdit, *, typed: bool = False, undoing: bool = False) -> None:
        """Makes all of a change or none, and keeps whatever else has changed in its files.

        What it replaces becomes an earlier version, though typing makes one only now and then.
        """
        vacated = {folded(old) for old, (_, after) in edit.files.items() if after is None}
        now = {
            path: None if after is not None and folded(path) in vacated else self.read(path)
            for path, (_, after) in edit.files.items()
        }
        files = {path: _outcome(path, *pair, now[path]) for path, pair in edit.files.items()}
        files = {path: data for path, data in files.items() if data != now[path]}
        self._check(files)
        for path in () if undoing else filter(is_page, files.keys() - edit.moves.keys()):
            recent = abs(self._clock() - self._last_kept.get(path, -PAUSE)) < PAUSE
            if (data := now[path]) and not (typed and recent):
                self._keep_version(path, data)
        self._write(files, edit.moves)

    def _check(self, files: Mapping[str, bytes | None]) -> None:
        sizes = {path: len(data) for path, data in files.items() if data is not None}
        for path, size in sizes.items():
            check_file_size(path, size)
            above = (each.as_posix() for each in Path(path).parents)
            if (self.folder / path).is_dir() or any(p in self.files or p in sizes for p in above):
                raise TablekeepError(f"“{path}” cannot be both a page and a folder.")
        if len(sizes.keys() - self.files.keys()) > len(files) - len(sizes):
            check_journal_size({p: size for p, (_, size) in self.files.items()} | sizes, "That")

    def _write(self, files: Mapping[str, bytes | None], moves: Mapping[str, str]) -> None:
        # New pictures go singly, which keeps them out of the store's record of a transaction.
        alone = [p for p, data in files.items() if data and is_picture(p) and not moves]
        for path in alone:
            self._store.write({self.prefix + path: files[path]})
        removals_first = sorted(files.keys() - set(alone), key=lambda p: files[p] is not None)
        self._store.write({self.prefix + path: files[path] for path in removals_first})
        for old, new in moves.items():
            # Where letter case does not count, a folder keeps its old spelling until it is renamed.
            for was, now in zip(Path(old).parents, Path(new).parents, strict=False):
                with suppress(OSError):
                    if was.name != now.name and (self.folder / was).samefile(self.folder / now):
                        (self.folder / was).rename(self.folder / now)
            for version in self.versions(old):
                with suppress(OSError):
                    (self._history / new).mkdir(parents=True, exist_ok=True)
                    version.path.rename(self._history / new / version.path.name)
        listed = dict(self.files)
        for path, data in files.items():
            listed.pop(path, None)
            if data is not None:
                listed[path] = hash(data), len(data)
            with suppress(OSError):
                if data is not None and not self._store.waiting:
                    listed[path] = self._store.stamp(self.prefix + path)
                for folder in Path(path).parents[:-1] if data is None else ():
                    (self.folder / folder).rmdir()
        self._respell_folders(moves)
        self._forget(set(files), listed)

    def _respell_folders(self, moves: Mapping[str, str]) -> None:
        """Where letter case does not count, moving a folder's files leaves its name as it was."""
        pairs = {
            (old, new)
            for move in moves.items()
            for old, new in zip(*((Path(p), *Path(p).parents) for p in move), strict=False)
            if str(old) != str(new) and folded(str(old)) == folded(str(new))
        }
        for root, (old, new) in product((self.folder, self._history), pairs):
            with suppress(OSError):
                if (root / old).is_dir() and (root / old).samefile(root / new):
                    (root / old).rename(root / new)

    def _keep_version(self, path: str, data: bytes) -> None:
        """Never fails, since a save must not depend on it."""
        self._last_kept[path] = self._clock()
        with suppress(OSError):
            earlier = self.versions(path)
            if not earlier or earlier[0].path.read_bytes() != data:
                moment = max([int(self._clock() * 1000), *(e.milliseconds + 1 for e in earlier)])
                self._store.make_folder(self._history / path)
                write_atomically(self._history / path / f"{moment} page.md", data)
                for version in surplus(self.versions(path)):
                    version.path.unlink()

    def versions(self, path: str) -> list[Version]:
        """Returns a page's earlier versions, newest first."""
        found = versions_in(self._history / path, "page")
        return [each for each in found if each.path.is_file() and not each.path.is_symlink()]

    def deleted(self) -> list[str]:
        """Returns the pages of which only earlier versions are left."""
        kept = {each.parent.relative_to(self._history) for each in self._history.rglob("* page.md")}
        return sorted({each.as_posix() for each in kept} - self.files.keys())

    def take_in_notes(self, notes: str) -> None:
        """Makes a campaign's notes the first page, once, so that it can be changed or deleted."""
        if not notes.strip() or (digest := derived_id(notes)) in self.text(NOTES):
            return
        data, path = notes.encode(errors="replace"), self.unused("Notes.md")
        # Notes had no limit of their own, so very long ones make several pages.
        step = limits.MAX_PAGE_BYTES if len(data) <= limits.MAX_PAGE_BYTES else 250_000
        parts = {
            f"{path[:-3]}{f', part {at // step + 1}' * bool(at)}.md": notes[at : at + step]
            for at in range(0, len(notes), step)
        }
        own = {ORDER: "\n".join((*parts, self.text(ORDER))), NOTES: f"{self.text(NOTES)}{digest}\n"}
        self.apply(self.putting({p: t.encode(errors="replace") for p, t in (parts | own).items()}))


def _outcome(
    path: str, before: bytes | None, after: bytes | None, now: bytes | None
) -> bytes | None:
    if now in (before, after):
        return after
    if is_page(path) and before and after and now and (both := merged(before, after, now)):
        return both
    if path in OWN_FILES:
        return after
    raise ChangedSinceError(f"“{name_of(path)}” has changed since, and was left as it is.")
