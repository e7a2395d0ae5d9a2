"""A formula: parsed once, compiled to closures, and worked out in a scope."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol

from pydantic_core import core_schema

from tablekeep_rules.dice.pool import Amount, Dice, as_dice
from tablekeep_rules.dice.syntax import (
    MAX_NUMBER,
    Call,
    FormulaError,
    Name,
    Node,
    Number,
    Roll,
    Word,
    parse,
    walk,
)

Value = float | Dice
_DIVIDED_DIE = re.compile(r"\+?(-?\d+d\d+)/([1-9]\d{0,3})(↑?)")


class Scope(Protocol):
    def lookup(self, name: str) -> Value: ...
    def query(self, function: str, words: tuple[str, ...]) -> Value: ...
    def whole(self, number: float) -> int: ...
    def half(self, dice: Dice) -> Dice: ...


Compiled = Callable[[Scope], Value]


def _plain(value: Value) -> float:
    return value.middle if isinstance(value, Dice) else value


def _bounded(number: float) -> float:
    return max(-MAX_NUMBER, min(number, MAX_NUMBER))


# Each function of plain numbers, with the least and most arguments that it takes.
ARITHMETIC: dict[str, tuple[Callable[..., float], int, int]] = {
    "*": (lambda left, right: _bounded(left * right), 2, 2),
    "/": (lambda left, right: _bounded(left / right) if right else 0, 2, 2),
    "<": (operator.lt, 2, 2),
    "<=": (operator.le, 2, 2),
    ">": (operator.gt, 2, 2),
    ">=": (operator.ge, 2, 2),
    "==": (operator.eq, 2, 2),
    "!=": (operator.ne, 2, 2),
    "min": (min, 2, 50),
    "max": (max, 2, 50),
    "floor": (math.floor, 1, 1),
    "ceil": (math.ceil, 1, 1),
    "abs": (abs, 1, 1),
}
# The functions that also take dice, with the number of arguments of each.
FOR_DICE = {"if": 3, "half": 1, "highest": 1, "+": 2, "-": 2, "neg": 1, "and": 2, "or": 2, "not": 1}


class Formula:
    """Compares, prints and saves as its text."""

    __slots__ = ("evaluate", "fixed", "text", "tree", "uses")

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = parse(text)
        self.evaluate = _compile(self.tree, text)
        # Most costs and durations are a bare number.
        self.fixed = int(text) if isinstance(self.tree, Number) and text.isdecimal() else None
        self.uses = frozenset(
            node.name if isinstance(node, Name) else node.function
            for node in walk(self.tree)
            if isinstance(node, Name | Call)
        )

    def holds(self, scope: Scope) -> bool:
        return bool(self.evaluate(scope))

    def exact(self, scope: Scope) -> float:
        return _plain(self.evaluate(scope))

    def number(self, scope: Scope) -> int:
        if self.fixed is not None:
            return self.fixed
        value = self.evaluate(scope)
        return value if type(value) is int else scope.whole(_plain(value))

    def amount(self, scope: Scope) -> Amount:
        if self.fixed is not None:
            return self.fixed
        value = self.evaluate(scope)
        return value if type(value) is int or isinstance(value, Dice) else scope.whole(value)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Callable[[str], Formula], tuple[str]]:
        return formula, (self.text,)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            _from_file, serialization=core_schema.plain_serializer_function_ser_schema(str)
        )


@lru_cache(maxsize=4096)
def formula(text: str) -> Formula:
    return Formula(text)


def _from_file(value: object) -> Formula:
    if isinstance(value, bool):
        value = int(value)
    if not isinstance(value, Formula | str | int | float):
        raise ValueError("a number or a formula in quotes is needed")
    return formula(str(value))


class _NoNames:
    def __init__(self, text: str) -> None:
        self.text = text

    def lookup(self, name: str) -> Value:
        position = max(self.text.lower().find(name), 0)
        raise FormulaError(f"“{name}” is not a number or dice such as 2d6+1", self.text, position)

    def query(self, function: str, words: tuple[str, ...]) -> float:
        return _plain(self.lookup(function))

    def whole(self, number: float) -> int:
        return math.floor(number)

    def half(self, dice: Dice) -> Dice:
        return dice.halved()


# Nearly every weapon. A large bestiary has thousands, and parsing is twenty times slower.
_USUAL_DICE = re.compile(r"([1-9][0-9]?)d([1-9][0-9]{0,2})([+-][0-9]{1,5})?")


@lru_cache(maxsize=4096)
def plain_dice(text: str) -> Dice:
    """Dice that depend on no one, such as a foe's "1d8+4"."""
    if usual := _USUAL_DICE.fullmatch(text):
        return Dice.of(int(usual[1]), int(usual[2])) + int(usual[3] or 0)
    parsed = formula(text)
    for node in walk(parsed.tree):
        beyond_a_sum = isinstance(node, Roll) or (
            isinstance(node, Call) and node.function not in ("+", "-", "neg", "half")
        )
        _, *inside = walk(node)
        if beyond_a_sum and any(isinstance(inner, Roll) for inner in inside):
            raise FormulaError("Here dice can only be added or subtracted", text, node.position)
    return as_dice(parsed.amount(_NoNames(text)))


