"""A stretch of limb, turned and scaled so that every wrist looks alike."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Floats
from .outline import across
from .silhouette import Pixels

STEPS = 40  # strip pixels in one wrist width


@dataclass(frozen=True)
class Strip:
    """Rows run along ``direction_xy``, and columns across it. Extents are in wrist widths."""

    centre_xy: Floats
    direction_xy: Floats
    width_px: float
    first: float
    last: float
    half_width: float

    @property
    def along(self) -> Floats:
        """Each row's distance from the centre."""
        return self.first + np.arange(round((self.last - self.first) * STEPS) + 1) / STEPS

    @property
    def aside(self) -> Floats:
        """Each column's distance from the axis."""
        half = round(self.half_width * STEPS)
        return np.arange(-half, half + 1) / STEPS

    def to_picture(self, aside_along: Floats) -> Floats:
        axes = np.array([across(self.direction_xy), self.direction_xy])
        return self.centre_xy + self.width_px * aside_along @ axes

    def points_xy(self) -> Floats:
        """Where each of the strip's (rows, cols) pixels lies in the picture."""
        step_xy = self.width_px * self.direction_xy
        axis_xy = self.centre_xy + self.along[:, None] * step_xy
        return axis_xy[:, None] + self.aside[:, None] * across(step_xy)

    def cut(self, pixels: Pixels) -> Pixels:
        """Resample a picture or a mask. Beyond the frame it is zero."""
        source = pixels.view(np.uint8) if pixels.dtype == bool else pixels
        size = len(self.aside), len(self.along)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(source, self._matrix(), size, flags=flags).astype(pixels.dtype)

    def paste(self, mask: Pixels, shape: tuple[int, ...]) -> Pixels:
        """Carry a mask of the strip back to the picture."""
        return cv2.warpAffine(mask.astype(np.uint8), self._matrix(), (shape[1], shape[0])) > 0

    def _matrix(self) -> Floats:
        step_xy = self.direction_xy * self.width_px / STEPS
        corner_xy = self.to_picture(np.array([self.aside[0], self.first]))
        return np.column_stack([across(step_xy), step_xy, corner_xy])
