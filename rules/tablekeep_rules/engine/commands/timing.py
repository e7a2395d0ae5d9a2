"""Defines the commands that start a fight, move through its turns and end it."""

from typing import NamedTuple

from tablekeep_rules.documents.fight import Outcome
from tablekeep_rules.documents.state import ABSENT, Effect
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.procedures import costs, effects, turns
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.errors import TablekeepError


class Begin(NamedTuple):
    """Rolls initiative and starts round 1, which those who are surprised lose."""

    surprised: tuple[str, ...] = ()

    def label(self, fight: Fight) -> str:
        return "Start the fight"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        turns.roll_initiative(resolver, list(fight))
        order = turns.in_order(fight)
        fight.combatants = {each.id: each for each in order}
        fight.round, fight.ended, fight.outcome = 1, False, None
        for combatant in order:
            combatant.began = combatant.finished = 0
            costs.renew(combatant, "combat")
        resolver.announce("combat-start", [c for c in fight.present() if not c.has(ABSENT)])
        for each in self.surprised:
            effects.apply(resolver, fight[each], Effect("surprised", lasts="rounds", left=1))
        resolver.say("Round 1.")
        turns.pass_turn(resolver)


class NextTurn(NamedTuple):
    """Ends the turn and begins the next."""

    def label(self, fight: Fight) -> str:
        return f"End {fight[fight.acting].name}’s turn" if fight.acting else "Next turn"

    def run(self, resolver: Resolver) -> None:
        turns.next_turn(resolver)


class Move(NamedTuple):
    """Drags a combatant to a place in the order. The turn stays where it is."""

    target: str
    position: int

    def label(self, fight: Fight) -> str:
        return f"Move {fight[self.target].name}"

    def run(self, resolver: Resolver) -> None:
        turns.place(resolver.fight, resolver.fight[self.target], self.position)


class Delay(NamedTuple):
    """Makes the one acting wait until after `after`, or the next who can act. Nothing ticks."""

    after: str = ""

    def label(self, fight: Fight) -> str:
        return f"{fight[fight.acting].name} delays" if fight.acting else "Delay"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        others = [each for each in fight if each.id != fight.acting]
        ahead = next((c for c in turns.yet_to_act(fight) if self.after in (c.id, "")), None)
        if ahead is None:
            raise TablekeepError("No one is left to act first this round.")
        who = fight[fight.acting]
        who.initiative = ahead.initiative
        turns.place(fight, who, others.index(ahead) + 1)
        resolver.say(f"{who.name} waits for {ahead.name}.")
        turns.pass_turn(resolver)


def defeat(fight: Fight) -> Outcome | None:
    """Returns how it ends for a party with no one left fighting: fled, if any got away."""
    if fight.winners != "foes":
        return None
    return "fled" if any(each.side == "party" and each.has("fled") for each in fight) else "lost"


class End(NamedTuple):
    """Ends the fight. HP and pools carry over, but brief effects and per-combat uses do not.

    With no `outcome`, the party has won unless it is down.
    """

    outcome: Outcome | None = None

    def label(self, fight: Fight) -> str:
        return "End the fight"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        fight.outcome = self.outcome or (defeat(fight) or "won")
        if self.outcome in ("fled", "lost"):
            resolver.say(f"The party has {self.outcome}.")
        resolver.say("The fight is over.")
        resolver.announce("combat-end", list(fight))
        for combatant in fight:
            # A foe who fled or gave in stays so in the finished fight.
            if combatant.side == "party" or not combatant.is_out:
                effects.expire(resolver, combatant, effects.BRIEF, fight_ends=True)
            costs.renew(combatant, "combat", "turn")
            combatant.actions_taken, combatant.used_this_turn = 0, ()
        fight.round, fight.acting, fight.ended = 0, "", True
