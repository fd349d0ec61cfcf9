"""95% confidence intervals."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import betaincinv, ndtri

from ..arrays import Flags, Floats
from .metrics import measure

TAIL = 0.025
RESAMPLES = 2000
_ROUNDING = 1e-9
_Z = float(ndtri(1 - TAIL))


@dataclass(frozen=True)
class Estimate:
    """A figure and its interval. All three are NaN where the figure is undefined."""

    value: float
    low: float
    high: float

    def to_json(self) -> dict[str, float | None]:
        return {name: json_number(getattr(self, name)) for name in ("value", "low", "high")}


@dataclass(frozen=True)
class BootstrapEstimate(Estimate):
    dropped: int  # resamples in which the figure was undefined

    @property
    def is_degenerate(self) -> bool:
        """Whether all resamples agreed, which shows a small sample and not certainty."""
        return self.low == self.high


UNDEFINED = Estimate(math.nan, math.nan, math.nan)


def json_number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def exact_interval(successes: float, trials: float) -> Estimate:
    """Give a proportion with its Clopper-Pearson interval.

    A mean count that is not whole takes each limit from the whole count on that side of it.
    """
    if not trials:
        return UNDEFINED
    fewest, most = math.floor(successes + _ROUNDING), math.ceil(successes - _ROUNDING)
    low = betaincinv(fewest, trials - fewest + 1, TAIL) if fewest > 0 else 0.0
    high = betaincinv(most + 1, trials - most, 1 - TAIL) if most < trials - _ROUNDING else 1.0
    return Estimate(min(successes / trials, 1.0), float(low), float(high))


def wilson_interval(successes: float, trials: float) -> Estimate:
    """Give a proportion with its Wilson score interval."""
    if not trials:
        return UNDEFINED
    value = successes / trials
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    reach = _Z * math.sqrt(successes * (1 - value) + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(value, min(max(centre - reach, 0), value), max(min(centre + reach, 1), value))


def auc_interval(value: float, positives: int, negatives: int, *, inflation: float = 1) -> Estimate:
    """Give an AUC with Newcombe's score interval, which stays wide when a few cases score 1.

    The limits are the AUCs from which the observed one lies 1.96 of their own Hanley-McNeil
    standard errors away. ``inflation`` multiplies the variance.
    """
    others = (positives + negatives) / 2 - 1

    def excess(limit: float) -> float:
        shape = 1 + others * ((1 - limit) / (2 - limit) + limit / (1 + limit))
        variance = inflation * limit * (1 - limit) * shape / (positives * negatives)
        return abs(value - limit) - _Z * math.sqrt(variance)

    inside = min(max(value, 1e-12), 1 - 1e-12)
    low = brentq(excess, 0, inside) if value > 1e-12 else 0.0
    high = brentq(excess, inside, 1) if value < 1 - 1e-12 else 1.0
    return Estimate(value, low, high)


def bootstrap_intervals(
    labels: Flags,
    scores: Floats,
    *,
    threshold: float = 0.5,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> dict[str, BootstrapEstimate]:
    """Give every metric with its percentile interval, from held-out cases drawn with replacement.

    Resamples in which a metric is undefined are dropped and counted. Scoring them as 0 would
    stretch the interval of a small sample to [0, 1].
    """
    rng = np.random.default_rng(seed)
    picks = (rng.integers(len(labels), size=len(labels)) for _ in range(resamples))
    draws = [measure(labels[pick], scores[pick], threshold) for pick in picks]
    estimates = {}
    for name, value in measure(labels, scores, threshold).items():
        defined = [draw[name] for draw in draws if not math.isnan(draw[name])]
        low, high = np.quantile(defined, [TAIL, 1 - TAIL]) if defined else (math.nan, math.nan)
        estimates[name] = BootstrapEstimate(
            value, float(low), float(high), resamples - len(defined)
        )
    return estimates
