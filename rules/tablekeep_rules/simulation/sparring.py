"""What one combatant's attacks can do to another, tried once and remembered.

A trial uses stand-ins that keep only what a loadout depends on. What is remembered is therefore
the same whichever fight asked first, and a seed gives one result on any number of cores.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from tablekeep_rules.character.loadout import Held
from tablekeep_rules.character.scope import Scope
from tablekeep_rules.combat import costs
from tablekeep_rules.combat.commands.acting import Rider, declared
from tablekeep_rules.combat.fight import Combatant, Fight
from tablekeep_rules.combat.forecast import Forecast, forecast
from tablekeep_rules.combat.options import cautions
from tablekeep_rules.combat.plan import attack_scope, plan_attack, weapons_of
from tablekeep_rules.content.rules import Action, Weapon
from tablekeep_rules.dice.odds import TooManyOutcomes
from tablekeep_rules.simulation.memo import Memo
from tablekeep_rules.simulation.setup import CROWD

_AMOUNTS_TRIED = (1, 2, 3, 5, 8)


def stand_in(who: Combatant, under_id: str) -> Combatant:
    copy, scores = who.clone(), who.rulebook.game.values
    copy.id, copy.arrives, copy.wounds, copy.actions_taken = under_id, 1, 0, 0
    copy.uses, copy.habits, copy.used_this_turn = {}, {}, ()
    copy.changes = {key: change for key, change in who.changes.items() if key in scores}
    copy.effects = tuple(replace(each, lasts="combat", left=0, fresh=False) for each in who.effects)
    return copy


def ring(*combatants: Combatant) -> Fight:
    fight = Fight(combatants[0].rulebook, {each.id: each for each in combatants}, round=1)
    for each in combatants:
        fight.listen_to(each)
    return fight


def amounts_to_try(held: Held[Action], scope: Scope) -> list[int]:
    """Values for its variable. One that costs nothing is the GM's to set, and stays as usual."""
    rule = held.rule
    if not any("x" in cost.uses for cost in rule.cost.values()):
        return [rule.usual]
    return [x for x in _AMOUNTS_TRIED if rule.most is None or x <= rule.most.number(scope)]


class Line:
    """A line of attack: one weapon with some riders, against one kind of target."""

    def __init__(self, fight: Fight, weapon: Held[Weapon], riders: tuple[Rider, ...] = ()) -> None:
        self._fight = fight
        self._attacker, self._target = attacker, target = tuple(fight)
        self.weapon, self.riders = weapon, riders
        self.plan = plan = plan_attack(attacker, weapon, declared(attacker, riders), target)
        self.with_steps = [
            (rider, held)
            for rider, held in zip(riders, plan.riders, strict=True)
            if held.rule.steps or held.rule.before
        ]
        self.rolled = int(plan.damage.dice.middle)
        self.reach = min(plan.targets, CROWD)
        self.odds: Forecast | None = None
        self.to_hit, self._chances = 1.0, [(self.rolled, 1.0)]
        with suppress(TooManyOutcomes):
            self.odds = forecast(fight, attacker, plan, target)
            self.to_hit, dealt = float(self.odds.to_hit), self.odds.dealt
            self._chances = [(n, ways / dealt.total) for n, ways in dealt.weights.items()]
        self.mean = sum(n * chance for n, chance in self._chances)
        self._carrying: dict[tuple[Rider, ...], Line | None] = {}
        self._against: dict[int, tuple[float, float]] = {}

    def against(self, hp: int) -> tuple[float, float]:
        """The HP that it is expected to take from someone with this many, and the chance of all."""
        if (known := self._against.get(hp)) is None:
            known = self._against[hp] = (
                sum(min(n, hp) * chance for n, chance in self._chances),
                sum(chance for n, chance in self._chances if n >= hp),
            )
        return known

    @cached_property
    def further(self) -> tuple[tuple[Rider, ...], ...]:
        """Its riders, with each one more that applies."""
        return tuple((*self.riders, each) for each in self._riders_that_apply())

    def carrying(self, riders: tuple[Rider, ...]) -> Line | None:
        """The same weapon with those riders, unless the tracker would warn against them."""
        if riders not in self._carrying:
            line = Line(self._fight, self.weapon, riders)
            self._carrying[riders] = line if line.warnings <= self.warnings else None
        return self._carrying[riders]

    @cached_property
    def warnings(self) -> set[str]:
        return set(cautions(self._attacker, self._scope(), "attack"))

    @property
    def barred(self) -> bool:
        return bool(costs.barred(self._attacker, "cannot_attack", self._scope()))

    def _scope(self) -> Scope:
        scope = attack_scope(self._attacker, self.weapon, self.plan.riders, self._target)
        scope.fight = self._fight
        return scope

    def _riders_that_apply(self) -> Iterator[Rider]:
        attacker, taken, scope = self._attacker, dict(self.riders), self._scope()
        for key, held in attacker.loadout.actions.items():
            open_ = held.rule.use == "rider" and key not in taken and scope.allows(held)
            if open_ and not cautions(attacker, scope, "use", held.entry.id):
                yield from (Rider(key, x) for x in amounts_to_try(held, scope.reading(held)))


class Sparring:
    def __init__(self) -> None:
        self._lines = Memo[list[Line]](1000)

    def lines(self, attacker: Combatant, target: Combatant) -> list[Line]:
        """Its bare attacks, the hardest first, less those that another beats in every way."""
        marked = target.id in attacker.loadout.marks
        key = (attacker.loadout, target.loadout, marked and target.id)
        if (lines := self._lines.get(key)) is None:
            partner = stand_in(target, target.id if marked else "partner")
            fight = ring(stand_in(attacker, "attacker"), partner)
            lines = self._lines.keep(key, _bare_lines(fight))
        return lines

    def mean(self, attacker: Combatant, target: Combatant) -> float:
        """Of its hardest bare attack."""
        lines = self.lines(attacker, target)
        return lines[0].mean if lines else 0


def _bare_lines(fight: Fight) -> list[Line]:
    lines = [Line(fight, weapon) for weapon in weapons_of(fight["attacker"])]
    best: dict[object, Line] = {}
    for line in sorted(lines, key=lambda line: -line.mean):
        if not line.barred:
            extra = line.weapon.rule.own_die and line.weapon.key
            best.setdefault((line.further, line.reach, extra), line)
    return list(best.values())
