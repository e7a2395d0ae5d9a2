"""The favourite rolls, as buttons on the Dice screen and on every sheet."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep.workspace.rolls import Favourite, RollHistory
from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.errors import TablekeepError

_LONGEST_NAME = 36


class Favourites(QWidget):
    """Hands `roll` the favourite that is clicked. A new one starts from the `suggested` dice."""

    def __init__(
        self,
        rolls: RollHistory,
        roll: Callable[[Favourite], None],
        suggested: Callable[[], str] = str,
        *beside: QWidget,
    ) -> None:
        super().__init__()
        self._rolls, self._roll, self._suggested = rolls, roll, suggested
        self._who = ""
        self._buttons = w.FlowLayout(gap=Space.XS)
        add = w.button("Favourite", self._ask, kind="chip", icon="plus", tip="Save some dice")
        self._line = QLineEdit(placeholderText="Fireball: 8d6, then Enter")
        self._line.setAccessibleName("New favourite roll")
        self._line.returnPressed.connect(self._save)
        w.for_one_item(self._line)
        self._line.textEdited.connect(lambda: w.withdraw_refusal(self._line))
        w.shortcut_within(self._line, "Esc", self._line.hide)
        self.setLayout(
            w.column(
                self._buttons,
                w.row(*beside, add, w.STRETCH, gap=Space.XS),
                self._line,
                gap=Space.XS,
            )
        )
        self._line.hide()
        rolls.favourites_changed.connect(self._show)
        self._show()

    def show_character(self, character_id: str) -> None:
        """Shows that character's own favourites too."""
        self._who = character_id
        self._show()

    def _show(self) -> None:
        w.clear(self._buttons)
        for each in self._rolls.favourites:
            if each.who not in ("", self._who):
                continue
            what = ": ".join(filter(None, (each.name, each.dice)))
            tip = f"{what}\nRight-click or press Del to remove it."
            name = each.name[:_LONGEST_NAME]
            button = w.button(name, partial(self._roll, each), kind="chip", icon="star", tip=tip)
            remove = QAction("Remove", button)
            remove.setShortcuts(w.keys_for("Del"))
            remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            remove.triggered.connect(
                partial(self._remove, each), Qt.ConnectionType.QueuedConnection
            )
            button.addAction(remove)
            button.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            self._buttons.addWidget(button)

    def _ask(self) -> None:
        self._line.setText(self._suggested())
        self._line.show()
        self._line.setFocus()

    def _save(self) -> None:
        name, _, dice = (part.strip() for part in self._line.text().rpartition(":"))
        try:
            if dice or name:
                Expression(dice)
        except TablekeepError as error:
            w.refuse(self._line, str(error))
            return
        self._line.hide()
        if dice:
            self._rolls.add_favourite(Favourite(name or dice, dice))

    def _remove(self, favourite: Favourite, checked: bool = False) -> None:
        self._rolls.keep_favourites([each for each in self._rolls.favourites if each != favourite])
