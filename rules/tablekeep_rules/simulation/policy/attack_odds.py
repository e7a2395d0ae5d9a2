"""Works out once what one combatant's attacks can do to another, and remembers it.

A trial uses stand-ins that keep only what active rules depend on. What is remembered is therefore
the same whichever fight asked first, and a seed gives one result on any number of cores.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.odds import TooManyOutcomes
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.commands.acting import Rider, declared
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.odds import Forecast, blow_chances, forecast
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.engine.procedures.attacks import attack, steps_after
from tablekeep_rules.engine.procedures.effects import STATUS
from tablekeep_rules.engine.procedures.options import cautions
from tablekeep_rules.engine.procedures.plan import (
    Plan,
    attack_scope,
    plan_attack,
    rider_scope,
    weapons_of,
)
from tablekeep_rules.engine.trial import TrialResolver
from tablekeep_rules.packs.fields import parts_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action, FoeWeapon, Weapon
from tablekeep_rules.packs.steps import Burn, Choose
from tablekeep_rules.simulation.policy.even_dice import EvenDice
from tablekeep_rules.simulation.policy.memo import Memo
from tablekeep_rules.simulation.setup import CROWD

_AMOUNTS_TRIED = (1, 2, 3, 5, 8)
_GREAT_AMOUNTS = (12, 18, 27, 40)
_TRIALS = 41
_EXACT_UP_TO = 16
_what_it_is = attrgetter("entry", "label", "power", "choice", "paused")


def stand_in(who: Combatant, under_id: str) -> Combatant:
    """Returns an unhurt copy of a combatant that keeps only what its active rules depend on."""
    copy, scores = who.clone(), who.rulebook.game.values
    copy.id, copy.arrives, copy.wounds, copy.actions_taken = under_id, 1, 0, 0
    copy.uses, copy.habits, copy.used_this_turn, copy.cue = {}, {}, (), None
    copy.changes = {key: change for key, change in who.changes.items() if key in scores}
    copy.effects = tuple([each.timed(0, fresh=False, lasts="combat") for each in who.effects])
    return copy


def is_a_note(who: Creature, effect: Effect) -> bool:
    """Returns whether an effect only records something, such as which spell has been lost."""
    entry = who.rulebook.entries.get(effect.entry)
    return bool(
        effect.label
        and entry
        and not entry.effect
        and STATUS in entry.tags
        and who.profile.source.kind == "character"
    )


def under(who: Combatant, effects: Sequence[Effect]) -> Combatant:
    """Returns a copy with its scores whole and only these effects, however they came."""
    copy = who.clone()
    if not (copy.changes or copy.effects or effects):
        return copy
    copy.changes = {}
    kept = sorted([each for each in effects if not is_a_note(who, each)], key=_what_it_is)
    copy.effects = tuple([replace(each, source="") if each.source else each for each in kept])
    return copy


def _rounded(effect: Effect) -> Effect:
    """Returns an effect with a great power rounded down, so that one that grows is seldom new."""
    power = int(effect.power) if effect.power.isdecimal() else 0
    if power <= _EXACT_UP_TO:
        return effect
    step = 1 << (power.bit_length() - 3)
    return replace(effect, power=str(power - power % step))


def _how_it_stands(who: Combatant) -> object:
    return who.profile, who.modes, tuple([(_what_it_is(e), e.mark) for e in who.effects])


def scratch_fight(*combatants: Combatant) -> Fight:
    return Fight(combatants[0].rulebook, {each.id: each for each in combatants}, round=1)


def amounts_to_try(owned: OwnedRule[Action], scope: Scope) -> list[int]:
    """Returns values to try for a rule's variable. One that costs nothing stays as usual."""
    rule = owned.rule
    prices = [*rule.cost.values(), *[step.amount for step in rule.before if isinstance(step, Burn)]]
    if not any("x" in price.uses for price in prices):
        return [rule.usual]
    if rule.most is None:
        return list(_AMOUNTS_TRIED)
    return [x for x in (*_AMOUNTS_TRIED, *_GREAT_AMOUNTS) if x <= rule.most.number(scope)]


