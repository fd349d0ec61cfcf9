"""Which warm shapes are hands: a palm, with digits at one end and a wrist at the other."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Floats
from .neck import USUAL_DISTANCE, USUAL_WIDTH, Neck, find_neck
from .outline import Digit, Outline, cross, find_digits, length, peaks, trace_outlines, unit
from .pixels import Pixels, disc, quantile, sample
from .silhouette import Silhouette
from .strip import STEPS, Strip

MIN_PALM_RADIUS_PX = 7
MAX_PALMS = 12
# In palm radii.
DIGIT_REACH = (1.15, 3.9)  # from the palm's centre to a tip
CUT_PALM_REACH = 6  # where a splint leaves room for only a small circle
MAX_DIGIT_ASIDE = 1.5  # by how much a digit's line may miss the palm's centre
FINGER_WIDTH = 0.38  # near the tip
FINGER_LENGTH = 1.9
ARM_RING = 1.15
MIN_ARM_DEPTH = 0.38  # more than any finger's half-width
MAX_WRIST_DEPTH = 0.88  # a bar is as thick all along

_ANGLES = np.linspace(0, 2 * np.pi, 120, endpoint=False)
_WAY = np.linspace((1, 0), (0, 1), 30)
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True, eq=False)
class Hand:
    """A hand in working pixels."""

    palm_xy: Floats
    radius_px: float
    digits: list[Digit]
    wrist: Neck
    evidence: float  # about the number of digits that point away from the wrist

    @property
    def axis_xy(self) -> Floats:
        """The unit vector from the wrist to the palm."""
        return unit(self.palm_xy - self.wrist.centre_xy)

    @property
    def slender_digits(self) -> int:
        return sum(digit.slender for digit in self.digits)


def find_hands(silhouette: Silhouette, known: Sequence[Hand] = ()) -> list[Hand]:
    """List the ways to read the shapes as hands, the likeliest first. They may overlap.

    No time is spent on the limbs of ``known`` hands whose forearms were measured.
    """
    solid = _without_small_holes(silhouette.warm)
    depth_px = cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    depth_px = depth_px[1:-1, 1:-1].copy()
    _, labels = cv2.connectedComponents(solid)
    outlines: dict[int, list[Outline]] = {}
    candidates = []
    sure = [hand for hand in known if hand.wrist.has_arm]
    for palm_xy, radius_px in _palms(depth_px):
        if any(_lies_on(palm_xy, radius_px, hand) for hand in sure):
            continue
        label = int(labels[round(palm_xy[1]), round(palm_xy[0])])
        if label not in outlines:
            outlines[label] = trace_outlines(silhouette, (labels == label).view(np.uint8))
        readings = _readings(outlines[label], depth_px, palm_xy, radius_px)
        candidates += readings
        sure += [hand for hand in readings if hand.wrist.has_arm and hand.slender_digits >= 3]
    return sorted(candidates, key=lambda hand: (hand.wrist.has_arm, hand.evidence), reverse=True)


def is_part_of(hand: Hand, other: Hand) -> bool:
    """Tell whether a supposed hand is only the other's palm, forearm or fingers."""
    shared = sum(
        length(digit.tip_xy - its.tip_xy) < its.width_px / 2
        for digit in hand.digits
        for its in other.digits
    )
    if shared > len(hand.digits) / 2:
        return True
    # A hand with fingers of its own may lie across another's forearm.
    return _lies_on(hand.palm_xy, hand.radius_px, other, forearm=len(hand.digits) < 3)


def _lies_on(centre_xy: Floats, radius_px: float, hand: Hand, *, forearm: bool = True) -> bool:
    offset_xy = (centre_xy - hand.wrist.centre_xy) / hand.wrist.width_px
    along, aside = offset_xy @ hand.wrist.direction_xy, cross(offset_xy, hand.wrist.direction_xy)
    apart = length(centre_xy - hand.palm_xy) / hand.radius_px
    on_fingers = apart < DIGIT_REACH[1] and radius_px < 0.7 * hand.radius_px
    return bool(apart < 1.5 or on_fingers or (forearm and along < 0 and abs(aside) < 0.7))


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
    ring = sample(depth_px, palm_xy + ARM_RING * radius_px * _RING).astype(float) / radius_px
    ways_xy = []
    for index in np.flatnonzero(peaks(ring, 15) & (ring > MIN_ARM_DEPTH)):
        around = np.maximum(ring - 0.7 * ring[index], 0) * (_RING @ _RING[index] > 0.75)
        ways_xy.append(unit(around @ _RING))
    fan = _fan(digits)
    axis_xy = unit(sum((unit(d.tip_xy - palm_xy) + d.direction_xy for d in fan), np.zeros(2)))
    if len(fan) >= 3 and all(way_xy @ axis_xy > -0.8 for way_xy in ways_xy):
        ways_xy.append(-axis_xy)

    hands = []
    for to_elbow_xy in ways_xy:
        heel_xy = _toward_heel(depth_px, palm_xy, radius_px, to_elbow_xy)
        ahead = [
            digit
            for digit in digits
            if digit.direction_xy @ to_elbow_xy < 0.1
            and length(digit.tip_xy - palm_xy) < DIGIT_REACH[1] * radius_px
        ]
        if (
            not ahead
            and sample(depth_px, heel_xy + ARM_RING * radius_px * to_elbow_xy)
            > MAX_WRIST_DEPTH * radius_px
        ):
            continue
        wrist = find_neck(outlines, heel_xy, radius_px, to_elbow_xy)
        if wrist and (len(ahead) >= 3 or wrist.has_arm) and not _is_thumb_base(wrist, digits):
            evidence = -sum(float(digit.direction_xy @ to_elbow_xy) for digit in ahead)
            hands.append(Hand(heel_xy, radius_px, ahead, wrist, evidence))
    if len(fan) >= 3:
        heel_xy = _toward_heel(depth_px, palm_xy, radius_px, -axis_xy)
        hands += _from_fingers(heel_xy, radius_px, fan, axis_xy)
    return hands


