"""The panel that shows the latest thing done from a sheet, and takes second thoughts about it."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.play.quote_line import QuoteLine, go_to_next_quoted
from tablekeep.screens.sheet.attempt import Attempt
from tablekeep.screens.sheet.callout import CalloutView
from tablekeep.screens.sheet.questions import Questions
from tablekeep.screens.sheet.riders import Riders
from tablekeep.theme import CARD_RADIUS, Space, wash
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.painting import paint_rounded
from tablekeep.widgets.pool import WidgetPool
from tablekeep.workspace.stages import Stage
from tablekeep_rules.engine.fight.draft import Answer
from tablekeep_rules.engine.fight.fight import STAND_IN
from tablekeep_rules.engine.procedures.costs import out_of_actions
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.callout import ResultCallout
from tablekeep_rules.views.prompts import untaken_offer
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.turn import Intent
from tablekeep_rules.wording import first_few

_MOST_LINES = 12


class RollPanel(QWidget):
    """Shows one attempt. `current` returns the stage and the sheet as they are at that moment."""

    # The draft that has just landed.
    landed = Signal(object)
    # It has nothing left to show, and this is why.
    closed = Signal(str)
    # Nothing is left to type.
    settled = Signal()
    drop_requested = Signal()

    def __init__(self, current: Callable[[], tuple[Stage, Sheet]]) -> None:
        super().__init__()
        self._current = current
        self.attempt: Attempt | None = None
        self._overruling = self._busy = False
        self.view, self.questions, self.riders = CalloutView(), Questions(), Riders()
        self._undo = w.button("Undo", self.undo)
        self._accept = w.button("Accept", self.accept, kind="primary", tip="Enter")
        self._roll = w.button("Roll for me", self.roll_the_rest, icon="dice", tip="R")
        self._retype = w.button("Type my own die", self.retype, tip="Or just type its number")
        self._more = w.icon_button("edit", "Overrule", self.overrule)
        self._more.setToolTip(w.tooltip("Overrule the result (O), or add a one-off bonus (B)"))
        self.why = w.icon_button("info", "How it was worked out", self._show_working)
        self.why.setCheckable(True)
        self._drop = w.button("It dropped", self.drop_requested.emit, kind="chip", icon="skull")
        self._star = w.icon_button("star", "Keep as a favourite", self._keep_as_favourite)
        self._title, self._detail = w.section(), w.caption(wrap=True)
        self._title.setWordWrap(True)
        self._unapplied = w.caption("Nothing is applied until this is answered.", tone="warn")
        for label in (self._title, self._detail, self._unapplied):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = (self._undo, self._accept, self._roll, self._retype, self._star)
        small = (self._drop, self._more, self.why)
        w.focus_by_tab_only(*buttons, *small)
        self._warning, self._working = w.caption(tone="warn", wrap=True), w.caption(wrap=True)
        self._told, self._doubt = w.body(wrap=True), w.body(tone="warn", wrap=True)
        self._doubt.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._quotes = WidgetPool(QuoteLine, w.column(gap=2))
        self.questions.answered.connect(self._play)
        self.questions.left.connect(self._place_keyboard)
        self.riders.changed.connect(self._intend)
        self.riders.unfolded.connect(self._recall_keyboard)
        for corner in (self.why, self._more):
            policy = corner.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            corner.setSizePolicy(policy)
        head = w.row(self.why, (self._title, 1), self._more, gap=0)
        warnings = (self._unapplied, self._warning, self._doubt)
        top = (head, self.view, self._detail, *warnings, self.questions)
        calls = w.row((self.questions.misses, 999), w.STRETCH, self._drop, gap=2)
        ends = w.row(w.STRETCH, *buttons, w.STRETCH, gap=Space.XS)
        # What is least often wanted comes last, where a short window has to scroll for it.
        rest = (ends, calls, self.questions.amounts, self.riders)
        middle = (self._told, self._quotes, self.riders.whom)
        self.setLayout(w.column(*top, *middle, *rest, self._working, gap=Space.XS, margin=Space.S))

    @property
    def is_waiting(self) -> bool:
        return self.attempt is not None and not self.attempt.has_landed

    def begin(self, attempt: Attempt, answers: Mapping[str, Answer]) -> None:
        self.attempt, self._overruling = attempt, False
        self.questions.forget()
        self._play(answers)

    def follow_sheet(self) -> None:
        """Keeps up with a change that came from elsewhere."""
        if self._busy or not (attempt := self.attempt):
            return
        if attempt.was_finished_elsewhere:
            self._close("")
        elif attempt.was_undone():
            attempt.strike_from_history()
            self._close("")
        elif attempt.has_landed:
            self._show(attempt)
        else:
            self._play(attempt.draft.answers, keyboard=False)

    def follow_undo(self) -> None:
        if self.isVisible() and not self.is_waiting:
            self.follow_sheet()

    def undo(self) -> None:
        if (attempt := self.attempt) and attempt.can_change:
            self._close("")
            attempt.take_back()
            attempt.give_up()

    def _keep_as_favourite(self) -> None:
        if self.attempt:
            self.attempt.keep_as_favourite()

    def accept(self) -> None:
        if self.is_waiting and w.all_understood(self) and (attempt := self.attempt):
            attempt.accepted = True
            if not attempt.has_landed:
                self._play(self.questions.typed_answers())

    def take_offer(self, name: str) -> bool:
        """Takes a reaction that the roll on show offers, and returns whether there was one."""
        if not ((attempt := self.attempt) and attempt.can_change):
            return False
        if key := untaken_offer(attempt.draft, attempt.who, name):
            self.questions.flip(key)
        return bool(key)

    def roll_the_rest(self) -> None:
        if self.is_waiting and self.attempt and self.questions.typed_answers() is not None:
            self.attempt.typing = False
            self.accept()

    def add_rider(self, key: str) -> bool:
        """Adds a rider to the attack on show if no new attack can be meant, and says if it did."""
        attempt = self.attempt
        if not (attempt and attempt.can_change and (turn := attempt.turn) and turn.attack):
            return False
        fight = self._current()[0].fight
        if attempt.has_landed and not out_of_actions(fight, fight[attempt.who]):
            return False
        fits = any(e.key == key and e.applies and e not in turn.chosen_riders for e in turn.riders)
        if fits:
            self._intend(turn.toggling(key))
        return fits

    def retype(self, digit: str = "") -> None:
        """Begins the die that is waited for, or else asks for them all again, to be typed."""
        if self.is_waiting and self.questions.awaits_a_die and self.questions.take_keyboard():
            self.questions.begin_die(digit)
        elif (attempt := self.attempt) and attempt.can_change and attempt.callout.dice:
            attempt.typing, own = True, f"roll|{attempt.who}|"
            self.questions.forget()
            self._play({k: a for k, a in attempt.draft.answers.items() if not k.startswith(own)})
            self.questions.begin_die(digit)

    def overrule(self) -> None:
        if self.attempt:
            self._overruling = True
            self._show(self.attempt)
            self.questions.one_off.open()
            self.questions.go_to_amount()

    def grant(self) -> None:
        self.overrule()
        self.questions.one_off.open()

    def go_to_quoted(self) -> None:
        go_to_next_quoted(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and not event.isAutoRepeat():
            self.accept()
        else:
            super().keyPressEvent(event)

    def _intend(self, intent: Intent) -> None:
        if attempt := self.attempt:
            attempt.wish, attempt.accepted = intent, attempt.accepted or attempt.has_landed
            was_held = attempt.awaits_accept
            self._play(self.questions.typed_answers(), keyboard=False)
            if self.attempt and attempt.awaits_accept != was_held:
                self._place_keyboard()
            else:
                self._recall_keyboard()

    def _recall_keyboard(self) -> None:
        """Takes the keyboard back from the tray, where a click on a chip leaves it."""
        if self.is_waiting and not self.isAncestorOf(self.window().focusWidget() or self):
            self._place_keyboard()

    def _play(self, answers: Mapping[str, Answer] | None, *, keyboard: bool = True) -> None:
        attempt = self.attempt
        if answers is None or self._busy or not (attempt and attempt.can_change):
            return
        if attempt.was_finished_elsewhere:
            self._close("")
            return
        self._busy = True
        try:
            attempt.take_back()
            attempt.play(self._current()[0], answers)
            self._show(attempt)
        except (KeyError, TablekeepError) as error:
            title = attempt.draft.label if hasattr(attempt, "draft") else attempt.title
            attempt.give_up()
            if not title:
                self._close(str(error))
                if isinstance(error, KeyError):
                    raise
            else:
                # The command ran a moment ago, so whatever it names has since left the sheet.
                self._close(f"“{title}” was dropped: the sheet no longer has it.")
            return
        finally:
            self._busy = False
        if keyboard and not self.questions.one_off.line.hasFocus():
            self._place_keyboard()
        if attempt.has_landed:
            self.landed.emit(attempt.draft)

    def _close(self, reason: str) -> None:
        self.attempt = None
        self.closed.emit(reason)

    def _place_keyboard(self) -> None:
        if not (attempt := self.attempt) or attempt.has_landed:
            self.settled.emit()
        elif attempt.awaits_accept and attempt.awaits_damage:
            self.questions.go_to_amount()
        elif attempt.awaits_accept:
            if not self.riders.go_to_amount():
                self._accept.setFocus()
        else:
            self.questions.take_keyboard()

    def _show(self, attempt: Attempt) -> None:
        draft, sheet, turn = attempt.draft, self._current()[1], attempt.turn
        live, landed, held = attempt.can_change, attempt.has_landed, attempt.awaits_accept
        typing = attempt.typing and not (landed or held)
        call = attempt.callout if landed or draft.answers else ResultCallout(attempt.callout.title)
        self.view.show_value(call, sheet.tone, sheet.game.look.typeface)
        self._title.setText(call.title.upper())
        w.show_text(self._detail, "\n".join(filter(None, (call.working, call.detail))))
        is_doubted = held and bool(attempt.doubts)
        self._unapplied.setVisible(not landed and bool(call.total or call.headline))
        self._star.setVisible(turn is not None)
        self._undo.set_text("Undo" if landed else "Cancel")
        self._undo.disable_because("" if live else "Something else has been done since.")
        attacks = turn and turn.attack and not attempt.awaits_damage
        usual = "Attack" if attacks else "Accept"
        self._accept.set_text("Use it anyway" if is_doubted else usual)
        self._accept.setVisible(held and not landed)
        self._roll.setVisible(typing)
        self._retype.setVisible(landed and live and bool(call.dice))
        self._more.setVisible(live and bool(draft.questions))
        self.questions.setVisible(live)
        # Once there is a total its dice are drawn beside it, and their boxes give up their room.
        every = self._overruling
        self.questions.show_draft(
            draft, dice=typing or every, rulings=every, answered=every or not call.total
        )
        self.riders.show_turn(turn if live else None, rolled=bool(call.dice) and not held)
        obstacles = turn.obstacles if turn else []
        w.show_text(self._warning, "\n".join(obstacles) * (not is_doubted))
        w.show_text(self._doubt, "\n".join(obstacles or attempt.doubts) * is_doubted)
        quotes = [each for each in draft.remarks if each.kind == "quote"][:_MOST_LINES]
        for line, quote in self._quotes.paired_with(quotes * landed):
            line.show_value(quote, draft)
        hurt = any((each.kind, each.who) == ("damage", STAND_IN) for each in draft.remarks)
        self._drop.setVisible(landed and hurt)
        # What it will cost is told before the dice, and nothing in that can be rolled yet.
        ahead = [] if landed else [each.text for each in quotes]
        w.show_text(self._told, "\n".join((*ahead, *call.for_the_gm)))
        if not live:
            self.questions.misses.hide()
            self.questions.amounts.hide()
        self._show_working()
        self.update()

    def _show_working(self) -> None:
        """Shows the log's lines when asked, or when they are all that there is to tell."""
        lines = self.attempt.draft.lines if self.attempt and self.attempt.has_landed else []
        call = self.view.callout
        bare = not (call.total or call.headline or self._quotes.shown)
        lines = first_few(lines, _MOST_LINES, "… and {} more.")
        w.show_text(self._working, "\n".join(lines) * (bare or self.why.isChecked()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_rounded(
                painter, QRectF(self.rect()), CARD_RADIUS, wash(self._current()[1].tone, 0.09)
            )
