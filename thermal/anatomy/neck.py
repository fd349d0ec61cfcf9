"""The wrist as the neck of the outline, where the hand stops narrowing into the forearm."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .outline import Outline, across, cross, length, unit

# In palm radii, the radius of the largest circle inside the hand: about half the hand's breadth.
USUAL_DISTANCE = 1.13  # from the palm's centre to the wrist
USUAL_WIDTH = 1.35
WIDTH_RANGE = (0.85, 1.85)
SIDES_START = 0.6
SIDES_LENGTH = 3.4
HOLLOW_ARC = 0.4
CORNER_ARC = 0.14
# A sharper outward corner is a cuff or a cut. The base of the thumb bulges more than a forearm.
HAND_CORNER_RAD = np.radians(45)
FOREARM_CORNER_RAD = np.radians(25)
FOREARM_TAPER_RAD = np.radians(4)  # of each side


@dataclass(frozen=True)
class Neck:
    centre_xy: Floats
    width_px: float
    direction_xy: Floats  # toward the fingers
    forearm_px: float = 0  # how far both sides of the forearm could be followed
    flare: float = 0  # the width that it gains toward the elbow, over its length
    wobble: float = 0  # how far its sides stray from smooth curves, in wrist widths

    @property
    def has_arm(self) -> bool:
        """Whether enough of a smooth forearm shows to trust the measurement."""
        return self.forearm_px > 0.25 * self.width_px and self.wobble < 0.02 and self.flare < 0.5


def find_neck(
    outlines: list[Outline], palm_xy: Floats, radius_px: float, to_elbow_xy: Floats
) -> Neck | None:
    """Follow both sides of the limb from the palm, and measure it where they come closest."""
    start_xy = palm_xy + SIDES_START * radius_px * to_elbow_xy
    first, second = (_side(outlines, start_xy, radius_px, to_elbow_xy, way) for way in (1, -1))
    if min(len(first), len(second)) < 3:
        return None
    chords = length(first[:, None] - second) / radius_px
    middles_xy = (first[:, None] + second) / 2
    distances = length(middles_xy - palm_xy) / radius_px
    # A slim forearm is nearly as narrow for a long way, so the usual distance breaks the tie.
    # A weighted mean of the best chords moves less with noise than the single best.
    cost = chords + 0.8 * (distances - USUAL_DISTANCE) ** 2 + 0.2 * distances
    cost -= 1.2 * (_hollow(first, radius_px)[:, None] - _hollow(second, radius_px))
    weights = np.exp((cost.min() - cost) / 0.025)
    weights /= weights.sum()
    width = float((weights * chords).sum())
    if not WIDTH_RANGE[0] < width < WIDTH_RANGE[1]:
        return None
    width_px = width * radius_px
    centre_xy = np.tensordot(weights, middles_xy, 2)

    # A short forearm says little of its direction; the hand's own axis then counts for more.
    heading = 0.02 * unit(centre_xy - palm_xy)
    seen_px, forearm = [], []
    for way, side, share in (1, first, weights.sum(axis=1)), (-1, second, weights.sum(axis=0)):
        beyond_px = np.arange(len(side)) - share @ np.arange(len(side))
        seen_px.append(max(float(beyond_px[-1]), 0.5))
        forearm.append(side[beyond_px >= 0])
        emphasis = np.sin(np.pi * np.clip(beyond_px[1:] / (1.6 * width_px), 0, 1)) ** 0.5
        # The last stretch already bends into whatever ends it.
        emphasis *= np.clip((beyond_px[-1] - beyond_px[1:]) / (0.15 * width_px), 0, 1)
        run_xy = emphasis @ np.diff(side, axis=0) / width_px
        heading = heading + run_xy - way * FOREARM_TAPER_RAD * across(run_xy)
    # Where a strap ends the sides early, the limb may have gone on narrowing under it.
    cut_short = max(1 - min(seen_px) / (0.2 * width_px), 0)
    lacking_px = max(USUAL_DISTANCE * radius_px - math.dist(centre_xy, palm_xy), 0)
    centre_xy = centre_xy + cut_short * lacking_px * unit(heading)
    shape = _forearm_shape([(side - centre_xy) / width_px for side in forearm], unit(heading))
    return Neck(centre_xy, width_px, -unit(heading), min(seen_px), *shape)


def _forearm_shape(sides: list[Floats], to_elbow_xy: Floats) -> tuple[float, float]:
    """Give a forearm's flare and wobble, from its two sides in wrist widths."""
    flare = wobble = 0.0
    for side in sides:
        if len(side) < 6:
            return 0, 0
        along, aside = side @ to_elbow_xy, np.abs(side @ across(to_elbow_xy))
        terms = np.vander(along, 3)
        fitted = terms @ np.linalg.lstsq(terms, aside)[0]
        flare += (fitted[-1] - fitted[0]) / max(np.ptp(along), 0.1)
        wobble = max(wobble, float(np.std(aside - fitted)))
    return flare, wobble


def _hollow(side_xy: Floats, radius_px: float) -> Floats:
    """Measure how far each point lies aside of the line between its neighbours, in palm radii."""
    index, arc = np.arange(len(side_xy)), round(HOLLOW_ARC * radius_px)
    before, after = (side_xy.take(index + steps, axis=0, mode="clip") for steps in (-arc, arc))
    return cross(side_xy - before, unit(after - before)) / radius_px


def _side(
    outlines: list[Outline], start_xy: Floats, radius_px: float, to_elbow_xy: Floats, way: int
) -> Floats:
    """Trace one side toward the elbow, until the frame or a corner ends it."""
    nearest_px, found = 1.7 * radius_px, None
    for outline in outlines:
        offsets = outline.points_xy - start_xy
        out_px = way * offsets @ across(to_elbow_xy)
        level = np.flatnonzero((np.abs(offsets @ to_elbow_xy) < 0.75) & (out_px > 0))
        if level.size and out_px[level].min() < nearest_px:
            nearest_px, found = out_px[level].min(), (outline, level[out_px[level].argmin()])
    if found is None:
        return np.empty((0, 2))
    outline, start = found
    arc = max(round(CORNER_ARC * radius_px), 2)
    count = min(round(SIDES_LENGTH * radius_px), len(outline.points_xy) // 2)
    indices = (start + way * np.arange(-arc, count + arc)) % len(outline.points_xy)
    points_xy = outline.points_xy[indices]
    runs = points_xy[arc:] - points_xy[:-arc]
    before, after = runs[:-arc], runs[arc:]
    turn_rad = -way * np.arctan2(cross(before, after), (before * after).sum(axis=1))
    on_forearm = (points_xy[arc:-arc] - start_xy) @ to_elbow_xy > (1.1 - SIDES_START) * radius_px
    limit_rad = np.where(on_forearm, FOREARM_CORNER_RAD, HAND_CORNER_RAD)
    ended = (turn_rad > limit_rad) | outline.on_frame[indices[arc:-arc]]
    ended |= after @ to_elbow_xy < 0
    return points_xy[arc : arc + (int(ended.argmax()) if ended.any() else count)]
