"""Works out the blocks that only some games have: stats with checks, trees and tables."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.problems import unmet
from tablekeep_rules.engine.procedures.checks import Check
from tablekeep_rules.packs.entries import Entry, RollTable, id_of
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import CheckRule
from tablekeep_rules.packs.table_rows import labelled_rows
from tablekeep_rules.packs.templates import kind_of
from tablekeep_rules.views.lines import check_line
from tablekeep_rules.views.sheet import Sheet, SheetValue

# A table's id, the total looked up and the column, as a Draft gives them.
Lit = tuple[str, int, int]


class CheckLine(NamedTuple):
    """One line under a stat, which may have a check to roll."""

    name: str
    # The roll, or what it gives in place of one.
    figure: str
    check: Check | None


class StatGroup(NamedTuple):
    """A stat with the checks that belong to it."""

    stat: SheetValue
    # The roll for whatever none of the lines covers.
    own_check: Check | None
    lines: list[CheckLine]
    free_slots: int


class TreeNode(NamedTuple):
    """An entry on a tree's grid, where each parent is in the column to its child's left."""

    entry: Entry
    parent: str
    depth: int
    row: int
    times_taken: int
    # What must be learnt first.
    needs: list[str]

    @property
    def label(self) -> str:
        return self.entry.name + (f" × {self.times_taken}" if self.times_taken > 1 else "")


class ResultTable(NamedTuple):
    """A roll table as text, with the cell that was last rolled."""

    name: str
    text: str
    # The first column of each holds the total that is looked up.
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]
    # Indexes into `rows` and `columns`.
    lit: tuple[int, int] | None


def stat_groups(sheet: Sheet, block: SheetBlock) -> list[StatGroup]:
    """Returns each stat with the entries that belong to it, then other checks of its tag."""
    checks = {check.key: check for check in sheet.checks}
    rested = Creature.in_state(sheet.who.profile)
    groups = []
    for stat in (value.id for value in sheet.values_in(block)):
        lines = []
        for entry in (feature.entry for feature in sheet.who.profile.features):
            fields = kind_of(entry, sheet.game).fields
            if any(spec.type == "stat" and entry.own[key] == stat for key, spec in fields.items()):
                rules = (each for each in entry.rules if isinstance(each, CheckRule))
                check = next((checks.get(id_of(each.id or each.label)) for each in rules), None)
                flags = (spec.name for key, spec in fields.items() if entry.own[key] is True)
                unsaid = (each for each in flags if id_of(each) not in id_of(entry.name))
                figure = check.roll.dice.short if check else ", ".join(unsaid)
                lines.append(CheckLine(entry.name, figure, check))
        listed = {line.check.key for line in lines if line.check}
        tagged = [each for each in sheet.checks if stat in each.tags and each.key not in listed]
        tagged.sort(key=lambda each: each.key != stat)
        own_check = tagged.pop(0) if tagged else None
        has_slots = block.slots and sheet.who.has("character")
        free = max(rested.number(stat) - len(lines), 0) if has_slots else 0
        lines += [CheckLine(each.name, check_line(each).figure, each) for each in tagged]
        groups.append(StatGroup(sheet.values[stat], own_check, lines, free))
    return groups


def entry_tree(sheet: Sheet, block: SheetBlock) -> list[TreeNode]:
    """Returns the nodes on offer, each after its parent: the first that it comes `after`."""
    who = sheet.who
    entries = {entry.id: entry for entry in who.rulebook.among(*block.shows)}
    taken = Counter(feature.entry.id for feature in who.profile.features)
    children: dict[str, list[Entry]] = {}
    for entry in entries.values():
        parent = next((each for each in entry.parents if each in entries and each != entry.id), "")
        children.setdefault(parent, []).append(entry)
    nodes: list[TreeNode] = []

    def place(entry: Entry, parent: str, depth: int, row: int) -> None:
        row = max([row, *(each.row + 1 for each in nodes if each.depth == depth)])
        nodes.append(TreeNode(entry, parent, depth, row, taken[entry.id], unmet(entry, who)))
        for child in children.get(entry.id, ()):
            place(child, entry.id, depth + 1, row)

    roots, row = children.get("", []), 0
    for root in (each for each in roots if each.id in children):
        place(root, "", 0, row)
        row = max(each.row for each in nodes) + 1
    # Those that lead nowhere share rows.
    across = max((node.depth + 1 for node in nodes), default=3)
    for nth, root in enumerate(each for each in roots if each.id not in children):
        place(root, "", nth % across, row + nth // across)
    return nodes


def result_table(
    rulebook: Rulebook, table_id: str, lit: Lit | None = None, title: str = ""
) -> ResultTable | None:
    table = rulebook.entries.get(table_id)
    if not isinstance(table, RollTable) or not table.rows:
        return None
    cell = None
    if lit and lit[0] == table.id and (row := table.row_for(lit[1])):
        cell = table.rows.index(row), min(lit[2], len(row.cells))
    return ResultTable(title or table.name, table.text, table.columns, labelled_rows(table), cell)
