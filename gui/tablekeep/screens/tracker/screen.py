"""The Fight screen shows the list of fights, or the one that is open."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from tablekeep import widgets as w
from tablekeep.screens.tracker import keys
from tablekeep.screens.tracker.as_left import FightScreenMemory
from tablekeep.shell.screen import NEW, Screen
from tablekeep.workspace import Workspace
from tablekeep.workspace.handout import Handout
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.recording import unfinished_record

if TYPE_CHECKING:
    from tablekeep.screens.tracker.fight_list import FightList
    from tablekeep.screens.tracker.handout import HandoutDialog
    from tablekeep.screens.tracker.page import FightPage
    from tablekeep.screens.tracker.player_view import PlayerView

_LIST_KEYS = {"Ctrl+N": "New fight", "F2": "Rename the fight", "Del": "Delete the fight"}


class FightScreen(Screen):
    """This screen undoes in the open fight's own history, after any rest taken since its end."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.page: FightPage | None = None
        self.player_view: PlayerView | None = None
        self.handout_dialog: HandoutDialog | None = None
        self._list: FightList | None = None
        self._as_left = FightScreenMemory()
        # Where the workspace's undo stack stood when the open fight ended.
        self._undo_index_at_end: int | None = None
        self._stack = QStackedLayout(self)
        workspace.campaign_changed.connect(self._follow_campaign)
        workspace.fights.changed.connect(self._follow)
        workspace.undo_stack.indexChanged.connect(self._show_header)
        workspace.handed_out.connect(self._follow_handout)

    def fill_in_parts(self) -> Iterator[None]:
        if self.workspace.fights.last_played():
            self.take_room(True)
            yield
        if last := self.workspace.fights.last_played():
            yield from self._open_while_there(last)
        if self.page is None:
            self.show_list()
        self._follow_handout()
        if self.page and self._as_left.shows_players:
            QTimer.singleShot(0, self, self._reopen_player_view)

    def reveal(self, target_id: str) -> None:
        for _ in self.reveal_in_parts(target_id):
            pass

    def reveal_in_parts(self, target_id: str) -> Iterator[None]:
        if target_id == NEW:
            fights = self.show_list()
            yield
            fights.start_new()
        elif file := self.workspace.get(SavedFight, target_id):
            if obstacle := self.workspace.games[file.system].obstacle:
                self.workspace.told.emit(obstacle)
                return
            yield from self._open_while_there(file)
            if self.page is None:
                self.show_list()
            elif self.workspace.fights.is_elsewhere(file):
                self.workspace.set_campaign(file.campaign)

    def show_list(self) -> FightList:
        from tablekeep.screens.tracker.fight_list import FightList

        if self._list is None:
            self._list = FightList(self.workspace)
            self._list.opened.connect(self._ask_to_open)
            self._list.rename_asked.connect(self._rename)
            self._list.undo_offered.connect(self.undo_offered)
            self._stack.addWidget(self._list)
        self._change_to(self._list)
        self._list.setFocus()
        return self._list

    def show_player_view(self) -> PlayerView:
        from tablekeep.screens.tracker.player_view import PlayerView

        if self.player_view is None:
            self.player_view = PlayerView(self)
            self.player_view.dismissed.connect(partial(self._as_left.keep_showing_players, False))
            self.player_view.show_handout(self._as_left.handout(self._campaign_id))
            self._show_header()
        self.player_view.show()
        self._as_left.keep_showing_players(True)
        self._show_the_players()
        return self.player_view

    def _reopen_player_view(self) -> None:
        self.show_player_view()
        self.window().activateWindow()

    def _prepare_handout(self) -> None:
        from tablekeep.screens.tracker.handout import HandoutDialog

        if self.handout_dialog is None:
            self.handout_dialog = HandoutDialog(self)
            self.handout_dialog.chosen.connect(self.workspace.hand_out)
        self.handout_dialog.show()
        self.handout_dialog.activateWindow()

    def _follow_handout(self) -> None:
        if (handout := self.workspace.handout) is None:
            return
        if view := self.show_player_view() if handout.text or handout.picture else self.player_view:
            view.show_handout(handout)
        self._as_left.keep_handout(handout, self._campaign_id)
        self._show_header()

    def _uncover(self) -> None:
        self.workspace.hand_out(Handout())
        self._take_keyboard()

    def current_documents(self) -> Sequence[Document]:
        return [self.page.running.file] if self.page else ()

    def shortcuts(self) -> Mapping[str, str]:
        return keys.listed() if self.page else _LIST_KEYS

    def nothing_to_undo(self) -> str:
        said = super().nothing_to_undo()
        if self.page and self.page.running.history.log:
            said += " The log’s Correct (Shift+O) reaches back past a restart."
        return said

    def undo_label(self) -> str | None:
        if self.page is None or self._changed_since_the_end():
            return super().undo_label()
        if draft := self.page.runner.panel.draft or self.page.draft_panel.half_done:
            return draft.label
        return self.page.running.history.undo_label

    def redo_label(self) -> str | None:
        if self.page is None or self._redoes_outside(self.page.running):
            return super().redo_label()
        return self.page.running.history.redo_label

    def undo(self) -> None:
        if self.page is None or self._changed_since_the_end():
            super().undo()
        else:
            self.page.runner.undo(self.page.draft_panel)
            self.page.take_keyboard()

    def redo(self) -> None:
        if self.page is None or self._redoes_outside(self.page.running):
            super().redo()
        else:
            self.page.running.redo()
            self.page.take_keyboard()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            QTimer.singleShot(0, self, self._take_keyboard)

    def _take_keyboard(self) -> None:
        if self.page:
            self.page.take_keyboard()

    def _resume(self) -> None:
        if last := self.workspace.fights.last_played():
            for _ in self._open_in_parts(last):
                pass
        else:
            self.show_list()

    @property
    def _campaign_id(self) -> str:
        return self.workspace.campaign.id if self.workspace.campaign else ""

    def _follow_campaign(self) -> None:
        if self.player_view:
            self.player_view.show_handout(self._as_left.handout(self._campaign_id))
            self._show_header()
        if self.page and self.workspace.fights.is_elsewhere(self.page.running.file):
            self._resume()

    def _changed_since_the_end(self) -> bool:
        at_end = self._undo_index_at_end
        return at_end is not None and self.workspace.undo_stack.index() > at_end

    def _redoes_outside(self, running: RunningFight) -> bool:
        """Returns whether the fight is over, with no correction of its own to make again."""
        return running.fight.ended and (
            self._changed_since_the_end() or not running.history.to_redo
        )

    def _note_the_end(self, fight: Fight) -> None:
        if not fight.ended:
            self._undo_index_at_end = None
        elif self._undo_index_at_end is None:
            self._undo_index_at_end = self.workspace.undo_stack.index()

    def _open_while_there(self, file: SavedFight) -> Iterator[None]:
        for _ in self._open_in_parts(file):
            yield
            # Another program may have deleted the fight between two parts.
            if self.workspace.get(SavedFight, file.id) is None:
                w.clear(self._stack)
                self._list = None
                return

    def _open_in_parts(self, file: SavedFight) -> Iterator[None]:
        """Shows the order and then the cards. The screen has no `page` until that is whole."""
        from tablekeep.screens.tracker.page import FightPage

        if self.page and self.page.running.id == file.id:
            return
        page = FightPage(self.workspace, self.workspace.fights.open(file), self)
        page.order.folded = self._as_left.folds(file.id)
        page.order.folds_changed.connect(partial(self._as_left.keep_folds, file.id))
        page.show_order()
        self._stack.addWidget(page)
        self._change_to(page)
        yield
        page.make_cards()
        yield
        page.show_whole()
        if not page.running.fight.round and (record := self._as_left.start(file.id)):
            page.gm_panel.start.resume(record)
        page.gm_panel.start.surprise_changed.connect(page.header.win_chance.expect_surprise)
        page.gm_panel.start.panel.redrawn.connect(self._keep_start)
        self.page, self._undo_index_at_end = page, None
        self._note_the_end(page.running.fight)
        page.header.back.clicked.connect(self.show_list)
        page.header.undo.clicked.connect(self._undo_and_tell)
        page.header.redo.clicked.connect(self._redo_and_tell)
        page.header.players.clicked.connect(self.show_player_view)
        page.header.handout.clicked.connect(self._prepare_handout)
        page.header.uncover.clicked.connect(self._uncover)
        page.header.keys.clicked.connect(partial(self.run_command, "keys"))
        page.refreshed.connect(self._show_header)
        page.runner.changed.connect(self._show_the_players)
        self._show_header()
        self._show_the_players()
        page.take_keyboard()

    def _keep_start(self) -> None:
        if self.page and (draft := self.page.gm_panel.start.panel.draft):
            self._as_left.keep_start(self.page.running.id, unfinished_record(draft))

    def _change_to(self, shown: QWidget) -> None:
        if self.page:
            w.commit_edits(self.page)
            self._stack.removeWidget(self.page)
            self.page.hide()
            self.page.deleteLater()
            self.page = None
        self._stack.setCurrentWidget(shown)
        self.take_room(shown is not self._list)
        self.setFocusProxy(shown)
        self._show_the_players()

    def _ask_to_open(self, fight_id: str) -> None:
        self.parts_asked.emit(self.reveal_in_parts(fight_id))

    def _rename(self, fight_id: str) -> None:
        self.reveal(fight_id)
        if self.page:
            self.page.header.name.setFocus()
            self.page.header.name.selectAll()

    def _follow(self, fight_id: str) -> None:
        if self.page is None or self.page.running.id != fight_id:
            return
        file = self.workspace.get(SavedFight, fight_id)
        if file is None or self.workspace.games[file.system].obstacle:
            self.show_list()
        else:
            self._note_the_end(self.page.running.fight)
            self._show_header()

    def _show_header(self) -> None:
        if self.page:
            self.page.header.refresh(self.undo_label(), self.redo_label())
            shown = self.player_view.handout if self.player_view else None
            self.page.header.covered.setVisible(bool(shown and (shown.text or shown.picture)))

    def _show_the_players(self) -> None:
        if self.player_view and self.player_view.isVisible():
            from tablekeep_rules.views.players import PublicFight, public_fight

            page, campaign = self.page, self.workspace.campaign
            seen = page and public_fight(page.runner.stage.fight, page.running.history)
            # The fight's own name may tell what lies in wait.
            self.player_view.show_value(campaign.name if campaign else "", seen or PublicFight())

    def _undo_and_tell(self) -> None:
        self.workspace.told.emit(f"Undone: {self.undo_label()}")
        self.undo()

    def _redo_and_tell(self) -> None:
        self.workspace.told.emit(f"Redone: {self.redo_label()}")
        self.redo()
