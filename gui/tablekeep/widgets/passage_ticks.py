"""The list in which a GM ticks the words of a page that the players may have."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep_rules.wording import cut_short

if TYPE_CHECKING:
    from tablekeep_rules.editing.journal.passages import Passage

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class _WholeWords(QStyledItemDelegate):
    """Qt measures wrapped words without the style sheet's padding, and so cuts off the last."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        width = self._view.viewport().width()
        room = QRect(0, 0, max(width - scaled(60), 1), 0)
        words = option.fontMetrics.boundingRect(room, Qt.TextFlag.TextWordWrap, index.data())
        return QSize(width, words.height() + scaled(10))


class PassageTicks(QWidget):
    """Offers passages, with only those ticked that go unasked. It is hidden while it has none."""

    changed = Signal()

    def __init__(self, most_letters: int = 0) -> None:
        """Only a list that stands beside a preview may cut its passages to `most_letters`."""
        super().__init__()
        self._most_letters = most_letters
        self._passages: Sequence[Passage] = ()
        self._chosen: dict[Passage, bool] = {}
        self.list = QListWidget()
        self.list.setAccessibleName("Passages for the players")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setWordWrap(True)
        self.list.setItemDelegate(_WholeWords(self.list))
        self._more = w.button("", self._tick_more, kind="quiet")
        header = w.row(w.caption("They get"), w.STRETCH, self._more)
        self.setLayout(w.column(header, (self.list, 1), gap=Space.XS))
        self.list.itemChanged.connect(self._note)
        self.hide()

    def offer(self, passages: Sequence["Passage"]) -> None:
        if passages != self._passages:
            self._passages = passages
            self.list.clear()
            for each in passages:
                item = QListWidgetItem(cut_short(each.words, self._most_letters or len(each.words)))
                item.setCheckState(_ON if self.picks(each) else _OFF)
                font = self.list.font()
                font.setItalic(each.is_aside)
                item.setFont(font)
                self.list.addItem(item)
            self._more.set_text(self._next_step()[0])
        self.setVisible(bool(passages))

    def picks(self, passage: "Passage") -> bool:
        return self._chosen.get(passage, passage.goes_unasked)

    def _next_step(self) -> tuple[str, dict["Passage", bool]]:
        unticked = [each for each in self._passages if not self.picks(each)]
        if prose := [each for each in unticked if not each.is_aside]:
            return "Tick the prose", dict.fromkeys(prose, True)
        if unticked:
            return "Tick the asides", dict.fromkeys(unticked, True)
        return "Untick all", dict.fromkeys(self._passages, False)

    def _tick_more(self) -> None:
        self._chosen |= self._next_step()[1]
        self.list.blockSignals(True)
        for at, each in enumerate(self._passages):
            self.list.item(at).setCheckState(_ON if self.picks(each) else _OFF)
        self.list.blockSignals(False)
        self._tell()

    def _note(self, item: QListWidgetItem) -> None:
        self._chosen[self._passages[self.list.row(item)]] = item.checkState() == _ON
        self._tell()

    def _tell(self) -> None:
        self._more.set_text(self._next_step()[0])
        self.changed.emit()
