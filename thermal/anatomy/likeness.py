"""Whether a shape with a neck is really a hand, and not a leaf, a pipe, a bird or a handprint."""

import cv2
import numpy as np

from ..arrays import Floats
from .hands import Hand
from .outline import Digit, across, length
from .pixels import Pixels, quantile, sample
from .sides import tell_sides
from .silhouette import Silhouette
from .strip import STEPS, Strip

LIVING_C = (19.0, 39.5)
MIN_UNFINGERED_C = 25.0
MIN_UNFINGERED_RADIUS_PX = 13
FINGER_FAN_RAD = np.radians(40)
MAX_ROUGHNESS_C = 0.35
MIN_FINGER_CONTRAST_C = 0.7
MAX_MISMATCH = 1.25  # between one child's hands
MAX_REACH = 3.8  # palm radii from the palm's centre to the fingertips
MAX_BEND_RAD = np.radians(45)  # between hand and forearm
# Shares of the contrast between palm and table.
MAX_ROUGHNESS = 0.045
SOFT_STEP = 0.3  # over a fifth of the palm's radius


def palm_c(silhouette: Silhouette, hand: Hand) -> float:
    """Give the temperature of the warmer part of a palm, which a splint may half cover."""
    return quantile(_along_hand(silhouette.picture_c, hand, -0.5, 1.5), 0.85)


