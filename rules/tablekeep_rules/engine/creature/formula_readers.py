"""Reads the value of each name and test that `packs.vocabulary` lists."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, NamedTuple

from tablekeep_rules.dice.formula import Value, amount_or_zero
from tablekeep_rules.dice.pool import Amount, Dice, as_dice
from tablekeep_rules.engine.creature.held_weapons import held_weapons, in_hand, took
from tablekeep_rules.packs.entries import RollTable, id_of

if TYPE_CHECKING:
    from tablekeep_rules.engine.creature.active_rules import OwnedRule
    from tablekeep_rules.engine.creature.scope import Scope
    from tablekeep_rules.engine.fight.fight import Combatant
    from tablekeep_rules.packs.rules import Weapon

Words = tuple[str, ...]


class Term(NamedTuple):
    """Says how one name in a formula is read."""

    read: Callable[[Scope], Value]
    # It can change while the creature's effects stay the same, so what reads it is not cached.
    volatile: bool = True


def _steady(read: Callable[[Scope], Value]) -> Term:
    """Marks a name that changes only with the creature's rules, so that results may be kept."""
    return Term(read, volatile=False)


def choices_in(scope: Scope) -> Words:
    """Returns the option just chosen, or else the answers given for the entry being read."""
    return (scope.choice,) if scope.choice else scope.owned.feature.choices if scope.owned else ()


def own_field(scope: Scope, field: str) -> Value:
    """Returns a field of the entry being read. A list gives its length and a stat its value."""
    entry = scope.owned.entry if scope.owned else None
    kind = scope.me.rulebook.game.kinds.get(entry.kind) if entry else None
    if not (entry and kind and (spec := kind.fields.get(field))):
        return 0
    value = entry.own.get(field, spec.blank)
    if not isinstance(value, str):
        return len(value) if isinstance(value, tuple) else value
    if spec.type == "stat":
        return scope.lookup(value) if value in scope.me.rulebook.game.stats else 0
    return amount_or_zero(value) if spec.type == "dice" else bool(value)


def _own_is(scope: Scope, words: Words) -> bool:
    value = scope.owned.entry.own.get(words[0]) if scope.owned else None
    return value in words[1:] or (isinstance(value, str) and id_of(value) in words[1:])


def _power(scope: Scope) -> Value:
    return amount_or_zero(scope.owned.effect.power) if scope.owned and scope.owned.effect else 0


def _on_record(scope: Scope) -> bool:
    label = scope.event.label.lower() if scope.event else ""
    return bool(label) and any(effect.label.lower() == label for effect in scope.me.effects)


def _marked(scope: Scope) -> bool:
    effect = scope.owned.effect if scope.owned else None
    return bool(effect and scope.target and scope.target.id == effect.mark)


def _one_handed(scope: Scope) -> list[OwnedRule[Weapon]]:
    weapons = scope.me.active_rules.weapons.values()
    return [owned for owned in weapons if {"one-handed", "melee", "weapon"} <= {*owned.rule.tags}]


def _declared(scope: Scope) -> bool:
    plan, owned = scope.event.plan if scope.event else None, scope.owned
    return bool(plan and owned and any(r.feature.key == owned.feature.key for r in plan.riders))


def _off_hand(scope: Scope) -> int:
    others = [h for h in _one_handed(scope) if in_hand(scope.me, h) > (h.key in scope.tags)]
    return max((owned.rule.bonus.number(scope) for owned in others), default=0)


def _weapon(scope: Scope) -> OwnedRule[Weapon] | None:
    weapons = scope.me.active_rules.weapons
    return next((owned for key, owned in weapons.items() if f"only-{key}" in scope.tags), None)


def _weapon_dropped(scope: Scope) -> bool:
    me, weapon, effect = scope.me, _weapon(scope), scope.owned.effect if scope.owned else None
    return bool(weapon and effect and took(me, effect, weapon) and not in_hand(me, weapon))


def _damage_of(scope: Scope, weapon: OwnedRule[Weapon] | None) -> Amount:
    """Returns a weapon's own damage, and leaves the scope reading what it was."""
    if weapon is None or weapon.rule.damage is None:
        return 0
    reading = scope.owned, scope.consulted
    damage = weapon.rule.damage.amount(scope.reading(weapon))
    scope.owned, scope.consulted = reading
    return damage


def _weapon_dice(scope: Scope) -> int:
    weapon = _weapon(scope)
    if weapon is None or weapon.rule.damage is None:
        return 1
    dice = as_dice(_damage_of(scope, weapon)).dice
    return dice[0].number if dice else 0


def _proficient(scope: Scope) -> bool:
    """Returns False only for a weapon of the rulebook's that none of its classes lists."""
    weapon, me = _weapon(scope), scope.me
    listed = weapon and weapon.entry.id in me.rulebook.entries and "weapon" in scope.tags
    trained = {tag for each in me.profile.classes for tag in each.proficient}
    return not (listed and trained and trained.isdisjoint(scope.tags))


def _effects(scope: Scope, words: Words) -> int:
    entries = [scope.me.rulebook.entries.get(effect.entry) for effect in scope.me.effects]
    return sum(not {entry.id, *entry.tags}.isdisjoint(words) for entry in entries if entry)


