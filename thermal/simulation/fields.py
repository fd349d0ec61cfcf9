"""Random streams, and the smooth patterns from which skin, cloth and tables are painted."""

import math
import zlib
from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Floats, Image, Point


def stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """Give each purpose its own numbers, so that changing one choice leaves the rest as it was."""
    return np.random.default_rng([zlib.crc32(purpose.encode()), index, seed])


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def ramp(values: np.ndarray, start: float, stop: float) -> np.ndarray:
    """Rise smoothly from 0 at ``start`` to 1 at ``stop``, which may be the smaller."""
    part = np.clip((values - float(start)) / float(stop - start), 0, 1)
    return part * part * (3 - 2 * part)


def blurred(image: np.ndarray, sigma_px: float) -> Image:
    """Gaussian blur. A wide one is taken on a smaller copy, which is as smooth and much quicker."""
    shrink = int(sigma_px // 3)
    if shrink < 2:
        return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma_px), np.float32)
    rows, cols = image.shape
    size = (max(cols // shrink, 1), max(rows // shrink, 1))
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    wide = cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma_px / shrink), (cols, rows))
    return np.asarray(cv2.GaussianBlur(wide, (0, 0), min(shrink / 2, 2)), np.float32)


def mottle(
    rng: np.random.Generator, shape: tuple[int, ...], size_px: float, stretch: float = 1
) -> Image:
    """Blotches of unit spread, about ``size_px`` across and ``stretch`` times as tall."""
    rows, cols = shape
    step_x, step_y = size_px / 2, size_px * stretch / 2
    coarse = rng.standard_normal((int(rows / step_y) + 3, int(cols / step_x) + 3), np.float32)
    coarse = cv2.GaussianBlur(coarse, (0, 0), 1) * np.float32(2 * math.sqrt(math.pi))
    fine = cv2.resize(coarse, None, fx=step_x, fy=step_y, interpolation=cv2.INTER_CUBIC)
    return np.asarray(fine[:rows, :cols], np.float32)


def turned(points_xy: Floats, angle_rad: float | Floats) -> Floats:
    """Turn (..., 2) points about the origin; positive is clockwise on the screen."""
    cos, sin = np.cos(angle_rad), np.sin(angle_rad)
    x, y = points_xy[..., 0], points_xy[..., 1]
    return np.stack([cos * x - sin * y, sin * x + cos * y], axis=-1)


@dataclass(frozen=True)
class Canvas:
    """A limb's own pixels, with the wrist at the origin and one wrist width as the unit.

    ``across`` is a row that grows toward the thumb; ``along`` is a column that grows toward the
    fingers.
    """

    across: Image
    along: Image
    unit_px: float

    @classmethod
    def covering(cls, low: Point, high: Point, unit_px: float) -> "Canvas":
        across, along = (
            (np.arange(math.floor(start * unit_px), stop * unit_px) / unit_px).astype(np.float32)
            for start, stop in zip(low, high, strict=True)
        )
        return cls(across[None, :], along[:, None], unit_px)

    @property
    def shape(self) -> tuple[int, int]:
        return self.along.size, self.across.size

    @property
    def corner(self) -> Floats:
        return np.array([self.across[0, 0], self.along[0, 0]], float)

    def window(self, low: Floats, high: Floats) -> tuple[slice, slice]:
        left, top = np.maximum((low - self.corner) * self.unit_px, 0).astype(int)
        right, bottom = np.maximum((high - self.corner) * self.unit_px + 1, 0).astype(int)
        return slice(top, bottom), slice(left, right)

    def add_spot(self, image: Image, centre: Point | Floats, sigma: Point, height: float) -> None:
        """Add a Gaussian spot to ``image``, in place."""
        middle, reach = np.array(centre), 4.5 * np.array(sigma)
        rows, cols = self.window(middle - reach, middle + reach)
        across = (self.across[:, cols] - float(centre[0])) / float(sigma[0])
        along = (self.along[rows] - float(centre[1])) / float(sigma[1])
        image[rows, cols] += float(height) * np.exp(-(across**2) / 2) * np.exp(-(along**2) / 2)

    def strokes(self, paths: list[tuple[Floats, float]], sigma: float) -> Image:
        """Paint soft lines, each (points, strength up to 1), that peak at about their strength."""
        ink = np.zeros(self.shape, np.uint8)
        for points, strength in paths:
            sixteenths = np.rint((points - self.corner) * self.unit_px * 16).astype(np.int32)
            cv2.polylines(ink, [sixteenths], False, (255 * strength,), 2, cv2.LINE_AA, 4)
        sigma_px = sigma * self.unit_px
        gain = math.sqrt(2 * math.pi * (sigma_px**2 + 1)) / (3.4 * 255)  # OpenCV's line is 3.4 wide
        return blurred(ink.astype(np.float32), sigma_px) * np.float32(gain)

    def mottle(self, rng: np.random.Generator, size: float, stretch: float = 1) -> Image:
        # Painted from the fingertips back, so that a longer forearm changes nothing on the hand.
        child = np.random.default_rng(rng.integers(2**63))
        return mottle(child, self.shape, max(size * self.unit_px, 2), stretch)[::-1]
