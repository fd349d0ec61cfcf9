"""The model file: versioned JSON, checked in full when it is read."""

import hashlib
import json
import re
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import LARGEST_VALUE
from .errors import ModelError
from .fields import Fields
from .model import FuzzyModel
from .rule_bases import MAX_RULES, NEURONS, NeuronRules, RuleBase, SugenoRules
from .scaling import Scaling
from .wording import one_line

FORMAT = "wristscan-model"
VERSION = 1
MAX_BYTES = 16_000_000
MAX_LISTS = 300_000  # each costs far more memory than its few bytes
MAX_FEATURES = 1000
MAX_CONDITIONS = 250_000  # rules times the features that they read

# Only what json itself indents can match: a line break inside a string is written as \n.
_INNERMOST_LIST = re.compile(r"\[((?:\n *+[^\[\]{}\n]++)+)\n *\]")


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
    # From bytes, json finds the encoding and skips a byte order mark.
    content = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    if content.count(b"[") + content.count(b"{") > MAX_LISTS:
        raise ModelError(f"{foreign}: it has over {MAX_LISTS:,} lists and objects. {remedy}")
    try:
        document = json.loads(content)
    except RecursionError:
        raise ModelError(f"{foreign}: it is nested too deeply. {remedy}") from None
    except ValueError as error:
        raise ModelError(f"{foreign}: it is not whole JSON ({error}). {remedy}") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ModelError(f"{foreign}. {remedy}")
    version = document.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise ModelError(
            f"{source} is a version {version} model, and this wristscan reads version {VERSION}. "
            "Update wristscan to use it."
        )
    try:
        return _read_model(Fields(document))
    except ModelError as error:
        raise ModelError(f"{source} is damaged. {error} Restore it or train it again.") from error


def save_model(model: FuzzyModel, path: str | PathLike[str]) -> None:
    from boltons.fileutils import atomic_save

    content = model.to_json().encode()
    try:
        model_from_json(content, source="It")
    except ModelError as error:
        raise ModelError(
            f"The model was not saved, as it could not be read back. {error.__cause__ or error}"
        ) from error
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(content)


def model_to_json(model: FuzzyModel) -> str:
    text = json.dumps(_document(model), indent=1, allow_nan=False, default=_to_list)
    return _INNERMOST_LIST.sub(_on_one_line, text) + "\n"


def fingerprint_of(model: FuzzyModel) -> str:
    canonical = json.dumps(_document(model), sort_keys=True, default=_to_list)
    return hashlib.sha256(canonical.encode()).hexdigest()


def _document(model: FuzzyModel) -> dict[str, Any]:
    base = model.rule_base
    return {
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


def _to_list(array: np.ndarray) -> Any:
    return array.tolist()


def _on_one_line(match: re.Match[str]) -> str:
    return "[" + " ".join(line.lstrip() for line in match[1].split("\n")[1:]) + "]"


def _read_model(fields: Fields) -> FuzzyModel:
    fields.integers("version", low=1, high=VERSION)
    features, rules, training = map(fields.section, ("features", "rules", "training"))
    names = features.texts("names", range(1, MAX_FEATURES + 1))
    n_features = len(names)
    labels = features.texts("labels", n_features)
    is_anfis = fields.choice("kind", ("anfis", "gwo-fnn")) == "anfis"
    base: RuleBase = (_read_sugeno if is_anfis else _read_neurons)(rules, n_features)
    n_rules, n_inputs = base.centres.shape
    if n_rules * n_inputs > MAX_CONDITIONS:
        raise ModelError(f"Its rules have over {MAX_CONDITIONS:,} conditions in all.")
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
        feature_labels=() if labels == names else labels,
        feature_units=features.texts("units", n_features),
        settings=fields.mapping("settings"),
        recipe=fields.mapping("recipe"),
        validation=fields.mapping("validation"),
    )


def _read_scaling(fields: Fields, n_features: int) -> Scaling:
    low, high = fields.numbers("low", n_features), fields.numbers("high", n_features)
    knee = fields.numbers("knee", n_features, low=0)
    if (high < low).any():
        raise fields.fault("high", 'at least "low"')
    if ((knee > 0) & (knee < np.maximum(0.01 * (high - low), 1 / LARGEST_VALUE))).any():
        raise fields.fault("knee", "0, or at least a hundredth of the range")
    return Scaling(low, high, knee)


def _read_sugeno(fields: Fields, n_features: int) -> SugenoRules:
    centres = fields.numbers("centres", range(1, MAX_RULES + 1), n_features, low=-100, high=100)
    return SugenoRules(
        centres=centres,
        widths=fields.numbers("widths", *centres.shape, low=1e-6),
        coefficients=fields.numbers("coefficients", len(centres), n_features + 1),
        logistic=fields.choice("logistic", (True, False)),
    )


def _read_neurons(fields: Fields, n_features: int) -> NeuronRules:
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
