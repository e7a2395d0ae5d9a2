"""Another process, which does one job at a time. Nothing here waits for it.

It never outlasts the program that started it, however that ends.
"""

from __future__ import annotations

import gc
import math
import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Thread
from time import monotonic
from typing import Any

from tablekeep_rules.errors import TablekeepError

# Whatever it yields is sent back, and between yields it can be called off.
Job = Callable[[], Iterable[object]]
_READY = _CALL_OFF = None
# One fight of a thousand foes takes longer than starting another process.
_SECONDS_TO_STOP = 1


class Worker:
    pipe: Connection

    def __init__(self) -> None:
        self.process: BaseProcess | None = None
        self._ready = self._listening = False
        self._next = b""
        self._stop_by = math.inf

    @property
    def busy(self) -> bool:
        return self._listening or bool(self._next)

    def start(self) -> None:
        if self.process and self.process.is_alive():
            return
        # Forking would copy the window, and exists only on some systems.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self._stop_by = math.inf
        self._ready = self._listening = False

    def close(self) -> None:
        self._listening, self._next = False, b""
        if self.process:
            self.process.terminate()
            self.process.join()
            self.pipe.close()

    def give(self, job: Job) -> None:
        """In place of any job under way."""
        self.start()
        self.cancel()
        self._next = pickle.dumps(job)

    def cancel(self) -> None:
        if self._listening:
            self._stop_by = monotonic() + _SECONDS_TO_STOP
            with suppress(OSError):
                self.pipe.send(_CALL_OFF)
        self._listening, self._next = False, b""

    def collect(self) -> list[Any]:
        """What has come back since it was last asked."""
        try:
            arrived = list(self._arrivals()) if self.busy else []
        except (EOFError, OSError) as error:
            self.close()
            raise TablekeepError("The simulation stopped before it was done.") from error
        for news in arrived:
            if isinstance(news, TablekeepError):
                raise news
        return arrived

    def _arrivals(self) -> Iterator[object]:
        while self.pipe.poll():
            if (news := self.pipe.recv()) is _READY:
                self._ready, self._listening, self._stop_by = True, False, math.inf
            elif self._listening:
                yield news
        if monotonic() > self._stop_by:
            waiting = self._next
            self.close()
            self.start()
            self._next = waiting
        # A job is more than a pipe holds, so sending it any sooner would block.
        if self._ready and self._next:
            self.pipe.send(self._next)
            self._ready, self._listening, self._next = False, True, b""


def _serve(pipe: Connection) -> None:
    # Ctrl+C reaches every process of a terminal, and is for the main one to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)
    Thread(target=_leave_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_READY)
            while (job := pipe.recv()) is _CALL_OFF:
                continue
            _carry_out(pickle.loads(job), pipe)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _carry_out(job: Job, pipe: Connection) -> None:
    try:
        for news in job():
            pipe.send(news)
            if pipe.poll():
                return
    except TablekeepError as error:
        pipe.send(TablekeepError(str(error)))
