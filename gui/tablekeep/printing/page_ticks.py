"""The list in which a GM ticks the pages that the players may have."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class PageTicks(QWidget):
    """Offers pages, none of them ticked. It is hidden while it has none."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._paths: Sequence[str] = ()
        self.list = QListWidget()
        self.list.setAccessibleName("Pages for the players")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self._all = w.button("Tick all", self._tick_all, kind="quiet")
        header = w.row(w.caption("Pages to add"), w.STRETCH, self._all)
        self.setLayout(w.column(header, (self.list, 1), gap=Space.XS))
        self.list.itemChanged.connect(self._tell)
        self.hide()

    def offer(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self.list.clear()
        for path in paths:
            item = QListWidgetItem(path[: -len(".md")].replace("/", " › "))
            item.setCheckState(_OFF)
            self.list.addItem(item)
        self._all.set_text("Tick all")
        self.setVisible(bool(paths))

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(e for n, e in enumerate(self._paths) if self.list.item(n).checkState() == _ON)

    def _tick_all(self) -> None:
        state = _OFF if self.ticked else _ON
        self.list.blockSignals(True)
        for at in range(self.list.count()):
            self.list.item(at).setCheckState(state)
        self.list.blockSignals(False)
        self._tell()

    def _tell(self) -> None:
        self._all.set_text("Tick none" if self.ticked else "Tick all")
        self.changed.emit()
