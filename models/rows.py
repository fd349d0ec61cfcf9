"""Rows as callers give them, checked and put in a model's order."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .arrays import LARGEST_VALUE, Floats
from .errors import ModelError
from .wording import one_line


def checked_rows(rows: Any, names: Sequence[str]) -> Floats:
    """(n, features) from an array, one row, a DataFrame, a Series, or mappings with the names."""
    if isinstance(rows, list | tuple) and isinstance(next(iter(rows), None), Mapping):
        return np.vstack([checked_rows(row, names) for row in rows])
    if hasattr(rows, "keys") or hasattr(rows, "columns"):
        present = set(rows.keys() if hasattr(rows, "keys") else rows.columns)
        # A DataFrame with numbered columns gave the model no names either.
        if isinstance(rows, Mapping) or any(isinstance(name, str) for name in present):
            if missing := [name for name in names if name not in present]:
                raise ModelError(f"{missing[0]!r} is missing. The model needs {listed(names)}.")
            rows = _numbers([rows[name] for name in names]).T
    table = np.atleast_2d(_numbers(rows))
    if table.ndim != 2 or table.shape[1] != len(names):
        raise ModelError(
            f"The rows have shape {table.shape}, but each needs {len(names)} values: "
            f"{listed(names)}."
        )
    usable = np.abs(table) <= LARGEST_VALUE
    if not usable.all():
        row, column = np.argwhere(~usable)[0]
        raise ModelError(
            f"{one_line(names[column])} is {table[row, column]} in row {row + 1}. "
            "The model needs a measured value for every feature."
        )
    return table


def listed(names: Sequence[str]) -> str:
    return one_line(", ".join(names))


def _numbers(values: Any) -> Floats:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ModelError(f"The rows are not a table of numbers: {error}.") from error
