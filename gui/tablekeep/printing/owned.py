"""Picks the abilities that are worth printing, under the names that the player gave them."""

from typing import NamedTuple

from tablekeep_rules.engine.creature.profile import Feature
from tablekeep_rules.engine.procedures.options import AttackOption
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rules import Weapon
from tablekeep_rules.views.sheet import Ability, Sheet


class PrintedAbility(NamedTuple):
    """An ability as it is printed, with the attacks that it gives."""

    ability: Ability
    attacks: list[AttackOption]


def owned(sheet: Sheet, abilities: list[Ability]) -> list[PrintedAbility]:
    """Leaves out what is used up or outgrown. What was chosen for the latter moves on."""
    features, found = list(sheet.who.profile.features), list[PrintedAbility]()
    for ability in abilities:
        is_gone = ability.uses and ability.uses.per == "supply" and not ability.uses.left
        if is_gone or any(_outgrows(other.entry, ability.entry) for other in abilities):
            continue
        feature = next(each for each in features if each.entry.id == ability.entry.id)
        features.remove(feature)
        worked = " ".join(filter(None, (ability.worked, *_inherited(ability, abilities))))
        attacks = [each for each in sheet.attacks if _comes_from(each.plan.weapon.feature, feature)]
        if attacks and ability.use == "Passive":
            ability = ability._replace(use="Attack")
        found.append(PrintedAbility(_as_named(ability._replace(worked=worked), feature), attacks))
    return found


def _outgrows(later: Entry, earlier: Entry) -> bool:
    """Returns whether one entry comes after another and has its own version of every attack."""
    if earlier.id not in later.parents or later.id in earlier.parents:
        return False
    old, new = (
        {rule.label or entry.id for rule in entry.rules if isinstance(rule, Weapon)}
        for entry in (earlier, later)
    )
    return bool(old) and old <= new


def _inherited(ability: Ability, abilities: list[Ability]) -> list[str]:
    rest = [each for each in abilities if each is not ability]
    outgrown = (each for each in rest if _outgrows(ability.entry, each.entry))
    return [
        text
        for each in outgrown
        for text in (each.worked * ("{choice}" in each.entry.worked), *_inherited(each, rest))
    ]


def _comes_from(feature: Feature | None, giver: Feature) -> bool:
    return feature is not None and (feature is giver or _comes_from(feature.granted_by, giver))


def _as_named(ability: Ability, feature: Feature) -> Ability:
    """Titles an ability of the player's own design, whose worked line opens with its name."""
    entry = ability.entry
    typed = entry.choices and entry.choices[0].free == "text"
    name = feature.choices[0] if typed and feature.choices else ""
    if ability.rule_name or not name or not ability.worked.startswith(name):
        return ability
    rest = ability.worked.removeprefix(name).lstrip(":. ")
    renamed = entry.model_copy(update={"name": name})
    return ability._replace(entry=renamed, rule_name=entry.name, worked=rest)
