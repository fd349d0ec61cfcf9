"""Where the limbs rest on the table before they move."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..wrist import SIDES, Side
from .fields import stream, turned
from .limb import Limb, draw_limb
from .painting import is_mirrored
from .scenario import COLS, ROWS, Drawn, Scenario

FRAME_CENTRE_XY = np.array([COLS - 1, ROWS - 1]) / 2
_FOREARM_IN_VIEW = 1.5  # wrist widths; where the picture is too small, the fingertips give way
_SHORT_FOREARM = (0.7, 1.0)


@dataclass(frozen=True)
class Resting:
    limb: Limb
    width_px: float
    pose: Floats  # as ``Layer`` takes it


def lay_out(scenario: Scenario, drawn: Drawn) -> dict[Side, Resting]:
    """Rest the hands side by side, as a seated child does, then aim the camera at them."""
    if not scenario.sides:
        return {}
    rng = stream(scenario.seed, "layout")
    inward_deg, gap = rng.uniform(-2, 16), rng.uniform(0.25, 0.9)
    # Forearms that part widely would leave the picture by its short side.
    inward_deg *= 1 - 0.7 * min(1, 1.5 * abs(math.sin(math.radians(drawn.angle_deg))))
    limbs, widths_px, poses, discs = {}, {}, {}, {}
    for side in SIDES:
        limbs[side] = limb = draw_limb(
            stream(scenario.seed, "proportions"),
            stream(scenario.seed, f"{side} posture"),
            drawn.finger_spread,
            thumb_out=scenario.touching_thumbs,
        )
        widths_px[side] = drawn.wrist_width_px * rng.uniform(0.98, 1.02)
        turn_deg, lead = inward_deg + rng.uniform(-6, 6), rng.uniform(-0.15, 0.15)
        if scenario.touching_thumbs:
            turn_deg, lead = min(turn_deg, math.degrees(limb.deviation_rad)), 0
        angle = math.radians(turn_deg) * (1 if side == "left" else -1)
        poses[side] = np.array([0, lead * widths_px[side], angle])
        discs[side] = limb.discs(_FOREARM_IN_VIEW + 0.3 * scenario.sleeves) * widths_px[side]
        discs[side][:, 0] *= -1 if is_mirrored(side, scenario.palm_up) else 1
        discs[side][:, :2] = turned(discs[side][:, :2], angle) + poses[side][:2]

    angle = math.radians(drawn.angle_deg)
    touching_px = _touching_shift_px(discs["right"], discs["left"])
    span_px = np.ptp(np.concatenate([discs["right"][:, 0], discs["left"][:, 0] + touching_px]))
    room_px = _chord_px(angle) - span_px - 0.7 * drawn.wrist_width_px
    gap_px = max(min(gap * drawn.wrist_width_px, room_px), 0.15 * drawn.wrist_width_px)
    shift_px = touching_px + (-3 if scenario.touching_thumbs else gap_px)
    poses["left"][0] += shift_px
    discs["left"][:, 0] += shift_px

    for side in SIDES:
        poses[side] = np.array([*turned(poses[side][:2], angle), poses[side][2] + angle])
        discs[side][:, :2] = turned(discs[side][:, :2], angle)
    seen = np.concatenate([discs[side] for side in scenario.sides])
    wrists = np.array([poses[side] for side in scenario.sides])
    margin_px = 15 + 30 * (scenario.motion == "restless") + 10 * scenario.hand_held
    offset_xy = _aim(seen, wrists, drawn.wrist_width_px, margin_px, rng)
    if scenario.short_forearm:
        backward = turned(np.array([0.0, -1.0]), angle)
        in_view_px = min(_to_border_px(wrist[:2] + offset_xy, backward) for wrist in wrists)
        offset_xy += backward * (in_view_px - rng.uniform(*_SHORT_FOREARM) * drawn.wrist_width_px)
    return {
        side: Resting(limbs[side], widths_px[side], poses[side] + [*offset_xy, 0])
        for side in scenario.sides
    }


def forearm_needed_px(poses: Floats, width_px: float) -> float:
    """Find a length of forearm whose end is out of the picture at all of (n, 3) ``poses``."""
    lengths_px = np.arange(width_px, math.hypot(ROWS, COLS) + width_px, 8)
    ends = np.stack(np.meshgrid(np.linspace(-1.2, 1.2, 7) * width_px, -lengths_px), axis=-1)
    some = poses[:: max(1, len(poses) // 60)]
    ends_xy = turned(ends[:, :, None], some[:, 2]) + some[:, :2]
    in_view = (np.abs(ends_xy - FRAME_CENTRE_XY) < FRAME_CENTRE_XY + 30).all(axis=-1)
    return float(lengths_px[in_view.any(axis=(1, 2))].max(initial=width_px)) + 16


def _touching_shift_px(first: Floats, second: Floats) -> float:
    """How far to the right the second set of discs must go to just clear the first."""
    dx, dy = (first[:, None, :2] - second[None, :, :2]).transpose(2, 0, 1)
    overlap = (first[:, None, 2] + second[None, :, 2]) ** 2 - dy**2
    return float((dx + np.sqrt(overlap.clip(0)))[overlap > 0].max())


def _chord_px(angle_rad: float) -> float:
    return 2 * _to_border_px(FRAME_CENTRE_XY, turned(np.array([1.0, 0.0]), angle_rad))


def _to_border_px(start_xy: Floats, direction_xy: Floats) -> float:
    ahead_px = FRAME_CENTRE_XY - np.sign(direction_xy) * (start_xy - FRAME_CENTRE_XY)
    return float((ahead_px / np.maximum(np.abs(direction_xy), 1e-9)).min())


def _aim(
    discs: Floats, wrists: Floats, width_px: float, margin_px: float, rng: np.random.Generator
) -> Floats:
    """Find a shift that shows the whole hands if it can, and the wrists in any case."""
    size_xy = 2 * FRAME_CENTRE_XY
    least = -(discs[:, :2] - discs[:, 2:]).min(axis=0)
    most = size_xy - (discs[:, :2] + discs[:, 2:]).max(axis=0)
    offset_xy = least + rng.uniform(0.25, 0.75, 2) * (most - least)
    strip = width_px * np.array([[x, y] for x in (-0.6, 0.6) for y in (-1.2, 0.6)])
    strips = (turned(strip[:, None], wrists[:, 2]) + wrists[:, :2]).reshape(-1, 2)
    least, most = margin_px - strips.min(axis=0), size_xy - margin_px - strips.max(axis=0)
    return np.where(least <= most, np.clip(offset_xy, least, most), (least + most) / 2)
