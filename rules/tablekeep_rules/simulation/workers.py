"""Shares a simulation's fights among workers, one for each core."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import wait
from typing import Self

from tablekeep_rules.simulation.jobs import playing
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.worker import Worker

# Windows waits on 63 pipes at most, and each worker takes some memory.
_MOST_WORKERS = 32


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, _MOST_WORKERS)


class Workers:
    def __init__(self, count: int | None = None) -> None:
        self.each = [Worker() for _ in range(count or cores())]
        self._results = Results()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.each)

    def start(self) -> None:
        for worker in self.each:
            worker.start()

    def close(self) -> None:
        for worker in self.each:
            worker.close()

    def cancel(self) -> None:
        for worker in self.each:
            worker.cancel()

    def begin(self, setup: Setup, fights: int) -> None:
        self._results = Results()
        for first, worker in enumerate(self.each, 1):
            worker.give(partial(playing, setup, range(first, fights + 1, len(self.each))))

    def collect(self) -> list[Results]:
        """All the results so far, if there are new ones among them."""
        reports = [report for worker in self.each for report in worker.collect()]
        self._results = sum(reports, self._results)
        return [self._results] if reports else []

    def run(
        self, setup: Setup, fights: int, progress: Callable[[Results], object] = lambda _: None
    ) -> Results:
        """Waits for the last fight."""
        self.begin(setup, fights)
        while True:
            for results in self.collect():
                progress(results)
            if not self.busy:
                return self._results
            wait([worker.pipe for worker in self.each if worker.busy], timeout=1)
