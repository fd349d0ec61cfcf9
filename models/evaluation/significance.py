"""Whether models differ: ANOVA, its two assumption checks, and Tukey's HSD."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import stats

from ..arrays import Floats

OVERLAP_CAUTION = (
    "Repeated splits share their rows, so these p-values are too small. "
    "Read them as a ranking of the differences, not as proof of any."
)


@dataclass(frozen=True)
class Effect:
    source: str
    sum_of_squares: float
    degrees_of_freedom: int
    f: float
    p_value: float


@dataclass(frozen=True)
class Check:
    statistic: float
    p_value: float


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    difference: float  # first minus second
    low: float
    high: float
    p_value: float
    hedges_g: float


@dataclass(frozen=True)
class Significance:
    anova: tuple[Effect, ...]  # ends with the residual
    shapiro_wilk: Check  # are the residuals normal?
    levene: Check  # are the variances equal?
    tukey: tuple[Pair, ...]


def analyse_variance(values: Floats, names: Sequence[str]) -> Significance | None:
    """Test one metric for differences between models.

    Parameters
    ----------
    values : (models, splits) or (tables, models, splits) array
        Several tables give a two-way analysis with interaction.

    Returns None where there is nothing to test: one model, under three splits, an undefined
    value, or no variation from split to split.
    """
    values = values.reshape(-1, *values.shape[-2:])
    tables, models, splits = values.shape
    cell_means = values.mean(axis=2, keepdims=True)
    residuals = values - cell_means
    if models < 2 or splits < 3 or not np.abs(residuals).max() > 1e-12:
        return None

    residual_freedom = tables * models * (splits - 1)
    error = float((residuals**2).sum()) / residual_freedom
    by_model = values.mean(axis=(0, 2), keepdims=True) - values.mean()
    by_table = values.mean(axis=(1, 2), keepdims=True) - values.mean()
    by_both = cell_means - values.mean() - by_model - by_table

    anova = []
    for source, deviations, freedom in (
        ("Model", by_model, models - 1),
        ("Table", by_table, tables - 1),
        ("Model × table", by_both, (models - 1) * (tables - 1)),
    ):
        if freedom:
            squares = float((deviations**2).mean()) * values.size
            f = squares / freedom / error
            p_value = float(stats.f.sf(f, freedom, residual_freedom))
            anova.append(Effect(source, squares, freedom, f, p_value))
    anova.append(Effect("Residual", error * residual_freedom, residual_freedom, math.nan, math.nan))

    with np.errstate(divide="ignore", invalid="ignore"):
        levene = stats.levene(*values.reshape(-1, splits))
    return Significance(
        tuple(anova),
        Check(*map(float, stats.shapiro(residuals.ravel()))),
        Check(*map(float, levene)),
        _tukey(names, by_model.ravel(), residuals, error, residual_freedom),
    )


def _tukey(
    names: Sequence[str], means: Floats, residuals: Floats, error: float, freedom: int
) -> tuple[Pair, ...]:
    tables, models, splits = residuals.shape
    standard_error = math.sqrt(error / (tables * splits))
    spread = stats.studentized_range(models, freedom)
    reach = float(spread.ppf(0.95)) * standard_error
    pair_freedom = 2 * tables * (splits - 1)
    pairs = []
    for first, second in combinations(range(models), 2):
        difference = float(means[first] - means[second])
        deviation = math.sqrt((residuals[:, [first, second]] ** 2).sum() / pair_freedom)
        cohen_d = difference / deviation if deviation > 1e-12 else math.nan
        pairs.append(
            Pair(
                names[first],
                names[second],
                difference,
                difference - reach,
                difference + reach,
                float(spread.sf(abs(difference) / standard_error)),
                cohen_d * (1 - 3 / (4 * pair_freedom - 1)),
            )
        )
    return tuple(pairs)
