"""Supplies all that the engine cannot know by itself: dice, decisions and rulings."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from mypy_extensions import mypyc_attr

from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.explained import Shown
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.packs.rules import Trigger


def middling() -> float:
    """Stands in for a random number, so that every die shows its middle face."""
    return 0.5


class Offer(NamedTuple):
    """An offer is a trigger that its owner may take or decline, with the event behind it."""

    who: Combatant
    trigger: OwnedRule[Trigger]
    event: Event


class Spending(NamedTuple):
    """Offers to spend points on a roll that has been seen, each of which adds `each`."""

    who: Combatant
    resource: str
    text: str
    most: int
    each: Dice
    # How far the roll is from hitting, from dropping its target or from passing.
    short_by: int
    goal: Literal["hit", "drop", "pass"]
    event: Event


@mypyc_attr(allow_interpreted_subclasses=True)
class Answers:
    """These answers roll every die, decline every offer and take every default.

    The window's answers and the simulator's each change part of that.
    """

    def __init__(self, random: Callable[[], float] = middling) -> None:
        self.random = random

    def roll(self, who: Combatant, label: str, dice: Dice) -> Shown:
        """Returns what the dice show without their bonus, as `WorkedBack` for a typed total."""
        return dice.roll(self.random)

    def offer(self, offer: Offer) -> bool:
        """Returns whether the offer is taken."""
        return False

    def confirm(self, who: Combatant, text: str, default: bool) -> bool:
        """Returns the answer to a question of yes or no."""
        return default

    def amend(self, who: Combatant, label: str, number: int, most: int | None = None) -> int:
        """Returns a result that the GM may change or, with `most`, how many points to spend."""
        return number

    def points(self, spending: Spending) -> int:
        """Returns how many points are spent on a roll."""
        return self.amend(spending.who, spending.text, 0, spending.most)

    def read(self, me: Combatant, about: Combatant, text: str) -> None:
        """Is told of a result that is only words, such as a table's row or a typed spell's."""

    def choose(self, who: Combatant, text: str, options: Mapping[str, str], default: str) -> str:
        """Returns one of the options' keys. With no default, play waits for an answer."""
        return default or next(iter(options))

    def meet(self, summoned: Combatant) -> None:
        """Is told of a combatant who was not there when the fight began."""

    def pick(
        self, who: Combatant, text: str, among: Sequence[Combatant], several: bool
    ) -> list[Combatant]:
        """Returns one or several of the combatants `among`, which has the likeliest first."""
        return [] if several else [among[0]]
