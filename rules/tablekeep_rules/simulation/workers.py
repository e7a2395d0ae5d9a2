"""Shares a simulation's fights among processes, one for each core.

A worker lives only as long as its pipe, so none outlasts the program, however that ends.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from time import monotonic
from typing import NamedTuple, Self

from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Simulator

# Windows waits on 63 pipes at most, and each worker takes some memory.
_MOST_WORKERS = 32
_SECONDS_BETWEEN_REPORTS = 0.08


class _Order(NamedTuple):
    serial: int
    setup: bytes
    numbers: range


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, _MOST_WORKERS)


class Workers:
    """For one thread at a time, though any may close it. The processes start when first needed."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or cores()
        self.processes: list[BaseProcess] = []
        self._pipes: list[Connection] = []
        self._serial = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        if all(process.is_alive() for process in self.processes) and self.processes:
            return
        self.close()
        # Forking would copy the window, and exists only on some systems.
        context = multiprocessing.get_context("spawn")
        self.processes, self._pipes = [], []
        for _ in range(self.count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self.processes.append(process)
            self._pipes.append(ours)

    def close(self) -> None:
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.join()

    def run(
        self, setup: Setup, fights: int, progress: Callable[[Results], object] = lambda _: None
    ) -> Results:
        """`progress` is given the results so far several times a second, and cancels by raising."""
        self.start()
        self._serial += 1
        packed, results = pickle.dumps(setup), Results()
        try:
            for first, pipe in enumerate(self._pipes, 1):
                pipe.send(_Order(self._serial, packed, range(first, fights + 1, self.count)))
            while results.fights < fights:
                results = sum(self._reports(), results)
                progress(results)
        except (EOFError, ConnectionError) as error:
            raise TablekeepError("The simulation stopped before it was done.") from error
        finally:
            for pipe in self._pipes:
                with suppress(OSError):
                    pipe.send(None)
        return results

    def _reports(self) -> Iterator[Results]:
        ready = wait(self._pipes, _SECONDS_BETWEEN_REPORTS)
        for serial, report in [pipe.recv() for pipe in self._pipes if pipe in ready]:
            if serial != self._serial:
                continue
            if isinstance(report, str):
                raise TablekeepError(report)
            yield report


def _serve(pipe: Connection) -> None:
    # Ctrl+C reaches every process of a terminal, and is for the main one to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        while True:
            if order := pipe.recv():
                _carry_out(order, pipe)


def _carry_out(order: _Order, pipe: Connection) -> None:
    """Any further message calls the order off."""
    numbers = iter(order.numbers)
    try:
        simulator = Simulator(pickle.loads(order.setup))
        while not pipe.poll() and (report := simulator.play(_for_a_while(numbers))).fights:
            pipe.send((order.serial, report))
    except TablekeepError as error:
        pipe.send((order.serial, str(error)))


def _for_a_while(numbers: Iterator[int]) -> Iterator[int]:
    until = monotonic() + _SECONDS_BETWEEN_REPORTS
    for number in numbers:
        yield number
        if monotonic() > until:
            return
