"""What a GM types in a hurry: an amount of damage, or a condition and how long it lasts."""

from __future__ import annotations

import re
from dataclasses import replace

from tablekeep_rules.character.state import Effect, Lasts
from tablekeep_rules.combat.commands import Command, Hurt, Restore, SetHp
from tablekeep_rules.content.entries import id_of
from tablekeep_rules.content.rulebook import Rulebook
from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.errors import TablekeepError

_HARM = re.compile(r"(?P<sign>[-+=]?)\s*(?P<amount>-?[0-9]{1,6})\s*(?P<pierces>!?)")
_DURATION = re.compile(r"[\s,]+(?:for\s+)?(?P<count>[0-9]{1,4})\s*(?P<unit>[a-z]*)$", re.I)
_POWER = re.compile(r"\s+([0-9]{0,2}d[0-9]{1,3}(?:\+[0-9]{1,3})?)$", re.I)
_UNITS: dict[str, tuple[Lasts, int]] = {
    "turns": ("turns", 1),
    "rounds": ("rounds", 1),
    "hours": ("hours", 1),
    "days": ("hours", 24),
}


def harm_from(text: str, targets: tuple[str, ...], ignore_armor: bool = False) -> Command:
    """5 or -5 hurts, 5! ignores armour, +5 heals and =5 sets HP."""
    found = _HARM.fullmatch(text.strip().replace("−", "-"))
    if not found or (found["sign"] != "=" and found["amount"].startswith("-")):
        raise TablekeepError("Type 5 for damage, 5! to ignore armour, +5 to heal or =5 to set HP.")
    amount = int(found["amount"])
    if found["sign"] == "+":
        return Restore(targets, amount)
    if found["sign"] != "=":
        return Hurt(targets, amount, ignore_armor or bool(found["pierces"]))
    if len(targets) > 1:
        raise TablekeepError("Set HP for one combatant at a time.")
    return SetHp(targets[0], amount)


def effect_from(text: str, rulebook: Rulebook, lasts: Lasts = "combat") -> Effect:
    """Such as "stunned 1", "cowed for 2 rounds" or "burning 1d6 3". A bare number counts turns.

    A name that is no condition of the game becomes a plain label.
    """
    name, effect = " ".join(text.split()), Effect(lasts=lasts)
    if timed := _DURATION.search(name):
        unit = next((each for each in _UNITS if each.startswith(timed["unit"].lower())), None)
        if unit and int(timed["count"]):
            lasts, each = _UNITS[unit]
            name, effect = (
                name[: timed.start()],
                Effect(lasts=lasts, left=int(timed["count"]) * each),
            )
    if not name:
        raise TablekeepError("Name a condition, or type any label.")
    conditions = {id_of(each.name): each.id for each in rulebook.among("condition")}
    if (dice := _POWER.search(name)) and (entry := conditions.get(id_of(name[: dice.start()]))):
        return replace(effect, entry=entry, power=str(plain_dice(dice[1].lower())))
    if entry := conditions.get(id_of(name)):
        return replace(effect, entry=entry)
    return replace(effect, label=name[0].upper() + name[1:])
