"""Foes and characters are chosen from a list in a dialog."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListView, QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.portraits import portrait_bytes
from tablekeep.shell.screen import Screen
from tablekeep.theme import scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.packs.bestiary import stat_line
from tablekeep_rules.views.emblems import character_emblem, foe_emblem
from tablekeep_rules.views.sheet import headline

T = TypeVar("T")


def foe_row(workspace: Workspace, foe: Foe) -> w.Row:
    badge = "" if foe.rank == "normal" else foe.rank.capitalize()
    tone = "danger" if foe.rank == "boss" else "warn"
    words = " ".join((*foe.tags, *foe.abilities, f"level {foe.level}"))
    games = workspace.games
    return w.Row(
        foe.shown_name,
        stat_line(foe, games),
        badge,
        tone,
        games.tone_of(foe),
        icon=partial(foe_emblem, games[foe.system].look, foe),
        keywords=words,
    )


class Picker(w.Dialog, Generic[T]):
    """This dialog chooses any number from a list. For one, type part of a name and press Enter."""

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
        self._search, self._action = w.SearchField(), action
        super().__init__(parent, title, self._search, (self.list, 1), action=action)
        # Those chosen stay so while a search hides them.
        self._out_of_sight: list[T] = []
        self._search.textChanged.connect(self._narrow)
        self.list.selectionModel().selectionChanged.connect(self._count)
        self._count()

    @property
    def chosen(self) -> list[T]:
        return [*self._out_of_sight, *self.list.selected]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        in_list = self.focusWidget() is self.list
        if event.key() == Qt.Key.Key_Down and self.focusWidget() is self._search:
            self.list.setFocus()
            return
        if event.key() in ENTER and not self.list.selected:
            if in_list and not self.chosen and (current := self.list.current):
                self.list.select(self.list.source.key(current))
            elif self._search.text() and not in_list:
                self.list.select_first()
        super().keyPressEvent(event)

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
        count = len(self.chosen)
        self.confirm.set_text(f"{self._action} ({count:,})" if count > 1 else self._action)
        self.confirm.disable_because("" if count else "Click one or more first.")


def pick_characters(
    screen: Screen,
    title: str,
    action: str,
    offered: Iterable[Character],
    then: Callable[[list[Character]], object],
) -> Picker[Character]:
    def row(character: Character) -> w.Row:
        rulebook = screen.workspace.rulebook_for(character)
        return w.Row(
            character.shown_name,
            headline(character, rulebook),
            tone=screen.workspace.games.tone_of(character),
            portrait=partial(portrait_bytes, character.portrait),
            icon=character_emblem(rulebook, character),
        )

    picker = Picker(screen, title, action, row, offered)
    w.open_once(picker, lambda: then(picker.chosen))
    return picker
