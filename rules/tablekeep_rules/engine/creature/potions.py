"""Lets a made-up potion or remedy be used up, and heal or restore what its name says."""

from __future__ import annotations

import re

from tablekeep_rules.dice.formula import formula, typed_formula
from tablekeep_rules.engine.creature.wearing import noun_of
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rules import Action
from tablekeep_rules.packs.steps import Adjust, Heal
from tablekeep_rules.patterns import pattern

_DRINK = pattern(r"(?:potion|elixir|draught|tonic|philtre)s?")
_HEALS = pattern(r"\b(?:heal(?:s|ing|th)?|cur(?:e|es|ing)|hp|hit points?)\b", re.I)
_LASTING = pattern(r"\b(?:ring|amulet|wand|staff|rod)\b", re.I)
_DICE = r"\b(?:[1-9]\d?)?d[1-9]\d{0,2}(?: ?[+-] ?\d{1,3})?\b"
_AMOUNT = pattern(
    _DICE + r"|\b\d{1,3}(?= ?(?:hp|health|hit points?)\b)"
    r"|(?:(?<=heal )|(?<=heals )|(?<=heals for )|(?<=healing ))\d{1,3}\b",
    re.I,
)


def _split(name: str, game: Game) -> tuple[str, dict[str, str]]:
    """Returns a name without such words as "restores 3 AP", and their amounts by pool."""
    amounts = {}
    for key, pool in game.pools.items():
        stated = rf"(?:restores |\+)?(?<![-−])({_DICE}|\b\d{{1,3}}) ?{re.escape(pool.name)}\b"
        if not pool.gear and (found := re.search(stated, name, re.I)):
            name, amounts[key] = name.replace(found[0], "").replace("()", ""), found[1].lower()
    return name.strip(), amounts


def is_drink(name: str, game: Game) -> bool:
    bare = _AMOUNT.sub("", _split(name, game)[0].partition(",")[0])
    return any(_DRINK.fullmatch(noun_of(each)) for each in (bare, _HEALS.sub("", bare)))


def healing_in(name: str) -> str:
    """Returns "2d4" for "Potion of healing 2d4", or "" for what is not used up to heal."""
    found = _AMOUNT.search(name) if _HEALS.search(name) and not _LASTING.search(name) else None
    return found[0].lower() if found else ""


def _gains(name: str, game: Game) -> tuple[str, dict[str, str]]:
    """Returns what using one heals, and what it puts back in each pool."""
    rest, amounts = _split(name, game)
    restores = "restore" in name.lower() and not _LASTING.search(name)
    return healing_in(rest), amounts if amounts and (restores or is_drink(name, game)) else {}


def effects_of(name: str, game: Game) -> list[str]:
    """Returns a sentence for each thing that using one does."""
    healing, amounts = _gains(name, game)
    restored = [f"Restores {amount} {game.name_of(key)}." for key, amount in amounts.items()]
    return [f"Heals {healing}.", *restored] if healing else restored


def advice_on(name: str, game: Game) -> str:
    """Returns a sentence for a drink that is named for healing but gives no amount, or else ""."""
    if _HEALS.search(name) and is_drink(name, game) and not effects_of(name, game):
        return f"It heals nothing until its name has dice, as in “{name} 2d4”."
    return ""


def use_of(name: str, game: Game) -> Action | None:
    """Returns the action that uses up one of a made-up item, if its name gives it one."""
    (healing, amounts), drink = _gains(name, game), is_drink(name, game)
    if not (healing or amounts or drink):
        return None
    heals = [Heal.model_construct(amount=typed_formula(healing))] if healing else []
    restores = [
        Adjust.model_construct(resource=key, amount=typed_formula(amount))
        for key, amount in amounts.items()
    ]
    note = " (no healing dice)" * bool(advice_on(name, game))
    return Action.model_construct(
        label=f"{'Drink' if drink else 'Use'} {name}{note}",
        targets="friend" if healing else "self",
        limit=formula("count"),
        per="supply",
        steps=(*heals, *restores),
    )
