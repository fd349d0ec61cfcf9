"""Slow work is a generator: it yields the fraction done and returns its result.

Closing the generator cancels the work.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Steps: TypeAlias = Generator[float, None, T]


def finish(steps: Steps[T], on_progress: Callable[[float], object] | None = None) -> T:
    """Run slow work to its end. An exception from ``on_progress`` cancels it."""
    with closing(steps):
        while True:
            try:
                fraction = next(steps)
            except StopIteration as end:
                return end.value
            if on_progress is not None:
                on_progress(fraction)


def part(steps: Steps[T], start: float, stop: float) -> Steps[T]:
    """Report some work as the stretch from ``start`` to ``stop`` of a larger job."""
    with closing(steps):
        while True:
            try:
                fraction = next(steps)
            except StopIteration as end:
                return end.value
            yield start + (stop - start) * fraction