def is_hand(silhouette: Silhouette, hand: Hand) -> bool:
    """Ask for plain fingers or, where they are cold or held together, for a plain forearm."""
    middle_c = _along_hand(silhouette.picture_c, hand, -0.5, 0.5)
    skin_c = quantile(middle_c)
    contrast_c = skin_c - silhouette.table_c
    roughness_c = quantile(np.abs(middle_c - cv2.GaussianBlur(middle_c, (0, 0), STEPS / 8)))
    axis_xy = hand.axis_xy
    smooth = roughness_c < min(MAX_ROUGHNESS * contrast_c + 0.05, MAX_ROUGHNESS_C)
    if not (
        LIVING_C[0] < skin_c < LIVING_C[1]
        and (smooth or hand.slender_digits >= 4)
        and axis_xy @ hand.wrist.direction_xy > np.cos(MAX_BEND_RAD)
        and contrast_c > 1
    ):
        return False
    level = (_along_hand(silhouette.picture_c, hand, -4.5, 4.5) - silhouette.table_c) / contrast_c
    ahead, behind = level[len(level) // 2 :], level[len(level) // 2 :: -1]
    if _has_fingers(hand) and _finger_contrast_c(silhouette, hand) > MIN_FINGER_CONTRAST_C:
        # A print fades out where the arm should be.
        return not (_is_soft(behind) and np.abs(quantile(behind[3 * STEPS :])) < 0.2)
    return (
        skin_c > MIN_UNFINGERED_C
        and _has_forearm(hand)
        and _has_crisp_wrist(silhouette, hand)
        and _ends_as_a_hand(silhouette, hand, ahead)
    )


def is_partner(silhouette: Silhouette, hand: Hand, other: Hand) -> bool:
    """Ask less of a shape that lies beside a sure hand, and matches it in size and warmth."""
    own_c, other_c = (palm_c(silhouette, each) - silhouette.table_c for each in (hand, other))
    ratios = (
        hand.radius_px / other.radius_px,
        hand.wrist.width_px / other.wrist.width_px,
        own_c / max(other_c, 1),
    )
    return bool(
        (hand.wrist.has_arm or len(hand.digits) >= 2)
        and all(1 / MAX_MISMATCH < ratio < MAX_MISMATCH for ratio in ratios)
        and hand.wrist.direction_xy @ other.wrist.direction_xy > 0
        and None not in tell_sides([hand, other])
    )


def _along_hand(pixels: Pixels, hand: Hand, first: float, last: float) -> Pixels:
    """Cut a strip through the palm, from and to so many palm radii toward the fingers."""
    axis_xy = hand.axis_xy
    return Strip(hand.palm_xy, axis_xy, hand.radius_px, first, last, 0.5).read(pixels)


def _is_soft(level: Pixels) -> bool:
    rows = STEPS // 5
    return bool(quantile((level[:-rows] - level[rows:]).max(axis=0)) < SOFT_STEP)


def _has_fingers(hand: Hand) -> bool:
    slender = hand.slender_digits
    axis_xy = hand.axis_xy
    forward = sum(digit.direction_xy @ axis_xy > np.cos(FINGER_FAN_RAD) for digit in hand.digits)
    needed = 5 if hand.radius_px >= MIN_UNFINGERED_RADIUS_PX else 8
    needed += not hand.wrist.forearm_px
    return bool(forward >= 3 and len(hand.digits) + slender + hand.wrist.has_arm >= needed)


def _finger_contrast_c(silhouette: Silhouette, hand: Hand) -> float:
    """Measure how much warmer a typical digit is than what lies beside it."""
    contrasts_c = []
    for digit in hand.digits:
        axes = digit.width_px * np.array([across(digit.direction_xy), digit.direction_xy])
        points_xy = digit.tip_xy + [(0, -1), (-0.9, -0.7), (0.9, -0.7)] @ axes
        middle_c, *beside_c = sample(silhouette.picture_c, points_xy)
        contrasts_c.append(middle_c - min(beside_c))
    return quantile(contrasts_c)


def _has_forearm(hand: Hand) -> bool:
    """A forearm has smooth sides and, unlike a pipe or a handle, widens toward the elbow."""
    wrist = hand.wrist
    seen = wrist.forearm_px / wrist.width_px
    least_flare = 0.04 if seen > 0.8 else -0.1
    return bool(
        hand.radius_px >= MIN_UNFINGERED_RADIUS_PX
        and seen > (0.35 if len(hand.digits) >= 2 else 0.55)
        and wrist.wobble < 0.012
        and least_flare < wrist.flare < 0.4
        and 1.1 < wrist.width_px / hand.radius_px < 1.7
        and 0.9 < length(hand.palm_xy - wrist.centre_xy) / hand.radius_px < 1.55
    )


def _has_crisp_wrist(silhouette: Silhouette, hand: Hand) -> bool:
    wrist = hand.wrist
    strip = Strip(wrist.centre_xy, wrist.direction_xy, wrist.width_px, -0.3, 0, 0.9)
    profile_c = strip.read(silhouette.picture_c).mean(axis=0)
    middle, gap = len(profile_c) // 2, STEPS // 8
    for outward_c in profile_c[middle:], profile_c[middle::-1]:
        drop_c = outward_c[0] - outward_c.min()
        if drop_c < max(2, 0.5 * (outward_c[0] - silhouette.table_c)):
            return False
        if (outward_c[:-gap] - outward_c[gap:]).max() < 0.42 * drop_c:
            return False
    return True


def _ends_as_a_hand(silhouette: Silhouette, hand: Hand, ahead: Pixels) -> bool:
    """Closed fingers end a finger's length from the palm; cold ones fade away sooner."""
    axis_xy = hand.axis_xy
    reach = np.cumprod(ahead.mean(axis=1) > 0.35).sum() / STEPS
    if _is_soft(ahead) and reach < 3:
        return True
    end_xy = hand.palm_xy + min(reach, MAX_REACH) * hand.radius_px * axis_xy
    in_view = (end_xy > 0).all() and (end_xy < silhouette.warm.shape[::-1]).all()
    if reach < 1.9 or (reach > MAX_REACH and in_view):
        return False
    return len(hand.digits) >= 2 or any(_is_thumb(digit, hand, axis_xy) for digit in hand.digits)


def _is_thumb(digit: Digit, hand: Hand, axis_xy: Floats) -> bool:
    offset_xy = (digit.tip_xy - hand.palm_xy) / hand.radius_px
    beside = abs(offset_xy @ across(axis_xy)) > 0.8
    beside &= digit.width_px < 0.62 * hand.radius_px
    return bool(beside and 1.5 < length(offset_xy) < 2.8 and digit.direction_xy @ axis_xy > 0.2)
