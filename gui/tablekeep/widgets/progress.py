"""Runs long work in slices, so that the window stays alive and the work can be stopped."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from tablekeep import widgets as w
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.work import Work

T = TypeVar("T")
_STEPS, _SLICES_UNSEEN = 1000, 12
_PAUSE_MS = 15


class Progress(QWidget):
    """Runs work and shows how far it is. It stays hidden if a few slices are enough."""

    failed = Signal(str)
    cancelled = Signal()
    slice_seconds = 0.01

    def __init__(self, *, unseen_at_first: bool = True) -> None:
        super().__init__()
        self._slices_unseen = _SLICES_UNSEEN * unseen_at_first
        self._running: tuple[Work[Any], Callable[[Any], object]] | None = None
        self._show_at, self._ends_apart = 0.0, False
        self._doing, self._bar = w.muted(), QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self.setLayout(w.row(self._doing, (self._bar, 1), w.button("Cancel", self._cancel)))
        self.hide()

    @property
    def busy(self) -> bool:
        return self._running is not None

    def start(
        self,
        doing: str,
        work: Work[T],
        then: Callable[[T], object],
        *,
        at_once: bool = True,
    ) -> None:
        """Starts the work in place of any that is running, and hands its result to `then`.

        Unless it is `at_once`, the window has a pause before the first slice and after the last.
        """
        self.stop()
        self._ends_apart = not at_once
        self.setVisible(not self._slices_unseen)
        self._running = work, then
        self._doing.setText(doing)
        self._doing.setVisible(bool(doing))
        self._show_at = monotonic() + self._slices_unseen * self.slice_seconds
        if at_once:
            self._advance()
        else:
            self._timer.start(_PAUSE_MS)

    def stop(self) -> None:
        if self._running:
            self._running[0].close()
        self._running = None
        self._timer.stop()
        self.hide()

    def _cancel(self) -> None:
        self.stop()
        self.cancelled.emit()

    def _advance(self) -> None:
        assert self._running
        (work, then), until = self._running, monotonic() + self.slice_seconds
        try:
            done = next(work)
            while monotonic() < until:
                done = next(work)
        except StopIteration as end:
            if self._ends_apart:
                self._running, self._ends_apart = (_already_done(end.value), then), False
                self._timer.start(_PAUSE_MS)
            else:
                self.stop()
                then(end.value)
        except TablekeepError as error:
            self.stop()
            self.failed.emit(str(error))
        else:
            self._bar.setValue(round(done * _STEPS))
            self.setVisible(monotonic() >= self._show_at)
            self._timer.start(0)


def _already_done(result: T) -> Work[T]:
    yield from ()
    return result


def wait_for(
    parent: QWidget,
    title: str,
    work: Work[T],
    then: Callable[[T], object],
    *,
    failed: Callable[[str], object],
    cancelled: Callable[[], object] = lambda: None,
) -> None:
    """Does the work behind a dialog that can cancel it. Work that never pauses has no dialog."""
    try:
        next(work)
    except StopIteration as end:
        then(end.value)
        return
    except TablekeepError as error:
        failed(str(error))
        return
    progress = Progress(unseen_at_first=False)
    waiting = w.Dialog(parent, title, progress)
    waiting.confirm.hide()

    def finish(result: T) -> None:
        waiting.accept()
        then(result)

    progress.cancelled.connect(waiting.reject)
    progress.failed.connect(waiting.accept)
    progress.failed.connect(failed)
    waiting.finished.connect(progress.stop)
    waiting.finished.connect(waiting.deleteLater)
    waiting.rejected.connect(cancelled)
    progress.start("", work, finish, at_once=False)
    waiting.open()
