"""What the workspace does for homebrew packs as they come and go."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.kinds import GameFile, Item, PackFile
from tablekeep_rules.library.library import Library
from tablekeep_rules.wording import first_few, in_words

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace
    from tablekeep_rules.packs.pack import Pack

_NAMED = 4


def write_missing_ids(library: Library) -> None:
    """Puts its id inside each game and sound pack that still goes by its file's name."""
    library.write_ids_into(
        file
        for file in (*library.documents(GameFile), *library.documents(PackFile))
        if not (file.holds_id or library.is_copy(file))
        and library.path_of(file).name not in library.folder_index(file.kind).bad_files
        and (isinstance(file, GameFile) or _opened(file).system)
    )


def carriers_updated(
    workspace: Workspace, before: Item | None, after: Item | None
) -> list[Document]:
    """Returns those who carry an entry that is leaving a pack, now carrying its last version."""
    if type(before) is not PackFile or not (carriers := _carriers(workspace.library)):
        return []
    pack = _opened(before)
    after = after or workspace.library.successor(before)
    leaving = _entry_ids(pack) - (
        _entry_ids(_opened(after)) if isinstance(after, PackFile) else set()
    )
    return [
        new for each in carriers if (new := _updated(workspace, each, pack, leaving)) is not each
    ]


def outdated_carriers(workspace: Workspace) -> Iterator[Document]:
    """Yields carriers brought up to date, in case a pack goes while Tablekeep is closed."""
    library = workspace.library
    files = [file for file in library.documents(PackFile) if not file.copy_of]
    carriers = _carriers(library) if files else []
    opened = [_opened(file) for file in files] if carriers else []
    for old in carriers:
        new = old
        for pack in opened:
            new = _updated(workspace, new, pack, _entry_ids(pack))
        if new != old:
            yield new


def welcoming(workspace: Workspace, item: Item) -> Item:
    """Returns a campaign with the packs switched on that those who are joining it need.

    A pack that replaces built-in entries would change everyone, so it waits to be asked for.
    """
    if not (isinstance(item, Campaign) and workspace.documents(PackFile)):
        return item
    from tablekeep_rules.engine.creature.profile import Profile

    before = workspace.get(Campaign, item.id)
    for key in (each for each in item.party if before and each not in before.party):
        if not (who := workspace.get(Character, key)):
            continue
        rulebook = workspace.rulebooks.for_document(who, item)
        for pack in Profile(who, rulebook).packs_lacked():
            if _entry_ids(pack).isdisjoint(rulebook.own.entries):
                item = item.changed(packs=(*item.packs, pack.id))
                workspace.told.emit(f"Switched on {pack.name}, which {who.shown_name} uses.")
    return item


def still_carried_by(carriers: Sequence[Document]) -> str:
    names = in_words(first_few([each.shown_name for each in carriers], _NAMED))
    return f"That homebrew still works for {names}, who came with a copy of it."


def _carriers(library: Library) -> list[Document]:
    return [
        item
        for folder_index in map(library.folder_index, ("character", "foe", "encounter"))
        for item in folder_index.items.values()
        if isinstance(item, Document) and item.id not in folder_index.copies and _carries(item)
    ]


def _carries(document: Document) -> bool:
    fields = vars(document)
    return bool(fields.get("homebrew")) or any(g.foe.homebrew for g in fields.get("groups", ()))


def _updated(
    workspace: Workspace, document: Document, pack: Pack, entry_ids: Container[str]
) -> Document:
    from tablekeep_rules.exchange.embedding import brought_up_to_date

    campaign = workspace.campaign_of(document)
    switched_on = bool(campaign and pack.id in campaign.packs)
    game = workspace.games[document.system]
    if game.obstacle:
        return document
    return brought_up_to_date(document, pack, game.game, entry_ids, switched_on=switched_on)


def _entry_ids(pack: Pack) -> set[str]:
    return {entry_source.id for entry_source in pack.entry_sources}


def _opened(file: PackFile) -> Pack:
    """Returns a file's pack. The import is late, since most libraries have none."""
    from tablekeep_rules.packs.pack import Pack

    return Pack(file)
