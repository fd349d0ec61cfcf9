"""The most that a file may hold or claim. Real recordings stay far below each figure."""

from ..errors import RecordingError

MAX_SIDE_PX = 4096
MAX_FRAMES = 100_000
MAX_INDEX_SLOTS = 4096


class LimitError(RecordingError):
    """A file claims more than a limit allows."""


def check_frame_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE_PX:
        raise LimitError(
            f"It claims frames of {width} × {height} pixels, and the limit is {MAX_SIDE_PX} a side."
        )
    if min(width, height) < 1:
        raise RecordingError(f"It claims frames of {width} × {height} pixels, which hold nothing.")


def check_frame_count(frames: int) -> None:
    if frames > MAX_FRAMES:
        raise LimitError(
            f"It has more than {MAX_FRAMES:,} frames, which is the limit. Save a shorter stretch."
        )
