"""The temperature of a limb's skin. Every amount here is an assumption; see docs/simulator.md."""

import numpy as np

from ..arrays import Floats, Image
from .fields import Canvas, blurred, log_uniform, ramp
from .limb import Limb
from .scenario import Drawn, Injury

_VEIN_STEP = 0.04
_VEIN_LENGTH = 12.0  # longer than any forearm in view


def healthy_skin_c(
    canvas: Canvas,
    limb: Limb,
    distance: Image,
    drawn: Drawn,
    child: np.random.Generator,
    own: np.random.Generator,
    *,
    palm_up: bool,
) -> Image:
    """Paint the straight limb. The ``child``'s stream sets what both limbs have in common."""
    along = canvas.along
    relief_k = log_uniform(child, 0.025, 0.36)  # from plump, even skin to thin, blotchy skin
    hand_k = float(np.clip(child.laplace(0.2, 0.7), -1.8, 2.4)) + own.normal(0, 0.1)
    hand_k *= min(1, relief_k / 0.1)
    skin = canvas.mottle(own, 0.5, 1.6).copy()
    skin += 0.45 * canvas.mottle(own, 0.15, 1.5)
    skin *= relief_k
    skin += 0.02 * canvas.mottle(own, 0.06)
    skin += drawn.skin_c + own.normal(0, 0.15) + hand_k * (ramp(along, -0.9, 0.9) - 0.4)
    skin += child.uniform(-0.2, 0.6) * ramp(along, -0.8, -3.5)

    _add_landmarks(skin, canvas, limb, child, own, relief_k, palm_up=palm_up)
    veins = canvas.strokes(_vein_paths(limb, own), child.uniform(0.028, 0.055))
    skin += drawn.veins_k * veins * (ramp(along, 0.4, -0.3) if palm_up else ramp(along, 1.4, 0.9))

    chill = min(drawn.cold_fingers * own.uniform(1, 1.15), 1)
    reach = np.sqrt(along.clip(0) ** 2 + 1.6 * canvas.across.clip(0) ** 2)
    skin += chill * ramp(reach, 0.9, 2.9 - 0.6 * chill) * (drawn.table_c - skin)

    # Skin that curves away from the camera emits less and reflects more of the room.
    depth = np.maximum(-distance, 0)
    rim = child.uniform(0.07, 0.14) * np.exp(depth * (-1 / child.uniform(0.03, 0.055)))
    roundness = child.uniform(0.01, 0.07) * blurred(ramp(depth, 0.5, 0) ** 2, 0.04 * canvas.unit_px)
    skin += (rim + roundness) * (drawn.table_c - skin)
    return skin


def add_injury(skin: Image, canvas: Canvas, injury: Injury, rng: np.random.Generator) -> None:
    """Warm the wrist in place: a broad flush, and a focus that is stronger in most fractures."""
    if injury == "none":
        return
    fracture = injury == "fracture"
    centre = (rng.uniform(-0.08, 0.22), rng.uniform(-0.55, -0.1) + (0 if fracture else 0.15))
    flush_k = max(rng.normal(0.4 if fracture else 0.3, 0.2), 0)
    focus_k = rng.lognormal(np.log(0.9 if fracture else 0.27), 0.55)
    sigma = rng.uniform(0.1, 0.23) if fracture else rng.uniform(0.18, 0.34)
    canvas.add_spot(skin, centre, (0.8, 1.0), flush_k)
    canvas.add_spot(skin, centre, (sigma, sigma * rng.uniform(1, 1.4)), min(focus_k, 2.5))


def apply_ice(skin: Image, canvas: Canvas, rng: np.random.Generator) -> None:
    """Chill the patch on which an ice pack lay, in place."""
    patch = np.zeros(canvas.shape, np.float32)
    canvas.add_spot(patch, (rng.uniform(-0.1, 0.1), rng.uniform(-0.5, 0)), (0.55, 0.65), 1.3)
    patch *= 1 + 0.08 * canvas.mottle(rng, 0.35)
    skin += ramp(patch, 0, 1.1) * (rng.uniform(14, 23) - skin)


