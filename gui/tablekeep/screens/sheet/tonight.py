"""The evening so far: a character's rolls and diary lines, over a box for notes."""

from __future__ import annotations

from bisect import bisect
from datetime import datetime

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from tablekeep import widgets as w
from tablekeep.screens.sheet.diary_list import DiaryList, NoteBox
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.character import Character

# The Diary tab and Dice have the rest.
_MOST_SHOWN = 40
# In seconds.
_ONE_CLICK = 0.5
# The least heights.
_NOTE_ALONE, _WITH_A_LINE = 40, 100


def _came_with_a_roll(line: diary.Line, roll_times: list[float]) -> bool:
    """Returns whether a line was written by the same click as a roll. The times are sorted."""
    if line.kind != "play" or not roll_times:
        return False
    at = datetime.fromisoformat(line.at).timestamp()
    return bisect(roll_times, at - _ONE_CLICK) < bisect(roll_times, at + _ONE_CLICK)


class Tonight(w.LivePage):
    """Lists this evening's rolls and diary lines together, the latest first."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._id = workspace, ""
        self.lines, self._note = DiaryList("Tonight", "Nothing yet"), NoteBox(workspace)
        self.lines.opened.connect(self._note.rewrite)
        self._listed = w.panel(w.column(w.section("Tonight"), (self.lines, 1), gap=Space.XS))
        self.setLayout(w.column((self._listed, 99), w.STRETCH, self._note, gap=Space.XS))
        # It takes the height that a result leaves.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(scaled(_NOTE_ALONE))
        workspace.changed.connect(self._follow)
        workspace.rolls.changed.connect(self.fall_behind)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._listed.setVisible(self.height() >= scaled(_WITH_A_LINE))

    def show_character(self, character_id: str) -> None:
        if character_id != self._id:
            self._id = character_id
            self._note.write_for(character_id)
            self.fall_behind()

    def refresh(self) -> None:
        character, evening = self._workspace.get(Character, self._id), diary.this_evening()
        lines = diary.lines_on(character.diary, evening) if character else []
        rolls = self._workspace.rolls.of(self._id)[:_MOST_SHOWN]
        rolled = [line for roll in rolls if (line := roll.as_line()).evening == evening]
        roll_times = sorted(roll.when for roll in rolls)
        # A roll already tells what it did.
        lines = [each for each in lines if not _came_with_a_roll(each, roll_times)]
        own = f"{character.name}: " if character else ""
        lines = [
            e._replace(text=e.text.removeprefix(own)) if e.kind == "play" else e for e in lines
        ]
        latest = sorted(lines + rolled, key=lambda line: line.at, reverse=True)
        self.lines.show_lines(latest[:_MOST_SHOWN])

    def _follow(self, _kind: str, item_id: str) -> None:
        if item_id == self._id:
            self.fall_behind()
