"""Sets the spacing of a document that Qt has made from Markdown."""

from itertools import product

from PySide6.QtGui import (
    QTextCursor,
    QTextDocument,
    QTextTable,
)

from tablekeep.theme import Space, colour


def typeset(document: QTextDocument) -> None:
    """Loosens the spacing and lightens the table rules that Qt gives to Markdown."""
    block = document.begin()
    while block.isValid():
        cursor, layout = QTextCursor(block), block.blockFormat()
        if layout.nonBreakableLines():
            layout.setNonBreakableLines(False)
        elif not cursor.currentTable():
            layout.setTopMargin(Space.XL if layout.headingLevel() > 1 else 0)
            layout.setBottomMargin(Space.XS if block.textList() else Space.M)
        cursor.setBlockFormat(layout)
        block = block.next()
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            _rule_rows(table)


def _rule_rows(table: QTextTable) -> None:
    whole = table.format()
    whole.setBorder(0)
    whole.setTopMargin(Space.M)
    whole.setBottomMargin(Space.M)
    whole.setBorderCollapse(True)
    whole.setCellPadding(Space.S)
    table.setFormat(whole)
    for row, column in product(range(table.rows()), range(table.columns())):
        cell = table.cellAt(row, column)
        ruled = cell.format().toTableCellFormat()
        ruled.setBottomBorder(1)
        ruled.setBottomBorderBrush(colour("line"))
        ruled.setBottomBorderStyle(whole.BorderStyle.BorderStyle_Solid)
        cell.setFormat(ruled)
