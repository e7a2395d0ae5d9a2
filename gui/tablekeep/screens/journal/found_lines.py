"""Lists the lines that the Journal's search box finds, in the place of the pages."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tablekeep import widgets as w
from tablekeep.screens.browser.results import SearchResults
from tablekeep.screens.browser.word_search import Searcher, page_target
from tablekeep.theme import Space, TypeSize, colour, font, scaled
from tablekeep.widgets import painting
from tablekeep.widgets.models import ROW_ROLE, Index
from tablekeep.workspace import Workspace
from tablekeep_rules.editing.lookup.words import FoundLine, pages_in


class _Delegate(QStyledItemDelegate):
    """Draws a page's name over two lines of its words."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(scaled(120), scaled(72))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row: w.Row = index.data(ROW_ROLE)
        card, state = option.rect.adjusted(0, 0, 0, -Space.XS), QStyle.StateFlag
        painter.save()
        selected, focused = state.State_Selected in option.state, state.State_HasFocus
        painting.paint_card(painter, card, selected=selected, focused=focused in option.state)
        room = card.adjusted(Space.S, Space.XS, -Space.S, 0)
        room.setHeight(scaled(22))
        painting.paint_text(painter, room, row.title, bold=True)
        painter.setFont(font(TypeSize.SMALL))
        painter.setPen(colour("muted"))
        room.translate(0, room.height())
        room.setHeight(2 * painter.fontMetrics().lineSpacing())
        painter.drawText(room, Qt.TextFlag.TextWordWrap, row.subtitle)
        painter.restore()


class FoundLines(SearchResults[FoundLine]):
    """Searches the open journal for what is typed in a field, and shows only while there is any."""

    # A target for the Journal screen to reveal.
    chosen = Signal(str)

    def __init__(self, workspace: Workspace, field: QLineEdit) -> None:
        super().__init__("Lines found", _row, field)
        self._workspace, self._field = workspace, field
        self.searcher = Searcher(workspace, self)
        self.setItemDelegate(_Delegate(self))
        self.searcher.went_on.connect(lambda: self._list(max(self.currentIndex().row(), 0)))
        workspace.pages.changed.connect(self._search)
        field.textChanged.connect(self._search)
        for opening in (field.returnPressed, self.clicked, self.activated):
            opening.connect(self._open)
        self.hide()

    def _search(self) -> None:
        query, campaign = self._field.text().strip(), self._workspace.campaign
        self.searcher.start(query, pages_in(self._workspace.library, campaign) if campaign else ())
        self._list()
        self.setVisible(bool(query))

    def _list(self, row: int = 0) -> None:
        self.empty_text = "Searching…" if self.searcher.is_busy else "No page has those words."
        self.show_items(list(self.searcher.found), row)

    def _open(self) -> None:
        self.searcher.wait_for_one()
        if self.current:
            self.chosen.emit(page_target(self.current))


def _row(found: FoundLine) -> w.Row:
    folder = found.source.part.rpartition("/")[0]
    return w.Row(found.source.name, found.excerpt(lead=20) or folder)
