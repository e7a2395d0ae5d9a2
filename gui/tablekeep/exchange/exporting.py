"""The export commands. They act on what the screen has selected."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from tablekeep.workspace import Workspace
from tablekeep.workspace.archives import export_to_archive
from tablekeep.workspace.saving_as import save_as
from tablekeep_rules.character.character import Character
from tablekeep_rules.character.foe import Foe
from tablekeep_rules.document import Document
from tablekeep_rules.exchange.arrivals import described
from tablekeep_rules.exchange.writing import as_csv, as_json
from tablekeep_rules.homebrew.carrying import packed
from tablekeep_rules.prep.bestiary import bestiary
from tablekeep_rules.prep.campaign import Campaign, Encounter
from tablekeep_rules.systems import SYSTEM_IDS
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
    save_as(workspace, window, described(documents), "Tablekeep file", ".tablekeep", data)


def export_markdown(window: MainWindow) -> None:
    if sheets := _sheets(window):
        name = described([sheet.source for sheet in sheets])
        save_as(window.workspace, window, name, "Markdown", ".md", _markdown(sheets).encode())


def copy_markdown(window: MainWindow) -> None:
    if sheets := _sheets(window):
        QGuiApplication.clipboard().setText(_markdown(sheets))
        window.tell(f"Copied {described([sheet.source for sheet in sheets])} as Markdown.")


def export_bestiary(window: MainWindow) -> None:
    workspace = window.workspace
    foes = bestiary(workspace.documents(Foe), *SYSTEM_IDS)
    whole = [packed(foe, workspace.rulebook_for(foe)) if foe.abilities else foe for foe in foes]
    save_as(workspace, window, "Bestiary", "Spreadsheet", ".csv", as_csv(whole))


def _shareable(document: Document, workspace: Workspace) -> Document:
    if isinstance(document, Character):
        document = workspace.fights.as_it_stands(document).changed(gm_notes="")
    return packed(document, workspace.rulebook_for(document))


def _sheet_of(source: Character | Foe, workspace: Workspace) -> Sheet:
    """Apart from any fight, whose chips could name a hidden foe."""
    if isinstance(source, Character):
        source = workspace.fights.as_it_stands(source)
    return Sheet.of(source, workspace.rulebook_for(source))


def _sheets(window: MainWindow) -> list[Sheet]:
    """A campaign stands for its party, and an encounter for the foes that are not hidden."""
    sources: list[Character | Foe] = []
    for document in window.current_screen.current_documents():
        if isinstance(document, Campaign):
            sources += window.workspace.party(document)
        elif isinstance(document, Encounter):
            sources += [group.foe for group in document.groups if not group.hidden]
        elif isinstance(document, Character | Foe):
            sources.append(document)
    if not sources:
        window.tell("Select a character or a foe first.")
    return [_sheet_of(source, window.workspace) for source in sources]


def _markdown(sheets: Sequence[Sheet]) -> str:
    return "\n".join(map(markdown, sheets))
