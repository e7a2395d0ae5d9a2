"""The simulator can search for how many of one foe make a fair fight."""

from PySide6.QtCore import Signal

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep_rules.dice.odds import percent
from tablekeep_rules.documents.campaign import Group
from tablekeep_rules.simulation.balance import CountSearch
from tablekeep_rules.simulation.results import FAIR

_INVITATION = f"Finds the most that the party beats {percent(FAIR)} of the time, with deaths rare."


class Fairness(w.Card):
    """This card asks which foe to count, and offers to use the count that is found."""

    # The place of a group in the encounter; then also its count.
    asked = Signal(int)
    accepted = Signal(int, int)

    def __init__(self) -> None:
        self.group: w.DropDown[int] = w.DropDown("Foe to count")
        self.find_count = w.button("Find the count", self._ask)
        self.answer = w.muted(_INVITATION, wrap=True)
        self.use = w.button("Use", self._accept, kind="primary")
        super().__init__(
            w.row((self.group, 1), self.find_count),
            w.row((self.answer, 1), self.use),
            title="How many make a fair fight?",
            margin=Space.M,
        )
        self._groups: tuple[Group, ...] = ()
        self._asked = self._count = 0
        self.show_note("")

    def show_groups(self, groups: tuple[Group, ...]) -> None:
        foes = [(n, each.foe.shown_name) for n, each in enumerate(groups) if each.side == "foes"]
        self.group.set_options(foes)
        if foes and len(groups) != len(self._groups):
            self.group.show_value(max((n for n, _ in foes), key=lambda n: groups[n].count))
        self._groups = groups
        self.show_note("")

    def show_note(self, note: str) -> None:
        self.answer.setText(note or _INVITATION)
        w.restyle(self.answer, tone="muted")
        self.use.hide()

    def show_answer(self, search: CountSearch) -> None:
        self._count = count = search.found
        self.answer.setText(search.answer)
        w.restyle(self.answer, tone="")
        self.use.set_text(f"Use {count}" if search.is_fair else f"Use {count} anyway")
        w.restyle(self.use, kind="primary" if search.is_fair else "plain")
        self.use.setVisible(count not in (0, self._groups[self._asked].count))

    def _ask(self) -> None:
        if (group := self.group.value) is not None:
            self._asked = group
            self.asked.emit(group)

    def _accept(self) -> None:
        self.accepted.emit(self._asked, self._count)
