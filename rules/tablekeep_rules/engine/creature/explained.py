"""Keeps a total together with the labelled parts that add up to it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, SupportsInt

from tablekeep_rules.dice.pool import Amount, Dice, as_dice
from tablekeep_rules.dice.typed import WorkedBack

# What dice showed: an int, or a `WorkedBack`, which mypyc would lose if this were declared an int.
Shown = SupportsInt
# The label of a bonus that the GM has granted to one roll.
ONE_OFF = "one-off"


class Part(NamedTuple):
    """A part is one labelled amount in a total."""

    label: str
    value: Amount


class Explained(NamedTuple):
    """Holds a number or dice, with the parts that add up to it."""

    value: Amount
    parts: tuple[Part, ...] = ()
    overridden: bool = False

    @staticmethod
    def of(parts: Iterable[Part]) -> Explained:
        total: Amount = 0
        kept = []
        for part in parts:
            if part.value:
                total += part.value
                kept.append(part)
        return Explained(total, tuple(kept))

    @property
    def dice(self) -> Dice:
        return as_dice(self.value)

    @property
    def number(self) -> int:
        return int(self.value.middle) if isinstance(self.value, Dice) else self.value

    def worked_out(self, shown: Shown) -> str:
        """Returns the sum for the log, once the dice have `shown` this: "8 (1d8) + 4"."""
        if isinstance(shown, WorkedBack):
            return f"{shown + self.dice.bonus} (final total)"
        rolled = Dice(self.dice.dice)
        text = f"{shown} ({rolled})" if rolled else ""
        for label, value in self.parts:
            if bonus := as_dice(value).bonus:
                sign = f" {'+' if bonus > 0 else '−'} " if text else "" if bonus > 0 else "−"
                # A name such as "+1 longsword" would read as a second bonus.
                source = f"({label})" if label.startswith(("+", "-", "−")) else label
                text += f"{sign}{abs(bonus)} {source}".rstrip()
        return text or "0"

    def summed(self, shown: Shown) -> str:
        """Returns the sum with its total, if dice and a bonus make one: "8 (1d8) + 4 = 12"."""
        dice, text = self.dice, self.worked_out(shown)
        has_bonus = dice.bonus or any(as_dice(part.value).bonus for part in self.parts)
        is_a_sum = dice.dice and has_bonus and not isinstance(shown, WorkedBack)
        return f"{text} = {int(shown) + dice.bonus}" if is_a_sum else text
