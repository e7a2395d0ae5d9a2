"""Draws a sheet from the blocks that its game declares."""

from __future__ import annotations

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.attacked import AttackedBlock
from tablekeep.screens.sheet.block import BlockView, RequestHandler
from tablekeep.screens.sheet.blocks import LinesBlock, NumbersBlock, PassivesBlock, StatChecksBlock
from tablekeep.screens.sheet.board import BOTTOM, TOP, Board, Lane
from tablekeep.screens.sheet.pools import PoolsBlock
from tablekeep.screens.sheet.tables import TableBlock
from tablekeep.screens.sheet.tree import TreeBlock
from tablekeep.widgets.layouts import discard
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import Lit

_LAST = 100
_BLOCKS: dict[str, tuple[type[BlockView], Lane]] = {
    "dice": (NumbersBlock, TOP),
    "scores": (NumbersBlock, TOP),
    "big-die": (NumbersBlock, TOP),
    "stat-checks": (StatChecksBlock, TOP),
    "numbers": (NumbersBlock, Lane(1, 1)),
    "skills": (NumbersBlock, Lane(1, 2)),
    "pools": (PoolsBlock, Lane(1, 1)),
    "attacks": (LinesBlock, Lane(0, 0)),
    "checks": (LinesBlock, Lane(1, 1)),
    "entries": (LinesBlock, Lane(0, 0)),
    "abilities": (LinesBlock, Lane(0, 2)),
    "table": (TableBlock, BOTTOM),
    "tree": (TreeBlock, BOTTOM),
    "gear": (LinesBlock, Lane(0, 0)),
}


class _GameBlocks(QWidget):
    """Holds one game's blocks. Each is built when a sheet first has it."""

    def __init__(self, game: Game, ask: RequestHandler | None) -> None:
        super().__init__()
        self.game, self._ask = game, ask
        self._views: dict[int, list[BlockView]] = {}
        self._board = Board()
        self.setLayout(self._board)

    def show_blocks(self, sheet: Sheet, lit: Lit | None) -> None:
        for nth, block in enumerate(sheet.game.sheet):
            wanted = block in sheet.blocks
            if wanted and nth not in self._views:
                self._views[nth] = []
                for kind, lane, rank in _placings(block, nth, sheet.blocks):
                    if kind is AttackedBlock and not self._ask:
                        continue
                    self._views[nth].append(view := kind(block, self._ask))
                    self._board.place(view, lane, rank)
            for view in self._views.get(nth, ()):
                view.setVisible(wanted and view.show_sheet(sheet, lit))


def _placings(
    block: SheetBlock, rank: int, blocks: list[SheetBlock]
) -> Iterator[tuple[type[BlockView], Lane, int]]:
    kind, lane = _BLOCKS[block.block]
    earlier = [each.block for each in blocks[: blocks.index(block)]]
    # A second block of one kind is for reference, and gives way to the rest.
    if block.block in earlier:
        yield kind, Lane(1, 1), rank + _LAST
    elif block.block == "attacks":
        yield kind, lane, -_LAST
    elif block.block == "pools":
        yield AttackedBlock, lane, -_LAST
        yield kind, lane, 1 - _LAST
    else:
        yield kind, lane, rank + _LAST * (block.block == "gear")
    if block.block == "abilities":
        # In a column, a long list would push a tree out of sight.
        yield PassivesBlock, BOTTOM if "tree" in earlier else Lane(1, 2), rank + _LAST


class SheetView(QWidget):
    """Shows a sheet. It is as tall as it needs, so put it in a ScrollPage.

    With no `ask` it is only read.
    """

    def __init__(self, ask: RequestHandler | None = None) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self._ask = ask
        self._by_game: dict[str, _GameBlocks] = {}
        self._column = w.column(gap=0)
        self.setLayout(self._column)

    def has_blocks_for(self, system: str) -> bool:
        return system in self._by_game

    def keep_only(self, system: str) -> None:
        """Discards the blocks of every other game, which are built again when next shown."""
        for other in self._by_game.keys() - {system}:
            discard(self._by_game.pop(other))

    def show_sheet(self, sheet: Sheet | None, lit: Lit | None = None) -> None:
        self.sheet = sheet
        system = sheet.source.system if sheet else ""
        if sheet:
            # A game that has been edited may lay its sheet out anew.
            old = self._by_game.get(system)
            if old and old.game is not sheet.game and old.game != sheet.game:
                self._by_game.pop(system).deleteLater()
                old.hide()
            if system not in self._by_game:
                self._by_game[system] = _GameBlocks(sheet.game, self._ask)
                self._column.addWidget(self._by_game[system])
            self._by_game[system].show_blocks(sheet, lit)
        for each, blocks in self._by_game.items():
            blocks.setVisible(each == system)
