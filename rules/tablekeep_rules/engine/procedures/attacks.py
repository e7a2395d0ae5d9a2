"""Follows the course of an attack. The game's procedure says what each strike's dice mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.tally import product
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.engine.procedures import checks, costs, harm, interpreter, steps
from tablekeep_rules.engine.procedures.plan import (
    OFF_HAND,
    Plan,
    Riders,
    plan_attack,
    plan_strike,
    second_weapons,
    weapon_name,
)
from tablekeep_rules.packs.procedures import Steps
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action, Weapon

if TYPE_CHECKING:
    from tablekeep_rules.engine.resolver import Resolver

SEPARATE_ROLLS: Final = "separate-rolls"
WHICH_OFF_HAND: Final = "Off hand"
_FUMBLED: Final = "fumbled_before"


def pay_and_attack(
    resolver: Resolver, actor_id: str, weapon_key: str, targets: tuple[str, ...], riders: Riders
) -> None:
    """Makes an attack that costs its riders' price and, on its maker's turn, an action."""
    fight = resolver.fight
    actor, fight.threat, fight.later_threats = fight[actor_id], None, ()
    weapon = actor.active_rules.weapons[weapon_key]
    if riders:
        costs.pay(resolver, actor, *riders)
    attack(resolver, actor, weapon, [fight[each] for each in targets], riders)
    if fight.acting == actor.id:
        if weapon.rule.own_die is None:
            actor.actions_taken += 1
        else:
            actor.used_this_turn += (weapon.key,)


def attack(
    resolver: Resolver,
    attacker: Combatant,
    weapon: OwnedRule[Weapon],
    targets: Sequence[Combatant],
    riders: Riders = (),
    tags: frozenset[str] = frozenset(),
) -> None:
    """Makes an attack that is paid for. `tags` tell triggers more, such as that it is a counter."""
    if limit := costs.limit_on(weapon):
        costs.pay(resolver, attacker, limit, aloud=False)
        if resolver.fight.round:
            costs.begin_recharging(attacker, weapon)
    plan = plan_attack(attacker, weapon, riders, targets[0])
    strikes, rolled, stood = plan.strikes, False, not attacker.down
    if strikes > 1:
        _choose_off_hand(resolver, attacker, second_weapons(attacker, plan, targets[0]))
    for group in [[target] for target in targets] if SEPARATE_ROLLS in plan.tags else [targets]:
        for strike in range(strikes):
            if strike and all(target.down for target in group):
                break
            if rolled:
                if stood and attacker.down:
                    return
                reached = plan.targets
                plan = plan_strike(attacker, weapon, riders, group[0], strike)
                if plan.targets < reached:
                    group = group[: plan.targets]
            _one_roll(resolver, attacker, plan, group, tags)
            rolled = True


def _choose_off_hand(resolver: Resolver, who: Combatant, among: list[OwnedRule[Weapon]]) -> None:
    """Asks which of several weapons makes the later strikes. The answer is next time's default."""
    if len(among) > 1:
        usual = among[0].key if who.habits.get(OFF_HAND) == among[0].key else ""
        names = {each.key: weapon_name(each) for each in among}
        chosen = resolver.answers.choose(who, WHICH_OFF_HAND, names, usual)
        who.habits = {**who.habits, OFF_HAND: chosen}


def _one_roll(
    resolver: Resolver,
    attacker: Combatant,
    plan: Plan,
    targets: Sequence[Combatant],
    tags: frozenset[str],
) -> None:
    events, shared = aim(resolver, attacker, plan, targets, tags), None
    for event in events:
        if event.plan and not event.negated:
            run = interpreter.Interpreter(resolver, attacker, event.plan.weapon, event)
            run.shared = shared = run.shared if shared is None else shared
            run.run(plan.steps if resolver.explains else plan.silent_steps)
            follow_up(resolver, attacker, event.plan, event)
    for event in events:
        resolver.emit("resolved", event)


