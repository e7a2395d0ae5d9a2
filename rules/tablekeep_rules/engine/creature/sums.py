"""Reads a formula such as "face + aim" term by term, so that each term can explain itself."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

from tablekeep_rules.dice.formula import Formula, formula
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.patterns import pattern

_PLAIN_SUM = pattern(r" *[\w.]+ *(\+ *[\w.]+ *)*")


@lru_cache(maxsize=1024)
def terms_of(text: str) -> tuple[Formula, ...]:
    """Returns the terms of a formula that only adds, and otherwise the whole formula."""
    depth, outline = 0, ""
    for letter in text:
        depth += letter == "("
        outline += "_" if depth else letter
        depth -= letter == ")"
    if not _PLAIN_SUM.fullmatch(outline):
        return (formula(text),)
    cuts = [-1, *(at for at, letter in enumerate(outline) if letter == "+"), len(text)]
    return tuple([formula(text[a + 1 : b].strip()) for a, b in pairwise(cuts)])


def explained(whole: Formula, scope: Scope, known: dict[str, Explained]) -> Explained:
    """Returns a formula's amount with the parts of each `known` name or value that it adds."""
    parts: list[Part] = []
    game = scope.me.rulebook.game
    for term in terms_of(whole.text):
        if term.text in known:
            parts += known[term.text].parts
        elif term.text in game.stats:
            parts.append(Part(game.name_of(term.text), term.amount(scope)))
        elif term.text in game.values:
            parts += scope.me.explain(term.text).parts
        else:
            parts.append(Part("", term.amount(scope)))
    return Explained.of(parts)
