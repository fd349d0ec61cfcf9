"""A fitted model of either kind, which scores and explains with NumPy alone."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np

from . import coverage
from .arrays import LARGEST_VALUE, Flags, Floats, Indices, blocks, freeze_arrays, sigmoid
from .errors import ModelError
from .explanation import Condition, Explanation, FiredRule, MembershipCurve, Rule, ScoreSurface
from .rows import checked_rows, listed
from .rule_bases import RuleBase, SugenoRules
from .scaling import Scaling
from .wording import one_line, rule_texts, summary_by_cases, summary_by_push

SOURCES = ("simulated", "xray", "table")
_MAPPINGS = ("settings", "recipe", "validation")


class _NamesAsLabels(tuple[str, ...]):
    """Labels that nobody chose, so that they follow the names when those are replaced."""


@dataclass(frozen=True, eq=False, repr=False)
class FuzzyModel:
    """An immutable rule base with its names and history. Change it with `dataclasses.replace`.

    Wherever rows are taken, they are an array in the order of ``feature_names``, or a DataFrame
    or mapping that holds those names.
    """

    rule_base: RuleBase
    scaling: Scaling
    feature_names: tuple[str, ...]
    rule_words: tuple[tuple[str, ...], ...]  # (rules, inputs): "low", "high" ...
    rule_cases: Floats  # these three are described in `Rule`
    rule_positive_shares: Floats
    rule_impacts: Floats
    n_cases: int
    n_positive: int
    sample_rows: Floats  # a bounded sample of the training rows, for plots
    sample_labels: Flags  # True for the positive class
    name: str = "Fuzzy model"
    class_labels: tuple[str, str] = ("negative", "positive")
    threshold: float = 0.5  # a score at or above it is positive
    trained_on: str = "table"
    feature_labels: tuple[str, ...] = ()  # names to show; the feature names if not given
    feature_units: tuple[str, ...] = ()
    settings: Mapping[str, Any] | None = None  # the estimator's parameters, for the record
    recipe: Mapping[str, Any] | None = None  # how the features are made; the caller's own
    validation: Mapping[str, Any] | None = None  # measured performance; the caller's own

    def __post_init__(self) -> None:
        n_features = len(self.scaling.low)
        labels = tuple(map(one_line, self.feature_labels))
        if not labels or isinstance(self.feature_labels, _NamesAsLabels):
            labels = _NamesAsLabels(map(one_line, self.feature_names))
        tidied = {
            "name": one_line(self.name),
            "threshold": float(self.threshold),
            "feature_names": tuple(self.feature_names),
            "class_labels": tuple(one_line(str(label)) for label in self.class_labels),
            "feature_labels": labels,
            "feature_units": tuple(map(one_line, self.feature_units or [""] * n_features)),
        } | {name: _json_copy(name, getattr(self, name)) for name in _MAPPINGS}
        vars(self).update(tidied)
        freeze_arrays(self)
        for name in ("feature_names", "feature_labels", "feature_units"):
            if (count := len(getattr(self, name))) != n_features:
                raise ModelError(f"The model has {n_features} features but {count} {name}.")
        if len(set(self.feature_names)) != n_features:
            raise ModelError("Two of the model's features have the same name. Rename one.")
        if len(self.class_labels) != 2 or len(set(self.class_labels)) != 2:
            raise ModelError("A model needs two different class labels: negative, then positive.")
        if self.trained_on not in SOURCES:
            raise ModelError(f"trained_on is {self.trained_on!r:.40}, not one of {SOURCES}.")
        low, high = (0, 1) if self.rule_base.logistic else (-LARGEST_VALUE, LARGEST_VALUE)
        if not low < self.threshold < high:
            raise ModelError(f"The threshold is {self.threshold}, not between {low} and {high}.")

    def __repr__(self) -> str:
        return f"<FuzzyModel {self.name!r}: {self.kind}, {self.n_rules} rules>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FuzzyModel) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @property
    def kind(self) -> str:
        return "anfis" if isinstance(self.rule_base, SugenoRules) else "gwo-fnn"

    @property
    def is_demonstration(self) -> bool:
        return self.trained_on == "simulated"

    @property
    def n_rules(self) -> int:
        return len(self.rule_words)

    @property
    def used_features(self) -> tuple[str, ...]:
        """The features that the rules read. A cap on a GWO-FNN's rules can leave some out."""
        return tuple(self.feature_names[j] for j in self.rule_base.inputs)

    @property
    def feature_ranges(self) -> tuple[tuple[float, float], ...]:
        """Each feature's lowest and highest training value."""
        return tuple(zip(self.scaling.low.tolist(), self.scaling.high.tolist(), strict=True))

    @property
    def output_threshold(self) -> float:
        """The threshold on the scale of `output`."""
        if not self.rule_base.logistic:
            return self.threshold
        return math.log(self.threshold / (1 - self.threshold))

    def output(self, rows: Any) -> Floats:
        """(n,) outputs of the rule base, before any sigmoid."""
        x = self.scaling.apply(self.as_rows(rows))
        runs = blocks(len(x), self.rule_base.centres.size)
        return np.concatenate([self.rule_base.fire(x[run]).output for run in runs])

    def score(self, rows: Any) -> Floats:
        """(n,) scores from 0 to 1; only an ANFIS trained as published can leave that range."""
        return self._to_score(self.output(rows))

    def predict_proba(self, rows: Any) -> Floats:
        """(n, 2): one minus the score, and the score, both held between 0 and 1."""
        positive = np.clip(self.score(rows), 0, 1)
        return np.column_stack([1 - positive, positive])

    def predict(self, rows: Any) -> Indices:
        """(n,) places in ``class_labels``: 1 where the score reaches the threshold, else 0."""
        return (self.score(rows) >= self.threshold).astype(np.intp)

    def covers(self, rows: Any) -> Flags:
        """(n,) True where a row is like enough to the training cases to be given a score."""
        table, base = self.as_rows(rows), self.rule_base
        runs = blocks(len(table), len(base.visited))
        return np.concatenate([coverage.covered(table[run], self.scaling, base) for run in runs])

    def explain(self, row: Any) -> Explanation:
        """Score one case, and say what each rule added."""
        table, base = self.as_rows(row), self.rule_base
        if len(table) != 1:
            raise ModelError(f"One case can be explained at a time, but {len(table)} were given.")
        x = self.scaling.apply(table)
        firing = base.fire(x)
        baseline, pushes = base.pushes(firing, self.output_threshold)
        columns = (firing.share, firing.strength, firing.rule_output, pushes, base.memberships(x))
        fired = [
            FiredRule(rule.index, rule.text, rule.label, share, strength, output, push, tuple(fits))
            for rule, share, strength, output, push, fits in zip(
                self.rules, *(column[0].tolist() for column in columns), strict=True
            )
        ]
        fired.sort(key=lambda rule: -rule.firing)
        score = float(self._to_score(firing.output)[0])
        summarise = summary_by_push if self.kind == "anfis" else summary_by_cases
        why = None
        if not coverage.covered(table, self.scaling, base)[0]:
            labels, units = self.feature_labels, self.feature_units
            why = coverage.why_uncovered(table[0], self.scaling, base, labels, units)
        return Explanation(
            values=tuple(table[0].tolist()),
            score=score,
            threshold=self.threshold,
            covered=why is None,
            why_uncovered=why,
            baseline=baseline,
            output=float(firing.output[0]),
            output_threshold=self.output_threshold,
            summary=why or summarise(fired, score >= self.threshold, self.class_labels),
            rules=tuple(fired),
        )

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """Every rule, in the order of its index."""
        base, inputs = self.rule_base, self.rule_base.inputs.tolist()
        scaled = np.zeros((self.n_rules, len(self.feature_names)))
        scaled[:, inputs] = base.centres
        centres = self.scaling.undo(scaled)[:, inputs]
        labels = [self.feature_labels[j] for j in inputs]
        units = [self.feature_units[j] for j in inputs]
        texts = rule_texts(self.rule_words, base.joins, labels, units, centres, base.centres)
        weights, outputs = base.input_weights.tolist(), base.consequents.tolist()
        return tuple(
            Rule(
                index=i,
                text=texts[i],
                conditions=tuple(
                    map(Condition, inputs, labels, words, centres[i].tolist(), weights)
                ),
                label=self._label(self.rule_positive_shares[i]),
                positive_share=float(self.rule_positive_shares[i]),
                cases=float(self.rule_cases[i]),
                impact=float(self.rule_impacts[i]),
                output=outputs[i],
            )
            for i, words in enumerate(self.rule_words)
        )

    def membership_curves(self, rule: int, *, points: int = 101) -> tuple[MembershipCurve, ...]:
        """The fuzzy set of each condition of one rule, over all the values that can be covered."""
        base = self.rule_base
        values = self._sweep(points, coverage.RANGE_MARGIN)
        x = self.scaling.apply(values)[:, base.inputs]
        if not isinstance(base, SugenoRules):
            x = np.clip(x, 0, 1)
        heights = np.exp(-0.5 * ((x - base.centres[rule]) / base.widths[rule]) ** 2)
        return tuple(
            MembershipCurve(condition, values[:, condition.feature], height)
            for condition, height in zip(self.rules[rule].conditions, heights.T, strict=True)
        )

    def score_surface(
        self,
        x_feature: int | str,
        y_feature: int | str,
        held_at: Any = None,
        *,
        points: int = 60,
        margin: float = coverage.RANGE_MARGIN,
    ) -> ScoreSurface:
        """Score a grid over two features' training ranges, widened by ``margin`` ranges.

        The other features are those of the row ``held_at``, or else the training medians.
        """
        across, up = self.feature_index(x_feature), self.feature_index(y_feature)
        if across == up:
            raise ModelError("A score surface needs two different features.")
        held = np.median(self.sample_rows, axis=0) if held_at is None else self.as_rows(held_at)[0]
        values = self._sweep(points, margin)
        grid = np.tile(held, (points, points, 1))
        grid[:, :, across] = values[:, across]
        grid[:, :, up] = values[:, up, None]
        rows = grid.reshape(points * points, -1)
        return ScoreSurface(
            x_feature=across,
            y_feature=up,
            x_values=values[:, across],
            y_values=values[:, up],
            held_at=tuple(held.tolist()),
            scores=self.score(rows).reshape(points, points),
            covered=self.covers(rows).reshape(points, points),
        )

    def feature_index(self, feature: int | str) -> int:
        if feature in self.feature_names:
            return self.feature_names.index(feature)
        if isinstance(feature, str) or not 0 <= feature < len(self.feature_names):
            raise ModelError(
                f"The model has no feature {feature!r}. It has {listed(self.feature_names)}."
            )
        return int(feature)

    def as_rows(self, rows: Any) -> Floats:
        """Check rows, and arrange them as (n, features)."""
        return checked_rows(rows, self.feature_names)

    def to_json(self) -> str:
        from .files import model_to_json

        return model_to_json(self)

    @cached_property
    def fingerprint(self) -> str:
        """SHA-256 of the content, in hexadecimal; a file's spacing and key order do not count."""
        from .files import fingerprint_of

        return fingerprint_of(self)

    def save(self, path: str | PathLike[str]) -> None:
        from .files import save_model

        save_model(self, path)

    def _to_score(self, output: Floats) -> Floats:
        return sigmoid(output) if self.rule_base.logistic else output

    def _sweep(self, points: int, margin: float) -> Floats:
        low, high = self.scaling.low, self.scaling.high
        room = np.where(high > low, margin * (high - low), 0.5)
        return np.linspace(low - room, high + room, points)

    def _label(self, positive_share: float) -> str | None:
        excess = positive_share - self.n_positive / self.n_cases
        return None if abs(excess) < 1e-9 else self.class_labels[int(excess > 0)]


def _json_copy(name: str, mapping: Mapping[str, Any] | None) -> dict[str, Any] | None:
    """Copy through JSON, so that a model reads the same before and after it is saved."""
    if mapping is None:
        return None
    try:
        return json.loads(json.dumps(dict(mapping), allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise ModelError(f"The model's {name} cannot be stored as JSON: {error}.") from error
