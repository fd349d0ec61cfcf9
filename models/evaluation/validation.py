"""Nested cross-validation of a whole training procedure, its choice of threshold included."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np
from scipy.special import stdtrit

from ..arrays import Flags, Floats, Indices
from .dataset import FOLDS, Dataset, deal_folds
from .intervals import TAIL, Estimate, auc_interval, exact_interval, wilson_interval
from .metrics import Confusion, auc, roc_points, threshold_for_sensitivity
from .steps import Steps, nth

Scorer: TypeAlias = Callable[[Floats], Floats]
# Takes the training rows and, in an outer fold, the test rows, which it may only watch.
Trainer: TypeAlias = Callable[[Dataset, Dataset | None], Steps[Scorer]]

# Each case is scored by a model that learned from the others, so two cases' errors count twice.
# That doubles the variance of the AUC when there is nothing to learn, and adds less otherwise.
AUC_VARIANCE_INFLATION = 2.0
_ROC_GRID = np.linspace(0, 1, 401)


@dataclass(frozen=True)
class CalibrationBin:
    mean_score: float
    observed: Estimate
    cases: int


@dataclass(frozen=True)
class OperatingPoint:
    """What one way of choosing the threshold did on cases that had no part in the choice."""

    threshold: float  # for the model trained on all cases
    confusion: Confusion  # mean over the repeats
    estimates: dict[str, Estimate]  # the proportions of ``Confusion``


@dataclass(frozen=True, eq=False)
class Validation:
    """Held-out scores, and the figures that follow from them.

    Parameters
    ----------
    folds, scores : (repeats, cases) arrays
        Each case's fold, and its score from the model trained without that fold.
    inner_scores : (repeats, FOLDS, cases) array
        At ``[r, k, n]``, case n's score from the model trained without its own fold and fold k.
    """

    data: Dataset
    folds: Indices
    scores: Floats
    inner_scores: Floats

    @property
    def repeats(self) -> int:
        return len(self.folds)

    @cached_property
    def fold_aucs(self) -> Floats:
        return np.array([auc(labels, scores) for labels, scores in self._tested_folds()])

    @cached_property
    def auc(self) -> Estimate:
        """Average the folds' own AUCs.

        Pooling their scores would compare cases across different models, which pulls the AUC
        below 0.5 when there is nothing to learn.
        """
        labels, count = self.data.labels, self.data.count_subjects
        mean = float(self.fold_aucs.mean())
        return auc_interval(mean, count(labels), count(~labels), inflation=AUC_VARIANCE_INFLATION)

    @cached_property
    def roc(self) -> tuple[Floats, Floats]:
        """Average the folds' ROC curves, giving false and true positive rates."""
        curves = [np.interp(_ROC_GRID, *roc_points(*fold)) for fold in self._tested_folds()]
        return np.append(0, _ROC_GRID), np.append(0, np.mean(curves, axis=0))

    @property
    def brier(self) -> float:
        return float(((self.scores.clip(0, 1) - self.data.labels) ** 2).mean())

    @cached_property
    def calibration(self) -> tuple[CalibrationBin, ...]:
        """Set the share of positives against the score, in bins of about equal size."""
        scores = self.scores.clip(0, 1).mean(axis=0)
        bin_count = min(max(len(scores) // 10, 2), 10)
        edges = np.quantile(scores, np.linspace(0, 1, bin_count + 1)[1:-1])
        place = np.searchsorted(edges, scores)
        bins = []
        for inside in (place == index for index in np.unique(place)):
            subjects = self.data.count_subjects(inside)
            observed = wilson_interval(float(self.data.labels[inside].mean()) * subjects, subjects)
            bins.append(CalibrationBin(float(scores[inside].mean()), observed, int(inside.sum())))
        return tuple(bins)

    def at_sensitivity(self, target: float, among: Flags | None = None) -> OperatingPoint:
        """Judge each fold at a threshold chosen from the other folds alone."""
        labels = self.data.labels
        flagged = np.empty(self.scores.shape, bool)
        for repeat, fold in np.ndindex(self.repeats, FOLDS):
            tested = self.folds[repeat] == fold
            inner = self.inner_scores[repeat, fold, ~tested]
            threshold = threshold_for_sensitivity(labels[~tested], inner, target)
            flagged[repeat, tested] = self.scores[repeat, tested] >= threshold
        thresholds = [threshold_for_sensitivity(labels, scores, target) for scores in self.scores]
        return self._judge(float(np.mean(thresholds)), flagged, among)

    def at_threshold(self, threshold: float, among: Flags | None = None) -> OperatingPoint:
        """Judge every fold at a threshold fixed beforehand. ``among`` picks a subgroup."""
        return self._judge(threshold, self.scores >= threshold, among)

    def auc_gain_over(self, baseline: "Validation") -> Estimate:
        """Compare on the same folds, with Nadeau and Bengio's correction for their overlap."""
        gains = self.fold_aucs - baseline.fold_aucs
        error = math.sqrt(gains.var(ddof=1) * (1 / len(gains) + 1 / (FOLDS - 1)))
        mean, reach = float(gains.mean()), float(stdtrit(len(gains) - 1, 1 - TAIL)) * error
        return Estimate(mean, mean - reach, mean + reach)

    def _tested_folds(self) -> Iterator[tuple[Flags, Floats]]:
        for repeat, fold in np.ndindex(self.repeats, FOLDS):
            tested = self.folds[repeat] == fold
            yield self.data.labels[tested], self.scores[repeat, tested]

    def _judge(self, threshold: float, flagged: Flags, among: Flags | None) -> OperatingPoint:
        data = self.data if among is None else self.data.take(among)
        confusion = Confusion.count(data.labels, flagged if among is None else flagged[:, among])
        # Further rows from one subject add no certainty.
        positive, negative, either = (
            data.count_subjects(rows) / max(rows.sum(), 1)
            for rows in (data.labels, ~data.labels, np.ones(len(data), bool))
        )
        weights = {"sensitivity": positive, "specificity": negative}
        estimates = {
            name: exact_interval(*(float(count * weights.get(name, either)) for count in counts))
            for name, counts in confusion.proportions().items()
        }
        return OperatingPoint(threshold, confusion, estimates)


def default_repeats(cases: int) -> int:
    """Repeat where the luck of one split matters."""
    return 5 if cases <= 200 else 3 if cases <= 1000 else 1


def cross_validate(
    data: Dataset,
    trainers: Sequence[Trainer],
    *,
    repeats: int | None = None,
    seed: int = 0,
) -> Steps[list[Validation]]:
    """Validate each trainer on the same folds.

    The inner folds are the other outer folds. The model trained without folds j and k is
    then an inner model for both of them, so a repeat takes 15 fits in place of 30.
    """
    rng = np.random.default_rng(seed)
    repeats = repeats or default_repeats(len(data))
    folds = np.array([deal_folds(data, rng) for _ in range(repeats)])
    scores = np.empty((len(trainers), repeats, len(data)))
    inner_scores = np.full((len(trainers), repeats, FOLDS, len(data)), np.nan)
    pairs = list(combinations_with_replacement(range(FOLDS), 2))
    fits = repeats * len(pairs) * len(trainers)

    for done, (repeat, pair) in enumerate(np.ndindex(repeats, len(pairs))):
        first, second = pairs[pair]
        in_first, in_second = folds[repeat] == first, folds[repeat] == second
        training = data.take(~(in_first | in_second))
        watched = data.take(in_first) if first == second else None
        for index, train in enumerate(trainers):
            place = done * len(trainers) + index
            score = yield from nth(train(training, watched), place, fits)
            if first == second:
                scores[index, repeat, in_first] = score(data.rows[in_first])
            else:
                inner_scores[index, repeat, first, in_second] = score(data.rows[in_second])
                inner_scores[index, repeat, second, in_first] = score(data.rows[in_first])

    return [Validation(data, folds, *arrays) for arrays in zip(scores, inner_scores, strict=True)]
