"""Draws the GM's pages: an encounter's initiative list, and stat blocks with HP boxes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF

from tablekeep.printing.abilities import uses_row
from tablekeep.printing.drawing import (
    Drawing,
    Piece,
    one_under_another,
    together,
    unbroken,
)
from tablekeep.printing.flow import Flow, on_fewest_pages
from tablekeep.printing.masthead import masthead
from tablekeep.printing.options import Options
from tablekeep.printing.pen import CLOSE, SNUG, USUAL, Pen
from tablekeep.printing.sections import Sections
from tablekeep.printing.sheets import name_of
from tablekeep.printing.tables import TableColumn, table
from tablekeep.printing.text_layout import Run, set_lines, set_text, width_of
from tablekeep_rules.documents.campaign import Encounter, Group
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.commands import Add
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.staging import joining
from tablekeep_rules.engine.procedures.turns import initiative_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.figures import brief_figures
from tablekeep_rules.views.lines import check_lines
from tablekeep_rules.views.outline import details
from tablekeep_rules.views.sheet import Ability, Sheet, Uses
from tablekeep_rules.views.status import pools_of
from tablekeep_rules.work import finished

_ROUNDS, _MOST_PIPS, _INDENT = 10, 60, 30


class FoeGroup(NamedTuple):
    """An encounter's group, as it joins the fight."""

    sheet: Sheet
    copies: list[Combatant]
    entrance: str


def encounter_pages(
    encounter: Encounter, party: Sequence[Sheet], rulebook: Rulebook, options: Options
) -> list[Drawing]:
    name = encounter.name or "Encounter"
    write = partial(_write, encounter, name, party, foe_groups(encounter, rulebook))
    return finished(on_fewest_pages(rulebook, options, write, (USUAL, CLOSE, SNUG))).pages(name)


def foe_groups(encounter: Encounter, rulebook: Rulebook) -> list[FoeGroup]:
    fight, groups = Fight(rulebook), []
    for group, add in zip(encounter.groups, joining(encounter, ()), strict=True):
        # Joining a real fight gives each copy the letter that the tracker would.
        before = len(fight.combatants)
        fight = Draft(fight, add).after
        copies = list(fight)[before:]
        groups.append(FoeGroup(Sheet(fight, copies[0]), copies, _entrance(group, encounter)))
    return groups


def _write(
    encounter: Encounter, name: str, party: Sequence[Sheet], groups: Sequence[FoeGroup], flow: Flow
) -> None:
    pen, width, column, blocks = flow.pen, flow.width, flow.column_width(2), list[Piece]()
    rows = [
        _initiative_row(
            pen, each, ": ".join(filter(None, (each.who.player, name_of(each)))), each.headline
        )
        for each in party
    ]
    for sheet, copies, entrance in groups:
        rows += [_initiative_row(pen, sheet, each.name, entrance) for each in copies]
        blocks += stat_block(pen, sheet, copies, column)
    worth = f" · {encounter.xp} XP" if encounter.xp else ""
    flow.pour(masthead(pen, name, f"GM’s page · As prepared, before the fight{worth}", width))
    armor = pen.game.values.get(pen.game.armor)
    titles = [("Order", 36), ("Name", 220), ("Init", 50)]
    numbers = filter(None, (armor, pen.game.values["max_hp"]))
    titles += [(each.brief, min(max(42, 7 * len(each.brief)), 90)) for each in numbers]
    columns = [
        TableColumn(title, share, "left" if share > 99 else "centre") for title, share in titles
    ]
    columns.append(TableColumn("Conditions", 170))
    order = table(pen, columns, rows, width, spare=1 if party else 5, air=pen.gap / 2, grid=True)
    flow.pour([*pen.section("Initiative", order, width), Piece(_rounds(pen), 5)])
    hazards = (
        (each.name + " (hidden)" * each.hidden, f"Hazard · {each.described}")
        for each in encounter.hazards
    )
    for title, text in (*hazards, ("Rewards", encounter.rewards), ("Running it", encounter.notes)):
        blocks += pen.section(title, pen.paragraph([(text, pen.body)], column), column)
    flow.pour(blocks, 2)
    flow.leave_notes()


def _entrance(group: Group, encounter: Encounter) -> str:
    said = [f"one of {group.count_dice}"] * bool(group.count_dice)
    said += ["ally"] * (group.side == "party") + ["hidden"] * group.hidden
    if group.cue:
        cue = group.cue.described(each.foe for each in encounter.groups)
        return ", ".join([*said, f"arrives {cue}"])
    return ", ".join(said + [f"arrives in round {group.arrives}"] * (group.arrives > 1))


def _initiative_row(pen: Pen, sheet: Sheet, name: str, about: str) -> list[list[Run]]:
    who = sheet.who
    initiative = initiative_of(who).dice.short
    armor = [str(who.number(key)) for key in [pen.game.armor] if key in pen.game.values]
    figures = (initiative, *armor, f"{who.hp}" + f"/{who.max_hp}" * (who.hp != who.max_hp))
    named = [(name, pen.strong if who.has("character") else pen.body), (f"  {about}", pen.aside)]
    return [[], named, *([(each, pen.body)] for each in figures), []]


