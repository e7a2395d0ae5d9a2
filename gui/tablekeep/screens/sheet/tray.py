"""The tray in which a sheet asks for dice and tells the result. It never blocks the sheet."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.adjuster import Adjuster
from tablekeep.screens.sheet.block import OpenForm, Personalise, Request
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import Stage
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.engine.commands import AddEffect, Command, RollCheck
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.procedures.reactions import React
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.adjusting import AdjustedNumber
from tablekeep_rules.views.lines import Doing
from tablekeep_rules.views.prompts import needs_a_look, raised_by_the_dice, supposed_hits
from tablekeep_rules.views.result import is_eventful
from tablekeep_rules.views.sheet import Sheet

if TYPE_CHECKING:
    from tablekeep.play import ActionPanel, DraftPanel
    from tablekeep.play.rest import RestPanel
    from tablekeep.play.result_card import ResultCard
    from tablekeep_rules.engine.commands.quoted import RollQuoted

_HINT = "Click a stat, an attack or an ability to roll it. Right-click a number to adjust it."
_EARLIER_LINES = 20


class _FittedPage(w.ScrollPage):
    """A scrolling page that is as tall as its contents, as far as there is room."""

    def __init__(self, *parts: w.Part) -> None:
        super().__init__(*parts, gap=Space.S, margin=0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.verticalScrollBar().rangeChanged.connect(self._follow_keyboard)

    def _follow_keyboard(self) -> None:
        """Scrolls to the focus, or in a short window Accept would be out of sight."""
        QTimer.singleShot(0, self, self._reveal_focus)

    def _reveal_focus(self) -> None:
        if (focused := self.window().focusWidget()) and self.isAncestorOf(focused):
            self.ensureWidgetVisible(focused, 0, Space.S)

    def sizeHint(self) -> QSize:
        content = self.widget()
        assert content is not None
        height = content.heightForWidth(self.width())
        return QSize(scaled(300), content.sizeHint().height() if height < 0 else height)

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(100), 0)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().event(event)


class Tray(w.Card):
    """Holds one panel at a time, or else the last result."""

    committed = Signal(object)
    # The panel that had the keyboard is closing.
    left = Signal()

    def __init__(self, workspace: Workspace) -> None:
        self._title, self.result = w.heading(), w.heading(wrap=True)
        self._earlier = w.caption(wrap=True)
        self._page = _FittedPage(self._title, self.result, self._earlier)
        self._close = w.icon_button("close", "Close the tray", self.dismiss)
        self._miss = w.button("Miss", self._call_a_miss, tip="The GM says that it misses (M)")
        edge = w.column(w.row(w.STRETCH, self._close), w.STRETCH, self._miss)
        super().__init__(w.row((self._page, 1), edge), margin=Space.M)
        keys: dict[str, Callable[[], None]] = {
            "M": self._call_a_miss,
            "R": self._roll,
            "O": self._overrule,
            "Y": self._explain,
            "B": self._grant,
            "Q": self._go_to_quoted,
            **{f"Alt+{nth + 1}": partial(self._toggle_rider, nth) for nth in range(9)},
        }
        for key, press in keys.items():
            w.shortcut_within(self, key, press)
        self.setAccessibleName("Play tray")
        self.setProperty("tray", True)
        self._workspace = workspace
        self._panel: QWidget | None = None
        self._card: ResultCard | None = None
        self._who = ""
        self._state: PlayState | None = None
        self._told: list[str] = []
        self._action_panels: dict[bool, ActionPanel] = {}
        self._stays = self._landing = False
        self._open(None)
        self.hide()

    def show_sheet(self, stage: Stage, sheet: Sheet) -> None:
        self._stage, self._sheet = stage, sheet
        state, self._state = self._state, sheet.who.state
        if sheet.who.id != self._who:
            self._who, self._told = sheet.who.id, []
            self.dismiss()
        elif isinstance(self._panel, Adjuster):
            self._panel.show_sheet(sheet)
        elif self._is_open("actions"):
            self.actions_panel.show_for(stage, self._who)
        elif self._is_open("asking") and (draft := self.asking.draft):
            self._ask_again(draft)
        elif self._panel is None and state != self._state and not self._landing:
            # After an undo, the last result is no longer true.
            self.dismiss()

    def _ask_again(self, draft: Draft) -> None:
        """Proposes the command afresh, since a draft of the old sheet would undo the change."""
        try:
            self.asking.propose(self._stage, draft.command, keep_answers=True)
        except (KeyError, TablekeepError):
            # The command ran a moment ago, so whatever it names has since left the sheet.
            self.asking.clear()
            self._open(None)
            self._tell([f"“{draft.label}” was dropped: the sheet no longer has it."])

    def stay_open(self, stays: bool) -> None:
        """Sets whether the tray stays on show with earlier results, as beside a wide sheet."""
        changed, self._stays = stays != self._stays, stays
        if changed and (self._panel is None or self._is_open("actions")):
            self.dismiss()

    def ask(self, request: Request) -> None:
        match request:
            case AdjustedNumber():
                adjuster = Adjuster(self._workspace, request, self.ask)
                adjuster.show_sheet(self._sheet)
                self._open(adjuster)
                adjuster.setFocus()
            case OpenForm("effect"):
                self._ask_for_effect()
            case OpenForm(kind):
                assert isinstance(self._sheet.source, Character)
                self._open(self._resting)
                self._resting.show_party([self._sheet.source])
                self._resting.choose(kind)
            case Doing("check", key):
                self._perform(RollCheck(self._who, key))
            case Doing("reaction", key):
                draft = Draft(self._stage.fight, React(self._who, key))
                self._open(self.asking)
                self.asking.take_up(draft, self._stage.commit, ask=True)
            case Doing(kind, key):
                panel = self.actions_panel
                self._open(panel)
                panel.show_for(self._stage, self._who)
                choose = {"attack": panel.choose_attack, "action": panel.choose_action}
                choose.get(kind, panel.choose_rider)(key)
            case _ if not isinstance(request, Personalise):
                self._perform(request)

    def dismiss(self) -> None:
        self._open(None)
        self.result.setText(_HINT)
        w.restyle(self.result, tone="muted")
        self._show_earlier(self._told)
        self._close.setVisible(False)
        self.setVisible(self._stays)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    @property
    def actions_panel(self) -> ActionPanel:
        """Returns the panel for actions: a wide one under the sheet, or a tall one beside."""
        from tablekeep.play import ActionPanel

        if self._stays not in self._action_panels:
            panel = self._action_panels[self._stays] = ActionPanel(wide=not self._stays)
            panel.setObjectName("actions")
            panel.committed.connect(self._finish)
            panel.draft_panel.redrawn.connect(self._offer_a_miss)
        return self._action_panels[self._stays]

    @cached_property
    def asking(self) -> DraftPanel:
        from tablekeep.play import DraftPanel

        panel = DraftPanel()
        panel.setObjectName("asking")
        panel.committed.connect(self._finish)
        panel.cancelled.connect(self._cancel)
        return panel

    @cached_property
    def _resting(self) -> RestPanel:
        from tablekeep.play.rest import RestPanel

        panel = RestPanel(self._workspace)
        panel.setObjectName("resting")
        panel.done.connect(self._rested)
        return panel

    def _is_open(self, name: str) -> bool:
        return self._panel is not None and self._panel.objectName() == name

    @property
    def _draft_panel(self) -> DraftPanel | None:
        if self._is_open("actions"):
            return self.actions_panel.draft_panel
        return self.asking if self._is_open("asking") else None

    def _offer_a_miss(self) -> None:
        panel = self._draft_panel
        self._miss.setVisible(bool(panel and panel.draft and supposed_hits(panel.draft)))

    def _call_a_miss(self) -> None:
        """Makes the latest blow miss, and ends the attack unless something follows."""
        if (panel := self._draft_panel) and panel.draft and (hits := supposed_hits(panel.draft)):
            missed = panel.draft.answering({hits[-1].key: False})
            panel.take_up(missed, self._stage.commit, ask=True)
            if missed.complete and not raised_by_the_dice(missed):
                panel.advance()

    def _toggle_rider(self, nth: int) -> None:
        if self._is_open("actions"):
            self.actions_panel.toggle_nth_rider(nth)

    def _roll(self) -> None:
        if panel := self._draft_panel:
            panel.roll_the_rest()

    def _grant(self) -> None:
        if panel := self._draft_panel:
            panel.one_off.open()

    def _go_to_quoted(self) -> None:
        from tablekeep.play.quote_line import go_to_next_quoted

        go_to_next_quoted(self)

    def roll_quoted(self, command: RollQuoted) -> None:
        """Makes a roll that a result's text names, once that result has landed."""
        if (panel := self._draft_panel) and (draft := panel.draft) and draft.answers:
            panel.advance()
            if not draft.complete:
                return
        self._perform(command.among(self._stage.fight))

    def home_for_rows(self) -> tuple[Workspace, Campaign | None]:
        return self._workspace, self._workspace.campaign_of(self._sheet.source)

    def keep_row(self, files: Sequence[Item], label: str) -> bool:
        return self._workspace.save(*files, label=label)

    def take_keyboard(self) -> None:
        if panel := self._draft_panel:
            panel.take_keyboard()
        else:
            self._close.setFocus()

    def _overrule(self) -> None:
        if panel := self._draft_panel:
            panel.overrule()

    def _explain(self) -> None:
        if card := panel.outcome if (panel := self._draft_panel) else self._card:
            card.why.click()

    def _ask_for_effect(self) -> None:
        from tablekeep.play.typed_lines import EffectLine

        form = EffectLine(lambda: self._sheet.rulebook)
        form.named.connect(self._add_effect)
        form.line.left.connect(partial(self._leave, form))
        self._open(form, "Name a condition or a reminder, and press Enter")
        form.line.setFocus()

    def _leave(self, form: QWidget) -> None:
        if self._panel is form:
            self.dismiss()

    def _add_effect(self, effect: Effect) -> None:
        self._open(None)
        self._perform(AddEffect((self._who,), effect))

    def _perform(self, command: Command) -> None:
        """Runs a command. One that needs no answer leaves an open panel where it is."""
        stage = self._stage
        draft = Draft(stage.fight, command)
        if needs_a_look(draft):
            self._open(self.asking)
            self.asking.perform(stage, command)
        else:
            self._landing = True
            try:
                stage.commit(draft)
            finally:
                self._landing = False
            self._announce(draft)

    def _cancel(self) -> None:
        self.left.emit()
        self.dismiss()

    def _finish(self, draft: Draft) -> None:
        self.left.emit()
        self._open(None)
        self._announce(draft)

    def _announce(self, draft: Draft) -> None:
        self._tell(draft.lines or [f"{draft.label}."])
        if self._panel is None and is_eventful(draft):
            self._show_card(draft)
        self.committed.emit(draft)

    def _show_card(self, draft: Draft) -> None:
        from tablekeep.play.result_card import ResultCard

        if self._card is None:
            self._card = ResultCard()
            self._page.body.insertWidget(1, self._card)
        self.result.hide()
        self._card.show_value(draft)

    def _rested(self, label: str) -> None:
        self._open(None)
        self._tell([f"{label}."])

    def _tell(self, lines: list[str]) -> None:
        self.result.setText("\n".join(lines))
        self._hide_card()
        w.restyle(self.result, tone="")
        self._show_earlier(self._told)
        self._told = [*lines, *self._told][:_EARLIER_LINES]
        for part in (self, self._close, self.result):
            part.show()

    def _hide_card(self) -> None:
        if self._card:
            self._card.show_value(None)

    def _show_earlier(self, lines: list[str]) -> None:
        self._earlier.setText("\n".join(lines))
        self._earlier.setVisible(self._stays and self._panel is None and bool(lines))

    def _open(self, panel: QWidget | None, title: str = "") -> None:
        before, self._panel = self._panel, panel
        focused = self.window().focusWidget()
        inside = focused is not None and self.isAncestorOf(focused)
        if panel is None and inside:
            # Left to itself, Qt would hand the keyboard to whatever is next, and scroll there.
            self.left.emit()
        if before is not None and before is not panel:
            before.hide()
            # Only the panels with a name are used again.
            if not before.objectName():
                before.deleteLater()
        self._title.setText(title)
        self._title.setVisible(bool(title))
        self.result.setVisible(panel is None)
        self._hide_card()
        self._offer_a_miss()
        if panel is not None:
            if self._page.body.indexOf(panel) < 0:
                self._page.body.addWidget(panel)
            self._earlier.hide()
            for part in (self, self._close, panel):
                part.show()
