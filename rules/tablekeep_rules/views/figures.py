"""Describes a sheet's numbers for the screen, each with its reasons, its mark and its roll."""

from typing import NamedTuple

from tablekeep_rules.engine.commands import RollCheck, RollValue
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.engine.procedures.checks import Check
from tablekeep_rules.packs.look import OF_VALUES, SheetBlock
from tablekeep_rules.views.at_the_table import as_bonus
from tablekeep_rules.views.lines import check_line, explanation
from tablekeep_rules.views.outline import figure_of
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import StatGroup


class Figure(NamedTuple):
    """One number as a button shows it."""

    name: str = ""
    brief: str = ""
    text: str = ""
    aside: str = ""
    explanation: str = ""
    # "Overridden", "Burned", "Modified" or nothing.
    mark: str = ""
    # Of the die that it is or stands for.
    sides: int = 0
    # The id that an adjustment targets.
    value: str = ""
    roll: RollCheck | RollValue | None = None
    # What the roll comes to, where the number does not say.
    rolls: str = ""


def value_figure(sheet: Sheet, key: str, block: SheetBlock | None = None) -> Figure:
    value, who = sheet.values[key], sheet.who
    dice = value.explained.dice.dice
    roll: RollCheck | RollValue | None = None
    why = explanation(Explained.of([*value.explained.parts, *value.bonuses]))
    if check := next((each for each in sheet.checks if each.key == key), None):
        if value.rolls:
            parts = Explained.of([*check.roll.parts, *check.eased_by])
            why += f"\n\nRoll {value.rolls}\n{explanation(parts)}"
        roll = RollCheck(who.id, key)
    # A value of several dice stands for separate rolls, which must not be summed.
    elif len(RollValue(who.id, key).dice(who).dice.dice) == 1:
        roll = RollValue(who.id, key)
    return Figure(
        value.spec.name,
        value.spec.brief,
        figure_of(value, block) if block else value.text,
        value.aside,
        why,
        _mark(sheet, key),
        dice[0].sides if dice else value.explained.number,
        key,
        roll,
        f"roll {value.rolls}".replace("-", "−") * bool(value.rolls),
    )


def check_figure(sheet: Sheet, check: Check) -> Figure:
    text, roll = as_bonus(check_line(check).figure), RollCheck(sheet.who.id, check.key)
    return Figure(check.name, check.name, text, explanation=explanation(check.roll), roll=roll)


def stat_figure(sheet: Sheet, group: StatGroup, block: SheetBlock) -> Figure:
    """Returns a stat's figure, with its own roll beside it."""
    figure = value_figure(sheet, group.stat.id, block)
    if group.own_check is None:
        return figure
    check = check_figure(sheet, group.own_check)
    caption = block.caption if sheet.who.has("character") else ""
    return figure._replace(aside=f"{check.text} {caption}".strip(), roll=check.roll)


def brief_figures(sheet: Sheet) -> list[Figure]:
    """Returns a stat block's numbers: the pools, then the defences, then the stats."""
    blocks = sorted(sheet.blocks, key=lambda block: (bool(block.title), block.block != "numbers"))
    maximums = (f"max_{pool.id}" for pool in sheet.pools)
    shown: list[tuple[str, SheetBlock | None]] = [
        (key, None) for key in maximums if key in sheet.values
    ]
    shown += [
        (key, block)
        for block in blocks
        for key in block.shows
        if key in sheet.values and block.block in OF_VALUES
    ]
    return [value_figure(sheet, key, block)._replace(roll=None) for key, block in shown]


def with_what_is_left(sheet: Sheet, figure: Figure) -> Figure:
    """Returns the figure, reading "3/9" if it is the maximum of a pool that is not full."""
    for pool in sheet.pools:
        if figure.value == f"max_{pool.id}" and pool.current != pool.maximum:
            return figure._replace(text=f"{pool.current}/{figure.text}")
    return figure


def _mark(sheet: Sheet, key: str) -> str:
    if sheet.values[key].explained.overridden:
        return "Overridden"
    if key in sheet.who.changes:
        return "Burned"
    return "Modified" if any(each.target == key for each in sheet.adjustments) else ""
