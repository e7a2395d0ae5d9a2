"""The GM's side of the page: the cards that the state of the fight calls for."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep.tracker.cards import ActingCard, AskingCard, EndCard, StartCard
from tablekeep.tracker.order_view import Perform
from tablekeep.tracker.selection_card import SelectionCard
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.prep.campaign import Encounter

if TYPE_CHECKING:
    from tablekeep.tracker.edit_card import Form

# Long enough for nested layouts to settle.
_SETTLING_MS = 30


class Desk(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        running: RunningFight,
        perform: Perform,
        back_to_the_turn: Callable[[], None],
        menu: QMenu,
    ) -> None:
        super().__init__()
        self._workspace, self._running = workspace, running
        self.start, self.asking = StartCard(running), AskingCard()
        self.acting = ActingCard(running, perform, back_to_the_turn)
        self.selection = SelectionCard(running, perform, menu)
        self._end: EndCard | None = None
        self._forms, self._notes = w.column(), w.body(wrap=True)
        self._notes_card = w.Card(self._notes, title="Encounter notes")
        self._reference = w.panel(w.column(self.selection, self._notes_card, gap=Space.M))
        cards = (self._forms, self.asking, self.start, self.acting, self._reference)
        self._main, self._side = w.ScrollPage(*cards, gap=Space.M, margin=0), w.ScrollPage(margin=0)
        self.setLayout(w.row((self._main, 6), (self._side, 5), gap=Space.L))
        self.asking.hide()
        self._side.hide()
        self._settled = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self.acting.panel.committed.connect(self.scroll_to_top)
        self._settled.timeout.connect(self._bring_dice_into_view)
        self.acting.panel.draft_panel.redrawn.connect(self._settled.start)

    def show_for(self, actor: str) -> None:
        """A question that is waiting takes the place of the turn."""
        fight, asking = self._running.fight, bool(self.asking.panel.draft)
        setting_up = not (fight.round or fight.ended)
        if actor:
            self.acting.refresh(actor)
        else:
            self.acting.panel.clear()
        if setting_up:
            self.start.refresh()
        else:
            self.start.panel.clear()
        if fight.ended:
            self._end = self._end or EndCard(self._workspace, self._running)
            self._main.body.insertWidget(0, self._end)
            self._end.refresh()
        if self._end:
            self._end.setVisible(fight.ended)
        self.asking.setVisible(asking)
        self.start.setVisible(setting_up and not asking)
        self.acting.setVisible(bool(actor) and not asking)
        encounter = self._workspace.get(Encounter, self._running.file.encounter)
        self._notes.setText(encounter.notes if encounter else "")
        self._notes_card.setVisible(bool(self._notes.text()))

    def spread(self, wide: bool) -> None:
        """Given room, the stat block has a column of its own."""
        if wide == self._side.isHidden():
            self._side.setVisible(wide)
            (self._side if wide else self._main).body.addWidget(self._reference)

    def open_form(self, form: Form) -> None:
        self.close_form()
        w.add(self._forms, form)
        form.closed.connect(self.close_form)
        form.show()
        form.setFocus()
        self.scroll_to_top()

    def close_form(self) -> None:
        w.clear(self._forms)

    def type_condition(self) -> None:
        holder = self._main if self._side.isHidden() else self._side
        holder.ensureWidgetVisible(self.selection.condition)
        self.selection.condition.setFocus()

    def scroll_to_top(self) -> None:
        self._main.verticalScrollBar().setValue(0)

    def _bring_dice_into_view(self) -> None:
        panel = self.acting.panel.draft_panel
        if panel.isAncestorOf(self.window().focusWidget() or self):
            bottom = panel.mapTo(self._main.viewport(), panel.rect().bottomLeft()).y()
            bar = self._main.verticalScrollBar()
            bar.setValue(bar.value() + max(bottom - self._main.height() + Space.S, 0))
