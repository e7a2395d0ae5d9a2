"""A formula is parsed once, compiled to operations, and worked out in a scope."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from pydantic_core import core_schema

from tablekeep_rules.dice.evaluator import as_number, compile_formula, typed_dice
from tablekeep_rules.dice.operations import FormulaScope, Operation, Value
from tablekeep_rules.dice.parser import parse, parse_typed
from tablekeep_rules.dice.pool import Amount, Dice
from tablekeep_rules.dice.syntax import Call, FormulaError, Name, Node, walk

__all__ = ["Formula", "FormulaScope", "Value", "formula", "plain_dice", "typed_formula"]

_BARE_NUMBER = re.compile("[0-9]{1,9}")
# True while a built-in game is read, whose formulas the tests have checked.
VOUCHED_FOR = ContextVar("formulas are vouched for", default=False)


class Formula:
    """A pack's formula compares, prints and saves as its text."""

    __slots__ = ("_operation", "_tree", "_uses", "fixed", "text")

    def __init__(self, text: str, *, is_checked: bool = False) -> None:
        """Raises any mistake in the text. One that `is_checked` already is parsed on first use."""
        self.text = text
        self._tree: Node | None = None
        self._uses: frozenset[str] | None = None
        self._operation: Operation | None = None
        # Most costs and durations are a bare number.
        self.fixed = int(text) if _BARE_NUMBER.fullmatch(text) else None
        if not is_checked:
            self._parse()

    def _parse(self) -> tuple[Node, Operation]:
        try:
            tree = parse(self.text)
            operation = compile_formula(tree, self.text)
        except RecursionError:
            raise FormulaError("This formula has too many parts", self.text) from None
        self._tree, self._operation = tree, operation
        return tree, operation

    def evaluate(self, scope: FormulaScope) -> Value:
        operation = self._operation
        return (self._parse()[1] if operation is None else operation).value(scope)

    @property
    def tree(self) -> Node:
        return self._parse()[0] if self._tree is None else self._tree

    @property
    def uses(self) -> frozenset[str]:
        """The names and functions that it mentions."""
        if self._uses is None:
            self._uses = frozenset(
                node.name if isinstance(node, Name) else node.function
                for node in walk(self.tree)
                if isinstance(node, Name | Call)
            )
        return self._uses

    def holds(self, scope: FormulaScope) -> bool:
        return bool(self.evaluate(scope))

    def exact(self, scope: FormulaScope) -> float:
        return as_number(self.evaluate(scope))

    def number(self, scope: FormulaScope) -> int:
        if self.fixed is not None:
            return self.fixed
        value = self.evaluate(scope)
        return value if type(value) is int else scope.whole(as_number(value))

    def amount(self, scope: FormulaScope) -> Amount:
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


@lru_cache(maxsize=4096)
def vouched_formula(text: str) -> Formula:
    """Returns a formula that is known to be sound, and so is not parsed until it is used."""
    return Formula(text, is_checked=True)


def _from_file(value: object) -> Formula:
    if isinstance(value, bool):
        value = int(value)
    if not isinstance(value, Formula | str | int | float):
        raise ValueError("a number or a formula in quotes is needed")
    return (vouched_formula if VOUCHED_FOR.get() else formula)(str(value))


# Nearly every weapon. A large bestiary has thousands, and parsing is twenty times slower.
_USUAL_DICE = re.compile(r"([1-9][0-9]?)d([1-9][0-9]{0,2})([+-][0-9]{1,5})?")


@lru_cache(maxsize=256)
def amount_or_zero(text: str) -> Amount:
    """Returns the number or dice in a text that may hold other words, or else 0."""
    try:
        return plain_dice(text).amount
    except FormulaError:
        return 0


@lru_cache(maxsize=4096)
def plain_dice(text: str) -> Dice:
    """Returns dice that depend on no one, such as a foe's "1d8+4", however they are typed.

    It reads back whatever `Dice` print. What could mean two things is refused with both readings.
    """
    if usual := _USUAL_DICE.fullmatch(text):
        return Dice.of(int(usual[1]), int(usual[2])) + int(usual[3] or 0)
    return typed_dice(parse_typed(text).beyond_doubt(), text, strict=False)


@lru_cache(maxsize=4096)
def typed_formula(text: str) -> Formula:
    """Returns a formula for text that `plain_dice` reads, rewritten if a formula cannot say it."""
    with suppress(FormulaError):
        if not any(isinstance(node, Name) for node in walk(formula(text).tree)):
            return formula(text)
    return formula(plain_dice(text).written(inside=True))
