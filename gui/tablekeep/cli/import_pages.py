"""tablekeep import FOLDER… --campaign NAME"""

from pathlib import Path

from tablekeep.cli.common import printable
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.file_names import folded
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.vault import VaultImport
from tablekeep_rules.library.library import Library


def import_pages(
    folders: list[Path], library: Library, name: str, system: str | None, on_repeat: str | None
) -> None:
    if len(folders) > 1:
        raise TablekeepError("With --campaign, give one folder.")
    campaign = _campaign(library, name, system)
    journal = library.journal(campaign)
    journal.take_in_notes(campaign.notes)
    vault = VaultImport(folders[0], journal)
    if vault.differing and on_repeat in (None, "merge"):
        raise TablekeepError(
            f"{folders[0]}: the journal has another version of {vault.differing}, so nothing was "
            "imported. Run it again with --replace, --keep-both or --skip."
        )
    report = vault.report(on_repeat or "skip")
    if not library.get(Campaign, campaign.id):
        library.save_now(campaign)
    journal.apply(vault.edit(on_repeat or "skip"))
    if library.failure:
        raise TablekeepError(f"{library.folder} cannot be written: {library.failure}.")
    print(printable(report))


def _campaign(library: Library, name: str, system: str | None) -> Campaign:
    """Returns the campaign of that name or id. Given a game, a name that is new makes one."""
    everyone = library.documents(Campaign)
    found = [
        each
        for each in everyone
        if folded(name) in (folded(each.name), each.id) and system in (None, each.system)
    ]
    if len(found) > 1:
        ids = " or ".join(each.id for each in found)
        raise TablekeepError(f"Several campaigns are called “{name}”. Give an id: {ids}.")
    if found or system:
        return found[0] if found else Campaign.model_validate({"system": system, "name": name})
    known = f" The library has {', '.join(each.shown_name for each in everyone)}." * bool(everyone)
    raise TablekeepError(f"There is no campaign “{name}”.{known} Add --system GAME to start it.")
