"""Changes a character's state by the game's rules, where nobody is there to answer questions."""

from __future__ import annotations

from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.commands import Command, apply
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.packs.rulebook import Rulebook


def played(character: Character, command: Command, rulebook: Rulebook) -> Character:
    """Runs a command outside any fight. Dice fall in the middle, so it always ends alike."""
    fight = downtime_fight([character], rulebook)
    apply(fight, command, Answers())
    who = fight[character.id]
    lives = who.hp > 0 and not who.state.is_dead
    return character.changed(state=who.state, epitaph=None if lives else character.epitaph)
