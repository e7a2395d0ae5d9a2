"""Says when it is worth looking for what other programs changed in the library."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from tablekeep_rules.documents.kinds import FOLDERS

_POLL_MS = 1_000


class Watcher(QObject):
    """Polls the library's folders.

    The system's own watch would hold them open, and Windows would then refuse to move, rename
    or delete the library. It also misses changes on most network drives.
    """

    # The kinds whose folders may have changed.
    touched = Signal(list)

    def __init__(self, folder: Path, parent: QObject, is_writing: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._folder, self._is_writing = folder, is_writing
        self._times = self._times_modified()
        self._kinds = itertools.cycle(FOLDERS)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._report)
        self._poll.start()

    def stop(self) -> None:
        self._poll.stop()

    def _times_modified(self) -> dict[str, int | None]:
        return {kind: _time_modified(self._folder / name) for kind, name in FOLDERS.items()}

    def _report(self) -> None:
        # The folders that an import is filling would be looked through again each second.
        if self._is_writing():
            return
        before, self._times = self._times, self._times_modified()
        # A folder's time does not show a file that was rewritten in place, so each kind also has
        # a turn. They take turns so that a large library never holds up a frame.
        turn = next(self._kinds)
        self.touched.emit([k for k in FOLDERS if k == turn or self._times[k] != before[k]])


def _time_modified(folder: Path) -> int | None:
    try:
        return folder.stat().st_mtime_ns
    except OSError:
        return None
