"""MATLAB files up to version 7: ResearchIR's ``Frame0``, ``Frame1``..., or one array.

SciPy's reader loads whole variables before their size can be checked, and takes longer to import
than an analysis takes, so the numeric arrays are read here.
"""

import math
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime
from typing import NamedTuple

import numpy as np

from ..errors import DamagedFrameError, RecordingError
from .limits import MAX_FRAMES, LimitError
from .notes import Notes
from .source import Source
from .stack import ArrayStack, Stack, frame_axes, temporary_file
from .wording import first_few

_FORMAT = "MATLAB"
_MATRIX, _COMPRESSED = 14, 15
_STORED_TYPES = {
    1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8",
}  # fmt: skip
_FLOAT_CLASSES, _INTEGER_CLASSES = range(6, 8), range(8, 16)
_COMPLEX_OR_LOGICAL = 0x0A00
_START_BYTES = 2048
_CHUNK_BYTES = 1 << 20
_FRAME_NAME = re.compile(r"frame_?(\d{1,9})", re.IGNORECASE)
_SMALLEST_SIDE_PX = 2


class _Element(NamedTuple):
    offset: int  # of its tag, or of the compressed stream that holds the tag
    length: int
    compressed: bool


class _Variable(NamedTuple):
    name: str
    shape: tuple[int, ...]
    dtype: np.dtype
    floating: bool  # MATLAB stores whole doubles as integers
    element: _Element
    data_at: int
    sample: bytes

    @property
    def data_bytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


def open_matlab(source: Source) -> Stack:
    variables, cut = _list_variables(source)
    numbered = {
        int(match.group(1)): variable
        for variable in variables.values()
        if (match := _FRAME_NAME.fullmatch(variable.name)) and _is_picture(variable)
    }
    if numbered:
        stack: Stack = _FrameVariables(source, numbered, variables)
        if cut:
            stack.warnings.append("The file is cut short, so later frames may be lost.")
        return stack
    pictures = [variable for variable in variables.values() if _is_picture(variable)]
    largest = max((math.prod(variable.shape) for variable in pictures), default=0)
    # Small matrices beside the picture are settings.
    pictures = [variable for variable in pictures if 1000 * math.prod(variable.shape) > largest]
    if not pictures and cut:
        raise RecordingError("It is damaged or cut short. Copy or export it again.")
    if len(pictures) != 1:
        found = first_few([ascii(variable.name) for variable in pictures]) or "none"
        raise RecordingError(
            "It must hold one array of temperatures, or variables named Frame0, Frame1 and so on. "
            f"Arrays found: {found}. Save the one you mean in a file of its own."
        )
    return _open_array(source, pictures[0])


def _is_picture(variable: _Variable) -> bool:
    return sum(side >= _SMALLEST_SIDE_PX for side in variable.shape) >= 2


def _open_array(source: Source, variable: _Variable) -> Stack:
    frame_axes(variable.dtype, variable.shape, frames_last=True)
    offset = variable.element.offset + variable.data_at
    with ExitStack() as cleanup:
        if variable.element.compressed:
            spool = cleanup.enter_context(temporary_file())
            for chunk in _contents(
                source, variable.element, variable.data_at + variable.data_bytes
            ):
                spool.write(chunk)
            source.close()
            source, offset = Source(spool, source.name), variable.data_at
        stack = ArrayStack(
            _FORMAT,
            source,
            offset,
            variable.dtype,
            variable.shape,
            column_major=True,
            frames_last=True,
        )
        cleanup.pop_all()
    return stack


class _FrameVariables(Stack):
    def __init__(
        self, source: Source, numbered: dict[int, _Variable], variables: dict[str, _Variable]
    ) -> None:
        super().__init__(_FORMAT, len(numbered))
        self._source = source
        self._variables = [numbered[number] for number in sorted(numbered)]
        for variable in self._variables:
            if frame_axes(variable.dtype, variable.shape, frames_last=True)[0] != 1:
                raise RecordingError(f"Its variable {variable.name} holds more than one picture.")
        clocks = [variables.get(f"{variable.name}_DateTime") for variable in self._variables]
        self.notes = Notes(stamps_s=[_seconds(clock) for clock in clocks])

    def read(self, index: int) -> np.ndarray:
        variable = self._variables[index]
        end = variable.data_at + variable.data_bytes
        content = b"".join(_contents(self._source, variable.element, end))
        if len(content) < end:
            raise DamagedFrameError("It is cut short.")
        numbers = np.frombuffer(
            content, variable.dtype, math.prod(variable.shape), variable.data_at
        )
        picture = numbers.reshape(variable.shape, order="F").squeeze()
        return picture.astype(np.float64 if variable.floating else picture.dtype, order="C")

    def probe(self, index: int) -> bytes:
        return self._variables[index].sample

    def close(self) -> None:
        self._source.close()


