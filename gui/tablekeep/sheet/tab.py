"""What the parts of a page that edit a character have in common."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

from PySide6.QtCore import QStringListModel, Qt, QTimer
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from tablekeep.workspace import Workspace
from tablekeep_rules.character.character import Character
from tablekeep_rules.content.rulebook import Rulebook
from tablekeep_rules.views.sheet import Sheet


class Tab(QWidget):
    sheet: Sheet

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
        return self.sheet.who.rulebook

    def edit(
        self, label: str, change: Callable[[Character], Character], merges: Hashable = None
    ) -> None:
        """Changes the character as it is saved now, in one step of undo."""
        if saved := self.workspace.get(Character, self.sheet.source.id):
            merge_key = None if merges is None else (saved.id, merges)
            self.workspace.save(change(saved), label=label, merge_key=merge_key)


class SuggestingField(QLineEdit):
    """Offers names that hold what has been typed, and takes any other name too."""

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self._names = QStringListModel(self)
        self._completer = QCompleter(self._names, self)
        self._completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self._completer.setMaxVisibleItems(12)
        self.setCompleter(self._completer)

    def suggest(self, names: Iterable[str]) -> None:
        if (ordered := sorted(names)) != self._names.stringList():
            self._names.setStringList(ordered)

    def take(self) -> str:
        text = self.text().strip()
        self.clear()
        # The completer would write its choice back after Enter.
        QTimer.singleShot(0, self, self.clear)
        return text
