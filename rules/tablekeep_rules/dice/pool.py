"""Dice are values. Their number, size and bonus stay apart, so that rules can change each."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count, product
from typing import Any, NamedTuple

from tablekeep_rules.dice.die import PLAIN, Die, FaceRules
from tablekeep_rules.dice.syntax import COMPARISONS, MAX_RESULT

Exact = int | Fraction

ROUNDINGS = ("floor", "ceil")
# These work alike on plain numbers and on what dice have rolled. Dividing by zero gives zero.
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "*": operator.mul,
    "/": lambda left, right: left / right if right else 0,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
    "remainder": lambda left, right: left % right if right else 0,
}


def calculate(function: str, first: Exact, *others: Exact) -> Exact:
    """Returns the exact result of a function in `ARITHMETIC`, held within the language's limit."""
    result: Exact = ARITHMETIC[function](Fraction(first) if function == "/" else first, *others)
    return max(-MAX_RESULT, min(+result, MAX_RESULT))


class Calculation(NamedTuple):
    """Holds arithmetic that waits until its dice are rolled, such as max(1, 1d6-2).

    One that is not `whole` can give a fraction, and only stands inside `floor` or `ceil`.
    """

    function: str
    operands: tuple[Dice, ...]
    # No result lies outside these, before the sign is applied.
    least: Exact
    most: Exact
    whole: bool
    sign: int = 1

    @staticmethod
    def of(function: str, operands: tuple[Dice, ...], sign: int = 1) -> Calculation:
        whole = function in ROUNDINGS + COMPARISONS or (
            function != "/" and all(each.whole for each in operands)
        )
        return Calculation(function, operands, *_bounds(function, operands), whole, sign)

    @property
    def thrown(self) -> list[Die]:
        return [die for operand in self.operands for die in operand.thrown]

    @property
    def number(self) -> int:
        return self.thrown[0].number

    @property
    def sides(self) -> int:
        return self.thrown[0].sides

    @property
    def extremes(self) -> list[Exact]:
        return sorted((self.sign * self.least, self.sign * self.most))

    @property
    def middle(self) -> float:
        middles = (Fraction(operand.middle) for operand in self.operands)
        return self.sign * float(calculate(self.function, *middles))

    def __str__(self) -> str:
        texts = [operand.written(inside=True) for operand in self.operands]
        if self.function.isalpha():
            return f"{self.function}({', '.join(texts)})"
        if self.function in COMPARISONS:
            return f"({texts[0]} {self.function} {texts[1]})"
        if self.function == "/" and self.operands[1].dice and texts[0].isdecimal():
            return f"{texts[0]}/({texts[1]})"
        needs_brackets = set("+-*/").intersection
        return self.function.join(f"({text})" if needs_brackets(text) else text for text in texts)


def _bounds(function: str, operands: tuple[Dice, ...]) -> tuple[Exact, Exact]:
    """Returns limits to a calculation, found at its operands' extremes and on each side of zero."""
    ranges = [operand.extremes for operand in operands]
    if any(least < most for least, most in ranges):
        least, most = ranges[-1]
        if function in ("==", "!="):
            return 0, 1
        if function == "remainder":
            gap = all(each.whole for each in operands)
            return min(least + gap, 0), max(most - gap, 0)
        if function == "/" and least <= 0 <= most and not operands[-1].whole:
            return -MAX_RESULT, MAX_RESULT
    if function in ("min", "max"):
        lows, highs = zip(*ranges, strict=True)
        return calculate(function, *lows), calculate(function, *highs)
    tried = [{low, high, *(n for n in (-1, 0, 1) if low < n < high)} for low, high in ranges]
    results = [calculate(function, *values) for values in product(*tried)]
    return min(results), max(results)


