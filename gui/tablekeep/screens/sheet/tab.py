"""The base of the tabs and panels that edit a character."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import Sheet


class CharacterTab(QWidget):
    """Shows part of a sheet, and saves changes to its character."""

    sheet: Sheet
    # A request that is played out on the Sheet tab, such as drinking a potion.
    asked = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace

    def show_sheet(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    @property
    def character(self) -> Character:
        assert isinstance(self.sheet.source, Character)
        return self.sheet.source

    @property
    def rulebook(self) -> Rulebook:
        return self.sheet.rulebook

    def edit(
        self, label: str, change: Callable[[Character], Character], merges: Hashable = None
    ) -> None:
        """Changes the character as it is saved now, in one step of undo."""
        if saved := self.workspace.get(Character, self.sheet.source.id):
            merge_key = None if merges is None else (saved.id, merges)
            self.workspace.save(change(saved), label=label, merge_key=merge_key)
