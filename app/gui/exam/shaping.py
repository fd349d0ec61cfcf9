"""The geometry of grabbing and reshaping a region, in the picture's pixels."""

import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from ....thermal.arrays import Floats, Point
from ....thermal.region import Region

# In screen pixels, so that they feel the same at every zoom.
REACH_PX = 7.0
STALK_PX = 24.0


@dataclass(frozen=True)
class Grip:
    """The part of a region that the pointer holds. An edge runs from corner ``index`` onward."""

    part: Literal["corner", "edge", "turn", "body"]
    index: int = 0


def turn_handle(region: Region, scale: float) -> tuple[Floats, Floats]:
    """Give the two ends of a stalk that stands out from the middle of the longest edge."""
    points = region.points_xy
    edges = np.roll(points, -1, axis=0) - points
    lengths = np.hypot(*edges.T)
    # The first of near equals, so that the handle does not hop about while the region turns.
    index = int(np.argmax(lengths >= 0.9 * lengths.max()))
    foot = points[index] + edges[index] / 2
    outward = _normal(edges[index])
    if outward @ (foot - region.centre_xy) < 0:
        outward = -outward
    return foot, foot + outward * STALK_PX / scale


def grip_at(region: Region, xy: Point, scale: float, *, with_handles: bool) -> Grip | None:
    points, reach = region.points_xy, REACH_PX / scale
    if with_handles:
        if math.dist(turn_handle(region, scale)[1], xy) <= 1.4 * reach:
            return Grip("turn")
        offsets = np.array(xy) - points
        to_corners = np.hypot(*offsets.T)
        if to_corners.min() <= reach:
            return Grip("corner", int(to_corners.argmin()))
        edges = np.roll(points, -1, axis=0) - points
        along = (offsets * edges).sum(axis=1) / np.maximum((edges**2).sum(axis=1), 1e-9)
        to_edges = np.hypot(*(offsets - along.clip(0, 1)[:, None] * edges).T)
        if to_edges.min() <= 0.7 * reach:
            return Grip("edge", int(to_edges.argmin()))
    inside_by = cv2.pointPolygonTest(points.astype(np.float32), xy, True)
    return Grip("body") if inside_by >= -0.7 * reach else None


def dragged(region: Region, grip: Grip, start_xy: Point, end_xy: Point) -> Region:
    points, shift = region.points_xy, np.subtract(end_xy, start_xy)
    if grip.part == "body":
        return region.moved(*shift)
    if grip.part == "turn":
        (x0, y0), (x1, y1) = np.subtract([start_xy, end_xy], region.centre_xy)
        return region.turned(math.degrees(math.atan2(y1, x1) - math.atan2(y0, x0)))
    if grip.part == "corner":
        points[grip.index] += shift
    else:
        ends = [grip.index, (grip.index + 1) % len(points)]
        normal = _normal(points[ends[1]] - points[ends[0]])
        points[ends] += normal * (shift @ normal)
    return Region.from_points(points)


def with_corner_toggled(region: Region, grip: Grip, xy: Point) -> Region:
    """Add a corner to an edge, or take away a corner that a triangle can spare."""
    corners = list(region.vertices_xy)
    if grip.part == "edge":
        corners.insert(grip.index + 1, xy)
    elif grip.part == "corner" and len(corners) > 3:
        del corners[grip.index]
    return Region.from_points(corners)


def grown(region: Region, factor: float) -> Region:
    centre = np.array(region.centre_xy)
    return Region.from_points(centre + (region.points_xy - centre) * factor)


def kept_in(region: Region, shape: tuple[int, ...]) -> Region:
    """Keep a region's middle on the picture, so that it cannot be lost off the edge."""
    centre = np.array(region.centre_xy)
    shift = centre.clip(0, (shape[1] - 1, shape[0] - 1)) - centre
    return region.moved(*shift) if shift.any() else region


def rectangle(corner_xy: Point, opposite_xy: Point) -> Region:
    (x0, y0), (x1, y1) = corner_xy, opposite_xy
    return Region(((x0, y0), (x1, y0), (x1, y1), (x0, y1)))


def _normal(edge: Floats) -> Floats:
    return np.array([edge[1], -edge[0]]) / max(math.hypot(*edge), 1e-9)
