"""Finds what a result leaves for the GM to finish, which one key then does."""

from typing import NamedTuple

from tablekeep_rules.documents.state import FLED, FLEEING, Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Combatant, Fight


class FollowUp(NamedTuple):
    """A follow-up is a command on offer, with the words for it."""

    text: str
    button: str
    command: commands.Command
    # If set, the fight first goes back by so many rounds, or for 0 by one action.
    rounds_back: int | None = None


def _gets_away(who: Combatant) -> bool:
    """Returns whether it is fleeing, and nothing else keeps it from acting or moving."""
    if not who.has(FLEEING) or who.has("immobile"):
        return False
    unafraid = who.clone()
    unafraid.effects = tuple(each for each in who.effects if each.entry != FLEEING)
    return not unafraid.number("cannot_act")


def follow_up_to(fight: Fight, last: Draft | None) -> FollowUp | None:
    """Returns the offer to take time back after the last result, or to let fleeing foes go."""
    for remark in last.remarks if last else ():
        if remark.kind == "rewind":
            noted = commands.Together(f"{remark.text} takes time back", ())
            return FollowUp(f"{remark.text} has worked.", "Go back", noted, remark.number or 0)
    fleeing = tuple(c.id for c in fight.foes_left() if c.effects and _gets_away(c))
    if not (fleeing and fight.round):
        return None
    text = f"{names(fight, fleeing)} {'are' if fleeing[1:] else 'is'} fleeing."
    return FollowUp(text, "Mark as fled", commands.AddEffect(fleeing, Effect(FLED)))
