"""Lists the entries that a step, or an entry's question, offers to a character."""

from __future__ import annotations

from tablekeep_rules.building.preview import Build
from tablekeep_rules.engine.creature.build_problems import givers
from tablekeep_rules.engine.creature.build_scope import gear_step, offers
from tablekeep_rules.engine.creature.problems import answers_to
from tablekeep_rules.engine.creature.profile import PendingChoice
from tablekeep_rules.engine.creature.written import suggestions
from tablekeep_rules.packs.build_steps import GEAR, Pick, Write
from tablekeep_rules.packs.entries import Entry, Plain, id_of, spoken
from tablekeep_rules.packs.rulebook import Rulebook


def offered(build: Build, step: Pick, level: int) -> list[Entry]:
    """Returns what a step has on offer at a level, with what was picked there."""
    rulebook, scope = build.rulebook, build.scope(level)
    if step.id == GEAR:
        return _gear(build, step)
    if not step.when.holds(scope):
        ids = []
    elif step.offered_by:
        ids = [each for giver in givers(step, scope) for each in offers(giver, step, build.who)]
    else:
        ids = [each.id for each in rulebook.among(*step.among)] if step.among else []
    entries = [entry for each in dict.fromkeys(ids) if (entry := rulebook.entries.get(each))]
    if step.count is None:
        return entries
    own = step.picked(build.character, level)
    held = {feature.entry.id for feature in build.who.profile.features}.difference(own)
    others = [each for each in dict.fromkeys(own) if each not in {entry.id for entry in entries}]
    return [
        *(entry for entry in entries if entry.repeats or entry.id not in held),
        *(rulebook.entries.get(each) or _missing(each) for each in others),
    ]


def suggested(build: Build, step: Write, stat: str) -> list[Entry]:
    """Returns the stock entries for one list of a write step that are not yet written there."""
    written = build.scope().answers(step)
    held = {id_of(each.name) for each in written if each.own.get(step.for_each, "") == stat}
    return [
        entry
        for entry in suggestions(step.template, build.rulebook)
        if entry.own.get(step.for_each, "") == stat
        and (entry.repeats or id_of(entry.name) not in held)
    ]


def replies(pending: PendingChoice, rulebook: Rulebook) -> list[Entry]:
    """Returns the answers that a question offers. A plain word is dressed as an entry."""
    return [
        Plain.model_construct(kind="basics", id=each, name=spoken(each))
        if each in pending.choice.options
        else rulebook.entries[each]
        for each in answers_to(pending, rulebook)
    ]


def _gear(build: Build, step: Pick) -> list[Entry]:
    """Returns the items that no other pick has granted, with those that a class names first."""
    game, scope = build.rulebook.game, build.scope()
    packages = [each for each in game.build if isinstance(each, Pick) and each.as_gear]
    packed = {key for each in packages for entry in scope.answers(each) for key in entry.granted}
    named = {each for chosen in build.who.profile.classes for each in chosen.proficient}
    items = [
        item
        for item in build.rulebook.among(*step.among)
        if item.kind == "item" and item.id not in packed and gear_step(item, game) is step
    ]
    return sorted(items, key=lambda item: item.id not in named)


def _missing(entry_id: str) -> Entry:
    text = "It is not in the rules that are in use."
    return Plain.model_construct(id=entry_id, name=spoken(entry_id), text=text)
