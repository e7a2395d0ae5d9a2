"""Choosing at random among whatever leaves a build legal and worth having."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import TypeVar

from tablekeep_rules.building import edits
from tablekeep_rules.building.preview import Build
from tablekeep_rules.character.character import Character
from tablekeep_rules.character.problems import answers_to
from tablekeep_rules.character.profile import Ask, Profile
from tablekeep_rules.content.rulebook import Rulebook

T = TypeVar("T")


def total(count: int, sides: int, random: Random) -> int:
    return sum(random.randint(1, sides) for _ in range(count))


def shuffled(
    items: Iterable[T], random: Random, weight: Callable[[T], float] = lambda _: 1
) -> list[T]:
    """The heavier an item, the likelier it is to come early."""
    return sorted(items, key=lambda item: random.expovariate(weight(item)))


def first_sound(
    character: Character, candidates: Iterable[Character], rulebook: Rulebook
) -> Character | None:
    """The first that brings nothing illegal or pointless with it."""
    before = Build(character, rulebook)
    for candidate in candidates:
        if not Build(candidate, rulebook).new_problems(before, "illegal", "pointless"):
            return candidate
    return None


def with_one_of(
    character: Character, field: str, ids: Iterable[str], rulebook: Rulebook
) -> Character:
    """Fills in a race or a kit, unless there is one."""
    if getattr(character, field):
        return character
    candidates = [character.changed(**{field: each}) for each in ids]
    return first_sound(character, candidates, rulebook) or next(iter(candidates), character)


def answer(
    character: Character, ask: Ask, rulebook: Rulebook, random: Random, hints: Sequence[str] = ()
) -> Character:
    """An answer among the `hints` is tried first. They are also what an open question is given."""
    offered = answers_to(ask, rulebook) or list(hints) or [ask.choice.default or ask.entry.name]
    likely = (*hints, ask.choice.default)
    offered = shuffled(offered, random, lambda each: 100 if each in likely else 1)
    candidates = [edits.with_answer(character, each, key=ask.key) for each in offered]
    return first_sound(character, candidates, rulebook) or candidates[0]


def answered(
    character: Character,
    rulebook: Rulebook,
    random: Random,
    hints: Callable[[Ask], Sequence[str]] = lambda _: (),
) -> Character:
    """With every question answered, and those that the answers raise. A standing default stays."""
    while ask := next(filter(_is_open, Profile(character, rulebook).asks), None):
        character = answer(character, ask, rulebook, random, hints(ask))
    return character


def is_optional(ask: Ask) -> bool:
    return ask.choice.needed.text == "0"


def _is_open(ask: Ask) -> bool:
    return not ask.answer and not is_optional(ask)


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def named(character: Character, names: Sequence[str], random: Random) -> Character:
    return character.changed(name=character.name or random.choice(names))
