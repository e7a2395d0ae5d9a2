"""Lets a made-up potion or remedy be used up, and heal by the dice in its name."""

from __future__ import annotations

import re

from tablekeep_rules.dice.formula import formula, typed_formula
from tablekeep_rules.engine.creature.wearing import noun_of
from tablekeep_rules.packs.rules import Action
from tablekeep_rules.packs.steps import Heal

_DRINK = re.compile(r"(?:potion|elixir|draught|tonic|philtre)s?")
_HEALS = re.compile(r"\b(?:heal(?:s|ing|th)?|cur(?:e|es|ing)|hp)\b", re.I)
_LASTING = re.compile(r"\b(?:ring|amulet|wand|staff|rod)\b", re.I)
_AMOUNT = re.compile(
    r"\b(?:[1-9]\d?)?d[1-9]\d{0,2}(?: ?[+-] ?\d{1,3})?\b"
    r"|\b\d{1,3}(?= ?hp\b)|(?<=heals )\d{1,3}\b",
    re.I,
)


def is_drink(name: str) -> bool:
    bare = _AMOUNT.sub("", name.partition(",")[0])
    return any(_DRINK.fullmatch(noun_of(each)) for each in (bare, _HEALS.sub("", bare)))


def healing_in(name: str) -> str:
    """Returns "2d4" for "Potion of healing 2d4", or "" for what is not used up to heal."""
    found = _AMOUNT.search(name) if _HEALS.search(name) and not _LASTING.search(name) else None
    return found[0].lower() if found else ""


def use_of(name: str) -> Action | None:
    """Returns the action that uses up one of a made-up item, if its name gives it one."""
    healing, drink = healing_in(name), is_drink(name)
    if not (healing or drink):
        return None
    return Action.model_construct(
        label=f"{'Drink' if drink else 'Use'} {name}",
        targets="friend" if healing else "self",
        limit=formula("count"),
        per="supply",
        steps=(Heal.model_construct(amount=typed_formula(healing)),) if healing else (),
    )
