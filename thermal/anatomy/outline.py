"""The edge of a silhouette as evenly spaced points, and the digits along it."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Floats, Mask
from .pixels import Pixels, sample
from .silhouette import Silhouette

MIN_OUTLINE_PX = 24
# In palm radii. A finger is about 0.45 wide, and a thumb 0.55.
DIGIT_WIDTH = (0.17, 0.8)
TIP_ARC = 0.6  # from a tip, round its end and a little way down its side


@dataclass(frozen=True)
class Outline:
    """A closed curve of points one pixel apart. Convex corners have a negative ``cross``."""

    points_xy: Floats
    on_frame: Mask  # where the picture ends, and the limb does not

    def shifted(self, steps: int) -> Floats:
        return np.roll(self.points_xy, -steps, axis=0)


@dataclass(frozen=True)
class Digit:
    tip_xy: Floats
    direction_xy: Floats  # unit vector toward the tip
    width_px: float
    slender: bool  # long, with nearly parallel sides, as no petal or corner is


def length(vectors_xy: Floats) -> Floats:
    return np.hypot(vectors_xy[..., 0], vectors_xy[..., 1])


def unit(vectors_xy: Floats) -> Floats:
    return vectors_xy / np.maximum(length(vectors_xy), 1e-9)[..., None]


def cross(first_xy: Floats, second_xy: Floats) -> Floats:
    return first_xy[..., 0] * second_xy[..., 1] - first_xy[..., 1] * second_xy[..., 0]


def across(direction_xy: Floats) -> Floats:
    """Turn a quarter, clockwise on the screen."""
    return np.array([-direction_xy[1], direction_xy[0]])


def trace_outlines(silhouette: Silhouette, shape: Pixels) -> list[Outline]:
    """Follow the outer edge of a shape and the edges of its holes, to a fraction of a pixel."""
    contours, _ = cv2.findContours(shape, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    last_xy = np.array(shape.shape[::-1]) - 1
    outlines = []
    for contour in contours:
        if len(contour) < MIN_OUTLINE_PX:
            continue
        points_xy = _smoothed(contour[:, 0].astype(float))
        on_frame = ((points_xy < 0.5) | (points_xy > last_xy - 0.5)).any(axis=1)
        points_xy = _smoothed(_onto_edge(silhouette.picture_c, points_xy))
        steps = length(np.roll(points_xy, -1, axis=0) - points_xy)
        arc = np.cumsum(steps) - steps
        even = np.arange(0, steps.sum())
        x, y, frame = (np.interp(even, arc, values) for values in (*points_xy.T, on_frame))
        outlines.append(Outline(np.column_stack([x, y]), frame > 0))
    return outlines


def _smoothed(points_xy: Floats) -> Floats:
    wrapped = np.concatenate([points_xy[-2:], points_xy, points_xy[:2]])
    return (wrapped[:-4] + wrapped[4:] + 4 * (wrapped[1:-3] + wrapped[3:-1]) + 6 * points_xy) / 16


def _onto_edge(picture_c: Pixels, points_xy: Floats) -> Floats:
    """Move each point along its normal to the middle of the fall in temperature."""
    tangents = unit(np.roll(points_xy, -2, axis=0) - np.roll(points_xy, 2, axis=0))
    outward = tangents @ [[0, 1], [-1, 0]]
    offsets = np.arange(-2.0, 4.0)
    profile_c = sample(picture_c, points_xy[:, None] + offsets[:, None] * outward[:, None])
    weights = np.maximum(-np.diff(profile_c), 0) ** 2 + 1e-6
    return points_xy + outward * (weights @ (offsets[1:] - 0.5) / weights.sum(axis=1))[:, None]


def find_digits(outline: Outline, radius_px: float) -> list[Digit]:
    """Find the rounded ends, as wide as a finger, that suit a palm of this radius."""
    steps = max(round(TIP_ARC * radius_px), 2)
    if len(outline.points_xy) < 4 * steps:
        return []
    before, after = outline.shifted(-steps), outline.shifted(steps)
    forward = outline.points_xy - (before + after) / 2
    width = length(after - before) / radius_px
    convex = cross(outline.points_xy - before, after - outline.points_xy) < 0
    reach = np.where(convex, length(forward), 0) / radius_px
    # A spike, such as a leaf or a cut corner, is half as wide at half the distance.
    near_tip = length(outline.shifted(steps // 2) - outline.shifted(-(steps // 2))) / radius_px
    found = (
        peaks(reach, steps)
        & (reach > 0)
        & (width > DIGIT_WIDTH[0])
        & (width < DIGIT_WIDTH[1])
        & (near_tip > 0.56 * width)
    )
    digits = []
    for index in np.flatnonzero(found):
        far = round(1.7 * steps)
        ends_xy: Floats = outline.points_xy[np.array([index + far, index - far]) % len(reach)]
        tip_xy, direction_xy = outline.points_xy[index], unit(forward[index])
        ratio = float(length(ends_xy[0] - ends_xy[1])) / radius_px / width[index]
        straight = (tip_xy - np.mean(ends_xy, axis=0)) @ direction_xy > 1.3 * steps
        slender = bool(straight and 0.8 < ratio < 1.4)
        digits.append(Digit(tip_xy, direction_xy, width[index] * radius_px, slender))
    return digits


def peaks(values: Floats, steps: int) -> Mask:
    """Mark the values of a closed curve that are the greatest within so many steps."""
    wrapped = np.concatenate([values[-steps:], values, values[:steps]])[None]
    return values >= cv2.dilate(wrapped, np.ones((1, 2 * steps + 1), np.uint8))[0, steps:-steps]
