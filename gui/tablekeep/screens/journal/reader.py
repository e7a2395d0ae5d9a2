"""Shows a page as a column of blocks, each built only when it nears the screen."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from tablekeep import widgets as w

# Each of these modules registers the widgets for some kinds of block or span.
from tablekeep.screens.journal import blocks, links, pictures  # noqa: F401
from tablekeep.screens.journal.shown_page import Prose, ShownPage, widget_of
from tablekeep.theme import Space, TypeSize, current_look
from tablekeep.widgets.tree import descendants
from tablekeep_rules.pages.model import Block, Embed, Link, Page, Span, name_of

_BLOCKS_AT_ONCE = 20
_BACKLINKS_SHOWN = 40


class _Drawn(NamedTuple):
    """A block that has been given its widget."""

    block: Block
    embedded: list[object]
    widget: QWidget


class Reader(w.ScrollPage):
    """Shows a page. When the page changes, the widgets of the blocks that have not are kept."""

    def __init__(self) -> None:
        self._column, self._foot = w.column(gap=Space.M), w.column(gap=Space.XS)
        super().__init__(self._column, self._foot, margin=Space.S)
        self.setAccessibleName("Page")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page = Page()
        self._shown: ShownPage | None = None
        self._look = current_look()
        self._drawn: list[_Drawn] = []
        self._backlinks: list[str] = []
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._draw_more)
        self.verticalScrollBar().valueChanged.connect(lambda: self._soon.start(0))

    def show_page(self, page: Page, shown: ShownPage) -> None:
        if shown != self._shown or self._look != current_look():
            w.clear(self._column)
            w.clear(self._foot)
            self._drawn, self._backlinks, self._look = [], [], current_look()
            self.verticalScrollBar().setValue(0)
        self.page, self._shown = page, shown
        self._draw(max(len(self._drawn), _BLOCKS_AT_ONCE))

    def show_backlinks(self, paths: list[str]) -> None:
        if paths == self._backlinks or not self._shown:
            return
        self._backlinks = paths
        w.clear(self._foot)
        spans: list[Span] = []
        for path in paths[:_BACKLINKS_SHOWN]:
            spans += Span(" · "), Link(name_of(path), target=path, kind="page", id=path)
        if len(paths) > _BACKLINKS_SHOWN:
            spans.append(Span(f" and {len(paths) - _BACKLINKS_SHOWN:,} more"))
        if spans:
            listed = Prose(self._shown, tuple(spans[1:]), TypeSize.BODY)
            w.add(self._foot, Space.S, w.divider(), Space.S, w.section("Links here"), listed)

    @property
    def top_line(self) -> int:
        """The line of the file at which the first block in view starts."""
        top = self.verticalScrollBar().value()
        return next(
            (block.line for block, _, it in self._drawn if it.geometry().bottom() >= top), 0
        )

    def scroll_to(self, line: int) -> None:
        at = next((at for at, each in enumerate(self.page.blocks) if each.end > line), None)
        if at is None:
            return
        self._draw(max(len(self._drawn), at + _BLOCKS_AT_ONCE))
        QApplication.sendEvent(self, QEvent(QEvent.Type.LayoutRequest))
        self.verticalScrollBar().setValue(self._drawn[at].widget.y() - Space.S if at else 0)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_soon"):
            self._soon.start(0)

    def _draw_more(self) -> None:
        bar, backlinks = self.verticalScrollBar(), self._backlinks
        if self._shown and self._look != current_look():
            line = self.top_line
            self.show_page(self.page, self._shown)
            self.show_backlinks(backlinks)
            self.scroll_to(line)
        elif self.isVisible() and bar.maximum() - bar.value() < 2 * self.height():
            self._draw(len(self._drawn) + _BLOCKS_AT_ONCE)

    def _draw(self, count: int) -> None:
        assert self._shown
        layout = self.widget().layout()  # type: ignore[union-attr]
        assert layout
        # Otherwise the whole page is laid out again as each widget is shown.
        layout.setEnabled(False)
        had_focus = None
        wanted = [(each, _embedded(each, self._shown)) for each in self.page.blocks[:count]]
        for at, drawn in reversed(list(enumerate(self._drawn))):
            if [(drawn.block, drawn.embedded)] != wanted[at : at + 1]:
                if (focused := QApplication.focusWidget()) and drawn.widget.isAncestorOf(focused):
                    had_focus = at, focused.accessibleName()
                    self.setFocus()
                self._column.removeWidget(drawn.widget)
                drawn.widget.hide()
                drawn.widget.deleteLater()
                del self._drawn[at]
        for at, (block, embedded) in enumerate(wanted):
            if at >= len(self._drawn) or self._drawn[at][:2] != (block, embedded):
                widget = widget_of(block, self._shown)
                self._drawn.insert(at, _Drawn(block, embedded, widget))
                self._column.insertWidget(at, widget)
                widget.show()
                if had_focus and had_focus[0] == at:
                    _focus_inside(widget, had_focus[1])
        layout.setEnabled(True)
        layout.activate()
        if len(wanted) < len(self.page.blocks):
            self._soon.start(30)


def _embedded(block: Block, shown: ShownPage) -> list[object]:
    """Returns what a block shows besides its own words, so that a change to that redraws it."""
    embeds = [each.link for each in block.walk() if isinstance(each, Embed)]
    if not (embeds and (targets := shown.workspace.pages.targets)):
        return []
    return [targets.thing(link) or shown.journal.files.get(link.id) for link in embeds]


def _focus_inside(widget: QWidget, name: str) -> None:
    for each in descendants(widget, QWidget):
        if each.accessibleName() == name and each.focusPolicy() != Qt.FocusPolicy.NoFocus:
            each.setFocus()
