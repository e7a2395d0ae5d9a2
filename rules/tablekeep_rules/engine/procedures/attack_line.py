"""Reads an attack's line on a sheet, such as "d20+d5+1" and "1d8+1", off its procedure."""

from __future__ import annotations

from collections.abc import Iterator

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.pool import Dice, as_dice
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.sums import terms_of
from tablekeep_rules.engine.procedures.checks import best_checks
from tablekeep_rules.engine.procedures.plan import Plan
from tablekeep_rules.packs import procedures as do


def attack_line(who: Creature, plan: Plan) -> tuple[str, str]:
    """Returns the roll to hit, which may be empty, and the damage of an ordinary hit."""
    scope = Scope(who, plan.tags).reading(plan.weapon)
    scope.named = {**plan.named, "hits": 1}
    dice: dict[str, Dice] = {}
    words: dict[str, str] = {}
    roll = ""

    def added(total: Formula) -> Dice:
        terms = [term for term in terms_of(total.text) if term.text not in words]
        return sum([dice.get(t.text) or as_dice(t.amount(scope)) for t in terms], Dice())

    for step in _taken(plan.steps, scope, set()):
        if isinstance(step, do.ProcedureRoll):
            dice[step.name] = as_dice(step.dice.amount(scope))
            scope.named[step.name] = dice[step.name].highest
        elif isinstance(step, do.RollBest) and step.to == "self":
            for check in best_checks(who, step, plan.tags)[:1]:
                dice[step.name] = check.roll.dice + as_dice(step.plus.amount(scope))
        elif isinstance(step, do.Let):
            scope.named[step.name] = number = step.be.number(scope)
            if step.called and number and not step.be.uses.isdisjoint(dice):
                words[step.name] = f"+{step.called.lower()}"
        elif isinstance(step, do.Hit) and step.total:
            roll = added(step.total).short.replace("+1d", "+d")
            roll += f" ≤ {step.against.number(scope)}" if step.under else ""
        elif isinstance(step, do.Deal):
            extras = [words.get(term.text, "") for term in terms_of(step.amount.text)]
            damage = added(step.amount)
            is_fixed = not (damage.dice or any(extras))
            if step.least and is_fixed and plan.does_damage and damage.bonus < step.least:
                return roll, str(step.least)
            return roll, f"{damage}{''.join(extras)}"
    return roll, str(plan.damage.dice)


def _taken(steps: do.Steps, scope: Scope, seen: set[str]) -> Iterator[do.ProcedureStep]:
    procedures = scope.me.rulebook.game.procedures
    for step in steps:
        if step.when is not None and not step.when.holds(scope):
            continue
        if not isinstance(step, do.RunProcedure):
            yield step
        elif step.procedure in procedures and step.procedure not in seen:
            seen.add(step.procedure)
            yield from _taken(procedures[step.procedure].steps, scope, seen)
