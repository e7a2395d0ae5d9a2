"""The column beside a sheet: the latest result or a form, over what has happened tonight."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget
from shiboken6 import isValid

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import OpenForm, Personalise, Request
from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.shell.preferences import Setting
from tablekeep.shell.window import MainWindow
from tablekeep.theme import Space
from tablekeep.widgets.overrides import raises_safely
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep.workspace import Workspace
from tablekeep.workspace.rolls import Favourite
from tablekeep.workspace.stages import RunningFight, Stage
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.commands import AddEffect, Command, Rider, RollCheck
from tablekeep_rules.engine.commands.alone import DropTarget, RollDice
from tablekeep_rules.engine.fight.draft import Answer, Draft
from tablekeep_rules.engine.procedures.reactions import React, reactions_of
from tablekeep_rules.views.adjusting import AdjustedNumber
from tablekeep_rules.views.lines import Doing
from tablekeep_rules.views.prompts import needs_a_look, untaken_offer
from tablekeep_rules.views.sheet import Sheet

if TYPE_CHECKING:
    from tablekeep.play.rest import RestPanel
    from tablekeep.screens.sheet.attempt import Attempt
    from tablekeep.screens.sheet.roll_panel import RollPanel
    from tablekeep_rules.engine.commands.quoted import RollQuoted
    from tablekeep_rules.views.turn import Intent

_HINT = "Click a stat, an attack or an ability to roll it. Right-click a number to adjust it."
_REAL_DICE = Setting("real_dice")


class _TrayPage(w.ScrollPage):
    """A scrolling page that its contents fill. A tall result pushes the rest out of sight."""

    def __init__(self, *parts: w.Part) -> None:
        super().__init__(*parts, gap=Space.S, margin=0, fill=True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.verticalScrollBar().rangeChanged.connect(self._follow_keyboard)

    def _follow_keyboard(self) -> None:
        """Scrolls to the focus, or in a short window a die box would be out of sight."""
        QTimer.singleShot(0, self, self._reveal_focus)

    def _reveal_focus(self) -> None:
        if (focused := self.window().focusWidget()) and self.isAncestorOf(focused):
            self.ensureWidgetVisible(focused, 0, Space.S)

    def show_the_top(self) -> None:
        self.verticalScrollBar().setValue(0)


class Tray(w.Card):
    """Plays whatever the sheet asks for. It never blocks the sheet."""

    committed = Signal(object)
    # The player is done here, and the keyboard can go back to the sheet.
    left = Signal()

    def __init__(self, workspace: Workspace, undoing: SheetUndo) -> None:
        self._title, self.message = w.heading(wrap=True), w.muted(_HINT, wrap=True)
        self._close = w.icon_button("close", "Close the tray", self.dismiss)
        self._panels = w.column(w.row((self._title, 1), self._close), self.message)
        self._result = w.panel(self._panels)
        self._page = _TrayPage(self._result)
        # The sheet puts its favourites and the evening's lines here.
        self.below = self._page.body
        tip = "A click then asks for your dice, instead of rolling them."
        self.real_dice = w.toggle_chip("I roll real dice", self._keep_habit, icon="dice", tip=tip)
        w.focus_by_tab_only(self.real_dice, self._close)
        self._unfinished = OptionButtons("primary", icon="clock", wrap=True)
        self._unfinished.picked.connect(self._take_up)
        super().__init__(self._unfinished, (self._page, 1), margin=Space.S)
        self.setAccessibleName("Play tray")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._workspace, self._undoing = workspace, undoing
        self._panel: QWidget | None = None
        self._who = self._weapon = ""
        self._open(None)
        workspace.rolls.unfinished_changed.connect(self._show_unfinished)

    @cached_property
    def rolling(self) -> RollPanel:
        from tablekeep.screens.sheet.roll_panel import RollPanel

        panel = RollPanel(lambda: (self._stage, self._sheet))
        panel.setObjectName("rolling")
        panel.landed.connect(self._note_roll)
        panel.landed.connect(self.committed)
        panel.landed.connect(self._page.show_the_top)
        panel.closed.connect(self._tell)
        panel.settled.connect(self._settle_keyboard)
        # The stack moves on only after the sheet has heard of an undo.
        stack = self._workspace.undo_stack
        stack.indexChanged.connect(panel.follow_undo, Qt.ConnectionType.QueuedConnection)
        panel.drop_requested.connect(lambda: self.ask(DropTarget(self._who)))
        return panel

    def _note_roll(self) -> None:
        attempt = self.rolling.attempt
        if attempt and attempt.turn and attempt.turn.attack:
            self._weapon = attempt.turn.attack.key
        if attempt and attempt.changed_nothing:
            self._undoing.note_roll(attempt, partial(self._close_card, attempt))

    def _close_card(self, attempt: Attempt) -> None:
        # A sheet's own window may have been closed since the roll.
        if isValid(self) and self._is_rolling and self.rolling.attempt is attempt:
            self.rolling.undo()

    @cached_property
    def _resting(self) -> RestPanel:
        from tablekeep.play.rest import RestPanel

        panel = RestPanel(self._workspace)
        panel.setObjectName("resting")
        panel.done.connect(self._tell_of_rest)
        return panel

    def _tell_of_rest(self, label: str) -> None:
        own = self._workspace.get(Character, self._who)
        lines = (
            each for each in diary.latest_first(own.diary if own else {}) if each.text == label
        )
        self._tell(f"{label}: {next((each.result for each in lines), '') or 'no change'}.")

    @property
    def _is_rolling(self) -> bool:
        return self._panel is not None and self._panel.objectName() == "rolling"

    def keys(self) -> dict[str, Callable[[], None]]:
        """Returns what each key does to the roll on show. They work from anywhere on the sheet."""
        acts: dict[str, Callable[[RollPanel], object]] = {
            "M": lambda panel: panel.questions.call_a_miss(),
            "R": lambda panel: panel.roll_the_rest(),
            "O": lambda panel: panel.overrule(),
            "Y": lambda panel: panel.why.click(),
            "B": lambda panel: panel.grant(),
            "Q": lambda panel: panel.go_to_quoted(),
        }
        keys = {key: partial(self._on_the_roll, act) for key, act in acts.items()}
        keys |= {f"Alt+{n + 1}": partial(self._toggle_rider, n) for n in range(9)}
        return {**keys, **{digit: partial(self._begin_die, digit) for digit in "0123456789="}}

    def _on_the_roll(self, act: Callable[[RollPanel], object]) -> None:
        if self._is_rolling:
            act(self.rolling)

    def _toggle_rider(self, place: int) -> None:
        self._on_the_roll(lambda panel: panel.riders.toggle_nth(place))

    def _begin_die(self, digit: str) -> None:
        self._on_the_roll(lambda panel: panel.retype(digit))

    def show_sheet(self, stage: Stage, sheet: Sheet) -> None:
        self._stage, self._sheet = stage, sheet
        if sheet.who.id != self._who:
            self._who, self._weapon = sheet.who.id, ""
            self.dismiss()
        elif self._is_rolling:
            self.rolling.follow_sheet()
        elif show := getattr(self._panel, "show_sheet", None):
            show(sheet)

    def ask(self, request: Request) -> None:
        match request:
            case AdjustedNumber():
                from tablekeep.screens.sheet.adjuster import Adjuster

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
                self._attempt(RollCheck(self._who, key))
            case Doing("reaction", key):
                self._react(key)
            case Doing("rider", key) if self._is_rolling and self.rolling.add_rider(key):
                pass
            case Doing():
                self._attempt(self._intent(request))
            case _:
                assert not isinstance(request, Personalise)
                self._perform(request)

    def _react(self, key: str) -> None:
        """Takes a reaction where it is on offer, or else against something on the table."""
        name, stage = reactions_of(self._sheet.who)[key].name, self._stage
        if self._is_rolling and self.rolling.take_offer(name):
            return
        if (
            isinstance(stage, RunningFight)
            and (last := stage.last_draft())
            and (offer := untaken_offer(last, self._who, name))
        ):
            self._take_in_fight(stage, last.answering({offer: True}), name)
        else:
            self._attempt(React(self._who, key))

    def _take_in_fight(self, running: RunningFight, draft: Draft, name: str) -> None:
        """Plays the fight's last step again. Any new dice or choices are the tracker's to ask."""
        if draft.complete:
            running.commit(draft, replacing=True)
            self._tell(f"{name} is taken, and the fight’s last step is worked out again.")
        else:
            self._tell(f"{name} needs more dice or a choice, so take it in the fight.")

    def play_favourite(self, favourite: Favourite) -> None:
        from tablekeep_rules.views.turn import Intent

        if favourite.kind:
            riders = tuple(Rider(*each) for each in favourite.riders)
            self._attempt(Intent(favourite.kind, favourite.key, (), riders))
        else:
            self.ask(RollDice(self._who, favourite.name, favourite.dice))

    def _intent(self, doing: Doing) -> Intent:
        """Returns what a click means. A rider goes with the last weapon that suits it."""
        from tablekeep_rules.views.turn import Intent, Turn, usual_intent

        if doing.kind == "action":
            return Intent("action", doing.key)
        if doing.kind == "attack":
            self._weapon = doing.key
            return Intent("attack", doing.key)
        fight, who = self._stage.fight, self._sheet.who
        turn = Turn(fight, who, usual_intent(fight, who, self._weapon, ()))
        return turn.attack_with(doing.key, ()) or Intent()

    def _perform(self, command: Command) -> None:
        """Runs a command. A mere adjustment leaves a form or an unfinished roll open."""
        waiting = self.rolling.is_waiting if self._is_rolling else self._panel is not None
        if waiting and self._is_adjustment(draft := Draft(self._stage.fight, command)):
            self._new_attempt(command).play(self._stage, {})
            w.show_text(self.message, "\n".join(draft.lines) or f"Done: {draft.label}.")
        else:
            self._attempt(command)

    def _is_adjustment(self, draft: Draft) -> bool:
        falls = draft.after[self._who].down != draft.before[self._who].down
        return not (needs_a_look(draft) or draft.remarks or falls)

    def _new_attempt(self, wish: Command | Intent) -> Attempt:
        from tablekeep.screens.sheet.attempt import Attempt

        return Attempt(self._workspace, self._undoing, self._who, wish)

    def _attempt(self, wish: Command | Intent) -> None:
        attempt = self._new_attempt(wish)
        attempt.typing = self.real_dice.isChecked()
        self._begin(attempt, {})

    def _begin(self, attempt: Attempt, answers: Mapping[str, Answer]) -> None:
        self.rolling.attempt = attempt
        self._open(self.rolling)
        self._page.show_the_top()
        self.rolling.begin(attempt, answers)

    def _show_unfinished(self) -> None:
        """Offers each of the character's unfinished rolls, but for the one on show."""
        shown = self.rolling.attempt if self._is_rolling else None
        about = "It waits for a die or a choice, and nothing of it is applied yet."
        self._unfinished.show_options(
            [
                Option(key, f"Finish “{each.title}”", about=about)
                for key, each in self._workspace.rolls.unfinished.items()
                if each.who == self._who and not (shown and shown.key == key)
            ]
        )

    def _take_up(self, key: str) -> None:
        from tablekeep_rules.engine.fight.recalling import unfinished

        kept = self._workspace.rolls.unfinished[key]
        self.setFocus()
        if (found := unfinished(kept.record)) is None:
            self._workspace.rolls.keep_unfinished(key, None)
            self._tell(f"“{kept.title}” was dropped: its record cannot be read.")
            return
        attempt = self._new_attempt(found[0])
        attempt.key, attempt.title, attempt.typing = key, kept.title, kept.typing
        attempt.is_kept = True
        self._begin(attempt, found[1])

    def dismiss(self) -> None:
        self._tell("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    @raises_safely
    def showEvent(self, event: QShowEvent) -> None:
        if isinstance(window := self.window(), MainWindow):
            self.real_dice.setChecked(bool(window.preferences[_REAL_DICE]))

    def _keep_habit(self, real_dice: bool) -> None:
        if isinstance(window := self.window(), MainWindow):
            window.preferences[_REAL_DICE] = "yes" * real_dice

    def _settle_keyboard(self) -> None:
        if self._has_keyboard:
            self.left.emit()

    @property
    def _has_keyboard(self) -> bool:
        focused = self.window().focusWidget()
        return focused is not None and self._result.isAncestorOf(focused)

    def roll_quoted(self, command: RollQuoted) -> None:
        self._attempt(command.among(self._stage.fight))

    def home_for_rows(self) -> tuple[Workspace, Campaign | None]:
        return self._workspace, self._workspace.campaign_of(self._sheet.source)

    def keep_row(self, files: Sequence[Item], label: str) -> bool:
        return self._workspace.save(*files, label=label)

    def take_keyboard(self) -> None:
        self.setFocus()

    def _ask_for_effect(self) -> None:
        from tablekeep.play.typed_lines import EffectLine

        form = EffectLine(lambda: self._sheet.rulebook)
        form.named.connect(self._add_effect)
        form.line.left.connect(partial(self._leave, form))
        self._open(form, "Name a condition, a friend’s effect or a bonus")
        form.line.setFocus()

    def _leave(self, form: QWidget) -> None:
        if self._panel is form:
            self.dismiss()

    def _add_effect(self, effect: Effect) -> None:
        self._attempt(AddEffect((self._who,), effect))

    def _tell(self, message: str) -> None:
        self._open(None)
        w.show_text(self.message, message or _HINT)

    def _open(self, panel: QWidget | None, title: str = "") -> None:
        before, self._panel = self._panel, panel
        if before is not None and before is not panel:
            # Left to itself, Qt would hand the keyboard to whatever is next, and scroll there.
            self._settle_keyboard()
            before.hide()
            # Only the panels with a name are used again.
            if not before.objectName():
                before.deleteLater()
        self._show_unfinished()
        self._title.setText(title)
        self._title.setVisible(panel is not None and not self._is_rolling)
        self.message.setVisible(panel is None)
        self._close.setVisible(panel is not None and not self._is_rolling)
        if panel is not None:
            if self._panels.indexOf(panel) < 0:
                self._panels.addWidget(panel)
            panel.show()
