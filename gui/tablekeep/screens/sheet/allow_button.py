"""The button that puts an end to a warning, because the GM has allowed what it is about."""

from __future__ import annotations

from functools import partial

from tablekeep import widgets as w
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.problems import objections
from tablekeep_rules.views.sheet import Sheet


class AllowButton(w.Button):
    """Waives a sheet's one warning, or asks which of several. With none, it is hidden."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("My GM allows this", icon="check", tip="The My GM tab takes it back.")
        self._workspace, self._id = workspace, ""
        self._warnings: list[str] = []
        self._menu = w.Menu(self)
        self.clicked.connect(self._ask)
        self.hide()

    def show_sheet(self, sheet: Sheet) -> None:
        self.offer(sheet.source.id, objections(sheet.who) if sheet.problems else [])

    def offer(self, character_id: str, warnings: list[str]) -> None:
        self._id, self._warnings = character_id, warnings
        self.setVisible(bool(warnings))

    def _ask(self) -> None:
        if len(self._warnings) == 1:
            self._allow(self._warnings)
            return
        self._menu.clear()
        for each in self._warnings:
            self._menu.addAction(w.literal(each[:120]), partial(self._allow, [each]))
        self._menu.addSeparator()
        self._menu.addAction("All of these", partial(self._allow, self._warnings))
        w.drop_down(self._menu, self)

    def _allow(self, warnings: list[str]) -> None:
        from tablekeep_rules.building.allowances import allowing

        if own := self._workspace.get(Character, self._id):
            self._workspace.save(allowing(own, warnings), label="My GM allows this")
