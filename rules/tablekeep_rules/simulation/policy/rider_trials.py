"""Finds what riders do when that hangs on the strike's own dice, as a spell's result does.

Their steps cannot be read by themselves, so the engine plays a few hits against stand-ins.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.commands.acting import Rider, declared
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.engine.procedures import attacks
from tablekeep_rules.engine.procedures.interpreter import HITS
from tablekeep_rules.engine.procedures.plan import weapons_of
from tablekeep_rules.engine.trial import TrialResolver
from tablekeep_rules.packs.rules import Weapon
from tablekeep_rules.simulation.policy.attack_odds import (
    is_a_note,
    options_of,
    scratch_fight,
    stand_in,
    under,
)
from tablekeep_rules.simulation.policy.even_dice import EvenDice
from tablekeep_rules.simulation.policy.memo import Memo
from tablekeep_rules.simulation.policy.written_results import WrittenResults

ME, TARGET, OTHER, FRIEND = "me", "target", "other", "friend"
_HITS = 13


class Consequence(NamedTuple):
    """Says what a hit does to one of the stand-ins, beyond the blow, and how often."""

    role: str
    chance: float
    # HP gained or lost, on average when it happens. It is 0 for an effect.
    hp: float
    effect: Effect | None


class _Hitting(EvenDice):
    """These answers make every strike hit, and note the results that are only words."""

    def __init__(self, option: str, nth: int) -> None:
        super().__init__(nth, _HITS)
        self._option = option
        self.texts: list[str] = []

    def confirm(self, who: Combatant, text: str, default: bool) -> bool:
        return default or text == HITS

    def choose(self, who: Combatant, text: str, options: Mapping[str, str], default: str) -> str:
        return self._option if self._option in options else default or next(iter(options))

    def pick(
        self, who: Combatant, text: str, among: Sequence[Combatant], several: bool
    ) -> list[Combatant]:
        enemies = [each for each in among if each.side != who.side]
        return enemies[: 2 if several else 1] or [c for c in among if c.id == FRIEND]

    def read(self, me: Combatant, about: Combatant, text: str) -> None:
        self.texts.append(text)


class RiderTrials:
    """Remembers what riders were found to do, which is the same in any fight."""

    def __init__(self) -> None:
        self.written = WrittenResults()
        self._known = Memo[list[tuple[str, list[Consequence]]]]()

    def of(
        self, me: Combatant, tried: tuple[Rider, ...], target: Combatant
    ) -> list[tuple[str, list[Consequence]]]:
        """Returns what a hit with these riders does, for each answer to their question."""
        key = (me.profile, me.modes, target.profile, target.modes, tried)
        if (known := self._known.get(key)) is None:
            plain, known = under(me, ()), []
            weapons = weapons_of(plain)
            if weapons and all(each.key in plain.active_rules.actions for each in tried):
                aimed = (plain, weapons[0], tried, under(target, ()))
                for option in options_of(plain, tried) or ("",):
                    known.append((option, _consequences(*aimed, option, self.written)))
            self._known.keep(key, known)
        return known


def _consequences(
    me: Combatant,
    weapon: OwnedRule[Weapon],
    riders: tuple[Rider, ...],
    target: Combatant,
    option: str,
    written: WrittenResults,
) -> list[Consequence]:
    cast = [stand_in(who, role) for who, role in ((me, ME), (me, FRIEND), (target, TARGET))]
    start = scratch_fight(*cast, stand_in(target, OTHER))
    start[ME].wounds = start[FRIEND].wounds = wounds = me.max_hp - 1
    amounts: dict[tuple[str, bool], list[int]] = {}
    gained: dict[tuple[str, str], list[Effect]] = {}
    for nth in range(_HITS):
        fight, answers = start.clone(), _Hitting(option, nth)
        trial, actor = TrialResolver(fight, answers, False), fight[ME]
        attacks.attack(trial, actor, weapon, [fight[TARGET]], declared(actor, riders))
        for text in answers.texts:
            for roll in written.rolls(fight, actor, fight[TARGET], text):
                roll.run(trial)
        for who in fight:
            besides = [each for each in trial.wounds if not each.from_the_blow]
            lost = sum([each.amount for each in besides if each.victim == who.id])
            if hp := (wounds - who.wounds if who.side == me.side else 0) - lost:
                amounts.setdefault((who.id, hp > 0), []).append(hp)
            for effect in who.effects:
                if effect not in start[who.id].effects and not is_a_note(who, effect):
                    gained.setdefault((who.id, effect.entry), []).append(effect)
    found = []
    for (role, _), alike in gained.items():
        alike.sort(key=lambda effect: (effect.left, len(effect.power), effect.power))
        found.append(Consequence(role, len(alike) / _HITS, 0, alike[len(alike) // 2]))
    for (role, _), moves in amounts.items():
        found.append(Consequence(role, len(moves) / _HITS, sum(moves) / len(moves), None))
    return found
