"""The changes that building makes to a character. None of them checks what is legal."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise

from tablekeep_rules.documents.character import Award, Character, Gear, Level
from tablekeep_rules.documents.diary import STARTING_XP
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.creature.base_numbers import dice_of
from tablekeep_rules.engine.creature.build_scope import BuildScope, gear_step
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.edits import with_clashes_settled
from tablekeep_rules.engine.creature.profile import Profile
from tablekeep_rules.engine.creature.wearing import worn_on
from tablekeep_rules.engine.creature.written import with_written, with_written_changed, write_steps
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.limits import MAX_LEVELS
from tablekeep_rules.packs.build_steps import CLASS, GEAR, Pick, Points, Roll, Write, level_of
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rulebook import Rulebook


def with_answer(character: Character, answer: str, *, key: str) -> Character:
    """Returns the character with this answer to an entry's question, or with none for ""."""
    others = {each: given for each, given in character.choices.items() if each != key}
    return character.changed(choices=character.choices | {key: answer} if answer else others)


def with_number(
    character: Character, number: int | None, *, step: Points | Roll, level: int, value: str
) -> Character:
    """Returns the character with a value's points or roll set, or left open for None."""
    if isinstance(step, Roll) and step.is_single:
        return step.with_answer(character, level, number)
    numbers = step.numbers(character, level) | {value: number}
    unspent = (None, 0) if step.cost and isinstance(step, Points) and not step.start else (None,)
    return step.with_answer(
        character, level, {k: n for k, n in numbers.items() if n not in unspent}
    )


def with_chosen(
    character: Character, entry: Entry, step: Pick | Write, level: int, rulebook: Rulebook
) -> Character:
    """Returns the character with an entry as the answer to a step, or as one more answer."""
    if isinstance(step, Write):
        return with_written(character, step.id, entry.name, rulebook)
    if step.id == GEAR:
        return _with_gear(character, entry, step, rulebook)
    if step.id == CLASS:
        return with_class(character, entry.id, _class_levels(character, step, level), rulebook)
    if step.count is None:
        character = _with_brought(character, entry, step)
        return step.with_answer(character, level, entry.name if step.typed else entry.id)
    copy = 1 + sum(at <= level for at in step.levels_picking(character, entry.id))
    character = _renumbered(character, entry, step, copy, rulebook, added=True)
    return step.with_answer(character, level, (*step.picked(character, level), entry.id))


def without_chosen(
    character: Character, entry_id: str, step: Pick, level: int, rulebook: Rulebook
) -> Character:
    """Returns the character without one answer to a step."""
    if step.id == GEAR:
        return _without_gear(character, [entry_id])
    if step.id == CLASS:
        return with_class(character, "", _class_levels(character, step, level), rulebook)
    if step.count is None:
        return step.with_answer(_with_brought(character, None, step), level, "")
    picks = list(step.picked(character, level))
    if entry_id not in picks:
        return character
    picks.remove(entry_id)
    if entry := rulebook.entries.get(entry_id):
        copy = 1 + sum(at < level for at in step.levels_picking(character, entry_id))
        character = _renumbered(character, entry, step, copy, rulebook, added=False)
    return step.with_answer(character, level, picks)


def with_class(
    character: Character, class_id: str, levels: Iterable[int], rulebook: Rulebook
) -> Character:
    """Returns the character with a class at these levels.

    Each keeps a roll that was made on the same dice, and the picks that are still on offer.
    """
    new, who = rulebook.class_named(class_id), None
    for number in levels:
        old = rulebook.class_named(level_of(character, number).class_id)
        for step in rulebook.game.build if old and old is not new else ():
            if not (old and step.each_level and step.answer(character, number)):
                continue
            if isinstance(step, Pick) and step.offered_by == CLASS:
                for pick in step.picked(character, number):
                    if pick in old.offers and not (new and pick in new.offers):
                        character = without_chosen(character, pick, step, number, rulebook)
            elif isinstance(step, Roll) and new:
                who = who or Creature.of(character, rulebook)
                if len({dice_of(step, BuildScope(who, number, each)) for each in (old, new)}) > 1:
                    character = step.with_answer(character, number, None)
        # An answer that overruled the old class's default should not overrule the new one's.
        for choice in old.choices if old and old is not new else ():
            if old and choice.default:
                character = with_answer(character, "", key=choice.id or old.id)
        kept = [level_of(character, n + 1) for n in range(max(number, character.level))]
        kept[number - 1] = kept[number - 1].changed(class_id=class_id)
        character = character.changed(levels=tuple(kept))
    return character


