"""Exports and restores archives from the window."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QWidget

from tablekeep.printing.progress import Progress
from tablekeep.widgets import Dialog, body, button, muted, open_once
from tablekeep.widgets.file_dialogs import file_to_open, file_to_save
from tablekeep.workspace.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.file_names import safe_stem
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.archive import Archive, exporting, read_archive
from tablekeep_rules.library.exchanged import Exchanged
from tablekeep_rules.library.merging import clashes, keeping_both, replacing
from tablekeep_rules.wording import first_few, in_words

_KIND = "Tablekeep archive"
_NAMED = 8
_WHOLE = "It is the GM’s whole copy, with notes and hidden foes."


def export_to_archive(
    workspace: Workspace, parent: QWidget, campaign: Campaign | None = None
) -> None:
    """Asks where to write the campaign, or else the whole library."""
    name = campaign.name if campaign else "Tablekeep library"
    stem = f"{safe_stem(name)} {date.today()}"
    path = file_to_save(parent, f"Export {name}, with the GM’s secrets", stem, _KIND, ".zip")
    if not path:
        return
    progress = Progress(unseen_at_first=False)
    waiting = Dialog(parent, f"Exporting {name}", progress)
    waiting.confirm.hide()

    def finish(_: None) -> None:
        waiting.accept()
        _report(workspace, path)

    progress.cancelled.connect(waiting.reject)
    progress.failed.connect(waiting.accept)
    progress.failed.connect(lambda why: _refuse(parent, "Not exported", TablekeepError(why)))
    waiting.finished.connect(progress.stop)
    waiting.finished.connect(waiting.deleteLater)
    waiting.rejected.connect(lambda: workspace.told.emit("Nothing was exported."))
    progress.start("Packing", exporting(workspace.library, path, campaign), finish)
    if progress.busy:
        waiting.open()


def _report(workspace: Workspace, path: Path) -> None:
    left_out = " Files that cannot be read were left out." if workspace.library.bad_files else ""
    if workspace.library.is_missing:
        left_out = " The library folder is missing, so it holds only what Tablekeep shows now."
    workspace.told.emit(f"Exported {path.name}. {_WHOLE}{left_out}")


def restore_from_archive(workspace: Workspace, parent: QWidget, path: Path | None = None) -> None:
    """Asks for the archive unless it is given, and asks again only if work would be replaced."""
    chosen = path or file_to_open(parent, "Restore", f"{_KIND} (*.zip)")
    if not chosen:
        return
    library, source = workspace.library, chosen.name
    try:
        archive = read_archive(chosen)
        differing = clashes(archive, library)
    except TablekeepError as error:
        _refuse(parent, "Not restored", error)
        return
    if not differing:
        _bring_in(workspace, keeping_both(archive, library), source)
        return
    question = Dialog(
        parent,
        "You already have some of this",
        body(f"In {source}, these differ from yours: {_names(differing)}.", wrap=True),
        muted("If you replace yours, they are kept as earlier versions.", wrap=True),
        action="Keep both",
    )

    def replace() -> None:
        question.reject()
        _bring_in(workspace, replacing(archive, library), source)

    question.footer.insertWidget(question.footer.count() - 1, button("Replace mine", replace))
    open_once(question, lambda: _bring_in(workspace, keeping_both(archive, library), source))


def _bring_in(workspace: Workspace, archive: Archive, source: str) -> None:
    if not (archive.items or archive.journals):
        workspace.told.emit(f"You already have everything in {source}.")
    elif workspace.bring_in(archive, label=f"Restore {source}"):
        for character_id, files in archive.versions.items():
            Exchanged(workspace.library, character_id).restore(files)
        campaigns = [item for item in archive.items if isinstance(item, Campaign)]
        if len(campaigns) == 1 or (campaigns and workspace.campaign is None):
            workspace.set_campaign(campaigns[0].id)
        restored = _names(campaigns or archive.items) if archive.items else "the journal’s pages"
        workspace.told.emit(f"Restored {restored}.")


def _refuse(parent: QWidget, title: str, error: TablekeepError) -> None:
    open_once(Dialog(parent, title, body(str(error), wrap=True)))


def _names(items: Sequence[Item]) -> str:
    return in_words(first_few([item.shown_name for item in items], _NAMED))
