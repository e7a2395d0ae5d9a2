"""The patterns by which dice and saves are found in prose, in a fight and in the journal."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress

from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.patterns import pattern

_DIE = r"(?:\([-+*/0-9 ]+\)|[0-9]*)d(?:[0-9]+(?:[kd][hl][0-9]{1,2})?|%|(?<=[0-9]d)F)"
_TERM = rf"(?:{_DIE}|[0-9]+|\([-+*/0-9 ]+\))"
_SUM = rf"(?<![\w)])(?:[0-9]+ ?\+ ?)?{_DIE}(?: ?[-+*/] ?{_TERM})*"
DICE = pattern(rf"{_SUM}(?!\w)", re.I)
# "2d6 x 10" multiplies, but "1d6 x2" may be two attacks.
DICE_TIMES = pattern(
    rf"(?P<dice>{_SUM})(?: ?[x×] ?(?P<times>[1-9][0-9]?,[0-9]{{3}}|[1-9][0-9]{{1,5}}))?(?!\w)",
    re.I,
)
_NUMBER = r"([0-9]{1,3}(?: ?[-+] ?[0-9]{1,3}\b)*)(?!\w)"
HARM = pattern(
    r" ?(?:points? of |hp of )?((?:(?!and |or |rounds? |turns? )[a-z-]+ ){0,2})(?:damage|dmg)\b",
    re.I,
)


def dice_if_readable(text: str) -> Dice | None:
    with suppress(TablekeepError):
        return Expression(text.lower()).dice
    return None


def any_of(words: Iterable[str]) -> str:
    """Returns a pattern that takes the longest of the words that it can."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


def save_pattern(named: str, start: str = "(?-i:(?=[A-Z]))") -> str:
    """Returns the pattern of "DC 14 Reflex" and "Reflex 14", given that of the checks' names."""
    kind = r"(?: (?:save|saving throw|check))?"
    needs = r"(?:DC ?|difficulty (?:of )?)"
    return (
        rf"\b{needs}(?P<dc>{_NUMBER})(?: (?P<after>{named})(?!\w))?{kind}"
        # In "1d4 Stamina, DC 12 Fort", the DC is not that of a Stamina check.
        rf"|\b{start}(?P<before>{named})(?!(?:, | \(){needs}[0-9]+ (?:{named})(?!\w))"
        rf"{kind},? (?:(?P<open>\()|vs\.? |against |at |with a )?"
        rf"{needs}?(?P<number>{_NUMBER})(?(open)\)?)"
    )
