"""The block in which a player types what the GM calls out when their character is attacked."""

from __future__ import annotations

import textwrap
from functools import partial
from random import random

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import BlockView, Personalise, RequestHandler
from tablekeep.theme import CARD_RADIUS, Space, colour, scaled, wash
from tablekeep.widgets.painting import paint_rounded, text_width
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep_rules.dice.typed_number import Reading, read_called
from tablekeep_rules.engine.commands.attacked import NO_NUMBER, THEIR_DAMAGE, Attacked
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.fight import STAND_IN
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.views.attacked import RANGES, AttackedForm, attacked_form, defence_words
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import Lit


class AttackedBlock(BlockView):
    """Takes the GM's roll and damage. In the tracker's fights it hides, as the foes roll there."""

    def __init__(self, block: SheetBlock, ask: RequestHandler | None) -> None:
        super().__init__(block, ask)
        self._who, self._tone = "", "accent"
        self._form = AttackedForm(False, {}, {}, {})
        self._defender: Creature | None = None
        self._verb = ""
        self._victim, self._range, self._kinds = "", RANGES[0], set[str]()
        self._roll, self._roll_row = self._box("Their roll", "Leave it empty if it hits anyway.")
        tip = "The attacker’s own number, before anything of yours comes off it."
        self._needs, self._needs_row = self._box("They need", tip)
        self._damage, damage_row = self._box(THEIR_DAMAGE, "Before armour. It can wait for a hit.")
        self._roll.returnPressed.connect(self._leave_roll)
        self._needs.returnPressed.connect(self._damage.setFocus)
        self._damage.returnPressed.connect(self._defend)
        self._victims, self._sorts = OptionButtons("chip"), OptionButtons("chip")
        self._victims.picked.connect(self._aim)
        self._sorts.picked.connect(self._sort)
        self._go = w.button("", self._defend, kind="primary", tip="Enter. H comes back here.")
        self._go.setMinimumWidth(scaled(80))
        tip = "Nothing on the sheet is marked as used for defending."
        self._train = w.button("Add a defence…", self._add_defence, kind="quiet", tip=tip)
        self._reminder = w.body(wrap=True)
        rows = (self._roll_row, self._reminder, self._needs_row, damage_row)
        parts = (self._victims, *rows, self._sorts, self._go, self._train)
        self._card = w.panel(w.column(*parts, gap=6, margin=Space.M))
        self.setLayout(w.column(w.section("I am attacked"), self._card, gap=6))

    def _box(self, name: str, tip: str) -> tuple[QLineEdit, QWidget]:
        box = QLineEdit()
        box.setAccessibleName(name)
        box.setToolTip(w.tooltip(tip))
        box.setAlignment(Qt.AlignmentFlag.AlignCenter)
        box.setFixedWidth(scaled(64))
        box.textChanged.connect(partial(self._withdraw_refusal, box))
        return box, w.panel(w.row(w.body(name), w.STRETCH, box))

    def _leave_roll(self) -> None:
        is_wanted = self._form.asks_for_number and self._roll.text().strip()
        (self._needs if is_wanted else self._damage).setFocus()

    def _clear(self) -> None:
        for box in (self._roll, self._needs, self._damage):
            box.clear()

    def _withdraw_refusal(self, box: QLineEdit, text: str) -> None:
        w.withdraw_refusal(box)

    def show_sheet(self, sheet: Sheet, lit: Lit | None) -> bool:
        form, self._defender = attacked_form(sheet.who), sheet.who
        if (sheet.who.id, form, sheet.tone) != (self._who, self._form, self._tone):
            if sheet.who.id != self._who:
                self._clear()
                self._range, self._kinds = RANGES[0], set()
            self._who, self._form, self._tone = sheet.who.id, form, sheet.tone
            self._victim = self._victim if self._victim in form.victims else self._who
            self._roll_row.setVisible(form.asks_for_roll)
            self._needs_row.setVisible(form.asks_for_number)
            self._train.setVisible(bool(form.untrained))
            self._reminder.setText(form.reminder)
            self._show_choices()
            self.update()
        elif self._words() != self._verb:
            self._show_verb()
        return STAND_IN in sheet.fight.combatants

    def take_keyboard(self) -> None:
        (self._roll if self._form.asks_for_roll else self._damage).setFocus()

    def _show_choices(self) -> None:
        form = self._form
        victims = [
            Option(key, name, checked=key == self._victim) for key, name in form.victims.items()
        ]
        self._victims.show_options(victims if len(victims) > 1 else [])
        self._reminder.setVisible(bool(form.reminder) and self._victim == self._who)
        chosen, sorts = {self._range, *self._kinds}, form.ranges | form.kinds
        self._sorts.show_options(
            [Option(k, name, checked=k in chosen) for k, name in sorts.items()]
        )
        self._show_verb()

    @property
    def _tags(self) -> tuple[str, ...]:
        return self._range, *sorted(self._kinds & self._form.kinds.keys())

    def _words(self) -> str:
        is_mine = self._victim == self._who
        if self._defender and is_mine:
            return defence_words(self._defender, self._tags)
        return "See what I can do"

    def _show_verb(self) -> None:
        verb = self._verb = self._words()
        room = max(self.width() - 2 * (Space.M + Space.L), scaled(80))
        letters = len(verb) * room // max(text_width(verb, bold=True), 1)
        self._go.set_text(textwrap.fill(verb, max(letters, 1)))
        self._go.setAccessibleName(verb)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_verb()

    def _add_defence(self) -> None:
        if self.ask:
            self.ask(Personalise("slot", self._form.untrained))

    def _aim(self, victim: str) -> None:
        self._victim = victim
        self._show_choices()

    def _sort(self, tag: str) -> None:
        if tag in RANGES:
            self._range = tag
        else:
            self._kinds ^= {tag}
        self._show_choices()

    def _read(self, box: QLineEdit) -> Reading | None:
        """Returns the box's number, or None if it is empty. Other text is refused there."""
        if box.isHidden() or not box.text().strip():
            return None
        try:
            return read_called(box.text(), random)
        except TablekeepError as error:
            w.refuse(box, str(error))
            box.setFocus()
            raise

    def _defend(self) -> None:
        try:
            roll, needs, damage = map(self._read, (self._roll, self._needs, self._damage))
        except TablekeepError:
            return
        if roll and self._form.asks_for_number and not needs:
            w.refuse(self._needs, NO_NUMBER)
            self._needs.setFocus()
            return
        command = Attacked(
            self._who,
            self._victim,
            roll.value if roll else None,
            str(damage.value) if damage else "",
            self._tags,
            " · ".join(each.working for each in (roll, needs, damage) if each and each.working),
            needs.value if needs else None,
        )
        self._clear()
        self._kinds = set()
        self._aim(self._who)
        if self.ask:
            self.ask(command)

    def paintEvent(self, event: QPaintEvent) -> None:
        # The colour changes with the theme as well as with the character.
        if (
            ground := f"QPushButton {{ background: {colour(self._tone).name()}; }}"
        ) != self._go.styleSheet():
            self._go.setStyleSheet(ground)
        with QPainter(self) as painter:
            edge = QRectF(self._card.geometry()).adjusted(0.5, 0.5, -0.5, -0.5)
            paint_rounded(painter, edge, CARD_RADIUS, wash(self._tone), edge=colour(self._tone))
