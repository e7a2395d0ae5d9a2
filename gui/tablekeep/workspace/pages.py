"""The open campaign's journal, with its changes on the workspace's undo stack."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand

from tablekeep.widgets.overrides import raises_safely
from tablekeep_rules.documents.kinds import OTHER_COPY
from tablekeep_rules.editing.journal import arranging
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.journal import Journal, JournalEdit
from tablekeep_rules.library.journal_archive import Journals, destinations
from tablekeep_rules.pages.folder import as_text
from tablekeep_rules.pages.merging import merged
from tablekeep_rules.pages.model import name_of

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace

# Few enough to be read between two frames.
_PAGES_AT_A_TIME = 40


class Pages(QObject):
    """Saves every change to a journal, and indexes the open one between events."""

    # Something in a journal has changed, here or in another program.
    changed = Signal()
    # Every page's links and aliases are known.
    indexed = Signal()
    # A page's old path and its new one.
    moved = Signal(str, str)
    # Dice, a check or a table that was clicked, and what a table then gave.
    roll_asked = Signal(object)
    table_rolled = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._targets: Targets | None = None
        self._is_indexed = False
        self._indexing = QTimer(self, singleShot=True)
        self._indexing.timeout.connect(self._index_more)
        for signal in (workspace.changed, workspace.campaign_changed, workspace.packs_changed):
            signal.connect(self._forget_targets)

    @property
    def journal(self) -> Journal | None:
        """The open campaign's journal, of which its notes are made the first page."""
        if not (campaign := self._workspace.campaign):
            return None
        journal = self._workspace.library.journal(campaign)
        with suppress(TablekeepError):
            journal.take_in_notes(campaign.notes)
        return journal

    @property
    def targets(self) -> Targets | None:
        workspace, journal = self._workspace, self.journal
        if not (journal and (campaign := workspace.campaign)):
            return None
        if not self._targets or self._targets.folder is not journal:
            is_playable = not workspace.games[campaign.system].obstacle
            rulebook = workspace.rulebook_for(campaign) if is_playable else None
            self._targets = Targets(journal, workspace.library, campaign, rulebook)
        return self._targets

    def look_again(self) -> None:
        """Takes in what other programs have changed. Whoever shows pages calls this."""
        if journal := self.journal:
            self._indexing.start()
            if journal.rescan():
                self.changed.emit()

    def change(
        self, journal: Journal, label: str, make: Callable[[], JournalEdit], *, typed: bool = False
    ) -> bool:
        """Makes a change as one step to undo, or says why not."""
        try:
            edit = make()
            journal.apply(edit, typed=typed)
        except TablekeepError as error:
            self._workspace.told.emit(f"That change was not made. {error}")
            return False
        if edit.files:
            self._workspace.undo_stack.push(_PageUndoStep(label, self, journal, edit, typed))
            self._announce(edit)
        return True

    def add(self, name: str, text: str = "", folder: str = "") -> str:
        """Adds a page to the open journal, and returns its path, or "" if it is refused."""
        if not (journal := self.journal):
            return ""
        journal.rescan()
        path = arranging.new_path(journal, name, folder)
        label = f"Add {name_of(path)}"
        return path * self.change(journal, label, lambda: arranging.adding(journal, path, text))

    def write(self, journal: Journal, path: str, text: str, base: str, label: str = "") -> str:
        """Saves a text that was made from `base`, and returns where, or "" if it is refused.

        What another program wrote meanwhile is kept. If it changed the same lines, this text goes
        to a page beside it. With no label, the change is typing.
        """
        saved_in = path

        def edit() -> JournalEdit:
            nonlocal saved_in
            now = journal.read(path)
            both = text if now is None else merged(base, text, as_text(now))
            if both is not None:
                return JournalEdit({path: (now, both.encode(errors="replace"))})
            journal.rescan()
            saved_in = journal.unused(f"{path[:-3]}{OTHER_COPY}.md")
            self._workspace.told.emit(
                f"Another program changed the same lines, so yours are in “{name_of(saved_in)}”."
            )
            return JournalEdit({saved_in: (None, text.encode(errors="replace"))})

        made = self.change(journal, label or f"Edit {name_of(path)}", edit, typed=not label)
        return saved_in if made else ""

    def bring_in(self, journals: Journals, label: str, save_campaigns: Callable[[], bool]) -> bool:
        with self._workspace.one_undo_step(label):
            return save_campaigns() and all(
                self.change(journal, label, partial(journal.putting, files))
                for journal, files in destinations(journals, self._workspace.library)
            )

    def replay(self, journal: Journal, edit: JournalEdit) -> None:
        try:
            journal.apply(edit, undoing=True)
        except TablekeepError as error:
            self._workspace.told.emit(str(error))
        else:
            self._announce(edit)

    def _announce(self, edit: JournalEdit) -> None:
        for old, new in edit.moves.items():
            self.moved.emit(old, new)
        campaign = self._workspace.campaign
        if campaign and any(each.page in edit.moves for each in campaign.evenings):
            moved = (e.changed(page=edit.moves.get(e.page, e.page)) for e in campaign.evenings)
            self._workspace.save(campaign.changed(evenings=tuple(moved)), label=None)
        self._indexing.start()
        self.changed.emit()
        self._workspace.sync_soon()
        if self._workspace.library.failure:
            self._workspace.retry()

    def _forget_targets(self) -> None:
        self._targets, self._is_indexed = None, False

    def _index_more(self) -> None:
        if not (targets := self.targets):
            return
        if targets.folder.index_more(_PAGES_AT_A_TIME):
            self._is_indexed = False
            self._indexing.start()
        elif not self._is_indexed:
            self._is_indexed = True
            targets.remember_names()
            self.indexed.emit()


class _PageUndoStep(QUndoCommand):
    """A step that is pushed once its change is made. A run of typing in one page is one step."""

    def __init__(
        self, label: str, pages: Pages, journal: Journal, edit: JournalEdit, typed: bool
    ) -> None:
        super().__init__(label)
        self._replay, self._journal, self._edit, self._typed = pages.replay, journal, edit, typed
        self._done = True

    def id(self) -> int:
        return 2 if self._typed else -1

    @raises_safely
    def undo(self) -> None:
        self._replay(self._journal, self._edit.reversed())
        self._done = False

    @raises_safely
    def redo(self) -> None:
        if not self._done:
            self._replay(self._journal, self._edit)
        self._done = True

    @raises_safely
    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _PageUndoStep) or other._journal is not self._journal:
            return False
        [(path, (first, middle))] = self._edit.files.items()
        [(other_path, (other_middle, last))] = other._edit.files.items()
        if (path, middle) != (other_path, other_middle):
            return False
        self._edit = JournalEdit({path: (first, last)})
        self.setObsolete(first == last)
        return True
