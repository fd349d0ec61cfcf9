"""A recording reduced to one steady picture, with a record of how each limb moved."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Image, Mask, Point
from .recording import RecordingInfo
from .region import Region
from .wrist import Wrist


@dataclass(frozen=True, eq=False)
class Limb:
    """A part of the picture that was tracked by itself."""

    wrist: Wrist | None  # None where it is a region given by hand
    region: Region  # the proposed one, or the one given
    pivot_xy: Point
    # (frames, 3): shift in x and y (px) and clockwise turn about the pivot (degrees) that carry
    # the averaged picture onto each frame. NaN where the limb was not found.
    poses: Floats
    dropped: Mapping[int, str]  # frame number -> why

    @property
    def frames_used(self) -> int:
        return len(self.poses) - len(self.dropped)

    def steadies(self, region: Region) -> bool:
        """Tell whether a region is near enough to the tracked points to move as they do."""
        if self.wrist is not None:
            return math.dist(region.centre_xy, self.pivot_xy) <= 1.2 * self.wrist.width_px
        reach_px = np.hypot(*(self.region.points_xy - self.pivot_xy).T).max()
        return bool(math.dist(region.centre_xy, self.pivot_xy) <= 0.7 * reach_px)


@dataclass(frozen=True, eq=False)
class Average:
    """All that an exam needs of one recording. Coordinates are those of ``reference_frame``."""

    picture_c: Image
    # Half of (first half's average - second half's), on skin; None where there are no two halves.
    half_gap_c: NDArray[np.float16] | None
    skin: Mask
    zones: NDArray[np.uint8]  # for each pixel, the index of the limb that steadies it
    limbs: tuple[Limb, ...]
    reference_frame: int
    info: RecordingInfo

    def __post_init__(self) -> None:
        # Every exam of this recording shares these arrays.
        poses = (limb.poses for limb in self.limbs)
        for array in (self.picture_c, self.half_gap_c, self.skin, self.zones, *poses):
            if array is not None:
                array.setflags(write=False)

    @property
    def is_still(self) -> bool:
        return self.info.frames == 1

    def limb_under(self, region: Region) -> Limb | None:
        """Find the limb whose motion steadies a region; None if none is near enough."""
        if not self.limbs:
            return None
        limb = self.limbs[region.label_at_centre(self.zones)]
        return limb if limb.steadies(region) else None

    def steady(self, frame_c: Image, index: int) -> Image:
        """Move each limb of one frame to where it lies in the averaged picture."""
        steadied_c = frame_c.copy()
        rows, cols = frame_c.shape
        for number, limb in enumerate(self.limbs):
            if np.isfinite(limb.poses[index]).all():
                moved_c = resample(frame_c, limb.poses[index], limb.pivot_xy, (0, 0, cols, rows))
                np.copyto(steadied_c, moved_c, where=self.zones == number)
        return steadied_c


def pose_matrix(
    pose: Floats | Sequence[float], pivot_xy: Point, origin_xy: Point = (0, 0)
) -> Floats:
    """Give the 2 x 3 matrix from the picture's (x, y), counted from an origin, to a frame's."""
    dx, dy, turn_deg = pose
    cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
    x, y = origin_xy[0] - pivot_xy[0], origin_xy[1] - pivot_xy[1]
    return np.array(
        [
            [cos, -sin, cos * x - sin * y + pivot_xy[0] + dx],
            [sin, cos, sin * x + cos * y + pivot_xy[1] + dy],
        ]
    )


def resample(
    frame_c: Image, pose: Floats, pivot_xy: Point, box: tuple[int, int, int, int]
) -> Image:
    """Undo a pose inside a box (left, top, width, height). What lay outside the frame is NaN."""
    return cv2.warpAffine(  # type: ignore[return-value]
        frame_c,
        pose_matrix(pose, pivot_xy, box[:2]),
        box[2:],
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(math.nan,),
    )
