"""Turns a sheet into plain values, for scripts."""

from __future__ import annotations

from tablekeep_rules.dice.pool import Amount, Dice
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.engine.procedures.options import AttackOption
from tablekeep_rules.views.own_names import rule_name_of
from tablekeep_rules.views.sheet import Sheet


def as_data(sheet: Sheet) -> dict[str, object]:
    source = sheet.source
    data: dict[str, object] = {
        "kind": source.kind,
        "system": source.system,
        "name": source.name,
        "level": source.level,
        "count": getattr(source, "count", 1),
        "values": {key: _explained(value.explained) for key, value in sheet.values.items()},
        "attacks": [_attack(sheet, attack) for attack in sheet.attacks],
        "pools": {pool.id: pool.current for pool in sheet.pools},
        "abilities": [each.entry.id for each in (*sheet.abilities, *sheet.listed_apart)],
        "problems": sheet.problems,
    }
    if isinstance(source, Foe):
        data["count"] = source.count_dice or source.count
        data |= source.model_dump(include={"hp_each", "hp_dice"}, exclude_defaults=True)
    return data


def _amount(amount: Amount) -> int | str:
    if isinstance(amount, Dice):
        return amount.short if amount.dice else amount.bonus
    return amount


def _explained(explained: Explained) -> dict[str, object]:
    parts = [{"label": label, "value": _amount(value)} for label, value in explained.parts]
    return {"value": _amount(explained.value), "parts": parts}


def _attack(sheet: Sheet, attack: AttackOption) -> dict[str, object]:
    plan = attack.plan
    data: dict[str, object] = {"name": plan.name, "damage": str(plan.damage.dice)}
    if rule_name := rule_name_of(plan.weapon, sheet.rulebook):
        data["rule_name"] = rule_name
    if attack.roll:
        data["roll"] = attack.roll
    for own in sheet.source.attacks if isinstance(sheet.source, Foe) else ():
        if (own.name, own.described) == (
            plan.weapon.rule.label,
            getattr(plan.weapon.rule, "described", ""),
        ):
            data |= own.model_dump(include={"area", "uses", "per"}, exclude_defaults=True)
            if save := own.save:
                data["save"] = save.model_dump(include={"check", "needs", "half"})
                failure = save.model_dump(include={"damage", "effect"}, exclude_defaults=True)
                data |= {"failed_save": failure} if failure else {}
    # The sheet's damage says more than the plain dice only where the game's big die joins them.
    if attack.damage != data["damage"]:
        data |= {
            key: _amount(sheet.who.explain(key).value) for key in sheet.game.shown_by("big-die")
        }
    return data
