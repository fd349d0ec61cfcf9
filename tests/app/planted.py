"""Models and exams made by hand, for the tests of what displays them."""

from dataclasses import replace
from functools import cache

import numpy as np

from wristscan.app.scoring import examine
from wristscan.models import AnfisClassifier, GwoFnnClassifier
from wristscan.thermal.average import Average, Limb
from wristscan.thermal.features import (
    DEFAULT_FEATURES,
    FEATURE_LABELS,
    FEATURE_NAMES,
    FEATURE_UNITS,
)
from wristscan.thermal.recording import Conditions, RecordingInfo
from wristscan.thermal.region import Region
from wristscan.thermal.wrist import Wrist

KINDS = {
    "anfis": (AnfisClassifier(), DEFAULT_FEATURES),
    "published": (AnfisClassifier("hybrid", n_rules=3, max_epochs=5), DEFAULT_FEATURES),
    "nine-features": (AnfisClassifier(), FEATURE_NAMES),
    "one-feature": (AnfisClassifier(n_rules=2), ("std",)),
    "gwo": (GwoFnnClassifier(max_iter=20), DEFAULT_FEATURES),
    "gwo-1024": (GwoFnnClassifier("and", max_iter=5), FEATURE_NAMES),
}
LIMB_X = {"right": 200, "left": 440}


def view(*sides, frames=300, warnings=()):
    """Forearms as warm bars, with a warm spot on the left one."""
    y, x = np.mgrid[:480, :640]
    picture_c, limbs = np.full(x.shape, 22, np.float32), []
    for side in sides or LIMB_X:
        middle = LIMB_X[side]
        bar = abs(x - middle) < 55
        spot_c = np.exp(-((x - middle - 8) ** 2 + (y - 230) ** 2) / 1800)
        picture_c[bar] = (32 + y / 900 + (0.8 if side == "left" else 0.3) * spot_c)[bar]
        corners = [(middle + dx, row) for dx, row in ((-45, 170), (45, 170), (45, 300), (-45, 300))]
        wrist = Wrist(side, (middle, 240), 110, (0, 1))
        dropped = dict.fromkeys(range(frames // (25 if side == "left" else 100)), "moved")
        limbs.append(
            Limb(wrist, Region.from_points(corners), (middle, 240), np.zeros((frames, 3)), dropped)
        )
    info = RecordingInfo(
        "FLIR SEQ",
        frames,
        640,
        480,
        camera="FLIR T630sc",
        recorded_at="2026-03-04T10:15:30+00:00",
        duration_s=frames / 30,
        frame_rate_hz=30.0 if frames > 1 else None,
        conditions_used=Conditions(0.97, 1.0, 20.0, 21.0, 50.0),
        conditions_in_file=Conditions(0.95, 1.0, 20.0, 21.0, 50.0),
        warnings=tuple(warnings),
    )
    zones = ((x > 320) & (len(limbs) > 1)).astype(np.uint8)
    return Average(picture_c, None, picture_c > 25, zones, tuple(limbs), 0, info)


@cache
def features():
    """Those of the left wrist in ``view``."""
    rough = AnfisClassifier(n_rules=2).fit([[0], [1], [2], [3]] * 3, [0, 0, 1, 1] * 3).model_
    return examine([view()], "left", model=replace(rough, feature_names=("std",))).features


@cache
def model(kind="anfis"):
    """A demonstration model whose training cases lie round ``features``."""
    estimator, names = KINDS[kind]
    rng = np.random.default_rng(1)
    fractured = np.arange(80) % 2
    spread = rng.normal(size=(80, len(names))) + 1.3 * fractured[:, None] - 1.1
    rows = np.array([features()[name] for name in names]) * np.exp(0.22 * spread)
    return replace(
        estimator.fit(rows, fractured).model_,
        name=f"Planted {kind}",
        feature_names=names,
        feature_labels=tuple(FEATURE_LABELS[name] for name in names),
        feature_units=tuple(FEATURE_UNITS[name] for name in names),
        class_labels=("sprain", "fracture"),
        trained_on="simulated",
    )


def exam(kind="anfis", views=None, **changes):
    return examine(views or [view()], "left", model=replace(model(kind), **changes))
