"""Shows a table that a roll is looked up in, with the last result lit."""

from __future__ import annotations

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import BlockView, RequestHandler
from tablekeep.screens.sheet.blocks import titled_card
from tablekeep.theme import Space, TypeSize, colour, scaled, wash
from tablekeep.widgets.painting import CENTRE, paint_rounded, paint_text, text_width
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import Lit, ResultTable, result_table

_ROW = 20


class TableGrid(QWidget):
    """Draws a table, on its side if it has two columns. A row's equal cells are merged."""

    def __init__(self) -> None:
        super().__init__()
        self.table, self._tone = ResultTable("", "", (), [], None), "accent"
        self._grid: list[tuple[str, ...]] = []

    def show_value(self, table: ResultTable, tone: str) -> None:
        if table == self.table:
            return
        self.table, self._tone = table, tone
        self._grid = [table.columns, *table.rows]
        if self._on_its_side:
            self._grid = list(zip(*self._grid, strict=False))
        self.setAccessibleName(table.name)
        lit = table.lit and table.rows[table.lit[0]][table.lit[1]]
        self.setAccessibleDescription(f"Last result: {lit}" if lit else "")
        self.updateGeometry()
        self.update()

    @property
    def _on_its_side(self) -> bool:
        return len(self.table.columns) == 2

    def sizeHint(self) -> QSize:
        return QSize(scaled(240), scaled(_ROW) * len(self._grid))

    def paintEvent(self, event: QPaintEvent) -> None:
        lit = self.table.lit and (self.table.lit[0] + 1, self.table.lit[1])
        if lit and self._on_its_side:
            lit = lit[1], lit[0]
        first = max(text_width(row[0], TypeSize.SMALL, bold=True) for row in self._grid if row)
        first += Space.L
        step = (self.width() - first) / max(max(map(len, self._grid)) - 1, 1)
        height = scaled(_ROW)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for nth, row in enumerate(self._grid):
                band = QRectF(0, nth * height, self.width(), height)
                if lit and nth == lit[0]:
                    self._fill(painter, band, wash(self._tone, 0.2))
                elif nth % 2:
                    self._fill(painter, band, wash("muted", 0.06))
                merged = nth > 0 and len(row) > 2 and len(set(row[1:])) == 1
                for column, text in enumerate(row[:2] if merged else row):
                    width = step * (len(row) - 1) if merged else step
                    cell = QRectF(first + (column - 1) * step, band.top(), width, height)
                    cell = cell if column else QRectF(0, band.top(), first, height)
                    is_lit = bool(lit and column and nth == lit[0] and (merged or column == lit[1]))
                    if is_lit:
                        self._fill(painter, cell, colour(self._tone))
                    strong = bool(nth) and (not column or text[:1].isdigit())
                    tone = "on_accent" if is_lit else "text" if strong else "muted"
                    bold = is_lit or not (nth and column)
                    paint_text(
                        painter, cell, text, tone, size=TypeSize.SMALL, bold=bold, align=CENTRE
                    )

    @staticmethod
    def _fill(painter: QPainter, area: QRectF, ground: QColor) -> None:
        paint_rounded(painter, area, Space.XS, ground)


class TableBlock(BlockView):
    """Shows the roll table that a block names."""

    def __init__(self, block: SheetBlock, ask: RequestHandler | None) -> None:
        super().__init__(block, ask)
        self._grid = TableGrid()

    def show_sheet(self, sheet: Sheet, lit: Lit | None) -> bool:
        if table := result_table(sheet.rulebook, self.block.shows[0], lit, self.block.title):
            if self.layout() is None:
                self.setLayout(titled_card(table.name, self._grid))
            self._grid.show_value(table, sheet.tone)
            self.setToolTip(w.tooltip(table.text, table.name))
        return table is not None
