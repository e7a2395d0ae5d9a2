"""Reactions whose cause lies on the table, where the sheet cannot see it."""

from __future__ import annotations

from typing import NamedTuple

from tablekeep_rules.character.creature import Creature
from tablekeep_rules.character.loadout import Held
from tablekeep_rules.combat import costs, harm
from tablekeep_rules.combat.event import Event
from tablekeep_rules.combat.fight import STAND_IN, Combatant, Fight
from tablekeep_rules.combat.play import Play
from tablekeep_rules.combat.steps import Run
from tablekeep_rules.content.rules import Trigger

_HARDEST_BLOW = 9_999


def reactions_of(who: Creature) -> dict[str, Held[Trigger]]:
    """By key, those that are its own to take and that have a cost or a limit to count."""
    return {
        held.key: held
        for triggers in who.loadout.triggers.values()
        for held in triggers
        if held.rule.use != "automatic" and not held.effect and (held.rule.cost or held.rule.limit)
    }


class React(NamedTuple):
    """Plays a reaction out against the stand-in. In a running fight it is only paid for."""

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
        if other := play.fight.combatants.get(STAND_IN):
            _play_out(play, who, held, _cause(who, other, held.rule))


def _cause(who: Combatant, other: Combatant, rule: Trigger) -> Event:
    if rule.whose in ("mine", "enemy"):
        return Event(other, who)
    if rule.whose == "self":
        return Event(who, other)
    ally = other.clone()
    ally.name = "an ally"
    return Event(ally, other)


def _play_out(play: Play, who: Combatant, held: Held[Trigger], event: Event) -> None:
    """A blow that still reaches its owner afterwards is typed in, and lands."""
    play.used_this_action.add((who.id, held.key))
    Run(play, who, held, event).on(event.target, held.rule.steps)
    if held.rule.on not in ("targeted", "incoming"):
        return
    if event.negated:
        play.say("The attack comes to nothing.")
    elif event.subject is who:
        event.amount = play.table.amend(who, "Damage before armour", 0, _HARDEST_BLOW)
        if event.amount:
            harm.hurt(play, event, f"{who.name} takes {event.amount}")
