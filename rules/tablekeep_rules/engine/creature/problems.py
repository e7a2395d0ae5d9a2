"""Finds what is unfinished, illegal or pointless in a build. It is said, and never enforced."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.syntax import FormulaError
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.build_problems import step_problems
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.problem import Kind, Problem
from tablekeep_rules.engine.creature.profile import Feature, PendingChoice
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.written import misfilled
from tablekeep_rules.limits import MAX_CHAIN
from tablekeep_rules.packs.build_steps import CLASS, GEAR, Pick
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook

# Of a game's own mistakes, a sheet names this many.
_MOST_MISTAKES = 3
_DETERMINERS = ("its ", "your ", "their ", "the ", "a ", "an ")


def problems_of(creature: Creature) -> list[str]:
    return [str(problem) for problem in placed_problems(creature)]


def is_unfinished(creature: Creature) -> bool:
    """Returns whether a character still has points to spend, rolls to make or things to choose."""
    is_built = isinstance(creature.profile.source, Character)
    return is_built and any(each.kind == "open" for each in placed_problems(creature))


def placed_problems(creature: Creature) -> list[Problem]:
    profile, game = creature.profile, creature.rulebook.game_pack
    if game.obstacle:
        return [Problem(game.obstacle)]
    rested = Creature.in_state(profile)
    found = [Problem(str(each)) for each in game.mistakes if each.disables][:_MOST_MISTAKES]
    found += _homebrew_problems(creature)
    # A fusion is not built, and its members' problems are on their own sheets.
    if isinstance(profile.source, Character) and not profile.source.fused_from:
        found += step_problems(rested)
        for step, said in misfilled(profile.source, rested.rulebook):
            found.append(Problem(said, "illegal", step))
        found += _repeats(profile.source, rested)
        found += _open_choices(rested)
        found += _prerequisites(profile.source, rested)
        found += pointless(rested)
        for nth, better in profile.displaced.items():
            said = f"{profile.carried[nth].entry.name} {does_not_count(better)}"
            found.append(Problem(said, "pointless", GEAR))
    allowed = profile.source.allowed if isinstance(profile.source, Character) else ()
    return [each for each in dict.fromkeys(found) if each not in allowed]


def does_not_count(better: Entry) -> str:
    return f"does not count while {better.name} is worn in the same place."


def _homebrew_problems(creature: Creature) -> Iterator[Problem]:
    profile, rulebook = creature.profile, creature.rulebook
    for missing in profile.missing:
        unknown = f"“{missing}” is not in any pack that is switched on."
        if rulebook.game_pack.file:
            remedy = f'If it was renamed, write id = "{missing}" under its new name.'
            unknown = f"“{missing}” is not in these rules for {rulebook.game.name}. {remedy}"
        yield Problem(f"{rulebook.why_missing(missing) or unknown} The choice is kept.")
    for carried in profile.source.homebrew:
        entry = rulebook.entries.get(str(carried.get("id")))
        if entry and entry.pack != carried.get("pack", entry.pack):
            yield Problem(f"{entry.name} follows this table’s rules, not the version it came with.")
    if rulebook.game_pack.file or any(feature.entry.pack for feature in profile.features):
        for value in rulebook.game.values:
            creature.explain(value)
    for value in sorted(profile.circular):
        name = rulebook.game.name_of(value)
        yield Problem(f"Homebrew makes {name} depend on itself. The loop is cut after one pass.")
    if profile.has_long_chain:
        yield Problem(
            f"A value is worked out through more than {MAX_CHAIN} other numbers in a row. "
            "The chain is cut there, so the values in it may be wrong."
        )


def unmet(entry: Entry, creature: Creature) -> list[str]:
    """Returns the prerequisites of an entry that the creature lacks."""
    lacking = [creature.rulebook.name_of(each) for each in entry.after if not creature.has(each)]
    return lacking + [each.text for each in entry.requires if not each.test.holds(Scope(creature))]


def _prerequisites(character: Character, now: Creature) -> Iterator[Problem]:
    """Yields unmet prerequisites, judged at the level of the pick unless it may be saved."""
    profile, rulebook = now.profile, now.rulebook
    saved = {step.id for step in rulebook.game.build if isinstance(step, Pick) and step.saved}
    for feature in (*map(Feature, profile.classes), *profile.features):
        entry = feature.entry
        if not (entry.requires or entry.after):
            continue
        lacking, (step, levels) = unmet(entry, now), place_of(feature, now)
        for what in lacking:
            yield Problem(f"{entry.name} needs {what}.", "illegal", step, levels)
        for level in levels if step not in saved and levels != [character.level] else ():
            taken_at = {each: profile.built_by.get(each, ("", []))[1] for each in entry.after}
            late = [rulebook.name_of(each) for each, at in taken_at.items() if at > [level]]
            if entry.requires:
                earlier = character.changed(levels=character.levels[:level])
                late = unmet(entry, Creature.of(earlier, rulebook))
            for what in (each for each in late if each not in lacking):
                yield Problem(
                    f"{entry.name} needs {what} by level {level}.", "illegal", step, levels
                )


def place_of(feature: Feature, creature: Creature) -> tuple[str, list[int]]:
    """Returns the build step that brought a feature, and the level if it was picked at one."""
    root = feature.root
    usual = {CLASS: CLASS, "item": GEAR}.get(root.entry.kind, "")
    return creature.profile.built_by.get(root.key, (usual, []))


def _about_answer(
    pending: PendingChoice, who: Creature, text: str, kind: Kind = "illegal"
) -> Problem:
    step_id = f"choices.{pending.key}"
    if any(step.id == step_id for step in who.rulebook.game.build):
        return Problem(text, kind, step_id)
    return _about(pending.feature, who, text, kind)


def _about(feature: Feature, creature: Creature, text: str, kind: Kind = "illegal") -> Problem:
    return Problem(text, kind, *place_of(feature, creature))


def pointless(creature: Creature) -> list[Problem]:
    scope = Scope(creature)
    return [
        _about(owned.feature, creature, scope.fill(owned.rule.text), "pointless")
        for owned in creature.active_rules.cautions
        if owned.rule.about == "sheet" and scope.allows(owned)
    ]


def answers_to(pending: PendingChoice, rulebook: Rulebook) -> list[str]:
    """Returns the ids or words that a choice offers."""
    return [*(entry.id for entry in rulebook.among(*pending.choice.among)), *pending.choice.options]


def _open_choices(creature: Creature) -> Iterator[Problem]:
    given: Counter[tuple[str, str]] = Counter()
    rulebook = creature.rulebook
    for pending in creature.profile.pending_choices:
        what = pending.choice.name.lower()
        whose = "" if pending.entry.kind == "basics" else f" for {pending.entry.name}"
        if not pending.answer:
            if pending.choice.needed.holds(Scope(creature)):
                named = what if what.startswith(_DETERMINERS) else f"the {what}"
                yield _about_answer(pending, creature, f"Choose {named}{whose}.", "open")
        elif pending.choice.free == "dice":
            try:
                plain_dice(pending.answer)
            except FormulaError:
                said = f"“{pending.answer}” cannot be read as dice{whose}. Try something like 2d6."
                yield _about_answer(pending, creature, said)
        elif not pending.choice.free:
            if pending.answer not in answers_to(pending, rulebook) + creature.profile.missing:
                said = f"“{pending.answer}” is not a {what} on offer{whose}."
                yield _about_answer(pending, creature, said)
            is_mode = not creature.profile.modes.keys().isdisjoint(pending.choice.among)
            twin = ("" if is_mode else pending.entry.id, pending.answer)
            given[twin] += 1
            if given[twin] > 1 and pending.choice.needed.holds(Scope(creature)):
                said = (
                    f"{rulebook.name_of(pending.answer)} is chosen twice, which does nothing more."
                )
                yield _about_answer(pending, creature, said, "pointless")


def _repeats(character: Character, creature: Creature) -> Iterator[Problem]:
    given = {each.entry.id: each.granted_by for each in creature.profile.features}
    for step in creature.rulebook.game.build:
        if not (isinstance(step, Pick) and step.grants and step.count):
            continue
        picks = Counter(p for n in step.levels(character, 0) for p in step.picked(character, n))
        for pick, times in picks.items():
            entry, giver = creature.rulebook.entries.get(pick), given.get(pick)
            if entry and not entry.repeats and (giver or times > 1):
                levels = step.levels_picking(character, pick) * step.each_level
                if giver:
                    said = f"already comes with {giver.entry.name}, so the pick is wasted."
                    yield Problem(f"{entry.name} {said}", "pointless", step.id, levels)
                else:
                    yield Problem(
                        f"{entry.name} can be taken only once.", "illegal", step.id, levels
                    )


def objections(who: Creature) -> list[str]:
    """Returns the warnings that a GM can waive. A choice that is merely open is not one."""
    problems = () if who.rulebook.game_pack.obstacle else placed_problems(who)
    return [str(each) for each in problems if each.kind != "open"]
