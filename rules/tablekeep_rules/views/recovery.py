"""Says what a rest or the passing of time changes for each combatant."""

from typing import NamedTuple

from tablekeep_rules.engine.commands.clock import PassTime
from tablekeep_rules.engine.creature.creature import AT_ZERO
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import effects
from tablekeep_rules.views.status import pools_of
from tablekeep_rules.wording import counted


class Recovery(NamedTuple):
    """The changes that time would bring to one combatant, in words."""

    name: str
    changes: list[str]
    # It would leave them worse off at 0 HP, as when someone bleeds to death.
    is_grave: bool


def time_passing(fight: Fight, command: PassTime) -> str:
    """Says how far the clock moves, and how many nights that takes in."""
    nights = command.nights(fight)
    if not nights:
        sleep = "No night passes, so no one sleeps."
    elif command.rest:
        sleep = f"Everyone sleeps for {counted(nights, 'night')}."
    else:
        sleep = "No one sleeps."
    return f"{sleep} It will then be {_time(fight.hours + command.length(fight))}."


def _time(hours: int) -> str:
    days, hour = divmod(hours, 24)
    dawn = f"dawn on day {days + 1:,}"
    return f"{counted(hour, 'hour')} after {dawn}" if hour else dawn


def assumed_in(draft: Draft) -> str:
    """Says what the preview has had to take for granted, if anything."""
    guesses = [
        f"“{each.options[each.answer]}” for {draft.before[each.who].name}"
        if isinstance(each.answer, str)
        else "average dice"
        for each in draft.open
        if each.kind in ("roll", "choice")
    ]
    shown = ", ".join(dict.fromkeys(guesses))
    return f"This assumes {shown}. Apply asks you first." if shown else ""


def changes_in(draft: Draft) -> list[Recovery]:
    return [_recovery(draft.after, draft.before[each.id], each) for each in draft.after]


def _recovery(fight: Fight, before: Combatant, after: Combatant) -> Recovery:
    had = {each.key for each in before.effects}
    graver = [each for each in effects.tagged(after, AT_ZERO) if each.key not in had]
    if graver and after.hp <= before.hp:
        names = [f"Would be {effects.name_of(after, each).lower()}" for each in graver]
        return Recovery(after.name, names, is_grave=True)
    return Recovery(after.name, _changes(fight, before, after), is_grave=False)


def _changes(fight: Fight, before: Combatant, after: Combatant) -> list[str]:
    game = after.rulebook.game
    counts = [pool.id for pool in pools_of(after)]
    counts += [key for key in before.changes if key in game.values]
    found = [
        f"{game.name_of(key)} {before.amount_of(key)} → {after.amount_of(key)}".replace(" -", " −")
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
