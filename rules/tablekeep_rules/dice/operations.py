"""Works out the parts of a formula, each of which is an operation on its own parts.

The parts that a fight reads most have a class each, since mypyc compiles a call from one to another
far better than it does a closure.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mypy_extensions import mypyc_attr

from tablekeep_rules.dice.pool import Dice

Value = int | float | Dice


@mypyc_attr(allow_interpreted_subclasses=True)
class FormulaScope:
    """Gives a formula the values of its names and tests, and says how the table rounds.

    This one knows of no creature, so every name is 0, and it rounds down.
    """

    def lookup(self, name: str) -> Value:
        return 0

    def query(self, function: str, words: tuple[str, ...]) -> Value:
        return self.lookup(function)

    def whole(self, number: float) -> int:
        return int(number // 1)

    def half(self, dice: Dice) -> Dice:
        return dice.halved()


class Operation:
    """An operation has a value in any scope."""

    def value(self, scope: FormulaScope) -> Value:
        raise NotImplementedError


class Constant(Operation):
    def __init__(self, number: Value) -> None:
        self._number = number

    def value(self, scope: FormulaScope) -> Value:
        return self._number


class Lookup(Operation):
    def __init__(self, name: str) -> None:
        self._name = name

    def value(self, scope: FormulaScope) -> Value:
        return scope.lookup(self._name)


class Query(Operation):
    def __init__(self, function: str, words: tuple[str, ...]) -> None:
        self._function, self._words = function, words

    def value(self, scope: FormulaScope) -> Value:
        return scope.query(self._function, self._words)


class Branch(Operation):
    """This works out only the part that its test picks. "And", "or" and "not" are made of it."""

    def __init__(self, test: Operation, then: Operation, otherwise: Operation) -> None:
        self._test, self._then, self._otherwise = test, then, otherwise

    def value(self, scope: FormulaScope) -> Value:
        return (self._then if self._test.value(scope) else self._otherwise).value(scope)


class OnNumbers(Operation):
    """This compares or combines two numbers. Dice count as their average."""

    def __init__(self, work: Callable[[Any, Any], Any], left: Operation, right: Operation) -> None:
        self._work, self._left, self._right = work, left, right

    def value(self, scope: FormulaScope) -> Value:
        left, right = self._left.value(scope), self._right.value(scope)
        result: Value = self._work(
            left.middle if isinstance(left, Dice) else left,
            right.middle if isinstance(right, Dice) else right,
        )
        return result


class Sum(Operation):
    """This adds or subtracts. Where there are dice, `as_dice` makes dice of the other side too."""

    def __init__(
        self,
        left: Operation,
        right: Operation,
        as_dice: Callable[[FormulaScope, Value], Dice],
        *,
        subtracts: bool,
    ) -> None:
        self._left, self._right, self._as_dice, self._subtracts = left, right, as_dice, subtracts

    def value(self, scope: FormulaScope) -> Value:
        left: Any = self._left.value(scope)
        right: Any = self._right.value(scope)
        if self._subtracts:
            right = -right
        if isinstance(left, Dice) or isinstance(right, Dice):
            left, right = self._as_dice(scope, left), self._as_dice(scope, right)
        total: Value = left + right
        return total


class Computed(Operation):
    """This is any other part, which a function of the scope works out."""

    def __init__(self, work: Callable[[FormulaScope], Value]) -> None:
        self._work = work

    def value(self, scope: FormulaScope) -> Value:
        return self._work(scope)
