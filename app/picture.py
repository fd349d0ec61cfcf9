"""Temperatures as colours, the same in the window, the report and the contact sheet.

Nothing here needs Qt; ``picture_painting`` draws with it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from ..thermal.arrays import Image
from ..thermal.average import Average
from ..thermal.quality import COLDEST_SKIN_C, WARMEST_SKIN_C

# Both stand out from the whole palette. The injured outline is also solid, and the other dashed.
INJURED_COLOUR = "#35d6ff"
OTHER_COLOUR = "#ffffff"
MISSING_GREYS = (110, 160)  # striped; the palette holds no grey
NARROWEST_SCALE_C = 4.0  # or noise would look like a hot spot
_STEP_C = 0.5


@dataclass(frozen=True)
class ColourScale:
    low_c: float = 28.0
    high_c: float = 36.0

    @property
    def ticks_c(self) -> list[int]:
        """Whole degrees to write beside the scale."""
        step = math.ceil((self.high_c - self.low_c) / 7)
        first = math.ceil(self.low_c / step) * step
        return list(range(first, math.floor(self.high_c) + 1, step))


@cache
def palette() -> NDArray[np.uint8]:
    """Give (256, 3) RGB from cold to warm: Inferno, whose lightness rises evenly."""
    ramp = np.arange(256, dtype=np.uint8)[:, None]
    return np.ascontiguousarray(cv2.applyColorMap(ramp, cv2.COLORMAP_INFERNO)[:, 0, ::-1], np.uint8)


def skin_scale(views: Sequence[Average]) -> ColourScale:
    """Set one scale for the skin in all of an exam's pictures."""
    skin_c = [view.picture_c[::3, ::3][view.skin[::3, ::3]] for view in views]
    return _scale_over(skin_c) or frame_scale(*(view.picture_c for view in views))


def frame_scale(*frames_c: Image) -> ColourScale:
    """Set a scale before any skin has been found, from what is as warm as skin."""
    pixels_c = [frame_c[::3, ::3].ravel() for frame_c in frames_c]
    warm_c = [c[(c >= COLDEST_SKIN_C) & (c <= WARMEST_SKIN_C)] for c in pixels_c]
    return _scale_over(warm_c) or _scale_over(pixels_c) or ColourScale()


def _scale_over(samples_c: Sequence[Image]) -> ColourScale | None:
    values_c = np.concatenate([np.empty(0), *samples_c])
    values_c = np.sort(values_c[np.isfinite(values_c)])
    if values_c.size < 50:
        return None
    # The margin below keeps the coolest skin from sinking into the black of the table.
    low_c = math.floor(values_c[int(0.05 * values_c.size)] / _STEP_C) * _STEP_C - 1
    high_c = math.ceil(values_c[int(0.998 * values_c.size)] / _STEP_C) * _STEP_C
    return ColourScale(min(low_c, high_c - NARROWEST_SCALE_C), high_c)


def colourise(picture_c: Image, scale: ColourScale) -> NDArray[np.uint8]:
    """Give (rows, cols, 3) RGB, with grey stripes where nothing was measured."""
    levels = (picture_c - scale.low_c) * (255 / (scale.high_c - scale.low_c)) + 0.5
    missing = np.isnan(levels)
    levels[missing] = 0
    indices = np.clip(levels, 0, 255, out=levels).astype(np.uint8)
    rgb = np.asarray(cv2.applyColorMap(indices, palette()[:, None]), np.uint8)
    if missing.any():
        rows, cols = np.nonzero(missing)
        rgb[rows, cols] = np.take(MISSING_GREYS, (rows + cols) // 4 % 2)[:, None]
    return rgb
