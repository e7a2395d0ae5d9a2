"""The games of the user's own: their mistakes, and the ways to share or remove one."""

from __future__ import annotations

from PySide6.QtCore import Signal

from tablekeep import widgets as w
from tablekeep.screens.homebrew.game_export import export_game
from tablekeep.shell.desktop import open_in_desktop
from tablekeep.shell.screen import NEW
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.kinds import OTHER_COPY, GameFile
from tablekeep_rules.packs.game_pack import game_pack
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.wording import counted, first_few

_MISTAKES_SHOWN = 5


class GamesPanel(w.LivePage):
    """Lists the library's games beside the details of the one that is selected."""

    undo_offered = Signal(str)
    opened = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.games = w.CardList[GameFile]("Games", w.ObjectListModel(self._row), avatars=False)
        self.games.setFixedWidth(scaled(240))
        self._name, self._about = w.title(), w.muted(wrap=True)
        self._contents, self._mistakes = w.caption(wrap=True), w.Banner(tone="danger")
        items = [("Open in a text editor", self._open_file), ("Delete game", self._delete)]
        more = w.with_menu(w.icon_button("more", "More for this game"), lambda: items)
        self._edit = w.button("Edit game", self._open, icon="edit")
        export = w.button("Export…", self._export, icon="export")
        heading = w.row((self._name, 1), self._edit, export, more)
        detail = w.column(heading, self._about, self._contents, self._mistakes, w.STRETCH)
        self._listed = w.panel(w.row(self.games, (detail, 1), gap=Space.L))
        self._listed.hide()
        advice = "A game that you make or import is listed here, and is offered beside the others."
        first = w.button("Make your first game", icon="plus", kind="primary")
        first.clicked.connect(lambda: workspace.navigate.emit("homebrew", f"game/{NEW}"))
        self._empty = w.EmptyState("book", "No game of your own yet", advice, first)
        self.games.opened.connect(self._open)
        self.setLayout(w.column((self._listed, 1), (self._empty, 1)))
        self.games.current_changed.connect(self._show_game)
        workspace.packs_changed.connect(self.fall_behind)

    def refresh(self) -> None:
        files = self._workspace.documents(GameFile)
        self.games.source.set_items(files)
        self.games.source.refresh()
        if self.games.current is None:
            self.games.select_first()
        self._listed.setVisible(bool(files))
        self._empty.setVisible(not files)
        self._show_game()

    def _row(self, file: GameFile) -> w.Row:
        game = game_pack(file.id, file)
        name = game.name + OTHER_COPY * bool(file.copy_of)
        if file.id in BUILT_IN:
            return w.Row(name, f"A built-in game has the id {file.id}", "Unused", "danger")
        return w.Row(name, file.id, "Mistake" * bool(game.mistakes or game.obstacle), "danger")

    def _show_game(self) -> None:
        if file := self.games.current:
            game = game_pack(file.id, file)
            self._name.setText(game.name)
            self._about.setText(game.about)
            self._edit.setVisible(not (file.copy_of or file.id in BUILT_IN))
            entries = counted(len(game.entries), "entry", "entries")
            self._contents.setText(f"{entries} · {counted(len(game.foes), 'foe')}")
            lines = first_few(list(map(str, game.mistakes)), _MISTAKES_SHOWN, "And {:,} more.")
            self._mistakes.show_value("\n".join(lines) or game.obstacle)

    def _open(self) -> None:
        if not self._edit.isHidden():
            self.opened.emit(self.games.current)

    def _export(self) -> None:
        if file := self.games.current:
            export_game(self._workspace, self, file)

    def _open_file(self) -> None:
        if file := self.games.current:
            path = self._workspace.library.path_of(file)
            if not open_in_desktop(path):
                self._workspace.told.emit(f"Open {path} in any text editor.")

    def _delete(self) -> None:
        if file := self.games.current:
            self.undo_offered.emit(delete_game(self._workspace, file))


def delete_game(workspace: Workspace, file: GameFile) -> str:
    """Deletes a game, as a step that can be undone, and returns what to tell the user."""
    name, result = game_pack(file.id, file).name, "Its characters are kept, and wait for it."
    if file.copy_of or workspace.library.successor(file):
        result = "Its other copy stays."
    workspace.delete(file, label=f"Delete {name}")
    return f"Deleted {name}. {result}"
