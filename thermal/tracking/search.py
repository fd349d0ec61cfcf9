"""Find a limb again after a jerk, on a small copy of the frame."""

import cv2
import numpy as np

from ..arrays import Floats, Image, Mask, Point
from ..average import pose_matrix
from .template import Template

SHRINK = 4
_POSE_SCALE = np.array([SHRINK, SHRINK, 1])


def shrink(frame_c: Image) -> Image:
    """Make a quarter-size, slightly blurred copy without gaps."""
    rows, cols = (max(size // SHRINK, 1) for size in frame_c.shape)
    whole_c = frame_c[: rows * SHRINK, : cols * SHRINK]
    small_c = cv2.resize(whole_c, (cols, rows), interpolation=cv2.INTER_AREA)
    gaps = np.isnan(small_c)
    if gaps.any():
        # The warmest neighbour, since a gap on skin is a dead or saturated pixel.
        small_c[gaps] = small_c[~gaps].min() if not gaps.all() else 0
        small_c[gaps] = cv2.dilate(small_c, np.ones((3, 3), np.uint8))[gaps]
    return cv2.GaussianBlur(small_c, (5, 5), 1.0)  # type: ignore[return-value]


class Search:
    """Template matching for the shift, then alignment for the turn, both coarse."""

    def __init__(self, small_c: Image, pivot_xy: Point, area: Mask) -> None:
        rows, cols = small_c.shape
        area = np.ascontiguousarray(area[::SHRINK, ::SHRINK][:rows, :cols])
        x, y = ((value - (SHRINK - 1) / 2) / SHRINK for value in pivot_xy)
        nowhere = np.zeros_like(area)
        self._template = Template(small_c, (x, y), area, nowhere, nowhere)
        self._left, self._top, width, height = cv2.boundingRect(area.view(np.uint8))
        self._patch_c = small_c[self._top : self._top + height, self._left : self._left + width]
        # Short of the other wrist, which looks much the same.
        self._range = max(min(width, height) // 2, 4)

    def find(self, frame_c: Image, last: Floats) -> Floats | None:
        """Give a pose good to about a pixel, looking around the last known one."""
        if not self._template.is_trackable:
            return None
        small_c, pose = shrink(frame_c), last / _POSE_SCALE
        height, width = self._patch_c.shape
        origin_xy = (self._left - self._range, self._top - self._range)
        matrix = pose_matrix(pose, self._template.pivot_xy, origin_xy)
        around_c = cv2.warpAffine(
            small_c,
            matrix,
            (width + 2 * self._range, height + 2 * self._range),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        likeness = cv2.matchTemplate(around_c, self._patch_c, cv2.TM_CCOEFF_NORMED)
        pose[:2] += matrix[:, :2] @ (np.array(cv2.minMaxLoc(likeness)[3]) - self._range)
        match = self._template.align(small_c, pose)
        return match.pose * _POSE_SCALE if match else None
