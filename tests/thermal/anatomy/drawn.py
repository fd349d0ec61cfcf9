"""Hands drawn from capsules and ellipses, which share no code or proportion with the simulator."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from wristscan.app.analysis import read_view
from wristscan.thermal import finish

from .pictures import Known

SHAPE = 480, 640
STYLES = "crude", "blocky", "natural"
FAULT_CODES = {
    "hot spot": None,
    "defocus": "out-of-focus",
    "lens defocus": "out-of-focus",
    "ice": "cold-skin",
    **dict.fromkeys(("watch", "band", "plaster", "splint", "sleeve"), "covered"),
    **dict.fromkeys(("clipped", "unmeasured"), "saturated"),
}


@dataclass
class Drawing:
    picture_c: np.ndarray
    knowns: list[Known]
    table_c: float


def still(picture_c):
    """Read a picture from a file, as an analysis does."""
    with TemporaryDirectory() as folder:
        np.save(path := Path(folder, "still.npy"), picture_c.astype(np.float32))
        return finish(read_view(path))


def capsule(x, y, start, end, start_radius, end_radius):
    """The depth inside a rod with round ends; negative outside."""
    (x0, y0), (dx, dy) = start, np.subtract(end, start).tolist()
    share = np.clip(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0, 1)
    radius = start_radius + share * (end_radius - start_radius)
    return radius - np.hypot(x - x0 - share * dx, y - y0 - share * dy)


def blend(first, second, softness):
    overlap = np.maximum(softness - np.abs(first - second), 0)
    return np.maximum(first, second) + overlap**2 / (4 * softness + 1e-9)


def hand_depth(x, y, style, rng):
    """In wrist widths, with the wrist at the origin, fingers toward +y and the thumb toward +x."""
    draw = rng.uniform
    half, palm_length = draw(0.68, 0.85), draw(1.55, 1.95)
    softness = draw(0.1, 0.3) if style == "natural" else 0
    flare = draw(0, 0.05) if style == "crude" else draw(0.03, 0.07)
    arm = capsule(x, y, (0, 0.1), (0, -6), 0.5, 0.5 + 6 * flare)
    bend = draw(-0.25, 0.25) if style == "natural" else 0
    x, y = x * np.cos(bend) - y * np.sin(bend), x * np.sin(bend) + y * np.cos(bend)
    x, y = x.astype(np.float32), y.astype(np.float32)
    if style == "crude":
        reach = palm_length / 2 + 0.12
        palm = half * (1 - np.hypot(x / half, (y - reach + 0.2) / reach))
    else:
        breadth = np.interp(y, (0, draw(0.4, 0.9)), (0.5, half)).astype(np.float32)
        palm = np.minimum(np.minimum(breadth - np.abs(x), y + 0.2), palm_length - y - 0.2 * x**2)
    spread, finger, radius = draw(0.01, 0.24), draw(1.25, 1.7), half * draw(0.19, 0.245)
    hand = palm
    for place, share in (-1.5, 0.72), (-0.5, 0.95), (0.5, 1), (1.5, 0.9):
        root = 0.48 * half * place, palm_length - 0.3 - 0.09 * place**2
        angle, reach = spread * place + draw(-0.03, 0.03), 0.2 + share * finger
        tip = root[0] + reach * np.sin(angle), root[1] + reach * np.cos(angle)
        tip_radius = radius * (0.8 if style == "natural" else 1)
        hand = blend(hand, capsule(x, y, root, tip, radius, tip_radius), softness / 8)
    angle, reach = draw(0.45, 1.15), draw(1.3, 1.7)
    root = 0.3, draw(0.35, 0.6)
    tip = root[0] + reach * np.sin(angle), root[1] + reach * np.cos(angle)
    root_radius = 0.33 if style == "natural" else 1.15 * radius
    hand = blend(hand, capsule(x, y, root, tip, root_radius, radius), softness)
    if style == "natural":
        arm = blend(arm, draw(0.1, 0.17) - np.hypot(x + 0.38, y + 0.2), 0.08)  # the ulna's head
    return blend(arm, hand, softness / 3)


def mottle(rng, size_px):
    coarse = rng.normal(size=[round(side / size_px) + 2 for side in SHAPE]).astype(np.float32)
    return cv2.resize(coarse, SHAPE[::-1], interpolation=cv2.INTER_CUBIC)


def limb_frame(known, shape=SHAPE):
    """Give each pixel's distance from a wrist, aside and toward the fingers, in wrist widths."""
    rows, cols = np.indices(shape, np.float32)
    (x0, y0), (dx, dy) = map(float, known.centre_xy), map(float, known.direction_xy)
    x, y = (cols - x0) / float(known.width_px), (rows - y0) / float(known.width_px)
    return x * dy - y * dx, x * dx + y * dy


def skin_c(x, y, depth, table_c, level_c, rng):
    """Cooler fingers, a rim that curves away, and veins that wander, some across the limb."""
    draw = rng.uniform
    warmth_c = level_c - draw(0, 0.6) * (level_c - table_c) * np.clip((y - 1) / 2.2, 0, 1)
    warmth_c -= draw(0, 1.2) * np.exp(-np.maximum(depth, 0) / draw(0.03, 0.12))
    for _ in range(rng.integers(0, 5)):
        path = draw(-0.4, 0.4) + draw(-0.5, 0.5) * y + draw(0, 0.15) * np.sin(draw(1, 4) * y)
        warmth_c += draw(0.15, 0.7) * np.exp(-(((x - path) / draw(0.05, 0.11)) ** 2))
    return warmth_c + draw(0.05, 0.25) * mottle(rng, draw(25, 60))


