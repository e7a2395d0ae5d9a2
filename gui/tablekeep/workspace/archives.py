"""Exporting and restoring archives from the window."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from tablekeep.widgets import Dialog, body, button, muted
from tablekeep.workspace.workspace import Workspace
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.files.archive import Archive, export_archive, read_archive
from tablekeep_rules.files.kinds import Item
from tablekeep_rules.files.merging import clashes, keeping_both, replacing
from tablekeep_rules.files.names import safe_stem
from tablekeep_rules.prep.campaign import Campaign

_FILTER = "Tablekeep archive (*.zip)"
_NAMED = 8


def export_to_archive(
    workspace: Workspace, parent: QWidget, campaign: Campaign | None = None
) -> None:
    """Asks where to write the campaign, or else the whole library."""
    name = campaign.name if campaign else "Tablekeep library"
    suggestion = Path(documents_folder(), f"{safe_stem(name)} {date.today()}.zip")
    path, _ = QFileDialog.getSaveFileName(parent, f"Export {name}", str(suggestion), _FILTER)
    if not path:
        return
    try:
        export_archive(workspace.library, Path(path), campaign)
    except TablekeepError as error:
        _refuse(parent, "Not exported", error)
        return
    left_out = " Files that cannot be read were left out." if workspace.library.bad_files else ""
    workspace.told.emit(f"Exported {Path(path).name}.{left_out}")


def restore_from_archive(workspace: Workspace, parent: QWidget, path: Path | None = None) -> None:
    """Asks for the archive unless it is given, and asks again only if work would be replaced."""
    chosen = path or QFileDialog.getOpenFileName(parent, "Restore", documents_folder(), _FILTER)[0]
    if not chosen:
        return
    library, source = workspace.library, Path(chosen).name
    try:
        archive = read_archive(Path(chosen))
    except TablekeepError as error:
        _refuse(parent, "Not restored", error)
        return
    if not (differing := clashes(archive, library)):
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
    question.accepted.connect(lambda: _bring_in(workspace, keeping_both(archive, library), source))
    question.finished.connect(question.deleteLater)
    question.open()


def _bring_in(workspace: Workspace, archive: Archive, source: str) -> None:
    if not archive.items:
        workspace.told.emit(f"You already have everything in {source}.")
    elif workspace.replace(*archive.items, label=f"Restore {source}", logs=archive.logs):
        campaigns = [item for item in archive.items if isinstance(item, Campaign)]
        if len(campaigns) == 1 or (campaigns and workspace.campaign is None):
            workspace.set_campaign(campaigns[0].id)
        workspace.told.emit(f"Restored {_names(campaigns or archive.items)}.")


def _refuse(parent: QWidget, title: str, error: TablekeepError) -> None:
    message = Dialog(parent, title, body(str(error), wrap=True))
    message.finished.connect(message.deleteLater)
    message.open()


def _names(items: Sequence[Item]) -> str:
    more = f" and {len(items) - _NAMED:,} more" if len(items) > _NAMED else ""
    return ", ".join(item.name or "Unnamed" for item in items[:_NAMED]) + more


def documents_folder() -> str:
    return QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
