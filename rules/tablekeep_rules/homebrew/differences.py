"""Which of a character's numbers differ between two sets of rules."""

from __future__ import annotations

from typing import NamedTuple

from tablekeep_rules.views.sheet import Sheet


class Difference(NamedTuple):
    name: str
    # Either is empty for what the one sheet has and the other lacks.
    before: str
    after: str

    def __str__(self) -> str:
        if self.before and self.after:
            return f"{self.name}: {self.before} → {self.after}"
        return f"{self.name}: {self.after}" if self.after else f"No more {self.name}"


def _numbers(sheet: Sheet) -> dict[str, str]:
    found = {value.spec.name: value.text for value in sheet.values.values()}
    for attack in sheet.attacks:
        found[attack.plan.name] = " for ".join(filter(None, (attack.roll, attack.damage)))
    return found | {f"{check.name} check": check.roll.dice.short for check in sheet.checks}


def differences(before: Sheet, after: Sheet) -> list[Difference]:
    old, new = _numbers(before), _numbers(after)
    worked = {ability.entry.id: ability.worked for ability in before.abilities}
    found = [Difference(name, old.get(name, ""), new.get(name, "")) for name in old | new]
    found += [
        Difference(each.entry.name, worked[each.entry.id].rstrip("."), each.worked.rstrip("."))
        for each in after.abilities
        if each.entry.id in worked
    ]
    return [each for each in found if each.before != each.after]
