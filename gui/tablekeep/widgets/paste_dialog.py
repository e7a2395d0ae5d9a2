"""Shows how a pasted table or write-up was read, and lets the user correct it first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress, islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.widgets.marked_text import MarkedText
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange import totals
from tablekeep_rules.exchange.passage import Passage
from tablekeep_rules.exchange.roll_table import TypedRow, as_stored, read_table
from tablekeep_rules.exchange.write_up import (
    labelled_fields,
    list_field,
    read_write_up,
    read_write_ups,
)
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.fields import Fields
from tablekeep_rules.packs.kinds import Kind
from tablekeep_rules.wording import ordinal

# The lines of the preview, each as its label and its words.
Lines = Sequence[tuple[str, str]]


class PasteDialog(w.Dialog):
    """Starts from the clipboard. A subclass reads the text, and makes fields of the lines."""

    has_fixed_labels = True

    def __init__(self, parent: QWidget, title: str, take: Callable[..., object]) -> None:
        """`take` is given the fields of each entry."""
        super().__init__(parent, title, action="Use it")
        self._take = take
        self.source = w.TextArea("Pasted text", placeholder="Paste it here.")
        self.source.setFixedHeight(scaled(110))
        self.marked, self._problem = MarkedText(), w.Banner(tone="danger")
        self.grid = QTableWidget(0, 2)
        self.grid.setAccessibleName("As it was read")
        self.grid.setTabKeyNavigation(False)
        self.grid.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        across = self.grid.horizontalHeader()
        across.setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        across.setStretchLastSection(True)
        across.sectionResized.connect(self.grid.resizeRowsToContents)
        across.hide()
        self.grid.verticalHeader().hide()
        left = w.column(w.labelled(self.source), (w.ScrollPage(self.marked, margin=0), 1))
        right = w.labelled(self.grid, "As it was read. Double-click a cell to correct it.")
        w.add(self.body, self._problem, (w.row((left, 1), (right, 1), gap=Space.M), 1))
        self.source.committed.connect(self._show)
        self.source.show_value(QGuiApplication.clipboard().text())
        self._show(self.source.toPlainText())
        self.resize(scaled(1000), scaled(620))
        if not self.confirm.isEnabled():
            self.source.setFocus()

    def read(self, text: str) -> tuple[Passage, Lines]:
        """Returns the marked text, and the lines to show."""
        raise NotImplementedError

    def entries(self, lines: Lines) -> list[Fields]:
        """Returns each entry's fields, or raises an error that says which line is wrong."""
        raise NotImplementedError

    def accept(self) -> None:
        """Hands the fields over, unless a correction cannot be used."""
        self.confirm.setFocus()
        w.commit_edits(self)
        model, rows = self.grid.model(), range(self.grid.rowCount())
        lines = [(model.index(row, 0).data(), model.index(row, 1).data()) for row in rows]
        try:
            self._take(*self.entries(lines))
        except TablekeepError as error:
            self._problem.show_value(str(error))
        else:
            super().accept()

    def _show(self, text: str) -> None:
        try:
            (passage, lines), problem = self.read(text), ""
        except TablekeepError as error:
            passage, lines, problem = None, [], str(error)
        self._problem.show_value(problem)
        self.marked.show_value(passage if text.strip() else None)
        self.confirm.setEnabled(any(words for _, words in lines))
        self.grid.setRowCount(len(lines))
        for row, line in enumerate(lines):
            label, words = map(QTableWidgetItem, line)
            if self.has_fixed_labels:
                label.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.grid.setItem(row, 0, label)
            self.grid.setItem(row, 1, words)
        self.grid.resizeRowsToContents()


class TableDialog(PasteDialog):
    """Gives the rows of a roll table."""

    has_fixed_labels = False

    def read(self, text: str) -> tuple[Passage, Lines]:
        """Returns a line for each row, labelled with its range."""
        table = read_table(text)
        self._columns = table.columns
        return table.passage, [(row.label, " | ".join(row.cells)) for row in table.rows]

    def entries(self, lines: Lines) -> list[Fields]:
        """Returns the rows in order. One that has been emptied is left out."""
        rows = []
        for label, words in lines:
            if words.strip():
                found = totals.at_line_starts(f"0\n{label.strip()}")[1:]
                if not found or found[0].written != label.strip():
                    raise TablekeepError(f"“{label}” is no total or range, such as 3 or 4-6.")
                cells = [cell.strip() for cell in words.split("|")]
                rows += [TypedRow(*run, cells, beyond=found[0].beyond) for run in found[0].runs]
        columns: Fields = {"columns": self._columns} if self._columns else {}
        return [columns | {"rows": as_stored(sorted(rows))}]


class WriteUpDialog(PasteDialog):
    """Gives the name and fields of an entry whose kind has a list field, or of `several`."""

    def __init__(
        self, parent: QWidget, kind: Kind, take: Callable[..., object], *, several: bool = False
    ) -> None:
        self._kind, self._list, self._several = kind, list_field(kind), several
        named = {key: spec.name or spoken(key) for key, spec in labelled_fields(kind).items()}
        self._labels = {"name": "Name"} | named
        title = f"Paste a whole {kind.name.lower() or 'entry'}{', or several' * several}"
        super().__init__(parent, title, take)

    def read(self, text: str) -> tuple[Passage, Lines]:
        """Returns for each entry a line for each field, and then the 1st, 2nd and further rows."""
        if self._several:
            self._entries, passage = read_write_ups(text, self._kind)
        else:
            only, passage = read_write_up(text, self._kind)
            self._entries = [only]
        return passage, [line for each in self._entries for line in self._lines_of(each)]

    def _ranges_of(self, entry: Fields) -> list[str]:
        return list(entry.get(self._kind.fields[self._list].totals, []))

    def _lines_of(self, entry: Fields) -> Lines:
        lines = [(label, str(entry.get(key, ""))) for key, label in self._labels.items()]
        rows = enumerate(entry.get(self._list, ()), 1)
        after = {nth: f" ({each})" for nth, each in enumerate(self._ranges_of(entry), 1)}
        return lines + [(ordinal(nth) + after.get(nth, ""), words) for nth, words in rows]

    def entries(self, lines: Lines) -> list[Fields]:
        typed = (words.strip() for _, words in lines)
        return [
            self._corrected(e, list(islice(typed, len(self._lines_of(e))))) for e in self._entries
        ]

    def _corrected(self, entry: Fields, typed: list[str]) -> Fields:
        """Returns only the fields that are filled in."""
        given: Fields = dict(zip(self._labels, typed, strict=False))
        given[self._list] = list(filter(None, typed[len(self._labels) :]))
        ranges = list(compress(self._ranges_of(entry), typed[len(self._labels) :]))
        given[self._kind.fields[self._list].totals] = ranges
        given = {key: value for key, value in given.items() if value}
        read, wrong = self._kind.read_leniently(given)
        if wrong:
            raise TablekeepError(f"{self._labels[wrong[0]]} cannot be “{given[wrong[0]]}”.")
        return given | {key: value for key, value in read.items() if key in self._labels}
