"""Whom a typed line calls for: someone by name, or a new foe."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from tablekeep_rules.character.foe import Foe
from tablekeep_rules.character.profile import Source
from tablekeep_rules.document import SystemId
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.quick_foe import foe_from_line
from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.lookup.search import fold

S = TypeVar("S", bound=Source)
_COUNTED = re.compile(r"(?:([0-9]{1,4}) ?[x×]? )?(.+?)(?:(?: x| ?×) ?([0-9]{1,4}))?")


class Called(NamedTuple, Generic[S]):
    source: S | Foe
    # 0 if the line does not say.
    copies: int = 0
    is_new: bool = False


def called_for(typed: str, known: Sequence[S], system: SystemId) -> Called[S]:
    """A whole name comes first, then a stat line, then the start of a word in a name."""
    text = " ".join(typed.split())
    named = {fold(each.name): each for each in reversed(known)}
    counted = _COUNTED.fullmatch(fold(text))
    if exact := named.get(fold(text)):
        return Called(exact)
    name, copies = (counted[2], int(counted[1] or counted[3] or 0)) if counted else ("", 0)
    if not (found := named.get(name) or named.get(name.removesuffix("s"))):
        try:
            foe = foe_from_line(text, system)
        except TablekeepError:
            begun = [each for each in reversed(named) if name and f" {name}" in f" {each}"]
            if not begun:
                raise
            found = named[min(begun, key=lambda each: not each.startswith(name))]
        else:
            return Called(foe, foe.count, is_new=True)
    return Called(found, min(copies, MAX_COMBATANTS) if isinstance(found, Foe) else 0)
