"""Choosing foes or characters from a list."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QItemSelectionModel
from PySide6.QtWidgets import QListView, QWidget

from tablekeep import widgets as w
from tablekeep.shell.screen import Screen
from tablekeep.theme import scaled
from tablekeep_rules.character.character import Character
from tablekeep_rules.character.foe import Foe
from tablekeep_rules.prep.bestiary import stat_line
from tablekeep_rules.views.sheet import headline

T = TypeVar("T")


def foe_row(foe: Foe) -> w.Row:
    badge = "" if foe.rank == "normal" else foe.rank.capitalize()
    tone = "danger" if foe.rank == "boss" else "warn"
    words = " ".join((*foe.tags, *foe.abilities, f"level {foe.level}"))
    return w.Row(foe.shown_name, stat_line(foe), badge, tone, foe.system, keywords=words)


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
        return w.Row(character.shown_name, about, tone=character.system)

    picker = Picker(screen, title, action, row, offered)
    w.open_once(picker, lambda: then(picker.chosen))
