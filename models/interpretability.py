"""Measures of how readable a rule base is, and the map of its activations."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats, Indices, blocks
from .coverage import EPSILON
from .errors import ModelError
from .model import FuzzyModel

MAX_COMPARED = 1024  # each table of pairs grows with the square of the rules


@dataclass(frozen=True, eq=False)
class Interpretability:
    """Three symmetric tables of pairs of rules, from 0 to 1, and how well the rules cover rows."""

    rules: Indices  # the rule behind each row and column of the tables
    similarity: Floats  # 1 for the same premises
    consistency: Floats  # 1 for the same output
    distinguishability: Floats  # 0 for the same centres
    epsilon: float
    completeness: float  # the share of rows on which some rule is at least epsilon strong
    uncovered_rows: Indices  # the other rows

    @property
    def means(self) -> dict[str, float | None]:
        """Each table's mean over pairs of different rules; None with one rule."""
        pairs = np.triu_indices(len(self.rules), 1)
        return {
            name: float(getattr(self, name)[pairs].mean()) if len(self.rules) > 1 else None
            for name in ("similarity", "consistency", "distinguishability")
        }

    def conflicts(
        self, *, min_similarity: float = 0.7, max_consistency: float = 0.3
    ) -> list[tuple[int, int]]:
        """Pairs of rules with like premises and unlike outputs, the worst first."""
        clash = (self.similarity >= min_similarity) & (self.consistency <= max_consistency)
        pairs = np.argwhere(np.triu(clash, 1))
        severity = (self.similarity * (1 - self.consistency))[tuple(pairs.T)]
        return [(a, b) for a, b in self.rules[pairs[np.argsort(-severity)]].tolist()]


@dataclass(frozen=True, eq=False)
class ActivationMap:
    """How strongly each rule fires on each row, and those patterns as points in 3-D."""

    strengths: Floats  # (rows, rules)
    projection: Floats  # (rows, 3), on the leading principal components
    explained: Floats  # (3,), each component's share of the variance
    scores: Floats  # (rows,)


def interpret(
    model: FuzzyModel, rows: Any = None, *, epsilon: float = EPSILON, max_rules: int = MAX_COMPARED
) -> Interpretability:
    """Compare the ``max_rules`` rules of most impact, and see how all the rules cover ``rows``.

    The rows are the model's own sample of training rows unless given.
    """
    base = model.rule_base
    chosen = np.sort(np.argsort(-model.rule_impacts, kind="stable")[:max_rules])
    distance, overlap = np.zeros((2, len(chosen), len(chosen)))
    for centres, widths in zip(base.centres[chosen].T, base.widths[chosen].T, strict=True):
        gaps = (centres[:, None] - centres) ** 2
        distance += gaps + (widths[:, None] - widths) ** 2
        overlap += np.exp(-2 * gaps / (widths[:, None] + widths) ** 2)
    outputs = base.consequents[chosen]
    x = _scaled(model, rows)
    runs = blocks(len(x), base.centres.size)
    strongest = np.concatenate([base.fire(x[run]).strength.max(axis=1) for run in runs])
    return Interpretability(
        rules=chosen,
        similarity=np.exp(-np.sqrt(distance)),
        consistency=np.exp(-np.abs(outputs[:, None] - outputs)),
        distinguishability=1 - overlap / len(base.inputs),
        epsilon=epsilon,
        completeness=float(np.mean(strongest >= epsilon)),
        uncovered_rows=np.flatnonzero(strongest < epsilon),
    )


def activation_map(model: FuzzyModel, rows: Any = None) -> ActivationMap:
    """Without ``rows``, maps ``model.sample_rows``, whose classes are ``model.sample_labels``."""
    base, x = model.rule_base, _scaled(model, rows)
    runs = blocks(len(x), base.centres.size)
    strengths = np.concatenate([base.fire(x[run]).strength for run in runs])
    left, sizes, axes = np.linalg.svd(strengths - strengths.mean(axis=0), full_matrices=False)
    projection, explained = np.zeros((len(x), 3)), np.zeros(3)
    for k, axis in enumerate(axes[:3]):
        # The sign of a component is arbitrary; this keeps the picture from flipping between runs.
        projection[:, k] = left[:, k] * sizes[k] * np.sign(axis[np.abs(axis).argmax()])
        explained[k] = sizes[k] ** 2 / (sizes @ sizes or 1)
    scores = model.score(model.sample_rows if rows is None else rows)
    return ActivationMap(strengths, projection, explained, scores)


def _scaled(model: FuzzyModel, rows: Any) -> Floats:
    table = model.as_rows(model.sample_rows if rows is None else rows)
    if not len(table):
        raise ModelError("There are no rows to measure. Give at least one.")
    return model.scaling.apply(table)
