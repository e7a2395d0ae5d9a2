"""Shows a sheet in a window of its own."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.page import CharacterPage
from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.theme import scaled
from tablekeep.widgets.tabbing import step_focus
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Character

_Key = QKeySequence.StandardKey


class SheetWindow(w.OwnWindow):
    """Shows one character's page, and closes when that character is deleted."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, undoing: SheetUndo, character_id: str
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.character_id, self._workspace, self._undoing = character_id, workspace, undoing
        self.page = CharacterPage(workspace, undoing)
        self.page.shown.connect(self._retitle)
        w.add(
            self.page.buttons,
            w.icon_button("undo", "Undo", self._undo),
            w.icon_button("redo", "Redo", undoing.redo),
            w.icon_button("print", "Print", self._print),
        )
        self.commands = {"undo": self._undo, "redo": undoing.redo, "print": self._print}
        for key, name in ((_Key.Undo, "undo"), (_Key.Redo, "redo"), (_Key.Print, "print")):
            QShortcut(key, self, self.commands[name])
        QShortcut(_Key.Close, self, self.close)
        self.setLayout(w.column(self.page))
        self.setMinimumWidth(scaled(720))
        w.fit_to_screen(self, QSize(scaled(900), scaled(820)))
        self.page.show_character(character_id)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return step_focus(self, forward)

    def closeEvent(self, event: QCloseEvent) -> None:
        w.commit_edits(self)

    def _undo(self) -> None:
        w.commit_edits(self)
        self._undoing.undo()

    def _print(self) -> None:
        from tablekeep.printing.dialog import open_printing

        w.commit_edits(self)
        if character := self._workspace.get(Character, self.character_id):
            open_printing(self._workspace, self, [character])

    def _retitle(self, character: Character | None) -> None:
        if character:
            self.setWindowTitle(f"{character.shown_name} – Tablekeep")
        else:
            self.close()
