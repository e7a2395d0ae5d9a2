"""The page on show, and the three functions with which a kind of block or span registers."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass
from functools import singledispatch
from html import escape

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QFocusEvent, QImageWriter
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from tablekeep import widgets as w
from tablekeep.screens.tint import tinted
from tablekeep.theme import Space, colour, scaled, wash
from tablekeep.workspace import Workspace
from tablekeep_rules.library.journal import Journal
from tablekeep_rules.pages.model import SECRET, Block, Link, Span

TEXT_SIZE = 17
_THUMBNAIL_SIDE = 120


@dataclass(frozen=True)
class ShownPage:
    """What a block's widget is given: whose page it is on, and the means to change that page."""

    workspace: Workspace
    journal: Journal
    path: str
    # Whether the blocks being drawn are inside a box that already shows them to be secret.
    is_secret: bool = False

    def column(self, blocks: tuple[Block, ...], gap: int = Space.S) -> QVBoxLayout:
        return w.column(*(widget_of(block, self) for block in blocks), gap=gap)

    def line(self, number: int) -> str:
        return "".join(self.journal.text(self.path).split("\n")[number : number + 1])

    def replace_line(self, number: int, text: str, label: str) -> bool:
        """Changes one line of the page's file, as a step to undo."""
        base = self.journal.text(self.path)
        lines = base.split("\n")
        lines[number : number + 1] = [text]
        pages = self.workspace.pages
        return bool(pages.write(self.journal, self.path, "\n".join(lines), base, label))


@singledispatch
def widget_of(block: Block, page: ShownPage) -> QWidget:
    return Passage(page, block.spans)


@singledispatch
def html_of(span: Span) -> str:
    """Returns a span's words as rich text, before its styles and any link are put around them."""
    return escape(span.text).replace("\n", "<br>")


@singledispatch
def follow(span: Span, page: ShownPage) -> None:
    """Answers a click. A kind of span that registers here is a link, and a stop for the Tab key."""


def in_tone(span: Span, tone: str, style: str = "") -> str:
    words = html_of.dispatch(Span)(span)
    return f'<span style="color: {colour(tone).name()}; {style}">{words}</span>'


class Prose(QLabel):
    """Shows spans. All of its markup is made here, and the page's own words are escaped."""

    def __init__(
        self, page: ShownPage, spans: tuple[Span, ...] = (), size: int = TEXT_SIZE
    ) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self._page, self._size = page, size
        self.links: list[Span] = []
        # A long address would otherwise widen the window.
        self.setMinimumWidth(scaled(40))
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.linkActivated.connect(self._follow)
        self.show_html(self.html(spans), "".join(span.text for span in spans))

    def html(self, spans: tuple[Span, ...]) -> str:
        return "".join(map(self._styled, spans))

    def show_html(self, html: str, plain: str, style: str = "") -> None:
        self.setText(f'<div style="font-size: {scaled(self._size)}px; {style}">{html}</div>')
        self.setAccessibleName(plain)
        flags = Qt.TextInteractionFlag.TextSelectableByMouse
        if self.links:
            flags = Qt.TextInteractionFlag.TextBrowserInteraction
        self.setTextInteractionFlags(flags)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if self.links else Qt.FocusPolicy.NoFocus)

    def _styled(self, span: Span) -> str:
        html = self._thumbnail(span) or html_of(span)
        for style in sorted(span.styles - {SECRET}):
            if style in ("mark", "code"):
                ground = wash("warn", 0.25) if style == "mark" else wash("muted")
                html = f'<span style="background-color: {ground.name()}">{html}</span>'
            if style != "mark":
                html = f"<{style}>{html}</{style}>"
        if SECRET in span.styles and not self._page.is_secret:
            html = tinted(html)
        if follow.dispatch(type(span)) is follow.dispatch(Span):
            return html
        self.links.append(span)
        return f'<a href="{len(self.links) - 1}" style="text-decoration: none">{html}</a>'

    def _thumbnail(self, span: Span) -> str:
        """Returns the markup for a picture among words, as in a table's cell."""
        from tablekeep.screens.journal.picture_files import reader_of

        if not (isinstance(span, Link) and span.embeds and span.kind == "picture"):
            return ""
        reader, file = reader_of(self._page.journal, span.id), QBuffer()
        side = scaled(_THUMBNAIL_SIDE)
        if not (reader and QImageWriter(file, b"png").write(reader.read_within(side))):
            return ""
        return f'<img src="data:image/png;base64,{b64encode(file.data().data()).decode()}">'

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Goes straight to a link, where Qt would wait for a second Tab."""
        super().focusInEvent(event)
        by_tab = {Qt.FocusReason.TabFocusReason: True, Qt.FocusReason.BacktabFocusReason: False}
        if self.links and event.reason() in by_tab and not self.hasSelectedText():
            self.focusNextPrevChild(by_tab[event.reason()])

    def _follow(self, number: str) -> None:
        follow(self.links[int(number)], self._page)


class Passage(Prose):
    """Shows spans across a whole column, so Qt is spared trying out widths to find the best."""

    def show_html(self, html: str, plain: str, style: str = "") -> None:
        # By width. Qt asks again and again, and would set the whole text each time.
        self._heights: dict[int, int] = {}
        super().show_html(html, plain, style)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumWidth(), scaled(self._size))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def heightForWidth(self, width: int) -> int:
        # Only a layout's size hint asks about the least width, and a page has no use for that.
        if width <= self.minimumWidth():
            return scaled(self._size)
        if width not in self._heights:
            self._heights[width] = super().heightForWidth(width)
        return self._heights[width]
