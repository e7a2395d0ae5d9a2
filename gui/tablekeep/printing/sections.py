"""Draws the blocks of a sheet that run down its columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from PySide6.QtCore import QRectF

from tablekeep.printing.abilities import Tick, ability_pieces, uses_row
from tablekeep.printing.drawing import BlankSpace, Drawing, Piece
from tablekeep.printing.facts import Fact
from tablekeep.printing.owned import owned
from tablekeep.printing.pen import Pen
from tablekeep.printing.tables import Cell, TableColumn, figures, roll_table, table
from tablekeep.printing.text_layout import Run, set_text, width_of
from tablekeep.printing.tree import tree_pieces
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.potions import advice_on
from tablekeep_rules.engine.creature.written import write_steps
from tablekeep_rules.engine.procedures.checks import Check
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.packs.templates import kind_of
from tablekeep_rules.views import lines
from tablekeep_rules.views.adjusting import changes_by_hand
from tablekeep_rules.views.gear import Holding, holdings, wage_text
from tablekeep_rules.views.sheet import Ability, Sheet
from tablekeep_rules.views.special_blocks import entry_tree

# The lines to write on: in place of what is printed, on a blank sheet; and after it.
_SPARE = {"attacks": (3, 1), "abilities": (7, 1), "entries": (4, 1), "gear": (4, 2)}
_COUNT_WIDTH = 24
# The fewest rows that are left for the gear that an evening brings.
_FINDS = 3


class Sections:
    """Draws one sheet's lists at one width. A blank sheet gets lines to write on."""

    def __init__(self, pen: Pen, sheet: Sheet, width: float, *, blank: bool = False) -> None:
        self.pen, self.sheet, self.width, self.blank = pen, sheet, width, blank
        self._row_numbers = count()

    def pieces(self, block: SheetBlock, *, brief: bool = True) -> list[Piece]:
        pen, sheet, width = self.pen, self.sheet, self.width
        on_blank, after_print = _SPARE.get(block.block, (0, 0))
        spare = round(after_print * pen.density.spare) + on_blank * self.blank
        match block.block:
            case "numbers" | "skills":
                values = sheet.values_in(block)
                body = self._figures(
                    [Fact(f"value:{each.id}", each.spec.name, each.text) for each in values]
                )
            case "checks":
                # A number that is its own chance is not said twice, nor any when room is short.
                checks = [
                    each
                    for each in sheet.checks
                    if each.key not in sheet.values
                    or sheet.values[each.key].rolls
                    or (pen.density.spare and not lines.percent_chance(each))
                ]
                body = self._figures(
                    [Fact(f"check:{check.key}", check.name, _roll_of(check)) for check in checks]
                )
            case "attacks":
                body = self.attacks(spare)
            case "abilities":
                body = pen.with_spare_lines(
                    self.abilities(sheet.abilities), spare, width, block.title
                )
            case "entries":
                in_order = sorted(sheet.listed_in(block), key=lambda each: each.caption)
                listed = self.abilities(in_order, brief=brief)
                spare = spare if listed else max(spare, 2)
                steps = write_steps(sheet.game).items()
                key = next((f"write:{s}" for s, kind in steps if kind in block.shows), "ability")
                body = pen.with_spare_lines(listed, spare, width, block.title, key)
            case "tree" if self.blank:
                # A character's own are among its abilities, and the rest would only take room.
                body = tree_pieces(pen, entry_tree(sheet, block), width)
            case "table":
                return roll_table(pen, block, width)
            case "gear":
                body = self.purse() + self.gear(max(spare, 0 if pen.snug else _FINDS))
            case _:
                body = []
        return pen.section(block.title, body, width)

    def _figures(self, facts: list[Fact]) -> list[Piece]:
        shown = [fact._replace(value="") for fact in facts] if self.blank else facts
        return figures(self.pen, shown, self.width)

    def attacks(self, spare: int = 0) -> list[Piece]:
        pen, attacks = self.pen, self.sheet.attacks
        rolled = any(attack.roll for attack in attacks)
        rows: list[list[list[Run]]] = []
        for attack, line in zip(attacks, lines.attack_lines(self.sheet), strict=True):
            marks = ", ".join(mark for mark in line.marks if mark.lower() not in line.name.lower())
            about = ", ".join(filter(None, (line.rule_name, marks.lower())))
            name = [(line.name, pen.strong), (f"  {about}", pen.quiet)]
            name.append((f"\n{line.text}" if line.text else "", pen.body))
            dice = [attack.roll, attack.damage][not rolled :]
            row = [name, *([(each, pen.worked)] for each in dice)]
            # Two members of a fusion may bring the same attack.
            rows += [row] * (row not in rows)
        columns = []
        for n, title in enumerate(["To hit", "Damage"][not rolled :], 1):
            widest = max((width_of(*row[n][0]) for row in rows), default=0)
            key = f"attack:{{}}:{title.lower().replace(' ', '_')}"
            columns.append(
                TableColumn(title, min(max(widest + 8, 48), self.width / 3), "centre", key)
            )
        rest = self.width - sum(column.share for column in columns)
        return self._table(
            [TableColumn("Attack", rest, key="attack:{}:name"), *columns], rows, spare
        )

    def _table(
        self, columns: list[TableColumn], rows: Sequence[Sequence[Cell]], spare: int
    ) -> list[Piece]:
        rows, numbers = [] if self.blank else rows, self._row_numbers
        return table(self.pen, columns, rows, self.width, spare=spare, grid=True, numbers=numbers)

    def abilities(self, abilities: list[Ability], *, brief: bool = True) -> list[Piece]:
        return [
            piece
            for ability, _ in owned(self.sheet, [] if self.blank else abilities)
            for piece in ability_pieces(
                self.pen, ability, self.width, self._tick(ability), brief=brief
            )
        ]

    def _tick(self, ability: Ability) -> Tick | None:
        entry, who = ability.entry, self.sheet.who
        kind = kind_of(entry, self.sheet.game)
        if kind.exclusive and who.state.modes:
            return Tick("active", f"mode:{entry.id}", ability.active)
        is_set = self.sheet.is_ticked(ability)
        return Tick(kind.tick, f"tick:{entry.id}", is_set) if kind.tick else None

    def gear(self, spare: int = 0) -> list[Piece]:
        held = [] if self.blank else holdings(self.sheet)
        held = [each for each in held if each.left or not self.sheet.uses_of(each.entry)]
        widest = max((width_of(each.entry.name, self.pen.strong) + 8 for each in held), default=999)
        names = min(max(widest, 70), self.width * 0.45)
        columns = [
            TableColumn("Item", names, key="gear:{}:name"),
            TableColumn("No.", _COUNT_WIDTH, "centre", "gear:{}:count"),
            TableColumn("Details", self.width - names - _COUNT_WIDTH, key="gear:{}:note"),
        ]
        rows = [self._gear_row(each, columns[-1].share - 6) for each in held]
        return self._table(columns, rows, spare if rows else max(spare, 1))

    def _gear_row(self, holding: Holding, room: float) -> list[Cell]:
        pen, entry = self.pen, holding.entry
        nth = next(n for n, each in enumerate(self.sheet.gear) if each.gear is holding.gear)
        area = QRectF(0, 0, _COUNT_WIDTH - 6, pen.body.size * 1.2)
        left = pen.entered(f"carried:{nth}", entry.name, str(holding.left), pen.body, area)
        # Advice on naming a drink is for whoever can edit it.
        details = holding.about.replace(advice_on(holding.gear.name, self.sheet.game), "").strip()
        about: list[Run | Drawing] = [(details, pen.body.sized(min(pen.body.size, 9)))]
        if uses := self.sheet.uses_of(entry):
            about.append(uses_row(pen, uses, entry.name).drawing)
        elif not details:
            line = QRectF(0, 0, room, area.height())
            note = BlankSpace(f"details:{nth}", f"{entry.name} details", line, align="left")
            about = [Drawing(height=line.height()).with_blank(note)]
        stowed = (" stowed" * (not holding.gear.equipped), pen.aside)
        return [[*pen.named(entry), stowed], [left], about]

    def purse(self) -> list[Piece]:
        pen, coins = self.pen, self.pen.game.coins
        money, row = getattr(self.sheet.source, "money", {}), Drawing()
        for n, coin in enumerate(coins):
            cell = self.width / max(len(coins), 3)
            amount, x = str(money.get(coin) or ""), n * cell
            label = width_of(coin.upper(), pen.label) + 3
            row.put(set_text(coin.upper(), pen.label, label), x, 2.5)
            box = QRectF(x + label, 0, cell - label - 6, 14)
            written = pen.entered(
                f"money:{coin}", coin.capitalize(), amount, pen.strong, box.adjusted(2, 0, -2, 0)
            )
            row.put(pen.box(box)).put(written)
        row.height += 3
        return [Piece(row, 2, clings=True)] if coins else []

    def henchmen(self, character: Character) -> list[Piece]:
        pen, width = self.pen, self.width
        columns = [
            TableColumn("Name", 4, key="hire:{}:name"),
            TableColumn("Wage", 3, "centre", "hire:{}:wage"),
            TableColumn("Morale", 2, "centre", "hire:{}:morale"),
        ]
        wide, narrow = (QRectF(0, 0, width * n / 9 - 6, pen.body.size * 1.2) for n in (3, 2))
        rows: list[list[Cell]] = []
        for each in character.henchmen:
            wage, morale = wage_text(each, pen.game), f"{each.morale:+}"
            paid = pen.entered(f"wage:{each.id}", f"{each.name}’s wage", wage, pen.body, wide)
            brave = pen.entered(
                f"morale:{each.id}", f"{each.name}’s morale", morale, pen.worked, narrow
            )
            rows.append([[(each.name, pen.strong)], [paid], [brave]])
        return pen.section("Henchmen", self._table(columns, rows, 0), width) if rows else []

    def effects(self) -> list[Piece]:
        pen, body = self.pen, []
        for chip in self.sheet.effects:
            named = [(chip.name, pen.strong), (f"  {chip.ends}  ", pen.aside)]
            body += pen.paragraph([*named, (chip.about, pen.body)], self.width)
        for name, change in changes_by_hand(self.sheet):
            body += pen.paragraph([(f"{name}  ", pen.strong), (change, pen.body)], self.width)
        if body:
            note = "The numbers on this sheet allow for these."
            body += pen.paragraph([(note, pen.aside)], self.width)
        return pen.section("In effect", body, self.width)


def _roll_of(check: Check) -> str:
    goal = "" if check.needs is None else f" {'≤' if check.under else '≥'} {check.needs}"
    return lines.percent_chance(check) or check.roll.dice.short + goal
