"""The list of a diary's lines, and the box that writes notes into it."""

from __future__ import annotations

from functools import lru_cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tablekeep import widgets as w
from tablekeep.theme import Space, TypeSize, colour, font, scaled
from tablekeep.widgets import painting
from tablekeep.widgets.models import ROW_ROLE, Index
from tablekeep.workspace import Workspace
from tablekeep.workspace.undo import WRITE_A_NOTE
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.diary import MONEY, NOTE, Line

# The kind of a line that only gives the date of those below it.
HEADING = "heading"
_TONES = {HEADING: "muted", "death": "danger", "level": "accent"}
_WRAPPED = Qt.TextFlag.TextWordWrap


class DiaryList(w.CardList[Line]):
    """Lists lines with their results at the right, and if `timed` the time at the left."""

    def __init__(self, name: str, empty: str, *, timed: bool = False) -> None:
        def describe(line: Line) -> w.Row:
            text = f"“{line.text}”" if line.kind == NOTE else line.text
            clock = line.at[11:16] * timed
            result = f"leaves {line.result}" if line.kind == MONEY and line.result else line.result
            return w.Row(text, clock, result, tone=_TONES.get(line.kind, "text"))

        super().__init__(name, w.ObjectListModel(describe), empty=empty)
        self.source.setParent(self)
        self.setItemDelegate(_LineDelegate(self))
        self.setUniformItemSizes(False)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setWordWrap(True)

    def show_lines(self, lines: list[Line]) -> None:
        self.source.set_items(lines)
        self.scheduleDelayedItemsLayout()


def _areas(text: str, clock: str, result: str, whole: QRect) -> tuple[QRect, QRect]:
    """Returns where a line's text and its result go."""
    room = whole.adjusted(Space.XS + scaled(52) * bool(clock), 5, -Space.XS, -5)
    spare = room.width() - painting.text_width(text, bold=True) - Space.M
    width = min(painting.text_width(result, bold=True) + 1, max(spare, room.width() // 2))
    return room.adjusted(0, 0, -width - Space.S, 0), room.adjusted(room.width() - width, 0, 0, 0)


# `pixel_size` is only a key, so that a new text size is measured afresh.
@lru_cache(maxsize=512)
def _height(text: str, clock: str, result: str, tone: str, width: int, pixel_size: int) -> int:
    areas = _areas(text, clock, result, QRect(0, 0, width, 9999))
    return 10 + max(
        QFontMetrics(font(TypeSize.BODY, bold=bold)).boundingRect(area, _WRAPPED, words).height()
        for area, words, bold in zip(areas, (text, result), (tone != "text", True), strict=True)
    )


class _LineDelegate(QStyledItemDelegate):
    def __init__(self, view: DiaryList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row, width = index.data(ROW_ROLE), self._view.viewport().width()
        words = row.title, row.subtitle, row.badge
        return QSize(scaled(120), _height(*words, row.tone, width, scaled(TypeSize.BODY)))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row: w.Row = index.data(ROW_ROLE)
        text, result = _areas(row.title, row.subtitle, row.badge, option.rect)
        painter.save()
        if QStyle.StateFlag.State_Selected in option.state:
            focused = QStyle.StateFlag.State_HasFocus in option.state
            painting.paint_card(painter, option.rect, selected=True, focused=focused)
        clock = option.rect.adjusted(Space.XS, 5, 0, 0)
        for area, words, tone, bold, side in (
            (clock, row.subtitle, "muted", False, Qt.AlignmentFlag.AlignLeft),
            (text, row.title, row.tone, row.tone != "text", Qt.AlignmentFlag.AlignLeft),
            (result, row.badge, "text", True, Qt.AlignmentFlag.AlignRight),
        ):
            painter.setFont(font(TypeSize.BODY, bold=bold))
            painter.setPen(colour(tone))
            painter.drawText(area, _WRAPPED | side, words)
        painter.restore()


class NoteBox(w.TextField):
    """Writes a note, which is saved as it is typed. Enter finishes it and starts the next."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Write a note", placeholder="Write a note…")
        self._workspace, self._character_id = workspace, ""
        self._note: Line | None = None
        self.committed.connect(self._save)
        self.returnPressed.connect(self._finish)

    def write_for(self, character_id: str) -> None:
        if character_id != self._character_id:
            self._finish()
            self._character_id = character_id

    def rewrite(self, line: Line) -> None:
        if line.kind == NOTE:
            self._finish()
            self._note = line
            self.setText(line.text)
            self.setFocus()

    def _finish(self) -> None:
        w.commit_edits(self)
        self._note = None
        self.clear()

    def _save(self, text: str) -> None:
        if character := self._workspace.get(Character, self._character_id):
            note = self._note = (self._note or diary.new_line(NOTE, ""))._replace(text=text.strip())
            written = character.changed(diary=diary.rewritten(character.diary, note))
            self._workspace.save(written, label=WRITE_A_NOTE, merge_key=note.id)
