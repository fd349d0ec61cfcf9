"""Write FFF frames as a T630sc does. A SEQ or CSQ is such frames laid end to end."""

import struct
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..radiometry import ZERO_C_K, Calibration, Planck
from ..recording import SKIN_EMISSIVITY, Conditions
from . import fff
from .fff import SHUTTER_CLOSED
from .settings import apply_overrides

__all__ = ["SHUTTER_CLOSED", "T630SC", "counts_from_celsius", "encode_frame"]

# The constants of a real T630sc in its range of -40 to 150 °C, with the factory's conditions.
T630SC = Calibration(
    Planck(r1=16056.111328125, r2=0.0143087031319737, b=1418.80004882812, f=1.0, o=-4227),
    Conditions(
        emissivity=0.95, distance_m=1.0, reflected_c=20.0, air_c=20.0, humidity_percent=50.0
    ),
    clip_c=(-60.0, 160.0),
    saturation_counts=(5672, 55474),
)
_T630SC_ON_SKIN, _ = apply_overrides(T630SC, {"emissivity": SKIN_EMISSIVITY})
_START_S = 1_767_258_000  # 1 January 2026, 09:00 UTC
_CAMERA_INFO_BYTES = 2476

EncodingName = Literal["plain", "jpegls", "png"]


def counts_from_celsius(picture_c: NDArray[np.floating]) -> NDArray[np.floating]:
    """Give the unrounded counts of a T630sc that looks at skin, in the precision of the input."""
    return _T630SC_ON_SKIN.counts(picture_c)


def encode_frame(
    counts: NDArray[np.uint16],
    *,
    time_s: float,
    encoding: EncodingName = "plain",
    near: int = 0,
    status: int = 0,
    flip: int = 0,
    calibration: Calibration = T630SC,
    camera: str = "FLIR T630sc",
) -> bytes:
    """Give the bytes of one frame.

    Parameters
    ----------
    counts : (rows, cols) uint16 array
    time_s : float
        Since the recording began; stored to the millisecond.
    encoding : "plain", "jpegls" or "png"
        As in a SEQ, a CSQ and a still.
    near : int
        The largest error that JPEG-LS may make in a pixel, in counts.
    status : int
        ``SHUTTER_CLOSED`` while the camera is not measuring.
    flip : int
        1 for left to right, 2 for top to bottom, 3 for both. It only sets the flag.
    """
    info = camera_info_record(
        counts.shape,
        time_s=time_s,
        status=status,
        flip=flip,
        calibration=calibration,
        camera=camera,
    )
    pixels = counts_record(counts, encoding=encoding, near=near)
    # ResearchIR writes little-endian containers, and the camera itself big-endian ones.
    return assemble([info, pixels], order="<" if encoding == "plain" else ">")


def assemble(records: Sequence[tuple[int, int, bytes]], *, order: str = "<") -> bytes:
    """Put a header and an index before records, each given as type, subtype and content."""
    offset = fff.HEADER_BYTES + fff.ENTRY_BYTES * len(records)
    index = []
    for number, (kind, subtype, content) in enumerate(records, start=1):
        index.append(
            struct.pack(order + "HHIIII12x", kind, subtype, 100, number, offset, len(content))
        )
        offset += len(content)
    header = struct.pack(
        order + "4s16sIIIIH26x",
        *(fff.SIGNATURE, fff.SIMULATOR, 100, fff.HEADER_BYTES, len(records), len(records) + 1),
        order == "<",
    )
    return b"".join([header, *index, *(content for _, _, content in records)])


def counts_record(
    counts: NDArray[np.uint16], *, encoding: EncodingName = "plain", near: int = 0, order: str = "<"
) -> tuple[int, int, bytes]:
    if counts.dtype != np.uint16 or counts.ndim != 2:
        raise TypeError(f"Counts must be a 2-D uint16 array, not {counts.ndim}-D {counts.dtype}.")
    subtype = fff.Encoding[encoding.upper()]
    counts = np.ascontiguousarray(counts)
    if subtype == fff.Encoding.PLAIN:
        payload = counts.astype(order + "u2", copy=False).tobytes()
    else:
        import imagecodecs

        if subtype == fff.Encoding.PNG:
            payload = bytes(imagecodecs.png_encode(counts.byteswap() if order == "<" else counts))
        else:
            stream = imagecodecs.jpegls_encode(counts, level=near, out=4 * counts.size + 1024)
            # Cameras write no SPIFF header, and round the record up to eight bytes.
            payload = b"\xff\xd8" + stream[stream.index(b"\xff\xf7\x00\x0b") :]
            payload += bytes(-len(payload) % 8)
    return fff.COUNTS, subtype, _geometry(counts.shape, order) + payload


def camera_info_record(
    shape: tuple[int, ...],
    *,
    time_s: float,
    status: int = 0,
    flip: int = 0,
    calibration: Calibration = T630SC,
    camera: str = "FLIR T630sc",
    order: str = "<",
) -> tuple[int, int, bytes]:
    record = bytearray(_geometry(shape, order).ljust(_CAMERA_INFO_BYTES, b"\0"))

    def put(offset: int, layout: str, *values: object) -> None:
        struct.pack_into(order + layout, record, offset, *values)

    planck, air, conditions = calibration.planck, calibration.atmosphere, calibration.conditions
    put(
        fff.CONDITIONS_AT,
        "8f",
        conditions.emissivity,
        conditions.distance_m,
        conditions.reflected_c + ZERO_C_K,
        conditions.air_c + ZERO_C_K,
        calibration.window_c + ZERO_C_K,
        calibration.window_transmission,
        calibration.air_transmission or 0,
        conditions.humidity_percent / 100,
    )
    put(fff.PIXEL_KIND_AT, "I", 1)
    put(fff.PLANCK_AT, "3f", planck.r1, planck.b, planck.f)
    put(fff.ATMOSPHERE_AT, "5f", air.alpha1, air.alpha2, air.beta1, air.beta2, air.x)
    if calibration.clip_c:
        coldest_k, hottest_k = (limit_c + ZERO_C_K for limit_c in calibration.clip_c)
        put(fff.RANGES_AT, "4f", hottest_k - 10, coldest_k + 20, hottest_k, coldest_k)
    put(fff.MODEL_AT, "32s", camera.encode("latin-1"))
    put(fff.PLANCK_OFFSET_AT, "ifHH", round(planck.o), planck.r2, *calibration.saturation_counts)
    put(fff.FLIP_AT, "h", flip)
    put(fff.CLOCK_AT, "II", *divmod(1000 * _START_S + round(1000 * time_s), 1000))
    put(fff.RATE_AT, "H", 30)
    put(fff.STATUS_AT, "H", status)
    return fff.CAMERA_INFO, 1, bytes(record)


def _geometry(shape: tuple[int, ...], order: str) -> bytes:
    height, width = shape
    return struct.pack(order + "3H6xH2xHH12x", 2, width, height, width - 1, height - 1, 16)
