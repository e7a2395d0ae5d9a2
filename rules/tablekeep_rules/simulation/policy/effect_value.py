"""Measures what a combatant, and an effect on it, count for in one round of an encounter."""

from __future__ import annotations

from statistics import fmean
from typing import NamedTuple

from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.creature.profile import Profile
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs, effects, turns
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.packs.rules import Action, Rule, Trigger
from tablekeep_rules.packs.steps import Remove
from tablekeep_rules.simulation.policy.attack_odds import AttackOddsCache, scratch_fight, stand_in
from tablekeep_rules.simulation.policy.memo import Memo

_KINDS_TRIED = 4
# Switches that narrow its choices without changing an attack, as a share of what it deals.
_HINDRANCES = {"drawn_to_source": 0.12, "shuns_source": 0.1}
_WITHOUT_POINTS = 0.4


class EffectValue(NamedTuple):
    """Gives an effect's worth in HP a round. Above 0 is good for its bearer."""

    dealt: float
    spared: float
    ticked: int
    keeps_standing: bool
    # Whether its bearer can end it with a move, which is not simulated, and whether a wound does.
    ends_for_free: bool
    ends_when_hurt: bool

    @property
    def tells(self) -> bool:
        return bool(self.dealt or self.spared or self.ticked or self.keeps_standing)


class EffectValues:
    """Measures everyone as they open the fight, against the largest groups opposite."""

    def __init__(self, opening: Fight, attack_odds: AttackOddsCache) -> None:
        self._attack_odds = attack_odds
        self._models = {each.profile: stand_in(each, each.id) for each in opening}
        self._heads = {
            profile: sum(each.profile is profile and not each.is_hazard for each in opening)
            for profile in self._models
        }
        self._known = Memo[EffectValue]()
        # The damage that each deals in a round, that with its best rider, and that it should take.
        self.threat = {profile: self._dealt(who) for profile, who in self._models.items()}
        self.pace = {profile: self._with_a_rider(who) for profile, who in self._models.items()}
        self.exposure = {profile: self._taken(who) for profile, who in self._models.items()}

    def meet(self, who: Combatant) -> None:
        """Measures one who was summoned. No one else is measured against it."""
        if who.profile not in self._models:
            self._models[who.profile] = model = stand_in(who, "summoned")
            self.threat[who.profile] = self._dealt(model)
            self.pace[who.profile] = self._with_a_rider(model)
            self.exposure[who.profile] = self._taken(model)

    def of(self, profile: Profile, effect: Effect) -> EffectValue:
        key = (profile, effect.entry, effect.power, effect.choice, bool(effect.mark))
        if (known := self._known.get(key)) is None:
            known = self._known.keep(key, self._try(profile, effect))
        return known

    def _opposite(self, who: Combatant) -> list[Combatant]:
        others = [self._models[each] for each in self._heads if self._models[each].side != who.side]
        # A hazard is something to measure against only in a room with no foes.
        others = [each for each in others if not each.is_hazard] or others
        return sorted(others, key=lambda each: -self._heads[each.profile])[:_KINDS_TRIED]

    def _dealt(self, who: Combatant, among: list[Combatant] | None = None) -> float:
        if who.number("cannot_act"):
            return 0
        means = [self._attack_odds.measured(who, enemy) for enemy in among or self._opposite(who)]
        return fmean(means) * costs.actions_of(who)

    def _with_a_rider(self, who: Combatant) -> float:
        lines = [self._attack_odds.lines(who, enemy)[:1] for enemy in self._opposite(who)]
        means = [max([e.mean for e in each[0].alone_and_ridden()]) for each in lines if each]
        return sum(means) / max(len(lines), 1) * costs.actions_of(who)

    def _taken(self, who: Combatant) -> float:
        friends = sum(n for each, n in self._heads.items() if self._models[each].side == who.side)
        blows = [
            self._attack_odds.measured(enemy, who) * self._heads[enemy.profile]
            for enemy in self._opposite(who)
        ]
        return sum(blows) / max(friends, 1)

    def _try(self, profile: Profile, effect: Effect) -> EffectValue:
        plain = self._models[profile].clone()
        plain.effects = tuple(each for each in plain.effects if each.entry != effect.entry)
        bearer, enemy = plain.clone(), self._opposite(plain)[0].clone()
        resolver = Resolver(scratch_fight(bearer, enemy), Answers(), explains=False)
        mark = enemy.id if effect.mark else ""
        trial = Effect(effect.entry, power=effect.power, mark=mark, choice=effect.choice)
        effects.apply(resolver, bearer, trial)
        among = [enemy] if mark else None
        dealt = self._dealt(bearer, among) - self._dealt(plain, among)
        dealt -= self.threat[profile] * (_hindrance(bearer) - _hindrance(plain))
        spared = self._taken(plain) - self._taken(bearer)
        keeps_standing = bearer.number("stays_standing") > plain.number("stays_standing")
        ticked, returned = _lived_through(bearer, enemy)
        ticked_anyway, returned_anyway = _lived_through(plain, enemy)
        dealt += returned - returned_anyway
        entry = plain.rulebook.entries.get(effect.entry)
        endings = [rule for rule in (entry.effect if entry else ()) if _ends_its_effect(rule)]
        return EffectValue(
            dealt,
            spared,
            ticked - ticked_anyway,
            keeps_standing,
            any(isinstance(r, Action) and r.use == "free" and not r.cost for r in endings),
            any(isinstance(r, Trigger) and r.on == "damaged" for r in endings),
        )


def _ends_its_effect(rule: Rule) -> bool:
    steps = rule.steps if isinstance(rule, Action | Trigger) else ()
    return any(isinstance(step, Remove) and step.which == "own" for step in steps)


def _hindrance(who: Combatant) -> float:
    share = sum(share for switch, share in _HINDRANCES.items() if who.number(switch))
    has_points = any(who.amount_of(pool) for pool in who.rulebook.game.pools)
    return share + _WITHOUT_POINTS * bool(has_points and who.number("cannot_spend"))


def _lived_through(who: Combatant, enemy: Combatant) -> tuple[int, int]:
    """Returns the HP that it gains over a turn, and that an enemy loses by attacking it."""
    who, enemy = who.clone(), enemy.clone()
    who.wounds = wounds = who.max_hp // 2
    resolver = Resolver(scratch_fight(who, enemy), Answers(), explains=False)
    resolver.emit("resolved", Event(who, enemy, frozenset(("attack", "melee"))))
    turns.begin_turn(resolver, who)
    turns.end_turn(resolver, who)
    return wounds - who.wounds, enemy.wounds
