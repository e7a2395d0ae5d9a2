"""Reads what a GM types in a hurry: an amount of damage, or a condition and its duration."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from random import random
from typing import NamedTuple

from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.dice.typed_number import Reading, read_number, split_sign, within
from tablekeep_rules.documents.state import Effect, Lasts
from tablekeep_rules.engine.commands import AdjustPool, Command, Hurt, Restore, SetHp
from tablekeep_rules.engine.creature.typed_effects import (
    TYPED_AMOUNT,
    condition_like,
    in_plain_form,
    needs_amount,
    read_effect,
    stated_length,
)
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.rulebook import Rulebook

_HARM_FORMS = "Type 5 or 2d6 for damage, 5! to ignore armour, +5 to heal or =5 to set HP."


class WorkedOut(NamedTuple):
    """Runs a command whose amount was rolled or summed, and logs the working first."""

    working: str
    command: Command

    def label(self, fight: Fight) -> str:
        return self.command.label(fight)

    def run(self, resolver: Resolver) -> None:
        resolver.say(f"{self.working}.")
        self.command.run(resolver)


def harm_from(
    text: str,
    targets: tuple[str, ...],
    ignore_armor: bool = False,
    random: Callable[[], float] = random,
) -> Command:
    """Reads a typed amount: 5 or -5 hurts, 5! ignores armour, +5 heals and =5 sets HP.

    Dice or a sum can stand in place of the 5.
    """
    sign, amount = split_sign(text)
    pierces, amount = amount.endswith("!"), amount.removesuffix("!")
    if sign == "-" and re.search(r"[-+]", amount):
        # "-2d6+1" could mean one point more than the dice, or one fewer.
        raise TablekeepError(f"Leave out the first minus. {_HARM_FORMS}")
    try:
        reading = read_number(amount, random)
        if sign != "=" and reading.rolled and reading.value < 0:
            reading = Reading(0, f"{reading.working}, which counts as 0")
        within(reading, -MAX_NUMBER if sign == "=" else 0, MAX_NUMBER)
    except TablekeepError as error:
        raise TablekeepError(f"{error} {_HARM_FORMS}") from None
    command: Command
    if sign == "+":
        command = Restore(targets, reading.value)
    elif sign != "=":
        command = Hurt(targets, reading.value, ignore_armor or pierces)
    elif len(targets) > 1:
        raise TablekeepError("Set HP for one combatant at a time.")
    else:
        command = SetHp(targets[0], reading.value)
    return WorkedOut(reading.working, command) if reading.working else command


def spending_from(text: str, who: Combatant, resource: str) -> Command:
    """Reads a typed change to a pool or a score: 2 spends, +2 adds and =2 sets."""
    sign, amount = split_sign(text)
    reading = read_number(amount, random)
    within(reading, 0, MAX_NUMBER)
    by = {"+": reading.value, "=": reading.value - who.amount_of(resource)}
    command = AdjustPool(who.id, resource, by.get(sign, -reading.value))
    return WorkedOut(reading.working, command) if reading.working else command


def effect_from(
    text: str, rulebook: Rulebook, lasts: Lasts = "combat", random: Callable[[], float] = random
) -> Effect:
    """Reads an effect such as "cowed for 1d4 rounds", and rolls its duration."""
    text, lasts = stated_length(in_plain_form(text), lasts)
    effect, count = read_effect(text, rulebook, lasts)
    entry = rulebook.entries.get(effect.entry)
    if entry and TYPED_AMOUNT in entry.tags and not needs_amount(entry) and re.search(r"\d", text):
        raise TablekeepError(f"Type the amount into the HP box, as in “5 {entry.name}”.")
    return replace(effect, left=effect.left * read_number(count, random).value)


def effect_meant(label: Effect, rulebook: Rulebook) -> Effect | None:
    """Returns the condition that a label may stand for, with its numbers: "on fire 1d6"."""
    found = re.fullmatch(r"(\D+?)(?: x?(\d.*|d\d.*))?", label.label)
    near = condition_like(found[1] if found else label.label, rulebook)
    if not near:
        return None
    meant = replace(label, entry=near.id, label="")
    if not (found and found[2]):
        # To offer it without a number that was typed would be to lose that number.
        return meant if found else None
    try:
        read = effect_from(f"{near.name} {found[2]}", rulebook, label.lasts)
    except TablekeepError:
        return None
    if label.left:
        return None if read.left else replace(meant, power=read.power)
    return read
