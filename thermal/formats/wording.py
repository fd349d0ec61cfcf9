"""Lists of frames in words, short enough for one line."""

from collections.abc import Iterable, Sequence
from itertools import groupby

_MOST_LISTED = 8

REPEATED = "repeat of the frame before"
SHUTTER = "shutter closed"


def first_few(items: Sequence[str]) -> str:
    listed = ", ".join(items[:_MOST_LISTED])
    return (
        listed if len(items) <= _MOST_LISTED else f"{listed} and {len(items) - _MOST_LISTED} more"
    )


def name_frames(indices: Iterable[int]) -> str:
    """Give "frame 3" or "frames 3, 7–9"."""
    ordered = sorted(indices)
    runs = []
    for _, members in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        run = [index for _, index in members]
        runs.append(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]))
    return ("frame " if len(ordered) == 1 else "frames ") + first_few(runs)


def frozen_warning(indices: Iterable[int]) -> str:
    return f"The picture is frozen in {name_frames(indices)}. Repeats stay out of an average."
