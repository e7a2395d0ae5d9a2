"""Shares the fights of one simulation, or of many, among processes.

It imports the engine only when it plays, so that workers can be started before that is done.
"""

from __future__ import annotations

import os
import pickle
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import count, takewhile
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any, NamedTuple

from tablekeep_rules.simulation.pool import ProcessPool

if TYPE_CHECKING:
    from tablekeep_rules.simulation.pilot import Pilot, Plan, Practice
    from tablekeep_rules.simulation.results import Results
    from tablekeep_rules.simulation.run import Run
    from tablekeep_rules.simulation.setup import Setup
    from tablekeep_rules.simulation.simulator import Replay, Simulator
    from tablekeep_rules.simulation.tactic_search import Rehearsed

    _Outcome = Results | list[Rehearsed]

MOST_FIGHTS = 1_000_000
# Windows waits on 63 handles at most, and each process takes some memory.
_MOST_WORKERS = 32
# How long a worker plays before it reports. Among many setups it stays longer, since whoever
# takes over the rest of a batch has to work out that setup's odds again.
_SECONDS_AMONG_FEW, _SECONDS_AMONG_MANY = 0.1, 0.5
# Between short jobs, the thread that hears from the workers would otherwise seldom get to run.
_SECONDS_FOR_THE_POOL = 0.0002
_FEW, _JOBS_EACH = 2, 2
_rulebook = lru_cache(maxsize=1)(pickle.loads)
_latest: list[Simulator] = []


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, _MOST_WORKERS)


class _Job(NamedTuple):
    """A job is some of a run's fights, by their numbers, or some of its pilot's."""

    key: int
    fights: range | Practice
    plan: Plan
    seconds: float

    def do(self, simulator: Simulator, is_over: Callable[[], bool] = bool) -> _Outcome:
        """Plays one of the fights, and more until time is up or `is_over` says to stop."""
        until, begun = monotonic() + self.seconds, count()

        def goes_on(_: object) -> bool:
            return not next(begun) or (monotonic() < until and not is_over())

        if isinstance(self.fights, range):
            return simulator.following(self.plan).play(takewhile(goes_on, self.fights))
        return simulator.rehearse(self.fights.place, takewhile(goes_on, self.fights.fights))


class _Sent(NamedTuple):
    """Holds a setup for a worker, in two parts so that it can tell when the rules are the same."""

    rulebook: bytes
    rest: bytes

    @classmethod
    def of(cls, setup: Setup) -> _Sent:
        # Setups that differ only in their tactics share a worker's simulator.
        rest = {k: v for k, v in setup._asdict().items() if k not in ("rulebook", "tactics")}
        return cls(pickle.dumps(setup.rulebook), pickle.dumps(rest))


