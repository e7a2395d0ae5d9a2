"""Gives the commands by which the dead may live again."""

from __future__ import annotations

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import DEAD
from tablekeep_rules.engine.commands import RemoveEffect, Together, Use
from tablekeep_rules.engine.creature.creature import AT_ZERO
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import effects

# On an action that the dead are prompted to use when a fight ends.
AFTER_DEATH = "after-death"


def last_chances(fight: Fight) -> list[Use]:
    """Returns what the game still lets each of the dead or dying try."""
    return [
        Use(who.id, key)
        for who in fight
        if who.state.is_dead or who.down
        for key, owned in who.active_rules.actions.items()
        if AFTER_DEATH in owned.rule.tags and Scope(who, fight=fight).allows(owned)
    ]


def died_within_the_hour(dead: Character, hours_passed: int) -> bool:
    days, hour = divmod(hours_passed, 24)
    return bool(dead.epitaph and (dead.epitaph.day, dead.epitaph.hour) == (days + 1, hour))


def bring_back(who: Combatant) -> Together:
    """Returns the GM's ruling that someone is alive, with 1 HP if they had none."""
    ended = dict.fromkeys((*effects.tagged(who, AT_ZERO), *effects.tagged(who, DEAD)))
    return Together(f"Bring {who.name} back", tuple(RemoveEffect(who.id, each) for each in ended))
