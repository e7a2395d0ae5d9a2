"""Finds the effects that a friend's ability or item can put on someone, to be given by name."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action, Modifier, Trigger
from tablekeep_rules.packs.steps import Apply

_FRIENDS = ("friend", "ally", "party", "allies")


class FriendlyEffect(NamedTuple):
    """An entry with effect rules of its own, and the step by which a friend applies them."""

    entry: Entry
    step: Apply


def friendly_effects(rulebook: Rulebook, fits: Callable[[str], bool]) -> list[FriendlyEffect]:
    """Returns those whose names fit."""
    kinds = dict.fromkeys(("ability", "item", *rulebook.game.kinds))
    entries = {e.id: e for kind in kinds for e in rulebook.called(kind, fits) if e.effect}
    steps = ((entry, _given_by(entry)) for entry in entries.values())
    return [FriendlyEffect(entry, step) for entry, step in steps if step]


def _given_by(entry: Entry) -> Apply | None:
    for rule in entry.rules:
        if isinstance(rule, Action | Trigger):
            heals = isinstance(rule, Trigger) and rule.on == "healing" and rule.whose != "self"
            is_for_a_friend = heals or rule.targets in _FRIENDS
            for step in rule.steps:
                if not isinstance(step, Apply) or step.effect not in ("", entry.id):
                    continue
                if step.to in _FRIENDS or (step.to == "target" and is_for_a_friend):
                    return step
    return None


def raised_by_power(entry: Entry) -> list[str]:
    """Returns the values that an effect adds its power to, if that is all that it does."""
    plain = [
        rule.target
        for rule in entry.effect
        if isinstance(rule, Modifier) and rule.add and rule.add.text == "power" and not rule.when
    ]
    return plain if len(plain) == len(entry.effect) else []
