"""Imported text, marked to show what was understood and what was not."""

from __future__ import annotations

from html import escape

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from tablekeep.theme import Space, colour, scaled, wash
from tablekeep.widgets.layouts import column
from tablekeep.widgets.text import body, caption, show_text
from tablekeep_rules.exchange.passage import Passage, PassageSpan
from tablekeep_rules.wording import first_few

_KEY = "Bold: understood.  ¿Guessed?  ⟦Not understood⟧  The rest is kept as words."
# Each status has its tone, and signs for those who cannot tell the tones apart.
_MARKS = {
    "understood": ("good", "", ""),
    "guessed": ("warn", "¿", "?"),
    "unread": ("danger", "⟦", "⟧"),
}
_MOST_DOUBTS = 40
_TALLEST = 190


class MarkedText(QWidget):
    """Shows a passage with its marks, a key to them, and its doubts in words."""

    def __init__(self) -> None:
        super().__init__()
        self.passage: Passage | None = None
        self.source = QTextEdit()
        self.source.setReadOnly(True)
        self.source.setAccessibleName("The source, as it was read")
        self.source.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.doubts = body(wrap=True)
        self.setLayout(column(self.source, caption(_KEY, wrap=True), self.doubts, gap=Space.XS))

    def show_value(self, passage: Passage | None) -> None:
        """Shows the passage, or hides the widget if there is none."""
        self.passage = passage
        self.setVisible(passage is not None)
        self.source.clear()
        if passage is None:
            return
        cursor, done = QTextCursor(self.source.document()), 0
        cursor.beginEditBlock()
        for span in sorted(passage.spans):
            _, opening, closing = _MARKS[span.status]
            cursor.insertText(passage.text[done : span.start], QTextCharFormat())
            words = passage.text[max(span.start, done) : span.end]
            cursor.insertText(f"{opening}{words}{closing}", _format(span))
            done = max(span.end, done)
        cursor.insertText(passage.text[done:], QTextCharFormat())
        cursor.endEditBlock()
        self.source.moveCursor(QTextCursor.MoveOperation.Start)
        if passage.spans:
            # A long chapter may come before the part that was read.
            cursor.setPosition(min(min(passage.spans).start, cursor.position()))
            self.source.setTextCursor(cursor)
        doubts = first_few(passage.doubts, _MOST_DOUBTS, "And {:,} more.")
        show_text(self.doubts, "\n".join(doubts))

    def changeEvent(self, event: QEvent) -> None:
        """Redraws the marks in the colours of a new theme."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "passage", None):
            self.show_value(self.passage)

    def _fit(self) -> None:
        needed = int(self.source.document().size().height()) + Space.L
        self.source.setFixedHeight(min(needed, scaled(_TALLEST)))


def _format(span: PassageSpan) -> QTextCharFormat:
    tone, style = _MARKS[span.status][0], QTextCharFormat()
    style.setForeground(colour(tone))
    style.setToolTip(f"<qt>{escape(span.meaning)}</qt>")
    if span.status == "understood":
        style.setFontWeight(QFont.Weight.Bold)
    else:
        style.setBackground(wash(tone))
        style.setFontUnderline(True)
    return style
