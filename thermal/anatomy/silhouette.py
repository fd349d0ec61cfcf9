"""What stands out warm against the table, on a small copy of the picture."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Image
from .pixels import Pixels, disc, without_gaps

WORKING_PIXELS = 320 * 240
ROOM_TO_BODY_C = (12.0, 41.0)  # ice and hot drinks must not set the levels
MIN_CONTRAST_C = 1.5
MIN_SKIN_C = 19.0
# Shares of the way from the table's temperature to the skin's.
SURELY_TABLE = 0.2
SURELY_LIMB = 0.6
WARMEST = 0.7
RELIEF = 0.2


@dataclass(frozen=True)
class Silhouette:
    """The warm shapes of a picture, in working pixels."""

    picture_c: Pixels
    warm: Pixels  # 1 on a warm shape, otherwise 0
    table_c: float
    skin_c: float
    bare: bool = True  # False where the shapes are not meant to match the bare skin


def working_copy(picture_c: Image) -> Pixels:
    rows, cols = picture_c.shape
    scale = (WORKING_PIXELS / (rows * cols)) ** 0.5
    size = max(round(cols * scale), 1), max(round(rows * scale), 1)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return np.clip(cv2.resize(without_gaps(picture_c), size, interpolation=method), *ROOM_TO_BODY_C)


def silhouettes(small_c: Pixels) -> Iterator[Silhouette]:
    """Yield the likeliest silhouette, and then those that suit harder pictures."""
    values_c = np.sort(small_c[::3, ::3], axis=None)
    # The warmer values part a warm mat from the hands, and the cooler ones a chilled hand from
    # the table.
    for group_c in values_c, *_split(values_c)[::-1]:
        table_c, skin_c = (float(part[part.size // 2]) for part in _split(group_c))
        if skin_c - table_c < MIN_CONTRAST_C or skin_c < MIN_SKIN_C:
            continue
        yield outlined(small_c, table_c, skin_c)
        if group_c is values_c:
            level = (small_c - table_c) / (skin_c - table_c)
            # Without a handprint that merges with cold fingers; then with splints and iced skin.
            unlike_table = (np.abs(level) > SURELY_TABLE).view(np.uint8)
            for warm in (
                (level > WARMEST).view(np.uint8),
                cv2.morphologyEx(unlike_table, cv2.MORPH_CLOSE, disc(2)),
            ):
                yield Silhouette(small_c, warm, table_c, skin_c, bare=False)


def outlined(small_c: Pixels, table_c: float, skin_c: float) -> Silhouette:
    return Silhouette(small_c, _flood((small_c - table_c) / (skin_c - table_c)), table_c, skin_c)


def _split(sorted_c: Pixels) -> tuple[Pixels, Pixels]:
    """Part sorted values where the variance between the parts is greatest (Otsu's rule)."""
    if sorted_c.size < 2:
        return sorted_c, sorted_c
    below = np.arange(1, sorted_c.size)
    shortfall = np.cumsum(sorted_c - sorted_c.mean(), dtype=float)[:-1]
    cut = 1 + int(np.argmax(shortfall**2 / (below * below[::-1])))
    return sorted_c[:cut], sorted_c[cut:]


def _flood(level: Pixels) -> Pixels:
    """Grow sure table and sure limb until they meet at the sharpest edge between them.

    No one threshold would do: a cool finger can be colder than the table beside a warm palm.
    """
    # The watershed overwrites the outermost pixels.
    level = np.pad(level, 1, mode="edge")
    # Between two digits the table is warm, but lies in a trough; a cool finger is a ridge.
    span = np.ones((15, 15), np.uint8)
    trough = cv2.morphologyEx(level, cv2.MORPH_BLACKHAT, span) > RELIEF
    ridge = cv2.morphologyEx(level, cv2.MORPH_TOPHAT, span) > RELIEF
    # The foot of a sharp edge parts a limb from a handprint or a sleeve that it touches.
    foot = cv2.dilate(level, disc(2)) - level > RELIEF
    table = (level < SURELY_TABLE) | ((trough | foot) & (level < SURELY_LIMB))
    limb = ~table & ((level > SURELY_LIMB) | ridge)
    markers = table + 2 * limb.astype(np.int32)
    grey = (np.clip(level, 0, 1) * 255).astype(np.uint8)
    cv2.watershed(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), markers)
    return cv2.medianBlur((markers[1:-1, 1:-1] == 2).astype(np.uint8), 3)
