"""Tells where a piece of gear is worn, and which of two in one place counts."""

from __future__ import annotations

from collections.abc import Mapping

from tablekeep_rules.dice.pool import as_dice
from tablekeep_rules.packs.describe import Roughly
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rules import Modifier

# The place of what can be worn along with anything else.
NOWHERE = "none"


def noun_of(name: str) -> str:
    """Returns the word for what a thing is: "helm" in "Great Helm of Kings +1 (dented)"."""
    words = id_of(name.partition("(")[0]).partition("-of-")[0].split("-")
    return next((word for word in reversed(words) if not word.isdigit()), "")


def place_for(name: str, tags: tuple[str, ...], game: Game) -> str:
    """Returns the place that the game lists for one of the tags, or else for the name's noun."""
    words = (*tags, noun_of(name))
    return next((place for word in words for place, its in game.places.items() if word in its), "")


def worn_on(item: Entry, game: Game) -> str:
    """Returns the item's place, or "" for none. Armour that names none gets the likely one."""
    if named := id_of(getattr(item, "place", "")):
        return "" if named == NOWHERE else named
    protects = any(isinstance(rule, Modifier) and rule.target == game.armor for rule in item.rules)
    return place_for(item.name, item.tags, game) if protects else ""


def displaced(worn: Mapping[int, Entry], game: Game, level: int) -> dict[int, Entry]:
    """Returns, for each numbered item that shares its place with a better one, the better."""
    by_place: dict[str, list[int]] = {}
    for nth, item in worn.items():
        if place := worn_on(item, game):
            by_place.setdefault(place, []).append(nth)
    found: dict[int, Entry] = {}
    for rivals in by_place.values():
        if len(rivals) > 1:
            best = max(rivals, key=lambda nth: _worth(worn[nth], game, level))
            found |= {nth: worn[best] for nth in rivals if nth != best}
    return found


def armor_of(item: Entry, game: Game) -> int:
    return int(_worth(item, game, 1)[0])


def _worth(item: Entry, game: Game, level: int) -> tuple[float, float]:
    """Returns the item's armour and, to break a tie, the sum of its other modifiers."""
    armor = others = 0.0
    for rule in item.rules:
        if isinstance(rule, Modifier) and (change := rule.add or rule.at_least or rule.set):
            amount = as_dice(change.amount(Roughly(level=level))).middle
            if rule.target == game.armor:
                armor += amount
            elif spec := game.values.get(rule.target):
                others += -amount if spec.lower_is_better else amount
    return armor, others
