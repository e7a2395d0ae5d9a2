"""What a worker can be given to do."""

from __future__ import annotations

from collections.abc import Iterator
from time import monotonic

from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Replay, Simulator
from tablekeep_rules.simulation.survey import Survey, survey

_SECONDS_BETWEEN_REPORTS = 0.1


def playing(setup: Setup, numbers: range) -> Iterator[Results]:
    """Each report covers the fights since the one before."""
    simulator, waiting = Simulator(setup), iter(numbers)
    while (report := simulator.play(_for_a_while(waiting))).fights:
        yield report


def surveying(setup: Setup) -> Iterator[Survey]:
    yield survey(setup)


def replaying(setup: Setup, number: int) -> Iterator[Replay]:
    yield Simulator(setup).replay(number)


def _for_a_while(numbers: Iterator[int]) -> Iterator[int]:
    until = monotonic() + _SECONDS_BETWEEN_REPORTS
    for number in numbers:
        yield number
        if monotonic() > until:
            return
