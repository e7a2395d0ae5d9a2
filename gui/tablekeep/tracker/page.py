"""One fight: the order on the left, the turn on the right, and every command between them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from tablekeep import widgets as w
from tablekeep.play import ActionPanel, DraftPanel
from tablekeep.play.asking import ENTER
from tablekeep.play.racks import tab_in_reading_order
from tablekeep.theme import Space, scaled
from tablekeep.tracker import keys
from tablekeep.tracker.add_bar import AddBar
from tablekeep.tracker.desk import Desk
from tablekeep.tracker.header import FightHeader
from tablekeep.tracker.log_card import LogCard
from tablekeep.tracker.order_view import OrderView
from tablekeep.tracker.roster_menu import RosterMenu
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.combat import commands
from tablekeep_rules.combat.draft import Answer, Draft
from tablekeep_rules.combat.shorthand import harm_from

if TYPE_CHECKING:
    from tablekeep.tracker.edit_card import Form


_THREE_COLUMNS = 1380


class FightPage(QWidget):
    refreshed = Signal()
    header: FightHeader
    order: OrderView
    menu: RosterMenu
    add_bar: AddBar
    desk: Desk

    def __init__(self, workspace: Workspace, running: RunningFight) -> None:
        super().__init__()
        self.workspace, self.running = workspace, running
        # Whose turn it was at the last refresh, and who is acting out of turn.
        self._turn, self._guest = (0, ""), ""
        self._stale = True
        self.header = FightHeader(running, self.next_turn)
        self.order, self.menu = OrderView(self.perform), RosterMenu(self)
        self.add_bar = AddBar(workspace, running, self.perform)
        self.log = LogCard(workspace, running, self.reopen)
        self.desk = Desk(workspace, running, self.perform, self.back_to_the_turn, self.menu)
        self.asking, self.selection = self.desk.asking, self.desk.selection
        self._ignore_armor = w.check_box("Ignore armour")
        self._act = w.button(
            "Act",
            self.act_out_of_turn,
            kind="quiet",
            icon="bolt",
            tip="Attack, use an ability or make a save out of turn (A)",
        )
        self._lay_out()
        self._connect()
        keys.bind(self)

    def _lay_out(self) -> None:
        self._ignore_armor.setToolTip(w.tooltip("For damage typed into a row"))
        self._ignore_armor.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if self.running.fight.rulebook.game.soak:
            w.add(self.add_bar.top, self._ignore_armor)
        w.add(self.selection.header, self._act)
        left = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        left.addWidget(w.panel(w.column((self.order, 1), self.add_bar)))
        left.addWidget(self.log)
        left.setSizes([3000, 1000])
        self._halves = w.row((left, 6), (self.desk, 6), gap=Space.L)
        self.setLayout(w.column(self.header, (self._halves, 1), gap=Space.M, margin=Space.L))

    def _connect(self) -> None:
        self.running.changed.connect(self._follow)
        self.header.end.clicked.connect(self._end)
        self.order.selectionModel().selectionChanged.connect(self._show_selection)
        self.order.picked.connect(self._aim)
        self.order.harm_typed.connect(self._harm)
        self.order.doubleClicked.connect(self.act_out_of_turn)
        self.order.customContextMenuRequested.connect(self._pop_up_menu)
        for done in (self.order.left, self.add_bar.line.left, self.selection.condition.left):
            done.connect(self.take_keyboard)
        self.actions_panel.aimed.connect(self.order.mark_targets)
        self.asking.panel.cancelled.connect(self._resume)
        self.asking.panel.committed.connect(self._resume)
        self.desk.start.panel.committed.connect(self.take_keyboard)
        self.desk.acting.panel.committed.connect(self.take_keyboard)

    @property
    def actions_panel(self) -> ActionPanel:
        return self.desk.acting.panel

    @property
    def draft_panel(self) -> DraftPanel:
        """The one that is waiting for answers."""
        if self.asking.panel.draft:
            return self.asking.panel
        return (
            self.desk.acting.panel.draft_panel
            if self.running.fight.round
            else self.desk.start.panel
        )

    @property
    def subjects(self) -> tuple[str, ...]:
        """Those selected, or else whoever is acting."""
        fight = self.running.fight
        chosen = self.order.selected or (self._guest or fight.acting,)
        return tuple(each for each in chosen if each in fight.combatants)

    def perform(self, command: commands.Command) -> None:
        w.commit_edits(self.selection.note)
        if self.running.fight.ended:
            self.workspace.told.emit("This fight is over. Undo takes it up again.")
        elif self._settle(self.asking.panel):
            self._ask(Draft(self.running.fight, command))

    def next_turn(self) -> None:
        waiting = self.asking.panel.draft
        if waiting and isinstance(waiting.command, commands.NextTurn):
            self._settle(self.asking.panel)
        elif self.running.fight.round and self._settle(self.draft_panel):
            self.perform(commands.NextTurn())

    def _settle(self, panel: DraftPanel) -> bool:
        """Nothing under way is lost to the next command: it lands, or it holds that one up."""
        draft = panel.draft
        if draft is None or not (draft.answers or panel is self.asking.panel):
            return True
        if draft.complete:
            panel.advance()
        else:
            self.workspace.told.emit(f"“{draft.label}” is not finished. Esc drops it.")
            panel.take_keyboard()
        return draft.complete

    def reopen(self, answers: dict[str, Answer]) -> None:
        """Plays the last action again with the dice as they fell."""
        if last := self.running.history.last_draft():
            self._ask(last.answering(answers), replacing=True)

    def react(self) -> None:
        draft = self.draft_panel.draft
        begun = draft and (draft.answers or self.asking.panel.draft)
        if begun or not self.log.late.shown:
            self.draft_panel.react()
        else:
            self.log.late.shown[0].click()

    def overrule(self) -> None:
        """With nothing under way, it is the last result that is in question."""
        if not self.draft_panel.draft and not self.running.fight.ended:
            self.reopen({})
        self.draft_panel.overrule()

    def act_out_of_turn(self) -> None:
        if self.subjects and self.running.fight.round:
            self._guest = self.subjects[-1]
            self._show_cards()
            self.take_keyboard()

    def back_to_the_turn(self) -> None:
        self._guest = ""
        self.order.clearSelection()
        self.actions_panel.clear()
        self._show_cards()
        self.take_keyboard()

    def type_harm(self) -> None:
        turn = self.actions_panel.turn if self.running.fight.acting else None
        aimed = turn.intent.targets if turn else ()
        if likeliest := self.order.selected or aimed or tuple(self.running.fight.combatants):
            self.order.open_box(likeliest[0])

    def go_to_order(self) -> None:
        everyone = tuple(self.running.fight.combatants)
        if everyone and not self.order.selected:
            self.order.select((self.subjects or everyone)[0])
        self.order.setFocus()

    def open_form(self, form: Form) -> None:
        self.desk.open_form(form)
        form.closed.connect(self.take_keyboard)

    def take_keyboard(self) -> None:
        """Goes where the next key is most likely wanted."""
        fight = self.running.fight
        if fight.ended:
            self.header.back.setFocus()
        elif not fight.round and all(each.side == "party" for each in fight):
            self.add_bar.line.setFocus()
        elif self.draft_panel.draft:
            self.draft_panel.take_keyboard()
        else:
            self.header.next.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.asking.panel.draft:
            self.asking.panel.cancel()
        elif event.key() == Qt.Key.Key_Escape:
            self.back_to_the_turn()
        elif event.key() in ENTER and isinstance(button := self.focusWidget(), w.Button):
            if not event.isAutoRepeat():
                button.click()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        tab_in_reading_order(self)
        return super().focusNextPrevChild(forward)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= scaled(_THREE_COLUMNS)
        self._halves.setStretch(1, 11 if wide else 6)
        self.desk.spread(wide)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.refresh()

    def _follow(self) -> None:
        """Whatever was being asked was about the fight as it stood before."""
        self.asking.panel.clear()
        self._stale = True
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        fight, self._stale = self.running.fight, False
        turn_passed = self._turn != (fight.round, fight.acting)
        self._turn = fight.round, fight.acting
        if turn_passed or self._guest not in fight.combatants:
            self._guest = ""
        self.order.show_fight(fight)
        self.log.refresh()
        self.add_bar.setVisible(not fight.ended)
        if turn_passed:
            self.order.clearSelection()
            self.order.scrollTo(self.order.rows.index_of(fight.acting))
            self.desk.scroll_to_top()
        self._show_cards()
        self.refreshed.emit()
        if turn_passed:
            self.take_keyboard()

    def _show_cards(self) -> None:
        self.desk.show_for(self._guest or self.running.fight.acting)
        self._show_selection()

    def _show_selection(self) -> None:
        fight = self.running.fight
        w.commit_edits(self.selection.note)
        self.selection.show_for(() if fight.ended else self.subjects)
        others = set(self.subjects) - {self._guest or fight.acting}
        self._act.setVisible(bool(fight.round) and len(others) == len(self.subjects) == 1)

    def _ask(self, draft: Draft, *, replacing: bool = False) -> None:
        self.asking.title.setText(draft.label)
        commit = partial(self.running.commit, replacing=replacing)
        self.asking.panel.take_up(draft, commit, ask=replacing)
        if self.asking.panel.draft:
            self._show_cards()
            self.desk.scroll_to_top()
            self.take_keyboard()

    def _end(self) -> None:
        if self._settle(self.draft_panel):
            self.perform(commands.End())

    def _resume(self) -> None:
        if not self.asking.isHidden():
            self._show_cards()
        # Setting up, one foe is typed after another.
        adding = self.add_bar.line.hasFocus() and not self.running.fight.round
        if not (adding or self.order.hasFocus()):
            self.take_keyboard()

    def _aim(self) -> None:
        if self.running.fight.acting and not self.asking.panel.draft:
            self.actions_panel.follow(self.order.selected, take_keyboard=not self.order.hasFocus())

    def _harm(self, text: str) -> None:
        if text.strip() and self.order.selected:
            self.perform(harm_from(text, self.order.selected, self._ignore_armor.isChecked()))
        self.order.box.hide()
        self.take_keyboard()

    def _pop_up_menu(self, point: QPoint) -> None:
        self.menu.popup(self.order.viewport().mapToGlobal(point))
