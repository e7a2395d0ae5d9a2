"""Lays a game's build steps out as the builder's pages, and sums each page up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

from tablekeep_rules.building import edits, random_choice
from tablekeep_rules.building.cards import is_waiting, pick_cards, pick_sections, questions
from tablekeep_rules.building.lists import room_status, write_sections
from tablekeep_rules.building.numbers import points_section, rolls_section
from tablekeep_rules.building.preview import Build
from tablekeep_rules.building.sections import Cards, FormSection, Section, Shortcut, WordsField
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.build_problems import noun_of, rooms
from tablekeep_rules.packs.build_steps import (
    CLASS,
    GEAR,
    BuildStep,
    Pick,
    Points,
    Roll,
    Write,
    level_of,
)
from tablekeep_rules.packs.entries import id_of, spoken
from tablekeep_rules.wording import counted, in_words, plural_of, with_article

LEVELS, NAME = "levels", "name"


class StepsPage(NamedTuple):
    """One tab of the builder."""

    id: str
    title: str
    # What has been chosen; empty while nothing has.
    summary: str
    steps: tuple[BuildStep, ...] = ()
    # Whether more may be chosen, though the rules do not insist on it.
    has_room: bool = False
    # What is owed to the character and not yet taken. It keeps the page open, but is no problem.
    reminder: str = ""


def page_of(step: BuildStep) -> str:
    """Returns the id of a step's page. The first level's class has a page of its own."""
    return LEVELS if step.each_level and step.id != CLASS else id_of(step.page or step.key)


def pages_of(build: Build) -> dict[str, StepsPage]:
    """Returns the pages that have something to show, in the order of their first steps."""
    game, character = build.rulebook.game, build.character
    grouped: dict[str, list[BuildStep]] = {}
    for step in game.build:
        if page_of(step) == LEVELS or _is_shown(build, step, character.level):
            grouped.setdefault(page_of(step), []).append(step)
    if game.has_levels:
        grouped.setdefault(LEVELS, [])
    last = StepsPage(NAME, "Name", character.name, tuple(grouped.pop(NAME, ())))
    return {key: _page(build, key, tuple(steps)) for key, steps in grouped.items()} | {NAME: last}


def sections_of(build: Build, page: StepsPage, level: int) -> list[Section]:
    """Returns what a page shows. `level` matters only on the page of levels."""
    found: list[Section] = []
    if page.id == LEVELS:
        found += _class_at_level(build, level)
    elif page.id == NAME:
        found += [_name_form(build), *questions(build, "")]
    for step in page.steps:
        at = level if page.id == LEVELS else 1 if step.each_level else build.character.level
        if _is_shown(build, step, at):
            found += _step_sections(build, step, at)
            is_last = step is [each for each in page.steps if each.id == step.id][-1]
            at_level = step.each_level and step.id != CLASS
            found += questions(build, step.id, at if at_level else None) if is_last else ()
    picks = [step for step in page.steps if isinstance(step, Pick) and not step.each_level]
    if found and (label := next((step.shortcut for step in picks if step.shortcut), "")):
        found[0] = replace(found[0], shortcuts=(Shortcut(label, partial(_repick, build, picks)),))
    return found or list(_what_comes_first(build, page, level))[:1]


def level_summary(build: Build, level: int) -> str:
    """Returns a few words on what was chosen at a level: its picks, or else its numbers."""
    steps = [step for step in reversed(build.rulebook.game.build) if step.each_level]
    for step in sorted(steps, key=lambda step: not isinstance(step, Pick)):
        if isinstance(step, Pick) and (picks := step.picked(build.character, level)):
            return ", ".join(map(build.rulebook.name_of, picks))
        if isinstance(step, Points) and (spent := sum(build.scope(level).spent(step).values())):
            return f"{spent} spent"
        if isinstance(step, Roll) and (rolled := step.rolled(build.character, level)) is not None:
            return f"Rolled {rolled}"
    return ""


def _what_comes_first(build: Build, page: StepsPage, level: int) -> Iterator[Section]:
    """Yields a note of each earlier pick that the page's offers wait for."""
    for step in page.steps:
        if isinstance(step, Pick) and is_waiting(build, step, level):
            for giver in build.rulebook.game.build:
                if isinstance(giver, Pick | Write) and giver.id == step.offered_by:
                    title = f"Choose {with_article(noun_of(giver))} first"
                    advice = f"It decides which {plural_of(noun_of(step))} are on offer here."
                    yield Section(key="waiting", title=title, advice=advice)


def _is_shown(build: Build, step: BuildStep, level: int) -> bool:
    """Returns whether a step applies, or holds an answer that must stay in sight."""
    if isinstance(step, Roll) and step.together:
        return True
    if isinstance(step, Pick | Write) and step.answer(build.character, level):
        return True
    if isinstance(step, Pick) and (step.optional or step.id == GEAR):
        has_options = step.typed or step.offered_by or build.rulebook.has_any(*step.among)
        if not (has_options or step.is_question):
            return False
    return step.when.holds(build.scope(level))


def _step_sections(build: Build, step: BuildStep, level: int) -> Iterator[Section]:
    if isinstance(step, Points):
        yield points_section(build, step, level)
    elif isinstance(step, Roll):
        yield rolls_section(build, step, level)
    elif isinstance(step, Write):
        yield from write_sections(build, step)
    elif step.id == CLASS:
        yield _class_cards(build, step, level)
    else:
        yield from pick_sections(build, step, level)


