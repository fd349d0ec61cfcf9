"""The parts of one FFF frame: its header and index, and the two records that matter.

No other record is ever read, so a photo, a position or a note cannot reach an output.
"""

import math
import re
import struct
from enum import IntEnum
from typing import NamedTuple

from ..errors import RecordingError
from ..radiometry import ZERO_C_K, Atmosphere, Calibration, Planck
from ..recording import Conditions
from .limits import MAX_INDEX_SLOTS, LimitError, check_frame_size

SIGNATURE = b"FFF\0"
SIMULATOR = b"wristscan sim"  # the creator that our own files name
# The signature, a creator's name, and a version from 100 to 199 in either byte order.
HEADER_PATTERN = re.compile(rb"FFF\x00.{16}(?:\x00{3}[\x64-\xc7]|[\x64-\xc7]\x00{3})", re.DOTALL)
HEADER_PATTERN_BYTES = 24
HEADER_BYTES = 64
ENTRY_BYTES = 32
ENTRY_FORMAT = "HH8xII8xI"  # type, subtype, offset, length, CRC-32
GEOMETRY_BYTES = 32
BYTE_ORDERS = {b"\2\0": "<", b"\0\2": ">"}  # by the first two bytes of a record
COUNTS, CAMERA_INFO, WORKSPACE = 0x01, 0x20, 0xF06

# Places in the camera info record.
CONDITIONS_AT, PIXEL_KIND_AT, PLANCK_AT, ATMOSPHERE_AT = 0x20, 0x50, 0x58, 0x70
RANGES_AT, MODEL_AT, PLANCK_OFFSET_AT, SATURATION_AT = 0x90, 0xD4, 0x308, 0x310
FLIP_AT, CLOCK_AT, RATE_AT, STATUS_AT = 0x374, 0x384, 0x464, 0x46A
CAMERA_INFO_BYTES = 0x470  # as far as we read; everything from SATURATION_AT on is optional

SHUTTER_CLOSED, WRONG_LENS, NOT_LINEAR = 0x1, 0x2, 0x4


class Encoding(IntEnum):
    """How counts are stored, numbered as in the index."""

    PLAIN = 2
    PNG = 3
    JPEGLS = 4


class Record(NamedTuple):
    subtype: int
    offset: int
    length: int
    crc: int


class Layout(NamedTuple):
    records: dict[int, Record]
    extent: int


class Geometry(NamedTuple):
    order: str
    width: int
    height: int


class Stamp(NamedTuple):
    """What the camera notes anew in each frame."""

    time_ms: int  # since 1970, UTC
    zone_bias_min: int
    flip: int
    status: int


def locate_index(header: bytes) -> tuple[str, int, int]:
    """Give the container's byte order, and the offset and length of its index."""
    if len(header) < HEADER_BYTES or not HEADER_PATTERN.match(header):
        raise RecordingError("Its header is damaged or cut short.")
    order = "<" if header[0x14] else ">"
    offset, slots = struct.unpack_from(order + "II", header, 0x18)
    if slots > MAX_INDEX_SLOTS:
        raise LimitError(f"Its index claims {slots:,} records, and the limit is {MAX_INDEX_SLOTS}.")
    if offset < HEADER_BYTES or slots == 0:
        raise RecordingError("Its header is damaged.")
    return order, offset, slots * ENTRY_BYTES


def parse_index(index: bytes, order: str, index_offset: int) -> Layout:
    records: dict[int, Record] = {}
    extent = index_offset + len(index)
    for kind, subtype, offset, length, crc in struct.iter_unpack(order + ENTRY_FORMAT, index):
        if kind and (length or kind == WORKSPACE):
            extent = max(extent, offset + length)
            if kind not in records:
                records[kind] = Record(subtype, offset, length, crc)
    return Layout(records, extent)


def parse_geometry(record: bytes) -> Geometry:
    """Read the block that opens both records. Each record has a byte order of its own."""
    order = BYTE_ORDERS.get(record[:2])
    if order is None or len(record) < GEOMETRY_BYTES:
        raise RecordingError("One of its records is damaged or cut short.")
    return Geometry(order, *struct.unpack_from(order + "HH", record, 2))


