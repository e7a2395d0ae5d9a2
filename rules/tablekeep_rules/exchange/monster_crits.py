"""The crit die and table of a DCC monster whose stat block gives none."""

from __future__ import annotations

import re
from collections.abc import Iterable

# From under 1 Hit Die to 21 or more.
_DICE = {
    "humanoid": "d4 d6 d8 d8 d10 d10 d12 d12 d14 d14 d16 d16 d20 d20 2d10 2d10 2d12 2d12 2d14 "
    "2d14 3d10 3d10",
    "dragon": "d4 d6 d8 d10 d12 d14 d16 d20 d20 d24 d24 2d14 2d14 d30 d30 2d16 2d16 2d20 2d20 "
    "3d20 3d20 4d20",
    "demon": "d3 d4 d4 d4 d4 d6 d6 d8 d8 d10 d10 d12 d12 d14 d14 d16 d16 d20 d20 d24 d24 d30",
    "giant": "d4 d4 d4 d4 d4 d4 d4 d4 d4 d4 d4 d4 d6 d6 d7 d7 d8 d8 d10 d10 d12 d12",
    "undead": "d4 d6 d6 d8 d8 d10 d10 d12 d12 d14 d14 d16 d16 d20 d20 d24 d24 d30 d30 d30 d30 d30",
    "": "d4 d6 d8 d8 d10 d10 d12 d12 d14 d14 d16 d16 d20 d20 d20 d20 d24 d24 d24 d30 d30 d30",
}
_TABLES = {"dragon": "DR", "demon": "DN", "giant": "G", "undead": "U", "": "M"}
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


def kind_of_monster(name: str, special: str, attacks: Iterable[str]) -> str:
    """A tag, or empty for a monster of no particular kind."""
    for kind, names in _NAMES.items():
        stated = (
            rf"(^|, )(un-?dead|{kind})( traits|$|,| \()" if kind == "undead" else kind + " traits"
        )
        if re.search(rf"\b({names})s?\b", name, re.I) or re.search(stated, special, re.I):
            return kind
    return "humanoid" if any(map(_WEAPON.search, attacks)) else ""


def usual_crit(kind: str, hit_dice: int) -> tuple[str, str]:
    dice = _DICE[kind].split()
    armed = "III" if hit_dice < 6 else "IV" if hit_dice < 11 else "V"
    return dice[min(hit_dice, len(dice) - 1)], _TABLES.get(kind, armed)
