"""What the window must keep saying until it is put right."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tablekeep_rules.files.kinds import Item
from tablekeep_rules.files.library import Library, characters_held


@dataclass(frozen=True)
class Notice:
    topic: Literal["unsaved", "damaged", "too-new", "copy"]
    text: str


def notices_of(library: Library) -> tuple[Notice, ...]:
    notices = []
    if library.failure:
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
    notices += [
        Notice("copy", f"{file_name} is a second copy of another {shelf.kind}. Both are kept.")
        for shelf in library.shelves.values()
        for file_name in shelf.copies.values()
    ]
    return tuple(notices)


def _shared_characters(library: Library) -> Iterator[Notice]:
    """Only another program, such as a sync tool, can put a character in two fights."""
    holders: dict[str, Item] = {}
    for fight in library.shelves["fight"].items.values() if "fight" in library.shelves else ():
        for held, name in characters_held(fight).items():
            if (other := holders.setdefault(held, fight)) is not fight:
                both = f"“{other.name}” and “{fight.name}”"
                yield Notice("copy", f"{name} is in both {both}. Discard one of those fights.")
                break
