"""The blocks of a sheet that show numbers and lists."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QLayout

from tablekeep import widgets as w
from tablekeep.screens.sheet import figures
from tablekeep.screens.sheet.block import BlockView, RequestHandler
from tablekeep.screens.sheet.board import EvenRows
from tablekeep.screens.sheet.line_list import LineList
from tablekeep.screens.sheet.own_controls import FreeSlots, offer_changes
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import Recycler
from tablekeep_rules.engine.commands import SetUses
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.views import lines
from tablekeep_rules.views.at_the_table import as_bonus, attack_cards, usable_cards
from tablekeep_rules.views.figures import Figure, check_figure, stat_figure, value_figure
from tablekeep_rules.views.outline import lines_in
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import Lit, StatGroup, stat_groups

_SHAPES: dict[str, type[figures.FigureButton]] = {
    "dice": figures.DieButton,
    "scores": figures.ScoreButton,
    "big-die": figures.BigDieButton,
    "numbers": figures.FigureButton,
    "skills": figures.RowButton,
}
_AT_THE_TABLE = {"attacks": "I attack", "abilities": "I use"}
_IN_ONE_ROW, _SCORES_IN_ONE_ROW = 4, 6


def titled_card(title: str, *parts: w.Part) -> QLayout:
    """Returns a card whose contents reach nearer its edge than its title does."""
    heading = w.section(title)
    heading.setContentsMargins(Space.S, Space.XS, Space.S, 0)
    return w.column(w.Card(heading, *parts, gap=Space.XS, margin=Space.S))


class NumbersBlock(BlockView):
    """Shows a block's values as buttons, in the shape that the block names."""

    def __init__(self, block: SheetBlock, ask: RequestHandler | None) -> None:
        super().__init__(block, ask)
        self._buttons = {key: _SHAPES[block.block](ask) for key in block.shows}
        buttons = self._buttons.values()
        if block.block == "dice":
            self.setLayout(w.column(w.Card(w.row(*buttons), margin=Space.S)))
        elif block.block == "skills":
            rows = w.FlowLayout(*buttons, gap=0, cell_width=scaled(170))
            self.setLayout(titled_card(block.title, rows))
        elif len(buttons) > (_IN_ONE_ROW if block.block == "numbers" else _SCORES_IN_ONE_ROW):
            self.setLayout(EvenRows(*buttons, least=100 if block.title else 56, gap=6))
        else:
            self.setLayout(w.row(*buttons, gap=6))

    def show_sheet(self, sheet: Sheet, lit: Lit | None) -> bool:
        for key, button in self._buttons.items():
            if key in sheet.values:
                button.show_value(value_figure(sheet, key, self.block), sheet.tone)
            button.setVisible(key in sheet.values)
        return any(key in sheet.values for key in self._buttons)


class _StatCard(w.Card):
    def __init__(self, ask: RequestHandler | None) -> None:
        self._ask = ask
        self._head, self._free = figures.StatButton(ask), FreeSlots(ask)
        self._rows = Recycler[figures.RowButton]()
        self._list = w.column(gap=0)
        super().__init__(self._head, self._list, self._free, w.STRETCH, gap=0, margin=Space.S)

    def show_group(self, sheet: Sheet, group: StatGroup, block: SheetBlock) -> None:
        tone = sheet.tone
        self._head.show_value(stat_figure(sheet, group, block), tone)
        make = partial(figures.RowButton, self._ask)
        for row, (name, text, check) in self._rows.matched(group.lines, self._list, make):
            row.show_value(check_figure(sheet, check) if check else Figure(name, text=text), tone)
        self._free.show_free(group.stat.id, group.stat.spec.name, group.free_slots, tone)


class StatChecksBlock(BlockView):
    """Shows a card for each stat, with the checks that belong to it."""

    def __init__(self, block: SheetBlock, ask: RequestHandler | None) -> None:
        super().__init__(block, ask)
        self._cards = [_StatCard(ask) for _ in block.shows]
        self.setLayout(EvenRows(*self._cards, least=140, gap=Space.S))

    def show_sheet(self, sheet: Sheet, lit: Lit | None) -> bool:
        groups = {group.stat.id: group for group in stat_groups(sheet, self.block)}
        for card, stat in zip(self._cards, self.block.shows, strict=True):
            if stat in groups:
                card.show_group(sheet, groups[stat], self.block)
            card.setVisible(stat in groups)
        return bool(groups)


class LinesBlock(BlockView):
    """Shows a list, such as attacks or gear, whose lines can be used and counted."""

    always_titled = ""

    def __init__(self, block: SheetBlock, ask: RequestHandler | None) -> None:
        super().__init__(block, ask)
        self._who = ""
        title = self.always_titled or (ask and _AT_THE_TABLE.get(block.block)) or block.title
        as_cards = ask is not None and block.block in (*_AT_THE_TABLE, "entries")
        self._list = LineList(
            self.always_titled or block.title, live=ask is not None, as_cards=as_cards
        )
        self._list.chosen.connect(self._use)
        self._list.uses_requested.connect(self._count)
        if ask:
            self._list.menu_requested.connect(partial(offer_changes, self._list, ask))
        if as_cards:
            self.setLayout(w.column(w.section(title), self._list, gap=6))
        else:
            self.setLayout(titled_card(title, self._list))

    def show_sheet(self, sheet: Sheet, lit: Lit | None) -> bool:
        self._who = sheet.who.id
        listed = self._lines(sheet)
        self._list.show_lines(listed, sheet.tone)
        return bool(listed)

    def _lines(self, sheet: Sheet) -> list[lines.SheetLine]:
        if self.block.block == "abilities":
            return usable_cards(sheet) if self.ask else lines.usable_lines(sheet)
        if self.ask and self.block.block == "attacks":
            return attack_cards(sheet)
        return [each._replace(figure=as_bonus(each.figure)) for each in lines_in(sheet, self.block)]

    def _use(self, line: lines.SheetLine) -> None:
        if self.ask and line.doing:
            self.ask(line.doing)

    def _count(self, line: lines.SheetLine, left: int) -> None:
        if self.ask and line.uses and 0 <= left <= line.uses.allowed:
            self.ask(SetUses(self._who, line.uses.key, line.uses.allowed - left))


class PassivesBlock(LinesBlock):
    """Shows the abilities that work by themselves."""

    always_titled = "Always in force"

    def _lines(self, sheet: Sheet) -> list[lines.SheetLine]:
        return lines.passive_lines(sheet)
