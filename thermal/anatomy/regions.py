"""The region that the program proposes on each wrist."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..arrays import Floats, Mask
from ..region import Region
from ..wrist import Wrist
from .pixels import quantile
from .strip import STEPS, Strip

CELL_PX = 10
# The count of whole cells varies by a few between placements of the grid; the features need 50.
WANTED_CELLS = 57
# In wrist widths; along the limb they count from the wrist's centre.
FOREARM = 0.85  # the distal radius and ulna
CARPUS = 0.55
MIN_FOREARM = 0.2  # a sleeve that comes nearer than this lies on the wrist
MAX_FOREARM = 1.7
MAX_HAND = 1.2  # short of the knuckles
HALF_WIDTH = 0.41  # the rim beyond curves away from the camera, and looks cool
CARPUS_FLARE = 0.19  # on each side, for each wrist width along the hand
CLEARANCE = 0.06
CUFF_CLEARANCE = 0.12
HAND_BREADTH = 1.25  # no wrist is so broad, and no hand narrower
MIN_BARE = 0.8  # share of the band across the wrist


def propose_regions(skin: Mask, wrists: Sequence[Wrist]) -> list[Region]:
    """Outline the distal forearm and the carpus of each wrist, alike in wrist widths.

    Where that holds too few cells, it grows up the forearm as far as both sides have bare skin,
    and then toward the knuckles.
    """
    limbs = [_Limb(skin, wrist) for wrist in wrists]
    shown = [limb for limb in limbs if not limb.hidden]
    # Bare skin on the hand or higher up the arm is no substitute for a hidden wrist.
    usual = FOREARM, CARPUS
    extent = _extent(shown) if shown else usual
    return [
        Region.from_points(limb.corners_xy(*(usual if limb.hidden else extent))) for limb in limbs
    ]


def shows_wrist(skin: Mask, wrist: Wrist) -> bool:
    """Tell whether a wrist is bare and wholly in view, and was not only inferred from its hand."""
    return not _Limb(skin, wrist).hidden


def _extent(limbs: Sequence["_Limb"]) -> tuple[float, float]:
    """Give how far the regions reach up the forearm, and toward the fingers."""
    room = max(min(limb.room for limb in limbs), *(limb.must_reach for limb in limbs))
    forearm, hand = min(FOREARM, room), CARPUS
    # Small steps, so that noise cannot make the region jump.
    growth = [(reach, hand) for reach in np.arange(forearm, room, 0.01)]
    growth += [(room, reach) for reach in np.arange(hand, MAX_HAND, 0.01)]
    low, high = 0, len(growth) - 1
    middle = 0
    while low < high:
        if min(limb.cells(*growth[middle]) for limb in limbs) >= WANTED_CELLS:
            high = middle
        else:
            low = middle + 1
        middle = (low + high) // 2
    return growth[low]


class _Limb:
    """The skin round one wrist, seen along the forearm."""

    def __init__(self, skin: Mask, wrist: Wrist) -> None:
        self.skin = skin
        self.strip = Strip(
            np.array(wrist.centre_xy),
            np.array(wrist.direction_xy),
            wrist.width_px,
            -MAX_FOREARM - 0.3,
            MAX_HAND,
            1.3,
        )
        self.bare = self.strip.cut(skin)
        self.room, self.must_reach = self._forearm()
        self.hidden = self._is_hidden()
        self.bend = 0 if self.hidden else self._bend()

    def _is_hidden(self) -> bool:
        along, aside = self.strip.along, self.strip.aside
        sides_xy = self.strip.to_picture(np.array([(-0.5, 0), (0.5, 0)]))
        if (sides_xy < 0).any() or (sides_xy >= self.skin.shape[::-1]).any():
            return True
        across = self.bare[np.abs(along) <= 0.15]
        if across[:, np.abs(aside) < 0.35].mean() < MIN_BARE:
            return True
        # Skin that ends while it is still as broad as a hand ends before the wrist.
        middle = len(aside) // 2
        halves = across[:, middle:], across[:, middle::-1]
        chords = sum(np.cumprod(half, axis=1).sum(axis=1) for half in halves) / STEPS
        return bool(self.room < CARPUS and quantile(chords) > HAND_BREADTH)

    def _forearm(self) -> tuple[float, float]:
        """Measure the bare forearm, and how far a region must go so as not to dodge a strap."""
        along = self.strip.along
        share = self.bare[along <= 0][::-1, np.abs(self.strip.aside) <= 0.38].mean(axis=1)
        broken = np.flatnonzero(share < 0.95)
        if not broken.size:
            return MAX_FOREARM, MIN_FOREARM
        end = broken[0] / STEPS
        # Past a strap the skin comes back; past a cuff or the frame it does not.
        beyond = share[broken[0] : broken[0] + round(1.1 * STEPS)]
        returns = (beyond - np.minimum.accumulate(beyond) > 0.15).sum() > 0.1 * STEPS
        if returns and end < FOREARM + 0.15:
            return max(FOREARM, end + 0.35), max(FOREARM, end + 0.35)
        return min(end - CUFF_CLEARANCE, MAX_FOREARM), MIN_FOREARM

    def _bend(self) -> float:
        """Measure how far the carpus turns aside from the forearm's axis, as a slope."""
        along, aside = self.strip.along, self.strip.aside
        rows = (along > 0.2) & (along < 0.7)
        middle = len(aside) // 2
        right = np.cumprod(self.bare[rows, middle:], axis=1).sum(axis=1)
        left = np.cumprod(self.bare[rows, middle::-1], axis=1).sum(axis=1)
        # Turn only as far as keeps clear of the nearer edge: the thumb's bulge must not pull.
        needed = HALF_WIDTH + CLEARANCE + CARPUS_FLARE * along[rows]
        push = np.maximum(needed - left / STEPS, 0) - np.maximum(needed - right / STEPS, 0)
        return float(np.clip(push @ along[rows] / (along[rows] @ along[rows]), -0.7, 0.7))

    def corners_xy(self, forearm: float, hand: float) -> Floats:
        cos = 1 / np.hypot(1, self.bend)
        ahead, aside = cos * np.array([self.bend, 1]), cos * np.array([1, -self.bend])
        flared = (HALF_WIDTH + CARPUS_FLARE * hand) * aside
        corners = [
            (-HALF_WIDTH, -forearm),
            (HALF_WIDTH, -forearm),
            (HALF_WIDTH, 0),
            hand * ahead + flared,
            hand * ahead - flared,
            (-HALF_WIDTH, 0),
        ]
        return self.strip.to_picture(np.array(corners))

    def cells(self, forearm: float, hand: float) -> float:
        """Count the whole cells on skin, as the mean over all placements of the grid."""
        corners_xy = self.corners_xy(forearm, hand)
        left, top = np.maximum(corners_xy.min(axis=0), 0).astype(int)
        right, bottom = np.maximum(corners_xy.max(axis=0) + 2, 0).astype(int)
        skin = self.skin[top:bottom, left:right]
        if not skin.size:
            return 0
        inside = skin & Region.from_points(corners_xy - (left, top)).mask(skin.shape)
        cell = np.ones((CELL_PX, CELL_PX), np.uint8)
        whole = cv2.erode(inside.view(np.uint8), cell, borderValue=(0,))
        return cv2.countNonZero(whole) / cell.size
