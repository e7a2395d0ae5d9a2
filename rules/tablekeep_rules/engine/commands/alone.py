"""Defines the commands by which a lone player keeps up with a fight that is run on paper."""

from typing import NamedTuple

from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import ALLY, ANOTHER, STAND_IN, Fight
from tablekeep_rules.engine.procedures import costs, effects, harm, turns
from tablekeep_rules.engine.resolver import Resolver


class StartMyFight(NamedTuple):
    """Rolls the character's initiative, and does all that comes with the start of a fight."""

    actor: str

    def label(self, fight: Fight) -> str:
        return f"{fight[self.actor].name}: Initiative"

    def run(self, resolver: Resolver) -> None:
        fight, me = resolver.fight, resolver.fight[self.actor]
        turns.roll_initiative(resolver, [me])
        fight.round, fight.acting = 1, STAND_IN
        costs.renew(me, "combat")
        resolver.announce("combat-start", [me])


class StartMyTurn(NamedTuple):
    """Begins the character's turn, in a new round if it has had one in this."""

    actor: str

    def label(self, fight: Fight) -> str:
        return f"{fight[self.actor].name}’s turn"

    def run(self, resolver: Resolver) -> None:
        fight, me = resolver.fight, resolver.fight[self.actor]
        if me.finished:
            for each in fight:
                effects.count_down(resolver, each, "rounds")
            fight.round += 1
        fight.acting = me.id
        resolver.say(f"Round {fight.round}.")
        turns.begin_turn(resolver, me)


class EndMyTurn(NamedTuple):
    """Ends the character's turn. Whatever it has put on others then ticks and counts down."""

    actor: str

    def label(self, fight: Fight) -> str:
        return f"End {fight[self.actor].name}’s turn"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        turns.end_turn(resolver, fight[self.actor])
        for key in (ALLY, ANOTHER, STAND_IN):
            fight.acting = key
            turns.begin_turn(resolver, fight[key])
            turns.end_turn(resolver, fight[key])


class DropTarget(NamedTuple):
    """Says that the character has brought its target down."""

    actor: str

    def label(self, fight: Fight) -> str:
        return "The target drops"

    def run(self, resolver: Resolver) -> None:
        target = resolver.fight[STAND_IN]
        harm.set_hp(resolver, target, 0, Event(target, resolver.fight[self.actor]))


class RollDice(NamedTuple):
    """Rolls any dice under a name, as for a favourite roll."""

    actor: str
    name: str
    dice: str

    def label(self, fight: Fight) -> str:
        return f"{fight[self.actor].name}: {self.name}"

    def run(self, resolver: Resolver) -> None:
        expression = Expression(self.dice)
        for _ in range(expression.times):
            resolver.roll_aloud(resolver.fight[self.actor], self.name, expression.dice)
