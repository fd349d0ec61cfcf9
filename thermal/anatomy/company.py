"""Whether a lone wrist is really alone, or lies beside a limb whose wrist could not be found."""

import cv2
import numpy as np

from ..arrays import Image
from ..wrist import Wrist
from .outline import cross, unit
from .pixels import disc, quantile
from .search import PRINT_WARMTH
from .silhouette import SURELY_LIMB, working_copy
from .strip import Strip

FAINTEST = 0.08  # share of the hand's contrast with the table
CRISP = 0.45  # share of a limb's edge that lies within two pixels; a handprint's is softer
# In wrist widths.
MIN_OUTLINE = 4  # the fingers of one hand have about 12
PALM_REACH = 1.5
HAND_HALF_SPAN = 1.7
BODY_BEHIND = 1  # further toward the elbow lie sleeves and the child's body


def has_other_limb(picture_c: Image, wrist: Wrist) -> bool:
    """Look beside a hand for the crisp outline of something else that is warmer than the table."""
    small_c = working_copy(picture_c)
    scale = small_c.shape[1] / picture_c.shape[1]
    centre_xy, forearm_xy = scale * np.array(wrist.centre_xy), np.array(wrist.direction_xy)
    strip = Strip(centre_xy, forearm_xy, scale * wrist.width_px, -0.5, 3, 2)
    around_c = strip.read(small_c)
    table_c = quantile(around_c, 0.2)
    contrast_c = max(quantile(around_c, 0.95) - table_c, 1)
    level = (small_c - table_c) / contrast_c

    # The hand may be bent at the wrist, and lies the way of its palm.
    grid = np.stack(np.meshgrid(strip.aside, strip.along), axis=-1)
    palm = (np.linalg.norm(grid, axis=-1) < PALM_REACH) & (grid[..., 1] > 0)
    palm &= around_c > table_c + SURELY_LIMB * contrast_c
    hand_xy = unit(strip.to_picture(grid[palm].sum(axis=0) + np.array([0, 1])) - centre_xy)

    # The table's edge is a step, whereas a limb has something cooler on both sides.
    span = np.ones((2 * round(strip.width_px) + 1,) * 2, np.uint8)
    ridge = cv2.dilate(cv2.morphologyEx(level, cv2.MORPH_TOPHAT, span), disc(1)) > FAINTEST
    grey = cv2.convertScaleAbs(np.maximum(level + 0.5, 0), alpha=128)
    edges = cv2.Canny(grey, 3 * 128 * FAINTEST, 3 * 128 * FAINTEST, L2gradient=True) > 0
    near, far = (cv2.morphologyEx(level, cv2.MORPH_GRADIENT, disc(r)) for r in (1, 4))
    no_print = (near > CRISP * far) | (cv2.dilate(level, disc(4)) > PRINT_WARMTH)
    offsets_xy = (np.argwhere(edges & ridge & no_print)[:, ::-1] - centre_xy) / strip.width_px
    beside = np.abs(cross(offsets_xy, hand_xy)) > HAND_HALF_SPAN
    beside &= offsets_xy @ hand_xy > -BODY_BEHIND
    return bool(np.count_nonzero(beside) > MIN_OUTLINE * strip.width_px)
