"""Sharp edges that run across a limb.

Conduction blurs every change in bare skin, and veins and tendons run along the limb. An edge that
is both sharp and crosswise is therefore the hem of something worn.
"""

import cv2
import numpy as np

from ..arrays import Floats, Mask
from .pixels import Pixels
from .strip import STEPS

MIN_STEP_C = 0.3
MIN_SHARPNESS = 0.45  # the share of a step that the slopes on either side of it do not explain
MIN_SPAN = 0.55  # wrist widths
_HALF_STEP = 2  # rows: a step is measured over a tenth of the wrist's width
_VEIN = np.ones((9, 1), np.uint8)


def steps_c(strip_c: Pixels) -> Pixels:
    """Measure how sharply a strip warms toward its later rows; negative where it cools."""
    # Warm lines are veins: nothing worn is warmer than the skin under it.
    smooth_c = cv2.morphologyEx(cv2.blur(strip_c, (3, 1)), cv2.MORPH_OPEN, _VEIN)
    padded_c = np.pad(smooth_c, ((3 * _HALF_STEP,) * 2, (0, 0)), mode="edge")
    gap = 2 * _HALF_STEP
    step_c = padded_c[gap:] - padded_c[:-gap]
    here_c = step_c[gap:-gap]
    # The flank of a hot spot is as steep just before and after; a hem is not.
    sign = np.sign(here_c)
    beside_c = np.maximum(sign * step_c[: -2 * gap], 0) + np.maximum(sign * step_c[2 * gap :], 0)
    excess_c = np.abs(here_c) - beside_c / 2
    return np.where(excess_c > MIN_SHARPNESS * np.abs(here_c), sign * excess_c, 0)


def find_hems(step_c: Pixels, searched: Mask, *, span: float = MIN_SPAN) -> list[Mask]:
    """Mark each line of positive steps that crosses most of the limb, or the given span of it."""
    sharp = (step_c > MIN_STEP_C) & searched
    count, labels, stats, _ = cv2.connectedComponentsWithStats(sharp.view(np.uint8))
    return [
        labels == label
        for label in range(1, count)
        if stats[label, cv2.CC_STAT_WIDTH] >= span * STEPS
    ]


def hem_rows(hem: Mask, step_c: Pixels) -> Floats:
    """Give the row of a hem in every column, level beyond its ends."""
    columns = np.flatnonzero(hem.any(axis=0))
    weights = np.where(hem, step_c, 0)[:, columns] ** 2
    rows = np.arange(len(hem)) @ weights / weights.sum(axis=0)
    return np.interp(np.arange(hem.shape[1]), columns, rows)
