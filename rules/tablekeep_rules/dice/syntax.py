"""Parses dice and formulas into a small tree. Nothing outside this grammar can be said."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from tablekeep_rules.errors import TablekeepError

MAX_LENGTH = 500
MAX_DEPTH = 30
MAX_NUMBER = 1_000_000
MAX_DICE = 1_000
MAX_SIDES = 10_000


class FormulaError(TablekeepError):
    def __init__(self, problem: str, text: str, position: int = 0) -> None:
        start = max(0, min(position - 60, len(text) - 80))
        shown = "…" * (start > 0) + text[start : start + 80] + "…" * (start + 80 < len(text))
        super().__init__(f"{problem} (at character {position + 1} of “{shown}”)")
        self.problem = problem
        self.text = text
        self.position = position

    def __reduce__(self) -> tuple[type[FormulaError], tuple[str, str, int]]:
        return FormulaError, (self.problem, self.text, self.position)


class Number(NamedTuple):
    value: float
    position: int


class Name(NamedTuple):
    name: str
    position: int


class Word(NamedTuple):
    """A quoted id or tag, as in has('stunned')."""

    word: str
    position: int


class Call(NamedTuple):
    """A function or an operator. Negation is "neg"."""

    function: str
    arguments: tuple[Node, ...]
    position: int


class Roll(NamedTuple):
    """`keep` is how many dice count: the highest if positive, the lowest if negative, 0 for all."""

    number: Node
    sides: Node
    keep: int
    position: int


Node = Number | Name | Word | Call | Roll

_TYPOGRAPHY = str.maketrans('−–—‑×·÷‘’“”"', "----**/'''''")
# The letter in "3d6x10" and "2 x d6".
_TIMES = re.compile(r"([0-9%)] *)x(?= *d?[0-9%(])", re.IGNORECASE)
_TOKEN = re.compile(
    r"""\s*(?:(?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
    |(?P<die>d(?=\s*[0-9%(]))
    |(?P<keep>(?:k[hl]?|d[hl])(?![a-z_]))
    |(?P<name>[a-z_][a-z0-9_.]*)
    |(?P<word>'[^']*')
    |(?P<symbol><=|>=|==|!=|[-+*/<>(),%])
    |(?P<stray>\S))""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_LOOSEST_FIRST = (("or",), ("and",), _COMPARISONS, ("+", "-"), ("*", "/"))
_COMPARISON_LEVEL = _LOOSEST_FIRST.index(_COMPARISONS)


class _Token(NamedTuple):
    kind: str
    text: str
    position: int


def parse(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"This is longer than {MAX_LENGTH} characters", text, MAX_LENGTH)
    return _Parser(text).whole()


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Call):
        for argument in node.arguments:
            yield from walk(argument)
    elif isinstance(node, Roll):
        yield from walk(node.number)
        yield from walk(node.sides)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        plain = _TIMES.sub(r"\1*", re.sub(r"\s", " ", text.translate(_TYPOGRAPHY))).rstrip()
        self.tokens = [
            _Token(kind, found[kind].lower(), found.start(kind))
            for found in _TOKEN.finditer(plain)
            if (kind := found.lastgroup)
        ]
        self.tokens.append(_Token("end", "", len(plain)))
        self.tokens.reverse()
        self.depth = 0

    @property
    def next(self) -> _Token:
        return self.tokens[-1]

    def fail(self, problem: str, position: int | None = None) -> NoReturn:
        raise FormulaError(problem, self.text, self.next.position if position is None else position)

    def take(self, text: str) -> bool:
        found = self.next.text == text
        if found:
            self.tokens.pop()
        return found

    def whole(self) -> Node:
        node = self.operation()
        if self.next.kind != "end":
            self.fail(f"“{self.next.text}” does not belong here; is a + or − missing?")
        return node

    def nested(self, level: int = 0) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"This is nested more than {MAX_DEPTH} deep")
        node = self.operation(level)
        self.depth -= 1
        return node

    def operation(self, level: int = 0) -> Node:
        position = self.next.position
        if level == len(_LOOSEST_FIRST):
            if self.take("-"):
                return Call("neg", (self.nested(level),), position)
            self.take("+")
            return self.roll()
        if level == _COMPARISON_LEVEL and self.take("not"):
            return Call("not", (self.nested(level),), position)
        node = self.operation(level + 1)
        while self.next.text in _LOOSEST_FIRST[level]:
            operator = self.tokens.pop()
            node = Call(operator.text, (node, self.operation(level + 1)), operator.position)
        return node

    def roll(self) -> Node:
        position = self.next.position
        number = Number(1, position) if self.next.kind == "die" else self.atom()
        if self.next.text == "d" and self.next.kind == "name":
            self.fail("The die's size should follow the d, as in 2d6")
        if self.next.kind != "die":
            return number
        self.tokens.pop()
        sides = Number(100, position) if self.take("%") else self.atom()
        self.check_size(number, 0, MAX_DICE, "The number of dice")
        self.check_size(sides, 1, MAX_SIDES, "A die's size")
        return Roll(number, sides, self.keep(number), position)

    def keep(self, rolled: Node) -> int:
        """Dropping the lowest dice (dl) is keeping the highest (kh) of the rest, and vice versa."""
        if self.next.kind != "keep":
            return 0
        token = self.tokens.pop()
        count = self.number() if self.next.kind == "number" else Number(1, token.position)
        most = max(int(rolled.value), 1) if isinstance(rolled, Number) else MAX_DICE
        if token.text.startswith("k"):
            self.check_size(count, 1, most, "The number of dice kept")
            return int(count.value) * (-1 if token.text == "kl" else 1)
        if not isinstance(rolled, Number) or most == 1:
            self.fail("Dice can be dropped only from two or more, as in 4d6dl1", token.position)
        self.check_size(count, 0, most - 1, "The number of dice dropped")
        return (most - int(count.value)) * (1 if token.text == "dl" else -1)

    def check_size(self, node: Node, least: int, most: int, what: str) -> None:
        if isinstance(node, Number) and not (least <= node.value <= most and node.value % 1 == 0):
            self.fail(f"{what} must be a whole number from {least} to {most:,}", node.position)

    def number(self) -> Number:
        token = self.tokens.pop()
        value = float(token.text) if "." in token.text else int(token.text)
        if value > MAX_NUMBER:
            self.fail(f"A number can be {MAX_NUMBER:,} at most", token.position)
        return Number(value, token.position)

    def atom(self) -> Node:
        token = self.next
        if token.kind == "number":
            return self.number()
        if token.kind == "word":
            return Word(self.tokens.pop().text[1:-1], token.position)
        if token.kind == "name":
            self.tokens.pop()
            if not self.take("("):
                return Name(token.text, token.position)
            arguments = [self.nested()]
            while self.take(","):
                arguments.append(self.nested())
            return self.closed(Call(token.text, tuple(arguments), token.position))
        if self.take("("):
            return self.closed(self.nested())
        found = f"found “{token.text}”" if token.text else "it ends here"
        return self.fail(f"A number or dice such as 2d6 should come next, but {found}")

    def closed(self, node: Node) -> Node:
        if not self.take(")"):
            self.fail("A closing bracket is missing")
        return node
