"""Works out an attack as it stands before any die is rolled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from tablekeep_rules.dice.formula import formula
from tablekeep_rules.dice.pool import Amount
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.engine.creature.foe_entries import AREA, NO_ROLL
from tablekeep_rules.engine.creature.held_weapons import in_hand, weapon_key
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.tally import factors
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.procedures.costs import barred, is_used_up
from tablekeep_rules.engine.procedures.damage_dice import damage_of
from tablekeep_rules.engine.procedures.program import program_of
from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.packs.procedures import Deal, ProcedureRoll, Steps
from tablekeep_rules.packs.rules import Action, Weapon

Riders = tuple[OwnedRule[Action], ...]
# The key of the habit that keeps its choice of a second weapon.
OFF_HAND = "off-hand"
_MOST_STRIKES = 10
_as_declared = attrgetter("key", "x")


@dataclass(frozen=True)
class Plan:
    """A plan is one strike of an attack, with every number that is known before the dice."""

    weapon: OwnedRule[Weapon]
    riders: Riders
    tags: frozenset[str]
    damage: Explained
    # What adds to the roll to hit, in a game that has one.
    to_hit: Explained
    scales: tuple[tuple[str, float], ...]
    targets: int
    strikes: int
    damage_type: str
    # Which strike of the attack it is, from 0.
    strike: int
    # What the game's procedure can read before any roll, and the parts of those that have some.
    named: dict[str, Amount]
    explained: dict[str, Explained]
    # The procedure that it follows, and that without the steps that only matter to a log.
    steps: Steps
    silent_steps: Steps

    @property
    def does_damage(self) -> bool:
        """Returns whether it has any damage, even if a penalty cancels that exactly."""
        return bool(self.damage.value) or any(part.value for part in self.damage.parts)

    @property
    def is_area(self) -> bool:
        return AREA in self.tags

    @property
    def name(self) -> str:
        return weapon_name(self.weapon)


def weapon_name(weapon: OwnedRule[Weapon]) -> str:
    feature, label = weapon.feature, weapon.rule.label
    if weapon.own_name:
        return weapon.own_name
    if feature.entry.kind == "item":
        giver = None if feature.own_name else feature.granted_by
        name = f"{giver.name}: {feature.name}" if giver else feature.name
        if feature.chosen_for and feature.chosen_for.own_name:
            name = feature.chosen_for.own_name
        return f"{name} ({label})" if label else name
    return (feature.choices[0] if is_named_by_choice(weapon) else "") or weapon.name


def is_named_by_choice(weapon: OwnedRule[Weapon]) -> bool:
    """Returns whether the first question of an attack's entry asks for its name."""
    return not weapon.rule.label and any(each.free == "text" for each in weapon.entry.choices[:1])


def weapons_of(who: Creature) -> list[OwnedRule[Weapon]]:
    """Returns its attacks. Last come extra attacks, what an item does better, and fists."""
    return who.remembered(_weapons_of)


def _weapons_of(who: Creature) -> list[OwnedRule[Weapon]]:
    usable = [owned for owned in who.active_rules.weapons.values() if Scope(who).allows(owned)]
    items = [owned.rule for owned in usable if owned.entry.kind == "item"]
    return sorted(usable, key=partial(_place, items))


def _place(items: list[Weapon], owned: OwnedRule[Weapon]) -> tuple[bool, ...]:
    rule = owned.rule
    bettered = owned.entry.kind != "item" and any(
        item.damage == rule.damage and {*item.tags} >= {*rule.tags} for item in items
    )
    return "unarmed" in rule.tags, bettered, rule.own_die is not None


def attack_scope(
    who: Creature,
    weapon: OwnedRule[Weapon],
    riders: Sequence[OwnedRule[Action]],
    target: Creature | None,
    fight: Fight | None = None,
) -> Scope:
    """Returns an attack's scope, tagged by its weapon, its riders and the attacker's rules."""
    tags = {"attack", weapon.key, weapon.entry.id, f"from-{weapon.feature.key}", *weapon.rule.tags}
    # A dagger's key is also a tag of its throw, so this is what names the one attack.
    tags.add(f"only-{weapon.key}")
    if giver := weapon.feature.granted_by:
        tags.add(giver.entry.id)
    for rider in riders:
        tags.update((rider.entry.id, *rider.rule.tags))
        if kind := rider.feature.mode_kind:
            tags.update(kind.rider_tags)
    if not any(rider.rule.cost and "basic" not in rider.rule.tags for rider in riders):
        tags.add("basic")
    scope = Scope(who, frozenset(tags), target)
    scope.riders = riders
    for tagging in who.active_rules.taggings:
        if scope.allows(tagging):
            scope.tags |= {tagging.rule.tag}
    for rule in who.rulebook.game.attack.tagging:
        if rule.when is None or rule.when.holds(scope.reading(weapon)):
            scope.tags |= {rule.tag}
    # The tags must be those of the attack's plan, which is made without the fight.
    scope.fight = fight
    return scope


def rider_scope(scope: Scope, weapon: OwnedRule[Weapon], rider: OwnedRule[Action]) -> Scope:
    """Returns the scope in which a further rider is judged. A mode's own may retag the attack."""
    kind = rider.feature.mode_kind
    if not kind or f"can-be-{kind.types_damage}" not in scope.tags:
        return scope
    return attack_scope(scope.me, weapon, (*scope.riders, rider), scope.target, scope.fight)


def hindrances_to(who: Creature, weapon: OwnedRule[Weapon], target: Creature | None) -> list[str]:
    """Names whatever keeps it from attacking with that weapon."""
    if is_used_up(who, weapon):
        return ["No uses left"]
    if "cannot_attack" not in who.active_rules.modifiers:
        return []
    return barred(who, "cannot_attack", attack_scope(who, weapon, (), target))


