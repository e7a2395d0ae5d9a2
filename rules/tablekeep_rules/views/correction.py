"""Says what a correction would change, before it is made."""

from __future__ import annotations

from tablekeep_rules.engine.fight.correction import Correction
from tablekeep_rules.views.result import change_in


def changes_by(correction: Correction) -> list[str]:
    """Returns a sentence for each way in which the fight would differ from how it stands."""
    was, now = correction.was, correction.after
    found = [f"{who.name} is not in the fight." for who in was if who.id not in now.combatants]
    for who in now:
        if (before := was.combatants.get(who.id)) is None:
            found.append(f"{who.name} is in the fight.")
            continue
        change = change_in(before, who, ())
        moved = f"{before.hp} → {who.hp} {who.rulebook.game.name_of('hp')}".replace("-", "−")
        parts = [who.rulebook.game.worded(moved)] * (before.hp != who.hp)
        parts += [*change.changes, *change.gained, *(f"no longer {each}" for each in change.ended)]
        parts += ["a change in which abilities are used up"] * (before.uses != who.uses)
        if before.initiative != who.initiative and None not in (before.initiative, who.initiative):
            parts.append(f"initiative {before.initiative} → {who.initiative}")
        if parts:
            found.append(f"{who.name}: {', '.join(parts)}.")
    if was.ended and not now.ended:
        found.append("The fight goes on, and any XP for it is taken back.")
    elif was.outcome != now.outcome:
        found.append(f"The party has {now.outcome}.")
    if now.acting and (was.round, was.acting) != (now.round, now.acting):
        found.append(f"It is {now[now.acting].name}’s turn, in round {now.round}.")
    return found
