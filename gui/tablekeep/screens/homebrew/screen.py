"""The Homebrew screen: packs and house rules, or in their place the editor of one entry."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QTabWidget

from tablekeep import widgets as w
from tablekeep.shell.screen import NEW, Screen
from tablekeep.theme import Space
from tablekeep.workspace import Workspace

if TYPE_CHECKING:
    from tablekeep.screens.homebrew.editor import EntryEditor
    from tablekeep.screens.homebrew.game_editor import GameEditor
    from tablekeep.screens.homebrew.games import GamesPanel
    from tablekeep.screens.homebrew.house_rules import HouseRulesPanel
    from tablekeep.screens.homebrew.new_entry import NewEntryDialog
    from tablekeep.screens.homebrew.overview import Overview
    from tablekeep_rules.documents.kinds import GameFile
    from tablekeep_rules.packs.pack import Pack
    from tablekeep_rules.packs.source import EntrySource

# As targets to reveal, besides "pack/<id>", "game/<id>" and "<system>/<entry id>".
HOUSE_RULES, PLAYTEST = "house-rules", "playtest"
_GAMES_TAB, _PLAYTEST_TAB = 2, 3
# An editor is imported this long after the dialog that leads to it opens, while that is read.
_EDITOR_MS = 100


def _import_entry_editor() -> None:
    import tablekeep.screens.homebrew.editor  # noqa: F401


def _import_game_editor() -> None:
    import tablekeep.screens.homebrew.game_editor  # noqa: F401


class HomebrewScreen(Screen):
    """Shows packs, games and house rules, or the editor of one entry or game."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.editor: EntryEditor | None = None
        self.game_editor: GameEditor | None = None
        # The pack and entry that the open one was reached from, such as its class.
        self._came_from: tuple[str, str] | None = None
        self._came_from_game = ""
        advice = (
            "Make an ability, a class, an item or a roll table of your own, or change a built-in "
            "one. It works on the sheet, in fights and in print, and takes no programming."
        )
        first = w.button("Make your first entry", self._new_entry, kind="primary", icon="plus")
        self._packs = QStackedWidget()
        self._packs.addWidget(w.EmptyState("flask", "No homebrew yet", advice, first))
        self._house_rules = w.column()
        self._rules_panel: HouseRulesPanel | None = None
        self._tabs = QTabWidget()
        self._games, self._playtest = w.column(), w.column()
        tabs = {
            "Packs": w.column(self._packs),
            "House rules": self._house_rules,
            "Games": self._games,
            "Playtest": self._playtest,
        }
        for title, layout in tabs.items():
            layout.setContentsMargins(0, Space.M, 0, 0)
            self._tabs.addTab(w.panel(layout), title)
        header = w.PageHeader(
            "Homebrew",
            "",
            w.button("Import…", self._import, icon="import"),
            w.button("New game…", self._new_game, icon="book"),
            w.button("New pack…", self._new_pack, icon="folder"),
            w.button("New entry…", self._new_entry, kind="primary", icon="plus"),
        )
        self._front = w.panel(w.column(header, (self._tabs, 1)))
        self._editing = w.column()
        page = w.column(self._front, self._editing, gap=0, margin=Space.L)
        self.setLayout(w.centred(page))
        QShortcut(QKeySequence.StandardKey.New, self._front, lambda: self._new_entry())
        self._tabs.currentChanged.connect(self._make_house_rules)
        self._tabs.currentChanged.connect(lambda: self.games)
        self._tabs.currentChanged.connect(self._make_playtest)
        workspace.packs_changed.connect(self._follow)
        self._follow()

    @cached_property
    def overview(self) -> Overview:
        """Returns the list of packs. It is built late, since most libraries have none."""
        from tablekeep.screens.homebrew.overview import Overview

        overview = Overview(self.workspace)
        overview.opened.connect(self._edit)
        overview.undo_offered.connect(self.undo_offered)
        self._packs.addWidget(overview)
        return overview

    @cached_property
    def games(self) -> GamesPanel:
        """Returns the panel of the user's own games, which is built when it is first needed."""
        from tablekeep.screens.homebrew.games import GamesPanel

        panel = GamesPanel(self.workspace)
        panel.undo_offered.connect(self.undo_offered)
        panel.opened.connect(self._edit_game)
        w.add(self._games, panel)
        return panel

    def shortcuts(self) -> Mapping[str, str]:
        return {
            "Ctrl+N": "New entry",
            "Esc": "Leave the entry or game",
            "Down": "Suggestions for a formula",
        }

    def drop_spare_parts(self) -> None:
        if self._rules_panel:
            self._rules_panel.drop_hidden_cards(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and (self.editor or self.game_editor):
            self._leave_editor()
        else:
            super().keyPressEvent(event)

    def reveal(self, target_id: str) -> None:
        first, _, rest = target_id.partition("/")
        if target_id == NEW:
            self._new_entry()
        elif target_id == HOUSE_RULES or first == "pack":
            self._close_editor()
            self._tabs.setCurrentIndex(target_id == HOUSE_RULES)
            self.overview.catch_up()
            self.overview.packs.select(rest)
        elif target_id == PLAYTEST:
            self._close_editor()
            self._tabs.setCurrentIndex(_PLAYTEST_TAB)
        elif first == "game":
            self._close_editor()
            self._tabs.setCurrentIndex(_GAMES_TAB)
            self.games.catch_up()
            self.games.games.select(rest)
            if rest == NEW:
                self._new_game()
        elif first in self.workspace.games:
            self._reveal_entry(first, rest)

    def _reveal_entry(self, system: str, entry_id: str) -> None:
        on = campaign.packs if (campaign := self.workspace.campaign) else ()
        original = self.workspace.games[system].entries.get(entry_id)
        packs = sorted(self.workspace.rulebooks.packs, key=lambda pack: pack.id not in on)
        for pack in packs:
            in_play = pack.system == system and (pack.id in on or not original)
            if in_play and (entry_source := pack.find((entry_id, 0))):
                self._edit(pack, entry_source)
                return
        if original and original.kind == "house-rule":
            self.reveal(HOUSE_RULES)
        elif original:
            self._new_entry().start_from(system, original)

    def _follow(self) -> None:
        if self.workspace.rulebooks.packs:
            self._packs.setCurrentWidget(self.overview)
        else:
            self._packs.setCurrentIndex(0)

    def _import(self) -> None:
        from tablekeep.screens.homebrew.pack_files import import_pack

        import_pack(self.workspace, self)

    def _new_pack(self) -> None:
        from tablekeep.screens.homebrew.pack_files import ask_for_new_pack

        ask_for_new_pack(self.workspace, self)

    def _new_game(self) -> None:
        from tablekeep.screens.homebrew.new_game import NewGameDialog

        dialog = NewGameDialog(self, self.workspace)
        dialog.made.connect(lambda game_id: self.parts_asked.emit(self._open_new_game(game_id)))
        w.open_once(dialog)
        QTimer.singleShot(_EDITOR_MS, dialog, _import_game_editor)

    def _open_new_game(self, game_id: str) -> Iterator[None]:
        """Lists the game, which has it checked, and then shows its form and its sample sheet."""
        self.reveal(f"game/{game_id}")
        yield
        if saved := self.workspace.games.files.get(game_id):
            editor = self._edit_game(saved, previews=False)
            yield
            if editor is self.game_editor:
                editor.start_preview()

    def _edit_game(self, file: GameFile, *, previews: bool = True) -> GameEditor:
        from tablekeep.screens.homebrew.game_editor import GameEditor

        self._drop_editor()
        editor = self.game_editor = GameEditor(self.workspace, file)
        if previews:
            editor.start_preview()
        editor.closed.connect(self._close_editor)
        editor.removed.connect(self.undo_offered)
        editor.ability_chosen.connect(self._open_in_game)
        self._front.hide()
        w.add(self._editing, editor)
        editor.setFocus()
        return editor

    def _open_in_game(self, game_id: str, entry_id: str) -> None:
        """Opens an ability of the game itself, or with no id asks for a new one."""
        from tablekeep.screens.homebrew.new_entry import NewEntryDialog
        from tablekeep_rules.packs.pack import GameAsPack

        pack = GameAsPack(self.workspace.games[game_id])
        abilities = (each for each in pack.entry_sources if each.kind == "ability")
        if entry_source := next((each for each in abilities if each.id == entry_id), None):
            self._edit(pack, entry_source, pack.name)
            self._came_from_game = game_id
        else:
            dialog = NewEntryDialog(self, self.workspace, pack)
            dialog.made.connect(self._open_in_game)
            dialog.open()

    def _make_house_rules(self) -> None:
        from tablekeep.screens.homebrew.house_rules import HouseRulesPanel

        if self._rules_panel is None:
            self._rules_panel = HouseRulesPanel(self.workspace)
            w.add(self._house_rules, self._rules_panel)

    def _make_playtest(self, tab: int) -> None:
        if tab == _PLAYTEST_TAB and not self._playtest.count():
            from tablekeep.screens.playtest.panel import PlaytestPanel

            w.add(self._playtest, PlaytestPanel(self.workspace))

    def _new_entry(
        self, pack: Pack | None = None, giver: EntrySource | None = None
    ) -> NewEntryDialog:
        from tablekeep.screens.homebrew.new_entry import NewEntryDialog
        from tablekeep.screens.homebrew.pack_files import installed_packs_of

        game = self.games.games.current if self._tabs.currentIndex() == _GAMES_TAB else None
        if game and not pack:
            pack = installed_packs_of(self.workspace).homes(game.id)[0]
        dialog = NewEntryDialog(self, self.workspace, pack or self.overview.packs.current, giver)
        dialog.made.connect(self._open_from_here if giver else self._open_new)
        dialog.open()
        QTimer.singleShot(_EDITOR_MS, dialog, _import_entry_editor)
        return dialog

    def _new_ability(self) -> None:
        if self.editor:
            w.commit_edits(self.editor)
            self._new_entry(self.editor.pack, self.editor.entry_source)

    def _open(self, pack_id: str, entry_id: str, back_to: str = "") -> None:
        pack = self.workspace.rulebooks.pack(pack_id)
        if pack and (entry_source := pack.find((entry_id, 0))):
            self._edit(pack, entry_source, back_to)

    def _open_new(self, pack_id: str, entry_id: str) -> None:
        self.parts_asked.emit(self._open_in_parts(pack_id, entry_id))

    def _open_in_parts(self, pack_id: str, entry_id: str) -> Iterator[None]:
        """Reads the entry and then opens it, since the first of each kind is slow to read."""
        from tablekeep_rules.packs.fields import fits_a_form

        yield
        pack = self.workspace.rulebooks.pack(pack_id)
        if (
            pack
            and (source := pack.find((entry_id, 0)))
            and isinstance(read := source.fields(), dict)
        ):
            fits_a_form(source.kind, read, self.workspace.games[pack.system].game)
        yield
        self._open(pack_id, entry_id)

    def _open_from_here(self, pack_id: str, entry_id: str) -> None:
        if editor := self.editor:
            self._open(pack_id, entry_id, editor.entry_source.name)
            self._came_from = editor.pack.id, editor.entry_source.id

    def _open_offered(self, entry_id: str) -> None:
        holders = [pack for pack in self.workspace.rulebooks.packs if pack.find((entry_id, 0))]
        if self.editor and holders:
            own = self.editor.pack
            self._open_from_here((own if own in holders else holders[0]).id, entry_id)

    def _edit(self, pack: Pack, entry_source: EntrySource, back_to: str = "") -> None:
        from tablekeep.screens.homebrew.editor import EntryEditor

        self._drop_editor()
        editor = self.editor = EntryEditor(
            self.workspace, pack, entry_source, back_to or "the packs"
        )
        editor.closed.connect(self._leave_editor)
        editor.removed.connect(self.undo_offered)
        editor.ability_wanted.connect(self._new_ability)
        editor.entry_chosen.connect(self._open_offered)
        self._front.hide()
        w.add(self._editing, editor)
        editor.setFocus()

    def _leave_editor(self) -> None:
        came_from, game = self._came_from, self.workspace.games.files.get(self._came_from_game)
        self._close_editor()
        if came_from:
            self._open(*came_from)
        elif game:
            self._edit_game(game).turn_to("Abilities")

    def _close_editor(self) -> None:
        if (editor := self.editor) and not self._came_from_game:
            self._drop_editor()
            self._tabs.setCurrentIndex(0)
            self._front.show()
            self.overview.show_entry(editor.pack, editor.entry_source)
        elif self.editor or self.game_editor:
            self._drop_editor()
            self._front.show()
            self._tabs.setFocus()

    def _drop_editor(self) -> None:
        if editor := self.editor or self.game_editor:
            editor.finish()
        self.editor = self.game_editor = self._came_from = None
        self._came_from_game = ""
        w.clear(self._editing)
