"""Share the skin between the limbs."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..arrays import Mask
from ..wrist import Wrist
from .outline import across
from .pixels import Pixels, disc

GRID_PIXELS = 160 * 120
# In wrist widths, as (aside, along) from the wrist's centre.
BONE = np.array([(0, -6), (0, 0.9)])
BOUNDS = np.array(
    [(2, -6), (0.8, -0.5), (3, 0), (3, 4.6), (-3, 4.6), (-3, 0), (-0.8, -0.5), (-2, -6)]
)
REACH = 3.5  # from the palm to beyond the tip of the longest finger


def share_skin(skin: Mask, wrists: Sequence[Wrist]) -> list[Mask]:
    """Give each pixel of skin to the limb whose axis is nearest by a path over skin."""
    if not wrists:
        return []
    rows, cols = skin.shape
    step_px = max(round((skin.size / GRID_PIXELS) ** 0.5), 1)
    size = max(cols // step_px, 1), max(rows // step_px, 1)
    coarse = cv2.resize(skin.astype(np.uint8) * np.uint8(255), size, interpolation=cv2.INTER_AREA)
    free = (coarse > 0).astype(np.uint8)
    allowed: list[Pixels] = []
    grown: list[Pixels] = []
    for wrist in wrists:
        axes = wrist.width_px * np.array([across(np.array(wrist.direction_xy)), wrist.direction_xy])
        bone, bounds = (
            np.rint((shape @ axes + wrist.centre_xy + 0.5) / step_px - 0.5).astype(np.int32)
            for shape in (BONE, BOUNDS)
        )
        allowed.append(cv2.fillPoly(np.zeros_like(free), [bounds], (1,)))
        grown.append(cv2.polylines(np.zeros_like(free), [bone], False, (1,)) * free)
        free &= ~grown[-1]
    # A cross and a square in turn spread about as a circle does.
    kernels = disc(1), np.ones((3, 3), np.uint8)
    for turn in range(round(REACH * max(wrist.width_px for wrist in wrists) / step_px)):
        before = cv2.countNonZero(free)
        for limb, inside in zip(grown, allowed, strict=True):
            limb |= cv2.bitwise_and(cv2.dilate(limb, kernels[turn % 2]), free & inside)
            free &= ~limb
        if turn % 2 and cv2.countNonZero(free) == before:
            break
    return [skin & _blocks(limb, skin.shape) for limb in grown]


def _blocks(coarse: Pixels, shape: tuple[int, ...]) -> Pixels:
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_NEAREST_EXACT) > 0
