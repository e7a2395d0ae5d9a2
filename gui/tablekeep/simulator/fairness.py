"""Asks how many of one foe make a fair fight, and offers to use the answer."""

from __future__ import annotations

from PySide6.QtCore import Signal

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep_rules.dice.odds import percent
from tablekeep_rules.prep.campaign import Group
from tablekeep_rules.simulation.balance import FairCount
from tablekeep_rules.simulation.results import FAIR

_INVITATION = f"Finds the most that the party still beats {percent(FAIR)} of the time."


class Fairness(w.Card):
    # The place of a group in the encounter; then also its count.
    asked = Signal(int)
    accepted = Signal(int, int)

    def __init__(self) -> None:
        self.group: w.Choice[int] = w.Choice("Foe to count")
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
        self._groups = groups
        foes = [
            (n, each.foe.name or "Unnamed") for n, each in enumerate(groups) if each.side == "foes"
        ]
        self.group.set_options(foes)
        self.show_note("")

    def show_note(self, note: str) -> None:
        self.answer.setText(note or _INVITATION)
        w.restyle(self.answer, tone="muted")
        self.use.hide()

    def show_answer(self, found: FairCount) -> None:
        group, self._count = self._groups[self._asked], found.count
        name, next_up = group.foe.name, percent(found.wins_with_one_more or 0)
        if found.wins is None:
            text = f"Even one {name} is too many here: the party wins {next_up}."
        elif found.wins_with_one_more is None:
            text = f"The party still wins {percent(found.wins)} against {name} ×{found.count}."
        else:
            text = f"{name} ×{found.count}: the party wins {percent(found.wins)}. "
            text += f"With one more, {next_up}."
        self.answer.setText(text)
        w.restyle(self.answer, tone="")
        self.use.set_text(f"Use {found.count}")
        self.use.setVisible(found.count not in (0, group.count))

    def _ask(self) -> None:
        if (group := self.group.value) is not None:
            self._asked = group
            self.show_note("Trying…")
            self.asked.emit(group)

    def _accept(self) -> None:
        self.accepted.emit(self._asked, self._count)