class Workers(ProcessPool):
    """Plays runs in short batches, so that there is an estimate long before the last one."""

    def __init__(self, count: int | None = None) -> None:
        super().__init__(cores() if count is None else count, _warm_up)
        self._runs: dict[int, Run] = {}
        self._sent: dict[int, _Sent] = {}
        self._jobs = Counter[int]()
        self._pilots: dict[int, Pilot] = {}
        self._seconds = _SECONDS_AMONG_FEW

    @property
    def busy(self) -> bool:
        return bool(self._runs)

    def begin(self, *runs: Run) -> None:
        """Takes these runs in place of any that are under way. `collect` then keeps them going."""
        from tablekeep_rules.simulation.pilot import Pilot

        self.cancel()
        self._runs = dict(enumerate(runs))
        for key, run in self._runs.items():
            run.awaits_pilot = run.setup.tactics is None and run.plan is None
            if run.awaits_pilot:
                self._pilots[key] = Pilot(len(run.setup.encounters))
        self._seconds = _SECONDS_AMONG_FEW if len(runs) <= _FEW else _SECONDS_AMONG_MANY
        if self.size:
            self.start()

    def cancel(self) -> None:
        super().cancel()
        self._runs, self._sent, self._jobs, self._pilots = {}, {}, Counter(), {}

    def collect(self) -> list[Run]:
        """Returns the runs that have new results, and never waits."""
        news: list[Run] = []
        for job, outcome in super().collect():
            self._jobs[job.key] -= 1
            news += self._record(job, outcome)
        while self.ready and self._jobs.total() < _JOBS_EACH * self.size and (job := self._take()):
            if job.key not in self._sent:
                self._sent[job.key] = _Sent.of(self._runs[job.key].setup)
            self._jobs[job.key] += 1
            self.add(partial(_do_in_a_worker, job, self._sent[job.key]))
        return list(dict.fromkeys(news))

    def finish(self, *runs: Run, progress: Callable[[Run], object] = lambda _: None) -> None:
        """Plays the runs to their end. This process plays too, so there may be no workers."""
        self.begin(*runs)
        simulator = lru_cache(maxsize=4)(lambda key: _next_simulator(runs[key].setup))

        def report(news: list[Run] | None = None) -> bool:
            """Keeps the workers busy, and returns whether all is done."""
            for run in dict.fromkeys([*(news or ()), *self.collect()]):
                progress(run)
            return not self.busy

        while self.busy:
            if job := self._take() or self._take(ahead=True):
                # The workers are given theirs first, since this may take a while.
                report()
                report(self._record(job, job.do(simulator(job.key), report)))
                sleep(_SECONDS_FOR_THE_POOL if self.size else 0)
            else:
                self.wait()
                report()

    def _take(self, *, ahead: bool = False) -> _Job | None:
        """Returns work for the first run that no one is playing, or else for the least busy.

        Fights taken `ahead` of a pilot fill a wait for it, and count if it finds no tactics.
        """
        for key in sorted(self._runs, key=self._jobs.__getitem__):
            run = self._runs[key]
            pilot = None if ahead else self._pilots.get(key)
            if fights := pilot.take(self.size + 1) if pilot else run.take_a_few():
                return _Job(key, fights, run.played_by, self._seconds)
        return None

    def _record(self, job: _Job, outcome: Any) -> list[Run]:
        """Returns the job's run, if this gives it something to show."""
        if (run := self._runs.get(job.key)) is None:
            return []
        if not isinstance(job.fights, range):
            self._pilots[job.key].record(job.fights, outcome)
            if plan := self._pilots[job.key].plan:
                run.follow(plan)
                del self._pilots[job.key]
        elif job.plan == run.played_by:
            run.record(job.fights, outcome)
        if run.done:
            del self._runs[job.key]
            self._sent.pop(job.key, None)
        if not self._runs:
            self.cancel()
        return [run] if run.results.fights else []


def replay(setup: Setup, number: int, plan: Plan | None = None) -> Replay:
    """Plays one fight again, with its log. Given the run's plan, it needs no pilot."""
    return _simulator_class()(setup).following(plan).replay(number)


def _warm_up() -> None:
    """Is a worker's first job, which has it import the engine before any fight waits for that."""
    _simulator_class()


def _simulator_class() -> type[Simulator]:
    from tablekeep_rules.simulation.simulator import Simulator

    return Simulator


def _do_in_a_worker(job: _Job, setup: _Sent) -> tuple[_Job, _Outcome]:
    return job, job.do(_simulator(setup))


@lru_cache(maxsize=4)
def _simulator(sent: _Sent) -> Simulator:
    """Keeps a process's simulators between batches, with all that they have worked out."""
    from tablekeep_rules.simulation.setup import Setup

    return _next_simulator(Setup(rulebook=_rulebook(sent.rulebook), **pickle.loads(sent.rest)))


def _next_simulator(setup: Setup) -> Simulator:
    """Starts from what the process's last simulator worked out, since most edits are small."""
    _latest[:] = [_simulator_class()(setup, *_latest)]
    return _latest[0]
