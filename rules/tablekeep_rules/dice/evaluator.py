"""The one evaluator compiles a parsed formula, or typed dice, to operations.

Nothing is rolled here. Dice are values, and arithmetic in which dice are written becomes a
`Calculation` that waits for the roll. In other arithmetic, a name that holds dice counts as their
average. Typed dice differ from a formula in two ways: every division rounds down at once, and
what a formula would bring within the limits is refused.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NoReturn

from tablekeep_rules.dice.die import Die, FaceRules, FaceTest
from tablekeep_rules.dice.functions import FUNCTIONS
from tablekeep_rules.dice.operations import (
    Branch,
    Computed,
    Constant,
    FormulaScope,
    Lookup,
    OnNumbers,
    Operation,
    Query,
    Sum,
    Value,
)
from tablekeep_rules.dice.pool import ARITHMETIC, ROUNDINGS, Calculation, Dice
from tablekeep_rules.dice.syntax import (
    MAX_DICE,
    MAX_NUMBER,
    MAX_RESULT,
    MAX_SIDES,
    Call,
    FormulaError,
    Name,
    Node,
    Number,
    RollNode,
    Word,
    children,
    walk,
)

_MOST_NESTED_CALCULATIONS = 10
_LOGIC = ("and", "or", "not")
_OPERATORS = ("+", "-", "neg", *_LOGIC)
_PASS_DICE_ON = ("+", "-", "neg", "half", "if", *ARITHMETIC)
_TRUE, _FALSE = Constant(True), Constant(False)


def compile_formula(tree: Node, text: str) -> Operation:
    return _Compiler(text, typed=False).compile(tree)


def typed_dice(tree: Node, text: str, *, strict: bool = True) -> Dice:
    """Returns the dice that typed text stands for. Raises `FormulaError` if it uses a name.

    Unless it is `strict`, plain numbers are brought within the limits, so that saved dice open.
    """
    value = _Compiler(text, typed=True, strict=strict).compile(tree).value(_NoNames(text))
    return _exactly(_rounded("floor", value))


def as_number(value: Value) -> float:
    return value.middle if isinstance(value, Dice) else value


def is_query(node: Node) -> bool:
    """Tells whether the scope answers this call, as it does has('stunned')."""
    return isinstance(node, Call) and not (
        node.function in FUNCTIONS or node.function in ARITHMETIC or node.function in _OPERATORS
    )


def has_written_dice(node: Node) -> bool:
    """Tells whether the text alone shows that this gives dice, whatever its names hold."""
    if not isinstance(node, Call):
        return isinstance(node, RollNode)
    if node.function in _PASS_DICE_ON:
        return any(map(has_written_dice, node.arguments))
    return node.function in FUNCTIONS and FUNCTIONS[node.function].gives_dice


class _NoNames(FormulaScope):
    def __init__(self, text: str) -> None:
        self.text = text

    def lookup(self, name: str) -> Value:
        position = max(self.text.lower().find(name), 0)
        raise FormulaError(f"“{name}” is not a number or dice such as 2d6+1", self.text, position)


class _Compiler:
    def __init__(self, text: str, *, typed: bool, strict: bool = False) -> None:
        self.text = text
        self.typed = typed
        self.strict = strict

    def fail(self, problem: str, node: Node) -> NoReturn:
        raise FormulaError(problem, self.text, node.position)

    def compile(self, node: Node, exact: bool = False, depth: int = 0) -> Operation:
        """Returns its operation. `exact` holds within floor or ceil; `depth` counts nesting."""
        match node:
            case Number(value):
                return Constant(value)
            case Name(name):
                return Lookup(name)
            case Word():
                self.fail("Quoted words go in a test such as has('…')", node)
            case RollNode():
                return self.roll(node)
        if is_query(node):
            return self.query(node)
        self.check(node)
        function, rolls = node.function, has_written_dice(node)
        exact = function in ROUNDINGS or (exact and function in _PASS_DICE_ON)
        depth += rolls and function in ARITHMETIC
        if depth > _MOST_NESTED_CALCULATIONS:
            self.fail(f"Dice can be {_MOST_NESTED_CALCULATIONS} calculations deep at most", node)
        arguments = [self.compile(each, exact, depth) for each in node.arguments]
        if function not in ARITHMETIC:
            return _call(function, arguments, keeps_fractions=self.typed or (exact and rolls))
        if rolls or self.typed:
            return Computed(
                lambda scope: self.calculation(
                    node, [each.value(scope) for each in arguments], scope, exact
                )
            )
        return _arithmetic(function, arguments)

    def check(self, call: Call) -> None:
        unary = call.function in ("neg", "not")
        least, most = (
            FUNCTIONS[call.function][1:3] if call.function in FUNCTIONS else (2 - unary,) * 2
        )
        if not least <= len(call.arguments) <= most:
            wanted = f"from {least} to {most} values" if least < most else f"{least} values"
            self.fail(f"{call.function}() takes {'one value' if most == 1 else wanted}", call)
        if call.function == "if" or call.function in _LOGIC:
            for test in call.arguments[: 1 if call.function == "if" else 2]:
                # In a formula, bare dice are a fair test: they are true if there are any.
                if has_written_dice(test) and (self.typed or any(map(_needs_a_roll, walk(test)))):
                    self.fail("A test cannot roll dice; roll first, and test the result", test)

    def query(self, call: Call) -> Operation:
        function, arguments = call.function, call.arguments
        words = tuple(each.word for each in arguments if isinstance(each, Word))
        if len(words) == len(arguments):
            return Query(function, words)
        if self.typed:
            self.fail(f"“{function}” is not one of min, max, floor, ceil and abs", call)
        if function != "lookup":
            self.fail(f"{function}() is not a function of numbers; do its words need quotes?", call)
        parts = [each.word if isinstance(each, Word) else self.whole(each) for each in arguments]
        return Computed(
            lambda scope: scope.query(
                function, tuple(e if isinstance(e, str) else str(e(scope)) for e in parts)
            )
        )

    def whole(
        self, node: Node, what: str = "This", least: int = 0, most: int = MAX_NUMBER
    ) -> Callable[[FormulaScope], int]:
        problem = f"{what} must be a whole number from {least} to {most:,}"
        if has_written_dice(node):
            self.fail(f"{problem}, and cannot be rolled here", node)
        value = self.compile(node).value
        if self.strict:
            number = as_number(value(_NoNames(self.text)))
            if number % 1 or not least <= number <= most:
                self.fail(problem, node)
            return lambda _: int(number)
        return lambda scope: scope.whole(as_number(value(scope)))

    def roll(self, roll: RollNode) -> Operation:
        number = self.whole(roll.number, "The number of dice", 0, MAX_DICE)
        sides = self.whole(roll.sides, "A die's size", 1, MAX_SIDES)
        if not roll.suffixes and not roll.fate:
            return Computed(lambda scope: Dice.of(number(scope), sides(scope)))
        suffixes = [(each.word, each.sign, self.whole(each.value)) for each in roll.suffixes]
        return Computed(
            lambda scope: _with_suffixes(
                number(scope),
                sides(scope),
                roll.fate,
                tuple((word, sign, value(scope)) for word, sign, value in suffixes),
            )
        )

    def calculation(
        self, call: Call, values: list[Value], scope: FormulaScope, exact: bool
    ) -> Value:
        function = call.function
        if function in ROUNDINGS:
            return _rounded(function, values[0])
        term = Calculation.of(function, tuple(map(_exactly, values)))
        if self.strict or (self.typed and term.thrown):
            least, most = term.operands[-1].extremes
            if function in ("/", "remainder") and least <= 0 <= most:
                self.fail("This can divide by zero", call)
            if max(-term.least, term.most) >= MAX_RESULT:
                self.fail(f"A result can be {MAX_RESULT - 1:,} at most", call)
        if exact or term.whole or (self.typed and function != "/"):
            return _value_of(term)
        return _rounded("ceil" if scope.whole(0.5) else "floor", _value_of(term))


def _needs_a_roll(node: Node) -> bool:
    if isinstance(node, RollNode):
        return any(suffix.word == "cs" for suffix in node.suffixes)
    calculates = isinstance(node, Call) and node.function in ARITHMETIC
    return calculates and any(map(has_written_dice, children(node)))


def _with_suffixes(
    number: int, sides: int, fate: bool, suffixes: tuple[tuple[str, str, int], ...]
) -> Dice:
    keep, tests, bounds = 0, {}, {}
    for word, sign, value in suffixes:
        if word in ("kh", "kl", "dh", "dl"):
            if (kept := value if word[0] == "k" else number - value) < 1:
                return Dice()
            keep = kept if word in ("kh", "dl") else -kept
        elif word in ("mi", "ma"):
            bounds[word] = value
        else:
            tests[word] = FaceTest.of(sign, value)
    reroll = tests.get("ro") or tests.get("rr")
    rules = FaceRules(fate, reroll, "ro" in tests, tests.get("x"), tests.get("cs"), tests.get("f"))
    rules = rules._replace(least=bounds.get("mi"), most=bounds.get("ma"))
    return Dice.of(number, sides, keep, rules)


def _arithmetic(function: str, arguments: list[Operation]) -> Operation:
    work: Callable[..., float] = ARITHMETIC[function]
    if len(arguments) != 2:
        return Computed(lambda scope: work(*[as_number(each.value(scope)) for each in arguments]))
    result = OnNumbers(work, *arguments)
    if function not in ("*", "/"):
        return result
    return OnNumbers(max, Constant(-MAX_NUMBER), OnNumbers(min, result, Constant(MAX_NUMBER)))


def _call(function: str, arguments: list[Operation], *, keeps_fractions: bool) -> Operation:
    match function, arguments:
        case "+" | "-", [left, right]:
            as_dice = (lambda _, value: _exactly(value)) if keeps_fractions else _dice
            return Sum(left, right, as_dice, subtracts=function == "-")
        case "neg", [only]:
            return Computed(lambda scope: -only.value(scope))
        case "and", [left, right]:
            return Branch(left, Branch(right, _TRUE, _FALSE), _FALSE)
        case "or", [left, right]:
            return Branch(left, _TRUE, Branch(right, _TRUE, _FALSE))
        case "not", [only]:
            return Branch(only, _FALSE, _TRUE)
        case "if", [test, then, otherwise]:
            return Branch(test, then, otherwise)
        case "half", [only]:
            return Computed(lambda scope: _half(scope, only.value(scope)))
    work, (dice, *numbers) = FUNCTIONS[function].work, [each.value for each in arguments]
    assert work is not None
    return Computed(
        lambda scope: work(
            _dice(scope, dice(scope)), *[scope.whole(as_number(each(scope))) for each in numbers]
        )
    )


def _dice(scope: FormulaScope, value: Value) -> Dice:
    return value if isinstance(value, Dice) else Dice((), scope.whole(value))


def _half(scope: FormulaScope, value: Value) -> Value:
    return scope.half(value) if isinstance(value, Dice) else value / 2


def _exactly(value: Value) -> Dice:
    """Returns any value as dice. A fraction becomes a division that has nothing to roll."""
    if isinstance(value, Dice):
        return value
    if value % 1 == 0:
        return Dice((), int(value))
    top, bottom = Fraction(value).limit_denominator(MAX_NUMBER).as_integer_ratio()
    return Dice((Calculation.of("/", (Dice((), top), Dice((), bottom))),))


def _value_of(term: Calculation) -> Value:
    if term.thrown:
        return Dice((term,))
    return float(term.least) if term.least % 1 else int(term.least)


def _rounded(rounding: str, value: Value) -> Value:
    dice = _exactly(value)
    if dice.whole:
        return dice.amount
    # One handful divided by a number stays a `Die`, as halved dice do.
    match dice:
        case Dice(
            (Calculation("/", (Dice((Die(sign=1, divisor=1) as die,), 0), Dice((), by)), sign=1),),
            0,
        ) if by > 1:
            return Dice((die._replace(divisor=by, rounds_up=rounding == "ceil"),))
    return _value_of(Calculation.of(rounding, (dice,)))