def _side(scope: Scope) -> list[Combatant]:
    fight = scope.fight
    side = fight.side_of(fight[scope.me.id]) if fight else []
    return [each for each in side if not each.is_hazard]


def _of_event(field: str) -> Callable[[Scope], Value]:
    return lambda scope: int(getattr(scope.event, field, 0))


def _house(scope: Scope, words: Words) -> bool:
    scope.consulted += words[:1]
    return scope.me.rulebook.house.get(words[0]) in words[1:]


def _setting(scope: Scope, words: Words) -> Value:
    scope.consulted += words[:1]
    return scope.me.rulebook.setting(words[0])


def _levels(scope: Scope, words: Words) -> int:
    profile = scope.me.profile
    return profile.level if scope.me.has("foe") else sum(profile.class_levels[w] for w in words)


def _mod(scope: Scope, words: Words) -> int:
    score = scope.lookup(words[0])
    # A stat block that gives no score has no modifier, where a score of 0 would have the worst.
    if isinstance(score, Dice) or (not score and scope.me.has("foe")):
        return 0
    return scope.me.rulebook.game.modifier(int(score))


def _cell(scope: Scope, words: Words) -> Value:
    """Returns a table's cell, given the table, the number that picks its row, and a column."""
    table = scope.me.rulebook.entries.get(words[0])
    if len(words) != 3 or not isinstance(table, RollTable):
        return 0
    at = float(words[1]) if words[1].lstrip("-")[:1].isdigit() else scope.lookup(words[1])
    row = table.row_for(int(at.middle if isinstance(at, Dice) else at))
    cells = dict(zip(map(id_of, table.columns[1:]), row.cells if row else (), strict=False))
    return amount_or_zero(cells.get(id_of(words[2]), "0"))


NAMES: Final = {
    "level": _steady(lambda s: s.me.profile.level),
    "xp": _steady(lambda s: getattr(s.me.profile.source, "xp", 0)),
    "hp": Term(lambda s: s.me.hp),
    "count": _steady(lambda s: s.owned.feature.count if s.owned else 0),
    "x": _steady(lambda s: s.owned.x if s.owned else 0),
    "power": _steady(_power),
    "chosen_dice": _steady(lambda s: amount_or_zero(choices_in(s)[-1]) if choices_in(s) else 0),
    "matches_choice": _steady(lambda s: not s.tags.isdisjoint(choices_in(s))),
    "own_attack": _steady(lambda s: bool(s.owned and f"from-{s.owned.feature.key}" in s.tags)),
    "declared": Term(_declared),
    "one_handed_weapons": _steady(lambda s: sum(in_hand(s.me, owned) for owned in _one_handed(s))),
    "off_hand": _steady(_off_hand),
    "weapon_dice": _steady(_weapon_dice),
    "weapon_dropped": _steady(_weapon_dropped),
    "armed": _steady(lambda s: any(in_hand(s.me, each) for each in held_weapons(s.me))),
    "marked": _steady(_marked),
    "on_record": Term(_on_record),
    "roll": Term(lambda s: s.roll),
    "passed": Term(lambda s: s.passed),
    "amount": Term(_of_event("amount")),
    "dealt": Term(_of_event("dealt")),
    "hit": Term(_of_event("hit")),
    "negated": Term(_of_event("negated")),
    "healing": Term(lambda s: s.event.healing if s.event else 0),
    "reached": Term(lambda s: len(s.event.reached) if s.event else 0),
    "levels_reached": Term(
        lambda s: sum(max(c.profile.level, 1) for c in s.event.reached) if s.event else 0
    ),
    "proficient": _steady(_proficient),
    "weapon_damage": _steady(
        lambda s: _damage_of(s, next(iter(s.me.active_rules.weapons.values()), None))
    ),
    "in_party": Term(lambda s: getattr(s.me, "side", "") == "party"),
    "in_combat": Term(lambda s: bool(s.fight and s.fight.round)),
    "own_turn": Term(lambda s: not s.fight or s.fight.acting in ("", s.me.id)),
    "actions_taken": Term(lambda s: getattr(s.me, "actions_taken", 0)),
    "round": Term(lambda s: s.fight.round if s.fight else 0),
    "side_size": Term(lambda s: len(_side(s))),
    "side_down": Term(lambda s: sum(c.down for c in _side(s))),
}

QUERIES: Final[dict[str, Callable[[Scope, Words], Value]]] = {
    "tag": lambda s, w: not s.tags.isdisjoint(w),
    "has": lambda s, w: not s.me.active_rules.traits.isdisjoint(w),
    "target_has": lambda s, w: (
        s.target is not None and not s.target.active_rules.traits.isdisjoint(w)
    ),
    "chose": lambda s, w: any(c.lower() in w for c in choices_in(s)),
    "own": _own_is,
    "weapon": lambda s, w: bool((owned := _weapon(s)) and not {*owned.rule.tags}.isdisjoint(w)),
    "own_tag": lambda s, w: bool(s.owned and not {*s.owned.entry.tags}.isdisjoint(w)),
    "effects": _effects,
    "levels": _levels,
    "mod": _mod,
    "house": _house,
    "cell": _cell,
    "lookup": _cell,
    "setting": _setting,
}
