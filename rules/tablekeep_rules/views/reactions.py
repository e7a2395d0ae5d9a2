"""Reactions whose cause lies on the table, where the sheet cannot see it."""

from __future__ import annotations

from typing import NamedTuple

from tablekeep_rules.character.creature import Creature
from tablekeep_rules.character.loadout import Held
from tablekeep_rules.combat import costs
from tablekeep_rules.combat.fight import Fight
from tablekeep_rules.combat.play import Play
from tablekeep_rules.content.rules import Trigger


def reactions_of(who: Creature) -> dict[str, Held[Trigger]]:
    """By key, those that are its own to take and that have a cost or a limit to count."""
    return {
        held.key: held
        for triggers in who.loadout.triggers.values()
        for held in triggers
        if held.rule.use != "automatic" and not held.effect and (held.rule.cost or held.rule.limit)
    }


class PayFor(NamedTuple):
    """Pays for a reaction and counts its use. What it does is left to the table."""

    actor: str
    reaction: str

    def label(self, fight: Fight) -> str:
        who = fight[self.actor]
        return f"{who.name}: {reactions_of(who)[self.reaction].name}"

    def run(self, play: Play) -> None:
        who = play.fight[self.actor]
        held = reactions_of(who)[self.reaction]
        for obstacle in costs.obstacles(play.fight, who, held):
            play.say(f"{obstacle}.")
        costs.pay(play, who, held)