def _class_cards(build: Build, step: Pick, level: int) -> Cards:
    """Returns the class cards, with advice on which suits the numbers if the class is for life."""
    cards, character = pick_cards(build, step, level), build.character
    advice, steps = [cards.advice], build.rulebook.game.build
    numbered = any(isinstance(s, Points | Roll) and s.answer(character, level) for s in steps)
    if (best := step.best) and numbered and not step.each_level:
        scopes = [build.scope(level, each) for each in build.rulebook.among(*step.among)]
        allowed = [s for s in scopes if not any(each.when.holds(s) for each in step.objections)]
        if allowed:
            advice.append(
                max(allowed, key=best.exact).fill("This character would make a good {choice}.")
            )
    if not character.levels and not build.rulebook.game.levels.lowest:
        advice.append("Choosing one takes you from level 0 to level 1.")
    return replace(cards, advice=" ".join(filter(None, advice)))


def _class_at_level(build: Build, level: int) -> Iterator[Section]:
    """Yields small class cards for a level that has no class, or whose class may change."""
    chosen = build.rulebook.class_named(level_of(build.character, max(level, 1)).class_id)
    for step in build.rulebook.game.build:
        if not (isinstance(step, Pick) and step.id == CLASS):
            continue
        if step.each_level and level and (level > 1 or not chosen):
            noun = noun_of(step)
            title, folded = f"Choose {with_article(noun)} for level {level}", ""
            if chosen:
                title, folded = f"A level of {chosen.name}", f"Take another {noun}"
            yield replace(pick_cards(build, step, level), title=title, folded=folded, small=True)
        elif build.character.levels and not chosen:
            yield replace(_class_cards(build, step, level), small=True)


def _name_form(build: Build) -> Section:
    def words(field: str, hint: str, *, long: bool = False) -> WordsField:
        def put(character: Character, text: str) -> Character:
            return character.changed(**{field: text})

        return WordsField(field.capitalize(), getattr(build.character, field), put, hint, long=long)

    def suggest(character: Character, random: Random) -> Character:
        others = [name for name in build.names if name != character.name]
        return character.changed(name=random.choice(others or build.names))

    return FormSection(
        key=NAME,
        title="Who are they?",
        shortcuts=(Shortcut("Suggest a name", suggest),),
        fields=[
            words("name", "What the others call them"),
            words("player", "Who plays them"),
            words("background", "Their story so far, if you like", long=True),
        ],
    )


def _repick(build: Build, steps: list[Pick], character: Character, random: Random) -> Character:
    """Returns the character with these steps answered afresh."""
    level, rulebook = character.level, build.rulebook
    for step in steps:
        scope = build.scope()
        if step.when.holds(scope) and random_choice.is_wanted(step, scope):
            for pick in step.picked(character, level):
                character = edits.without_chosen(character, pick, step, level, rulebook)
            cleared = build.changed(character)
            character = random_choice.filled(cleared, step, level, random).character
    return character


def _page(build: Build, key: str, steps: tuple[BuildStep, ...]) -> StepsPage:
    character, scope = build.character, build.scope()
    if key == LEVELS:
        titled = [step for step in steps if step.page]
        titled = [s for s in titled if _is_shown(build, s, character.level)] or titled[:1]
        title = in_words(list(dict.fromkeys(step.page for step in titled))).capitalize()
        summaries = (_summary(build, step) for step in titled)
        summary = next(filter(None, summaries), "") if titled else f"Level {character.level}"
        return StepsPage(LEVELS, title or "Levels", summary, steps)
    main = [step for step in steps if not _is_minor(step)] or steps
    summary = next(filter(None, (_summary(build, step) for step in main)), "")
    reminder = ""
    for step in steps:
        if isinstance(step, Write) and step.when.holds(scope):
            noun, room = noun_of(step), sum(max(fit - n, 0) for _, n, fit in rooms(step, scope))
            more = counted(room, f"more {noun}", f"more {plural_of(noun)}")
            if_wanted = ", if you want any" if step.optional else ""
            reminder = f"There is room for {more}{if_wanted}." if room else ""
    has_room = any(step.id == GEAR for step in steps) and not build.who.profile.carried
    return StepsPage(key, steps[0].page or spoken(steps[0].key), summary, steps, has_room, reminder)


def _is_minor(step: BuildStep) -> bool:
    """Returns whether answering a step is too little to tick its page."""
    return step.is_question if isinstance(step, Pick) else isinstance(step, Roll) and step.optional


def _summary(build: Build, step: BuildStep) -> str:
    character, scope, game = build.character, build.scope(), build.rulebook.game
    if isinstance(step, Write):
        names = [each.name for each in scope.answers(step)]
        if names and step.typed and not step.for_each:
            return room_status(*next(rooms(step, scope))[1:])
        return ", ".join(names)
    if step.id == GEAR:
        steps = [each for each in game.build if each.id == GEAR or getattr(each, "as_gear", False)]
        wanted = any(random_choice.is_wanted(each, scope) for each in steps)
        carried = ", ".join(each.entry.name for each in build.sheet.gear)
        return "" if wanted and not edits.own_gear(character, game) else carried or "None needed"
    if step.id == CLASS:
        first = build.rulebook.name_of(level_of(character, 1).class_id)
        return first if character.levels or game.levels.lowest else "None yet"
    if isinstance(step, Pick):
        picks = [pick for level in scope.levels(step) for pick in step.picked(character, level)]
        return ", ".join(picks if step.typed else map(build.rulebook.name_of, picks))
    values = step.targets(game.stats)
    if isinstance(step, Roll) and step.adds_to:
        spec = game.values[step.adds_to]
        total = f"{build.who.number(step.adds_to)} {spec.brief}"
        return total if step.when.holds(scope) else ""
    if isinstance(step, Roll):
        rolls = (step.rolled(character, character.level, value) for value in values or ("",))
        return " ".join(str(each) for each in rolls if each is not None)
    begun = any(step.answer(character, level) for level in scope.levels(step))
    return " / ".join(game.values[v].shown(build.who.explain(v).value) for v in values) * begun
