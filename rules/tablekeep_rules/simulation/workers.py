"""Shares the fights of one simulation, or of many, among processes."""

from __future__ import annotations

import os
import pickle
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import takewhile
from time import monotonic

from tablekeep_rules.simulation.pool import ProcessPool
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Replay, Simulator

# Windows waits on 63 handles at most, and each process takes some memory.
_MOST_WORKERS = 32
# How long a worker plays before it reports. Among many setups it stays longer, since whoever
# takes over the rest of a batch has to work out that setup's odds again.
_SECONDS_AMONG_FEW, _SECONDS_AMONG_MANY = 0.1, 0.5
_FEW, _JOBS_EACH = 2, 2


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, _MOST_WORKERS)


class Workers(ProcessPool):
    """Plays runs in short batches, so that there is an estimate long before the last one."""

    def __init__(self, count: int | None = None) -> None:
        super().__init__(cores() if count is None else count, _warm_up)
        self._runs: dict[int, Run] = {}
        self._sent: dict[int, bytes] = {}
        self._jobs = Counter[int]()
        self._seconds = _SECONDS_AMONG_FEW

    @property
    def busy(self) -> bool:
        return bool(self._runs)

    def begin(self, *runs: Run) -> None:
        """Takes these runs in place of any that are under way. `collect` then keeps them going."""
        self.cancel()
        self._runs = dict(enumerate(runs))
        self._seconds = _SECONDS_AMONG_FEW if len(runs) <= _FEW else _SECONDS_AMONG_MANY
        if self.size:
            self.start()

    def cancel(self) -> None:
        super().cancel()
        self._runs, self._sent, self._jobs = {}, {}, Counter()

    def collect(self) -> list[Run]:
        """Returns the runs that have new results, and never waits."""
        news: dict[int, Run] = {}
        for key, numbers, results in super().collect():
            self._jobs[key] -= 1
            if key in self._runs:
                news[key] = self._record(key, numbers, results)
        while self.ready and self._jobs.total() < _JOBS_EACH * self.size and (job := self._take()):
            key, numbers = job
            if key not in self._sent:
                self._sent[key] = pickle.dumps(self._runs[key].setup)
            self._jobs[key] += 1
            self.add(partial(_play_a_batch, key, self._sent[key], numbers, self._seconds))
        return list(news.values())

    def finish(self, *runs: Run, progress: Callable[[Run], object] = lambda _: None) -> None:
        """Plays the runs to their end. This process plays too, so there may be no workers."""
        self.begin(*runs)
        simulator = lru_cache(maxsize=4)(lambda key: Simulator(runs[key].setup))
        if self.size and len(runs) == 1 and not (setup := runs[0].setup).later:
            # The tactics are found while the workers start, so that none has to find them again.
            self._sent[0] = pickle.dumps(setup._replace(tactics=simulator(0).tactics))
        while self.busy:
            news = self.collect()
            if job := self._take():
                key, numbers = job
                results = _play_for(self._seconds, simulator(key), numbers)
                news.append(self._record(key, numbers, results))
            elif self.busy:
                self.wait()
            for run in dict.fromkeys(news):
                progress(run)

    def _take(self) -> tuple[int, range] | None:
        """Returns a batch of the first run that no one is playing, or else of the least busy."""
        for key in sorted(self._runs, key=self._jobs.__getitem__):
            if numbers := self._runs[key].take():
                return key, numbers
        return None

    def _record(self, key: int, numbers: range, results: Results) -> Run:
        run = self._runs[key]
        run.record(numbers, results)
        if run.done:
            del self._runs[key]
            self._sent.pop(key, None)
        if not self._runs:
            self.cancel()
        return run


def replay(setup: Setup, number: int) -> Replay:
    """Plays one fight again, with its log."""
    return Simulator(setup).replay(number)


def _warm_up() -> None:
    """Is a worker's first job, which has it import the engine before any fight waits for that."""


def _play_a_batch(
    key: int, setup: bytes, numbers: range, seconds: float
) -> tuple[int, range, Results]:
    return key, numbers, _play_for(seconds, _simulator(setup), numbers)


def _play_for(seconds: float, simulator: Simulator, numbers: range) -> Results:
    """Plays as many of the fights as there is time for, and at least one."""
    until = monotonic() + seconds
    return simulator.play(takewhile(lambda n: n == numbers[0] or monotonic() < until, numbers))


@lru_cache(maxsize=4)
def _simulator(setup: bytes) -> Simulator:
    """Keeps a process's simulators between batches, with all that they have worked out."""
    return Simulator(pickle.loads(setup))
