"""The kind of a DCC monster, which decides its crits and immunities when they are not given."""

from __future__ import annotations

import re
from collections.abc import Iterable

_NAMES = {
    "undead": r"un-?dead|skeleton|zombie|ghoul|ghost|mummy|vampire|wight|wraith|lich|spect(re|er)",
    "demon": r"demon|devil",
    "dragon": r"dragon",
    # A giant rat is no giant.
    "giant": r"giant(?=s? *($|[,()]))",
}
_WEAPON = re.compile(
    r"(sword|axe|bow|hammer|\b(club|spear|dagger|mace|staff|flail|javelin|sling|lance|polearm"
    r"|halberd|scimitar|knife|cudgel|trident|pike|weapon))s?\b",
    re.I,
)


def immunities_in(special: str) -> tuple[str, ...]:
    """Returns the conditions that a monster is spared, if it is stated to be un-dead."""
    stated = re.search(r"(^|[,;] )un-?dead( traits|$|[,;.]| \()", special, re.I)
    return ("paralysed", "asleep") if stated else ()


def kind_of_monster(name: str, special: str, attacks: Iterable[str]) -> str:
    """Returns the tag for a monster's kind, or "" if it is of no particular kind."""
    for kind, names in _NAMES.items():
        stated = (
            rf"(^|, )(un-?dead|{kind})( traits|$|,| \()" if kind == "undead" else kind + " traits"
        )
        if re.search(rf"\b({names})s?\b", name, re.I) or re.search(stated, special, re.I):
            return kind
    return "humanoid" if any(map(_WEAPON.search, attacks)) else ""