def at_level(
    character: Character, level: int, rulebook: Rulebook, *, starting: bool = False
) -> Character:
    """Returns the character at another level. New levels go on in the last class.

    One who has no name yet, or is `starting` there, has the XP that the level takes.
    """
    if level > MAX_LEVELS:
        raise TablekeepError(f"A character can have {MAX_LEVELS} levels at most.")
    levels = rulebook.game.levels
    level = max(level, levels.lowest) if rulebook.game.has_levels else levels.lowest
    if character.state.wounds and not character.state.fell_from:
        # An older file does not say from what maximum its character fell.
        fell_from = Creature.of(character, rulebook).state.fell_from
        character = character.changed(state=replace(character.state, fell_from=fell_from))
    while character.level > level:
        character = without_level(character, character.level, rulebook)
    last = level_of(character, character.level).class_id
    moved = _permanent_changes(character, rulebook) if level > character.level else {}
    added = (Level.model_construct(class_id=last, score_changes=moved),) * (level - character.level)
    character = character.changed(levels=character.levels + added)
    if not character.name or (starting and character.awards):
        return _with_starting_xp(character, rulebook)
    return character


def _permanent_changes(character: Character, rulebook: Rulebook) -> dict[str, int]:
    """Returns how far each score has been moved by conditions that are tagged permanent."""
    permanent = tuple(
        each
        for each in character.state.effects
        if (entry := rulebook.entries.get(each.entry)) and "permanent" in entry.tags
    )
    if not permanent:
        return {}
    profile = Profile(character, rulebook)
    was, now = Creature.in_state(profile), Creature.in_state(profile, PlayState(effects=permanent))
    return {key: by for key in rulebook.game.stats if (by := now.number(key) - was.number(key))}


def with_level_added(character: Character, rulebook: Rulebook) -> Character:
    """Returns the character with one more level of its last class, whose choices are open."""
    return at_level(character, character.level + 1, rulebook)


def without_level(character: Character, level: int, rulebook: Rulebook) -> Character:
    """Returns the character without a level. The later ones move down, with all their choices."""
    for step in rulebook.game.build:
        if isinstance(step, Pick) and step.each_level and step.count is not None:
            for pick in step.picked(character, level):
                character = without_chosen(character, pick, step, level, rulebook)
    return character.changed(levels=character.levels[: level - 1] + character.levels[level:])


def level_price(character: Character, rulebook: Rulebook) -> int:
    """Returns what each level after the first costs in XP, or 0 where levels are not bought."""
    price = rulebook.game.levels.price
    return (
        price.number(BuildScope(Creature.of(character, rulebook), character.level)) if price else 0
    )


def own_gear(character: Character, game: Game) -> list[Gear]:
    """Returns the gear that the player has listed, leaving out what a pick has brought."""
    bringing = {step.key for step in game.build if isinstance(step, Pick) and step.brings}
    return [gear for gear in character.gear if bringing.isdisjoint(gear.tags)]


def has_been_played(character: Character) -> bool:
    """Returns whether the character has earned XP, or bears any other mark of play."""
    earned = any(award.reason != STARTING_XP for award in character.awards)
    return earned or bool(character.state.wounds or character.hours_passed)


def is_plain(gear: Gear) -> bool:
    """Returns whether gear is just as its pack has it. The builder throws no other away."""
    return not (gear.name or gear.tags or gear.bonus or gear.damage or gear.armor or gear.note)


