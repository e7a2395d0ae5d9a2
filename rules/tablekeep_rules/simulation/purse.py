"""What a combatant can afford just now, and what each thing would cost it, in HP."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tablekeep_rules.character.creature import HP, Creature
from tablekeep_rules.character.loadout import Held
from tablekeep_rules.character.scope import Scope
from tablekeep_rules.combat import costs
from tablekeep_rules.combat.commands.acting import Rider, declared
from tablekeep_rules.combat.fight import Combatant
from tablekeep_rules.combat.plan import Riders
from tablekeep_rules.content.rules import Action
from tablekeep_rules.simulation.memo import Memo
from tablekeep_rules.simulation.sparring import amounts_to_try, ring, stand_in
from tablekeep_rules.simulation.worth import Judge


class Choice(NamedTuple):
    """An action, with the price of each amount of it that can be paid for."""

    key: str
    tags: frozenset[str]
    priced: list[tuple[Held[Action], float]]


class Purse:
    def __init__(self, me: Combatant, judge: Judge) -> None:
        self._me, self._judge, self._fight = me, judge, ring(me)
        self.free, self.actions = list(self._choices("free")), list(self._choices("action"))
        self.has_extra_attacks = any(held.rule.own_die for held in me.loadout.weapons.values())
        self._riders: dict[tuple[Rider, ...], float | None] = {}

    def price(self, riders: tuple[Rider, ...]) -> float | None:
        """None if they cannot be had together, or would do nothing."""
        if riders not in self._riders:
            all_held = declared(self._me, riders)
            prices = [each for held in all_held if (each := self._price(held)) is not None]
            can_pay = len(prices) == len(riders) and (len(riders) == 1 or self._covers(all_held))
            self._riders[riders] = sum(prices) if can_pay else None
        return self._riders[riders]

    def _covers(self, together: Riders) -> bool:
        owed = sum((Counter(costs.price(self._me, held)) for held in together), Counter[str]())
        return not costs.shortfalls(self._me, owed)

    def _price(self, held: Held[Action]) -> float | None:
        if self._judge.is_idle(self._me, held) or costs.obstacles(self._fight, self._me, held):
            return None
        return self._judge.price(self._me, held)

    def _choices(self, use: str) -> Iterator[Choice]:
        for action in self._me.loadout.actions.values():
            if action.rule.use == use and not self._judge.is_idle(self._me, action):
                amounts = map(
                    action.with_x, amounts_to_try(action, Scope(self._me).reading(action))
                )
                priced = [(held, n) for held in amounts if (n := self._price(held)) is not None]
                if priced:
                    yield Choice(
                        action.key, frozenset((action.entry.id, *action.rule.tags)), priced
                    )


class Purses:
    """Each is worked out on a stand-in that has only what it is filed under."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._known = Memo[Purse]()

    def of(self, me: Combatant) -> Purse:
        pays_in_hp, minds_repeats = me.remembered(_what_counts)
        wounds, spent = me.wounds * pays_in_hp, me.used_this_turn * minds_repeats
        key = (me.loadout, wounds, spent, *me.changes.items(), *me.uses.items())
        if (purse := self._known.get(key)) is None:
            copy = stand_in(me, "payer")
            copy.wounds, copy.used_this_turn = wounds, spent
            copy.changes, copy.uses = me.changes, me.uses
            purse = self._known.keep(key, Purse(copy, self._judge))
        return purse


def _what_counts(who: Creature) -> tuple[bool, bool]:
    rules = [held.rule for held in who.loadout.actions.values()]
    in_hp = any(HP in (key, *cost.uses) for rule in rules for key, cost in rule.cost.items())
    return in_hp, "no_repeats" in who.loadout.modifiers
