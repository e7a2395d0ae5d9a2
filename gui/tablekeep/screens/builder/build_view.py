"""The steps of one character's build, with the sheet beside them."""

from __future__ import annotations

from collections.abc import Hashable
from random import Random

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut

from tablekeep import widgets as w
from tablekeep.screens.builder.levels import GainsCard
from tablekeep.screens.builder.option_card import OptionButton
from tablekeep.screens.builder.section import SectionHost
from tablekeep.screens.builder.session import Session
from tablekeep.screens.builder.step_view import StepView
from tablekeep.screens.builder.tabs import TabRow
from tablekeep.screens.sheet.allow_button import AllowButton
from tablekeep.screens.sheet.view import SheetView
from tablekeep.theme import Space, scaled
from tablekeep.widgets.tabbing import READ_LAST
from tablekeep_rules.building import Guide, edits, purse
from tablekeep_rules.building.pages import LEVELS
from tablekeep_rules.building.sections import Edit, Tab
from tablekeep_rules.documents.diary import latest_first
from tablekeep_rules.packs.build_steps import GEAR
from tablekeep_rules.packs.coins import price_of
from tablekeep_rules.views.lines import in_brief

_SHEET_WIDTH, _WIDEST = 344, 1560
# Any narrower, and the sheet takes turns with the steps.
_ROOM_FOR_BOTH = 940
_SENTENCES_SHOWN = 2
_TONES = {"done": "good", "open": "muted", "warn": "warn"}


