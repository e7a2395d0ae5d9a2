"""A level's hit points, in the games that roll them."""

from __future__ import annotations

from collections.abc import Iterator

from tablekeep_rules.character.explained import Part


def average(hit_die: int) -> int:
    return (hit_die + 1) // 2


def hit_points(level: int, hit_die: int, roll: int | None) -> Part:
    """The average stands in until the die is rolled."""
    if roll is None:
        return Part(f"Level {level} (d{hit_die}, not rolled yet)", average(hit_die))
    return Part(f"Level {level} (d{hit_die})", roll)


def unrolled(level: int, hit_die: int, roll: int | None) -> Iterator[str]:
    if roll is None:
        yield f"Roll a d{hit_die} for the hit points of level {level}."
    elif not 1 <= roll <= hit_die:
        yield f"Level {level} has {roll} hit points, which a d{hit_die} cannot roll."
