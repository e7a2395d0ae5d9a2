"""Plays reactions whose cause lies on the table, where the sheet cannot see it."""

from typing import NamedTuple

from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import STAND_IN, Combatant, Fight
from tablekeep_rules.engine.procedures import costs, harm
from tablekeep_rules.engine.procedures.steps import AbilityRun
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.rules import Trigger

HARDEST_BLOW = 9_999


def reactions_of(who: Creature) -> dict[str, OwnedRule[Trigger]]:
    """Returns by key the creature's own reactions and options."""
    return {
        owned.key: owned
        for triggers in who.active_rules.triggers.values()
        for owned in triggers
        if owned.rule.use != "automatic" and not owned.effect
    }


def is_counted(reaction: OwnedRule[Trigger]) -> bool:
    """Returns whether it has a cost or a limit, and so is worth playing with no cause in sight."""
    return bool(reaction.rule.cost or reaction.rule.limit)


class React(NamedTuple):
    """Plays a reaction out against the stand-in. A running fight has none, and refuses.

    One that prevents a fall to 0 HP is taken once its owner has fallen, in any fight.
    """

    actor: str
    reaction: str

    def label(self, fight: Fight) -> str:
        who = fight[self.actor]
        return f"{who.name}: {reactions_of(who)[self.reaction].name}"

    def run(self, resolver: Resolver) -> None:
        who = resolver.fight[self.actor]
        owned = reactions_of(who)[self.reaction]
        saves = (owned.rule.on, owned.rule.whose) == ("would-drop", "self")
        if saves and (who.hp > 0 or who.is_out):
            hp = resolver.rulebook.game.name_of("hp")
            raise TablekeepError(f"{owned.name} answers a fall to 0 {hp}. Nothing was spent.")
        other = resolver.fight.combatants.get(STAND_IN)
        if not (saves or (other and is_counted(owned))):
            whose = describe.WHOSE[owned.rule.whose].replace("the owner", who.name)
            event = resolver.rulebook.game.worded(describe.EVENTS[owned.rule.on])
            offerer = "The result" if other else "The fight"
            raise TablekeepError(
                f"{offerer} offers {owned.name} when {whose} {event}. Nothing was spent."
            )
        for obstacle in costs.obstacles(resolver.fight, who, owned):
            resolver.quote(f"{obstacle}.", who)
        costs.pay(resolver, who, owned)
        if saves:
            fall = Event(who)
            AbilityRun(resolver, who, owned, fall, who).run(owned.rule.steps)
            if fall.negated:
                harm.set_hp(resolver, who, 1)
        elif other:
            _play_out(resolver, who, owned, _cause(who, other, owned.rule))


def _cause(who: Combatant, other: Combatant, rule: Trigger) -> Event:
    if rule.whose in ("mine", "enemy"):
        return Event(other, who)
    if rule.whose == "self":
        return Event(who, other)
    ally = other.clone()
    ally.name = "an ally"
    return Event(ally, other)


def _play_out(resolver: Resolver, who: Combatant, owned: OwnedRule[Trigger], event: Event) -> None:
    """Takes a reaction's steps. A blow that still reaches its owner is typed in, and lands."""
    resolver.used_this_action |= {(who.id, owned.key)}
    AbilityRun(resolver, who, owned, event, event.target).run(owned.rule.steps)
    if owned.rule.on not in ("targeted", "incoming"):
        return
    if event.negated:
        resolver.say("The attack comes to nothing.")
    elif event.subject is who:
        event.amount = resolver.answers.amend(who, "Damage before armour", 0, HARDEST_BLOW)
        if event.amount:
            harm.hurt(resolver, event, f"{who.name} takes {event.amount}")
