"""Die boxes and reactions take a few rows at most, so that they push nothing else aside."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from tablekeep import widgets as w
from tablekeep.theme import scaled

ROW = 42


class ScrollingRows(w.ScrollPage):
    """This holds controls that wrap. Beyond `most` rows they scroll, following the keyboard."""

    def __init__(self, controls: QWidget, most: int) -> None:
        self._controls, self._most, self._is_fixed = controls, most, False
        self._reserved = 0
        super().__init__(controls, margin=0)
        self.verticalScrollBar().rangeChanged.connect(self._follow_the_keyboard)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_the_keyboard)

    def keep_rows(self, rows: int) -> None:
        """Keeps the room for so many rows, however few are filled."""
        self._is_fixed = True
        self.setFixedHeight(scaled(ROW * rows))

    def reserve(self, rows: int) -> None:
        """Keeps room for rows that are yet to come, so that those on show stay put. 0 ends that."""
        self._reserved = rows

    def fit(self) -> None:
        if not self._is_fixed:
            self.setVisible(not self._controls.isHidden())
            wanted = max(self._controls.heightForWidth(self.viewport().width()), 0)
            kept = scaled(ROW * self._reserved)
            height = kept or min(wanted, scaled(ROW * self._most))
            least = kept or min(height, scaled(ROW))
            if (least, height) != (self.minimumHeight(), self.maximumHeight()):
                self.setMinimumHeight(least)
                self.setMaximumHeight(height)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumSizeHint().width(), min(self.maximumHeight(), scaled(ROW * 4)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def _follow_the_keyboard(self) -> None:
        focused = QApplication.focusWidget()
        if self.verticalScrollBar().maximum() and focused and self.isAncestorOf(focused):
            self.ensureWidgetVisible(focused, 0, scaled(ROW // 3))
