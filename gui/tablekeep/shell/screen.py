"""What the window asks of each screen."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep.workspace import Workspace
from tablekeep_rules.document import Document

# As a target to reveal: start making a new one of what the screen lists.
NEW = "+new"


class Screen(QWidget):
    """Built on its first visit, and kept until the window closes."""

    # A passing message with a button that undoes the workspace's last step.
    undo_offered = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace

    def reveal(self, target_id: str) -> None:
        """Shows the thing that a link or a search result names."""

    def current_documents(self) -> Sequence[Document]:
        """What Print and Export would act on."""
        return ()

    def shortcuts(self) -> Mapping[str, str]:
        """This screen's own keys and what each does, for the list of shortcuts."""
        return {}

    # The Edit menu uses these four. A screen with a history of its own overrides them all.

    def undo_label(self) -> str | None:
        """None when there is nothing to undo."""
        stack = self.workspace.undo_stack
        return stack.undoText() if stack.canUndo() else None

    def redo_label(self) -> str | None:
        stack = self.workspace.undo_stack
        return stack.redoText() if stack.canRedo() else None

    def undo(self) -> None:
        self.workspace.undo_stack.undo()

    def redo(self) -> None:
        self.workspace.undo_stack.redo()
