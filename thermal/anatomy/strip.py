"""A stretch of limb, turned and scaled so that every wrist looks alike."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..arrays import Floats, Mask
from .outline import across
from .pixels import Pixels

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

    @cached_property
    def along(self) -> Floats:
        """Each row's distance from the centre."""
        return self.first + np.arange(round((self.last - self.first) * STEPS) + 1) / STEPS

    @cached_property
    def aside(self) -> Floats:
        """Each column's distance from the axis."""
        half = round(self.half_width * STEPS)
        return np.arange(-half, half + 1) / STEPS

    def to_picture(self, aside_along: Floats) -> Floats:
        axes = np.array([across(self.direction_xy), self.direction_xy])
        return self.centre_xy + self.width_px * aside_along @ axes

    def read(self, pixels: Pixels) -> Pixels:
        """Resample a picture, whose border repeats beyond the frame."""
        return self._warp(pixels, cv2.BORDER_REPLICATE)

    def cut(self, mask: Pixels) -> Mask:
        """Resample a mask, which is empty beyond the frame."""
        return self._warp(np.ascontiguousarray(mask).view(np.uint8), cv2.BORDER_CONSTANT) > 0

    def paste(self, mask: Pixels, shape: tuple[int, ...]) -> Pixels:
        """Carry a mask of the strip back to the picture."""
        return cv2.warpAffine(mask.astype(np.uint8), self._matrix(), (shape[1], shape[0])) > 0

    def _warp(self, pixels: Pixels, border: int) -> Pixels:
        size = len(self.aside), len(self.along)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(pixels, self._matrix(), size, flags=flags, borderMode=border)

    def _matrix(self) -> Floats:
        step_xy = self.direction_xy * self.width_px / STEPS
        corner_xy = self.to_picture(np.array([self.aside[0], self.first]))
        return np.column_stack([across(step_xy), step_xy, corner_xy])
