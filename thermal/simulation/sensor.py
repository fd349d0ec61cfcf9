"""What the camera adds to a picture: noise, a fixed pattern, and pauses for its shutter."""

from functools import cache

import numpy as np

from ..arrays import Image
from .fields import stream
from .motion import spaced_starts
from .scenario import COLS, ROWS, Scenario

_LONGEST_FREEZE = 18


class Sensor:
    def __init__(self, scenario: Scenario) -> None:
        self._seed = scenario.seed
        self._noise_values_k = _normal_values() * np.float32(scenario.noise_k)
        rng = stream(scenario.seed, "pattern")
        pixels = 0.8 * _pick(rng, _normal_values())
        columns = 0.6 * rng.standard_normal(COLS, np.float32)
        self._pattern_k = (pixels + columns) * np.float32(scenario.pattern_k)

        self.exposed_at = np.arange(scenario.frames)  # the frame that each frame shows
        self.level_k = np.zeros(scenario.frames)
        rng = stream(scenario.seed, "shutter")
        longest = max(2, min(_LONGEST_FREEZE, scenario.frames // 5))
        for first in spaced_starts(rng, scenario.freezes, longest + 2, scenario.frames):
            stop = first + rng.integers(longest // 2, longest + 1)
            self.exposed_at[first:stop] = first - 1
            toward_zero = -np.sign(self.level_k[first]) or rng.choice([-1, 1])
            self.level_k[stop:] += toward_zero * rng.uniform(0.05, 0.3)

    def spoil(self, picture_c: Image, index: int) -> None:
        """Turn a clean picture into frame ``index``, in place."""
        picture_c += _pick(stream(self._seed, "noise", index), self._noise_values_k)
        picture_c += self._pattern_k
        if self.level_k[index]:
            picture_c += float(self.level_k[index])


@cache
def _normal_values() -> Image:
    half = np.random.default_rng(0).standard_normal(2**15, np.float32)
    values = np.concatenate([half, -half])
    return values / values.std()


def _pick(rng: np.random.Generator, values: Image) -> Image:
    """Picking from a table of normal values is several times quicker than drawing new ones."""
    picks = rng.bit_generator.random_raw(ROWS * COLS // 4).view(np.uint16)
    return values.take(picks, mode="wrap").reshape(ROWS, COLS)
