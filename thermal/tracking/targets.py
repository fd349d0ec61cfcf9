"""Decide what to track in the reference frame, and which pixels move with what."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..anatomy import Anatomy, propose_regions
from ..arrays import Mask, Point
from ..average import Limb
from ..region import Region
from ..wrist import Wrist

# In wrist widths. The area stops short of the fingers and thumb, which move by themselves.
AREA_TOWARD_ELBOW = 1.4
AREA_TOWARD_FINGERS = 0.8
AREA_HALF_WIDTH = 0.9
DRAWN_MARGIN_PX = 20  # round a region given by hand, to take in the limb's edge
EDGE_PX = 5
TABLE_WATCH_PX = 20
OTHER_LIMB_CLEARANCE_PX = 40
_ZONE_STEP_PX = 4


@dataclass(frozen=True, eq=False)
class Target:
    limb: Limb  # with no frames yet
    area: Mask  # whose pixels pin the pose
    skin: Mask
    table: Mask  # beside the outline, where no other limb is expected

    @property
    def pivot_xy(self) -> Point:
        return self.limb.pivot_xy


def choose_targets(
    anatomy: Anatomy, drawn: Sequence[Region]
) -> tuple[list[Target], NDArray[np.uint8]]:
    """Target each wrist, and each drawn region that no wrist steadies. Also give the zones."""
    shape = anatomy.skin.shape
    proposed = propose_regions(anatomy.skin, anatomy.wrists)
    limbs = [
        _unfollowed(wrist, region, wrist.centre_xy)
        for wrist, region in zip(anatomy.wrists, proposed, strict=True)
    ]
    seeds = list(anatomy.limbs)
    areas = [_wrist_area(wrist).mask(shape) for wrist in anatomy.wrists]
    zones = _nearest(seeds, shape)
    for region in drawn:
        if limbs and limbs[region.label_at_centre(zones)].steadies(region):
            continue
        area = _grow(region.mask(shape), DRAWN_MARGIN_PX)
        if area.any():
            limbs.append(_unfollowed(None, region, region.centre_xy))
            seeds = [*(seed & ~area for seed in seeds), area]
            areas.append(area)
            zones = _nearest(seeds, shape)

    beside_skin = _grow(anatomy.skin, TABLE_WATCH_PX) & ~_grow(anatomy.skin, EDGE_PX)
    targets = []
    for number, (limb, area) in enumerate(zip(limbs, areas, strict=True)):
        own = zones == number
        crowded = _grow(anatomy.skin & ~own, OTHER_LIMB_CLEARANCE_PX)
        targets.append(Target(limb, area & own, anatomy.skin, beside_skin & area & ~crowded))
    return targets, zones


def whole_frame(shape: tuple[int, ...]) -> Region:
    bottom, right = shape[0] - 1, shape[1] - 1
    return Region.from_points([(0, 0), (right, 0), (right, bottom), (0, bottom)])


def _unfollowed(wrist: Wrist | None, region: Region, pivot_xy: Point) -> Limb:
    return Limb(wrist, region, pivot_xy, np.empty((0, 3)), {})


def _wrist_area(wrist: Wrist) -> Region:
    x, y = wrist.direction_xy
    near, far, half = -AREA_TOWARD_ELBOW, AREA_TOWARD_FINGERS, AREA_HALF_WIDTH
    corners = np.array([(near, -half), (far, -half), (far, half), (near, half)])
    return Region.from_points(wrist.width_px * corners @ [[x, y], [-y, x]] + wrist.centre_xy)


def _grow(mask: Mask, by_px: int) -> Mask:
    square = np.ones((2 * by_px + 1,) * 2, np.uint8)
    return cv2.dilate(mask.view(np.uint8), square).view(bool)


def _nearest(seeds: Sequence[Mask], shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """Give each pixel to the nearest seed, so that the seams lie far from every limb."""
    if len(seeds) < 2:
        return np.zeros(shape, np.uint8)
    coarse = np.s_[::_ZONE_STEP_PX, ::_ZONE_STEP_PX]
    distances = [cv2.distanceTransform((~s[coarse]).view(np.uint8), cv2.DIST_L2, 3) for s in seeds]
    nearest = np.argmin(distances, axis=0).astype(np.uint8)
    zones = cv2.resize(nearest, shape[::-1], interpolation=cv2.INTER_NEAREST)
    for number, seed in enumerate(seeds):
        zones[seed] = number
    return zones
