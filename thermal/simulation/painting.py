"""Put a limb's shape, skin and coverings together on one sheet."""

import cv2
import numpy as np

from ..arrays import Image
from ..wrist import Side
from .coverings import ON_THE_WRIST, sleeve
from .fields import Canvas, blurred, ramp, stream
from .layer import Sheet
from .limb import Limb
from .scenario import Drawn, Scenario
from .skin import add_injury, apply_ice, healthy_skin_c

_MARGIN = 0.3  # wrist widths of room for the glow round a limb


def paint_limb(
    scenario: Scenario,
    drawn: Drawn,
    side: Side,
    limb: Limb,
    *,
    width_px: float,
    forearm_length: float,
    glows: bool = True,
) -> Sheet:
    """Paint one of the child's limbs, with ``forearm_length`` wrist widths of forearm."""
    seed, hurt = scenario.seed, side == drawn.injured
    canvas = _canvas_for(limb, width_px, forearm_length, _MARGIN + 3 * drawn.blur_px / width_px)
    distance = limb.distance(canvas)
    child, own = stream(seed, "skin"), stream(seed, f"{side} skin")
    surface_c = healthy_skin_c(canvas, limb, distance, drawn, child, own, palm_up=scenario.palm_up)
    if hurt:
        add_injury(surface_c, canvas, drawn.injury, stream(seed, "injury"))
    if hurt and scenario.fault == "iced":
        apply_ice(surface_c, canvas, stream(seed, "ice"))

    opacity = skin = _inside(distance, width_px)
    glow_c = surface_c * opacity
    worn = [sleeve] if scenario.sleeves else []
    if hurt and scenario.fault in ON_THE_WRIST:
        worn.append(ON_THE_WRIST[scenario.fault])
    for wear in worn:
        covering = wear(canvas, distance, stream(seed, f"{side} {wear.__name__}"))
        cover = _inside(covering.distance, width_px)
        cover_c = drawn.table_c + covering.warmth * (drawn.skin_c - drawn.table_c)
        glow_c += cover * (cover_c - glow_c)
        opacity, skin = opacity + cover * (1 - opacity), skin * (1 - cover)
    if glows:
        reflected_k = blurred(glow_c - drawn.table_c * opacity, 0.08 * width_px)
        glow_c += stream(seed, "gloss").uniform(0.08, 0.25) * reflected_k * (1 - opacity)

    bend = limb.bend_rad(canvas.along)
    cos, sin = np.cos(bend) * width_px, np.sin(bend) * width_px
    wrist_xy = np.rint(-canvas.corner * width_px)
    x = cos * canvas.across + (sin * canvas.along + float(wrist_xy[0]))
    y = (cos * canvas.along + float(wrist_xy[1])) - sin * canvas.across
    if is_mirrored(side, scenario.palm_up):
        x, y = x[:, ::-1].copy(), y[:, ::-1].copy()
        wrist_xy[0] = canvas.shape[1] - 1 - wrist_xy[0]
    glow_c, opacity, skin = (
        np.asarray(cv2.remap(image, x, y, cv2.INTER_LINEAR), np.float32)
        for image in (glow_c, opacity, skin)
    )
    return Sheet(glow_c, opacity, skin, wrist_xy, width_px)


def is_mirrored(side: Side, palm_up: bool) -> bool:
    """Say whether, with the fingers pointing down, the thumb is on the picture's left."""
    return (side == "left") != palm_up


def _canvas_for(limb: Limb, width_px: float, forearm_length: float, margin: float) -> Canvas:
    discs = np.concatenate([limb.discs(8), limb.thumb, *limb.fingers])  # bent and straight
    low = (discs[:, :2] - discs[:, 2:]).min(axis=0) - margin
    high = (discs[:, :2] + discs[:, 2:]).max(axis=0) + margin
    return Canvas.covering((low[0], -forearm_length), (high[0], high[1]), width_px)


def _inside(distance: Image, width_px: float) -> Image:
    return ramp(distance, 0.8 / width_px, -0.8 / width_px)
