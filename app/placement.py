"""Decide which wrist, in which recording, is the child's left and which the right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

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
    on_other_side: bool = False  # the region lies on the wrist that was found as the opposite one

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
            limb = average.limb_under(regions[side])
            crossed = bool(limb and limb.wrist and limb.wrist.side == opposite(found_as))
            placed[side] = Placement(side, view, regions[side], True, limb, crossed)
            continue
        found = [limb for limb in average.limbs if limb.wrist]
        if len(views) == 1 or len(found) != 1:
            found = [limb for limb in found if limb.wrist and limb.wrist.side == found_as]
        if found:
            placed[side] = Placement(side, view, found[0].region, False, found[0])
    return placed
