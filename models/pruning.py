"""Finding the rules that add nothing to the others."""

import numpy as np

from .arrays import Floats, Indices
from .cases import Cases


def distinct_rules(strengths: Floats, cases: Cases, limit: float) -> Indices:
    """The rules to keep, given their (n, rules) strengths on the training cases.

    Rules are taken in order of how much they vary with the class. One that hardly varies is
    dropped, and so is one whose strengths correlate by ``limit`` or more with a kept rule's.
    """
    fractions = cases.weights / cases.weights.sum()
    centred = (strengths - fractions @ strengths).T * np.sqrt(fractions)
    spread = np.linalg.norm(centred, axis=1)
    order = np.argsort(-np.abs(centred @ (cases.y * np.sqrt(fractions))), kind="stable")
    candidates = order[spread[order] > 0.01 * spread.max()]
    directions = np.empty((len(candidates), len(strengths)))
    kept: list[int] = []
    for rule in candidates:
        direction = centred[rule] / spread[rule]
        if not (directions[: len(kept)] @ direction >= limit - 1e-12).any():
            directions[len(kept)] = direction
            kept.append(rule)
    return np.sort(kept or order[:1])
