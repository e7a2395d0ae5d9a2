"""A table or a numbered list on a page, with a button that rolls it and its last row lit."""

from functools import partial

from PySide6.QtCore import QMargins, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal.shown_page import Prose, ShownPage, widget_of
from tablekeep.theme import Space, TypeSize, colour, scaled
from tablekeep.widgets.painting import paint_card, text_width
from tablekeep_rules.editing.journal.table_rolls import TableRoll
from tablekeep_rules.editing.journal.tables import Rollable
from tablekeep_rules.pages.model import Block, Cell, Table
from tablekeep_rules.wording import counted

# A longer table is drawn as one piece, which is quicker and has no row to light.
_MOST_ROWS = 120
_SIZE = TypeSize.BODY + 1


class _Rows(QWidget):
    """Shows a table's rows, and lights the one that was rolled."""

    def __init__(self, table: Rollable, rows: list[QWidget], page: ShownPage, gap: int) -> None:
        super().__init__()
        self._table, self._rows = table, rows
        self._lit: QWidget | None = None
        self.setLayout(w.column(*rows, gap=gap, margin=Space.XS))
        page.workspace.pages.table_rolled.connect(self._light)

    def _light(self, rolled: TableRoll) -> None:
        if rolled.table == self._table and len(self._rows) >= len(self._table.rows):
            rows = self._rows[-len(self._table.rows) :]
            self._lit = None if rolled.row is None else rows[rolled.row]
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._lit:
            with QPainter(self) as painter:
                paint_card(painter, self._lit.geometry() + QMargins(4, 4, 4, 4), selected=True)


@widget_of.register
def _rollable(table: Rollable, page: ShownPage) -> QWidget:
    ask = partial(page.workspace.pages.roll_asked.emit, table)
    grid = table.blocks[0]
    roll = w.button(f"Roll {table.dice}", ask, icon="dice", kind="plain")
    roll.setAccessibleName(f"Roll {table.name}")
    if not (table.rows[1:] or table.has_totals):
        roll.hide()
    if not isinstance(grid, Table):
        w.restyle(roll, kind="quiet")
        items = _Rows(table, [widget_of(each, page) for each in table.rows], page, Space.S)
        layout = w.row((items, 1), roll)
        layout.setAlignment(roll, Qt.AlignmentFlag.AlignTop)
        return w.panel(layout)
    columns = grid.blocks[0].blocks[table.has_totals :]
    # The heading of a lone column is the card's title.
    title = "" if columns[1:] else columns[0].text
    if len(table.rows) > _MOST_ROWS:
        rows = [widget_of(grid, page)]
    else:
        widths = _widths(table, grid)
        shown = grid.blocks if columns[1:] else table.rows
        rows = [_row(each, widths, page, is_heading=each is grid.blocks[0]) for each in shown]
    name = w.heading(title, wrap=True) if title else w.muted(counted(len(table.rows), "row"))
    body = _Rows(table, rows, page, Space.S + 2)
    return w.Card(w.row((name, 1), roll), body, gap=Space.XS, margin=Space.M)


def _widths(table: Rollable, grid: Table) -> list[str]:
    """Returns the pixels for a column of totals, and a share of the rest for each other."""
    columns = list(zip(*(row.blocks for row in grid.blocks), strict=False))
    needs = [min(max(len(cell.text) for cell in each), 50) + 6 for each in columns]
    shares = [f"{88 * each // sum(needs[table.has_totals :])}%" for each in needs]
    if table.has_totals:
        widest = max(text_width(each.text, _SIZE, bold=True) for each in columns[0])
        shares[0] = str(min(widest, scaled(110)) + scaled(20))
    longest = max(range(table.has_totals, len(needs)), key=needs.__getitem__)
    return [each * (at != longest) for at, each in enumerate(shares)]


def _row(row: Block, widths: list[str], page: ShownPage, *, is_heading: bool) -> QWidget:
    prose, cells = Prose(page, size=_SIZE), []
    for cell, width in zip(row.blocks, widths, strict=False):
        assert isinstance(cell, Cell)
        is_total = width.isdigit()
        style = f"font-weight: 600; color: {colour('muted').name()}" * (is_heading or is_total)
        sized = f'width="{width}"' * bool(width)
        place = f'{sized} align="{"right" if is_total else cell.align}"'
        words = prose.html(cell.spans)
        cells.append(f'<td {place} style="padding: 0 6px; {style}">{words}</td>')
    html = f'<table width="100%" cellspacing="0"><tr>{"".join(cells)}</tr></table>'
    prose.show_html(html, ", ".join(cell.text for cell in row.blocks))
    return prose
