"""dSAS: one roll of a stat's die, less Armor Class."""

from tablekeep_rules.systems.dsas.system import Dsas

SYSTEM = Dsas()
