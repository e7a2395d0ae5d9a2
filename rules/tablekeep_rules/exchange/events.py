"""Joins two copies' amounts by the events that moved them, which their diaries hold.

End states cannot tell one payment from two that are equal, or a wound before a rest from one after
it. Lines can: a line has one id in every copy, and a night has one number. What no line accounts
for, such as a count of gear that was stepped down, is an event with no name on its own side.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

from tablekeep_rules.documents import diary
from tablekeep_rules.documents.amounts import trace_of
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.engine.commands.clock import MOST_DAYS
from tablekeep_rules.engine.creature.edits import with_gear
from tablekeep_rules.packs.coins import Coins, added, with_change_made, without_change
from tablekeep_rules.packs.rulebook import Rulebook

# Sorts after every time.
_LAST = "~"
# Stands for the purse among the names of amounts.
MONEY = "money"


class _Step(NamedTuple):
    """One move of one amount. That of a night is the end of its `day`."""

    day: int
    at: str
    before: int
    after: int
    is_night: bool = False


class _Copy:
    """Holds one copy's lines, and their steps by amount and by the line's id."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.lines = diary.by_id(fields.get("diary", {}))
        self.day: int = fields.get("nights", 0)
        self.latest = max((line.at for line in self.lines.values()), default="")
        self.steps = defaultdict[str, dict[str, list[_Step]]](dict)
        for line in (each for each in self.lines.values() if each.trace):
            day, nights, moved = trace_of(line)
            for key, (before, after) in moved.items():
                step = _Step(day, line.at, before, after, nights > 0)
                self.steps[key][line.id] = list(_night_by_night(step, nights))

    def unaccounted(self, replayed: int, actual: int) -> list[_Step]:
        return [_Step(self.day, self.latest + _LAST, replayed, actual)] * (replayed != actual)


