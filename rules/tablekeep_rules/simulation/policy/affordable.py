"""Works out what a combatant can afford just now, and what each thing would cost it in HP."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tablekeep_rules.engine.commands.acting import Rider, declared
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import HP, Creature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.engine.procedures.plan import Riders
from tablekeep_rules.packs.rules import Action
from tablekeep_rules.simulation.policy.attack_odds import amounts_to_try, scratch_fight, stand_in
from tablekeep_rules.simulation.policy.evaluator import Evaluator
from tablekeep_rules.simulation.policy.memo import Memo


class PricedAction(NamedTuple):
    """Holds an action, with the price of each amount of it that can be paid for."""

    key: str
    tags: frozenset[str]
    priced: list[tuple[OwnedRule[Action], float]]


class AffordableActions:
    """Lists the actions that a combatant can pay for, and prices its riders."""

    def __init__(self, me: Combatant, evaluator: Evaluator) -> None:
        self._me, self._evaluator, self._fight = me, evaluator, scratch_fight(me)
        self.free, self.actions = list(self._choices("free")), list(self._choices("action"))
        self.has_extra_attacks = any(
            owned.rule.own_die for owned in me.active_rules.weapons.values()
        )
        self._riders: dict[tuple[Rider, ...], float | None] = {}

    def price(self, riders: tuple[Rider, ...]) -> float | None:
        """Returns the riders' price, or None if they cannot be had together or do nothing."""
        if riders not in self._riders:
            all_owned = declared(self._me, riders)
            prices = [each for owned in all_owned if (each := self._price(owned)) is not None]
            can_pay = len(prices) == len(riders) and (len(riders) == 1 or self._covers(all_owned))
            self._riders[riders] = sum(prices) if can_pay else None
        return self._riders[riders]

    def _covers(self, together: Riders) -> bool:
        owed = sum((Counter(costs.price(self._me, owned)) for owned in together), Counter[str]())
        return not costs.shortfalls(self._me, owed)

    def _price(self, owned: OwnedRule[Action]) -> float | None:
        if self._evaluator.is_idle(self._me, owned) or costs.obstacles(
            self._fight, self._me, owned
        ):
            return None
        return self._evaluator.price(self._me, owned)

    def _choices(self, use: str) -> Iterator[PricedAction]:
        for action in self._me.active_rules.actions.values():
            if action.rule.use == use and not self._evaluator.is_idle(self._me, action):
                amounts = map(
                    action.with_x, amounts_to_try(action, Scope(self._me).reading(action))
                )
                priced = [(owned, n) for owned in amounts if (n := self._price(owned)) is not None]
                if priced:
                    yield PricedAction(
                        action.key, frozenset((action.entry.id, *action.rule.tags)), priced
                    )


class AffordableActionsCache:
    """Remembers what can be afforded. It is worked out on a copy that has only the key's state."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._known = Memo[AffordableActions]()

    def of(self, me: Combatant) -> AffordableActions:
        pays_in_hp, minds_repeats = me.remembered(_what_counts)
        wounds, spent = me.wounds * pays_in_hp, me.used_this_turn if minds_repeats else ()
        key: object = me.active_rules
        if wounds or spent or me.changes or me.uses:
            key = (key, wounds, spent, *me.changes.items(), *me.uses.items())
        if (affordable := self._known.get(key)) is None:
            copy = stand_in(me, "payer")
            copy.wounds, copy.used_this_turn = wounds, spent
            copy.changes, copy.uses = me.changes, me.uses
            affordable = self._known.keep(key, AffordableActions(copy, self._evaluator))
        return affordable


def _what_counts(who: Creature) -> tuple[bool, bool]:
    rules = [owned.rule for owned in who.active_rules.actions.values()]
    in_hp = any(key == HP or HP in cost.uses for rule in rules for key, cost in rule.cost.items())
    return in_hp, "no_repeats" in who.active_rules.modifiers
