"""Estimates from an ability's steps what it is worth to its user's side, in HP.

These are a player's guesses, and decide nothing but what to try. The engine says what happens.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.answers import Spending
from tablekeep_rules.engine.commands import Rider
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import HP
from tablekeep_rules.engine.creature.profile import Profile
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.packs import steps as do
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rules import Action, Usable
from tablekeep_rules.simulation.policy.attack_odds import (
    AttackCandidate,
    AttackOddsCache,
    needs_trial,
)
from tablekeep_rules.simulation.policy.effect_value import EffectValues
from tablekeep_rules.simulation.policy.memo import Memo
from tablekeep_rules.simulation.policy.rider_trials import FRIEND, ME, Consequence, RiderTrials
from tablekeep_rules.simulation.policy.step_value import StepEstimate

# Steps that have no worth of their own.
UNWEIGHED = (do.Tell, do.MakeRoll, do.MakeCheck, do.Confirm, do.Choose, do.Mark, do.Burn)
# No one counts on more rounds than this.
HORIZON = 5
NEGLIGIBLE = 1e-6
# A point from a pool, as a share of the damage that its owner deals in a round, and at least.
_POINT, _LEAST_POINT = 0.2, 0.6
# In points: one use of something limited, and a point of a score, which does not come back.
_USE = {"action": 0, "turn": 0, "combat": 0.5, "day": 1, "supply": 2}
_SCORE = 5
# There are other fights to come, so no one burns more than one point in so many of a score.
_BURNS_ONE_IN = 3
_SIDES = ("party", "foes")
_OTHER = {"party": "foes", "foes": "party"}
# Steps that roll are read with their dice this high in turn, and the readings averaged.
_HEIGHTS = (0.125, 0.375, 0.625, 0.875)
# Dropping someone is worth this many rounds of the damage that they deal.
_ROUNDS_SILENCED = 2
# How much less urgent an enemy is while it cannot act.
_HELPLESS = 0.1
# Abilities add about this much to the damage that can be foreseen.
_WITH_ABILITIES = 1.25
# Much can happen before a blow that has been prepared is struck.
_DELAYED = 0.7


class Evaluator:
    """Weighs things in the fight that it is shown. It changes nothing."""

    def __init__(
        self, opening: Fight, odds: AttackOddsCache | None = None, trials: RiderTrials | None = None
    ) -> None:
        self.attack_odds, self._trials = odds or AttackOddsCache(), trials or RiderTrials()
        self.effect_values = EffectValues(opening, self.attack_odds)
        self.fight = opening
        # What its side loses with its last HP.
        self.drop: dict[Profile, float] = {}
        # What one HP of each side is worth. The fewer a side has, the dearer they are.
        party, foes = (sum(c.max_hp for c in opening if c.side == side) for side in _SIDES)
        self._rate = {"party": min(max(foes / max(party, 1), 0.5), 3.0), "foes": 1.0}
        # The enemy that the acting side is going for, and each side's HP and damage in a round.
        self._focus: Combatant | None = None
        self._sums: dict[str, tuple[float, float]] = {}
        self._consequences = Memo[list[tuple[str, list[Consequence]]]]()
        self._openers = list({each.profile: each for each in opening}.values())
        for each in opening:
            self.meet(each)
        # How many rounds the fight should take.
        self._length = min(self._side("foes")[0] / self._side("party")[1] / _WITH_ABILITIES, 6)
        self._urgency = Memo[float](10_000)
        self._idle: dict[object, bool] = {}

    def meet(self, who: Combatant) -> None:
        if who.profile not in self.drop:
            self.effect_values.meet(who)
            self.drop[who.profile] = self._rate[who.side] + _ROUNDS_SILENCED * self._harm(who)

    def _harm(self, who: Combatant) -> float:
        """Returns the worth of the damage that it deals in a round."""
        return self.effect_values.threat[who.profile] * self._rate[_OTHER[who.side]]

    def summoning(self, me: Combatant, count: int) -> float:
        """Guesses that each newcomer is worth a round of its summoner's own blows."""
        return max(self._harm(me), self._rate[_OTHER[me.side]], 1) * (count + 0.5)

    def look_again(self, focus: Combatant | None) -> None:
        """Is told that the fight has moved on, and whom the one acting is going for."""
        self._focus = focus
        self._sums.clear()

    def _side(self, side: str) -> tuple[float, float]:
        """Returns the HP of a side's standing members, and the damage that they deal in a round."""
        if side not in self._sums:
            standing = [c for c in self.fight if c.side == side and not (c.down or c.cue)]
            pace = self.effect_values.pace
            dealt = sum([pace[c.profile] for c in standing if not c.number("cannot_act")])
            self._sums[side] = sum([hp_to_beat(c) for c in standing]), max(dealt, 0.1)
        return self._sums[side]

    def loss(self, who: Combatant, amount: float) -> float:
        hp, rate = who.hp, self._rate[who.side]
        if hp <= 0:
            return 0 if who.down else amount * rate
        return amount * rate if amount < hp else hp * rate + self.drop[who.profile]

    def moved(self, who: Combatant, hp: float) -> float:
        return self.gain(who, hp) if hp > 0 else -self.loss(who, -hp)

    def gain(self, who: Combatant, amount: float) -> float:
        """Returns the worth of healing, which is greater the worse the wounds are."""
        if not who.wounds or who.number("cannot_heal"):
            return 0
        revives = who.hp <= 0 < who.hp + amount
        return (
            min(amount, who.wounds) * self._rate[who.side] * 1.5 * who.wounds / who.max_hp
            + revives * self.drop[who.profile]
        )

    def blow(self, line: AttackCandidate, target: Combatant) -> float:
        taken, to_drop = line.against(hp_to_beat(target))
        return taken * self._rate[target.side] + to_drop * self.drop[target.profile]

    def most_urgent(self, me: Combatant, enemies: list[Combatant]) -> Combatant:
        """Returns the enemy whose harm the combatant can stop soonest."""
        best, most, active_rules = enemies[0], 0.0, me.active_rules
        for each in enemies:
            key = (active_rules, each.active_rules, each.wounds, each.id in active_rules.marks)
            if (urgency := self._urgency.get(key)) is None:
                progress = (self.attack_odds.mean(me, each) + NEGLIGIBLE) / hp_to_beat(each)
                danger = self.drop[each.profile] * (_HELPLESS if each.number("cannot_act") else 1)
                urgency = self._urgency.keep(key, danger * min(progress, 1))
            if urgency > most:
                best, most = each, urgency
        return best

    def singled_out(self, me: Combatant, enemies: list[Combatant], focus: str) -> Combatant:
        """Returns the enemy whom a habit names, among those who can be hurt and can act."""

        def rank(each: Combatant) -> tuple[bool, bool, float, int]:
            size = each.max_hp if focus == "toughest" else self.drop[each.profile]
            hurt, able = self.attack_odds.mean(me, each) > 0, not each.number("cannot_act")
            return hurt, able, 0 if focus == "weakest" else size, -each.hp

        return max(enemies, key=rank)

    def best_mode(self, me: Combatant, target: Combatant) -> tuple[str, float]:
        """Returns the mode that hurts an enemy most, and what it adds to each attack."""
        now = self.attack_odds.mean(me, target)
        best, most = me.modes[0], now
        for mode in [mode for known in me.profile.modes.values() for mode in known]:
            switched = me.clone()
            switched.switch_to(mode)
            if (mean := self.attack_odds.mean(switched, target)) > most:
                best, most = mode, mean
        return best, (most - now) * self._rate[target.side]

    def switching(self, me: Combatant) -> float:
        """Returns what a change to its best mode would be worth."""
        if self._focus is None or not me.modes:
            return 0
        return self.best_mode(me, self._focus)[1] * self.rounds_left(me, me, HORIZON)

    def point(self, who: Combatant) -> float:
        """Returns what a point could do for its owner in attack, or by a reaction in defence."""
        exposure = self.effect_values.exposure[who.profile] * self._rate[who.side]
        exposure *= who.remembered(_pays_to_react)
        least = _LEAST_POINT * self._rate[_OTHER[who.side]]
        return max(_POINT * self._harm(who), _POINT * exposure, least)

    def burning(self, who: Combatant, resource: str, points: int) -> float:
        """Returns the price of points spent on a roll. A score is kept unless defeat looms."""
        price = points * self.point(who) * (1 + points / max(who.amount_of(resource), 1))
        if resource in who.rulebook.game.pools:
            return price
        burned = -min(who.changes.get(resource, 0), 0)
        share = (who.amount_of(resource) + burned) // _BURNS_ONE_IN
        if burned + points > max(share, who.remembered(_regained_at_rest).get(resource, 0)):
            return math.inf
        (hp, dealt), (their_hp, taken) = self._side(who.side), self._side(_OTHER[who.side])
        safety = (hp / taken) / max(their_hp / dealt, 0.1)
        threat = self.effect_values.threat
        # One whom a blow could fell is in danger, however safe the side is.
        is_frail = any(who.hp <= 2 * threat[each.profile] for each in self.fight.enemies_of(who))
        return price * min(max(safety**2, 0.5), 2 if is_frail else 4 * _SCORE)

    def at_stake(self, spending: Spending) -> float:
        """Returns what it is worth to turn a roll round, less the chance that dice fall short."""
        event, sure = spending.event, 0.7 if spending.each.dice else 1.0
        if spending.goal == "pass" or event.plan is None or event.source is None:
            return sure * self.drop[spending.who.profile] / 2
        if spending.goal == "drop":
            return sure * (self._harm(event.source) + self.drop[event.target.profile]) / 2
        return sure * self.loss(event.target, event.plan.damage.dice.middle * _WITH_ABILITIES)

    def consequences(
        self, line: AttackCandidate, tried: tuple[Rider, ...]
    ) -> list[tuple[str, list[Consequence]]]:
        """Returns what a hit's tried riders do, for each answer with which they do anything."""
        me, target = line.attacker, line.target
        key = (me.profile, me.modes, target.profile, target.modes, tried)
        if (known := self._consequences.get(key)) is None:
            known = []
            for option, found in self._trials.of(me, tried, target):
                if telling := [each for each in found if self._matters(each, line)]:
                    known.append((option, telling))
            self._consequences.keep(key, known)
        return known

    def _matters(self, consequence: Consequence, line: AttackCandidate) -> bool:
        who = line.attacker if consequence.role in (ME, FRIEND) else line.target
        effect = consequence.effect
        return effect is None or self.effect_values.of(who.profile, effect).tells

    def price(self, me: Combatant, owned: costs.Used) -> float:
        """Returns what a use costs, in HP. The last of anything is dearer than the first."""
        point = self.point(me)
        total = 0 if owned.rule.limit is None else point * _USE[owned.rule.per]
        for resource, n in costs.price(me, owned).items():
            if not n:
                continue
            left = me.amount_of(resource)
            if resource == HP:
                total += n * self._rate[me.side] * math.cbrt(me.max_hp / max(left - n, 1))
            elif resource in me.rulebook.game.pools:
                forgone = 0.0 if _heals(owned) else self._healing_forgone(me, resource, left, n)
                total += max(n * point * (1 + n / max(left, 1)), forgone)
            else:
                total += n * point * _SCORE
        return total

    def _healing_forgone(self, me: Combatant, pool: str, left: int, spent: int) -> float:
        """Returns the worth of the healing that these points would have paid for later."""
        most, scope = 0.0, Scope(me)
        for owned in me.active_rules.actions.values():
            steps = _heals(owned) if owned.rule.use == "free" else []
            if steps and (each := costs.price(me, owned).get(pool)) and scope.allows(owned):
                healed = sum([step.amount.exact(scope) for step in steps]) * self._rate[me.side]
                needed = min(max(each * self._length - (left - spent), 0), spent)
                most = max(most, needed / each * healed * 0.8)
        return most

    def rounds_left(self, me: Combatant, bearer: Combatant, most: float) -> float:
        """Returns how many rounds an effect has to work in before the enemies fall."""
        dealt, their_hp = self._side(me.side)[1], self._side(_OTHER[me.side])[0]
        lasts = max(their_hp / dealt, 1)
        if bearer.side != me.side:
            own = hp_to_beat(bearer)
            ahead = 0.0 if bearer is self._focus else 0.7 * (their_hp - own)
            lasts = min((own + ahead) / dealt + 0.5, lasts + 0.5)
        return min(lasts, most, HORIZON)

    def effect(self, me: Combatant, who: Combatant, effect: Effect) -> float:
        """Returns what an effect is worth to its bearer's side, for as long as it should last."""
        value = self.effect_values.of(who.profile, effect)
        if not value.tells:
            return 0
        rounds = self.rounds_left(me, who, _rounds_of(effect))
        ticks = self.moved(who, value.ticked * rounds) if value.ticked else 0
        if who.down or not self._side(_OTHER[me.side])[0]:
            return ticks
        threat, rate = self.effect_values.threat[who.profile], self._rate[who.side]
        if who.side != me.side:
            if value.ends_for_free:
                return value.spared * rate / 2
            if value.ends_when_hurt and who is self._focus:
                rounds = 0.3
        elif value.dealt < NEGLIGIBLE - threat < 0 and not self._others_attack(who):
            # No shelter wins a fight in which no one attacks.
            return -self.drop[who.profile] * HORIZON
        dealt = value.dealt * rounds
        if marked := self.fight.combatants.get(effect.mark):
            ahead = self._focus.hp if self._focus and self._focus is not marked else 0
            coming = max(self._side(who.side)[1] * _WITH_ABILITIES - ahead, threat)
            dealt = _DELAYED * min(dealt, max(marked.hp - coming, 0))
        saved = value.keeps_standing and who.hp <= 1.5 * self.effect_values.exposure[who.profile]
        worth = dealt * self._rate[_OTHER[who.side]] + value.spared * rounds * rate
        return worth + ticks + saved * self.drop[who.profile]

    def _others_attack(self, who: Combatant) -> bool:
        friends = [c for c in self.fight.side_of(who) if c is not who and not c.down]
        return any(self._focus and self.attack_odds.mean(c, self._focus) for c in friends)

    def is_idle(self, me: Combatant, owned: OwnedRule[Action]) -> bool:
        """Returns whether an action is worth nothing all through this encounter."""
        key = (me.profile, owned.key)
        if key not in self._idle:
            rule = owned.rule
            steps = (*rule.before, *rule.steps)
            acts = changes_attack(owned.entry, rule) or needs_trial(me.rulebook, owned)
            self._idle[key] = not acts and all(self._idles(me, s, owned) for s in steps)
        return self._idle[key]

    def _idles(self, me: Combatant, step: do.Step, owned: OwnedRule[Action]) -> bool:
        if not isinstance(step, do.Apply):
            return isinstance(step, UNWEIGHED)
        if step.power.uses or any(isinstance(each, do.Choose) for each in owned.rule.steps):
            return False
        effect = Effect(step.effect or owned.entry.id, power=step.power.text)
        # Its likely bearer comes first, on whom it will have to be measured anyway.
        is_hostile = owned.rule.rides or owned.rule.targets in ("enemy", "enemies", "several")
        is_own = step.to == "self" or not is_hostile
        bearers = sorted(
            self._openers,
            key=lambda each: each.profile is not me.profile if is_own else each.side == me.side,
        )
        marks = ("", "someone") if me.rulebook.is_aimed(effect.entry) else ("",)
        return not any(
            self.effect_values.of(each.profile, replace(effect, mark=mark)).tells
            for each in bearers
            for mark in marks
        )

    def steps(
        self, me: Combatant, owned: OwnedRule[Usable], steps: Sequence[do.Step], event: Event
    ) -> float:
        estimate = StepEstimate(self, me, owned, event, _HEIGHTS[0])
        worth = estimate.worth(steps)
        if not estimate.rolled:
            return worth
        others = [
            StepEstimate(self, me, owned, event, height).worth(steps) for height in _HEIGHTS[1:]
        ]
        return (worth + sum(others)) / len(_HEIGHTS)


