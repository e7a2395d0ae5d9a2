"""Fills a large screen a part at a time, so that its first visit does not hold up the window."""

from collections.abc import Iterator
from itertools import chain

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from tablekeep.widgets.overrides import raises_safely

_BETWEEN_MS = 2
_INPUT = (
    QEvent.Type.ShortcutOverride,
    QEvent.Type.KeyPress,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.DragEnter,
)


class Filling(QObject):
    """Makes a screen's parts between events. A key or a click has the rest made before it lands."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._parts: Iterator[None] | None = None
        # The pause is counted from when the event loop has painted the last part.
        self._painted = QTimer(self, singleShot=True, interval=0)
        self._pause = QTimer(self, singleShot=True, interval=_BETWEEN_MS)
        self._painted.timeout.connect(self._pause.start)
        self._pause.timeout.connect(self._make_one)

    @property
    def is_busy(self) -> bool:
        return self._parts is not None

    def begin(self, parts: Iterator[None]) -> None:
        """Makes the first part now."""
        self.finish()
        self._parts = parts
        self._make_one()

    def follow_with(self, parts: Iterator[None]) -> None:
        """Makes these parts after those that are waiting, or begins now if none is."""
        if self._parts is None:
            self.begin(parts)
        else:
            self._parts = chain(self._parts, parts)

    def finish(self) -> None:
        while self.is_busy:
            self._make_one()

    @raises_safely
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self.finish()
        return False

    def _make_one(self) -> None:
        # It is taken out meanwhile, since a part may itself ask the window for a screen.
        parts, self._parts = self._parts, None
        if handle := self._window.windowHandle():
            handle.removeEventFilter(self)
        for _ in parts or ():
            # Any that this part asked for come first.
            self._parts = chain(self._parts, parts or ()) if self._parts else parts
            self._painted.start()
            # The system's window sees input before Qt decides which widget it is for.
            if handle:
                handle.installEventFilter(self)
            return
