"""Refuses what must not be saved into a library."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from tablekeep_rules.documents.kinds import Item, PackFile, bytes_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.parse_document import check_pack, check_size, read_document

if TYPE_CHECKING:
    from tablekeep_rules.documents.fight import SavedFight

from tablekeep_rules.library.contents import LibraryContents


def checked_bytes(item: Item, saved_at: int) -> bytes:
    """Returns the item's file, or raises if that could not be read back."""
    data, source = bytes_of(item, saved_at), item.name or f"This {item.kind}"
    if isinstance(item, PackFile):
        check_pack(data, source)
    elif item.kind == "fight":
        # It is saved after every action, and only the engine writes it.
        check_size(len(data), source)
    else:
        read_document(data, source)
    return data


def check_one_fight_each(
    library: LibraryContents, items: Sequence[Item], deleted: Sequence[Item]
) -> None:
    """Refuses a restored or imported fight that would take a character from one under way."""
    arriving = {each.id: each for each in items if each.kind == "fight"}
    if not arriving:
        return
    fights = library.folder_index("fight").items
    # The older of two files for one fight holds no one until it is played.
    leaving = {*arriving, *library.folder_index("fight").copies, *(each.id for each in deleted)}
    staying = (fight for fight_id, fight in fights.items() if fight_id not in leaving)
    holders = {held: fight for fight in staying for held in characters_held(fight)}
    for fight in arriving.values():
        already = characters_held(fights.get(fight.id))
        for held, name in characters_held(fight).items():
            if held in holders and held not in already:
                other = holders[held].name
                raise TablekeepError(f"{name} is in “{other}”. End that fight first.")


def characters_held(item: Item | None) -> dict[str, str]:
    """Returns the names, by id, of the characters whose state of play an unfinished fight owns."""
    fight = cast("SavedFight | None", item)
    if fight is None or fight.kind != "fight" or fight.ended:
        return {}
    return {each.id: each.name for each in fight.combatants if each.source.kind == "character"}
