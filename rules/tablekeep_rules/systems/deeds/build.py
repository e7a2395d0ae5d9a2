"""Scores, hit points and the spellbook."""

from __future__ import annotations

from collections.abc import Iterator

from tablekeep_rules.character.character import Character
from tablekeep_rules.character.creature import Creature
from tablekeep_rules.character.explained import Part
from tablekeep_rules.character.profile import Foundation
from tablekeep_rules.content.rulebook import Rulebook
from tablekeep_rules.systems.deeds import casting
from tablekeep_rules.systems.hit_dice import hit_points, unrolled

LEVEL_ZERO_DIE = 4
HIGHEST_LEVEL = 10
AVERAGE_SCORE = 10
LOWEST_ROLL, HIGHEST_ROLL = 3, 18


def _hit_dice(character: Character, rulebook: Rulebook) -> Iterator[tuple[int, int, int | None]]:
    yield 0, LEVEL_ZERO_DIE, character.base_hp_roll
    for number, level in enumerate(character.levels, 1):
        if chosen := rulebook.class_named(level.class_id):
            yield number, chosen.hit_die, level.hp_roll


def foundation(character: Character, rulebook: Rulebook) -> Foundation:
    game = rulebook.game
    base = {stat: [Part("Rolled", character.stats.get(stat, AVERAGE_SCORE))] for stat in game.stats}
    stamina = game.modifier(character.stats.get("stamina", AVERAGE_SCORE))
    rolls = [hit_points(*level) for level in _hit_dice(character, rulebook)]
    # Each level gives at least 1 HP, however frail the character.
    from_stamina = sum(
        max(stamina, 1 - roll.value) for roll in rolls if isinstance(roll.value, int)
    )
    base["max_hp"] = [*rolls, Part("Stamina, at each level", from_stamina)]
    return Foundation(base, casting.spell_entries(character))


def problems(character: Character, creature: Creature) -> Iterator[str]:
    rulebook = creature.rulebook
    names = {stat: rulebook.game.values[stat].name for stat in rulebook.game.stats}
    if open_scores := [name for stat, name in names.items() if stat not in character.stats]:
        yield f"Roll 3d6 for {', '.join(open_scores)}."
    for stat, name in names.items():
        if not LOWEST_ROLL <= character.stats.get(stat, AVERAGE_SCORE) <= HIGHEST_ROLL:
            yield f"{name} is {character.stats[stat]}, which 3d6 cannot roll."
    if any(not level.class_id for level in character.levels):
        yield "Choose a class."
    if len(creature.profile.class_levels) > 1:
        yield "A character stays in one class for life."
    if character.level > HIGHEST_LEVEL:
        yield f"The class tables end at level {HIGHEST_LEVEL}."
    for level in _hit_dice(character, rulebook):
        yield from unrolled(*level)
    yield from _spell_problems(character, creature)


def _spell_problems(character: Character, creature: Creature) -> Iterator[str]:
    known = [spell for spell in character.spells if not spell.scroll]
    allowed, highest = creature.number("spells_known"), creature.number("spell_level")
    if allowed and not known and creature.has(casting.CASTS):
        yield f"Choose spells: {allowed} can be known."
    if allowed and len(known) > allowed:
        yield f"Knows {len(known)} spells, where the class and Intelligence allow {allowed}."
    for spell in known:
        if allowed and spell.level > highest:
            yield f"{spell.name} is a level {spell.level} spell; the highest allowed is {highest}."
