"""The checks that a wrist must pass before its features mean anything."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from .anatomy import find_covering
from .arrays import Image, Mask
from .average import Average, Limb
from .features import CELL_PX, WARMEST_CELLS
from .region import Region
from .wrist import Side

ENOUGH_FRAMES = 30  # or half of a shorter clip
COLDEST_SKIN_C = 26.0
ICED_PATCH_C = 24.0
ICED_PATCH_SHARE = 0.1  # of the region's skin
WARMEST_SKIN_C = 41.0
ICED_DIFFERENCE_C = 3.0  # healthy sides differ by under 0.5, and an injury warms
MAX_UNMEASURED_PX = 16  # a few dead pixels cost only their own cells
MAX_EDGE_BLUR_PX = 3.0  # the standard deviation of a Gaussian blur
MAX_SCALE_RATIO = 1.7  # children's wrists alone differ by about 1.3 either way


@dataclass(frozen=True)
class NoResult:
    """Why there is no score, and what to do. ``code`` is fixed, for programs."""

    code: str
    reason: str
    remedy: str
    drawing_helps: bool = False  # a region drawn or adjusted by hand may be enough


def check_frames(side: Side, limb: Limb) -> NoResult | None:
    frames = len(limb.poses)
    needed = min(ENOUGH_FRAMES, math.ceil(frames / 2))
    if limb.frames_used >= needed:
        return None
    reasons = list(limb.dropped.values())
    return NoResult(
        "too-few-frames",
        f"Only {limb.frames_used} of {frames} frames of the {side} wrist are usable, and {needed} "
        f"are needed. The commonest cause: {max(sorted(set(reasons)), key=reasons.count)}.",
        "Rest both forearms flat on the table, steady the camera, and record again.",
    )


def check_surface(side: Side, average: Average, region: Region) -> NoResult | None:
    """Check that a region shows bare skin, measured and in focus."""
    inside = region.mask(average.picture_c.shape)
    unmeasured_px = int(np.isnan(average.picture_c[inside]).sum())
    if unmeasured_px > MAX_UNMEASURED_PX:
        return NoResult(
            "saturated",
            f"{unmeasured_px} pixels in the {side} wrist's region are saturated or have no "
            "temperature.",
            "Choose the camera's lowest temperature range, remove anything hot or shiny, and "
            "record again.",
        )
    skin_c = average.picture_c[inside & average.skin]
    has_skin = skin_c.size >= CELL_PX**2
    if has_skin and (problem := _check_warmth(side, skin_c)):
        return problem
    if find_covering(average.picture_c, average.skin, region):
        return NoResult(
            "covered",
            f"Something covers part of the {side} wrist's region, such as a watch, band, sleeve "
            "or splint.",
            "Uncover the wrist if that is safe, let the skin settle, and record again. A splint "
            "that the child needs stays on.",
            drawing_helps=True,
        )
    if not has_skin:
        return NoResult(
            "no-skin",
            f"There is no bare skin in the {side} wrist's region.",
            "Move the region onto the wrist.",
            drawing_helps=True,
        )
    blur_px = edge_blur_px(average.picture_c, average.skin, inside)
    if blur_px is not None and blur_px > MAX_EDGE_BLUR_PX:
        return NoResult(
            "out-of-focus",
            f"The {side} wrist is out of focus: its edge is blurred by {blur_px:.1f} pixels, and "
            f"the limit is {MAX_EDGE_BLUR_PX:.1f}.",
            "Focus the camera on the wrists and record again.",
        )
    return None


def _check_warmth(side: Side, skin_c: Image) -> NoResult | None:
    if skin_c.mean() < COLDEST_SKIN_C:
        return _cold_skin(
            f"The {side} wrist is at {skin_c.mean():.1f} °C, and skin below "
            f"{COLDEST_SKIN_C:.0f} °C is too cold to measure."
        )
    if (skin_c < ICED_PATCH_C).mean() > ICED_PATCH_SHARE:
        return _cold_skin(
            f"Part of the {side} wrist is below {ICED_PATCH_C:.0f} °C, as it is after ice."
        )
    if (skin_c > WARMEST_SKIN_C).sum() > MAX_UNMEASURED_PX:
        return NoResult(
            "too-warm",
            f"The {side} wrist's region reaches {skin_c.max():.1f} °C, which is warmer than skin.",
            "Remove any heat pack or lamp, check the emissivity and the unit, and record again.",
        )
    return None


def check_difference(side: Side, difference_c: float) -> NoResult | None:
    if difference_c >= -ICED_DIFFERENCE_C:
        return None
    return _cold_skin(
        f"The {side} wrist is {-difference_c:.1f} °C colder than the other, as it is after ice."
    )


def _cold_skin(reason: str) -> NoResult:
    return NoResult(
        "cold-skin",
        reason,
        "If the hand is pale or numb, check its circulation first. Otherwise let the bare skin "
        "reach its own temperature in the room, and record again. Do not delay care for this.",
    )


def check_scale(width_px: float | None, trained_width_px: float | None) -> NoResult | None:
    if width_px is None or trained_width_px is None:
        return None
    if 1 / MAX_SCALE_RATIO <= width_px / trained_width_px <= MAX_SCALE_RATIO:
        return None
    return NoResult(
        "wrong-scale",
        f"The wrist is {width_px:.0f} pixels wide, and the model learned from wrists about "
        f"{trained_width_px:.0f} pixels wide.",
        f"Move the camera {'closer' if width_px < trained_width_px else 'further away'} and "
        "record again.",
    )


def check_cells(side: Side, count: int) -> NoResult | None:
    if count >= WARMEST_CELLS:
        return None
    return NoResult(
        "too-few-cells",
        f"The {side} wrist's region holds {count} whole cells of skin, and {WARMEST_CELLS} are "
        "needed.",
        "Enlarge the region along the forearm, or record again from closer with more bare "
        "forearm in view.",
        drawing_helps=True,
    )


def edge_blur_px(picture_c: Image, skin: Mask, inside: Mask) -> float | None:
    """Estimate the blur of the limb's outline beside a region; None if no outline is near.

    A step of height h, blurred by a Gaussian of width s, has the steepest slope h / (s √(2π)).
    """
    reach_px = 12
    left, top, width, height = cv2.boundingRect(inside.view(np.uint8))
    margin = 3 * reach_px
    box = np.s_[
        max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin
    ]
    crop_c, crop_skin = picture_c[box], skin[box].astype(np.uint8)
    outline = (crop_skin > cv2.erode(crop_skin, np.ones((3, 3), np.uint8))) & np.isfinite(crop_c)
    window = np.ones((2 * reach_px + 1,) * 2, np.uint8)
    step_c = cv2.morphologyEx(crop_c, cv2.MORPH_GRADIENT, window)
    slope = cv2.magnitude(cv2.Scharr(crop_c, -1, 1, 0), cv2.Scharr(crop_c, -1, 0, 1)) / 32
    steepest = cv2.dilate(slope, np.ones((7, 7), np.uint8))
    sound = outline & (step_c > 1) & (steepest > 0)
    if sound.sum() < 2 * reach_px:
        return None
    widths_px = np.sort(step_c[sound] / steepest[sound])
    return float(widths_px[len(widths_px) // 2] / math.sqrt(2 * math.pi))
