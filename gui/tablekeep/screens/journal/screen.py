"""The Journal screen: the list of pages, the open page, and a column of cards beside it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QHideEvent,
    QKeyEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QStackedLayout, QStackedWidget, QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal import commands
from tablekeep.screens.journal.page_list import PageList
from tablekeep.screens.journal.picture_files import copied_pictures, picture_files
from tablekeep.screens.journal.shown_page import ShownPage
from tablekeep.shell.screen import NEW, LibraryScreen
from tablekeep.theme import Space, scaled
from tablekeep.widgets.overrides import raises_safely
from tablekeep.workspace import Workspace
from tablekeep_rules.editing.journal.arranging import checked_name
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.pages.model import Page, name_of
from tablekeep_rules.pages.roles import is_plain, may_be_an_evening

if TYPE_CHECKING:
    from tablekeep.screens.journal.tray import Playable
    from tablekeep_rules.editing.journal.rolls import AwardSpan

_POLL_MS = 1_000
_TARGET = re.compile(r"(.*?\.md)(?:#=(\d+)|#(.*))?", re.I)


def _import_for_reading() -> Iterator[None]:
    """Imports the slowest of what a page needs, which together would hold up the window."""
    yield

    yield

    yield
    import tablekeep.workspace.evenings  # noqa: F401

    yield


class JournalScreen(LibraryScreen):
    """Reveals "Quill.md", "Quill.md#A heading" or, for a line counted from 0, "Quill.md#=12"."""

    watches = ("character", "foe", "encounter")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shown: ShownPage | None = None
        # The pages that have been open in each campaign, the present one last.
        self._trails: dict[str, list[str]] = {}
        self.search, self.pages = w.SearchField("Search the journal"), PageList()
        self.title, self._trouble = w.title_field("Name of the page"), w.Banner()
        self._edit = w.icon_button("edit", "Edit the page", kind="plain")
        self._edit.setCheckable(True)
        self._back = w.icon_button("left", "Back", self._go_back)
        self._insert = w.button("Insert", icon="plus")
        printing = partial(self.run_command, "print")
        self._print = w.icon_button("print", "Print the page", printing, kind="plain")
        self.buttons = w.row(self._insert, self._edit, self._print)
        self._is_whole = False
        self._body, self._states = QStackedWidget(), QStackedLayout()
        self._poll = QTimer(self, interval=_POLL_MS)
        self._lay_out()
        self.setAcceptDrops(True)

    def fill_in_parts(self) -> Iterator[None]:
        """Shows the list, then the page, and then the cards. Each part imports what it needs."""
        yield from _import_for_reading()
        from tablekeep.screens.journal.reader import PageReader

        self.reader = PageReader()
        self._body.addWidget(self.reader)
        yield
        if self.shown:
            self._show_page(self.shown)
        yield
        self._add_tools()
        yield
        self._add_cards()
        self._connect()
        self._is_whole = True
        self.stale = True
        self._catch_up_if_shown()

    def _add_tools(self) -> None:
        from tablekeep.screens.journal.editor import Editor
        from tablekeep.screens.journal.found_lines import FoundLines
        from tablekeep.screens.journal.inserting import insertions
        from tablekeep.screens.journal.tray import PageTray

        self.editor, self.tray = Editor(self.reveal), PageTray(self.workspace)
        self.found = FoundLines(self.workspace, self.search)
        w.with_menu(self._insert, partial(insertions, self))
        self._body.addWidget(self.editor)
        w.add(self._card.body, self.tray)
        w.add(self._left, (self.found, 1))

    def _add_cards(self) -> None:
        from tablekeep.screens.journal.clocks import ClocksCard
        from tablekeep.screens.journal.evening_cards import RecordCard, StashCard, TonightCard

        tonight = TonightCard(self.workspace, self._page_to_run, self._award)
        self.clocks = ClocksCard()
        stash, record = StashCard(self.workspace), RecordCard(self.workspace, self._page_to_run)
        cards = w.ScrollPage(tonight, self.clocks, stash, record, gap=Space.S, margin=0)
        w.add(self._cards, (cards, 1), record.footer)
        cards.show()
        record.footer.show()
        record.drafted.connect(self._focus_page)
        for line in (self.title, self.search, record.note):
            line.installEventFilter(self)

    def _lay_out(self) -> None:
        add = w.with_menu(
            w.icon_button("plus", "Add", kind="primary"), partial(commands.additions, self)
        )
        top = w.row((self.search, 1), add, gap=Space.XS)
        self._left, self._cards = w.column(top, (self.pages, 1)), w.column()
        left = w.panel(self._left)
        left.setFixedWidth(scaled(224))
        more = w.icon_button("more", "More for this page")
        w.with_menu(more, self._more)
        header = w.row((self.title, 1), self._back, self.buttons, more)
        self._card = w.Card(header, self._trouble, (self._body, 1))
        self._trouble.hide()
        whole = w.row(left, (self._card, 1), gap=Space.M)
        self._side = w.panel(self._cards)
        self._side.setFixedWidth(scaled(240))
        states = QWidget()
        states.setLayout(self._states)
        self.setLayout(w.centred(w.row((states, 1), self._side, gap=Space.M, margin=Space.M)))
        start = partial(self.workspace.navigate.emit, "campaign", NEW)
        no_campaign = w.EmptyState(
            "note",
            "A journal belongs to a campaign",
            "Start one, or open a sample, and write the adventure here.",
            w.button("New campaign", start, kind="primary", icon="plus"),
        )
        no_pages = w.EmptyState(
            "note",
            "Write the adventure here",
            "Evenings, people and places are pages of Markdown that link to one another.",
            w.button("New page", self.add_page, kind="primary", icon="plus"),
            w.with_menu(w.button("More"), partial(commands.additions, self)),
        )
        for state in (w.panel(whole), no_pages, no_campaign):
            self._states.addWidget(state)

    def _connect(self) -> None:
        pages, listed = self.workspace.pages, self.pages
        pages.changed.connect(self.fall_behind)
        self.workspace.kind_changed.connect(self._mark_evenings)
        pages.indexed.connect(self.fall_behind)
        pages.moved.connect(self._follow_move)
        pages.roll_asked.connect(self._play)
        self.tray.closed.connect(self._focus_page)
        self._poll.timeout.connect(pages.look_again)
        self.search.textChanged.connect(lambda text: listed.setHidden(bool(text.strip())))
        self.found.chosen.connect(self.reveal)
        listed.chosen.connect(self.reveal)
        listed.activated.connect(self._focus_page)
        listed.move_asked.connect(partial(commands.move, self))
        listed.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        listed.customContextMenuRequested.connect(self._drop_menu)
        self.title.editingFinished.connect(self._rename)
        self.title.returnPressed.connect(self._focus_page)
        self._edit.toggled.connect(self._set_editing)
        w.shortcut_within(self, "Ctrl+E", self._edit.toggle)
        w.shortcut_within(self, "Ctrl+N", self.add_page)
        w.shortcut_within(self, "Alt+Left", self._go_back)
        w.shortcut_within(listed, "Alt+Up", lambda: listed.step(listed.current, -1))
        w.shortcut_within(listed, "Alt+Down", lambda: listed.step(listed.current, 1))
        w.shortcut_within(listed, "F2", lambda: commands.ask_to_rename(self, listed.current))
        w.shortcut_within(listed, "Del", lambda: commands.delete(self, listed.current))

    def shortcuts(self) -> Mapping[str, str]:
        return {
            "Ctrl+N": "Add a page",
            "Ctrl+E": "Edit the page, or read it",
            "Alt+Left": "Go back to the page before",
            "Alt+Up, Alt+Down": "Move a page in the list",
            "F2, Del": "Rename or delete what is selected in the list",
        }

    @property
    def _trail(self) -> list[str]:
        campaign = self.workspace.campaign
        return self._trails.setdefault(campaign.id if campaign else "", [])

    def reveal(self, target_id: str) -> None:
        from tablekeep_rules.pages.parsing import parse

        if target_id == NEW:
            self.add_page()
        elif target := _TARGET.fullmatch(target_id):
            self._rename()
            w.commit_edits(self)
            path, line, heading = target.groups()
            if self._trail[-1:] != [path]:
                self._trail.append(path)
            self.refresh()
            self.pages.select(path)
            if line and self.shown and not self.shown.journal.text_if_readable(path):
                self._edit.setChecked(True)
            elif line:
                self._go_to(int(line))
                self.reader.light(int(line))
            elif heading and self.shown:
                page = parse(self.shown.journal.text_if_readable(path), path)
                for first in page.section(heading)[:1]:
                    self._go_to(first.line)

    def _go_to(self, line: int) -> None:
        (self.editor.go_to if self._edit.isChecked() else self.reader.scroll_to)(line)

    def refresh(self) -> None:
        pages, trail = self.workspace.pages, self._trail
        targets, journal = pages.targets, pages.journal
        self._side.setVisible(bool(journal))
        self.take_room(bool(journal))
        self._mark_evenings()
        if not (targets and journal):
            self.shown = None
            self._states.setCurrentIndex(2)
            return
        if self._is_whole and self.shown and self.shown.journal is not journal:
            w.commit_edits(self)
            self.search.clear()
            self.tray.put_away()
            pages.look_again()
        trail[:] = [each for each in trail if each in journal.files] or journal.pages()[:1]
        self.pages.show_pages(journal)
        self._states.setCurrentIndex(0 if trail else 1)
        before = self.shown
        self.shown = ShownPage(self.workspace, journal, trail[-1]) if trail else None
        if self.shown and self.shown != before:
            self.pages.select(self.shown.path)
            self.title.setText(name_of(self.shown.path))
            self.title.setCursorPosition(0)
            w.withdraw_refusal(self.title)
        self._back.setVisible(len(trail) > 1)
        self._insert.setVisible(self._edit.isChecked())
        if not self._is_whole:
            return
        if not self.shown:
            self.clocks.hide()
            return
        if self.shown != before:
            self.tray.put_away_unless_waiting()
        self.clocks.show_value(self.shown)
        self._show_page(self.shown)

    def _show_page(self, shown: ShownPage) -> None:
        from tablekeep_rules.editing.journal.reading import read_page, with_comments

        path, journal, targets = shown.path, shown.journal, self.workspace.pages.targets
        trouble = "This journal has too many files, so some are not listed." * journal.overflows
        try:
            if self._edit.isChecked():
                self.editor.show_page(shown)
            elif targets:
                page = with_comments(read_page(path, targets), journal.text(path))
                self.reader.show_page(page, shown)
            self._edit.disable_because("")
        except TablekeepError as error:
            self.reader.show_page(Page(), shown)
            self._edit.setChecked(False)
            self._edit.disable_because(trouble := str(error))
        self._trouble.show_value(trouble)

    def _page_to_run(self) -> str:
        """Returns the open page, unless it is a person, a place or a recap."""
        path = self.current_page()
        return path if may_be_an_evening(path) else ""

    def _mark_evenings(self) -> None:
        evenings = campaign.evenings if (campaign := self.workspace.campaign) else ()
        self.pages.show_marks({each.page: "check" if each.ended else "play" for each in evenings})

    def add_page(self, name: str = "Untitled", folder: str | None = None) -> None:
        """Adds a page, by default beside the latest plain one, and waits for its name."""
        if folder is None:
            folder = posixpath.dirname(next(filter(is_plain, reversed(self._trail)), ""))
        w.commit_edits(self)
        if path := self.workspace.pages.add(name, folder=folder):
            self.search.clear()
            self.reveal(path)
            self._edit.setChecked(True)
            self.title.setFocus()
            self.title.selectAll()

    def insert(self, markdown: str, label: str) -> None:
        """Adds to the open page: at the caret while it is being edited, or else at its end."""
        if not (markdown and (page := self.shown) and self._edit.isEnabled()):
            return
        if self._edit.isChecked():
            self.editor.insertPlainText(f"\n{markdown}\n")
            self.editor.centerCursor()
            w.commit_edits(self)
        else:
            base = page.journal.text(page.path)
            text = f"{base.rstrip()}\n\n{markdown}\n".lstrip("\n")
            self.workspace.pages.write(page.journal, page.path, text, base, label)

    def _play(self, asked: Playable | AwardSpan) -> None:
        from tablekeep_rules.editing.journal.rolls import AwardSpan

        if not (self.shown and self.isVisible()):
            return
        if isinstance(asked, AwardSpan):
            self._award(asked.xp, asked.key, again=asked.is_awarded)
        else:
            self.tray.play(asked, self.shown)

    def _award(self, xp: int = 1, key: str = "", *, again: bool = False) -> None:
        from tablekeep.screens.campaign.awarding import ask_for_xp

        ask_for_xp(self, xp, key, again=again)

    # What is rolled from a page may be a step of a running fight.

    def undo_label(self) -> str | None:
        return self.tray.undoing.undo_label()

    def redo_label(self) -> str | None:
        return self.tray.undoing.redo_label()

    def undo(self) -> None:
        self.tray.undoing.undo()
        self.tray.follow_undo()

    def redo(self) -> None:
        self.tray.undoing.redo()

    def _set_editing(self, editing: bool) -> None:
        w.commit_edits(self)
        line = self.reader.top_line if editing else self.editor.firstVisibleBlock().blockNumber()
        self._body.setCurrentWidget(self.editor if editing else self.reader)
        self.refresh()
        self._go_to(line)
        self._focus_page()

    def _focus_page(self) -> None:
        if not self.title.property("invalid"):
            (self.editor if self._edit.isChecked() else self.reader).setFocus()

    def _rename(self) -> None:
        if not self.shown or self.title.text() == name_of(path := self.shown.path):
            return
        try:
            name = checked_name(self.title.text())
        except TablekeepError as error:
            w.refuse(self.title, str(error))
            return
        self.title.setText(name_of(path))
        if self.shown.journal is self.workspace.pages.journal:
            commands.rename(self, path, name)
            self.refresh()

    def _follow_move(self, old: str, new: str) -> None:
        self._trail[:] = [new if each == old else each for each in self._trail]

    def _go_back(self) -> None:
        if len(self._trail) > 1:
            self._trail.pop()
            self.reveal(self._trail[-1])

    def current_page(self) -> str:
        return self.shown.path if self.shown else ""

    def _more(self) -> w.MenuItems:
        yield "Copy for chat", self._copy_for_chat
        yield from commands.for_path(self, self.current_page())

    def _copy_for_chat(self) -> None:
        from tablekeep.screens.journal.doubts import copy_for_chat
        from tablekeep_rules.editing.journal.reading import read_page

        w.commit_edits(self)
        if self.shown and self._edit.isEnabled() and (targets := self.workspace.pages.targets):
            copy_for_chat(self, read_page(self.shown.path, targets), self.workspace.told.emit)

    def _drop_menu(self, at: QPoint) -> None:
        menu = w.Menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.show_items(commands.for_path(self, self.pages.current))
        menu.popup(self.pages.viewport().mapToGlobal(at))

    @raises_safely
    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.pages.look_again()
        self._poll.start()
        super().showEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """On Linux a line of text would claim Ctrl+E, as a way to go to its end."""
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        return (event.modifiers(), event.key()) == (
            Qt.KeyboardModifier.ControlModifier,
            Qt.Key.Key_E,
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self._poll.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.shown and picture_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    @raises_safely
    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if self.shown:
            self.insert(copied_pictures(self.shown, event.mimeData()) or "", "Add a picture")
