"""What a rest or the passing of time changes for each combatant."""

from __future__ import annotations

from tablekeep_rules.combat import effects
from tablekeep_rules.combat.draft import Draft
from tablekeep_rules.combat.fight import Combatant, Fight
from tablekeep_rules.views.sheet import pools_of


def changes_in(draft: Draft) -> list[tuple[str, list[str]]]:
    return [(each.name, _changes(draft.after, draft.before[each.id], each)) for each in draft.after]


def _changes(fight: Fight, before: Combatant, after: Combatant) -> list[str]:
    game = after.rulebook.game
    counts = [pool.id for pool in pools_of(after)]
    counts += [key for key in before.changes if key not in game.pools]
    found = [
        f"{game.name_of(key)} {before.amount_of(key)} → {after.amount_of(key)}"
        for key in counts
        if before.amount_of(key) != after.amount_of(key)
    ]
    kept = {each.key for each in after.effects}
    found += [f"{effects.name_of(before, e)} ends" for e in before.effects if e.key not in kept]
    found += [
        f"{effects.name_of(after, each)} {effects.ending(fight, after, each)}"
        for each in after.effects
        if each not in before.effects
    ]
    return found + ["uses come back"] * any(key not in after.uses for key in before.uses)
