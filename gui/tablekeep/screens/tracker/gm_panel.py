"""The GM's side of a fight's page holds the cards and the log."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.play import DraftPanel
from tablekeep.play.result_card import ResultCard
from tablekeep.screens.tracker.cards import ActingCard, EndCard, SecondChances, StartCard
from tablekeep.screens.tracker.command_runner import CommandRunner
from tablekeep.screens.tracker.forms import FormCard
from tablekeep.screens.tracker.log_card import LogCard
from tablekeep.screens.tracker.roster_menu import RosterMenu
from tablekeep.screens.tracker.selection_card import SelectionCard
from tablekeep.screens.tracker.the_dead import Aftermath
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.documents.campaign import Encounter

# Long enough for nested layouts to settle.
_SETTLING_MS = 30
_NEARLY_ALL_THE_HEIGHT = 1000


class _Column(w.ScrollPage):
    """This scrolling column grows no taller than its cards."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        changed = event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize)
        if changed and (content := self.widget()) is watched and content:
            height = content.heightForWidth(content.width())
            self.setMaximumHeight(height if height >= 0 else content.sizeHint().height())
        return super().eventFilter(watched, event)


def _keep_room_for_the_bar(column: w.ScrollPage) -> None:
    """Spares the cards from flowing anew each time that the scroll bar comes or goes."""
    column.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar = column.verticalScrollBar()
    bar.hide()
    bar.rangeChanged.connect(lambda _, most: bar.setVisible(most > 0))


