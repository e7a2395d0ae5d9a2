"""The main window: a sidebar, the notices and one screen at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QChildEvent, QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from tablekeep.shell import actions
from tablekeep.shell.commands import COMMANDS, MenuCommand
from tablekeep.shell.desktop import open_in_desktop
from tablekeep.shell.filling import Filling
from tablekeep.shell.menus import build_menus
from tablekeep.shell.notices import NoticeBoard
from tablekeep.shell.preferences import (
    GEOMETRY,
    LAST_SCREEN,
    TEXT_SIZE,
    TEXT_SIZES,
    THEME,
    Preferences,
    Setting,
)
from tablekeep.shell.screen import Screen
from tablekeep.shell.screens import SCREENS, ScreenEntry
from tablekeep.shell.sidebar import Sidebar
from tablekeep.shell.toast import Toast
from tablekeep.shell.undo_keys import UndoKeys
from tablekeep.theme import current_look
from tablekeep.theme.style import Theme
from tablekeep.widgets import (
    Dialog,
    SearchField,
    body,
    column,
    commit_edits,
    fit_to_screen,
    lay_out_now,
    panel,
    row,
)
from tablekeep.widgets.overrides import raises_safely
from tablekeep.widgets.tabbing import step_focus
from tablekeep.workspace import Workspace
from tablekeep.workspace.undo import UndoStep
from tablekeep_rules.documents.character import Character

_FIRST_SIZE = QSize(1280, 800)
# The text size that suits a screen of at least this width and height, after the system's scaling.
_TEXT_FOR_SCREEN = {(3600, 2000): 175, (2800, 1600): 130, (2400, 1300): 115, (0, 0): 100}


class MainWindow(QMainWindow):
    """Shows one screen at a time, and runs the commands of the menus and the sidebar."""

    # Paths that were dropped, double-clicked or named on the command line.
    files_opened = Signal(list)
    closed = Signal()

    def __init__(
        self,
        workspace: Workspace,
        preferences: Preferences,
        screens: Sequence[ScreenEntry] = SCREENS,
    ) -> None:
        super().__init__()
        self.workspace, self.preferences = workspace, preferences
        self.entries = {entry.id: entry for entry in screens}
        self.commands = {each.id: each for each in (*COMMANDS, *_go_commands(screens))}
        self.screen_id = ""
        self._screens: dict[str, Screen] = {}
        self.filling = Filling(self)
        self._theme = Theme(self, self._parts_in_sight)
        self._theme.redressing.connect(_lighten)
        self._frame: list[QWidget] = []
        self._suitable_text = min(_text_size_for(each.size()) for each in QApplication.screens())
        self._apply_look()

        self.sidebar = Sidebar(workspace, screens, self.commands)
        self.notices = NoticeBoard(workspace)
        self._stack = QStackedWidget()
        # Stands in until a screen has been built, so that the menus work even if none can be.
        self._stack.addWidget(Screen(workspace))
        page = panel(column(self.notices, (self._stack, 1), gap=0))
        self.toast = Toast(page, workspace.undo_stack, self._undo_what_was_told)
        self.setCentralWidget(panel(row(self.sidebar, (page, 1), gap=0)))
        self.setAcceptDrops(True)
        build_menus(self)
        self._frame = [self.sidebar, self.notices, self.toast]
        for part in self._frame:
            self._theme.dress(part)
        UndoKeys(self)

        self.sidebar.asked.connect(self.run)
        self.notices.asked.connect(self.run)
        self.files_opened.connect(partial(actions.import_files, self))
        workspace.told.connect(self.tell)
        workspace.navigate.connect(self.go)
        workspace.fight_asked.connect(lambda fight_id: self.go("fight", fight_id, in_parts=True))
        # The players' window belongs to the Fight screen, which may not have been visited.
        workspace.handed_out.connect(lambda: self.build("fight"))
        workspace.campaign_changed.connect(self._apply_look)
        workspace.packs_changed.connect(self._apply_look)
        if not self.restoreGeometry(QByteArray.fromHex(preferences[GEOMETRY].encode())):
            fit_to_screen(self, _FIRST_SIZE * (self._text_size / 100))

    def start(self) -> None:
        """Shows the window on the screen where it was left."""
        last = self.preferences[LAST_SCREEN]
        try:
            if self.entries:
                self.go(last if last in self.entries else next(iter(self.entries)))
        finally:
            self.notices.refresh()
            self.show()
            lay_out_now()

    @property
    def current_screen(self) -> Screen:
        screen = self._stack.currentWidget()
        assert isinstance(screen, Screen)
        return screen

    def build(self, screen_id: str, *, in_parts: bool = False) -> Screen:
        """Returns a screen, which stays out of sight until it is first visited."""
        if screen_id not in self._screens:
            built = self.entries[screen_id].load()(self.workspace)
            # Each new parent has every control styled again, so it gets its last one while empty.
            built.setParent(self._stack)
            self._theme.dress(built)
            built.undo_offered.connect(self.offer_undo)
            built.command_asked.connect(self.run)
            built.parts_asked.connect(self.filling.follow_with)
            built.room_changed.connect(self._fit_sidebar)
            self._screens[screen_id] = built
            self.filling.begin(built.fill_in_parts())
        self._theme.dress(self._screens[screen_id])
        if not in_parts:
            self.filling.finish()
        return self._screens[screen_id]

    def go(self, screen_id: str, target_id: str = "", *, in_parts: bool = False) -> Screen:
        """Shows a screen. With `in_parts`, it may still be filling when this returns."""
        commit_edits(self)
        screen = self.build(screen_id, in_parts=in_parts)
        if self._stack.indexOf(screen) < 0:
            self._stack.addWidget(screen)
        if screen_id != self.screen_id:
            self.screen_id = self.preferences[LAST_SCREEN] = screen_id
            self._stack.setCurrentWidget(screen)
            screen.setFocus()
        self.sidebar.mark(screen_id)
        self._fit_sidebar()
        if target_id and in_parts:
            self.filling.follow_with(screen.reveal_in_parts(target_id))
        elif target_id:
            screen.reveal(target_id)
        if not in_parts:
            self.filling.finish()
        return screen

    def run(self, command_id: str) -> None:
        """Runs a command, or says why it cannot be run."""
        self.filling.finish()
        commit_edits(self)
        command = self.commands[command_id]
        if reason := command.blocked(self):
            self.tell(reason)
        else:
            command.run(self)

    def tell(self, message: str) -> None:
        self.toast.tell(message)

    def offer_undo(self, message: str) -> None:
        self.toast.tell(message, undo=True)

    def open_files(self, paths: Iterable[Path]) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        if files := list(paths):
            self.files_opened.emit(files)

    def prefer(self, setting: Setting, value: str) -> None:
        self.preferences[setting] = value
        self._apply_look()

    def undo(self) -> None:
        self._once_prepared(self.current_screen.undo_label(), self._undo, undoing=True)

    def redo(self) -> None:
        self._once_prepared(self.current_screen.redo_label(), self._redo, undoing=False)

    def _undo_what_was_told(self) -> None:
        stack = self.workspace.undo_stack
        self._once_prepared(stack.undoText(), stack.undo, undoing=True)

    def _once_prepared(self, label: str | None, take: Callable[[], None], *, undoing: bool) -> None:
        """Takes a step back or again. One as large as an import is prepared behind a dialog."""
        from tablekeep.widgets.progress import wait_for

        stack = self.workspace.undo_stack
        if label != (stack.undoText() if undoing else stack.redoText()):
            take()
            return
        work = self.workspace.preparing_step(undoing=undoing)
        wait_for(
            self, "Undoing" if undoing else "Redoing", work, lambda _: take(), failed=self.tell
        )

    def _undo(self) -> None:
        step = self.workspace.undo_stack.index() - 1
        self.tell(f"Undone: {self._saying_whose(self.current_screen.undo_label(), step)}")
        self.current_screen.undo()

    def _redo(self) -> None:
        step = self.workspace.undo_stack.index()
        self.tell(f"Redone: {self._saying_whose(self.current_screen.redo_label(), step)}")
        self.current_screen.redo()

    def _saying_whose(self, label: str | None, index: int) -> str | None:
        """Adds to a step's name the one character whom it changes, if another may be on show."""
        stack = self.workspace.undo_stack
        step = stack.command(index) if label and label == stack.text(index) else None
        if not (label and isinstance(step, UndoStep) and len(step.changes) == 1):
            return label
        changed = step.changes[0].after
        if not isinstance(changed, Character) or changed.shown_name in label:
            return label
        is_on_show = any(each.id == changed.id for each in self.current_screen.current_documents())
        return label if is_on_show else f"{label} ({changed.shown_name})"

    def search_field(self) -> SearchField | None:
        return self.current_screen.search_field()

    def focus_search(self) -> None:
        if field := self.current_screen.search_field(reveal=True):
            field.setFocus()
            field.selectAll()

    @property
    def _text_size(self) -> int:
        return int(self.preferences[TEXT_SIZE] or self._suitable_text)

    def step_text(self, step: int) -> None:
        wanted = TEXT_SIZES.index(self._text_size) + step
        if 0 <= wanted < len(TEXT_SIZES):
            self.prefer(TEXT_SIZE, str(TEXT_SIZES[wanted]))

    def switch_theme(self) -> None:
        self.prefer(THEME, "light" if current_look().dark else "dark")

    def switch_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def show_library_folder(self) -> None:
        open_in_desktop(self.workspace.library.folder)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = event.mimeData()
        if _local_files(dragged) or (dragged.hasText() and event.source() is None):
            # Accepting a move would let the file manager delete the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if files := _local_files(event.mimeData()):
            self.open_files(files)
        else:
            actions.import_text(self, event.mimeData().text())

    @raises_safely
    def childEvent(self, event: QChildEvent) -> None:
        """Styles the menu bar, a dialog or a note, since the window has no sheet to hand down."""
        if event.polished():
            for part in self._attached():
                self._theme.dress(part)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return step_focus(self, forward)

    @raises_safely
    def closeEvent(self, event: QCloseEvent) -> None:
        # A sheet may be open in a window of its own.
        for window in QApplication.topLevelWidgets():
            commit_edits(window)
        if not self.workspace.flush() and not _agrees_to_lose_work(self):
            event.ignore()
            return
        self.preferences[GEOMETRY] = bytes(self.saveGeometry().data()).hex()
        event.accept()
        self.closed.emit()

    def _fit_sidebar(self) -> None:
        self.sidebar.fold(self.current_screen.needs_room)

    def _attached(self) -> list[QWidget]:
        """Returns what belongs to the window itself and is ready to be shown."""
        own = (each for each in self.children() if isinstance(each, QWidget))
        ready = (each for each in own if each.testAttribute(Qt.WidgetAttribute.WA_WState_Polished))
        return [each for each in ready if each is not self.centralWidget()]

    def _parts_in_sight(self) -> list[QWidget]:
        """Leaves out each hidden screen, unless it has a window of its own open."""
        open_now = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        owners = {owner for each in open_now for owner in _ancestors(each)}
        screens = (s for key, s in self._screens.items() if key == self.screen_id or s in owners)
        return [*self._attached(), *self._frame, *screens]

    def _apply_look(self) -> None:
        campaign = self.workspace.campaign
        named = f"{campaign.name} – " if campaign and campaign.name else ""
        self.setWindowTitle(f"{named}Tablekeep")
        self._theme.apply(
            self.preferences[THEME],
            self.workspace.games[campaign.system].look.tone if campaign else "brand",
            self._text_size / 100,
            self.workspace.games[campaign.system].look.typeface if campaign else "plain",
        )


def _lighten(part: QWidget) -> None:
    if isinstance(part, Screen):
        part.drop_spare_parts()


def _ancestors(widget: QWidget) -> Iterator[QWidget]:
    while parent := widget.parentWidget():
        yield (widget := parent)


def _text_size_for(screen: QSize) -> int:
    sizes = _TEXT_FOR_SCREEN.items()
    return next(size for least, size in sizes if screen.expandedTo(QSize(*least)) == screen)


def _go_commands(screens: Sequence[ScreenEntry]) -> Iterable[MenuCommand]:
    for number, entry in enumerate(screens, 1):
        go = partial(MainWindow.go, screen_id=entry.id, in_parts=True)
        yield MenuCommand(f"go-{entry.id}", "Go/screens", entry.title, go, (f"Ctrl+{number}",))


def _local_files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]


def _agrees_to_lose_work(parent: QWidget) -> bool:
    warning = body("Your latest changes could not be saved. Quitting now loses them.", wrap=True)
    dialog = Dialog(parent, "Quit without saving?", warning, action="Quit anyway")
    dialog.cancel.setDefault(True)
    dialog.cancel.setFocus()
    return bool(dialog.exec())
