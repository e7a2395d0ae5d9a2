"""Runs one piece of work at a time off the window's thread."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.simulation.setup import Setup

# Hands something to the window, or raises if the work is no longer wanted.
Report = Callable[[Any], None]
Work = Callable[[Setup, Report], Any]
_MS_BETWEEN_LOOKS = 15


class _Cancelled(Exception):
    pass


class _Job:
    """Its thread touches nothing of Qt's, so the window may close at any moment."""

    def __init__(self, work: Work, setup: Setup, earlier: Thread | None) -> None:
        self.cancelled = Event()
        self.mail: SimpleQueue[tuple[bool, Any]] = SimpleQueue()
        # A rulebook fills in as it is read, so the thread gets a copy of its own.
        arguments = (work, pickle.dumps(setup), earlier)
        self.thread = Thread(target=self._run, args=arguments, daemon=True)
        self.thread.start()

    def _run(self, work: Work, setup: bytes, earlier: Thread | None) -> None:
        if earlier:
            earlier.join()
        try:
            self._check()
            self.mail.put((True, work(pickle.loads(setup), self._report)))
        except Exception as error:  # Raised again on the window's thread.
            self.mail.put((True, error))

    def _check(self) -> None:
        if self.cancelled.is_set():
            raise _Cancelled

    def _report(self, news: Any) -> None:
        self._check()
        self.mail.put((False, news))


class Background(QObject):
    progressed = Signal(object)
    finished = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: list[_Job] = []
        self._timer = QTimer(self, interval=_MS_BETWEEN_LOOKS)
        self._timer.timeout.connect(self._deliver)
        self.destroyed.connect(partial(_cancel, self._jobs))

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Work, setup: Setup) -> None:
        """Takes the place of whatever is under way."""
        self.cancel()
        self._jobs[:] = [_Job(work, setup, self._jobs[0].thread if self._jobs else None)]
        self._timer.start()

    def cancel(self) -> None:
        self._timer.stop()
        _cancel(self._jobs)

    def _deliver(self) -> None:
        """Only the latest news matters."""
        mail = self._jobs[0].mail
        for done, news in [mail.get() for _ in range(mail.qsize())][-1:]:
            if done:
                self._timer.stop()
            if isinstance(news, TablekeepError):
                self.failed.emit(str(news))
            elif isinstance(news, Exception):
                raise news
            else:
                (self.finished if done else self.progressed).emit(news)


def _cancel(jobs: list[_Job], *_: object) -> None:
    for job in jobs:
        job.cancelled.set()
