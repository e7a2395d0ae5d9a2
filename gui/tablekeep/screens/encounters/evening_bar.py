"""A bar above the builder puts an encounter in an evening, in its place, with a rest after it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep_rules.documents.campaign import RESTS, Encounter
from tablekeep_rules.editing.prep.evenings import encounters_with, evenings, moved


class EveningBar(QWidget):
    """This bar edits where an encounter comes. `move` takes -1 for earlier and 1 for later."""

    def __init__(
        self,
        set_evening: Callable[[str], None],
        set_rest: Callable[[object], None],
        move: Callable[[int], None],
    ) -> None:
        super().__init__()
        self._name = w.TextField("Evening", placeholder="Name one, to group encounters")
        self._names = QStringListModel(self)
        completer = w.completer(self._names, self._name)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._name.setCompleter(completer)
        self._rest = w.DropDown("Rest afterwards", RESTS.items())
        self._then, self._place = w.muted("then"), w.muted()
        self._moves = {
            -1: w.icon_button("up", "Move earlier", partial(move, -1)),
            1: w.icon_button("down", "Move later", partial(move, 1)),
        }
        parts = (self._place, *self._moves.values(), self._then, self._rest)
        self.setLayout(w.row(w.muted("Evening"), (self._name, 1), *parts, gap=Space.S))
        self._name.committed.connect(set_evening)
        completer.activated.connect(self._name.committed)
        self._rest.chosen.connect(set_rest)

    def show_value(self, encounter: Encounter, listed: list[Encounter]) -> None:
        evening = encounters_with(encounter, listed)
        self._name.show_value(encounter.evening)
        others = evenings(each for each in listed if each.id != encounter.id)
        if (names := [*filter(None, others)]) != self._names.stringList():
            self._names.setStringList(names)
        place = f"{evening.index(encounter) + 1} of {len(evening)}" if evening else ""
        w.show_text(self._place, place)
        self._rest.show_value(encounter.rest_after)
        for each in (self._then, self._rest):
            each.setVisible(bool(evening))
        for (step, button), end in zip(self._moves.items(), ("first", "last"), strict=True):
            button.disable_because("" if moved(encounter, step, listed) else f"It is {end}.")
