"""Exports and restores archives from the window."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from tablekeep.widgets import Dialog, body, button, muted, open_once
from tablekeep.widgets.file_dialogs import file_to_open, file_to_save
from tablekeep.widgets.progress import wait_for
from tablekeep.workspace.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.file_names import safe_stem
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.library.archive import Archive, exporting, reading_archive
from tablekeep_rules.library.exchanged import Exchanged
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.merging import clashes, keeping_both, recognising, replacing
from tablekeep_rules.library.parse_document import read_file
from tablekeep_rules.limits import MAX_ARCHIVE_BYTES
from tablekeep_rules.wording import first_few, in_words
from tablekeep_rules.work import Work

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
    wait_for(
        parent,
        f"Exporting {name}",
        exporting(workspace.library, path, campaign),
        lambda _: _report(workspace, path),
        failed=partial(_refuse, parent, "Not exported"),
        cancelled=lambda: workspace.told.emit("Nothing was exported."),
    )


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

    def comparing() -> Work[tuple[Archive, list[Item]]]:
        archive = yield from reading_archive(read_file(chosen, MAX_ARCHIVE_BYTES), chosen.name)
        archive = replace(archive, items=(yield from recognising(archive.items, workspace.library)))
        return archive, clashes(archive, workspace.library)

    wait_for(
        parent,
        f"Reading {chosen.name}",
        comparing(),
        lambda found: _offer(workspace, parent, chosen.name, *found),
        failed=partial(_refuse, parent, "Not restored"),
    )


def _offer(
    workspace: Workspace, parent: QWidget, source: str, archive: Archive, differing: list[Item]
) -> None:
    def restore(merged: Callable[[Archive, Library], Archive]) -> None:
        saving = merged(archive, workspace.library)
        wait_for(
            parent,
            f"Restoring {source}",
            workspace.library.preparing(saving.items),
            lambda _: _bring_in(workspace, saving, source),
            failed=partial(_refuse, parent, "Not restored"),
            cancelled=lambda: workspace.told.emit("Nothing was restored."),
        )

    if not differing:
        restore(keeping_both)
        return
    question = Dialog(
        parent,
        "You already have some of this",
        body(f"In {source}, these differ from yours: {_names(differing)}.", wrap=True),
        muted("If you replace yours, they are kept as earlier versions.", wrap=True),
        action="Keep both",
    )

    def replace_mine() -> None:
        question.reject()
        restore(replacing)

    question.footer.insertWidget(question.footer.count() - 1, button("Replace mine", replace_mine))
    open_once(question, lambda: restore(keeping_both))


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


def _refuse(parent: QWidget, title: str, why: str) -> None:
    open_once(Dialog(parent, title, body(why, wrap=True)))


def _names(items: Sequence[Item]) -> str:
    return in_words(first_few([item.shown_name for item in items], _NAMED))
