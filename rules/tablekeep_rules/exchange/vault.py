"""Brings a folder of Markdown, such as an Obsidian vault, into a journal."""

from __future__ import annotations

import posixpath
from pathlib import Path

from tablekeep_rules import limits
from tablekeep_rules.documents.file_names import folded, unused_name
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.journal import Journal, JournalEdit, check_journal_size
from tablekeep_rules.pages.folder import ORDER, OWN_FILES, PageFolder, check_file_size
from tablekeep_rules.pages.model import is_page
from tablekeep_rules.pages.portable import moved, portable_paths
from tablekeep_rules.wording import counted, first_few, in_words


class VaultImport:
    """Reads a folder's pages and pictures, which change only if a path would not suit Windows."""

    def __init__(self, folder: Path, journal: Journal) -> None:
        if not folder.is_dir():
            raise TablekeepError(f"{folder} is not a folder.")
        vault = PageFolder(folder)
        if vault.overflows:
            most = f"{limits.MAX_JOURNAL_FILES:,} pages and pictures"
            raise TablekeepError(f"{folder} holds too many files. A journal holds up to {most}.")
        sizes = {path: size for path, (_, size) in vault.files.items() if path not in OWN_FILES}
        if not any(map(is_page, sizes)):
            raise TablekeepError(f"{folder} holds no Markdown (.md) files.")
        for path in filter(is_page, sizes):
            check_file_size(path, sizes[path])
        too_large = {path for path, size in sizes.items() if size > limits.MAX_FILE_BYTES}
        self._left_out = sorted((*vault.left_out, *too_large))
        sizes = {path: size for path, size in sizes.items() if path not in too_large}
        check_journal_size(sizes, str(folder))
        self._renamed = portable_paths(sizes)
        files = {path: vault.read(path) or b"" for path in sizes}
        files = moved(files | {ORDER: vault.text(ORDER).encode()}, self._renamed)
        self._journal, self._order = journal, files.pop(ORDER).decode()
        journal.rescan()
        # Where letter case does not count, these would be one file.
        mine = {folded(path): path for path in journal.files}
        self._arriving: dict[str, bytes] = {}
        self._differing: dict[str, bytes] = {}
        for path, data in sorted(files.items()):
            if (known := mine.pop(folded(path), None)) is None:
                self._arriving[path] = data
            elif journal.read(known) != data:
                self._differing[known] = data

    @property
    def differing(self) -> str:
        """Names the files that the journal has in another form."""
        return _named(list(self._differing))

    def files(self, on_repeat: str) -> dict[str, bytes]:
        """Returns what to write, given "replace", "keep-both" or "skip" for what differs."""
        files = self._arriving | (self._differing if on_repeat == "replace" else {})
        taken = {*map(folded, (*files, *self._journal.files))}
        for path, data in self._differing.items() if on_repeat == "keep-both" else ():
            free = unused_name(*posixpath.splitext(path), lambda each: folded(each) in taken)
            files[free] = data
            taken.add(folded(free))
        return files

    def edit(self, on_repeat: str) -> JournalEdit:
        files = self.files(on_repeat)
        if files and self._order:
            files[ORDER] = f"{self._journal.text(ORDER)}\n{self._order}".encode()
        return self._journal.putting(files)

    def report(self, on_repeat: str) -> str:
        """Says what the import does. Ask before it is made."""
        files = self.files(on_repeat)
        pages = sum(map(is_page, files))
        counts = {"page": pages, "picture": len(files) - pages}
        brought = in_words([counted(count, noun) for noun, count in counts.items() if count])
        said = f"Imported {brought}." if files else "That folder has nothing new."
        if renamed := [old for old, new in self._renamed.items() if new in files]:
            said += f" Renamed, so that every computer can hold them: {_named(renamed)}."
        if self._left_out:
            said += f" Left out what a journal cannot hold: {_named(self._left_out)}."
        return said


def _named(paths: list[str]) -> str:
    return in_words(first_few(paths, 4)) if paths else ""
