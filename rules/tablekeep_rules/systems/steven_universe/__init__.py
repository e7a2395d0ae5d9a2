"""The Steven Universe RPG: the attacker's roll against the defender's, less damage reduction."""

from tablekeep_rules.systems.steven_universe.system import StevenUniverse

SYSTEM = StevenUniverse()