def _seconds(clock: _Variable | None) -> float:
    """Read a vector of year, month, day, hour, minute, second and perhaps millisecond."""
    if (
        clock is None
        or math.prod(clock.shape) not in (6, 7)
        or len(clock.sample) < clock.data_bytes
    ):
        return math.nan
    parts = np.frombuffer(clock.sample, clock.dtype, math.prod(clock.shape)).tolist()
    try:
        year, month, day, hour, minute = map(int, parts[:5])
        start = datetime(year, month, day, hour, minute) - datetime(2000, 1, 1)
    except (ValueError, OverflowError):
        return math.nan
    seconds = parts[5] + sum(parts[6:]) / 1000
    return start.total_seconds() + seconds if 0 <= seconds < 62 else math.nan


def _contents(source: Source, element: _Element, wanted: int) -> Iterator[bytes]:
    """Yield an element's bytes, inflated if need be, until ``wanted`` have been given."""
    inflater = zlib.decompressobj()
    step = min(wanted + 8, _CHUNK_BYTES)
    for start in range(0, element.length, step):
        stored = source.read(element.offset + start, min(step, element.length - start))
        while stored:
            try:
                chunk = inflater.decompress(stored, step) if element.compressed else stored
            except zlib.error as error:
                raise DamagedFrameError("Its compressed numbers are damaged.") from error
            stored = inflater.unconsumed_tail
            yield chunk
            wanted -= len(chunk)
            # Past the numbers come only padding and the checksum, which zlib must see.
            if wanted <= -8 or inflater.eof:
                return


def _list_variables(source: Source) -> tuple[dict[str, _Variable], bool]:
    """Give the numeric variables, and whether some of the file could not be read."""
    order = ">" if source.read(126, 2) == b"MI" else "<"
    variables: dict[str, _Variable] = {}
    position, damaged = 128, False
    for _ in range(4 * MAX_FRAMES):
        tag = source.read(position, 8)
        if len(tag) < 8:
            return variables, damaged or position != source.size
        kind, length = struct.unpack(order + "II", tag)
        if kind not in (_MATRIX, _COMPRESSED):
            return variables, True
        stored = min(length, source.size - position - 8)
        compressed = kind == _COMPRESSED
        element = (
            _Element(position + 8, stored, True)
            if compressed
            else _Element(position, stored + 8, False)
        )
        try:
            if variable := _describe(source, element, order):
                variables[variable.name] = variable
        except (DamagedFrameError, struct.error):
            damaged = True
        position += 8 + length
    raise LimitError(f"It holds more than {4 * MAX_FRAMES:,} variables, which is the limit.")


def _describe(source: Source, element: _Element, order: str) -> _Variable | None:
    start = b"".join(_contents(source, element, _START_BYTES))
    position = 8

    def next_part() -> tuple[int, int, int]:
        """Give the type, place and length of a part. Up to four bytes share the tag's eight."""
        nonlocal position
        kind, length = struct.unpack_from(order + "II", start, position)
        small, begin = kind >> 16, position
        position += 8 if small else 8 + length + -length % 8
        return (kind & 0xFFFF, begin + 4, small) if small else (kind, begin + 8, length)

    (flags,) = struct.unpack_from(order + "I", start, next_part()[1])
    floating = flags & 0xFF in _FLOAT_CLASSES
    if not (floating or flags & 0xFF in _INTEGER_CLASSES) or flags & _COMPLEX_OR_LOGICAL:
        return None
    _, place, length = next_part()
    shape = struct.unpack_from(f"{order}{length // 4}I", start, place)
    _, place, length = next_part()
    name = start[place : place + length].decode("latin-1")
    kind, place, length = next_part()
    if kind not in _STORED_TYPES or len(shape) > 32:
        raise DamagedFrameError("Its header is damaged.")
    dtype = np.dtype(order + _STORED_TYPES[kind])
    if math.prod(shape) * dtype.itemsize != length:
        frame_axes(dtype, shape, frames_last=True)  # a claim past a limit is the better message
        raise DamagedFrameError("Its header is damaged.")
    return _Variable(
        name, shape, dtype, floating, element, place, start[place : place + min(length, 256)]
    )
