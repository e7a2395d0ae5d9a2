"""Mighty Deeds for Everyone: the action die and a Deed Die against Armor Class."""

from tablekeep_rules.systems.deeds.system import MightyDeeds

SYSTEM = MightyDeeds()