@lru_cache(maxsize=4096)
def printed_dice(text: str) -> Dice:
    """Also reads back a die that is divided after rolling, which prints as "1d7/2" or "1d7/2↑"."""
    if not (found := _DIVIDED_DIE.search(text)):
        return plain_dice(text)
    die, divisor, up = found.groups()
    whole = plain_dice(die).dice
    divided = tuple(each._replace(divisor=int(divisor), rounds_up=bool(up)) for each in whole)
    return Dice(divided) + printed_dice(text.replace(found[0], "+0", 1).removeprefix("+"))


def _compile(node: Node, text: str) -> Compiled:
    match node:
        case Number(value):
            return lambda _: value
        case Name(name):
            return lambda scope: scope.lookup(name)
        case Word():
            raise FormulaError("Quoted words go in a test such as has('…')", text, node.position)
        case Roll(_, _, keep):
            number, sides = _compile(node.number, text), _compile(node.sides, text)
            return lambda scope: Dice.of(
                scope.whole(_plain(number(scope))), scope.whole(_plain(sides(scope))), keep
            )
        case Call(function, arguments):
            words = tuple(each.word for each in arguments if isinstance(each, Word))
            if len(words) == len(arguments) and function not in ARITHMETIC | FOR_DICE:
                return lambda scope: scope.query(function, words)
            return _compile_call(node, [_compile(each, text) for each in arguments], text)


def _compile_call(call: Call, arguments: list[Compiled], text: str) -> Compiled:
    if call.function in ARITHMETIC:
        work, least, most = ARITHMETIC[call.function]
        if least <= len(arguments) == 2 <= most:
            one, other = arguments
            return lambda scope: work(_plain(one(scope)), _plain(other(scope)))
        if least <= len(arguments) <= most:
            return lambda scope: work(*[_plain(argument(scope)) for argument in arguments])
    match call.function, arguments:
        case "+", [left, right]:
            return lambda scope: _add(scope, left(scope), right(scope))
        case "-", [left, right]:
            return lambda scope: _add(scope, left(scope), -right(scope))
        case "neg", [only]:
            return lambda scope: -only(scope)
        case "and", [left, right]:
            return lambda scope: bool(left(scope) and right(scope))
        case "or", [left, right]:
            return lambda scope: bool(left(scope) or right(scope))
        case "not", [only]:
            return lambda scope: not only(scope)
        case "if", [test, then, otherwise]:
            return lambda scope: then(scope) if test(scope) else otherwise(scope)
        case "half", [only]:
            return lambda scope: _half(scope, only(scope))
        case "highest", [only]:
            return lambda scope: _dice(scope, only(scope)).highest
    if call.function in ARITHMETIC | FOR_DICE:
        problem = f"{call.function}() cannot take {len(arguments)} values"
    else:
        problem = f"{call.function}() is not a function of numbers; do its words need quotes?"
    raise FormulaError(problem, text, call.position)


def _dice(scope: Scope, value: Value) -> Dice:
    return value if isinstance(value, Dice) else Dice((), scope.whole(value))


def _add(scope: Scope, left: Value, right: Value) -> Value:
    if isinstance(left, Dice) or isinstance(right, Dice):
        return _dice(scope, left) + _dice(scope, right)
    return left + right


def _half(scope: Scope, value: Value) -> Value:
    return scope.half(value) if isinstance(value, Dice) else value / 2
