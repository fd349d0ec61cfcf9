"""An outline on a picture, proposed by the program or drawn by hand."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Mask, Point
from .errors import RegionError
from .wrist import Wrist

MAX_VERTICES = 1000
MAX_COORDINATE_PX = 30_000
_SUBPIXEL_BITS = 8


@dataclass(frozen=True)
class Region:
    """A polygon in the pixels of the averaged picture."""

    vertices_xy: tuple[Point, ...]

    def __post_init__(self) -> None:
        if not 3 <= len(self.vertices_xy) <= MAX_VERTICES:
            raise RegionError(
                f"A region needs 3 to {MAX_VERTICES} corners, and this one has "
                f"{len(self.vertices_xy)}."
            )
        if not all(abs(value) <= MAX_COORDINATE_PX for xy in self.vertices_xy for value in xy):
            raise RegionError(
                f"A region's corners must be numbers within {MAX_COORDINATE_PX:,} pixels of the "
                "picture's top left corner."
            )

    @classmethod
    def from_points(cls, points_xy: Iterable[Sequence[float]] | Floats) -> "Region":
        return cls(tuple((float(x), float(y)) for x, y in points_xy))

    @property
    def points_xy(self) -> Floats:
        return np.array(self.vertices_xy)

    @property
    def centre_xy(self) -> Point:
        x, y = self.points_xy.mean(axis=0)
        return float(x), float(y)

    def mask(self, shape: tuple[int, ...]) -> Mask:
        """Mark the pixels of a (rows, cols) picture that the outline holds."""
        canvas = np.zeros(shape, np.uint8)
        corners = np.rint(self.points_xy * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(canvas, [corners], (1,), shift=_SUBPIXEL_BITS)
        return canvas.view(bool)

    def label_at_centre(self, labels: NDArray[np.uint8]) -> int:
        """Read a map of labels at the centre, or at the nearest pixel that the map has."""
        rows, cols = labels.shape
        x, y = np.clip(np.rint(self.centre_xy), 0, (cols - 1, rows - 1)).astype(int)
        return int(labels[y, x])

    def moved(self, dx_px: float, dy_px: float) -> "Region":
        return Region.from_points(self.points_xy + np.array([dx_px, dy_px]))

    def turned(self, angle_deg: float) -> "Region":
        """Turn about the centre; positive is clockwise on the screen."""
        cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
        centre = np.array(self.centre_xy)
        return Region.from_points((self.points_xy - centre) @ [[cos, sin], [-sin, cos]] + centre)

    def mirrored(self, source: Wrist, target: Wrist) -> "Region":
        """Carry the outline from one wrist to the same anatomy on the other."""
        (sx, sy), (tx, ty) = source.direction_xy, target.direction_xy
        along_across = (self.points_xy - source.centre_xy) @ [[sx, -sy], [sy, sx]]
        scale = target.width_px / source.width_px
        return Region.from_points(scale * along_across @ [[tx, ty], [ty, -tx]] + target.centre_xy)
