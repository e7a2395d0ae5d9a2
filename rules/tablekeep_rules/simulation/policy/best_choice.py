"""Picks a combatant's best attack and best action, as things stand at one moment."""

from __future__ import annotations

from collections.abc import Sequence

from tablekeep_rules.engine.commands import Rider, Use
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures.costs import burns, is_used_up
from tablekeep_rules.engine.procedures.harm import is_immune
from tablekeep_rules.engine.procedures.options import cautions
from tablekeep_rules.engine.procedures.plan import attack_scope
from tablekeep_rules.engine.procedures.targeting import candidates
from tablekeep_rules.packs import steps as do
from tablekeep_rules.packs.rules import Action, Targets, Usable
from tablekeep_rules.simulation.policy.affordable import AffordableActions, PricedAction
from tablekeep_rules.simulation.policy.attack_odds import AttackCandidate
from tablekeep_rules.simulation.policy.default_answers import picked
from tablekeep_rules.simulation.policy.evaluator import NEGLIGIBLE, Evaluator, hp_to_beat
from tablekeep_rules.simulation.policy.rider_trials import FRIEND, ME, TARGET, Consequence
from tablekeep_rules.simulation.policy.tactics import Habits, name_of
from tablekeep_rules.simulation.setup import CROWD

# What a habit of always using something adds to its worth, which is more than any estimate.
_FAVOUR = 1000.0
_NO_RULE = Usable.model_construct()


def aim(fight: Fight, me: Combatant, targets: Targets, enemy: Combatant | None) -> list[Combatant]:
    """Returns whom a rule with these `targets` would be used on."""
    if targets in ("enemy", "anyone"):
        return [enemy] if enemy else fight.enemies_of(me)[:1]
    among = candidates(fight, me, targets)
    if targets in ("friend", "ally"):
        return picked(me, among, several=False)
    if targets in ("enemies", "several"):
        return [each for each in among if each.side != me.side][:CROWD] or among[:CROWD]
    return among


