"""Dice as values. Number, size and bonus stay apart, because dSAS changes each by itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from tablekeep_rules.dice.syntax import MAX_DICE, MAX_SIDES


class Die(NamedTuple):
    """Some dice of one size. `keep` is as in `syntax.Roll`; `divisor` divides their sum."""

    number: int
    sides: int
    keep: int = 0
    sign: int = 1
    divisor: int = 1
    rounds_up: bool = False

    @property
    def counted(self) -> int:
        return min(abs(self.keep), self.number) if self.keep else self.number

    def total(self, faces: list[int]) -> int:
        if self.keep:
            faces = sorted(faces, reverse=self.keep > 0)[: self.counted]
        return self.worth(sum(faces))

    def worth(self, shown: int) -> int:
        """What a sum of faces counts for."""
        return self.sign * (-(-shown // self.divisor) if self.rounds_up else shown // self.divisor)

    @property
    def extremes(self) -> list[int]:
        return sorted((self.worth(self.counted), self.worth(self.counted * self.sides)))

    def __str__(self) -> str:
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        divisor = f"/{self.divisor}{'↑' * self.rounds_up}" if self.divisor > 1 else ""
        return f"{self.number}d{self.sides}{keep}{divisor}"


@dataclass(frozen=True, slots=True)
class Dice:
    dice: tuple[Die, ...] = ()
    bonus: int = 0

    @staticmethod
    @lru_cache(maxsize=1024)
    def of(number: int, sides: int, keep: int = 0) -> Dice:
        """Sizes that a formula worked out are brought within the language's limits."""
        if number < 1:
            return Dice()
        return Dice((Die(min(number, MAX_DICE), min(max(sides, 1), MAX_SIDES), keep),))

    def __add__(self, other: Dice | int) -> Dice:
        if isinstance(other, Dice):
            return Dice(self.dice + other.dice, self.bonus + other.bonus)
        return Dice(self.dice, self.bonus + other)

    __radd__ = __add__

    def __neg__(self) -> Dice:
        return Dice(tuple(die._replace(sign=-die.sign) for die in self.dice), -self.bonus)

    def __bool__(self) -> bool:
        return bool(self.dice or self.bonus)

    @property
    def lowest(self) -> int:
        return self.bonus + sum(die.extremes[0] for die in self.dice)

    @property
    def highest(self) -> int:
        return self.bonus + sum(die.extremes[1] for die in self.dice)

    @property
    def middle(self) -> float:
        """Halfway between the extremes: the mean, unless dice are dropped or divided."""
        return (self.lowest + self.highest) / 2

    def with_first(self, *, more: int = 0, larger: int = 0) -> Dice:
        """The same, with more or larger main dice."""
        if not self.dice or not (more or larger):
            return self
        first = self.dice[0]
        grown = first._replace(
            number=min(max(first.number + more, 1), MAX_DICE),
            sides=min(max(first.sides + larger, 1), MAX_SIDES),
        )
        return Dice((grown, *self.dice[1:]), self.bonus)

    def halved(self, *, after_rolling: bool = False, rounds_up: bool = False) -> Dice:
        """Half of each die, leaving the bonus alone: a d7 becomes a d4, or a d7 halved."""
        if after_rolling:
            dice = (die._replace(divisor=die.divisor * 2, rounds_up=rounds_up) for die in self.dice)
        else:
            dice = (die._replace(sides=(die.sides + 1) // 2) for die in self.dice)
        return Dice(tuple(dice), self.bonus)

    def roll(self, random: Callable[[], float]) -> int:
        """What the dice show, without the bonus."""
        total = 0
        for die in self.dice:
            number, sides, keep, sign, divisor, _ = die
            if number == 1 == divisor and not keep:
                total += sign * (int(random() * sides) + 1)
            else:
                total += die.total([int(random() * sides) + 1 for _ in range(number)])
        return total

    def __str__(self) -> str:
        text = "".join(f"{'+' if die.sign > 0 else '-'}{die}" for die in self.dice)
        if self.bonus or not text:
            text += f"{self.bonus:+}"
        return text.removeprefix("+")

    @property
    def amount(self) -> Amount:
        """A plain number, if there is nothing to roll."""
        return self if self.dice else self.bonus

    @property
    def short(self) -> str:
        """As a single die is spoken of: d10+1."""
        text = str(self)
        return text[1:] if text.startswith("1d") else text


Amount = int | Dice


def as_dice(amount: Amount) -> Dice:
    return amount if isinstance(amount, Dice) else _flat(amount)


@lru_cache(maxsize=1024, typed=True)
def _flat(bonus: int) -> Dice:
    return Dice((), bonus)
