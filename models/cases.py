"""Training rows as the fits see them, and the model that is built from a fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Flags, Floats, Indices, blocks
from .model import FuzzyModel
from .rule_bases import RuleBase
from .scaling import Scaling

SAMPLE_SIZE = 300


@dataclass(frozen=True, eq=False)
class Cases:
    """Labelled rows, sorted and with repeats merged, so that their order cannot change a fit."""

    rows: Floats
    x: Floats  # the rows, scaled
    y: Floats  # 1 for the positive class, else 0
    counts: Indices
    weights: Floats  # counts times the weight of the class
    scaling: Scaling
    groups: Indices  # for each row before merging, the child or other unit that it belongs to

    @classmethod
    def of(
        cls,
        rows: Floats,
        positive: Flags,
        scaling: Scaling,
        weights: Floats | None = None,
        groups: Any = None,
    ) -> "Cases":
        table = np.column_stack([rows, positive])
        order = np.lexsort(table.T)
        table = table[order]
        starts = np.flatnonzero(np.append(True, (table[1:] != table[:-1]).any(axis=1)))
        counts = np.diff(starts, append=len(table))
        merged = counts * 1.0 if weights is None else np.add.reduceat(weights[order], starts)
        distinct = table[starts, :-1]
        units = (
            np.arange(len(table))
            if groups is None
            else np.unique(groups, return_inverse=True)[1][order]
        )
        y = table[starts, -1]
        return cls(distinct, scaling.apply(distinct), y, counts, merged, scaling, units)

    def mse(self, scores: Floats) -> float:
        return float(self.weights @ (scores - self.y) ** 2 / self.weights.sum())

    def fold_weights(self, n_folds: int, rng: np.random.Generator) -> Floats:
        """(folds, n): how each row's weight is shared among stratified folds of whole groups."""
        owners = np.repeat(np.arange(len(self.y)), self.counts)
        positive_share = np.bincount(self.groups, self.y[owners]) / np.bincount(self.groups)
        dealt = rng.permutation(len(positive_share))
        dealt = dealt[np.argsort(positive_share[dealt], kind="stable")]
        folds = (dealt.argsort() % n_folds)[self.groups]
        tally = [np.bincount(owners[folds == k], minlength=len(self.y)) for k in range(n_folds)]
        return np.array(tally) * (self.weights / self.counts)


def build_model(rule_base: RuleBase, cases: Cases, **fields: Any) -> FuzzyModel:
    """Describe each rule by the training cases under it, and wrap the rules as a model."""
    positives = cases.counts * cases.y
    n_cases, n_positive = int(cases.counts.sum()), int(positives.sum())
    shared, active, active_positive, pushed = np.zeros((4, len(rule_base.centres)))
    for run in blocks(len(cases.x), rule_base.centres.size):
        firing = rule_base.fire(cases.x[run])
        activation = rule_base.activation(firing)
        _, pushes = rule_base.pushes(firing, 0.0 if rule_base.logistic else 0.5)
        shared += cases.counts[run] @ firing.share
        active += cases.counts[run] @ activation
        active_positive += positives[run] @ activation
        pushed += cases.counts[run] @ np.abs(pushes)
    shares = np.full_like(active, n_positive / n_cases)
    np.divide(active_positive, active, out=shares, where=active > 1e-3)
    # Evenly spaced through the sorted rows, which keeps the classes in proportion.
    places = np.linspace(0, n_cases - 1, min(n_cases, SAMPLE_SIZE)).round()
    sample = np.searchsorted(np.cumsum(cases.counts), places, side="right")
    return FuzzyModel(
        rule_base=rule_base,
        scaling=cases.scaling,
        rule_cases=shared,
        rule_positive_shares=np.minimum(shares, 1),
        rule_impacts=pushed / (pushed.sum() or 1),
        n_cases=n_cases,
        n_positive=n_positive,
        sample_rows=cases.rows[sample],
        sample_labels=cases.y[sample] > 0,
        **fields,
    )
