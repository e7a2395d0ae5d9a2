"""Answers build steps at random, among whatever leaves a build legal and worth having."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random
from typing import TypeVar

from tablekeep_rules.building import edits
from tablekeep_rules.building.offered import offered, replies, suggested
from tablekeep_rules.building.preview import Build
from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.base_numbers import dice_of
from tablekeep_rules.engine.creature.build_problems import rooms
from tablekeep_rules.engine.creature.build_scope import BuildScope
from tablekeep_rules.engine.creature.profile import PendingChoice
from tablekeep_rules.packs.base import ONE
from tablekeep_rules.packs.build_steps import (
    CLASS,
    GEAR,
    UNLIMITED,
    BuildStep,
    Pick,
    Points,
    Roll,
    Write,
    level_of,
)
from tablekeep_rules.packs.entries import CharacterClass, Entry
from tablekeep_rules.packs.rulebook import Rulebook

T = TypeVar("T", bound=Entry | str)
# A runaway game stops here, with the rest of the step left open.
_MOST_ANSWERS = 1000


def completed(character: Character, rulebook: Rulebook, random: Random) -> Character:
    """Returns the character with a sensible choice for all that is open. What is chosen stays."""
    if rulebook.game.has_levels or character.level < rulebook.game.levels.lowest:
        character = edits.at_level(character, character.level, rulebook)
    build = Build(character, rulebook)
    equipped = edits.has_been_played(character) or edits.own_gear(character, rulebook.game)
    for step, level in _in_order(build):
        if not (equipped and isinstance(step, Pick) and (step.id == GEAR or step.as_gear)):
            build = filled(build, step, level, random)
    build = with_questions_answered(build, random)
    return build.character.changed(name=character.name or random.choice(build.names))


def filled(build: Build, step: BuildStep, level: int, random: Random) -> Build:
    """Returns the build with what is open in one step answered, if a random character would."""
    scope = build.scope(level)
    if not step.when.holds(scope):
        return build
    if isinstance(step, Write):
        return _with_written(build, step, random)
    if isinstance(step, Points):
        return _with_points(build, step, level, random)
    if not is_wanted(step, scope):
        return build
    if isinstance(step, Roll):
        # Someone with coins of any kind has had their starting money.
        who = build.character
        is_paid = step.id.startswith("money.") and (who.money or edits.has_been_played(who))
        return build if is_paid else build.changed(with_rolls(build, step, level, random))
    if step.is_question:
        pending = build.question(step.key)
        return answer(build, pending, random, step) if pending and not pending.answer else build
    return _with_picks(build, step, level, random)


def is_wanted(step: BuildStep, scope: BuildScope) -> bool:
    """Returns whether a random character answers a step."""
    return step.wanted.holds(scope) if step.wanted else not (step.optional or step.id == GEAR)


def total(dice: Dice, random: Random) -> int:
    """Returns a roll of the dice, with their bonus."""
    return dice.roll(random.random) + dice.bonus


def with_rolls(build: Build, step: Roll, level: int, random: Random) -> Character:
    """Returns the character with the step's open rolls at one level made."""
    character, dice = build.character, dice_of(step, build.scope(level))
    for value in step.targets(build.rulebook.game.stats) or ("",):
        if step.rolled(character, level, value) is None:
            rolled = total(dice, random)
            character = edits.with_number(character, rolled, step=step, level=level, value=value)
    return character


def answer(build: Build, pending: PendingChoice, random: Random, step: Pick | None = None) -> Build:
    """Returns the build with a question answered, most likely so as to suit the best attack."""
    options, likely = replies(pending, build.rulebook), {pending.choice.default}
    if step:
        options = _shuffled(options, step, build, build.character.level, random)
    else:
        if not pending.choice.default and not pending.choice.free:
            best = build.best_attack(items_only=True)
            likely = {*build.scope().key_stats[:1]}
            likely |= {best.weapon.entry.id, *best.tags} if best else set()
        options.sort(key=lambda each: random.expovariate(1000 if each.id in likely else 1))
    words = [each.id for each in options] or [pending.choice.default or pending.entry.name]
    candidates = [
        build.changed(edits.with_answer(build.character, each, key=pending.key)) for each in words
    ]
    return next((each for each in candidates if each.is_sound(build)), candidates[0])


