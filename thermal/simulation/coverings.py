"""Things worn on a limb."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Image
from .fields import Canvas, ramp


@dataclass(frozen=True)
class Covering:
    distance: Image  # from its outline, in wrist widths; negative inside
    warmth: Image | float  # 0 at the table's temperature, 1 at the skin's


def sleeve(canvas: Canvas, limb_distance: Image, rng: np.random.Generator) -> Covering:
    cuff = -rng.uniform(1.15, 1.5) + rng.uniform(-0.2, 0.2) * canvas.across
    folds = canvas.mottle(rng, 0.4, 0.35)
    slack = rng.uniform(0.05, 0.14) + 0.015 * folds
    distance = np.maximum(limb_distance - slack, canvas.along - cuff + 0.01 * folds)
    lying_on_skin = 0.6 + 0.4 * ramp(limb_distance, 0.1, -0.3)
    return Covering(distance, (rng.uniform(0.3, 0.65) + 0.06 * folds) * lying_on_skin)


def band(canvas: Canvas, limb_distance: Image, rng: np.random.Generator) -> Covering:
    """A thin bracelet or a hair band."""
    middle = rng.uniform(-0.6, 0) + rng.uniform(-0.15, 0.15) * canvas.across
    strap = np.abs(canvas.along - middle - 0.15 * canvas.across**2) - rng.uniform(0.025, 0.06)
    return Covering(np.maximum(limb_distance - 0.025, strap), rng.uniform(0.35, 0.7))


def watch(canvas: Canvas, limb_distance: Image, rng: np.random.Generator) -> Covering:
    along = canvas.along - rng.uniform(-0.6, -0.15)
    strap = np.maximum(limb_distance - 0.04, np.abs(along) - rng.uniform(0.12, 0.19))
    face = np.hypot(canvas.across - rng.uniform(-0.1, 0.1), along) - rng.uniform(0.24, 0.33)
    strap_warmth, face_warmth = rng.uniform(0.3, 0.6), rng.uniform(0.1, 0.65)
    warmth = strap_warmth + (face_warmth - strap_warmth) * ramp(face, 0.02, -0.04)
    return Covering(np.minimum(strap, face), warmth)


def splint(canvas: Canvas, limb_distance: Image, rng: np.random.Generator) -> Covering:
    ends = np.maximum(canvas.along - rng.uniform(0.7, 1.1), -rng.uniform(1.5, 2.2) - canvas.along)
    straps = ramp(np.sin(canvas.along * rng.uniform(6, 9) + rng.uniform(0, 7)), 0.2, 0.6)
    warmth = rng.uniform(0.3, 0.55) - 0.13 * straps + 0.03 * canvas.mottle(rng, 0.25)
    return Covering(np.maximum(limb_distance - 0.07, ends), warmth)


ON_THE_WRIST = {"band": band, "watch": watch, "splint": splint}
