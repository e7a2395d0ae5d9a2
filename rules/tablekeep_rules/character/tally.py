"""The one loop that works out a number. It writes the explanation as it goes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from tablekeep_rules.character.explained import Explained, Part
from tablekeep_rules.character.loadout import Held
from tablekeep_rules.content.rules import Modifier
from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.pool import Amount, Dice, as_dice

if TYPE_CHECKING:
    from tablekeep_rules.character.scope import Scope


def tally(
    base: Iterable[Part],
    modifiers: Sequence[Held[Modifier]],
    scope: Scope,
    minimum: int | None = None,
) -> Explained:
    """Each part is what it added, so the parts always give the total."""
    parts = list(base)
    active = [held for held in modifiers if scope.allows(held)]
    for held in active:
        if held.rule.set is not None:
            parts = [_part(held, held.rule.set, scope)]
    for held in active:
        if held.rule.at_least is not None:
            offered = _part(held, held.rule.at_least, scope)
            if as_dice(offered.value).highest > Explained.of(parts).dice.highest:
                parts = [offered]
    parts += [_part(held, held.rule.add, scope) for held in active if held.rule.add is not None]
    total = Explained.of(parts).value
    if isinstance(total, int):
        if minimum is not None and total < minimum:
            parts.append(Part(f"Never below {minimum}", minimum - total))
            total = minimum
        for held in active:
            if held.rule.multiply is not None:
                factor = held.rule.multiply.exact(scope.reading(held))
                gain = scope.whole(total * factor) - total
                parts.append(Part(f"{held.name} ×{factor:g}", gain))
                total += gain
    for held in reversed(active):
        if held.rule.override is not None:
            return _overridden(parts, total, _part(held, held.rule.override, scope))
    return Explained.of(parts)


def factors(modifiers: Sequence[Held[Modifier]], scope: Scope) -> list[tuple[str, float]]:
    return [
        (held.name, held.rule.multiply.exact(scope))
        for held in modifiers
        if held.rule.multiply is not None and scope.allows(held)
    ]


def _part(held: Held[Modifier], amount: Formula, scope: Scope) -> Part:
    value = amount.amount(scope.reading(held))
    if held.rule.when is not None and "house" in held.rule.when.uses:
        held.rule.when.holds(scope)
    return Part(scope.credited(held.name), value)


def _overridden(parts: list[Part], total: Amount, override: Part) -> Explained:
    if isinstance(total, Dice) or isinstance(override.value, Dice):
        return Explained(override.value, (override,), overridden=True)
    difference = Part(override.label, override.value - total)
    return Explained(override.value, (*Explained.of(parts).parts, difference), overridden=True)
