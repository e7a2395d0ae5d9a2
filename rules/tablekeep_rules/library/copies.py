"""The one rule for two files with the same id.

The newer keeps the id, and with it its place in parties, campaigns and fights. The other is listed
as a copy under an id of its own, and takes the first one's place if that is deleted.
"""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tablekeep_rules.documents.file_names import derived_id, folded, unused_name
from tablekeep_rules.documents.kinds import OTHER_COPY, Item, PackFile

# The endings with which Tablekeep itself tells two packs of one name apart.
_OWN_ENDING = re.compile(r"(-restored)?([ -]\d+)?")


class FoundFile(NamedTuple):
    """Holds what was read from one file."""

    item: Item
    file_name: str
    # When Tablekeep wrote it, by the file's own word; 0 if it does not say.
    saved_at: int
    # Copying a file may change this, so it only settles a tie.
    modified: float = 0


class Listed(NamedTuple):
    """Holds what a file is listed as, once no two have the same id."""

    item: Item
    file_name: str
    is_copy: bool = False


def one_per_id(files: Sequence[FoundFile], is_switched_on: Callable[[str], bool]) -> list[Listed]:
    """Sorts out the files of one kind. `is_switched_on` says if a campaign lists a pack's id."""
    rivals: dict[str, list[FoundFile]] = {}
    for found in files:
        if type(found.item) is PackFile and not found.item.holds_id:
            found = found._replace(item=_identified(found.item, files, is_switched_on))
        rivals.setdefault(found.item.id, []).append(found)
    listed, taken = [], set(rivals)
    for same_id in rivals.values():
        newest = _newest(same_id) if len(same_id) > 1 else same_id[0]
        listed.append(Listed(newest.item, newest.file_name))
        for found in sorted(same_id, key=lambda each: each.file_name):
            if found is not newest:
                copy = as_copy(found.item, _id_for_copy(found, taken))
                taken.add(copy.id)
                listed.append(Listed(copy, found.file_name, is_copy=True))
    return listed


def _newest(same_id: Sequence[FoundFile]) -> FoundFile:
    """Returns the newest file. Among equals, the original is the one with the shorter name."""
    by_name = sorted(same_id, key=lambda each: (len(each.file_name), each.file_name))
    latest = max(by_name, key=lambda each: (each.saved_at, each.modified))
    return next(e for e in by_name if (e.saved_at, e.item) == (latest.saved_at, latest.item))


def _identified(
    pack: PackFile, files: Sequence[FoundFile], is_switched_on: Callable[[str], bool]
) -> PackFile:
    """Returns a pack that holds no id with its original's, if its file name and title match one."""
    originals = [
        other.id
        for other in (each.item for each in files)
        if isinstance(other, PackFile)
        and pack.id.startswith(other.id)
        and not _OWN_ENDING.fullmatch(pack.id.removeprefix(other.id))
        and _title(pack) == _title(other)
    ]
    if originals and not is_switched_on(pack.id):
        return replace(pack, id=min(originals, key=len))
    return pack


def _title(file: PackFile) -> tuple[str, str]:
    from tablekeep_rules.packs.pack import Pack

    pack = Pack(file)
    return pack.name, pack.system


def _id_for_copy(found: FoundFile, taken: Container[str]) -> str:
    """Returns an id for a copy that is the same at each start, while its file keeps its name."""
    item = found.item
    if isinstance(item, PackFile):
        return unused_name(item.id + OTHER_COPY, "", taken.__contains__)
    copy_id = derived_id(f"{item.id} {folded(found.file_name)}")
    while copy_id in taken:
        copy_id = derived_id(copy_id)
    return copy_id


def as_copy(item: Item, copy_id: str) -> Item:
    if isinstance(item, PackFile):
        return replace(item, id=copy_id)
    return item.changed(id=copy_id, name=item.name + OTHER_COPY, copy_of=item.id)


def in_place_of(original: Item, copy: Item) -> Item:
    """Returns the copy as it is once it has taken the original's id."""
    if isinstance(copy, PackFile):
        return replace(copy, id=original.id)
    name = copy.name.removesuffix(OTHER_COPY)
    return copy.changed(id=original.id, name=name, copy_of=original.copy_of)


def successor(original: Item, items: Iterable[Item]) -> Item | None:
    """Finds a copy to take the original's place. One that was given a new name stands alone."""
    for copy in items:
        if copy.copy_of == original.id != copy.id and (
            OTHER_COPY in copy.name
            or (copy.name, _campaign(copy)) == (original.name, _campaign(original))
        ):
            return copy
    return None


def _campaign(item: Item) -> str:
    return getattr(item, "campaign", "")
