"""Follow one limb, and judge each of its frames."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile

import numpy as np

from ..arrays import Floats, Image
from .search import Search
from .targets import Target
from .template import Match, Template

LOST = "the wrist could not be followed"
SMEARED = "smeared by a quick movement"
COVERED = "something passed in front of the wrist"
BENT = "the wrist changed its shape"

UNMOVED = Match(np.zeros(3), 0.0, 0.0, np.zeros(3), 0.0)  # the reference against itself

FRAME_RATE_HZ = 30  # assumed where a file has no clock
SPEED_FLOOR_PX = 2.0  # a frame; the detector takes about half a frame to respond
SPEED_RATIO = 1.5  # to the clip's usual speed, which matters in a short hand-held clip
AT_REST_PX = 0.4
BLUR_SIGMAS = 4.0
LASTING_BLUR_RATIO = 3.0  # a blur that the neighbours share must be this many times longer
VERDICT_REACH = 2  # frames on either side that a verdict looks at
MISFIT_FLOOR_PX = 0.2  # a change of shape below this blurs less than the lens does
MISFIT_RATIO = 2.5
CHANGED_FLOOR_SHARE = 0.01
CHANGED_RATIO = 3.0


class Tracker:
    """One limb's template, and the limits that ``calibrate`` learns from sample frames."""

    def __init__(self, reference_c: Image, small_c: Image, target: Target, times_s: Floats) -> None:
        self.target = target
        self._times_s = times_s
        self._max_speed_px = SPEED_FLOOR_PX
        self._template = Template(
            reference_c, target.pivot_xy, target.area, target.skin, target.table
        )
        self._search = Search(small_c, target.pivot_xy, target.area)
        self._usual_blur_px2 = np.zeros(3)
        self._usual_misfit_c = 0.0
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

    def calibrate(self, matches: Mapping[int, Match], reference_frame: int) -> None:
        """Learn what a sound frame looks like with this camera, its compression and its holder."""
        if not matches:
            return
        sampled = list(matches.values())
        self._usual_blur_px2 = _low_median([match.blur_px2 for match in sampled])
        misfit_c, changed_share = _low_median([(m.misfit_c, m.changed_share) for m in sampled])
        self._usual_misfit_c = misfit_c
        floor_c = MISFIT_FLOOR_PX * self._template.slope_c_per_px
        self._max_misfit_c = max(floor_c, MISFIT_RATIO * misfit_c)
        self._max_changed_share = max(CHANGED_FLOOR_SHARE, CHANGED_RATIO * changed_share)
        path = {**matches, reference_frame: UNMOVED}
        speeds = [[self._speed_px(path, *pair)] for pair in pairwise(sorted(path))]
        self._max_speed_px = max(SPEED_FLOOR_PX, SPEED_RATIO * _low_median(speeds)[0])

    @property
    def reference_is_smeared(self) -> bool:
        """Tell whether most sample frames were clearly sharper than the reference."""
        return self._usual_misfit_c > 0 and self._exceeds(-self._usual_blur_px2, SPEED_FLOOR_PX)

    def fault(self, matches: Mapping[int, Match], frame: int) -> str | None:
        """Say why a frame must stay out of this limb's average, given its neighbours' matches."""
        if frame not in matches:
            return LOST
        match = matches[frame]
        if self._is_moving(matches, frame):
            return SMEARED
        if match is UNMOVED:
            return None
        if match.changed_share > self._max_changed_share:
            return COVERED
        if self._is_blurred(matches, frame):
            return SMEARED
        return BENT if match.misfit_c > self._max_misfit_c else None

    def _is_moving(self, matches: Mapping[int, Match], frame: int) -> bool:
        sides = []  # before and after: the speed of the nearest step, and of the one beyond
        for way in (-1, 1):
            known = takewhile(matches.__contains__, (frame, frame + way, frame + 2 * way))
            if speeds := [self._speed_px(matches, *pair) for pair in pairwise(known)]:
                sides.append(speeds)
        if len(sides) == 1 and 0 < frame < len(self._times_s) - 1:
            # Beside a shutter pause, any stir may be the half of a jerk that can be seen.
            return max(sides[0]) > self._max_speed_px - SPEED_FLOOR_PX + AT_REST_PX
        if sum(speeds[0] for speeds in sides) <= self._max_speed_px * len(sides):
            return False
        # If the limb rests from this frame on, or up to it, the move fell between two exposures.
        return not any(len(speeds) == 2 and max(speeds) < AT_REST_PX for speeds in sides)

    def _is_blurred(self, matches: Mapping[int, Match], frame: int) -> bool:
        """Compare with the neighbours too, since the table behind a limb biases its blur."""
        blur_px2, smear_px = matches[frame].blur_px2, self._max_speed_px
        if not self._exceeds(blur_px2 - self._usual_blur_px2, smear_px):
            return False
        near = range(frame - VERDICT_REACH, frame + VERDICT_REACH + 1)
        return self._exceeds(blur_px2 - self._usual_blur_px2, LASTING_BLUR_RATIO * smear_px) or any(
            self._exceeds(blur_px2 - matches[other].blur_px2, smear_px)
            for other in near
            if other in matches and matches[other] is not UNMOVED
        )

    def _exceeds(self, extra_px2: Floats, smear_px: float) -> bool:
        xx, xy, yy = extra_px2.tolist()
        # An even smear of length L has variance L² / 12.
        if (xx + yy) / 2 + math.hypot((xx - yy) / 2, xy) <= smear_px**2 / 12:
            return False
        # Blur along a forearm barely shows, so noise alone can seem that long.
        shown_c2 = extra_px2 @ self._template.blur_precision @ extra_px2
        return bool(shown_c2 > (BLUR_SIGMAS * self._usual_misfit_c) ** 2)

    def _speed_px(self, matches: Mapping[int, Match], first: int, second: int) -> float:
        """Give the travel in a thirtieth of a second, between two frames."""
        dx, dy, turn_deg = (matches[first].pose - matches[second].pose).tolist()
        travel_px = math.hypot(dx, dy, math.radians(turn_deg) * self._template.reach_px)
        periods = abs(self._times_s[first] - self._times_s[second]) * FRAME_RATE_HZ
        return travel_px / max(periods, abs(first - second))


def _low_median(rows: Sequence[Sequence[float] | Floats]) -> Floats:
    return np.sort(np.array(rows), axis=0)[(len(rows) - 1) // 2]
