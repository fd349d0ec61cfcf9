"""Decide which wrist, in which recording, is the child's left and which the right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..thermal.anatomy import has_other_limb
from ..thermal.average import Average, Limb
from ..thermal.region import Region
from ..thermal.wrist import SIDES, Side, Wrist, opposite


@dataclass(frozen=True)
class Placement:
    """Where one side is measured."""

    side: Side
    view: int  # which recording
    region: Region
    by_hand: bool
    limb: Limb | None  # whose motion steadies the region; None if it was not tracked
    on_other_side: bool = False  # the region lies on the limb that was found as the opposite one

    @property
    def wrist(self) -> Wrist | None:
        return self.limb.wrist if self.limb else None


def view_of(side: Side, injured: Side | None, views: int, swap_sides: bool | None) -> int:
    """With a recording for each wrist, the first shows the injured one unless they are swapped."""
    return int(views > 1 and (side != injured) != bool(swap_sides))


def place_wrists(
    views: Sequence[Average],
    injured: Side | None,
    *,
    regions: Mapping[Side, Region] | None = None,
    swap_sides: bool | None = None,
) -> dict[Side, Placement]:
    """Place each side that the picture or the user's word settles, and leave out the others."""
    if injured is None and len(views) > 1:
        return {}
    placed = {}
    for side in SIDES:
        view = view_of(side, injured, len(views), swap_sides)
        average = views[view]
        found_as = opposite(side) if swap_sides and len(views) == 1 else side
        if regions and side in regions:
            region = regions[side]
            crossed = _side_under(average, region) == opposite(found_as)
            placed[side] = Placement(side, view, region, True, average.limb_under(region), crossed)
            continue
        found = [(limb, limb.wrist) for limb in average.limbs if limb.wrist]
        if len(views) > 1 and len(found) == 1:
            # The user's word names the hand in this file, so there must be no second one.
            if has_other_limb(average.picture_c, found[0][1]):
                continue
        elif len(views) > 1 and swap_sides:
            continue  # swapped files, or a mirrored picture of both hands: either could be meant
        else:
            found = [(limb, wrist) for limb, wrist in found if wrist.side == found_as]
        if found:
            placed[side] = Placement(side, view, found[0][0].region, False, found[0][0])
    return placed


def _side_under(average: Average, region: Region) -> Side | None:
    """Name the hand or forearm that a region lies on, however far from its wrist."""
    wrists = [limb.wrist for limb in average.limbs if limb.wrist and limb.wrist.side]
    if not wrists:
        return None

    def off_axis(wrist: Wrist) -> float:
        (dx, dy), (x, y) = wrist.direction_xy, np.subtract(region.centre_xy, wrist.centre_xy)
        return float(abs(x * dy - y * dx))

    limb = average.limb_under(region)
    nearest = limb.wrist if limb and limb.wrist else min(wrists, key=off_axis)
    return nearest.side