class _Notes(w.Card):
    """This card is as tall as the encounter's notes, up to a limit beyond which they scroll."""

    def __init__(self) -> None:
        self.text = w.body(wrap=True)
        self._page, self._most = w.ScrollPage(self.text, margin=0), 0
        super().__init__(w.section("Notes"), self._page, gap=Space.XS, margin=Space.M)

    def fit(self, most: int) -> None:
        self._most, width = most, self.width() - 2 * Space.M - 2
        self._page.setFixedHeight(max(0, min(self.text.heightForWidth(width), most)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit(self._most)


class GmPanel(QWidget):
    """This panel shows the cards that the state of the fight calls for, above the log."""

    form_closed = Signal()

    def __init__(
        self,
        workspace: Workspace,
        running: RunningFight,
        runner: CommandRunner,
        back_to_the_turn: Callable[[], None],
        make_save: Callable[[], None],
        menu: RosterMenu,
    ) -> None:
        super().__init__()
        self._workspace, self._running, self._runner = workspace, running, runner
        self.start, self._question = StartCard(running), w.heading(wrap=True)
        self.asking = w.Card(self._question, runner.panels, margin=Space.M)
        w.restyle(self.asking, selected=True)
        self.acting = ActingCard(runner, back_to_the_turn, make_save)
        self.selection = SelectionCard(running, runner.perform, menu)
        self.second_chances = SecondChances(runner)
        self.log = LogCard(workspace, running, runner.correct)
        self._wide = False
        self._end: EndCard | None = None
        self.aftermath = Aftermath(workspace, running, runner)
        self._forms, self._notes = w.column(), _Notes()
        self._news = w.Banner("", w.button("Noted", running.acknowledge))
        again = w.button("Use the same dice (I)", runner.take_up_undone)
        self._undone = w.Banner("", again, tone="accent")
        cards = (
            self.aftermath,
            self._forms,
            self.asking,
            self.start,
            self.acting,
            self.second_chances,
        )
        self._main = _Column(*cards, self.selection, gap=Space.S, margin=0)
        self._side = w.ScrollPage(margin=0)
        # The log lines up with the cards, which leave room for their scroll bar.
        log = w.row(w.Card(self.log, margin=2), Space.M, gap=0)
        # The log takes whatever height the cards leave, and never scrolls out of sight with them.
        left = w.column(self._undone, (self._main, _NEARLY_ALL_THE_HEIGHT), (log, 1), gap=Space.XS)
        # The notes have a place of their own, so that no stat block pushes them out of sight.
        self._left, self._right = w.column(self._notes), w.column((self._side, 1))
        self._left.setContentsMargins(0, 0, Space.M, 0)
        self._apart = w.panel(self._right)
        w.add(left, self._left)
        self.setLayout(w.column(self._news, (w.row((left, 22), (self._apart, 10), gap=0), 1)))
        self.asking.hide()
        self._apart.hide()
        self._settled = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self.acting.panel.committed.connect(self._show_the_result)
        self._settled.timeout.connect(self._show_whole_result)
        self._settled.timeout.connect(self._bring_dice_into_view)
        for column in (self._main, self._side):
            _keep_room_for_the_bar(column)
        bar = self._main.verticalScrollBar()
        # A preview that grows does so over several passes of the layout.
        bar.rangeChanged.connect(self._bring_dice_into_view)
        # Heights that are read in the middle of a pass are out by a little, so they are read again.
        bar.rangeChanged.connect(lambda: self._settled.start())
        self._with_cards = (self.acting.panel.draft_panel, runner.panel)
        for panel in self._with_cards:
            panel.redrawn.connect(self._settled.start)

    @property
    def draft_panel(self) -> DraftPanel:
        """Returns the draft panel that is waiting for answers."""
        if self._runner.panel.draft:
            return self._runner.panel
        return self.start.panel if self.start.panel.draft else self.acting.panel.draft_panel

    @property
    def result_card(self) -> ResultCard:
        """Returns the result's card that is on show."""
        return self._runner.panel.outcome if self._runner.panel.draft else self.acting.panel.card

    def show_for(self, actor: str) -> None:
        """Shows the cards for this actor, or in their place a question that is waiting."""
        fight, asking = self._running.fight, self._runner.panel.draft
        w.show_text(self._question, self._runner.question)
        w.restyle(self.asking, selected=not self._runner.group)
        self._news.show_value(" ".join(self._running.news))
        self._undone.show_value("The dice are kept." if self._runner.undone and not asking else "")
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
            self._main.body.insertWidget(1, self._end)
            self._end.refresh()
        if self._end:
            self._end.setVisible(fight.ended and not asking)
        if fight.ended and not asking:
            self.aftermath.refresh()
        else:
            self.aftermath.hide()
        # A card that appears has its column laid out at once, which can wait until all are ready.
        self._main.body.setEnabled(False)
        self.asking.setVisible(bool(asking))
        self.start.setVisible(setting_up and not asking)
        self.acting.setVisible(bool(actor) and not asking)
        self._main.body.setEnabled(True)
        steps = self._runner.reopenable()
        self.second_chances.show_for([] if asking else steps)
        self.log.refresh()
        encounter = self._workspace.get(Encounter, self._running.file.encounter)
        self._notes.text.setText(encounter.notes if encounter else "")
        self._notes.setVisible(bool(self._notes.text.text()))
        self.spread(self._wide)

    def spread(self, wide: bool) -> None:
        """Gives the stat block its own column if the page is wide and no form needs the room."""
        self._wide, apart = wide, wide and not (self.start.panel.draft or self._forms.count())
        self._notes.fit(self.height() // (4 if apart else 10))
        if apart == self._apart.isHidden():
            self._apart.setVisible(apart)
            (self._side if apart else self._main).body.addWidget(self.selection)
            (self._right if apart else self._left).addWidget(self._notes)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settled.start()

    def open_form(self, form: FormCard) -> None:
        w.clear(self._forms)
        w.add(self._forms, form)
        form.closed.connect(self._close_form)
        self.spread(self._wide)
        form.show()
        form.setFocus()
        self.scroll_to_top()

    def _close_form(self) -> None:
        w.clear(self._forms)
        self.spread(self._wide)
        self.form_closed.emit()

    def type_condition(self) -> None:
        holder = self._main if self._apart.isHidden() else self._side
        holder.ensureWidgetVisible(self.selection.condition)
        self.selection.condition.setFocus()

    def go_to_rest(self) -> None:
        if self._end and self._end.isVisible():
            self.scroll_to_top()
            self._end.rest.setFocus(Qt.FocusReason.TabFocusReason)

    def scroll_to_top(self) -> None:
        for column in (self._main, self._side):
            column.verticalScrollBar().setValue(0)

    def _show_the_result(self) -> None:
        if self._running.fight.round:
            self.scroll_to_top()

    @property
    def _room_for_cards(self) -> int:
        """Returns the column's height once the log has given up all that it can."""
        return self._main.height() + self.log.height() - self.log.minimumSizeHint().height()

    def _show_whole_result(self) -> None:
        if (panel := self.draft_panel) in self._with_cards and panel.isVisible():
            panel.show_whole_result(self._room_for_cards - Space.M)

    def _bring_dice_into_view(self) -> None:
        """Makes room for Accept above the log, first from the card and then by scrolling."""
        if (panel := self.draft_panel) not in self._with_cards or not panel.isVisible():
            return
        top = panel.mapTo(self._main.widget() or self, panel.rect().topLeft()).y()
        panel.end_buttons_by(self._room_for_cards - top - Space.M)
        if panel.isAncestorOf(self.window().focusWidget() or self):
            # Under the mouse, a new question must not move the buttons that were there before.
            end = panel.buttons_end if self._main.underMouse() else panel.height()
            bottom = panel.mapTo(self._main.viewport(), panel.rect().topLeft()).y() + end
            bar = self._main.verticalScrollBar()
            bar.setValue(bar.value() + max(bottom - self._main.height() + Space.S, 0))
