"""Bringing an archive into a library that may hold other versions of the same things."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.document import Document, new_id
from tablekeep_rules.documents.file_names import unused_name
from tablekeep_rules.documents.kinds import RULES_KINDS, GameFile, Item, PackFile
from tablekeep_rules.library.archive import Archive, belongs_to
from tablekeep_rules.library.journal_archive import Journals, has_new_and_differing, to_write
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.parse_document import read_document
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.work import Work, for_each

_ITEMS_IN_A_STEP = 200


def recognising(items: Sequence[Item], library: Library) -> Work[list[Item]]:
    """Puts the library's own document in the place of each equal one, which is slow to tell."""
    found: list[Item] = []

    def recognise(item: Item) -> None:
        mine = library.find(item.kind, item.id)
        found.append(mine if isinstance(mine, Document) and mine == item else item)

    yield from for_each(items, recognise, _ITEMS_IN_A_STEP)
    return found


def clashes(archive: Archive, library: Library) -> list[Item]:
    """Returns what the library already has in a different form."""
    return [
        item
        for item in archive.items
        if (mine := library.find(item.kind, item.id))
        and (_differ(mine, item) or has_new_and_differing(item, archive.journals, library)[1])
    ]


def _differ(mine: Item | None, item: Item) -> bool:
    return mine is not item and mine != item


def keeping_both(archive: Archive, library: Library) -> Archive:
    """Returns what to save so that the archive arrives whole and replaces nothing."""
    copied = _tied_to(clashes(archive, library), archive, library)
    ids = {item.id: new_id() for item in copied if isinstance(item, Document)}
    packs, games = (_free_ids(kind, copied, archive, library) for kind in (PackFile, GameFile))
    items = list(archive.items)
    if copied:
        items = [_for_game(_relinked(item, ids, packs), games) for item in items]
    logs = {ids.get(fight_id, fight_id): log for fight_id, log in archive.logs.items()}
    journals = {ids.get(key, key): files for key, files in archive.journals.items()}
    new = [item for item in items if not library.find(item.kind, item.id)]
    return _with_logs(new, logs, to_write(items, journals, library, keep=True), archive)


def _free_ids(
    kind: type[PackFile], copied: list[Item], archive: Archive, library: Library
) -> dict[str, str]:
    """Returns a new id for each pack, or each game, that arrives beside the library's own."""
    taken = {item.id for item in (*archive.items, *library.documents(kind))}
    free = {}
    for file in (item for item in copied if type(item) is kind):
        free[file.id] = unused_name(f"{file.id[:32]}-restored", "", taken.__contains__)
        taken.add(free[file.id])
    return free


def _system_of(item: Item) -> str:
    if isinstance(item, PackFile):
        return item.id if isinstance(item, GameFile) else Pack(item).system
    return item.system


def _for_game(item: Item, games: Mapping[str, str]) -> Item:
    """Moves an item to the copy of its game, where that game arrives under a new id."""
    if not (games and (system := games.get(_system_of(item)))):
        return item
    if isinstance(item, Document):
        # The foes and characters inside it move too.
        fields = json.loads(
            item.to_json(), object_hook=lambda t: t | {"system": system} if "system" in t else t
        )
        return read_document(json.dumps(fields).encode(), item.name)
    from tablekeep_rules.packs.writing import with_header

    if not isinstance(item, GameFile):
        return PackFile(item.id, with_header(item.text, game=system).encode())
    game = GamePack(item.id, item)
    names = {"name": f"{game.name} (restored)", "short": f"{game.short} (restored)"}
    return GameFile(system, with_header(item.text, **names).encode())


def replacing(archive: Archive, library: Library) -> Archive:
    """Returns what to save so that the archive's versions take the place of the library's."""
    items = [item for item in archive.items if _differ(library.find(item.kind, item.id), item)]
    return _with_logs(
        items, archive.logs, to_write(archive.items, archive.journals, library, keep=False), archive
    )


def _with_logs(
    items: list[Item], logs: Mapping[str, list[Any]], journals: Journals, archive: Archive
) -> Archive:
    ids = {item.id for item in items}
    versions = {key: files for key, files in archive.versions.items() if key in ids}
    return Archive(items, {key: log for key, log in logs.items() if key in ids}, journals, versions)


def _tied_to(differing: list[Item], archive: Archive, library: Library) -> list[Item]:
    """Returns all that must be copied. A campaign goes whole, or two would share one party."""
    tied = {(item.kind, item.id) for item in differing}
    if games := {item.id for item in differing if isinstance(item, GameFile)}:
        tied |= {(item.kind, item.id) for item in archive.items if _system_of(item) in games}
    for campaign in (item for item in archive.items if isinstance(item, Campaign)):
        parts = {(item.kind, item.id) for item in archive.items if belongs_to(item, campaign)}
        if tied & parts:
            tied |= {(kind, item_id) for kind, item_id in parts if kind not in RULES_KINDS}
    return [
        item
        for item in archive.items
        if (item.kind, item.id) in tied and library.find(item.kind, item.id)
    ]


def _relinked(item: Item, ids: Mapping[str, str], packs: Mapping[str, str]) -> Item:
    if isinstance(item, GameFile):
        return item
    if isinstance(item, PackFile):
        return PackFile(packs.get(item.id, item.id), item.data)
    if isinstance(item, Campaign):
        item = item.changed(
            party=tuple(ids.get(member, member) for member in item.party),
            packs=tuple(packs.get(pack_id, pack_id) for pack_id in item.packs),
        )
        if item.id in ids:
            item = item.changed(name=f"{item.name} (restored)")
    elif item.kind == "fight" and ids:
        # A fight names its characters in many places: the order, effects, wards.
        fields = _with_new_ids(json.loads(item.to_json()), ids)
        if item.id in ids:
            # Awards name the fight that paid them, and its copy must not pay them again.
            fields["copy_of"] = item.copy_of or item.id
        return read_document(json.dumps(fields).encode(), item.name)
    elif (campaign_id := getattr(item, "campaign", "")) in ids:
        item = item.changed(campaign=ids[campaign_id])
    return item.changed(id=ids.get(item.id, item.id))


def _with_new_ids(value: Any, ids: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {ids.get(key, key): _with_new_ids(each, ids) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_new_ids(each, ids) for each in value]
    return ids.get(value, value) if isinstance(value, str) else value
