"""Defines the commands by which the GM changes HP, effects and counts by hand."""

from dataclasses import replace
from typing import NamedTuple

from tablekeep_rules.documents.state import ABSENT, Effect
from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.creature.creature import AT_ZERO, OUT_OF_PLAY
from tablekeep_rules.engine.creature.typed_effects import usual_length
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import arrivals, effects, harm, turns
from tablekeep_rules.engine.procedures.steps import adjust
from tablekeep_rules.engine.resolver import Resolver


class Hurt(NamedTuple):
    """Deals damage, which armour and triggers may still change."""

    targets: tuple[str, ...]
    amount: int
    ignore_armor: bool = False
    tags: tuple[str, ...] = ()

    def label(self, fight: Fight) -> str:
        return " ".join((str(self.amount), *self.tags, "damage to", names(fight, self.targets)))

    def run(self, resolver: Resolver) -> None:
        tags = frozenset([harm.IGNORES_ARMOR] if self.ignore_armor else [])
        acting = resolver.fight.combatants.get(resolver.fight.acting)
        for target in self.targets:
            who = resolver.fight[target]
            event, stood = Event(who, None, tags.union(self.tags)), who.hp > 0
            event.amount = self.amount
            harm.hurt(resolver, event, f"{who.name} takes {self.amount}")
            # The foe is only blamed: typed damage is no attack, and sets off none of its rules.
            if stood and who.hp <= 0 and acting and acting.side == "foes" != who.side:
                harm.blame(resolver, who, Event(who, acting))


class Restore(NamedTuple):
    """Heals the targets."""

    targets: tuple[str, ...]
    amount: int

    def label(self, fight: Fight) -> str:
        return f"Heal {names(fight, self.targets)} by {self.amount}"

    def run(self, resolver: Resolver) -> None:
        for target in self.targets:
            event = Event(resolver.fight[target])
            event.amount = self.amount
            harm.heal(resolver, event, str(self.amount))


class SetHp(NamedTuple):
    """Sets a combatant's HP to a number."""

    target: str
    hp: int

    def label(self, fight: Fight) -> str:
        return f"Set {fight[self.target].name} to {self.hp} {fight.rulebook.game.name_of('hp')}"

    def run(self, resolver: Resolver) -> None:
        harm.set_hp(resolver, resolver.fight[self.target], self.hp)


class AdjustPool(NamedTuple):
    """Moves a pool or a score. A condition tagged "raises-<score>" lifts one that is full."""

    target: str
    resource: str
    by: int

    def label(self, fight: Fight) -> str:
        who, name = fight[self.target], fight.rulebook.game.name_of(self.resource)
        moved = self.by if self._award(fight) else who.clone().adjust(self.resource, self.by)
        change = f"{moved:+}" if moved else f"stays at {who.amount_of(self.resource)}"
        return f"{who.name}: {name} {change}"

    def run(self, resolver: Resolver) -> None:
        who, award = resolver.fight[self.target], self._award(resolver.fight)
        wanted = who.amount_of(self.resource) + self.by
        adjust(resolver, who, self.resource, self.by)
        if award and (beyond := wanted - who.amount_of(self.resource)) > 0:
            effects.apply(
                resolver, who, Effect(award, lasts="removed", power=str(beyond)), stacks=True
            )
            name = resolver.rulebook.game.name_of(self.resource)
            resolver.say(f"{who.name}’s {name} rises to {who.amount_of(self.resource)} for good.")

    def _award(self, fight: Fight) -> str:
        awards = fight.rulebook.among(f"raises-{self.resource}") if self.by > 0 else []
        return awards[0].id if awards else ""


class SetUses(NamedTuple):
    """Sets how often something has been used. `key` is from `costs.use_key`."""

    target: str
    key: str
    used: int

    def label(self, fight: Fight) -> str:
        return f"Change {fight[self.target].name}’s uses"

    def run(self, resolver: Resolver) -> None:
        who = resolver.fight[self.target]
        who.uses = {key: n for key, n in {**who.uses, self.key: self.used}.items() if n > 0}


class AddEffect(NamedTuple):
    """Puts an effect on the targets."""

    targets: tuple[str, ...]
    effect: Effect

    def label(self, fight: Fight) -> str:
        name = effects.name_of(fight[self.targets[0]], self.effect)
        whom = names(fight, self.targets)
        leaves = OUT_OF_PLAY in effects.tags_of(fight[self.targets[0]], self.effect)
        return f"{whom}: {name}" if leaves else f"{name} on {whom}"

    def run(self, resolver: Resolver) -> None:
        for target in self.targets:
            who, effect = resolver.fight[target], self.effect
            usual = usual_length(effect.entry, who.rulebook)
            if effect.lasts == "combat":
                effect = replace(effect, lasts=usual)
            # A second scar is added to the first.
            effects.apply(resolver, who, effect, stacks=effect.lasts == usual == "removed")
        fight = resolver.fight
        if (
            fight.acting in self.targets
            and (who := fight[fight.acting]).is_out
            and not who.is_hazard
        ):
            turns.end_turn(resolver, who)
            turns.pass_turn(resolver)


class RemoveEffect(NamedTuple):
    """Ends an effect. One who is freed of what kept them down at 0 HP gets up with 1 HP."""

    target: str
    effect: Effect

    def label(self, fight: Fight) -> str:
        who = fight[self.target]
        return f"End {effects.name_of(who, self.effect)} for {who.name}"

    def run(self, resolver: Resolver) -> None:
        who = resolver.fight[self.target]
        was_absent = who.has(ABSENT)
        effects.remove(resolver, who, self.effect)
        if was_absent and not who.has(ABSENT):
            _come_back(resolver, who)
        if who.hp <= 0 and not who.down and AT_ZERO in effects.tags_of(who, self.effect):
            # One who fights on at 0 HP for a time will fall by themselves.
            remaining = effects.tagged(who, AT_ZERO)
            if all(each.lasts == "removed" for each in remaining):
                harm.set_hp(resolver, who, 1)


def _come_back(resolver: Resolver, who: Combatant) -> None:
    """Gives an initiative and a place to someone who was absent when the others rolled."""
    if resolver.fight.round and not who.initiative:
        who.initiative, who.began, who.finished = None, 0, 0
        turns.roll_initiative(resolver, [who])
        turns.slot_in(resolver, who)
        arrivals.enter(resolver, [who])


class PauseEffect(NamedTuple):
    """Sets an effect aside or takes it up again, as when a guard steps out of range."""

    target: str
    effect: Effect
    paused: bool

    def label(self, fight: Fight) -> str:
        who = fight[self.target]
        state = "set aside" if self.paused else "in force again"
        return f"{who.name}’s {effects.name_of(who, self.effect)} is {state}"

    def run(self, resolver: Resolver) -> None:
        who = resolver.fight[self.target]
        who.effects = tuple(
            replace(each, paused=self.paused) if each.key == self.effect.key else each
            for each in who.effects
        )
        resolver.say(f"{self.label(resolver.fight)}.")
