"""Penalised logistic regression by Newton steps, many fits at once."""

from collections.abc import Sequence

import numpy as np

from .arrays import BLOCK_SIZE, Floats, sigmoid
from .cases import Cases

N_FOLDS = 5
FREE = 1e-6  # the penalty on a constant term: enough to keep a fold with one class finite
_SLIGHT = 0.02  # a weighted sum of squares, as a fraction of the penalty


def fit_logistic(
    design: Floats,
    y: Floats,
    weights: Floats,
    penalties: Floats,
    start: Floats | None = None,
    *,
    tolerance: float = 1e-6,
) -> Floats:
    """Minimise sum(weights * log loss) + sum(penalties * coefficients²) / 2 for each of f fits.

    Parameters
    ----------
    design : (n, p) array
    y : (n,) array of 0 and 1
    weights : (f, n) array
        A row with weight 0 is left out of that fit.
    penalties : (f, p) array, all above 0
    start : (f, p) array, optional
    tolerance : float
        The last step is the one that promises to lower every loss by less than this.
    """

    def losses(coefficients: Floats) -> tuple[Floats, Floats]:
        log_odds = coefficients @ design.T
        log_loss = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds))) - y * log_odds
        penalty = 0.5 * (penalties * coefficients**2).sum(axis=1)
        return log_odds, (weights * log_loss).sum(axis=1) + penalty

    coefficients = np.zeros(penalties.shape) if start is None else start
    log_odds, loss = losses(coefficients)
    diagonal = np.arange(design.shape[1])
    for _ in range(100):
        scores = sigmoid(log_odds)
        gradient = (weights * (scores - y)) @ design + penalties * coefficients
        hessian = _weighted_grams(design, weights * scores * (1 - scores))
        hessian[:, diagonal, diagonal] += penalties
        step = np.linalg.solve(hessian, gradient[:, :, None])[:, :, 0]
        if (gradient * step).sum(axis=1).max() < 2 * tolerance:
            return coefficients - step
        for _ in range(30):  # a full step can overshoot when the classes separate
            log_odds, new_loss = losses(coefficients - step)
            worse = new_loss > loss * (1 + 1e-12)
            if not worse.any():
                break
            step[worse] /= 2
        coefficients, loss = coefficients - step, new_loss
    return coefficients


def _weighted_grams(design: Floats, weights: Floats) -> Floats:
    if len(weights) * design.size <= BLOCK_SIZE:
        return (design.T * weights[:, None, :]) @ design
    weighted = (design * np.sqrt(row)[:, None] for row in weights)
    return np.array([matrix.T @ matrix for matrix in weighted])


def principal_axes(columns: Floats, weights: Floats, floor: float) -> Floats:
    """(p, k) orthonormal directions along which the weighted sum of squares exceeds ``floor``.

    A ridge penalty looks the same along any orthonormal axes, and it holds the coefficient of a
    direction with no spread at 0. Overlapping rules have many such, so the fit becomes far smaller.
    """
    weighted = columns * np.sqrt(weights)[:, None]
    wide = len(columns) < columns.shape[1]
    spread, axes = np.linalg.eigh(weighted @ weighted.T if wide else weighted.T @ weighted)
    kept = spread > max(floor, 1e-12 * spread[-1])
    return weighted.T @ (axes[:, kept] / np.sqrt(spread[kept])) if wide else axes[:, kept]


def fit_shrunk(
    shared: Floats,
    shared_penalties: Floats,
    columns: Floats,
    penalty: float,
    cases: Cases,
    start: Floats | None = None,
) -> Floats:
    """Coefficients of ``shared`` and then of ``columns``, all of which bear ``penalty``."""
    n_shared = shared.shape[1]
    axes = None
    if columns.shape[1] > min(2 * len(columns), 100):
        axes = principal_axes(columns, cases.weights, 1e-6 * penalty)
        columns = columns @ axes
        start = None if start is None else np.append(start[:n_shared], start[n_shared:] @ axes)
    fitted = fit_logistic(
        np.hstack([shared, columns]),
        cases.y,
        cases.weights[None],
        np.append(shared_penalties, np.full(columns.shape[1], penalty))[None],
        None if start is None else start[None],
    )[0]
    return fitted if axes is None else np.append(fitted[:n_shared], axes @ fitted[n_shared:])


def choose_penalty(
    shared: Floats,
    shared_penalties: Floats,
    columns: Floats,
    candidates: Sequence[float],
    cases: Cases,
    rng: np.random.Generator,
) -> float:
    """The candidate for `fit_shrunk` with the lowest five-fold squared error."""
    if len(candidates) == 1:
        return candidates[0]
    # Directions this slight move no score enough to change the choice.
    columns = columns @ principal_axes(columns, cases.weights, _SLIGHT * min(candidates))
    spreads = cases.weights @ columns**2
    folds = cases.fold_weights(N_FOLDS, rng)

    def errors(tried: Sequence[float]) -> Floats:
        design = np.hstack([shared, columns[:, spreads > _SLIGHT * min(tried)]])
        held_out = np.tile(folds, (len(tried), 1))
        penalties = np.empty((len(held_out), design.shape[1]))
        penalties[:, : shared.shape[1]] = shared_penalties
        penalties[:, shared.shape[1] :] = np.repeat(tried, N_FOLDS)[:, None]
        kept = np.maximum(cases.weights - held_out, 0)
        tolerance = max(0.02, 1e-4 * cases.weights.sum())
        fitted = fit_logistic(design, cases.y, kept, penalties, tolerance=tolerance)
        squares = held_out * (sigmoid(fitted @ design.T) - cases.y) ** 2
        return squares.reshape(len(tried), -1).sum(axis=1)

    if columns.size <= BLOCK_SIZE:
        return candidates[int(errors(candidates).argmin())]
    # On a large table the weak penalties cost the most, so they are tried only while they help.
    best, least = max(candidates), np.inf
    for candidate in sorted(candidates, reverse=True):
        error = errors([candidate])[0]
        if error >= least:
            break
        best, least = candidate, error
    return best
