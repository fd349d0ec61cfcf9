"""Running sums of aligned frames, and the picture that they come to."""

from collections.abc import Sequence
from typing import TypeAlias

import cv2
import numpy as np

from ..arrays import Floats, Image, Point
from ..average import pose_matrix, resample
from .template import Match, sampling_blur_px2

Box: TypeAlias = tuple[int, int, int, int]  # left, top, width, height
# About a wrist's centre: a turn gives each part of it a different sampling phase.
_BLUR_PROBES_XY = np.array([(0, 0), (-35, -15), (15, -35), (35, 15), (-15, 35)])


class Sum:
    """Aligned frames added up inside a box, with a count for each pixel."""

    def __init__(self, box: Box, dtype: type[np.floating] = np.float64) -> None:
        self.box = box
        self.frames = 0
        self.levels_c = 0.0
        self.total_c = np.zeros(box[:1:-1], dtype)
        self.missed: np.ndarray = np.zeros(
            box[:1:-1], np.uint8 if dtype is np.float32 else np.int32
        )

    def add_frame(self, frame_c: Image, match: Match, pivot_xy: Point) -> None:
        """Add one of at most 255 frames to a single-precision sum."""
        aligned_c = resample(frame_c, match.pose, pivot_xy, self.box)
        self.missed += np.isnan(aligned_c).view(np.uint8)
        self.total_c += cv2.patchNaNs(aligned_c, match.level_c)
        self.levels_c += match.level_c
        self.frames += 1

    def add_sum(self, other: "Sum") -> None:
        self.total_c += other.total_c
        self.missed += other.missed
        self.levels_c += other.levels_c
        self.frames += other.frames


def mean_of(sums: Sequence[Sum]) -> Image:
    """Divide out some sums of one box. A pixel that no frame measured is NaN.

    A pixel near the frame's edge is seen only at times, so the frames' levels are taken out and
    their mean put back. Else a step after a shutter pause would leave a seam.
    """
    counts = sum(part.frames - part.missed for part in sums)
    levels_c, frames = sum(part.levels_c for part in sums), sum(part.frames for part in sums)
    levelled_c = sum(part.total_c for part in sums) - levels_c
    mean_c = np.where(counts, levelled_c / np.maximum(counts, 1), np.nan) + levels_c / frames
    return mean_c.astype(np.float32)


def undo_sampling_blur(mean_c: Image, poses: Floats, pivot_xy: Point) -> Image:
    """Take out the blur of linear sampling, which would flatten veins by a few millikelvin.

    Once on the average is far cheaper than a better kernel on every frame.
    """
    probes = np.column_stack([np.rint(_BLUR_PROBES_XY + pivot_xy), np.ones(len(_BLUR_PROBES_XY))])
    some_poses = poses[:: len(poses) // 100 + 1].tolist()
    sampled_xy = np.concatenate([probes @ pose_matrix(pose, pivot_xy).T for pose in some_poses])
    x, y = sampling_blur_px2(sampled_xy).mean(axis=0) / 2
    kernel = np.array([[0, y, 0], [x, -2 * (x + y), x], [0, y, 0]], np.float32)
    return mean_c - cv2.patchNaNs(cv2.filter2D(mean_c, -1, kernel))