def _in_order(build: Build) -> Iterator[tuple[BuildStep, int]]:
    """Yields each step with its level, in the order in which a random character answers them."""
    steps, now = build.rulebook.game.build, build.scope()
    each_level = [step for step in steps if step.each_level and step.id != CLASS]
    start = steps.index(each_level[0]) if each_level else len(steps)
    # What counts as gear comes before the levels, since their picks may need it.
    early = [s for n, s in enumerate(steps) if n < start or (isinstance(s, Pick) and s.as_gear)]
    yield from ((step, level) for step in early for level in now.levels(step))
    # A pick may change the level's class, and with it the die for a roll.
    each_level.sort(key=lambda step: not isinstance(step, Pick))
    for level in now.levels(each_level[0]) if each_level else ():
        yield from ((step, level) for step in each_level)
    for step in steps[start:]:
        if step not in early and step not in each_level:
            yield from ((step, level) for level in now.levels(step))


def _rolled(formula: Formula, scope: BuildScope, random: Random) -> float:
    value = formula.evaluate(scope)
    return total(value, random) if isinstance(value, Dice) else value


def _shuffled(
    options: Iterable[T], step: BuildStep, build: Build, level: int, random: Random
) -> list[T]:
    """Returns the options in random order, the heavier likelier to be early, and none of 0."""
    keyed = []
    for option in options:
        weight = 1.0
        if step.weight:
            scope = build.scope(level, option)
            key = next((key for key in step.weight if key in scope.tags), "any")
            weight = step.weight.get(key, ONE).exact(scope)
        if weight > 0:
            keyed.append((random.expovariate(weight), option))
    return [option for _, option in sorted(keyed, key=lambda pair: pair[0])]


def with_questions_answered(build: Build, random: Random) -> Build:
    """Returns the build with every needed question answered, and any that those raise."""
    while True:
        asked = build.who.profile.pending_choices
        pending = next((each for each in asked if not (each.answer or each.choice.optional)), None)
        if not pending:
            return build
        build = answer(build, pending, random)


def _with_points(build: Build, step: Points, level: int, random: Random) -> Build:
    values = step.targets(build.rulebook.game.stats)

    def put(character: Character, value: str, number: int) -> Character:
        return edits.with_number(character, number, step=step, level=level, value=value)

    if not step.cost:
        character, given = build.character, step.numbers(build.character, level)
        left = sorted((Counter(step.assign) - Counter(given.values())).elements())
        unset = [value for value in values if value not in given]
        for value in _ranked_values(unset, step, build, level, random):
            if left:
                character = put(character, value, left.pop())
            elif not step.assign:
                scope = build.scope(level, value)
                number = int(_rolled(step.wanted, scope, random)) if step.wanted else step.start
                character = put(character, value, number)
        return build.changed(character)
    unspent = {budget: build.scope(level).budget_left(budget) for budget in step.cost}
    character, spent = build.character, build.scope(level).spent(step)
    prices = {
        value: {key: price.number(build.scope(level, value)) for key, price in step.cost.items()}
        for value in values
    }
    for _ in range(_MOST_ANSWERS):
        room = [
            value
            for value in values
            if (step.most is None or step.start + spent[value] < step.most)
            and all(0 < price <= unspent[key] for key, price in prices[value].items())
        ]
        if not (ranked := _ranked_values(room, step, build, level, random)):
            break
        value = ranked[0]
        spent[value] += 1
        unspent = {key: left - prices[value][key] for key, left in unspent.items()}
        character = put(character, value, step.start + spent[value])
        # Working the numbers out again is slow, so it is done only where they may decide.
        if step.best and not step.best.uses.isdisjoint((*values, "score")) and level <= 1:
            build = build.changed(character)
    return build.changed(character)


def _ranked_values(
    values: list[str], step: Points, build: Build, level: int, random: Random
) -> list[str]:
    ranked = _shuffled(values, step, build, level, random)
    if best := step.best:
        ranked.sort(key=lambda value: -_rolled(best, build.scope(level, value), random))
    return ranked


