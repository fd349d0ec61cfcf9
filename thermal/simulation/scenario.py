"""The choices that describe one simulated recording."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias, get_args

from ..errors import ThermalError
from ..wrist import SIDES, Side
from .fields import stream

ROWS, COLS = 480, 640
FRAME_RATE_HZ = 30.0

Injury: TypeAlias = Literal["fracture", "sprain", "none"]
Motion: TypeAlias = Literal["still", "calm", "restless"]
Hands: TypeAlias = Literal["both", "left", "right"]
Fault: TypeAlias = Literal[
    "defocus", "iced", "cold", "watch", "band", "splint", "saturated", "empty", "objects"
]
FAULTS: tuple[Fault, ...] = get_args(Fault)

CHOICES: dict[str, tuple[str, ...]] = {
    "injured": SIDES,
    "injury": get_args(Injury),
    "motion": get_args(Motion),
    "hands": get_args(Hands),
    "fault": FAULTS,
}
LIMITS: dict[str, tuple[float, float]] = {
    "seed": (0, 2**63),
    "frames": (1, 18_000),
    "jerks": (0, 1000),
    "freezes": (0, 100),
    "angle_deg": (-360, 360),
    "wrist_width_px": (20, 250),
    "finger_spread": (0, 1),
    "cold_fingers": (0, 1),
    "veins_k": (0, 3),
    "skin_c": (10, 42),
    "table_c": (5, 40),
    "noise_k": (0, 1),
    "pattern_k": (0, 1),
    "blur_px": (0.7, 12),
}


class ScenarioError(ThermalError):
    """A choice is outside what the simulator can show."""


@dataclass(frozen=True)
class Scenario:
    """What to simulate. None means "draw it from the seed", except that no ``fault`` is none."""

    seed: int = 0
    frames: int = 300

    injured: Side | None = None
    injury: Injury | None = None  # drawn as a fracture or a sprain
    skin_c: float | None = None
    veins_k: float | None = None  # how much warmer the plainest vein is; 0 is smooth skin
    cold_fingers: float | None = None  # 1 brings the fingers down to the table's temperature

    hands: Hands = "both"  # the same seed shows the same child, whichever hand is filmed
    angle_deg: float | None = 0.0  # 0 points the fingers down the screen; positive is clockwise
    wrist_width_px: float | None = None
    finger_spread: float | None = None  # 0 together, 1 wide apart
    palm_up: bool = False
    touching_thumbs: bool = False
    sleeves: bool = False
    short_forearm: bool = False
    table_c: float | None = None
    handprint: bool = False

    motion: Motion = "calm"
    jerks: int | None = None  # of each hand; None is six per 300 frames when restless, else none
    smeared_start: bool = False  # one more jerk, during frame 0
    moving_fingers: bool = False
    hand_held: bool = False
    adult_hand: bool = False

    noise_k: float = 0.03
    pattern_k: float = 0.01  # spread of the sensor's fixed pixel and column pattern
    blur_px: float | None = None  # Gaussian sigma of a sharp edge
    freezes: int = 0

    fault: Fault | None = None  # ice and coverings are on the injured wrist

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) is not None and value not in allowed:
                raise ScenarioError(f"{name} is {value!r}. Choose one of: {', '.join(allowed)}.")
        for name, (low, high) in LIMITS.items():
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                raise ScenarioError(f"{name} is {value}. Choose from {low:,} to {high:,}.")

    @property
    def sides(self) -> tuple[Side, ...]:
        """The hands in view."""
        if self.fault in ("empty", "objects"):
            return ()
        return SIDES if self.hands == "both" else (self.hands,)


@dataclass(frozen=True)
class Drawn:
    """The choices that a scenario may leave open, settled."""

    injured: Side
    injury: Injury
    skin_c: float
    veins_k: float
    cold_fingers: float
    angle_deg: float
    wrist_width_px: float
    finger_spread: float
    table_c: float
    blur_px: float


def draw(scenario: Scenario) -> Drawn:
    """Settle every open choice. Each is drawn even when given, so that none disturbs another."""
    rng = stream(scenario.seed, "choices")
    angle_deg = rng.uniform(-180, 180)
    if scenario.angle_deg is not None:
        angle_deg = scenario.angle_deg
    # Side by side, two hands need more room than the picture's short side gives.
    widest_px = 115 - 25 * min(1, 2 * abs(math.sin(math.radians(angle_deg))))
    skin_c, cold_skin_c = rng.uniform(28, 35.5), rng.uniform(21, 24)
    if scenario.skin_c is not None:
        skin_c = scenario.skin_c
    elif scenario.fault == "cold":
        skin_c = cold_skin_c
    sharp_px, defocused_px = rng.uniform(0.8, 1.4), rng.uniform(4, 7)
    drawn = Drawn(
        injured=SIDES[rng.integers(2)],
        injury="fracture" if rng.random() < 0.5 else "sprain",
        skin_c=skin_c,
        veins_k=0.9 * rng.random() ** 2,
        cold_fingers=0.7 * rng.random() ** 4,
        angle_deg=angle_deg,
        wrist_width_px=rng.uniform(75, widest_px),
        finger_spread=rng.random(),
        table_c=min(rng.uniform(18, 27), max(skin_c - rng.uniform(4, 6), 17)),
        blur_px=defocused_px if scenario.fault == "defocus" else sharp_px,
    )
    given: dict[str, Any] = {name: getattr(scenario, name) for name in vars(drawn)}
    return replace(drawn, **{name: value for name, value in given.items() if value is not None})


def example_scenario() -> Scenario:
    """The child of the demo and of the window's example."""
    return Scenario(
        seed=2,
        injured="left",
        injury="fracture",
        skin_c=32.5,
        veins_k=0.4,
        cold_fingers=0.1,
        wrist_width_px=98,
        finger_spread=0.55,
        table_c=23.5,
        jerks=2,
        freezes=1,
    )
