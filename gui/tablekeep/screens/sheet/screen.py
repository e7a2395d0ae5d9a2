"""The Characters screen. It opens with the app, so all but its list is loaded when needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSize, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QPaintEvent, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.faces import CharacterSwitcher
from tablekeep.screens.sheet.menu import CharacterMenu, export_menu
from tablekeep.screens.sheet.roster import Roster
from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.shell.preferences import Setting
from tablekeep.shell.screen import NEW, Screen
from tablekeep.shell.window import MainWindow
from tablekeep.theme import Space, scaled
from tablekeep.widgets.layouts import discard
from tablekeep.widgets.overrides import raises_safely
from tablekeep.widgets.tree import shown_inside
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Character

if TYPE_CHECKING:
    from tablekeep.screens.builder.page import BuilderPage
    from tablekeep.screens.sheet.page import CharacterPage

_LIST_WIDTH, _WIDE_LIST_WIDTH = 244, 300
_LIST_BESIDE_FROM, _WIDE_FROM = 1118, 1738
_ORDER, _LAST_SEEN = Setting("character_order"), Setting("character")
_LIST_OPEN = Setting("character_list")


class CharactersScreen(Screen):
    """Shows the chosen character's page, with the list beside it if asked, or else the builder."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._undoing = SheetUndo(workspace)
        self._painted = self._building = self._narrow = self._list_wanted = False
        self.roster, self._menu = Roster(workspace), CharacterMenu(self)
        self._faces = CharacterSwitcher(workspace, self.roster)
        self._faces.setParent(self)
        self._new = w.icon_button("plus", "New character", self.start_new)
        self.needs_room = bool(self.roster.list.source.rowCount())
        self._beside = w.row(self.roster, (blank := QWidget(), 1), gap=0)
        self._blank, self._browsing = blank, w.panel(self._beside)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._browsing)
        self._stack.setSizeConstraint(QStackedLayout.SizeConstraint.SetNoConstraint)
        self.roster.hide()
        listed = self.roster.list
        self.roster.new_requested.connect(self.start_new)
        listed.current_changed.connect(self._settle)
        listed.clicked.connect(self._leave_list)
        listed.opened.connect(self._open)
        listed.customContextMenuRequested.connect(self._offer_menu)
        self.roster.refreshed.connect(self._settle)
        w.on_delete_key(listed, self.delete)
        keys = {"Ctrl+E": self.edit, "Ctrl+L": self.level_up, "Ctrl+D": self.duplicate}
        keys |= {"Ctrl+Tab": partial(self._step, 1), "Ctrl+Shift+Tab": partial(self._step, -1)}
        for key, action in keys.items():
            QShortcut(QKeySequence(key), self._browsing, action)
        QShortcut(QKeySequence.StandardKey.New, self._browsing, self.start_new)

    def shortcuts(self) -> Mapping[str, str]:
        return {
            "Ctrl+N": "New character",
            "Ctrl+Tab": "The next character, or with Shift the one before",
            "Ctrl+E": "Edit in the builder",
            "Ctrl+L": "Level up",
            "Ctrl+Return": "The builder’s next step",
            "Ctrl+D": "Duplicate",
            "Del": "Delete the character chosen in the list",
            "Enter": "Roll or use what has the keyboard",
            "A": "Attack",
            "H": "I am attacked",
            "N": "Start a fight, or start or end my turn",
            "0 to 9": "Type my own die",
            "Alt+1 to Alt+9": "Switch a rider on or off",
            "D": "Type damage or healing",
            "R": "Roll the dice that are left",
            "M": "The GM says that the attack misses",
            "O": "Overrule the result",
            "B": "A one-off bonus, advantage or ±1d",
            "Q": "Go to the dice in a quoted text",
            "Y": "How the result was worked out",
            "F2": "Adjust the number that has the keyboard",
            "Esc": "Close a form",
        }

    def reveal(self, target_id: str) -> None:
        first, _, game_id = target_id.partition("/")
        if first == NEW:
            self._build().start_new(game_id)
        else:
            self._finish_building(target_id)
            self._leave_list()

    def drop_spare_parts(self) -> None:
        if "builder" in vars(self) and not self._building:
            discard(vars(self).pop("builder"))
        if "page" not in vars(self):
            return
        chosen, sheet = self.roster.list.current, self.page.sheet
        if self.roster.is_behind or (chosen and sheet and chosen.system != sheet.source.system):
            # The sheet is about to give way to another campaign's.
            self.page.show_character("")
            self.stale = True
        self.page.drop_spare_parts()

    def search_field(self, *, reveal: bool = False) -> w.SearchField | None:
        if shown := super().search_field():
            return shown
        if reveal and self._browsing.isVisible():
            self._toggle_list()
        return self.roster.search if self._browsing.isVisible() else None

    def current_documents(self) -> Sequence[Character]:
        chosen = self.builder.character if self._building else self.roster.list.current
        character = chosen and self.workspace.get(Character, chosen.id)
        return [character] if character else []

    def undo_label(self) -> str | None:
        return self._undoing.undo_label()

    def redo_label(self) -> str | None:
        return self._undoing.redo_label()

    def undo(self) -> None:
        self._undoing.undo()

    def redo(self) -> None:
        self._undoing.redo()

    def start_new(self) -> None:
        self._build().start_new()

    def edit(self) -> None:
        if (character := self._saved()) and character.fused_from:
            self.page.fusion.edit()
        elif character:
            self._build().edit(character)

    @property
    def _has_levels(self) -> bool:
        sheet = self.page.sheet
        return bool(sheet and sheet.game.has_levels and not sheet.is_fusion)

    def level_up(self) -> None:
        if (character := self._saved()) and self._has_levels:
            self._build().level_up(character)

    def duplicate(self) -> None:
        if character := self._saved():
            copy = self.workspace.fights.as_it_stands(character).duplicated()
            self.workspace.save(copy, label=f"Duplicate {character.name}")
            self.roster.select(copy.id)

    def delete(self) -> None:
        if character := self._saved():
            name = character.shown_name
            self.workspace.fights.require_free(character)
            self.workspace.delete(character, label=f"Delete {name}")
            self.undo_offered.emit(f"Deleted {name}.")

    def open_in_window(self) -> None:
        from tablekeep.screens.sheet.own_window import SheetWindow

        if character := self._saved():
            open_now = shown_inside(self, SheetWindow)
            window = next((each for each in open_now if each.character_id == character.id), None)
            if window is None:
                window = SheetWindow(self, self.workspace, self._undoing, character.id)
                window.page.build_requested.connect(partial(self._edit_from_afar, character.id))
            window.show()
            window.activateWindow()

    @cached_property
    def page(self) -> CharacterPage:
        from tablekeep.screens.sheet.page import CharacterPage
        from tablekeep_rules.views.emblems import character_emblem
        from tablekeep_rules.views.sheet import headline

        page = CharacterPage(self.workspace, self._undoing)
        page.build_requested.connect(self.edit)
        more, export = w.icon_button("more", "More"), w.icon_button("export", "Export")
        level_up = w.button("Level up", self.level_up, icon="up")
        page.shown.connect(lambda: level_up.setVisible(self._has_levels))
        more.setMenu(self._menu)
        export.setMenu(export_menu(self))
        w.add(page.leading, w.icon_button("party", "Show or hide the list", self._toggle_list))
        edit = w.button("Edit", self.edit, icon="edit", tip="Change any choice in the builder")
        w.add(page.banner.buttons, edit, level_up)
        w.add(
            page.buttons,
            self._faces,
            self._new,
            w.icon_button("print", "Print", partial(self.run_command, "print")),
            export,
            more,
        )
        self._beside.addWidget(page, 1)
        self.roster.use_headlines(
            lambda each: headline(each, self.workspace.rulebook_for(each)),
            lambda each: character_emblem(self.workspace.rulebook_for(each), each),
        )
        return page

    @cached_property
    def builder(self) -> BuilderPage:
        from tablekeep.screens.builder.page import BuilderPage

        builder = BuilderPage(self.workspace)
        builder.finished.connect(self._finish_building)
        self._stack.addWidget(builder)
        return builder

    @cached_property
    def _welcome(self) -> QWidget:
        """Builds what is shown while the library has no characters."""
        from tablekeep.screens.campaign.samples import SampleOffer

        advice = "Make a character to play from its sheet, or run a fight. The rest can wait."
        fight = partial(self.workspace.fight_asked.emit, NEW)
        offer = w.ScrollPage(
            w.column(w.title("Welcome to Tablekeep"), w.muted(advice, wrap=True), gap=Space.XS),
            w.row(
                w.button("New character", self.start_new, kind="primary", icon="plus"),
                w.button("New fight", fight, icon="swords"),
                w.button("Import…", partial(self.run_command, "import"), icon="import"),
                w.STRETCH,
            ),
            Space.S,
            w.section("Or start with a party that is ready to play"),
            SampleOffer(self.workspace),
            margin=2 * Space.XL,
        )
        page = w.panel(w.centred(w.column(offer)))
        QShortcut(QKeySequence.StandardKey.New, page, self.start_new)
        self._stack.addWidget(page)
        return page

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(720), scaled(440))

    @raises_safely
    def showEvent(self, event: QShowEvent) -> None:
        if isinstance(window := self.window(), MainWindow):
            self.roster.sort_by(window.preferences[_ORDER])
            last_seen = window.preferences[_LAST_SEEN]
            if not self._painted and window.preferences[_LIST_OPEN]:
                self._list_wanted = True
                self.roster.setVisible(not self._narrow)
            if last_seen and not (self._painted or self.roster.list.select(last_seen)):
                self.roster.include(last_seen)
                self.roster.list.select(last_seen)
        if self.stale:
            self._settle()

    @raises_safely
    def hideEvent(self, event: QHideEvent) -> None:
        window, chosen = self.window(), self.roster.list.current
        if isinstance(window, MainWindow) and chosen and self._painted:
            window.preferences[_ORDER] = self.roster.order
            window.preferences[_LAST_SEEN] = chosen.id
            window.preferences[_LIST_OPEN] = "yes" * self._list_wanted

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self._settle)

    @raises_safely
    def resizeEvent(self, event: QResizeEvent) -> None:
        width = self.width()
        narrow, wide = width < scaled(_LIST_BESIDE_FROM), width >= scaled(_WIDE_FROM)
        beside = scaled(_WIDE_LIST_WIDTH if wide else _LIST_WIDTH)
        self.roster.setFixedWidth(self.width() - Space.L if narrow else beside)
        if narrow != self._narrow:
            self._narrow = narrow
            self.roster.setVisible(self._list_wanted and not narrow)
            self._settle()

    def _settle(self) -> None:
        """Shows what suits the library, the choice in the list and the room that there is."""
        self.stale = not self.isVisible()
        if self.stale or self._building or not self._painted:
            return
        if not self.roster.list.source.rowCount():
            self._stack.setCurrentWidget(self._welcome)
            self.take_room(False)
            return
        self._stack.setCurrentWidget(self._browsing)
        chosen = self.roster.list.current
        if chosen is None:
            self.roster.show()
        self._faces.refresh()
        is_new = "page" not in vars(self)
        self._show(chosen, may_wait=not is_new and isinstance(self.window(), MainWindow))
        self._new.setVisible(self.roster.isHidden())
        list_alone = self._narrow and not self.roster.isHidden()
        # In this order, the sheet is laid out once and at its full width.
        self._blank.setVisible(chosen is None or list_alone)
        self.page.setVisible(chosen is not None and not list_alone)
        self.setFocusProxy(self.page.tray if self.roster.isHidden() else self.roster.list)
        self.take_room(True)
        if is_new:
            w.lay_out_now()

    def _show(self, chosen: Character | None, *, may_wait: bool) -> None:
        """Shows a sheet, in parts if it is the first of its game."""
        page = self.page
        is_other = chosen and not (page.sheet and page.sheet.source.id == chosen.id)
        if may_wait and chosen and is_other and not page.view.has_blocks_for(chosen.system):
            page.show_character(chosen.id, blocks_wait=True)
            self.parts_asked.emit(page.blocks_in_parts())
        else:
            page.show_character(chosen.id if chosen else "")

    def _saved(self) -> Character | None:
        w.commit_edits(self)
        chosen = self.roster.list.current
        return chosen and self.workspace.get(Character, chosen.id)

    def _build(self) -> BuilderPage:
        w.commit_edits(self)
        self._building = True
        self._stack.setCurrentWidget(self.builder)
        self.setFocusProxy(self.builder)
        return self.builder

    def _finish_building(self, character_id: str) -> None:
        self._building, self._painted = False, True
        self.roster.select(character_id)
        if self.roster.list.current:
            self.page.tab_bar.setCurrentIndex(0)

    def _edit_from_afar(self, character_id: str) -> None:
        self.workspace.navigate.emit("characters", character_id)
        self.window().activateWindow()
        self.edit()

    def _toggle_list(self) -> None:
        self._list_wanted = self.roster.isHidden() and not self._narrow
        self.roster.setVisible(self.roster.isHidden())
        self._settle()

    def _step(self, by: int) -> None:
        """Opens the next character in the list, or the one before."""
        listed = self.roster.list
        if count := listed.proxy.rowCount():
            listed.setCurrentIndex(
                listed.proxy.index((listed.currentIndex().row() + by) % count, 0)
            )

    def _leave_list(self) -> None:
        if self._narrow:
            self.roster.hide()
        self._settle()

    def _open(self) -> None:
        self._list_wanted = False
        self.roster.hide()
        self._settle()
        self.page.tab_bar.setFocus()

    def _offer_menu(self, at: QPoint) -> None:
        self._menu.popup(self.roster.list.viewport().mapToGlobal(at))
