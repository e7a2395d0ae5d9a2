"""Hires, pays and dismisses a character's henchmen, and says how their morale is checked."""

from __future__ import annotations

from typing import Any

from tablekeep_rules.dice.pool import Dice, as_dice
from tablekeep_rules.documents.character import Character, Henchman
from tablekeep_rules.documents.diary import new_line
from tablekeep_rules.editing import purse
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.packs.game import Game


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
