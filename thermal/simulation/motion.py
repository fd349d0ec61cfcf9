"""How hands and the camera move. Time is counted in frames, and may be fractional."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..wrist import Side
from .fields import stream, turned
from .layout import FRAME_CENTRE_XY
from .scenario import FRAME_RATE_HZ, Scenario

EXPOSURE_FRAMES = 0.5
SMEARED_PX = 1.0  # a frame is smeared when part of the wrist travels this far during the exposure

_CLIP_FRAMES = 300  # drift, turn and the number of jerks are stated for a clip of this length
_DRIFT_PX_TURN_DEG_TREMOR_PX = {"still": (0, 0, 0), "calm": (3, 1, 0.12), "restless": (15, 5, 0.2)}
_RESTLESS_JERKS = 6
_JERK_FRAMES = 14  # the longest that one takes, there and back


@dataclass(frozen=True)
class Sway:
    """A sum of slow waves in each of three channels, which is zero at time 0."""

    amplitudes: Floats  # (waves, 3), like the others
    rates_rad: Floats
    phases_rad: Floats

    @classmethod
    def drawn(
        cls,
        rng: np.random.Generator,
        band_hz: tuple[float, float],
        shift_px: float,
        turn_deg: float,
    ) -> "Sway":
        """Draw (x, y, angle) waves that reach ``shift_px`` and ``turn_deg`` within one clip."""
        rates_rad = rng.uniform(*band_hz, (4, 3)) * 2 * math.pi / FRAME_RATE_HZ
        raw = cls(1 / rates_rad, rates_rad, rng.uniform(0, 2 * math.pi, (4, 3)))
        x, y, angle = raw.at(np.arange(_CLIP_FRAMES, dtype=float)).T
        shift = shift_px / np.hypot(x, y).max()
        gains = (shift, shift, math.radians(turn_deg) / np.abs(angle).max())
        return cls(raw.amplitudes * gains, rates_rad, raw.phases_rad)

    def at(self, times: Floats) -> Floats:
        waves = np.sin(times[:, None, None] * self.rates_rad + self.phases_rad)
        return ((waves - np.sin(self.phases_rad)) * self.amplitudes).sum(axis=1)


@dataclass(frozen=True)
class Dash:
    """A quick move. It starts and ends between exposures, so no frame is only half caught."""

    first_frame: int
    frames: int
    change: Floats

    def at(self, times: Floats) -> Floats:
        part = np.clip((times - self.first_frame + 0.5) / self.frames, 0, 1)
        return (part * part * (3 - 2 * part))[:, None] * self.change


@dataclass(frozen=True)
class Path:
    """The pose of a limb through time, as a moving camera sees it."""

    rest: Floats
    moves: tuple[Sway | Dash, ...]
    camera: Sway | None

    def at(self, times: Floats) -> Floats:
        poses = np.tile(self.rest, (len(times), 1))
        for move in self.moves:
            poses += move.at(times)
        if self.camera is not None:
            shake = self.camera.at(times)
            poses[:, :2] = turned(poses[:, :2] - FRAME_CENTRE_XY, shake[:, 2]) + FRAME_CENTRE_XY
            poses += shake
        return poses

    def smear_px(self, times: Floats, points_xy: Floats) -> Floats:
        """The furthest that any of the limb's (n, 2) points travels during each exposure."""
        start, end = (self.at(times + sign * EXPOSURE_FRAMES / 2) for sign in (-1, 1))
        travel = carried(points_xy[:, None], end) - carried(points_xy[:, None], start)
        return np.linalg.norm(travel, axis=-1).max(axis=0)


def carried(points_xy: Floats, poses: Floats) -> Floats:
    """Carry points from a limb's own pixels into the frame."""
    return turned(points_xy, poses[..., 2]) + poses[..., :2]


def camera_shake(scenario: Scenario) -> Sway | None:
    if not scenario.hand_held:
        return None
    return Sway.drawn(stream(scenario.seed, "camera"), (0.08, 0.7), 10, 1.2)


def hand_path(scenario: Scenario, side: Side, rest: Floats, camera: Sway | None) -> Path:
    rng = stream(scenario.seed, f"{side} motion")
    drift_px, turn_deg, tremor_px = _DRIFT_PX_TURN_DEG_TREMOR_PX[scenario.motion]
    drift = Sway.drawn(rng, (0.03, 0.16), drift_px, turn_deg)
    tremor = Sway.drawn(rng, (3, 9), 2 * tremor_px, 0.2 * tremor_px)
    return Path(rest, (drift, tremor, *_jerks(scenario, rng)), camera)


def finger_motion(scenario: Scenario, side: Side) -> Sway | None:
    """The fan, sway and curl of the fingers, as ``Layer`` takes them."""
    if not scenario.moving_fingers:
        return None
    return Sway.drawn(stream(scenario.seed, f"{side} fingers"), (0.3, 1.2), 0.16, 12)


def _jerks(scenario: Scenario, rng: np.random.Generator) -> list[Dash]:
    count = scenario.jerks
    if count is None:
        usual = math.ceil(_RESTLESS_JERKS * scenario.frames / _CLIP_FRAMES)
        count = usual if scenario.motion == "restless" else 0
    firsts = spaced_starts(rng, count, _JERK_FRAMES, scenario.frames)
    dashes, settled = [], np.zeros(3)
    for number, first in enumerate(firsts):
        frames, change = _dash(rng)
        if number % 2 == 1:  # the hand stays where it lands, though never far from where it began
            change *= np.where(
                [change[:2] @ settled[:2] > 0] * 2 + [change[2] * settled[2] > 0], -1, 1
            )
            settled += change
        else:
            dashes.append(Dash(first + frames + int(rng.integers(0, 4)), frames, -change))
        dashes.append(Dash(first, frames, change))
    if scenario.smeared_start:
        dashes.append(Dash(-1, 3, _dash(rng, frames=3)[1]))
    return dashes


def _dash(rng: np.random.Generator, frames: int | None = None) -> tuple[int, Floats]:
    frames = frames or int(rng.integers(2, 5))
    shift_xy = turned(np.array([frames * rng.uniform(4.8, 6), 0]), rng.uniform(0, 2 * math.pi))
    return frames, np.array([*shift_xy, math.radians(rng.uniform(-2, 2))])


def spaced_starts(rng: np.random.Generator, count: int, length: int, frames: int) -> list[int]:
    """Start as many of ``count`` events as fit, apart from each other and after frame 1."""
    count = min(count, (frames - 2) // length)
    if count <= 0:
        return []
    spare = np.sort(rng.integers(0, frames - 2 - count * length + 1, count))
    return (2 + spare + length * np.arange(count)).tolist()
