"""Exact odds against icepool. Both start with nothing cached, and only Tablekeep has to parse."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import icepool
from icepool.evaluator import SumEvaluator

from benchmarks.figure import Figure
from benchmarks.timing import command_seconds, seconds
from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.dice.odds import Odds
from tablekeep_rules.dice.syntax import FormulaError


def die(sides: int) -> icepool.Die[int]:
    """A new die each time, since dice and evaluators remember their sums."""
    return icepool.Die(range(1, sides + 1))


IN_ICEPOOL: dict[str, Callable[[], object]] = {
    "3d7+2": lambda: 3 @ die(7) + 2,
    "20d12": lambda: 20 @ die(12),
    "100d20": lambda: 100 @ die(20),
    "10d10kh3": lambda: SumEvaluator().evaluate(die(10).pool(10).highest(3)),
}


def count(text: str) -> Odds:
    return Odds.of_expression(Expression(text))


def refuse(text: str) -> None:
    with suppress(FormulaError):
        count(text)
        raise AssertionError(f"{text} was not refused")


def measure(b: float) -> Iterator[Figure]:
    for text, theirs in IN_ICEPOOL.items():
        repeats = 3 if text == "100d20" else 25
        ratio = seconds(theirs, repeats=repeats) / seconds(partial(count, text), repeats=repeats)
        yield Figure(f"Odds of {text}, against icepool", ratio, "x as fast", at_least=2)
    yield Figure("Odds of 1000d20", seconds(partial(count, "1000d20"), repeats=3) / b)
    yield Figure("Refusing 1000d10000", seconds(partial(refuse, "1000d10000")) / b)
    yield Figure("tablekeep roll, as a whole process", command_seconds("roll", "4d6kh3") / b)
    yield Figure("tablekeep odds 100d20, as a whole process", command_seconds("odds", "100d20") / b)
