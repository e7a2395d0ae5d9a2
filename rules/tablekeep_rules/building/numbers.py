"""The builder's sections for steps that spend points or roll dice."""

from __future__ import annotations

from functools import partial
from random import Random

from tablekeep_rules.building import edits, random_choice
from tablekeep_rules.building.cards import points_status
from tablekeep_rules.building.preview import Build, ChoicePreview
from tablekeep_rules.building.sections import (
    FormSection,
    MenuField,
    PointsSection,
    RollField,
    RollSection,
    Section,
    Shortcut,
    Stat,
)
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.base_numbers import average, dice_of
from tablekeep_rules.packs.build_steps import Points, Roll, level_of
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.wording import counted, with_article


def points_section(build: Build, step: Points, level: int) -> Section:
    """Returns the points of a step at a level: to buy, to assign or to type."""
    scope, then = build.scope(level), build.up_to(level)
    values = step.targets(scope.game.stats)
    key, advice = f"{step.id}-{level}" if step.each_level else step.id, scope.said(step.advice)
    title, shortcuts = scope.fill(step.title), _afresh(build, step, level)
    if step.assign:
        return FormSection(
            key=key,
            title=title or f"Assign {', '.join(map(str, step.assign))}",
            advice=" ".join(advice),
            shortcuts=shortcuts,
            fields=[_assigning(build, step, level, value) for value in values],
        )
    budget = next(iter(step.cost), "")
    size = scope.game.budgets[budget].number(scope) if budget else None
    left = scope.budget_left(budget) if budget else 0
    most = size if step.most is None else step.most - step.start
    return PointsSection(
        key=key,
        title=title or ("Set the numbers" if size is None else f"Spend {counted(size, 'point')}"),
        advice=" ".join(advice),
        status=points_status(left) if budget else "",
        left=left,
        stats=[_stat(then, step, level, value, most) for value in values],
        shortcuts=shortcuts,
    )


def rolls_section(build: Build, step: Roll, level: int) -> Section:
    """Returns the rolls of a step at a level, or at all levels if they are made together."""
    scope = build.scope(level)
    levels = [n for n in scope.levels(step) if step.when.holds(build.scope(n))]
    levels = levels if step.together else [level]
    values = step.targets(scope.game.stats) or ("",)
    rolls = [_roll(build, step, n, value) for n in levels for value in values]
    inline = step.is_single and not step.together

    def roll_the_rest(character: Character, random: Random) -> Character:
        for each in levels:
            character = random_choice.with_rolls(build.changed(character), step, each, random)
        return character

    shortcuts = _afresh(build, step, level)
    if not (shortcuts or inline):
        shortcuts = (Shortcut("Roll the rest", roll_the_rest),)
    elif not shortcuts and step.each_level:
        usual = average(rolls[0].rolled_with)
        shortcuts = (Shortcut("Take the average", lambda who, _: rolls[0].put(who, usual)),)
    dice = "" if step.together else f"{rolls[0].dice} "
    what = scope.game.values[step.adds_to].name.lower() if step.adds_to else step.label or "each"
    usual_title = f"Roll {with_article(dice) if dice.startswith('d') else dice}for {what}"
    return RollSection(
        key=f"{step.id}-{level}" if step.each_level and not step.together else step.id,
        title=scope.fill(step.title) or usual_title,
        advice=" ".join(scope.said(step.advice)),
        rolls=rolls,
        inline=inline,
        shortcuts=shortcuts,
    )


def _afresh(build: Build, step: Points | Roll, level: int) -> tuple[Shortcut, ...]:
    def again(character: Character, random: Random) -> Character:
        cleared = build.changed(step.with_answer(character, level, None))
        return random_choice.filled(cleared, step, level, random).character

    return (Shortcut(step.shortcut, again),) if step.shortcut else ()


def _stat(then: Build, step: Points, level: int, value: str, most: int | None) -> Stat:
    def put(character: Character, spent: int) -> Character:
        number = step.start + spent
        return edits.with_number(character, number, step=step, level=level, value=value)

    def one_more() -> ChoicePreview:
        found = then.changed(put(then.character, spent + 1)).preview(then)
        own_first = sorted(found.changes, key=lambda each: each.name != spec.brief)
        return found._replace(changes=tuple(own_first))

    scope, spec = then.scope(level), then.rulebook.game.values[value]
    spent, first = scope.spent(step)[value], level_of(then.character, 1).class_id
    return Stat(
        spec.name,
        step.about.get(value, ""),
        step.shown.replace("#", spec.shown(then.who.explain(value).value)),
        f"{then.rulebook.name_of(first)}’s key stat" if value in scope.key_stats else "",
        spent,
        most,
        put,
        one_more,
    )


def _assigning(build: Build, step: Points, level: int, value: str) -> MenuField:
    def put(character: Character, chosen: str) -> Character:
        """Assigns a number. One that is in use changes places with this value's."""
        numbers, number = step.numbers(character, level), int(chosen) if chosen else None
        holders = [key for key, each in numbers.items() if each == number and key != value]
        if number is not None and len(holders) >= max(step.assign.count(number), 1):
            was = numbers.get(value)
            character = edits.with_number(character, was, step=step, level=level, value=holders[0])
        return edits.with_number(character, number, step=step, level=level, value=value)

    spec, given = build.rulebook.game.values[value], step.numbers(build.character, level).get(value)
    numbers = dict.fromkeys((*step.assign, *([] if given is None else [given])))
    options = (("", "Not assigned"), *((str(each), spec.shown(each)) for each in numbers))
    return MenuField(spec.name, "" if given is None else str(given), put, options)


def _roll(build: Build, step: Roll, level: int, value: str) -> RollField:
    dice, spec = dice_of(step, build.scope(level)), build.rulebook.game.values.get(value)
    rolled = step.rolled(build.character, level, value)
    name, note = spec.name if spec else step.label or spoken(step.key), ""
    if spec and step.each_level:
        name, note = f"Level {level} {spec.brief}", f"On {with_article(dice.short)}" * step.together
    elif spec and (about := step.about.get(value)):
        aside = spec.aside.number(build.scope(level)) if spec.aside and rolled else None
        note = f"For {about}" if aside is None else f"{aside:+} to {about}".replace("-", "−", 1)
    put = partial(edits.with_number, step=step, level=level, value=value)
    return RollField(name, dice, rolled, put, note)