def draw_hands(seed, style="natural", *, sides=("right", "left"), turn_rad=None, toe_rad=None):
    """Draw a child's hands, at a random angle unless ``turn_rad`` is given (0: fingers down)."""
    rng = np.random.default_rng([seed, STYLES.index(style)])
    draw = rng.uniform
    width_px, table_c, level_c = draw(70, 92), draw(17, 26), draw(30.5, 35)
    any_turn_rad, any_toe_rad = draw(0, 2 * np.pi), draw(-0.1, 0.35)
    turn = any_turn_rad if turn_rad is None else turn_rad
    toe = any_toe_rad if toe_rad is None else toe_rad
    apart = min(draw(1.5, 2.1), (150 + 60 * np.cos(turn) ** 2) / width_px)
    back, palm_up, blur_px = draw(0.6, 1.3), draw() < 0.25, draw(0.6, 1.6)
    ahead = np.array([np.sin(turn), np.cos(turn)])
    picture_c = table_c + draw(0, 0.4) * mottle(rng, 250)
    knowns, halo = [], draw(0, 0.25)
    for side, way in ("right", -1), ("left", 1):
        offset = way * apart * np.array([ahead[1], -ahead[0]]) - (back + draw(-0.2, 0.2)) * ahead
        angle = turn - way * toe + draw(-0.08, 0.08)
        known = Known(
            side if len(sides) == 2 else None,
            tuple(np.array([320, 240]) + width_px * offset),
            width_px,
            (np.sin(angle), np.cos(angle)),
        )
        if side not in sides:
            continue
        knowns.append(known)
        x, y = limb_frame(known)
        x *= way if palm_up else -way
        depth = hand_depth(x, y, style, np.random.default_rng(seed))
        own = np.random.default_rng([seed, way + 1])
        if style == "crude":
            warmth_c = level_c + 0.25 * mottle(own, 40)
        else:
            warmth_c = skin_c(x, y, depth, table_c, level_c, own)
            glow_c = halo * (warmth_c - table_c) * np.exp(np.minimum(depth, 0) / 0.15)
            picture_c = np.maximum(picture_c, table_c + glow_c)
        picture_c += np.clip(depth * width_px + 0.5, 0, 1) * (warmth_c - picture_c)
    picture_c = cv2.GaussianBlur(picture_c, (0, 0), blur_px) + rng.normal(0, 0.03, SHAPE)
    return Drawing(picture_c.astype(np.float32), knowns, table_c)


def with_fault(drawing, known, fault, seed):
    """Plant a fault, or a harmless hot spot, on one wrist."""
    rng = np.random.default_rng(seed)
    draw = rng.uniform
    picture_c, table_c = drawing.picture_c, drawing.table_c
    x, y = limb_frame(known, picture_c.shape)
    level_c = float(np.median(picture_c[np.hypot(x, y) < 0.3]))
    warmth = np.clip((picture_c - table_c) / (level_c - table_c), 0, 1)

    def spot(size):
        return np.exp(-((x - draw(-0.2, 0.2)) ** 2 + (y + draw(0, 0.4)) ** 2) / (2 * size**2))

    def worn(where, share):
        cover = cv2.GaussianBlur(where.astype(np.float32), (0, 0), 1.2)
        cover_c = table_c + share * (level_c - table_c) + 0.15 * mottle(rng, 30)
        return picture_c + cover * (cover_c - picture_c)

    on_limb = (warmth > 0.5) & (np.abs(x) < 1.1)
    on_limb = cv2.dilate(on_limb.view(np.uint8), np.ones((7, 7), np.uint8)) > 0
    from_strap = y + draw(0.05, 0.55) + draw(-0.2, 0.2) * x
    match fault:
        case "hot spot":
            return picture_c + draw(0.5, 2) * spot(draw(0.12, 0.45)) * warmth
        case "defocus":
            return cv2.GaussianBlur(picture_c, (0, 0), draw(3.8, 9))
        case "lens defocus":
            radius_px = round(draw(8, 16))
            disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius_px + 1,) * 2)
            return cv2.filter2D(picture_c, -1, disc / disc.sum())
        case "ice":
            return picture_c - draw(6, 16) * np.minimum(1.3 * spot(draw(0.25, 0.7)), 1) * warmth
        case "watch":
            dial = np.hypot(x, from_strap) < draw(0.25, 0.36)
            return worn(dial | (on_limb & (np.abs(from_strap) < 0.16)), draw(0, 0.75))
        case "band":
            return worn(on_limb & (np.abs(from_strap) < draw(0.03, 0.22)), draw(0, 0.85))
        case "plaster":
            return worn((np.abs(x) < draw(0.15, 0.3)) & (np.abs(from_strap) < 0.2), draw(0.4, 0.85))
        case "splint":
            return worn(on_limb & (y < draw(0.5, 1.3)) & (y > -draw(1.2, 3)), draw(0, 0.8))
        case "sleeve":
            return worn(on_limb & (y < draw(0, 0.8)), draw(0, 0.8))
        case "clipped":
            region = (np.abs(x) < 0.4) & (np.abs(y + 0.15) < 0.7)
            return np.minimum(picture_c, np.quantile(picture_c[region], draw(0.4, 0.93)))
        case "unmeasured":
            return np.where(spot(draw(0.08, 0.4)) > 0.6, np.nan, picture_c)
    raise ValueError(fault)