def needs_trial(rulebook: Rulebook, rider: OwnedRule[Action]) -> bool:
    """Returns whether what a rider does depends on how the strike went."""
    steps = rider.rule.steps
    asks_later = any(isinstance(step, Choose) and step.when is not None for step in steps)
    return asks_later or bool(steps_after(rulebook, rider))


def _to_try(who: Creature) -> set[str]:
    actions = who.active_rules.actions
    return {key for key, owned in actions.items() if needs_trial(who.rulebook, owned)}


def options_of(who: Creature, riders: tuple[Rider, ...]) -> tuple[str, ...]:
    """Returns the answers to the first question that the riders' steps ask."""
    steps = [step for owned in declared(who, riders) for step in owned.rule.steps]
    return next((step.options for step in steps if isinstance(step, Choose)), ())


def _blow_of(plan: Plan) -> object:
    return plan.damage.value, plan.to_hit.value, plan.scales, plan.strikes, plan.damage_type


class AttackCandidate:
    """Holds the odds of one weapon with some riders, against one kind of target."""

    def __init__(
        self,
        fight: Fight,
        weapon: OwnedRule[Weapon],
        riders: tuple[Rider, ...] = (),
        without_last: AttackCandidate | None = None,
    ) -> None:
        self._fight = fight
        self.attacker, self.target = attacker, target = tuple(fight)
        self.weapon, self.riders = weapon, riders
        self.plan = plan = plan_attack(attacker, weapon, declared(attacker, riders), target)
        self.with_steps = [
            (rider, owned)
            for rider, owned in zip(riders, plan.riders, strict=True)
            if owned.rule.steps or owned.rule.before
        ]
        # The riders that need no other. Linking to the bare attack would make a cycle to collect.
        self._first: list[tuple[tuple[Rider, ...], OwnedRule[Action]]] = []
        if without_last:
            self._first = without_last._first if without_last.riders else without_last.further
        # The riders that only a trial can weigh, with any that ride on them.
        self.tried: tuple[Rider, ...] = without_last.tried if without_last else ()
        # The keys of all its owner's riders of that sort.
        self.to_try: set[str] = attacker.remembered(_to_try)
        if without_last and (riders[-1].key in self.to_try or self._rides_on_tried()):
            self.tried += riders[-1:]
        self.rolled = int(plan.damage.dice.middle)
        self.failure = weapon.rule.failure if isinstance(weapon.rule, FoeWeapon) else ()
        catches = weapon.rule.catches if isinstance(weapon.rule, FoeWeapon) else 0
        self.reach = min(plan.targets, catches or CROWD)
        self.to_hit, self._chances = self._odds(without_last)
        self.mean = sum([n * chance for n, chance in self._chances])
        self._carrying: dict[tuple[Rider, ...], AttackCandidate | None] = {}
        self._against: dict[int, tuple[float, float]] = {}
        # These are worked out when first read. Compiled, a `cached_property` would keep nothing.
        self._prospects: list[object] | None = None
        self._further: list[tuple[tuple[Rider, ...], OwnedRule[Action]]] | None = None
        self._warnings: set[str] | None = None

    def _odds(self, without_last: AttackCandidate | None) -> tuple[float, list[tuple[int, float]]]:
        """Returns the chance to hit, and of each amount that the blows alone may deal."""
        plan = self.plan
        if without_last and self.tried[-1:] == self.riders[-1:]:
            last = plan.riders[-1]
            retagged = plan.tags - without_last.plan.tags - {last.entry.id, *last.rule.tags}
            if not retagged and _blow_of(plan) == _blow_of(without_last.plan):
                return without_last.to_hit, without_last._chances
        # With a save or a second strike, counting every way takes a hundred times as long.
        if plan.strikes == 1 and not plan.is_area and not self.failure:
            with suppress(TooManyOutcomes):
                return blow_chances(self._fight, self.attacker, plan, self.target)
        hits, dealt = 0, Counter[int]()
        for nth in range(_TRIALS):
            trial = TrialResolver(self._fight.clone(), EvenDice(nth, _TRIALS), True)
            attacker, target = trial.fight
            attack(trial, attacker, self.weapon, [target], plan.riders)
            hits += bool(trial.wounds)
            dealt[sum([each.amount for each in trial.wounds if each.victim == target.id])] += 1
        return hits / _TRIALS, [(n, count / _TRIALS) for n, count in sorted(dealt.items())]

    @property
    def odds(self) -> Forecast | None:
        """Returns the exact odds of the blows, or None if there are too many dice to count."""
        with suppress(TooManyOutcomes):
            return forecast(self._fight, self.attacker, self.plan, self.target, blows_only=True)
        return None

    def _rides_on_tried(self) -> bool:
        return bool(self.tried) and all(each != self.riders[-1:] for each, _ in self._first)

    def against(self, hp: int) -> tuple[float, float]:
        """Returns the HP that it should take from one with this many, and the chance of all."""
        if (known := self._against.get(hp)) is None:
            taken, to_drop = self.mean, 0.0
            for n, chance in reversed(self._chances):
                if n < hp:
                    break
                taken -= (n - hp) * chance
                to_drop += chance
            known = self._against[hp] = taken, to_drop
        return known

    def alone_and_ridden(self) -> list[AttackCandidate]:
        """Returns itself, and itself with each one more rider that may alter the blow."""
        altering = [each for each, last in self.further if last.key not in self.to_try]
        return [self, *filter(None, map(self.carrying, altering))]

    @property
    def prospects(self) -> list[object]:
        """Returns what it would deal as it is, and with each one more rider that alters that."""
        if self._prospects is None:
            lines = self.alone_and_ridden()
            self._prospects = [(e.weapon.key, e.riders, e.reach, e._chances) for e in lines]
        return self._prospects

    @property
    def further(self) -> list[tuple[tuple[Rider, ...], OwnedRule[Action]]]:
        """Returns its riders with one more added, and that one's rule, for each that applies."""
        if self._further is None:
            more = self._riders_that_apply()
            self._further = [((*self.riders, Rider(each.key, each.x)), each) for each in more]
        return self._further

    def carrying(self, riders: tuple[Rider, ...]) -> AttackCandidate | None:
        """Returns the same weapon with those riders, unless the tracker warns against them."""
        if riders not in self._carrying:
            line = AttackCandidate(self._fight, self.weapon, riders, self)
            self._carrying[riders] = line if line.warnings <= self.warnings else None
        return self._carrying[riders]

    @property
    def warnings(self) -> set[str]:
        if self._warnings is None:
            self._warnings = set(cautions(self.attacker, self._scope(), "attack"))
        return self._warnings

    @property
    def barred(self) -> bool:
        return bool(costs.barred(self.attacker, "cannot_attack", self._scope()))

    def _scope(self) -> Scope:
        return attack_scope(self.attacker, self.weapon, self.plan.riders, self.target, self._fight)

    def _may_be(self, situation: OwnedRule[Action]) -> bool:
        """Returns whether a situation is assumed, or could be as the fight goes on."""
        assumed, rules = situation.rule.assumed, self.attacker.active_rules
        scope, reads = Scope(self.attacker, target=self.target), rules.volatile_reads
        return assumed is not None and (
            assumed.holds(scope.reading(situation)) or rules.volatile_reads > reads
        )

    def _riders_that_apply(self) -> Iterator[OwnedRule[Action]]:
        attacker, taken, as_it_is = self.attacker, dict(self.riders), self._scope()
        for key, owned in attacker.active_rules.actions.items():
            rule = owned.rule
            if key in taken or not (rule.use == "rider" or (rule.rides and self._may_be(owned))):
                continue
            scope = rider_scope(as_it_is, self.weapon, owned)
            if scope.allows(owned) and not cautions(attacker, scope, "use", owned.entry.id):
                yield from map(owned.with_x, amounts_to_try(owned, scope.reading(owned)))


