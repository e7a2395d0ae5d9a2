"""The evening so far: a character's rolls and diary lines, over a box for notes."""

from __future__ import annotations

from tablekeep import widgets as w
from tablekeep.screens.sheet.diary_list import DiaryList, NoteBox
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.character import Character

# The Diary tab and Dice have the rest.
_MOST_SHOWN = 40


class Tonight(w.LivePage):
    """Lists this evening's rolls and diary lines together, the latest first."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._id = workspace, ""
        self.lines, self._note = DiaryList("Tonight", "Nothing yet"), NoteBox(workspace)
        self.lines.opened.connect(self._note.rewrite)
        self.setLayout(w.column(w.section("Tonight"), (self.lines, 1), self._note, gap=Space.XS))
        workspace.changed.connect(self._follow)

    def show_character(self, character_id: str) -> None:
        if character_id != self._id:
            self._id = character_id
            self._note.write_for(character_id)
            self.fall_behind()

    def refresh(self) -> None:
        character, evening = self._workspace.get(Character, self._id), diary.this_evening()
        lines = diary.lines_on(character.diary, evening) if character else []
        self.lines.show_lines(sorted(lines, reverse=True)[:_MOST_SHOWN])

    def _follow(self, _kind: str, item_id: str) -> None:
        if item_id == self._id:
            self.fall_behind()