class Events:
    """Works out what each amount comes to when all that happened to either copy counts once."""

    def __init__(
        self, base: dict[str, Any], mine: dict[str, Any], theirs: dict[str, Any], rulebook: Rulebook
    ) -> None:
        self._rulebook, self._game, self._base_fields = rulebook, rulebook.game, base
        self._base, self._sides = _Copy(base), (_Copy(mine), _Copy(theirs))
        old, own, other = (each.lines for each in (self._base, *self._sides))
        # The lines that only one side has, and those that reached both by some other way.
        self._own = [
            [line for key, line in one.items() if key not in old and key not in rest]
            for one, rest in ((own, other), (other, own))
        ]
        self._shared = [line for key, line in own.items() if key in other and key not in old]

    def both_moved(self, key: str) -> bool:
        """Returns whether each side has an event of its own that moved this amount."""
        sides = zip(self._sides, self._own, strict=True)
        return all(any(line.id in side.steps[key] for line in own) for side, own in sides)

    def both_paid(self) -> bool:
        """Returns whether each side has gained or spent money, and not only counted it."""
        return all(
            any(line.coins and not line.text.startswith(diary.COUNTED) for line in own)
            for own in self._own
        )

    def is_untold(self, key: str) -> bool:
        """Returns whether no line shows a move that both sides made to be one and the same."""
        if key == MONEY:
            lines = (*self._own[0], *self._own[1])
            counts = (e for e in lines if e.text.startswith(diary.COUNTED) or not e.coins)
            is_counted = any(each.kind == diary.MONEY for each in counts)
            return not (is_counted or any(each.coins for each in self._shared))
        return not any(e.id in side.steps[key] for e in self._shared for side in self._sides)

    def separate_awards(self, words: tuple[str, str]) -> int:
        """Returns how many awards with these words each side has made apart from the other."""
        made = (Counter((e.text, e.result) for e in own if e.kind == "xp") for own in self._own)
        return min(each[words] for each in made)

    def purse(self, base: Coins, mine: Coins, theirs: Coins) -> dict[str, int]:
        """Returns my purse after their gains and payments, with change made afresh."""
        money = added(added(mine, theirs), base, -1)
        for line in self._shared:
            money = added(money, line.coins, -1)
        for line in self._own[1]:
            money = added(added(money, line.coins, -1), without_change(line.coins, self._game))
        return with_change_made(money, self._game)

    def count(self, key: str, base: int, mine: int, theirs: int) -> int:
        """Returns how many there are of a piece of gear."""
        steps = (
            each for line in self._shared for each in self._sides[0].steps[key].get(line.id, ())
        )
        return max(mine + theirs - base - sum(each.after - each.before for each in steps), 0)

    def unlisted(self, record: dict[str, Any]) -> int:
        """Returns how many of some gear the base had without listing it, as in a kit."""
        base = Character.model_validate(self._base_fields | {"system": self._rulebook.system})
        gear = Gear.model_validate(record)
        listed = with_gear(base, gear, self._rulebook).gear
        alike = (each for each in listed if (each.id, each.name) == (gear.id, gear.name))
        return next((each.count - gear.count for each in alike if each not in base.gear), 0)

    def amount(self, key: str, base: int, mine: int, theirs: int) -> int:
        """Returns wounds, uses or a pool's change, after playing both sides' events in order."""
        pool = self._game.pools.get(key.removeprefix("changes:"))
        is_stock = bool(pool and pool.gear)
        known = self._base.steps[key]
        start = min(known.values())[0].before if known else base

        def replayed(*lines: dict[str, list[_Step]], extra: list[_Step]) -> int:
            by_id = {line: steps for each in lines for line, steps in each.items()}
            steps = [step for each in by_id.values() for step in each]
            return _replayed(start, steps + extra, is_stock=is_stock)

        old = self._base.unaccounted(replayed(known, extra=[]), base)
        own, other = (
            side.unaccounted(replayed(known, side.steps[key], extra=old), actual)
            for side, actual in zip(self._sides, (mine, theirs), strict=True)
        )
        # Nobody knows when these happened. A loss goes last, so that no rest wipes it unseen.
        loose = [e._replace(at=_LAST) if abs(e.after) > abs(e.before) else e for e in own + other]
        return replayed(known, *(side.steps[key] for side in self._sides), extra=old + loose)


def _night_by_night(step: _Step, nights: int) -> Iterator[_Step]:
    """Spreads several nights' change over them. What was mended whole goes to the first."""
    parts = min(nights, MOST_DAYS + 1) if nights > 1 and step.after else 1
    marks = (step.before + (step.after - step.before) * n // parts for n in range(parts + 1))
    for nth, (before, after) in enumerate(pairwise(marks)):
        yield step._replace(day=step.day + nth, before=before, after=after)


def _replayed(amount: int, steps: Iterable[_Step], *, is_stock: bool) -> int:
    """Plays steps in order. Only a stock can be raised past where a rested creature has it."""
    for together in _in_order(list(steps)):
        if len(together) > 1 and not any(each.after for each in together):
            amount = 0
            continue
        step = max(together, key=lambda each: abs(each.after - each.before))
        amount += step.after - step.before
        if not is_stock and step.before > step.after >= 0:
            amount = max(amount, 0)
        elif not is_stock and step.before < step.after <= 0:
            amount = min(amount, 0)
    return amount


def _in_order(steps: list[_Step]) -> list[list[_Step]]:
    """Returns the steps by day and then by time, with each side's record of a night together.

    A step follows every night that its own side had seen, and any that was over by its time.
    """
    slept = sorted(each for each in steps if each.is_night)
    nights = [list(records) for _, records in groupby(slept, lambda each: each.day)]
    over = list(accumulate((records[-1].at for records in nights), max))
    placed = [((records[0].day, True, ""), records) for records in nights]
    for step in (each for each in steps if not each.is_night):
        past = bisect_left(over, step.at)
        day = max(step.day, nights[past - 1][0].day + 1 if past else 0)
        placed.append(((day, False, step.at), [step]))
    return [records for _, records in sorted(placed)]
