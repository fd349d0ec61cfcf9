"""Which warm shapes are hands: a palm, with digits at one end and a wrist at the other."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Floats
from .neck import USUAL_DISTANCE, USUAL_WIDTH, Neck, find_neck
from .outline import Digit, Outline, across, find_digits, length, peaks, trace_outlines, unit
from .silhouette import Pixels, Silhouette, disc, sample

MIN_PALM_RADIUS_PX = 6
MAX_PALMS = 12
# In palm radii.
DIGIT_REACH = (1.15, 3.9)  # from the palm's centre to a tip
ARM_RING = 1.15
MIN_ARM_DEPTH = 0.38  # more than any finger's half-width

_ANGLES = np.linspace(0, 2 * np.pi, 120, endpoint=False)
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True)
class Hand:
    """A hand in working pixels."""

    palm_xy: Floats
    radius_px: float
    digits: list[Digit]
    wrist: Neck
    evidence: float


def find_hands(silhouette: Silhouette) -> list[Hand]:
    """Find every hand, the most convincing first. Its wrist may lie outside the picture."""
    solid = _without_small_holes(silhouette.warm)
    depth_px = cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    depth_px = depth_px[1:-1, 1:-1].copy()
    _, labels = cv2.connectedComponents(solid)
    outlines: dict[int, list[Outline]] = {}
    candidates = []
    for palm_xy, radius_px in _palms(depth_px):
        label = int(labels[round(palm_xy[1]), round(palm_xy[0])])
        if label not in outlines:
            outlines[label] = trace_outlines(silhouette, (labels == label).view(np.uint8))
        candidates += _readings(outlines[label], depth_px, palm_xy, radius_px)
    hands: list[Hand] = []
    for hand in sorted(candidates, key=lambda hand: -hand.evidence):
        if not any(same_limb(hand, other) for other in hands):
            hands.append(hand)
    return hands


def same_limb(hand: Hand, other: Hand) -> bool:
    """Tell whether a supposed hand lies on the other's palm or forearm."""
    offset_xy = hand.palm_xy - other.wrist.centre_xy
    on_forearm = (
        offset_xy @ other.wrist.direction_xy < 0
        and abs(offset_xy @ across(other.wrist.direction_xy)) < 0.7 * other.wrist.width_px
        and len(hand.digits) < 3
    )
    return bool(on_forearm or length(hand.palm_xy - other.palm_xy) < 1.5 * other.radius_px)


def _without_small_holes(warm: Pixels) -> Pixels:
    """Fill rings, plasters and iced patches, but not the table enclosed by touching hands."""
    contours, tree = cv2.findContours(warm, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    solid = warm.copy()
    for index, contour in enumerate(contours):
        parent = tree[0, index, 3]
        if parent >= 0 and cv2.contourArea(contour) < 0.02 * cv2.contourArea(contours[parent]):
            cv2.fillPoly(solid, [contour], (1,))
    return solid


def _palms(depth_px: Pixels) -> list[tuple[Floats, float]]:
    """List the circles that fit inside the shapes and are larger than their neighbours."""
    tops = (depth_px >= cv2.dilate(depth_px, disc(3))) & (depth_px >= MIN_PALM_RADIUS_PX)
    rows, cols = np.nonzero(tops)
    radii_px, centres_xy = depth_px[rows, cols], np.column_stack([cols, rows])
    palms: list[tuple[Floats, float]] = []
    while radii_px.size and len(palms) < MAX_PALMS:
        radius_px, (x, y) = float(radii_px.max()), centres_xy[radii_px.argmax()]
        # The middle of the summit is steadier than its highest pixel.
        half = int(radius_px / 2)
        near = depth_px[y - half : y + half + 1, x - half : x + half + 1]
        moments = cv2.moments(np.maximum(near - 0.9 * radius_px, 0))
        middle_xy = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
        palms.append((middle_xy + np.array([x, y]) - half, radius_px))
        apart = length(centres_xy - (x, y)) > radius_px
        radii_px, centres_xy = radii_px[apart], centres_xy[apart]
    return palms


def _readings(
    outlines: list[Outline], depth_px: Pixels, palm_xy: Floats, radius_px: float
) -> list[Hand]:
    """Try each thick way out of a circle as the forearm, and keep those that make a hand."""
    digits = [
        digit
        for outline in outlines
        for digit in find_digits(outline, radius_px)
        if _grows_from(digit, depth_px, palm_xy, radius_px)
    ]
    if not digits:
        return []
    ring = sample(depth_px, palm_xy + ARM_RING * radius_px * _RING).astype(float) / radius_px
    ways_xy = []
    for index in np.flatnonzero(peaks(ring, 15) & (ring > MIN_ARM_DEPTH)):
        around = np.maximum(ring - 0.7 * ring[index], 0) * (_RING @ _RING[index] > 0.75)
        ways_xy.append(unit(around @ _RING))
    fan = _fan(digits)
    axis_xy = unit(np.sum([unit(d.tip_xy - palm_xy) + d.direction_xy for d in fan], axis=0))
    if len(fan) >= 3 and all(way_xy @ axis_xy > -0.8 for way_xy in ways_xy):
        ways_xy.append(-axis_xy)

    hands = []
    for to_elbow_xy in ways_xy:
        ahead = [digit for digit in digits if digit.direction_xy @ to_elbow_xy < 0.1]
        wrist = find_neck(outlines, palm_xy, radius_px, to_elbow_xy) if ahead else None
        if wrist and (len(ahead) >= 3 or wrist.forearm_px > 0.3 * wrist.width_px):
            evidence = 1 - sum(digit.direction_xy @ to_elbow_xy for digit in ahead)
            hands.append(Hand(palm_xy, radius_px, ahead, wrist, evidence))
    if len(fan) >= 4:
        # Under a cuff or a strap the wrist has no outline, but the fingers say where it is.
        centre_xy = palm_xy - USUAL_DISTANCE * radius_px * axis_xy
        wrist = Neck(centre_xy, USUAL_WIDTH * radius_px, axis_xy, 0)
        hands.append(Hand(palm_xy, radius_px, fan, wrist, len(fan) / 2))
    return hands


def _fan(digits: list[Digit]) -> list[Digit]:
    """Keep the largest group of digits that point roughly the same way."""
    directions_xy = np.array([digit.direction_xy for digit in digits])
    alike = directions_xy @ directions_xy.T > 0.4
    return [digits[index] for index in np.flatnonzero(alike[alike.sum(axis=1).argmax()])]


def _grows_from(digit: Digit, depth_px: Pixels, palm_xy: Floats, radius_px: float) -> bool:
    offset_xy = digit.tip_xy - palm_xy
    reach_px = float(length(offset_xy))
    if not DIGIT_REACH[0] < reach_px / radius_px < DIGIT_REACH[1]:
        return False
    if unit(offset_xy) @ digit.direction_xy < 0.5:
        return False
    root_xy = digit.tip_xy - (reach_px - radius_px) * digit.direction_xy
    path_xy = np.concatenate([np.linspace(digit.tip_xy, root_xy), np.linspace(root_xy, palm_xy)])
    return bool((sample(depth_px, path_xy) > 0).mean() > 0.85)
