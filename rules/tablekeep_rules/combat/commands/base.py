"""The engine's one entrance."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from tablekeep_rules.combat.fight import Fight
from tablekeep_rules.combat.play import Play
from tablekeep_rules.combat.table import Table


class Command(Protocol):
    def label(self, fight: Fight) -> str:
        """What undo calls it, given the fight before it."""

    def run(self, play: Play) -> None: ...


class Together(NamedTuple):
    """Several commands as one step to undo."""

    name: str
    steps: tuple[Command, ...]

    def label(self, fight: Fight) -> str:
        return self.name

    def run(self, play: Play) -> None:
        for step in self.steps:
            step.run(play)


def apply(fight: Fight, command: Command, table: Table, *, explains: bool = True) -> Play:
    """Changes the fight in place. Dice and decisions come from the table alone."""
    play = Play(fight, table, explains=explains)
    command.run(play)
    return play


def names(fight: Fight, ids: Iterable[str]) -> str:
    found = [fight[each].name for each in ids]
    return ", ".join(found) if len(found) <= 3 else f"{len(found)} combatants"
