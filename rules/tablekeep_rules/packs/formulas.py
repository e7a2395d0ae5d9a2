"""Checks a formula against the names that its game knows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tablekeep_rules.dice import functions
from tablekeep_rules.dice.evaluator import has_written_dice, is_query
from tablekeep_rules.dice.formula import Formula, formula
from tablekeep_rules.dice.syntax import (
    MAX_DEPTH,
    Call,
    FormulaError,
    Name,
    Node,
    Word,
    children,
    walk,
)
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.mistakes import Mistake, Path, id_meant, likely
from tablekeep_rules.packs.procedures import GIVEN_NAMES
from tablekeep_rules.packs.vocabulary import NAME_MEANINGS, PLACEHOLDER, QUERY_MEANINGS, WORDS

FUNCTIONS = {name: function.meaning for name, function in functions.FUNCTIONS.items()}


def names_in(game: Game) -> dict[str, str]:
    """Returns each name that a formula can read, with its meaning."""
    own = {key: spec.name for key, spec in game.values.items()}
    own |= {key: f"Current {pool.name}" for key, pool in game.pools.items()}
    own |= {key: meaning for key, meaning in NAME_MEANINGS.items() if key not in own}
    own |= {k.counter: f"{k.plural} known" for k in game.kinds.values() if k.counter}
    named = (name for name in game.attack.gives() if "." not in name and name not in own)
    own |= {name: GIVEN_NAMES.get(name, "A result of the attack") for name in named}
    theirs = {f"target.{key}": f"The target’s: {meaning}" for key, meaning in own.items()}
    rolled = {
        f"natural.{key}": f"{own.get(key, key)} as first rolled or bought" for key in game.stats
    }
    lost = {f"lost.{key}": f"{own.get(key, key)} spent or lost in play" for key in game.stats}
    burned = {f"burned.{key}": f"{own.get(key, key)} lost by burning it" for key in game.stats}
    return own | theirs | rolled | lost | burned


def queries(parsed: Formula) -> Iterator[tuple[str, list[str]]]:
    """Yields each test with quoted words, such as has('stunned')."""
    for node in walk(parsed.tree):
        if isinstance(node, Call) and is_query(node):
            yield node.function, [each.word for each in node.arguments if isinstance(each, Word)]


def names_read(parsed: Formula) -> list[str]:
    named = [node.name for node in walk(parsed.tree) if isinstance(node, Name)]
    for function, words in queries(parsed):
        named += {"mod": words[:1], "cell": words[1:2]}.get(function, [])
    return named


def embedded(template: str) -> Iterator[Formula | FormulaError]:
    for inner in PLACEHOLDER.findall(template):
        if inner not in WORDS:
            try:
                yield formula(inner)
            except FormulaError as error:
                yield error


def formula_mistakes(
    parsed: Formula, path: Path, names: dict[str, str], *, dice: bool
) -> Iterator[Mistake]:
    if _depth(parsed.tree) > MAX_DEPTH:
        yield Mistake(path, "This formula has too many parts", "Split it over several rules.")
        return
    for name in names_read(parsed):
        if name in QUERY_MEANINGS.keys() - names.keys():
            yield Mistake(path, f"“{name}” needs a word to test", f"Write {name}('…').")
        elif name not in names:
            # What a meaning adds to a name is left off: "Current Salt" is the pool Salt.
            shown = {key: re.sub(r"Current |The |’s:", "", said) for key, said in names.items()}
            usual = "Use a name such as level, hp or one of the stats."
            remedy = id_meant(name, shown) or likely(name, names, usual)
            yield Mistake(path, f"“{name}” is not a name that this game knows", remedy)
    for function, _ in queries(parsed):
        if function not in QUERY_MEANINGS and f"{function}()" not in names:
            yield Mistake(path, f"{function}() is not a test", likely(function, QUERY_MEANINGS))
    if not dice and has_written_dice(parsed.tree):
        remedy = "Use a number, or roll in an earlier step and write roll here."
        yield Mistake(path, "Only a number makes sense here, and this is dice", remedy)


def _depth(node: Node) -> int:
    level, depth = [node], 0
    while level:
        level, depth = [inner for each in level for inner in children(each)], depth + 1
    return depth
