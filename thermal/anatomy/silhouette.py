"""What stands out warm against the table, on a small copy of the picture."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Image

Pixels: TypeAlias = NDArray[Any]  # (rows, cols), of whichever type OpenCV returned

WORKING_PIXELS = 320 * 240
ROOM_TO_BODY_C = (12.0, 38.0)  # ice and hot drinks must not set the levels
MIN_CONTRAST_C = 1.5
MIN_SKIN_C = 22.0
# Shares of the way from the table's temperature to the skin's.
SURELY_TABLE = 0.2
SURELY_LIMB = 0.6
RELIEF = 0.2


@dataclass(frozen=True)
class Silhouette:
    """The warm shapes of a picture, in working pixels."""

    picture_c: Pixels
    warm: Pixels  # 1 on a warm shape, otherwise 0
    table_c: float
    skin_c: float


def disc(radius_px: int) -> Pixels:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius_px + 1,) * 2)


def sample(pixels: Pixels, points_xy: Floats) -> Pixels:
    """Interpolate a float32 picture at (n, 2) or (rows, cols, 2) points; its border repeats."""
    where = np.atleast_2d(points_xy).astype(np.float32)
    values = cv2.remap(
        pixels,
        where if where.ndim == 3 else where[None],
        None,  # type: ignore[arg-type]
        cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return values.reshape(points_xy.shape[:-1])


def without_gaps(picture_c: Image) -> Pixels:
    """Fill a dead pixel from its neighbours, and a larger gap with the level of the table."""
    picture_c = np.asarray(picture_c, np.float32)
    measured = np.isfinite(picture_c)
    if measured.all():
        return picture_c
    known_c = picture_c[measured]
    table_c = np.percentile(known_c[:: 1 + known_c.size // 5000], 20) if known_c.size else 0
    filled_c = np.where(measured, picture_c, np.float32(table_c))
    return np.where(measured, filled_c, cv2.morphologyEx(filled_c, cv2.MORPH_CLOSE, disc(2)))


def working_copy(picture_c: Image) -> Pixels:
    rows, cols = picture_c.shape
    scale = (WORKING_PIXELS / (rows * cols)) ** 0.5
    size = max(round(cols * scale), 1), max(round(rows * scale), 1)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return np.clip(cv2.resize(without_gaps(picture_c), size, interpolation=method), *ROOM_TO_BODY_C)


def silhouettes(small_c: Pixels) -> Iterator[Silhouette]:
    """Yield the likeliest silhouette, then those for a warm mat and for chilled hands."""
    values_c = np.sort(small_c[::3, ::3], axis=None)
    cool_c, warm_c = _split(values_c)
    for group_c in values_c, warm_c, cool_c:
        table_c, skin_c = (float(part[part.size // 2]) for part in _split(group_c))
        if skin_c - table_c >= MIN_CONTRAST_C and skin_c >= MIN_SKIN_C:
            yield Silhouette(small_c, _flood(small_c, table_c, skin_c), table_c, skin_c)


def _split(sorted_c: Pixels) -> tuple[Pixels, Pixels]:
    """Part sorted values where the variance between the parts is greatest (Otsu's rule)."""
    if sorted_c.size < 2:
        return sorted_c, sorted_c
    below = np.arange(1, sorted_c.size)
    shortfall = np.cumsum(sorted_c - sorted_c.mean(), dtype=float)[:-1]
    cut = 1 + int(np.argmax(shortfall**2 / (below * below[::-1])))
    return sorted_c[:cut], sorted_c[cut:]


def _flood(small_c: Pixels, table_c: float, skin_c: float) -> Pixels:
    """Grow sure table and sure limb until they meet at the sharpest edge between them.

    No one threshold would do: a cool finger can be colder than the table beside a warm palm.
    """
    # The watershed overwrites the outermost pixels.
    level = (np.pad(small_c, 1, mode="edge") - table_c) / (skin_c - table_c)
    # Between two digits the table is warm, but lies in a trough; a cool finger is a ridge.
    span = np.ones((15, 15), np.uint8)
    trough = cv2.morphologyEx(level, cv2.MORPH_BLACKHAT, span) > RELIEF
    ridge = cv2.morphologyEx(level, cv2.MORPH_TOPHAT, span) > RELIEF
    table = (level < SURELY_TABLE) | (trough & (level < SURELY_LIMB))
    limb = ~table & ((level > SURELY_LIMB) | ridge)
    markers = table + 2 * limb.astype(np.int32)
    grey = (np.clip(level, 0, 1) * 255).astype(np.uint8)
    cv2.watershed(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), markers)
    return cv2.medianBlur((markers[1:-1, 1:-1] == 2).astype(np.uint8), 3)
