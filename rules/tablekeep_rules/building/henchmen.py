"""Hires, pays and dismisses a character's henchmen, and says how their morale is checked."""

from __future__ import annotations

import re
from typing import Any

from tablekeep_rules.building import purse
from tablekeep_rules.dice.pool import Dice, as_dice
from tablekeep_rules.documents.character import Character, Henchman
from tablekeep_rules.documents.diary import new_line
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.coins import typed_sum
from tablekeep_rules.packs.game import Game

_WAGE = re.compile(r"(.+?)( (?:(?:an?|per|each|every) .+|\w+ly))?", re.I)


def wage_terms(typed: str, game: Game) -> dict[str, Any]:
    """Reads a wage such as "2 sp a day" into a henchman's fields."""
    if not (found := _WAGE.fullmatch(" ".join(typed.replace("/", " per ").split()))):
        return {"wage": {}, "wage_period": ""}
    if not (coins := typed_sum(found[1], game)):
        raise TablekeepError(f"Type a sum, such as 2 {''.join(game.coins[:1])} a day.")
    return {"wage": dict(coins), "wage_period": (found[2] or "").strip()}


def hired(employer: Character, henchman: Henchman) -> Character:
    employer = employer.changed(henchmen=(*employer.henchmen, henchman))
    return employer.noting(new_line("play", f"Hired {henchman.name}"))


def dismissed(employer: Character, henchman: Henchman) -> Character:
    kept = tuple(each for each in employer.henchmen if each.id != henchman.id)
    return employer.changed(henchmen=kept).noting(new_line("play", f"Parted with {henchman.name}"))


def with_terms(employer: Character, henchman_id: str, **terms: Any) -> Character:
    listed = (e.changed(**terms) if e.id == henchman_id else e for e in employer.henchmen)
    return employer.changed(henchmen=tuple(listed))


def paid(employer: Character, henchman: Henchman, game: Game) -> Character:
    return purse.spent(employer, henchman.wage, f"on {henchman.name}’s wage", game)


def morale_dice(employer: Creature, henchman: Henchman) -> Dice:
    dice = employer.rulebook.game.morale.dice
    return (as_dice(dice.amount(Scope(employer))) if dice else Dice.of(1, 20)) + henchman.morale
