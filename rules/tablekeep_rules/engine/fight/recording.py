"""Writes down a step for its log entry, so that it can be corrected after a restart.

A record has the command, its answers, and the fight as it stood before. Of that fight it holds only
what differs from the record before, so a log grows by what happens and not by who is there.
"""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedCombatant
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.saving import AS_IN_PLAY, choices_of, sheet_state_of

_RESTED = PlayState()
_OF_THE_FIGHT = (
    "round",
    "acting",
    "ended",
    "outcome",
    "hours",
    "serial",
    "threat",
    "later_threats",
)


def record_of(draft: Draft, earlier: Fight | None) -> dict[str, Any]:
    """Returns a draft's record. `earlier` is the fight in the record before, if that is known."""
    fight, known = draft.before, earlier.combatants if earlier else {}
    record = {
        "command": _plain(draft.command),
        "answers": _plain(draft.answers),
        "fight": {name: _plain(value) for name in _OF_THE_FIGHT if (value := getattr(fight, name))},
        "combatants": {
            who.id: _combatant(who, known.get(who.id))
            for who in fight
            if who is not known.get(who.id)
        },
    }
    if not earlier or list(known) != list(fight.combatants):
        record["order"] = list(fight.combatants)
    return record


def unfinished_record(draft: Draft) -> str:
    """Returns a draft's command and its answers so far, for `recalling.unfinished`."""
    return json.dumps([_plain(draft.command), _plain(draft.answers)])


def _combatant(who: Combatant, earlier: Combatant | None) -> dict[str, Any]:
    """Returns the fields of a `SavedCombatant`. Making one for each of a group would be felt."""
    usual = _usual_fields()
    fields = {name: _plain(value) for name in usual if (value := getattr(who, name)) != usual[name]}
    fields["max_hp"] = who.max_hp
    for name, state in (("state", who.state), ("sheet_state", sheet_state_of(who))):
        if state is not None:
            fields[name] = {} if state == _RESTED else _written(state)
    if not (earlier and earlier.profile.source is who.profile.source):
        fields["source"] = _plain(choices_of(who.profile.source))
    return fields


@cache
def _usual_fields() -> dict[str, object]:
    return {name: SavedCombatant.model_fields[name].default for name in AS_IN_PLAY}


def _written(state: PlayState) -> Any:
    return _states().dump_python(state, mode="json", exclude_defaults=True, by_alias=True)


@cache
def _states() -> TypeAdapter[PlayState]:
    return TypeAdapter(PlayState)


def _plain(value: Any) -> Any:
    """Returns a command, an answer or a part of one as JSON holds it."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Character):
        value = choices_of(value).changed(state=value.state)
    if isinstance(value, Character | Foe):
        return {"kind": value.kind, **value.model_dump(mode="json", exclude_defaults=True)}
    if isinstance(value, Dice):
        return str(value)
    if isinstance(value, OneOff):
        return value._asdict()
    if hasattr(value, "run"):
        return {"do": type(value).__name__, **_plain(value._asdict())}
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return to_jsonable_python(value, serialize_unknown=True)
