"""Fields that suggest words: one that adds a word, and a row of chips to remove them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep.widgets.buttons import ENTER, Button
from tablekeep_rules.packs.entries import id_of, spoken


class Suggester(QLineEdit):
    """A box that lists its offers on a click or Down. `picked` carries what was entered.

    Leaving it enters its words too, unless it only `searches`.
    """

    picked = Signal(str)
    # Just before the list opens, for an owner whose offer is costly to keep up to date.
    wanted = Signal()

    def __init__(self, name: str, placeholder: str, *, searches: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.offered = QStringListModel(self)
        self._list = w.completer(self.offered, self)
        self._list.setMaxVisibleItems(12)
        self._list.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._list.setFilterMode(Qt.MatchFlag.MatchContains)
        # As the line's own completer it would write the choice back into the emptied field.
        self._list.setWidget(self)
        self._list.activated.connect(self._pick)
        self.textEdited.connect(self._suggest)
        w.for_one_item(self)
        if not searches:
            w.enter_on_leaving(self, self._enter)

    def offer(self, words: Iterable[str]) -> None:
        if (listed := list(words)) != self.offered.stringList():
            self.offered.setStringList(listed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._suggest()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._list.popup()
        listing = popup is not None and popup.isVisible()
        if event.key() in ENTER:
            self._enter()
        elif event.key() == Qt.Key.Key_Down and not listing:
            self._suggest()
        else:
            super().keyPressEvent(event)

    def _enter(self) -> None:
        popup = self._list.popup()
        lit = popup.currentIndex().data() if popup and popup.isVisible() else None
        if popup:
            popup.hide()
        self._pick(lit or self.text())

    def _suggest(self) -> None:
        self.wanted.emit()
        self._list.setCompletionPrefix(self.text())
        self._list.complete()
        if popup := self._list.popup():
            # Qt sizes it without the style sheet's padding.
            popup.resize(popup.width(), popup.height() + Space.S)

    def _pick(self, text: str) -> None:
        self.clear()
        if text.strip():
            self.picked.emit(text.strip())


class WordPicker(QWidget):
    """A box that adds words, over chips that remove them. `edited` carries them all."""

    edited = Signal(object)

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__()
        self.words: tuple[str, ...] = ()
        self.field = Suggester(name, placeholder)
        self.field.picked.connect(self._add)
        self._chips = w.FlowLayout(gap=Space.XS)
        self.setLayout(w.column(self.field, self._chips, gap=Space.XS))

    def show_value(self, words: tuple[str, ...], offered: Iterable[str]) -> None:
        taken = {id_of(word) for word in words}
        self.field.offer(spoken(word) for word in offered if word not in taken)
        if words != self.words:
            self.words = words
            w.clear(self._chips)
            for word in words:
                chip = Button(spoken(word)[:30], "chip", "close", "Remove")
                chip.setAccessibleName(f"Remove {spoken(word)}")
                chip.clicked.connect(partial(self._remove, word))
                self._chips.addWidget(chip)

    def _add(self, text: str) -> None:
        typed = [word for word in map(id_of, text.split(",")) if word]
        if not typed:
            self.field.setText(text)
            w.remark(self.field, "Type a word, in letters or digits.", "danger")
            return
        self.edited.emit(tuple(dict.fromkeys((*self.words, *typed))))

    def _remove(self, word: str) -> None:
        self.edited.emit(tuple(each for each in self.words if each != word))
