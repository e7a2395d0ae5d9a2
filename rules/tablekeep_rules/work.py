"""Long jobs, which pause between their steps so that the window can have a turn."""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

T = TypeVar("T")
# A long job. It yields the share of itself that is done, and can be dropped at any yield.
Work = Generator[float, None, T]


def finished(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


def as_part(work: Work[T], before: int, parts: int) -> Work[T]:
    """Does the work as one of several equal parts, and yields how far the whole has come."""
    while True:
        try:
            yield (before + next(work)) / parts
        except StopIteration as end:
            result: T = end.value
            return result


def for_each(things: Sequence[T], do: Callable[[T], object], in_a_step: int) -> Work[None]:
    """Does something with each thing. If there are few, it does not pause at all."""
    for count, thing in enumerate(things, 1):
        do(thing)
        if not count % in_a_step:
            yield count / len(things)
