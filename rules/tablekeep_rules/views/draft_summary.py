"""Sums up what a draft would do."""

from typing import NamedTuple

from tablekeep_rules.engine.commands import RollCheck
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.procedures.checks import PASSES
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.special_blocks import Lit, result_table


def verdicts(draft: Draft) -> dict[str, bool]:
    """Returns whether each combatant who made a check has passed it, by id.

    Those for whom one roll was made together share its verdict.
    """
    asked = (each for each in draft.questions if each.kind == "confirm")
    passed = {each.who: bool(each.answer) for each in asked if each.text.endswith(f" {PASSES}")}
    if isinstance(draft.command, RollCheck) and draft.command.together:
        passed |= dict.fromkeys(draft.command.others, all(passed.values()))
    return passed


def still_true(draft: Draft, fight: Fight) -> bool:
    """Returns whether the fight is as the draft left it, neither undone nor moved on."""
    return all(
        (now := fight.combatants.get(each.id))
        and (now.state, now.actions_taken) == (each.state, each.actions_taken)
        for each in draft.after
        if fight.combatants.get(each.id) is not each and not each.is_stand_in
    )


class LitCell(NamedTuple):
    """A table's heading row and the rows around the one that was rolled."""

    name: str
    rows: list[tuple[str, ...]]
    row: int
    column: int

    @property
    def text(self) -> str:
        return self.rows[self.row][self.column]


def lit_cell(rulebook: Rulebook, lit: Lit | None) -> LitCell | None:
    table = lit and result_table(rulebook, lit[0], lit)
    if not (table and table.lit):
        return None
    row, column = table.lit
    near = table.rows[max(row - 1, 0) : row + 2]
    heads = ("",) * (len(near[0]) - len(table.columns)) + table.columns
    return LitCell(table.name, [heads, *near], min(row, 1) + 1, column)