class BuildView(w.LivePage):
    """Shows a character's pages as tabs, with the sheet beside them and advice below."""

    done = Signal()
    # Back was pressed on the first step, before anything was chosen.
    left_at_start = Signal()

    def __init__(self, session: Session, random: Random) -> None:
        super().__init__()
        self._session, self._random = session, random
        self._step, self._level = "", 1
        self._game: object = None
        self._payer = ("", False)
        self._level_label = w.muted("Level")
        self._level_field = w.NumberField("Level", 1, low=0)
        self._level_field.valueChanged.connect(self._set_level)
        self._complete = w.button(
            "Finish for me",
            self._choose_the_rest,
            icon="dice",
            tip="Makes a sensible choice for all that is still open, and keeps yours.",
        )
        self._peek = w.toggle_chip("Sheet", self._arrange, icon="eye")
        self._header = w.PageHeader(
            "",
            "",
            self._level_label,
            self._level_field,
            self._complete,
            self._peek,
            w.button("Done", self.done.emit, icon="check"),
        )
        self._tabs = TabRow()
        self._tabs.chosen.connect(self.show_step)
        self._view = StepView(SectionHost(self._apply, self._show_level, self._move_on, random))
        self._sheet = SheetView()
        self._gains = GainsCard()
        self._gains.hide()
        self._beside = w.ScrollPage(self._gains, self._sheet, gap=Space.M, margin=0)
        self._beside.setProperty(READ_LAST, True)
        # The sheet follows once the click has been answered.
        self._sheet_due = QTimer(self, singleShot=True, interval=0)
        self._sheet_due.timeout.connect(self._show_sheet)
        self._advice = w.body(wrap=True)
        self._allow = AllowButton(session.workspace)
        self._purse = w.muted()
        tip = "Switch this off for what was found, or where the GM waives the price."
        self._pay = w.toggle_chip("Pay listed prices", icon="bag", tip=tip)
        self._back = w.button("Back", self._go_back, icon="left", kind="quiet")
        self._next = w.button("Next", self._go_on, kind="primary", tip="Ctrl+Enter")
        onward = QShortcut(self)
        onward.setKeys([QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")])
        onward.activated.connect(self._go_on)
        layout = w.column(
            self._header,
            self._tabs,
            (w.row((self._view, 1), self._beside, gap=Space.M), 1),
            w.row(self._pay, self._purse, w.STRETCH),
            w.row((self._advice, 1), self._allow, self._back, self._next),
            gap=Space.M,
        )
        layout.setContentsMargins(Space.XL, Space.L, Space.XL, Space.M)
        self.setLayout(w.centred(layout, _WIDEST))
        self.setFocusProxy(self._next)
        session.changed.connect(self.fall_behind)

    def forget(self) -> None:
        """Drops the present step, so that the next character opens where it needs to."""
        self._step = ""
        self._view.forget()
        self._peek.setChecked(False)

    def show_step(self, step: str, level: int | None = None) -> None:
        w.commit_edits(self)
        if guide := self._session.guide:
            self._turn_to(guide, step, level)
            self._peek.setChecked(False)
            self.refresh()
            self.focus_step()

    def focus_step(self) -> None:
        if form := self._view.opening_form():
            form.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self._focus_open()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _focus_open(self) -> bool:
        """Focuses what is open. A finished step is left alone, so that Enter cannot undo it."""
        guide = self._session.guide
        invited = guide and self._step in guide.pages and guide.invites(self._step)
        return bool(invited) and self._view.focus_open()

    def _move_on(self) -> None:
        if not self._focus_open():
            self._next.setFocus()

    def _turn_to(self, guide: Guide, step: str, level: int | None = None) -> None:
        self._step = step
        self._level = min(guide.open_levels(), default=guide.character.level)
        if level is not None:
            self._level = level

    def _show_level(self, level: int) -> None:
        self.show_step(LEVELS, level)

    def _apply(self, edit: Edit, label: str, merge_key: Hashable) -> None:
        w.commit_edits(self)
        pressed = self.window().focusWidget()
        try:
            self._session.apply(self._billing(edit), label, merge_key)
        except purse.CannotPayError as error:
            self._session.workspace.told.emit(str(error))
            self.refresh()
            return
        card = pressed if isinstance(pressed, OptionButton) else None
        # Qt hands the keyboard from a card that has gone to a neighbour, where Enter may undo it.
        if card and not card.isVisible() and not self._view.has_question():
            self._move_on()
        self._view.settle(take_keyboard=card is not None)

    def _billing(self, edit: Edit) -> Edit:
        if not (guide := self._session.guide) or self._pay.isHidden():
            return edit
        rulebook, free = guide.rulebook, not self._pay.isChecked()
        return lambda who: purse.billed(who, edit(who), rulebook, free=free)

    def _show_purse(self, guide: Guide) -> None:
        who, rulebook = guide.character, guide.rulebook
        # The gear that someone above level 0 starts with was come by before play began.
        has_past = any(line.kind != "level" for line in latest_first(who.diary))
        pays = has_past or edits.has_been_played(who) or not who.level
        if self._payer != (who.id, pays):
            self._payer = (who.id, pays)
            self._pay.setChecked(pays)
        is_shop = any(step.id == GEAR for step in guide.pages[self._step].steps) and any(
            price_of(item, rulebook.game) for item in rulebook.among("item")
        )
        self._pay.setVisible(is_shop)
        w.show_text(self._purse, purse.balance_text(who, rulebook.game) if is_shop else "")

    def refresh(self) -> None:
        if not (guide := self._session.guide):
            return
        character = guide.character
        if self._step not in guide.pages:
            wanting = (step for step in guide.pages if guide.problems_in(step))
            first = next(iter(guide.pages))
            self._turn_to(guide, next(wanting, first) if self._session.saved else first)
        self._level = min(self._level, character.level)
        self._header.show_value(character.name or "New character", guide.sheet.headline)
        level, game = character.level, guide.rulebook.game
        for part in (self._level_label, self._level_field):
            part.setVisible(game.has_levels)
        with QSignalBlocker(self._level_field):
            self._level_field.setRange(
                min(game.levels.lowest, level), max(game.levels.highest, level)
            )
            self._level_field.setValue(level)
        tabs = [Tab(s.id, s.title, s.summary, guide.state(s.id)) for s in guide.pages.values()]
        self._tabs.show_tabs(tabs, self._step)
        # A game that has been edited may ask for other stats and fields.
        if game is not self._game:
            self._game = game
            self._view.forget()
        place = (character.id, self._step, self._level if self._step == LEVELS else 0)
        self._view.show_sections(place, guide.sections(self._step, self._level))
        self._show_footer(guide)
        self._show_purse(guide)
        self._sheet_due.start()

    def _show_footer(self, guide: Guide) -> None:
        onward = guide.onward(self._step, self._level)
        if onward is None:
            self._next.set_text("Open the sheet")
        elif onward[0] == self._step:
            self._next.set_text(f"Next: Level {onward[1]}")
        else:
            self._next.set_text(f"Next: {guide.pages[onward[0]].title}")
        at_start = self._step == next(iter(guide.pages)) and self._session.saved
        self._back.disable_because("This is the first step." if at_start else "")
        advice = guide.advice(self._step if onward else "", self._level)
        self._advice.setText(in_brief(advice.sentences, _SENTENCES_SHOWN))
        self._advice.setToolTip(w.tooltip("\n".join(advice.sentences)))
        w.restyle(self._advice, tone=_TONES[advice.state])
        problems = guide.problems_in(self._step) if onward else guide.problems
        self._allow.offer(guide.character.id, [str(p) for p in problems if p.kind != "open"])

    def _go_on(self) -> None:
        w.commit_edits(self)
        self._next.setFocus()
        if (guide := self._session.guide) and (onward := guide.onward(self._step, self._level)):
            self.show_step(*onward)
        else:
            self.done.emit()

    def _go_back(self) -> None:
        steps = list(self._session.guide.pages) if self._session.guide else [self._step]
        if index := steps.index(self._step):
            self.show_step(steps[index - 1])
        else:
            self.left_at_start.emit()

    def _set_level(self, level: int) -> None:
        if guide := self._session.guide:
            rulebook = guide.rulebook
            self._session.apply(
                lambda who: edits.at_level(who, level, rulebook, starting=True), "Set level"
            )

    def _choose_the_rest(self) -> None:
        if guide := self._session.guide:
            rulebook, random = guide.rulebook, self._random
            w.commit_edits(self)
            self._session.apply(lambda who: Guide(who, rulebook).completed(random), "Finish for me")
            self._view.settle(take_keyboard=False)
            if not guide.character.name:
                self.show_step(next(reversed(guide.pages)))

    def _arrange(self, _: bool = False) -> None:
        both = self.width() >= scaled(_ROOM_FOR_BOTH)
        peeking = self._peek.isChecked() and not both
        self._peek.setVisible(not both)
        self._view.setVisible(not peeking)
        self._beside.setVisible(both or peeking)
        width = max(scaled(_SHEET_WIDTH), min(self.width(), scaled(_WIDEST)) * 3 // 10)
        self._beside.setMinimumWidth(width if both else 0)
        self._beside.setMaximumWidth(width if both else self.width())
        holder = self._beside.body if both else self._view.body
        if holder.indexOf(self._gains) < 0:
            holder.insertWidget(0 if both else -1, self._gains)
        self._sheet_due.start()

    def _show_sheet(self) -> None:
        if guide := self._session.guide:
            gains = guide.gains_at(self._level) if self._step == LEVELS else []
            self._gains.show_gains(self._level, gains)
            if not self._beside.isHidden() and self._sheet.sheet is not guide.sheet:
                self._sheet.show_sheet(guide.sheet)
