"""Describes what is happening to a combatant, which triggers may change before it lands."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from tablekeep_rules.dice.pool import Amount
    from tablekeep_rules.engine.creature.explained import Explained, Shown
    from tablekeep_rules.engine.fight.fight import Combatant, Fight
    from tablekeep_rules.engine.procedures.plan import Plan

_NO_ROLLS: Final[Mapping[int, int]] = MappingProxyType({})


class Event:
    """An event is one attack, blow, healing or check on its way to a combatant."""

    plan: Plan | None = None
    # Damage or healing before armour, what multiplies it on the way, and what got through.
    amount = 0
    scales: tuple[tuple[str, float], ...] = ()
    dealt = 0
    # The amount was typed as a final total, so nothing of its source's adds to it.
    final = False
    damage_type = ""
    # What a healing is about to roll.
    healing: Amount = 0
    hit = False
    negated = False
    succeeds = False
    # The named rolls that were typed as final totals.
    typed: tuple[str, ...] = ()
    # The earlier targets of the trigger under way, less those for whom its steps were stopped.
    reached: tuple[Combatant, ...] = ()
    # The totals of an ability's rolls, by the identity of their steps, for its later targets.
    shared_rolls: Mapping[int, int] = _NO_ROLLS

    def __init__(
        self,
        target: Combatant,
        source: Combatant | None = None,
        tags: frozenset[str] = frozenset(),
        label: str = "",
    ) -> None:
        self.target = target
        # The target, unless someone has stepped in to take the damage.
        self.subject = target
        self.source = source
        self.tags = tags
        self.label = label
        # The results that a procedure has named, and for the log their sums and their words.
        self.named: dict[str, Amount] = {}
        self.workings: dict[str, tuple[Explained, Shown]] = {}
        self.texts: dict[str, str] = {}

    def copy_in(self, fight: Fight) -> Event:
        """Returns an attack that is yet to be rolled, as it stands in a copy of the fight."""
        copy = Event(fight[self.target.id], self.source and fight[self.source.id], self.tags)
        copy.subject, copy.named = fight[self.subject.id], dict(self.named)
        copy.plan, copy.damage_type = self.plan, self.damage_type
        copy.scales, copy.negated = self.scales, self.negated
        return copy
