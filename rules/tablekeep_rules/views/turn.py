"""Works out what a combatant could do now, and what would come of the chosen action."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from tablekeep_rules.dice.odds import TooManyOutcomes, percent
from tablekeep_rules.dice.one_off import OneOffs
from tablekeep_rules.documents.fight import Threat
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.acting import Rider, declared
from tablekeep_rules.engine.creature.foe_entries import AREA
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.odds import forecast
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.engine.procedures.attacks import steps_after
from tablekeep_rules.engine.procedures.checks import Check, checks_of, saves_against
from tablekeep_rules.engine.procedures.options import (
    ActionOption,
    AttackOption,
    action_options,
    attack_options,
    attacks_lacking,
    rider_options,
)
from tablekeep_rules.engine.procedures.plan import (
    hindrances_to,
    plan_attack,
    second_weapons,
    weapon_name,
    weapons_of,
)
from tablekeep_rules.engine.procedures.targeting import candidates_for
from tablekeep_rules.packs.procedures import RunProcedure, steps_reached

# On a rider whose attack can be aimed at its own user, as one that needs blood can.
MAY_TARGET_SELF = "may-target-self"


@dataclass(frozen=True, slots=True)
class Intent:
    """What a combatant means to do. `x` is an action's variable or a check's difficulty."""

    kind: Literal["", "attack", "action", "check"] = ""
    key: str = ""
    targets: tuple[str, ...] = ()
    riders: tuple[Rider, ...] = ()
    x: int | None = None
    # Those who make a check with it, and whether its one roll decides for them all.
    company: tuple[str, ...] = ()
    together: bool = False

    def with_amount(self, key: str, x: int) -> Intent:
        """Returns a copy with this variable for a rider, or for the action or check itself."""
        riders = tuple(Rider(key, x) if each.key == key else each for each in self.riders)
        return replace(self, riders=riders, x=x if key == self.key else self.x)


def usual_intent(fight: Fight, who: Combatant, weapon: str, targets: tuple[str, ...]) -> Intent:
    """Returns the last attack or else the strongest, while an action and an enemy are left."""
    weapons = {each.key: each for each in weapons_of(who)}
    standing = tuple(each for each in targets if each in fight.combatants and not fight[each].down)
    spent = costs.out_of_actions(fight, who) or costs.barred(who, "cannot_act")
    if spent or not (weapons and fight.enemies_of(who)):
        return Intent(targets=standing)
    # An extra attack, such as a shield bash, follows the turn's own.
    weapons = {key: each for key, each in weapons.items() if each.rule.own_die is None} or weapons
    usable = {key: each for key, each in weapons.items() if not hindrances_to(who, each, None)}
    weapons = usable or weapons
    if weapon in weapons and AREA in weapons[weapon].rule.tags and targets:
        if standing:
            return Intent("attack", weapon, standing)
        # All whom it caught have fallen, and it must not turn on everyone else unasked.
        weapons = {key: each for key, each in weapons.items() if AREA not in each.rule.tags}
        if not weapons:
            return Intent()
    if weapon not in weapons:
        weapon = max(weapons, key=lambda key: plan_attack(who, weapons[key]).damage.dice.middle)
    return Intent("attack", weapon, () if AREA in weapons[weapon].rule.tags else standing)


class PendingSave(NamedTuple):
    """A check that a combatant has been called on to make."""

    who: Combatant
    check: Check
    needs: int


def save_called_for(fight: Fight) -> PendingSave | None:
    """Returns the check that the latest attack or ability calls for, until it is made."""
    threat = fight.threat
    if not (threat and (who := fight.combatants.get(threat.target))) or who.down:
        return None
    named = (each for each in saves_against(threat, who) if each.name in threat.text)
    return next((PendingSave(who, check, threat.needs) for check in named), None)


class Turn:
    """A combatant's options. `intent` is the one asked for, less what no longer makes sense."""

    def __init__(self, fight: Fight, who: Combatant, intent: Intent) -> None:
        self.fight, self.who = fight, who
        if not self._exists(intent):
            intent = Intent(targets=intent.targets)
        self.intent = intent
        ids = {each.id for each in self.candidates}
        aimed = [each for each in intent.targets if each in ids]
        weapon = who.active_rules.weapons.get(intent.key) if intent.kind == "attack" else None
        self.is_area = weapon is not None and AREA in weapon.rule.tags
        if self.is_area and not aimed:
            aimed = [each.id for each in fight.enemies_of(who) if not each.hidden]
        aimed = aimed or [each.id for each in self.candidates[:1]]
        self.target = fight[aimed[0]] if aimed else None
        riders = self._riders_that_fit(intent.riders)
        self.attacks = attack_options(fight, who, self.target)
        self.attack: AttackOption | None = None
        if intent.kind == "attack":
            ridden = attack_options(fight, who, self.target, riders) if riders else self.attacks
            self.attack = next(each for each in ridden if each.key == intent.key)
        self.most_targets = min(self.attack.plan.targets if self.attack else 1, len(ids))
        self.intent = replace(intent, targets=tuple(aimed[: self.most_targets]), riders=riders)

    def _exists(self, intent: Intent) -> bool:
        match intent.kind:
            case "attack":
                return any(each.key == intent.key for each in weapons_of(self.who))
            case "check":
                return any(each.key == intent.key for each in self.checks)
        return intent.key in self.who.active_rules.actions

    def _riders_that_fit(self, wanted: tuple[Rider, ...]) -> tuple[Rider, ...]:
        self.riders: list[ActionOption] = []
        if self.intent.kind in ("attack", "action"):
            known = [each for each in wanted if each.key in self.who.active_rules.actions]
            self.riders = rider_options(self.fight, self.who, self.intent.key, self.target, known)
        offered = {each.key for each in self.riders}
        return tuple(each for each in wanted if each.key in offered)

    def goes_on_in(self, later: Fight) -> bool:
        """Returns whether the intent still holds: it is the same round, and no target fell."""
        aimed = [each for each in self.intent.targets if each in later.combatants]
        fell = any(later[each].down and not self.fight[each].down for each in aimed)
        return later.round == self.fight.round and not fell

    def target_after(self, step: int) -> Combatant | None:
        """Returns the target so many steps on. An attack skips enemies that are down."""
        enemies = self.fight.enemies_of(self.who) if self.attack else []
        among = [each for each in self.candidates if not enemies or each in enemies]
        place = among.index(self.target) + step if self.target in among else 0
        return among[place % len(among)] if among else None

    def toggling(self, rider: str) -> Intent:
        """Returns the intent without a rider that it has, or else with it at its usual amount."""
        riders = tuple(each for each in self.intent.riders if each.key != rider)
        if riders == self.intent.riders:
            riders += (Rider(rider, self.who.active_rules.actions[rider].rule.usual),)
        return replace(self.intent, riders=riders)

    def attack_with(self, rider: str, targets: tuple[str, ...]) -> Intent | None:
        """Returns the chosen attack with this rider, or else the first that the rider suits."""
        riders = (Rider(rider, self.who.active_rules.actions[rider].rule.usual),)
        attacks = [each for each in (self.attack, *self.attacks) if each]
        intents = [Intent("attack", each.key, targets, riders) for each in attacks]
        for intent in intents:
            if any(each.applies for each in Turn(self.fight, self.who, intent).chosen_riders):
                return intent
        return next(iter(intents), None)

    @cached_property
    def candidates(self) -> list[Combatant]:
        """Returns the possible targets, likeliest first. An attack can be aimed at anyone."""
        fight, who = self.fight, self.who
        if self.intent.kind == "check":
            return []
        if self.intent.kind == "action":
            owned = who.active_rules.actions[self.intent.key]
            targets = owned.rule.targets
            one = targets in ("friend", "ally", "enemy", "anyone")
            return candidates_for(fight, who, owned, targets) if one else []
        others = [each for each in fight.present() if each is not who and not each.is_hazard]
        others.sort(key=lambda each: (each.side == who.side, each.down, each.hidden))
        riders = [who.active_rules.actions.get(each.key) for each in self.intent.riders]
        at_self = any(each and MAY_TARGET_SELF in each.rule.tags for each in riders)
        return [*others, who] if at_self else others

    @cached_property
    def actions(self) -> list[ActionOption]:
        """Returns the actions, each judged against the chosen target or its own likeliest."""
        enemies = self.fight.enemies_of(self.who)
        return action_options(self.fight, self.who, self.target or next(iter(enemies), None))

    @cached_property
    def checks(self) -> list[Check]:
        return checks_of(self.who)

    @property
    def action(self) -> ActionOption | None:
        chosen = (each for each in self.actions if each.key == self.intent.key)
        return next(chosen, None) if self.intent.kind == "action" else None

    @property
    def check(self) -> Check | None:
        chosen = (each for each in self.checks if each.key == self.intent.key)
        return next(chosen, None) if self.intent.kind == "check" else None

    @cached_property
    def _company(self) -> dict[Combatant, bool]:
        """Returns whether each of those who join in the check has it."""
        company = [each for each in self.fight if each.id in self.intent.company]
        return {c: any(each.key == self.intent.key for each in checks_of(c)) for c in company}

    @property
    def threat(self) -> Threat | None:
        """Returns the attack or ability that the chosen check would be a save against."""
        threat, check = self.fight.threat, self.check
        return threat if threat and check and check in saves_against(threat, self.who) else None

    @property
    def chosen_riders(self) -> list[ActionOption]:
        keys = {each.key for each in self.intent.riders}
        return [each for each in self.riders if each.key in keys]

    def weapons_in(self, later: Fight) -> str:
        """Names the chosen attack's weapon, and any that is in the off hand once it is made."""
        if not (self.attack and self.target):
            return ""
        plan, who = self.attack.plan, later.combatants.get(self.who.id, self.who)
        others = second_weapons(who, plan, self.target) if plan.strikes > 1 else []
        return " and ".join([plan.name, *map(weapon_name, others[:1])])

    @property
    def x(self) -> int:
        if self.intent.x is not None:
            return self.intent.x
        if self.action:
            return self.action.owned.rule.usual
        return self.threat.needs if self.threat else 0

    @property
    def command(self) -> commands.Command | None:
        intent, actor = self.intent, self.who.id
        if intent.kind == "attack" and intent.targets:
            return commands.Attack(actor, intent.key, intent.targets, intent.riders)
        if intent.kind == "action":
            return commands.Use(actor, intent.key, intent.targets, self.x, intent.riders)
        if intent.kind == "check":
            others = tuple(each.id for each in self._company if self._company[each])
            return commands.RollCheck(actor, intent.key, self.x or None, others, intent.together)
        return None

    @cached_property
    def _owed(self) -> dict[str, int]:
        own = [Rider(self.intent.key, self.x)] if self.intent.kind == "action" else []
        owed = costs.bill(self.who, declared(self.who, (*own, *self.intent.riders)))
        return {resource: n for resource, n in owed.items() if n}

    @property
    def count_of_actions(self) -> str:
        """Says which of several actions in a turn this is, as in "Action 2 of 2"."""
        now, most = self.who.actions_taken + 1, costs.actions_of(self.who)
        counts = self.fight.acting == self.who.id and most > 1 and now <= most
        return f"Action {now} of {most}" if counts else ""

    @property
    def cost(self) -> str:
        who, rulebook = self.who, self.who.rulebook
        burned = [burn for each in self.chosen_riders for burn in costs.burns(who, each.owned)]
        prices = [
            costs.burn_text(rulebook, points, among)
            + f", {rulebook.game.name_of(max(among, key=who.amount_of))} first" * bool(among[1:])
            for points, among in burned
        ]
        return " and ".join(filter(None, (costs.price_text(rulebook, self._owed), *prices)))

    @property
    def obstacles(self) -> list[str]:
        if not self.intent.kind:
            return costs.barred(self.who, "cannot_act")
        if self.intent.kind == "check" and isinstance(roll := self.command, commands.RollCheck):
            return roll.obstacles(self.fight)
        chosen = [self.attack, self.action, *self.chosen_riders]
        found = [text for each in chosen if each for text in each.obstacles]
        found += attacks_lacking(self.who, self.action.owned.entry) if self.action else []
        if self.attack and not self.target:
            found.append("There is no one to attack")
        found += [f"{c.name} has no such check" for c, able in self._company.items() if not able]
        return list(dict.fromkeys([*found, *costs.shortfalls(self.who, self._owed)]))

    @property
    def odds(self) -> str:
        return self.odds_with({})

    def odds_with(self, one_offs: OneOffs) -> str:
        """Says the chosen attack's exact odds against its first target."""
        if not (self.attack and self.target):
            return ""
        try:
            seen = forecast(self.fight, self.who, self.attack.plan, self.target, one_offs=one_offs)
        except TooManyOutcomes:
            return "Too many dice for exact odds"
        victim = self.fight[seen.victim]
        span = f"{seen.least}–{seen.most}" if seen.least < seen.most else str(seen.most)
        parts = [f"{span} damage" + ("" if victim is self.target else f" to {victim.name}")]
        parts[0] += " before other effects" * seen.blows_only
        if not victim.is_stand_in:
            parts[:0] = [f"{percent(seen.to_hit, 0)} to hit"] * bool(self.attack.roll)
            parts.append(f"{percent(seen.to_drop, 0)} to drop")
        if not seen.blows_only:
            parts += self._chances(seen.chances)
        whose = f"{self.target.name}: " * (self.is_area and len(self.intent.targets) > 1)
        return whose + " · ".join(parts)

    def _chances(self, chances: dict[str, Fraction]) -> list[str]:
        """Says how likely each outcome is that the game names. A rider's are given even at 0%."""
        rulebook, procedures = self.fight.rulebook, self.fight.rulebook.game.procedures
        after = [step for each in self.chosen_riders for step in steps_after(rulebook, each.owned)]
        reached = steps_reached(tuple(after), procedures)
        possible = {each.procedure for each in reached if isinstance(each, RunProcedure)}
        return [
            f"{percent(chances.get(key, Fraction(0)), 0)} {procedure.chance}"
            for key, procedure in procedures.items()
            if procedure.chance and (key in possible or key in chances)
        ]
