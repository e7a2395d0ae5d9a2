"""A small game in which the right ranking is known, since it was planted there."""

from support.starters import copy_of, rulebook_of

_PLANTED = """
[[build]]
id = "knacks"
kind = "pick"
among = ["knack"]
count = 1

[[ability]]
name = "Giant's Arm"
tags = ["knack"]
rules = [
  { kind = "modifier", target = "damage", add = 20 },
  { kind = "modifier", target = "to_hit", add = 10 },
]

[[ability]]
name = "Left Twin"
tags = ["knack"]
rules = [{ kind = "modifier", target = "damage", add = 1 }]

[[ability]]
name = "Right Twin"
tags = ["knack"]
rules = [{ kind = "modifier", target = "damage", add = 1 }]

[[ability]]
name = "Bookworm"
tags = ["knack"]
rules = [{ kind = "modifier", target = "wits", add = 3 }]

[[ability]]
name = "Hearsay"
text = "The GM tells you a rumour."
tags = ["knack"]

[[house-rule]]
id = "vigour"
name = "Vigour"
text = "How tough are heroes?"
options = { usual = "As usual", epic = "Epic", same = "Usual by another name" }

[[basics]]
name = "Epic Vigour"
tags = ["character"]
rules = [{ kind = "modifier", target = "max_hp", add = 15, when = "house('vigour', 'epic')" }]
"""
_OWN_ABILITIES = """[[build]]
id = "abilities"
kind = "write"
template = "ability"
optional = true
wanted = 1
"""


def planted_file(*edits, more=""):
    return copy_of("plain", (_OWN_ABILITIES, ""), *edits, more=_PLANTED + more)


def planted(*edits, more=""):
    return rulebook_of(planted_file(*edits, more=more))
