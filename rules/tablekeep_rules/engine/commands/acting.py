"""Defines the commands by which a combatant attacks, uses an ability or makes a check."""

from collections.abc import Iterable
from typing import NamedTuple

from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import attacks, checks, costs, turns
from tablekeep_rules.engine.procedures.plan import Riders
from tablekeep_rules.engine.procedures.steps import AbilityRun
from tablekeep_rules.engine.procedures.targeting import recipients
from tablekeep_rules.engine.resolver import Resolver


class Rider(NamedTuple):
    """Names an ability that is added to an attack, and the amount chosen for its variable."""

    key: str
    x: int = 1


def declared(who: Creature, riders: Iterable[Rider]) -> Riders:
    """Returns the creature's rules that the riders name, each with its chosen amount."""
    return tuple([who.active_rules.actions[key].with_x(x) for key, x in riders]) if riders else ()


class Attack(NamedTuple):
    """Attacks the targets with one weapon, and pays for any riders."""

    actor: str
    weapon: str
    targets: tuple[str, ...]
    riders: tuple[Rider, ...] = ()

    def label(self, fight: Fight) -> str:
        return f"{fight[self.actor].name} attacks {names(fight, self.targets)}"

    def run(self, resolver: Resolver) -> None:
        riders = declared(resolver.fight[self.actor], self.riders) if self.riders else ()
        attacks.pay_and_attack(resolver, self.actor, self.weapon, self.targets, riders)


class Use(NamedTuple):
    """Uses an ability. With no targets named, the ability finds its own or asks for them."""

    actor: str
    action: str
    targets: tuple[str, ...] = ()
    x: int = 1
    riders: tuple[Rider, ...] = ()

    def label(self, fight: Fight) -> str:
        actor = fight[self.actor]
        return f"{actor.name}: {actor.active_rules.actions[self.action].name}"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        actor, fight.threat, fight.later_threats = fight[self.actor], None, ()
        paid_for = declared(actor, (Rider(self.action, self.x), *self.riders))
        owned, riders = paid_for[0], paid_for[1:]
        costs.pay(resolver, actor, *paid_for)
        event = Event(actor, actor, frozenset((owned.entry.id, *owned.rule.tags)))
        AbilityRun(resolver, actor, owned, event, actor, riders).run(owned.rule.before)
        named = [fight[each] for each in self.targets]
        for target in named or recipients(
            fight, resolver.answers, actor, owned, event, owned.rule.targets
        ):
            event.target = event.subject = target
            AbilityRun(resolver, actor, owned, event, target, riders).run(owned.rule.steps)


class RollCheck(NamedTuple):
    """Rolls a check. Any `others` make it too, each with their own dice and modifier.

    If they make it `together`, the actor's roll decides for all.
    """

    actor: str
    check: str
    needs: int | None = None
    others: tuple[str, ...] = ()
    together: bool = False
    subject: str = ""

    def _check(self, who: Combatant) -> checks.Check:
        for check in checks.checks_of(who):
            if check.key == self.check:
                return check.about(self.subject)
        raise KeyError(self.check)

    def label(self, fight: Fight) -> str:
        check = self._check(fight[self.actor])
        about = check.subject and f" for {check.subject}"
        return f"{names(fight, (self.actor, *self.others))}: {check.name}{about}"

    def obstacles(self, fight: Fight) -> list[str]:
        """Returns what keeps the actor from trying. A save takes no act of one who is still up."""
        who = fight[self.actor]
        is_save = "save" in self._check(who).tags
        return [] if is_save and not who.down else costs.barred(who, "cannot_act")

    def _passes(self, resolver: Resolver, who: Combatant) -> bool:
        check = self._check(who)
        return checks.make_check(resolver, who, check, self.needs if check.takes_a_dc else None)

    def _run_together(self, resolver: Resolver) -> None:
        me = resolver.fight[self.actor]
        check = self._check(me)
        owned = next(each for each in me.active_rules.checks.values() if each.key == check.key)
        passed = self._passes(resolver, me)
        for who in (me, *(resolver.fight[each] for each in self.others)):
            run = AbilityRun(resolver, me, owned, Event(who, me), who)
            run.scope.passed = passed
            run.run(owned.rule.together)

    def run(self, resolver: Resolver) -> None:
        if self.together:
            self._run_together(resolver)
            return
        fight, ids = resolver.fight, (self.actor, *self.others)
        failed = [each for each in ids if not self._passes(resolver, fight[each])]
        if (threat := fight.threat) is None:
            return
        actor = fight[self.actor]
        is_its_save = self._check(actor) in checks.saves_against(threat, actor)
        if failed and threat.text and is_its_save and self.needs == threat.needs:
            line = f"{threat.name} on {names(fight, failed)}: {threat.text.rstrip('.')}."
            resolver.quote(line, fight[failed[0]])
        for who in ids:
            fight.note_save(who, threat.needs)


class RollValue(NamedTuple):
    """Rolls a number on the sheet that is dice, such as a crit die, and only reports it."""

    actor: str
    value: str

    def dice(self, who: Combatant) -> Explained:
        if self.value == "initiative":
            return turns.initiative_of(who)
        return who.explain(self.value)

    def label(self, fight: Fight) -> str:
        return f"{fight[self.actor].name}: {fight.rulebook.game.name_of(self.value)}"

    def run(self, resolver: Resolver) -> None:
        who, name = resolver.fight[self.actor], resolver.rulebook.game.name_of(self.value)
        resolver.roll_aloud(who, name, self.dice(who))
