"""Slow work is a generator that yields the fraction done. Closing it cancels the work."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Steps: TypeAlias = Generator[float, None, T]


def nth(steps: Steps[T], place: float, count: float) -> Steps[T]:
    """Report some work as one of ``count`` equal parts, after ``place`` others."""
    with closing(steps):
        try:
            while True:
                yield (place + next(steps)) / count
        except StopIteration as end:
            return end.value
