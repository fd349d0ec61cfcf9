"""Whether a lone wrist is really alone, or lies beside a limb whose wrist could not be found."""

import cv2
import numpy as np

from ..arrays import Image
from ..wrist import Wrist
from .limbs import share_skin
from .pixels import disc, quantile
from .search import PRINT_WARMTH
from .silhouette import SURELY_LIMB, working_copy
from .strip import Strip

FAINTEST = 0.08  # share of the hand's contrast with the table
CRISP = 0.45  # share of a limb's edge that lies within two pixels; a handprint's is softer
# In wrist widths.
MIN_OUTLINE = 4  # the fingers of one hand have about 12
OWN_GROUND = np.array([(0.8, -1), (1.6, 1), (1.6, 4), (-1.6, 4), (-1.6, 1), (-0.8, -1)])
BODY_BEHIND = 1  # further toward the elbow lie sleeves and the child's body


def has_other_limb(picture_c: Image, wrist: Wrist) -> bool:
    """Look beside a hand for the crisp outline of something else that is warmer than the table."""
    small_c = working_copy(picture_c)
    scale = small_c.shape[1] / picture_c.shape[1]
    (x, y), (dx, dy) = wrist.centre_xy, wrist.direction_xy
    x, y, width_px = x * scale, y * scale, wrist.width_px * scale
    strip = Strip(np.array([x, y]), np.array([dx, dy]), width_px, -0.5, 3, 2)
    around_c = strip.read(small_c)
    table_c = quantile(around_c, 0.2)
    level = (small_c - table_c) / max(quantile(around_c, 0.95) - table_c, 1)
    (own,) = share_skin(level > SURELY_LIMB / 2, [Wrist(None, (x, y), width_px, (dx, dy))])
    # Cold fingers, ice or a splint may part the hand from its own wrist.
    corners_xy = strip.to_picture(OWN_GROUND).astype(np.int32)
    own_ground = cv2.fillPoly(own.astype(np.uint8), [corners_xy], (1,))
    # The table's edge is a step, whereas a limb has something cooler on both sides.
    span = np.ones((2 * round(width_px) + 1,) * 2, np.uint8)
    ridge = cv2.morphologyEx(level, cv2.MORPH_TOPHAT, span) > FAINTEST
    grey = cv2.convertScaleAbs(np.maximum(level + 0.5, 0), alpha=128)
    edges = cv2.Canny(grey, 3 * 128 * FAINTEST, 3 * 128 * FAINTEST, L2gradient=True) > 0
    near, far = (cv2.morphologyEx(level, cv2.MORPH_GRADIENT, disc(r)) for r in (1, 4))
    no_print = (near > CRISP * far) | (cv2.dilate(level, disc(4)) > PRINT_WARMTH)
    by_ridge = cv2.dilate(ridge.view(np.uint8), disc(1)) > 0
    rows, cols = np.nonzero(edges & no_print & by_ridge & (cv2.dilate(own_ground, disc(3)) == 0))
    beside = (cols - x) * dx + (rows - y) * dy > -BODY_BEHIND * width_px
    return bool(np.count_nonzero(beside) > MIN_OUTLINE * width_px)