def _with_picks(build: Build, step: Pick, level: int, random: Random) -> Build:
    if step.id == CLASS and not step.each_level:
        levels = build.character.levels
        if all(each.class_id for each in levels):
            return build
        if taken := next((each.class_id for each in levels if each.class_id), ""):
            numbers = range(1, len(levels) + 1)
            return build.changed(edits.with_class(build.character, taken, numbers, build.rulebook))
    elif step.id == CLASS and level > 1 and not step.picked(build.character, level):
        last = level_of(build.character, level - 1).class_id
        return build.changed(edits.with_class(build.character, last, [level], build.rulebook))
    count = build.scope(level).count(step)
    wanted = (1 if count == UNLIMITED else count) - len(step.picked(build.character, level))
    for _ in range(min(wanted, _MOST_ANSWERS)):
        build = _with_pick(build, step, level, random) or build
    # A budget that no stats draw on is spent on picks, for as long as one can be afforded.
    shared = [each for each in build.rulebook.game.build if isinstance(each, Points)]
    own = [budget for budget in step.cost if not any(budget in each.cost for each in shared)]
    for _ in range(_MOST_ANSWERS):
        left = any(build.scope(level).budget_left(budget) > 0 for budget in own)
        if not (left and (more := _with_pick(build, step, level, random))):
            break
        build = more
    return build


def _with_pick(build: Build, step: Pick, level: int, random: Random) -> Build | None:
    """Returns the build with one more pick, or None if nothing on offer is sound."""
    if step.each_level and step.id != CLASS:
        return _with_level_pick(with_questions_answered(build, random), step, level, random)
    first = None
    for candidate in _candidates(build, build, step, level, random):
        if candidate.is_sound(build, armed=step.id == GEAR):
            return candidate
        first = first or candidate
    return first if step.count is None and step.id != GEAR else None


def _candidates(
    build: Build, whole: Build, step: Pick, level: int, random: Random
) -> Iterable[Build]:
    own = step.picked(build.character, level)
    options = [each for each in offered(whole, step, level) if each.repeats or each.id not in own]
    ranked = _shuffled(options, step, whole, level, random)
    results = (
        build.changed(edits.with_chosen(build.character, entry, step, level, build.rulebook))
        for entry in ranked
    )
    if not (best := step.best):
        return results
    pairs = zip(ranked, results, strict=True)
    scored = [(-_rolled(best, each.scope(level, entry), random), each) for entry, each in pairs]
    return [each for _, each in sorted(scored, key=lambda pair: pair[0])]


def _with_level_pick(build: Build, step: Pick, level: int, random: Random) -> Build | None:
    """Returns the build with a pick judged without later levels, so none precedes its need."""
    before, later = build.up_to(level), build.character.levels[level:]
    changing = step.offered_by == CLASS and level > 1
    for whole in _in_each_class(build, level) if changing else [build]:
        so_far = before if whole is build else whole.up_to(level)
        for candidate in _candidates(so_far, whole, step, level, random):
            found = with_questions_answered(candidate, random)
            if found.is_sound(before):
                levels = found.character.levels + later
                result = found.changed(found.character.changed(levels=levels))
                after = range(level + 1, build.character.level + 1)
                planned = any(step.picked(build.character, each) for each in after)
                if not planned or result.is_sound(build):
                    return result
    # With nothing left worth picking, a class that has no more to offer leaves nothing open.
    spent = (each for each in _in_each_class(build, level) if not offered(each, step, level))
    return next((each for each in spent if each.is_sound(build)), None) if changing else None


def _in_each_class(build: Build, level: int) -> Iterator[Build]:
    """Yields the build as it is, then with each other class at a level, the most alike first."""
    yield build
    character, rulebook, keys = build.character, build.rulebook, {*build.scope().key_stats}
    if any(step.id == CLASS and step.each_level for step in rulebook.game.build):
        classes = [each for each in rulebook.among(CLASS) if isinstance(each, CharacterClass)]
        for other in sorted(classes, key=lambda each: keys.isdisjoint(each.key_stats)):
            if other.id != level_of(character, level).class_id:
                yield build.changed(edits.with_class(character, other.id, [level], rulebook))


def _with_written(build: Build, step: Write, random: Random) -> Build:
    """Returns the build with entries written, unless the player has begun a `wanted` step."""
    level, start = build.character.level, build
    if (step.wanted and start.scope().answers(step)) or (step.optional and not step.wanted):
        return build
    for stat, taken, room in rooms(step, start.scope()):
        wanted = _rolled(step.wanted, start.scope(level, stat), random) if step.wanted else room
        wanted = (wanted if room == UNLIMITED else min(wanted, room)) - taken
        character = build.character
        for entry in _shuffled(suggested(start, step, stat), step, start, level, random):
            scope = start.scope(level, entry)
            if wanted >= 1 and not any(each.when.holds(scope) for each in step.objections):
                character = edits.with_chosen(character, entry, step, level, build.rulebook)
                wanted -= 1
        build = build.changed(character)
    return build
