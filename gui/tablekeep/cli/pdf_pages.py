"""Finds the journal, or the plain folder, that the pages given to `tablekeep pdf` belong to."""

from collections.abc import Sequence
from pathlib import Path

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.editing.journal.booklet import Booklet
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.journal import JOURNALS, is_folder_of
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.pages.folder import PageFolder
from tablekeep_rules.pages.model import is_page, name_of


def booklet_of(
    files: Sequence[Path], system: str | None, library: Library
) -> tuple[Booklet, Targets]:
    """Returns the pages as a booklet, with all that their links can name."""
    for file in files:
        if not is_page(file.name):
            raise TablekeepError(f"{file} is not a page. Print it apart from the pages.")
        if not file.is_file():
            raise TablekeepError(f"{file}: there is no such file.")
    places = [file.parent.resolve() / file.name for file in files]
    folder, campaign = _home_of(places[0], library)
    paths = []
    for file, place in zip(files, places, strict=True):
        if not place.is_relative_to(root := folder.folder.resolve()):
            raise TablekeepError(f"{file} is not in {root}, as the first page is.")
        paths.append(path := place.relative_to(root).as_posix())
        # Only so many of a huge folder's files are listed.
        folder.files.setdefault(path, (0, 0))
        if "\0" in folder.text(path):
            raise TablekeepError(f"{file} is not text in UTF-8.")
    campaign = campaign or (Campaign(system=system, hours_passed=0) if system else None)
    rulebook = None
    if campaign and not (rulebooks := RulebookCache(library)).games[campaign.system].obstacle:
        rulebook = rulebooks.for_game(campaign.system, campaign)
    title = name_of(paths[0]) + " and more" * (len(paths) > 1)
    return Booklet(title, tuple(paths)), Targets(folder, library, campaign, rulebook)


def _home_of(page: Path, library: Library) -> tuple[PageFolder, Campaign | None]:
    """Returns the page's journal, or else its Obsidian vault, or else its own folder."""
    journals = (library.folder / JOURNALS).resolve()
    journal = next((each for each in page.parents if each.parent == journals), None)
    vaults = (each for each in page.parents if (each / ".obsidian").is_dir())
    if not (root := journal or next(vaults, None)):
        return PageFolder(page.parent), None
    folder = PageFolder(root)
    folder.index_more()
    campaigns = library.documents(Campaign) if journal else ()
    return folder, next((each for each in campaigns if is_folder_of(root.name, each.id)), None)
