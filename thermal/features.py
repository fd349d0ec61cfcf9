"""The statistics of a region's warmest cells, which are a model's inputs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Image, Mask
from .errors import ThermalError

CELL_PX = 10
WARMEST_CELLS = 50
MODE_STEP_C = 0.1  # no two cell means are equal, so the mode is that of rounded values

FEATURE_NAMES = ("max", "min", "mean", "median", "mode", "std", "skewness", "kurtosis", "iqr")
DEFAULT_FEATURES = ("std", "iqr", "kurtosis")
# Only these change when the other wrist's mean is subtracted.
LEVEL_FEATURES = frozenset({"max", "min", "mean", "median", "mode"})
FEATURE_LABELS = {name: name for name in FEATURE_NAMES} | {"std": "Std", "iqr": "IQR"}
FEATURE_UNITS = dict.fromkeys(FEATURE_NAMES, "°C") | {"skewness": "", "kurtosis": ""}

RecipeName: TypeAlias = Literal["averaged-grid", "single-grid"]
RECIPE_NAMES: tuple[RecipeName, ...] = ("averaged-grid", "single-grid")
_CONVENTIONS = {
    "version": 1,
    "cell_px": CELL_PX,
    "warmest_cells": WARMEST_CELLS,
    "std": "n-1",
    "quantiles": "hazen",
    "kurtosis": "pearson",
}


@dataclass(frozen=True)
class Recipe:
    """How a model's training features were measured, and so how an exam's must be.

    ``averaged-grid`` averages each statistic over the 100 placements of the grid. ``single-grid``
    is the paper's one grid, from the region's top left corner. ``wrist_width_px`` is the median
    among the training cases, since a cell covers more skin on a smaller picture.
    """

    name: RecipeName = "averaged-grid"
    wrist_width_px: float | None = None

    def __post_init__(self) -> None:
        if self.name not in RECIPE_NAMES:
            raise ThermalError(
                f"The feature recipe {self.name!r} is unknown. Use {' or '.join(RECIPE_NAMES)}."
            )
        width_px = self.wrist_width_px
        if width_px is not None and not (isinstance(width_px, int | float) and width_px > 0):
            raise ThermalError(f"The recipe's wrist width must be above 0, not {width_px!r}.")

    def to_json(self) -> dict[str, object]:
        return {"name": self.name, "wrist_width_px": self.wrist_width_px, **_CONVENTIONS}

    @classmethod
    def from_json(cls, stored: Mapping[str, object]) -> "Recipe":
        for key, ours in _CONVENTIONS.items():
            if stored.get(key) != ours:
                raise ThermalError(
                    f"The model's features were measured with {key} {stored.get(key)!r}, and this "
                    f"version of wristscan uses {ours!r}. Update wristscan or retrain the model."
                )
        return cls(stored.get("name"), stored.get("wrist_width_px"))  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Cells:
    """A region cut into cells.

    The first two arrays describe one typical placement of the grid, warmest cell first, for
    showing. ``warmest_c`` has a row for each placement that holds enough cells.
    """

    corners_xy: NDArray[np.intp]  # (count, 2): each cell's top left pixel
    means_c: Floats  # (count,)
    warmest_c: Floats  # (placements, WARMEST_CELLS), rising

    @property
    def count(self) -> int:
        return len(self.means_c)


def cut_cells(picture_c: Image, usable: Mask, *, recipe: Recipe) -> Cells:
    """Find the cells that lie wholly on ``usable`` pixels that have a temperature."""
    left, top, width, height = cv2.boundingRect(usable.view(np.uint8))
    if min(width, height) < CELL_PX:
        return Cells(np.empty((0, 2), np.intp), np.empty(0), np.empty((0, WARMEST_CELLS)))
    box = np.s_[top : top + height, left : left + width]
    inside = usable[box] & np.isfinite(picture_c[box])
    whole = _cell_sums(inside.astype(np.float64)) == CELL_PX**2
    sums_c = _cell_sums(np.where(inside, picture_c[box], 0).astype(np.float64))

    rows, cols = height // CELL_PX, width // CELL_PX
    means_c = np.full((rows * CELL_PX, cols * CELL_PX), -np.inf)
    means_c[: whole.shape[0], : whole.shape[1]] = np.where(whole, sums_c / CELL_PX**2, -np.inf)
    grids_c = means_c.reshape(rows, CELL_PX, cols, CELL_PX).transpose(1, 3, 0, 2)
    grids_c = grids_c.reshape(CELL_PX**2, rows * cols)[
        : 1 if recipe.name == "single-grid" else None
    ]

    counts = np.isfinite(grids_c).sum(axis=1)
    typical = np.argsort(counts, kind="stable")[(len(counts) - 1) // 2]
    order = np.argsort(-grids_c[typical], kind="stable")[: counts[typical]]
    x = left + typical % CELL_PX + order % cols * CELL_PX
    y = top + typical // CELL_PX + order // cols * CELL_PX
    warmest_c = np.sort(grids_c[counts >= WARMEST_CELLS], axis=1)[:, -WARMEST_CELLS:]
    return Cells(np.column_stack([x, y]), grids_c[typical, order], warmest_c)


def _cell_sums(values: Floats) -> Floats:
    """Sum the cell whose top left corner is at each pixel."""
    total = np.asarray(cv2.integral(values), np.float64)
    n = CELL_PX
    return total[n:, n:] - total[:-n, n:] - total[n:, :-n] + total[:-n, :-n]


def cell_statistics(cells: Cells, *, reference_c: float | None) -> dict[str, float] | None:
    """Compute the nine statistics of the warmest cells, less the other wrist's mean.

    Without ``reference_c`` the result leaves out the statistics that depend on it. It is None
    when there are too few cells, or when they are all alike and so have no kurtosis.
    """
    if cells.count < WARMEST_CELLS:
        return None
    values_c = cells.warmest_c - (reference_c or 0.0)
    if np.ptp(values_c, axis=1).min() < 1e-6:
        return None
    mean_c = values_c.mean(axis=1)
    deviation_c = values_c - mean_c[:, None]
    squared = deviation_c**2
    variance = squared.mean(axis=1)
    by_placement = {
        "max": values_c[:, -1],
        "min": values_c[:, 0],
        "mean": mean_c,
        "median": _hazen_quantile(values_c, 0.5),
        "mode": _mode(values_c),
        "std": np.sqrt(variance * WARMEST_CELLS / (WARMEST_CELLS - 1)),
        "skewness": (squared * deviation_c).mean(axis=1) / variance**1.5,
        "kurtosis": (squared**2).mean(axis=1) / variance**2,
        "iqr": _hazen_quantile(values_c, 0.75) - _hazen_quantile(values_c, 0.25),
    }
    return {
        name: float(values.mean())
        for name, values in by_placement.items()
        if reference_c is not None or name not in LEVEL_FEATURES
    }


def _hazen_quantile(rising: Floats, share: float) -> Floats:
    # np.quantile would sort again, and its first call imports numpy.ma.
    rank, beyond = divmod(share * rising.shape[1] - 0.5, 1)
    return (1 - beyond) * rising[:, int(rank)] + beyond * rising[:, int(rank) + 1]


def _mode(rising_c: Floats) -> Floats:
    """Take each row's commonest rounded value, and the lowest of any that tie."""
    steps = np.rint(rising_c / MODE_STEP_C)
    place = np.arange(steps.shape[1])
    run_starts = np.where(np.diff(steps, axis=1, prepend=-np.inf) > 0, place, 0)
    longest = (place - np.maximum.accumulate(run_starts, axis=1)).argmax(axis=1)
    return steps[np.arange(len(steps)), longest] * MODE_STEP_C
