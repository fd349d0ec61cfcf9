"""The shape of a forearm and hand, in wrist widths (see ``Canvas`` for the axes)."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Image
from .fields import Canvas, ramp, turned

_FAR = 1.0  # distances are not needed beyond this

# Index to little finger: knuckle across and along, length, radius, and degrees when spread.
_FINGERS = (
    (0.51, 1.43, 1.36, 0.158, 11.0),
    (0.16, 1.48, 1.50, 0.160, 0.0),
    (-0.18, 1.42, 1.41, 0.150, -10.0),
    (-0.49, 1.29, 1.13, 0.135, -25.0),
)
_PHALANGES = (0.48, 0.29, 0.23)
_TAPER = (1.1, 1.0, 0.87, 0.75)


@dataclass(frozen=True)
class Limb:
    """Digits are chains of discs, each row (across, along, radius), from the knuckle to the tip."""

    fingers: tuple[Floats, ...]
    thumb: Floats
    forearm_flare: float
    styloid: float  # height of the bump at the end of the ulna
    deviation_rad: float  # of the hand from the forearm, toward the little finger

    def forearm_half_width(self, along: np.ndarray) -> np.ndarray:
        toward_elbow = np.hypot(np.minimum(along, 0), 0.45) - 0.45
        return 0.5 + self.forearm_flare * np.tanh(toward_elbow / 2.2)

    def bend_rad(self, along: np.ndarray) -> np.ndarray:
        """The limb is drawn straight, then each point is turned about the wrist by this much."""
        return self.deviation_rad * ramp(along, -0.15, 0.7)

    def discs(self, forearm_length: float) -> Floats:
        """Cover the bent limb with discs, which is enough to lay two limbs side by side."""
        along = np.arange(0.6 - forearm_length, 0.5, 0.2)
        forearm = np.column_stack([np.zeros_like(along), along, self.forearm_half_width(along)])
        chains = (*self.fingers, self.thumb, np.array([[-0.3, 0.5, 0.36], self.fingers[-1][0]]))
        bones = [np.linspace(*ends, 6) for chain in chains for ends in pairwise(chain)]
        discs = np.concatenate([forearm, *bones])
        discs[:, :2] = turned(discs[:, :2], self.bend_rad(discs[:, 1]))
        return discs

    def distance(self, canvas: Canvas) -> Image:
        """Measure each pixel's distance from the straight limb's outline; negative inside."""
        body = self._forearm_and_palm(canvas)
        base, knuckle, *_ = self.thumb
        _join(body, canvas, base, knuckle * (1, 1, 0.88), blend=0.2)
        web = np.array([*(self.fingers[0][0, :2] * (0.9, 0.6)), 0.13])
        _join(body, canvas, knuckle * (1, 1, 0.6), web, blend=0.1)
        limb = body.copy()
        for chain in (*self.fingers, self.thumb[1:]):
            # Each digit blends into the palm but not into its neighbours.
            digit = np.full(canvas.shape, _FAR, np.float32)
            for start, end in pairwise(chain):
                _join(digit, canvas, start, end, blend=0.025)
            area = canvas.window(chain[:, :2].min(axis=0) - 0.5, chain[:, :2].max(axis=0) + 0.5)
            np.minimum(limb[area], _smooth_min(body[area], digit[area], 0.07), out=limb[area])
        return limb

    def _forearm_and_palm(self, canvas: Canvas) -> Image:
        across, along = canvas.across, canvas.along
        knuckles = np.array([finger[0] for finger in self.fingers[::-1]])
        little, index = knuckles[0].tolist(), knuckles[-1].tolist()
        half = self.forearm_half_width(along)
        radial = half + (index[0] + index[2] - 0.52) * ramp(along, 0, 1.1)
        ulnar = (
            half
            + (little[2] - little[0] - 0.52) * ramp(along, -0.05, 0.75)
            + 0.05 * np.exp(-(((along - 0.8) / 0.35) ** 2))
            + self.styloid * np.exp(-(((along + 0.22) / 0.13) ** 2))
        )
        arch = np.polyval(np.polyfit(knuckles[:, 0], knuckles[:, 1] + 0.2, 2), across.clip(-1, 1))
        sides = np.maximum(across - radial, -across - ulnar)
        return np.minimum(-_smooth_min(-sides, arch.astype(np.float32) - along, 0.2), _FAR)


def draw_limb(
    child: np.random.Generator, own: np.random.Generator, spread: float, *, thumb_out: bool = False
) -> Limb:
    """Draw proportions from the ``child``'s stream, and posture from this limb's ``own``."""
    breadth, palm, reach = (
        child.uniform(*span) for span in ((0.92, 1.12), (0.88, 1.1), (0.86, 1.08))
    )
    plumpness = breadth * child.uniform(0.9, 1.04)
    fingers = []
    for across, along, length, radius, fan_deg in _FINGERS:
        closed_deg = -5 * across
        heading_deg = closed_deg + spread * (fan_deg - closed_deg + own.normal(0, 2))
        fingers.append(
            _chain(
                (across * breadth, along * palm),
                np.multiply(_PHALANGES, length * reach * child.uniform(0.97, 1.03) - 0.1),
                heading_deg + np.cumsum(own.normal(0, 1.3, 3)) - across * np.array([0, 3, 6]),
                np.multiply(_TAPER, radius * plumpness),
            )
        )
    thumb_deg = 29 + 9 * spread + own.uniform(0, 12)
    deviation_deg = child.uniform(-6, 14) + own.uniform(-6, 6)
    if thumb_out:
        thumb_deg, deviation_deg = max(thumb_deg, 42), max(deviation_deg, 6)
    thumb = _chain(
        (0.25, 0.33 * palm),
        np.array([0.7 * palm, 0.5 * reach, 0.33 * reach]),
        thumb_deg + np.array([7, own.uniform(-7, 3), own.uniform(-12, 12)]),
        np.array([child.uniform(0.25, 0.3), *np.multiply((0.2, 0.168, 0.13), plumpness)]),
    )
    return Limb(
        tuple(fingers),
        thumb,
        forearm_flare=child.uniform(0.15, 0.32),
        styloid=child.uniform(0, 0.018),
        deviation_rad=math.radians(deviation_deg),
    )


def _chain(
    start: tuple[float, float], lengths: Floats, headings_deg: Floats, radii: Floats
) -> Floats:
    headings = np.radians(headings_deg)
    bones = lengths[:, None] * np.column_stack([np.sin(headings), np.cos(headings)])
    return np.column_stack([np.cumsum([start, *bones], axis=0), radii])


def _smooth_min(first: np.ndarray, second: np.ndarray, blend: float) -> Image:
    overlap = np.maximum(blend - np.abs(first - second), 0)
    return np.minimum(first, second) - overlap * overlap / (4 * blend)


def _join(distance: Image, canvas: Canvas, start: Floats, end: Floats, *, blend: float) -> None:
    """Add a tapering bone between two discs to a distance field, in place."""
    reach = max(start[2], end[2]) + blend + 0.15
    rows, cols = canvas.window(
        np.minimum(start, end)[:2] - reach, np.maximum(start, end)[:2] + reach
    )
    (x0, y0, radius), (dx, dy, growth) = start.tolist(), (end - start).tolist()
    x, y = canvas.across[:, cols] - x0, canvas.along[rows] - y0
    part = np.clip((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1)
    bone = np.sqrt((x - part * dx) ** 2 + (y - part * dy) ** 2) - radius - part * growth
    distance[rows, cols] = _smooth_min(distance[rows, cols], bone, blend)
