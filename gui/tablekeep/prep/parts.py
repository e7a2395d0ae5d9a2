"""What the three screens of preparation share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import QItemSelectionModel, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListView, QMenu, QWidget

from tablekeep import widgets as w
from tablekeep.shell.screen import Screen
from tablekeep.shell.window import MainWindow
from tablekeep.theme import scaled
from tablekeep.widgets.buttons import Button
from tablekeep.workspace import Workspace
from tablekeep_rules.character.character import Character
from tablekeep_rules.character.foe import Foe
from tablekeep_rules.prep.bestiary import stat_line
from tablekeep_rules.views.sheet import headline

T = TypeVar("T")
# Each item's text and what it does; None draws a line.
MenuItems = Iterable[tuple[str, Callable[[], object]] | None]


class LibraryScreen(Screen):
    """Redraws once after any number of changes, and not at all while it is hidden."""

    watches: ClassVar[tuple[str, ...]] = ()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._stale = True
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._catch_up_if_shown)
        workspace.changed.connect(self._note_change)
        workspace.campaign_changed.connect(self._fall_behind)
        workspace.packs_changed.connect(self._fall_behind)

    def redraw(self) -> None:
        raise NotImplementedError

    def catch_up(self) -> None:
        if self._stale:
            self._stale = False
            self.redraw()

    def run(self, command_id: str) -> None:
        """One of the menu bar's commands."""
        if isinstance(window := self.window(), MainWindow):
            window.run(command_id)

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()

    def _note_change(self, kind: str) -> None:
        if kind in self.watches:
            self._fall_behind()

    def _fall_behind(self) -> None:
        self._stale = True
        if not self._soon.isActive():
            self._soon.start()

    def _catch_up_if_shown(self) -> None:
        if self.isVisible():
            self.catch_up()


def foe_row(foe: Foe) -> w.Row:
    badge = "" if foe.rank == "normal" else foe.rank.capitalize()
    tone = "danger" if foe.rank == "boss" else "warn"
    words = " ".join((*foe.tags, *foe.abilities, f"level {foe.level}"))
    return w.Row(foe.name or "Unnamed", stat_line(foe), badge, tone, foe.system, keywords=words)


def title_field(name: str) -> w.TextField:
    """A page's title that can be typed over."""
    field = w.TextField(name, placeholder=name)
    field.setToolTip(w.tooltip("Click to rename"))
    w.restyle(field, role="title")
    return field


def with_menu(button: Button, items: Callable[[], MenuItems]) -> Button:
    """The items are listed afresh each time that the menu opens."""
    menu = QMenu(button)

    def fill() -> None:
        menu.clear()
        for item in items():
            if item is None:
                menu.addSeparator()
            else:
                menu.addAction(w.literal(item[0]), item[1])

    menu.aboutToShow.connect(fill)
    button.setMenu(menu)
    return button


def open_once(dialog: w.Dialog, on_accept: Callable[[], object] | None = None) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if on_accept:
        dialog.accepted.connect(on_accept)
    dialog.open()


class Picker(w.Dialog, Generic[T]):
    """Chooses any number from a long list."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        action: str,
        describe: Callable[[T], w.Row],
        items: Iterable[T],
    ) -> None:
        self.list = w.CardList(title, w.ObjectListModel(describe, items), empty="Nobody to choose.")
        self.list.setSelectionMode(QListView.SelectionMode.MultiSelection)
        self.list.setMinimumHeight(scaled(260))
        search = w.SearchField()
        super().__init__(parent, title, search, (self.list, 1), action=action)
        # Those chosen stay so while a search hides them.
        self._out_of_sight: list[T] = []
        search.textChanged.connect(self._narrow)
        self.list.selectionModel().selectionChanged.connect(self._count)
        self._count()

    @property
    def chosen(self) -> list[T]:
        return [*self._out_of_sight, *self.list.selected]

    def _narrow(self, query: str) -> None:
        chosen, self._out_of_sight = self.chosen, []
        self.list.proxy.search(query)
        for item in chosen:
            index = self.list.proxy.index_of(self.list.source.key(item))
            if index.isValid():
                self.list.selectionModel().select(index, QItemSelectionModel.SelectionFlag.Select)
            else:
                self._out_of_sight.append(item)
        self._count()

    def _count(self) -> None:
        self.confirm.disable_because("" if self.chosen else "Click one or more first.")


def pick_characters(
    screen: Screen,
    title: str,
    action: str,
    offered: Iterable[Character],
    then: Callable[[list[Character]], object],
) -> None:
    def row(character: Character) -> w.Row:
        about = headline(character, screen.workspace.rulebook_for(character))
        return w.Row(character.name or "Unnamed", about, tone=character.system)

    picker = Picker(screen, title, action, row, offered)
    open_once(picker, lambda: then(picker.chosen))
