"""Tells the family of a made-up weapon, and how many hands it takes."""

from __future__ import annotations

import re

from tablekeep_rules.patterns import pattern

HANDS = ("one-handed", "two-handed")
_FAMILIES = {
    "sword": "blade rapier sabre saber scimitar katana cutlass falchion machete claymore",
    "axe": "hatchet cleaver",
    "dagger": "knife",
    "polearm": "halberd glaive",
    "gun": "pistol revolver musket rifle blunderbuss cannon blaster launcher",
    "sling": "slingshot catapult",
}
_FAMILY_OF = {sort: family for family, sorts in _FAMILIES.items() for sort in sorts.split()}
_SHOT = frozenset({"bow", "crossbow", "gun", "sling"})
_STATED = pattern(r"\b(?:(one|1)|two|2)[ -]?h(?:and(?:e[dr])?)?\b", re.I)
_LARGE = pattern(r"\bgreat[ -]?(?:sword|axe|club|hammer)", re.I)
_LONG = frozenset({"claymore", "maul", "polearm", "scythe", "staff"})


def implied_tags(name: str, tags: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the tags that a weapon's name and its own tags imply, and that it lacks."""
    found = [_FAMILY_OF[tag] for tag in tags if tag in _FAMILY_OF]
    if not any(tag in HANDS for tag in tags):
        if stated := _STATED.search(name):
            found.append(HANDS[not stated[1]])
        elif "melee" in tags:
            found.append(HANDS[bool(_LARGE.search(name) or _LONG & {*tags, *found})])
    return tuple(tag for tag in found if tag not in tags)


def training_tags(tags: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the broad tags by which a class may be trained in a made-up weapon."""
    if "wand" in tags or "symbol" in tags:
        return ()
    return ("weapon", "thrown") if "ranged" in tags and _SHOT.isdisjoint(tags) else ("weapon",)


def with_hands(tags: tuple[str, ...], own: tuple[str, ...]) -> tuple[str, ...]:
    """Returns a weapon's tags with its owner's, whose word on its hands replaces the pack's."""
    is_stated = any(tag in HANDS for tag in own)
    return (*[tag for tag in tags if not (is_stated and tag in HANDS)], *own)
