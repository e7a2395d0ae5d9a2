"""Tells attacks apart by the names that the player and the rules have for them."""

from __future__ import annotations

from dataclasses import replace

from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.procedures.plan import weapon_name, weapons_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Weapon


def rule_name_of(weapon: OwnedRule[Weapon], rulebook: Rulebook) -> str:
    """Returns the rules' name for an attack, or "" if that is what it is called anyway."""
    feature = weapon.feature
    entry = rulebook.entries.get(feature.entry.id, feature.entry)
    giver = feature.granted_by and replace(feature.granted_by, own_name="")
    plain = replace(feature, entry=entry, granted_by=giver, own_name="", choices=("",))
    name = weapon_name(OwnedRule(weapon.rule, weapon.key, plain, weapon.effect))
    return "" if name == weapon_name(weapon) else name


def weapon_tags(who: Creature) -> dict[str, str]:
    """Returns the name of each weapon or attacking power, by a tag that only its attacks have."""
    found: dict[str, str] = {}
    for weapon in weapons_of(who):
        # What was chosen for a power may be chosen anew, so the power stands for it.
        power = weapon.feature.chosen_for
        is_single = power is not None and power.count == 1
        tag = power.entry.id if power and is_single else f"from-{weapon.feature.key}"
        name = power.name if power and is_single else weapon_name(weapon)
        shared = tag in found and weapon.entry.kind == "ability"
        found[tag] = weapon.feature.name if shared else found.get(tag, name)
    return found
