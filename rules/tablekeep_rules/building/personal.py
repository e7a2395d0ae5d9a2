"""The few sections of the builder that one click on a sheet calls for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tablekeep_rules.building import edits
from tablekeep_rules.building.cards import entry_cards, pick_cards
from tablekeep_rules.building.lists import write_sections
from tablekeep_rules.building.offered import replies
from tablekeep_rules.building.preview import Build
from tablekeep_rules.building.sections import AnyField, FormSection, MenuField, Section, WordsField
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.engine.creature.active_rules import ATTACK
from tablekeep_rules.engine.creature.edits import with_gear_changed
from tablekeep_rules.engine.creature.profile import Feature, PendingChoice, Profile
from tablekeep_rules.engine.procedures.plan import is_named_by_choice, weapon_name
from tablekeep_rules.packs.build_steps import Pick, Write
from tablekeep_rules.views.lines import attack_lines
from tablekeep_rules.views.own_names import rule_name_of


class PersonalForm(NamedTuple):
    """A title, and the sections under it for the character as it is at any moment."""

    title: str
    sections: Callable[[Build], list[Section]]


def with_own_name(character: Character, name: str, *, key: str) -> Character:
    """Returns the character with its own name for something, or with the rule's for a blank."""
    others = {each: own for each, own in character.own_names.items() if each != key}
    return character.changed(own_names=others | {key: name} if name.strip() else others)


def line_form(build: Build, name_key: str) -> PersonalForm | None:
    """Returns the name and the questions of the attack or ability on a line of the sheet."""
    features, key, usual = build.who.profile.features, name_key, ""
    if weapon := build.who.active_rules.weapons.get(name_key.removeprefix(ATTACK)):
        key = weapon.feature.name_key
    if weapon and name_key.startswith(ATTACK):
        if weapon.rule.label:
            usual = rule_name_of(weapon, build.rulebook) or weapon_name(weapon)
        elif weapon.feature.chosen_for:
            key = weapon.feature.chosen_for.name_key
    if not (feature := next((each for each in features if each.name_key == key), None)):
        return None

    def sections(now: Build) -> list[Section]:
        name = _own_name(now, name_key, usual) if usual else None
        return _feature_sections(now, key, name)

    return PersonalForm(
        usual or build.rulebook.entries.get(feature.entry.id, feature.entry).name, sections
    )


def slot_form(build: Build, stat: str) -> PersonalForm | None:
    """Returns the list of what is written under one stat."""
    steps = [
        each for each in build.rulebook.game.build if isinstance(each, Write) and each.for_each
    ]

    def sections(now: Build) -> list[Section]:
        lists = ((step, each) for step in steps for each in write_sections(now, step))
        return [each for step, each in lists if each.key.endswith(f"{step.id}-{stat}")]

    return PersonalForm(build.rulebook.game.name_of(stat), sections) if steps else None


def entry_form(build: Build, entry_id: str) -> PersonalForm:
    """Returns the cards that take or drop an entry of a tree, and the questions of each copy."""
    entry, among = build.rulebook.entries[entry_id], build.rulebook.among
    picks = (each for each in build.rulebook.game.build if isinstance(each, Pick) and each.among)
    step = next((each for each in picks if entry in among(*each.among)), None)

    def sections(now: Build) -> list[Section]:
        found: list[Section] = []
        if step:
            level = now.character.level
            taken = step.levels_picking(now.character, entry_id) if step.each_level else []
            cards = [
                replace(
                    next(entry_cards(now, entry, step, at)),
                    make_tagline=partial(str, f"Taken at level {at}"),
                )
                for at in dict.fromkeys(taken)
                if at != level
            ]
            if entry.repeats or not cards:
                cards += entry_cards(now, entry, step, level)
            title = "Click it again to drop it" if cards[0].chosen else "Click it to take it"
            found.append(replace(pick_cards(now, step, level), title=title, options=cards))
        copies = (each.name_key for each in now.who.profile.features if each.entry.id == entry_id)
        return found + [
            each for key in dict.fromkeys(copies) for each in _feature_sections(now, key)
        ]

    return PersonalForm(entry.name, sections)


def _feature_sections(build: Build, key: str, name: WordsField | None = None) -> list[Section]:
    """Returns a feature's form, headed by what its attacks come to."""
    profile = build.who.profile
    if not (feature := next((each for each in profile.features if each.name_key == key), None)):
        return []
    attacks = [
        (attack.plan.weapon, line.figure)
        for attack, line in zip(build.sheet.attacks, attack_lines(build.sheet), strict=True)
        if key in (each.name_key for each in _with_its_power(attack.plan.weapon.feature))
    ]
    fields: list[AnyField] = []
    if not any(is_named_by_choice(weapon) for weapon, _ in attacks):
        fields.append(
            name or _gear_name(build, feature) or _own_name(build, key, feature.entry.name)
        )
    fields += [_answer(build, each) for each in profile.pending_choices if each.feature is feature]
    title = attacks[0][1] if attacks else "Make it yours"
    return [FormSection(key=f"{key}-{len(fields)}", title=title, fields=fields)]


def _with_its_power(feature: Feature) -> list[Feature]:
    return [feature, feature.chosen_for] if feature.chosen_for else [feature]


def _own_name(build: Build, key: str, usual: str) -> WordsField:
    own = build.character.own_names.get(key, "")
    return WordsField("Your name for it", own, partial(with_own_name, key=key), usual)


def _gear_name(build: Build, feature: Feature) -> WordsField | None:
    """Returns the name of a listed item, which stays with it when it is stowed or handed on."""
    listed, rulebook = build.rulebook.entries.get(feature.entry.id), build.rulebook
    if listed is None or feature.granted_by:
        return None
    alike = (f for f in build.who.profile.features if f.entry.id == listed.id and not f.granted_by)
    nth = [each.key for each in alike].index(feature.key)

    def carried(profile: Profile) -> list[Gear]:
        held = [gear for gear, _ in profile.carried if gear.id == listed.id and gear.equipped]
        return held[nth : nth + 1]

    def put(character: Character, name: str) -> Character:
        for gear in carried(Profile(character, rulebook)):
            character = with_gear_changed(character, gear, rulebook, name=name * bool(name.strip()))
        return character

    found = carried(build.who.profile)
    return WordsField("Your name for it", found[0].name, put, listed.name) if found else None


def _answer(build: Build, pending: PendingChoice) -> AnyField:
    choice, put = pending.choice, partial(edits.with_answer, key=pending.key)
    if choice.free:
        return WordsField(choice.name, pending.answer, put, choice.default, choice.options)
    usual = choice.default * choice.optional
    options = [("", "Not chosen")] * (not usual)
    options += [(each.id, each.name) for each in replies(pending, build.rulebook)]
    return MenuField(choice.name, pending.answer or usual, put, tuple(options))
