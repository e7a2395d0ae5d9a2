"""Carries out the steps of an action, a rider or a trigger."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.pool import Dice, as_dice
from tablekeep_rules.dice.typed import WorkedBack
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import effect_of
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures import arrivals, attacks, checks, effects, harm
from tablekeep_rules.engine.procedures.plan import Riders, best_weapon, hindrances_to
from tablekeep_rules.engine.procedures.program import names_in
from tablekeep_rules.engine.procedures.targeting import recipients
from tablekeep_rules.packs import steps as do
from tablekeep_rules.packs.coins import amount_text, covers
from tablekeep_rules.packs.entries import AUTOMATED, spoken
from tablekeep_rules.packs.rules import BaseRule, Trigger
from tablekeep_rules.wording import in_words

if TYPE_CHECKING:
    from tablekeep_rules.engine.resolver import Resolver

# On damage that is a part of the blow under way, and so of the same kind.
SHARE = "share"


class AbilityRun:
    """Takes the steps of one action, rider or trigger against one target."""

    def __init__(
        self,
        resolver: Resolver,
        me: Combatant,
        owned: OwnedRule[BaseRule],
        event: Event,
        target: Combatant,
        riders: Riders = (),
    ) -> None:
        self.resolver, self.me, self.owned = resolver, me, owned
        self.event, self.target, self.riders = event, target, riders
        self.scope = Scope(me, event.tags, target, resolver.fight, event)
        self.scope.riders = riders
        self._steps: Sequence[do.Step] = ()

    def run(self, steps: Sequence[do.Step]) -> bool:
        """Takes each step whose `when` holds, and returns False if one stops the rest."""
        self._steps, scope = steps, self.scope
        for step in steps:
            scope.reading(self.owned).tags = self.event.tags
            if (step.when is None or step.when.holds(scope)) and not self.take(step):
                return False
        return True

    def _find(self, who: do.Who) -> list[Combatant]:
        fight, answers = self.resolver.fight, self.resolver.answers
        return recipients(fight, answers, self.me, self.owned, self.event, who)

    def take(self, step: do.Step) -> bool:
        """Carries out one step, and returns whether the steps go on."""
        if isinstance(step, do.Aimed):
            if step.to == "target":
                return self._aim(step, self.target)
            return all([self._aim(step, who) for who in self._find(step.to)])  # noqa: C419
        resolver, scope, event = self.resolver, self.scope, self.event
        match step:
            case do.Tell():
                if resolver.explains:
                    entry, text = self.owned.entry, scope.fill(step.text)
                    resolver.quote(text, self.target, self.me, entry.id, AUTOMATED in entry.tags)
            case do.Confirm():
                if not resolver.answers.confirm(
                    self.me, scope.fill(step.text), step.default.holds(scope)
                ):
                    resolver.quote(
                        f"{self.owned.name} has no effect on {self.target.name}.", self.target
                    )
                    return False
            case do.Choose():
                return self._choose(step)
            case do.MakeRoll(once=True) if id(step) in event.shared_rolls:
                scope.roll = event.shared_rolls[id(step)]
            case do.MakeRoll():
                label, dice = step.label or self.owned.name, step.dice.amount(scope)
                read = not resolver.is_trial or "roll" in names_in(self._steps)
                scope.roll = resolver.roll_aloud(self.me, label, dice, step.table, matters=read)
                event.shared_rolls = {**event.shared_rolls, id(step): scope.roll}
            case do.Summon():
                copies = resolver.total(self.me, "How many come", step.count.amount(scope), False)
                arrivals.summon(resolver, self.me, step.foe, copies)
            case do.Pay():
                return self._pay(step)
            case do.Rewind():
                rounds = max(step.rounds.number(scope), 0)
                resolver.remarks.append(Remark("rewind", self.me.id, "", self.owned.name, rounds))
            case do.Scale():
                event.scales += ((self.owned.name, step.by.exact(scope)),)
            case do.Mark():
                event.tags |= {step.tag}
            case do.Burn():
                self._burn(step)
            case do.Alter(do="negate"):
                event.negated = True
            case do.Alter(do="succeed"):
                event.succeeds = True
            case do.Alter(do="retype"):
                event.damage_type = scope.choice
            case do.Alter(do="switch") if self.me.switch_to(scope.choice):
                kind = resolver.rulebook.entries[scope.choice].kind
                resolver.quote(scope.fill(resolver.rulebook.game.kinds[kind].switched), self.me)
        return True

    def _aim(self, step: do.Aimed, who: Combatant) -> bool:
        resolver, scope, event = self.resolver, self.scope, self.event
        match step:
            case do.Apply():
                self._apply(step, who)
            case do.Damage():
                self._damage(step, who)
            case do.Heal():
                self._heal(step, who)
            case do.AssignHp():
                harm.set_hp(resolver, who, step.amount.number(scope))
            case do.Adjust():
                amount = resolver.total(self.me, self.owned.name, step.amount.amount(scope))
                adjust(resolver, who, step.resource, amount)
            case do.Remove():
                return self._remove(step, who)
            case do.Strike():
                self._strike(step, who)
            case do.Invoke():
                self._invoke(step, who)
            case do.MakeCheck():
                self._check(step, who)
            case do.Divert(do="absorb"):
                event.subject = who
            case do.Divert():
                resolver.quote(
                    f"The attack on {event.target.name} goes to {who.name} instead.", who
                )
                event.target = event.subject = who
                event.tags |= {"redirected"}
        return True

    def _dice(self, amount: Formula) -> Dice:
        """Returns an amount's dice, with any that the action's riders add."""
        dice = as_dice(amount.amount(self.scope))
        if self.riders:
            dice = dice.with_first(more=self.me.tally("dice_count", self.scope).number)
            self.scope.reading(self.owned)
        return dice

    def _rolled(self, dice: Dice, event: Event) -> tuple[int, str]:
        roll = self.resolver.with_one_off(self.me, self.owned.name, Explained.of([Part("", dice)]))
        dice = roll.dice
        shown = self.resolver.roll(self.me, self.owned.name, dice, matters=not event.healing)
        event.final = isinstance(shown, WorkedBack)
        working = roll.worked_out(shown) if self.resolver.explains else ""
        return max(int(shown) + dice.bonus, 0), working

    def _damage(self, step: do.Damage, who: Combatant) -> None:
        (source,) = self._find("source")
        event = Event(who, source, frozenset(("indirect", *step.tags)))
        if SHARE in step.tags:
            event.tags, event.damage_type = self.event.tags | {*step.tags}, self.event.damage_type
        event.amount, working = self._rolled(self._dice(step.amount), event)
        name = self.owned.name
        harm.hurt(self.resolver, event, f"{name} on {who.name}: {working}", cause=name)

    def _heal(self, step: do.Heal, who: Combatant) -> None:
        (source,) = self._find("source")
        entry = self.owned.entry
        event = Event(who, source, frozenset((entry.id, *entry.tags)))
        event.healing = dice = self._dice(step.amount)
        self.resolver.emit("healing", event)
        if not event.negated:
            event.amount, working = self._rolled(dice, event)
            if event.amount and who.wounds:
                harm.heal(self.resolver, event, f"{working} from {self.owned.name}")

    def _apply(self, step: do.Apply, who: Combatant) -> None:
        scope, left = self.scope, 0
        entry, label = (
            step.effect or self.owned.entry.id,
            scope.fill(step.label) if step.label else "",
        )
        if step.lasts in ("turns", "rounds", "hours"):
            duration = step.duration.amount(scope)
            if isinstance(duration, Dice):
                name = f"{who.rulebook.name_of(entry) or label}, {step.lasts}"
                left = self.resolver.total(self.me, name, duration, matters=False)
            else:
                left = duration
        effect = effect_of(
            entry,
            label,
            step.lasts,
            max(left, 0),
            source=self.me.id,
            power=str(step.power.amount(scope)),
            mark=self.target.id if self.target is not who and who.rulebook.is_aimed(entry) else "",
            choice=scope.choice,
        )
        effects.apply(self.resolver, who, effect, stacks=step.stacks)
        if not entry and self.resolver.explains:
            reminder = f"“{label}” is only a label on {who.name}, and changes no number."
            self.resolver.remarks.append(
                Remark("quote", who.id, self.me.id, reminder, is_done=True)
            )

    def _remove(self, step: do.Remove, who: Combatant) -> bool:
        found = effects.chosen_by(step, who, self.owned)
        if step.which == "one":
            if not found:
                said = "loses one such effect" if who.is_stand_in else ""
                self.resolver.quote(f"{who.name} {said or 'has no such effect to remove'}.", who)
                return who.is_stand_in
            names = {effects.name_of(who, effect): effect for effect in found}
            options = {name: name for name in names}
            first = next(iter(names)) if len(names) == 1 else ""
            found = [names[first or self.resolver.answers.choose(self.me, "Remove", options, "")]]
        for effect in found:
            effects.remove(self.resolver, who, effect)
        return True

    def _invoke(self, step: do.Invoke, who: Combatant) -> None:
        for rider in list(self.me.active_rules.actions.values()):
            if step.tagged not in rider.entry.tags:
                continue
            event = Event(who, self.me, frozenset())
            if (kind := rider.feature.mode_kind) and kind.types_damage:
                event.tags, event.damage_type = frozenset([kind.types_damage]), rider.feature.mode
            if harm.is_immune(who, event):
                self.resolver.quote(f"{who.name} is immune to {rider.name}.", who)
                continue
            # What is invoked invokes nothing more, or two could do so for ever.
            landing = [each for each in rider.rule.steps if not isinstance(each, do.Invoke)]
            AbilityRun(self.resolver, self.me, rider, event, who).run(landing)

    def _strike(self, step: do.Strike, who: Combatant) -> None:
        me, rule = self.me, self.owned.rule
        last = self.event.plan if self.event.source is me else None
        weapon = (
            last.weapon if last and not step.using else best_weapon(me, step.using or "attack", who)
        )
        if who.down or me.down:
            return
        # Odds count only what the target takes, and a second attack has too many ways to go.
        if last and self.resolver.is_trial and who not in (self.event.target, self.event.subject):
            return
        if weapon is None:
            wanted = f"{step.using} attack".strip()
            self.resolver.quote(f"{me.name} has no {wanted} for {self.owned.name}.", me)
            return
        hindrances = hindrances_to(me, weapon, who)
        question = f"{me.name} attacks in spite of {in_words(hindrances)}" if hindrances else ""
        if question and not self.resolver.answers.confirm(me, question, False):
            self.resolver.quote(f"{me.name} cannot attack: {in_words(hindrances)}.", me)
            return
        tags = {step.using} if step.using else set()
        if isinstance(rule, Trigger) and rule.whose != "mine":
            tags.add("counter")
        attacks.attack(self.resolver, me, weapon, [who], self.riders, frozenset(tags))

    def _check(self, step: do.MakeCheck, who: Combatant) -> None:
        fitting = {check.key: check for check in checks.checks_of(who) if step.check in check.tags}
        self.scope.passed = False
        if fitting:
            key = max(fitting, key=lambda key: step.prefer in fitting[key].tags)
            if len(fitting) > 1:
                names = {key: check.name for key, check in fitting.items()}
                key = self.resolver.answers.choose(who, f"{who.name} rolls", names, key)
            needs = None if step.needs is None else step.needs.number(self.scope)
            check = fitting[key].about(self.owned.name if who is self.me else "")
            self.scope.passed = checks.make_check(self.resolver, who, check, needs)

    def _choose(self, step: do.Choose) -> bool:
        name_of = self.resolver.rulebook.name_of
        modes = [mode for known in self.me.profile.modes.values() for mode in known]
        options = {key: spoken(name_of(key)) for key in step.options or modes}
        if options:
            default = step.default if step.default in options else ""
            question = self.scope.fill(step.text)
            self.scope.choice = self.resolver.answers.choose(self.me, question, options, default)
        return bool(options)

    def _pay(self, step: do.Pay) -> bool:
        """Notes a payment for whoever keeps the sheet to make, and returns whether it is made."""
        resolver, me, amount = self.resolver, self.me, step.amount.number(self.scope)
        coins = resolver.rulebook.game.coins
        if amount > 0 and (coin := step.coin or next(iter(coins), "")) in coins:
            if not self._can_pay(coin, amount) and not resolver.answers.confirm(
                me, f"{me.name} goes into debt", False
            ):
                resolver.quote(f"{me.name} cannot afford {amount_text(amount, coin)}.", me)
                return False
            resolver.say(f"{me.name} pays {amount_text(amount, coin)}.")
            resolver.remarks.append(
                Remark("payment", me.id, "", self.owned.name, amount, entry=coin)
            )
        return True

    def _can_pay(self, coin: str, amount: int) -> bool:
        source, game = self.me.profile.source, self.resolver.rulebook.game
        return not isinstance(source, Character) or covers(source.money, {coin: amount}, game)

    def _burn(self, step: do.Burn) -> None:
        """Pays with scores. The highest pays whatever the player does not take from others."""
        me, owed = self.me, max(step.amount.number(self.scope), 0)
        highest, *others = sorted(step.among, key=me.amount_of, reverse=True)
        # Unless the player says so, no score is burned to 0 while another can pay.
        kept = int(sum(max(me.amount_of(score) - 1, 0) for score in step.among) >= owed)
        for score in others:
            most = min(owed, max(me.amount_of(score), 0))
            name = self.resolver.rulebook.game.name_of(score)
            beyond = owed - me.amount_of(highest) + kept
            forced = max(min(beyond, me.amount_of(score) - kept, most), 0)
            paid = min(self.resolver.answers.amend(me, f"{name} burned", forced, most), most)
            self._burn_from(score, paid)
            owed -= paid
        if owed and self.resolver.explains:
            name, had = self.resolver.rulebook.game.name_of(highest), me.amount_of(highest)
            points = f"{owed}, the rest" if others else str(owed)
            rest = f"{name} burned: {points} ({had} → {max(had - owed, 0)})."
            self.resolver.remarks.append(Remark("quote", me.id, me.id, rest, is_done=True))
        self._burn_from(highest, owed)

    def _burn_from(self, score: str, points: int) -> None:
        me, had = self.me, self.me.amount_of(score)
        adjust(self.resolver, me, score, -points)
        if score in me.rulebook.game.stats:
            me.count_as_burned(score, had - me.amount_of(score))


def adjust(resolver: Resolver, who: Combatant, resource: str, by: int) -> None:
    if resource == "hp":
        harm.set_hp(resolver, who, who.hp + by)
    elif (moved := who.adjust(resource, by)) and resolver.explains:
        name = resolver.rulebook.game.name_of(resource)
        resolver.say(f"{who.name}’s {name} {moved:+}, now {who.amount_of(resource)}.")
