"""The map from each feature's own units to the 0 to 1 scale on which the rules work."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, freeze_arrays

_FARTHEST = 1e6  # training ranges; keeps an absurd input from overflowing


@dataclass(frozen=True, eq=False)
class Scaling:
    """Each feature's training range. A constant feature always scales to 0.

    A feature whose ``knee`` is above 0 first passes through log(1 + max(x - low, 0) / knee).
    """

    low: Floats
    high: Floats
    knee: Floats

    def __post_init__(self) -> None:
        freeze_arrays(self)

    @classmethod
    def of(cls, rows: Floats, *, log_skewed: bool = False) -> "Scaling":
        low, high = rows.min(axis=0), rows.max(axis=0)
        linear = cls(low, high, np.zeros_like(low))
        if not log_skewed:
            return linear
        x = linear.apply(rows)
        x -= x.mean(axis=0)
        skewed = (x**3).mean(axis=0) > x.std(axis=0) ** 3
        knee = np.maximum(np.median(rows, axis=0) - low, 0.05 * (high - low))
        return cls(low, high, np.where(skewed, knee, 0.0))

    @cached_property
    def span(self) -> Floats:
        return self._straighten(self.high)

    def apply(self, rows: Floats) -> Floats:
        """Scale rows of shape (..., features)."""
        reach = _FARTHEST * self.span
        return np.clip(self._straighten(rows), -reach, reach) / np.where(reach > 0, self.span, 1)

    def undo(self, x: Floats) -> Floats:
        """Bring scaled rows back to the features' own units."""
        above = x * self.span
        logged = self.knee > 0
        above[..., logged] = self.knee[logged] * np.expm1(above[..., logged])
        return self.low + above

    def _straighten(self, rows: Floats) -> Floats:
        above = rows - self.low
        logged = self.knee > 0
        if logged.any():
            above[..., logged] = np.log1p(np.maximum(above[..., logged], 0) / self.knee[logged])
        return above
