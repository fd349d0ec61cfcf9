"""A stack is the bare numbers of an export, before anyone has said what they measure."""

import io
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from ..errors import RecordingError
from .limits import check_frame_count, check_frame_size
from .notes import Notes
from .repeats import probe_span
from .source import Source
from .wording import PLAIN_PHOTO

_SLAB_BYTES = 16 << 20


class Stack(ABC):
    def __init__(self, format_name: str, frames: int) -> None:
        check_frame_count(frames)
        self.format = format_name
        self.frames = frames
        self.notes = Notes()
        self.lost: dict[int, str] = {}
        self.warnings: list[str] = []

    @abstractmethod
    def read(self, index: int) -> np.ndarray:
        """Give one frame's numbers in a new 2-D array, or raise ``DamagedFrameError``."""

    @abstractmethod
    def probe(self, index: int) -> bytes:
        """Give a few stored bytes, which are equal for equal frames and seldom for others."""

    @abstractmethod
    def close(self) -> None: ...


class ArrayStack(Stack):
    """An uncompressed array of two or three dimensions, somewhere in a file."""

    def __init__(
        self,
        format_name: str,
        source: Source,
        offset: int,
        dtype: np.dtype,
        shape: Sequence[int],
        *,
        column_major: bool = False,
        frames_last: bool = False,
    ) -> None:
        frames, height, width, frames_last = frame_axes(dtype, shape, frames_last=frames_last)
        super().__init__(format_name, frames)
        self._source, self._offset, self._dtype = source, offset, dtype
        self._column_major = column_major
        self._stored_shape = (width, height) if column_major else (height, width)
        self._frame_bytes = width * height * dtype.itemsize
        whole = max(0, source.size - offset) // self._frame_bytes
        interleaved = frames > 1 and frames_last != column_major
        if whole < frames:
            if interleaved or not whole:
                raise RecordingError("It is cut short. Copy or export it again.")
            self.frames = whole
            self.lost = dict.fromkeys(range(whole, frames), "It is cut short.")
        if interleaved:
            self._gather_frames()

    def read(self, index: int) -> np.ndarray:
        numbers = np.empty(self._stored_shape, self._dtype)
        self._source.read_into(self._offset + index * self._frame_bytes, numbers.view(np.uint8))
        return numbers.T if self._column_major else numbers

    def probe(self, index: int) -> bytes:
        return probe_span(self._source, self._offset + index * self._frame_bytes, self._frame_bytes)

    def close(self) -> None:
        self._source.close()

    def _gather_frames(self) -> None:
        """The file holds each pixel's whole history in turn. Copy it, a frame after a frame."""
        pixels, item_bytes = math.prod(self._stored_shape), self._dtype.itemsize
        step = max(1, _SLAB_BYTES // (self.frames * item_bytes))
        spool = temporary_file()
        try:
            for first in range(0, pixels, step):
                slab = np.empty((min(step, pixels - first), self.frames), self._dtype)
                place = self._offset + first * self.frames * item_bytes
                self._source.read_into(place, slab.view(np.uint8))
                for index, values in enumerate(slab.T):
                    spool.seek(index * self._frame_bytes + first * item_bytes)
                    spool.write(values.tobytes())
        except BaseException:
            spool.close()
            raise
        self._source.close()
        self._source, self._offset = Source(spool, self._source.name), 0


def temporary_file() -> io.BufferedRandom:
    """Give a file that only this process can read, and that vanishes when it is closed."""
    import tempfile

    return tempfile.TemporaryFile()


def frame_axes(
    dtype: np.dtype, shape: Sequence[int], *, frames_last: bool
) -> tuple[int, int, int, bool]:
    """Give an array's frames, height and width, and whether its last axis counts the frames.

    ``frames_last`` is the format's habit. It yields only where the other reading alone gives frames
    of a camera's shape.
    """
    if dtype.kind not in "fiu":
        raise RecordingError(
            f"It holds values of type {dtype}, and temperatures are plain numbers."
        )
    sides = [side for side in shape if side != 1]
    if len(sides) not in (2, 3) or min(sides) < 1:
        raise RecordingError(
            f"It holds an array of shape {tuple(shape)}, which is neither a picture (rows, "
            "columns) nor a video (frames, rows, columns)."
        )
    if len(sides) == 2:
        frames, height, width = 1, *sides
    else:
        if dtype.itemsize == 1 and sides[2] in (3, 4):
            raise RecordingError(PLAIN_PHOTO)
        leading, trailing = _is_camera_shape(*sides[:2]), _is_camera_shape(*sides[1:])
        if leading != trailing:
            frames_last = leading
        frames, height, width = (sides[2], sides[0], sides[1]) if frames_last else sides
    check_frame_size(width, height)
    check_frame_count(frames)
    return frames, height, width, frames_last


def _is_camera_shape(height: int, width: int) -> bool:
    short, long = sorted((height, width))
    return short >= 60 and short % 4 == 0 and (3 * long == 4 * short or 4 * long == 5 * short)
