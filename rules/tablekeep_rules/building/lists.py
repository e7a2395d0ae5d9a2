"""The builder's sections for steps in which the player writes entries."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tablekeep_rules.building import edits
from tablekeep_rules.building.cards import option
from tablekeep_rules.building.offered import suggested
from tablekeep_rules.building.preview import Build
from tablekeep_rules.building.sections import (
    AnyField,
    CardOption,
    Cards,
    ListRow,
    ListSection,
    MenuField,
    Section,
    WholeNumberField,
    WordsField,
)
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature import written
from tablekeep_rules.engine.creature.build_problems import noun_of, rooms
from tablekeep_rules.packs.build_steps import UNLIMITED, Preset, Write
from tablekeep_rules.packs.entries import Entry, spoken
from tablekeep_rules.packs.kinds import FieldSpec
from tablekeep_rules.views.own_names import weapon_tags
from tablekeep_rules.wording import capitalised, plural_of


def write_sections(build: Build, step: Write) -> Iterator[Section]:
    """Yields a list of what has been written, or one for each stat, with the pack's suggestions."""
    scope, rulebook, level = build.scope(), build.rulebook, build.character.level
    entries, advice = scope.answers(step), " ".join(scope.said(step.advice))
    for stat, taken, room in rooms(step, scope):
        noun = f"{rulebook.game.values[stat].name} {noun_of(step)}" if stat else noun_of(step)
        rows = {
            n: each for n, each in enumerate(entries) if each.own.get(step.for_each, "") == stat
        }
        filed = {step.for_each: stat} if stat else {}
        listing = ListSection(
            key=f"{step.id}-{stat}" if stat else step.id,
            title=scope.fill(step.title) or plural_of(capitalised(noun)),
            advice=advice,
            status=room_status(taken, room) if step.count else "",
            left=0 if room == UNLIMITED or not step.when.holds(scope) else room - taken,
            noun=noun,
            lines=[],
            add=lambda who, name, filed=filed: written.with_written(  # type: ignore[misc]
                who, step.id, name, rulebook, filed
            ),
        )
        advice = ""
        if not step.typed:
            yield replace(
                listing,
                lines=[_row(build, step, *each) for each in rows.items()],
                suggestions=[_card(build, step, each) for each in suggested(build, step, stat)],
            )
            continue
        counted = {e.name: n for n, e in rows.items() if step.counts.holds(build.scope(level, e))}
        stock = written.suggestions(step.template, rulebook)
        stock = [each for each in stock if each.own.get(step.for_each, "") == stat]
        stock.sort(key=lambda each: [each.own.get(field, "") for field in step.fields])
        yield Cards(
            key=listing.key,
            title=listing.title,
            advice=listing.advice,
            status=listing.status,
            left=listing.left,
            options=[_card(build, step, each, counted.get(each.name)) for each in stock],
        )
        on_cards = {counted.get(each.name) for each in stock}
        lines = [_row(build, step, n, each) for n, each in rows.items() if n not in on_cards]
        key = f"own-{listing.key}"
        yield ListSection(key=key, title=step.typed, noun=noun, lines=lines, add=listing.add)


def room_status(taken: int, room: int) -> str:
    """Returns how full a list is, in a few words."""
    return f"{taken} known" if room == UNLIMITED else f"{taken} of {room}"


def _card(build: Build, step: Write, entry: Entry, index: int | None = None) -> CardOption:
    """Returns a suggestion's card. `index` is its place among the written entries, if any."""
    rulebook, level = build.rulebook, build.character.level
    take = partial(edits.with_chosen, entry=entry, step=step, level=level, rulebook=rulebook)
    drop = partial(written.without_written, step_id=step.id, index=index or 0, rulebook=rulebook)
    tagline = partial(build.scope(level, entry).fill, step.tagline)
    card = option(build, entry, take, drop, chosen=index is not None, tagline=tagline)
    lists = {heading: entry.own.get(field) for heading, field in step.excerpts.items()}
    quoted = [(key, lines[0]) for key, lines in lists.items() if lines and isinstance(lines, tuple)]
    return replace(card, gives=(*card.gives, *quoted))


