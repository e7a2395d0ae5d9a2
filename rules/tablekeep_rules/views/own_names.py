"""Reads and changes the names that a player gives to attacks, weapons and powers."""

from __future__ import annotations

from dataclasses import replace

from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.procedures.plan import weapon_name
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
