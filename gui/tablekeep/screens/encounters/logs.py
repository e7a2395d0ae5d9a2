"""The log of an encounter that has been played can be read afterwards."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing.lookup.words import log_text
from tablekeep_rules.editing.prep.encounters import fights_of


class LogDialog(w.Dialog):
    """This dialog shows a fight's log, or an encounter's with a choice among its fights."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, played: Encounter | SavedFight
    ) -> None:
        everything = workspace.documents(SavedFight)
        fights = fights_of(played, everything) if isinstance(played, Encounter) else [played]
        which = w.DropDown("Fight", [(fight, _summary(fight)) for fight in fights])
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Log")
        self.text.setMinimumSize(scaled(560), scaled(280))
        super().__init__(parent, played.name, which, (self.text, 1))
        self._workspace = workspace
        which.setVisible(len(fights) > 1)
        which.chosen.connect(self._show)
        self._show(fights[0])

    def _show(self, fight: SavedFight) -> None:
        text = log_text(self._workspace.library, fight)
        self.text.setPlainText(text or "Nothing has happened yet.")

    def select_line(self, number: int) -> None:
        cursor = QTextCursor(self.text.document().findBlockByNumber(number))
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        self.text.setTextCursor(cursor)
        self.text.centerCursor()


def _summary(fight: SavedFight) -> str:
    return f"{fight.name}: {'ended' if fight.ended else 'running'}, {fight.log_length} steps"
