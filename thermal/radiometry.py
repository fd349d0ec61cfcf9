"""FLIR's equation between a camera's counts and degrees Celsius.

The air is one layer over the whole distance, as in FLIR's own software. Thermimage and its ports
use two layers of half the distance, and so read slightly warm.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats
from .errors import RecordingError
from .recording import Conditions

ZERO_C_K = 273.15
_WETTEST_AIR_G_M3 = 38.894  # FLIR's software caps the water content here


@dataclass(frozen=True)
class Planck:
    """A camera's response to a black body. The letters are FLIR's."""

    r1: float
    r2: float
    b: float
    f: float
    o: float

    def counts(self, celsius: NDArray[np.floating]) -> NDArray[np.floating]:
        return self.r1 / self.r2 / (np.exp(self.b / (celsius + ZERO_C_K)) - self.f) - self.o

    def celsius(self, counts: Floats) -> Floats:
        """Invert ``counts``; NaN where no temperature gives so few or so many."""
        signal = counts + self.o
        ratio = self.r1 / self.r2 / signal + self.f
        return np.where((signal > 0) & (ratio > 1), self.b / np.log(ratio) - ZERO_C_K, np.nan)


@dataclass(frozen=True)
class Atmosphere:
    """How air and its water absorb a camera's band. The letters are FLIR's."""

    alpha1: float = 0.006569
    alpha2: float = 0.01262
    beta1: float = -0.002276
    beta2: float = -0.00667
    x: float = 1.9

    def transmission(self, conditions: Conditions) -> float:
        air_c = conditions.air_c
        saturated = np.exp(1.5587 + 0.06939 * air_c - 2.7816e-4 * air_c**2 + 6.8455e-7 * air_c**3)
        water = math.sqrt(min(conditions.humidity_percent / 100 * saturated, _WETTEST_AIR_G_M3))
        path = math.sqrt(conditions.distance_m)
        first = np.exp(-path * (self.alpha1 + self.beta1 * water))
        second = np.exp(-path * (self.alpha2 + self.beta2 * water))
        return float(self.x * first + (1 - self.x) * second)


@dataclass(frozen=True)
class Calibration:
    """Everything that stands between an object's temperature and a pixel's counts."""

    planck: Planck
    conditions: Conditions
    atmosphere: Atmosphere = Atmosphere()
    window_c: float = 20.0
    window_transmission: float = 1.0
    air_transmission: float | None = None  # given outright, in place of the atmosphere's
    clip_c: tuple[float, float] | None = None  # FLIR's software reports nothing beyond these
    saturation_counts: tuple[int, int] = (0, 65535)  # where the detector under- and overflows

    def counts(self, object_c: NDArray[np.floating]) -> NDArray[np.floating]:
        """Give the unrounded counts that an object causes, in the precision of ``object_c``."""
        gain, stray_counts = self._optical_path()
        return gain * self.planck.counts(object_c) + stray_counts

    def celsius(self, counts: ArrayLike) -> Floats:
        """Solve the equation, with no clipping. NaN where it has no solution."""
        gain, stray_counts = self._optical_path()
        with np.errstate(all="ignore"):
            return self.planck.celsius((np.asarray(counts, np.float64) - stray_counts) / gain)

    @np.errstate(all="ignore")
    def _optical_path(self) -> tuple[float, float]:
        """Give the share of the object's radiation that arrives, and the counts from all else."""
        conditions, window = self.conditions, self.window_transmission
        air = self.air_transmission or self.atmosphere.transmission(conditions)
        if not 0 < air < 2:  # the formula passes 1 by a little in very damp air
            raise RecordingError(
                f"By this camera's calibration, {conditions.distance_m:g} m of air lets no "
                "radiation through. Give the true distance."
            )
        reflected_counts, air_counts, window_counts = self.planck.counts(
            np.array([conditions.reflected_c, conditions.air_c, self.window_c])
        )
        before_window = (1 - conditions.emissivity) * air * reflected_counts
        before_window += (1 - air) * air_counts
        stray_counts = window * before_window + (1 - window) * window_counts
        return window * air * conditions.emissivity, float(stray_counts)


@lru_cache(maxsize=16)
def lookup_table(calibration: Calibration) -> NDArray[np.float32]:
    """Give the degrees of all 65,536 counts; NaN for the clipped, saturated and undefined."""
    underflow, overflow = calibration.saturation_counts
    coldest_c, hottest_c = calibration.clip_c or (-ZERO_C_K, 1e4)
    measured_c = calibration.celsius(np.arange(underflow + 1, overflow))
    table = np.full(65536, np.nan, np.float32)
    table[underflow + 1 : overflow] = np.where(
        (measured_c >= coldest_c) & (measured_c <= hottest_c), measured_c, np.nan
    )
    table.flags.writeable = False
    return table
