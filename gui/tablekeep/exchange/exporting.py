"""The export commands. They act on what the screen has selected."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from tablekeep.workspace import Workspace
from tablekeep.workspace.archives import documents_folder, export_to_archive
from tablekeep_rules.character.character import Character
from tablekeep_rules.character.foe import Foe
from tablekeep_rules.document import Document
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.arrivals import described
from tablekeep_rules.exchange.writing import as_csv, as_json
from tablekeep_rules.files.atomic import cause_of, write_atomically
from tablekeep_rules.files.names import safe_stem
from tablekeep_rules.homebrew.carrying import packed
from tablekeep_rules.prep.campaign import Campaign, Encounter
from tablekeep_rules.views.markdown import markdown
from tablekeep_rules.views.sheet import Sheet

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow


def export_file(window: MainWindow) -> None:
    documents, workspace = window.current_screen.current_documents(), window.workspace
    if campaign := next((each for each in documents if isinstance(each, Campaign)), None):
        export_to_archive(workspace, window, campaign)
        return
    data = as_json([_shareable(each, workspace) for each in documents])
    _save_as(window, described(documents), "Tablekeep file", ".tablekeep", data)


def export_markdown(window: MainWindow) -> None:
    if sheets := _sheets(window):
        name = described([sheet.source for sheet in sheets])
        _save_as(window, name, "Markdown", ".md", _markdown(sheets).encode())


def copy_markdown(window: MainWindow) -> None:
    if sheets := _sheets(window):
        QGuiApplication.clipboard().setText(_markdown(sheets))
        window.tell(f"Copied {described([sheet.source for sheet in sheets])} as Markdown.")


def export_bestiary(window: MainWindow) -> None:
    workspace = window.workspace
    if not (foes := workspace.documents(Foe)):
        window.tell("You have no foes of your own yet. Make, edit or import one first.")
        return
    whole = [packed(foe, workspace.rulebook_for(foe)) if foe.abilities else foe for foe in foes]
    _save_as(window, "Bestiary", "Spreadsheet", ".csv", as_csv(whole))


def _shareable(document: Document, workspace: Workspace) -> Document:
    if isinstance(document, Character):
        document = document.changed(state=_sheet_of(document, workspace).who.state, gm_notes="")
    return packed(document, workspace.rulebook_for(document))


def _sheet_of(source: Character | Foe, workspace: Workspace) -> Sheet:
    if isinstance(source, Character) and (running := workspace.fights.holding(source.id)):
        return Sheet(running.fight, running.fight[source.id])
    return Sheet.of(source, workspace.rulebook_for(source))


def _sheets(window: MainWindow) -> list[Sheet]:
    """A campaign stands for its party, and an encounter for its foes."""
    sources: list[Character | Foe] = []
    for document in window.current_screen.current_documents():
        if isinstance(document, Campaign):
            sources += window.workspace.party(document)
        elif isinstance(document, Encounter):
            sources += [group.foe for group in document.groups]
        elif isinstance(document, Character | Foe):
            sources.append(document)
    if not sources:
        window.tell("Select a character or a foe first.")
    return [_sheet_of(source, window.workspace) for source in sources]


def _markdown(sheets: Sequence[Sheet]) -> str:
    return "\n".join(map(markdown, sheets))


def _save_as(window: MainWindow, name: str, kind: str, suffix: str, data: bytes) -> None:
    suggestion = str(Path(documents_folder(), safe_stem(name) + suffix))
    chosen, _ = QFileDialog.getSaveFileName(window, "Export", suggestion, f"{kind} (*{suffix})")
    if not chosen:
        return
    path = Path(chosen)
    try:
        write_atomically(path, data)
    except OSError as error:
        raise TablekeepError(f"{path.name} cannot be written: {cause_of(error)}.") from error
    window.tell(f"Exported {path.name}.")
