"""The amounts that play moves, and the trace that each move leaves on its line of the diary."""

import json
from contextlib import suppress
from typing import NamedTuple

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.diary import Line

WOUNDS = "wounds"


class Trace(NamedTuple):
    """Holds what one event did. Copies of a character number their nights alike."""

    # How many nights the character had seen before it, and how many passed in it.
    day: int
    nights: int
    # Each amount that it moved, before and after.
    moved: dict[str, tuple[int, int]]


def _amounts(character: Character) -> dict[str, int]:
    state = character.state
    amounts = {WOUNDS: state.wounds}
    amounts |= {f"changes:{key}": number for key, number in state.changes.items()}
    amounts |= {f"uses:{key}": number for key, number in state.uses.items()}
    for gear in character.gear:
        key = f"gear:{gear.id or gear.name}"
        amounts[key] = amounts.get(key, 0) + gear.count
    return amounts


def recorded(before: Character, after: Character, line: Line, nights: int = 0) -> Character:
    """Returns the character after an event, with the event's line and its trace in the diary."""
    old, new = _amounts(before), _amounts(after)
    pairs = {key: (old.get(key, 0), new.get(key, 0)) for key in old | new}
    if moved := {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}:
        trace = Trace(before.nights, nights, moved)
        line = line._replace(trace=json.dumps(trace, ensure_ascii=False, separators=(",", ":")))
    return after.changed(nights=before.nights + nights).noting(line)


def trace_of(line: Line) -> Trace:
    """Returns a line's trace, which is empty if the line has none or it is damaged."""
    with suppress(ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        day, nights, moved = json.loads(line.trace)
        return Trace(int(day), int(nights), {k: (int(a), int(b)) for k, (a, b) in moved.items()})
    return Trace(0, 0, {})
