"""How journals travel in an archive."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.library.journal import JOURNALS, Journal, check_journal_size, is_folder_of
from tablekeep_rules.library.library import Library
from tablekeep_rules.pages.folder import OWN_FILES, check_file_size, may_hold
from tablekeep_rules.pages.portable import moved, portable_paths

# Each journal's files by their paths, by its campaign's id.
Journals = Mapping[str, Mapping[str, bytes]]


def files_of(journal: Journal) -> Iterator[tuple[str, bytes]]:
    """Yields each file, by its path in the library."""
    journal.rescan()
    for path in journal.files:
        yield journal.prefix + path, journal.read(path) or b""


def within_journals(name: str) -> str:
    """Returns a journal's folder and a path in it, or "" for what no journal may hold."""
    inside = f"/{name}".replace("\\", "/").partition(f"/{JOURNALS}/")[2]
    folder, _, path = inside.partition("/")
    return inside if folder.endswith(")") and may_hold(path, anywhere=True) else ""


def journals_among(files: Mapping[str, bytes], items: Sequence[Item], source: str) -> Journals:
    """Gives each campaign its own, of files that are named as `within_journals` names them."""
    folders: dict[str, dict[str, bytes]] = {}
    for name, data in files.items():
        folder, _, path = name.partition("/")
        check_file_size(path, len(data))
        folders.setdefault(folder, {})[path] = data
    for own in folders.values():
        check_journal_size({path: len(data) for path, data in own.items()}, source)
    if sys.platform == "win32":
        folders = {name: moved(own, portable_paths(own)) for name, own in folders.items()}
    campaigns = (each.id for each in items if isinstance(each, Campaign))
    return {key: own for key in campaigns for at, own in folders.items() if is_folder_of(at, key)}


def has_new_and_differing(item: Item, journals: Journals, library: Library) -> tuple[bool, bool]:
    """Returns whether a campaign comes with pages that the library lacks, and ones that differ."""
    if not (isinstance(item, Campaign) and (files := journals.get(item.id))):
        return False, False
    journal = library.journal(item)
    pairs = [(journal.read(path), data) for path, data in files.items() if path not in OWN_FILES]
    return any(mine is None for mine, _ in pairs), any(a not in (None, b) for a, b in pairs)


def to_write(items: Sequence[Item], journals: Journals, library: Library, keep: bool) -> Journals:
    """Leaves out the files that the library has as they are or, with `keep`, has in any form."""
    found = {}
    for campaign in (each for each in items if isinstance(each, Campaign) and each.id in journals):
        journal = library.journal(campaign)
        is_kept = keep and library.get(Campaign, campaign.id)
        found[campaign.id] = {
            path: data
            for path, data in journals[campaign.id].items()
            if (mine := journal.read(path)) is None or (mine != data and not is_kept)
        }
    return {key: files for key, files in found.items() if files}


def destinations(
    journals: Journals, library: Library
) -> Iterator[tuple[Journal, Mapping[str, bytes]]]:
    """Yields each journal with the files for it, once its campaign has been saved."""
    for campaign_id, files in journals.items():
        if campaign := library.get(Campaign, campaign_id):
            journal = library.journal(campaign)
            journal.rescan()
            yield journal, files
