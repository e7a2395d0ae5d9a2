"""One fight: the order on the left, the turn on the right, and every command between them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from tablekeep import widgets as w
from tablekeep.play import ActionPanel, DraftPanel
from tablekeep.play.asking import ENTER
from tablekeep.play.racks import tab_in_reading_order
from tablekeep.theme import Space, scaled
from tablekeep.tracker import keys
from tablekeep.tracker.add_bar import AddBar
from tablekeep.tracker.cards import ActingCard, AskingCard, EndCard, StartCard
from tablekeep.tracker.header import FightHeader
from tablekeep.tracker.log_card import LogCard
from tablekeep.tracker.order_view import OrderView
from tablekeep.tracker.roster_menu import RosterMenu
from tablekeep.tracker.selection_card import SelectionCard
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.combat import commands
from tablekeep_rules.combat.draft import Answer, Draft
from tablekeep_rules.combat.shorthand import harm_from

if TYPE_CHECKING:
    from tablekeep.tracker.edit_card import Form


_SETTLING_MS = 30
_THREE_COLUMNS = 1380


class FightPage(QWidget):
    refreshed = Signal()
    header: FightHeader
    order: OrderView
    menu: RosterMenu
    add_bar: AddBar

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
        self.start, self.asking = StartCard(running), AskingCard()
        self.acting = ActingCard(running, self.perform, self.back_to_the_turn)
        self.selection = SelectionCard(running, self.perform, self.menu)
        self.end: EndCard | None = None
        self._forms = w.column()
        self._scroll = QTimer(self, singleShot=True, interval=_SETTLING_MS)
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
        left.setStretchFactor(0, 1)
        left.setSizes([scaled(460), scaled(150)])
        cards = (self._forms, self.asking, self.start, self.acting, self.selection)
        self._right = w.ScrollPage(*cards, gap=Space.M, margin=0)
        self.asking.hide()
        self._third = w.ScrollPage(margin=0)
        self._third.hide()
        halves = w.row((left, 6), (self._right, 6), (self._third, 5), gap=Space.L)
        self.setLayout(w.column(self.header, (halves, 1), gap=Space.M, margin=Space.L))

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
        self.actions_panel.draft_panel.redrawn.connect(self._scroll.start)
        self.actions_panel.aimed.connect(self.order.mark_targets)
        self._scroll.timeout.connect(self._bring_dice_into_view)
        self.asking.panel.cancelled.connect(self._resume)
        self.asking.panel.committed.connect(self._resume)
        self.start.panel.committed.connect(self.take_keyboard)
        self.acting.panel.committed.connect(self.take_keyboard)

    @property
    def actions_panel(self) -> ActionPanel:
        return self.acting.panel

    @property
    def draft_panel(self) -> DraftPanel:
        """The one that is waiting for answers."""
        if self.asking.panel.draft:
            return self.asking.panel
        return self.acting.panel.draft_panel if self.running.fight.round else self.start.panel

    @property
    def subjects(self) -> tuple[str, ...]:
        """Those selected, or else whoever is acting."""
        fight = self.running.fight
        chosen = self.order.selected or (self._guest or fight.acting,)
        return tuple(each for each in chosen if each in fight.combatants)

    def perform(self, command: commands.Command) -> None:
        if self.running.fight.ended:
            self.workspace.told.emit("This fight is over. Undo takes it up again.")
            return
        w.commit_edits(self.selection.note)
        # Damage that only waits for Enter must not be lost to the next command.
        if self.asking.panel.draft and self.asking.panel.draft.complete:
            self.asking.panel.advance()
        self._ask(Draft(self.running.fight, command))

    def next_turn(self) -> None:
        """A result that has been rolled and shown lands first."""
        panel = self.draft_panel
        if not self.running.fight.round:
            return
        if (draft := panel.draft) and (draft.answers or panel is self.asking.panel):
            ends_turn = isinstance(draft.command, commands.NextTurn)
            if draft.complete or panel is self.asking.panel:
                panel.advance()
                if ends_turn or not draft.complete:
                    return
        self.perform(commands.NextTurn())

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
        self._show_cards()
        self.take_keyboard()

    def type_harm(self) -> None:
        turn = self.actions_panel.turn if self.running.fight.acting else None
        aimed = turn.intent.targets if turn else ()
        if likeliest := self.order.selected or aimed or tuple(self.running.fight.combatants):
            self.order.open_box(likeliest[0])

    def type_condition(self) -> None:
        if self._third.isHidden():
            self._right.ensureWidgetVisible(self.selection.condition)
        self.selection.condition.setFocus()

    def go_to_order(self) -> None:
        everyone = tuple(self.running.fight.combatants)
        if everyone and not self.order.selected:
            self.order.select((self.subjects or everyone)[0])
        self.order.setFocus()

    def open_form(self, form: Form) -> None:
        w.clear(self._forms)
        w.add(self._forms, form)
        form.closed.connect(self._close_form)
        form.show()
        form.setFocus()
        self._right.verticalScrollBar().setValue(0)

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
        if event.key() == Qt.Key.Key_Escape:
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
        """Given room, the stat block has a column of its own."""
        wide = self.width() >= scaled(_THREE_COLUMNS)
        if wide == self._third.isHidden():
            self._third.setVisible(wide)
            (self._third if wide else self._right).body.addWidget(self.selection)
            self._show_selection()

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
        turn_passed, self._turn = (
            self._turn != (fight.round, fight.acting),
            (fight.round, fight.acting),
        )
        if turn_passed or self._guest not in fight.combatants:
            self._guest = ""
        self.order.show_fight(fight)
        self.log.refresh()
        self.add_bar.setVisible(not fight.ended)
        if turn_passed:
            self.order.clearSelection()
            self.order.scrollTo(self.order.rows.index_of(fight.acting))
            self._right.verticalScrollBar().setValue(0)
        self._show_cards()
        self.refreshed.emit()
        if turn_passed:
            self.take_keyboard()

    def _show_cards(self) -> None:
        fight, asking = self.running.fight, bool(self.asking.panel.draft)
        actor, setting_up = self._guest or fight.acting, not (fight.round or fight.ended)
        if actor:
            self.acting.refresh(actor)
        else:
            self.actions_panel.clear()
        if setting_up:
            self.start.refresh()
        else:
            self.start.panel.clear()
        if fight.ended and not self.end:
            self.end = EndCard(self.workspace, self.running)
            self._right.body.insertWidget(0, self.end)
        if self.end:
            self.end.setVisible(fight.ended)
            if fight.ended:
                self.end.refresh()
        self.asking.setVisible(asking)
        self.start.setVisible(setting_up and not asking)
        self.acting.setVisible(bool(actor) and not asking)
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
            self._right.verticalScrollBar().setValue(0)
            self.take_keyboard()

    def _end(self) -> None:
        self.perform(commands.End())

    def _resume(self) -> None:
        if not self.asking.isHidden():
            self._show_cards()
        # Setting up, one foe is typed after another.
        adding = self.add_bar.line.hasFocus() and not self.running.fight.round
        if not (adding or self.order.hasFocus()):
            self.take_keyboard()

    def _bring_dice_into_view(self) -> None:
        panel = self.actions_panel.draft_panel
        if panel.isAncestorOf(self.focusWidget() or self):
            bottom = panel.mapTo(self._right.viewport(), panel.rect().bottomLeft()).y()
            bar, beyond = self._right.verticalScrollBar(), bottom - self._right.height()
            bar.setValue(bar.value() + max(beyond + Space.S, 0))

    def _close_form(self) -> None:
        w.clear(self._forms)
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
