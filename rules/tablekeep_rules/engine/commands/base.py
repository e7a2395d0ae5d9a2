"""Says what a command is, and applies one to a fight."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.resolver import Resolver


class Command(Protocol):
    """A command is one change to a fight, which can be undone as a whole."""

    def label(self, fight: Fight) -> str:
        """Returns what undo calls the command, given the fight before it."""

    def run(self, resolver: Resolver) -> None: ...


class Together(NamedTuple):
    """Runs several commands as one step to undo."""

    name: str
    steps: tuple[Command, ...]

    def label(self, fight: Fight) -> str:
        return self.name

    def run(self, resolver: Resolver) -> None:
        for step in self.steps:
            step.run(resolver)


def apply(fight: Fight, command: Command, answers: Answers, *, explains: bool = True) -> Resolver:
    """Changes the fight in place. Dice and decisions come from `answers` alone."""
    resolver = Resolver(fight, answers, explains=explains)
    command.run(resolver)
    return resolver


def names(fight: Fight, ids: Iterable[str]) -> str:
    """Returns the combatants' names, or their number if there are more than three."""
    found = [fight[each].name for each in ids]
    return ", ".join(found) if len(found) <= 3 else f"{len(found)} combatants"
