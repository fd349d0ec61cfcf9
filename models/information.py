"""How much each feature says about the class, and the weight that this earns it."""

import numpy as np

from .arrays import Floats
from .cases import Cases

N_BINS = 5


def mutual_information(cases: Cases) -> Floats:
    """In nats, between the class and each feature cut into five quantile bins."""
    information = np.zeros(cases.x.shape[1])
    for j, column in enumerate(cases.x.T):
        distinct, bins = np.unique(column, return_inverse=True)
        if len(distinct) > N_BINS:
            # By the middle rank of each value, so that equal values share a bin.
            counts = np.bincount(bins, cases.counts)
            middles = (counts.cumsum() - counts / 2) / counts.sum()
            bins = (middles * N_BINS).astype(np.intp)[bins]
        cells = 2 * bins + cases.y.astype(np.intp)
        joint = np.bincount(cells, cases.counts, 2 * N_BINS).reshape(-1, 2) / cases.counts.sum()
        independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
        seen = joint > 0
        information[j] = joint[seen] @ np.log(joint[seen] / independent[seen])
    return np.maximum(information, 0)


def information_weights(information: Floats) -> Floats:
    """From 0.1 for the least informative feature to 1 for the most; all 1 if they are equal."""
    spread = np.ptp(information)
    if spread < 1e-12:
        return np.ones_like(information)
    return 0.1 + 0.9 * ((information - information.min()) / spread)
