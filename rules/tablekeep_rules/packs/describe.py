"""Describes an entry from its rules alone, with no creature at hand."""

from __future__ import annotations

from typing import Literal

from tablekeep_rules.dice.formula import FormulaScope, Value
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.packs import steps
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rules import Action, Caution, Note, Trigger, Usable
from tablekeep_rules.wording import so_many

USES = {
    "action": "Action",
    "free": "Free action",
    "reaction": "Reaction",
    "rider": "With an attack",
    "option": "Optional",
}
WHO = {
    "target": "the target",
    "self": "the owner",
    "attacker": "the attacker",
    "source": "the effect’s caster",
    "party": "the whole party",
    "allies": "every ally",
    "ally": "a chosen ally",
    "friend": "a chosen friend",
    "another": "another enemy",
    "others": "several others",
}
WHOSE = {
    "self": "the owner",
    "ally": "an ally",
    "party": "the owner or an ally",
    "enemy": "an enemy",
    "mine": "the owner’s target",
}
EVENTS = {
    "targeted": "is about to be attacked",
    "incoming": "is about to take damage",
    "hit": "is hit",
    "resolved": "has been attacked, hit or miss",
    "damaged": "has lost HP",
    "would-drop": "would drop to 0 HP",
    "dropped": "drops to 0 HP",
    "healing": "is about to be healed",
    "revived": "is healed from 0 HP",
    "turn-start": "starts a turn",
    "turn-end": "ends a turn",
    "combat-start": "enters a fight",
    "combat-end": "finishes a fight",
    "checking": "is about to make a check",
    "mishap": "is about to have a mishap",
    "effect-gained": "gains an effect",
    "effect-lost": "loses an effect",
    "expired": "has this effect run out",
    "removed": "has this effect removed",
    "rest": "rests",
    "hour": "passes an hour",
    "day": "starts a new day",
}
SPANS = {
    "turns": "turns",
    "rounds": "rounds",
    "hours": "hours",
    "turn-start": "until their next turn",
    "combat": "until the fight ends",
    "day": "until a new day",
    "removed": "until it is removed",
}


class Roughly(FormulaScope):
    """Works out a formula with no creature at hand: any name that is not given reads as 1."""

    def __init__(self, **known: int) -> None:
        self._known = known

    def lookup(self, name: str) -> Value:
        return self._known.get(name, 1)

    def query(self, function: str, words: tuple[str, ...]) -> Value:
        return 1

    def whole(self, number: float) -> int:
        return int(number)

    def half(self, dice: Dice) -> Dice:
        return dice


def main_use(entry: Entry) -> Action | Trigger | None:
    usable = (rule for rule in entry.rules if isinstance(rule, Action | Trigger))
    chosen = (rule for rule in usable if rule.use in USES)
    # An entry that works by itself may still have a small action of another name.
    return next((rule for rule in chosen if not rule.label or entry.kind == "item"), None)


def base_cost(entry: Entry, game: Game) -> int | None:
    """Returns the least that the entry's main use takes from a pool, if it takes from one."""
    rule = main_use(entry)
    costs = [cost for key, cost in rule.cost.items() if key in game.pools] if rule else []
    return costs[0].number(Roughly()) if costs else None


def cost_text(entry: Entry, game: Game) -> str:
    rule = main_use(entry)
    if rule is None or rule.cost_text:
        return rule.cost_text if rule else ""
    return ", ".join(
        so_many(cost, game.name_of(resource)) if cost.text.isdigit() else game.name_of(resource)
        for resource, cost in rule.cost.items()
    )


def use_text(entry: Entry) -> str:
    rule = main_use(entry)
    return USES[rule.use] if rule else "Passive"


def automation(entry: Entry) -> Literal["automatic", "assisted", "manual"]:
    """Returns how much the app does itself. If assisted, it asks the GM and then does the rest."""
    rules = [rule for rule in (*entry.rules, *entry.effect) if not isinstance(rule, Caution | Note)]
    if not rules and not any(choice.among and choice.grants for choice in entry.choices):
        return "manual"
    asks_the_gm = any(_asks(rule) for rule in rules if isinstance(rule, Usable))
    return "assisted" if asks_the_gm else "automatic"


def _asks(rule: Usable) -> bool:
    every_step = rule.steps + (rule.before if isinstance(rule, Action) else ())
    return (isinstance(rule, Action) and rule.use in ("situation", "reaction")) or any(
        isinstance(step, steps.Confirm | steps.Choose)
        or (isinstance(step, steps.Aimed) and step.to in ("ally", "friend", "another", "others"))
        for step in every_step
    )


def is_passive(entry: Entry) -> bool:
    return main_use(entry) is None