def find_encoding(
    record: Record, start: bytes, geometry: Geometry, camera_size: tuple[int, int] | None
) -> Encoding:
    """Tell how a counts record is stored from its first bytes, and check its claim of a size."""
    _, width, height = geometry
    check_frame_size(width, height)
    spare_bytes = record.length - GEOMETRY_BYTES - 2 * width * height
    compressed = record.subtype in (Encoding.PNG, Encoding.JPEGLS)
    if spare_bytes == 0 and not compressed:
        return Encoding.PLAIN  # plain counts may begin with any signature
    payload = start[GEOMETRY_BYTES:]
    if payload.startswith(b"\x89PNG") and payload[16:24] == struct.pack(">II", width, height):
        return Encoding.PNG
    if payload.startswith(b"\xff\xd8") and struct.pack(">HHB", height, width, 1) in payload:
        return Encoding.JPEGLS
    padded = spare_bytes > 0 and (spare_bytes < 8 or camera_size == (width, height))
    if padded and not compressed:
        return Encoding.PLAIN
    raise RecordingError(f"Its pixels do not match its stated size of {width} × {height}.")


def calibration_bytes(record: bytes) -> bytes:
    """Give the stretches that ``parse_calibration`` reads, to see cheaply whether they changed."""
    return record[:6] + record[CONDITIONS_AT:0xA0] + record[PLANCK_OFFSET_AT : SATURATION_AT + 4]


def parse_calibration(record: bytes, order: str) -> Calibration:
    def floats(offset: int, count: int) -> tuple[float, ...]:
        values = struct.unpack_from(f"{order}{count}f", record, offset)
        if not all(map(math.isfinite, values)):
            raise RecordingError("Its calibration is damaged.")
        return values

    (pixel_kind,) = struct.unpack_from(order + "I", record, PIXEL_KIND_AT)
    if pixel_kind > 1:
        raise RecordingError(
            f"Its pixels are of kind {pixel_kind}, not the camera's raw counts. "
            "Export the temperatures as CSV from FLIR's software."
        )
    emissivity, distance_m, reflected_k, air_k, window_k, window, air, humidity = floats(
        CONDITIONS_AT, 8
    )
    r1, b, f = floats(PLANCK_AT, 3)
    (offset,) = struct.unpack_from(order + "i", record, PLANCK_OFFSET_AT)
    (r2,) = floats(PLANCK_OFFSET_AT + 4, 1)
    if min(r1, r2, b) <= 0 or not 0 < window <= 1 or air > 1:
        raise RecordingError("Its calibration is missing or damaged.")
    hottest_k, coldest_k = floats(RANGES_AT + 8, 2)
    underflow, overflow = struct.unpack_from(order + "HH", record, SATURATION_AT)
    return Calibration(
        Planck(r1, r2, b, f, offset),
        Conditions(
            emissivity, distance_m, reflected_k - ZERO_C_K, air_k - ZERO_C_K, percent(humidity)
        ),
        Atmosphere(*floats(ATMOSPHERE_AT, 5)),
        window_c=window_k - ZERO_C_K if window < 1 else 20.0,
        window_transmission=window,
        air_transmission=air if air > 0 else None,
        clip_c=(coldest_k - ZERO_C_K, hottest_k - ZERO_C_K) if coldest_k < hottest_k else None,
        saturation_counts=(underflow, overflow) if underflow < overflow else (0, 65535),
    )


def percent(humidity: float) -> float:
    """Most writers store a fraction, and some a percentage."""
    return humidity if humidity > 2 else 100 * humidity


_STAMP = f"{FLIP_AT}xh{CLOCK_AT - FLIP_AT - 2}xIIh{STATUS_AT - CLOCK_AT - 10}xH"


def parse_stamp(record: bytes, order: str) -> Stamp:
    flip, seconds, milliseconds, bias, status = struct.unpack_from(order + _STAMP, record)
    return Stamp(1000 * seconds + (milliseconds & 0xFFFF), bias, flip & 3, status)


def parse_model(record: bytes) -> str | None:
    name = record[MODEL_AT : MODEL_AT + 32].partition(b"\0")[0].decode("latin-1")
    return "".join(filter(str.isprintable, name)).strip(" *") or None
