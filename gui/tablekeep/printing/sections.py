"""The blocks of a sheet that run down its columns."""

from __future__ import annotations

from PySide6.QtCore import QRectF

from tablekeep.printing.abilities import ability_pieces, power_pieces, uses_row
from tablekeep.printing.drawing import Drawing, Piece
from tablekeep.printing.lettering import Run, set_text, width_of
from tablekeep.printing.pen import Pen
from tablekeep.printing.tables import Column, figures, roll_table, table
from tablekeep_rules.content.game import Block
from tablekeep_rules.views import lines
from tablekeep_rules.views.faces import power_tree, result_table
from tablekeep_rules.views.sheet import Ability, Sheet

# The lines to write on: on a blank sheet, and after what is printed.
_SPARE = {"attacks": (4, 1), "abilities": (9, 0), "spells": (4, 2), "gear": (6, 2)}


class Sections:
    def __init__(self, pen: Pen, sheet: Sheet, width: float, *, blank: bool = False) -> None:
        self.pen, self.sheet, self.width, self.blank = pen, sheet, width, blank

    def pieces(self, block: Block) -> list[Piece]:
        pen, sheet, width = self.pen, self.sheet, self.width
        spare = _SPARE.get(block.block, (0, 0))[not self.blank]
        if pen.snug:
            spare = spare * 2 // 3 if self.blank else 0
        match block.block:
            case "numbers":
                values = [sheet.values[key] for key in block.shows if key in sheet.values]
                body = self._figures([(value.spec.name, value.text) for value in values])
            case "checks":
                body = self._figures(
                    [(each.name, each.figure) for each in lines.check_lines(sheet)]
                )
            case "attacks":
                body = self.attacks(spare)
            case "abilities":
                body = self.abilities(sheet.abilities) + pen.spare_lines(spare, width)
            case "spells":
                spells = list({spell.entry.id: spell for spell in sheet.spells}.values())
                body = self.abilities(spells) + pen.spare_lines(spare or not spells, width)
            case "power-tree":
                body = power_pieces(pen, power_tree(sheet, block), width)
            case "result-table":
                found = result_table(sheet, block)
                return roll_table(pen, found, width) if found else []
            case "gear":
                body = [*self.gear(), *pen.spare_lines(spare, width), *self.purse()]
            case _:
                body = []
        return pen.section(block.title, body, width)

    def _figures(self, pairs: list[tuple[str, str]]) -> list[Piece]:
        shown = [(name, "" if self.blank else figure) for name, figure in pairs]
        return figures(self.pen, shown, self.width)

    def attacks(self, spare: int = 0) -> list[Piece]:
        pen, attacks = self.pen, self.sheet.attacks
        rolled = any(attack.roll for attack in attacks)
        rows: list[list[list[Run]]] = []
        for attack, line in zip(attacks, lines.attack_lines(self.sheet), strict=True):
            marks = ", ".join(mark for mark in line.marks if mark.lower() not in line.name.lower())
            name = [(line.name, pen.strong), (f"  {marks.lower()}", pen.quiet)]
            name.append((f"\n{line.text}" if line.text else "", pen.body))
            dice = [attack.roll, attack.damage][not rolled :]
            rows.append([name, *([(each, pen.worked)] for each in dice)])
        columns = [Column("Attack", 0)]
        for n, title in enumerate(["To hit", "Damage"][not rolled :], 1):
            widest = max((width_of(*row[n][0]) for row in rows), default=0)
            columns.append(Column(title, min(max(widest + 8, 48), self.width / 3), "centre"))
        columns[0] = Column("Attack", self.width - sum(column.share for column in columns))
        return table(pen, columns, [] if self.blank else rows, self.width, spare=spare)

    def abilities(self, abilities: list[Ability]) -> list[Piece]:
        owner = self.sheet.source.name
        return [
            piece
            for ability in ([] if self.blank else abilities)
            for piece in ability_pieces(self.pen, ability, self.width, owner)
        ]

    def gear(self) -> list[Piece]:
        pen, pieces = self.pen, []
        for line, (_, entry) in zip(lines.gear_lines(self.sheet), self.sheet.gear, strict=True):
            name = pen.named(entry, f"{line.name} {line.figure}".strip())
            stowed = "" if line.in_force else "  stowed"
            said = pen.paragraph(
                [*name, (stowed, pen.aside), (f"  {line.text}", pen.body)], self.width
            )
            pieces += [said[0]._replace(gap=pen.gap / 2), *said[1:]]
            if uses := self.sheet.uses_of(entry):
                field = f"{self.sheet.source.name} {line.name} used"
                pieces[-1] = pieces[-1]._replace(clings=True)
                pieces.append(Piece(uses_row(pen, uses, field)[0]))
        return pieces

    def purse(self) -> list[Piece]:
        pen, coins = self.pen, self.pen.game.coins
        money, row = getattr(self.sheet.source, "money", {}), Drawing()
        for n, coin in enumerate(coins):
            cell = self.width / max(len(coins), 3)
            amount, x = str(money.get(coin) or ""), n * cell
            label = width_of(coin.upper(), pen.label) + 3
            row.put(set_text(coin.upper(), pen.label, label), x, 2.5)
            box = QRectF(x + label, 0, cell - label - 6, 14)
            row.put(pen.pencil_box(box)).put(pen.centred(amount, pen.body, box))
        return [Piece(row, 5)] if coins else []

    def effects(self) -> list[Piece]:
        pen, body = self.pen, []
        for chip in self.sheet.effects:
            runs = [
                (chip.name, pen.strong),
                (f"  {chip.ends}  ", pen.aside),
                (chip.about, pen.body),
            ]
            body += pen.paragraph(runs, self.width)
        return pen.section("In effect", body, self.width)
