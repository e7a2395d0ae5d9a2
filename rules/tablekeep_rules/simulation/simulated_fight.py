"""Leads one simulated fight from initiative to its end."""

from __future__ import annotations

import math
from collections.abc import Iterator
from random import Random

from tablekeep_rules.documents.state import DEAD
from tablekeep_rules.engine.commands import Arrive, Begin, Command, End, NextTurn, apply
from tablekeep_rules.engine.commands.clock import PassTime
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures.counts import COUNTDOWN, count_of
from tablekeep_rules.simulation.hazards import aimed, yet_to_strike
from tablekeep_rules.simulation.policy.policy import Policy
from tablekeep_rules.simulation.results import Outcome
from tablekeep_rules.simulation.setup import CROWD, MOST_ROUNDS

_NEXT_TURN = NextTurn()
RESTING = {"hour": PassTime(hours=1, rest=False), "night": PassTime()}
# After a fight, the rounds in which the winners see to their fallen, or the losers lie unaided.
_ROUNDS_OF_AID, _ROUNDS_UNAIDED = 2, 10


class SimulatedFight:
    """Leads one fight. Whoever draws from `commands` plays each before drawing the next."""

    def __init__(self, fight: Fight, policy: Policy, surprised: str = "") -> None:
        self.fight, self.policy, self._surprised = fight, policy, surprised
        self.party = [each for each in fight if each.side == "party"]
        self._foes = [each for each in fight if each.side == "foes" and not each.is_hazard]
        self._hazards = yet_to_strike(fight)
        # One foe of each wave that waits for the GM, who is taken to send it into an empty field.
        waiting = {c.group or c.id: c.id for c in self._foes if c.cue and not c.cue.foe}
        self._waves = list(waiting.values())
        self._living = [c for c in self.party if c.has("character") and not c.has(DEAD)]
        self._last_round = MOST_ROUNDS + max(fight.round, *(each.arrives for each in fight)) - 1
        if not self._foes:
            self._last_round += max([count_of(each, COUNTDOWN) for each in fight])
        self.dropped: set[str] = set()
        # Those who come to the fight fallen can drop in it only once they have been lifted.
        self._yet_to_rise = {each.id for each in self.party if each.hp <= 0}
        self.outcome: Outcome = "stalemate"

    @property
    def rounds(self) -> int:
        return min(self.fight.round, self._last_round)

    @property
    def someone_died(self) -> bool:
        return any(each.has(DEAD) for each in self._living)

    def commands(self) -> Iterator[Command]:
        fight = self.fight
        if not fight.acting:
            caught = tuple([each.id for each in fight if each.side == self._surprised])
            yield _NEXT_TURN if fight.round else Begin(caught)
        while not self._decided() and fight.round <= self._last_round:
            who = fight.combatants[fight.acting]
            for command in self._hazard_turn(who) if who.is_hazard else self.policy.turn(who):
                yield command
                if self._decided():
                    return
            if self._waves and not fight.foes_left():
                yield Arrive((self._waves.pop(0),))
            yield _NEXT_TURN

    def play_in_step(self, dice: Random, log: list[str] | None = None) -> int:
        """Plays it all, and counts the turns.

        Each turn's dice are seeded afresh, so that two versions of one fight stay in step.
        """
        fight, policy, turns = self.fight, self.policy, 0
        start, places = dice.getrandbits(32) << 32, {c.id: n for n, c in enumerate(fight, 1)}
        policy.start_fight(fight, dice.random)
        for command in self.commands():
            if log is None:
                apply(fight, command, policy, explains=False)
            else:
                log += apply(fight, command, policy).lines
            if isinstance(command, NextTurn):
                turns += 1
                dice.seed(start + (fight.round << 16) + places.get(fight.acting, 999 + turns))
        return turns

    @property
    def margin(self) -> float:
        """Returns how clearly the winners won, from 0 to 1, by the HP that they have left."""
        ahead = [each for each in self.fight if (each.side == "party") == (self.outcome == "win")]
        left = sum(max(c.hp, 0) for c in ahead if not c.down) / sum(c.max_hp for c in ahead)
        return math.sqrt(min(left, 1))

    def _hazard_turn(self, hazard: Combatant) -> Iterator[Command]:
        if hazard.id in self._hazards and not hazard.has(COUNTDOWN):
            party = self.fight.enemies_of(hazard)
            yield from aimed(self._hazards[hazard.id], party, CROWD, self.policy.random)
            del self._hazards[hazard.id]

    def aftermath(self, *, goes_on: bool) -> Iterator[Command]:
        """Yields what decides the fate of the fallen. It ends the fight if the evening goes on."""
        fight, last_round = self.fight, self.fight.round + _ROUNDS_OF_AID
        while self.outcome == "win" and self._has_fallen() and fight.round <= last_round:
            if (who := fight.combatants.get(fight.acting)) and who.side == "party":
                yield from self.policy.turn(who)
            yield _NEXT_TURN
        if goes_on or self._has_fallen():
            yield End()
        for _ in range(_ROUNDS_UNAIDED if self.outcome == "loss" else 0):
            if self._has_fallen() and not self.someone_died:
                yield _NEXT_TURN
        if self._has_fallen():
            yield RESTING["hour"]

    def _has_fallen(self) -> bool:
        return any(c.effects and c.hp <= 0 and not c.has(DEAD) for c in self._living)

    def _decided(self) -> bool:
        """Returns whether a side is down. If both fall together, the party has lost."""
        standing = False
        for each in self.party:
            if each.cue:
                continue
            if self._yet_to_rise and each.hp > 0:
                self._yet_to_rise.discard(each.id)
            if not each.effects:
                standing = True
                continue
            if each.hp <= 0 and each.id not in self._yet_to_rise:
                self.dropped.add(each.id)
            standing = standing or not each.down
        if not standing:
            self.outcome = "loss"
            return True
        for each in self._foes:
            if not (each.down or each.cue):
                return False
        if self._hazards and not self._foes:
            return False
        if self._waves or (
            len(self.fight.combatants) > len(self.party) + len(self._foes)
            and self.fight.foes_left()
        ):
            return False
        self.outcome = "win"
        return True