def _with_starting_xp(character: Character, rulebook: Rulebook) -> Character:
    """Returns the character with the XP that its level takes, unless it has earned any in play."""
    if any(award.reason != STARTING_XP for award in character.awards):
        return character
    totals, level = rulebook.game.xp_for_level, character.level
    xp = totals[min(level, len(totals) - 1)] if totals else 0
    xp = max(xp, level_price(character, rulebook) * (level - 1) if level > 1 else 0)
    return character.changed(awards=(Award(xp=xp, reason=STARTING_XP),) if xp else ())


def _class_levels(character: Character, step: Pick, level: int) -> list[int]:
    """Returns the levels that a class goes to. Level 1 takes along those alike or classless."""
    if step.each_level and level > 1:
        return [level]
    alike = ("", level_of(character, 1).class_id)
    levels = enumerate(character.levels, 1)
    return [n for n, each in levels if each.class_id in alike or not step.each_level] or [1]


def _with_brought(character: Character, entry: Entry | None, step: Pick) -> Character:
    if not step.brings:
        return character
    gear = [each for each in character.gear if step.key not in each.tags]
    for brought in step.brings if entry else ():
        own = {"name": entry.name, **entry.own} if entry else {}
        item, name = str(own.get(brought.item, "")), str(own.get(brought.name, ""))
        if item if brought.item else name:
            gear.append(Gear(id=item, name=name, tags=(step.key,)))
    return character.changed(gear=tuple(gear))


def _with_gear(character: Character, item: Entry, step: Pick, rulebook: Rulebook) -> Character:
    """Returns the character with an item, in place of the others if the step takes only one."""
    rivals: set[str] = set()
    if step.count and step.count.fixed == 1:
        offered = rulebook.among(*step.among)
        rivals = {each.id for each in offered if gear_step(each, rulebook.game) is step}
    gear = [
        each.changed(equipped=False) if each.id in rivals else each
        for each in _without_gear(character, {item.id, *rivals}).gear
    ]
    taken = character.changed(gear=(*gear, Gear.model_construct(id=item.id)))
    return with_clashes_settled(taken, rulebook) if worn_on(item, rulebook.game) else taken


def _without_gear(character: Character, ids: Collection[str]) -> Character:
    kept = [gear for gear in character.gear if gear.id not in ids or not is_plain(gear)]
    return character.changed(gear=tuple(kept))


def _renumbered(
    character: Character, entry: Entry, step: Pick, copy: int, rulebook: Rulebook, *, added: bool
) -> Character:
    """Returns the character with its numbered answers moved to follow their copies of a pick."""
    choices = dict(character.choices)
    for choice in entry.choices if entry.repeats else ():
        stem, copies = choice.id or entry.id, len(step.levels_picking(character, entry.id))
        keys = [stem, *(f"{stem}-{n}" for n in range(2, copies + 2))]
        answers = [choices.pop(key, "") for key in keys]
        answers[copy - 1 : copy - added] = [""] * added
        choices |= {key: answer for key, answer in zip(keys, answers, strict=False) if answer}
    character = character.changed(choices=choices)
    copies = len(step.levels_picking(character, entry.id)) * entry.repeats
    keys = [entry.id, *(f"{entry.id}-{n}" for n in range(2, copies + 2))]
    if added:
        moved = dict(pairwise(keys[copy - 1 :]))
    else:
        moved = {later: earlier for earlier, later in pairwise(keys[copy - 1 : copies])}
        moved |= {keys[copy - 1]: f"a-dropped-{entry.id}"} if moved else {}
    return _with_ties_moved(character, moved, rulebook)


def _with_ties_moved(character: Character, moved: dict[str, str], rulebook: Rulebook) -> Character:
    """Returns the character with whatever is written for one attack following it to its new key."""
    tags = {f"from-{old}": f"from-{new}" for old, new in moved.items()}
    for step_id in write_steps(rulebook.game) if moved else ():
        for index, answer in enumerate(character.written(step_id)):
            if ties := {key: tags[str(own)] for key, own in answer.items() if str(own) in tags}:
                character = with_written_changed(character, step_id, index, ties)
    return character
