"""The study's Algorithm 1: choose the width and the rule count, refit, and test once."""

import time
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, train_test_split
from sklearn.utils import _safe_indexing, check_X_y

from .anfis import AnfisClassifier, published_fits, starting_premises
from .arrays import Flags, Floats, Indices, blocks
from .cases import Cases
from .errors import ModelError
from .estimator import random_generator, row_weights
from .premises import Premises
from .published import MAX_EPOCHS
from .scaling import Scaling

SIGMAS = (0.1, 0.2, 0.3)
RULE_COUNTS = (2, 3, 6, 9)
N_FOLDS = 5
FEWEST_PER_CLASS = 7  # one or two to test, and one for each fold
_SEARCH_PART = 0.9  # of the progress bar


@dataclass(frozen=True)
class Candidate:
    """One setting that was tried, with each fold's validation error and epochs."""

    sigma: float | str
    n_rules: int
    fold_mse: tuple[float, ...]
    fold_epochs: tuple[int, ...]

    @property
    def mse(self) -> float:
        return float(np.mean(self.fold_mse))


@dataclass(frozen=True, eq=False)
class Selection:
    """What Algorithm 1 chose, and its one look at the held-out rows."""

    candidates: tuple[Candidate, ...]
    best: Candidate
    classifier: AnfisClassifier  # refitted; its validation_curve_ follows the test rows
    train_rows: Indices
    test_rows: Indices
    folds: tuple[Indices, ...]  # the rows that each fold validated on
    test_scores: Floats
    fit_seconds: float  # processor time of the refit


class _Start(NamedTuple):
    """One fit of the search, ready to train."""

    place: tuple[int, int]  # candidate, fold
    cases: Cases
    held_out: Cases
    premises: Premises
    rng: np.random.Generator


def select_anfis(
    X: Any,
    y: Any,
    classifier: AnfisClassifier | None = None,
    *,
    groups: Any = None,
    sigmas: Sequence[float | str] = SIGMAS,
    rule_counts: Sequence[int] = RULE_COUNTS,
    seed: int = 42,
) -> Generator[float, None, Selection]:
    """Run Algorithm 1, yielding the fraction done.

    A stratified fifth of the rows is set aside. Every pair of ``sigmas`` and ``rule_counts`` is
    tried on five folds of the rest, with the scaling and the centres fitted inside each fold.
    The pair with the lowest mean squared error is refitted, and scores the rows set aside.

    Parameters
    ----------
    classifier : AnfisClassifier, optional
        Gives every other setting; hybrid training unless given.
    groups : (n,) array, optional
        Rows of one group, such as one child, stay on one side of every split.
    """
    classifier = AnfisClassifier("hybrid") if classifier is None else classifier
    trials = [
        clone(classifier).set_params(sigma=sigma, n_rules=n_rules)
        for n_rules, sigma in product(rule_counts, sigmas)
    ]
    if not trials:
        raise ModelError("Algorithm 1 needs at least one sigma and one rule count.")
    for trial in trials:
        trial.check_settings()
    rows, y = check_X_y(X, y, dtype=np.float64)
    train, test, folds = _split(y, groups, seed)
    masks = [np.isin(train, fold) for fold in folds]
    mse, epochs = np.zeros((2, len(trials), N_FOLDS))
    if classifier.method == "shrunk":
        search = _search_singly(
            trials, rows[train], y[train], _part(groups, train), masks, mse, epochs
        )
    else:
        search = _search_stacked(trials, rows[train], y[train], masks, mse, epochs)
    for fraction in search:
        yield _SEARCH_PART * fraction
    candidates = tuple(
        Candidate(trial.sigma, trial.n_rules, tuple(errors.tolist()), tuple(map(int, counts)))
        for trial, errors, counts in zip(trials, mse, epochs, strict=True)
    )
    best = int(mse.mean(axis=1).argmin())
    final, started = trials[best], time.thread_time()
    table = X if hasattr(X, "columns") else rows  # a DataFrame names the features
    for fraction in final.fit_steps(
        _safe_indexing(table, train),
        y[train],
        groups=_part(groups, train),
        X_val=_safe_indexing(table, test),
        y_val=y[test],
    ):
        yield _SEARCH_PART + (1 - _SEARCH_PART) * fraction
    seconds = time.thread_time() - started
    scores = final.model_.score(rows[test])
    return Selection(candidates, candidates[best], final, train, test, folds, scores, seconds)