def plan_attack(
    who: Creature,
    weapon: OwnedRule[Weapon],
    riders: Riders = (),
    target: Creature | None = None,
    strike: int = 0,
) -> Plan:
    """Returns the plan of an attack, which is worked out once for as long as it stays true."""
    active_rules, action = who.active_rules, getattr(who, "actions_taken", 0)
    marked = target.id if target and target.id in active_rules.marks else ""
    traits = target.active_rules.traits if target else None
    key: tuple[object, ...] = (weapon.key, traits, marked, strike, action)
    if riders:
        key = (*key, *map(_as_declared, riders))
    plans = active_rules.plans
    if (plan := plans.get(key)) is not None:
        return plan
    # One that reads the target's scores holds for as long as the target's rules stay the same too.
    narrow = (key, target.active_rules if target else None)
    if (plan := plans.get(narrow)) is not None:
        return plan
    return who.remember(plans, key, _work_out, weapon, riders, target, strike, target_key=narrow)


def plan_strike(
    who: Creature, weapon: OwnedRule[Weapon], riders: Riders, target: Creature, strike: int
) -> Plan:
    """Returns the plan of a roll after the first, which has only the riders that last."""
    riders = tuple([rider for rider in riders if rider.rule.every_roll])
    plan = plan_attack(who, weapon, riders, target, strike)
    if strike and (others := second_weapons(who, plan, target)):
        return plan_attack(who, others[0], riders, target, strike)
    return plan


def second_weapons(who: Creature, plan: Plan, target: Creature) -> list[OwnedRule[Weapon]]:
    """Returns the weapons that could make an attack's later strikes, the usual one first."""
    second = who.rulebook.game.attack.second_weapon
    if not (second and second.when.holds(Scope(who, plan.tags, target))):
        return []
    main, usual = weapon_key(plan.weapon), who.habits.get(OFF_HAND)
    suited = [each for each in weapons_of(who) if {*second.tags} <= {*each.rule.tags}]
    spare = [each for each in suited if each.feature.count > (weapon_key(each) == main)]
    held = [each for each in spare if in_hand(who, each) > (weapon_key(each) == main)]
    return sorted(held or spare, key=lambda each: (each.key != usual, weapon_key(each) == main))


def _work_out(
    who: Creature, weapon: OwnedRule[Weapon], riders: Riders, target: Creature | None, strike: int
) -> Plan:
    procedure, program = who.rulebook.game.attack, program_of(who.rulebook)
    scope = attack_scope(who, weapon, riders, target)
    own_aim = Part(weapon.entry.name, weapon.rule.to_hit.amount(scope.reading(weapon)))
    aim = who.tally("to_hit", scope)
    explained = {value: who.tally(value, scope) for value in program.attack_values}
    explained["to_hit"] = aim if aim.overridden else Explained.of([own_aim, *aim.parts])
    explained["damage"] = damage_of(scope, weapon)
    scales = tuple(factors(scope.with_riders(who.active_rules, "damage_scale"), scope))
    targets, strikes = who.tally("targets", scope).number, who.tally("strikes", scope).number
    named: dict[str, Amount] = {**program.unnamed}
    named |= {name: each.value for name, each in explained.items()}
    named["strike"], named["action"] = strike + 1, getattr(who, "actions_taken", 0) + 1
    named["own_die"] = weapon.rule.own_die.amount(scope) if weapon.rule.own_die else 0
    scope.reading(weapon).named = named
    for name, amount in procedure.let.items():
        named[name] = amount.amount(scope)
    steps, silent_steps = procedure.steps, program.silent_for(scope)
    if AREA in scope.tags:
        steps = silent_steps = _for_an_area(steps, scope.tags)
        targets, strikes = MAX_COMBATANTS, 1
    return Plan(
        weapon,
        riders,
        scope.tags,
        damage=explained["damage"],
        to_hit=explained["to_hit"],
        scales=scales,
        targets=max(targets, 1),
        strikes=min(max(strikes, 1), _MOST_STRIKES),
        damage_type=_damage_type(who, weapon, riders),
        strike=strike,
        named=named,
        explained=explained,
        steps=steps,
        silent_steps=silent_steps,
    )


def _for_an_area(steps: Steps, tags: frozenset[str]) -> Steps:
    """Returns a procedure in which all the targets share one roll for damage."""
    if NO_ROLL in tags:
        roll = ProcedureRoll.model_construct(name="harm", label="Damage", dice=formula("damage"))
        steps = (roll, Deal.model_construct(amount=formula("harm")))
    return tuple(
        step.model_copy(update={"once": True})
        if isinstance(step, ProcedureRoll) and "damage" in step.dice.uses
        else step
        for step in steps
    )


def _damage_type(who: Creature, weapon: OwnedRule[Weapon], riders: Riders) -> str:
    """Returns the active mode that gives the attack's damage its type, if one does."""
    for key, mode in zip(who.profile.modes, who.modes, strict=True):
        tag = who.rulebook.game.kinds[key].types_damage
        if tag and (tag in weapon.rule.tags or any(each.feature.mode == mode for each in riders)):
            return mode
    return ""


def best_weapon(
    who: Creature, tag: str, target: Creature | None = None
) -> OwnedRule[Weapon] | None:
    """Returns the hardest attack that has or can take the tag, a usable one if there is any."""

    def worth(plan: Plan) -> tuple[bool, float]:
        return not hindrances_to(who, plan.weapon, target), plan.damage.dice.middle

    plans = [plan_attack(who, weapon, (), target) for weapon in weapons_of(who)]
    fitting = [plan for plan in plans if tag in plan.tags or f"can-be-{tag}" in plan.tags]
    return max(fitting, key=worth).weapon if fitting else None
