"""Follow one limb, and judge each of its frames."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Image
from .search import Search
from .targets import Target
from .template import Match, Template

LOST = "the wrist could not be followed"
SMEARED = "smeared by a quick movement"
COVERED = "something passed in front of the wrist"
BENT = "the wrist changed its shape"

MAX_SMEAR_PX = 1.5
MISFIT_FLOOR_PX = 0.2  # a change of shape below this blurs less than the lens does
MISFIT_RATIO = 2.5
CHANGED_FLOOR_SHARE = 0.01
CHANGED_RATIO = 3.0


class Tracker:
    """One limb's template, and the limits that ``calibrate`` learns from sample frames."""

    def __init__(self, reference_c: Image, small_c: Image, target: Target) -> None:
        self.target = target
        self._template = Template(
            reference_c, target.pivot_xy, target.area, target.skin, target.table
        )
        self._search = Search(small_c, target.pivot_xy, target.area)
        self._usual_blur_px2 = np.zeros(3)
        self._max_misfit_c = math.inf
        self._max_changed_share = CHANGED_FLOOR_SHARE

    def follow(self, frame_c: Image, last: Floats) -> Match | None:
        """Find the limb, starting from its last known pose."""
        near = self._template.align(frame_c, last)
        if near and near.misfit_c <= self._max_misfit_c:
            return near
        start = self._search.find(frame_c, last)
        far = None if start is None else self._template.align(frame_c, start)
        return min(filter(None, (near, far)), key=lambda match: match.misfit_c, default=None)

    def calibrate(self, matches: Sequence[Match]) -> None:
        """Learn what a sound frame looks like with this camera's noise and compression."""
        if not matches:
            return
        self._usual_blur_px2 = _low_median([match.blur_px2 for match in matches])
        misfit_c, changed_share = _low_median([(m.misfit_c, m.changed_share) for m in matches])
        floor_c = MISFIT_FLOOR_PX * self._template.slope_c_per_px
        self._max_misfit_c = max(floor_c, MISFIT_RATIO * misfit_c)
        self._max_changed_share = max(CHANGED_FLOOR_SHARE, CHANGED_RATIO * changed_share)

    def fault(self, match: Match | None) -> str | None:
        """Say why a frame must stay out of this limb's average."""
        if match is None:
            return LOST
        xx, xy, yy = (match.blur_px2 - self._usual_blur_px2).tolist()
        widest_px2 = (xx + yy) / 2 + math.hypot((xx - yy) / 2, xy)
        # An even smear of length L has variance L² / 12.
        smeared = widest_px2 > MAX_SMEAR_PX**2 / 12
        if match.changed_share > self._max_changed_share and not smeared:
            return COVERED
        if smeared:
            return SMEARED
        return BENT if match.misfit_c > self._max_misfit_c else None


def _low_median(rows: Sequence[Sequence[float] | Floats]) -> Floats:
    return np.sort(rows, axis=0)[(len(rows) - 1) // 2]
