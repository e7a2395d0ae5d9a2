"""Works back from a total on a sheet to the answers that give it."""

from __future__ import annotations

from tablekeep_rules.building.edits import with_number
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.base_numbers import average, dice_of
from tablekeep_rules.engine.creature.build_scope import BuildScope
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.edits import with_modifier
from tablekeep_rules.packs.build_steps import Points, Roll
from tablekeep_rules.packs.rulebook import Rulebook


def with_total(
    character: Character, value: str, total: int, label: str, rulebook: Rulebook
) -> Character:
    """Returns the character with a value at this total.

    Its own number or its open rolls make up what they can, and a labelled modifier the rest.
    """
    game = rulebook.game
    for step in game.build:
        if isinstance(step, Points | Roll) and value in step.targets(game.stats):
            if isinstance(step, Roll) and step.is_single:
                character = _with_open_rolls(character, step, value, total, rulebook)
            else:
                character = _with_own_number(character, step, value, total, rulebook)
    short = total - Creature.of(character, rulebook).explain(value).number
    return with_modifier(character, value, label, short) if short else character


def _with_own_number(
    character: Character, step: Points | Roll, value: str, total: int, rulebook: Rulebook
) -> Character:
    level = character.level
    # While the number is open something stands in for it, so the first try may miss.
    for _ in range(2):
        given = step.numbers(character, level).get(value)
        short = total - Creature.of(character, rulebook).explain(value).number
        if short or given is None:
            number = max((given or 0) + short, min(total, 0))
            character = with_number(character, number, step=step, level=level, value=value)
    return character


def _with_open_rolls(
    character: Character, step: Roll, value: str, total: int, rulebook: Rulebook
) -> Character:
    """Shares a total among the rolls that are still to be made, as far as their dice allow."""
    who = Creature.of(character, rulebook)
    scopes = [BuildScope(who, n) for n in BuildScope(who, character.level).levels(step)]
    waiting = [s for s in scopes if step.when.holds(s) and step.rolled(character, s.level) is None]
    for nth, scope in enumerate(waiting):
        dice = dice_of(step, scope)
        short = total - Creature.of(character, rulebook).explain(value).number
        least, most = dice.bonus + len(dice.dice), dice.bonus + sum(d.sides for d in dice.dice)
        roll = min(max(average(dice) + round(short / (len(waiting) - nth)), least), most)
        character = step.with_answer(character, scope.level, roll)
    return character