def _pays_to_react(who: Combatant) -> bool:
    triggers = who.active_rules.triggers
    return any(
        each.rule.cost for event in ("targeted", "incoming") for each in triggers.get(event, ())
    )


def _regained_at_rest(who: Combatant) -> dict[str, int]:
    return {
        step.resource: step.amount.number(Scope(who).reading(owned))
        for owned in who.active_rules.triggers.get("rest", ())
        for step in owned.rule.steps
        if isinstance(step, do.Adjust)
    }


def _heals(owned: OwnedRule[Usable]) -> list[do.Heal]:
    return [step for step in owned.rule.steps if isinstance(step, do.Heal)]


def _rounds_of(effect: Effect) -> float:
    if effect.lasts in ("turns", "rounds"):
        return max(effect.left, 1)
    return 1 if effect.lasts == "turn-start" else HORIZON


def hp_to_beat(who: Combatant) -> int:
    """Returns the HP to take from someone. One who fights on below 0 is as good as unhurt."""
    hp = who.hp
    return hp if hp > 0 else who.max_hp


def changes_attack(entry: Entry, rule: Usable) -> bool:
    """Returns whether a rule alters an attack. Tags that point to a list of results do not."""
    tags_count = not any(isinstance(each, tuple) for each in entry.own.values())
    return isinstance(rule, Action) and bool(
        rule.modifiers or (rule.rides and rule.tags and tags_count)
    )
