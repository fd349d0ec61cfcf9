"""An adult's hand that reaches over one of the child's wrists and withdraws."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from .fields import stream, turned
from .layer import Layer
from .layout import forearm_needed_px
from .limb import draw_limb
from .painting import paint_limb
from .scenario import COLS, ROWS, Drawn, Scenario

_VISIT_FRAMES = 50
_HAND_LENGTH = 3.6  # wrist widths, with room to spare


@dataclass(frozen=True)
class Adult:
    layer: Layer
    frames: range
    furthest: Floats  # pose
    travel_xy: Floats

    def pose(self, index: int) -> Floats:
        reached = math.sin(math.pi * (index - self.frames.start + 0.5) / len(self.frames))
        return self.furthest - (1 - reached) * np.array([*self.travel_xy, 0])


def draw_adult(scenario: Scenario, drawn: Drawn, wrist_poses: list[Floats]) -> Adult:
    rng = stream(scenario.seed, "adult")
    length = max(1, min(_VISIT_FRAMES, scenario.frames // 4))
    first = int(rng.integers(min(1, scenario.frames - length), scenario.frames - length + 1))
    poses = wrist_poses or [np.array([COLS / 2, ROWS / 2, 0])]
    target = poses[rng.integers(len(poses))]
    angle = target[2] + rng.choice([-1, 1]) * rng.uniform(1.3, 2.4)
    forward = turned(np.array([0.0, 1.0]), angle)
    width_px = 1.35 * drawn.wrist_width_px
    furthest = np.array([*(target[:2] - forward * 1.4 * width_px), angle])
    forearm_px = forearm_needed_px(furthest[None], width_px)

    person = replace(drawn, injury="none", skin_c=rng.uniform(31, 35), cold_fingers=0.1)
    sheet = paint_limb(
        Scenario(seed=int(rng.integers(2**62))),
        person,
        "right",
        draw_limb(rng, rng, rng.uniform(0, 0.5)),
        width_px=width_px,
        forearm_length=forearm_px / width_px,
        glows=False,
    )
    # Nearer the lens and always moving, this hand is never sharp.
    layer = Layer(sheet, drawn.blur_px + 2, supersampling=1)
    travel_xy = forward * (forearm_px + _HAND_LENGTH * width_px)
    return Adult(layer, range(first, first + length), furthest, travel_xy)
