"""What the window asks of each screen."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from PySide6.QtCore import QTimer, Signal

from tablekeep.widgets import LivePage, SearchField
from tablekeep.widgets.tree import shown_inside
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.document import Document

# As a target to reveal: start making a new one of what the screen lists.
NEW = "+new"


class Screen(LivePage):
    """A page of the main window, built on its first visit and kept until the window closes."""

    # A passing message with a button that undoes the workspace's last step.
    undo_offered = Signal(str)
    command_asked = Signal(str)
    # A large job, which yields as `fill_in_parts` does.
    parts_asked = Signal(object)
    # Whether the sidebar folds to icons while this screen is on show.
    needs_room = False
    room_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace

    def refresh(self) -> None:
        """Draws the screen afresh, unless its parts keep themselves up to date."""

    def take_room(self, wanted: bool) -> None:
        """Asks the window to fold its sidebar, or to unfold it."""
        if wanted != self.needs_room:
            self.needs_room = wanted
            self.room_changed.emit()

    def run_command(self, command_id: str) -> None:
        """Asks the window to run one of the menu bar's commands."""
        self.command_asked.emit(command_id)

    def fill_in_parts(self) -> Iterator[None]:
        """Makes a large screen's contents, yielding wherever the window may paint those so far.

        No key, click or command reaches the screen until this has ended.
        """
        yield from ()

    def drop_spare_parts(self) -> None:
        """Discards what is only kept to be shown again, since a new look would restyle it all."""

    def reveal(self, target_id: str) -> None:
        """Shows the thing that a link or a search result names."""

    def reveal_in_parts(self, target_id: str) -> Iterator[None]:
        """Does what `reveal` does, yielding as `fill_in_parts` does if that is a large job."""
        self.reveal(target_id)
        yield from ()

    def current_documents(self) -> Sequence[Document]:
        """Returns the documents that Print and Export would act on."""
        return ()

    def current_page(self) -> str:
        """Returns the path of the journal's page that Print would act on, if there is one."""
        return ""

    def search_field(self, *, reveal: bool = False) -> SearchField | None:
        """Returns the box that Find goes to. With `reveal`, one that is put away is shown."""
        return next(shown_inside(self, SearchField), None)

    def shortcuts(self) -> Mapping[str, str]:
        """Returns this screen's own keys and what each does, for the list of shortcuts."""
        return {}

    def nothing_to_undo(self) -> str:
        """Returns what Undo says when it has no step to take back."""
        return "Nothing to undo."

    # The Edit menu uses these four. A screen with a history of its own overrides them all.

    def undo_label(self) -> str | None:
        """Returns the name of the step that Undo would take back, or None if there is none."""
        stack = self.workspace.undo_stack
        return stack.undoText() if stack.canUndo() else None

    def redo_label(self) -> str | None:
        stack = self.workspace.undo_stack
        return stack.redoText() if stack.canRedo() else None

    def undo(self) -> None:
        self.workspace.undo_stack.undo()

    def redo(self) -> None:
        self.workspace.undo_stack.redo()


class LibraryScreen(Screen):
    """A screen that refreshes once after a run of changes to the kinds of file it watches."""

    watches: ClassVar[tuple[str, ...]] = ()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._catch_up_if_shown)
        workspace.kind_changed.connect(self._note_change)
        workspace.campaign_changed.connect(self.fall_behind)
        workspace.packs_changed.connect(self.fall_behind)

    def fall_behind(self) -> None:
        self.stale = True
        if not self._soon.isActive():
            self._soon.start(self.workspace.redraw_ms)

    def _note_change(self, kind: str) -> None:
        if kind in self.watches:
            self.fall_behind()

    def _catch_up_if_shown(self) -> None:
        if self.isVisible():
            self.catch_up()
