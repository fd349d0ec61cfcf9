"""Where a wrist is in a picture."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from .arrays import Point

Side: TypeAlias = Literal["left", "right"]  # always the child's own
SIDES: tuple[Side, Side] = ("left", "right")


def opposite(side: Side) -> Side:
    return "right" if side == "left" else "left"


@dataclass(frozen=True)
class Wrist:
    """One wrist. ``side`` is None where the picture cannot tell, as with a hand filmed alone."""

    side: Side | None
    centre_xy: Point
    width_px: float
    direction_xy: Point  # unit vector along the forearm, toward the fingers
