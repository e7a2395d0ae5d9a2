"""Lists what a combatant can do right now, at what cost, and what stands in the way."""

from collections.abc import Sequence
from typing import NamedTuple

from tablekeep_rules.engine.commands.acting import Rider, declared
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.entry_numbers import worked_line
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.engine.procedures.attack_line import attack_line
from tablekeep_rules.engine.procedures.plan import (
    Plan,
    attack_scope,
    best_weapon,
    plan_attack,
    rider_scope,
    weapons_of,
)
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rules import Action, Trigger
from tablekeep_rules.packs.steps import Strike


class AttackOption(NamedTuple):
    """Describes an attack that can be chosen, as a sheet shows it."""

    plan: Plan
    # As a sheet shows them. `roll` is empty in a game with no roll to hit.
    roll: str
    damage: str
    cost: str
    obstacles: list[str]

    @property
    def key(self) -> str:
        return self.plan.weapon.key


class ActionOption(NamedTuple):
    """Describes an action or a rider. Obstacles do not bar it: the GM has the last word."""

    owned: OwnedRule[Action]
    cost: str
    # With this creature's own dice.
    worked: str
    # Whether its own condition holds. If not, and it gives no reason, it is not worth showing.
    applies: bool
    obstacles: list[str]
    uses_left: int | None
    # The bound of its variable, if it has one.
    most: int

    @property
    def key(self) -> str:
        return self.owned.key


def attack_options(
    fight: Fight, who: Combatant, target: Combatant | None = None, riders: Sequence[Rider] = ()
) -> list[AttackOption]:
    owned = declared(who, riders)
    options, price = [], costs.price_text(who.rulebook, costs.bill(who, owned))
    for weapon in weapons_of(who):
        plan = plan_attack(who, weapon, owned, target)
        found = attack_obstacles(fight, who, plan, target, owned)
        options.append(AttackOption(plan, *attack_line(who, plan), price, found))
    return options


def attack_obstacles(
    fight: Fight,
    who: Combatant,
    plan: Plan,
    target: Combatant | None = None,
    riders: tuple[OwnedRule[Action], ...] = (),
) -> list[str]:
    """Returns what stands in the way of one attack."""
    scope = attack_scope(who, plan.weapon, riders, target, fight)
    found = costs.barred(who, "cannot_act") + costs.barred(who, "cannot_attack", scope)
    if plan.weapon.rule.own_die is None:
        found += costs.out_of_actions(fight, who)
    elif plan.weapon.key in who.used_this_turn:
        found.append("Already used this turn")
    if limit := costs.limit_on(plan.weapon):
        wait = costs.rounds_to_wait(who, plan.weapon)
        if wait and (limit.rule.per == "turn" or costs.uses_left(who, limit)):
            found.append(f"Ready again in round {max(who.began, 1) + wait}")
        else:
            found += costs.obstacles(fight, who, limit)
    found += costs.shortfalls(who, costs.bill(who, riders)) + _compulsions(fight, who, target)
    return found + cautions(who, scope, "attack")


def sources_of(who: Creature, switch: str) -> dict[str, str]:
    """Returns the name of each effect that turns a switch on, by the id of its source."""
    owned = who.active_rules.modifiers.get(switch, ())
    return {each.effect.source: each.name for each in owned if each.effect and each.effect.source}


def _compulsions(fight: Fight, who: Combatant, target: Combatant | None) -> list[str]:
    if target is None:
        return []
    found = [
        f"{name}: should attack {fight[source].name}"
        for source, name in sources_of(who, "drawn_to_source").items()
        if source != target.id and source in fight.combatants and not fight[source].down
    ]
    if name := sources_of(who, "shuns_source").get(target.id, ""):
        found.append(f"{name}: avoids attacking {target.name}")
    return found


def cautions(who: Creature, scope: Scope, about: str, entry_id: str = "") -> list[str]:
    return [
        scope.fill(owned.rule.text)
        for owned in who.active_rules.cautions
        if owned.rule.about == about and entry_id in ("", owned.entry.id) and scope.allows(owned)
    ]


def attacks_lacking(who: Creature, entry: Entry) -> list[str]:
    """Says which sorts of attack an entry or its effect would make, that the creature lacks."""
    rules = [each for each in (*entry.rules, *entry.effect) if isinstance(each, Action | Trigger)]
    sorts = {step.using for rule in rules for step in rule.steps if isinstance(step, Strike)}
    lacking = [each for each in sorted(sorts) if each and best_weapon(who, each) is None]
    return [f"{who.name} has no {each} attack for it to make." for each in lacking]


def _option(fight: Fight, who: Combatant, owned: OwnedRule[Action], scope: Scope) -> ActionOption:
    rule = owned.rule
    scope.fight = fight
    applies = scope.allows(owned)
    most = rule.most.number(scope) if rule.most else 99
    worked = "" if owned.entry.kind == "basics" else worked_line(owned.entry, scope)
    found = [] if applies else [rule.needs or "Does not apply now"]
    found += costs.obstacles(fight, who, owned) + cautions(who, scope, "use", owned.entry.id)
    cost = costs.price_text(who.rulebook, costs.price(who, owned))
    return ActionOption(owned, cost, worked, applies, found, costs.uses_left(who, owned), most)


def action_options(
    fight: Fight, who: Combatant, target: Combatant | None = None
) -> list[ActionOption]:
    options = [
        _option(fight, who, owned.with_x(owned.rule.usual), Scope(who, target=target))
        for owned in who.active_rules.actions.values()
        if not owned.rule.rides
    ]
    return [option for option in options if option.applies or option.owned.rule.needs]


def rider_options(
    fight: Fight, who: Combatant, on: str, target: Combatant | None, chosen: Sequence[Rider] = ()
) -> list[ActionOption]:
    """Returns the riders for the weapon or action keyed `on`, judged beside those chosen."""
    weapon, action = who.active_rules.weapons.get(on), who.active_rules.actions.get(on)
    if action and not weapon:
        strikes = [step for step in action.rule.steps if isinstance(step, Strike)]
        weapon = best_weapon(who, strikes[0].using or "attack") if strikes else None
    options = []
    for owned in who.active_rules.actions.values():
        if not owned.rule.rides:
            continue
        if weapon:
            others = declared(who, [rider for rider in chosen if rider.key != owned.key])
            scope = rider_scope(attack_scope(who, weapon, others, target), weapon, owned)
        elif action and any(each.target == "dice_count" for each in owned.rule.modifiers):
            scope = Scope(who, frozenset((action.entry.id, *action.rule.tags)), target)
        else:
            continue
        x = next((rider.x for rider in chosen if rider.key == owned.key), owned.rule.usual)
        option = _option(fight, who, owned.with_x(x), scope)
        if option.applies or (weapon and owned.rule.needs):
            options.append(option)
    return options
