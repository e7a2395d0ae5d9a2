"""Shows a page as a column of blocks, each built only when it nears the screen."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QEvent, QMargins, QObject, Qt, QTimer
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from tablekeep import widgets as w

# Each of these modules registers the widgets for some kinds of block or span.
from tablekeep.screens.journal import (  # noqa: F401
    blocks,
    clocks,
    links,
    pictures,
    pills,
    tables,
    treasure,
)
from tablekeep.screens.journal.shown_page import Prose, ShownPage, widget_of
from tablekeep.theme import Space, TypeSize, current_look
from tablekeep.widgets.painting import paint_card
from tablekeep.widgets.tree import descendants
from tablekeep_rules.pages.model import Block, Embed, Link, Page, Span, name_of

_BLOCKS_AT_ONCE = 12
_BETWEEN_MS = 30
_BACKLINKS_SHOWN = 40


class _Drawn(NamedTuple):
    """A block that has been given its widget."""

    block: Block
    embedded: list[object]
    widget: QWidget


class _Light(QObject):
    """Paints a frame behind one block of the page, for as long as that block lasts."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and isinstance(watched, QWidget):
            lit = self.parent()
            assert isinstance(lit, QWidget)
            with QPainter(watched) as painter:
                paint_card(painter, lit.geometry() + QMargins(5, 5, 5, 5), selected=True)
        return False


class PageReader(w.ScrollPage):
    """Shows a page. When the page changes, the widgets of the blocks that have not are kept.

    It draws the blocks in view at once. Those above and a little below follow between events.
    """

    def __init__(self) -> None:
        self._column, self._foot = w.column(gap=Space.M), w.column(gap=Space.XS)
        super().__init__(self._column, self._foot, margin=Space.S)
        self.setAccessibleName("Page")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page = Page()
        self._shown: ShownPage | None = None
        self._look = current_look()
        # The places on the page of the blocks that are drawn.
        self._range = range(0)
        self._drawn: dict[int, _Drawn] = {}
        self._backlinks: list[str] = []
        self._soon = QTimer(self, singleShot=True, interval=_BETWEEN_MS)
        self._soon.timeout.connect(self._draw_more)
        self.verticalScrollBar().valueChanged.connect(self._draw_soon)

    def show_page(self, page: Page, shown: ShownPage) -> None:
        if shown != self._shown or self._look != current_look():
            if (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
                self.setFocus()
            w.clear(self._column)
            w.clear(self._foot)
            self._range, self._drawn, self._backlinks = range(0), {}, []
            self.verticalScrollBar().setValue(0)
        self.page, self._shown, self._look = page, shown, current_look()
        start = self._range.start if self._range.start < len(page.blocks) else 0
        self._draw(start, max(self._range.stop, _BLOCKS_AT_ONCE))

    def _show_backlinks(self, shown: ShownPage) -> None:
        if (paths := shown.journal.backlinks(shown.path)) == self._backlinks:
            return
        self._backlinks = paths
        w.clear(self._foot)
        spans: list[Span] = []
        for path in paths[:_BACKLINKS_SHOWN]:
            spans += Span(" · "), Link(name_of(path), target=path, kind="page", id=path)
        if len(paths) > _BACKLINKS_SHOWN:
            spans.append(Span(f" and {len(paths) - _BACKLINKS_SHOWN:,} more"))
        if spans:
            listed = Prose(shown, tuple(spans[1:]), TypeSize.BODY)
            parts = Space.S, w.divider(), Space.S, w.section("Links here"), listed
            w.add(self._foot, foot := w.panel(w.column(*parts, gap=Space.XS)))
            foot.show()
            self._settle()

    @property
    def top_line(self) -> int:
        """The line of the file at which the first block in view starts."""
        top = self.verticalScrollBar().value()
        in_view = (each for each in self._drawn.values() if each.widget.geometry().bottom() >= top)
        return min((each.block.line for each in in_view), default=0)

    def scroll_to(self, line: int) -> None:
        at = next((at for at, each in enumerate(self.page.blocks) if each.end > line), None)
        if at is None:
            return
        if at in self._range:
            self._draw(self._range.start, max(self._range.stop, at + _BLOCKS_AT_ONCE))
        else:
            self._draw(at, at + _BLOCKS_AT_ONCE)
        self._put(at, Space.S if line else self.height())

    def light(self, line: int) -> None:
        """Frames the block that holds a line that was found, and unfolds it."""
        content = self.widget()
        assert content
        for each in self._drawn.values():
            for earlier in (e for e in each.widget.children() if isinstance(e, _Light)):
                content.removeEventFilter(earlier)
            if each.block.line <= line < each.block.end:
                content.installEventFilter(_Light(each.widget))
                for fold in descendants(each.widget, blocks.FoldButton):
                    fold.setChecked(True)
        content.update()

    def _put(self, at: int, below_top: int) -> None:
        """Scrolls so that a block starts so many pixels below the top of the view."""
        self._settle()
        self.verticalScrollBar().setValue(self._drawn[at].widget.y() - below_top)

    def _settle(self) -> None:
        """Makes room for what was added, or the blocks would be squeezed for one frame."""
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        QApplication.sendEvent(self, QEvent(QEvent.Type.LayoutRequest))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_soon"):
            self._draw_soon()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw_soon()

    def _draw_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _draw_more(self) -> None:
        bar, start, stop = self.verticalScrollBar(), self._range.start, self._range.stop
        if not (self._shown and self.isVisible()):
            return
        if self._look != current_look():
            line = self.top_line
            self.show_page(self.page, self._shown)
            self.scroll_to(line)
        elif stop < len(self.page.blocks) and bar.maximum() - bar.value() < 2 * self.height():
            self._draw(start, stop + _BLOCKS_AT_ONCE)
        elif start:
            below_top = self._drawn[start].widget.y() - bar.value()
            self._draw(max(start - _BLOCKS_AT_ONCE, 0), stop)
            self._put(start, below_top)
        elif stop == len(self.page.blocks):
            self._show_backlinks(self._shown)

    def _draw(self, start: int, stop: int) -> None:
        shown, whole, content = self._shown, self.page.blocks, self.widget()
        assert shown and content
        layout, self._range = content.layout(), range(start, min(stop, len(whole)))
        assert layout
        # Otherwise the whole page is laid out again as each widget is shown.
        layout.setEnabled(False)
        wanted = {at: (whole[at], _embedded(whole[at], shown)) for at in self._range}
        had_focus: dict[int, str] = {}
        for at in [at for at, each in self._drawn.items() if each[:2] != wanted.get(at)]:
            widget = self._drawn.pop(at).widget
            if (focused := QApplication.focusWidget()) and widget.isAncestorOf(focused):
                had_focus[at] = focused.accessibleName()
                self.setFocus()
            self._column.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        for at in sorted(wanted.keys() - self._drawn.keys()):
            self._drawn[at] = _Drawn(*wanted[at], widget := widget_of(whole[at], shown))
            self._column.insertWidget(at - start, widget)
            widget.show()
            if at in had_focus:
                _focus_inside(widget, had_focus[at])
        layout.setEnabled(True)
        layout.invalidate()
        self._soon.start()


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
