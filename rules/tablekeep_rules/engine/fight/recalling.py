"""Brings back the steps that were played before a fight was opened, from its log's records.

A step comes back only if playing it again says what the log says and leads to the fight that came
next. So changed rules or a damaged log end the recall, and never change the past.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedCombatant, SavedFight
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands import alone, attacked, group, hazards, quoted
from tablekeep_rules.engine.creature.profile import Profile
from tablekeep_rules.engine.fight import harm_kinds, shorthand
from tablekeep_rules.engine.fight.draft import Answer, Draft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.history import LogEntry, Step
from tablekeep_rules.engine.fight.saving import (
    choices_of,
    resumed,
    resumed_combatant,
    sheet_state_of,
)
from tablekeep_rules.engine.procedures import reactions
from tablekeep_rules.errors import TablekeepError

_WITH_COMMANDS = (
    commands,
    alone,
    attacked,
    group,
    harm_kinds,
    hazards,
    quoted,
    reactions,
    shorthand,
)
# The only classes that a log can name.
COMMANDS: dict[str, Any] = {
    each.__name__: each
    for module in _WITH_COMMANDS
    for each in vars(module).values()
    if isinstance(each, type) and issubclass(each, tuple) and hasattr(each, "run")
}
_UNUSABLE = (TablekeepError, ValueError, TypeError, LookupError, AttributeError, RecursionError)

# The saved fields of each combatant, by id and in turn order.
_Roster = dict[str, dict[str, Any]]


def earlier_steps(log: Sequence[LogEntry], fight: Fight) -> Iterator[Step]:
    """Yields the steps that led to the fight, the latest first, for as long as they can be."""
    end = len(log)
    # A rest after the fight is logged, but is no step of it.
    while fight.ended and end and not log[end - 1].record:
        end -= 1
    rosters, later = _rosters(log[:end]), fight
    later_roster: _Roster = {}
    with suppress(*_UNUSABLE):
        for place in reversed(range(end)):
            entry, roster = log[place], rosters[place]
            same = {key for key in roster if roster[key] is later_roster.get(key)}
            before = _fight(entry.record["fight"], roster, later, same)
            answers = _read(dict[str, Answer], entry.record["answers"])
            draft = Draft(before, _read(commands.Command, entry.record["command"]), answers)
            if draft.open or tuple(draft.lines) != entry.lines or not _agree(draft.after, later):
                return
            yield Step.of(draft, entry, place)
            later, later_roster = before, roster


def unfinished(record: str) -> tuple[commands.Command, dict[str, Answer]] | None:
    """Returns the command and the answers that were written down, unless they are damaged."""
    with suppress(*_UNUSABLE):
        command, answers = json.loads(record)
        return _read(commands.Command, command), _read(dict[str, Answer], answers)
    return None


def _rosters(log: Sequence[LogEntry]) -> list[_Roster]:
    """Returns who was there before each entry. It is empty where a record is missing or damaged."""
    rosters: list[_Roster] = [{}]
    for entry in log:
        last, roster = rosters[-1], {}
        with suppress(*_UNUSABLE):
            changed = entry.record["combatants"]
            roster = {
                key: {"source": last.get(key, {}).get("source"), **changed[key]}
                if key in changed
                else last[key]
                for key in entry.record.get("order", last)
            }
        rosters.append(roster)
    return rosters[1:]


def _fight(fields: dict[str, Any], roster: _Roster, later: Fight, same: set[str]) -> Fight:
    """Returns a recorded fight, which shares with the `later` one all that is the same."""
    file = SavedFight.model_validate({**fields, "system": later.rulebook.system})
    saved = {key: SavedCombatant.model_validate(roster[key]) for key in roster.keys() - same}
    sources = [later[key].profile.source if key in same else saved[key].source for key in roster]
    fight = resumed(file, later.rulebook, lambda _: None)
    fight.rulebook, fight.acting = later.rulebook.carrying(sources), file.acting
    for key in roster:
        known = later.combatants.get(key)
        if known and key in same and known.rulebook is fight.rulebook:
            fight.combatants[key] = known
        else:
            each = saved.get(key) or SavedCombatant.model_validate(roster[key])
            fight.combatants[key] = resumed_combatant(each, _profile(each, fight, known), file)
    return fight


def _profile(saved: SavedCombatant, fight: Fight, later: Combatant | None) -> Profile:
    source = saved.source
    sheet = later and (choices_of(later.profile.source), sheet_state_of(later))
    if later and later.rulebook is fight.rulebook and sheet == (source, saved.sheet_state):
        return later.profile
    if isinstance(source, Character):
        source = source.changed(state=saved.sheet_state)
    return Profile(source, fight.rulebook)


def _agree(played: Fight, later: Fight) -> bool:
    """Returns whether two fights are the same, but for what an edited sheet has brought in."""
    moments = ((each.round, each.acting, each.ended, *each.combatants) for each in (played, later))
    return len(set(moments)) == 1 and all(
        (who.wounds, who.effects) == (other.wounds, other.effects)
        or sheet_state_of(who) != sheet_state_of(other)
        or who.max_hp != other.max_hp
        for who, other in zip(played, later, strict=True)
    )


def _read(kind: Any, saved: Any) -> Any:
    """Returns a command or a part of one, checked against its type."""
    if kind is commands.Command:
        command = COMMANDS[saved["do"]]
        kinds = _kinds_of_fields(saved["do"])
        given = {
            name: _read(kinds[name], each)
            for name, each in saved.items()
            if name != "do" and each != command._field_defaults.get(name, ...)
        }
        return command(**given)
    if kind == tuple[commands.Command, ...]:
        return tuple(_read(commands.Command, each) for each in saved)
    return plain_dice(saved) if kind is Dice else _adapter(kind).validate_python(saved)


@cache
def _kinds_of_fields(command: str) -> dict[str, Any]:
    return get_type_hints(COMMANDS[command])


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
