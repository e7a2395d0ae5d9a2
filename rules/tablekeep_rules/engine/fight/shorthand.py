"""Reads what a GM types in a hurry: an amount of damage, or a condition and its duration."""

import re
from collections.abc import Callable
from dataclasses import replace
from random import random
from typing import NamedTuple

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.dice.typed_number import Reading, read_number, split_sign, within
from tablekeep_rules.documents.state import Effect, Lasts
from tablekeep_rules.engine.commands import AdjustPool, Command, Hurt, Restore, SetHp
from tablekeep_rules.engine.creature.typed_effects import (
    DICE,
    TYPED_AMOUNT,
    condition_like,
    in_plain_form,
    needs_amount,
    read_effect,
    stated_length,
)
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.friendly_effects import (
    FriendlyEffect,
    friendly_effects,
    raised_by_power,
)
from tablekeep_rules.engine.fight.typed_numbers import name_in, with_numbers
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import capitalised

_TIME = "(?:turn|round|minute|hour|day)"
_UNCOUNTED = (
    r"(?i)(.+?)[ ,(]+((?:until|for|through|while|during|next|this|rest of|save|and|&|\w+ hours?)"
    r"(?!\w).*?)\)?"
)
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
    effect, count = unrolled_effect(text, rulebook, lasts)
    return replace(effect, left=effect.left * read_number(count, random).value)


def unrolled_effect(text: str, rulebook: Rulebook, lasts: Lasts) -> tuple[Effect, str]:
    """Reads a condition, a friend's effect or a label, and returns it as `read_effect` does."""
    if found := re.fullmatch(
        r"(?i)(.+) (?:until|till?) (?:the )?end of (?:the )?next round\.?", text
    ):
        effect, count = unrolled_effect(f"{found[1]} for 1 round", rulebook, lasts)
        return replace(effect, fresh=True), count
    bare, ends = stated_length(in_plain_form(text), lasts)
    worded, _ = stated_length(in_plain_form(text, bare_dice=False), lasts)
    name = id_of(name_in(worded))
    for friendly in friendly_effects(rulebook, lambda each: id_of(each) == name):
        if given := _from_a_friend(friendly, worded, rulebook, ends):
            return given
    try:
        effect, count = read_effect(bare, rulebook, ends)
    except TablekeepError:
        if name and re.search(r" [-+]\d+ [^\W\d]", bare):
            reason = f"{capitalised(name_in(bare))} has rules of its own."
            raise TablekeepError(f"{reason} Give the plus or minus as another effect.") from None
        raise
    entry = rulebook.entries.get(effect.entry)
    if entry is None:
        effect, count = read_effect(worded, rulebook, ends)
        # The condition would be offered, and then given without the rest of the words.
        if (rest := re.fullmatch(_UNCOUNTED, effect.label)) and condition_like(rest[1], rulebook):
            advice = "Give one effect, with a length such as “2 rounds” or with none."
            raise TablekeepError(f"“{rest[2]}” cannot be counted. {advice}")
        return with_numbers(effect, rulebook), count
    if TYPED_AMOUNT in entry.tags and not needs_amount(entry) and re.search(r"\d", bare):
        raise TablekeepError(f"Type the amount into the HP box, as in “5 {entry.name}”.")
    return effect, count


def _from_a_friend(
    friendly: FriendlyEffect, text: str, rulebook: Rulebook, lasts: Lasts
) -> tuple[Effect, str] | None:
    """Reads "rallying cry 4" or "rallying cry +4 damage". Other words make it a label."""
    (entry, step), power = friendly, friendly.step.power.text
    rest = text[len(name_in(text)) :].lstrip(" ,:")
    if step.power.fixed is None:
        if not (amount := re.match(rf"(?i)\+?({DICE}|[1-9]\d{{0,2}})\b(?! {_TIME})", rest)):
            if rest.startswith(("-", "(")):
                return None
            about = f"Say by how much, as in {entry.name} 2. {entry.text}"
            raise TablekeepError(about.strip())
        power, rest = str(plain_dice(amount[1].lower())), rest[amount.end() :]
    effect, count = read_effect(f"+{power} {rest}", rulebook, lasts)
    if effect.label.lower() != f"+{power}":
        adds = with_numbers(effect, rulebook).adds
        if not adds or [key for key, _ in adds] != raised_by_power(entry):
            return None
    if not effect.left and lasts == "combat":
        is_counted = step.lasts in ("turns", "rounds", "hours")
        if is_counted and step.duration.fixed is None:
            raise TablekeepError(f"Say for how long, as in {text} for 2 {step.lasts}.")
        effect = Effect(lasts=step.lasts, left=int(is_counted))
        count = step.duration.text if is_counted else "0"
    return replace(effect, entry=entry.id, label="", power=power), count


def effect_meant(label: Effect, rulebook: Rulebook) -> Effect | None:
    """Returns the condition that a label may stand for, with its numbers: "on fire 1d6"."""
    found = re.fullmatch(r"(\D+?)(?: x?(\d.*|d\d.*))?", label.label)
    near = condition_like(found[1] if found else label.label, rulebook)
    if not near:
        return None
    meant = replace(label, entry=near.id, label="", adds=(), harm="")
    if label.adds:
        return None
    if not (found and found[2]):
        # To offer it without a number that was typed would be to lose that number.
        return meant if found else None
    try:
        read = effect_from(f"{near.name} {found[2]}", rulebook, label.lasts)
    except TablekeepError:
        return None
    if label.harm and read.power == "0":
        return None
    if label.left:
        return None if read.left else replace(meant, power=read.power)
    return read
