"""Lists the numbers that a player can change by hand, whether or not a block shows them."""

import re
from typing import NamedTuple

from tablekeep_rules.dice.typed_number import split_sign
from tablekeep_rules.documents.character import Adjustment
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.wording import cut_short


class AdjustedNumber(NamedTuple):
    """Names a number: a value, for one attack alone if that attack's key is given."""

    value: str
    attack: str = ""


class Adjustable(NamedTuple):
    """A number that can be changed by hand, as it stands now."""

    name: str
    text: str
    explained: Explained
    # False for a bonus that goes to many rolls, and so has no total to replace.
    overridable: bool = True


def adjustables(sheet: Sheet) -> dict[AdjustedNumber, Adjustable]:
    found = {
        AdjustedNumber(key): Adjustable(value.spec.name, value.own_text, value.explained)
        for key, value in sheet.values.items()
    }
    bonuses = {"check_bonus": "Every check", "damage": "Every attack’s damage"}
    for attack in sheet.attacks:
        plan = attack.plan
        damage = Adjustable(f"{plan.name}: damage", attack.damage, plan.damage)
        found[AdjustedNumber("damage", attack.key)] = damage
        if attack.roll:
            aim = Adjustable(f"{plan.name}: to hit", f"{plan.to_hit.number:+}", plan.to_hit)
            found[AdjustedNumber("to_hit", attack.key)] = aim
            bonuses["to_hit"] = "Every roll to hit"
    for key, name in bonuses.items():
        bonus = sheet.who.explain(key)
        found[AdjustedNumber(key)] = Adjustable(name, f"{bonus.number:+}", bonus, overridable=False)
    return found


def override_from(typed: str, sheet: Sheet, number: AdjustedNumber) -> str:
    """Returns the override that was typed. A sign changes a total, but is part of a bonus."""
    sign, rest = split_sign(typed)
    if re.search(r"[.,][0-9]", rest):
        raise TablekeepError("Type a whole number.")
    if sign in ("", "="):
        return rest
    if number.value == "to_hit" or sheet.game.values[number.value].signed:
        return sign + rest
    return f"{adjustables(sheet)[number].explained.value}{sign}{rest}"


def adjustment_text(adjustment: Adjustment) -> str:
    if adjustment.override is None:
        return f"{adjustment.label[:40] or 'Adjustment'} {adjustment.add:+}"
    return f"Override {adjustment.override}"


def adjusted_out_of_sight(sheet: Sheet) -> dict[AdjustedNumber, str]:
    """Returns labels for the adjusted numbers that no block of the sheet shows."""
    marked = {"damage", "to_hit", *(f"max_{pool.id}" for pool in sheet.pools)}
    marked.update(key for block in sheet.blocks for key in block.shows)
    if not (unmarked := {each.target for each in sheet.adjustments} - marked):
        return {}
    return {
        number: f"{each.name} {each.text}{_reasons(sheet, number)}"
        for number, each in adjustables(sheet).items()
        if number.value in unmarked
    }


def changes_by_hand(sheet: Sheet) -> list[tuple[str, str]]:
    """Returns each modifier that the player has named, and what it does."""
    named = [each for each in sheet.adjustments if each.label and each.override is None]
    numbers = adjustables(sheet) if named else {}
    return [
        (each.label, f"{number.name} {each.add:+}")
        for each in named
        if (number := numbers.get(AdjustedNumber(each.target, each.attack)))
    ]


def _reasons(sheet: Sheet, number: AdjustedNumber) -> str:
    labels = [
        each.label for each in sheet.adjustments if each.label and each.target == number.value
    ]
    return f" ({cut_short(', '.join(labels), 30)})" if labels else ""