def _add_landmarks(
    skin: Image,
    canvas: Canvas,
    limb: Limb,
    child: np.random.Generator,
    own: np.random.Generator,
    relief_k: float,
    *,
    palm_up: bool,
) -> None:
    bone_k, tip_k = child.uniform(0.25, 0.8), child.uniform(-0.3, 1.0)
    for digit in (*limb.fingers, limb.thumb[1:]):
        canvas.add_spot(skin, digit[0, :2], (0.1, 0.15), -bone_k * own.uniform(0.6, 1.2))
        canvas.add_spot(skin, digit[1, :2], (0.11, 0.09), -0.6 * bone_k * own.uniform(0.5, 1.2))
        canvas.add_spot(skin, digit[-1, :2], (0.12, 0.17), tip_k * own.uniform(0.6, 1.2))
        canvas.add_spot(skin, digit[-2, :2], (0.16, 0.45), own.normal(0, 0.25))
    knuckles = np.array([finger[0, :2] for finger in limb.fingers])
    for web in (knuckles[1:] + knuckles[:-1]) / 2:
        canvas.add_spot(skin, (web[0], web[1] + 0.16), (0.08, 0.16), own.uniform(0.2, 0.6))
    canvas.add_spot(skin, (0.5, 0.8), (0.2, 0.28), child.uniform(0.2, 0.9))  # the thumb's muscles
    canvas.add_spot(skin, (-0.33, -0.2), (0.13, 0.16), -relief_k * child.uniform(0.5, 3))  # ulna
    for _ in range(14):  # small arteries that reach the skin
        place = (own.uniform(-0.5, 0.5), own.uniform(-4, 1.2))
        sigma, warmth_k = own.uniform(0.05, 0.12), (0.15 + relief_k) * own.exponential(1)
        canvas.add_spot(skin, place, (sigma, 1.3 * sigma), min(warmth_k, 1.5))

    if palm_up:
        canvas.add_spot(skin, (0, 0.85), (0.3, 0.35), child.uniform(0.3, 1.0))
        for artery in (0.3, -0.28):
            canvas.add_spot(skin, (artery, -0.3), (0.07, 0.6), relief_k * own.uniform(1, 3))
        tendons = [(np.array([[across, -1.6], [across, 0.1]]), 0.8) for across in (0, 0.14)]
    else:
        tendons = [
            (np.array([(0.2 * x, -0.3), (0.35 * x, 0.3), (x, y)]), own.uniform(0.5, 1))
            for x, y in knuckles
        ]
    fade = ramp(canvas.along, -1.6, -0.4) if palm_up else ramp(canvas.along, -0.3, 0.8)
    skin -= (0.05 + 1.2 * relief_k) * fade * canvas.strokes(tendons, 0.04)


def _vein_paths(limb: Limb, rng: np.random.Generator) -> list[tuple[Floats, float]]:
    """Veins rise between the knuckles and gather into trunks that wander up the forearm."""
    along = np.arange(1.5, -_VEIN_LENGTH, -_VEIN_STEP)

    def wander() -> Floats:
        waves = rng.uniform((1, 2.5, 6), (2.5, 5, 10))
        return np.sin(along[:, None] * waves + rng.uniform(0, 7, 3)) @ (0.09, 0.045, 0.015)

    fan = 2 * limb.forearm_half_width(along) + 0.3 * ramp(along, 0, 1.3)
    trunks = [fan * (place + rng.normal(0, 0.05) + wander()) for place in (0.25, -0.22)]
    paths = []
    for start in (0.85, 0.36, 0.0, -0.36, rng.uniform(-0.3, 0.3)):
        trunk = trunks[int(start + rng.normal(0, 0.05) < 0)]
        meeting = rng.uniform(-2.2, 0.4)
        branch = start * (0.55 + 0.45 * ramp(along, 0, 1.3)) + wander()
        branch += (trunk - branch) * ramp(along, meeting + 1.1, meeting)
        paths.append((np.column_stack([branch, along])[along > meeting], rng.uniform(0.35, 0.8)))
    for trunk, strength in zip(trunks, rng.permutation([1, rng.uniform(0.5, 1)]), strict=True):
        paths.append((np.column_stack([trunk, along]), strength))
    return paths
