"""A folder of pages and pictures, read as they are wanted. Nothing outside it is ever read."""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from tablekeep_rules import limits
from tablekeep_rules.documents.file_names import folded, unused_name
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.pages.links import FileNames, key_of, targets_in
from tablekeep_rules.pages.model import is_page, is_picture, name_of
from tablekeep_rules.pages.obsidian import front_matter

# The GM's order, as a path on each line. One that ends in a slash keeps a folder with no pages.
ORDER = ".order"
# What each character, foe and encounter was called when a page linked to it.
NAMES = ".names"
# A digest of each text of campaign notes that has become a page.
NOTES = ".notes"
OWN_FILES = (ORDER, NAMES, NOTES)
_FORBIDDEN = re.compile(r"[\x00-\x1f\\\ud800-\udfff]")
_FORBIDDEN_HERE = frozenset('<>:"|?*' * (os.name == "nt"))
_LONGEST_NAME_BYTES = 200
_CALLOUT = re.compile(r"\[!(\w+)\]")


def may_hold(path: str, *, anywhere: bool = False) -> bool:
    """Returns whether a journal may have a file at this path, on this system or else on any."""
    parts = path.split("/")
    return path in OWN_FILES or (
        (is_page(path) or is_picture(path))
        and not _FORBIDDEN.search(path)
        and (anywhere or _FORBIDDEN_HERE.isdisjoint(path))
        and len(parts) <= limits.MAX_JOURNAL_DEPTH
        and all(p and p[0] != "." and len(p.encode()) <= _LONGEST_NAME_BYTES for p in parts)
    )


def check_file_size(path: str, size: int) -> None:
    most = limits.MAX_PAGE_BYTES if is_page(path) else limits.MAX_FILE_BYTES
    if size > most:
        raise TablekeepError(f"“{path}” is too large. The limit is {most // limits.MEGABYTE} MB.")


