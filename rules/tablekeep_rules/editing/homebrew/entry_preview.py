"""Tries an entry on a sample character, to show what changes on the sheet and how it plays."""

from __future__ import annotations

from typing import NamedTuple

from tablekeep_rules.building.changes import differences
from tablekeep_rules.documents.character import Character, Gear, Level
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.editing.homebrew.example_fights import story_of
from tablekeep_rules.engine.creature.edits import with_gear_changed
from tablekeep_rules.engine.creature.entry_numbers import worked_line
from tablekeep_rules.engine.creature.profile import Feature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.written import with_written
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.build_steps import Pick, Roll, Write
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import Sheet


class EntryTrial(NamedTuple):
    """What an entry did to a sample character's sheet, and in a practice fight."""

    # Such as "Reaction" and its cost.
    labels: list[str]
    worked: str
    changes: list[str]
    story: list[str]


def tried(entry: Entry, sample: Character, rulebook: Rulebook) -> EntryTrial:
    """Returns what an entry does for a sample character. The rulebook must hold the entry."""
    sample = _without(entry, sample.changed(state=PlayState(), homebrew=()), rulebook)
    given = _given(entry, sample, rulebook)
    before, after = Sheet.of(sample, rulebook), Sheet.of(given, rulebook)
    # Where players write such entries, theirs follows this one under an id of its own.
    written = (each for own in after.who.profile.written.values() for each in own)
    entry = next((each for each in written if each.rules and each.rules is entry.rules), entry)
    feature = next((each for each in after.who.profile.features if each.entry.id == entry.id), None)
    shown = next((each for each in after.abilities if each.entry.id == entry.id), None)
    worked = worked_line(entry, Scope(after.who).within(feature or Feature(entry)))
    labels = [describe.use_text(entry), describe.cost_text(entry, rulebook.game)]
    return EntryTrial(
        list(filter(None, labels)) if entry.kind == "ability" else [],
        shown.worked if shown else worked,
        differences(before, after),
        story_of(entry, given, rulebook),
    )


def _without(entry: Entry, sample: Character, rulebook: Rulebook) -> Character:
    for step in rulebook.game.build:
        for level in step.levels(sample, rulebook.game.levels.lowest):
            if isinstance(step, Pick) and step.grants and entry.id in step.picked(sample, level):
                others = [pick for pick in step.picked(sample, level) if pick != entry.id]
                sample = step.with_answer(sample, level, others)
            elif isinstance(step, Roll) and step.each_level and level and entry.kind == "class":
                # The new class has rolled nothing, so both take the average.
                sample = step.with_answer(sample, level, None)
    return sample.changed(gear=tuple(each for each in sample.gear if each.id != entry.id))


def _given(entry: Entry, sample: Character, rulebook: Rulebook) -> Character:
    match entry.kind:
        case "item":
            item = Gear(id=entry.id, equipped=False)
            carrying = sample.changed(gear=(item, *sample.gear))
            return with_gear_changed(carrying, item, rulebook, equipped=True)
        case "class":
            level = Level.model_construct(class_id=entry.id)
            return sample.changed(levels=(level,) * max(sample.level, 1))
        case "condition":
            return sample.changed(state=PlayState(effects=(Effect(entry.id, "", "turns", 2),)))
    for step in rulebook.game.build:
        if isinstance(step, Write) and step.template == entry.kind:
            return with_written(sample.with_answer(step.id, ()), step.id, entry.name, rulebook)
        if isinstance(step, Pick) and entry.kind in step.among and (step.grants or step.as_gear):
            at = int(step.each_level)
            held = step.picked(sample, at)
            sample = sample.changed(gear=()) if step.as_gear else sample
            return step.with_answer(sample, at, (*held, entry.id) if step.count else entry.id)
    return sample.changed(granted=(*sample.granted, entry.id))
