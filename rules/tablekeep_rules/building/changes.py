"""Finds the numbers that differ between two sheets of one character."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import Sheet


class SheetChange(NamedTuple):
    """One thing that reads differently on the later of two sheets."""

    name: str
    # Either is empty for what one sheet has and the other lacks.
    before: str
    after: str
    # Above 0 for a gain, and below it for a loss.
    worth: float = 0
    is_number: bool = True

    def __str__(self) -> str:
        return f"{self.name} {self._movement}"

    @property
    def in_full(self) -> str:
        return f"{self.name}: {self._movement}" if self.after else f"No more {self.name}"

    @property
    def _movement(self) -> str:
        return " → ".join(filter(None, (self.before, self.after)))


class _Figure(NamedTuple):
    text: str = ""
    worth: float = 0


def main_changes(before: Sheet, after: Sheet) -> list[SheetChange]:
    """Returns the changes that fit on a card: the sheet's values, and each attack's damage."""
    changes = _compared(_figures(before, brief=True), _figures(after, brief=True))
    return [change for change in changes if change.after]


def rewordings(before: Sheet, after: Sheet) -> list[SheetChange]:
    """Returns the abilities that both sheets have, but with different dice."""
    was = {each.entry.id: each.worked.rstrip(".") for each in before.abilities if each.worked}
    now = {each.entry.id: each for each in after.abilities if each.worked}
    return [
        SheetChange(ability.entry.name, was[key], worked, is_number=False)
        for key, ability in now.items()
        if key in was and (worked := ability.worked.rstrip(".")) != was[key]
    ]


def differences(before: Sheet, after: Sheet) -> list[str]:
    """Returns every change under its full name, rolls to hit and checks included."""
    changes = _compared(_figures(before, brief=False), _figures(after, brief=False))
    return [change.in_full for change in (*changes, *rewordings(before, after))]


def under_other_rules(character: Character, now: Rulebook, proposed: Rulebook) -> list[str]:
    """Returns what other rules would change on a sheet, and the problems that they would add."""
    before, after = Sheet.of(character, now), Sheet.of(character, proposed)
    arising = [problem for problem in after.problems if problem not in before.problems]
    return differences(before, after) + arising


def _figures(sheet: Sheet, *, brief: bool) -> dict[str, _Figure]:
    found = {}
    for _, spec, explained, text, *_ in sheet.values.values():
        worth = explained.dice.middle * (-1 if spec.lower_is_better else 1)
        found[spec.brief if brief else spec.name] = _Figure(text, worth)
    for pool in sheet.pools[1:]:
        if pool.maximum is not None:
            found.setdefault(pool.name, _Figure(str(pool.maximum), pool.maximum))
    for attack in sheet.attacks:
        text = f"{attack.roll} for {attack.damage}" if attack.roll and not brief else attack.damage
        found[attack.plan.name] = _Figure(text, attack.plan.damage.dice.middle)
    for check in () if brief else sheet.checks:
        found[f"{check.name} check"] = _Figure(check.roll.dice.short, check.roll.dice.middle)
    return found


def _compared(before: dict[str, _Figure], after: dict[str, _Figure]) -> Iterator[SheetChange]:
    for name in after | before:
        old, new = before.get(name, _Figure()), after.get(name, _Figure())
        if old.text != new.text:
            yield SheetChange(name, old.text, new.text, new.worth - old.worth if old.text else 0)
