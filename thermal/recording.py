"""What every kind of recording offers, whatever its file looks like."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from types import TracebackType
from typing import Self

from .arrays import Floats, Image
from .errors import DamagedFrameError

SKIN_EMISSIVITY = 0.97
_READ_AHEAD_PIXELS = 64_000_000


@dataclass(frozen=True)
class ReadSettings:
    """The keywords of ``open_recording`` as one value. None means "as the file says"."""

    emissivity: float | None = SKIN_EMISSIVITY
    distance_m: float | None = None
    reflected_c: float | None = None
    air_c: float | None = None
    humidity_percent: float | None = None
    unit: str | None = None  # of an export's numbers


@dataclass(frozen=True)
class Conditions:
    """The surroundings that turn counts into degrees."""

    emissivity: float
    distance_m: float
    reflected_c: float
    air_c: float
    humidity_percent: float


@dataclass(frozen=True)
class RecordingInfo:
    """What a user needs to know of a file. It holds no photo, place, note, serial or file name."""

    format: str
    frames: int
    width: int
    height: int
    camera: str | None = None
    recorded_at: str | None = None  # ISO 8601
    duration_s: float | None = None
    frame_rate_hz: float | None = None  # measured from the timestamps
    conditions_used: Conditions | None = None  # None for an export
    conditions_in_file: Conditions | None = None
    mirrored: bool = False  # a flip flag leaves left and right in doubt
    warnings: tuple[str, ...] = ()
    unit: str | None = None  # that an export's numbers were read in
    lost_frames: tuple[int, ...] = ()  # not among ``frames``; numbered as the camera wrote them
    simulated: bool = False  # made by our simulator, not by a camera


def frame_number(index: int, frames: int) -> int:
    """Check an index, which may count from the end."""
    if isinstance(index, slice):
        raise TypeError("Ask for one frame at a time, by its number, or iterate.")
    if not -frames <= index < frames:
        raise IndexError(f"There is no frame {index}. They run from 0 to {frames - 1}.")
    return index % frames


class Recording(ABC):
    """Frames in degrees Celsius, read on demand. Several threads may read at once."""

    info: RecordingInfo
    times_s: Floats | None  # of each frame, from the first; None where the file has no clock

    @abstractmethod
    def __getitem__(self, index: int) -> Image:
        """Decode one frame into a new array, or raise ``DamagedFrameError``."""

    @abstractmethod
    def skip_reason(self, index: int) -> str | None:
        """Say why a frame must stay out of an average, such as being a repeat. Decodes nothing."""

    @abstractmethod
    def close(self) -> None: ...

    def __len__(self) -> int:
        return self.info.frames

    def __iter__(self) -> Iterator[Image]:
        """Yield every sound frame, decoded ahead on all cores."""
        with closing(self.decode(range(len(self)))) as frames:
            yield from (picture_c for _, picture_c in frames if picture_c is not None)

    def decode(self, indices: Iterable[int]) -> Generator[tuple[int, Image | None], None, None]:
        """Yield each index with its frame, or with None if that is damaged, in the order given.

        All cores decode, and never more than a few frames ahead.
        """
        from .parallel import map_in_order

        def read(index: int) -> tuple[int, Image | None]:
            try:
                return index, self[index]
            except DamagedFrameError:
                return index, None

        ahead = _READ_AHEAD_PIXELS // (self.info.width * self.info.height)
        return map_in_order(read, indices, max_ahead=ahead)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()
