"""Takes in a sheet or rules that changed while a combatant's fight was running."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.profile import Profile


def caught_up(
    profile: Profile, state: PlayState, sheet_was: PlayState | None, max_hp_was: int | None
) -> Creature:
    """Returns a creature in the fight's `state`, under a profile that may be newer.

    What has happened on its sheet since `sheet_was` counts too. A new maximum HP neither
    brings it down nor raises it up, since only play may.
    """
    source = profile.source
    if source.kind == "character" and sheet_was is not None and source.state != sheet_was:
        state = _merged(sheet_was, state, source.state)
    who = Creature.in_state(profile, state)
    if max_hp_was is None or state.fell_from:
        return who
    if who.hp <= 0 < max_hp_was - state.wounds:
        who.settle_under_lower_maximum()
    elif max_hp_was <= state.wounds and who.has_fallen:
        who.lie_at(max_hp_was - state.wounds)
    return who


def _merged(start: PlayState, fight: PlayState, sheet: PlayState) -> PlayState:
    """Returns one state for both. Where both have moved on from the start, the worse holds.

    Adding them up would count twice whatever happened before a fight was played in two places.
    """
    at_start, in_fight, on_sheet = ({e.key for e in each.effects} for each in (start, fight, sheet))
    kept = [each for each in fight.effects if each.key not in at_start - on_sheet]
    gained = [each for each in sheet.effects if each.key not in at_start | in_fight]
    wounds = _number(start.wounds, fight.wounds, sheet.wounds, max)
    return replace(
        fight,
        wounds=wounds,
        fell_from=max(each.fell_from for each in (fight, sheet) if each.wounds == wounds),
        changes=_numbers(start.changes, fight.changes, sheet.changes, min),
        uses=_numbers(start.uses, fight.uses, sheet.uses, max),
        effects=(*kept, *gained),
    )


def _number(start: int, fight: int, sheet: int, worse: Callable[[int, int], int]) -> int:
    return sheet if fight == start else fight if sheet == start else worse(fight, sheet)


def _numbers(
    start: dict[str, int],
    fight: dict[str, int],
    sheet: dict[str, int],
    worse: Callable[[int, int], int],
) -> dict[str, int]:
    return {
        key: number
        for key in fight | sheet
        if (number := _number(start.get(key, 0), fight.get(key, 0), sheet.get(key, 0), worse))
    }
