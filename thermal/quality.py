"""The checks that a wrist must pass before its features mean anything."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from .anatomy import find_covering, shows_wrist
from .anatomy.pixels import quantile, without_gaps
from .arrays import Image, Mask
from .average import Average, Limb
from .features import CELL_PX, WARMEST_CELLS
from .region import Region
from .wrist import Side, Wrist

ENOUGH_FRAMES = 30  # or half of a shorter clip
COLDEST_SKIN_C = 26.0
ICED_PATCH_C = 24.0
ICED_PATCH_SHARE = 0.1  # of the region's skin
CHILLED_SHARE = 0.05  # more than the cool rim that a drawn region takes in
WARMEST_SKIN_C = 41.0
ICED_DIFFERENCE_C = 3.0  # healthy sides differ by under 0.5, and an injury warms
MAX_UNMEASURED_PX = 16  # a few dead pixels cost only their own cells
LEVEL_STEP_C = 0.001
OVERSHOOT_C = 0.1
PILED_UP = 1.5  # times as many pixels at the top level as at any just below it
MAX_EDGE_BLUR_PX = 3.0  # the standard deviation of a Gaussian blur
MAX_SCALE_RATIO = 1.7  # children's wrists alone differ by about 1.3 either way
PROBE_BLURS_PX = 1.0, 3.0
MIN_EDGE_SLOPE = 0.05  # °C for each pixel
_SCHARR_VARIANCE = 1 / 3  # the blur of the slope's own stencil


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


def check_surface(
    side: Side, average: Average, region: Region, *, proposed_for: Wrist | None = None
) -> NoResult | None:
    """Check that a region shows bare skin, measured and in focus, and a proposed one its wrist."""
    inside = region.mask(average.picture_c.shape)
    skin_c = average.picture_c[inside & average.skin]
    unmeasured_px = int(np.isnan(average.picture_c[inside]).sum()) + _clipped_px(skin_c)
    if unmeasured_px > MAX_UNMEASURED_PX:
        return NoResult(
            "saturated",
            f"{unmeasured_px} pixels in the {side} wrist's region are saturated or have no "
            "temperature.",
            "Choose the camera's lowest temperature range, remove anything hot or shiny, and "
            "record again.",
        )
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
    if proposed_for and not shows_wrist(average.skin, proposed_for):
        return NoResult(
            "covered",
            f"The {side} hand was found, but its wrist is covered or partly out of view.",
            "Record again with the whole wrist and some bare forearm in view. A splint that the "
            "child needs stays on.",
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
    if quantile(skin_c) - quantile(skin_c, CHILLED_SHARE) > ICED_DIFFERENCE_C:
        return _cold_skin(
            f"Part of the {side} wrist is over {ICED_DIFFERENCE_C:.0f} °C colder than the rest, as "
            "it is after ice."
        )
    return None


def _clipped_px(skin_c: Image) -> int:
    """Count the pixels that pile up at a ceiling, as in an export whose scale ends too low.

    The top of real skin thins out, however coarsely its temperatures were rounded.
    """
    skin_c = skin_c[np.isfinite(skin_c)]
    if skin_c.size < CELL_PX**2:
        return 0
    steps = np.rint((skin_c.max() - skin_c) / LEVEL_STEP_C)
    counts = np.bincount(steps[steps < 1 / LEVEL_STEP_C].astype(int))
    # Aligning the frames leaves a little overshoot round a flat top.
    top = int(counts[: round(OVERSHOOT_C / LEVEL_STEP_C)].argmax())
    below = counts[top + 2 :]
    next_levels = below[below > 0][:5]
    piled = counts[top] > max(CELL_PX**2, PILED_UP * next_levels.max(initial=0))
    return int(counts[top]) if piled and counts[: max(top - 1, 0)].sum() < counts[top] else 0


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

    An edge blurred by a Gaussian of width s has a steepest slope in proportion to 1 / s, so s
    follows from the slopes left by two further blurs. The step's height, which the limb's cool rim
    and its glow on the table inflate, plays no part.
    """
    left, top, width, height = cv2.boundingRect(inside.view(np.uint8))
    margin = 36
    box = np.s_[
        max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin
    ]
    crop_c, crop_skin = picture_c[box], skin[box].astype(np.uint8)
    fine, coarse = (_steepest(crop_c, blur_px) for blur_px in PROBE_BLURS_PX)
    sound = (crop_skin > cv2.erode(crop_skin, np.ones((3, 3), np.uint8))) & (
        coarse > MIN_EDGE_SLOPE
    )
    sound &= np.isfinite(cv2.GaussianBlur(crop_c, (0, 0), 1))
    if sound.sum() < 24:
        return None
    # Poor focus softens every edge, and anatomy only some.
    ratio = max(quantile(fine[sound] / coarse[sound], 0.65) ** 2, 1.01)
    fine_px, coarse_px = PROBE_BLURS_PX
    return math.sqrt(max((coarse_px**2 - ratio * fine_px**2) / (ratio - 1) - _SCHARR_VARIANCE, 0))


def _steepest(picture_c: Image, blur_px: float) -> Image:
    """Give the steepest slope near each pixel of a blurred picture, in degrees for each pixel."""
    blurred_c = cv2.GaussianBlur(without_gaps(picture_c), (0, 0), blur_px)
    slope = cv2.magnitude(cv2.Scharr(blurred_c, -1, 1, 0), cv2.Scharr(blurred_c, -1, 0, 1)) / 32
    return np.asarray(cv2.dilate(slope, np.ones((9, 9), np.uint8)), np.float32)
