"""Ctrl+K finds any command, character, foe, encounter, ability or line of text, from anywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from tablekeep import widgets as w
from tablekeep.screens.browser import word_search
from tablekeep.screens.browser.results import SearchResults
from tablekeep.screens.browser.rows import row_of
from tablekeep.shell.manual import DOCS, pages_in, show_help
from tablekeep.shell.screen import NEW
from tablekeep.theme import Space, scaled
from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.dice.syntax import FormulaError
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.lookup.listing import Listing, index_of
from tablekeep_rules.editing.lookup.search import Index
from tablekeep_rules.packs.bestiary import bestiary

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow

_AFTER_OPENING_MS = 20


class Destination(NamedTuple):
    """The palette finds this by its name or kind. Its row is made only when it is shown."""

    name: str
    kind: str
    row: Callable[[], w.Row]
    go: Callable[[], object]


class Palette(QFrame):
    """This pop-up searches everything, and goes to whatever is chosen."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("card")
        self._window = window
        self._places = list(_places(window))
        self._index = self._first_index = _index_of(self._places)
        self._named: list[Destination] = []
        word_search.notice_outside_changes(window.workspace)
        self._unread: Iterator[Callable[[], object]] | None = self._chores()
        self.searcher = word_search.Searcher(window.workspace, self)
        self.searcher.went_on.connect(lambda: self._list(max(self.results.currentIndex().row(), 0)))
        self.search = w.SearchField("Find a name, a command, or words in pages, notes and logs")
        self.results: SearchResults[Destination] = SearchResults(
            "Found", lambda each: each.row(), self.search
        )
        self.hint = w.caption()
        self.setLayout(w.column(self.search, (self.results, 1), self.hint, margin=Space.M))
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._go)
        self.results.clicked.connect(self._go)
        self.results.activated.connect(self._go)
        # The field would take the first Esc to empty itself.
        QShortcut(QKeySequence.StandardKey.Cancel, self, self.close)
        self._find("")
        QTimer.singleShot(_AFTER_OPENING_MS, self, self._prepare)

    def _chores(self) -> Iterator[Callable[[], object]]:
        """Yields short steps that read the games and then the pages, with keys answered between."""
        workspace = self._window.workspace
        for game in workspace.games:
            yield partial(self._read_game, game.id)
        yield self._search_everything
        yield from word_search.read_ahead(workspace)

    def _read_game(self, game_id: str) -> None:
        workspace = self._window.workspace
        index_of(workspace.rulebooks.for_game(game_id, workspace.campaign))

    def _search_everything(self) -> None:
        self._index = self._everything()
        if self.search.text():
            self._find(self.search.text(), max(self.results.currentIndex().row(), 0))

    def _prepare(self) -> None:
        """Does one more chore. Once all pages are read, their tables can be listed at once."""
        if self._unread and (chore := next(self._unread, None)):
            chore()
            QTimer.singleShot(1, self, self._prepare)
        elif self._unread:
            self._unread = None
            self._search_everything()
            self._index.prepare()

    def _find(self, query: str, place: int = 0) -> None:
        found = self._index.search(query) if query.strip() else self._places
        with suppress(FormulaError):
            if Expression(query).dice.dice:
                row = w.Row(query.strip(), "Take these to the dice tray", icon="dice")
                found = [_destination(row, partial(self._window.go, "dice", row.title)), *found]
        self._named = found
        self.searcher.start(query, word_search.all_sources(self._window.workspace))
        self._list(place)

    def _list(self, row: int = 0) -> None:
        go, row_of_found = partial(word_search.go_to, self._window), word_search.row_of_found
        lines = [
            Destination("", "", partial(row_of_found, each), partial(go, each))
            for each in self.searcher.found
        ]
        self.results.show_items(found := self._named + lines, row)
        lack = "Searching…" if self.searcher.is_busy or self._unread else "Nothing matches."
        self.hint.setText("Enter opens it. Esc closes." if found else lack)

    def _everything(self) -> Index[Destination]:
        workspace = self._window.workspace
        campaign = workspace.campaign
        rulebooks = (workspace.rulebooks.for_game(g.id, campaign) for g in workspace.games)
        own_game_first = sorted(
            index_of(*rulebooks).items,
            key=lambda each: not campaign or each.rulebook.system != campaign.system,
        )
        foes = bestiary(workspace.documents(Foe), *workspace.games)
        places = [
            *self._places,
            *(_document(self._window, foe, "foes", "skull") for foe in foes),
            *(_entry(self._window, listing) for listing in own_game_first),
            *(() if self._unread else _tables(self._window)),
            *_help(self._window),
        ]
        return _index_of(places)

    def _go(self) -> None:
        if self._index is self._first_index:
            self._search_everything()
        if not self._named:
            while self._unread:
                self._prepare()
            self.searcher.wait_for_one()
        if (found := self.results.current) and self.isVisible():
            self.close()
            found.go()


def _index_of(places: list[Destination]) -> Index[Destination]:
    return Index(places, lambda each: each.name, lambda each: each.kind)


def _destination(row: w.Row, go: Callable[[], object]) -> Destination:
    return Destination(row.title, row.subtitle, lambda: row, go)


def _entry(window: MainWindow, listing: Listing) -> Destination:
    go = partial(window.go, "abilities", listing.id)
    return Destination(listing.entry.name, listing.kind, partial(row_of, listing), go)


def _places(window: MainWindow) -> Iterator[Destination]:
    for character in window.workspace.documents(Character):
        yield _document(window, character, "characters", "person")
    for encounter in window.workspace.documents(Encounter):
        yield _document(window, encounter, "encounters", "map")
    for command in window.commands.values():
        if command.id != "search":
            menu = f"{command.menu.replace('&', '')} menu"
            row = w.Row(command.title, menu, command.shortcut_text, icon="keyboard")
            yield _destination(row, partial(window.run, command.id))


def _tables(window: MainWindow) -> Iterator[Destination]:
    from tablekeep_rules.editing.journal.tables import tables_of

    journal = window.workspace.pages.journal
    for table in tables_of(journal) if journal else ():
        row = w.Row(table.name, f"Roll this table · {table.path[:-3]}", icon="dice")
        yield _destination(row, partial(window.go, "dice", table.id))


def _help(window: MainWindow) -> Iterator[Destination]:
    deal = w.Row("Deal characters for a funnel", "New character", icon="dice")
    yield _destination(deal, partial(window.go, "characters", NEW))
    for page in pages_in(DOCS):
        row = w.Row(page.row().title, "Help", icon="book")
        yield _destination(row, partial(show_help, window, page.id))


def _document(window: MainWindow, document: Document, screen: str, icon: str) -> Destination:
    about = f"{window.workspace.games[document.system].short} · {document.kind.capitalize()}"
    row = w.Row(
        document.shown_name, about, tone=window.workspace.games.tone_of(document), icon=icon
    )
    return _destination(row, partial(window.go, screen, document.id))


def show_palette(window: MainWindow) -> None:
    palette = Palette(window)
    palette.resize(min(scaled(560), window.width()), min(scaled(460), window.height() * 4 // 5))
    corner = QPoint((window.width() - palette.width()) // 2, window.height() // 8)
    palette.move(window.mapToGlobal(corner))
    palette.show()
    palette.search.setFocus()
