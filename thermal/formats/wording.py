"""Lists of frames in words, short enough for one line."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

_MOST_LISTED = 8

REPEATED = "repeat of the frame before"
SHUTTER = "shutter closed"
MIRRORED = (
    "The camera was set to flip the picture, so it may be a mirror image. "
    "Confirm which wrist is the left."
)
FOREIGN = (
    "It is not a thermal recording. Choose a FLIR SEQ, CSQ or FFF file, a radiometric JPEG, or "
    "temperatures exported as CSV, TIFF, MATLAB or NumPy."
)
PLAIN_PHOTO = (
    "It is a plain photo or screenshot, with colours but no temperatures. Use the original file "
    "from the camera's card."
)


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


def lost_warning(lost: Mapping[int, str], sound_frames: int) -> str:
    """Word the frames that are lost, given each one's number in the file and its cause."""
    by_cause = defaultdict(list)
    for number, cause in lost.items():
        by_cause[cause].append(number)
    losses = [
        f"{name_frames(numbers)} ({cause[0].lower()}{cause[1:].removesuffix('.')})"
        for cause, numbers in by_cause.items()
    ]
    renumbered = (
        " The sound frames are numbered without a break." if min(lost) < sound_frames else ""
    )
    return f"Lost from the file: {first_few(losses)}.{renumbered}"


def undecodable_warning(indices: Iterable[int]) -> str:
    return f"Damaged, and left out: {name_frames(indices)}."


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