def _row(build: Build, step: Write, index: int, entry: Entry) -> ListRow:
    def change(character: Character, value: Any, *, field: str) -> Character:
        return written.with_written_changed(character, step.id, index, {field: value})

    answer = build.character.written(step.id)[index]
    kind = build.rulebook.game.kinds.get(entry.kind)
    name = str(answer.get("name", ""))
    fields: list[AnyField] = [
        WordsField(noun_of(step).capitalize(), name, partial(change, field="name"))
    ]
    if step.presets:
        fields.append(_presets(build, step, index, entry))
    specs = kind.fields if kind else {}
    usual = [key for key in specs if key != step.for_each and not step.presets] or ["text"]
    for key in step.fields or usual:
        spec, put = specs.get(key, FieldSpec()), partial(change, field=key)
        value = entry.own.get(key, answer.get(key, ""))
        if field := _field(build, spec.name or spoken(key), spec, value, put):
            fields.append(field)
    notes = build.scope(build.character.level, entry).said(step.notes)
    checks = build.who.active_rules.checks.items()
    keys = {
        key for key, owned in checks if (owned.entry.id, owned.entry.own) == (entry.id, entry.own)
    }
    notes += [check.roll.dice.short for check in build.sheet.checks if check.key in keys]
    remove = partial(written.without_written, step_id=step.id, index=index, rulebook=build.rulebook)
    return ListRow(fields, "".join(notes[:1]), remove)


def _field(build: Build, name: str, spec: FieldSpec, value: Any, put: Any) -> AnyField | None:
    """Returns the control for a field, or None for a list, which is edited on the sheet."""
    game = build.rulebook.game
    match spec.type:
        case "number":
            return WholeNumberField(name, value, put, max(spec.least, -999), min(spec.most, 999))
        case "text" | "dice":
            return WordsField(name, str(value), put, spec.help or name)
        case "flag":
            options = (("", f"Not {name.lower()}"), ("yes", name))
            return MenuField(
                name, "yes" * value, lambda who, chosen: put(who, bool(chosen)), options
            )
        case "choice":
            return MenuField(name, value, put, tuple(spec.options.items()))
        case "stat":
            return MenuField(
                name, value, put, tuple((key, game.values[key].name) for key in game.stats)
            )
        case "attack":
            tied = {value: spoken(value), "": "Any attack"} | weapon_tags(build.who)
            return MenuField(name, value, put, tuple(tied.items()))
        case "entry":
            named = ((each.id, each.name) for each in build.rulebook.among(spec.kind))
            return MenuField(name, value, put, (("", "None"), *named))
    return None


def _weapon_presets(build: Build, step: Write) -> list[Preset]:
    """Returns a copy, for each weapon, of the first preset that fills in an "attack" field."""
    fields = build.rulebook.game.kinds[step.template].fields
    for preset in step.presets:
        for key in (key for key in preset.fields if key in fields and fields[key].type == "attack"):
            return [
                preset.model_copy(
                    update={"name": f"Only {name}", "fields": preset.fields | {key: tag}}
                )
                for tag, name in weapon_tags(build.who).items()
            ]
    return []


def _presets(build: Build, step: Write, index: int, entry: Entry) -> MenuField:
    """Returns a menu of presets, set to the last that the entry matches, on offer or not."""
    presets = {each.name: each for each in (*step.presets, *_weapon_presets(build, step))}
    cleared = {field: None for each in step.presets for field in each.fields}
    matching = [name for name, each in presets.items() if each.fields.items() <= entry.own.items()]
    current = "".join(matching[-1:])
    scope = build.scope(build.character.level, str(entry.own.get(step.for_each, "")))
    names = [name for name, each in presets.items() if name == current or each.when.holds(scope)]

    def put(character: Character, name: str) -> Character:
        changes = cleared | presets[name].fields
        return written.with_written_changed(character, step.id, index, changes)

    return MenuField(step.menu, current, put, tuple((name, name) for name in names))