def _rounds(pen: Pen) -> Drawing:
    row = Drawing().put(set_text("ROUND", pen.label, 40), 3, 2)
    for n in range(_ROUNDS):
        box = QRectF(40 + 17 * n, 0, 14, 14)
        row.put(pen.pencil_box(box, "other", f"Round {n + 1}", False)).put(
            pen.centred(str(n + 1), pen.quiet, box)
        )
    return row


def stat_block(pen: Pen, sheet: Sheet, copies: Sequence[Combatant], width: float) -> list[Piece]:
    sections = Sections(pen, sheet, width)
    body = together(set_lines([(sheet.headline, pen.aside)], width))
    rolls = {each.name: each.figure for each in check_lines(sheet)}
    numbers = [
        (each.brief, f"{each.text} ({rolls.pop(each.brief)})" if each.brief in rolls else each.text)
        for each in brief_figures(sheet)
        if each.text != "0" or each.value == pen.game.armor or each.brief in rolls
    ]
    body += together(set_lines(pen.run_in([*numbers, *rolls.items()]), width), 2)
    body += [Piece(Drawing(), 3), *sections.attacks()] if sheet.attacks else []
    abilities = sheet.all_abilities
    body += sections.abilities([each._replace(uses=None) for each in abilities])
    body += [piece for fact in details(sheet) for piece in pen.defined(*fact, width)]
    for copy in copies:
        body += _hit_points(pen, copy, width) + _uses(pen, copy, abilities, width)
    if len(copies) <= 8 and not pen.snug:
        body = unbroken(body)
    count = f" × {len(copies)}" if len(copies) > 1 else ""
    return pen.section(name_of(sheet) + count, body, width, capitals=False)


def foe_block(pen: Pen, sheet: Sheet, width: float) -> list[Piece]:
    """Draws the stat block of a foe that is in no encounter."""
    copies = Draft(Fight(sheet.rulebook), Add(sheet.source, getattr(sheet.source, "count", 1)))
    return stat_block(pen, sheet, list(copies.after), width)


def _hit_points(pen: Pen, who: Combatant, width: float) -> list[Piece]:
    """Draws a box and pips for each of a foe's pools."""
    letter, pieces = who.name.removeprefix(who.profile.source.name).strip(), []
    for pool in pools_of(who):
        label = f"{letter}  {pool.name}".strip()
        indent = max(width_of(label, pen.strong) + 3, _INDENT)
        row = Drawing().put(set_text(label, pen.strong, indent), 0, 1.5)
        box, name = QRectF(indent, 0, 28, 14), f"{who.name} {pool.name}"
        row.put(pen.pencil_box(box, "other", name, str(pool.current)))
        x, most = box.right() + 5, pool.maximum or 0
        if most <= _MOST_PIPS:
            row.put(one_under_another(pen.pips(most, width - x, "other", name)), x, 2.2)
        else:
            row.put(set_text(f"of {most}", pen.body, width - x), x, 1.5)
            row.marks.append(pen.rule(width - x, 14, x))
        pieces.append(Piece(row, pen.gap * 0.7))
    return pieces


def _uses(pen: Pen, who: Combatant, abilities: Sequence[Ability], width: float) -> list[Piece]:
    """Draws one foe's limited uses, since each copy spends its own."""
    pieces, foe = [], who.profile.source
    limited = [(each.entry.name, each.uses) for each in abilities]
    for attack in foe.every_attack if isinstance(foe, Foe) else ():
        if attack.uses:
            limited.append((attack.name, Uses("", attack.uses, attack.uses, attack.per)))
    for name, uses in limited:
        if uses:
            tally = uses_row(pen, uses, f"{who.name} {name}")
            room = min(width_of(name, pen.body) + 1, width - _INDENT - tally.width - 4)
            row = Drawing().put(set_text(name, pen.body, room), _INDENT)
            pieces.append(Piece(row.put(tally.drawing, _INDENT + room + 4), 1))
    return pieces


class Bestiary:
    """Gathers the stat blocks of foes that belong to no encounter."""

    def __init__(self, rulebook: Rulebook, options: Options) -> None:
        self._flow = Flow(Pen(rulebook, colour=options.colour), options, gap=10)
        self._blocks: list[Piece] = []

    def add(self, sheet: Sheet) -> list[Drawing]:
        """Adds a foe's stat block. No page is ready until `pages` is called."""
        self._blocks += foe_block(self._flow.pen, sheet, self._flow.column_width(2))
        return []

    def pages(self) -> list[Drawing]:
        flow = self._flow
        flow.pour(masthead(flow.pen, "Foes", "Stat blocks", flow.width))
        flow.pour(self._blocks, 2)
        flow.leave_notes()
        return flow.pages("Foes")
