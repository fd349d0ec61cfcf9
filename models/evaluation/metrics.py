"""How well scores and decisions match outcomes. A figure that is undefined is NaN, never 0."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats

METRIC_NAMES = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "sensitivity": "Sensitivity (recall)",
    "specificity": "Specificity",
    "npv": "Negative predictive value",
    "f1": "F1",
    "balanced_accuracy": "Balanced accuracy",
    "auc": "AUC",
}


@dataclass(frozen=True)
class Confusion:
    true_positives: float
    false_negatives: float
    false_positives: float
    true_negatives: float

    @classmethod
    def count(cls, labels: Flags, flagged: Flags) -> "Confusion":
        """Count decisions. Several rounds of them, as (rounds, cases), give the mean."""
        rounds = np.atleast_2d(flagged)
        cells = labels & rounds, labels & ~rounds, ~labels & rounds, ~labels & ~rounds
        return cls(*(int(np.count_nonzero(cell)) / len(rounds) for cell in cells))

    @property
    def positives(self) -> int:
        return round(self.true_positives + self.false_negatives)

    @property
    def unflagged(self) -> float:
        return self.true_negatives + self.false_negatives

    @property
    def cases(self) -> int:
        return self.positives + round(self.false_positives + self.true_negatives)

    def proportions(self) -> dict[str, tuple[float, float]]:
        """Give each metric that is a proportion as (successes, trials)."""
        return {
            "accuracy": (self.true_positives + self.true_negatives, self.cases),
            "precision": (self.true_positives, self.true_positives + self.false_positives),
            "sensitivity": (self.true_positives, self.positives),
            "specificity": (self.true_negatives, self.cases - self.positives),
            "npv": (self.true_negatives, self.unflagged),
        }

    def metrics(self) -> dict[str, float]:
        values = {name: _ratio(*counts) for name, counts in self.proportions().items()}
        errors = self.false_positives + self.false_negatives
        values["f1"] = _ratio(2 * self.true_positives, 2 * self.true_positives + errors)
        values["balanced_accuracy"] = (values["sensitivity"] + values["specificity"]) / 2
        return values


def measure(labels: Flags, scores: Floats, threshold: float = 0.5) -> dict[str, float]:
    """Compute every metric of ``METRIC_NAMES``. A score at the threshold is positive."""
    return {**Confusion.count(labels, scores >= threshold).metrics(), "auc": auc(labels, scores)}


def auc(labels: Flags, scores: Floats) -> float:
    """Give the chance that a positive case outscores a negative one, with ties counting half."""
    negatives, positives = np.sort(scores[~labels]), scores[labels]
    below = np.searchsorted(negatives, positives, "left").sum()
    not_above = np.searchsorted(negatives, positives, "right").sum()
    return _ratio((below + not_above) / 2, len(negatives) * len(positives))


def roc_points(labels: Flags, scores: Floats) -> tuple[Floats, Floats]:
    """Give the corners of the ROC curve as false and true positive rates, from (0, 0) up."""
    level = np.unique(-scores, return_inverse=True)[1]
    alarms, found = (np.append(0, np.bincount(level, side).cumsum()) for side in (~labels, labels))
    return alarms / alarms[-1], found / found[-1]


def threshold_for_sensitivity(labels: Flags, scores: Floats, target: float) -> float:
    """Choose a threshold at which *new* positive cases should reach the target.

    A new positive case falls below the k-th lowest of n known ones with probability k / (n + 1),
    not k / n, which is Weibull's quantile rule. With too few positives for any k, all of them
    are kept above the threshold.
    """
    highest = float(np.quantile(scores[labels], 1 - target, method="weibull"))
    below = scores[~labels & (scores < highest)]
    # Halfway down to the next negative case costs no specificity, and leaves a margin.
    return (highest + float(below.max())) / 2 if below.size else highest


def positives_needed(target: float) -> int:
    """Count the positive cases below which no threshold can be expected to reach the target."""
    return math.ceil(target / (1 - target) - 1e-9)


def count_text(count: float) -> str:
    """Show a mean count with its fraction, so that 0.4 missed cases never read as none."""
    return (
        f"{count:,.0f}"
        if count >= 100
        else f"{count:.{2 if count < 0.1 else 1}f}".rstrip("0").rstrip(".")
    )


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
