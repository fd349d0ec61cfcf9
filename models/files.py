"""The model file: versioned JSON, checked in full when it is read."""

import json
import re
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import LARGEST_VALUE, Floats, Indices
from .errors import ModelError
from .model import FuzzyModel
from .rule_bases import MAX_RULES, NEURONS, NeuronRules, RuleBase, SugenoRules
from .scaling import Scaling
from .wording import one_line

FORMAT = "wristscan-model"
VERSION = 1
MAX_BYTES = 16_000_000
MAX_DEPTH = 24
MAX_FEATURES = 1000
MAX_TEXT = 300

# Only what json itself indents can match: a line break inside a string is written as \n.
_INNERMOST_LIST = re.compile(r"\[\n\s+([^\[\]{}\n]+(?:\n[^\[\]{}\n]+)*)\]")


def load_model(path: str | PathLike[str]) -> FuzzyModel:
    """Read a model file. Raises `ModelError` if it is missing, foreign, damaged or too new."""
    file = Path(path)
    if not file.is_file():
        raise ModelError(f"There is no model file at {file}. Check its name and folder.")
    with file.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    return model_from_json(content, source=file.name)


def model_from_json(text: str | bytes, *, source: str = "The text") -> FuzzyModel:
    """Read what `FuzzyModel.to_json` wrote. ``source`` names it in messages."""
    foreign = f"{source} is not a wristscan model"
    remedy = "Choose a model that wristscan saved."
    if len(text) > MAX_BYTES:
        raise ModelError(f"{foreign}: it is over {MAX_BYTES // 10**6} MB. {remedy}")
    try:
        # From bytes, json finds the encoding and skips a byte order mark.
        document = json.loads(text.encode() if isinstance(text, str) else text)
    except RecursionError:
        raise ModelError(f"{foreign}: it is nested too deeply. {remedy}") from None
    except ValueError as error:
        raise ModelError(f"{foreign}: it is not whole JSON ({error}). {remedy}") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ModelError(f"{foreign}. {remedy}")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ModelError(
            f"{source} is a version {version} model, and this wristscan reads version {VERSION}. "
            "Update wristscan to use it."
        )
    try:
        return _read_model(_Fields(document))
    except ModelError as error:
        raise ModelError(f"{source} is damaged. {error} Restore it or train it again.") from error


def save_model(model: FuzzyModel, path: str | PathLike[str]) -> None:
    from boltons.fileutils import atomic_save

    content = model.to_json().encode()
    model_from_json(content, source="The new model")  # never write what cannot be read back
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(content)


def model_to_json(model: FuzzyModel) -> str:
    base = model.rule_base
    document = {
        "format": FORMAT,
        "version": VERSION,
        "name": model.name,
        "kind": model.kind,
        "trained_on": model.trained_on,
        "class_labels": model.class_labels,
        "threshold": model.threshold,
        "features": {
            "names": model.feature_names,
            "labels": model.feature_labels,
            "units": model.feature_units,
            **{name: getattr(model.scaling, name) for name in ("low", "high", "knee")},
        },
        "settings": model.settings,
        "recipe": model.recipe,
        "validation": model.validation,
        "rules": {
            **{name: getattr(base, name) for name in base.__dataclass_fields__},
            "words": model.rule_words,
            "cases": model.rule_cases,
            "positive_shares": model.rule_positive_shares,
            "impacts": model.rule_impacts,
        },
        "training": {
            "n_cases": model.n_cases,
            "n_positive": model.n_positive,
            "sample_rows": model.sample_rows,
            "sample_labels": model.sample_labels.astype(int),
        },
    }
    text = json.dumps(document, indent=1, allow_nan=False, default=lambda array: array.tolist())
    return _INNERMOST_LIST.sub(_on_one_line, text) + "\n"


def _on_one_line(match: re.Match[str]) -> str:
    return "[" + " ".join(line.strip() for line in match[1].splitlines()).rstrip() + "]"


