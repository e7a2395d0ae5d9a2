"""The changes that add, move, rename, order and delete pages. None of these writes anything."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Mapping

from tablekeep_rules.documents.file_names import folded, safe_stem
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.journal import Journal, JournalEdit
from tablekeep_rules.pages.folder import ORDER
from tablekeep_rules.pages.links import FileNames, key_of
from tablekeep_rules.pages.model import name_of
from tablekeep_rules.pages.portable import LONGEST_PATH, portable_path, relinked

_LONGEST = 48


def usable_name(name: str) -> str:
    """Returns the nearest name that every system and every link accepts."""
    return safe_stem(re.sub(r"[#^\[\]]", " ", name))


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if usable_name(name).count("_") > name.count("_"):
        raise TablekeepError(f"Windows keeps the name “{name}” for itself. Add a word to it.")
    if usable_name(name) != name:
        raise TablekeepError(
            f"A name has 1 to {_LONGEST} letters, no full stop at either end, "
            'and none of # ^ [ ] | \\ / : * ? " < >.'
        )
    return name


def new_path(journal: Journal, name: str, folder: str = "") -> str:
    folder = next((each for each in journal.children if folded(each) == folded(folder)), folder)
    path = posixpath.join(folder, f"{usable_name(name)}.md")
    return journal.unused(portable_path(path) if len(path) > LONGEST_PATH else path)


def adding(journal: Journal, path: str, text: str = "") -> JournalEdit:
    """Puts a new page after the others in its folder."""
    neighbours = list(journal.children.get(posixpath.dirname(path), ()))
    pages = (at for at, each in enumerate(neighbours, 1) if each not in journal.children)
    neighbours.insert(max(pages, default=0), path)
    order = journal.read(ORDER), _order(journal, neighbours, {}, [*journal.pages(), path])
    return JournalEdit({path: (None, text.encode(errors="replace")), ORDER: order})


def deleting(journal: Journal, path: str) -> JournalEdit:
    """Deletes a page, or a folder and its pages. Pictures stay, since other pages may show them."""
    is_folder = path in journal.children
    files: dict[str, bytes | None] = dict.fromkeys(journal.pages(path) if is_folder else [path])
    if "/" in path or is_folder:
        left = [each for each in journal.pages() if each not in files]
        files[ORDER] = _order(journal, [], {}, left, without=path)
    return journal.putting(files)


def moving(journal: Journal, old: str, new: str, place: int | None = None) -> JournalEdit:
    """Moves or renames a page or a folder, and keeps every link to it or from it true.

    `place` is how many of its new neighbours come before it.
    """
    journal.rescan()
    folder, everything = posixpath.dirname(new), [*journal.files, *journal.children]
    if old not in everything:
        raise TablekeepError(f"“{name_of(old)}” is no longer there.")
    if new.startswith(f"{old}/"):
        raise TablekeepError("A folder cannot go inside itself.")
    if any(folded(each) == folded(new) and each != old for each in everything):
        raise TablekeepError(f"There is already a “{name_of(new)}” there.")
    inside = (each for each in everything if each == old or each.startswith(f"{old}/"))
    renamed = {each: new + each.removeprefix(old) for each in inside if new != old}
    moves = {path: to for path, to in renamed.items() if path in journal.files}
    if len(new) > len(old) and any(len(each) > LONGEST_PATH for each in moves.values()):
        raise TablekeepError(f"A name and its folders can have {LONGEST_PATH} letters in all.")
    if taken := {*map(folded, moves.values())} & {*map(folded, journal.files.keys() - moves)}:
        raise TablekeepError(f"There is already a “{min(taken)}”.")
    neighbours = list(journal.children.get(folder, ()))
    if old in neighbours:
        place = neighbours.index(old) if place is None else place
        neighbours.remove(old)
    neighbours.insert(len(neighbours) if place is None else place, new)
    files: dict[str, bytes | None] = dict.fromkeys(moves)
    files |= {to: journal.read(path) for path, to in moves.items()}
    files |= _relinked(journal, moves) if moves else {}
    pages = [renamed.get(each, each) for each in journal.pages()]
    return journal.putting(files | {ORDER: _order(journal, neighbours, renamed, pages)}, moves)


def _order(
    journal: Journal,
    neighbours: list[str],
    renamed: Mapping[str, str],
    pages: list[str],
    without: str = "",
) -> bytes:
    """Returns the order once only these `pages` are left, with each folder that has none."""
    lines = journal.text(ORDER).splitlines()
    listed = (renamed.get(each, each) for each in lines if not each.endswith("/"))
    folders = (f"{renamed.get(each, each)}/" for each in journal.children if each)
    filled = set(map(posixpath.dirname, pages))
    empty = (e for e in folders if e[:-1] not in filled and not e.startswith(f"{without}/"))
    return "".join(f"{e}\n" for e in dict.fromkeys((*neighbours, *listed, *empty))).encode()


def _relinked(journal: Journal, moves: Mapping[str, str]) -> dict[str, bytes]:
    """Returns the pages whose links must change, by their new paths."""
    journal.index_more()
    after = FileNames(moves.get(path, path) for path in journal.files)
    keys = {key_of(path) for move in moves.items() for path in move}
    found = {}
    for source, targets in journal.targets.items():
        if targets and (source in moves or not keys.isdisjoint(targets)):
            data = journal.read(source) or b""
            if (changed := relinked(data, source, journal.names, after, moves)) != data:
                found[moves.get(source, source)] = changed
    return found
