"""Checked access to the values in a model file."""

import json
from typing import Any

import numpy as np

from .arrays import LARGEST_VALUE, Floats, Indices
from .errors import ModelError

MAX_DEPTH = 24
MAX_TEXT = 300


class Fields:
    """One JSON object, whose values are given out only once they are checked."""

    def __init__(self, values: dict[str, Any], path: str = "") -> None:
        self._values, self._path = values, path

    def fault(self, key: str, expected: str) -> ModelError:
        state = "should be" if key in self._values else "is missing; it should be"
        return ModelError(f'"{self._path}{key}" {state} {expected}.')

    def section(self, key: str) -> "Fields":
        if not isinstance(value := self._values.get(key), dict):
            raise self.fault(key, "an object")
        return Fields(value, f"{key}.")

    def mapping(self, key: str) -> dict[str, Any] | None:
        value = self._values.get(key, ())
        if value is None or (isinstance(value, dict) and _is_shallow(value)):
            return value
        raise self.fault(key, f"null or an object at most {MAX_DEPTH} levels deep")

    def choice(self, key: str, options: tuple[Any, ...]) -> Any:
        value = self._values.get(key)
        if value not in options or type(value) is not type(options[0]):
            raise self.fault(key, " or ".join(map(json.dumps, options)))
        return value

    def texts(self, key: str, *shape: int | range) -> Any:
        items = self._flatten(key, shape, "texts" if shape else "a text")
        if not all(type(item) is str and len(item) <= MAX_TEXT for item in items):
            raise self.fault(key, f"text of at most {MAX_TEXT} characters")
        return self._values[key]

    def numbers(
        self,
        key: str,
        *shape: int | range,
        low: float = -LARGEST_VALUE,
        high: float = LARGEST_VALUE,
    ) -> Floats:
        items = self._flatten(key, shape, "numbers" if shape else "a number")
        if not all(type(item) in (int, float) and low <= item <= high for item in items):
            limits = [f"at least {low:g}"] * (low > -LARGEST_VALUE)
            limits += [f"at most {high:g}"] * (high < LARGEST_VALUE)
            raise self.fault(key, ", ".join(["numeric and finite", *limits]))
        return np.array(self._values[key], dtype=float)

    def integers(self, key: str, *shape: int | range, low: int = 0, high: int) -> Indices:
        values = self.numbers(key, *shape, low=low, high=high)
        if (values % 1).any():
            raise self.fault(key, "in whole numbers")
        return values.astype(np.intp)

    def _flatten(self, key: str, shape: tuple[int | range, ...], what: str) -> list[Any]:
        sizes = [n if isinstance(n, range) else range(n, n + 1) for n in shape]
        spelt = " × ".join(f"{n[0]}" if len(n) == 1 else f"{n[0]} to {n[-1]}" for n in sizes)
        fault = self.fault(key, f"{spelt} {what}".lstrip())
        if key not in self._values:
            raise fault
        items = [self._values[key]]
        for size in sizes:
            if not all(type(item) is list and len(item) in size for item in items):
                raise fault
            items = [inner for item in items for inner in item]
        return items


def _is_shallow(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        members = (item.values() if isinstance(item, dict) else item for item in level)
        level = [inner for group in members for inner in group if isinstance(inner, dict | list)]
    return not level
