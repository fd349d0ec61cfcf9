"""Pictures with known wrists, and ways to judge a result. The benchmark uses them too."""

import json
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wristscan.thermal.formats import open_recording
from wristscan.thermal.simulation import Scenario, Scene

TOLERANCE = 0.3  # wrist widths
POSES = {
    "plain": {},
    "one hand": {"hands": "left"},
    "touching thumbs": {"touching_thumbs": True},
    "fingers together": {"finger_spread": 0},
    "sleeves": {"sleeves": True},
    "short forearm": {"short_forearm": True},
    "cold fingers": {"cold_fingers": 1},
    "handprint": {"handprint": True},
    "palm up": {"palm_up": True},
    "small": {"wrist_width_px": 66},
    "together, sleeves": {"finger_spread": 0, "sleeves": True},
    "cold, touching": {"cold_fingers": 0.9, "touching_thumbs": True, "handprint": True},
}


@dataclass(frozen=True)
class Known:
    side: str | None
    centre_xy: tuple[float, float]
    width_px: float
    direction_xy: tuple[float, float] | None = None
    covered: bool = False


def first_frame(path):
    with open_recording(path) as recording:
        return recording[0]


def real_hands(samples):
    """Map each real picture's name to the picture and its wrists."""
    labels = json.loads((samples / "hands" / "wrists.json").read_text())
    return {
        name: (
            first_frame(samples / "hands" / name),
            [
                Known(
                    wrist["side"],
                    tuple(wrist["centre_xy"]),
                    wrist["width_px"],
                    covered=wrist["covered_by"] not in (None, "sleeve just proximal"),
                )
                for wrist in wrists
            ],
        )
        for name, wrists in labels.items()
    }


def real_others(samples):
    """Map a name to each real picture that shows no wrist. One shows a hand without its wrist."""
    paths = sorted(path for path in (samples / "flir").iterdir())
    return {path.name: first_frame(path) for path in paths if path.suffix not in (".csv", ".json")}


def simulated(seed, **choices):
    """Give a noisy frame, at a random angle unless one is chosen, and its wrists."""
    scene = Scene(Scenario(seed, frames=1, **{"angle_deg": None, **choices}))
    truth = scene.truth
    return scene.frame_c(0), [
        Known(
            wrist.side if len(truth.wrists) == 2 else None,
            wrist.centre_xy,
            wrist.width_px,
            wrist.direction_xy,
            truth.scenario.fault in ("watch", "band", "splint") and wrist.side == truth.injured,
        )
        for wrist in truth.wrists.values()
    ]


def viewed(picture_c, known, angle_deg, *, scale=1.0, mirror=False):
    """Turn, scale and mirror a picture on a canvas that holds it all, filled with background."""
    size = np.array(picture_c.shape[::-1])
    linear = cv2.getRotationMatrix2D((0, 0), angle_deg, scale)[:, :2] * (-1 if mirror else 1, 1)
    canvas = np.rint(np.abs(linear) @ size).astype(int)
    shift = (canvas - 1) / 2 - linear @ (size - 1) / 2
    background_c = float(np.nanpercentile(picture_c, 25))
    turned_c = cv2.warpAffine(
        picture_c, np.column_stack([linear, shift]), canvas.tolist(), borderValue=background_c
    )
    swap = {"left": "right", "right": "left"} if mirror else {}
    return turned_c, [
        Known(
            swap.get(wrist.side, wrist.side),
            tuple(linear @ wrist.centre_xy + shift),
            wrist.width_px * scale,
            covered=wrist.covered,
        )
        for wrist in known
    ]


def error(known, wrist):
    """How far a found wrist is from a known one, in wrist widths."""
    return np.hypot(*np.subtract(wrist.centre_xy, known.centre_xy)) / known.width_px


def nearest(known, wrists):
    return min(wrists, key=lambda wrist: error(known, wrist), default=None)


def is_found(known, wrists):
    wrist = nearest(known, wrists)
    return wrist is not None and wrist.side == known.side and error(known, wrist) <= TOLERANCE


def cell_counts(skin, region):
    """Count the whole 10 x 10 cells on skin at each of the grid's 100 placements."""
    inside = skin & region.mask(skin.shape)
    x, y, width, height = cv2.boundingRect(inside.view(np.uint8))
    inside = np.pad(inside[y : y + height, x : x + width], 10)
    whole = sliding_window_view(inside, (10, 10)).all(axis=(2, 3))
    return np.array([whole[row::10, col::10].sum() for row in range(10) for col in range(10)])


def clutter(seed):
    """Skin-warm things on a table: blobs, or mugs, bottles, spoons and bars."""
    rng = np.random.default_rng(seed)
    shapes = np.zeros((480, 640), np.float32)
    if seed % 2:
        coarse = rng.normal(size=np.array([3, 4]) * rng.integers(2, 9)).astype(np.float32)
        field = cv2.resize(coarse, (640, 480), interpolation=cv2.INTER_CUBIC)
        shapes = np.clip((field - rng.uniform(0, 1)) * rng.choice([1, 4, 50]), 0, 1)
    else:
        for _ in range(rng.integers(1, 4)):
            centre, radius = rng.integers(100, 400, 2), int(rng.integers(30, 90))
            angle = rng.uniform(0, 2 * np.pi)
            way = np.array([np.cos(angle), np.sin(angle)])
            end = (centre + way * radius * rng.uniform(1.5, 7)).astype(int)
            cv2.line(shapes, centre.tolist(), end.tolist(), 1, int(radius * rng.uniform(0.3, 1.6)))
            if rng.random() < 0.7:
                axes = radius, int(radius * rng.uniform(1, 1.5))
                cv2.ellipse(shapes, centre.tolist(), axes, np.degrees(angle) + 90, 0, 360, 1, -1)
    picture_c = rng.uniform(19, 25) + rng.uniform(6, 11) * cv2.GaussianBlur(shapes, (0, 0), 1.2)
    return (picture_c + rng.normal(0, 0.03, shapes.shape)).astype(np.float32)
