"""The small portraits that switch between characters while their list is put away."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from tablekeep import widgets as w
from tablekeep.screens.sheet.portraits import portrait_bytes
from tablekeep.screens.sheet.roster import MOST_FACES, Roster
from tablekeep.theme import RADIUS, colour, scaled
from tablekeep.widgets.painting import paint_avatar, paint_rounded
from tablekeep.widgets.pool import WidgetPool
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Character

_SIDE = 32


class _Face(QAbstractButton):
    def __init__(self, roster: Roster) -> None:
        super().__init__()
        self._id, self._looks, self._is_open = "", ("", "", ""), False
        self.setFixedSize(scaled(_SIDE), scaled(_SIDE))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        w.focus_by_tab_only(self)
        self.clicked.connect(lambda: roster.list.select(self._id))

    def show_value(self, character: Character, tone: str, *, is_open: bool) -> None:
        shown = character.id, (character.shown_name, character.portrait, tone), is_open
        if shown != (self._id, self._looks, self._is_open):
            self._id, self._looks, self._is_open = shown
            self.setAccessibleName(f"Switch to {character.shown_name}")
            self.setToolTip(w.tooltip("Ctrl+Tab goes to the next.", character.shown_name))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        name, portrait, tone = self._looks
        with QPainter(self) as painter:
            inside = self.rect().adjusted(3, 3, -3, -3)
            paint_avatar(painter, inside, name, portrait_bytes(portrait), tone)
            if self._is_open or self.hasFocus():
                pen = QPen(colour("text" if self.hasFocus() else tone), 2)
                paint_rounded(painter, QRectF(self.rect()).adjusted(1, 1, -1, -1), RADIUS, edge=pen)


class CharacterSwitcher(WidgetPool[_Face]):
    """Shows the first few in the list, and nothing for a lone character."""

    def __init__(self, workspace: Workspace, roster: Roster) -> None:
        super().__init__(lambda: _Face(roster), w.row(gap=0))
        self._workspace, self._roster = workspace, roster

    def refresh(self) -> None:
        listed = self._roster.list
        count = min(listed.proxy.rowCount(), MOST_FACES) * self._roster.isHidden()
        first = [listed.proxy.item(listed.proxy.index(row, 0)) for row in range(count)]
        for face, each in self.paired_with(first if first[1:] else []):
            is_open = listed.current is not None and listed.current.id == each.id
            face.show_value(each, self._workspace.games.tone_of(each), is_open=is_open)
