"""The table under the hands, and what lies on it."""

import math

import cv2
import numpy as np

from ..arrays import Floats, Image
from .fields import blurred, mottle, ramp, stream
from .layer import Layer
from .layout import FRAME_CENTRE_XY
from .motion import carried
from .scenario import COLS, ROWS, Drawn, Scenario


def paint_table(scenario: Scenario, drawn: Drawn, resting: list[tuple[Layer, Floats]]) -> Image:
    """Paint the table as frame 0 would see it without the limbs, each given as (layer, pose)."""
    rng, shape = stream(scenario.seed, "table"), (ROWS, COLS)
    table_c = rng.uniform(0.08, 0.3) * mottle(rng, shape, 220)
    table_c += rng.uniform(0.02, 0.08) * mottle(rng, shape, 22, rng.uniform(0.4, 2.5))
    table_c += rng.uniform(0.01, 0.03) * mottle(rng, shape, 7)
    table_c += drawn.table_c

    halo, print_side = rng.uniform(0.08, 0.22), rng.integers(2)
    for number, (layer, pose) in enumerate(resting):
        sheet = layer.sheet
        excess_k = layer.placed(sheet.glow_c - drawn.table_c * sheet.opacity, pose, shape)
        table_c += halo * blurred(excess_k, 0.35 * sheet.width_px)
        if scenario.handprint and number == print_side % len(resting):
            table_c += _handprint_k(layer, pose, drawn, stream(scenario.seed, "handprint"))
    if scenario.fault == "objects":
        _add_objects(table_c, drawn, stream(scenario.seed, "objects"))
    return table_c


def shaken(table_c: Image, shake: Floats) -> Image:
    """Show the table through a camera that has shifted and turned."""
    cos, sin = math.cos(shake[2]), math.sin(shake[2])
    x, y = carried(-FRAME_CENTRE_XY, shake) + FRAME_CENTRE_XY
    matrix = np.array([[cos, -sin, x], [sin, cos, y]])
    moved = cv2.warpAffine(table_c, matrix, (COLS, ROWS), borderMode=cv2.BORDER_REFLECT)
    return np.asarray(moved, np.float32)


def _handprint_k(layer: Layer, pose: Floats, drawn: Drawn, rng: np.random.Generator) -> Image:
    """The warmth left where this hand lay a moment ago, in the freest of a few places nearby."""
    sheet, shape = layer.sheet, (ROWS, COLS)
    along = (np.arange(len(sheet.skin), dtype=np.float32) - sheet.wrist_xy[1]) / sheet.width_px
    pressed = sheet.skin * ramp(along, -0.9, 0.4).astype(np.float32)[:, None]
    shifts = np.column_stack([rng.uniform(-1.6, 1.6, (4, 2)), rng.uniform(-0.5, 0.5, 4)])
    places = pose + shifts * (sheet.width_px, sheet.width_px, 1)
    free = 1 - layer.placed(sheet.opacity, pose, shape)
    prints = [layer.placed(pressed, place, shape) for place in places]
    plainest = max(prints, key=lambda trace: float((trace * free).sum()))
    warmth_k = rng.uniform(0.25, 0.5) * (drawn.skin_c - drawn.table_c)
    return warmth_k * blurred(plainest, 0.06 * sheet.width_px)


def _add_objects(table_c: Image, drawn: Drawn, rng: np.random.Generator) -> None:
    """Scatter things as warm as skin: a mug, a phone, a pipe, a heat pack, a bottle with a neck."""
    for kind in rng.permutation(5)[: rng.integers(2, 5)]:
        ink = np.zeros((ROWS, COLS), np.uint8)
        pose = np.array([*rng.uniform((90, 80), (COLS - 90, ROWS - 80)), rng.uniform(0, 7)])
        outline_xy = carried(_object_outline(int(kind), rng) * rng.uniform(40, 65), pose)
        cv2.fillPoly(ink, [np.rint(outline_xy).astype(np.int32)], (255,), cv2.LINE_AA)
        opacity = blurred(ink.astype(np.float32) / 255, drawn.blur_px)
        object_c = rng.uniform(29, 38) + rng.uniform(0.1, 0.6) * mottle(rng, ink.shape, 45)
        table_c += 0.15 * blurred(opacity * (object_c - table_c), 18)
        table_c += opacity * (object_c - table_c)


def _object_outline(kind: int, rng: np.random.Generator) -> Floats:
    around = np.linspace(0, 2 * math.pi, 90, endpoint=False)
    circle = np.column_stack([np.cos(around), np.sin(around)])
    rounded_square = np.sign(circle) * np.abs(circle) ** 0.25
    lumps = 1.6 + np.sin(around[:, None] * (2, 3, 5) + rng.uniform(0, 7, 3)) @ (0.3, 0.2, 0.1)
    neck = 0.7 + 0.3 * np.tanh(4 * (rounded_square[:, 1] + 0.3))
    return (
        circle * np.where(around < 0.35, 1.5, 1)[:, None],
        rounded_square * (0.9, 1.9),
        rounded_square * (0.7, 14),
        circle * lumps[:, None],
        rounded_square * np.column_stack([neck, np.full(90, 2.8)]),
    )[kind]