def _is_thumb_base(wrist: Neck, digits: list[Digit]) -> bool:
    """A neck that ends soon, with a digit's tip behind it, is part of a hand that was cut short."""
    return wrist.forearm_px < wrist.width_px and any(
        (digit.tip_xy - wrist.centre_xy) @ wrist.direction_xy < 0
        and abs(cross(digit.tip_xy - wrist.centre_xy, wrist.direction_xy)) > 0.9 * wrist.width_px
        for digit in digits
    )


def _toward_heel(depth_px: Pixels, palm_xy: Floats, radius_px: float, way_xy: Floats) -> Floats:
    """Slide a circle back to the palm: closed fingers are as broad, and it may lie on them."""
    strip = Strip(palm_xy, way_xy, radius_px, 0, 1.8, 0.25)
    broad = strip.read(depth_px).max(axis=1) > 0.9 * radius_px
    return palm_xy + max(np.cumprod(broad).sum() / STEPS - 0.5, 0) * radius_px * way_xy


def _from_fingers(
    palm_xy: Floats, radius_px: float, fan: list[Digit], axis_xy: Floats
) -> list[Hand]:
    """Place a wrist that has no outline, as under a splint or where it was iced."""
    # Part of the palm may be hidden too, and then the fingers tell its size better.
    webs_xy = palm_xy + radius_px * axis_xy
    by_width_px = quantile([digit.width_px for digit in fan]) / FINGER_WIDTH
    by_length_px = max(length(digit.tip_xy - webs_xy) for digit in fan) / FINGER_LENGTH
    if by_length_px > 1.6 * by_width_px:  # too far away to be this circle's
        return []
    whole_px = max(radius_px, float(by_width_px + by_length_px) / 2)
    centre_xy = webs_xy - (1 + USUAL_DISTANCE) * whole_px * axis_xy
    # It beats a neck without an arm only where the palm is plainly cut short.
    weight = 1 if whole_px > 1.15 * radius_px else 0.7
    wrist = Neck(centre_xy, USUAL_WIDTH * whole_px, axis_xy)
    return [
        Hand(palm_xy, radius_px, fan, wrist, weight * len(fan) * (radius_px / whole_px) ** 0.25)
    ]


def _fan(digits: list[Digit]) -> list[Digit]:
    """Keep the largest group of digits that point roughly the same way."""
    if not digits:
        return []
    directions_xy = np.array([digit.direction_xy for digit in digits])
    alike = directions_xy @ directions_xy.T > 0.4
    return [digits[index] for index in np.flatnonzero(alike[alike.sum(axis=1).argmax()])]


def _grows_from(digit: Digit, depth_px: Pixels, palm_xy: Floats, radius_px: float) -> bool:
    offset_xy = digit.tip_xy - palm_xy
    reach_px = float(length(offset_xy))
    if not DIGIT_REACH[0] < reach_px / radius_px < CUT_PALM_REACH:
        return False
    aside = abs(cross(offset_xy, digit.direction_xy)) / radius_px
    if unit(offset_xy) @ digit.direction_xy < 0.5 or aside > MAX_DIGIT_ASIDE:
        return False
    # The way from the tip stays on the limb, and crosses no larger palm.
    root_xy = digit.tip_xy - (reach_px - radius_px) * digit.direction_xy
    path_xy = np.concatenate([_WAY @ [digit.tip_xy, root_xy], _WAY @ [root_xy, palm_xy]])
    depths_px = sample(depth_px, path_xy)
    return bool(
        np.count_nonzero(depths_px) > 0.85 * depths_px.size and depths_px.max() < 1.1 * radius_px
    )
