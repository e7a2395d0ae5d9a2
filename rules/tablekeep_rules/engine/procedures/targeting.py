"""Finds whom something can be aimed at."""

from __future__ import annotations

from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import ANOTHER, STAND_IN, Combatant, Fight
from tablekeep_rules.packs.rules import BaseRule, Targets
from tablekeep_rules.packs.steps import Who


def candidates(fight: Fight, me: Combatant, targets: Targets) -> list[Combatant]:
    """Returns those who fit a rule's `targets`, with the likeliest first."""
    match targets:
        case "self":
            return [me]
        case "party":
            return _friends(fight, me)
        case "friend":
            return sorted(_friends(fight, me), key=_need, reverse=True)
        case "ally":
            return sorted(candidates(fight, me, "allies"), key=lambda ally: ally.hp > 0)
        case "allies":
            return [other for other in _friends(fight, me) if other is not me]
        case "enemy" | "enemies":
            return fight.enemies_of(me)
        case "anyone" | "several":
            return [*fight.enemies_of(me), *[c for c in fight.side_of(me) if not c.down]]


def _need(friend: Combatant) -> tuple[bool, bool, float]:
    """Ranks the dying first, then the most wounded, and last those who are past healing.

    A stand-in's wounds are made up, so it comes after anyone who is hurt.
    """
    if friend.is_stand_in:
        return True, False, 0.5
    return not friend.number("cannot_heal"), friend.hp <= 0, float(friend.wounds)


def candidates_for(
    fight: Fight, me: Combatant, owned: OwnedRule[BaseRule], targets: Targets
) -> list[Combatant]:
    """Returns the same for one rule. A remedy is its owner's, unless only a friend is hurt."""
    among = candidates(fight, me, targets)
    if targets != "friend" or owned.entry.kind != "item":
        return among
    if me.wounds or not any(each.wounds and not each.is_stand_in for each in among):
        among.sort(key=lambda each: each is not me)
    return among


def _friends(fight: Fight, me: Combatant) -> list[Combatant]:
    return [each for each in fight.side_of(me) if not each.is_out]


def recipients(
    fight: Fight,
    answers: Answers,
    me: Combatant,
    owned: OwnedRule[BaseRule],
    event: Event,
    who: Who | Targets,
) -> list[Combatant]:
    """Returns those whom a rule or a step is aimed at, and asks where there is a choice."""
    match who:
        case "self":
            return [me]
        case "target":
            return [event.target]
        case "attacker":
            return [event.source] if event.source else []
        case "source":
            return [fight.combatants.get(owned.effect.source, me) if owned.effect else me]
        case "party" | "allies":
            return candidates(fight, me, who)
        case "another" | "others":
            near = candidates(fight, me, "enemy" if who == "another" else "anyone")
            among = [each for each in near if each is not event.target]
            if event.target.id == STAND_IN and ANOTHER in fight.combatants:
                among.insert(0, fight[ANOTHER])
        case _:
            among = candidates_for(fight, me, owned, who)
            if who == "enemy":
                among.sort(key=lambda each: each is not event.target)
    several = who in ("others", "enemies", "several")
    return answers.pick(me, owned.name, among, several) if among else []