class BestChoice:
    """Weighs what one combatant could do, given the enemy that it means to attack."""

    def __init__(
        self, evaluator: Evaluator, me: Combatant, target: Combatant | None, habits: Habits
    ) -> None:
        self._evaluator, self._me, self.target, self._habits = evaluator, me, target, habits

    def attack(
        self, affordable: AffordableActions, to_beat: float
    ) -> tuple[float, AttackCandidate | None]:
        """Returns the best attack and its worth, or None if none is worth more than `to_beat`."""
        me, target, best = self._me, self.target, None
        if target is None:
            return to_beat, None
        lines = self._evaluator.attack_odds.lines(me, target)
        known: dict[object, float] = {}
        for line in lines:
            if line.weapon.rule.own_die or (me.uses and is_used_up(me, line.weapon)):
                continue
            if len(lines) == 1 and to_beat < 0 and not (line.further or me.actions_taken):
                return to_beat, line
            worth, ridden = self._with_riders(line, target, affordable, known)
            if ridden and worth > to_beat:
                best, to_beat = ridden, worth
        return to_beat, best

    def _with_riders(
        self,
        line: AttackCandidate,
        target: Combatant,
        affordable: AffordableActions,
        known: dict[object, float],
    ) -> tuple[float, AttackCandidate | None]:
        """Adds the best rider to a weapon for as long as one is worth its cost."""
        habits, gross = self._habits, self._damage(line, target)
        allowed = not self._warned_off(line, target)
        worth, favour, improved = gross if allowed else -_FAVOUR, 0.0, True
        worth_trying = self._best_to_try(line, target, affordable, known) if line.to_try else ""
        while improved:
            improved, start, start_gross, start_favour = False, line, gross, favour
            for riders, owned in start.further:
                if owned.key in line.to_try and owned.key != worth_trying:
                    continue
                price = affordable.price(riders)
                if price is None or not self._is_open(owned, target):
                    continue
                price += self._burned((*start.plan.riders, owned))
                too_dear = owned.rule.before and price * habits.thrift > 2 * start_gross + 1
                if (too_dear and not habits.always) or (option := start.carrying(riders)) is None:
                    continue
                does = self._damage(option, target) + self._side_effects(option, target, known)
                extra = start_favour + self._favour(owned, does - start_gross)
                more = does + extra - habits.thrift * price
                if more > worth + NEGLIGIBLE and not self._warned_off(option, target):
                    line, worth, gross, favour, improved, allowed = (
                        option,
                        more,
                        does,
                        extra,
                        True,
                        True,
                    )
        return worth, line if allowed else None

    def _best_to_try(
        self,
        line: AttackCandidate,
        target: Combatant,
        affordable: AffordableActions,
        known: dict[object, float],
    ) -> str:
        """Returns the key of the best spell or the like, so that only one attack is planned."""
        best, most = "", -_FAVOUR
        for riders, owned in line.further:
            price = affordable.price(riders) if owned.key in line.to_try else None
            if price is not None and self._is_open(owned, target):
                does = line.to_hit * self._tried(line, riders, known)
                worth = does + self._favour(owned, does) - price * self._habits.thrift
                if worth > most:
                    best, most = owned.key, worth
        return best

    def _tried(
        self, line: AttackCandidate, tried: tuple[Rider, ...], known: dict[object, float]
    ) -> float:
        if tried not in known:
            known[tried] = self.option(line, tried)[0]
        return known[tried]

    def _is_open(self, owned: OwnedRule[Action], target: Combatant) -> bool:
        """Returns False for what the party never uses, and for a situation that is not so."""
        if self._habits.never and name_of(owned) in self._habits.never:
            return False
        if self._me.effects and owned.entry.id in self._me.remembered(_warned_against):
            return False
        if (assumed := owned.rule.assumed) is None:
            return True
        scope = Scope(self._me, target=target, fight=self._evaluator.fight)
        return assumed.holds(scope.reading(owned))

    def _favour(self, owned: OwnedRule[Action], does: float) -> float:
        """Returns what a habit adds. It prefers the greatest amount, and stacks nothing twice."""
        always = self._habits.always
        if not always or abs(does) < NEGLIGIBLE or not (habit := always.get(name_of(owned))):
            return 0
        stacks = any(isinstance(step, do.Apply) and step.stacks for step in owned.rule.steps)
        if owned.effect or (stacks and owned.entry.id in [e.entry for e in self._me.effects]):
            return 0
        if not habit.amount:
            return _FAVOUR
        return _FAVOUR * owned.x if owned.x <= habit.amount else 0

    def _burned(self, used: Sequence[OwnedRule[Action]]) -> float:
        """Returns the price of the scores that are burned, which depends on the danger."""
        me, price = self._me, 0.0
        for owned in used:
            for points, among in burns(me, owned) if owned.rule.before else ():
                price += self._evaluator.burning(me, max(among, key=me.amount_of), points)
        return price

    def _warned_off(self, line: AttackCandidate, target: Combatant) -> bool:
        """Returns whether what it has done this turn brings a new warning against the attack."""
        me = self._me
        if not (me.actions_taken and me.remembered(_minds_earlier_actions)):
            return False
        scope = attack_scope(me, line.weapon, line.plan.riders, target, self._evaluator.fight)
        return len(set(cautions(me, scope, "attack"))) > len(line.warnings)

    def hit(self, line: AttackCandidate) -> tuple[str, ...]:
        """Returns the ids of all at whom the attack is aimed."""
        if (target := self.target) is None:
            return ()
        if line.reach == 1:
            return (target.id,)
        return (target.id, *[each.id for each in self._beside(target, line.reach)])

    def _beside(self, target: Combatant, crowd: int = CROWD) -> list[Combatant]:
        others = [each for each in self._evaluator.fight.enemies_of(self._me) if each is not target]
        return picked(self._me, others, several=True, crowd=crowd)

    def _damage(self, line: AttackCandidate, target: Combatant) -> float:
        evaluator, me = self._evaluator, self._me
        worth = evaluator.blow(line, target)
        if line.failure:
            # The save is guessed to fail half the time.
            owned = OwnedRule(_NO_RULE, line.weapon.key, line.weapon.feature)
            failed = evaluator.steps(me, owned, line.failure, Event(target, me))
            worth += line.to_hit * line.reach * failed / 2
        if line.reach > 1:
            worth += sum([evaluator.blow(line, c) for c in self._beside(target, line.reach)])
        return worth

    def _side_effects(
        self, line: AttackCandidate, target: Combatant, known: dict[object, float]
    ) -> float:
        """Returns the worth of the riders' steps. Each rider is weighed once, into `known`."""
        evaluator, me, total = self._evaluator, self._me, 0.0
        for rider, owned in line.with_steps:
            if rider not in known and rider not in line.tried:
                rule, event = owned.rule, Event(target, me, line.plan.tags)
                event.amount, event.dealt = line.rolled, round(line.mean)
                event.damage_type = line.plan.damage_type
                landing = 0.0 if is_immune(target, event) else line.to_hit
                if landing and all(getattr(s, "to", "target") == "target" for s in rule.steps):
                    landing -= line.against(hp_to_beat(target))[1]
                known[rider] = landing * evaluator.steps(me, owned, rule.steps, event)
                known[rider] += evaluator.steps(me, owned, rule.before, event) if rule.before else 0
            total += known.get(rider, 0)
        return total + line.to_hit * self._tried(line, line.tried, known) if line.tried else total

    def option(self, line: AttackCandidate, tried: tuple[Rider, ...]) -> tuple[float, str]:
        """Returns what a hit's tried riders are worth, with the best answer to their question."""
        most, best, target = 0.0, "", self.target or self._me
        wanted = [habit.option for habit in self._habits.always.values()]
        for option, consequences in self._evaluator.consequences(line, tried):
            worth = sum([self._consequence(each, target) for each in consequences])
            if option and option in wanted and worth > NEGLIGIBLE:
                return worth, option
            if worth > most or not option:
                most, best = worth, option
        return most, best

    def _consequence(self, consequence: Consequence, target: Combatant) -> float:
        role, chance, hp, effect = consequence
        evaluator, me, total = self._evaluator, self._me, 0.0
        if role == FRIEND:
            whom = picked(me, evaluator.fight.side_of(me), several=False)
        else:
            whom = [me] if role == ME else [target] if role == TARGET else self._beside(target)
        for who in whom:
            if effect is None:
                worth = evaluator.moved(who, hp)
            elif effect.entry in [each.entry for each in who.effects]:
                continue
            else:
                worth = evaluator.effect(me, who, effect)
            total += worth if who.side == me.side else -worth
        return chance * total

    def use(self, among: Sequence[PricedAction]) -> tuple[float, Use | None]:
        """Returns the best action and its gain, or None if none is worth more than it costs."""
        me, steps, best, most = self._me, self._evaluator.steps, None, NEGLIGIBLE
        for key, tags, priced in among:
            first = priced[0][0]
            rule = first.rule
            if self._habits.never and name_of(first) in self._habits.never:
                continue
            for targets in self._ways_to_aim(rule.targets):
                if not targets or (rule.when and not self._applies(first, targets[0])):
                    continue
                for owned, price in priced:
                    worth = 0.0
                    if rule.before:
                        worth = steps(me, owned, rule.before, Event(me, me, tags))
                        worth -= self._burned([owned]) * self._habits.thrift
                    for target in targets:
                        worth += steps(me, owned, rule.steps, Event(target, me, tags))
                    worth += self._favour(owned, worth) - price * self._habits.thrift
                    if worth > most:
                        best = Use(me.id, key, tuple([each.id for each in targets]), owned.x)
                        most = worth
        return most, best

    def _applies(self, owned: OwnedRule[Action], target: Combatant) -> bool:
        return Scope(self._me, target=target, fight=self._evaluator.fight).allows(owned)

    def _ways_to_aim(self, targets: Targets) -> list[list[Combatant]]:
        """Returns whom to consider. What takes time is better spent on an enemy who will last."""
        me, fight = self._me, self._evaluator.fight
        ways = [aim(fight, me, targets, self.target)]
        if targets in ("enemy", "anyone"):
            others = [c for c in fight.enemies_of(me) if c is not self.target]
            if able := [each for each in others if not each.number("cannot_act")]:
                ways.append([max(able, key=lambda c: c.hp * self._evaluator.drop[c.profile])])
        return [*ways, aim(fight, me, "friend", None)] if targets == "anyone" else ways


def _warned_against(who: Combatant) -> set[str]:
    """Returns the entries that it is warned not to use on anyone, such as a lost spell."""
    scope = Scope(who)
    return {
        owned.entry.id
        for owned in who.active_rules.cautions
        if owned.rule.about == "use"
        and owned.rule.when is not None
        and not any(name.startswith(("target", "tag")) for name in owned.rule.when.uses)
        and scope.allows(owned)
    }


def _minds_earlier_actions(who: Combatant) -> bool:
    tests = [owned.rule.when for owned in who.active_rules.cautions if owned.rule.about == "attack"]
    return any(test is not None and "actions_taken" in test.uses for test in tests)
