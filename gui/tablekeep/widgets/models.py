"""A list model over plain Python objects, and its search proxy."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSortFilterProxyModel,
    Qt,
)

from tablekeep.widgets.overrides import raises_safely
from tablekeep.widgets.text import tooltip
from tablekeep_rules.editing.lookup.search import fold

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
ROW_ROLE = Qt.ItemDataRole.UserRole + 1


@dataclass(frozen=True)
class Row:
    """How an object reads in a list."""

    title: str
    subtitle: str = ""
    badge: str = ""
    badge_tone: str = "muted"
    tone: str = "accent"
    # A callable is asked only when the row is painted.
    portrait: bytes | Callable[[], bytes] = b""
    # Drawn in place of the title's initials.
    icon: str | Callable[[], str] = ""
    tip: str = ""
    # Searched, but not shown.
    keywords: str = ""

    @cached_property
    def searchable(self) -> str:
        return fold(f"{self.title}\n{self.subtitle}\n{self.badge}\n{self.keywords}")


@raises_safely
def role_of(describe: Callable[[], Row], index: Index, role: int) -> Any:
    """Returns a row's data for a role, describing the row only for the roles that need it."""
    if not index.isValid():
        return None
    if role == ROW_ROLE:
        return describe()
    if role == Qt.ItemDataRole.DisplayRole:
        return describe().title
    if role == Qt.ItemDataRole.AccessibleDescriptionRole:
        return describe().subtitle
    if role == Qt.ItemDataRole.ToolTipRole:
        row = describe()
        return tooltip(row.tip or f"{row.subtitle}\n{row.badge}".strip(), row.title)
    return None


class ObjectListModel(QAbstractListModel, Generic[T]):
    """A model that is given the whole list after a change, and tells its views what differs.

    `key` must be unique, and is `item.id` unless given. An item is described when it is first
    shown or searched, and not again until it changes.
    """

    def __init__(
        self,
        describe: Callable[[T], Row],
        items: Iterable[T] = (),
        *,
        key: Callable[[T], Hashable] = attrgetter("id"),
        parent: QObject | None = None,
    ) -> None:
        super().__init__(parent)
        self.key = key
        self._describe = describe
        self._keys: list[Hashable] = []
        self._items: dict[Hashable, T] = {}
        self._rows: dict[Hashable, Row] = {}
        self.set_items(items)

    @property
    def items(self) -> list[T]:
        return [self._items[key] for key in self._keys]

    def item(self, row: int) -> T:
        return self._items[self._keys[row]]

    def described(self, row: int) -> Row:
        key = self._keys[row]
        if key not in self._rows:
            self._rows[key] = self._describe(self._items[key])
        return self._rows[key]

    def index_of(self, key: Hashable) -> QModelIndex:
        return self.index(self._keys.index(key)) if key in self._items else QModelIndex()

    def set_items(self, items: Iterable[T]) -> None:
        wanted = {self.key(item): item for item in items}
        if (keys := list(wanted)) != self._keys:
            self._remove_all_but(wanted)
            self._append({key: item for key, item in wanted.items() if key not in self._items})
            self._reorder(keys)
        for row, (key, item) in enumerate(wanted.items()):
            before, self._items[key] = self._items[key], item
            if before is not item and before != item:
                self._rows.pop(key, None)
                self.dataChanged.emit(self.index(row), self.index(row))

    def refresh(self) -> None:
        """Describes every item again, for when something other than the item has changed."""
        self._rows.clear()
        if self._keys:
            self.dataChanged.emit(self.index(0), self.index(len(self._keys) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._keys)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return role_of(lambda: self.described(index.row()), index, role)

    def _remove_all_but(self, wanted: dict[Hashable, T]) -> None:
        last_first = reversed(range(len(self._keys)))
        runs = groupby(last_first, lambda row: self._keys[row] in wanted)
        for rows in [list(rows) for kept, rows in runs if not kept]:
            self.beginRemoveRows(ROOT, rows[-1], rows[0])
            for row in rows:
                key = self._keys.pop(row)
                del self._items[key]
                self._rows.pop(key, None)
            self.endRemoveRows()

    def _append(self, new: dict[Hashable, T]) -> None:
        if new:
            self.beginInsertRows(ROOT, len(self._keys), len(self._keys) + len(new) - 1)
            self._keys += new
            self._items |= new
            self.endInsertRows()

    def _reorder(self, keys: list[Hashable]) -> None:
        if keys == self._keys:
            return
        self.layoutAboutToBeChanged.emit()
        rows = {key: row for row, key in enumerate(keys)}
        before = self.persistentIndexList()
        after = [self.index(rows[self._keys[index.row()]]) for index in before]
        self._keys = keys
        self.changePersistentIndexList(before, after)
        self.layoutChanged.emit()


class SearchProxy(QSortFilterProxyModel, Generic[T]):
    """Shows the items that pass its filter and hold every word searched for."""

    def __init__(self, source: ObjectListModel[T], parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.source = source
        self._words: list[str] = []
        self._accepts: Callable[[T], bool] | None = None
        self.setSourceModel(source)

    @property
    def items(self) -> list[T]:
        return [self.item(self.index(row, 0)) for row in range(self.rowCount())]

    def item(self, index: Index) -> T:
        return self.source.item(self.mapToSource(index).row())

    def index_of(self, key: Hashable) -> QModelIndex:
        return self.mapFromSource(self.source.index_of(key))

    def search(self, query: str) -> None:
        if (words := fold(query).split()) != self._words:
            self._words = words
            self.invalidate()

    def filter_by(self, accepts: Callable[[T], bool] | None) -> None:
        self._accepts = accepts
        self.invalidate()

    @raises_safely
    def filterAcceptsRow(self, row: int, parent: Index) -> bool:
        if self._accepts and not self._accepts(self.source.item(row)):
            return False
        if not self._words:
            return True
        text = self.source.described(row).searchable
        return all(word in text for word in self._words)
