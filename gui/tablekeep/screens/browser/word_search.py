"""Searches pages, notes and logs between events, and goes to a line that it has found."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from tablekeep import widgets as w
from tablekeep.widgets.tree import descendants
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing.journal.tables import tables_on
from tablekeep_rules.editing.lookup.words import FoundLine, Source, everything_in

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow

# How long a search may keep the window waiting, and how many lines are worth listing.
_SECONDS_AT_A_TIME, _MOST_FOUND = 0.012, 60
# What is not found at once is looked for in shorter spells, since the next key waits behind one.
_SECONDS_LATER = 0.004
_ICONS = {"campaign": "note", "character": "person", "foe": "skull", "encounter": "map"}


class Searcher(QObject):
    """Lists at once what it can find in a moment, and goes on looking between events."""

    # More has been found, or the search has ended.
    went_on = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.found: list[FoundLine] = []
        self._search: Iterator[FoundLine | None] = iter(())
        self._later = QTimer(self, singleShot=True, interval=2)
        self._later.timeout.connect(self._go_on)

    @property
    def is_busy(self) -> bool:
        return self._later.isActive()

    def start(self, query: str, sources: Iterable[Source]) -> None:
        self.found, self._search = [], self._workspace.words.find(query, sources)
        self._look(_SECONDS_AT_A_TIME)

    def wait_for_one(self) -> None:
        """Goes on until there is something to open, for an Enter that comes early."""
        while self.is_busy and not self.found:
            self._go_on()

    def _look(self, seconds: float) -> None:
        self._later.stop()
        until = perf_counter() + seconds
        for found in self._search:
            if found:
                self.found.append(found)
            if len(self.found) == _MOST_FOUND:
                return
            if perf_counter() > until:
                self._later.start()
                return

    def _go_on(self) -> None:
        before = len(self.found)
        self._look(_SECONDS_LATER)
        if len(self.found) > before or not self.is_busy:
            self.went_on.emit()


def all_sources(workspace: Workspace) -> Iterator[Source]:
    return everything_in(workspace.library, workspace.campaign)


def read_ahead(workspace: Workspace) -> Iterator[Callable[[], None]]:
    """Yields short chores that make every text ready, so that even a first search is quick."""
    unread = all_sources(workspace)
    is_done = False

    def read_some() -> None:
        nonlocal is_done
        until = perf_counter() + _SECONDS_AT_A_TIME
        for source in unread:
            workspace.words.ready(source)
            if isinstance(campaign := source.document, Campaign):
                tables_on(workspace.library.journal(campaign), source.part)
            if perf_counter() > until:
                return
        is_done = True

    while not is_done:
        yield read_some


def notice_outside_changes(workspace: Workspace) -> None:
    if (campaign := workspace.campaign) and workspace.library.journal(campaign).rescan():
        workspace.pages.changed.emit()


def row_of_found(found: FoundLine) -> w.Row:
    source = found.source
    icon = _ICONS.get(source.document.kind, "sword")
    if found.number is None:
        return w.Row(source.name, f"Page · {source.document.shown_name}", icon=icon)
    within = source.document.shown_name if source.is_page else source.part
    return w.Row(found.excerpt(lead=28), f"{source.name} · {within}", icon=icon)


def page_target(found: FoundLine) -> str:
    return found.source.part + ("" if found.number is None else f"#={found.number}")


def go_to(window: MainWindow, found: FoundLine) -> None:
    from tablekeep.screens.encounters.logs import LogDialog
    from tablekeep.screens.sheet.screen import CharactersScreen
    from tablekeep.screens.sheet.story import StoryTab

    document, part = found.source.document, found.source.part
    if isinstance(document, Campaign):
        window.workspace.set_campaign(document.id)
        window.go("journal", page_target(found))
    elif isinstance(document, SavedFight):
        log = LogDialog(window, window.workspace, document)
        w.open_once(log)
        log.select_line(found.number or 0)
    elif isinstance(screen := window.go(f"{document.kind}s", document.id), CharactersScreen):
        bar, tab = screen.page.tab_bar, "Diary" if part == "Diary" else "Story"
        bar.setCurrentIndex([bar.tabText(n) for n in range(bar.count())].index(tab))
        for tab_page in descendants(screen.page, StoryTab) if part == "GM’s notes" else ():
            tab_page.reveal.setChecked(True)
        for field in descendants(screen.page, w.SearchField) if tab == "Diary" else ():
            if field.isVisible():
                field.setText(found.line)
