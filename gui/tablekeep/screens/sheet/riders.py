"""Lets a player change what goes with an attack or an ability, before or after its dice."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.play.asking import AmountBox
from tablekeep.theme import Space
from tablekeep.widgets.pool import Option, OptionButtons, WidgetPool
from tablekeep_rules.engine.fight.fight import ALLY
from tablekeep_rules.engine.procedures.options import ActionOption
from tablekeep_rules.views.turn import Turn

_MORE, _AT_FIRST = "+more", 3


def _is_common(rider: ActionOption) -> bool:
    """Returns whether everyone has it, so that it gives way to the character's own."""
    return rider.owned.entry.kind == "basics"


def _is_a_fact(rider: ActionOption) -> bool:
    return rider.owned.rule.use == "situation"


class Riders(QWidget):
    """Shows the riders, amounts, weapon and targets of a turn, and hides without one."""

    # The intent that is now wanted.
    changed = Signal(object)
    unfolded = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._turn: Turn | None = None
        self._unfolded = False
        self._riders, self._targets = (
            OptionButtons("chip", wrap=True),
            OptionButtons("chip", icon="target"),
        )
        self._amounts = WidgetPool(lambda: AmountBox(self._set_amount), w.column(gap=Space.XS))
        self._weapon: w.DropDown[str] = w.DropDown("Attack with")
        self._riders.picked.connect(self._toggle)
        self._targets.picked.connect(self._aim)
        self._weapon.chosen.connect(self._wield)
        # Its owner puts this before the button that attacks.
        self.whom = w.panel(w.column(w.caption("Attack whom?"), self._targets, gap=6))
        self._wielding = w.panel(w.row(w.caption("Attack with"), (self._weapon, 1)))
        parts = (self._amounts, self._riders, self._wielding)
        self.setLayout(w.column(*parts, gap=6))

    def show_turn(self, turn: Turn | None, *, rolled: bool = False) -> None:
        """Once dice are `rolled`, what was declared before them folds away behind a chip."""
        if not (turn and self._turn and turn.intent.key == self._turn.intent.key):
            self._unfolded = False
        self._turn = turn
        self.setVisible(turn is not None)
        if turn is None:
            self.whom.hide()
            return
        chosen = turn.chosen_riders
        due = sorted(turn.riders, key=lambda e: (not e.applies, _is_common(e), _is_a_fact(e)))
        in_brief = rolled and bool(chosen) and not self._unfolded
        first = [each for each in due[:_AT_FIRST] if each.applies]
        first = [e for e in first if not (in_brief and _is_a_fact(e) and _is_common(e))]
        shown = [each for each in due if self._unfolded or each in first or each in chosen]
        options = [
            Option(e.key, e.owned.name, e.cost, e in chosen, e.owned.entry.text, e.obstacles)
            for e in shown
        ]
        folded = len(due) - len(shown)
        more = Option(_MORE, "More…" if in_brief else f"{folded} more")
        self._riders.show_options(options + [more] * bool(folded or in_brief))
        varied = [each for each in (turn.action, *chosen) if each and each.owned.rule.variable]
        for box, each in self._amounts.paired_with(varied):
            x = turn.x if each is turn.action else each.owned.x
            # Before the dice, the cost on show follows each keystroke.
            box.field.setKeyboardTracking(not rolled)
            box.show_value(
                each.key, f"{each.owned.name}: {each.owned.rule.variable}", x, 1, each.most
            )
        among = [each for each in turn.candidates if turn.attack and each.id != ALLY]
        targets = [
            Option(e.id, e.name, "down" * e.down, e.id in turn.intent.targets) for e in among
        ]
        asks = bool(targets[1:]) and not in_brief
        self.whom.setVisible(asks)
        self._targets.show_options(targets if asks else [])
        self._wielding.setVisible(
            bool(turn.attack and chosen and turn.attacks[1:] and not in_brief)
        )
        if not self._wielding.isHidden():
            self._weapon.set_options([(each.key, each.plan.name) for each in turn.attacks])
            self._weapon.show_value(turn.intent.key)

    def go_to_amount(self) -> bool:
        for amount in self._amounts.shown[:1]:
            amount.field.setFocus(Qt.FocusReason.TabFocusReason)
        return self.isVisible() and bool(self._amounts.shown)

    def toggle_nth(self, place: int) -> None:
        if self.isVisible() and place < len(self._riders.shown):
            self._riders.shown[place].click()

    def _toggle(self, key: str) -> None:
        if not (turn := self._turn):
            return
        if key == _MORE:
            self._unfolded = True
            self.show_turn(turn)
            self.unfolded.emit()
        else:
            self.changed.emit(turn.toggling(key))

    def _set_amount(self, key: str, x: int) -> None:
        if self._turn and self.isVisible():
            self.changed.emit(self._turn.intent.with_amount(key, x))

    def _aim(self, key: str) -> None:
        if turn := self._turn:
            others = tuple(each for each in turn.intent.targets if each != key)
            added = others == turn.intent.targets
            self.changed.emit(replace(turn.intent, targets=(key,) * added + others))

    def _wield(self, key: str) -> None:
        if self._turn:
            self.changed.emit(replace(self._turn.intent, key=key))
