"""Labelled rows, the checks that they can support a validation, and ways to split them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..errors import ModelError

FOLDS = 5
MIN_PER_CLASS = FOLDS  # so that every fold holds both outcomes


@dataclass(frozen=True, eq=False)
class Dataset:
    """Complete rows with a two-class outcome.

    Parameters
    ----------
    rows : (cases, features) array
    labels : (cases,) bool array
        True for the positive class.
    feature_names : tuple of str
    groups : (cases,) int array, optional
        Rows that share a number come from one subject, and are never split.
    """

    rows: Floats
    labels: Flags
    feature_names: tuple[str, ...]
    groups: Indices | None = None

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, chosen: Flags) -> "Dataset":
        groups = None if self.groups is None else self.groups[chosen]
        return replace(self, rows=self.rows[chosen], labels=self.labels[chosen], groups=groups)

    @cached_property
    def subjects(self) -> Indices:
        """Number each row's subject from 0, leaving no gaps."""
        if self.groups is None:
            return np.arange(len(self))
        return np.unique(self.groups, return_inverse=True)[1]

    def count_subjects(self, chosen: Flags) -> int:
        """Count the independent observations among some rows."""
        return int(np.count_nonzero(np.bincount(self.subjects[chosen])))


def check_dataset(data: Dataset, positive: str = "positive", negative: str = "negative") -> None:
    """Refuse rows whose validation would be meaningless. The names word the message."""
    positives, negatives = data.count_subjects(data.labels), data.count_subjects(~data.labels)
    if len(data) and not (positives and negatives):
        raise ModelError(
            f"The usable cases, {len(data):,} in all, have one outcome, "
            f"“{positive if positives else negative}”. A model needs cases of both outcomes."
        )
    if min(positives, negatives) < MIN_PER_CLASS:
        once = "" if data.groups is None else ", counting each subject once"
        raise ModelError(
            f"Too few cases: {positives} “{positive}” and {negatives} “{negative}”{once}. "
            f"Validation needs at least {MIN_PER_CLASS} of each, and a useful model many more."
        )
    if not np.isfinite(data.rows).all():
        raise ModelError("Some values are missing or infinite. Leave those rows out.")
    spread = np.ptp(data.rows, axis=0)
    if not spread.any():
        raise ModelError(
            "Every feature has the same value in all cases. Choose features that vary."
        )
    within = np.ptp(data.rows[data.labels], axis=0) + np.ptp(data.rows[~data.labels], axis=0)
    for name, is_copy in zip(data.feature_names, (spread > 0) & (within == 0), strict=True):
        if is_copy:
            raise ModelError(
                f"The feature “{name}” is a copy of the outcome, so any model would look perfect. "
                "Leave it out of the features."
            )


def deal_folds(data: Dataset, rng: np.random.Generator) -> Indices:
    """Give each row a fold, stratified by outcome, with each subject in one fold."""
    return _shuffled_places(data, rng) % FOLDS


def draw_test_rows(data: Dataset, share: float, rng: np.random.Generator) -> Flags:
    """Set aside a stratified share of the subjects."""
    start = _shuffled_places(data, rng) * share + rng.random()
    return np.floor(start + share) > np.floor(start)


def _shuffled_places(data: Dataset, rng: np.random.Generator) -> Indices:
    """Queue the subjects at random within three runs: negative, mixed, positive.

    Each outcome then fills one unbroken stretch of the queue, so regular picks hold both.
    """
    positive_share = np.bincount(data.subjects, data.labels) / np.bincount(data.subjects)
    run = (positive_share > 0).astype(int) + (positive_share == 1)
    queue = np.lexsort((rng.random(len(run)), run))
    return np.argsort(queue)[data.subjects]
