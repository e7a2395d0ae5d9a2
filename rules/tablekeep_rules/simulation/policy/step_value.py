"""Reads an ability's steps as a player would, for what each would do for their side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tablekeep_rules.dice.pool import as_dice
from tablekeep_rules.documents.state import Effect, effect_of
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import HP
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.engine.procedures import effects, harm
from tablekeep_rules.engine.procedures.targeting import recipients
from tablekeep_rules.packs import steps as do
from tablekeep_rules.packs.rules import Trigger, Usable
from tablekeep_rules.simulation.policy import default_answers

if TYPE_CHECKING:
    from tablekeep_rules.simulation.policy.evaluator import Evaluator

_PICKING = default_answers.Picking()


class StepEstimate:
    """Weighs some steps with every die falling at `height`, from 0 to 1."""

    def __init__(
        self,
        evaluator: Evaluator,
        me: Combatant,
        owned: OwnedRule[Usable],
        event: Event,
        height: float,
    ) -> None:
        self.evaluator, self.me, self.owned = evaluator, me, owned
        self.event, self.height, self.rolled = event, height, False
        # The best answer to the first question among the steps.
        self.chosen = ""
        self.scope = Scope(me, event.tags, event.target, evaluator.fight, event).reading(owned)

    def worth(self, steps: Sequence[do.Step]) -> float:
        scope, fight, total = self.scope, self.evaluator.fight, 0.0
        for place, step in enumerate(steps, 1):
            if isinstance(step, do.Choose):
                if step.options and not self.scope.choice:
                    return total + self._best_option(step, steps[place:])
                scope.choice = step.default
            elif step.when is not None and not step.when.holds(scope):
                continue
            elif isinstance(step, do.Aimed):
                for who in recipients(fight, _PICKING, self.me, self.owned, self.event, step.to):
                    worth = self._aimed(step, who)
                    if worth is None:
                        return total
                    total += worth if who.side == self.me.side else -worth
            elif isinstance(step, do.Confirm):
                if not step.default.holds(scope):
                    break
            elif isinstance(step, do.MakeRoll):
                dice = as_dice(step.dice.amount(scope))
                scope.roll, self.rolled = dice.roll(lambda: self.height) + dice.bonus, True
            elif isinstance(step, do.Summon):
                total += self.evaluator.summoning(self.me, step.count.number(scope))
            elif isinstance(step, do.Alter) and step.do == "switch":
                total += self.evaluator.switching(self.me)
            elif isinstance(step, do.Scale | do.Alter):
                subject = self.event.subject
                total += self._averted(step) * (1 if subject.side == self.me.side else -1)
        return total

    def _aimed(self, step: do.Aimed, who: Combatant) -> float | None:
        """Returns what the step does for `who`, or None if the steps would stop here."""
        evaluator, scope = self.evaluator, self.scope
        match step:
            case do.Apply():
                return self._applied(step, who)
            case do.Heal():
                return evaluator.gain(who, max(step.amount.exact(scope), 1))
            case do.Damage():
                event = Event(who, self.me, frozenset(("indirect", *step.tags)))
                return -evaluator.loss(who, harm.gets_through(event, step.amount.number(scope)))
            case do.AssignHp():
                return self.evaluator.moved(who, step.amount.number(scope) - who.hp)
            case do.Adjust():
                return self._adjusted(who, step.resource, step.amount.number(scope))
            case do.Remove():
                found = effects.chosen_by(step, who, self.owned)
                if step.which == "one" and not found:
                    return None
                lifted = found[:1] if step.which == "one" else found
                return sum([self._lifted(who, each) for each in lifted])
            case do.Strike():
                lines = [] if who is self.me else evaluator.attack_odds.lines(self.me, who)
                return -evaluator.blow(lines[0], who) if lines and not who.down else 0
            case do.Invoke():
                return -evaluator.point(self.me) * 2
            case do.MakeCheck():
                scope.passed, self.rolled = self.height > 0.5, True
            case do.Divert():
                spared = self._looming(self.event.subject)
                if self.event.subject.id in who.active_rules.marks:
                    # A guard has already taken over the harm to its ward, and at a better rate.
                    return 0
                same_side = who.side == self.event.subject.side
                return (spared if same_side else -spared) - self._looming(who)
        return 0

    def _adjusted(self, who: Combatant, resource: str, by: int) -> float:
        if resource == HP:
            return self.evaluator.moved(who, by)
        moved = who.clone().adjust(resource, by)
        return moved * self.evaluator.point(who) * (1 if who.amount_of(resource) > 1 else 2)

    def _applied(self, step: do.Apply, who: Combatant) -> float:
        scope, entry = self.scope, step.effect or self.owned.entry.id
        earlier = next((each for each in who.effects if each.entry == entry), None)
        if earlier and not step.stacks:
            if not self._ends_this_turn(who, earlier):
                return 0
            earlier = None
        target = self.event.target
        mark = target.id if target is not who and who.rulebook.is_aimed(entry) else ""
        left, power, had = step.duration.number(scope), str(step.power.amount(scope)), 0.0
        if earlier and earlier.power.isdecimal() and power.isdecimal():
            power = str(int(power) + int(earlier.power))
            had = self.evaluator.effect(self.me, who, earlier)
        effect = effect_of(entry, "", step.lasts, left, power=power, mark=mark, choice=scope.choice)
        return self.evaluator.effect(self.me, who, effect) - had

    def _ends_this_turn(self, who: Combatant, effect: Effect) -> bool:
        is_last = effect.lasts == "turns" and effect.left == 1 and not effect.fresh
        return is_last and who.id == self.evaluator.fight.acting

    def _lifted(self, who: Combatant, effect: Effect) -> float:
        """Returns what ending an effect does for its bearer, with all that ends along with it."""
        worth = -self.evaluator.effect(self.me, who, effect)
        for owned in who.active_rules.triggers.get("removed", ()):
            follows = owned.effect is not None and owned.effect.key == effect.key
            if follows and not (isinstance(self.owned.rule, Trigger) and self.owned.effect):
                after = StepEstimate(self.evaluator, who, owned, Event(who), self.height)
                worth += after.worth(owned.rule.steps)
        return worth

    def _best_option(self, question: do.Choose, rest: Sequence[do.Step]) -> float:
        """Returns the worth of the later steps under the best answer, the usual one if tied."""
        worths: dict[str, float] = {}
        for option in dict.fromkeys(filter(None, (question.default, *question.options))):
            self.scope.choice = option
            worths[option] = self.worth(rest)
        self.chosen = max(worths, key=lambda option: worths[option])
        return worths[self.chosen]

    def _averted(self, step: do.Scale | do.Alter) -> float:
        """Returns what changing the event does for the one whom it is happening to."""
        subject, rule = self.event.subject, self.owned.rule
        if isinstance(step, do.Scale):
            return self._looming(subject) - self._looming(subject, step.by.exact(self.scope))
        if not isinstance(rule, Trigger):
            return 0
        match step.do, rule.on:
            case "negate", "would-drop":
                return self.evaluator.drop[subject.profile] + subject.hp
            case "negate", "healing":
                # Healing that is put off comes too late for one who is nearly down.
                urgent = subject.hp <= self.evaluator.effect_values.exposure[subject.profile]
                return -self.evaluator.drop[subject.profile] * 2 * urgent
            case "negate", _:
                return self._looming(subject)
        return 0

    def _looming(self, victim: Combatant, scale: float = 1) -> float:
        """Returns what the attack or damage under way would cost if it fell on `victim`."""
        event, evaluator = self.event, self.evaluator
        if event.amount:
            falling = Event(victim, event.source, event.tags)
            falling.damage_type, falling.scales = event.damage_type, (*event.scales, ("", scale))
            return evaluator.loss(victim, harm.gets_through(falling, event.amount))
        if event.plan is None or event.source is None or event.source is victim:
            return 0
        lines = evaluator.attack_odds.lines(event.source, victim)
        return evaluator.blow(lines[0], victim) * scale if lines else 0
