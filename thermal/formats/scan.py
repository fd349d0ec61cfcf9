"""Walk a chain of FFF frames and note where each one's counts are, stepping over damage."""

import struct
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..errors import DamagedFrameError, RecordingError
from ..radiometry import Calibration
from . import fff
from .limits import MAX_FRAMES, LimitError, check_frame_count, check_frame_size
from .pixels import decode_counts
from .source import Source

_HEAD_BYTES = 4096  # one read usually covers the header, the camera info and the counts' start
_COUNTS_START_BYTES = 160
_CHUNK_BYTES = 1 << 20
_PATIENCE_BYTES = 32 << 20  # how far to look for a sound frame after a claim past a limit


class Frame(NamedTuple):
    offset: int  # of the pixels
    length: int
    crc: int
    encoding: int
    big_endian: bool
    calibration: int
    time_ms: int  # negative where the frame has no camera info
    status: int


# Packed, so that a long video's index stays small.
_FRAME = struct.Struct("<qIIB?IqH")
_FRAME_DTYPE = np.dtype(
    list(zip(Frame._fields, ["<i8", "<u4", "<u4", "u1", "?", "<u4", "<i8", "<u2"], strict=True))
)


@dataclass
class Scan:
    frames: np.ndarray = field(default_factory=lambda: np.empty(0, _FRAME_DTYPE))
    size: tuple[int, int] = (0, 0)  # width, height
    calibrations: dict[Calibration, int] = field(default_factory=dict)
    camera: str | None = None
    first_stamp: fff.Stamp | None = None
    camera_info: fff.Record | None = None  # the first, with its offset in the file
    workspace: fff.Record | None = None
    flips: set[int] = field(default_factory=set)
    lost: dict[int, str] = field(default_factory=dict)  # the camera's frame number -> why
    stray_bytes: int = 0
    simulated: bool = False


class _SizeChangedError(RecordingError):
    pass


def scan(source: Source) -> Scan:
    return _Scanner(source).run()


def find_header(source: Source, start: int, stop: int) -> int | None:
    """Find the first place that looks like the start of a frame."""
    length = _HEAD_BYTES
    while start < min(stop, source.size):
        if match := fff.HEADER_PATTERN.search(
            source.read(start, length + fff.HEADER_PATTERN_BYTES)
        ):
            return start + match.start()
        start += length
        length = min(4 * length, _CHUNK_BYTES)
    return None


