"""Makes, imports and exports packs, each as one step that can be undone."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.widgets.file_dialogs import file_to_open
from tablekeep.workspace import Workspace
from tablekeep.workspace.game_choice import GameChoice, by_likelihood
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.editing.homebrew.campaign_packs import switched
from tablekeep_rules.editing.homebrew.installed_packs import InstalledPacks
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.parse_document import read_file
from tablekeep_rules.packs.pack import Pack

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow


def installed_packs_of(workspace: Workspace) -> InstalledPacks:
    return InstalledPacks(
        workspace.rulebooks.packs,
        workspace.documents(Campaign),
        workspace.campaign,
        workspace.games,
    )


def ask_for_new_pack(workspace: Workspace, parent: QWidget) -> None:
    name = w.TextField("Name", placeholder="My homebrew")
    game = GameChoice(workspace, by_likelihood(workspace)[0])
    about = w.muted("A pack is one file of entries, to switch on or share as a whole.", wrap=True)
    fields = (about, w.labelled(name), w.labelled(game))
    dialog = w.Dialog(parent, "New pack", *fields, action="Create")

    def create() -> None:
        title = name.text().strip() or name.placeholderText()
        pack = installed_packs_of(workspace).empty_pack(title, str(game.value))
        workspace.save(pack.file, *switched(workspace.campaign, pack), label=f"Create {pack.name}")
        workspace.navigate.emit("homebrew", f"pack/{pack.id}")

    w.open_once(dialog, create)


def import_pack(workspace: Workspace, parent: QWidget) -> None:
    """Imports a game, or a pack and switches it on. A new edition of either asks first."""
    if not (source := file_to_open(parent, "Import a pack or a game", "Pack or game (*.toml)")):
        return
    from tablekeep_rules.exchange.own_files import holds_a_game

    if holds_a_game(data := read_file(source)):
        cast("MainWindow", parent.window()).open_files([source])
        return
    pack = Pack(PackFile.named(source.stem, data))
    if fault := next((each for each in pack.mistakes if each.disables), None):
        raise TablekeepError(str(fault._replace(file=source.name)))
    if obstacle := workspace.games[pack.system].obstacle:
        raise TablekeepError(f"{source.name} needs its game. {obstacle}")

    def install(pack_id: str) -> None:
        own = Pack(PackFile(pack_id, pack.file.data))
        campaign = switched(workspace.campaign, own)
        if workspace.replace(own.file, *campaign, label=f"Import {own.name}"):
            where = f", and switched it on in {campaign[0].name}" if campaign else ""
            workspace.told.emit(f"Imported {own.name}{where}.")
            workspace.navigate.emit("homebrew", f"pack/{own.id}")

    installed = workspace.rulebooks.packs
    namesakes = [p for p in installed if (p.name, p.system) == (pack.name, pack.system)]
    earlier = min(namesakes, key=lambda each: each.id != pack.id, default=None)
    if earlier is None:
        clashes = workspace.get(PackFile, pack.id)
        install(installed_packs_of(workspace).free_id(source.stem) if clashes else pack.id)
    elif earlier.text == pack.text:
        install(earlier.id)
    else:
        advice = (
            "Your copy differs from this file. If you replace it, it is kept as an earlier version."
        )
        title = f"You already have {pack.name}"
        question = w.Dialog(parent, title, w.body(advice, wrap=True), action="Replace mine")
        w.open_once(question, lambda: install(earlier.id))
