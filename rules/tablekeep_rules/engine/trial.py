"""Plays a part of an attack once for every way that its dice can fall."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from tablekeep_rules.dice.odds import Odds, TooManyOutcomes
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.engine.answers import Answers, Offer
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.explained import Shown
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.packs.rules import EventName, Trigger

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
_SHAPE_A_BLOW = ("targeted", "incoming", "resolved")


class EveryWay(Answers):
    """These answers follow a list of rolls, and note the other results of each further roll."""

    def __init__(self, *, reacts: bool, option: int, effort: int) -> None:
        super().__init__()
        self.reacts, self.effort = reacts, effort
        # Which option a choice with no usual answer takes, and how many the widest has had.
        self.option, self.options = option, 1
        self.declaring = False
        self._rolls: tuple[int, ...] = ()
        self._waiting: list[tuple[int, ...]] = []
        self._made, self._ways, self._of = 0, 1, 1

    def roll(self, who: Combatant, label: str, dice: Dice) -> Shown:
        odds = Odds.of(dice)
        if self._made == len(self._rolls):
            first, *others = odds.weights
            self._waiting += [(*self._rolls, other) for other in others]
            self._rolls += (first,)
        total = self._rolls[self._made]
        self._made += 1
        self._ways *= odds.weights[total]
        self._of *= odds.total
        return total - dice.bonus

    def offer(self, offer: Offer) -> bool:
        return self.reacts and offer.trigger.rule.use == "reaction"

    def choose(self, who: Combatant, text: str, options: Mapping[str, str], default: str) -> str:
        if default or not self.declaring:
            return default or next(iter(options))
        self.options = max(self.options, len(options))
        return list(options)[min(self.option, len(options) - 1)]

    def spend(self, effort: int, still_to_come: int = 0) -> None:
        """Counts some effort, and raises `TooManyOutcomes` if too little is left."""
        self.effort -= effort
        if self.effort < still_to_come:
            raise TooManyOutcomes

    def results(self, act: Callable[[], T], price: int) -> list[tuple[T, int, int]]:
        """Returns each result of `act`, with its chance as so many ways out of so many."""
        found, self._waiting = [], [()]
        while self._waiting:
            self.spend(price, price * len(self._waiting))
            self._rolls, self._made, self._ways, self._of = self._waiting.pop(), 0, 1, 1
            result = act()
            found.append((result, self._ways, self._of))
        return found


def merged(chances: Iterable[tuple[K, int, int]]) -> dict[K, int]:
    """Returns whole weights, in which equal results are counted together."""
    listed = list(chances)
    common, weights = math.lcm(*{of for _, _, of in listed}), dict[K, int]()
    for result, ways, of in listed:
        weights[result] = weights.get(result, 0) + ways * (common // of)
    return weights


def is_spent_by_a_strike(owned: OwnedRule[Trigger]) -> bool:
    """Returns whether this is an effect's answer to its bearer's own strike, which may end it."""
    return owned.effect is not None and owned.rule.whose == "mine"


class Wound(NamedTuple):
    """A wound is damage that got through in a trial."""

    victim: str
    amount: int
    from_the_blow: bool


class TrialResolver(Resolver):
    """Lists damage and takes no HP, so that outcomes that are alike can merge.

    With `blows_only`, nothing is played but the blows and whatever changes them on their way.
    """

    def __init__(self, fight: Fight, answers: Answers, blows_only: bool) -> None:
        super().__init__(fight, answers, explains=False)
        self.is_trial, self.lands_riders = True, not blows_only
        self.wounds: tuple[Wound, ...] = ()

    def copy(self) -> TrialResolver:
        """Returns a trial that goes on from here in a copy of the fight, with no damage listed."""
        copy = TrialResolver(self.fight.clone(), self.answers, not self.lands_riders)
        copy.used_this_action, copy.one_offs = self.used_this_action, self.one_offs
        return copy

    def state(self) -> Hashable:
        """Returns all that can tell this trial from another for a later strike."""
        creatures = [
            (
                each.active_rules,
                each.wounds,
                each.effects,
                *each.changes.items(),
                *each.uses.items(),
            )
            for each in self.fight
        ]
        return self.used_this_action, tuple(creatures)

    def emit(self, name: EventName, event: Event) -> None:
        if self.lands_riders or name in _SHAPE_A_BLOW:
            super().emit(name, event)

    def fire(self, owner: Combatant, owned: OwnedRule[Trigger], event: Event) -> None:
        if self.lands_riders or owned.rule.on != "resolved" or is_spent_by_a_strike(owned):
            super().fire(owner, owned, event)

    def lose_hp(self, event: Event) -> None:
        from_the_blow = event.plan is not None
        if from_the_blow or self.lands_riders or "share" in event.tags:
            self.wounds += (Wound(event.subject.id, event.dealt, from_the_blow),)
        if event.dealt and "damaged" in self.rulebook.events_with_triggers:
            damaged = Event(event.subject, event.source, event.tags)
            damaged.dealt = event.dealt
            self.emit("damaged", damaged)