def _split(y: np.ndarray, groups: Any, seed: int) -> tuple[Indices, Indices, tuple[Indices, ...]]:
    classes = np.unique(y)
    if len(classes) != 2:
        raise ModelError(f"Algorithm 1 needs two classes, but the target has {len(classes)}.")
    everyone = np.arange(len(y))
    groups = everyone if groups is None else np.asarray(groups)
    for label in classes:
        if (count := len(np.unique(groups[y == label]))) < FEWEST_PER_CLASS:
            raise ModelError(
                f"Class {label} has {count} cases. Algorithm 1 needs {FEWEST_PER_CLASS} of each "
                "class, to test on some and share the rest among five folds."
            )
    if len(np.unique(groups)) == len(y):
        train, test = train_test_split(everyone, test_size=0.2, stratify=y, random_state=seed)
        folds = StratifiedKFold(N_FOLDS, shuffle=True, random_state=seed).split(train, y[train])
    else:
        fifths = StratifiedGroupKFold(N_FOLDS, shuffle=True, random_state=seed)
        train, test = next(fifths.split(everyone, y, groups))
        folds = fifths.split(train, y[train], groups[train])
    return train, test, tuple(train[held_out] for _, held_out in folds)


def _part(groups: Any, rows: Indices | Flags) -> np.ndarray | None:
    return None if groups is None else np.asarray(groups)[rows]


def _search_singly(
    trials: list[AnfisClassifier],
    rows: Floats,
    y: np.ndarray,
    groups: np.ndarray | None,
    masks: list[Flags],
    mse: Floats,
    epochs: Floats,
) -> Iterator[float]:
    """Fill ``mse`` and ``epochs``, of shape (trials, folds), one ordinary fit at a time."""
    for done, place in enumerate(np.ndindex(mse.shape), 1):
        fit, out = clone(trials[place[0]]), masks[place[1]]
        fit.fit(rows[~out], y[~out], groups=_part(groups, ~out), X_val=rows[out], y_val=y[out])
        mse[place], epochs[place] = fit.validation_curve_[-1], fit.n_iter_
        yield done / mse.size


def _search_stacked(
    trials: list[AnfisClassifier],
    rows: Floats,
    y: np.ndarray,
    masks: list[Flags],
    mse: Floats,
    epochs: Floats,
) -> Iterator[float]:
    """The same search, with fits of one shape trained together and dropped as they stop."""
    settings, positive = trials[0], y == np.unique(y)[1]
    by_shape = defaultdict(list)
    for fold, out in enumerate(masks):
        scaling = Scaling.of(rows[~out], log_skewed=settings.log_skewed)
        weights = row_weights(settings.class_weight, y[~out])
        cases = Cases.of(rows[~out], positive[~out], scaling, weights)
        held_out = Cases.of(rows[out], positive[out], scaling)
        for index, trial in enumerate(trials):
            rng = random_generator(trial.random_state)
            premises = starting_premises(trial, cases, rng)
            by_shape[premises.n_rules].append(_Start((index, fold), cases, held_out, premises, rng))
            yield 0.0
    done = 0
    for n_rules, starts in by_shape.items():
        for run in blocks(len(starts), n_rules * len(rows)):
            for fraction in _train_together(settings, starts[run], mse, epochs):
                yield (done + fraction * len(starts[run])) / mse.size
            done += len(starts[run])


def _train_together(
    settings: AnfisClassifier, starts: list[_Start], mse: Floats, epochs: Floats
) -> Iterator[float]:
    premises = Premises(
        np.concatenate([start.premises.centres for start in starts]),
        np.concatenate([start.premises.widths for start in starts]),
        grid=starts[0].premises.grid,
    )
    # Folds differ a little in size. The shorter ones are padded with rows of weight 0.
    n_rows = max(len(start.cases.y) for start in starts)
    x = np.zeros((len(starts), n_rows, premises.centres.shape[2]))
    y, weights = np.zeros((2, len(starts), n_rows))
    for index, cases in enumerate(start.cases for start in starts):
        filled = index, slice(len(cases.y))
        x[filled], y[filled], weights[filled] = cases.x, cases.y, cases.weights
    fits = published_fits(settings, x, y, weights, premises, [start.rng for start in starts])
    n_epochs = settings.max_epochs or MAX_EPOCHS
    for epoch in range(1, n_epochs + 1):
        stopped = fits.measure() < (np.inf if epoch == n_epochs else settings.target_mse or 0)
        for fit in stopped.nonzero()[0].tolist():
            start = starts[fit]
            mse[start.place] = start.held_out.mse(fits.rules(fit).fire(start.held_out.x).output)
            epochs[start.place] = epoch
        if stopped.all():
            return
        fits.descend()
        if stopped.any():
            fits.keep(~stopped)
            starts = [start for start, ended in zip(starts, stopped, strict=True) if not ended]
        yield epoch / n_epochs
