"""Describes the simple tactics with which a party can overrule the policy's estimates."""

from __future__ import annotations

from typing import Literal, NamedTuple

from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.packs.rules import Usable


class Tactic(NamedTuple):
    """A tactic is one habit of the whole party.

    always, never: the ability `name` is used whenever it does anything, or not at all. It is used
    with no more than `amount` for its variable, and with `option` for its question.
    mode: those who know the mode with the id `name` start in it.
    ward: the friend called `option` is the one whom the ability `name` picks as a fight starts.
    thrift: every price is multiplied by `amount`.
    focus: the party goes for the enemy who is `name`: weakest, toughest or most dangerous.
    """

    kind: Literal["always", "never", "mode", "ward", "thrift", "focus"]
    name: str = ""
    amount: float = 0
    option: str = ""

    @property
    def about(self) -> str:
        """Returns what it decides. A later tactic about the same thing replaces it."""
        if self.kind == "ward":
            return f"ward {self.name}"
        return f"use {self.name}" if self.kind in ("always", "never") else self.kind


Tactics = tuple[Tactic, ...]
SPEND_FREELY, SPEND_SPARINGLY = Tactic("thrift", amount=0.15), Tactic("thrift", amount=4.0)
FOCUSES = ("weakest", "toughest", "most dangerous")


class Habits:
    """Holds some tactics in the form that is quickest to consult."""

    def __init__(self, tactics: Tactics = ()) -> None:
        self.tactics = tactics
        by_topic = {each.about: each for each in tactics}
        self.always = {each.name: each for each in by_topic.values() if each.kind == "always"}
        self.never = {each.name for each in by_topic.values() if each.kind == "never"}
        self.wards = {each.name: each.option for each in by_topic.values() if each.kind == "ward"}
        self.mode = by_topic["mode"].name if "mode" in by_topic else ""
        self.thrift = by_topic["thrift"].amount if "thrift" in by_topic else 1.0
        self.focus = by_topic["focus"].name if "focus" in by_topic else ""


def name_of(owned: OwnedRule[Usable]) -> str:
    """Returns the name by which a rule is counted: its ability's, unless it stands by itself."""
    rule, entry = owned.rule, owned.entry
    stands_alone = rule.assumed is not None or entry.kind in ("basics", "condition")
    return rule.label if rule.label and stands_alone else entry.name
