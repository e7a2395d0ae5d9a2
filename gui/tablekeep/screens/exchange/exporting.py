"""The export commands. They act on what the screen has selected."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from tablekeep.workspace import Workspace
from tablekeep.workspace.archives import export_to_archive
from tablekeep.workspace.saving_as import save_as
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.exchange.embedding import packed, with_games
from tablekeep_rules.exchange.import_plan import described
from tablekeep_rules.exchange.sending import exported, with_henchmen
from tablekeep_rules.exchange.writing import as_csv, as_json
from tablekeep_rules.packs.bestiary import bestiary
from tablekeep_rules.views.markdown import markdown_for_players
from tablekeep_rules.views.outline import Shown
from tablekeep_rules.views.secrets import for_players

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow


def export_file(window: MainWindow) -> None:
    documents, workspace = window.current_screen.current_documents(), window.workspace
    if campaign := next((each for each in documents if isinstance(each, Campaign)), None):
        export_to_archive(workspace, window, campaign)
        return
    shareable = (
        _shareable(each, workspace) for each in with_henchmen(documents, workspace.library)
    )
    data = as_json(list(with_games(shareable, workspace.games)))
    save_as(workspace, window, described(documents), "Tablekeep file", ".tablekeep", data)


def export_markdown(window: MainWindow) -> None:
    name, text = _as_markdown(window)
    if text:
        save_as(window.workspace, window, name, "Markdown", ".md", text.encode())


def copy_markdown(window: MainWindow) -> None:
    name, text = _as_markdown(window)
    if text:
        QGuiApplication.clipboard().setText(text)
        window.tell(f"Copied {name} as Markdown.")


def export_bestiary(window: MainWindow) -> None:
    workspace = window.workspace
    foes = bestiary(workspace.documents(Foe), *workspace.games.playable())
    whole = [packed(foe, workspace.rulebook_for(foe)) if foe.abilities else foe for foe in foes]
    save_as(workspace, window, "Bestiary", "Spreadsheet", ".csv", as_csv(whole, workspace.games))


def _shareable(document: Document, workspace: Workspace) -> Document:
    """Returns a document ready to export. Only a character loses the GM's secrets."""
    if isinstance(document, Character):
        return exported(document, workspace.library, workspace.rulebook_for(document))
    return packed(document, workspace.rulebook_for(document))


def _as_markdown(window: MainWindow) -> tuple[str, str]:
    """Returns the name and text of the selection, where a campaign stands for its party."""
    workspace, chosen = window.workspace, list[Shown]()
    for document in window.current_screen.current_documents():
        if isinstance(document, Campaign):
            chosen += workspace.party(document)
        elif isinstance(document, Shown):
            chosen.append(document)
    stands = workspace.fights.as_it_stands
    chosen = [stands(each) if isinstance(each, Character) else each for each in chosen]
    text = markdown_for_players(chosen, workspace.rulebook_for)
    if not chosen:
        window.tell("Select a character or a foe first.")
    elif not text:
        window.tell(f"{described(chosen)} has no foe that the players can see yet.")
    return described([for_players(each) for each in chosen]), text
