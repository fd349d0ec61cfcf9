"""Which wrist is the child's left, from the lie of the forearms alone."""

import numpy as np

from ..wrist import Side
from .hands import Hand
from .outline import across, cross, length, unit

MAX_ANGLE_RAD = np.radians(125)  # between the forearms; beyond it they could be two people's
MAX_SIZE_RATIO = 1.45  # of one child's wrists, one of them swollen
# In wrist widths.
MIN_APART = 0.8
FOREARM_LENGTH = 4.3


def tell_sides(hands: list[Hand]) -> list[Side | None]:
    """Give each hand its side, or None to all unless they are plainly one child's pair."""
    unknown: list[Side | None] = [None] * len(hands)
    if len(hands) != 2:
        return unknown
    smaller_px, larger_px = sorted(hand.wrist.width_px for hand in hands)
    first, second = (hand.wrist for hand in hands)
    if larger_px > MAX_SIZE_RATIO * smaller_px:
        return unknown
    if first.direction_xy @ second.direction_xy < np.cos(MAX_ANGLE_RAD):
        return unknown
    # With the fingers pointing down the screen, this points to the picture's left.
    to_right_xy = across(unit(first.direction_xy + second.direction_xy))
    first_is_right = (first.centre_xy - second.centre_xy) @ to_right_xy > 0
    right, left = (first, second) if first_is_right else (second, first)
    width_px = (right.width_px + left.width_px) / 2
    offset_xy = right.centre_xy - left.centre_xy
    if offset_xy @ to_right_xy < max(MIN_APART * width_px, 0.5 * float(length(offset_xy))):
        return unknown
    # Forearms that would meet before the elbows are crossed, perhaps outside the picture.
    closing = cross(left.direction_xy, right.direction_xy)
    if offset_xy @ to_right_xy < FOREARM_LENGTH * width_px * closing:
        return unknown
    return ["right", "left"] if first_is_right else ["left", "right"]
