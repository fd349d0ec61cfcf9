"""What really happened in a simulated recording."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Point
from ..wrist import Side, Wrist
from .scenario import Drawn, Injury, Scenario

TRUTH_VERSION = 1


@dataclass(frozen=True)
class WristTruth:
    """One wrist. Its centre and direction are those of frame 0."""

    side: Side
    centre_xy: Point
    width_px: float
    direction_xy: Point
    poses: tuple[tuple[float, float, float], ...]  # per frame: centre x, y and clockwise degrees
    smear_px: tuple[float, ...]
    smeared_frames: tuple[int, ...]
    occluded_frames: tuple[int, ...]

    def at(self, index: int) -> Wrist:
        x, y, angle_deg = self.poses[index]
        angle = math.radians(angle_deg)
        return Wrist(self.side, (x, y), self.width_px, (-math.sin(angle), math.cos(angle)))

    def motion(self, source: int, target: int) -> Floats:
        """The (2, 3) matrix that takes this limb's (x, y, 1) in one frame to (x, y) in another."""
        (*start, start_deg), (*end, end_deg) = self.poses[source], self.poses[target]
        turn = math.radians(end_deg - start_deg)
        rotation = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
        return np.column_stack([rotation, end - rotation @ start])


@dataclass(frozen=True)
class Truth:
    scenario: Scenario
    drawn: Drawn
    wrists: dict[Side, WristTruth]
    frozen_frames: tuple[int, ...]  # repeats of the frame before
    level_k: tuple[float, ...]  # per frame: the camera's offset, which steps after each freeze
    ceiling_c: float | None  # a saturated sensor measures nothing above this

    @property
    def injured(self) -> Side:
        return self.drawn.injured

    @property
    def injury(self) -> Injury:
        return self.drawn.injury

    def sound_frames(self, side: Side) -> tuple[int, ...]:
        """The frames that belong in this wrist's average."""
        wrist = self.wrists[side]
        spoilt = {*wrist.smeared_frames, *wrist.occluded_frames, *self.frozen_frames}
        return tuple(index for index in range(self.scenario.frames) if index not in spoilt)

    def to_json(self) -> dict[str, Any]:
        head = {"version": TRUTH_VERSION, "injured": self.injured, "injury": self.injury}
        return head | asdict(self)