class _Fields:
    """One JSON object, whose values are given out only once they are checked."""

    def __init__(self, values: dict[str, Any], path: str = "") -> None:
        self._values, self._path = values, path

    def fault(self, key: str, expected: str) -> ModelError:
        state = "should be" if key in self._values else "is missing; it should be"
        return ModelError(f'"{self._path}{key}" {state} {expected}.')

    def section(self, key: str) -> "_Fields":
        if not isinstance(value := self._values.get(key), dict):
            raise self.fault(key, "an object")
        return _Fields(value, f"{key}.")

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
            raise self.fault(key, f"numeric, from {low:g} to {high:g}")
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


def _read_model(fields: _Fields) -> FuzzyModel:
    fields.choice("version", (VERSION,))
    features, rules, training = map(fields.section, ("features", "rules", "training"))
    names = features.texts("names", range(1, MAX_FEATURES + 1))
    n_features = len(names)
    is_anfis = fields.choice("kind", ("anfis", "gwo-fnn")) == "anfis"
    base: RuleBase = (_read_sugeno if is_anfis else _read_neurons)(rules, n_features)
    n_rules, n_inputs = base.centres.shape
    n_cases = int(training.integers("n_cases", low=2, high=10**12))
    sample = training.numbers("sample_rows", range(1, 10_001), n_features)
    words = rules.texts("words", n_rules, n_inputs)
    return FuzzyModel(
        rule_base=base,
        scaling=_read_scaling(features, n_features),
        feature_names=names,
        rule_words=tuple(tuple(map(one_line, rule)) for rule in words),
        rule_cases=rules.numbers("cases", n_rules, low=0),
        rule_positive_shares=rules.numbers("positive_shares", n_rules, low=0, high=1),
        rule_impacts=rules.numbers("impacts", n_rules, low=0, high=1),
        n_cases=n_cases,
        n_positive=int(training.integers("n_positive", low=1, high=n_cases - 1)),
        sample_rows=sample,
        sample_labels=training.integers("sample_labels", len(sample), high=1).astype(bool),
        name=fields.texts("name"),
        class_labels=fields.texts("class_labels", 2),
        threshold=float(fields.numbers("threshold")),
        trained_on=fields.texts("trained_on"),
        feature_labels=features.texts("labels", n_features),
        feature_units=features.texts("units", n_features),
        settings=fields.mapping("settings"),
        recipe=fields.mapping("recipe"),
        validation=fields.mapping("validation"),
    )


def _read_scaling(fields: _Fields, n_features: int) -> Scaling:
    low, high = fields.numbers("low", n_features), fields.numbers("high", n_features)
    knee = fields.numbers("knee", n_features, low=0)
    if (high < low).any():
        raise fields.fault("high", 'at least "low"')
    if ((knee > 0) & (knee < np.maximum(0.01 * (high - low), 1 / LARGEST_VALUE))).any():
        raise fields.fault("knee", "0, or at least a hundredth of the range")
    return Scaling(low, high, knee)


def _read_sugeno(fields: _Fields, n_features: int) -> SugenoRules:
    centres = fields.numbers("centres", range(1, MAX_RULES + 1), n_features, low=-100, high=100)
    return SugenoRules(
        centres=centres,
        widths=fields.numbers("widths", *centres.shape, low=1e-6),
        coefficients=fields.numbers("coefficients", len(centres), n_features + 1),
        logistic=fields.choice("logistic", (True, False)),
    )


def _read_neurons(fields: _Fields, n_features: int) -> NeuronRules:
    n_sets = int(fields.integers("n_sets", low=2, high=100))
    inputs = fields.integers("inputs", range(1, n_features + 1), high=n_features - 1)
    if (np.diff(inputs) <= 0).any():
        raise fields.fault("inputs", "in rising order")
    any_count = range(1, MAX_RULES + 1)
    sets = fields.integers("sets", any_count, len(inputs), high=n_sets - 1)
    return NeuronRules(
        neuron=fields.choice("neuron", NEURONS),
        n_sets=n_sets,
        inputs=inputs,
        input_weights=fields.numbers("input_weights", len(inputs), low=0, high=1),
        sets=sets,
        identities=fields.numbers("identities", len(sets), low=1e-6, high=1 - 1e-6),
        consequents=fields.numbers("consequents", len(sets)),
        bias=float(fields.numbers("bias")),
        visited_sets=fields.integers("visited_sets", any_count, len(inputs), high=n_sets - 1),
    )