class _Scanner:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.found = Scan()
        self.packed = bytearray()
        self.sound = 0
        self.head_at, self.head = 0, b""
        self.index: tuple[bytes, str, int] | None = None
        self.layout = fff.Layout({}, 0)
        self.calibration_bytes = b""
        self.calibration: int | None = None
        self.camera_size: tuple[int, int] | None = None
        self.stride = 0  # of the last sound frame

    def run(self) -> Scan:
        position, size = 0, self.source.size
        first_fault: RecordingError | None = None
        while position < size:
            try:
                position = self._take_frame(position)
            except _SizeChangedError:
                raise
            except RecordingError as fault:
                if not self.source.readable:
                    raise
                first_fault = first_fault or fault
                hopeless = isinstance(first_fault, LimitError) and not self.sound
                stop = _PATIENCE_BYTES if hopeless else size
                resume = find_header(self.source, position + 1, stop) or size
                self._lose(position, resume, fault)
                position = resume
            check_frame_count(self.sound + len(self.found.lost))
            if self.source.bytes_read > 8 * size + _PATIENCE_BYTES:
                raise RecordingError("It is too damaged to read. Copy it from the camera again.")
        if not self.sound:
            raise RecordingError(
                f"No frame in it is sound. {first_fault or 'It holds no thermal picture.'} "
                "Copy it from the camera again, or record anew."
            )
        self.found.frames = np.frombuffer(self.packed, _FRAME_DTYPE)
        return self.found

    def _read(self, offset: int, length: int) -> bytes:
        start = offset - self.head_at
        if start >= 0 and start + length <= len(self.head):
            return self.head[start : start + length]
        return self.source.read(offset, length)

    def _is_header(self, position: int) -> bool:
        if position != self.head_at or not self.head:
            self.head_at, self.head = position, self.source.read(position, _HEAD_BYTES)
        return fff.HEADER_PATTERN.match(self.head) is not None

    def _take_frame(self, position: int) -> int:
        """Note the frame that starts here, and give the place where the next should."""
        self._is_header(position)
        order, index_offset, index_length = fff.locate_index(self.head)
        self.found.simulated |= self.head.startswith(fff.SIMULATOR, len(fff.SIGNATURE))
        index = (self._read(position + index_offset, index_length), order, index_offset)
        if len(index[0]) < index_length:
            raise RecordingError("It is cut short.")
        if index != self.index:
            self.index, self.layout = index, fff.parse_index(*index)
        records = self.layout.records
        counts, info = records.get(fff.COUNTS), records.get(fff.CAMERA_INFO)
        counts_start = self._read(position + counts.offset, _COUNTS_START_BYTES) if counts else b""
        info_bytes = b""
        if info:
            info_bytes = self._read(position + info.offset, min(info.length, fff.CAMERA_INFO_BYTES))
        if not self.sound and counts_start[:2] in fff.BYTE_ORDERS:
            check_frame_size(*fff.parse_geometry(counts_start)[1:])  # before any long search
        following = self._find_following(position)
        room = following - position

        stamp = None
        if info:
            if len(info_bytes) < fff.SATURATION_AT or info.offset + len(info_bytes) > room:
                raise RecordingError("It is cut short.")
            stamp = self._take_camera_info(info_bytes.ljust(fff.CAMERA_INFO_BYTES, b"\0"))
            if self.found.camera_info is None:
                self.found.camera_info = info._replace(offset=position + info.offset)
        if workspace := records.get(fff.WORKSPACE):
            self.found.workspace = workspace._replace(offset=position + workspace.offset)
            # Its XML runs to the end of the file, whatever length the index gives.
            following = find_header(self.source, following, self.source.size) or self.source.size
        if counts:
            self._take_counts(position, counts, counts_start, room, stamp)
            if not self.stride:  # only now can damage at the start be counted in frames
                for number in range(len(self.found.lost), min(round(position / room), MAX_FRAMES)):
                    self.found.lost[number] = self.found.lost.get(0, "It is damaged.")
            self.stride = room
        elif not workspace:
            self.found.lost[self.sound + len(self.found.lost)] = "It holds no thermal picture."
        return following

    def _find_following(self, position: int) -> int:
        end, size = position + self.layout.extent, self.source.size
        if end <= size:
            if end == size or self._is_header(end):
                return end
            after_padding = self._skip_zeros(end)
            if after_padding > end and (after_padding - end) % self.layout.extent == 0:
                return end  # whole frames were blanked
            if after_padding == size or self._is_header(after_padding):
                return after_padding
        # If bytes are missing from this frame, the next one starts inside its claimed extent.
        return min(find_header(self.source, position + 1, end) or size, end)

    def _skip_zeros(self, position: int) -> int:
        length = _HEAD_BYTES
        while chunk := self.source.read(position, length):
            if chunk != bytes(len(chunk)):
                return position + int(np.frombuffer(chunk, np.bool_).argmax())
            position += len(chunk)
            length = min(2 * length, _CHUNK_BYTES)
        return position

    def _take_camera_info(self, record: bytes) -> fff.Stamp:
        order, width, height = fff.parse_geometry(record)
        self.camera_size = (width, height)
        if (current := fff.calibration_bytes(record)) != self.calibration_bytes:
            known = self.found.calibrations
            self.calibration = known.setdefault(fff.parse_calibration(record, order), len(known))
            self.calibration_bytes = current
        stamp = fff.parse_stamp(record, order)
        if self.found.first_stamp is None:
            self.found.first_stamp, self.found.camera = stamp, fff.parse_model(record)
        self.found.flips.add(stamp.flip)
        return stamp

    def _take_counts(
        self, position: int, record: fff.Record, start: bytes, room: int, stamp: fff.Stamp | None
    ) -> None:
        geometry = fff.parse_geometry(start[: record.length])
        encoding = fff.find_encoding(record, start, geometry, self.camera_size)
        if self.calibration is None:
            raise RecordingError("It holds no calibration.")
        order, width, height = geometry
        plain = encoding == fff.Encoding.PLAIN
        needed = 2 * width * height if plain else record.length - fff.GEOMETRY_BYTES
        start_at = record.offset + fff.GEOMETRY_BYTES
        length = min(needed, room - start_at)
        if length > 4 * width * height + _CHUNK_BYTES:
            raise RecordingError("Its index is damaged.")
        if length < needed:
            if plain or length <= 0:
                raise RecordingError("It is cut short.")
            try:  # cameras leave the padding off their last frame
                decode_counts(self.source, position + start_at, length, encoding, geometry)
            except DamagedFrameError:
                raise RecordingError("It is cut short.") from None
        if self.sound and self.found.size != (width, height):
            raise _SizeChangedError(
                "Its frames change from {} × {} to {} × {} pixels at frame {}. Save each recording "
                "as a file of its own.".format(*self.found.size, width, height, self.sound)
            )
        self.found.size = (width, height)
        self.packed += _FRAME.pack(
            position + start_at,
            length,
            record.crc if length == record.length - fff.GEOMETRY_BYTES else 0,
            encoding,
            order == ">",
            self.calibration,
            stamp.time_ms if stamp else -1,
            stamp.status if stamp else 0,
        )
        self.sound += 1

    def _lose(self, start: int, stop: int, fault: RecordingError) -> None:
        """Count the frames that a damaged stretch held, judging by the length of a sound one."""
        began = self._read(start, 4)
        frames = round((stop - start) / self.stride) if self.stride else 1
        if fff.SIGNATURE.startswith(began):
            frames = max(frames, 1)
        if not frames:
            self.found.stray_bytes += stop - start
        first = self.sound + len(self.found.lost)
        check_frame_count(first + frames)
        self.found.lost.update(dict.fromkeys(range(first, first + frames), str(fault)))