def as_text(data: bytes | None) -> str:
    return (data or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


class PageFolder:
    """Lists and reads the files. A path is relative to the folder, with forward slashes."""

    def __init__(self, folder: Path, real: Path | None = None) -> None:
        """`real` is where the folder has to be, once symbolic links have been followed."""
        self.folder, self._real = folder, real or folder.resolve()
        # Each file's time of change and size.
        self.files: dict[str, tuple[int, int]] = {}
        self.left_out: list[str] = []
        self.overflows = False
        self._texts: dict[str, str] = {}
        # For each page that has been indexed, its aliases, and its links' targets by `key_of`.
        self.aliases: dict[str, list[str]] = {}
        self.targets: dict[str, dict[str, list[str]]] = {}
        # The kinds of callout that each of those pages may have, in lower case.
        self.callouts: dict[str, set[str]] = {}
        self.rescan()

    def rescan(self) -> bool:
        """Takes in what has changed on disk, and returns whether anything has."""
        found = self._listed()
        changed = {path for path, _ in found.items() ^ self.files.items()}
        self._forget(changed, found)
        return bool(changed)

    def _forget(self, changed: set[str], files: dict[str, tuple[int, int]]) -> None:
        if ORDER in changed or files.keys() != self.files.keys():
            for worked_out in ("names", "children"):
                vars(self).pop(worked_out, None)
        self.files = files
        for path in changed:
            for known in (self._texts, self.aliases, self.targets, self.callouts):
                known.pop(path, None)

    def _listed(self) -> dict[str, tuple[int, int]]:
        found, self.left_out = {}, []
        most = 2 * limits.MAX_JOURNAL_FILES
        entries = list(islice(self._entries(""), most + 1)) if self.contains("") else []
        self.overflows = len(entries) > most
        for path, entry in entries:
            with suppress(OSError):
                if entry.is_file(follow_symlinks=False) and (path in self.files or may_hold(path)):
                    status = entry.stat()
                    found[path] = status.st_mtime_ns, status.st_size
                elif not entry.is_dir(follow_symlinks=False):
                    self.left_out.append(path)
        return found

    def _entries(self, within: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
        with suppress(OSError), os.scandir(self.folder / within) as entries:
            for entry in entries:
                path = within + entry.name
                if not entry.name.startswith(".") or path in OWN_FILES:
                    yield path, entry
                    is_shallow = within.count("/") <= limits.MAX_JOURNAL_DEPTH
                    if entry.is_dir(follow_symlinks=False) and is_shallow:
                        yield from self._entries(f"{path}/")

    def contains(self, path: str) -> bool:
        return Path(os.path.realpath(self.folder / path)).is_relative_to(self._real)

    def read(self, path: str) -> bytes | None:
        """Returns a file as it is on disk now, or None if there is none."""
        if not (may_hold(path) and self.contains(path)):
            raise TablekeepError(f"“{path}” is not a page or a picture inside the journal.")
        try:
            return self._load(path)
        except OSError as error:
            raise TablekeepError(f"“{path}” cannot be read: {error.strerror}.") from error

    def _load(self, path: str) -> bytes | None:
        file = self.folder / path
        if not file.is_file():
            return None
        check_file_size(path, file.stat().st_size)
        return file.read_bytes()

    def text(self, path: str) -> str:
        """Returns a page's text, which stays the same until a `rescan` finds it changed."""
        if path not in self.files:
            return ""
        if path not in self._texts:
            self._texts[path] = as_text(self.read(path))
        return self._texts[path]

    def text_if_readable(self, path: str) -> str:
        try:
            return self.text(path)
        except TablekeepError:
            return ""

    @cached_property
    def names(self) -> FileNames:
        return FileNames(self.files.keys() - set(OWN_FILES))

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The pages and folders in each folder, in the GM's order. The top folder is ""."""
        found: defaultdict[str, set[str]] = defaultdict(set)
        order = self.text_if_readable(ORDER).split("\n")
        kept = [each[:-1] for each in order if each.endswith("/") and self._may_keep(each[:-1])]
        found.update((each, set()) for each in kept)
        for path in (*filter(is_page, self.files), *kept):
            while path and path not in found[parent := posixpath.dirname(path)]:
                found[parent].add(path)
                path = parent
        places = {path: at for at, path in enumerate(order)}

        def place(path: str) -> tuple[int, bool, str]:
            by_number = re.sub(r"\d+", lambda digits: digits[0].zfill(9), folded(name_of(path)))
            return places.get(path, len(places) + 2 * len(self.files)), path in found, by_number

        return {"": []} | {folder: sorted(paths, key=place) for folder, paths in found.items()}

    def _may_keep(self, folder: str) -> bool:
        above = (each.as_posix() for each in Path(folder, "Page.md").parents)
        return may_hold(f"{folder}/Page.md") and not any(each in self.files for each in above)

    def pages(self, folder: str = "") -> list[str]:
        """Returns the pages in a folder and in all those inside it, in the GM's order."""
        return [
            page
            for path in self.children.get(folder, ())
            for page in (self.pages(path) if path in self.children else [path])
        ]

    def unused(self, path: str) -> str:
        """Returns the path, with a number added if there is such a file already."""
        taken = set(map(folded, self.files))
        return unused_name(*posixpath.splitext(path), lambda each: folded(each) in taken)

    def index_more(self, at_most: int | None = None) -> bool:
        """Notes the links, aliases and callouts of more pages, and returns whether it found any."""
        unread = list(islice(filter(is_page, self.files.keys() - self.targets.keys()), at_most))
        for path in unread:
            text = self.text_if_readable(path)
            self.targets[path] = {}
            for target in targets_in(text):
                self.targets[path].setdefault(key_of(target), []).append(target)
            self.callouts[path] = {kind.lower() for kind in _CALLOUT.findall(text)}
            if "alias" in text and (aliases := front_matter(text)[0].get("aliases")):
                self.aliases[path] = aliases
        return bool(unread)

    def backlinks(self, path: str) -> list[str]:
        """Returns the pages that link to this one, among those that have been indexed."""
        key, aliases = key_of(path), [*map(folded, self.aliases.get(path, ()))]
        return sorted(
            source
            for source, targets in self.targets.items()
            if source != path
            and (
                (key in targets and any(self.names.find(t, source) == path for t in targets[key]))
                or any(each in targets and not self.names.find(each) for each in aliases)
            )
        )
