"""Names for arrays, and the few operations on them that both models need."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]

LARGEST_VALUE = 1e100  # beyond this, sums of squares overflow
BLOCK_SIZE = 1 << 18  # numbers in one working array, so that memory does not grow with the rows


def sigmoid(log_odds: ArrayLike) -> Floats:
    return 1 / (1 + np.exp(-np.maximum(log_odds, -700.0)))


def with_ones(x: Floats) -> Floats:
    """Append a column of ones, for the constant term of a linear model."""
    return np.concatenate([x, np.ones((*x.shape[:-1], 1))], axis=-1)


def blocks(n_rows: int, numbers_per_row: int) -> list[slice]:
    """Cut rows into runs that are each small enough to work on at once."""
    step = max(1, BLOCK_SIZE // numbers_per_row)
    return [slice(start, start + step) for start in range(0, max(n_rows, 1), step)]


def squared_distances(x: Floats, centres: Floats) -> Floats:
    """(n, r) squared distances from n points to r centres."""
    squares = (x * x).sum(axis=1)[:, None] + (centres * centres).sum(axis=1)
    return np.maximum(squares - 2 * x @ centres.T, 0)


def grid_of_sets(n_sets: int, n_inputs: int) -> Indices:
    """Every choice of one set for each input, the last input changing fastest."""
    places = n_sets ** np.arange(n_inputs - 1, -1, -1)
    return np.arange(n_sets**n_inputs)[:, None] // places % n_sets


def freeze_arrays(owner: object) -> None:
    """Replace each array of a frozen dataclass with a read-only copy."""
    for name, value in vars(owner).items():
        if isinstance(value, np.ndarray):
            copy = value.copy()
            copy.flags.writeable = False
            object.__setattr__(owner, name, copy)
