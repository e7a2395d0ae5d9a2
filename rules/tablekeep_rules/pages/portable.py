"""Gives a journal's files paths that Windows, macOS and Linux can all hold."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Mapping

from tablekeep_rules.documents.file_names import folded, portable_name, unused_name
from tablekeep_rules.pages.folder import ORDER, OWN_FILES
from tablekeep_rules.pages.links import FileNames, with_targets
from tablekeep_rules.pages.model import is_page

# Windows allows 259 letters, and the library, the journal and a save's suffix need the rest.
LONGEST_PATH = 120
_LONGEST_FOLDER = 100


def portable_path(path: str) -> str:
    stem, suffix = posixpath.splitext(path)
    *folders, name = stem.split("/")
    folders = [portable_name(each) for each in folders]
    while len(path) > LONGEST_PATH and len("/".join(folders)) > _LONGEST_FOLDER:
        folders.pop()
    folder = "".join(f"{each}/" for each in folders)
    # The suffix makes a full stop at the end of the name harmless.
    if portable_name(name + suffix) != name + suffix or len(folder + name + suffix) > LONGEST_PATH:
        name = portable_name(name[: max(LONGEST_PATH - len(folder + suffix), 1)])
    return folder + name + suffix


def portable_paths(paths: Iterable[str]) -> dict[str, str]:
    """Returns the new path of each file that needs one. No two then differ only in letter case."""
    wanted = {path: portable_path(path) for path in paths if path not in OWN_FILES}
    folders: dict[str, str] = {}
    taken, moves = set[str](), {}
    # A file whose name is sound keeps it.
    for path in sorted(wanted, key=lambda each: (wanted[each] != each, each)):
        *parts, name = wanted[path].split("/")
        folder = ""
        for part in parts:
            folder = folders.setdefault(folded(f"{folder}{part}/"), f"{folder}{part}/")
        new = unused_name(*posixpath.splitext(folder + name), lambda each: folded(each) in taken)
        taken.add(folded(new))
        if new != path:
            moves[path] = new
    return moves


def moved(files: Mapping[str, bytes], moves: Mapping[str, str]) -> dict[str, bytes]:
    """Returns the files under their new paths, with their links and their order kept true."""
    if not moves:
        return dict(files)
    before, after = FileNames(files), FileNames(moves.get(path, path) for path in files)
    found = {}
    for path, data in files.items():
        if is_page(path):
            data = relinked(data, path, before, after, moves)
        elif path == ORDER:
            lines = data.decode(errors="replace").split("\n")
            data = "\n".join(moves.get(each, each) for each in lines).encode()
        found[moves.get(path, path)] = data
    return found


def relinked(
    data: bytes, source: str, before: FileNames, after: FileNames, moves: Mapping[str, str]
) -> bytes:
    """Returns a page with its links changed to lead where they did before the moves."""

    def retargeted(target: str) -> str | None:
        old = before.find(target, source)
        new = moves.get(old, old)
        is_true = after.find(target, moves.get(source, source)) == new
        return None if not old or is_true else after.shortest(new)

    # Every byte outside the links stays as it is, whatever the file's encoding.
    text = data.decode(errors="surrogateescape")
    return with_targets(text, retargeted).encode(errors="surrogateescape")