def aim(
    resolver: Resolver,
    attacker: Combatant,
    plan: Plan,
    targets: Sequence[Combatant],
    tags: frozenset[str],
) -> list[Event]:
    """Plays all that comes before a strike's dice, and returns an event for each target."""
    tags, damage_type, prepared = plan.tags | tags if tags else plan.tags, plan.damage_type, False
    for rider in plan.riders:
        if rider.rule.before and resolver.lands_riders:
            declared = Event(targets[0], attacker, tags)
            declared.damage_type = damage_type
            steps.AbilityRun(resolver, attacker, rider, declared, targets[0]).run(rider.rule.before)
            tags, damage_type, prepared = declared.tags, declared.damage_type, True
    events, fired = [], resolver.triggers_fired
    for target in targets:
        event = Event(target, attacker, tags)
        event.plan, event.damage_type = plan, damage_type
        resolver.emit("targeted", event)
        events.append(event)
    # A rider may have cost the attacker a score, and the attack may have a new target.
    if prepared or resolver.triggers_fired > fired:
        first = next((each.target for each in events if not each.negated), targets[0])
        plan = plan_attack(attacker, plan.weapon, plan.riders, first, plan.strike)
    for event in events:
        event.plan, event.named = plan, plan.named.copy()
        if plan.strike and (attacker.id, _FUMBLED) in resolver.used_this_action:
            event.named[_FUMBLED] = 1
    return events


def follow_up(resolver: Resolver, attacker: Combatant, plan: Plan, event: Event) -> None:
    """Notes a fumble, and runs what the game has its riders do after a strike, hit or miss."""
    if event.named.get("fumble"):
        resolver.used_this_action |= {(attacker.id, _FUMBLED)}
    for rider in plan.riders:
        if resolver.lands_riders and (after := steps_after(resolver.rulebook, rider)):
            interpreter.Interpreter(resolver, attacker, rider, event).run(after)


def steps_after(rulebook: Rulebook, rider: OwnedRule[Action]) -> Steps:
    """Returns the procedure that this kind of rider runs after a strike, which may be empty."""
    game = rulebook.game
    procedure = game.procedures.get(game.attack.after_rider.get(rider.entry.kind, ""))
    return procedure.steps if procedure and rider.key == rider.entry.id else ()


def outgoing(attacker: Combatant, plan: Plan, total: int) -> int:
    """Returns a rolled total once the attacker's own multipliers have been applied."""
    if plan.scales:
        total = harm.scaled_damage(attacker, total, product(plan.scales), plan.tags)
    return max(total, 0)


def land(
    resolver: Resolver, attacker: Combatant, plan: Plan, event: Event, total: int, sum_: str
) -> None:
    """Deals a hit's `total`, which `sum_` spells out, and then lands its riders."""
    event.amount = max(total, 0) if event.final else outgoing(attacker, plan, total)
    working = ""
    if resolver.explains:
        sum_ += "".join(f", ×{by:g} {name}" for name, by in plan.scales if not event.final)
        working = f"{attacker.name} hits {event.target.name} with {plan.name}: {sum_}"
    harm.hurt(resolver, event, working, sum_)
    if event.negated:
        return
    event.hit = True
    is_immune = harm.is_immune(event.target, event)
    if resolver.explains and not is_immune and (note := plan.weapon.rule.note):
        line = f"{plan.name}: {note.rstrip('.')}."
        # An area's note is told once, unless it holds something to roll for each target.
        is_told = plan.is_area and any(each.text == line for each in resolver.remarks)
        if not is_told or re.search(r"d[0-9]", note):
            resolver.quote(line, event.target, attacker)
        resolver.fight.threat = checks.threat_in(note, plan.name, event.target)
    if plan.riders and resolver.lands_riders and not is_immune:
        for rider in plan.riders:
            steps.AbilityRun(resolver, attacker, rider, event, event.target).run(rider.rule.steps)
    resolver.emit("hit", event)
