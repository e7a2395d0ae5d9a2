"""Imports a folder of Markdown from the window."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tablekeep import widgets as w
from tablekeep.widgets.file_dialogs import folder_to_open
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.vault import VaultImport

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow


def import_folder(window: MainWindow, folder: Path | None = None) -> None:
    """Asks for the folder unless it is given, and asks again only if pages would be replaced."""
    pages = window.workspace.pages
    if not (journal := pages.journal):
        window.tell("Open a campaign first: pages go into its journal.")
        return
    if not (chosen := folder or folder_to_open(window, "Import a folder of Markdown")):
        return
    try:
        vault = VaultImport(chosen, journal)
    except TablekeepError as error:
        w.open_once(w.Dialog(window, "Not imported", w.body(str(error), wrap=True)))
        return

    def bring_in(on_repeat: str) -> None:
        report, files = vault.report(on_repeat), vault.files(on_repeat)
        if pages.change(journal, f"Import {chosen.name}", partial(vault.edit, on_repeat)):
            written = (each for each in journal.pages() if files.get(each, b"").strip())
            window.go("journal", min(written, key=lambda e: "template" in e.lower(), default=""))
            (window.offer_undo if files else window.tell)(report)

    if not vault.differing:
        bring_in("skip")
        return
    question = w.Dialog(
        window,
        "You already have some of this",
        w.body(f"In {chosen.name}, these differ from yours: {vault.differing}.", wrap=True),
        w.muted("If you replace your pages, they are kept as earlier versions.", wrap=True),
        action="Keep both",
    )

    def replace() -> None:
        question.reject()
        bring_in("replace")

    question.footer.insertWidget(question.footer.count() - 1, w.button("Replace mine", replace))
    w.open_once(question, partial(bring_in, "keep-both"))
