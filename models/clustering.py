"""Where an ANFIS's fuzzy sets start."""

import numpy as np

from .arrays import Floats, squared_distances

STARTS = ("kmeans", "fcm", "random")
HALF_GAP = "half-gap"
NARROWEST = 0.02


def starting_centres(
    x: Floats, counts: Floats, n_sets: int, *, init: str, grid: bool, rng: np.random.Generator
) -> Floats:
    """(sets, inputs) centres: joint clusters, or for a grid each input's own, in rising order."""
    if grid:
        columns = [
            starting_centres(column[:, None], counts, n_sets, init=init, grid=False, rng=rng)
            for column in x.T
        ]
        return np.sort(np.hstack(columns), axis=0)
    if init == "random":
        return rng.random((n_sets, x.shape[1]))
    return (k_means if init == "kmeans" else fuzzy_c_means)(x, counts, n_sets, rng)


def starting_widths(centres: Floats, sigma: float | str, *, grid: bool) -> Floats:
    """``sigma``, or half the smallest gap between centres, where neighbours cross at 0.61."""
    if sigma != HALF_GAP:
        return np.full(centres.shape, float(sigma))
    if len(centres) == 1:
        return np.full(centres.shape, 0.5)
    if grid:
        gap = np.diff(centres, axis=0).min(axis=0)
    else:
        gap = np.sqrt(squared_distances(centres, centres)[np.triu_indices(len(centres), 1)].min())
    return np.full(centres.shape, np.maximum(gap / 2, NARROWEST))


def k_means(x: Floats, counts: Floats, n_clusters: int, rng: np.random.Generator) -> Floats:
    """Lloyd's algorithm from k-means++ seeds; scikit-learn's costs more than a whole small fit."""
    centres = _spread_seeds(x, counts, n_clusters, rng)
    weighted = x.T * counts
    for _ in range(100):
        nearest = (x @ centres.T - 0.5 * (centres * centres).sum(axis=1)).argmax(axis=1)
        sizes = np.bincount(nearest, counts, n_clusters)[:, None]
        sums = np.array([np.bincount(nearest, column, n_clusters) for column in weighted]).T
        moved = np.divide(sums, sizes, out=centres.copy(), where=sizes > 0)
        shift, centres = np.abs(moved - centres).max(), moved
        if shift < 1e-4:
            break
    return centres


def fuzzy_c_means(x: Floats, counts: Floats, n_clusters: int, rng: np.random.Generator) -> Floats:
    """Fuzzy c-means with the paper's exponent of 3, tolerance and limit on rounds."""
    # A centre placed exactly on a row owns it wholly and is slow to leave.
    centres = _spread_seeds(x, counts, n_clusters, rng)
    centres = centres + rng.normal(scale=0.01, size=centres.shape)
    for _ in range(2000):
        closeness = 1 / np.sqrt(squared_distances(centres, x) + 1e-24)
        memberships = closeness / closeness.sum(axis=0)
        pull = memberships * memberships * memberships * counts
        previous, centres = centres, pull @ x / pull.sum(axis=1)[:, None]
        if np.abs(centres - previous).max() < 1e-6:
            break
    return centres


def _spread_seeds(x: Floats, counts: Floats, n_seeds: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few rows drawn far from the seeds so far, keep the most useful."""
    seeds = np.empty((n_seeds, x.shape[1]))
    distances = np.full(len(x), float(x.shape[1]))  # no two scaled rows are farther apart
    for seed, draws in zip(seeds, rng.random((n_seeds, 4)), strict=True):
        chances = (counts * distances).cumsum()
        drawn = x[chances.searchsorted(draws * chances[-1])]
        trials = np.minimum(((x - drawn[:, None]) ** 2).sum(axis=2), distances)
        best = (trials @ counts).argmin()
        seed[:], distances = drawn[best], trials[best]
    return seeds
