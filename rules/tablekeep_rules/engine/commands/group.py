"""Defines one member's part in a turn that a group takes together."""

from typing import NamedTuple

from tablekeep_rules.engine.commands.acting import Attack
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs, turns
from tablekeep_rules.engine.resolver import Resolver


def can_act(who: Combatant) -> bool:
    return not (who.down or costs.barred(who, "cannot_act"))


class ActInGroup(NamedTuple):
    """Makes one attack, or none without targets, and begins the actor's turn first if need be."""

    actor: str
    weapon: str
    targets: tuple[str, ...]
    # Whether this is the actor's last attack, and whether it is the whole group's.
    ends_turn: bool
    is_last: bool
    is_first: bool = False

    def label(self, fight: Fight) -> str:
        if self.targets:
            return Attack(self.actor, self.weapon, self.targets).label(fight)
        return f"{fight[self.actor].name} makes no attack"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        if self.is_first:
            fight.await_saves(())
        who, earlier = fight[self.actor], (fight.threat, *fight.later_threats)
        if who.finished < fight.round:
            turns.hand_turn_to(resolver, who)
            if self.targets and can_act(who):
                Attack(self.actor, self.weapon, self.targets).run(resolver)
                # One member's attack must not wipe out the save that another's hit called for.
                fight.await_saves((*earlier, fight.threat))
            if self.ends_turn:
                turns.end_turn(resolver, who)
        if self.is_last:
            turns.pass_turn(resolver)
