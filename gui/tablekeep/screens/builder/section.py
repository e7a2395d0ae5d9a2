"""What the views of all kinds of section share."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from random import Random
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep_rules.building.changes import SheetChange
from tablekeep_rules.building.sections import Edit, Section

S = TypeVar("S", bound=Section)


class SectionHost(NamedTuple):
    """What a section can ask of the page."""

    # Takes an edit, its name in the Undo menu, and a key under which repeats of it merge.
    apply: Callable[[Edit, str, Hashable], None]
    show_level: Callable[[int], None]
    # Takes the keyboard to whatever is open next.
    move_on: Callable[[], None]
    random: Random


def tone_of(change: SheetChange) -> str:
    """Returns the colour of a gain, a loss or a change that is neither."""
    return "good" if change.worth > 0 else "danger" if change.worth else "text"


class SectionView(QWidget, Generic[S]):
    """A heading with its status and shortcuts, over a `body` that a subclass fills."""

    def __init__(self, section: S, host: SectionHost) -> None:
        super().__init__()
        self.section, self.host = section, host
        self._title, self._status, self.advice = w.heading(), w.Chip(), w.muted(wrap=True)
        self.tools = w.row(*map(self._shortcut_button, range(len(section.shortcuts))))
        self.body = w.column()
        heading = w.row(self._title, self._status, w.STRETCH, self.tools)
        self.setLayout(w.column(w.column(heading, self.advice, gap=2), self.body, gap=Space.S))
        self.build()

    def build(self) -> None:
        """Makes the controls of the body, once."""

    def fill(self) -> None:
        """Shows the present section in those controls."""

    def first_open(self) -> QWidget | None:
        """Returns the control that waits to be filled in, if there is one."""
        return None

    def show_section(self, section: S) -> None:
        self.section = section
        self._title.setText(section.title)
        tone = "accent" if section.left > 0 else "warn" if section.left else "good"
        self._status.show_value(section.status, tone)
        self._status.setHidden(not section.status)
        w.show_text(self.advice, section.advice)
        self.fill()

    def _shortcut_button(self, index: int) -> w.Button:
        def run() -> None:
            shortcut = self.section.shortcuts[index]
            self.host.apply(lambda who: shortcut.edit(who, self.host.random), shortcut.label, None)

        return w.button(self.section.shortcuts[index].label, run, icon="dice")
