"""The editor of a page's Markdown: links complete, lists continue and pictures can be dropped."""

from __future__ import annotations

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QModelIndex, QStringListModel, Qt
from PySide6.QtGui import (
    QDropEvent,
    QFont,
    QKeyEvent,
    QKeySequence,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QCompleter

from tablekeep import widgets as w
from tablekeep.screens.journal.picture_files import copied_pictures
from tablekeep.screens.journal.shown_page import TEXT_SIZE, ShownPage
from tablekeep.theme import colour, font, scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.overrides import raises_safely
from tablekeep_rules.editing.journal.completion import Suggestion, suggestions
from tablekeep_rules.limits import MAX_PAGE_BYTES, MEGABYTE

_HINT = (
    "Write in Markdown.\n\n## A heading\n[[ links to a page, a character, a foe, an item or a rule"
    "\n> Words to read aloud\n> [!secret] Words for you alone\n\nDrop or paste a picture to add it."
)
_OPEN_LINK = re.compile(r"\[\[([^\[\]|]*)$")
_REST_OF_LINK = re.compile(r"([^\[\]|\\]*)(\]\]|(?=\\?\|[^\[\]]*\]\]))")
# What a line of a quotation or a list starts with.
_LEAD = re.compile(r"(\s*(?:> ?)*\s*)(?:([-*+] |(\d{1,9})[.)] )(\[.\] )?)?")
# The start of a list's item that Enter wrote, and then one that was typed as well.
_TWO_MARKERS = re.compile(r"[\s>]*((?:[-*+]|\d+[.)]) (?:\[ \] )?((?:[-*+]|\d+[.)]) ))")
# What is picked out, in which tone, and whether in bold.
_MARKED = (
    (re.compile(r"^#{1,6} .*|\*\*[^*]+\*\*"), "text", True),
    (re.compile(r"^[\s>]*(?:[-*+]|\d+\.) |^[\s>]+|\||`[^`]+`|%%.*?%%"), "muted", False),
    (re.compile(r"!?\[\[[^\[\]]*\]\]"), "accent", False),
    (re.compile(r"\[![^\]]+\]|==[^=]+=="), "warn", True),
)


class _Highlighter(QSyntaxHighlighter):
    """Picks out the marks of Markdown. It only colours, and decides nothing."""

    def highlightBlock(self, text: str) -> None:
        for pattern, tone, bold in _MARKED:
            for found in pattern.finditer(text):
                look = QTextCharFormat()
                look.setForeground(colour(tone))
                look.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
                self.setFormat(_units(text[: found.start()]), _units(found[0]), look)


def _units(text: str) -> int:
    """Returns a text's length as Qt counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Editor(w.TextArea):
    """Edits one page, and saves it at each pause."""

    def __init__(self, on_conflict: Callable[[str], object]) -> None:
        super().__init__("Page in Markdown", placeholder=_HINT)
        self._page: ShownPage | None = None
        # The file's text when the typing that has not been saved began.
        self._base = ""
        self._on_conflict = on_conflict
        self._is_new_line = False
        self._offered: list[Suggestion] = []
        self._highlighter = _Highlighter(self.document())
        self._labels = QStringListModel(self)
        self.completer = QCompleter(self._labels, self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.setWidget(self)
        popup = self.completer.popup()
        assert popup
        self.popup = popup
        popup.setParent(self, popup.windowFlags())
        popup.setAccessibleName("Links")
        popup.clicked.connect(self._complete)
        self.committed.connect(self._save)
        self.setFont(font(TEXT_SIZE))
        self.setTabStopDistance(scaled(28))

    def toPlainText(self) -> str:
        """Returns the text with its no-break spaces, which Qt's own method would replace."""
        return re.sub("[\u2028\u2029]", "\n", self.document().toRawText())

    def show_page(self, page: ShownPage) -> None:
        """Shows the file as it is now, unless there is typing that has yet to be saved."""
        is_same = page == self._page
        if not is_same:
            self._save()
        text = re.sub("[\u2028\u2029]", "\n", page.journal.text(page.path))
        if is_same and self.toPlainText() not in (self._base, text):
            return
        self._page, self._base = page, text
        # Typing that was saved to another copy goes on there, where the caret was.
        keeps_place = is_same or text == self.toPlainText()
        if text != self.toPlainText() or not is_same:
            at, top = self.textCursor().position(), self.verticalScrollBar().value()
            self.setPlainText(text)
            if keeps_place:
                cursor = self.textCursor()
                cursor.setPosition(min(at, _units(text)))
                self.setTextCursor(cursor)
                self.verticalScrollBar().setValue(top)

    def go_to(self, line: int) -> None:
        block = self.document().findBlockByNumber(line)
        self.setTextCursor(QTextCursor(block if block.isValid() else self.document().lastBlock()))
        self.centerCursor()

    def start_link(self) -> None:
        self.setFocus()
        self.insertPlainText("[[")
        self._suggest()

    def insert_sample(
        self, lead: str, words: str = "", tail: str = "", *, is_block: bool = False
    ) -> None:
        """Writes Markdown around the selection, or else around `words`, and selects those."""
        self.setFocus()
        if words and (chosen := self.textCursor().selectedText()):
            words = chosen.replace("\u2029", "\n> " if lead.startswith(">") else " ")
        cursor = self.textCursor()
        cursor.beginEditBlock()
        cursor.removeSelectedText()
        before, after = self._halves()
        if is_block:
            above = cursor.block().previous().text()
            lead = ("\n\n" if before.strip() else "\n" * bool(above.strip())) + lead
            tail += "\n\n" if after.strip() else "\n"
        elif before[-1:].strip():
            lead = f" {lead}"
        start = cursor.position() + _units(lead)
        cursor.insertText(lead + words + tail)
        cursor.endEditBlock()
        if words:
            cursor.setPosition(start)
            cursor.setPosition(start + _units(words), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def _save(self) -> None:
        page, base, text = self._page, self._base, self.toPlainText()
        if not page or text == base:
            return
        self._base = text
        saved_in = page.workspace.pages.write(page.journal, page.path, text, base)
        if not saved_in:
            self._base = base
        elif saved_in != page.path:
            self._on_conflict(saved_in)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "popup"):
            self.setFont(font(TEXT_SIZE))
            self._highlighter.rehighlight()

    @raises_safely
    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_new_line = event.key(), self._is_new_line
        self._is_new_line = key in ENTER or (is_new_line and key == Qt.Key.Key_Shift)
        if is_new_line and event.text() == ">" and self._halves()[0].endswith("> "):
            # It takes the place of the mark that Enter wrote.
            self._replace("> ", "", ">")
        elif self.popup.isVisible() and key in (*ENTER, Qt.Key.Key_Tab):
            self._complete(self.popup.currentIndex())
        elif self.popup.isVisible() and key == Qt.Key.Key_Escape:
            self.popup.hide()
        elif event.matches(QKeySequence.StandardKey.Bold):
            self._surround("**")
        elif event.matches(QKeySequence.StandardKey.Italic):
            self._surround("*")
        elif key in ENTER:
            self._start_line(plain=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        else:
            super().keyPressEvent(event)
            if event.text() == " " and (twice := _TWO_MARKERS.fullmatch(self._halves()[0])):
                self._replace(twice[1], "", twice[2])
            if event.text() or self.popup.isVisible():
                self._suggest()

    def _halves(self) -> tuple[str, str]:
        """Returns the caret's line, before the caret and after it."""
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText(), cursor.block().text()[len(cursor.selectedText()) :]

    def _replace(self, before: str, after: str, text: str) -> None:
        """Puts text in the place of what stands either side of the caret."""
        cursor = self.textCursor()
        at = cursor.position()
        cursor.setPosition(at - _units(before))
        cursor.setPosition(at + _units(after), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(text)
        self.setTextCursor(cursor)

    def _surround(self, mark: str) -> None:
        chosen = self.textCursor().selectedText()
        self.insertPlainText(f"{mark}{chosen}{mark}")
        for _ in "" if chosen else mark:
            self.moveCursor(QTextCursor.MoveOperation.Left)

    def _start_line(self, *, plain: bool) -> None:
        """Carries a list or a quotation on to the next line, or ends it on an empty one."""
        self.textCursor().removeSelectedText()
        before, after = self._halves()
        lead = _LEAD.match("" if plain else before)
        assert lead
        if lead[0].strip() and lead[0] == before and not after:
            self._replace(before, "", "\n")
        else:
            marker = f"{int(lead[3]) + 1}{lead[2][-2:]}" if lead[3] else lead[2] or ""
            self.insertPlainText(f"\n{lead[1]}{marker}{'[ ] ' * bool(lead[4])}")
        self.ensureCursorVisible()

    def _suggest(self) -> None:
        typed, page = _OPEN_LINK.search(self._halves()[0]), self._page
        targets = page.workspace.pages.targets if page and typed else None
        self._offered = (
            suggestions(typed[1], page.path, targets) if typed and page and targets else []
        )
        self._labels.setStringList([f"{each.label}   ·   {each.about}" for each in self._offered])
        if not self._offered:
            self.popup.hide()
            return
        area = self.cursorRect()
        area.setWidth(scaled(360))
        self.completer.complete(area.translated(self.viewport().pos()))
        self.popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _complete(self, index: QModelIndex) -> None:
        self.popup.hide()
        before, after = self._halves()
        if (typed := _OPEN_LINK.search(before)) and self._offered:
            link, rest = self._offered[max(index.row(), 0)].link, _REST_OF_LINK.match(after)
            # In a table, a bare upright line would end the cell.
            link = link.replace("|", "\\|") if before.lstrip("> ").startswith("|") else link
            has_alias = rest and not rest[2]
            link = re.split(r"\\?\|", link)[0] if has_alias else f"{link}]]"
            self._replace(typed[1], rest[0] if rest else "", link)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or source.hasUrls() or super().canInsertFromMimeData(source)

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        if event.mimeData().hasUrls():
            # Accepting a move would let the file manager delete the original.
            event.setDropAction(Qt.DropAction.CopyAction)

    @raises_safely
    def insertFromMimeData(self, source: QMimeData) -> None:
        if self._page and (shown := copied_pictures(self._page, source)) is not None:
            self.insertPlainText(shown)
        elif self._page and len(source.text()) > MAX_PAGE_BYTES:
            limit = MAX_PAGE_BYTES // MEGABYTE
            self._page.workspace.told.emit(f"That is too much to paste. A page holds {limit} MB.")
        else:
            super().insertFromMimeData(source)
