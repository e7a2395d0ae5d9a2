"""Passes the hours and days between fights.

The clock counts hours, and every 24th is a dawn. A night's sleep takes effect at the dawn that
ends it. All else happens hour by hour, so a span gives the same result however it is cut up.
"""

from typing import NamedTuple

from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs, effects, steps
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.errors import TablekeepError

MOST_DAYS = 366
SHORTEST_NIGHT = 8


class PassTime(NamedTuple):
    """Lets time pass. With no hours or days, it is a rest until the next morning."""

    hours: int = 0
    days: int = 0
    # Whether the nights in that time are slept through, and whether the days are spent in bed.
    rest: bool = True
    in_bed: bool = False

    def length(self, fight: Fight) -> int:
        """Returns how many hours pass, counting from the time on the fight's clock."""
        return self.days * 24 + self.hours or max(24 - fight.hours % 24, SHORTEST_NIGHT)

    def nights(self, fight: Fight) -> int:
        return (fight.hours % 24 + self.length(fight)) // 24

    def label(self, fight: Fight) -> str:
        span = effects.span_text(self.days, self.hours)
        return f"Pass {span}" if span else "Rest"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        hours = self.length(fight)
        if hours // 24 > MOST_DAYS:
            raise TablekeepError(f"Pass {MOST_DAYS} days at most in one go.")
        resolver.say(f"{self.label(fight)}.")
        for _ in range(hours):
            _pass_an_hour(resolver)
            if fight.hours % 24 == 0:
                self._dawn(resolver)

    def _dawn(self, resolver: Resolver) -> None:
        everyone = list(resolver.fight)
        if self.rest:
            resolver.announce("rest", everyone, *(["bed-rest"] if self.in_bed else []))
        for combatant in everyone:
            if self.rest:
                _regain_stats(resolver, combatant)
            costs.renew(combatant, "day")
            effects.expire(resolver, combatant, ("day",))
        resolver.announce("day", everyone)


def _regain_stats(resolver: Resolver, who: Combatant) -> None:
    """Gives back a point of each damaged stat. A score is left to its game's own rules."""
    game = resolver.rulebook.game
    for stat in game.stats:
        if stat in who.changes and game.values[stat].role != "score":
            steps.adjust(resolver, who, stat, 1)


def _pass_an_hour(resolver: Resolver) -> None:
    everyone = list(resolver.fight)
    resolver.triggers_fired = 0
    for combatant in everyone:
        if combatant.effects:
            effects.pass_an_hour(resolver, combatant)
        costs.renew(combatant, "combat", "turn")
    resolver.announce("hour", everyone)
    for combatant in everyone:
        if combatant.effects:
            effects.count_down(resolver, combatant, "hours")
    resolver.fight.hours += 1
