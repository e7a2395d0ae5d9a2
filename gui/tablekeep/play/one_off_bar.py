"""A roll is given a one-off bonus, advantage or another size of die here."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.play.asking import RollBox
from tablekeep.theme import Space
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.pool import Option, OptionButtons, WidgetPool
from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.engine.fight.draft import Question
from tablekeep_rules.errors import TablekeepError

# What each key adds while a die box has the keyboard.
_BY_KEY = {
    "Up": OneOff(1),
    "Down": OneOff(-1),
    "Shift+Up": OneOff(steps=1),
    "Shift+Down": OneOff(steps=-1),
    "Ctrl+Up": OneOff(advantage=1),
    "Ctrl+Down": OneOff(advantage=-1),
}


class OneOffBar(QWidget):
    """This takes a one-off for any of the rolls on show, and tells `grant` of each change."""

    def __init__(
        self,
        rolls: WidgetPool[RollBox],
        grant: Callable[[Question, OneOff], None],
        done: Callable[[], None],
    ) -> None:
        super().__init__()
        self._rolls, self._grant, self._done = rolls, grant, done
        self._place = 0
        self.line = QLineEdit(placeholderText="+2, adv, dis, -1d")
        self.line.setAccessibleName("One-off")
        self._chips, self._top = OptionButtons("chip"), w.row((self.line, 1))
        self.setLayout(w.column(self._top, self._chips, gap=Space.XS))
        self._chips.picked.connect(self._press)
        self.line.textEdited.connect(self._type)
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        self._shortcuts = {k: QShortcut(QKeySequence(k), rolls, context=within) for k in _BY_KEY}
        for key, shortcut in self._shortcuts.items():
            shortcut.activated.connect(partial(self._add_to_the_focused, key))
        self.hide()

    @cached_property
    def _which(self) -> w.DropDown[int]:
        """Returns the list of rolls, which is slow to make and seldom wanted."""
        which = w.DropDown[int]("The roll that takes the one-off")
        which.chosen.connect(self._turn_to)
        self._top.insertWidget(0, which)
        return which

    def give_up_the_arrows(self, step: Callable[[int], None]) -> None:
        """Has plain Up and Down step through a panel's list instead."""
        for key, by in (("Up", -1), ("Down", 1)):
            self._shortcuts[key].activated.disconnect()
            self._shortcuts[key].activated.connect(partial(step, by))

    def open(self) -> None:
        """Shows the bar for the die box that has the keyboard, or else for the next to fill."""
        if boxes := self._rolls.shown:
            self._which.set_options(
                [(n, each.box.accessibleName()) for n, each in enumerate(boxes)]
            )
            self._chips.show_options(
                [Option(key, str(each).capitalize(), about=key) for key, each in _BY_KEY.items()]
            )
            self.show()
            self._turn_to(_likeliest(boxes))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            try:
                OneOff.read(self.line.text())
            except TablekeepError as error:
                w.refuse(self.line, str(error))
                return
        elif event.key() == Qt.Key.Key_Escape:
            self._set(self._before)
        else:
            super().keyPressEvent(event)
            return
        self._done()
        self.hide()

    @property
    def _roll(self) -> Question:
        return self._rolls.shown[min(self._place, len(self._rolls.shown) - 1)].question

    def _turn_to(self, place: int) -> None:
        self._place = place
        self._before = self._roll.one_off
        self._which.show_value(place)
        self._show_text()
        self.line.setFocus()
        self.line.selectAll()

    def _show_text(self) -> None:
        w.withdraw_refusal(self.line)
        self.line.setText(str(self._roll.one_off))

    def _set(self, one_off: OneOff) -> None:
        self._grant(self._roll, one_off)

    def _type(self, text: str) -> None:
        w.withdraw_refusal(self.line)
        one_off = OneOff()
        # Half a word is no mistake yet.
        with suppress(TablekeepError):
            one_off = OneOff.read(text)
        self._set(one_off)

    def _press(self, key: str) -> None:
        self._set(self._roll.one_off.plus(_BY_KEY[key]))
        self._show_text()
        for chip in self._chips.shown:
            chip.setChecked(False)

    def _add_to_the_focused(self, key: str) -> None:
        self._place = _likeliest(self._rolls.shown)
        self._which.show_value(self._place)
        self._press(key)


def _likeliest(boxes: Sequence[RollBox]) -> int:
    return max(range(len(boxes)), key=lambda n: (boxes[n].box.hasFocus(), boxes[n].question.open))
