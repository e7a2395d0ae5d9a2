"""Runs an import, whether it comes from the menu, a drop, a paste or a double-click."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from tablekeep.screens.exchange.import_dialog import ImportDialog
from tablekeep.screens.exchange.merging import review
from tablekeep.shell import actions
from tablekeep.widgets import open_once
from tablekeep.widgets.file_dialogs import files_to_open
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.exchange.detect_format import Offer, Pasted
from tablekeep_rules.exchange.import_plan import ImportItem, ImportPlan, described
from tablekeep_rules.wording import first_few, in_words

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow

_FILTER = (
    "Characters, foes and more (*.tablekeep *.json *.txt *.csv *.tsv *.pdf *.toml *.zip"
    " *.md *.html *.xlsx *.xls *.ods)"
    ";;All files (*)"
)
# Where each kind is shown. Of several kinds, the first here is the one to go to.
_SCREENS = {
    "campaign": "campaign",
    "encounter": "encounters",
    "character": "characters",
    "foe": "foes",
    "fight": "fight",
    "pack": "homebrew",
    "game": "homebrew",
}


def choose_files(window: MainWindow) -> None:
    window.open_files(files_to_open(window, "Import", _FILTER))


def paste(window: MainWindow) -> None:
    copied = QGuiApplication.clipboard().mimeData()
    urls = copied.urls() if copied else []
    if files := [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]:
        offer(window, files)
    else:
        offer_text(window, QGuiApplication.clipboard().text())


def offer_text(window: MainWindow, text: str) -> None:
    if text.strip():
        offer(window, [Pasted(text)])
    else:
        window.tell("Copy a character, a stat block or some cells first.")


def offer(window: MainWindow, offers: Sequence[Offer], *, merging: bool = True) -> None:
    if len(offers) == 1 and isinstance(offers[0], Path) and offers[0].is_dir():
        actions.import_pages(window, offers[0])
        return
    dialog = ImportDialog(window, window.workspace, offers, merging=merging)
    if dialog.brings_nothing_new:
        known = dialog.import_plan.standing("same")
        dialog.deleteLater()
        _go_to(window, known)
        window.tell(f"You already have {described(known)}.")
        return
    if merging and dialog.brings_only_returning:
        dialog.deleteLater()
        plan, instead = dialog.import_plan, partial(offer, window, offers, merging=False)
        _merge_each(window, plan, plan.returning, instead)
        return
    dialog.join.setChecked(dialog.join.isEnabled() and _at_campaign(window))
    open_once(dialog, lambda: _finish(window, dialog, offers))


def _merge_each(
    window: MainWindow,
    plan: ImportPlan,
    returning: Sequence[ImportItem],
    instead: Callable[[], object],
) -> None:
    if returning:
        compare = partial(plan.merge_of, returning[0].key, window.workspace.rulebook_for)
        then = partial(_merge_each, window, plan, returning[1:], instead)
        review(window, compare, plan.remarks_on(returning[0].item.id), then=then, instead=instead)


def _finish(window: MainWindow, dialog: ImportDialog, offers: Sequence[Offer]) -> None:
    _bring_in(window, dialog)
    instead = partial(offer, window, offers, merging=False)
    _merge_each(window, dialog.import_plan, dialog.to_merge, instead)


def _bring_in(window: MainWindow, dialog: ImportDialog) -> None:
    if not dialog.import_plan.import_items:
        return
    saving = dialog.to_save()
    party = dialog.changed_campaign(saving.items)
    if not saving.items and not party:
        if saving.journals and window.workspace.bring_in(saving, label="Import pages"):
            window.offer_undo("Imported the journal’s pages.")
        elif not dialog.to_merge:
            window.tell("Nothing was imported.")
        return
    # A campaign that was made only to hold an encounter is not what was asked for.
    made = [
        import_item.item
        for import_item in dialog.import_plan.import_items
        if not import_item.source
    ]
    homes = [pack.file for pack in dialog.pasted_packs]
    whole = [item for item in saving.items if item not in made and item not in homes]
    asked_for = [*whole, *homes] or saving.items
    what = described(whole or asked_for)
    if homes and not whole:
        entries = [each.passage for each in dialog.import_plan.import_items if each.pasted]
        names = [each.name for each in entries if each and not each.left_out]
        what = f"{in_words(first_few(names, 3, '{:,} more'))} into {dialog.pasted_packs[0].name}"
    if window.workspace.bring_in(saving, *party, label=f"Import {what}"):
        dialog.import_plan.remember(saving.items)
        _go_to(window, party if party and not homes and _at_campaign(window) else asked_for)
        window.offer_undo(f"Imported {what}.")


def _at_campaign(window: MainWindow) -> bool:
    """Says whether the open campaign is on show, so that imported characters join it."""
    return window.workspace.campaign in window.current_screen.current_documents()


def _go_to(window: MainWindow, items: Sequence[Item]) -> None:
    item = min(items, key=lambda each: list(_SCREENS).index(each.kind))
    home = item.id if isinstance(item, Campaign) else getattr(item, "campaign", "")
    if window.workspace.get(Campaign, home):
        window.workspace.set_campaign(home)
    targets = {"campaign": "", "pack": "", "game": f"game/{item.id}"}
    window.go(_SCREENS[item.kind], targets.get(item.kind, item.id))
