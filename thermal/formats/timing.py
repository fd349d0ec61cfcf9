"""What a video's timestamps say of its rate and its gaps. A camera's stated rate is often wrong."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .wording import first_few

_GAP_STEPS = 1.75  # one missing frame doubles a step, and real clocks jitter by a third
_CLOCK_TICK_S = 0.002


class Timing(NamedTuple):
    times_s: Floats | None = None
    duration_s: float | None = None
    frame_rate_hz: float | None = None
    warnings: tuple[str, ...] = ()


def measure_timing(stamps_s: Floats) -> Timing:
    """Work out each frame's time from the first. ``stamps_s`` is NaN for a frame with no stamp."""
    stamped = np.flatnonzero(np.isfinite(stamps_s))
    if len(stamps_s) == 1 and len(stamped):
        return Timing(np.zeros(1))
    if len(stamped) < 2:
        return Timing()
    # Frames with no stamp share the time between their neighbours.
    spans = np.diff(stamped)
    known_s = np.repeat(np.diff(stamps_s[stamped]).round(6) / spans, spans)
    usual_s = float(np.sort(known_s)[(len(known_s) - 1) // 2])
    if usual_s <= 0:
        return Timing(warnings=("The timestamps do not advance, so the frame rate is unknown.",))
    steps_s = np.full(len(stamps_s) - 1, usual_s)
    steps_s[stamped[0] : stamped[-1]] = known_s

    warnings = []
    backwards = steps_s < 0
    if backwards.any():
        places = first_few([f"after frame {index}" for index in np.flatnonzero(backwards)])
        warnings.append(f"The clock jumps back {places}. The usual interval was assumed there.")
        steps_s[backwards] = usual_s
    gaps = steps_s > _GAP_STEPS * usual_s + _CLOCK_TICK_S
    if gaps.any():
        places = first_few([f"{steps_s[at]:.2f} s after frame {at}" for at in np.flatnonzero(gaps)])
        count = "is a gap" if gaps.sum() == 1 else f"are {gaps.sum()} gaps"
        warnings.append(f"There {count} in time: {places}.")
    times_s = np.concatenate([[0], np.cumsum(steps_s)]).round(6)
    rate_hz = round(1 / float(steps_s[~gaps].mean()), 6)
    return Timing(times_s, float(times_s[-1]), rate_hz, tuple(warnings))
