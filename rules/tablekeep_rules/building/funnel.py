"""Deals random characters out to players, and promotes those who live to level 1."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from random import Random

from tablekeep_rules.building import edits, random_characters
from tablekeep_rules.building.offered import offered
from tablekeep_rules.building.preview import Build
from tablekeep_rules.building.random_choice import filled
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.base_numbers import dice_of
from tablekeep_rules.engine.creature.edits import with_award
from tablekeep_rules.engine.creature.profile import PendingChoice, Profile
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.build_steps import CLASS, Pick, Roll
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook

_COUNTED = re.compile(r"(.+?)(?: +x| *×) *(\d{1,9})", re.IGNORECASE)
# A count ends a name too, as in "Ann x4 Bo x4".
_BETWEEN_NAMES = re.compile(r"[,;&]|(?<!\S)and(?!\S)|(?<=[x×]\d) |(?<=[x×]\d\d) ", re.IGNORECASE)


def players_in(text: str, each: int, most: int) -> list[str]:
    """Returns a player's name for each character that "Ann, Bo x3" asks for, or "" for no one's."""
    hands = [
        (match[1], int(match[2])) if (match := _COUNTED.fullmatch(name)) else (name, each)
        for name in filter(None, map(str.strip, _BETWEEN_NAMES.split(text)))
    ] or [("", each)]
    if not 0 < (total := sum(count for _, count in hands)) <= most:
        raise TablekeepError(f"That makes {total:,} characters. Deal from 1 to {most} at a time.")
    return [name for name, count in hands for _ in range(count)]


def dealt(
    rulebook: Rulebook, level: int, players: Sequence[str], random: Random, taken: Iterable[str]
) -> list[Character]:
    """Returns a random character for each name in `players`, called by none of those `taken`."""
    made = random_characters(rulebook, level, len(players), random, taken)
    return [each.changed(player=player) for each, player in zip(made, players, strict=True)]


def classes_for(novice: Character, rulebook: Rulebook, random: Random) -> list[Entry]:
    """Returns the classes that are open to a level 0 character, with one that suits it first."""
    build = Build(edits.with_level_added(novice, rulebook), rulebook)
    for step in rulebook.game.build:
        if isinstance(step, Pick) and step.id == CLASS:
            suited = step.picked(filled(build, step, 1, random).character, 1)
            allowed = [
                each
                for each in offered(build, step, 1)
                if not any(
                    objection.when.holds(build.scope(1, each)) and not objection.legal
                    for objection in step.objections
                )
            ]
            return sorted(allowed, key=lambda each: each.id not in suited)
    return []


def leanings_of(novice: Character, rulebook: Rulebook) -> list[PendingChoice]:
    """Returns the choices among a few words, such as an alignment, that a class may depend on."""
    return [
        each
        for each in Profile(novice, rulebook).pending_choices
        if each.choice.options and not (each.choice.free or each.choice.entries)
    ]


def _at_level_one(novice: Character, class_id: str, rulebook: Rulebook) -> Character:
    return edits.with_class(edits.with_level_added(novice, rulebook), class_id, [1], rulebook)


def promotion_roll(
    novice: Character, class_id: str, rulebook: Rulebook
) -> tuple[Roll, Dice] | None:
    """Returns the first single roll that level 1 of a class calls for, such as its hit die."""
    scope = Build(_at_level_one(novice, class_id, rulebook), rulebook).scope(1)
    steps = (each for each in rulebook.game.build if isinstance(each, Roll))
    rolls = ((each, dice_of(each, scope)) for each in steps if each.each_level and each.is_single)
    return next((each for each in rolls if each[1].dice), None)


def promoted(
    novice: Character, class_id: str, rulebook: Rulebook, random: Random, rolled: int | None = None
) -> Character:
    """Returns the character at level 1, with that level's XP and dice, and its choices open.

    `rolled` is the total of its `promotion_roll`, if that has been made already.
    """
    risen = _at_level_one(novice, class_id, rulebook)
    if rolled is not None and (roll := promotion_roll(novice, class_id, rulebook)):
        value = roll[0].adds_to or ""
        risen = edits.with_number(risen, rolled, step=roll[0], level=1, value=value)
    if (short := sum(rulebook.game.xp_for_level[1:2]) - risen.xp) > 0:
        risen = with_award(risen, short, "Promotion")
    build = Build(risen, rulebook)
    for step in rulebook.game.build:
        if isinstance(step, Roll) and step.each_level:
            build = filled(build, step, 1, random)
    return build.character
