"""Says who joins an encounter, in play and in a simulation alike."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.commands import Add
from tablekeep_rules.engine.commands.hazards import AddHazard


def joining(
    encounter: Encounter, party: Iterable[Character], random: Random | None = None
) -> list[Add]:
    """Returns a command for each character and group. Dice for HP and numbers need `random`."""
    groups = [
        Add(
            group.foe,
            group.foe.rolled_count(random.random) if random and group.count_dice else group.count,
            group.side,
            group.hidden,
            group.arrives,
            cue=group.cue,
            seed=random.getrandbits(32) if random else None,
        )
        for group in encounter.groups
    ]
    return [*map(Add, party), *groups]


def hazards_of(encounter: Encounter) -> list[AddHazard]:
    """Returns a command for each hazard and clock."""
    return [
        AddHazard(e.name, e.initiative, e.countdown, e.note, e.hidden) for e in encounter.hazards
    ]
