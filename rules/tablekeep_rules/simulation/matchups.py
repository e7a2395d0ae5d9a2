"""The exact odds of each attacker's best plain attack against each defender."""

from __future__ import annotations

from typing import NamedTuple

from tablekeep_rules.combat.fight import Combatant, Fight
from tablekeep_rules.combat.forecast import Forecast
from tablekeep_rules.simulation.sparring import Sparring

CANNOT_HURT = "Cannot hurt"


class Matchup(NamedTuple):
    attacker: str
    defender: str
    # Empty for someone with no attack.
    attack: str
    # None if there is no attack, or its dice are too many to count.
    odds: Forecast | None
    # For a plain attack that cannot hurt: the riders with which it can.
    remedies: tuple[str, ...] = ()

    @property
    def cannot_hurt(self) -> bool:
        return not (self.odds.to_hurt if self.odds else self.attack)

    @property
    def damage(self) -> str:
        """What gets through on a hit."""
        if self.odds is None or self.cannot_hurt:
            return ""
        least, most = self.odds.least, self.odds.most
        return f"{least}–{most}" if least < most else str(most)

    @property
    def warning(self) -> str:
        unless = f" without {' or '.join(self.remedies)}" if self.remedies else ""
        return f"{self.attacker} cannot hurt {self.defender}{unless}." if self.cannot_hurt else ""


def matchups(opening: Fight) -> list[Matchup]:
    """Copies of one foe share a row. The party's attacks come first."""
    kinds = {each.profile: each for each in opening}.values()
    sparring = Sparring()
    return [
        _matchup(sparring, attacker, defender)
        for attacker in sorted(kinds, key=lambda each: each.side != "party")
        for defender in kinds
        if attacker.side != defender.side
    ]


def _matchup(sparring: Sparring, attacker: Combatant, defender: Combatant) -> Matchup:
    names = [each.profile.source.name or each.name for each in (attacker, defender)]
    lines = sparring.lines(attacker, defender)
    if not lines:
        return Matchup(names[0], names[1], "", None)
    ridden = [] if lines[0].mean else [each for line in lines for each in line.further]
    remedies = dict.fromkeys(line.plan.riders[0].name for line in ridden if line.mean)
    return Matchup(names[0], names[1], lines[0].plan.name, lines[0].odds, tuple(remedies))
