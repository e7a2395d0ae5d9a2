"""Runs an import, whether it comes from the menu, a drop, a paste or a double-click."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from tablekeep.screens.exchange.import_dialog import ImportDialog, Read, reading_offers
from tablekeep.screens.exchange.merging import review
from tablekeep.shell import actions
from tablekeep.widgets import Dialog, TextArea, button, open_once, restyle
from tablekeep.widgets.file_dialogs import files_to_open
from tablekeep.widgets.progress import wait_for
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.exchange.detect_format import Offer, Pasted
from tablekeep_rules.exchange.import_plan import ImportItem, ImportPlan, described
from tablekeep_rules.exchange.parsed_file import ReadingOptions
from tablekeep_rules.library.archive import Archive
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.wording import first_few, in_words

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow

_FILTER = (
    "Characters, foes and more (*.tablekeep *.json *.txt *.csv *.tsv *.pdf *.toml *.zip"
    " *.md *.html *.xlsx *.xls *.ods)"
    ";;All files (*)"
)
_MANY = 100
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


def ask_for_text(window: MainWindow) -> None:
    """The box stays open behind the preview, so that a slip does not cost what was typed."""
    example = "Bog Hag: Init +1; Atk claw +2 melee (1d6); AC 12; HD 2d8; …"
    box = TextArea("Stat blocks", placeholder=example)
    read = button("Preview", lambda: offer_text(window, box.toPlainText()), kind="primary")
    read.disable_because("Type a stat block first.")
    box.textChanged.connect(
        lambda: read.disable_because(
            "" if box.toPlainText().strip() else "Type a stat block first."
        )
    )
    dialog = Dialog(window, "Type stat blocks", box)
    restyle(dialog.confirm, kind="plain")
    dialog.confirm.setDefault(False)
    dialog.footer.addWidget(read)
    box.setFocus()
    open_once(dialog)


def offer_text(window: MainWindow, text: str) -> None:
    if text.strip():
        offer(window, [Pasted(text)])
    else:
        window.tell("Copy a character, a stat block or some cells first.")


def offer(window: MainWindow, offers: Sequence[Offer], *, merging: bool = True) -> None:
    if len(offers) == 1 and isinstance(offers[0], Path) and offers[0].is_dir():
        actions.import_pages(window, offers[0])
        return
    work = reading_offers(window.workspace, offers, None, ReadingOptions())
    wait_for(
        window,
        "Reading what to import",
        work,
        lambda read: window.filling.begin(_show(window, offers, merging, read)),
        failed=window.tell,
    )


def _show(window: MainWindow, offers: Sequence[Offer], merging: bool, read: Read) -> Iterator[None]:
    dialog = ImportDialog(window, window.workspace, offers, read, merging=merging)
    if is_large := len(dialog.import_plan.import_items) > _MANY:
        yield
    if dialog.brings_nothing_new:
        known = dialog.import_plan.standing("same")
        dialog.deleteLater()
        yield from _go_to(window, known, in_parts=is_large)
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
    plan, saving, homes = dialog.import_plan, dialog.to_save(), dialog.pasted_packs
    party, to_merge = dialog.changed_campaign(saving.items), dialog.to_merge

    def parts() -> Iterator[None]:
        if saving.items or party:
            yield from _bring_in(window, plan, saving, party, homes)
        elif saving.journals and window.workspace.bring_in(saving, label="Import pages"):
            window.offer_undo("Imported the journal’s pages.")
        elif plan.import_items and not to_merge:
            window.tell("Nothing was imported.")
        _merge_each(window, plan, to_merge, partial(offer, window, offers, merging=False))

    wait_for(
        window,
        "Importing",
        window.workspace.library.preparing(saving.items),
        lambda _: window.filling.begin(parts()),
        failed=lambda why: window.tell(f"Nothing was imported. {why}"),
        cancelled=lambda: window.tell("Nothing was imported."),
    )


def _bring_in(
    window: MainWindow, plan: ImportPlan, saving: Archive, party: list[Campaign], packs: list[Pack]
) -> Iterator[None]:
    """Saves it all and goes to it. The window has a turn before each step that may be long."""
    is_large = len(saving.items) > _MANY
    # A campaign that was made only to hold an encounter is not what was asked for.
    made = [each.item for each in plan.import_items if not each.source]
    homes = [pack.file for pack in packs]
    whole = [item for item in saving.items if item not in made and item not in homes]
    asked_for = [*whole, *homes] or saving.items
    what = described(whole or asked_for)
    if homes and not whole:
        entries = [each.passage for each in plan.import_items if each.pasted]
        names = [each.name for each in entries if each and not each.left_out]
        what = f"{in_words(first_few(names, 3, '{:,} more'))} into {packs[0].name}"
    if is_large:
        yield
    if window.workspace.bring_in(saving, *party, label=f"Import {what}"):
        plan.remember(saving.items)
        shown = party if party and not homes and _at_campaign(window) else asked_for
        is_elsewhere = _SCREENS[_foremost(shown).kind] != window.screen_id
        yield from _go_to(window, shown, in_parts=is_large or is_elsewhere)
        window.offer_undo(f"Imported {what}.")


def _at_campaign(window: MainWindow) -> bool:
    """Says whether the open campaign is on show, so that imported characters join it."""
    return window.workspace.campaign in window.current_screen.current_documents()


def _foremost(items: Sequence[Item]) -> Item:
    kinds = list(_SCREENS)
    return min(items, key=lambda each: kinds.index(each.kind))


def _go_to(window: MainWindow, items: Sequence[Item], *, in_parts: bool) -> Iterator[None]:
    item = _foremost(items)
    if in_parts:
        yield
        window.build(_SCREENS[item.kind], in_parts=True)
        yield
    home = item.id if isinstance(item, Campaign) else getattr(item, "campaign", "")
    if window.workspace.get(Campaign, home):
        window.workspace.set_campaign(home)
    targets = {"campaign": "", "pack": "", "game": f"game/{item.id}"}
    window.go(_SCREENS[item.kind], targets.get(item.kind, item.id), in_parts=in_parts)