class AttackOddsCache:
    """Remembers attacks' odds, and shares them among stacks of effects that are alike."""

    def __init__(self) -> None:
        self._lines = Memo[list[AttackCandidate]]()
        self._tried = Memo[list[AttackCandidate]](1000)
        self._telling = Memo[bool]()
        self._minding: dict[str, bool] = {}

    def lines(self, attacker: Combatant, target: Combatant) -> list[AttackCandidate]:
        """Returns `bare_lines`, leaving out the target's effects that change no attack."""
        marked = target.id in attacker.active_rules.marks
        key = (attacker.active_rules, target.active_rules, marked and target.id)
        if (lines := self._lines.get(key)) is None:
            own, theirs = ([_rounded(e) for e in who.effects] for who in (attacker, target))
            telling = [each for each in theirs if self._tells(each, attacker, target)]
            lines = self._try(under(attacker, own), under(target, telling))
            self._lines.keep(key, lines)
        return lines

    def mean(self, attacker: Combatant, target: Combatant) -> float:
        """Returns the mean damage of the hardest attack with no rider."""
        lines = self.lines(attacker, target)
        return lines[0].mean if lines else 0

    def measured(self, attacker: Combatant, target: Combatant) -> float:
        """Returns the same as `mean`, and sooner for a pair that is asked about only once."""
        lines = self._try(under(attacker, attacker.effects), under(target, target.effects))
        return lines[0].mean if lines else 0

    def _try(self, attacker: Combatant, target: Combatant) -> list[AttackCandidate]:
        marked = target.id in attacker.active_rules.marks
        # Active rules would make a simpler key, but a long fight has too many for them to be kept.
        key = (_how_it_stands(attacker), _how_it_stands(target), marked and target.id)
        if (lines := self._tried.get(key)) is None:
            lines = self._tried.keep(key, bare_lines(attacker, target))
        return lines

    def _tells(self, effect: Effect, attacker: Combatant, target: Combatant) -> bool:
        """Returns whether this effect on the target may change what the attacker can do."""
        if any(self._minds_target(attacker, each) for each in attacker.effects):
            return True
        key = (attacker.profile, attacker.modes, target.profile, target.modes)
        if (tells := self._telling.get((key, _what_it_is(effect)))) is None:
            without, affected = (
                self._try(under(attacker, ()), under(target, each)) for each in ((), (effect,))
            )
            # Nothing can be seen to soften a blow that does no harm anyway.
            harmless = not (without and without[0].mean)
            tells = harmless or [e.prospects for e in without] != [e.prospects for e in affected]
            self._telling.keep((key, _what_it_is(effect)), tells)
        return tells

    def _minds_target(self, who: Creature, effect: Effect) -> bool:
        if effect.entry not in self._minding:
            entry = who.rulebook.entries.get(effect.entry)
            self._minding[effect.entry] = any(
                isinstance(part, Formula) and any(name.startswith("target") for name in part.uses)
                for _, part in parts_of(entry.effect if entry else ())
            )
        return self._minding[effect.entry]


def bare_lines(attacker: Combatant, target: Combatant) -> list[AttackCandidate]:
    """Returns the attacks with no rider, hardest first, less any that another beats outright."""
    partner = stand_in(target, target.id if target.id in attacker.active_rules.marks else "partner")
    fight = scratch_fight(stand_in(attacker, "attacker"), partner)
    lines = [AttackCandidate(fight, weapon) for weapon in weapons_of(fight["attacker"])]
    best: list[AttackCandidate] = []
    for line in sorted(lines, key=lambda line: -line.mean):
        if not line.barred and not any(_beats(each, line) for each in best):
            best.append(line)
    return best


def _beats(harder: AttackCandidate, line: AttackCandidate) -> bool:
    """Returns whether the harder of two attacks can do all that the other can."""
    if any(e.weapon.rule.own_die or e.failure or costs.limit_on(e.weapon) for e in (harder, line)):
        return False
    riders = {each for each, _ in harder.further}
    return harder.reach >= line.reach and all(each in riders for each, _ in line.further)
