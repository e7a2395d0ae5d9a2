"""Finds the troubles that the window must keep showing until they are put right."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.save_checks import characters_held
from tablekeep_rules.wording import first_few, in_words

if TYPE_CHECKING:
    from tablekeep_rules.packs.registry import Games


class Notice(NamedTuple):
    """One trouble with the library, in words for its banner."""

    topic: Literal["missing", "unsaved", "damaged", "too-new", "copy", "merge", "displaced", "game"]
    text: str


def notices_of(library: Library) -> tuple[Notice, ...]:
    notices = []
    if library.is_missing:
        text = (
            f"The library folder, {library.folder}, cannot be found. If it is on a drive, "
            "connect it. Keep Tablekeep open: your work is held, and saved when the folder is back."
        )
        notices.append(Notice("missing", text))
    elif library.failure and not library.is_briefly_held:
        text = (
            f"Your latest changes are not saved yet: {library.failure}. "
            "Keep Tablekeep open, and they will be saved as soon as they can be."
        )
        notices.append(Notice("unsaved", text))
    notices += [
        Notice("too-new" if bad.too_new else "damaged", f"{bad.message} It has been left as it is.")
        for bad in library.bad_files
    ]
    notices += _shared_characters(library)
    notices += _copies(library)
    notices += _displaced(library)
    return tuple(notices)


def games_needed(library: Library, games: Games) -> tuple[Notice, ...]:
    """Returns a notice for each game that is missing or unreadable, naming what waits for it."""
    waiting: dict[str, list[str]] = {}
    for folder_index in library.folder_indexes.values():
        for item in folder_index.items.values():
            if isinstance(item, Document) and games[item.system].obstacle:
                waiting.setdefault(item.system, []).append(item.shown_name)
    return tuple(
        Notice(
            "game",
            f"{games[system].obstacle} Kept unchanged until then: {in_words(first_few(names, 4))}.",
        )
        for system, names in waiting.items()
    )


def _copies(library: Library) -> Iterator[Notice]:
    for folder_index in library.folder_indexes.values():
        for copy_id, file_name in folder_index.copies.items():
            if newer := folder_index.file_names.get(folder_index.items[copy_id].copy_of):
                name = folder_index.items[folder_index.items[copy_id].copy_of].shown_name
                merges = folder_index.kind == "character"
                yield Notice(
                    "merge" if merges else "copy",
                    f"There are two files for “{name}”. "
                    f"{newer} and {file_name} are the same {folder_index.kind}. The newer, "
                    f"{newer}, is in use, and the older is listed as “other copy”. "
                    f"{'Merge them, or delete' if merges else 'Delete'} the one you do not want.",
                )


def _displaced(library: Library) -> Iterator[Notice]:
    for key, item in library.displaced.items():
        what = "put an older version in place of" if library.find(*key) else "removed"
        text = f"Another program {what} the {item.kind} “{item.shown_name}”. Yours is in Recover."
        yield Notice("displaced", text)


def _shared_characters(library: Library) -> Iterator[Notice]:
    """Yields a notice for a character in two fights, which only another program can cause."""
    holders: dict[str, Item] = {}
    fights = library.folder_indexes.get("fight")
    for fight in fights.items.values() if fights else ():
        for held, name in () if library.is_copy(fight) else characters_held(fight).items():
            if (other := holders.setdefault(held, fight)) is not fight:
                both = f"“{other.name}” and “{fight.name}”"
                yield Notice("copy", f"{name} is in both {both}. Delete one of those fights.")
                break
