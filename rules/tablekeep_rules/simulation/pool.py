"""Provides a process pool that can be stopped at any moment, and that is polled for results."""

from __future__ import annotations

import gc
import math
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from multiprocessing.connection import Connection
from threading import Thread
from time import monotonic
from typing import Any, Self

from tablekeep_rules.errors import TablekeepError

# One fight of a thousand foes takes longer than starting new processes.
_SECONDS_TO_STOP = 1


class ProcessPool:
    """Runs jobs in other processes, which never outlast the program that started them."""

    def __init__(self, size: int = 1, warm_up: Callable[[], object] = os.getpid) -> None:
        self.size, self._warm_up = size, warm_up
        self._executor: ProcessPoolExecutor | None = None
        self._waiting: list[Callable[[], object]] = []
        self._running: list[Future[Any]] = []
        # Work whose result nobody wants. New jobs wait for it, until `_restart_at`.
        self._unwanted: list[Future[Any]] = []
        self._restart_at = math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._running)

    @property
    def ready(self) -> bool:
        """Returns whether a job would begin at once."""
        return self._executor is not None and all(each.done() for each in self._unwanted)

    def start(self) -> ProcessPoolExecutor:
        """Starts the processes, unless they are running."""
        if self._executor is None:
            # Forking would copy the window, and exists only on some systems.
            context = multiprocessing.get_context("spawn")
            theirs, self._lifeline = context.Pipe(duplex=False)
            self._executor = ProcessPoolExecutor(self.size, context, _prepare, (theirs,))
            self._unwanted = [self._executor.submit(self._warm_up) for _ in range(self.size)]
            self._restart_at = math.inf
        return self._executor

    def close(self) -> None:
        """Ends the processes at once. The next job starts new ones."""
        self.cancel()
        self._end_processes()

    def _end_processes(self) -> None:
        if self._executor:
            self._lifeline.close()
            self._executor.shutdown(wait=False)
            self._executor, self._unwanted = None, []

    def cancel(self) -> None:
        """Forgets every job, so that nothing more comes of it."""
        if self._running:
            self._unwanted, self._restart_at = self._running, monotonic() + _SECONDS_TO_STOP
        self._waiting, self._running = [], []

    def give(self, *jobs: Callable[[], object]) -> None:
        """Takes these jobs in place of any that are under way."""
        self.cancel()
        self._waiting += jobs
        self.start()

    def add(self, job: Callable[[], object]) -> None:
        """Begins one more job, in a pool that is `ready`."""
        with self._reporting_failure():
            self._running.append(self.start().submit(job))

    def collect(self) -> list[Any]:
        """Returns the results that have come since the last call, and never waits."""
        done = [each for each in self._running if each.done()]
        self._running = [each for each in self._running if each not in done]
        with self._reporting_failure():
            self._submit()
            return [each.result() for each in done]

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except BrokenExecutor as error:
            self.close()
            raise TablekeepError("The simulation stopped before it was done.") from error

    def wait(self) -> None:
        """Returns when there may be something to collect."""
        wait(self._running or self._unwanted, _SECONDS_TO_STOP, FIRST_COMPLETED)

    def _submit(self) -> None:
        self._unwanted = [each for each in self._unwanted if not each.done()]
        if not self._unwanted:
            self._running += [self.start().submit(job) for job in self._waiting]
            self._waiting = []
        elif monotonic() > self._restart_at:
            self._end_processes()
            self.start()


def _prepare(lifeline: Connection) -> None:
    """Sets up a new process, which ends when the other end of `lifeline` is closed."""
    # Ctrl+C reaches every process of a terminal, and is for the main one to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(300_000)

    def end_when_cut() -> None:
        try:
            lifeline.recv()
        finally:
            os._exit(0)

    Thread(target=end_when_cut, daemon=True).start()