@dataclass(frozen=True)
class Dice:
    """Holds a sum of dice, of calculations on dice, and of a bonus."""

    dice: tuple[Die | Calculation, ...] = ()
    bonus: int = 0

    @staticmethod
    @lru_cache(maxsize=1024)
    def of(number: int, sides: int, keep: int = 0, rules: FaceRules = PLAIN) -> Dice:
        """Returns dice of one size, with a number and size that are brought within the limits."""
        if number < 1:
            return Dice()
        return Dice((Die(number, sides, keep, rules=rules).resized(number, sides),))

    def __add__(self, other: Dice | int) -> Dice:
        if isinstance(other, Dice):
            return Dice(self.dice + other.dice, self.bonus + other.bonus)
        return Dice(self.dice, self.bonus + other)

    def __radd__(self, other: int) -> Dice:
        return Dice(self.dice, self.bonus + other)

    def __neg__(self) -> Dice:
        return Dice(tuple(term._replace(sign=-term.sign) for term in self.dice), -self.bonus)

    def __bool__(self) -> bool:
        return bool(self.dice or self.bonus)

    @property
    def thrown(self) -> list[Die]:
        """Returns all the dice that are thrown, in order. The first are the main dice."""
        return [
            die for term in self.dice for die in ([term] if isinstance(term, Die) else term.thrown)
        ]

    @property
    def whole(self) -> bool:
        return all(term.whole for term in self.dice)

    @property
    def extremes(self) -> tuple[Exact, Exact]:
        least: Exact = self.bonus
        most: Exact = self.bonus
        for term in self.dice:
            low, high = term.extremes
            least, most = least + low, most + high
        return least, most

    @property
    def lowest(self) -> int:
        return math.floor(self.extremes[0])

    @property
    def highest(self) -> int:
        return math.floor(self.extremes[1])

    @property
    def middle(self) -> float:
        """Returns a typical total: the mean, unless dice are dropped, divided or calculated on."""
        rolled = 0.0
        for term in self.dice:
            rolled += term.middle
        return self.bonus + rolled

    def with_each(self, change: Callable[[Die], Die]) -> Dice:
        """Returns the same sum with every die changed, including those inside calculations."""
        terms = (
            change(term)
            if isinstance(term, Die)
            else term.of(
                term.function, tuple(each.with_each(change) for each in term.operands), term.sign
            )
            for term in self.dice
        )
        return Dice(tuple(terms), self.bonus)

    def with_main(self, change: Callable[[Die], Die]) -> Dice:
        """Returns the same sum with its first dice changed."""
        earlier = count()
        return self.with_each(lambda die: die if next(earlier) else change(die))

    def with_first(self, *, more: int = 0, larger: int = 0) -> Dice:
        """Returns the same sum with more or larger main dice."""
        if not (more or larger):
            return self
        return self.with_main(lambda die: die.resized(die.number + more, die.sides + larger))

    def with_advantage(self, direction: int = 1) -> Dice:
        """Returns the same sum with one more main die and the worst dropped, or with -1 the best.

        Advantage and disadvantage cancel each other.
        """

        def change(die: Die) -> Die:
            if die.keep * direction < 0 and die.counted < die.number:
                fewer = die.number - 1
                return die._replace(number=fewer, keep=die.keep * (fewer > die.counted))
            return die.resized(die.number + 1, die.sides)._replace(keep=die.counted * direction)

        return self.with_main(change)

    def halved(self, *, after_rolling: bool = False, rounds_up: bool = False) -> Dice:
        """Returns half of each die, leaving the bonus alone: a d7 becomes a d4, or a d7 halved."""

        def change(die: Die) -> Die:
            # Fewer sides would not halve Fate dice or a count of successes.
            if after_rolling or die.rules.fate or die.rules.success:
                return die._replace(divisor=die.divisor * 2, rounds_up=rounds_up)
            return die.resized(die.number, (die.sides + 1) // 2)

        return self.with_each(change)

    def total(self, throw: Callable[[Die], int]) -> Exact:
        """Returns the total with the bonus, given what each handful of dice is worth."""
        total: Exact = self.bonus
        for term in self.dice:
            if isinstance(term, Die):
                total += throw(term)
            else:
                values = [operand.total(throw) for operand in term.operands]
                total += term.sign * calculate(term.function, *values)
        return total

    def roll(self, random: Callable[[], float]) -> int:
        """Returns what the dice show, without the bonus."""
        total = 0
        for term in self.dice:
            if not isinstance(term, Die) or (term.rules is not PLAIN and term.rules != PLAIN):
                total += int(Dice((term,)).total(lambda die: die.roll(random).total))
            elif term.number == 1 == term.divisor:
                total += term.sign * (int(random() * term.sides) + 1)
            else:
                sides = term.sides
                total += term.total([int(random() * sides) + 1 for _ in range(term.number)])
        return total

    def written(self, *, inside: bool = False) -> str:
        """Returns text that reads back as these dice, alone or `inside` a calculation."""
        text = ""
        for term in self.dice:
            text += "+" if term.sign > 0 else "-"
            if inside and isinstance(term, Die) and term.divisor > 1:
                text += f"{ROUNDINGS[term.rounds_up]}({str(term).removesuffix('↑')})"
            else:
                text += str(term)
        if self.bonus or not text:
            text += f"{self.bonus:+}"
        return text.removeprefix("+")

    def __str__(self) -> str:
        return self.written()

    @property
    def amount(self) -> Amount:
        """Returns a plain number if there is nothing to roll, and otherwise the dice."""
        return self if self.dice else self.bonus

    @property
    def short(self) -> str:
        """Returns the text as a single die is spoken of: d10+1."""
        text = str(self)
        return text[1:] if text.startswith("1d") else text


Amount = int | Dice


def as_dice(amount: Amount) -> Dice:
    return amount if isinstance(amount, Dice) else _flat(amount)


@lru_cache(maxsize=1024, typed=True)
def _flat(bonus: int) -> Dice:
    return Dice((), bonus)
